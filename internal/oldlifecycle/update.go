package lifecycle

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// Change is what should become of an instance. Whatever it leaves out stays as the cloud has it.
type Change struct {
	// Set holds the leaves to change. References may be names.
	Set catalog.Values
	// Known holds what the configuration says, for leaves that must be restated and that the cloud does not show.
	// An empty text says that a secret was never set.
	Known catalog.Values
	// Claimed holds, for a shared list in Set, the items that its owner has listed so far.
	Claimed   catalog.Values
	Suspended *bool
	// Triggers are operations to run after the modify, in order.
	Triggers []Trigger

	// mayResume allows starting a suspended instance for the length of the change.
	mayResume bool
}

// Trigger asks for an operation once on an occasion, such as a new revision, however often the run is interrupted.
type Trigger struct{ Operation, Occasion string }

// Update brings an instance to a change and returns it, freshly read.
func (e *Engine) Update(ctx context.Context, target Target, change Change) (instance *deck.Instance, err error) {
	if change.Set, err = e.Resolve(ctx, target.Service.Params, change.Set); err != nil {
		return nil, err
	}
	done, err := e.takeTurn(ctx, target.UID)
	if err != nil {
		return nil, err
	}
	defer done()
	if len(change.Set) == 0 && change.Suspended == nil && len(change.Triggers) == 0 {
		instance, err = e.fetch(ctx, target)
	} else {
		instance, err = e.idle(ctx, target, waitLimit(ctx, target.Service))
	}
	if err != nil {
		return nil, err
	}
	if instance == nil {
		return nil, gone(target.UID).because(errGone)
	}
	return e.update(ctx, target, instance, change)
}

// waitLimit is how long another's operation on an instance of the service may take.
func waitLimit(ctx context.Context, service *catalog.Service) (limit time.Duration) {
	for _, operation := range service.Operations {
		limit = max(limit, timeoutOf(ctx, operation))
	}
	return limit
}

// update starts from an instance that was just read idle.
func (e *Engine) update(ctx context.Context, target Target, instance *deck.Instance, change Change) (_ *deck.Instance, err error) {
	changes := func(now *deck.Instance) catalog.Values { return change.differences(target.Service, now) }
	hasWork := len(changes(instance)) > 0 || len(change.Triggers) > 0
	stop := change.Suspended != nil && *change.Suspended
	if change.Suspended != nil && (!stop || hasWork && change.mayResume) {
		if instance, err = e.shift(ctx, target, instance, catalog.Resume); err != nil {
			return nil, err
		}
	}
	for path := range changes(instance) {
		if target.Service.Params.Find(path).Shared {
			if instance, err = e.freshen(ctx, target, instance); err != nil {
				return nil, err
			}
		}
	}
	if instance, err = e.modify(ctx, target, instance, changes, change.Known); err != nil {
		return nil, err
	}
	for _, trigger := range change.Triggers {
		if instance, err = e.runOnce(ctx, target, target.Service.Operation(trigger.Operation), &request{known: change.Known}, trigger.Occasion); err != nil {
			return nil, err
		}
	}
	if stop {
		return e.shift(ctx, target, instance, catalog.Suspend)
	}
	return instance, nil
}

// differences returns the leaves of the change that a modify must send, as they are to be sent.
func (change Change) differences(service *catalog.Service, instance *deck.Instance) catalog.Values {
	live := service.Params.Read(instance.Params)
	after := maps.Clone(live)
	maps.Copy(after, change.Set)
	differences := catalog.Values{}
	for path, want := range change.Set {
		leaf := service.Params.Find(path)
		have, shown := live[path]
		if leaf.Shared {
			_, others := leaf.Partition(have, catalog.FormatItems(append(leaf.Items(want), leaf.Items(change.Claimed[path])...)))
			want = catalog.FormatItems(append(leaf.Items(want), others...))
		}
		switch {
		case leaf.CreateOnly():
		case leaf.Momentary:
			if want == "true" {
				differences[path] = want
			}
		case leaf.Unreadable, leaf.Hides(have), !leaf.Satisfied(want, have, after), !shown && leaf.AccessList:
			differences[path] = want
		}
	}
	return differences
}

// modify sends the full set of parameters, unless changes finds nothing to change. The instance may be nil.
func (e *Engine) modify(ctx context.Context, target Target, instance *deck.Instance,
	changes func(*deck.Instance) catalog.Values, known catalog.Values,
) (*deck.Instance, error) {
	if instance != nil && len(changes(instance)) == 0 {
		return instance, nil
	}
	params := target.Service.Params
	var sent, before catalog.Values
	j := &job{Engine: e, target: target, operation: target.Service.Operation(catalog.Modify), instance: instance}
	j.prepare = func(now *deck.Instance) (*request, error) {
		if sent, before = changes(now), params.Read(now.Params); len(sent) == 0 {
			return nil, nil
		}
		if now.Phase != deck.PhaseRunning {
			return nil, unready(now, catalog.Modify)
		}
		return e.restating(ctx, params, now, &request{set: sent, known: known})
	}
	j.shows = func(now *deck.Instance) effect {
		if len(ignored(params, sent, before, params.Read(now.Params))) > 0 {
			return missing
		}
		return cannotTell
	}
	err := j.run(ctx)
	if errors.Is(err, errNoEffect) && j.instance != nil {
		paths := ignored(params, sent, before, params.Read(j.instance.Params))
		return nil, fail("Change was not applied", "The modify of %s reported success, but %s still has its old value. "+
			"Change it in the web console, or restore it in the configuration.", j.instance.Describe(), params.Label(paths[0])).at(paths[0])
	}
	return j.instance, err
}

// ignored lists the leaves that a modify was to change, and that the cloud still shows as they were.
func ignored(params catalog.Params, sent, before, after catalog.Values) (paths []string) {
	for _, path := range slices.Sorted(maps.Keys(sent)) {
		leaf := params.Find(path)
		if have, shown := after[path]; shown && have == before[path] && !leaf.Momentary && !leaf.Satisfied(sent[path], have, after) {
			paths = append(paths, path)
		}
	}
	return paths
}

// restating completes a request with the instance's own values. Of the known ones, it resolves those that will be needed.
func (e *Engine) restating(ctx context.Context, params catalog.Params, instance *deck.Instance, req *request) (*request, error) {
	req.declared, req.live = params, map[string]any{}
	maps.Copy(req.live, instance.Params)
	live := params.Read(instance.Params)
	unshown := catalog.Values{}
	for path, text := range req.known {
		if have, shown := live[path]; !shown || params.Find(path).Hides(have) {
			unshown[path] = text
		}
	}
	var err error
	req.known, err = e.Resolve(ctx, params, unshown)
	return req, err
}

// shift suspends or resumes an instance, unless it is so already. The instance may be nil.
func (e *Engine) shift(ctx context.Context, target Target, instance *deck.Instance, operation string) (*deck.Instance, error) {
	from, to := deck.PhaseRunning, deck.PhaseSuspended
	if operation == catalog.Resume {
		from, to = to, from
	}
	if instance != nil && instance.AtRest == to {
		return instance, nil
	}
	if instance != nil && instance.Phase == deck.PhaseBusy {
		instance = nil
	}
	if !target.Service.Can(operation) {
		return nil, fail("Instance cannot change its status", "The instance %s needs a %s, and %s has no such operation. Look at it in the web console.",
			e.describe(ctx, target.UID), operation, target.Service.Name)
	}
	j := &job{Engine: e, target: target, operation: target.Service.Operation(operation), instance: instance}
	j.prepare = func(now *deck.Instance) (*request, error) {
		switch now.Phase {
		case to:
			return nil, nil
		case from:
			return &request{}, nil
		}
		return nil, unready(now, operation)
	}
	j.shows = func(now *deck.Instance) effect { return effectIf(now.AtRest == to) }
	err := j.run(ctx)
	return j.instance, err
}
