package scan

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"terraform.local/nubes/internal/plugin"
)

const maxLabelLength = 64

// nameTemplates returns where an object of a type may keep its name, the best place first.
func (h *hints) nameTemplates(kind *plugin.Resource) []string {
	word := noun(kind.Name)
	return slices.Concat(h.Types[kind.Name].Names, h.Names, []string{"{name}", "{" + word + "_name}", "{" + word + "}", "{display_name}", "{identifier}"})
}

// label gives each object a snake_case label that is unique in its type and not among the taken addresses.
func label(objects []*object, hints *hints, taken map[string]bool) {
	l := labeller{hints: hints, bases: map[*object]string{}}
	// Namesakes are told apart by their parents, where these differ.
	parentsOf := map[string]map[string]bool{}
	for _, o := range objects {
		if o.label = l.base(o); parentsOf[o.address()] == nil {
			parentsOf[o.address()] = map[string]bool{}
		}
		parentsOf[o.address()][l.parent(o)] = true
	}
	wanted := map[string]bool{}
	for _, o := range objects {
		if parent := l.parent(o); len(parentsOf[o.address()]) > 1 && !strings.HasPrefix(o.label, parent) {
			o.label = shorten(parent + "_" + o.label)
		}
		if !unicode.IsLetter(rune(o.label[0])) {
			o.label = noun(o.kind.Name) + "_" + o.label
		}
		wanted[o.address()] = true
	}
	used := map[string]bool{}
	maps.Copy(used, taken)
	for _, o := range objects {
		// A numbered label must not take one that is another object's own.
		for base, n := o.label, 2; used[o.address()] || o.label != base && wanted[o.address()]; n++ {
			o.label = base + "_" + strconv.Itoa(n)
		}
		used[o.address()] = true
	}
}

type labeller struct {
	hints *hints
	bases map[*object]string
}

// base is an object's own name or, if it has none, those of the objects that it joins.
func (l labeller) base(o *object) string {
	if base, ok := l.bases[o]; ok {
		return base
	}
	parents := l.parents(o)
	base := l.ownName(o)
	if base == "" && len(parents) > 0 {
		base = joinNames(append(parents, l.detail(o)))
	}
	if base == "" && !o.secretID {
		base = cmp.Or(snakeCase(lastPart(o.displayName)), snakeCase(lastPart(o.importID)))
	}
	l.bases[o] = shorten(cmp.Or(base, noun(o.kind.Name)))
	return l.bases[o]
}

func (l labeller) ownName(o *object) string {
	for _, template := range l.hints.nameTemplates(o.kind) {
		name, ok := o.expand(template)
		// What refers to another object, or holds a document, is not this one's name.
		borrowed := slices.ContainsFunc(o.draft.arguments, func(a *argument) bool {
			return template == "{"+a.Name+"}" && (len(a.links) > 0 || strings.ContainsAny(name, "{\n") && a.Name == noun(o.kind.Name))
		})
		if ok && !borrowed && snakeCase(name) != "" {
			return snakeCase(name)
		}
	}
	return ""
}

// detail is what tells a nameless object from its siblings, unless a parent's name says it already.
func (l labeller) detail(o *object) string {
	parts := o.idParts()
	if hinted := o.expandFirst(l.hints.Types[o.kind.Name].Details); hinted != "" {
		parts = []idPart{{value: hinted}}
	}
	var names []string
	for _, part := range parts {
		if !slices.ContainsFunc(o.draft.arguments, func(a *argument) bool { return a.links[part.value].target != nil }) {
			names = append(names, lastPart(part.value))
		}
	}
	return snakeCase(strings.Join(names, " "))
}

// lastPart drops what all names such as arn:aws:iam::123456789012:policy/read have in common.
func lastPart(name string) string {
	if parts := strings.Split(name, ":"); len(parts) > 3 && !slices.Contains(parts[:2], "") && unicode.IsLetter(rune(name[0])) {
		return parts[len(parts)-1]
	}
	return name
}

// parents returns the names of up to two objects that the arguments refer to: required ones and close kin first.
func (l labeller) parents(o *object) []string {
	target := func(a *argument) *object { return a.links[text(a.value)].target }
	arguments := filter(o.draft.arguments, func(a *argument) bool { return target(a) != nil && a.document == nil })
	// An import ID of several parts says which of them matter.
	parts := o.idParts()
	if inID := filter(arguments, func(a *argument) bool {
		return slices.ContainsFunc(parts, func(part idPart) bool { return part.argument == a.Name })
	}); len(inID) > 0 && len(parts) > 1 {
		arguments = inID
	}
	slices.SortStableFunc(arguments, func(a, b *argument) int {
		return cmp.Or(first(a.Required, b.Required), kinship(o.kind.Name, target(b).kind.Name)-kinship(o.kind.Name, target(a).kind.Name))
	})
	var names []string
	for _, a := range arguments[:min(len(arguments), 2)] {
		names = append(names, l.base(target(a)))
	}
	return names
}

func (l labeller) parent(o *object) string { return append(l.parents(o), "")[0] }

// joinNames says a shared beginning once: shop_api and shop_read give shop_api_read.
func joinNames(names []string) string {
	lead := strings.Split(names[0], "_")
	joined := slices.Clone(lead)
	for _, name := range names[1:] {
		parts, shared := strings.Split(name, "_"), 0
		for shared < len(parts) && shared < len(lead) && parts[shared] == lead[shared] {
			shared++
		}
		joined = append(joined, parts[shared:]...)
	}
	return strings.Trim(strings.Join(joined, "_"), "_")
}

// shorten cuts between words, if there are any.
func shorten(label string) string {
	if len(label) <= maxLabelLength {
		return label
	}
	if end := strings.LastIndex(label[:maxLabelLength+1], "_"); end > 0 {
		return label[:end]
	}
	return label[:maxLabelLength]
}

var (
	wordBoundary = regexp.MustCompile(`(\p{Ll}{2})(\p{Lu})`)
	notInLabel   = regexp.MustCompile(`[^a-z0-9]+`)
	toLatin      = strings.NewReplacer(
		"а", "a", "б", "b", "в", "v", "г", "g", "д", "d", "е", "e", "ё", "e", "ж", "zh", "з", "z", "и", "i", "й", "y",
		"к", "k", "л", "l", "м", "m", "н", "n", "о", "o", "п", "p", "р", "r", "с", "s", "т", "t", "у", "u", "ф", "f",
		"х", "kh", "ц", "ts", "ч", "ch", "ш", "sh", "щ", "shch", "ъ", "", "ы", "y", "ь", "", "э", "e", "ю", "yu", "я", "ya",
		"і", "i", "ї", "yi", "є", "ye", "ґ", "g", "ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i")
)

// snakeCase spells a name in ASCII. It is empty for one in a script that has no plain Latin spelling.
func snakeCase(name string) string {
	name = toLatin.Replace(strings.ToLower(wordBoundary.ReplaceAllString(name, "${1}_$2")))
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(name))
	return strings.Trim(notInLabel.ReplaceAllString(name, "_"), "_")
}
