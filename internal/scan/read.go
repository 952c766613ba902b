package scan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
)

const (
	// separators are what providers join the parts of an import ID with.
	separators = "/,:_|"
	// maxIDParts bounds the guesses, whose number grows with its factorial.
	maxIDParts = 3
	// scouts is how many objects of a type are searched for the form of its ID before guessing stops.
	scouts = 3
)

var errVanished = errors.New("it was listed, but the provider then finds no such object")

// readByID reads an object whose import ID the user gave.
func (s *scanner) readByID(ctx context.Context, o *object) {
	for _, id := range append([]string{o.importID}, s.rewrites(o.importID)...) {
		remote, err := s.provider.ImportByID(ctx, o.kind, id)
		if err == nil {
			o.adopt(id, remote)
			return
		}
		if o.failure == nil {
			o.failure = err
		}
	}
}

// readListed reads objects of one type. A list yields identities, which OpenTofu cannot import by, so each needs an
// ID as well. The first objects are searched one by one, and the form that works is tried first on the rest.
func (s *scanner) readListed(ctx context.Context, objects []*object) {
	var learned []string
	for tried := 0; len(objects) > 0 && len(learned) == 0 && tried < scouts; objects = objects[1:] {
		if form := s.readWithProof(ctx, objects[0], nil, true); form != "" {
			learned = append(learned, form)
		} else if !errors.Is(objects[0].failure, errVanished) {
			tried++
		}
	}
	each(s.Parallelism, objects, func(o *object) { s.readWithProof(ctx, o, learned, len(learned) > 0) })
}

// readWithProof finds an ID whose import yields the listed object, and returns the template that it came from.
func (s *scanner) readWithProof(ctx context.Context, o *object, learned []string, guess bool) string {
	defer s.advance(0)
	search := idSearch{scanner: s, object: o, imported: map[string]*plugin.Object{}}
	likely := likelyForms(learned, s.hints.Types[o.kind.Name].ImportIDs)
	parts := identityParts(o)
	if len(parts) == 1 {
		likely = append(likely, parts...)
	}
	if form := search.try(ctx, likely); form != "" {
		return form
	}

	// The state has what the identity lacks, and spells the identity as a read does.
	byIdentity, err := s.provider.ImportByIdentity(ctx, o.kind, o.identity)
	if errors.Is(err, plugin.ErrNotFound) {
		o.failure = errVanished
		return ""
	}
	if err == nil {
		flatten(o.values, &o.kind.Schema, byIdentity.State, "")
		if !byIdentity.Identity.IsNull() {
			o.identity = byIdentity.Identity
		}
	}
	forms := slices.Concat(likely, []string{"{id}"})
	if guess {
		forms = slices.Concat(forms, joins(parts), []string{"{arn}", "{name}"}, joins(requiredParts(o.kind)))
	}
	if form := search.try(ctx, forms); form != "" {
		return form
	}
	switch {
	case err != nil:
		o.failure = err
	case s.installed.importsByIdentity:
		o.adopt("", byIdentity)
	default:
		// What was read still tells whether the object is wanted at all.
		o.remote = byIdentity
		o.failure = errors.New("no import ID that works was found, and importing by identity needs Terraform 1.12 or later; " +
			"give the ID with --ids, or scan with --cli terraform")
	}
	return ""
}

// likelyForms keeps the hinted forms in their order, the most specific first: one that suited another object may be
// too short for this one, and a provider can search long for an ID that fits several.
func likelyForms(learned, hinted []string) []string {
	guessed := slices.DeleteFunc(slices.Clone(learned), func(form string) bool { return slices.Contains(hinted, form) })
	return append(guessed, hinted...)
}

// idSearch tries import IDs on one object, each at most once.
type idSearch struct {
	*scanner
	object   *object
	imported map[string]*plugin.Object
}

func (s idSearch) try(ctx context.Context, forms []string) string {
	o := s.object
	for _, form := range forms {
		id, ok := o.expand(form)
		if !ok {
			continue
		}
		for i, candidate := range append([]string{id}, s.rewrites(id)...) {
			remote, tried := s.imported[candidate]
			if !tried {
				// Most guesses fail, and their errors say nothing of the object.
				remote, _ = s.provider.ImportByID(ctx, o.kind, candidate)
				s.imported[candidate] = remote
			}
			if rewritten := i > 0; remote != nil && (rewritten || o.is(remote)) {
				respelled := !rewritten && !remote.Identity.RawEquals(o.identity)
				if o.adopt(candidate, remote); respelled {
					s.respell(ctx, form)
				}
				return form
			}
		}
	}
	return ""
}

// respell prefers the ID as the state spells it, which is the one that people know.
func (s idSearch) respell(ctx context.Context, form string) {
	o := s.object
	if id, ok := o.expand(form); ok && id != o.importID {
		if remote, err := s.provider.ImportByID(ctx, o.kind, id); err == nil && remote.Identity.RawEquals(o.identity) {
			o.adopt(id, remote)
		}
	}
}

// is reports whether an import yielded this very object.
func (o *object) is(remote *plugin.Object) bool {
	want, got := identityValues(o.identity), identityValues(remote.Identity)
	if remote.Identity.IsNull() {
		flatten(got, &o.kind.Schema, remote.State, "")
	}
	return !slices.ContainsFunc(o.kind.Identity.Fields, func(field *plugin.Field) bool {
		// An optional part that the list leaves out may be one that the provider fills in, such as an account.
		return want[field.Name] != "" && canonical(want[field.Name]) != canonical(got[field.Name])
	})
}

// canonical evens out how a list and a read may spell one name: a DNS name is listed with its final dot and its
// wildcard escaped, and read without.
func canonical(name string) string {
	return strings.ReplaceAll(strings.TrimSuffix(name, "."), `\052`, "*")
}

func (o *object) adopt(id string, remote *plugin.Object) {
	o.importID, o.remote, o.failure = id, remote, nil
	if id != "" && !remote.Identity.IsNull() {
		o.identity = remote.Identity
	}
	o.values = identityValues(o.identity)
	secrets := flatten(o.values, &o.kind.Schema, remote.State, "")
	// An ID that the schema shows in the open elsewhere is no secret, even if a secret happens to equal it.
	o.secretID = o.secretID || slices.Contains(secrets, id) && !slices.Contains(slices.Collect(maps.Values(o.values)), id)
}

func (s *scanner) rewrites(id string) []string {
	lookup := func(path string) string {
		if name, ok := strings.CutPrefix(path, "env."); ok {
			return os.Getenv(name)
		}
		return s.settings.values[strings.TrimPrefix(path, "provider.")]
	}
	var ids []string
	for _, rule := range s.hints.Rewrites {
		for _, template := range rule.To {
			if to, ok := expand(template, lookup); ok && rule.From.MatchString(id) {
				ids = append(ids, rule.From.ReplaceAllString(id, to))
				break
			}
		}
	}
	return ids
}

// identityParts returns templates for the parts of the identity that an ID would hold. An optional part counts if it
// is set and can be configured on the object alone, unlike an account or a region.
func identityParts(o *object) []string {
	var parts []string
	for _, field := range o.kind.Identity.Fields {
		own := o.kind.Field(field.Name)
		if field.Required || o.values[field.Name] != "" && own != nil && !own.Computed {
			parts = append(parts, "{"+field.Name+"}")
		}
	}
	return parts
}

func requiredParts(kind *plugin.Resource) []string {
	var parts []string
	for _, field := range kind.Fields {
		if field.Required && field.Type == cty.String && !field.Sensitive {
			parts = append(parts, fmt.Sprintf("{%s}", field.Name))
		}
	}
	return parts
}

// joins returns the parts in every order, with every separator.
func joins(parts []string) []string {
	if len(parts) == 0 || len(parts) > maxIDParts {
		return nil
	}
	var forms []string
	for _, separator := range separators {
		for _, order := range permutations(parts) {
			forms = append(forms, strings.Join(order, string(separator)))
		}
	}
	return forms
}

func permutations(items []string) [][]string {
	if len(items) <= 1 {
		return [][]string{items}
	}
	var all [][]string
	for i, first := range items {
		for _, rest := range permutations(slices.Concat(items[:i], items[i+1:])) {
			all = append(all, append([]string{first}, rest...))
		}
	}
	return all
}

// idPart is a value of an argument that the import ID is made of.
type idPart struct {
	argument, value string
	offset          int
}

// idParts returns them in the order of the ID.
func (o *object) idParts() []idPart {
	if o.secretID {
		return nil
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune(separators, r) }
	bounded := func(text string) string { return " " + strings.Join(strings.FieldsFunc(text, isSeparator), " ") + " " }
	var parts []idPart
	for _, a := range o.draft.arguments {
		if !a.written() || a.hidden() || a.Nested != nil || a.Type.IsMapType() {
			continue
		}
		for _, value := range stringsIn(a.content()) {
			offset := strings.Index(bounded(o.importID), bounded(value))
			if offset >= 0 && !slices.ContainsFunc(parts, func(part idPart) bool { return part.value == value }) {
				parts = append(parts, idPart{argument: a.Name, value: value, offset: offset})
			}
		}
	}
	slices.SortStableFunc(parts, func(a, b idPart) int { return a.offset - b.offset })
	return parts
}
