package lifecycle

import (
	"context"
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// Plan says what Apply would do. It reads only what the change needs, and changes nothing in the cloud.
// What stands in the way is among the plan's problems; the error is for a failed read.
func (e *Engine) Plan(ctx context.Context, desired *plan.Desired, record *plan.Record, options Options) (*plan.Plan, error) {
	ctx, cancel := options.bound(ctx)
	defer cancel()
	if desired == nil {
		record = e.asInFile(record)
	}
	q := e.inquire(desired, record)
	var entry *journal.Entry
	if record == nil && desired.Type.Kind != catalog.OperationType {
		// What a reference names may be made in the same run, and the apply asks again.
		o, _ := e.objectOf(ctx, desired)
		if old, found := e.recorded.Load(makingKey(o)); found && o.Name != "" {
			q.facts.Predecessor = old.(*plan.Record)
		}
		entry, _ = e.journal.Load(makingKey(o))
		if entry != nil && o.Name != "" && entry.AdoptedAt.IsZero() && entry.Token+entry.OperationUID != "" {
			q.facts.Origin = plan.Begun
		}
	}
	p, err := q.plan(ctx)
	if err != nil {
		return nil, err
	}
	if q.facts.Origin == plan.Begun && entry.Done {
		p.Problems = append(p.Problems, madeEarlier(desired.Describe()))
	}
	e.notePlan(p)
	return p, nil
}

func madeEarlier(what string) *plan.Problem {
	return plan.Warningf(plan.MadeEarlier, "An earlier run with this journal made %s, and it is taken over here. "+
		"That is right if that run was killed before it could record it.", what).Then("If another object here has the same name, give this one a name of its own.")
}

// notePlan keeps what other plans, and the apply, must know of a plan.
func (e *Engine) notePlan(p *plan.Plan) {
	record := p.Record
	if record == nil {
		if p.Desired.Type.Kind == catalog.InstanceType {
			e.foreseen.Store(makingKey(p.Desired.Object()), true)
		}
		if old := p.Predecessor; old != nil && old.Type.Kind == catalog.InstanceType && p.Desired.Replaces {
			e.plannedChanges.Store(old.UID, plan.PlannedChange{Deleted: old.Policy.Fate(old.Type) == plan.Delete})
		}
		return
	}
	if record.Type.Kind == catalog.OperationType {
		return
	}
	o := record.Object()
	if p.Desired == nil {
		e.noteKept(o, record.Policy.Protects(o.Type))
		if o.Type.Kind == catalog.InstanceType && len(o.Type.Service.ResourceTypes()) > 1 {
			e.notes.edit(keyOf(journal.Planned, o), func(note *journal.Entry) { note.Leaving = true })
		}
		return
	}
	e.noteFile(p)
	e.remember(record, record.Policy.Safer(p.Desired.Policy))
	if o.Type.Kind != catalog.InstanceType {
		return
	}
	if len(p.Steps) == 0 && p.Action != plan.Replace {
		e.plannedChanges.Delete(o.UID)
		return
	}
	values := p.Expect.Texts()
	maps.DeleteFunc(values, func(path, _ string) bool { return !slices.Contains(p.Changed, path) })
	e.plannedChanges.Store(o.UID, plan.PlannedChange{
		Values: values, Suspended: p.Suspended.IsTrue(), Deleted: p.Action == plan.Replace && record.Policy.Fate(o.Type) == plan.Delete,
	})
}

// remember keeps what the plan of a new object with the same name must know of a record.
func (e *Engine) remember(record *plan.Record, policy plan.Policy) (earlier *plan.Record) {
	o := record.Object()
	kept := &plan.Record{Type: record.Type, UID: record.UID, Name: record.Name, Policy: policy, Memory: record.Memory, Values: plan.Values{}}
	for _, part := range record.Type.Key {
		kept.Values[part.Path] = record.Values[part.Path]
	}
	if before, found := e.recorded.Swap(makingKey(o), kept); found && o.Name != "" {
		return before.(*plan.Record)
	}
	return nil
}

// objectOf names a desired object with its references resolved, as its record will.
func (e *Engine) objectOf(ctx context.Context, desired *plan.Desired) (plan.Object, error) {
	resolved := *desired
	resolved.Values = maps.Clone(desired.Values)
	resolve := func(serviceID int, value plan.Value) (plan.Value, error) {
		if !value.IsKnown() || catalog.IsUUID(value.Text) {
			return value, nil
		}
		instance, err := e.Find(ctx, e.Catalog.ServiceByID(serviceID), value.Text)
		if err != nil {
			return value, err
		}
		return plan.Text(instance.UID), nil
	}
	var err error
	if t := desired.Type; t.Kind != catalog.InstanceType && t.Service != nil {
		resolved.Parent, err = resolve(t.Service.ID, desired.Parent)
	}
	for _, part := range desired.Type.Key {
		if part.IsReference() && err == nil && desired.Values[part.Path].IsKnown() {
			resolved.Values[part.Path], err = resolve(part.RefServiceID, desired.Values[part.Path])
		}
	}
	return resolved.Object(), err
}

// inquiry gathers the facts for one object.
type inquiry struct {
	*Engine
	desired *plan.Desired
	record  *plan.Record
	facts   plan.Facts
	// readInstance, if set, reads the object's instance in place of the run's shared answer.
	readInstance func(ctx context.Context) (*plan.Instance, error)
}

func (e *Engine) inquire(desired *plan.Desired, record *plan.Record) *inquiry {
	q := &inquiry{Engine: e, desired: desired, record: record, facts: plan.Facts{Read: map[plan.Need]bool{}}}
	q.facts.PlannedChanges = func(uid string) (plan.PlannedChange, bool) {
		stored, _ := e.plannedChanges.Load(uid)
		change, planned := stored.(plan.PlannedChange)
		return change, planned
	}
	if desired == nil && record != nil && record.Type.Kind != catalog.InstanceType {
		q.facts.ParentLeaves = e.notes.get(journal.Planned.Key(record.UID)).Leaving
	}
	return q
}

func (q *inquiry) plan(ctx context.Context) (*plan.Plan, error) {
	return q.decide(ctx, func() *plan.Plan { return plan.Make(q.desired, q.record, q.facts) })
}

// decide asks again until no fact is missing.
func (q *inquiry) decide(ctx context.Context, decision func() *plan.Plan) (*plan.Plan, error) {
	for {
		p := decision()
		if len(p.Needs) == 0 {
			return p, nil
		}
		for _, need := range p.Needs {
			if err := q.gather(ctx, need); err != nil {
				return nil, err
			}
		}
	}
}

func (q *inquiry) know(instance *plan.Instance) {
	q.facts.Instance, q.facts.Read[plan.Need{Kind: plan.NeedInstance}] = instance, true
}

func (q *inquiry) gather(ctx context.Context, need plan.Need) (err error) {
	if q.facts.Read[need] {
		return nil
	}
	if need.Kind == plan.NeedLastRun || need.Kind == plan.NeedPassword {
		if err := q.gather(ctx, plan.Need{Kind: plan.NeedInstance}); err != nil {
			return err
		}
	}
	f := &q.facts
	switch need.Kind {
	case plan.NeedInstance:
		f.Instance, err = q.instance(ctx)
	case plan.NeedNamesakes:
		f.Namesakes, err = q.Search(ctx, cloud.Filter{ServiceID: q.desired.Type.Service.ID, Name: q.desired.Name.Text})
	case plan.NeedReference:
		if f.References == nil {
			f.References = map[plan.Reference]plan.Referent{}
		}
		f.References[need.Reference], err = q.referent(ctx, need.Reference)
	case plan.NeedReferrers:
		f.Referrers, err = q.Referrers(ctx, q.old().Type.Service, q.old().UID)
	case plan.NeedProtected:
		f.Protected = q.keptIn(q.old().UID)
	case plan.NeedLastRun:
		f.LastRun, err = q.LastRun(ctx, f.Instance)
		if f.LastRun != nil && q.accountsFor(f.Instance.UID, f.LastRun.UID) {
			f.Accounted = f.LastRun.UID
		}
	case plan.NeedPassword:
		// One that cannot be read is not shown.
		entry, _ := q.Entry(ctx, q.desired.Type.Subresource, f.Instance, q.desired.Values.Texts())
		f.Password = entry[catalog.PasswordName]
	}
	f.Read[need] = err == nil
	return err
}

// old is the recorded object that the change is about, or the instance that an operation runs on.
func (q *inquiry) old() *plan.Record {
	if q.desired != nil && q.desired.Type.Kind == catalog.OperationType {
		return &plan.Record{Type: q.facts.Instance.Service.Type(), UID: q.facts.Instance.UID}
	}
	if q.record != nil {
		return q.record
	}
	return q.facts.Predecessor
}

func (q *inquiry) instance(ctx context.Context) (*plan.Instance, error) {
	switch {
	case q.readInstance != nil:
		return q.readInstance(ctx)
	case q.record != nil && q.record.Type.Kind != catalog.OperationType:
		return q.readRecorded(ctx, q.record, true)
	case q.desired.Type.Kind == catalog.InstanceType:
		return nil, nil
	}
	instance, err := q.Find(ctx, q.desired.Type.Service, q.desired.Parent.Text)
	if plan.Has(err, plan.NoSuchInstance) {
		return nil, nil
	}
	return instance, err
}

func (q *inquiry) referent(ctx context.Context, reference plan.Reference) (plan.Referent, error) {
	referent, err := q.Referent(ctx, reference)
	if service := q.Catalog.ServiceByID(reference.ServiceID); service != nil && referent.Instance == nil {
		_, referent.Planned = q.foreseen.Load(journal.Create.Key(service.Name, strings.ToLower(reference.Text)))
	}
	return referent, err
}

// readRecorded reads the instance of a record, or nil if it is gone. That this account never had it is not the same as gone.
func (e *Engine) readRecorded(ctx context.Context, record *plan.Record, shared bool) (*plan.Instance, error) {
	read := e.ReadAny
	if shared {
		read = e.Shared
	}
	instance, err := read(ctx, record.Type.Service, record.UID)
	if instance != nil || err != nil || record.Cloud == e.here {
		return cloud.Existing(record.Type.Service, instance, err)
	}
	seen := "The record does not say where it was last seen"
	if was := record.Cloud; was.Endpoint == e.here.Endpoint {
		seen = "It was last seen there with another account or token"
	} else if was.Endpoint != "" {
		seen = "It was last seen at " + was.Endpoint
	}
	return nil, plan.Errorf(plan.OtherCloud, "The account at the endpoint %s knows nothing of %s. %s, so it may still exist.", e.here.Endpoint, record.Describe(), seen).
		Then("Check the endpoint and the token.")
}
