package compile

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/tosca/artifact"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// operation is a model.Operation whose inputs and outputs still refer to entities, not to their instances.
type operation struct {
	model.Operation
	stores []store
	pos    yamlfile.Pos
	// host is its operation_host.
	host string
}

// store sends an output to an attribute.
type store struct {
	output string
	entity *entity
	path   []string
	// unmapped marks an output that is stored for its name alone.
	unmapped bool
}

func (e *entity) interfaces() map[string]*template.Interface {
	switch {
	case e.isNode():
		return e.node.template.Interfaces
	case e.link != nil:
		return e.link.form.Interfaces
	}
	return nil
}

func (e *entity) operation(name string) *operation {
	if e.operations == nil {
		e.operations = map[string]*operation{}
	}
	if e.operations[name] == nil {
		e.operations[name] = &operation{}
	}
	return e.operations[name]
}

func (op *operation) store(output string, e *entity, path ...string) {
	if e.written == nil {
		e.written = map[string]bool{}
	}
	e.written[path[0]] = true
	op.stores = append(op.stores, store{output: output, entity: e, path: path})
}

// keepOutput stores an output in an attribute of its own, whose name it returns.
func (e *entity) keepOutput(operation, output string) string {
	name := operation + ":" + output
	if !e.written[name] {
		e.operation(operation).store(output, e, name)
	}
	return name
}

// storesUndeclared reports whether an operation makes an attribute that the type does not declare.
func (e *entity) storesUndeclared(name string) bool {
	stores := func(interfaces map[string]*template.Interface, subject string) bool {
		for _, i := range interfaces {
			for _, op := range i.Operations {
				for _, mapping := range op.Outputs {
					if mapping.Path[0] == subject && mapping.Path[1] == name {
						return true
					}
				}
			}
		}
		return false
	}
	if e.written[name] || stores(e.interfaces(), "SELF") {
		return true
	}
	return e.isNode() && (slices.ContainsFunc(e.node.template.Needs, func(need *template.Need) bool { return stores(need.Link.Interfaces, "SOURCE") }) ||
		slices.ContainsFunc(e.kind.Requirements, func(def *template.Requirement) bool { return stores(def.Interfaces, "SOURCE") }))
}

func (e *entity) checkOperations(interfaces map[string]*template.Interface) {
	for interfaceName, i := range interfaces {
		for name, def := range i.Operations {
			if def.Implementation == nil && len(def.Inputs)+len(def.Outputs)+len(i.Inputs) == 0 {
				continue
			}
			op := e.operation(interfaceName + "." + name)
			op.Inputs = make(map[string]value.Expr, len(i.Inputs)+len(def.Inputs))
			for _, inputs := range []map[string]*template.Parameter{i.Inputs, def.Inputs} {
				for name, input := range inputs {
					op.Inputs[name] = e.input(input)
				}
			}
			for _, output := range template.Names(def.Outputs) {
				e.mapOutput(op, output, def.Outputs[output])
			}
			if def.Implementation != nil {
				e.implement(op, def.Implementation)
			}
		}
	}
}

// input evaluates an input of an operation. One that is declared a string may be fed anything.
func (e *entity) input(def *template.Parameter) value.Expr {
	v := e.evaluate(def.Default())
	if def.Kind == value.String {
		v, _ = value.Call(value.ScalarText, v)
	}
	if _, isText := v.Value.(string); isText || def.Kind != value.String {
		v = e.conform(def, v, def.Pos)
	}
	e.scope.secrets.Collect(v.Value, secret.IsName(def.Name))
	return v
}

func (e *entity) mapOutput(op *operation, output string, mapping template.OutputMapping) {
	if mapping.Walks {
		e.storeAlong(op, output, mapping)
		return
	}
	problems, path := e.scope.problems, mapping.Path[1:]
	subjects, err := e.subjects(mapping.Path[0])
	if err != nil {
		if !errors.Is(err, errOpen) {
			problems.Errorf(mapping.Pos, "output %q: %v", output, err)
		}
		return
	}
	var first *entity
	for holder := range subjects {
		if holder.isNode() && len(path) > 1 && holder.node.capability(path[0]) != nil {
			holder, path = holder.node.capability(path[0]), path[1:]
		}
		if holder.attribute(path[0]) != nil {
			op.store(output, holder, path...)
			return
		}
		if first == nil {
			first = holder
		}
	}
	if first != nil {
		problems.Warnf(mapping.Pos, "output %q is stored in attribute %q, which %s does not declare", output, path[0], first.kind.Name)
		op.store(output, first, path...)
	}
}

func (e *entity) implement(op *operation, implementation *template.Implementation) {
	s := e.scope
	resolve := func(a *template.Artifact) *template.Artifact {
		if a.Type == nil {
			return cmp.Or(e.node.template.Artifacts[a.File], a)
		}
		return a
	}
	primary := resolve(implementation.Primary)
	file := s.locate(primary)
	op.Runner, op.Timeout, op.pos = runnerOf(primary, file), implementation.Timeout, implementation.Primary.Pos
	op.host = implementation.Host
	var dependencies []source.Path
	for _, a := range implementation.Dependencies {
		dependencies = append(dependencies, s.locate(resolve(a)))
	}
	switch op.Runner {
	case "":
		s.deployErrorf(primary.Pos, "cannot run %s: an implementation is a Bash script (.sh), an Ansible playbook (.yaml) or the folder of a Terraform module", primary.File)
		return
	case model.Nubes, model.OpenStack:
		op.Entry = primary.File
		return
	case model.Terraform:
		if !file.IsDir() && path.Ext(primary.File) == ".tf" {
			file = file.Dir()
		}
	}
	bundle := s.pack(packing{primary, implementation, op.Runner}, file, dependencies)
	op.Bundle, op.Entry = bundle.Digest, bundle.Entry
	switch op.Runner {
	case model.Ansible:
		e.storeResults(op, bundle.Results())
	case model.Terraform:
		op.Sensitive = bundle.SensitiveVariables()
		for _, name := range op.Sensitive {
			s.secrets.Collect(op.Inputs[name].Value, true)
		}
	}
}

// storeResults has a playbook's results that are named like an attribute stored there, as xOpera does.
func (e *entity) storeResults(op *operation, names []string) {
	for _, name := range names {
		mapped := slices.ContainsFunc(op.stores, func(s store) bool { return s.entity == e && s.path[0] == name })
		if e.attribute(name) != nil && !mapped && name != model.StateKey && !strings.HasPrefix(name, "tosca_") {
			op.store(name, e, name)
			op.stores[len(op.stores)-1].unmapped = true
		}
	}
}

// locate returns the file of an artifact. A path that begins with a slash starts at the root of the CSAR, or else in
// the folder of the template; what is not there is looked for on this machine.
func (c *compiler) locate(a *template.Artifact) source.Path {
	name, rooted := strings.CutPrefix(a.File, "/")
	if !rooted {
		return a.Dir.Join(a.File)
	}
	root := c.loader.Root
	if _, err := root.Join(name).Stat(); err != nil {
		return a.Dir.Join(a.File)
	}
	return root.Join(name)
}

// runnerOf goes by the names of the artifact's types, since every tool has its own for the same thing, and then by
// the name of the file.
func runnerOf(a *template.Artifact, file source.Path) model.Runner {
	for t := a.Type; t != nil; t = t.Parent {
		switch t.Name {
		case "nubes.artifacts.Service":
			return model.Nubes
		case "nubes.artifacts.OpenStackLookup":
			return model.OpenStack
		}
		for _, runner := range []model.Runner{model.Bash, model.Ansible, model.Terraform} {
			if strings.Contains(strings.ToLower(t.Name), string(runner)) {
				return runner
			}
		}
	}
	switch ext := strings.ToLower(path.Ext(a.File)); {
	case ext == ".sh" || ext == ".bash":
		return model.Bash
	case file.IsYAML():
		return model.Ansible
	case ext == ".tf" || file.IsDir():
		return model.Terraform
	}
	return ""
}

// packing is what a bundle is made from.
type packing struct {
	primary        *template.Artifact
	implementation *template.Implementation
	runner         model.Runner
}

// playbookFolders are those in which Ansible looks beside a playbook.
var playbookFolders = []string{"files", "filter_plugins", "group_vars", "handlers", "library", "roles", "tasks", "templates", "vars"}

// pack returns a bundle, which is empty if its files were reported as missing.
func (c *compiler) pack(key packing, file source.Path, dependencies []source.Path) *artifact.Bundle {
	if bundle := c.packed[key]; bundle != nil {
		return bundle
	}
	for _, name := range playbookFolders {
		if folder := file.Dir().Join(name); key.runner == model.Ansible && folder.IsDir() {
			if files, _ := folder.Files(); len(files) > 0 {
				dependencies = append(dependencies, folder)
			}
		}
	}
	bundle, err := (*artifact.Bundle)(nil), fmt.Errorf("%s is not on this machine, and nothing is fetched from the network", key.primary.File)
	if !key.primary.Remote {
		bundle, err = artifact.Pack(file, dependencies)
	}
	if err != nil {
		c.deployErrorf(key.primary.Pos, "artifact: %v", err)
		bundle = &artifact.Bundle{}
	}
	c.packed[key], c.bundles[bundle.Digest] = bundle, bundle
	return bundle
}

// mapWorkflows gives an abstract node the operations that its substitute implements by workflows.
func (n *node) mapWorkflows(inside *scope) {
	for interfaceName, operations := range inside.Mapping.Workflows {
		for name, workflow := range operations {
			n.operation(interfaceName + "." + name).Workflow = workflow
		}
	}
}

func (b *builder) operations(e *entity, i *instance) map[string]*model.Operation {
	var all map[string]*model.Operation
	for name, op := range e.operations {
		if op.Runner == "" && op.Workflow == "" {
			continue
		}
		result := op.Operation
		result.Inputs = b.bindAll(op.Inputs, i)
		if op.Workflow != "" {
			result.Workflow = i.workflowName(op.Workflow)
		}
		result.Outputs, result.Results = b.slots(op, i, false), b.slots(op, i, true)
		result.Host = b.host(e.machineFor(name, op), op, i)
		if all == nil {
			all = map[string]*model.Operation{}
		}
		all[name] = &result
	}
	return all
}

// slots returns where the mapped, or else the unmapped, outputs of an operation are stored.
func (b *builder) slots(op *operation, i *instance, unmapped bool) map[string][]model.Slot {
	var all map[string][]model.Slot
	for _, s := range op.stores {
		if s.unmapped != unmapped {
			continue
		}
		if all == nil {
			all = map[string][]model.Slot{}
		}
		for _, holder := range b.seenFrom(i, s.entity) {
			slot := model.Slot{Cell: model.Cell{Entity: holder.id, Key: s.entity.key(s.path[0])}, Path: s.path[1:]}
			if def := s.entity.attribute(s.path[0]); def != nil && len(slot.Path) == 0 {
				slot.Kind = def.Kind
			}
			all[s.output] = append(all[s.output], slot)
		}
	}
	for _, slots := range all {
		slices.SortFunc(slots, model.Slot.Compare)
	}
	return all
}
