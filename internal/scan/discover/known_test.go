package discover

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/recipe"
)

func TestAnImportMustYieldTheStoredObject(t *testing.T) {
	source := knownSource{Finder: &Finder{Recipe: &recipe.Recipe{Within: []string{"region"}}}}
	kind := &plugin.Resource{Schema: plugin.NewSchema([]*plugin.Field{
		{Name: "role", Type: cty.String, Required: true}, {Name: "policy", Type: cty.String, Required: true},
	})}
	decode := func(text string) cty.Value {
		var decoded ctyjson.SimpleJSONValue
		if err := decoded.UnmarshalJSON([]byte(text)); err != nil {
			t.Fatal(err)
		}
		return decoded.Value
	}
	stored := decode(`{"id": "1", "arn": "account-1", "region": "eu", "role": "a", "policy": "p"}`)
	for imported, want := range map[string]bool{
		`{"id": "1"}`:                             true,
		`{"id": "1", "role": "edited since"}`:     true,
		`{"id": "1", "region": "us"}`:             false,
		`{"id": "1", "arn": "account-2"}`:         false,
		`{"id": "2", "role": "a", "policy": "p"}`: true,
		`{"id": "2", "role": "a", "policy": "q"}`: false,
		`{"id": "2"}`:                             false,
	} {
		if got := source.isStored(kind, decode(imported), stored); got != want {
			t.Errorf("%s: got %v", imported, got)
		}
	}
}
