package catalog

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Subresource is a kind of object inside an instance: a user, a database, a record.
// It has no id or endpoint. Operations on the parent change it, and the parent's state may show it.
type Subresource struct {
	Name    string
	Service *Service
	// Update and Delete may be nil.
	Create, Update, Delete *Operation
	// Params joins those of Create and Update.
	Params Params
	// Key tells one object from another. Without one, objects cannot be found again.
	Key       Params
	HoldsData bool
	// Additions names the parameters that only an overlay gives to a built-in subresource.
	Additions []string
	SubresourceTraits
}

// Fixed reports whether a change of the parameter takes a new object.
func (s *Subresource) Fixed(param *Param) bool {
	return param.CreateOnly() || slices.Contains(s.Key, param)
}

// NamedByPlatform reports whether an object's name is known only once it exists.
func (s *Subresource) NamedByPlatform() bool { return len(s.Key) == 1 && s.Key[0].Output }

// ID is the id of an object in Terraform state, in the scheme of the existing provider.
func (s *Subresource) ID(parentUID string, values Values) string {
	identity := s.Key
	if s.Update == nil {
		identity = s.Params
	}
	byCode := func(a, b *Param) int { return strings.Compare(strings.ToLower(a.Code), strings.ToLower(b.Code)) }
	var pairs []string
	for _, param := range slices.SortedFunc(slices.Values(identity), byCode) {
		if text := strings.TrimSpace(values[param.Path]); text != "" && !param.Sensitive() {
			pairs = append(pairs, strings.ToLower(param.Code)+"="+text)
		}
	}
	return fmt.Sprintf("%s:%s:%x", strings.ToLower(parentUID), s.Name, sha256.Sum256([]byte(strings.Join(pairs, ";"))))
}

// NameFor is what people call an object: the parts of its key, joined by "/".
func (s *Subresource) NameFor(values Values) string {
	var parts []string
	for _, param := range s.Key {
		parts = append(parts, strings.Join(s.keyTexts(param, values), ","))
	}
	return strings.Join(parts, "/")
}

// NameForm shows how NameFor is made, as in "KV_NAME/SECRET_PATH".
func (s *Subresource) NameForm() string {
	var parts []string
	for _, param := range s.Key {
		if param.Code == s.Spread.Param {
			param = param.Members[0]
		}
		parts = append(parts, strings.ToUpper(param.Name))
	}
	return strings.Join(parts, "/")
}

// ParseName is the inverse of NameFor. The last part may hold slashes.
func (s *Subresource) ParseName(name string) (Values, bool) {
	parts := strings.SplitN(name, "/", len(s.Key))
	if len(s.Key) == 0 || len(parts) < len(s.Key) || slices.Contains(parts, "") {
		return nil, false
	}
	values := Values{}
	for i, param := range s.Key {
		values[param.Path] = parts[i]
		if param.Code == s.Spread.Param {
			values[param.Path] = s.spreadText(strings.Split(parts[i], ",")...)
		}
	}
	return values, true
}

// keyTexts is the one text of a key, or the several of a key that is spread.
func (s *Subresource) keyTexts(param *Param, values Values) []string {
	if param.Code != s.Spread.Param {
		return []string{values[param.Path]}
	}
	return s.SpreadValues(values)
}

// SpreadValues lists the values in the parameter that is spread over rows.
func (s *Subresource) SpreadValues(values Values) (texts []string) {
	param := s.Params.Find(s.Spread.Param)
	for _, item := range param.Items(values[param.Path]) {
		texts = append(texts, Text(item[param.Members[0].Code]))
	}
	return texts
}

func (s *Subresource) spreadText(texts ...string) string {
	var items []map[string]any
	for _, text := range texts {
		items = append(items, map[string]any{s.Params.Find(s.Spread.Param).Members[0].Code: text})
	}
	return FormatItems(items)
}

// Rows reads the objects that a parent's state shows, one for each row. It reports false if the state
// does not show them, or not so that they can be told apart: they are then unknown, not absent.
func (s *Subresource) Rows(out, params map[string]any) (rows []Values, visible bool) {
	key := cmp.Or(s.RowsIn, strings.TrimSuffix(s.Name, "s")+"s")
	collection := out[key]
	if collection == nil {
		collection = params[key]
	}
	switch collection := Open(collection).(type) {
	case []any:
		for _, item := range collection {
			if members, isObject := item.(map[string]any); !isObject {
				rows = append(rows, s.row(Text(item), nil))
			} else if len(members) > 0 {
				rows = append(rows, s.row("", members))
			}
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(collection)) {
			members, _ := collection[name].(map[string]any)
			rows = append(rows, s.row(name, members))
		}
	default:
		return nil, false
	}
	nameless := func(row Values) bool {
		return slices.ContainsFunc(s.Key, func(param *Param) bool { return row[param.Path] == "" })
	}
	if len(s.Key) == 0 || slices.ContainsFunc(rows, nameless) {
		return nil, false
	}
	return rows, true
}

func (s *Subresource) row(name string, members map[string]any) Values {
	row := s.Params.Read(members)
	for _, param := range s.Key {
		// What is no name would make every object look gone.
		switch members[param.Code].(type) {
		case bool, []any, map[string]any:
			if param.Kind == String {
				delete(row, param.Path)
			}
		}
	}
	if column, isScalar := members[s.Spread.Column].(string); isScalar && s.Spread.Param != "" {
		row[s.Spread.Param] = s.spreadText(column)
	}
	for _, code := range []string{"name", s.Name, s.Name + "Name", "id", s.Name + "Id"} {
		name = cmp.Or(name, Text(members[code]))
	}
	named, _ := s.ParseName(name)
	for path, text := range named {
		// A reference's name in a row is not its UUID.
		if row[path] == "" && (IsUUID(text) || !s.Params.Find(path).IsReference()) {
			row[path] = text
		}
	}
	return row
}

// Find returns the object with the key of want, or nil. Names that differ only in case are taken for one,
// unless the parent has both.
func (s *Subresource) Find(rows []Values, want Values) Values {
	var found Values
	for _, row := range rows {
		if s.Spread.Param == "" && s.NameFor(row) == s.NameFor(want) {
			return row
		}
		if s.names(want, row) {
			found = s.merged(found, row)
		}
	}
	return found
}

func (s *Subresource) names(want, row Values) bool {
	return !slices.ContainsFunc(s.Key, func(param *Param) bool {
		held := s.keyTexts(param, row)
		return !slices.ContainsFunc(s.keyTexts(param, want), func(text string) bool {
			return len(held) > 0 && strings.EqualFold(strings.TrimSpace(text), held[0])
		})
	})
}

func (s *Subresource) merged(found, row Values) Values {
	if found == nil {
		return maps.Clone(row)
	}
	if s.Spread.Param != "" {
		found[s.Spread.Param] = s.spreadText(append(s.SpreadValues(found), s.SpreadValues(row)...)...)
	}
	return found
}

// RowIndex finds an object among many rows, without going through them all.
type RowIndex struct {
	kind *Subresource
	rows []Values
	// at holds the positions of the rows under each name, whatever its letter case.
	at map[string][]int
}

// Index takes rows as Rows returns them.
func (s *Subresource) Index(rows []Values) *RowIndex {
	index := &RowIndex{s, rows, make(map[string][]int, len(rows))}
	for i, row := range rows {
		for _, name := range s.foldedNames(row) {
			index.at[name] = append(index.at[name], i)
		}
	}
	return index
}

// foldedNames are more than one only for a key that is spread.
func (s *Subresource) foldedNames(values Values) []string {
	names := []string{""}
	for _, param := range s.Key {
		var longer []string
		for _, text := range s.keyTexts(param, values) {
			for _, name := range names {
				longer = append(longer, name+"/"+strings.ToLower(strings.ToUpper(strings.TrimSpace(text))))
			}
		}
		names = longer
	}
	return names
}

// Find is that of the subresource, among the rows of the index.
func (x *RowIndex) Find(want Values) Values {
	var positions []int
	for _, name := range x.kind.foldedNames(want) {
		positions = append(positions, x.at[name]...)
	}
	slices.Sort(positions)
	var rows []Values
	for _, i := range slices.Compact(positions) {
		rows = append(rows, x.rows[i])
	}
	return maps.Clone(x.kind.Find(rows, want))
}

// Objects joins the rows that have one key.
func (s *Subresource) Objects(rows []Values) (objects []Values) {
	index, seen := s.Index(rows), map[string]bool{}
	for _, row := range rows {
		if found := index.Find(row); !seen[s.NameFor(found)] {
			seen[s.NameFor(found)] = true
			objects = append(objects, found)
		}
	}
	return objects
}

// AsRows writes an object as items of the parent's parameter RowsIn.
func (s *Subresource) AsRows(values Values) (rows []map[string]any) {
	row := map[string]any{}
	for path, text := range values {
		if param := s.Params.Find(path); path != s.Spread.Param {
			row[param.Code] = param.Encode(text)
		}
	}
	if s.Spread.Param == "" {
		return append(rows, row)
	}
	for _, text := range s.SpreadValues(values) {
		row[s.Spread.Column] = text
		rows = append(rows, maps.Clone(row))
	}
	return rows
}
