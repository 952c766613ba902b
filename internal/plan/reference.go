package plan

import (
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

func refersToNothing(text string) bool {
	return strings.TrimSpace(text) == "" || text == catalog.NilUUID
}

func (m *maker) referent(serviceID int, text string) (Referent, bool) {
	reference := Reference{serviceID, text}
	if catalog.IsUUID(text) {
		reference = Reference{Text: strings.ToLower(text)}
	}
	known := m.knows(Need{NeedReference, reference})
	return m.facts.References[reference], known
}

// sameTarget reports whether two texts that do not match as written are spellings of one reference.
func (m *maker) sameTarget(leaf *catalog.Param, a, b string) bool {
	if slices.ContainsFunc(leaf.Members, (*catalog.Param).IsReference) {
		x, _ := catalog.Open(a).(map[string]any)
		y, _ := catalog.Open(b).(map[string]any)
		for _, member := range leaf.Members {
			if x != nil && y != nil && member.IsReference() && m.sameTarget(member, catalog.Text(x[member.Code]), catalog.Text(y[member.Code])) {
				x[member.Code] = y[member.Code]
			}
		}
		return x != nil && leaf.Matches(catalog.FormatJSON(x), b)
	}
	if !leaf.IsReference() {
		return false
	}
	if catalog.IsUUID(b) {
		a, b = b, a
	}
	switch known := m.Record.Targets[leaf.Path]; {
	case refersToNothing(a) || refersToNothing(b):
		return refersToNothing(a) && refersToNothing(b)
	case !catalog.IsUUID(a) || catalog.IsUUID(b):
		return strings.EqualFold(a, b)
	case strings.EqualFold(a, known.UID) && strings.EqualFold(b, known.Name):
		return true
	}
	// Asking the UUID for its name stays right when a namesake appears later.
	// Until it can be asked, a name against a UUID is likelier a spelling than a change.
	referent, known := m.referent(0, a)
	return !known || referent.Instance != nil && strings.EqualFold(referent.Instance.Name, b)
}

// resolve returns a value with each reference in it as the UUID of an instance that exists, as far as that is known.
func (m *maker) resolve(leaf *catalog.Param, text string) string {
	if leaf.IsReference() {
		return m.resolveOne(leaf.Path, leaf.RefServiceID, text)
	}
	if !slices.ContainsFunc(leaf.Members, (*catalog.Param).IsReference) {
		return text
	}
	object, isObject := catalog.Open(text).(map[string]any)
	if !isObject {
		return text
	}
	for _, member := range leaf.Members {
		if name, given := object[member.Code].(string); given && member.IsReference() {
			object[member.Code] = m.resolveOne(leaf.Path, member.RefServiceID, name)
		}
	}
	return catalog.FormatJSON(object)
}

func (m *maker) resolveOne(path string, serviceID int, text string) string {
	if refersToNothing(text) {
		return text
	}
	referent, known := m.referent(serviceID, text)
	found, fault := referent.Instance, referent.Fault
	switch {
	case !known, referent.Planned && !m.facts.Final:
		return text
	case found == nil:
	case found.Phase == Deleted:
		fault = "The instance " + found.Describe() + " is deleted. Name another."
	case serviceID > 0 && found.ServiceID != 0 && found.ServiceID != serviceID:
		fault = "The instance " + found.Describe() + " belongs to " + found.ServiceName() + ". Name one of the right service."
	default:
		return found.UID
	}
	if !slices.ContainsFunc(m.Problems, func(p *Problem) bool { return p.Code == unresolved && p.Param == path }) {
		m.report(Errorf(unresolved, "In %s: %s", m.label(path), fault).At(path))
	}
	return text
}

const unresolved Code = "Reference cannot be resolved"

// sendable returns known values as they are sent. References are looked up only once the steps are about to run,
// since what they name may be made in the same run.
func (m *maker) sendable(params catalog.Params, values Values) catalog.Values {
	texts := catalog.Values{}
	for _, path := range slices.Sorted(maps.Keys(values)) {
		if leaf, value := params.Find(path), values[path]; value.IsKnown() && leaf != nil {
			texts[path] = value.Text
			if m.facts.Final {
				texts[path] = m.resolve(leaf, value.Text)
			}
		}
	}
	return texts
}

// describe names the instance behind a UUID, as far as it can be read.
func (m *maker) describe(uid string) string {
	if referent, _ := m.referent(0, uid); referent.Instance != nil {
		return referent.Instance.Describe()
	}
	return uid + " (status: not found)"
}
