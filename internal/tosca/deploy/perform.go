package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// call is how a step is run.
type call struct {
	// during and after are states of the node, where the step changes that.
	during, after string
	// inputs override those of the operation, and byHand marks a call from a workflow that the user ran.
	inputs map[string]any
	byHand bool
	// undoes marks a part of a removal, and earlier holds the attributes that it sees as they once were.
	undoes  bool
	earlier attributes
	// planned is what the step's runner said that it would do.
	planned *runner.Preview
}

var stopping = call{during: "stopping", after: "configured"}

// perform runs one step and records it, both before and after.
func (d *Deployment) perform(ctx context.Context, s step, c call) (err error) {
	if d.failed || ctx.Err() != nil {
		return errHalted
	}
	if c.planned == nil {
		if c.planned, err = d.planStep(ctx, s, c.earlier); err != nil {
			return err
		}
	}
	p := d.ensureProgress(s.node)
	first := p.Steps[s.key()] == ""
	p.Steps[s.key()], p.State, p.Error = begun, cmp.Or(c.during, p.State), ""
	d.active[s.node], d.affected[s.node] = true, true
	switch {
	case d.preview != nil:
		d.preview.list(d, s, c)
	case s.Workflow != "" && c.byHand:
		err = d.inline(ctx, s.Workflow, c.inputs, byHand{})
	case s.Workflow != "":
		err = d.inline(ctx, s.Workflow, c.inputs, inLifecycle{})
	default:
		err = d.execute(ctx, s, c)
	}
	if _, notBegun := errors.AsType[notBegunError](err); notBegun && first && s.Workflow == "" {
		delete(p.Steps, s.key()) // so a removal has nothing to undo
	}
	if err != nil {
		return d.fail(s.node, err)
	}
	d.editProgress(s.node)
	p.Steps[s.key()], p.State = digest(s.Operation), cmp.Or(c.after, p.State)
	if s.name == opStop {
		p.Up, p.Running = p.Up && !c.byHand, false
		if p.Steps[opStart] != "" {
			p.Steps[opStart] = stale
		}
	}
	return d.save()
}

// notBegunError is the failure of a step whose artifact never started.
type notBegunError struct{ error }

func (e notBegunError) Unwrap() error { return e.error }

func (d *Deployment) fail(node string, err error) error {
	if p := d.editProgress(node); p != nil && !errors.Is(err, errHalted) {
		p.State, p.Error = "error", err.Error()
	}
	return err
}

// taskFor returns the work of a step that has these inputs.
func (d *Deployment) taskFor(s step, inputs map[string]any) task {
	d.hide(inputs, false)
	for name, v := range inputs {
		d.hide(v, slices.Contains(s.Sensitive, name))
		for _, found := range secret.Find(value.Text(v)) {
			d.hide(found, true)
		}
	}
	return task{node: s.node, name: s.title(), made: made{s.key(), s.Runner, s.Bundle, s.Entry, inputs, false}, timeout: time.Duration(s.Timeout) * time.Second}
}

// hostFor returns the machine on which a step is to run now, or nil for this one.
func (d *Deployment) hostFor(s step) (*runner.Host, error) {
	host, err := d.environment(nil).host(s.Host)
	if host == nil || err != nil {
		return nil, err
	}
	host.User, host.New = cmp.Or(d.SSHUser, host.User), d.affected[s.Host.Node] && !d.undeploy
	host.Dir = path.Join(".nubes-tosca-work", d.ID, fileName(s.node))
	return host, nil
}

func (d *Deployment) execute(ctx context.Context, s step, c call) error {
	env := d.environment(nil)
	env.earlier = c.earlier
	inputs, _, err := env.values(s.Inputs)
	host, hostErr := d.hostFor(s)
	if host != nil && d.Force {
		hostErr = d.unreachable[host.String()]
	}
	if err = cmp.Or(err, hostErr); err != nil {
		return notBegunError{fmt.Errorf("%s: %s: %s", s.node, s.title(), d.redactor.Text(err.Error()))}
	}
	t, p := d.taskFor(s, inputs), d.editProgress(s.node)
	if i := p.madeBy(t.Step); i < 0 && s.Runner.Declarative() {
		p.Made = append(p.Made, t.made)
	} else if i >= 0 && !p.Made[i].Succeeded {
		p.Made[i] = t.made
	}
	origin, reached := p.Origin, true
	if s.key() == opCreate && isScript(s.Operation) {
		p.Origin = d.originOf(s.node, s.Operation)
	}
	delete(d.stepPlans, s.id())
	err = d.work(ctx, t, func(ctx context.Context, r runner.Runner, job runner.Job) error {
		job.Host, job.Planned, job.Outputs = host, c.planned, slices.Sorted(maps.Keys(s.Outputs))
		job.Unset, job.Attached = unsetInputs(s.Operation, inputs), d.attached(s.Operation)
		outputs, err := r.Run(ctx, job)
		d.mu.Lock()
		defer d.mu.Unlock()
		d.hide(outputs, false)
		if errors.Is(err, runner.ErrUnreachable) {
			d.unreachable[host.String()], reached = err, false
		}
		if err != nil {
			return err
		}
		d.checkOutputs(s, outputs)
		return d.storeOutputs(s, outputs)
	})
	if !reached {
		d.editProgress(s.node).Origin = origin
		return notBegunError{err}
	}
	if i := p.madeBy(t.Step); err == nil && i >= 0 {
		t.Succeeded = true
		p.Made[i] = t.made
	}
	return err
}

func unsetInputs(op *model.Operation, inputs map[string]any) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(op.Inputs)), func(name string) bool { return inputs[name] != nil })
}

// attached returns the folders of the files that an operation's inputs name.
func (d *Deployment) attached(op *model.Operation) []string {
	folders := map[string]bool{}
	for _, input := range op.Inputs {
		input.Walk(func(call value.Expr) {
			if call.Function == model.ArtifactPath {
				folders[bundleDir(d.dir, call.Args[0].Text())] = true
			}
		})
	}
	return slices.Sorted(maps.Keys(folders))
}

// checkOutputs warns of outputs that did not come, and of a playbook's results that have no place.
func (d *Deployment) checkOutputs(s step, outputs map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(s.Outputs)) {
		if _, returned := outputs[name]; !returned {
			d.warn(s.node, s.title(), fmt.Sprintf("returned no output %q", name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		if s.Runner == model.Ansible && s.Outputs[name] == nil && s.Results[name] == nil {
			d.warn(s.node, s.title(), fmt.Sprintf("the result %q is not stored; map it to an attribute under outputs", name))
		}
	}
}

// storeOutputs puts the outputs of a step into their attributes.
func (d *Deployment) storeOutputs(s step, outputs map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		for _, slot := range slices.Concat(s.Outputs[name], s.Results[name]) {
			v := outputs[name]
			d.hide(v, secret.IsName(slot.Key))
			if text, isText := v.(string); isText && text == "" && slot.Kind != value.String && slot.Kind != value.Any {
				v = nil
			} else if isText {
				var err error
				if v, err = value.Parse(slot.Kind, text); err != nil {
					return fmt.Errorf("output %q does not fit attribute %s: %w", name, slot.Key, err)
				}
			}
			old, had := d.Values[slot.Entity][slot.Key]
			if v = withMember(old, slot.Path, v); had && value.JSON(v) == value.JSON(old) {
				continue
			}
			d.editValues(slot.Entity).set(slot.Cell, v)
			d.outdateReaders(slot.Cell, s)
		}
	}
	return nil
}

// outdateReaders has the later steps that read an attribute run again.
func (d *Deployment) outdateReaders(cell model.Cell, writer step) {
	position := cmp.Or(writer.position, d.nodes[writer.node].end)
	for _, reader := range d.readers[cell] {
		if reader.position > position && d.Progress[reader.node] != nil {
			d.editProgress(reader.node).outdate(reader)
		}
	}
}
