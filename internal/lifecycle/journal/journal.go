// Package journal keeps what one run must tell the next: work that has begun, and what a plan saw in the file.
// No entry holds a parameter's value, or a digest of one.
package journal

import (
	"errors"
	"strings"
	"time"

	"terraform.local/nubes/internal/plan"
)

// Entry is what is known of one piece of work. Which fields it uses depends on the Kind of its key.
type Entry struct {
	// Type and Name are those of the object, for messages.
	Type string `json:"type,omitempty"`
	Name string `json:"name,omitempty"`

	// Token is in the description of the instance that a create makes.
	Token       string `json:"token,omitempty"`
	InstanceUID string `json:"instance_uid,omitempty"`
	// AdoptedAt is when the object, made by someone else, was taken over.
	AdoptedAt time.Time `json:"adopted_at,omitzero"`
	// Replaces is the instance that was removed to make way for this one.
	Replaces string `json:"replaces,omitempty"`

	// Done says that the caller was told of success, though it may not have lived to record it.
	// Unclaimed says that a later run has ended without meeting such a record.
	Done      bool `json:"done,omitempty"`
	Unclaimed bool `json:"unclaimed,omitempty"`
	// Intent is a digest of the run_id or trigger for which an operation runs once. Version 1 has IntentV1 instead.
	Intent   string `json:"intent,omitempty"`
	IntentV1 string `json:"occasion,omitempty"`

	// Operation is noted before it is drafted, with the instance's latest operation at that time, and OperationUID after.
	Operation    string `json:"operation,omitempty"`
	After        string `json:"after,omitempty"`
	OperationUID string `json:"operation_uid,omitempty"`
	// Abandoned is an earlier draft of ours that was never run.
	Abandoned string `json:"abandoned,omitempty"`
	// SentAt is when the operation was about to run, and Unshown lists the values it changes that the cloud does not show.
	SentAt  time.Time `json:"sent_at,omitzero"`
	Unshown []string  `json:"unshown,omitempty"`
	// Names are those that the parent held before the platform was asked to name one more. Made is a name that the user did not give.
	Names []string `json:"names,omitempty"`
	Made  string   `json:"made,omitempty"`

	// Policy is that of the file, where it removes less than the record's. Withheld lists the switches of delete that the file has off.
	Policy   *plan.Policy `json:"policy,omitempty"`
	Withheld []string     `json:"withheld,omitempty"`
	// Leaving says that the last plan removes the object, and Deferred that it left a replacement to the apply.
	Leaving  bool `json:"leaving,omitempty"`
	Deferred bool `json:"deferred,omitempty"`
	// Items lists, for an instance, the objects in it that are to be kept, or the restores that a record accounts for.
	Items []string `json:"items,omitempty"`
}

// Kind is the first part of a key. The spelling of keys is part of the format.
type Kind string

// The kinds, each with the parts that follow it.
const (
	// Create is SERVICE/NAME, and Child is UUID/SUBRESOURCE/NAME: the making of an object.
	Create Kind = "create"
	Child  Kind = "child"
	// Draft is UUID: our latest draft on an instance.
	Draft Kind = "operation"
	// Once is UUID/OPERATION: the run of an operation for one intent.
	Once Kind = "once"
	// Adoption, Update and Planned are followed by an instance's UUID, or by the key of a child.
	Adoption Kind = "adoption"
	Update   Kind = "update"
	Planned  Kind = "planned"
	// Kept and Restored are UUID, and hold Items.
	Kept     Kind = "kept"
	Restored Kind = "restored"
)

// Key names an entry.
type Key string

// Key joins the parts.
func (k Kind) Key(parts ...string) Key { return Key(string(k) + "/" + strings.Join(parts, "/")) }

// Split is the inverse of Kind.Key. Only the last of three parts may hold slashes, and a name is the second of a Create.
func (k Key) Split() (Kind, []string) {
	kind, rest, _ := strings.Cut(string(k), "/")
	if Kind(kind) == Create {
		return Create, strings.SplitN(rest, "/", 2)
	}
	return Kind(kind), strings.SplitN(rest, "/", 3)
}

// ErrLocked says that another process works on the same entry.
var ErrLocked = errors.New("the entry is in use")

// Journal keeps the entries of one account and workspace. It is safe for concurrent use.
type Journal interface {
	// Lock takes a key until unlock is called, or fails with ErrLocked.
	Lock(key Key) (unlock func(), err error)
	// Load returns nil if there is no entry.
	Load(key Key) (*Entry, error)
	Save(key Key, entry Entry) error
	Drop(key Key) error
	// Keys lists the entries in order. The error names those that cannot be read, and the list is valid beside it.
	Keys() ([]Key, error)
}

// Held is an entry that is locked until Release. Its errors are problems.
type Held struct {
	Entry
	Key     Key
	Release func()
	journal Journal
}

// Hold locks and loads an entry, which is empty if there is none.
func Hold(journal Journal, key Key) (*Held, error) {
	unlock, err := journal.Lock(key)
	if err != nil {
		return nil, Problem(err)
	}
	entry, err := journal.Load(key)
	if err != nil {
		unlock()
		return nil, Problem(err)
	}
	held := &Held{Key: key, Release: unlock, journal: journal}
	if entry != nil {
		held.Entry = *entry
	}
	return held, nil
}

// Save writes the entry.
func (h *Held) Save() error { return Problem(h.journal.Save(h.Key, h.Entry)) }

// Drop empties and removes the entry.
func (h *Held) Drop() error {
	h.Entry = Entry{}
	return Problem(h.journal.Drop(h.Key))
}

// Problem words a journal's error for the user. It is nil for nil.
func Problem(err error) error {
	if err == nil {
		return nil
	}
	return plan.Errorf("Cannot use the journal", "%s", plan.Sentence(err.Error())).
		Then("The journal lets an interrupted run go on. Mend it, or name a writable folder in %s.", Variable).Because(err)
}
