package tftest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Start starts the CLI with exactly these arguments, after Init if the workspace has had none.
func (w *Workspace) Start(args ...string) *Process {
	w.t.Helper()
	if args[0] == "init" {
		w.initialized = true
	} else if !w.initialized {
		w.Init()
	}
	return w.StartProgram(w.CLI.Path, args...)
}

// Run is Start and Wait: any exit code is fine.
func (w *Workspace) Run(args ...string) Result {
	w.t.Helper()
	return w.Start(args...).Wait()
}

// Init must succeed. A test needs it only after adding a module or a provider, since the first command implies it.
func (w *Workspace) Init(args ...string) Result {
	w.t.Helper()
	return w.Succeeds(w.Run(append([]string{"init", "-no-color"}, args...)...))
}

// Validate returns the diagnostics of a configuration, valid or not.
func (w *Workspace) Validate() Diagnostics {
	w.t.Helper()
	var report struct {
		Diagnostics Diagnostics `json:"diagnostics"`
	}
	w.decode(w.Run("validate", "-json"), &report)
	return report.Diagnostics
}

// StartApply starts an apply that the test means to interrupt.
func (w *Workspace) StartApply(args ...string) *Process {
	w.t.Helper()
	return w.Start(append([]string{"apply", "-auto-approve", "-json"}, args...)...)
}

// Apply must succeed and leave an empty plan; it returns the apply's warnings. Give options as -name=value.
func (w *Workspace) Apply(args ...string) Diagnostics {
	w.t.Helper()
	result := w.Succeeds(w.StartApply(args...).Wait())
	w.WantEmptyPlan(slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return !slices.Contains([]string{"-var", "-var-file", "-target", "-parallelism"}, name)
	})...)
	return result.Diagnostics()
}

// ApplyFails must fail, and returns the errors and warnings.
func (w *Workspace) ApplyFails(args ...string) Diagnostics {
	w.t.Helper()
	return w.fails(w.StartApply(args...).Wait())
}

// Destroy must succeed, and returns the warnings.
func (w *Workspace) Destroy(args ...string) Diagnostics {
	w.t.Helper()
	return w.Succeeds(w.StartApply(append([]string{"-destroy"}, args...)...).Wait()).Diagnostics()
}

// DestroyFails must fail, and returns the errors and warnings.
func (w *Workspace) DestroyFails(args ...string) Diagnostics {
	w.t.Helper()
	return w.ApplyFails(append([]string{"-destroy"}, args...)...)
}

// Import runs the import command, which must succeed.
func (w *Workspace) Import(address, id string) Result {
	w.t.Helper()
	return w.Succeeds(w.Run("import", "-no-color", address, id))
}

// Plan is a saved plan.
type Plan struct {
	// Changes maps the address of each resource that changes to the CLI's word for it: create, update, replace,
	// delete, read, import, move or remove.
	Changes map[string]string
	// Drift does the same for what the refresh found, as far as the CLI thinks it relevant; Details has all of it.
	Drift       map[string]string
	Diagnostics Diagnostics
	File        string // can be given to Apply

	workspace *Workspace
}

// Plan must succeed.
func (w *Workspace) Plan(args ...string) Plan {
	w.t.Helper()
	w.plans++
	file := filepath.Join(w.Home, fmt.Sprintf("%d.tfplan", w.plans))
	result := w.Succeeds(w.Run(append([]string{"plan", "-json", "-out=" + file}, args...)...))
	return Plan{
		Changes:     result.actions("planned_change"),
		Drift:       result.actions("resource_drift"),
		Diagnostics: result.Diagnostics(),
		File:        file,
		workspace:   w,
	}
}

// Details returns the plan with all its values, at the cost of one more run.
func (p Plan) Details() *tfjson.Plan {
	w := p.workspace
	w.t.Helper()
	var plan tfjson.Plan
	w.decode(w.Run("show", "-json", p.File), &plan)
	return &plan
}

// PlanFails must fail, and returns the errors and warnings.
func (w *Workspace) PlanFails(args ...string) Diagnostics {
	w.t.Helper()
	return w.fails(w.Run(append([]string{"plan", "-json"}, args...)...))
}

// WantEmptyPlan fails the test, showing the plan, unless nothing would change. It returns the plan's warnings.
func (w *Workspace) WantEmptyPlan(args ...string) Diagnostics {
	w.t.Helper()
	const hasChanges = 2
	result := w.Run(append([]string{"plan", "-json", "-detailed-exitcode"}, args...)...)
	if result.ExitCode == hasChanges {
		w.t.Fatalf("the plan is not empty: %s\nIn full: %s", result, w.Run(append([]string{"plan", "-no-color"}, args...)...))
	}
	return w.Succeeds(result).Diagnostics()
}

func (w *Workspace) fails(result Result) Diagnostics {
	w.t.Helper()
	diagnostics := result.Diagnostics()
	if result.ExitCode == 0 || len(diagnostics.Errors()) == 0 {
		w.t.Fatalf("want an error from %s", result)
	}
	return diagnostics
}

func (w *Workspace) decode(result Result, into any) {
	w.t.Helper()
	if err := json.Unmarshal([]byte(result.Stdout), into); err != nil {
		w.t.Fatalf("%v in the output of %s", err, result)
	}
}
