package plan

import (
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

// Field is a parameter in an operation's live form, or a member of one.
type Field struct {
	ID                  int
	Code, DataType      string
	Required, Sensitive bool
	// Default is what the form proposes. It is never the instance's live value.
	Default string
	Members []Field
}

// Assignment is one value to post.
type Assignment struct {
	Field Field
	Value string
}

// Fill gives a value to each field of the live form that needs one.
func (r *Request) Fill(form []Field) ([]Assignment, error) {
	r.missing = nil
	var assignments []Assignment
	var codes []string
	for _, field := range form {
		codes = append(codes, field.Code)
		if value := r.value(paramFor(field, r.Operation.Params, field.Code), field, r.live[field.Code]); value != nil {
			assignments = append(assignments, Assignment{field, catalog.Text(value)})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(r.set)) {
		code, member, nested := strings.Cut(path, ".")
		at := slices.Index(codes, code)
		if at < 0 || nested && len(form[at].Members) > 0 && memberField(form[at], member).Code == "" {
			return nil, Errorf("Parameter is not in the live form", "The cloud's %s takes no %s; it takes: %s.", r.Operation.Name, path, listOrNone(codes)).
				Then("Remove the parameter, or run `nubes doctor` to see how the cloud differs from the catalog.").At(path)
		}
	}
	if problem := r.missingValues(); problem != nil {
		return nil, problem
	}
	return assignments, nil
}

// paramFor describes a field by the catalog or, for one that the catalog lacks, by the form.
func paramFor(field Field, among catalog.Params, path string) *catalog.Param {
	if param := among.Find(field.Code); param != nil {
		return param
	}
	param := &catalog.Param{Code: field.Code, Name: field.Code, Path: path, RequiredByAPI: field.Required, Unreadable: field.Sensitive}
	param.Kind, param.Repeated = catalog.KindOf(field.DataType, len(field.Members) > 0)
	return param
}

func memberField(field Field, code string) Field {
	if i := slices.IndexFunc(field.Members, func(member Field) bool { return member.Code == code }); i >= 0 {
		return field.Members[i]
	}
	return Field{}
}

// value returns what to send for a parameter, or nil to leave it out.
func (r *Request) value(param *catalog.Param, field Field, live any) any {
	text, set := r.set[param.Path]
	switch {
	case set && text == "" && !param.RequiredByAPI && param.Kind != catalog.String:
		return r.blank(param)
	case set && param.Repeated:
		return completeItems(param, field, text, live)
	case set && param.Kind == catalog.Object:
		return catalog.Open(text)
	case set:
		return param.Encode(text)
	case param.Kind == catalog.Object:
		return r.object(param, field, live)
	case r.live == nil, param.Momentary && r.known[param.Path] == "":
		return r.initial(param, field)
	}
	return r.restated(param, field, live)
}

// initial is the value of a parameter that the user leaves out, where there is nothing to restate.
func (r *Request) initial(param *catalog.Param, field Field) any {
	needed := param.RequiredByAPI || field.Required
	switch {
	case param.Default != "":
		return param.Encode(param.Default)
	case (needed || param.Volatile) && field.Default != "" && field.Default != catalog.NilUUID && param.Fits(field.Default):
		return param.Encode(field.Default)
	case needed:
		return param.Empty()
	}
	return r.blank(param)
}

// blank is what stands for an optional value that is not set. Every client that is known to work posts one to create
// an instance, and has every member in a group. Elsewhere it is left out.
func (r *Request) blank(param *catalog.Param) any {
	switch {
	case r.Effect != Creates && !param.IsMember():
		return nil
	case param.Kind == catalog.Int:
		return ""
	}
	return param.Empty()
}

// restated is the value of a parameter that must stay as it is: as the cloud shows it, else as the file or the record has it.
func (r *Request) restated(param *catalog.Param, field Field, live any) any {
	needed := param.RequiredByAPI || field.Required
	declared := r.declared().Find(param.Path)
	known, isKnown := r.known[param.Path]
	isBlank := live == ""
	switch {
	case isBlank && (param.Kind == catalog.String || !needed && !isKnown):
		return r.blankAgain(param)
	case live != nil && !isBlank && !param.Momentary && !hidden(param, declared, live):
		return asItCame(param, live)
	case isKnown && param.Repeated:
		return completeItems(param, field, known, live)
	case isKnown && (known != "" || param.Kind == catalog.String):
		return param.Encode(known)
	case r.awaits(param.Path):
		return nil
	case live != nil && !isBlank:
	case slices.Contains(r.unset, param.Path) && (!needed || param.Unreadable && declared != nil && !declared.RequiredByAPI):
		if needed {
			return param.Empty()
		}
		return r.blank(param)
	// An action has parameters of its own beside the instance's.
	case declared == nil && r.Operation.Name != catalog.Modify && r.Effect != ChangesRow:
		return r.initial(param, field)
	case !needed && (declared == nil || declared.Unused || r.neverThere(declared)):
		return r.blank(param)
	}
	r.missing = append(r.missing, param)
	return nil
}

func (r *Request) blankAgain(param *catalog.Param) any {
	if param.Kind == catalog.String || param.Kind == catalog.Int {
		return ""
	}
	return r.blank(param)
}

// neverThere reports whether an optional value that is not shown can be taken as never set, though nothing records that.
// Only a setting may go by that: it has no attribute for the instance's other values, so a state that is whole otherwise must do.
func (r *Request) neverThere(declared *catalog.Param) bool {
	if declared.Sensitive() || declared.AccessList || r.Type.Kind != catalog.SettingType {
		return false
	}
	// A group is stored whole, so it goes back without a member that it came without.
	if group, _, nested := strings.Cut(declared.Path, "."); nested {
		members, _ := catalog.Open(r.live[group]).(map[string]any)
		return len(members) > 0 && declared.Default == ""
	}
	return !declared.RequiredByAPI && !slices.ContainsFunc(r.declared(), func(other *catalog.Param) bool {
		return other.AtCreate != nil && other.RequiredByAPI && r.live[other.Code] == nil
	})
}

// hidden reports whether a live value has masks in the place of secrets.
func hidden(param, declared *catalog.Param, live any) bool {
	isMask := catalog.IsMask(live) && (param.Sensitive() || declared == nil && len(catalog.Text(live)) > 2)
	return isMask || param.Unreadable || param.Hides(catalog.Text(live))
}

// asItCame is a live value as it is sent back, whatever its shape.
func asItCame(param *catalog.Param, live any) any {
	switch items, isList := catalog.Open(live).([]any); {
	case param.IsReference() && catalog.IsUUID(catalog.Text(live)):
		return param.Encode(catalog.Text(live))
	case isList && param.Repeated && len(items) == 1 && catalog.Text(items[0]) == "{}":
		return []any{}
	case param.Kind == catalog.JSON:
		return catalog.Open(live)
	}
	return live
}

func (r *Request) missingValues() *Problem {
	if len(r.missing) == 0 {
		return nil
	}
	var labels []string
	risk, remedy := "", "Set each to the value that it has now, which the web console shows."
	for _, param := range r.missing {
		labels = append(labels, r.Operation.Params.Label(param.Path))
		switch {
		case param.AccessList:
			risk = " An empty list would admit everyone."
		case param.Sensitive() && risk == "":
			risk = " A secret would be lost."
		case r.declared().Find(param.Path) == nil:
			remedy += " `nubes catalog sync` adds the attributes that this catalog lacks."
		}
	}
	if r.Type.Kind == catalog.SettingType {
		remedy = "Try again once the instance shows its state, or set the value on the instance itself."
	}
	return Errorf(MissingValue, "The operation %s takes every value again, and neither the cloud, the file nor the record has these: %s.%s Nothing was changed.",
		r.Operation.Name, strings.Join(labels, ", "), risk).Then("%s", remedy).At(r.missing[0].Path)
}

func (r *Request) object(param *catalog.Param, field Field, live any) any {
	held, _ := catalog.Open(live).(map[string]any)
	changes := func(member *catalog.Param) bool {
		_, set := r.set[member.Path]
		return set
	}
	members := slices.Clone(param.Members)
	for _, member := range field.Members {
		if members.Find(member.Code) == nil {
			members = append(members, paramFor(member, nil, param.Path+"."+member.Code))
		}
	}
	isEmpty := live == nil || held != nil || live == "" || catalog.Text(live) == "[]"
	if !isEmpty && !slices.ContainsFunc(members, changes) {
		return catalog.Open(live)
	}
	optional := !param.RequiredByAPI && !field.Required
	// An optional group that the object never had is not made up for it.
	if optional && r.live != nil && len(held) == 0 && !slices.ContainsFunc(members, func(member *catalog.Param) bool {
		mayBeSet := r.declared().Find(member.Path) != nil && !slices.Contains(r.unset, member.Path) && (live == nil || member.Unreadable)
		return changes(member) || r.known[member.Path] != "" || mayBeSet
	}) {
		return nil
	}
	object := r.carriedOver(param, field, held)
	for _, member := range members {
		if value := r.value(member, memberField(field, member.Code), held[member.Code]); value != nil {
			object[member.Code] = value
		}
	}
	return object
}

// carriedOver is what a modify keeps of an object beside the members that it names: those that the catalog lacks and,
// as a free map is replaced whole, its create-only ones too. A fixed map is not known to accept those again.
func (r *Request) carriedOver(param *catalog.Param, field Field, held map[string]any) map[string]any {
	kept := map[string]any{}
	if r.Operation.Name != catalog.Modify {
		return kept
	}
	for _, code := range slices.Sorted(maps.Keys(held)) {
		path := param.Path + "." + code
		switch declared := r.declared().Find(path); {
		case param.Members.Find(code) != nil, memberField(field, code).Code != "", declared != nil && field.DataType != "map":
		case declared == nil && hidden(&catalog.Param{}, nil, held[code]):
			r.missing = append(r.missing, &catalog.Param{Path: path, Unreadable: true})
		default:
			kept[code] = held[code]
		}
	}
	return kept
}

// completeItems completes each item of a list from its live counterpart, and then from the defaults.
func completeItems(param *catalog.Param, field Field, text string, live any) any {
	items, isList := param.Encode(text).([]any)
	if !isList {
		return param.Encode(text)
	}
	held := param.Items(catalog.Text(live))
	var objects []map[string]any
	for _, item := range items {
		members, isObject := item.(map[string]any)
		if !isObject {
			continue
		}
		objects = append(objects, members)
		for code, value := range counterpart(param, members, held) {
			if _, given := members[code]; !given && !catalog.IsMask(value) {
				members[code] = value
			}
		}
		for _, member := range param.Members {
			form := memberField(field, member.Code).Default
			switch {
			case members[member.Code] != nil:
			case member.Default != "":
				members[member.Code] = member.Encode(member.Default)
			case (member.RequiredByAPI || member.Volatile) && form != "" && member.Fits(form):
				members[member.Code] = member.Encode(form)
			default:
				delete(members, member.Code)
			}
		}
	}
	return withRemovals(param, items, objects, held)
}

// withRemovals adds the items that take others away, for a list in which leaving one out does not.
func withRemovals(param *catalog.Param, items []any, objects, held []map[string]any) []any {
	if len(param.RemovedAs) == 0 {
		return items
	}
	for _, item := range held {
		if !slices.ContainsFunc(objects, func(other map[string]any) bool { return param.SameItem(item, other) }) {
			removal := maps.Clone(item)
			for code, text := range param.RemovedAs {
				removal[code] = text
			}
			items = append(items, removal)
		}
	}
	// The web console sends these members as strings, and no other form is known to work.
	for _, item := range objects {
		for code := range param.RemovedAs {
			item[code] = catalog.Text(item[code])
		}
	}
	return items
}
