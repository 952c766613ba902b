package discover

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/scan/values"
)

const (
	// Separators are what providers join the parts of an import ID with.
	Separators = "/,:_|"
	// maxIDParts bounds the guesses, whose number grows with its factorial.
	maxIDParts = 3
	// maxSearched is how many objects of a type are searched for the form of its ID before guessing stops.
	maxSearched = 3
)

// readListed reads objects of one type. A list yields identities, which OpenTofu cannot import by, so each needs an
// ID as well. The first objects are searched one by one, and the form that works is tried first on the rest.
func (f *Finder) readListed(ctx context.Context, objects []*Object) {
	var learned []string
	for tried := 0; len(objects) > 0 && len(learned) == 0 && tried < maxSearched; objects = objects[1:] {
		if form := f.readWithProof(ctx, objects[0], nil, true); form != "" {
			learned = append(learned, form)
		} else if !errors.Is(objects[0].Failure, ErrVanished) {
			tried++
		}
	}
	collect.Each(f.Parallelism, objects, func(o *Object) { f.readWithProof(ctx, o, learned, len(learned) > 0) })
}

// readWithProof finds an ID whose import yields the listed object, and returns the template that it came from.
func (f *Finder) readWithProof(ctx context.Context, o *Object, learned []string, guess bool) string {
	defer f.Progress()
	search := idSearch{Finder: f, object: o, imported: map[string]*plugin.Object{}}
	likely := likelyForms(learned, f.Recipe.Types[o.Kind.Name].ImportIDs)
	parts := identityParts(o)
	if len(parts) == 1 {
		likely = append(likely, parts...)
	}
	if form := search.try(ctx, likely); form != "" {
		return form
	}

	// The state has what the identity lacks, and spells the identity as a read does.
	byIdentity, err := f.Provider.ImportByIdentity(ctx, o.Kind, o.Identity)
	if errors.Is(err, plugin.ErrNotFound) {
		o.Failure = ErrVanished
		return ""
	}
	if err == nil {
		values.Flatten(o.Values, &o.Kind.Schema, byIdentity.State, "")
		if !byIdentity.Identity.IsNull() {
			o.Identity = byIdentity.Identity
		}
	}
	forms := slices.Concat(likely, []string{"{id}"})
	if guess {
		forms = slices.Concat(forms, joins(parts), []string{"{arn}", "{name}"}, joins(requiredParts(o.Kind)))
	}
	if form := search.try(ctx, forms); form != "" {
		return form
	}
	switch {
	case err != nil:
		o.Failure = err
	case f.ImportsByIdentity:
		o.Adopt("", byIdentity)
	default:
		// What was read still tells whether the object is wanted at all.
		o.Remote = byIdentity
		o.Failure = errors.New("no import ID that works was found, and importing by identity needs Terraform 1.12 or later; " +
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
	*Finder
	object   *Object
	imported map[string]*plugin.Object
}

func (f idSearch) try(ctx context.Context, forms []string) string {
	o := f.object
	for _, form := range forms {
		id, ok := o.Expand(form)
		if !ok {
			continue
		}
		for i, candidate := range append([]string{id}, f.rewrites(id)...) {
			remote, tried := f.imported[candidate]
			if !tried {
				// Most guesses fail, and their errors say nothing of the object.
				remote, _ = f.Provider.ImportByID(ctx, o.Kind, candidate)
				f.imported[candidate] = remote
			}
			if rewritten := i > 0; remote != nil && (rewritten || o.is(remote)) {
				respelled := !rewritten && !remote.Identity.RawEquals(o.Identity)
				o.Adopt(candidate, remote)
				if respelled {
					f.respell(ctx, form)
				}
				return form
			}
		}
	}
	return ""
}

// respell prefers the ID as the state spells it, which is the one that people know.
func (f idSearch) respell(ctx context.Context, form string) {
	o := f.object
	if id, ok := o.Expand(form); ok && id != o.ImportID {
		if remote, err := f.Provider.ImportByID(ctx, o.Kind, id); err == nil && remote.Identity.RawEquals(o.Identity) {
			o.Adopt(id, remote)
		}
	}
}

// is reports whether an import yielded this very object.
func (o *Object) is(remote *plugin.Object) bool {
	want, got := values.Members(o.Identity), values.Members(remote.Identity)
	if remote.Identity.IsNull() {
		values.Flatten(got, &o.Kind.Schema, remote.State, "")
	}
	return !slices.ContainsFunc(o.Kind.Identity.Fields, func(field *plugin.Field) bool {
		// An optional part that the list leaves out may be one that the provider fills in, such as an account.
		return want[field.Name] != "" && canonical(want[field.Name]) != canonical(got[field.Name])
	})
}

// canonical evens out how a list and a read may spell one name: a DNS name is listed with its final dot and its
// wildcard escaped, and read without.
func canonical(name string) string {
	return strings.ReplaceAll(strings.TrimSuffix(name, "."), `\052`, "*")
}

func (f *Finder) rewrites(id string) []string {
	var ids []string
	for _, rule := range f.Recipe.Rewrites {
		for _, template := range rule.To {
			if to, missing := recipe.Expand(template, f.lookupIn(&Object{})); missing == "" && rule.From.MatchString(id) {
				ids = append(ids, rule.From.ReplaceAllString(id, to))
				break
			}
		}
	}
	return ids
}

// identityParts returns templates for the parts of the identity that an ID would hold. An optional part counts if it
// is set and can be configured on the object alone, unlike an account or a region.
func identityParts(o *Object) []string {
	var parts []string
	for _, field := range o.Kind.Identity.Fields {
		own := o.Kind.Field(field.Name)
		if field.Required || o.Values[field.Name] != "" && own != nil && !own.Computed {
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
	for _, separator := range Separators {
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
