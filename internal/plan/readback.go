package plan

import (
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

// Evidence is what an instance shows of an operation's effect.
type Evidence int

// The kinds of evidence.
const (
	// NoEvidence is for an effect that cannot be seen.
	NoEvidence Evidence = iota
	// Awaited is for one that should show, in a state that does not show it either way.
	Awaited
	Missing
	Present
)

func evidenceIf(shown bool) Evidence {
	if shown {
		return Present
	}
	return Missing
}

// Evidence looks for the step's effect on an instance, which is nil if it is gone. It does not look at values.
func (s *Step) Evidence(instance *Instance) Evidence {
	if instance == nil || s.Effect == Deletes {
		return evidenceIf(instance == nil && s.Effect == Deletes)
	}
	kind := s.Type.Subresource
	switch s.Effect {
	case Creates:
		return evidenceIf(instance.Phase != NotCreated)
	case Stops:
		return evidenceIf(instance.Phase == Suspended)
	case Starts:
		return evidenceIf(instance.Phase != Suspended)
	case AddsRow, RemovesRow:
		// The platform may list its own objects late or never.
		if kind.NamedByPlatform() && s.Effect == AddsRow {
			if NewName(kind, instance, s.Names) == "" {
				return NoEvidence
			}
			return Present
		}
		if _, visible := FindRow(kind, instance, s.Key); visible {
			return evidenceIf(!slices.ContainsFunc(Parts(kind, s.Key), func(part catalog.Values) bool {
				found, _ := FindRow(kind, instance, part)
				return (found != nil) != (s.Effect == AddsRow)
			}))
		}
	}
	return NoEvidence
}

// ReadBack is Evidence that also holds each value against the one that was sent. It returns the paths of those that
// differ or, for Awaited, that are not shown.
func (r *Request) ReadBack(instance *Instance) (Evidence, []string) {
	evidence := r.Evidence(instance)
	sent := r.Set
	switch {
	case evidence == Missing, instance == nil:
		return evidence, nil
	case r.Effect == Modifies:
		sent = r.set
	case r.Effect == Unseen && r.Operation.Name == catalog.Modify:
	case r.Effect != Creates && r.Effect != ChangesRow && r.Effect != AddsRow:
		return evidence, nil
	}
	live := r.liveValues(instance)
	var differing, unshown []string
	for _, path := range slices.Sorted(maps.Keys(sent)) {
		leaf, want := r.Type.Params.Find(path), sent[path]
		have, shown := live[path]
		switch {
		case leaf == nil, leaf.Momentary, leaf.Unreadable, leaf.Unused, slices.Contains(r.Type.Key, leaf):
		case !shown && r.Type.Kind != catalog.SubresourceType && !leaf.Matches(want, "") && !leaf.Secret:
			unshown = append(unshown, path)
		case !shown:
		case !leaf.Satisfied(want, have, live):
			differing = append(differing, path)
		case !leaf.Hides(have):
			evidence = Present
		}
	}
	switch {
	case differing != nil:
		return Missing, differing
	case unshown != nil && (r.Effect != Creates || len(instance.Params) == 0):
		return Awaited, unshown
	}
	return evidence, nil
}

// NotApplied is the problem of values that an operation reported as set, and that the instance shows otherwise.
func (r *Request) NotApplied(subject string, instance *Instance, paths []string) *Problem {
	live := r.liveValues(instance)
	var lines []string
	for _, path := range paths {
		leaf := r.Type.Params.Find(path)
		lines = append(lines, r.Type.Params.Label(path)+" was to be "+Quote(leaf, r.Set[path])+" and is "+Quote(leaf, live[path]))
	}
	return Errorf(NotApplied, "The %s reported success, but %s.", subject, strings.Join(lines, "; ")).
		Then("Set the value that the cloud gives, or change it in the web console.").At(paths[0])
}

// Labels spells paths as users write them.
func (s *Step) Labels(paths []string) string {
	var labels []string
	for _, path := range paths {
		labels = append(labels, s.Type.Params.Label(path))
	}
	return strings.Join(labels, ", ")
}

// Idle returns a step with which a draft of an operation can be run to no effect beyond that of this one, or nil if there is none.
// The API cannot remove a draft, and one that was never run may block all others.
func (s *Step) Idle(operation string) *Step {
	service, kind := s.Type.Service, s.Type.Subresource
	switch {
	case service == nil || !service.Can(operation):
		return nil
	// A stop is nothing beside the delete that follows.
	case operation == catalog.Suspend && s.Effect == Deletes && s.Type.Kind == catalog.InstanceType:
		return &Step{Type: s.Type, Operation: service.Operation(operation), Effect: Stops}
	// Nor is restating an object that is about to go.
	case s.Effect == RemovesRow && kind.RowsIn == "" && kind.Update != nil && kind.Update.Name == operation:
		return &Step{Type: s.Type, Operation: kind.Update, Effect: ChangesRow, Key: s.Key, restates: true, idle: true}
	case operation != catalog.Modify && operation != catalog.Reconcile:
		return nil
	}
	idle := &Step{Type: service.Type(), Operation: service.Operation(operation), restates: operation == catalog.Modify}
	if s.Type.Kind == catalog.InstanceType {
		idle.known, idle.unset = s.known, s.unset
	}
	return idle
}
