package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/lifecycle/job"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// Leftover is work that an interrupted run began, and that no record is known to hold.
type Leftover struct {
	// Object is what was made, suspended for a replacement, or run.
	Object plan.Object
	// Instance is the one that the object is or belongs to.
	Instance *plan.Instance
	// UnderWay says that its job, or the run itself, is still going on.
	UnderWay bool
	// Done says that the run got to its end, so that a record may exist after all. Unclaimed says that a later run met none.
	Done, Unclaimed bool
	// Replaced says that it is the old half of a replacement.
	Replaced     bool
	OperationUID string
}

// Unfinished lists the leftovers in the journal. It costs no request if there are none, and changes nothing.
// An entry that cannot be read is an error, beside the leftovers of the others.
func (e *Engine) Unfinished(ctx context.Context) (leftovers []Leftover, err error) {
	return e.unfinished(ctx, func(*journal.Entry) bool { return true })
}

// Abandoned is Unfinished without the work that a record most likely holds, or that another run is doing.
func (e *Engine) Abandoned(ctx context.Context) ([]Leftover, error) {
	return e.unfinished(ctx, func(entry *journal.Entry) bool { return entry != nil && (!entry.Done || entry.Unclaimed) })
}

// unfinished asks chosen about each entry, with nil for one that is in use.
func (e *Engine) unfinished(ctx context.Context, chosen func(*journal.Entry) bool) (leftovers []Leftover, err error) {
	keys, unreadable := e.journal.Keys()
	for _, key := range keys {
		kind, parts := key.Split()
		look := map[journal.Kind]func(context.Context, []string, *journal.Entry) (*Leftover, error){
			journal.Create: e.leftInstance, journal.Child: e.leftChild, journal.Once: e.leftRun,
		}[kind]
		entry, _ := e.journal.Load(key)
		if look == nil || entry == nil || len(parts) < 2 || !chosen(entry) {
			continue
		}
		unlock, locked := e.journal.Lock(key)
		inUse := errors.Is(locked, journal.ErrLocked)
		if locked == nil {
			unlock()
		} else if inUse && !chosen(nil) {
			continue
		}
		left, err := look(ctx, parts, entry)
		if err != nil {
			return nil, err
		}
		if left != nil {
			left.UnderWay, left.Done, left.Unclaimed = left.UnderWay || inUse, entry.Done, entry.Unclaimed
			leftovers = append(leftovers, *left)
		}
	}
	return leftovers, journal.Problem(unreadable)
}

func (e *Engine) leftInstance(ctx context.Context, key []string, entry *journal.Entry) (*Leftover, error) {
	service := e.Catalog.Service(key[0])
	if service == nil {
		return nil, nil
	}
	var instance *plan.Instance
	var err error
	replaced := entry.InstanceUID == "" && entry.Token == ""
	if uid := cmp.Or(entry.InstanceUID, entry.Replaces); entry.InstanceUID != "" || replaced && uid != "" {
		instance, err = e.Read(ctx, service, uid)
	} else if !replaced {
		var namesakes []*plan.Instance
		if namesakes, err = e.List(ctx, cloud.Filter{ServiceID: service.ID, Name: cmp.Or(entry.Made, key[1]), Exhaustive: true}); err == nil {
			instance, err = e.withToken(ctx, service, namesakes, entry.Token)
		}
	}
	if instance == nil || replaced && instance.Phase != plan.Suspended {
		return nil, err
	}
	return &Leftover{
		Object: plan.Object{Type: service.Type(), UID: instance.UID, Name: cmp.Or(entry.Name, instance.Name)}, Instance: instance,
		UnderWay: instance.Busy, Replaced: replaced, OperationUID: entry.OperationUID,
	}, nil
}

func (e *Engine) leftChild(ctx context.Context, key []string, entry *journal.Entry) (*Leftover, error) {
	left, succeeded, err := e.leftOperation(ctx, key[0], entry)
	if left == nil || len(key) < 3 {
		return nil, err
	}
	kind := left.Instance.Service.Subresource(key[1])
	if kind == nil {
		return nil, nil
	}
	name := cmp.Or(entry.Name, entry.Made, key[2])
	if name == "" && kind.NamedByPlatform() {
		name = plan.NewName(kind, left.Instance, entry.Names)
	}
	values, _ := kind.ParseName(name)
	if found, visible := plan.FindRow(kind, left.Instance, values); !left.UnderWay && (visible && found == nil || !visible && !succeeded) {
		return nil, nil
	}
	left.Object = plan.Object{Type: kind.Type(), UID: key[0], Name: name}
	return left, nil
}

func (e *Engine) leftRun(ctx context.Context, key []string, entry *journal.Entry) (*Leftover, error) {
	if !entry.SentAt.IsZero() && time.Since(entry.SentAt) > resumeWithin {
		return nil, nil
	}
	left, succeeded, err := e.leftOperation(ctx, key[0], entry)
	if left == nil || !succeeded && !left.UnderWay {
		return nil, err
	}
	left.Object = plan.Object{Type: left.Instance.Service.OperationType(catalog.UnknownOperation(key[1])), UID: key[0], Name: key[1]}
	return left, nil
}

// leftOperation returns nil unless an entry's operation has started, on an instance that exists.
func (e *Engine) leftOperation(ctx context.Context, uid string, entry *journal.Entry) (_ *Leftover, succeeded bool, err error) {
	started, err := e.jobs.Started(ctx, entry.OperationUID)
	if started == nil || job.SaysExists(started) {
		return nil, false, err
	}
	instance, err := e.Shared(ctx, nil, uid)
	instance, err = cloud.Existing(nil, instance, err)
	if instance == nil || instance.Service == nil {
		return nil, false, err
	}
	return &Leftover{Instance: instance, UnderWay: !started.Finished, OperationUID: started.UID}, started.Succeeded, nil
}

// Command removes the leftover. It is empty if there is nothing to remove, or no operation that does.
func (l Leftover) Command() string {
	o := l.Object
	switch {
	case o.Type.Kind == catalog.InstanceType:
		return "nubes instance delete " + o.UID
	case o.Type.Kind != catalog.SubresourceType || o.Type.Subresource.Delete == nil || o.Name == "":
		return ""
	}
	kind := o.Type.Subresource
	words := []string{"nubes instance run", o.UID, kind.Delete.Name}
	key, _ := kind.ParseName(o.Name)
	for _, part := range kind.Key {
		words = append(words, "--set '"+strings.ReplaceAll(part.Name+"="+key[part.Path], "'", `'\''`)+"'")
	}
	return strings.Join(words, " ")
}

// Problem words a leftover as a warning.
func (l Leftover) Problem() *plan.Problem {
	o, holder := l.Object, "and no record holds it"
	if l.Done {
		holder = "and may not have recorded it"
	}
	problem := plan.Warningf(plan.Unfinished, "An interrupted run made %s, %s.", o, holder)
	switch {
	case l.UnderWay:
		problem = plan.Warningf(plan.Unfinished, "The work on %s is still under way, and no record holds it yet.", o)
	case o.Type.Kind == catalog.OperationType:
		problem = plan.Warningf(plan.Unfinished, "An interrupted run started %s, %s.", o, holder)
	case l.Replaced:
		problem = plan.Warningf(plan.Unfinished, "An interrupted run suspended %s for a replacement that it did not finish.", o)
	case l.Instance.Phase == plan.NotCreated:
		problem = plan.Warningf(plan.Unfinished, "An earlier run left %s as a placeholder, which holds its name.", o)
	}
	problem.Remedy = "If it is still wanted, the next apply goes on with it."
	if command := l.Command(); command != "" {
		problem.Remedy += " If not, it stays in the cloud until `" + command + "` removes it."
	}
	if l.Instance.Phase == plan.NotCreated && l.OperationUID != "" && !l.UnderWay {
		problem.Remedy += " The API may refuse that once a create has run; only the web console can then."
	}
	return problem
}

// Close ends a run that may have met records. Work that an earlier run finished, and that the journal still has, is in none of them.
func (e *Engine) Close() {
	keys, _ := e.journal.Keys()
	for _, key := range keys {
		if entry, _ := e.journal.Load(key); entry == nil || !entry.Done || entry.Unclaimed {
			continue
		}
		if held, _ := journal.Hold(e.journal, key); held != nil {
			held.Unclaimed = true
			if held.Done {
				_ = held.Save() // the next run tries again
			}
			held.Release()
		}
	}
}
