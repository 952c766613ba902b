package scan

import (
	"errors"
	"slices"
	"strings"
)

// narrow returns the objects to write, and those that have an owner in code: these and the ones already managed.
// Whatever it leaves out goes to the report.
func (s *scanner) narrow(found []*object) (kept []*object, owners map[string][]*object) {
	owners = map[string][]*object{}
	seen := map[string]*object{}
	byType := map[string][]*object{}
	for _, o := range found {
		byType[o.kind.Name] = append(byType[o.kind.Name], o)
	}
	for _, o := range found {
		identity := o.kind.Name + " " + describeIdentity(o.identity)
		if o.identity.IsNull() && o.remote != nil {
			identity += renderPlain(o.remote.State)
		}
		address, cloudMade := s.managed.find(o), s.cloudMade(o, byType)
		switch {
		case !s.matches(o):
			s.skipped(o.finding("its name does not match --match"))
		case cloudMade != "":
			s.skipped(o.finding(cloudMade))
		case address != "":
			s.skipped(o.finding("already managed as " + address))
			owners[o.kind.Name] = append(owners[o.kind.Name], o)
		case errors.Is(o.failure, errVanished):
			s.skipped(o.finding(o.failure.Error()))
		case o.failure != nil:
			s.unresolved(o.finding("could not be read: " + o.failure.Error()))
		case seen[identity] != nil:
			s.skipped(o.finding("the same object as " + seen[identity].finding("").ID))
		default:
			seen[identity] = o
			kept, owners[o.kind.Name] = append(kept, o), append(owners[o.kind.Name], o)
		}
	}
	return kept, owners
}

func (s *scanner) matches(o *object) bool {
	if s.Match == nil {
		return true
	}
	names := []string{o.displayName, o.importID}
	for _, template := range s.hints.nameTemplates(o.kind) {
		names = append(names, o.expandFirst([]string{template}))
	}
	return slices.ContainsFunc(names, func(name string) bool { return name != "" && s.Match.MatchString(name) })
}

// cloudMade returns why an object is not the user's to manage, or nothing.
func (s *scanner) cloudMade(o *object, byType map[string][]*object) string {
	for _, rule := range s.hints.Types[o.kind.Name].Skip {
		applies := true
		for path, pattern := range rule.When {
			// Of an object that could not be read, a missing value proves nothing.
			applies = applies && pattern.MatchString(o.values[path]) && (o.remote != nil || o.values[path] != "")
		}
		holds := func(whole *object) bool { return o.shares(whole, rule.Same) }
		if applies && (rule.PartOf == "" || slices.ContainsFunc(byType[rule.PartOf], holds)) {
			return rule.Reason
		}
	}
	return ""
}

func (o *object) shares(other *object, paths map[string]string) bool {
	for own, theirs := range paths {
		if o.values[own] == "" || o.values[own] != other.values[theirs] {
			return false
		}
	}
	return true
}

// preferences say what to leave out of an object's code, where the plan allows it.
type preferences struct {
	omit      []string
	keepZeros bool
}

func (p preferences) unwanted(a *argument) bool {
	return a.parent == nil && slices.Contains(p.omit, a.Name)
}

// preferences adds to the hints the arguments that another resource manages, so that each thing has one owner.
func (s *scanner) preferences(o *object, owners map[string][]*object) preferences {
	hint := s.hints.Types[o.kind.Name]
	omit := slices.Concat(s.hints.Omit, hint.Omit)
	for argument, owner := range hint.Owners {
		typeName, attribute, _ := strings.Cut(owner, ".")
		if slices.ContainsFunc(owners[typeName], func(other *object) bool { return other.values[attribute] == o.values["id"] }) {
			omit = append(omit, argument)
		}
	}
	return preferences{omit: omit, keepZeros: s.hints.KeepZeros}
}
