package nubes

import (
	"context"
	"slices"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/tosca/runner"
)

// removal is one object that a node has: the recorded one, or what a create left.
type removal struct {
	*plan.Record
	recorded, placeholder bool
}

// removals lists all that a node has in the cloud. It needs no token if the cloud was never reached.
func (r *Runner) removals(ctx context.Context, job runner.Job) (t *task, all []removal, err error) {
	stored, err := readRecord(job.Dir)
	if err != nil {
		return nil, nil, err
	}
	// Version 1 notes no attempt: only the journal tells of one, with the inputs that it had.
	if stored.UID == "" && len(stored.Attempts) == 0 {
		if _, refused := r.read(job); refused != nil || len(journal.Workspaces(r.journal.Dir)) == 0 {
			return nil, nil, nil
		}
	}
	if t, err = r.begin(job); err != nil {
		return nil, nil, err
	}
	owned, err := stored.owned(t.desired)
	if err != nil {
		return nil, nil, err
	}
	attempts := stored.Attempts
	if owned != nil {
		all = append(all, removal{Record: owned, recorded: true})
	} else if len(attempts) == 0 && t.desired.Type.Kind != catalog.SettingType {
		attempts = append(attempts, t.attempt())
	}
	for _, a := range attempts {
		left, err := t.leftoverOf(ctx, a)
		if err != nil {
			return nil, nil, err
		}
		if left != nil && !slices.ContainsFunc(all, func(other removal) bool { return other.Object() == left.Object }) {
			all = append(all, removal{Record: t.recordOf(left, a), placeholder: left.Instance.Phase == plan.NotCreated && !left.UnderWay})
		}
	}
	return t, all, nil
}

// PlanDestroy implements runner.DestroyPlanner.
func (r *Runner) PlanDestroy(ctx context.Context, job runner.Job) (preview runner.Preview, err error) {
	t, all, err := r.removals(ctx, job)
	for i := 0; i < len(all) && err == nil; i++ {
		err = t.planRemoval(ctx, all[i], &preview)
	}
	return preview, explained(err)
}

func (t *task) planRemoval(ctx context.Context, one removal, preview *runner.Preview) error {
	what := one.Describe()
	say := func(line string) { preview.Changes = append(preview.Changes, line) }
	if one.placeholder {
		say("removes " + what + ", a placeholder under which nothing was created")
		return nil
	}
	// A refresh would have the journal forget a leftover, of which it is the only record.
	if one.recorded {
		reading, err := t.Refresh(ctx, one.Record, t.options())
		if err != nil {
			return err
		}
		if reading.Record == nil {
			preview.Drift = append(preview.Drift, what+" was deleted")
			return nil
		}
	}
	p, err := t.Plan(ctx, nil, one.Record, t.options())
	if err != nil {
		return err
	}
	switch {
	case p.Action == plan.Suspend:
		say("suspends " + what + "; its data stays")
	case p.Action == plan.Keep:
		say("leaves " + what + " as it is")
	case one.Type.HoldsData():
		preview.Losses = append(preview.Losses, what+", with all that it holds")
	case one.Type.Kind == catalog.SettingType:
		say("turns off " + what)
	case one.Type.Kind == catalog.SubresourceType && len(one.Type.Subresource.NeededBy) > 0:
		say("deletes " + what + ", unless something that stays needs it")
	default:
		say("deletes " + what)
	}
	return t.options().Report(p.Problems...)
}

// Destroy implements runner.Destroyer. As in the provider, it removes no data unless the node asks for that.
func (r *Runner) Destroy(ctx context.Context, job runner.Job) error {
	t, all, err := r.removals(ctx, job)
	for i := 0; i < len(all) && err == nil; i++ {
		err = t.remove(ctx, all[i])
	}
	return explained(err)
}

func (t *task) remove(ctx context.Context, one removal) error {
	if one.placeholder {
		if removed, err := t.DeletePlaceholder(ctx, one.UID); removed || err != nil {
			return err
		}
	}
	left := record{UID: one.UID}
	if one.recorded {
		left.set(one.Record)
	}
	// It is noted first, so that a kill cannot come between the end of its record and the note.
	if err := t.left.add(one.Object(), left); err != nil {
		return err
	}
	result, err := t.Apply(ctx, nil, one.Record, t.options())
	if err != nil {
		return err
	}
	result.Commit()
	if result.Action == plan.Keep || result.Action == plan.Suspend {
		return nil
	}
	return t.left.drop(one.Object())
}
