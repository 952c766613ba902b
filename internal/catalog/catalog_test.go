package catalog

import (
	"strings"
	"testing"
)

func loaded(t testing.TB) *Catalog {
	t.Helper()
	c, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEveryParameterHasADescription(t *testing.T) {
	var walk func(where string, params Params)
	walk = func(where string, params Params) {
		for _, param := range params {
			if strings.HasPrefix(param.Description, "The parameter ") {
				t.Errorf("%s: %s has no description", where, param.Path)
			}
			walk(where, param.Members)
		}
	}
	for _, service := range loaded(t).Services {
		walk(service.Name, service.Params)
		walk(service.Name, service.DeleteParams())
		for _, action := range service.Actions() {
			walk(service.Name+" "+action.Name, action.Params)
		}
		for _, sub := range service.Subresources {
			walk(service.Name+" "+sub.Name, sub.Params)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	from, _ := builtinSources()
	for b.Loop() {
		if _, err := from.build(); err != nil {
			b.Fatal(err)
		}
	}
}
