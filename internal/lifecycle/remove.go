package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/job"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// remove does to an object what its policy says. One that is gone already is fine.
func (c *change) remove(ctx context.Context) error {
	if c.record.Type.Kind == catalog.OperationType {
		c.noteRun(c.record)
		c.result.Action = plan.None
		return nil
	}
	if err := c.enter(ctx, c.record.UID); err != nil {
		return err
	}
	o := c.record.Object()
	if !c.leaveAdopted() {
		c.result.Action = plan.Keep
		return c.Report(plan.Warningf("Object was adopted again", "Another record has taken over %s, so it is left untouched.", o))
	}
	p, err := c.finalPlan(ctx)
	if err != nil {
		return err
	}
	if c.record.Replacement != nil && o.Type.Kind == catalog.InstanceType {
		if err := c.journal.Save(makingKey(o), journal.Entry{Name: o.Name, Replaces: o.UID}); err != nil {
			return journal.Problem(err)
		}
	}
	for _, step := range p.Steps {
		if err := c.removalStep(ctx, step); err != nil && !plan.Has(err, plan.InstanceGone) {
			return err
		}
	}
	c.release(o)
	return nil
}

// leaveAdopted narrows the record to the parts that have not come to another owner since, and reports whether there are any.
func (c *change) leaveAdopted() bool {
	r := c.record
	stillOurs := func(o plan.Object) bool {
		key := keyOf(journal.Adoption, o)
		if since, here := c.owned.Load(key); here {
			return !since.(time.Time).After(r.OwnedSince)
		}
		adoption, _ := c.journal.Load(key) // a damaged entry is no proof
		return adoption == nil || r.OwnedSince.IsZero() || !adoption.AdoptedAt.After(r.OwnedSince)
	}
	kind := r.Type.Subresource
	if kind == nil {
		return stillOurs(r.Object())
	}
	left, some := plan.Only(kind, r.Values.Texts(), func(part catalog.Values) bool {
		if len(partsOf(r)) == 1 {
			return stillOurs(r.Object())
		}
		return stillOurs(plan.Object{Type: r.Type, UID: r.UID, Name: kind.NameFor(part)})
	})
	maps.Copy(r.Values, plan.ValuesOf(left))
	return some
}

// release forgets an object whose record has ended.
func (c *change) release(o plan.Object) {
	c.forgetObject(c.record)
	c.claimed.Delete(makingKey(o))
	for _, part := range partsOf(c.record) {
		c.owned.Delete(keyOf(journal.Adoption, part))
		c.forget(keyOf(journal.Adoption, part), nil)
	}
	switch c.result.Action {
	case plan.Keep:
		c.noteKept(o, c.record.Policy.Protects(o.Type))
	case plan.Suspend:
		c.suspended.Store(o.UID, true)
	case plan.Delete, plan.None:
		if o.Type.Kind == catalog.InstanceType {
			c.notes.clear(journal.Kept.Key(o.UID))
			c.notes.clear(journal.Restored.Key(o.UID))
			c.forget(journal.Draft.Key(o.UID), nil)
		}
	}
}

func (c *change) removalStep(ctx context.Context, step *plan.Step) error {
	if step.Effect == plan.Deletes {
		return c.delete(ctx, step)
	}
	err := c.perform(ctx, []*plan.Step{step})
	switch _, visible := c.rowOf(step); {
	case errors.Is(err, job.ErrNotFound) && !visible && !c.record.Policy.Strict:
		return c.Report(plan.Warningf("Object was gone already", "The platform did not find %s.", c.record.Describe()))
	case c.result.Action == plan.Suspend && plan.Has(err, plan.Failed, plan.Refused):
		plan.ProblemsOf(err)[0].Remedy += " If it cannot be suspended, apply keep_on_destroy = true or delete_on_destroy = true first."
	}
	return err
}

func (c *change) rowOf(step *plan.Step) (found catalog.Values, visible bool) {
	if step.Effect != plan.RemovesRow {
		return nil, true
	}
	return plan.FindRow(step.Type.Subresource, c.facts.Instance, step.Key)
}

func (c *change) delete(ctx context.Context, step *plan.Step) error {
	service, what := c.service(), c.record.Describe()
	j := &job.Job{Step: step}
	if service.DeleteTakesContents {
		j.BeforeRun = func(*plan.Request, []plan.Assignment, string) error {
			users, err := reading(ctx, c, func(ctx context.Context) ([]*plan.Instance, error) { return c.Referrers(ctx, service, c.uid) })
			if len(users) == 0 {
				return err
			}
			return plan.Errorf("Instance is in use", "The instance %s has just come to need %s, and would be deleted with it.", users[0].Describe(), what).Then("Plan again.")
		}
	}
	before := c.facts.Instance
	err := c.runJob(ctx, j)
	if service.Retention == 0 || !plan.Has(err, plan.Refused, plan.Failed) {
		return err
	}
	days := int(service.Retention.Hours() / 24)
	since, known := c.suspendedAt(ctx, before)
	until, refusal := since.Add(service.Retention), plan.ProblemsOf(err)[0].Text
	// Without a date, only the platform's words tell the wait from any other cause.
	if until.Before(time.Now()) || !known && !slices.Contains(strings.Fields(refusal), fmt.Sprint(days)) {
		return err
	}
	c.result.Action = plan.Suspend
	return c.Report(plan.Warningf(plan.OnlySuspended, "Despite delete_on_destroy, the platform deletes %s only %d days after it was suspended: from %s at the latest. "+
		"Until then it keeps its data and its name. %s", what, days, until.UTC().Format("2006-01-02 15:04 MST"), refusal).
		Then("Then run `nubes instance delete %s`.", c.uid))
}

// suspendedAt is when an instance was suspended or, if its latest operation was another, now.
func (c *change) suspendedAt(ctx context.Context, instance *plan.Instance) (_ time.Time, known bool) {
	ctx, cancel := c.limit(ctx, c.longest())
	defer cancel()
	if last, _ := c.jobs.Started(ctx, instance.LastOperation); last != nil && last.Name == catalog.Suspend && !last.FinishedAt.IsZero() {
		return last.FinishedAt, true
	}
	return time.Now(), false
}
