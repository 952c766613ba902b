// Package compile turns a topology template into an instance model: it takes the inputs, substitutes abstract nodes,
// matches requirements and evaluates functions. It runs nothing.
//
// These steps feed each other (a filter reads a property, which reads another through a requirement), so each value,
// relationship and substitute is worked out when it is first needed.
package compile

import (
	"slices"

	"terraform.local/nubes/internal/tosca/artifact"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// The limits of a topology, after substitution and scaling.
const (
	maxNodes         = template.MaxNodes
	maxInstances     = 1000
	maxRelationships = 1_000_000
)

// Options are the user's choices.
type Options struct {
	ImportPath []source.Path
	// Provided returns the content of files that can be imported without being anywhere, or nil.
	Provided func(name string) ([]byte, error)
	// Templates and BuiltIn list the folders of substitution candidates. The built-in ones lose a tie with any other.
	Templates, BuiltIn []source.Path
	// Tags are asked of each node's substitute, by the node's id. Those under "" are asked of all.
	Tags map[string][]string
	// Use names the substitute of a node.
	Use map[string]source.Path
	// Earlier holds the substitutes that are deployed, which win a tie.
	Earlier map[string]string
	// Inputs are named INPUT, or NODE.INPUT for the substitute of a node.
	Inputs map[string]Input
	// Asker may be nil: then a tie or a missing input is an error.
	Asker Asker
}

// Input is a value from the command line or from a file.
type Input struct {
	// Text is read by the type of the input, unless there is a Node.
	Text string
	Node *yamlfile.Node
}

// Asker asks the user.
type Asker interface {
	// Choose returns the index of one option.
	Choose(question string, options []string) (int, error)
	Input(question string, secret bool) (string, error)
}

// Result is a model and the files that it needs.
type Result struct {
	Model   *model.Model
	Bundles map[string]*artifact.Bundle
}

// Validate checks a template, for which inputs and artifacts may be missing. It substitutes abstract nodes only if
// the options say how.
func Validate(pkg source.Package, options Options) *source.Problems {
	c := newCompiler(pkg, options)
	c.validating, c.substituting = true, len(options.Tags)+len(options.Use) > 0
	c.check()
	return c.problems
}

// Compile returns the model of a template, or nil if there are errors among the problems.
func Compile(pkg source.Package, options Options) (*Result, *source.Problems) {
	c := newCompiler(pkg, options)
	if c.entry.Topology == nil && c.problems.Errors() == 0 {
		c.problems.Errorf(yamlfile.Pos{File: pkg.Entry.String()}, "there is no %s to deploy", c.entry.TopologyKey())
	}
	top := c.check()
	if c.problems.Errors() > 0 {
		return nil, c.problems
	}
	m := c.emit(top)
	if c.problems.Errors() > 0 {
		return nil, c.problems
	}
	return &Result{m, c.bundles}, c.problems
}

type compiler struct {
	Options
	pkg                      source.Package
	loader                   *template.Loader
	entry                    *template.File
	problems                 *source.Problems
	validating, substituting bool

	// scopes and nodes grow as nodes are substituted.
	scopes     []*scope
	nodes      []*node
	candidates []*candidate
	usedInputs map[string]bool
	// readAt holds the places of the property assignments that a function reads.
	readAt  map[yamlfile.Pos]bool
	secrets value.Secrets
	packed  map[packing]*artifact.Bundle
	bundles map[string]*artifact.Bundle
	// created counts the nodes, also those of a scope that is not complete yet.
	created int
	// related counts the relationships of TOSCA 2.0.
	related int
	// depth counts the values that are being computed for each other.
	depth int
}

func newCompiler(pkg source.Package, options Options) *compiler {
	c := &compiler{
		Options: options, pkg: pkg, substituting: true,
		loader:     &template.Loader{ImportPath: options.ImportPath, Root: pkg.Root(), Provided: options.Provided},
		usedInputs: map[string]bool{}, readAt: map[yamlfile.Pos]bool{}, secrets: value.Secrets{},
		packed: map[packing]*artifact.Bundle{}, bundles: map[string]*artifact.Bundle{},
	}
	c.entry = c.loader.Load(pkg.Entry)
	c.problems = c.entry.Problems()
	if c.problems.Errors() > 0 {
		c.Asker = nil // no answer would help
	}
	return c
}

// check works out everything, so that every problem is found.
func (c *compiler) check() *scope {
	if c.entry.Topology == nil {
		return nil
	}
	top := c.newScope(c.entry, nil, nil)
	for i := 0; i < len(c.scopes) && c.created <= maxNodes; i++ {
		c.scopes[i].check()
	}
	if c.created > maxNodes {
		c.problems.Errorf(yamlfile.Pos{File: c.entry.Path.String()}, "count and substitution make more than the limit of %d nodes; split the topology", maxNodes)
		return top
	}
	c.checkOrder()
	for _, n := range c.nodes {
		n.checkUse()
	}
	c.checkIgnored()
	c.checkOptions()
	return top
}

// checkOptions reports the choices that applied to nothing.
func (c *compiler) checkOptions() {
	if c.problems.Errors() > 0 {
		return // they may apply to a part that was not reached
	}
	abstract, inputs := map[string]bool{}, map[string]bool{}
	for _, s := range c.scopes {
		for name := range s.Inputs {
			inputs[s.inputKeys(name)[0]] = true
			c.usedInputs[name] = true // if only to be overridden
		}
		if s.parent != nil {
			abstract[s.parent.id], abstract[s.parent.path] = true, true
		}
	}
	for _, name := range template.Names(c.Inputs) {
		switch given := c.Inputs[name]; {
		case c.usedInputs[name] || !c.substituting && slices.ContainsFunc(c.nodes, func(n *node) bool { return n.template.Substitute }):
		case given.Node != nil:
			c.problems.Warnf(given.Node.Pos, "no template has an input %q%s", name, template.Hint(name, inputs))
		default:
			c.problems.Errorf(yamlfile.Pos{}, "--input %s: no template has that input%s", name, template.Hint(name, inputs))
		}
	}
	for flag, ids := range map[string][]string{"--tag": template.Names(c.Tags), "--use": template.Names(c.Use)} {
		for _, id := range ids {
			if id == "" && len(abstract) == 0 {
				c.problems.Warnf(yamlfile.Pos{}, "--tag has no effect: no node has \"directives: [substitute]\"")
			} else if id != "" && !abstract[id] {
				c.problems.Errorf(yamlfile.Pos{}, "%s %s: there is no abstract node of that name%s", flag, id, template.Hint(id, abstract))
			}
		}
	}
}

// mayBeUnknown reports whether an unknown value is one that a check does not have, or that was reported as wrong.
func (c *compiler) mayBeUnknown() bool { return c.validating || c.problems.Errors() > 0 }

// deployErrorf reports what stops a deployment, but does not make a template invalid.
func (c *compiler) deployErrorf(at yamlfile.Pos, format string, args ...any) {
	if c.validating {
		c.problems.Warnf(at, format, args...)
	} else {
		c.problems.Errorf(at, format, args...)
	}
}
