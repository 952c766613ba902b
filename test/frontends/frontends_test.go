// Package frontends_test runs one table of scenarios through the provider, in a real CLI, and through nubes tosca.
package frontends_test

import (
	"encoding/json"
	"maps"
	"net/http/httptest"
	"strings"
	"testing"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

// object is a resource or a node. Its arguments have the same names in both.
type object struct {
	kind      string
	arguments values
}

type (
	values map[string]any
	stack  map[string]object
	// idOf is an argument that refers to another object of the stack.
	idOf string
)

// with returns a stack in which one object has some more arguments.
func (s stack) with(name string, more values) stack {
	edited, arguments := maps.Clone(s), maps.Clone(s[name].arguments)
	maps.Copy(arguments, more)
	edited[name] = object{s[name].kind, arguments}
	return edited
}

// spelt is an object's arguments, with each reference in a front end's form.
func (o object) spelt(reference func(name string) any) values {
	arguments := maps.Clone(o.arguments)
	for key, value := range arguments {
		if name, isReference := value.(idOf); isReference {
			arguments[key] = reference(string(name))
		}
	}
	return arguments
}

// frontEnd is one way to have a stack. Each call returns all that was printed.
type frontEnd interface {
	apply(stack) tftest.Result
	settled() bool
	destroy() tftest.Result
}

func write(t *testing.T, w *tftest.Workspace, name string, document values) {
	content, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	w.Write(name, string(content))
}

type provider struct {
	*tftest.Workspace
	t *testing.T
}

func (p provider) apply(s stack) tftest.Result {
	var resources []values
	for name, o := range s {
		resources = append(resources, values{catalog.TypePrefix + o.kind: values{name: o.spelt(func(other string) any {
			return "${" + catalog.TypePrefix + s[other].kind + "." + other + ".id}"
		})}})
	}
	write(p.t, p.Workspace, "main.tf.json", values{"resource": resources})
	return p.Run("apply", "-auto-approve", "-no-color")
}

func (p provider) settled() bool { return p.Run("plan", "-detailed-exitcode").ExitCode == 0 }

func (p provider) destroy() tftest.Result { return p.Run("destroy", "-auto-approve", "-no-color") }

type tosca struct {
	*tftest.Workspace
	t *testing.T
}

func (d tosca) apply(s stack) tftest.Result {
	nodes := values{}
	for name, o := range s {
		nodes[name] = values{"type": "nubes.nodes." + o.kind, "properties": o.spelt(func(other string) any { return values{"get_attribute": []string{other, "id"}} })}
	}
	write(d.t, d.Workspace, "t.yaml", values{
		"tosca_definitions_version": "tosca_simple_yaml_1_3", "imports": []string{"nubes-profile.yaml"}, "topology_template": values{"node_templates": nodes},
	})
	return d.Nubes("tosca", "deploy", "t.yaml", "--yes")
}

func (d tosca) settled() bool {
	return strings.Contains(d.Nubes("tosca", "plan", "t.yaml").Text(), "No changes.")
}

func (d tosca) destroy() tftest.Result { return d.Nubes("tosca", "undeploy", "--yes") }

// step is one thing that a user does, and what must come of it in either front end.
type step struct {
	name string
	// outside, if set, first does something to the scenario's instance behind the front end's back.
	outside func(cloud *sandbox.Sandbox, uid string) error
	// apply is nil for a destroy.
	apply   stack
	refused bool
	says    []string
	// runs are the operations that the step starts on the instance, and has the values that it leaves there.
	runs []string
	has  map[string]string
}

// scenario follows the one instance of a service.
type scenario struct {
	service string
	steps   []step
	ends    sandbox.Status
}

func TestBothFrontEndsDoTheSame(t *testing.T) {
	for name, s := range scenarios {
		for frontName, open := range map[string]func(t *testing.T, endpoint string) frontEnd{
			"provider": func(t *testing.T, endpoint string) frontEnd {
				return provider{tftest.New(t, tftest.AnyCLI(t), endpoint), t}
			},
			"tosca": func(t *testing.T, endpoint string) frontEnd {
				return tosca{tftest.NewEmpty(t, tftest.AnyCLI(t), endpoint), t}
			},
		} {
			t.Run(name+"/"+frontName, func(t *testing.T) {
				t.Parallel()
				cloud, err := sandbox.New(sandbox.Options{})
				if err != nil {
					t.Fatal(err)
				}
				server := httptest.NewServer(cloud)
				t.Cleanup(server.Close)
				s.play(t, cloud, open(t, server.URL+sandbox.BasePath))
			})
		}
	}
}

func (s scenario) play(t *testing.T, cloud *sandbox.Sandbox, front frontEnd) {
	instance := func() (only sandbox.Instance) {
		for i, found := range cloud.Instances(s.service) {
			only = found
			if i > 0 {
				t.Fatalf("there is a second %s", s.service)
			}
		}
		return only
	}
	for _, step := range s.steps {
		if step.outside != nil {
			if err := step.outside(cloud, instance().UID); err != nil {
				t.Fatalf("%s: %v", step.name, err)
			}
		}
		before, posts := len(instance().Operations), cloud.Requests("POST")
		var result tftest.Result
		if step.apply != nil {
			result = front.apply(step.apply)
		} else {
			result = front.destroy()
		}
		if (result.ExitCode != 0) != step.refused || step.refused && cloud.Requests("POST") != posts {
			t.Fatalf("%s: want refused=%v, and then nothing sent: %s", step.name, step.refused, result)
		}
		// The CLIs wrap their messages.
		said := strings.Join(strings.Fields(result.Text()), " ")
		for _, text := range step.says {
			if !strings.Contains(said, text) {
				t.Errorf("%s: want %q from %s", step.name, text, result)
			}
		}
		if got, want := strings.Join(instance().Ran()[before:], " "), strings.Join(step.runs, " "); got != want {
			t.Errorf("%s: ran %q, want %q", step.name, got, want)
		}
		for path, want := range step.has {
			if got := instance().Param(path); got != want {
				t.Errorf("%s: %s is %s, want %s", step.name, path, got, want)
			}
		}
		if step.apply != nil && !step.refused && !front.settled() {
			t.Errorf("%s: the next plan is not empty", step.name)
		}
	}
	if got := instance().Status; got != s.ends {
		t.Errorf("the instance ends %s, want %s", got, s.ends)
	}
}
