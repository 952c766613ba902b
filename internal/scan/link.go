package scan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// minIDLength keeps short IDs, such as a counter's, from being taken for references wherever they occur.
const minIDLength = 8

// reference is an attribute of another object, and what follows it in a string.
type reference struct {
	target            *object
	attribute, suffix string
}

// export is a value that others may refer to. The cloud makes a unique one; a name is chosen, and may be anything's.
type export struct {
	object    *object
	attribute string
	unique    bool
}

type linker struct {
	hints   *hints
	exports map[string][]export
}

// link replaces values that belong to other objects with references, unless that is ambiguous or closes a cycle.
func link(objects []*object, hints *hints) {
	l := linker{hints: hints, exports: map[string][]export{}}
	for _, o := range objects {
		// The values of an object that is about to change would be unknown, and so change those that use them.
		if o.draft.verdict.clean() && !o.secretID {
			l.addExports(o)
		}
	}
	// Where a cycle must be broken, the reference to keep is the plain one at the top.
	for _, plain := range []bool{true, false} {
		for _, o := range objects {
			for _, a := range o.draft.all {
				if a.written() && a.Nested == nil && !a.hidden() && !a.madeUp && plain == (a.parent == nil && a.document == nil && !a.Type.IsMapType()) {
					l.linkArgument(o, a)
				}
			}
		}
	}
}

func (l linker) addExports(o *object) {
	word := noun(o.kind.Name)
	attributes := slices.Concat([]string{"arn", "url", word, word + "_name", "name", "id", word + "_id"}, l.hints.Types[o.kind.Name].Exports)
	for _, field := range o.kind.Identity.Fields {
		if field.Required {
			attributes = append(attributes, field.Name)
		}
	}
	for _, template := range l.hints.nameTemplates(o.kind) {
		attributes = append(attributes, strings.Trim(template, "{}"))
	}
	if parts := o.idParts(); len(parts) > 0 {
		// A child's ID ends in its name.
		attributes = append(attributes, parts[len(parts)-1].argument)
	}
	var chosen []string
	for _, a := range o.draft.arguments {
		if a.written() {
			chosen = append(chosen, text(a.value))
		}
	}
	for _, attribute := range attributes {
		field, value := o.kind.Field(attribute), o.values[attribute]
		if field == nil || field.Sensitive || field.Deprecated || field.Type != cty.String || value == "" {
			continue
		}
		unique := field.Computed && !slices.Contains(chosen, value) && len(value) >= minIDLength && strings.ContainsAny(value, "0123456789:/.")
		l.exports[value] = append(l.exports[value], export{object: o, attribute: attribute, unique: unique})
	}
}

func (l linker) linkArgument(o *object, a *argument) {
	for _, content := range stringsIn(a.content()) {
		found, ok := l.resolve(o, a, content)
		if !ok || found.target.reaches(o, map[*object]bool{}) {
			continue
		}
		if a.links == nil {
			a.links = map[string]reference{}
		}
		if a.links[content] = found; !slices.Contains(o.uses, found.target) {
			o.uses = append(o.uses, found.target)
		}
	}
}

// resolve finds whose value a string is, or begins with, as in ARN/* or ID:3.
func (l linker) resolve(o *object, a *argument, content string) (reference, bool) {
	for end := len(content); end > 0; end = strings.LastIndexAny(content[:end], "/:") {
		exports := l.exports[content[:end]]
		candidates := filter(exports, func(e export) bool { return e.unique })
		if len(candidates) == 0 && end == len(content) && a.document == nil && !a.Type.IsMapType() {
			candidates = filter(exports, func(e export) bool { return e.object != o && l.names(o, a, e.object) && !o.hasOtherParent(e.object) })
		}
		if len(candidates) == 0 {
			continue
		}
		slices.SortStableFunc(candidates, func(x, y export) int {
			return cmp.Or(
				affinity(o, y.object)-affinity(o, x.object),
				first(strings.Contains(a.Name, x.attribute), strings.Contains(a.Name, y.attribute)))
		})
		best := candidates[0]
		ambiguous := slices.ContainsFunc(candidates, func(e export) bool {
			return e.object != best.object && (best.unique || affinity(o, e.object) == affinity(o, best.object))
		})
		return reference{target: best.object, attribute: best.attribute, suffix: content[end:]}, !ambiguous
	}
	return reference{}, false
}

// names reports whether an argument's name says that it holds the name of such an object as the target.
func (l linker) names(o *object, a *argument, target *object) bool {
	if ending, ok := l.hints.References[a.Name]; ok {
		family, ends := strings.CutSuffix(target.kind.Name, ending)
		return ends && strings.HasPrefix(o.kind.Name, family) && o.kind != target.kind
	}
	stem := strings.TrimSuffix(a.Name, "s")
	if (stem == "name" || stem == "id") && a.parent != nil {
		stem = a.parent.Name
	}
	for _, ending := range []string{"_name", "_id", "_identifier"} {
		stem = strings.TrimSuffix(stem, ending)
	}
	// One word, such as "cluster" or "group", is too common to count between unrelated types.
	if kinship(o.kind.Name, target.kind.Name) > 0 && o.kind != target.kind && noun(stem) == noun(target.kind.Name) {
		return true
	}
	return strings.Contains(stem, "_") && strings.HasSuffix(target.kind.Name, "_"+stem) ||
		strings.HasSuffix("_"+stem, "_"+strings.Join(words(target.kind.Name), "_"))
}

// hasOtherParent reports whether two objects belong to different ones, within which a name means different things.
func (o *object) hasOtherParent(other *object) bool {
	return slices.ContainsFunc(o.draft.arguments, func(a *argument) bool {
		theirs := other.kind.Field(a.Name)
		return noun(a.Name) == "id" && a.Required && theirs != nil && theirs.Required && text(a.value) != other.values[a.Name]
	})
}

// affinity ranks namesakes: the one meant is of a related type and has the same parent.
func affinity(o, target *object) int {
	score := kinship(o.kind.Name, target.kind.Name)
	for _, a := range o.draft.arguments {
		if a.Required && text(a.value) != "" && text(a.value) == target.values[a.Name] {
			score++
		}
	}
	return score
}

func (o *object) reaches(goal *object, visited map[*object]bool) bool {
	if o == goal {
		return true
	}
	if visited[o] {
		return false
	}
	visited[o] = true
	return slices.ContainsFunc(o.uses, func(used *object) bool { return used.reaches(goal, visited) })
}
