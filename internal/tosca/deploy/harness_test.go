package deploy_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"terraform.local/nubes/internal/tosca/compile"
	"terraform.local/nubes/internal/tosca/deploy"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/value"
)

// types has a machine that a module makes, and software that scripts install.
const types = `tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  VM:
    derived_from: Compute
    properties:
      image: { type: string, default: old }
      size: { type: string, default: small }
    interfaces:
      Standard:
        create:
          implementation: module
          inputs: { image: { get_property: [SELF, image] }, size: { get_property: [SELF, size] } }
          outputs: { address: [SELF, private_address] }
  App:
    properties:
      seed: { type: string, required: false }
      setting: { type: string, required: false }
    attributes:
      result: { type: string }
    requirements:
      - host: { capability: Compute, relationship: HostedOn, occurrences: [0, 1] }
    interfaces:
      Standard:
        create: { implementation: create.sh, inputs: { value: { get_property: [SELF, seed] } } }
        configure: { implementation: configure.sh, inputs: { value: { get_property: [SELF, setting] } }, outputs: { result: [SELF, result] } }
        delete: { implementation: delete.sh, inputs: { value: { get_property: [SELF, seed] } } }
      Data:
        save: save.sh
topology_template:
  node_templates:
`

// machine is what the module makes. A new image replaces it.
type machine struct{ address, image, size string }

// world is both runners, in memory, and all that they change.
type world struct {
	mu       sync.Mutex
	machines map[string]machine
	// installed holds what create scripts have made and delete scripts have not removed, as NODE=VALUE@HOST.
	installed map[string]bool
	serial    int
	trace     []string
	// failing holds the steps that fail, spelt as in the trace.
	failing []string
	// around, unless nil, is called before and after each step.
	around func(ctx context.Context)
}

// do carries out a step, such as app.create=seed@host.
func (w *world) do(ctx context.Context, step string, effect func()) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.trace = append(w.trace, step)
	if slices.Contains(w.failing, step) {
		return errors.New("it broke")
	}
	if w.around != nil {
		w.around(ctx)
		defer w.around(ctx)
	}
	effect()
	return ctx.Err()
}

type scripts struct{ *world }

func (w scripts) Run(ctx context.Context, job runner.Job) (map[string]any, error) {
	name, given, where := strings.TrimSuffix(job.Entry, ".sh"), value.Text(job.Inputs["value"]), ""
	if given != "" {
		where = "=" + given
	}
	if job.Host != nil {
		where += "@" + strings.TrimPrefix(job.Host.User+"@"+job.Host.String(), "@")
	}
	fmt.Fprintln(job.Log, "got", given)
	return map[string]any{"result": given}, w.do(ctx, job.Node+"."+name+where, func() {
		switch name {
		case "create":
			w.installed[job.Node+where] = true
		case "delete":
			delete(w.installed, job.Node+where)
		}
	})
}

type modules struct{ *world }

func (w modules) Plan(_ context.Context, job runner.Job) (runner.Preview, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, noState := os.Stat(filepath.Join(job.Dir, "state"))
	m, exists := w.machines[job.Node]
	p := runner.Preview{Action: runner.None, Outputs: map[string]any{"address": m.address}}
	switch {
	case job.New || !exists && noState != nil:
		return runner.Preview{Action: runner.Create}, nil
	case !exists:
		return runner.Preview{Action: runner.Gone, Drift: []string{"vm is gone"}}, nil
	case m.image != job.Inputs["image"]:
		return runner.Preview{Action: runner.Replace, Losses: []string{"disk"}}, nil
	case m.size != job.Inputs["size"]:
		p.Action, p.Changes = runner.Update, []string{"resize"}
	}
	return p, nil
}

func (w modules) Run(ctx context.Context, job runner.Job) (outputs map[string]any, err error) {
	var stateErr error
	err = w.do(ctx, job.Node+"."+string(job.Planned.Action), func() {
		m := w.machines[job.Node]
		if action := job.Planned.Action; action != runner.None && action != runner.Update {
			w.serial++
			m.address = fmt.Sprint("host", w.serial)
		}
		w.machines[job.Node] = machine{m.address, value.Text(job.Inputs["image"]), value.Text(job.Inputs["size"])}
		outputs = map[string]any{"address": m.address}
		stateErr = os.WriteFile(filepath.Join(job.Dir, "state"), nil, 0o600)
	})
	return outputs, errors.Join(err, stateErr)
}

func (w modules) PlanDestroy(_ context.Context, job runner.Job) (runner.Preview, error) {
	if job.Inputs["size"] == "protected" {
		return runner.Preview{}, errors.New("it is protected")
	}
	return runner.Preview{Losses: []string{"disk"}}, nil
}

func (w modules) Destroy(ctx context.Context, job runner.Job) error {
	return w.do(ctx, job.Node+".destroy", func() { delete(w.machines, job.Node) })
}

// site is a folder with a template and its state. Each command opens the state anew.
type site struct {
	*world
	t        *testing.T
	dir      string
	options  deploy.Options
	warnings []string
}

func newSite(t *testing.T, nodes string) *site {
	t.Helper()
	s := &site{world: &world{machines: map[string]machine{}, installed: map[string]bool{}}, t: t, dir: t.TempDir()}
	s.options = deploy.Options{
		Parallel: 1, Runners: map[model.Runner]runner.Runner{model.Bash: scripts{s.world}, model.Terraform: modules{s.world}},
		Report: func(e deploy.Event) {
			if e.Kind == deploy.Warning {
				s.warnings = append(s.warnings, e.Node+": "+e.Message)
			}
		},
	}
	for _, name := range []string{"create.sh", "configure.sh", "delete.sh", "save.sh", "module/main.tf"} {
		s.write(name, "# "+name)
	}
	s.write("t.yaml", types+strings.TrimPrefix(nodes, "\n"))
	return s
}

// fork returns a copy of the site and its world, as a kill would leave them now.
func (s *site) fork() *site {
	c := newSite(s.t, "")
	c.machines, c.installed, c.serial, c.dir = maps.Clone(s.machines), maps.Clone(s.installed), s.serial, s.t.TempDir()
	s.check(os.CopyFS(c.dir, os.DirFS(s.dir)))
	return c
}

func (s *site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) want(got, want any) {
	s.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		s.t.Errorf("-want +got:\n%s", diff)
	}
}

// wantIn checks the text of anything, such as an error or the warnings.
func (s *site) wantIn(got any, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			s.t.Errorf("want %q in: %v", part, got)
		}
	}
}

// wantTrace compares the steps that ran since it was last called.
func (s *site) wantTrace(steps string) {
	s.t.Helper()
	s.want(s.trace, strings.Fields(steps))
	s.trace = nil
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(s.path(name))
	s.check(err)
	return string(text)
}

func (s *site) write(name, text string) {
	s.t.Helper()
	s.check(errors.Join(os.MkdirAll(filepath.Dir(s.path(name)), 0o700), os.WriteFile(s.path(name), []byte(text), 0o600)))
}

// edit changes the last place in the template that has a text.
func (s *site) edit(old, next string) {
	s.t.Helper()
	text := s.read("t.yaml")
	i := strings.LastIndex(text, old)
	if i < 0 {
		s.t.Fatalf("the template has no %q", old)
	}
	s.write("t.yaml", text[:i]+next+text[i+len(old):])
}

func (s *site) open(work func(*deploy.Deployment) error) error {
	s.t.Helper()
	d, err := deploy.Open(s.path("state"), s.options)
	s.check(err)
	return errors.Join(work(d), d.Close())
}

// planOf plans a file, or an undeploy if it has no name.
func (s *site) planOf(d *deploy.Deployment, file string) (*deploy.Plan, error) {
	s.t.Helper()
	if file == "" {
		return d.PlanUndeploy(s.t.Context(), nil)
	}
	pkg, err := source.Open(s.path(file))
	s.check(err)
	result, problems := compile.Compile(pkg, compile.Options{})
	if result == nil {
		s.t.Fatal(problems.Sorted())
	}
	return d.Plan(s.t.Context(), result.Model, result.Bundles)
}

// apply plans and applies, and returns the plan too.
func (s *site) apply(file string) (plan *deploy.Plan, err error) {
	s.t.Helper()
	err = s.open(func(d *deploy.Deployment) error {
		if plan, err = s.planOf(d, file); err != nil {
			return err
		}
		return d.Apply(s.t.Context(), plan)
	})
	return plan, err
}

func (s *site) plan() (plan *deploy.Plan) {
	s.t.Helper()
	s.check(s.open(func(d *deploy.Deployment) (err error) {
		plan, err = s.planOf(d, "t.yaml")
		return err
	}))
	return plan
}

// deploy must succeed and leave an empty plan. It returns the plan that it applied.
func (s *site) deploy() *deploy.Plan {
	s.t.Helper()
	plan, err := s.apply("t.yaml")
	s.check(err)
	if after := s.plan(); after.Changes() || len(after.Operations) > 0 {
		s.t.Fatalf("the plan after a deployment is not empty: %+v", after)
	}
	return plan
}

// deployed returns the site after a first deployment, with an empty trace.
func (s *site) deployed() *site {
	s.t.Helper()
	s.deploy()
	s.trace = nil
	return s
}

// undeploy must succeed and leave nothing.
func (s *site) undeploy() {
	s.t.Helper()
	_, err := s.apply("")
	s.check(err)
	s.want([]any{s.machines, s.installed, s.state().Empty()}, []any{map[string]machine{}, map[string]bool{}, true})
}

func (s *site) state() *deploy.State {
	s.t.Helper()
	state, err := deploy.Read(s.path("state"))
	s.check(err)
	return state
}

// changes lists the nodes that a plan does not keep, as "vm:replace app:replace".
func changes(plan *deploy.Plan) string {
	var all []string
	for _, n := range plan.Nodes {
		if n.Change != deploy.Keep {
			all = append(all, n.ID+":"+string(n.Change))
		}
	}
	return strings.Join(all, " ")
}
