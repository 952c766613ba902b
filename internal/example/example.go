// Package example writes HCL for any resource type of a catalog.
package example

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"terraform.local/nubes/internal/catalog"
)

// Label is the name of the resource that an example is about, and of the first of each type that it needs.
const Label = "example"

const someUUID = "00000000-0000-4000-8000-000000000001"

// Block returns one resource block, which is valid by itself. It refers to other instances by made-up names and ids.
func Block(c *catalog.Catalog, t *catalog.ResourceType) string {
	w := &writer{catalog: c, file: hclwrite.NewEmptyFile()}
	w.block(t, Label)
	return string(w.file.Bytes())
}

// Stack returns the block of a type after those of all that it needs, so that it applies on an empty cloud.
func Stack(c *catalog.Catalog, t *catalog.ResourceType) string {
	w := &writer{catalog: c, file: hclwrite.NewEmptyFile(), written: map[string]bool{}, tunes: map[string]sample{}}
	w.need(t, Label)
	return string(w.file.Bytes())
}

// Lookup returns a data block that reads the subresource in the stack of its type.
func Lookup(c *catalog.Catalog, t *catalog.ResourceType) string {
	v := values{writer: &writer{catalog: c}, given: loadSamples().Types[t.Name].Values}
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("data", []string{catalog.TypePrefix + t.Name, Label}).Body()
	body.SetAttributeValue(t.Parent, cty.StringVal(InstanceName(t.Service)))
	for _, param := range t.Key {
		if param.Output {
			body.SetAttributeTraversal(param.Name, append(address(t, Label), hcl.TraverseAttr{Name: param.Name}))
		} else {
			body.SetAttributeRaw(param.Name, v.attribute(param))
		}
	}
	return string(file.Bytes())
}

//go:embed samples.yaml
var samplesFile string

// sample is what samples.yaml says of one type.
type sample struct {
	Values map[string]string `yaml:"values"`
	Flags  []string          `yaml:"flags"`
	After  []string          `yaml:"after"`
	Tunes  map[string]sample `yaml:"tunes"`
}

type samples struct {
	Codes map[string]string `yaml:"codes"`
	Types map[string]sample `yaml:"types"`
}

var loadSamples = sync.OnceValue(func() (all samples) {
	decoder := yaml.NewDecoder(strings.NewReader(samplesFile))
	decoder.KnownFields(true)
	if err := decoder.Decode(&all); err != nil {
		panic("example: samples.yaml: " + err.Error())
	}
	return all
})

type writer struct {
	catalog *catalog.Catalog
	file    *hclwrite.File
	// written is nil unless a stack is being written. It is false for a resource whose block has been begun.
	written map[string]bool
	tunes   map[string]sample
}

// need puts a resource in the stack, and returns its address. That is nil outside a stack,
// and for a resource that would come to need itself.
func (w *writer) need(t *catalog.ResourceType, label string) hcl.Traversal {
	if w.written == nil || t == nil {
		return nil
	}
	key := t.Name + "." + label
	if _, begun := w.written[key]; !begun {
		w.written[key] = false
		maps.Copy(w.tunes, loadSamples().Types[t.Name].Tunes)
		w.block(t, label)
		w.written[key] = true
	}
	if !w.written[key] {
		return nil
	}
	return address(t, label)
}

func address(t *catalog.ResourceType, label string) hcl.Traversal {
	return hcl.Traversal{hcl.TraverseRoot{Name: catalog.TypePrefix + t.Name}, hcl.TraverseAttr{Name: label}}
}

func (w *writer) idOf(service *catalog.Service, label, otherwise string) hclwrite.Tokens {
	if address := w.need(w.catalog.ResourceType(service.Name), label); address != nil {
		return hclwrite.TokensForTraversal(append(address, hcl.TraverseAttr{Name: "id"}))
	}
	return hclwrite.TokensForValue(cty.StringVal(otherwise))
}

func instanceName(service *catalog.Service, label string) string {
	if label == Label {
		label = "my"
	}
	return label + "-" + strings.ReplaceAll(service.Name, "_", "-")
}

func (w *writer) block(t *catalog.ResourceType, label string) {
	own, tune := loadSamples().Types[t.Name], w.tunes[t.Name]
	v := values{writer: w, given: map[string]string{}, key: t.Key}
	maps.Copy(v.given, own.Values)
	maps.Copy(v.given, tune.Values)

	block := hclwrite.NewBlock("resource", []string{catalog.TypePrefix + t.Name, label})
	body := block.Body()
	if t.Parent == "" {
		body.SetAttributeValue("resource_name", cty.StringVal(instanceName(t.Service, label)))
	} else {
		body.SetAttributeRaw(t.Parent, w.idOf(t.Service, Label, someUUID))
	}
	for _, flag := range slices.Concat(own.Flags, tune.Flags) {
		body.SetAttributeValue(flag, cty.True)
	}
	for _, objects := range []bool{false, true} {
		for _, param := range t.Params {
			if !v.shows(param) || objects != (param.Kind == catalog.Object) {
				continue
			}
			if objects {
				body.AppendNewline()
			}
			body.SetAttributeRaw(param.Name, withRemark(param, v.attribute(param)))
		}
	}
	var after []hclwrite.Tokens
	for _, name := range own.After {
		if address := w.need(w.catalog.ResourceType(name), Label); address != nil {
			after = append(after, hclwrite.TokensForTraversal(address))
		}
	}
	if after != nil {
		body.AppendNewline()
		body.SetAttributeRaw("depends_on", hclwrite.TokensForTuple(after))
	}

	if len(w.file.Body().Blocks()) > 0 {
		w.file.Body().AppendNewline()
	}
	w.file.Body().AppendBlock(block)
}

func withRemark(param *catalog.Param, value hclwrite.Tokens) hclwrite.Tokens {
	if !param.Sensitive() {
		return value
	}
	return append(value, &hclwrite.Token{Type: hclsyntax.TokenComment, Bytes: []byte("# a secret: take it from a sensitive variable")})
}
