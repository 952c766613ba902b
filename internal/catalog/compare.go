package catalog

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// Matches reports whether a leaf that holds have is as want asks. It goes by meaning, and it is not symmetric:
// have may hold members that want leaves out, items that the platform adds, and masks in the place of secrets.
// References must be resolved first.
func (p *Param) Matches(want, have string) bool {
	if want == have {
		return true
	}
	switch p.Kind {
	case Int, Bool:
		return Text(p.Encode(want)) == Text(p.Encode(have))
	case List:
		return sameItems(ListItems(want), ListItems(have), false, sameDocument, nil)
	case JSON:
		return p.matchesDocument(p.Encode(want), p.Encode(have))
	}
	// The platform trims what it stores, but a secret is taken as it is.
	want, have = strings.TrimSpace(want), strings.TrimSpace(have)
	return !p.Sensitive() && (want == have || p.takesUUID() && IsUUID(want) && strings.EqualFold(want, have))
}

func (p *Param) matchesDocument(want, have any) bool {
	wantItems, wantsList := want.([]any)
	haveItems, hasList := have.([]any)
	switch {
	case p.Secret || p.Unreadable:
		return FormatJSON(want) == FormatJSON(have)
	case wantsList && hasList && p.Repeated:
		return sameItems(wantItems, haveItems, p.Ordered, p.MatchesItem, p.AddedByPlatform)
	case wantsList && hasList && (p.AccessList || p.IsMember()):
		return sameItems(wantItems, haveItems, false, sameDocument, nil)
	case len(p.Members) > 0:
		return p.MatchesItem(want, have)
	}
	return sameDocument(want, have)
}

// MatchesItem is Matches for one item of a list.
func (p *Param) MatchesItem(want, have any) bool {
	wanted, isObject := want.(map[string]any)
	held, holdsObject := have.(map[string]any)
	if !isObject || !holdsObject {
		return sameDocument(want, have)
	}
	for code, value := range wanted {
		member := p.Members.Find(code)
		switch {
		case value == nil:
		case member == nil:
			if !sameDocument(value, held[code]) {
				return false
			}
		case member.hiddenIn(held):
		case !member.Matches(Text(value), Text(held[code])):
			return false
		}
	}
	return true
}

func (p *Param) hiddenIn(item map[string]any) bool {
	return p.Unreadable && (item[p.Code] == nil || IsMask(item[p.Code]))
}

// Hides reports whether a text from the cloud lacks secrets that belong in it.
func (p *Param) Hides(text string) bool {
	return p.Sensitive() && slices.ContainsFunc(p.objects(text), func(item map[string]any) bool {
		return slices.ContainsFunc(p.Members, func(member *Param) bool { return member.hiddenIn(item) })
	})
}

// AddedByPlatform reports whether an item of a list appears unasked.
func (p *Param) AddedByPlatform(item any) bool {
	members, _ := item.(map[string]any)
	return slices.ContainsFunc(p.PlatformAdds, func(added map[string]string) bool { return hasMembers(members, added) })
}

// sameItems pairs each wanted item with a held one. A held item that is left over must be excused.
func sameItems(want, have []any, ordered bool, same func(want, have any) bool, excused func(any) bool) bool {
	if ordered {
		return slices.EqualFunc(want, have, same)
	}
	// An item that leaves members out may fit several, so a pairing is given up when a later item needs it.
	partner := slices.Repeat([]int{-1}, len(have))
	var pair func(w int, tried []bool) bool
	pair = func(w int, tried []bool) bool {
		for h := range have {
			if !tried[h] && same(want[w], have[h]) {
				tried[h] = true
				if partner[h] < 0 || pair(partner[h], tried) {
					partner[h] = w
					return true
				}
			}
		}
		return false
	}
	for w := range want {
		if !pair(w, make([]bool, len(have))) {
			return false
		}
	}
	for h, w := range partner {
		if w < 0 && (excused == nil || !excused(have[h])) {
			return false
		}
	}
	return true
}

// sameDocument ignores key order and the type of scalars, and nothing else.
func sameDocument(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		other, ok := b.(map[string]any)
		for key, member := range a {
			if counterpart, present := other[key]; !present || !sameDocument(member, counterpart) {
				return false
			}
		}
		return ok && len(a) == len(other)
	case []any:
		other, ok := b.([]any)
		return ok && slices.EqualFunc(a, other, sameDocument)
	case json.Number:
		if other, ok := b.(json.Number); ok && decimalPattern.MatchString(string(a)) && decimalPattern.MatchString(string(other)) {
			x, _ := new(big.Rat).SetString(string(a))
			y, _ := new(big.Rat).SetString(string(other))
			return x.Cmp(y) == 0
		}
	}
	switch b.(type) {
	case map[string]any, []any:
		return false
	}
	return Text(a) == Text(b)
}

// Lower reports whether one number or version is below another.
func Lower(a, b string) bool {
	x, errX := version.NewVersion(a)
	y, errY := version.NewVersion(b)
	return errX == nil && errY == nil && x.LessThan(y)
}

// Satisfied is Matches for a leaf whose value the platform may raise by itself, as it may while a switch among values is on.
func (p *Param) Satisfied(want, have string, values Values) bool {
	return p.Matches(want, have) || p.FloorWhen != "" && values[p.FloorWhen] == "true" && Lower(want, have)
}

// SameItem reports whether two items of a list have the same ItemKey.
func (p *Param) SameItem(a, b map[string]any) bool {
	return len(p.ItemKey) > 0 && !slices.ContainsFunc(p.ItemKey, func(code string) bool {
		return !strings.EqualFold(p.keyPart(a, code), p.keyPart(b, code))
	})
}

func (p *Param) keyPart(item map[string]any, code string) string {
	if member := p.Members.Find(code); member != nil && item[code] == nil {
		return member.Default
	}
	return Text(item[code])
}

// Partition splits the items of a Shared list into those that have the key of a claimed item, and the others.
func (p *Param) Partition(text, claimed string) (own, others []map[string]any) {
	claims := p.Items(claimed)
	for _, item := range p.Items(text) {
		if slices.ContainsFunc(claims, func(claim map[string]any) bool { return p.SameItem(claim, item) }) {
			own = append(own, item)
		} else {
			others = append(others, item)
		}
	}
	return own, others
}
