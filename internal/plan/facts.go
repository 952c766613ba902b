package plan

import (
	"cmp"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"

	"terraform.local/nubes/internal/catalog"
)

// Phase is what may be concluded from an instance's status.
type Phase int

// The phases. Other is neither ready nor gone.
const (
	Other Phase = iota
	NotCreated
	Running
	Suspended
	Deleted
)

// Instance is an instance as it was read. A listing gives no state.
type Instance struct {
	UID, Name, Description string
	ServiceID              int
	// Service is nil if the catalog lacks it.
	Service *catalog.Service
	// Status is the platform's own text.
	Status string
	Phase  Phase
	// Busy says that an operation is pending or in progress.
	Busy    bool
	Created time.Time
	// LastOperation is a UUID.
	LastOperation, LastOperationName string
	// Offers names the operations that the platform offers now.
	Offers []string
	// Params and Out hold free-form JSON. A missing key is not shown, which says nothing of its value.
	Params, Out map[string]any
	Vault       Vault

	// parsed holds what has been read out of the state, which thousands of subresources may ask for.
	parsed *sync.Map
}

// Frozen returns a copy that parses its state only once. Neither may be changed from then on.
func (i Instance) Frozen() *Instance {
	i.parsed = &sync.Map{}
	return &i
}

func parseOnce[T any](i *Instance, key any, parse func() T) T {
	if i.parsed == nil {
		return parse()
	}
	stored, _ := i.parsed.LoadOrStore(key, sync.OnceValue(parse))
	return stored.(func() T)()
}

// Vault says where an instance's secrets are kept.
type Vault struct {
	URL, UserPath string
	Fields        []string
}

// Describe names an instance and its status for a message.
func (i *Instance) Describe() string {
	status := cmp.Or(i.Status, "unknown")
	if i.Busy {
		status += ", with an operation pending or in progress"
	}
	return strconv.Quote(i.Name) + " (" + i.UID + ", status: " + status + ")"
}

// Bullets lists instances for a message, a line each.
func Bullets(instances []*Instance) string {
	var lines strings.Builder
	for _, instance := range instances {
		lines.WriteString("  - " + instance.ServiceName() + " " + instance.Describe() + "\n")
	}
	return lines.String()
}

// ServiceName names the instance's service, also one that the catalog lacks.
func (i *Instance) ServiceName() string {
	if i.Service == nil {
		return "service " + strconv.Itoa(i.ServiceID)
	}
	return i.Service.Name
}

// Values are the parameters that the instance shows.
func (i *Instance) Values() catalog.Values {
	if i == nil || i.Service == nil {
		return catalog.Values{}
	}
	return maps.Clone(parseOnce(i, i.Service, func() catalog.Values { return i.Service.Params.Read(i.Params) }))
}

// NeedKind is a kind of fact.
type NeedKind int

// The kinds of fact, each named after its field of Facts.
const (
	NeedInstance NeedKind = iota
	NeedNamesakes
	NeedReference
	NeedReferrers
	NeedLastRun
	NeedProtected
	NeedPassword
)

// Need names one fact.
type Need struct {
	Kind NeedKind
	// Reference goes with NeedReference.
	Reference Reference
}

// Reference is a UUID or a name, and the service that it should belong to, if any.
type Reference struct {
	ServiceID int
	Text      string
}

// Referent is what a reference stands for.
type Referent struct {
	// Instance may be deleted. It is nil if there is none, and Fault then says why.
	Instance *Instance
	Fault    string
	// Planned says that another change of this run is to make it.
	Planned bool
}

// Run is an operation that was started.
type Run struct {
	UID, Operation      string
	Finished, Succeeded bool
	// Posted holds the values that it was given, by code.
	Posted map[string]string
}

// Origin says whose the object is that a create has come upon.
type Origin int

// The origins.
const (
	// Stranger is somebody else's.
	Stranger Origin = iota
	// Begun is one that we have made, perhaps in an earlier run.
	Begun
	// Resumed is one that an earlier run began to adopt, or suspended for a replacement.
	Resumed
)

// PlannedChange is what another change of this run is to make of an instance.
type PlannedChange struct {
	Values             catalog.Values
	Suspended, Deleted bool
}

// Facts is what the engine has found out.
type Facts struct {
	// Read says which facts are known. A field for one that is not means nothing.
	Read map[Need]bool
	// Final says that the steps are about to run, so that what was left to the apply is decided now.
	Final bool

	// Instance is the one that the object is or belongs to, or that has the name of a new one. It is nil if there is none.
	Instance *Instance
	// Namesakes are the instances that have the desired name.
	Namesakes  []*Instance
	References map[Reference]Referent
	// Referrers are the instances that refer to the recorded one.
	Referrers []*Instance
	// LastRun is the instance's latest operation, if it was started.
	LastRun *Run
	// Protected lists the objects in the instance that their owners have asked to keep.
	Protected []Object
	// Password is that of a subresource, if the vault has it.
	Password string

	// The rest costs no request, and is always there.

	Origin Origin
	// Exists says that the platform has refused to make a subresource because it has one of that name.
	Exists bool
	// Predecessor is a recorded object that has the desired name.
	Predecessor *Record
	// PlannedChanges holds, by UUID, what this run has planned for instances so far.
	PlannedChanges func(uid string) (PlannedChange, bool)
	// ParentLeaves says that the instance which holds the object is being removed too.
	ParentLeaves bool
	// Accounted is a run of a restore that some record knows of.
	Accounted string
}

func (f Facts) plannedChange(uid string) (PlannedChange, bool) {
	if f.PlannedChanges == nil || f.Final {
		return PlannedChange{}, false
	}
	return f.PlannedChanges(uid)
}
