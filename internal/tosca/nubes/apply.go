package nubes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/tosca/runner"
)

// planned is what Plan hands to Run. The engine does no more than the difference between its record and what is desired.
type planned struct {
	*plan.Plan
	// instance is the one that the recorded object is or belongs to, or nil.
	instance *plan.Instance
}

// Plan implements runner.Planner.
func (r *Runner) Plan(ctx context.Context, job runner.Job) (runner.Preview, error) {
	if job.New {
		preview, err := r.planOffline(job)
		return preview, explained(err)
	}
	t, err := r.begin(job)
	if err != nil {
		return runner.Preview{}, explained(err)
	}
	preview, err := t.plan(ctx)
	return preview, explained(err)
}

func (r *Runner) planOffline(job runner.Job) (runner.Preview, error) {
	t, err := r.read(job)
	if err != nil {
		return runner.Preview{}, err
	}
	if err := checkValues(t.desired, t.job); err != nil {
		return runner.Preview{}, err
	}
	return runner.Preview{Action: runner.Create}, t.options().Report(plan.Make(t.desired, nil, plan.Facts{}).Problems...)
}

func (t *task) plan(ctx context.Context) (preview runner.Preview, err error) {
	if err := checkValues(t.desired, t.job); err != nil {
		return preview, err
	}
	if err := t.warnOfStrays(ctx); err != nil {
		return preview, err
	}
	owned, err := t.stored.owned(t.desired)
	if owned == nil && err == nil {
		owned, err = t.takeBack(ctx)
	}
	var reading lifecycle.Reading
	if owned != nil {
		reading, err = t.Refresh(ctx, owned, t.options())
	}
	if err != nil {
		return preview, err
	}
	p, err := t.Plan(ctx, t.desired, reading.Record, t.options())
	if err == nil {
		err = t.options().Report(p.Problems...)
	}
	if err != nil {
		return preview, err
	}
	preview.Saved, preview.Changes = planned{p, reading.Instance}, changesOf(p)
	switch {
	case reading.Record == nil && t.stored.UID != "":
		preview.Action, preview.Drift = runner.Gone, []string{owned.Describe() + " was deleted"}
	case p.Action == plan.Replace:
		preview.Action, preview.Losses = runner.Replace, []string{p.Record.Describe()}
	case t.stored.UID == "":
		preview.Action = runner.Create
	case p.Action == plan.Create:
		preview.Action = runner.Gone
	default:
		t.previewUpdate(ctx, &preview, owned, reading)
	}
	return preview, nil
}

func (t *task) previewUpdate(ctx context.Context, preview *runner.Preview, before *plan.Record, reading lifecycle.Reading) {
	p := preview.Saved.(planned)
	preview.Outputs, preview.Drift = t.outputs(ctx, reading.Record, reading.Instance), driftOf(before, reading)
	moved := t.stored.moved(preview.Outputs)
	if len(moved) > 0 {
		preview.Changes = append(preview.Changes, "takes the new "+strings.Join(moved, ", ")+" from the cloud")
	}
	preview.Action = runner.None
	if len(preview.Changes) > 0 {
		preview.Action = runner.Update
	}
	if reading.Instance.Busy {
		preview.Changes = append(preview.Changes, "waits for the job that is running, and sets back what that changes of the node's values")
	}
	for _, endpoint := range t.desired.Type.Endpoints {
		if p.Moves(endpoint.MovesWith) {
			delete(preview.Outputs, endpoint.Name)
		}
	}
}

// Run implements runner.Runner.
func (r *Runner) Run(ctx context.Context, job runner.Job) (map[string]any, error) {
	t, err := r.begin(job)
	if err != nil {
		return nil, explained(err)
	}
	outputs, err := t.apply(ctx, job.Planned.Saved.(planned))
	return outputs, explained(err)
}

func (t *task) apply(ctx context.Context, p planned) (_ map[string]any, err error) {
	owned := p.Record
	if owned != nil && p.instance.Busy {
		if owned, err = t.afterJob(ctx, p); err != nil {
			return nil, err
		}
	}
	// From here on undeploy has something to undo, however this run ends.
	if owned != nil {
		t.stored.set(owned)
	}
	if owned == nil || p.Successor != nil {
		t.stored.Attempts = append(slices.DeleteFunc(t.stored.Attempts, t.attempt().sameAs), t.attempt())
	}
	if err := t.stored.write(t.job.Dir); err != nil {
		return nil, err
	}
	result, err := t.Apply(ctx, p.Desired, owned, t.options())
	if result.Record == nil {
		return nil, err
	}
	t.stored.set(result.Record)
	if err != nil {
		return nil, errors.Join(err, t.stored.write(t.job.Dir))
	}
	outputs := t.outputs(ctx, result.Record, cmp.Or(result.Instance, p.instance))
	t.stored.Attempts = slices.DeleteFunc(t.stored.Attempts, t.attempt().sameAs)
	t.stored.Outputs = digests(outputs)
	if err := t.stored.write(t.job.Dir); err != nil {
		return nil, err
	}
	result.Commit()
	return outputs, t.left.drop(result.Record.Object())
}

// afterJob refreshes the record once the job that was running at the plan has ended.
func (t *task) afterJob(ctx context.Context, p planned) (*plan.Record, error) {
	if busy := p.instance; busy.LastOperation != "" {
		operation := cmp.Or(p.Record.Type.Service.Operation(busy.LastOperationName), catalog.UnknownOperation(busy.LastOperationName))
		limited, cancel := cloud.Limit(ctx, time.Now(), cmp.Or(t.job.Timeout, operation.Timeout))
		defer cancel()
		if err := t.Watch(limited, busy.LastOperation, t.options().Reporter); err != nil {
			return nil, err
		}
	}
	t.Changed(p.Record.UID)
	reading, err := t.Refresh(ctx, p.Record, t.options())
	if err != nil {
		return nil, err
	}
	if reading.Record == nil || p.Successor == nil && slices.ContainsFunc(reading.Drifted, func(path string) bool { return p.Record.Type.Fixed(p.Record.Type.Params.Find(path)) }) {
		return nil, plan.Errorf("Object has changed", "The job that was running has removed or replaced %s.", p.Record.Describe()).Then("Plan again.")
	}
	return reading.Record, nil
}
