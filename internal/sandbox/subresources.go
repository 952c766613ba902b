package sandbox

import (
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// changeItems adds, updates or removes the subresources that the operation names.
func (c *change) changeItems() error {
	kind := c.form.service.collections[c.form.Subresource]
	if kind.InParams {
		return nil
	}
	for _, values := range kind.targets(c.form, c.sent) {
		var err error
		if c.form.adds() {
			err = c.addItem(kind, values)
		} else {
			err = c.alterItem(kind, values)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// targets returns the values of each subresource that an operation names; some take a list.
func (c *collection) targets(f *form, sent Params) []map[string]any {
	if c.Each != "" {
		return objectsIn(sent[c.Each])
	}
	if f.removes() && len(c.Key) == 1 {
		if names, isList := sent[c.Key[0]].([]any); isList {
			targets := make([]map[string]any, len(names))
			for i, name := range names {
				targets[i] = map[string]any{c.Key[0]: name}
			}
			return targets
		}
	}
	return []map[string]any{sent}
}

func (c *change) addItem(kind *collection, values map[string]any) error {
	values = overlaid(values, c.evalObject(kind.Item))
	if outer := c.form.service.collections[kind.Within]; outer != nil && outer.index(c.next.Items[outer.Noun], values) < 0 {
		return outer.notFound(values)
	}
	items := c.next.Items[kind.Noun]
	switch {
	case len(kind.Key) == 0 || kind.index(items, values) < 0:
		c.setItems(kind.Noun, append(slices.Clone(items), item{values, rand.Text()}))
	case kind.Each == "":
		return fmt.Errorf("%s %q already exists (уже существует)", kind.Noun, kind.nameOf(values))
	}
	return nil
}

func (c *change) alterItem(kind *collection, values map[string]any) error {
	items := slices.Clone(c.next.Items[kind.Noun])
	i := kind.index(items, values)
	if i < 0 {
		return kind.notFound(values)
	}
	c.was, c.scope = items[i].Values, nil
	if !c.form.removes() {
		items[i].Values = overlaid(overlaid(c.was, values), c.evalObject(kind.Item))
		c.setItems(kind.Noun, items)
		return nil
	}
	c.setItems(kind.Noun, slices.Delete(items, i, i+1))
	for _, inner := range c.form.service.collections {
		if inner.Within == kind.Noun {
			c.setItems(inner.Noun, slices.DeleteFunc(slices.Clone(c.next.Items[inner.Noun]), func(it item) bool {
				return kind.names(c.was, it.Values)
			}))
		}
	}
	return nil
}

func (c *change) setItems(noun string, items []item) {
	all := map[string][]item{}
	maps.Copy(all, c.next.Items)
	all[noun] = items
	c.next.Items = all
}

func (c *collection) index(items []item, values map[string]any) int {
	return slices.IndexFunc(items, func(it item) bool { return c.names(values, it.Values) })
}

// identity is the codes by which values name a subresource: its key, or else all they have,
// as when a vDC is added by UUID and removed by name.
func (c *collection) identity(values map[string]any) []string {
	if len(c.Key) == 0 || values[c.Key[0]] == nil {
		return slices.Sorted(maps.Keys(values))
	}
	return c.Key
}

func (c *collection) names(values, candidate map[string]any) bool {
	return !slices.ContainsFunc(c.identity(values), func(code string) bool {
		return text(values[code]) != text(candidate[code])
	})
}

func (c *collection) nameOf(values map[string]any) string {
	var parts []string
	for _, code := range c.identity(values) {
		parts = append(parts, text(values[code]))
	}
	return strings.Join(parts, "/")
}

func (c *collection) notFound(values map[string]any) error {
	return fmt.Errorf("%s %q not found (не найден)", c.Noun, c.nameOf(values))
}
