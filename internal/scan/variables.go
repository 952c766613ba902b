package scan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// variable is an input of the written code.
type variable struct {
	name, description string
	// value is unknown if not even a placeholder suits the provider.
	value             cty.Value
	sensitive, madeUp bool
	// optional lets the provider fall back on its environment.
	optional bool
	// unmarked is for a place that the schema does not call sensitive: a sensitive value there would plan an update.
	unmarked bool
}

func (v *variable) expression() string {
	if v.unmarked {
		return "nonsensitive(var." + v.name + ")"
	}
	return "var." + v.name
}

type variables map[string]*variable

func (all variables) add(name string, v variable) *variable {
	v.name = snakeCase(name)
	for base, n := v.name, 2; all[v.name] != nil; n++ {
		v.name = base + "_" + strconv.Itoa(n)
	}
	all[v.name] = &v
	return &v
}

// extract moves the secrets and made-up values among arguments into variables, and returns these.
func (all variables) extract(arguments []*argument, prefix, owner string) []*variable {
	var added []*variable
	for _, a := range flattenArguments(arguments) {
		if !a.written() || a.parent != nil && a.parent.hidden() {
			continue
		}
		a.variables = map[string]*variable{}
		path := describePath(a.path)
		if a.secret || a.madeUp {
			a.variables[""] = all.add(prefix+"_"+path, variable{
				description: path + " of " + owner, value: a.config(), sensitive: a.secret, madeUp: a.madeUp,
				unmarked: a.WriteOnly && !a.Sensitive,
			})
			added = append(added, a.variables[""])
			continue
		}
		found := a.unmarkedSecrets()
		if _, _, isJSON := parseDocument(a.value); isJSON && a.document == nil && len(found) > 0 {
			// JSON that must keep its spelling cannot be taken apart.
			found = map[string]string{text(a.value): a.Name}
		}
		for _, secret := range slices.SortedFunc(maps.Keys(found), func(x, y string) int { return cmp.Or(cmp.Compare(found[x], found[y]), cmp.Compare(x, y)) }) {
			description := path + " of " + owner
			if found[secret] != a.Name {
				description = found[secret] + " in " + description
			}
			a.variables[secret] = all.add(prefix+"_"+found[secret], variable{
				description: description, value: cty.StringVal(secret), sensitive: true, unmarked: true,
			})
			added = append(added, a.variables[secret])
		}
	}
	return added
}
