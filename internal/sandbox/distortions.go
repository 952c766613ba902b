package sandbox

import (
	"cmp"
	"slices"
	"strconv"
)

// This file holds the quirks that hide or falsify parameters.

// inOldShape returns the parameters as an instance from before the present forms would show them.
func (s *Sandbox) inOldShape(inst *instance) Params {
	if inst.migrated {
		return inst.Params
	}
	shown, youngest := overlaid(inst.Params, nil), ""
	for _, p := range inst.service.state {
		group, isGroup := shown[p.Code].(map[string]any)
		switch items := objectsIn(shown[p.Code]); {
		case isGroup && p.DataType == typeObject && s.plays(FlatParams, inst):
			delete(shown, p.Code)
			for _, member := range p.members {
				if value, stored := group[member.Code]; stored && !member.Sensitive {
					shown[cmp.Or(s.catalog.flatCodes[member.path], member.Code)] = value
				}
			}
		case isGroup && p.DataType == typeObject:
			youngest = p.Code
		case len(items) > 0 && len(p.members) > 0 && s.plays(UnknownShapes, inst):
			texts := make([]any, len(items))
			for i, item := range items {
				texts[i] = text(item[p.members[0].Code])
			}
			shown[p.Code] = texts
		}
	}
	if s.plays(MissingGroup, inst) {
		delete(shown, youngest)
	}
	return shown
}

// distort makes a job store something else than it was sent, for the first value that it changes.
func (c *change) distort() {
	alter := c.sandbox.plays(AlteredValues, c.instance)
	if !alter && !c.sandbox.plays(IgnoredValues, c.instance) {
		return
	}
	if c.form.replacesParams() {
		c.next.Params, _ = distorted(c.form.params, c.instance.Params, c.next.Params, alter)
	} else if c.was != nil && !c.form.removes() {
		kind := c.form.service.collections[c.form.Subresource]
		items := slices.Clone(c.next.Items[kind.Noun])
		if i := kind.index(items, c.was); i >= 0 {
			items[i].Values, _ = distorted(c.form.params, c.was, items[i].Values, alter)
			c.setItems(kind.Noun, items)
		}
	}
	c.scope = nil
}

// distorted passes over secrets, since no client could notice, and over what only went from unset to empty.
func distorted(params []*param, before, after map[string]any, alter bool) (result map[string]any, found bool) {
	for _, p := range params {
		old, value := before[p.Code], after[p.Code]
		if p.Sensitive || text(old) == text(value) || old == nil && text(value) == text(p.empty()) {
			continue
		}
		stored := old
		switch group, isGroup := value.(map[string]any); {
		case isGroup && p.DataType == typeObject:
			former, _ := old.(map[string]any)
			if stored, found = distorted(p.members, former, group, alter); !found {
				continue
			}
		case alter:
			stored = altered(p, old, value)
		}
		result = overlaid(after, map[string]any{p.Code: stored})
		if stored == nil {
			delete(result, p.Code)
		}
		return result, true
	}
	return after, false
}

// altered is a third value where the type has one to offer, and else the old one.
func altered(p *param, old, value any) any {
	if number, err := strconv.ParseInt(text(value), 10, 64); err == nil {
		return strconv.FormatInt(number+1, 10)
	}
	if p.isStructured() || p.isBoolean() || p.isReference() || len(p.choices()) > 0 {
		return old
	}
	return text(value) + "-1"
}
