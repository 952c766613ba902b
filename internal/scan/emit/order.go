package emit

import (
	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/discover"
)

// waitForParents orders the build where no value does.
func waitForParents(resources []*Resource) {
	byObject := map[*discover.Object]*Resource{}
	for _, r := range resources {
		byObject[r.Object] = r
	}
	for _, r := range resources {
		parent := byObject[r.Parent]
		if parent != nil && parent.Draft.Plans() && !r.reaches(parent, map[*Resource]bool{}) && !parent.reaches(r, map[*Resource]bool{}) {
			r.waitFor(parent)
		}
	}
}

// waitForOthers has the objects of a type that its recipe calls last built after all others, one at a time.
func waitForOthers(resources []*Resource) {
	var earlier, last []*Resource
	for _, r := range resources {
		switch {
		case !r.Draft.Plans():
		case r.Provider.Recipe.Types[r.Kind.Name].Last:
			last = append(last, r)
		default:
			earlier = append(earlier, r)
		}
	}
	for _, r := range last {
		earlier = append(earlier, r)
		others := collect.Filter(earlier, func(other *Resource) bool { return !other.reaches(r, map[*Resource]bool{}) })
		implied := map[*Resource]bool{}
		for _, user := range append(others, r) {
			for _, used := range user.uses {
				implied[used] = true
			}
		}
		r.waitFor(collect.Filter(others, func(other *Resource) bool { return !implied[other] })...)
	}
}

func (r *Resource) waitFor(others ...*Resource) {
	r.after, r.uses = append(r.after, others...), append(r.uses, others...)
}
