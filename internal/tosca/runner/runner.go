// Package runner executes artifacts, here or over SSH, with one runner for each kind. It knows nothing of topologies.
package runner

import (
	"context"
	"os"
	"time"
)

// Job is one run of an artifact.
type Job struct {
	Node string
	// Files is the folder of the artifact's bundle, which must not be changed, and Entry the primary file in it.
	Files, Entry string
	// Dir exists and lasts as long as the node. Scripts share that of their node; a Destroyer's operation has its own.
	Dir    string
	Inputs map[string]any
	// Unset names the inputs that are declared and have no value.
	Unset []string
	// Attached lists the folders that inputs lead into, through get_artifact.
	Attached []string
	// Outputs names the results that are wanted. A runner may return more, or fewer.
	Outputs []string
	// Host is where a script or playbook runs, or nil for this machine.
	Host *Host
	// Timeout is the user's limit, with which the context ends. If it is zero, the runner's own limits apply.
	Timeout time.Duration
	// New is set when a step that has never run is planned before the user agrees. There is then no Dir and no Log.
	New bool
	// Planned is what a Planner said of this very job. Its Run always has one.
	Planned *Preview
	// Log is a file rather than a pipe, so that a server which a script starts can outlive the deployment.
	Log *os.File
	// Hide keeps a value out of logs and reports.
	Hide func(secret any)
	// Warn tells the user something that must not get lost in the log.
	Warn func(text string)
}

// Runner executes one kind of artifact. It is called concurrently.
type Runner interface {
	Run(ctx context.Context, job Job) (map[string]any, error)
}

// Destroyer is a Runner that can remove what a job made, also when the job failed.
type Destroyer interface {
	Destroy(ctx context.Context, job Job) error
}

// Planner is a Runner that can tell what Run would do, and changes nothing for that. Run then does no more than it said.
// For a New job it needs no credentials.
type Planner interface {
	Plan(ctx context.Context, job Job) (Preview, error)
}

// DestroyPlanner is a Destroyer that can tell what Destroy would do, and changes nothing for that. It is asked while
// the nodes that go first still exist, so its error means that Destroy would be refused without them too.
type DestroyPlanner interface {
	PlanDestroy(ctx context.Context, job Job) (Preview, error)
}

// Action is what Run would do to the thing that a job stands for.
type Action string

// The actions. After Replace, and after Gone, which makes again what was deleted outside, it is a new thing.
const (
	None    Action = "none"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Gone    Action = "gone"
)

// Preview is what Run, or Destroy, would do. Its texts are shown to the user.
type Preview struct {
	Action Action
	// Losses names what would be destroyed, and Changes what else would happen. Drift says what was changed outside.
	Losses, Changes, Drift []string
	// Outputs holds those whose values are known already.
	Outputs map[string]any
	// Saved is whatever Run needs to carry the plan out.
	Saved any
}
