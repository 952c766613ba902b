package sandbox

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// Status is where an instance stands.
type Status string

// The phases of an instance's life, spelt as the API shows them.
const (
	NotCreated Status = "not created"
	Running    Status = "running"
	Suspended  Status = "suspended"
	Deleted    Status = "deleted"
)

// The exported fields of instance, state, item and operation are the format of the data file.
type instance struct {
	UID       string    `json:"uid"`
	ServiceID int       `json:"service_id"`
	Name      string    `json:"name"`
	Descr     string    `json:"descr,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	Auxiliary bool      `json:"auxiliary,omitempty"`
	// Salt makes the generated secrets of this instance.
	Salt string `json:"salt"`
	state

	service    *service
	foldedName string
	operations []*operation
	busy       *operation
	lag        lag

	// quirks overrule the sandbox's own.
	quirks map[Quirk]bool
	// migrated says that a modify has brought the parameters into the present shape, and rejected that the last submission failed.
	migrated, rejected bool
	stale              staleState
	editAnswer         func(map[string]any)
}

// state is what a job changes. A job works on a copy, so maps and slices in it are replaced, never edited.
type state struct {
	Phase Status `json:"phase"`
	// StatusText is shown instead of the phase until the next job.
	StatusText  string            `json:"status_text,omitempty"`
	SuspendedAt time.Time         `json:"suspended_at,omitzero"`
	Params      Params            `json:"params,omitempty"`
	Items       map[string][]item `json:"items,omitempty"`
	Out         map[string]any    `json:"out,omitempty"`
	Vault       map[string]string `json:"vault,omitempty"`
	// Revision counts the jobs that took effect, and Modified says whether one was a modify.
	Revision int  `json:"revision,omitempty"`
	Modified bool `json:"modified,omitempty"`
	// Claims are the unique values that the instance holds and the instances that it uses.
	Claims []string `json:"claims,omitempty"`
}

// item is one subresource.
type item struct {
	Values   Params `json:"values"`
	Password string `json:"password"`
}

type operation struct {
	UID         string `json:"uid"`
	InstanceUID string `json:"instance_uid"`
	Name        string `json:"name"`
	// Sent holds the posted values by code.
	Sent        map[string]string `json:"sent,omitempty"`
	CreatedAt   time.Time         `json:"created_at"`
	SubmittedAt time.Time         `json:"submitted_at,omitzero"`
	// StartsAt and EndsAt are set ahead when the operation is run. They stay zero for a job that hangs.
	StartsAt time.Time `json:"starts_at,omitzero"`
	EndsAt   time.Time `json:"ends_at,omitzero"`
	Fate     Fate      `json:"fate,omitempty"`
	Finished bool      `json:"finished,omitempty"`
	Error    string    `json:"error,omitempty"`
	// FailedStage counts from 1.
	FailedStage int `json:"failed_stage,omitempty"`
	// Rejected marks a draft whose submission failed.
	Rejected bool `json:"rejected,omitempty"`
	// Cause is the delete that the platform added this operation to.
	Cause string `json:"cause,omitempty"`

	instance *instance
	form     *form
	polledAt time.Time
}

func (o *operation) isDraft() bool { return o.SubmittedAt.IsZero() }

func (o *operation) started(now time.Time) bool {
	return o.Finished || !o.StartsAt.IsZero() && !now.Before(o.StartsAt)
}

func (o *operation) pending(now time.Time) bool    { return !o.isDraft() && !o.started(now) }
func (o *operation) inProgress(now time.Time) bool { return o.started(now) && !o.Finished }

func (st *state) exists() bool { return st.Phase == Running || st.Phase == Suspended }

func (inst *instance) hasRun() bool {
	return inst.Phase != NotCreated || slices.ContainsFunc(inst.operations, func(o *operation) bool { return !o.isDraft() })
}

// Claims that every existing instance makes without storing them.
const claimExists = "exists"

func claimOfName(name string) string     { return "name " + strings.ToLower(name) }
func claimOfService(name string) string  { return "service " + name }
func claimOfUse(uid string) string       { return "uses " + strings.ToLower(uid) }
func claimOfValue(what, v string) string { return "unique " + what + "=" + strings.ToLower(v) }

// store holds the instances and operations, indexed so that no job has to look at them all.
type store struct {
	ordered    []*instance
	instances  map[string]*instance
	operations map[string]*operation
	holders    map[string]map[*instance]bool

	file    *dataFile
	unsaved record
}

func newStore() *store {
	return &store{
		instances:  map[string]*instance{},
		operations: map[string]*operation{},
		holders:    map[string]map[*instance]bool{},
	}
}

func (st *store) instance(uid string) *instance   { return st.instances[strings.ToLower(uid)] }
func (st *store) operation(uid string) *operation { return st.operations[strings.ToLower(uid)] }

func (st *store) newInstance(svc *service, name, descr string, now time.Time) *instance {
	inst := &instance{
		UID: uuid.NewString(), ServiceID: svc.ID, Name: name, Descr: descr, CreatedAt: now, Salt: rand.Text(),
		state: state{Phase: NotCreated},
	}
	st.addInstance(inst, svc)
	st.touch(inst)
	return inst
}

func (st *store) addInstance(inst *instance, svc *service) {
	inst.service, inst.foldedName = svc, strings.ToLower(inst.Name)
	st.ordered = append(st.ordered, inst)
	st.instances[inst.UID] = inst
	st.index(inst)
}

func (st *store) newOperation(inst *instance, f *form, now time.Time) *operation {
	op := &operation{UID: uuid.NewString(), InstanceUID: inst.UID, Name: f.Name, CreatedAt: now}
	st.addOperation(op, inst, f)
	st.touchOperation(op)
	return op
}

func (st *store) addOperation(op *operation, inst *instance, f *form) {
	op.instance, op.form = inst, f
	inst.operations = append(inst.operations, op)
	st.operations[op.UID] = op
}

func (st *store) setState(inst *instance, next state) {
	st.unindex(inst)
	inst.state = next
	st.index(inst)
	st.touch(inst)
}

func (st *store) remove(inst *instance) {
	st.unindex(inst)
	delete(st.instances, inst.UID)
	st.ordered = slices.DeleteFunc(st.ordered, func(other *instance) bool { return other == inst })
	for _, op := range inst.operations {
		delete(st.operations, op.UID)
	}
	st.unsaved.Removed = append(st.unsaved.Removed, inst.UID)
}

func (inst *instance) allClaims() []string {
	if !inst.exists() {
		return []string{claimOfName(inst.Name)}
	}
	return append([]string{claimOfName(inst.Name), claimExists, claimOfService(inst.service.Name)}, inst.Claims...)
}

func (st *store) index(inst *instance) {
	for _, claim := range inst.allClaims() {
		if st.holders[claim] == nil {
			st.holders[claim] = map[*instance]bool{}
		}
		st.holders[claim][inst] = true
	}
}

func (st *store) unindex(inst *instance) {
	for _, claim := range inst.allClaims() {
		delete(st.holders[claim], inst)
	}
}

// holding returns the instances that make a claim, oldest first.
func (st *store) holding(claim string) []*instance {
	var all []*instance
	for inst := range st.holders[claim] {
		all = append(all, inst)
	}
	slices.SortFunc(all, func(a, b *instance) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return all
}

func (st *store) touch(inst *instance) { st.unsaved.Instances = append(st.unsaved.Instances, inst) }

func (st *store) touchOperation(op *operation) {
	st.unsaved.Operations = append(st.unsaved.Operations, op)
}
