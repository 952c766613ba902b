package scan

import (
	"errors"
	"slices"
	"strings"

	"terraform.local/nubes/internal/scan/discover"
	"terraform.local/nubes/internal/scan/draft"
	"terraform.local/nubes/internal/scan/emit"
	"terraform.local/nubes/internal/scan/values"
)

// narrow returns the resources to write, and the objects that have an owner in code: these and the ones already
// managed. Whatever it leaves out goes to the report.
func (s *session) narrow(found []*discover.Object) (kept []*emit.Resource, owned []*discover.Object) {
	earlier := map[string][]*emit.Resource{}
	for _, r := range s.module.Resources {
		earlier[r.Kind.Name+" "+r.Key()] = append(earlier[r.Kind.Name+" "+r.Key()], r)
	}
	seen := map[string]*discover.Object{}
	// A type that an object had to be imported as may have found it too.
	for _, o := range slices.CompactFunc(found, func(a, b *discover.Object) bool { return a.Kind.Name == b.Kind.Name && a.Key() == b.Key() }) {
		r := &emit.Resource{Object: o, Provider: s.code, Global: s.partitioned()}
		if reason := s.unwanted(o); reason != "" {
			s.skipped(finding(r, reason))
			continue
		}
		if address := s.managedAs(r); address != "" {
			s.skipped(finding(r, "already managed as "+address))
			owned = append(owned, o)
			continue
		}
		if errors.Is(o.Failure, discover.ErrVanished) {
			s.skipped(finding(r, o.Failure.Error()))
			continue
		} else if o.Failure != nil {
			s.unresolved(finding(r, "could not be read: "+r.Redact(o.Failure.Error())))
			continue
		}
		identity := o.Kind.Name + " " + values.DescribeIdentity(o.Identity)
		if o.Identity.IsNull() {
			identity += values.Describe(o.Remote.State)
		}
		if same := seen[identity]; same != nil {
			s.skipped(finding(r, "the same object as "+same.ShownID()))
			continue
		}
		seen[identity], owned, r.Draft = o, append(owned, o), draft.New(o.Kind, o.Remote)
		if same := s.sameInEarlierTarget(r, earlier[o.Kind.Name+" "+o.Key()]); same != nil {
			same.Global = true
		} else {
			kept = append(kept, r)
		}
	}
	return kept, owned
}

// unwanted returns why an object is left out by the flags or by the recipe, or nothing.
func (s *session) unwanted(o *discover.Object) string {
	if !s.matches(o) {
		return "its name does not match --match"
	}
	if o.Skipped != "" {
		return o.Skipped
	}
	for _, c := range s.where {
		if o.Remote != nil && !c.holds(o.Remote.State) {
			return "its " + c.path + " is ruled out by --where"
		}
	}
	return ""
}

func (s *session) matches(o *discover.Object) bool {
	if s.Match == nil {
		return true
	}
	names := []string{o.DisplayName, o.ImportID}
	for _, template := range s.recipe.NameTemplates(o.Kind) {
		name, _ := o.Expand(template)
		names = append(names, name)
	}
	return slices.ContainsFunc(names, func(name string) bool { return name != "" && s.Match.MatchString(name) })
}

// partitioned reports whether the values of --each are parts of one cloud, whose objects each say which they are in.
func (s *session) partitioned() bool { return slices.Contains(s.recipe.Within, s.target.eachKey) }

// sameInEarlierTarget returns the same object as an earlier target saw it. The same state alone proves nothing: two servers may
// each have a role of one name.
func (s *session) sameInEarlierTarget(r *emit.Resource, namesakes []*emit.Resource) *emit.Resource {
	for _, other := range namesakes {
		if other.Managed == "" && other.Remote.State.RawEquals(r.Remote.State) && (s.partitioned() || r.HasUniqueValue()) {
			return other
		}
	}
	return nil
}

// ownership is an object's attribute, as TYPE.ATTRIBUTE, and the ID in it.
type ownership struct{ attribute, id string }

func (s *session) indexOwners(owned []*discover.Object) map[ownership]bool {
	attributes := map[string][]string{}
	for _, t := range s.recipe.Types {
		for _, owner := range t.Owners {
			typeName, attribute, _ := strings.Cut(owner, ".")
			attributes[typeName] = append(attributes[typeName], attribute)
		}
	}
	owners := map[ownership]bool{}
	for _, o := range owned {
		for _, attribute := range attributes[o.Kind.Name] {
			owners[ownership{o.Kind.Name + "." + attribute, o.Values[attribute]}] = true
		}
	}
	return owners
}

// preferences adds to the recipe's the arguments that another resource manages, so that each thing has one owner.
func (s *session) preferences(o *discover.Object, owners map[ownership]bool) draft.Preferences {
	t, rules := s.recipe.Types[o.Kind.Name], s.recipe.RulesOf(o.Kind.Name)
	for argument, owner := range t.Owners {
		if owners[ownership{owner, o.Values["id"]}] {
			rules.Omit = append(rules.Omit, argument)
		}
	}
	return draft.Preferences{
		Omit: rules.Omit, OmitIf: rules.OmitIf, KeepZeros: s.recipe.KeepZeros, Fill: t.Fill, Hazards: rules.Hazards, MaybeUnset: o.MaybeUnset,
		Keep: s.recipe.Within, Stored: o.Stored,
	}
}
