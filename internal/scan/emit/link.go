package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/draft"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/scan/typename"
	"terraform.local/nubes/internal/scan/values"
)

// leaf is a string within an argument, at a dotted path.
type leaf struct{ path, text string }

// reference is an attribute of another object, and what follows it in a string.
type reference struct {
	target            *Resource
	attribute, suffix string
}

func (to reference) expression() string {
	return template{texts: []string{"", to.suffix}, gaps: []string{to.target.Address() + "." + to.attribute}}.quoted()
}

// use is a string that may refer to something.
type use struct {
	leaf
	from     *Resource
	argument *draft.Argument
	// holder is the object that the string is a member of.
	holder cty.Value
	rules  []recipe.Reference
}

// rank orders uses by which to keep where a cycle must be broken.
type rank int

const (
	requiredAtTop rank = iota
	optionalAtTop
	nested
)

func (u use) rank() rank {
	switch {
	case u.path != u.argument.Name:
		return nested
	case u.argument.Required:
		return requiredAtTop
	}
	return optionalAtTop
}

// link replaces values that belong to other objects with references, unless that is ambiguous or closes a cycle.
func link(resources []*Resource) {
	exports := map[string][]export{}
	for _, r := range resources {
		if r.SecretID || r.Managed == "" && !r.Draft.Plans() {
			continue
		}
		for _, e := range r.exports() {
			// What the cloud makes for an object that is about to change would be unknown, and so change its users.
			if r.Managed != "" || r.Draft.Clean() || r.configures(e) {
				exports[e.value] = append(exports[e.value], e)
			}
		}
	}
	written := collect.Filter(resources, func(r *Resource) bool { return r.Managed == "" })
	for _, pass := range []rank{requiredAtTop, optionalAtTop, nested} {
		for _, r := range written {
			rules := r.Provider.Recipe.RulesOf(r.Kind.Name).ParsedReferences()
			for _, a := range r.Draft.All {
				if a.Written() && a.Nested == nil && !a.Hidden() && !a.MadeUp {
					use{leaf: leaf{path: a.Dotted}, from: r, argument: a, holder: a.Holder, rules: rules}.linkWithin(a.Value, pass, exports)
				}
			}
		}
	}
	waitForParents(written)
	waitForOthers(written)
}

func (r *Resource) configures(e export) bool {
	return slices.ContainsFunc(r.Draft.All, func(a *draft.Argument) bool {
		return a.Written() && values.Text(a.Value) == e.value && values.DescribePath(a.Path) == e.attribute
	})
}

// linkWithin links those strings of a value that have the rank.
func (u use) linkWithin(value cty.Value, pass rank, exports map[string][]export) {
	if document, encoded, ok := values.Document(value); ok && encoded.RawEquals(value) {
		value = document
	}
	if values.IsEmpty(value) {
		return
	}
	if value.CanIterateElements() {
		for key, member := range value.Elements() {
			inner := u
			if values.IsKeyed(value) {
				inner.path, inner.holder = u.path+"."+key.AsString(), value
			}
			inner.linkWithin(member, pass, exports)
		}
		return
	}
	if value.Type() != cty.String || u.rank() != pass {
		return
	}
	u.text = value.AsString()
	if found, ok := u.resolve(exports); ok && !found.target.reaches(u.from, map[*Resource]bool{}) {
		u.from.addLink(u.argument, u.leaf, found)
	}
}

func (r *Resource) addLink(a *draft.Argument, at leaf, to reference) {
	if r.links == nil {
		r.links = map[*draft.Argument]map[leaf]reference{}
	}
	if r.links[a] == nil {
		r.links[a] = map[leaf]reference{}
	}
	r.links[a][at] = to
	if !slices.Contains(r.uses, to.target) {
		r.uses = append(r.uses, to.target)
	}
}

// resolve finds whose value a string is, or begins with, as in ARN/* or ID:3.
func (u use) resolve(all map[string][]export) (reference, bool) {
	r := u.from
	for end := len(u.text); end > 0; end = strings.LastIndexAny(u.text[:end], "/:") {
		exports := all[u.text[:end]]
		candidates := collect.Filter(exports, func(e export) bool { return e.unique })
		if len(candidates) == 0 && end == len(u.text) {
			candidates = collect.Filter(exports, func(e export) bool {
				return e.resource != r && u.sees(e.resource) && u.names(e.resource) && !r.hasOtherParent(e.resource)
			})
		}
		if len(candidates) == 0 {
			continue
		}
		slices.SortStableFunc(candidates, func(x, y export) int {
			return cmp.Or(
				affinity(r, y.resource)-affinity(r, x.resource),
				collect.TrueFirst(strings.Contains(u.argument.Name, x.attribute), strings.Contains(u.argument.Name, y.attribute)),
				collect.TrueFirst(x.resource.configures(x), y.resource.configures(y)))
		})
		best := candidates[0]
		ambiguous := slices.ContainsFunc(candidates, func(e export) bool {
			return e.resource != best.resource && (best.unique || affinity(r, e.resource) == affinity(r, best.resource))
		})
		return reference{target: best.resource, attribute: best.attribute, suffix: u.text[end:]}, !ambiguous
	}
	return reference{}, false
}

func (u use) sibling(name string) string {
	if u.holder.IsNull() || !u.holder.Type().IsObjectType() || !u.holder.Type().HasAttribute(name) {
		return ""
	}
	return values.Text(u.holder.GetAttr(name))
}

// sees reports whether a name means the target here: through the same provider, and within the same namespace or the like.
func (u use) sees(target *Resource) bool {
	from := u.from
	if from.Provider != target.Provider && (!target.Global || from.Provider.Name != target.Provider.Name) {
		return false
	}
	return !slices.ContainsFunc(from.Provider.Recipe.Within, func(path string) bool {
		own := cmp.Or(u.sibling(path[strings.LastIndex(path, ".")+1:]), from.Values[path])
		return own != "" && target.Values[path] != "" && own != target.Values[path]
	})
}

// names reports whether the string stands where the name of such an object as the target does.
func (u use) names(target *Resource) bool {
	r, a := u.from, u.argument
	rules := collect.Filter(u.rules, func(rule recipe.Reference) bool { return values.EndsIn(u.path, rule.Path) })
	if len(rules) > 0 {
		return slices.ContainsFunc(rules, func(rule recipe.Reference) bool {
			return rule.Path == rules[0].Path && u.sibling(rule.Sibling) == rule.Value && slices.ContainsFunc(rule.Types, func(name string) bool {
				family, ends := strings.CutSuffix(target.Kind.Name, name)
				return ends && (family == "" || strings.HasPrefix(name, "_") && strings.HasPrefix(r.Kind.Name, family) && r.Kind != target.Kind)
			})
		})
	}
	if u.path != a.Dotted {
		return false
	}
	return u.namesParent(target) || suggests(r, a, target)
}

// namesParent reports whether the string is the part of the import ID that a recipe takes from the target.
func (u use) namesParent(target *Resource) bool {
	r := u.from
	isParent := r.Parent == target.Object || (r.Parent == nil || target.Managed != "") && r.Provider.Recipe.Types[r.Kind.Name].HasParent(target.Kind.Name)
	// Where the recipe says what an object is within, another argument has that text by chance.
	byChance := slices.ContainsFunc(r.Provider.Recipe.Within, func(path string) bool { return path != u.path && r.Values[path] == u.text })
	return isParent && !byChance && u.argument.Parent == nil && strings.Contains(r.ImportID, u.text) &&
		!slices.Contains(r.Provider.Recipe.NameTemplates(r.Kind), "{"+u.path+"}")
}

// suggests reports whether an argument's own name says that it holds the name of such an object as the target.
func suggests(r *Resource, a *draft.Argument, target *Resource) bool {
	stem := strings.TrimSuffix(a.Name, "s")
	if (stem == "name" || stem == "id") && a.Parent != nil {
		stem = a.Parent.Name
	}
	for _, ending := range []string{"_name", "_id", "_identifier"} {
		stem = strings.TrimSuffix(stem, ending)
	}
	// One word, such as "cluster" or "group", is too common to count between unrelated types.
	if typename.SharedWords(r.Kind.Name, target.Kind.Name) > 0 && r.Kind != target.Kind && typename.Noun(stem) == typename.Noun(target.Kind.Name) {
		return true
	}
	return strings.Contains(stem, "_") && strings.HasSuffix(target.Kind.Name, "_"+stem) ||
		strings.HasSuffix("_"+stem, "_"+strings.Join(typename.Words(target.Kind.Name), "_"))
}

// hasOtherParent reports whether two objects belong to different ones, within which a name means different things.
func (r *Resource) hasOtherParent(other *Resource) bool {
	return slices.ContainsFunc(r.Draft.Arguments, func(a *draft.Argument) bool {
		theirs := other.Kind.Field(a.Name)
		return typename.Noun(a.Name) == "id" && a.Required && theirs != nil && theirs.Required && values.Text(a.Value) != other.Values[a.Name]
	})
}

// affinity ranks namesakes: the one meant is of a related type and has the same parent.
func affinity(r, target *Resource) int {
	score := typename.SharedWords(r.Kind.Name, target.Kind.Name)
	for _, a := range r.Draft.Arguments {
		if a.Required && values.Text(a.Value) != "" && values.Text(a.Value) == target.Values[a.Name] {
			score++
		}
	}
	return score
}

func (r *Resource) reaches(goal *Resource, visited map[*Resource]bool) bool {
	if r == goal {
		return true
	}
	if visited[r] {
		return false
	}
	visited[r] = true
	return slices.ContainsFunc(r.uses, func(used *Resource) bool { return used.reaches(goal, visited) })
}
