package spec

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Only the entities that the platform writes are decoded: html.UnescapeString would also turn
// the "&copy" in a URL's query into a sign.
var (
	unescape = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&quot;", `"`, "&#34;", `"`, "&#39;", "'", "&amp;", "&").Replace
	escape   = strings.NewReplacer("&", "&amp;").Replace
)

// Marshal returns the file for a service. Equal services give equal bytes: operations are in order of name,
// parameters in order of id, and each parameter without members takes one line.
func Marshal(service *Service) ([]byte, error) {
	file := struct {
		FormatVersion int `yaml:"format_version"`
		Service       `yaml:",inline"`
	}{FormatVersion, *service}
	file.Operations = slices.SortedFunc(slices.Values(service.Operations), func(a, b Operation) int {
		return cmp.Compare(a.Name, b.Name)
	})
	for i := range file.Operations {
		file.Operations[i].Params = sorted(file.Operations[i].Params)
	}

	var root yaml.Node
	if err := root.Encode(file); err != nil {
		return nil, fmt.Errorf("writing the spec of %s: %w", service.Name, err)
	}
	layOut(&root)
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(&root), encoder.Close()); err != nil {
		return nil, fmt.Errorf("writing the spec of %s: %w", service.Name, err)
	}
	return out.Bytes(), nil
}

func sorted(params []Param) []Param {
	params = slices.SortedFunc(slices.Values(params), func(a, b Param) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Code, b.Code))
	})
	for i := range params {
		params[i].SubParams = sorted(params[i].SubParams)
	}
	return params
}

// layOut puts leaf parameters on one line, and protects text that Parse would take for an entity.
func layOut(node *yaml.Node) {
	if unescape(node.Value) != node.Value {
		node.Value = escape(node.Value)
	}
	if hasKey(node, "code") && !hasKey(node, "sub_params") {
		node.Style = yaml.FlowStyle
	}
	for _, child := range node.Content {
		layOut(child)
	}
}

func hasKey(node *yaml.Node, key string) bool {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return true
		}
	}
	return false
}
