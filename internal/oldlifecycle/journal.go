package lifecycle

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"
)

// Entry is what one run leaves for the next about one piece of work. It holds no parameter value.
type Entry struct {
	// Token is in the description of the instance that a create makes.
	Token       string `json:"token,omitempty"`
	InstanceUID string `json:"instance_uid,omitempty"`
	// AdoptedAt is when the object, made by someone else, was taken over.
	AdoptedAt time.Time `json:"adopted_at,omitzero"`

	// Done says that the caller was told of success, though it may not have lived to record it.
	Done bool `json:"done,omitempty"`
	// Occasion is a digest of what asked for an operation that runs once.
	Occasion string `json:"occasion,omitempty"`

	// Operation is noted before it is drafted, with the instance's latest operation at that time, and OperationUID after.
	Operation    string `json:"operation,omitempty"`
	After        string `json:"after,omitempty"`
	OperationUID string `json:"operation_uid,omitempty"`
	// Names are those that the parent held before the platform was asked to name one more. Made is a name from the live form.
	Names []string `json:"names,omitempty"`
	Made  string   `json:"made,omitempty"`
}

// ErrLocked says that another process works on the same entry.
var ErrLocked = errors.New("the entry is in use")

// Journal keeps entries between runs.
type Journal interface {
	// Lock takes a key until unlock is called, or fails with ErrLocked.
	Lock(key string) (unlock func(), err error)
	// Load returns nil if there is no entry.
	Load(key string) (*Entry, error)
	Save(key string, entry Entry) error
	Drop(key string) error
}

// MemoryJournal is a journal that lasts as long as the process. Its zero value is ready.
type MemoryJournal struct{ entries, locks sync.Map }

func (j *MemoryJournal) Lock(key string) (func(), error) {
	if _, taken := j.locks.LoadOrStore(key, true); taken {
		return nil, ErrLocked
	}
	return func() { j.locks.Delete(key) }, nil
}

func (j *MemoryJournal) Load(key string) (*Entry, error) {
	if stored, found := j.entries.Load(key); found {
		entry := stored.(Entry)
		return &entry, nil
	}
	return nil, nil
}

func (j *MemoryJournal) Save(key string, entry Entry) error {
	j.entries.Store(key, entry)
	return nil
}

func (j *MemoryJournal) Drop(key string) error {
	j.entries.Delete(key)
	return nil
}

// The keys of the journal. Their spelling is part of its format.

func createKey(service, name string) string { return "create/" + service + "/" + strings.ToLower(name) }
func operationKey(uid string) string        { return "operation/" + uid }
func adoptionKey(uid string) string         { return "adoption/" + uid }
func childKey(uid, kind, name string) string {
	return "child/" + uid + "/" + kind + "/" + strings.ToLower(name)
}

func onceKey(uid, operation string) string { return "once/" + uid + "/" + operation }

// record is a locked entry.
type record struct {
	Entry
	key     string
	journal Journal
	unlock  func()
}

func (r *record) save() error { return journalError(r.journal.Save(r.key, r.Entry)) }

func (r *record) drop() error {
	r.Entry = Entry{}
	return journalError(r.journal.Drop(r.key))
}

// finish notes that an object is made. If an earlier run got as far, that run's resource may have it in state after all.
func (r *record) finish(ctx context.Context, what string) error {
	if r.Done {
		summary, detail := TakenFromJournal(what)
		warn(ctx, summary, "%s", detail)
	}
	r.Done = true
	return r.save()
}

// TakenFromJournal words the warning for an object that an earlier run finished, and that no refresh has met since.
func TakenFromJournal(what string) (summary, detail string) {
	return "Object was made by an earlier apply", "An earlier apply with this journal made " + what + ", and this resource takes it over. " +
		"That is right if that apply was killed before it saved its state. If another resource has the same name, " +
		"give this one a name of its own, and take it out of state first with `state rm`."
}

// Stage is how far the journal says that the making of an object has come.
type Stage int

// The stages.
const (
	NotBegun Stage = iota
	Unfinished
	Finished
)

func (e *Engine) stage(key string) Stage {
	switch entry, _ := e.journal.Load(key); { // the next change reports a damaged entry
	case entry == nil:
		return NotBegun
	case entry.Done:
		return Finished
	}
	return Unfinished
}

func (e *Engine) openRecord(key string) (*record, error) {
	unlock, err := e.journal.Lock(key)
	if err != nil {
		return nil, journalError(err)
	}
	opened := &record{key: key, journal: e.journal, unlock: unlock}
	entry, err := e.journal.Load(key)
	if err != nil {
		unlock()
		return nil, journalError(err)
	}
	if entry != nil {
		opened.Entry = *entry
	}
	return opened, nil
}

// awaitRecord is openRecord for work that two processes may both do, one after the other.
func (e *Engine) awaitRecord(ctx context.Context, key string) (opened *record, err error) {
	waited := poll(ctx, forEver, func() (bool, error) {
		opened, err = e.openRecord(key)
		return !errors.Is(err, ErrLocked), nil
	})
	if waited != nil {
		return nil, interrupted(ctx, "waiting for another run that uses the same journal")
	}
	return opened, err
}

// claim is openRecord for making an object, which only one resource may do. Call release with whether it was made.
func (e *Engine) claim(key, what string) (claimed *record, release func(made bool), err error) {
	if _, taken := e.claimed.LoadOrStore(key, true); taken {
		return nil, nil, fail("Name is claimed twice", "Another resource of this run creates or adopts %s, so it already exists. "+
			"Give each resource a name of its own; letter case makes no difference.", what).at(NameParam)
	}
	if claimed, err = e.openRecord(key); errors.Is(err, ErrLocked) {
		err = fail("Name is claimed twice", "Another run or provider block with the same journal is creating %s, so it already exists. "+
			"Choose another name, or wait and set adopt_existing_on_create = true.", what).at(NameParam)
	}
	if err != nil {
		e.claimed.Delete(key)
		return nil, nil, err
	}
	return claimed, func(made bool) {
		if claimed.unlock(); !made {
			e.claimed.Delete(key)
		}
	}, nil
}

// forget drops an entry whose work is safely in the caller's own records. An entry that cannot be read stays:
// refreshing needs no journal, and the next change reports the fault.
func (e *Engine) forget(key string, matches func(*Entry) bool) {
	if entry, err := e.journal.Load(key); err == nil && entry != nil && matches(entry) {
		_ = e.journal.Drop(key)
	}
}

func journalError(err error) error {
	if err == nil {
		return nil
	}
	return fail("Cannot use the journal", "%s\n\nThe journal lets an interrupted run go on. Mend it, or name a writable folder in %s.",
		sentence(err.Error()), JournalVariable).because(err)
}
