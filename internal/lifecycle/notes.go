package lifecycle

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// notes are the entries through which one object's plan reaches another's removal, or its own in a later process:
// a front end may plan, plan a removal and apply in three. They hold for this run even if the journal cannot be written.
type notes struct {
	journal journal.Journal
	mu      sync.Mutex
	known   map[journal.Key]journal.Entry
}

func (n *notes) get(key journal.Key) journal.Entry { return n.edit(key, nil) }

// edit writes a note only if it changes.
func (n *notes) edit(key journal.Key, change func(*journal.Entry)) journal.Entry {
	n.mu.Lock()
	defer n.mu.Unlock()
	before, isKnown := n.known[key]
	if !isKnown {
		if stored, _ := n.journal.Load(key); stored != nil {
			before = *stored
		}
	}
	note := before
	if change != nil {
		change(&note)
	}
	if reflect.DeepEqual(note, before) {
		return note
	}
	if n.known == nil {
		n.known = map[journal.Key]journal.Entry{}
	}
	n.known[key] = note
	if reflect.ValueOf(note).IsZero() {
		_ = n.journal.Drop(key)
	} else {
		_ = n.journal.Save(key, note)
	}
	return note
}

// include puts an item into a note's list, or takes it out.
func (n *notes) include(key journal.Key, item string, in bool) {
	n.edit(key, func(note *journal.Entry) {
		switch has := slices.Contains(note.Items, item); {
		case in && !has:
			note.Items = append(slices.Clip(note.Items), item)
		case !in && has && len(note.Items) == 1:
			note.Items = nil
		case !in && has:
			note.Items = slices.DeleteFunc(slices.Clone(note.Items), func(other string) bool { return other == item })
		}
	})
}

func (n *notes) clear(key journal.Key) {
	n.edit(key, func(note *journal.Entry) { *note = journal.Entry{} })
}

// noteKept tells the removal of an instance whether an object in it is to be kept.
func (e *Engine) noteKept(o plan.Object, kept bool) {
	if o.Type.Kind == catalog.SubresourceType || o.Type.Kind == catalog.SettingType {
		e.notes.include(journal.Kept.Key(o.UID), o.Type.Name+"/"+o.Name, kept)
	}
}

func (e *Engine) keptIn(uid string) (kept []plan.Object) {
	for _, item := range e.notes.get(journal.Kept.Key(uid)).Items {
		typeName, name, _ := strings.Cut(item, "/")
		if t := e.Catalog.ResourceType(typeName); t != nil {
			kept = append(kept, plan.Object{Type: t, UID: uid, Name: name})
		}
	}
	return kept
}

// noteFile remembers what the file says of a recorded object, where that protects more than the record does.
func (e *Engine) noteFile(p *plan.Plan) {
	desired, record := p.Desired, p.Record
	o := record.Object()
	e.noteKept(o, record.Policy.Safer(desired.Policy).Protects(o.Type))
	e.notes.edit(keyOf(journal.Planned, o), func(note *journal.Entry) {
		*note = journal.Entry{Deferred: p.MayReplace || note.Deferred && p.Action == plan.Replace}
		if safer := record.Policy.Safer(desired.Policy); safer != record.Policy {
			note.Policy = &safer
		}
		if o.Type.Kind != catalog.InstanceType {
			return
		}
		for _, leaf := range o.Type.Service.DeleteParams().Leaves() {
			if record.Values[leaf.Path].IsTrue() && !desired.Values[leaf.Path].IsTrue() {
				note.Withheld = append(note.Withheld, leaf.Path)
			}
		}
	})
}

// asInFile returns a record with the protections that the last plan saw in the file.
func (e *Engine) asInFile(record *plan.Record) *plan.Record {
	note := e.notes.get(keyOf(journal.Planned, record.Object()))
	record = record.Clone()
	if note.Policy != nil {
		record.Policy = record.Policy.Safer(*note.Policy)
	}
	for _, path := range note.Withheld {
		record.Values[path] = plan.Flag(false)
	}
	return record
}

// Deferred reports whether the last plan of a record, since its last refresh, left it to the apply to replace it.
func (e *Engine) Deferred(record *plan.Record) bool {
	return e.notes.get(keyOf(journal.Planned, record.Object())).Deferred
}
