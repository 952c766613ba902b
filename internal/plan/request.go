package plan

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

// Request is what a step comes to on an instance as it stands.
type Request struct {
	*Step
	// Operation is the step's, or the parent's modify where the step's would take other rows along.
	Operation *catalog.Operation
	// set holds the values to change as they are sent, and live the state that the others are restated from.
	set  catalog.Values
	live map[string]any
	// missing collects the values that must be restated and that nobody knows.
	missing []*catalog.Param
}

var namesFailure = regexp.MustCompile(`(?i)fail|error|pending|ошибк`)

// Prepare checks the step's conditions against an idle instance. It returns nil if the effect is there already.
func (s *Step) Prepare(instance *Instance) (*Request, error) {
	request, problem := s.request(instance)
	switch {
	case problem != nil:
		return nil, problem
	case request == nil, s.Effect == Creates, s.Effect == Deletes:
	// In any other status the platform may decide for itself.
	case instance.Phase == NotCreated, instance.Phase == Other && namesFailure.MatchString(instance.Status) && s.Type.Kind != catalog.OperationType:
		return nil, Errorf("Instance is not ready", "The instance %s cannot run %s.", instance.Describe(), s.Operation.Name).
			Then("Look at it in the web console, and try again once it is running.")
	case instance.Phase == Suspended && s.Effect != Starts && !s.Operation.WhileSuspended:
		return nil, unready(instance.Describe(), s.Operation, true)
	}
	return request, nil
}

func (s *Step) request(instance *Instance) (*Request, *Problem) {
	r := &Request{Step: s, Operation: s.Operation, set: s.Set}
	if s.restates {
		r.live = map[string]any{}
		maps.Copy(r.live, instance.Params)
	}
	done, problem := false, (*Problem)(nil)
	switch s.Effect {
	case Creates:
		done = instance.Phase != NotCreated
	case Stops:
		done = instance.Phase == Suspended
	case Starts:
		done = instance.Phase == Running
	case Modifies:
		done, problem = r.narrow(r.shownIn(instance))
	case AddsRow:
		if found, _ := FindRow(s.Type.Subresource, instance, s.Key); found != nil {
			problem = Errorf(AlreadyExists, "The %s %q already exists.", s.Type.Subresource.Name, s.Type.Subresource.NameFor(s.Key))
		}
	case ChangesRow, RemovesRow:
		done, problem = r.forRow(instance)
	}
	if done || problem != nil {
		return nil, problem
	}
	for _, param := range r.Operation.Params {
		r.value(param, Field{}, r.live[param.Code])
	}
	if problem := r.missingValues(); problem != nil {
		return nil, problem
	}
	return r, nil
}

// shownIn reads what an instance shows of the parameters that the step changes.
func (r *Request) shownIn(instance *Instance) catalog.Values {
	values := instance.Values()
	if leaf := r.Type.Params[0]; r.Type.Kind == catalog.SettingType && isOff(r.Type, instance) {
		values[leaf.Path] = r.Type.Setting.Off
	}
	return values
}

// narrow drops the changes that are there already, and makes sure that the others remove nothing that the plan did not show.
func (r *Request) narrow(live catalog.Values) (done bool, problem *Problem) {
	after := maps.Clone(live)
	if after == nil {
		after = catalog.Values{}
	}
	maps.Copy(after, r.Set)
	r.set = catalog.Values{}
	done = len(r.pending) == 0 && !r.idle
	for _, path := range slices.Sorted(maps.Keys(r.Set)) {
		leaf, want := r.Type.Params.Find(path), r.Set[path]
		have, shown := live[path]
		if leaf.Shared && !shown && !slices.Contains(r.unset, path) {
			return false, Errorf(MissingValue, "%s is sent whole, and the cloud does not show the items that others have put there.", r.Type.Params.Label(path)).
				Then("Nothing was changed. Try again once the instance shows its state; `nubes instance run NAME reconcile` may bring that about.").At(path)
		}
		if lost := r.lost(leaf, want, have); lost != "" {
			return false, Errorf("Change would remove more than was planned", "The cloud's %s holds %s, which the plan did not show, and sending the new value would remove it.",
				r.Type.Params.Label(path), lost).Then("Nothing was changed. Plan again; to keep or to remove what is there, list it here first.").At(path)
		}
		if leaf.Shared {
			want = merged(leaf, want, r.claimed[path], have)
		}
		if leaf.Momentary && r.Effect == ChangesRow {
			r.set[path] = want
		} else if leaf.Momentary || !shown || leaf.Hides(have) || !leaf.Satisfied(want, have, after) {
			r.set[path], done = want, false
		}
	}
	return done, nil
}

// merged is a shared list with the user's items as wanted, and all others as they came.
func merged(leaf *catalog.Param, want, claimed, have string) string {
	own := slices.Concat(leaf.Items(want), leaf.Items(claimed))
	items := append([]any{}, itemsOf(leaf, want)...)
	for _, item := range itemsOf(leaf, have) {
		members, _ := item.(map[string]any)
		if members == nil || !slices.ContainsFunc(own, func(other map[string]any) bool { return leaf.SameItem(other, members) }) {
			items = append(items, item)
		}
	}
	return catalog.FormatJSON(items)
}

func itemsOf(leaf *catalog.Param, text string) []any {
	if leaf.Kind == catalog.List {
		return catalog.ListItems(text)
	}
	items, _ := leaf.Encode(text).([]any)
	return items
}

// lost names an item or key that the cloud has, that a new value lacks, and that the plan did not show as going.
func (r *Request) lost(leaf *catalog.Param, want, have string) string {
	shown, wasShown := r.shown[leaf.Path]
	if leaf.Kind != catalog.JSON && leaf.Kind != catalog.List || !wasShown && !leaf.Shared {
		return ""
	}
	if live, isObject := catalog.Open(have).(map[string]any); isObject {
		wanted, _ := catalog.Open(want).(map[string]any)
		before, _ := catalog.Open(shown).(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(live)) {
			if wanted[key] == nil && before[key] == nil && live[key] != nil && len(leaf.Members) == 0 {
				return "the key " + key
			}
		}
		return ""
	}
	// Several items of a list that subresources add to may have one key, so there a key alone does not tell an edit.
	keyTells := !r.declared().Find(leaf.Path).Shared
	planned := slices.Concat(itemsOf(leaf, want), itemsOf(leaf, shown))
	own := slices.Concat(leaf.Items(want), leaf.Items(r.claimed[leaf.Path]))
	for _, item := range itemsOf(leaf, have) {
		members, _ := item.(map[string]any)
		hasKey := func(other map[string]any) bool { return members != nil && leaf.SameItem(other, members) }
		switch {
		case leaf.AddedByPlatform(item), leaf.Shared && !slices.ContainsFunc(own, hasKey), keyTells && slices.ContainsFunc(slices.Concat(own, leaf.Items(shown)), hasKey):
		case !slices.ContainsFunc(planned, func(other any) bool { return leaf.MatchesItem(other, item) }):
			return itemName(leaf, members)
		}
	}
	return ""
}

func itemName(leaf *catalog.Param, item map[string]any) string {
	var parts []string
	for _, code := range leaf.ItemKey {
		parts = append(parts, catalog.Text(item[code]))
	}
	if len(parts) == 0 || item == nil {
		return "an item"
	}
	return "an item for " + strings.Join(parts, "/")
}

// forRow prepares the change or the removal of a subresource.
func (r *Request) forRow(parent *Instance) (done bool, problem *Problem) {
	kind := r.Type.Subresource
	found, visible := FindRow(kind, parent, r.Key)
	switch {
	case visible && found == nil && r.Effect == RemovesRow:
		return true, nil
	case visible && found == nil:
		return false, Errorf("Object is gone", "Found that the %s %q has been removed.", kind.Name, kind.NameFor(r.Key)).Then("Plan again to see what is left to do.")
	case !visible && kind.RowsIn != "":
		return false, Errorf(MissingValue, "The operation %s also acts on whatever else has the name of the %s %q, and the cloud does not show what that is.",
			r.Operation.Name, kind.Name, kind.NameFor(r.Key)).Then("Nothing was changed. Try again once the instance shows its state.")
	}
	row := catalog.Values{}
	if r.Effect == ChangesRow {
		if done, problem = r.narrow(found); done || problem != nil {
			return done, problem
		}
		r.live = map[string]any{}
		for path, text := range found {
			r.live[path] = kind.Params.Find(path).Encode(text)
		}
		maps.Copy(row, found)
		maps.Copy(row, r.set)
		for _, part := range kind.Key {
			r.set[part.Path] = r.Key[part.Path]
		}
	}
	if kind.RowsIn != "" && hasSiblings(kind, parent, r.Key) {
		r.throughParent(parent, row)
	}
	return false, nil
}

// throughParent turns the request into a modify of the parent's whole list, with only this subresource's rows replaced.
func (r *Request) throughParent(parent *Instance, row catalog.Values) {
	kind := r.Type.Subresource
	list := kind.Service.Params.Find(kind.RowsIn)
	key := map[string]any{}
	for _, part := range kind.Key {
		key[part.Code] = r.Key[part.Path]
	}
	var rows []map[string]any
	if r.Effect == ChangesRow {
		rows = kind.AsRows(row)
	}
	r.Operation, r.live = kind.Service.Operation(catalog.Modify), maps.Clone(parent.Params)
	r.set = catalog.Values{list.Path: merged(list, catalog.FormatItems(rows), catalog.FormatItems([]map[string]any{key}), catalog.Text(parent.Params[list.Code]))}
}

// Secrets lists the texts that the request may send and that must reach no message.
func (r *Request) Secrets() []string {
	params := r.Operation.Params
	secrets := slices.Concat(params.Secrets(r.set), params.Secrets(r.known), params.Secrets(params.Read(r.live)))
	for path, text := range r.set {
		if params.Find(path) == nil {
			secrets = append(append(secrets, text), catalog.Strings(catalog.Open(text))...)
		}
	}
	return secrets
}

// Unshown lists the values that the request changes and that an instance does not show.
func (r *Request) Unshown(instance *Instance) (paths []string) {
	if r.Effect != Modifies && r.Effect != ChangesRow {
		return nil
	}
	live := r.liveValues(instance)
	for _, path := range slices.Sorted(maps.Keys(r.Set)) {
		leaf := r.Type.Params.Find(path)
		have, shown := live[path]
		paths = include(paths, path, !leaf.Momentary && (!shown || leaf.Hides(have)))
	}
	return paths
}

func (r *Request) liveValues(instance *Instance) catalog.Values {
	if r.Type.Kind == catalog.SubresourceType {
		found, _ := FindRow(r.Type.Subresource, instance, r.Key)
		return found
	}
	return instance.Values()
}
