package lifecycle

import (
	"context"
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// Reading is a record brought up to the cloud.
type Reading struct {
	// Record is nil if the object is gone.
	Record *plan.Record
	// Instance is the one that the object is or belongs to.
	Instance *plan.Instance
	// Drifted names the parameters that were changed elsewhere.
	Drifted []string
}

// Refresh merges a read into a record. Since the caller has the record, the journal forgets how it came about.
func (e *Engine) Refresh(ctx context.Context, record *plan.Record, options Options) (Reading, error) {
	if record.Type.Kind == catalog.OperationType {
		e.noteRun(record)
		return Reading{Record: record}, nil
	}
	ctx, cancel := options.bound(ctx)
	defer cancel()
	running, err := e.jobs.CatchUp(ctx, record.UID)
	if err != nil {
		return Reading{}, err
	}
	reading, err := e.read(ctx, record, false, options)
	if err != nil {
		return Reading{}, err
	}
	o := record.Object()
	if reading.Record == nil {
		e.forgetObject(record)
		return reading, nil
	}
	if instance := reading.Instance; running != nil {
		e.warnBusy(instance, running.Name, running.UID, options)
	} else if instance.Busy {
		e.warnBusy(instance, instance.LastOperationName, instance.LastOperation, options)
	}
	e.forgetMaking(record)
	// A replacement that stopped before it removed anything has left nothing to finish.
	e.forget(makingKey(o), func(entry *journal.Entry) bool {
		return entry.Replaces == o.UID && entry.Token == "" && reading.Instance.Phase == plan.Running && !reading.Instance.Busy
	})
	e.notes.edit(keyOf(journal.Planned, o), func(note *journal.Entry) { note.Leaving, note.Deferred = false, false })
	if record.Policy.Protects(o.Type) {
		e.noteKept(o, true)
	}
	// One object may be read twice, but it was recorded only once.
	if other := e.remember(reading.Record, record.Policy); other != nil && other.UID == o.UID && !record.OwnedSince.IsZero() && !other.OwnedSince.Equal(record.OwnedSince) {
		_ = options.Report(plan.Warningf(plan.ManagedTwice, "Two records manage %s, and removing either acts on it.", o))
	}
	return reading, e.checkUpdate(ctx, reading.Record, options)
}

// Import completes a record that Identify returned, or one that holds no more than that, with all that the cloud shows.
func (e *Engine) Import(ctx context.Context, record *plan.Record, options Options) (Reading, error) {
	ctx, cancel := options.bound(ctx)
	defer cancel()
	return e.read(ctx, record, true, options)
}

func (e *Engine) read(ctx context.Context, record *plan.Record, importing bool, options Options) (Reading, error) {
	instance, err := e.readRecorded(ctx, record, importing || len(record.Type.Service.ResourceTypes()) > 1)
	if instance == nil {
		return Reading{}, err
	}
	q := e.inquire(nil, nil)
	q.know(instance)
	p, err := q.decide(ctx, func() *plan.Plan { return plan.Refresh(record, importing, q.facts) })
	if err != nil || p.Record == nil {
		return Reading{}, err
	}
	p.Record.Cloud = e.here
	if p.Record.OwnedSince.IsZero() {
		p.Record.OwnedSince = now()
	}
	return Reading{p.Record, instance, p.Changed}, options.Report(p.Problems...)
}

// now is as it will be read back from JSON.
func now() time.Time { return time.Now().UTC() }

// Identify finds an object by what a user calls it: an instance's UUID or name, followed for a subresource by a slash and its own.
func (e *Engine) Identify(ctx context.Context, t *catalog.ResourceType, id string, options Options) (*plan.Record, error) {
	desired := &plan.Desired{Type: t, Parent: plan.Text(id)}
	if kind := t.Subresource; kind != nil {
		parent, name, _ := strings.Cut(id, "/")
		key, wellFormed := kind.ParseName(name)
		if !wellFormed || parent == "" {
			return nil, plan.Errorf("Invalid import ID", "Write it as PARENT/%s, where PARENT is the UUID or the name of the %s instance.", kind.NameForm(), t.Service.Name)
		}
		desired.Parent, desired.Values = plan.Text(parent), plan.ValuesOf(key)
	}
	return e.Locate(ctx, desired, options)
}

// Locate is Identify for an object given by its Parent, which for an instance is the instance itself, and the values of its key.
func (e *Engine) Locate(ctx context.Context, desired *plan.Desired, options Options) (*plan.Record, error) {
	t := desired.Type
	instance, err := e.Find(ctx, t.Service, desired.Parent.Text)
	if err != nil {
		return nil, err
	}
	record := &plan.Record{Type: t, UID: instance.UID, Values: plan.Values{}, Memory: plan.Memory{Cloud: e.here}}
	if instance.Phase == plan.NotCreated {
		return nil, plan.Errorf(plan.NoSuchObject, "The instance %s is only the placeholder of a create that has not succeeded.", instance.Describe()).
			Then("Wait for that, or remove it in the web console.")
	}
	if t.Kind != catalog.SubresourceType {
		return record, nil
	}
	o, err := e.objectOf(ctx, desired)
	if err != nil {
		return nil, err
	}
	key, _ := t.Subresource.ParseName(o.Name)
	record.Values = plan.ValuesOf(key)
	switch found, visible := plan.FindRow(t.Subresource, instance, key); {
	case !visible:
		_ = options.Report(plan.Warningf(plan.NotShown, "The instance does not show whether %s exists, or its values.", record.Describe()))
	case found == nil:
		return nil, plan.Errorf(plan.NoSuchObject, "The instance %s has no %s %q.", instance.Describe(), t.Subresource.Name, o.Name).Then("Check the name.")
	}
	return record, nil
}

func (e *Engine) warnBusy(instance *plan.Instance, name, operationUID string, options Options) {
	if _, told := e.warnedBusy.LoadOrStore(instance.UID+operationUID, true); told {
		return
	}
	if name != "" {
		name = " (" + name + ")"
	}
	problem := plan.Warningf("Instance is busy", "An operation%s is under way on the instance %s, so what was read may be about to change.", name, instance.Describe()).
		Then("Plan again once it has ended.")
	problem.Operation = operationUID
	_ = options.Report(problem)
}

// forgetMaking lets the journal drop the work that a record holds.
func (e *Engine) forgetMaking(record *plan.Record) {
	o := record.Object()
	if o.Name == "" {
		return
	}
	e.forget(makingKey(o), func(entry *journal.Entry) bool {
		return o.Type.Kind != catalog.InstanceType || entry.InstanceUID == o.UID
	})
	for operation, trigger := range record.Triggers {
		e.forget(journal.Once.Key(o.UID, operation), func(entry *journal.Entry) bool {
			return runRequest{operation, trigger.Text, nil}.wrote(entry)
		})
	}
}

// forgetObject drops all that is noted of an object that is no more, or no longer managed.
func (e *Engine) forgetObject(record *plan.Record) {
	o := record.Object()
	e.forgetMaking(record)
	e.forget(keyOf(journal.Update, o), nil)
	e.notes.clear(keyOf(journal.Planned, o))
	e.noteKept(o, false)
	if stored, found := e.recorded.Load(makingKey(o)); found && stored.(*plan.Record).UID == o.UID {
		e.recorded.Delete(makingKey(o))
	}
}

// checkUpdate looks for an interrupted update that has sent values which no read would give away.
func (e *Engine) checkUpdate(ctx context.Context, record *plan.Record, options Options) error {
	key := keyOf(journal.Update, record.Object())
	entry, _ := e.journal.Load(key)
	if entry == nil {
		return nil
	}
	noted := !slices.ContainsFunc(entry.Unshown, func(path string) bool { return !slices.Contains(record.Doubtful, path) })
	if noted || record.UpdatedAt.After(entry.SentAt) {
		e.forget(key, nil)
		return nil
	}
	started, err := e.jobs.Started(ctx, entry.OperationUID)
	if started == nil {
		return err
	}
	problem := record.Doubt(entry.Unshown)
	problem.Operation = started.UID
	return options.Report(problem)
}
