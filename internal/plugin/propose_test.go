package plugin

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

func TestProposeKeepsWhatTheProviderComputed(t *testing.T) {
	rule := NewSchema([]*Field{
		{Name: "port", Type: cty.Number, Optional: true},
		{Name: "id", Type: cty.String, Computed: true},
	})
	nested := func(name string, nesting Nesting, of cty.Type, computed bool) *Field {
		return &Field{Name: name, Type: of, Optional: true, Computed: computed, Nested: &rule, Nesting: nesting}
	}
	schema := NewSchema([]*Field{
		{Name: "note", Type: cty.String, Optional: true},
		{Name: "zone", Type: cty.String, Optional: true, Computed: true},
		nested("list", NestingList, cty.List(rule.Type), false),
		nested("set", NestingSet, cty.Set(rule.Type), false),
		nested("map", NestingMap, cty.Map(rule.Type), false),
		nested("one", NestingSingle, rule.Type, true),
	})
	parse := func(text string) cty.Value {
		value, err := ctyjson.Unmarshal([]byte(text), schema.Type)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	for name, c := range map[string]struct{ prior, config, want string }{
		"attributes": {`{"note": "a", "zone": "b"}`, `{}`, `{"zone": "b"}`},
		"a list pairs in order": {
			`{"list": [{"port": 1, "id": "a"}]}`, `{"list": [{"port": 2}, {"port": 1}]}`, `{"list": [{"port": 2, "id": "a"}, {"port": 1}]}`,
		},
		"a set pairs by content": {
			`{"set": [{"port": 1, "id": "b"}, {"port": 2, "id": "a"}]}`, `{"set": [{"port": 1}, {"port": 3}]}`, `{"set": [{"port": 1, "id": "b"}, {"port": 3}]}`,
		},
		"a map pairs by key": {
			`{"map": {"x": {"id": "a"}, "y": {"id": "b"}}}`, `{"map": {"y": {"port": 1}}}`, `{"map": {"y": {"port": 1, "id": "b"}}}`,
		},
		"a computed object stays":            {`{"one": {"id": "a"}}`, `{}`, `{"one": {"id": "a"}}`},
		"an object that was configured goes": {`{"one": {"port": 1, "id": "a"}}`, `{}`, `{}`},
	} {
		if got := schema.propose(parse(c.prior), parse(c.config)); !got.RawEquals(parse(c.want)) {
			t.Errorf("%s: got %#v, want %s", name, got, c.want)
		}
	}
}
