package lifecycle

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/job"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// createInParent makes a subresource or a setting.
func (c *change) createInParent(ctx context.Context) (err error) {
	o, err := reading(ctx, c, func(ctx context.Context) (plan.Object, error) { return c.objectOf(ctx, c.desired) })
	if err != nil {
		return err
	}
	if err := c.enter(ctx, o.UID); err != nil {
		return err
	}
	if o.Type.Kind == catalog.SettingType {
		return c.set(ctx, o)
	}
	making := &childCreation{change: c, kind: o.Type.Subresource, object: o}
	if o.Name == "" {
		return making.nameless(ctx)
	}
	entry, release, err := c.claim(o)
	if err != nil {
		return err
	}
	defer func() { release(err == nil) }()
	making.entry = entry
	wasDone := entry.Done
	if err := making.make(ctx); err != nil {
		return err
	}
	if wasDone && c.facts.Origin == plan.Begun {
		_ = c.Report(madeEarlier(o.String()))
	}
	for _, part := range partsOf(c.result.Record) {
		if err := c.own(part, c.desired.Adopt); err != nil {
			return err
		}
	}
	return c.finish(entry)
}

// partsOf splits an object whose name is a list into one for each item.
func partsOf(record *plan.Record) (parts []plan.Object) {
	kind := record.Type.Subresource
	if kind == nil {
		return []plan.Object{record.Object()}
	}
	for _, part := range plan.Parts(kind, record.Resolved()) {
		parts = append(parts, plan.Object{Type: record.Type, UID: record.UID, Name: kind.NameFor(part)})
	}
	return parts
}

func (c *change) set(ctx context.Context, o plan.Object) error {
	p, err := c.finalPlan(ctx)
	if err != nil {
		return err
	}
	if err := c.perform(ctx, p.Steps); err != nil {
		return err
	}
	c.applied(p, nil)
	return c.own(o, true)
}

// childCreation makes a subresource, finishes the one that an interrupted run began, or adopts one.
type childCreation struct {
	*change
	kind   *catalog.Subresource
	object plan.Object
	entry  *journal.Held
}

// nameless makes an object that the platform or its form names. Its entry would be taken for that of the next one, so it goes at once.
func (c *childCreation) nameless(ctx context.Context) (err error) {
	c.entry, err = reading(ctx, c.change, func(ctx context.Context) (*journal.Held, error) { return c.jobs.Hold(ctx, makingKey(c.object)) })
	if err != nil {
		return err
	}
	defer c.entry.Release()
	if err := c.make(ctx); err != nil {
		return err
	}
	return c.entry.Drop()
}

func (c *childCreation) make(ctx context.Context) error {
	tried, err := reading(ctx, c.change, c.rejoin)
	if err != nil {
		return err
	}
	p, err := c.finalPlan(ctx)
	if err != nil {
		return err
	}
	if p.Action == plan.Create {
		used, err := c.add(ctx, p.Steps[0])
		if !errors.Is(err, job.ErrExists) || p.Steps[0].Evidence(c.facts.Instance) == plan.Missing {
			if err == nil {
				c.applied(p, used)
			}
			return err
		}
		// Where the parent does not show its objects, or another client was quicker, only the failure tells that this one exists.
		c.facts.Exists = true
		if tried {
			c.facts.Origin = plan.Begun
		} else if err := c.entry.Drop(); err != nil {
			return err
		}
		if p, err = c.finalPlan(ctx); err != nil {
			return err
		}
	}
	if err := c.perform(ctx, p.Steps); err != nil {
		return err
	}
	used := c.desired.Values.Texts()
	key, _ := c.kind.ParseName(c.object.Name)
	maps.Copy(used, key)
	c.applied(p, used)
	return nil
}

// rejoin waits for the operation that an earlier run started, and works out whether the object is of its making.
// It reports whether there was such an attempt.
func (c *childCreation) rejoin(ctx context.Context) (tried bool, err error) {
	nameIn := func(parent *plan.Instance) string {
		switch {
		case c.object.Name != "":
			return c.object.Name
		case c.kind.NamedByPlatform():
			return plan.NewName(c.kind, parent, c.entry.Names)
		}
		return c.entry.Made
	}
	look := func(parent *plan.Instance) (key catalog.Values, found, visible bool) {
		key, _ = c.kind.ParseName(nameIn(parent))
		row, visible := plan.FindRow(c.kind, parent, key)
		return key, row != nil, visible
	}
	earlier, parent, err := c.jobs.Rejoin(ctx, c.service(), c.uid, c.entry.OperationUID, c.Reporter, func(parent *plan.Instance) bool {
		_, found, visible := look(parent)
		return found || !visible
	})
	if earlier == nil || parent == nil || job.SaysExists(earlier) {
		return false, err
	}
	key, found, visible := look(parent)
	// A sibling may have taken the draft over.
	posted, err := c.Posted(ctx, earlier.UID)
	if err != nil || !plan.Makes(c.kind, key, posted) {
		return false, err
	}
	if !found && (visible || !earlier.Succeeded) {
		return true, nil
	}
	c.facts.Origin = plan.Begun
	if c.object.Name == "" {
		named := *c.desired
		named.Values = plan.ValuesOf(key)
		for path, value := range c.desired.Values {
			if value.State != plan.Absent {
				named.Values[path] = value
			}
		}
		c.desired, c.object.Name = &named, nameIn(parent)
	}
	return true, nil
}

// add runs the step that makes the object, and returns the values that it has: with those generated, and its name.
func (c *childCreation) add(ctx context.Context, step *plan.Step) (catalog.Values, error) {
	used := maps.Clone(step.Key)
	if key, named := c.kind.ParseName(c.object.Name); named && len(plan.Parts(c.kind, key)) > 1 {
		maps.Copy(used, key)
	}
	for _, param := range c.kind.Params {
		if _, given := step.Set[param.Path]; param.Generate && !given {
			step.Set[param.Path] = rand.Text()
			used[param.Path] = step.Set[param.Path]
		}
	}
	j := &job.Job{Step: step}
	j.BeforeRun = func(_ *plan.Request, assignments []plan.Assignment, uid string) error {
		c.entry.Entry = journal.Entry{Type: c.object.Type.Name, Name: c.object.Name, Operation: step.Operation.Name, OperationUID: uid, SentAt: now()}
		if c.kind.NamedByPlatform() {
			step.Names = plan.RowNames(c.kind, j.Instance)
			c.entry.Names = step.Names
		} else if c.object.Name == "" {
			for _, a := range assignments {
				if c.kind.Key.Find(a.Field.Code) != nil {
					step.Key[a.Field.Code], used[a.Field.Code] = a.Value, a.Value
				}
			}
			c.entry.Made = c.kind.NameFor(used)
		}
		return c.entry.Save()
	}
	c.Tellf("creating %s", c.object)
	if err := c.runJob(ctx, j); err != nil {
		return nil, err
	}
	if name := plan.NewName(c.kind, j.Instance, step.Names); c.kind.NamedByPlatform() && name != "" {
		used[c.kind.Key[0].Path] = name
	}
	return used, nil
}
