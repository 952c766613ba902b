package sandbox

import (
	"cmp"
	"maps"
	"strings"
)

// Instance is the truth about an instance at one moment: nothing in it is masked, hidden or lagging.
type Instance struct {
	UID, Service, Name, Descr string
	// Status is the phase, or the text given to SetStatus. Busy says that a job is pending or in progress.
	Status    Status
	Busy      bool
	Auxiliary bool
	Params    Params
	Out       map[string]any
	Vault     map[string]string
	// Subresources holds their values by noun. A zone's records are in Params.
	Subresources map[string][]Params
	// Operations are those that were run, oldest first, and Drafts those that never were.
	// The follow-up that the platform adds to a delete is in neither.
	Operations, Drafts []Operation
}

// Operation is the truth about an operation.
type Operation struct {
	UID, Name string
	// Sent holds the values by code, as they were posted.
	Sent     map[string]string
	Finished bool
	// Error is empty unless the operation reported failure.
	Error string
}

// Param returns a parameter or member as text, by a path such as "clusterConfiguration.cpu".
// It is empty if there is none.
func (i Instance) Param(path string) string {
	var value any = map[string]any(i.Params)
	for code := range strings.SplitSeq(path, ".") {
		members, _ := value.(map[string]any)
		value = members[code]
	}
	return text(value)
}

// Ran returns the names of the operations that were run, oldest first.
func (i Instance) Ran() []string {
	var names []string
	for _, op := range i.Operations {
		names = append(names, op.Name)
	}
	return names
}

// Instance returns the instance with that UUID, if there is one.
func (s *Sandbox) Instance(uid string) (found Instance, ok bool) {
	s.set(func() {
		s.finishDueJobs()
		if inst := s.store.instance(uid); inst != nil {
			found, ok = inst.inspect(), true
		}
	})
	return found, ok
}

// Instances returns those of a service, or all if it is empty, oldest first. Deleted ones are included.
func (s *Sandbox) Instances(service string) []Instance { return s.Find(service, "") }

// Find is Instances for one name, in any letter case.
func (s *Sandbox) Find(service, name string) (found []Instance) {
	s.set(func() {
		s.finishDueJobs()
		for _, inst := range s.store.ordered {
			if (service == "" || inst.service.Name == service) && (name == "" || strings.EqualFold(inst.Name, name)) {
				found = append(found, inst.inspect())
			}
		}
	})
	return found
}

func (inst *instance) inspect() Instance {
	seen := Instance{
		UID: inst.UID, Service: inst.service.Name, Name: inst.Name, Descr: inst.Descr,
		Status: cmp.Or(Status(inst.StatusText), inst.Phase), Busy: inst.busy != nil, Auxiliary: inst.Auxiliary,
		Params: maps.Clone(inst.Params), Out: maps.Clone(inst.Out), Vault: maps.Clone(inst.Vault),
		Subresources: map[string][]Params{},
	}
	for noun, items := range inst.Items {
		for _, it := range items {
			seen.Subresources[noun] = append(seen.Subresources[noun], maps.Clone(it.Values))
		}
	}
	for _, op := range inst.operations {
		copied := Operation{UID: op.UID, Name: op.Name, Sent: maps.Clone(op.Sent), Finished: op.Finished, Error: op.Error}
		if op.isDraft() {
			seen.Drafts = append(seen.Drafts, copied)
		} else if op.Cause == "" {
			seen.Operations = append(seen.Operations, copied)
		}
	}
	return seen
}

// Requests counts the requests so far whose route starts with prefix: "" for all, "POST" for
// every POST, "GET /instances/{uid}" for reads of instances and their secrets.
func (s *Sandbox) Requests(prefix string) (count int) {
	for route, requests := range s.RequestsByRoute() {
		if strings.HasPrefix(route, prefix) {
			count += requests
		}
	}
	return count
}

// RequestsByRoute counts the requests so far by route, such as "POST /instanceOperations/{uid}/run".
func (s *Sandbox) RequestsByRoute() (counts map[string]int) {
	s.set(func() { counts = maps.Clone(s.requests) })
	return counts
}
