package emit

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/draft"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/scan/typename"
	"terraform.local/nubes/internal/scan/values"
)

// label gives each resource a snake_case label that is unique in its type and not among the taken addresses.
func label(all []*Resource, taken map[string]bool) {
	l := labeller{bases: map[*Resource]string{}, users: map[*Resource][]*Resource{}}
	resources := collect.Filter(all, func(r *Resource) bool { return r.Managed == "" })
	for _, r := range resources {
		for _, used := range r.uses {
			l.users[used] = append(l.users[used], r)
		}
	}
	for _, r := range resources {
		r.label = l.base(r)
	}
	// Namesakes are told apart by where they are.
	for _, where := range []func(*Resource) string{(*Resource).scope, func(r *Resource) string { return r.Provider.Alias }, l.parent} {
		qualify(resources, where)
	}
	wanted := map[string]bool{}
	for _, r := range resources {
		if !unicode.IsLetter(rune(r.label[0])) {
			r.label = typename.Noun(r.Kind.Name) + "_" + r.label
		}
		wanted[r.Address()] = true
	}
	used, next := map[string]bool{}, map[string]int{}
	maps.Copy(used, taken)
	for _, r := range resources {
		// A numbered label must not take one that is another object's own.
		for base, address := r.label, r.Address(); used[r.Address()] || r.label != base && wanted[r.Address()]; next[address]++ {
			r.label = base + "_" + strconv.Itoa(next[address]+2)
		}
		used[r.Address()] = true
	}
}

// qualify puts a name before each label that is also another resource's, if those names differ.
func qualify(resources []*Resource, where func(*Resource) string) {
	places := map[string]map[string]bool{}
	for _, r := range resources {
		if places[r.Address()] == nil {
			places[r.Address()] = map[string]bool{}
		}
		places[r.Address()][where(r)] = true
	}
	for _, r := range resources {
		if place := where(r); len(places[r.Address()]) > 1 && place != "" && !strings.HasPrefix(r.label+"_", place+"_") {
			r.label = shorten(place + "_" + r.label)
		}
	}
}

// scope names the namespace or the like that the object is in.
func (r *Resource) scope() string {
	var names []string
	for _, path := range r.Provider.Recipe.Within {
		names = append(names, r.Values[path])
	}
	return SnakeCase(strings.Join(names, " "))
}

type labeller struct {
	bases map[*Resource]string
	users map[*Resource][]*Resource
}

// machineMade matches the hex digits of an ID.
var machineMade = regexp.MustCompile(`[0-9a-f]{8}`)

// base is an object's own name. If it has none, it is those of the objects that it joins, or else of one that uses it,
// or else a detail.
func (l labeller) base(r *Resource) string {
	if base, ok := l.bases[r]; ok {
		return base
	}
	base := l.ownName(r)
	if base == "" {
		base = l.joined(r, func(parent *Resource) string {
			// A parent that is named after this very object adds nothing.
			if name := l.base(parent); l.named(parent) != "" || name != l.named(r) {
				return name
			}
			return ""
		})
	}
	if base == "" && !r.SecretID {
		base = cmp.Or(SnakeCase(lastPart(r.DisplayName)), SnakeCase(lastPart(r.ImportID)))
		for _, user := range l.users[r] {
			if base == "" || machineMade.MatchString(base) {
				base = cmp.Or(l.named(user), base)
			}
		}
		if machineMade.MatchString(base) {
			base = cmp.Or(SnakeCase(r.hintedDetail()), base)
		}
	}
	l.bases[r] = shorten(cmp.Or(base, typename.Noun(r.Kind.Name)))
	return l.bases[r]
}

// named is what an object can be called by the names that people gave to it or to its parents, if anything.
func (l labeller) named(r *Resource) string {
	if name := l.ownName(r); name != "" {
		return name
	}
	return l.joined(r, l.named)
}

func (l labeller) joined(r *Resource, nameOf func(parent *Resource) string) string {
	var names []string
	for _, parent := range r.parents() {
		if name := nameOf(parent); name != "" {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return joinNames(append(names, l.detail(r)))
}

func (l labeller) ownName(r *Resource) string { return cmp.Or(SnakeCase(r.Label), SnakeCase(r.Name())) }

// Name returns what people call the object, if anything.
func (r *Resource) Name() string {
	for _, template := range r.Provider.Recipe.NameTemplates(r.Kind) {
		name, ok := r.Expand(template)
		// What refers to another object, or holds a document, is not this one's name.
		borrowed := slices.ContainsFunc(r.Draft.Arguments, func(a *draft.Argument) bool {
			return template == "{"+a.Name+"}" && (len(r.links[a]) > 0 || strings.ContainsAny(name, "{\n") && a.Name == typename.Noun(r.Kind.Name))
		})
		if ok && !borrowed && SnakeCase(name) != "" {
			return name
		}
	}
	return ""
}

// detail is what tells a nameless object from its siblings, unless a parent's name says it already.
func (l labeller) detail(r *Resource) string {
	parts := r.idParts()
	if hinted := r.hintedDetail(); hinted != "" {
		parts = []idPart{{value: hinted}}
	}
	var names []string
	for _, part := range parts {
		if !slices.ContainsFunc(r.Draft.Arguments, func(a *draft.Argument) bool { return r.linked(a, part.value) != nil }) {
			names = append(names, lastPart(part.value))
		}
	}
	return SnakeCase(strings.Join(names, " "))
}

func (r *Resource) hintedDetail() string {
	return recipe.ExpandFirst(r.Provider.Recipe.Types[r.Kind.Name].Details, r.Value)
}

// lastPart drops what all names such as arn:aws:iam::123456789012:policy/read have in common.
func lastPart(name string) string {
	if parts := strings.Split(name, ":"); len(parts) > 3 && !slices.Contains(parts[:2], "") && unicode.IsLetter(rune(name[0])) {
		return parts[len(parts)-1]
	}
	return name
}

func (r *Resource) linked(a *draft.Argument, text string) *Resource {
	return r.links[a][leaf{a.Dotted, text}].target
}

// parents returns up to two objects that the arguments refer to: required ones and close kin first.
func (r *Resource) parents() []*Resource {
	target := func(a *draft.Argument) *Resource { return r.linked(a, values.Text(a.Value)) }
	arguments := collect.Filter(r.Draft.Arguments, func(a *draft.Argument) bool { return target(a) != nil })
	// An import ID of several parts says which of them matter.
	parts := r.idParts()
	if inID := collect.Filter(arguments, func(a *draft.Argument) bool {
		return slices.ContainsFunc(parts, func(part idPart) bool { return part.argument == a.Name })
	}); len(inID) > 0 && len(parts) > 1 {
		arguments = inID
	}
	slices.SortStableFunc(arguments, func(a, b *draft.Argument) int {
		return cmp.Or(collect.TrueFirst(a.Required, b.Required), typename.SharedWords(r.Kind.Name, target(b).Kind.Name)-typename.SharedWords(r.Kind.Name, target(a).Kind.Name))
	})
	var parents []*Resource
	for _, a := range arguments[:min(len(arguments), 2)] {
		parents = append(parents, target(a))
	}
	return parents
}

func (l labeller) parent(r *Resource) string {
	if parents := r.parents(); len(parents) > 0 {
		return l.base(parents[0])
	}
	return ""
}
