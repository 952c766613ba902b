package recipe

import (
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/yamlfile"
)

// Fits fails if the file names a type, a data source or an argument that the provider does not have. Parents are
// looked up in the whole recipe, of which the file is a part.
func (f *File) Fits(provider *plugin.Provider, whole *Recipe) error {
	c := fitChecker{provider: provider, types: provider.Types()}
	parents := slices.AppendSeq(slices.Clone(c.types), maps.Keys(whole.Parents))
	for key := range f.Config {
		c.member(f.root.Get("config"), key, "the provider has no setting", Root(key), provider.Settings.Names())
	}
	for name := range f.Types {
		c.resourceType(f.root.Get("types"), name, name)
	}
	c.rules(f.Rules, f.root)
	f.eachType(func(_ string, t Type, node *yamlfile.Node) {
		c.rules(t.Rules, node)
		for other := range t.Instead {
			c.resourceType(node.Get("instead"), other, other)
		}
		for _, holder := range append(items(node.Get("find")), node) {
			if parent := holder.Get("parent"); parent.IsScalar() {
				c.member(holder, "parent", "the provider has no resource type", parent.Text, parents)
			}
		}
		for i, entry := range items(node.Get("find")) {
			if t.Find[i].Data != "" {
				c.data(t.Find[i], entry)
			}
		}
	})
	return asError(c.faults)
}

type fitChecker struct {
	checker
	provider *plugin.Provider
	types    []string
}

func (c *fitChecker) member(in *yamlfile.Node, key, complaint, name string, known []string) bool {
	ok := slices.Contains(known, name)
	if !ok {
		c.addf(in, key, "%s %q%s", complaint, name, suggest.Hint(name, known))
	}
	return ok
}

func (c *fitChecker) resourceType(in *yamlfile.Node, key, name string) {
	c.member(in, key, "the provider has no resource type", name, c.types)
}

func (c *fitChecker) rules(rules Rules, node *yamlfile.Node) {
	for i, entry := range items(node.Get("skip")) {
		if whole := rules.Skip[i].PartOf; whole != "" {
			c.resourceType(entry, "part_of", whole)
		}
	}
	for key, types := range rules.References {
		for name := range strings.FieldsSeq(types) {
			if !strings.HasPrefix(name, "_") {
				c.resourceType(node.Get("references"), key, name)
			}
		}
	}
}

func (c *fitChecker) data(find Find, node *yamlfile.Node) {
	if !c.member(node, "data", "the provider has no data source", find.Data, c.provider.DataSources()) {
		return
	}
	source, err := c.provider.DataSource(find.Data)
	if err != nil {
		c.addf(node, "data", "%v", err)
		return
	}
	for name := range find.With {
		c.member(node.Get("with"), name, find.Data+" has no argument", name, source.Names())
	}
	for _, field := range source.Fields {
		if field.Required && find.With[field.Name] == nil {
			c.addf(node, "with", "%s needs %s in with", find.Data, field.Name)
		}
	}
	if find.Rows != "." {
		c.member(node, "rows", find.Data+" has no attribute", Root(strings.TrimPrefix(find.Rows, ".")), source.Names())
	}
}
