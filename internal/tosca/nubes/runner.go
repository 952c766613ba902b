package nubes

import (
	"fmt"
	"path/filepath"
	"sync"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/tosca/runner"
)

// Runner manages instances, subresources and settings with the engine of the Terraform provider. It serves one run.
type Runner struct {
	journal  journal.Place
	left     leftFolder
	services func() (*catalog.Catalog, error)
	connect  func() (*connection, error)
	// warned holds the warnings given so far, since the apply repeats those of the plan.
	warned sync.Map
}

var _ interface {
	runner.Runner
	runner.Planner
	runner.Destroyer
	runner.DestroyPlanner
} = (*Runner)(nil)

// connection is what the jobs of a run share.
type connection struct {
	*lifecycle.Engine

	mu         sync.Mutex
	listed     bool
	unfinished []lifecycle.Leftover
}

// Journal is where the deployment in a state folder keeps its journal.
func Journal(stateDir string) journal.Place {
	return journal.Place{Dir: filepath.Join(stateDir, "nubes", "journal"), Workspace: "tosca"}
}

// NewRunner returns the runner of the deployment in a state folder. It connects when it first needs the cloud.
func NewRunner(stateDir string, settings lifecycle.Connection) *Runner {
	r := &Runner{journal: Journal(stateDir), left: leftFolder(filepath.Join(stateDir, "nubes", "left")), services: sync.OnceValues(catalog.FromEnv)}
	r.connect = sync.OnceValues(func() (*connection, error) {
		services, err := r.services()
		if err != nil {
			return nil, err
		}
		engine, err := lifecycle.Open(settings, services, r.journal)
		return &connection{Engine: engine}, err
	})
	return r
}

// task is one job on its way.
type task struct {
	*connection
	job     runner.Job
	left    leftFolder
	desired *plan.Desired
	stored  *record
}

// read takes in a job's inputs, and keeps their secrets out of the log.
func (r *Runner) read(job runner.Job) (*task, error) {
	services, err := r.services()
	if err != nil {
		return nil, err
	}
	t := &task{job: job, left: r.left}
	t.job.Warn = func(text string) {
		if _, given := r.warned.LoadOrStore([2]string{job.Node, text}, true); !given {
			job.Warn(text)
		}
	}
	if t.desired, err = desiredBy(services, job); err != nil {
		return nil, err
	}
	for _, text := range t.desired.Type.Params.Secrets(t.desired.Values.Texts()) {
		job.Hide(text)
	}
	return t, nil
}

// begin is read for a job that needs its record and the cloud.
func (r *Runner) begin(job runner.Job) (*task, error) {
	t, err := r.read(job)
	if err != nil {
		return nil, err
	}
	if t.stored, err = readRecord(job.Dir); err != nil {
		return nil, err
	}
	t.connection, err = r.connect()
	return t, err
}

func (t *task) options() lifecycle.Options {
	return lifecycle.Options{Timeout: t.job.Timeout, Reporter: lifecycle.Reporter{
		Progress: func(message string) { fmt.Fprintln(t.job.Log, message) }, Warn: t.warn,
	}}
}

func (t *task) warn(problem *plan.Problem) {
	// Deploy starts a suspended instance, and its plan says so.
	if problem.Code != plan.IsSuspended {
		t.job.Warn(problem.Worded(hints, remedies))
	}
}

const startIt = "Start it with `nubes instance resume NAME`, or deploy the node that it belongs to."

var (
	hints = plan.Hints{
		plan.AlreadyExists: "With a built-in template, rename the node, or give --input adopt_existing_on_create=true.",
		plan.OnlySuspended: "The next deploy with this state folder takes it back.",
		plan.CannotChange:  "A node with another name is a new object.",
		plan.OtherCloud:    "They are in NUBES_API_ENDPOINT and NUBES_API_TOKEN. If it is gone for good, `nubes tosca undeploy --force` lets go of it.",
		plan.TimedOut:      "Raise the limit with --timeout DURATION.",
	}
	// remedies stand in for those that name the argument suspended, which a node does not have.
	remedies = plan.Hints{
		plan.IsSuspended:   startIt,
		plan.AccessRemains: startIt + " To let go of the object as it is, deploy it with keep_on_destroy first.",
	}
)

// explained words the engine's problems for a user of TOSCA.
func explained(err error) error { return plan.Explain(err, hints, remedies) }
