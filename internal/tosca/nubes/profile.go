// Package nubes brings the services of Nubes Cloud to TOSCA: node types derived from the catalog, and the runner of
// their operations.
package nubes

import (
	"bytes"
	"cmp"
	_ "embed"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform.local/nubes/internal/catalog"
)

// ProfileName is the name under which templates import the node types.
const ProfileName = "nubes-profile.yaml"

// base ends inside node_types, so that the derived ones can follow.
//
//go:embed base.yaml
var base string

// Provided returns the profile if name is ProfileName, and otherwise nil.
func Provided(name string) ([]byte, error) {
	if name != ProfileName {
		return nil, nil
	}
	services, err := catalog.FromEnv()
	if err != nil {
		return nil, err
	}
	p := profile{map[string]nodeType{}, map[string]dataType{}}
	for _, t := range services.ResourceTypes() {
		if t.Kind != catalog.OperationType {
			p.add(t)
		}
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = encoder.Encode(p)
	return []byte(base + strings.TrimPrefix(text.String(), "node_types:\n")), err
}

// attributesOf lists the outputs that a type has beside those of base.yaml.
func attributesOf(t *catalog.ResourceType) map[string]definition {
	attributes := map[string]definition{}
	for _, endpoint := range t.Endpoints {
		d := definition{Type: "string", Description: endpoint.Description}
		switch endpoint.Kind {
		case catalog.Int:
			d.Type = "integer"
		case catalog.List:
			d.Type, d.EntrySchema = "list", "string"
		}
		attributes[endpoint.Name] = d
	}
	kind := t.Subresource
	if kind == nil {
		return attributes
	}
	if kind.HasPassword {
		attributes[catalog.PasswordName] = definition{Type: "string"}
	}
	if kind.HasSecrets() {
		attributes[catalog.SecretsName] = definition{Type: "map", EntrySchema: "string", Description: kind.Vault.Description}
	}
	if kind.HasURI() {
		attributes[catalog.URIName] = definition{Type: "string", Description: kind.Login.Description}
	}
	for _, param := range t.Params {
		if param.Generate || param.Output {
			attributes[param.Name] = definition{Type: "string"}
		}
	}
	return attributes
}

type profile struct {
	NodeTypes map[string]nodeType `yaml:"node_types"`
	DataTypes map[string]dataType `yaml:"data_types"`
}

type dataType struct {
	Properties map[string]definition `yaml:"properties"`
}

type nodeType struct {
	DerivedFrom string                `yaml:"derived_from"`
	Description string                `yaml:"description,omitempty"`
	Properties  map[string]definition `yaml:"properties,omitempty"`
	Attributes  map[string]definition `yaml:"attributes,omitempty"`
	Interfaces  struct {
		Standard struct {
			Operations struct {
				Create operation `yaml:"create"`
			} `yaml:"operations"`
		} `yaml:"Standard"`
	} `yaml:"interfaces"`
}

type operation struct {
	Implementation map[string]map[string]string `yaml:"implementation,flow"`
	Inputs         map[string]input             `yaml:"inputs,omitempty"`
	Outputs        map[string][]string          `yaml:"outputs,omitempty,flow"`
}

type input struct {
	Value map[string][]string `yaml:"value,flow"`
}

type definition struct {
	Type        string           `yaml:"type"`
	EntrySchema string           `yaml:"entry_schema,omitempty"`
	Required    *bool            `yaml:"required,omitempty"`
	Description string           `yaml:"description,omitempty"`
	Constraints []map[string]any `yaml:"constraints,omitempty,flow"`
}

func (p profile) add(k *catalog.ResourceType) {
	t := nodeType{DerivedFrom: "nubes.nodes.Instance", Description: k.Summary, Properties: p.properties(k.Name, k.Params)}
	if k.Parent != "" {
		t.DerivedFrom = "nubes.nodes.Root"
		t.Properties[k.Parent] = definition{Type: "string", Description: "The UUID or name of the " + k.Service.Name + " instance."}
	}
	create := operation{
		Implementation: map[string]map[string]string{"primary": {"type": "nubes.artifacts.Service", "file": k.Name}},
		Inputs:         map[string]input{}, Outputs: map[string][]string{},
	}
	for name := range t.Properties {
		create.Inputs[name] = input{map[string][]string{"get_property": {"SELF", name}}}
	}
	t.Attributes = attributesOf(k)
	for name := range t.Attributes {
		create.Outputs[name] = []string{"SELF", name}
	}
	t.Interfaces.Standard.Operations.Create = create
	p.NodeTypes["nubes.nodes."+k.Name] = t
}

// properties gives no defaults: an omitted value is the platform's to choose, and later follows the cloud.
func (p profile) properties(owner string, params catalog.Params) map[string]definition {
	all := map[string]definition{}
	for _, param := range params {
		if param.Output {
			continue
		}
		d := definition{Type: typeOf(param), Description: param.Description}
		if !param.MustBeSet() {
			d.Required = new(false)
		}
		if param.Kind == catalog.Object || param.Repeated {
			name := "nubes.datatypes." + owner + "." + param.Name
			p.DataTypes[name] = dataType{p.properties(owner+"."+param.Name, param.Members)}
			d.Type = name
			if param.Repeated {
				d.Type, d.EntrySchema = "list", name
			}
		}
		if len(param.Choices) > 0 && param.ValueList == "" && (param.Kind == catalog.String || param.Kind == catalog.Int) {
			var choices []any
			for _, choice := range param.Choices {
				if number, err := strconv.Atoi(choice); err == nil && param.Kind == catalog.Int {
					choices = append(choices, number)
				} else if param.Kind == catalog.String {
					choices = append(choices, choice)
				}
			}
			d.Constraints = append(d.Constraints, map[string]any{"valid_values": choices})
		}
		if least, greatest := param.Bounds(); param.Kind == catalog.Int && least != nil && greatest != nil {
			d.Constraints = append(d.Constraints, map[string]any{"in_range": []int64{*least, *greatest}})
		} else if param.Kind == catalog.Int && least != nil {
			d.Constraints = append(d.Constraints, map[string]any{"greater_or_equal": *least})
		}
		all[param.Name] = d
	}
	return all
}

// typeOf goes by the default of a document, since TOSCA has no type for one of any shape.
func typeOf(param *catalog.Param) string {
	shape := strings.TrimSpace(param.Default)
	switch isDocument := param.Kind == catalog.JSON || param.Kind == catalog.List; {
	case isDocument && strings.HasPrefix(shape, "["):
		return "list"
	case isDocument && strings.HasPrefix(shape, "{"):
		return "map"
	}
	return cmp.Or(map[catalog.Kind]string{catalog.Int: "integer", catalog.Bool: "boolean", catalog.JSON: "tosca.datatypes.json"}[param.Kind], "string")
}
