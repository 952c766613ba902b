package example

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/spec"
)

func TestEverySampleIsValidAndHasAUse(t *testing.T) {
	builtin, err := catalog.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	var check func(name string, s sample)
	check = func(name string, s sample) {
		resourceType := builtin.ResourceType(name)
		if resourceType == nil {
			t.Fatalf("there is no type %s", name)
		}
		for path, text := range s.Values {
			service, _, _ := strings.Cut(text, ".")
			if param := resourceType.Params.Find(path); param == nil || param.Check(text) != nil || param.IsReference() && builtin.Service(service) == nil {
				t.Errorf("%s does not take %s = %s", name, path, text)
			}
		}
		for _, other := range s.After {
			check(other, sample{})
		}
		for other, tune := range s.Tunes {
			check(other, tune)
		}
	}
	for name, s := range loadSamples().Types {
		check(name, s)
	}
	var all strings.Builder
	for _, resourceType := range builtin.ResourceTypes() {
		all.WriteString(Block(builtin, resourceType))
	}
	for code, text := range loadSamples().Codes {
		if !strings.Contains(all.String(), text) {
			t.Errorf("no example shows the sample of %s", code)
		}
	}
}

func TestValuesAreMadeUpFromANewSpec(t *testing.T) {
	for definition, want := range map[string]string{
		`data_type: string`:                           `"example"`,
		`value_list: ['${a} "b"', c]`:                 `"$${a} \"b\""`,
		`minlength: 9`:                                `"exampleex"`,
		`maxlength: 3`:                                `"exa"`,
		`regex: '^[A-Z]{2}-\d+(x|yy)$', minlength: 6`: `"AA-11x"`,
		`regex: '(?=^.{1,63}$)^[a-z]+$'`:              `"example"`,
		`data_type: boolean`:                          `false`,
		`data_type: integer > 0, minvalue: 30`:        `30`,
		`data_type: integer, maxvalue: -1`:            `-1`,
		`data_type: array, value_list: [a, b]`:        `["a"]`,
		`data_type: map`:                              `{}`,
		`data_type: uuid`:                             `"` + someUUID + `"`,
		`ref_svc_id: 999`:                             `"` + someUUID + `"`,
		`ref_svc_id: 500`:                             `"my-queue"`,
		`data_type: json, sub_params: [{code: aB, required: true}, {code: for, required: true}, {code: c}]`: `{ a_b = "example" "for" = "example" }`,
	} {
		service, err := spec.Parse("queue.yaml", fmt.Appendf(nil,
			`{name: queue, service_id: 500, operations: [{name: create, id: 1, params: [{id: 1, code: value, required: true, %s}, {id: 2, code: spare}]}]}`, definition))
		if err != nil {
			t.Fatal(err)
		}
		known, err := catalog.FromSpecs([]*spec.Service{service})
		if err != nil {
			t.Fatal(err)
		}
		stack := Stack(known, known.ResourceType("queue"))
		_, diagnostics := hclsyntax.ParseConfig([]byte(stack), "main.tf", hcl.InitialPos)
		want = `resource "nubes_queue" "example" { resource_name = "my-queue" value = ` + want + ` }`
		if got := strings.Join(strings.Fields(stack), " "); got != want || diagnostics.HasErrors() {
			t.Errorf("%s gives %s (%v), want %s", definition, got, diagnostics, want)
		}
	}
}
