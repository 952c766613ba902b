package lifecycle

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// request is what an operation is to be given. Each parameter takes the first of: set, live, known, its default.
type request struct {
	operation *catalog.Operation
	// declared is every parameter that the catalog knows of the object, in any operation.
	declared catalog.Params
	set      catalog.Values
	// live is the object's state, for an operation that must restate it.
	live  map[string]any
	known catalog.Values
}

// assignment is one value to post.
type assignment struct {
	field deck.Field
	value string
}

// fill gives a value to each field of the live form that needs one.
func (r *request) fill(form []deck.Field) ([]assignment, error) {
	var assignments []assignment
	for _, field := range form {
		value, err := r.value(r.paramFor(field, r.operation.Params, field.Code), field, r.live[field.Code])
		if err != nil {
			return nil, err
		}
		if value != nil {
			assignments = append(assignments, assignment{field, catalog.Text(value)})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(r.set)) {
		code, _, _ := strings.Cut(path, ".")
		if !slices.ContainsFunc(form, func(field deck.Field) bool { return field.Code == code }) {
			return nil, r.unknownParam(path, form)
		}
	}
	return assignments, nil
}

// check finds, before anything is drafted, what fill would refuse for lack of a value.
func (r *request) check() error {
	for _, param := range r.operation.Params {
		if _, err := r.value(param, deck.Field{}, r.live[param.Code]); err != nil {
			return err
		}
	}
	return nil
}

func (r *request) unknownParam(path string, form []deck.Field) error {
	codes := []string{"none"}
	if len(form) > 0 {
		codes = nil
	}
	for _, field := range form {
		codes = append(codes, field.Code)
	}
	return fail("Parameter is not in the live form", "The cloud's %s takes no %s; it takes: %s. Remove the parameter, "+
		"or run `nubes doctor` to see how the cloud differs from the catalog.", r.operation.Name, path, strings.Join(codes, ", ")).at(path)
}

// paramFor describes a field by the catalog or, for one that the catalog lacks, by the form.
func (r *request) paramFor(field deck.Field, among catalog.Params, path string) *catalog.Param {
	if param := among.Find(field.Code); param != nil {
		return param
	}
	param := &catalog.Param{Code: field.Code, Name: field.Code, Path: path, RequiredByAPI: field.Required, Unreadable: field.Sensitive}
	param.Kind, param.Repeated = catalog.KindOf(field.DataType, len(field.Members) > 0)
	return param
}

// value returns what to send for a parameter, or nil to leave it out.
func (r *request) value(param *catalog.Param, field deck.Field, live any) (any, error) {
	if param.Kind == catalog.Object {
		return r.object(param, field, live)
	}
	text, found := r.set[param.Path]
	shown, isShown := param.Read(live)
	if !found && isShown && !param.Momentary {
		text, found = shown, true
		// Secrets among a list's items come back masked, so only the configuration can restate the list.
		if param.Hides(shown) {
			text = cmp.Or(r.known[param.Path], shown)
		}
	}
	if !found && !param.Momentary {
		text, found = r.known[param.Path]
		found = found && (text != "" || !catalog.IsMask(live))
	}
	if !found {
		return r.fallback(param, field, live)
	}
	if param.Repeated {
		return r.items(param, field, text, live)
	}
	if text == "" && (param.Kind == catalog.Int || param.Kind == catalog.Bool || param.IsReference()) && !param.RequiredByAPI {
		return nil, nil
	}
	return param.Encode(text), nil
}

// fallback is the value of a parameter for which neither the user nor the cloud has one.
func (r *request) fallback(param *catalog.Param, field deck.Field, live any) (any, error) {
	needed := param.RequiredByAPI || field.Required
	if r.live != nil && (param.AccessList || param.Unreadable && needed || param.Sensitive() && catalog.IsMask(live)) {
		return nil, r.cannotGuess(param)
	}
	// An operation that restates an object must not give it what it never had.
	if r.live != nil && !needed {
		return nil, nil
	}
	if text := defaultOf(param, field, needed); text != "" {
		return param.Encode(text), nil
	}
	if needed {
		return param.Empty(), nil
	}
	return nil, nil
}

func defaultOf(param *catalog.Param, field deck.Field, needed bool) string {
	if param.Default == "" && (needed || param.Volatile) && param.Fits(field.Default) {
		return field.Default
	}
	return param.Default
}

func (r *request) cannotGuess(param *catalog.Param) error {
	risk := "the secret would be lost"
	if param.AccessList {
		risk = "an empty list would admit everyone"
	}
	return fail("Value is needed for the change", "The operation %s takes %s again, but the cloud does not show its value, and %s. "+
		"Set it in the configuration.", r.operation.Name, r.operation.Params.Label(param.Path), risk).at(param.Path)
}

func (r *request) object(param *catalog.Param, field deck.Field, live any) (any, error) {
	held, _ := catalog.Open(live).(map[string]any)
	optional := !param.RequiredByAPI && !field.Required
	if optional && r.live != nil && len(held) == 0 && !r.gives(param) {
		return nil, nil
	}
	object := r.carriedOver(param, field, held)
	// An operation named at run time is given its objects whole, as JSON.
	whole, _ := catalog.Open(r.set[param.Path]).(map[string]any)
	if whole == nil && r.set[param.Path] != "" {
		return nil, fail("Value is not an object", "The parameter %s takes a JSON object. Build it with jsonencode().", param.Code).at(param.Path)
	}
	members := slices.Clone(param.Members)
	for _, member := range field.Members {
		if members.Find(member.Code) == nil {
			members = append(members, r.paramFor(member, nil, param.Path+"."+member.Code))
		}
	}
	for _, member := range members {
		if whole[member.Code] != nil {
			continue
		}
		value, err := r.value(member, memberField(field, member.Code), held[member.Code])
		if err != nil {
			return nil, err
		}
		if value != nil {
			object[member.Code] = value
		}
	}
	for code, value := range whole {
		object[code] = value
	}
	blank := !slices.ContainsFunc(slices.Collect(maps.Values(object)), func(value any) bool { return value != "" })
	if blank && len(held) == 0 && optional {
		return nil, nil
	}
	return object, nil
}

// carriedOver is what a modify keeps of an object beside the members that it names: those that the catalog lacks and,
// as a free map is replaced whole, its create-only ones too. A fixed map is not known to accept those again.
func (r *request) carriedOver(param *catalog.Param, field deck.Field, held map[string]any) map[string]any {
	kept := map[string]any{}
	if r.operation.Name != catalog.Modify {
		return kept
	}
	for code, value := range held {
		known := r.declared.Find(param.Path+"."+code) != nil
		if field.DataType == "map" {
			known = param.Members.Find(code) != nil
		}
		if !known && !catalog.IsMask(value) {
			kept[code] = value
		}
	}
	return kept
}

// gives reports whether the user has a value for an object or any of its members.
func (r *request) gives(object *catalog.Param) bool {
	return r.set[object.Path] != "" || slices.ContainsFunc(object.Members, func(member *catalog.Param) bool {
		return r.set[member.Path] != "" || r.known[member.Path] != ""
	})
}

func memberField(field deck.Field, code string) deck.Field {
	if i := slices.IndexFunc(field.Members, func(member deck.Field) bool { return member.Code == code }); i >= 0 {
		return field.Members[i]
	}
	return deck.Field{}
}

// items completes each item of a list from its live counterpart, and then from the defaults.
func (r *request) items(param *catalog.Param, field deck.Field, text string, live any) (any, error) {
	if _, isList := param.Encode(text).([]any); !isList {
		return nil, fail("Value is not a list", "The parameter %s takes a JSON array. Build it with jsonencode().", param.Code).at(param.Path)
	}
	held := param.Items(catalog.Text(live))
	items := param.Items(catalog.Text(param.Encode(text)))
	for i, item := range items {
		if at := slices.IndexFunc(held, func(other map[string]any) bool { return param.SameItem(item, other) }); at >= 0 {
			item = maps.Clone(held[at])
			maps.Copy(item, items[i])
			items[i] = item
		}
		for _, member := range param.Members {
			if member.Unreadable && r.live != nil && (item[member.Code] == nil || catalog.IsMask(item[member.Code])) {
				return nil, r.cannotGuess(param)
			}
			if text := defaultOf(member, memberField(field, member.Code), member.RequiredByAPI); item[member.Code] == nil && text != "" {
				item[member.Code] = member.Encode(text)
			}
		}
	}
	return catalog.Open(catalog.FormatItems(withRemovals(param, items, held))), nil
}

// withRemovals adds the items that take others away, for a list in which leaving one out does not.
func withRemovals(param *catalog.Param, items, held []map[string]any) []map[string]any {
	if len(param.RemovedAs) == 0 {
		return items
	}
	for _, item := range held {
		if !slices.ContainsFunc(items, func(other map[string]any) bool { return param.SameItem(item, other) }) {
			items = append(items, maps.Clone(item))
			for code, text := range param.RemovedAs {
				items[len(items)-1][code] = text
			}
		}
	}
	// The web console sends these members as strings, and no other form is known to work.
	for _, item := range items {
		for code := range param.RemovedAs {
			item[code] = catalog.Text(item[code])
		}
	}
	return items
}

// takenBy keeps the values that an operation has a parameter for.
func takenBy(operation *catalog.Operation, values catalog.Values) catalog.Values {
	taken := catalog.Values{}
	for path, text := range values {
		if operation.Params.Find(path) != nil {
			taken[path] = text
		}
	}
	return taken
}
