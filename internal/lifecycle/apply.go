package lifecycle

import (
	"context"
	"errors"
	"slices"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/lifecycle/job"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// Result is what a change leaves.
type Result struct {
	// Record is nil after a removal and after a failed create. After any other failure it is the old one,
	// with the flags that now protect the object.
	Record *plan.Record
	// Instance is the one that the object is or belongs to, as last read. It is nil if no read was needed.
	Instance *plan.Instance
	// Action is what was done, or was to be.
	Action plan.Action
	// Commit says that Record is safely stored, so that the journal can forget the work.
	Commit func()
}

// change is one call of Apply.
type change struct {
	*inquiry
	Options
	result Result
	// uid is the instance that the change works on, and turn its turn there.
	uid  string
	turn *turn
	// since is when the present step began, with the waits before it.
	since time.Time
	// operationUID is the operation that did the latest step, and done lists the entries that Commit drops.
	operationUID string
	done         map[journal.Key]journal.Entry
}

// Apply takes an object from its record to what is desired. Either may be nil.
// It plans again from fresh reads, and does no more than the difference between the two asks for.
func (e *Engine) Apply(ctx context.Context, desired *plan.Desired, record *plan.Record, options Options) (Result, error) {
	if desired == nil {
		record = e.asInFile(record)
	}
	c := &change{inquiry: e.inquire(desired, record), Options: options, since: time.Now(), done: map[journal.Key]journal.Entry{}}
	c.facts.Final, c.readInstance, c.result.Commit = true, c.readIdle, c.commit
	defer c.leave()
	if record != nil {
		c.Client.Secrets.Add(record.Type.Params.Secrets(record.Values.Texts())...)
	}
	if desired != nil {
		c.Client.Secrets.Add(desired.Type.Params.Secrets(desired.Values.Texts())...)
	}
	var err error
	switch {
	case desired == nil:
		err = c.remove(ctx)
	case desired.Type.Kind == catalog.OperationType:
		err = c.run(ctx)
	case record != nil:
		err = c.update(ctx)
	case desired.Type.Kind == catalog.InstanceType:
		err = c.createInstance(ctx)
	default:
		err = c.createInParent(ctx)
	}
	if err != nil && record != nil {
		c.result.Record = record.Clone()
		if desired != nil {
			c.result.Record.Policy = record.Policy.Safer(desired.Policy)
		}
	}
	return c.result, err
}

func (c *change) commit() {
	for key, done := range c.done {
		c.forget(key, func(entry *journal.Entry) bool {
			return entry.OperationUID == done.OperationUID && entry.InstanceUID == done.InstanceUID
		})
	}
}

// finish notes that the work of an entry is done, though the caller has yet to record it.
func (c *change) finish(held *journal.Held) error {
	held.Done, held.Unclaimed = true, false
	c.done[held.Key] = held.Entry
	return held.Save()
}

func (c *change) service() *catalog.Service {
	if c.desired != nil {
		return c.desired.Type.Service
	}
	return c.record.Type.Service
}

// limit bounds the present step: by the user's limit, which counts the waits before it, or else by the catalog's.
func (c *change) limit(ctx context.Context, byDefault time.Duration) (context.Context, context.CancelFunc) {
	if c.Timeout > 0 {
		return cloud.Limit(ctx, c.since, c.Timeout)
	}
	return cloud.Limit(ctx, c.since, byDefault)
}

// longest is how long any one operation on the instance may take.
func (c *change) longest() (limit time.Duration) {
	services := c.Catalog.Services
	if c.service() != nil {
		services = []*catalog.Service{c.service()}
	}
	for _, service := range services {
		for _, operation := range service.Operations {
			limit = max(limit, operation.Timeout)
		}
	}
	return limit
}

// reading bounds the reads and waits that come before a step.
func reading[T any](ctx context.Context, c *change, read func(context.Context) (T, error)) (T, error) {
	ctx, cancel := c.limit(ctx, c.longest())
	defer cancel()
	return read(ctx)
}

func (c *change) readIdle(ctx context.Context) (*plan.Instance, error) {
	if c.uid == "" {
		return nil, nil
	}
	instance, err := c.jobs.Idle(ctx, c.service(), c.uid, c.Reporter)
	if instance == nil && err == nil && c.record != nil && c.record.Type.Kind != catalog.OperationType && c.record.Cloud != c.here {
		_, err = c.readRecorded(ctx, c.record, true)
	}
	return instance, err
}

// enterParent takes the turn on the instance that a new object is to belong to.
func (c *change) enterParent(ctx context.Context) error {
	o, err := reading(ctx, c, func(ctx context.Context) (plan.Object, error) { return c.objectOf(ctx, c.desired) })
	if err != nil {
		return err
	}
	return c.enter(ctx, o.UID)
}

// finalPlan plans from what the cloud shows now, and reports the problems.
func (c *change) finalPlan(ctx context.Context) (*plan.Plan, error) {
	p, err := reading(ctx, c, c.plan)
	if err != nil {
		return nil, err
	}
	c.result.Action = p.Action
	return p, c.Report(p.Problems...)
}

func (c *change) perform(ctx context.Context, steps []*plan.Step) error {
	for _, step := range steps {
		if _, fresh := c.reconciled.Load(c.uid); fresh && step.IsReconcile {
			continue
		}
		if err := c.runJob(ctx, &job.Job{Step: step}); err != nil {
			return err
		}
	}
	return nil
}

// runJob completes a job with what all have in common, and runs it under the step's limit.
func (c *change) runJob(ctx context.Context, j *job.Job) (err error) {
	step := j.Step
	if c.Timeout == 0 {
		c.since = time.Now()
	}
	ctx, cancel := c.limit(ctx, step.Operation.Timeout)
	defer cancel()
	j.UID, j.Instance, j.Reporter = c.uid, c.facts.Instance, c.Reporter
	if step.RunID.IsKnown() {
		request := runRequest{step.Operation.Name, step.RunID.Text, nil}
		if c.desired.Type.Kind == catalog.OperationType {
			request.values = c.desired.Values
		}
		if j.Work, err = c.holdOnce(ctx, request); err != nil {
			return err
		}
		defer j.Work.Release()
	}
	if j.BeforeRun == nil && c.record != nil && c.desired != nil {
		j.BeforeRun = func(request *plan.Request, _ []plan.Assignment, uid string) error {
			return c.noteUnshown(request.Unshown(j.Instance), uid)
		}
	}
	err = c.jobs.Run(ctx, j)
	c.know(j.Instance)
	c.result.Instance, c.operationUID = j.Instance, j.OperationUID
	if err == nil || plan.Has(err, plan.Failed) {
		c.advance()
	}
	if err != nil {
		return err
	}
	if step.Operation.Name == catalog.Reconcile || step.Effect == plan.Creates && j.Ran {
		c.reconciled.Store(c.uid, true)
	}
	if !step.RunID.IsKnown() || j.OperationUID == "" {
		return nil
	}
	c.finished.Store(j.OperationUID, true)
	return c.finish(j.Work)
}

// noteUnshown tells the next refresh that values are about to change which no read would give away.
func (c *change) noteUnshown(paths []string, operationUID string) error {
	if len(paths) == 0 || c.record.Type.Kind == catalog.OperationType {
		return nil
	}
	key := keyOf(journal.Update, c.record.Object())
	entry := journal.Entry{OperationUID: operationUID, SentAt: now(), Unshown: paths}
	if earlier, _ := c.journal.Load(key); earlier != nil && !c.record.UpdatedAt.After(earlier.SentAt) {
		entry.Unshown = slices.Compact(slices.Sorted(slices.Values(append(paths, earlier.Unshown...))))
	}
	return journal.Problem(c.journal.Save(key, entry))
}

// applied makes the record that a plan leaves.
func (c *change) applied(p *plan.Plan, used catalog.Values) {
	record := plan.Applied(p, c.uid, c.facts.Instance, used)
	if p.Record == nil {
		record.OwnedSince, record.Foreign = now(), p.Action == plan.Adopt && c.facts.Origin != plan.Begun
	}
	if c.facts.Instance != nil {
		record.Cloud = c.here
	}
	c.result.Record, c.result.Instance = record, c.facts.Instance
	if record.Type.Kind != catalog.OperationType {
		c.noteKept(record.Object(), record.Policy.Protects(record.Type))
	}
}

func (c *change) update(ctx context.Context) error {
	// Until the apply has ended, the flags of the file count beside those of the record.
	c.noteFile(&plan.Plan{Desired: c.desired, Record: c.record})
	if err := c.enter(ctx, c.record.UID); err != nil {
		return err
	}
	p, err := c.finalPlan(ctx)
	if err != nil {
		return err
	}
	if p.Successor != nil {
		return c.replace(ctx, p)
	}
	if err := c.perform(ctx, p.Steps); err != nil {
		return err
	}
	c.applied(p, c.record.Resolved())
	if len(p.Steps) > 0 {
		c.result.Record.UpdatedAt = now()
		key := keyOf(journal.Update, c.record.Object())
		if entry, _ := c.journal.Load(key); entry != nil {
			c.done[key] = *entry
		}
	}
	c.plannedChanges.Delete(c.uid)
	c.notes.clear(keyOf(journal.Planned, c.record.Object()))
	return nil
}

// replace removes the recorded object, unless it is gone with its parent, and makes its successor.
func (c *change) replace(ctx context.Context, p *plan.Plan) error {
	c.leave()
	old := c.record.Clone()
	if p.Action == plan.Replace {
		if makingKey(old.Object()) == makingKey(p.Successor.Object()) {
			old.Replacement = &plan.Replacement{Adopts: p.Successor.Adopt}
		}
		if _, err := c.Apply(ctx, nil, old, c.Options); err != nil {
			return err
		}
	}
	c.forgetObject(old)
	made, err := c.Apply(ctx, p.Successor, nil, c.Options)
	c.result, c.result.Action = made, p.Action
	return err
}

// claim takes the entry for making an object, which only one caller may do. Call release with whether it was made.
func (c *change) claim(o plan.Object) (held *journal.Held, release func(made bool), err error) {
	const claimedTwice = "Name is claimed twice"
	key := makingKey(o)
	if _, taken := c.claimed.LoadOrStore(key, true); taken {
		return nil, nil, plan.Errorf(claimedTwice, "Another object of this run creates or adopts %s, so it already exists.", o).
			Then("Give each a name of its own; letter case makes no difference.").At(plan.NameParam)
	}
	if held, err = journal.Hold(c.journal, key); errors.Is(err, journal.ErrLocked) {
		err = plan.Errorf(claimedTwice, "Another run with the same journal is creating %s, so it already exists.", o).
			Then("Choose another name, or wait and set adopt_existing_on_create = true.").At(plan.NameParam)
	}
	if err != nil {
		c.claimed.Delete(key)
		return nil, nil, err
	}
	return held, func(made bool) {
		held.Release()
		if !made {
			c.claimed.Delete(key)
		}
	}, nil
}

// own notes who has an object now, so that the removal of an older record leaves it alone.
func (c *change) own(o plan.Object, adopted bool) error {
	key, since := keyOf(journal.Adoption, o), c.result.Record.OwnedSince
	c.owned.Store(key, since)
	if !adopted {
		return nil
	}
	return journal.Problem(c.journal.Save(key, journal.Entry{AdoptedAt: since}))
}
