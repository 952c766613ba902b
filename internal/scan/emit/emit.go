// Package emit turns settled drafts into HCL: it links objects to each other, labels them, and moves their secrets into
// variables. It asks no provider and touches no file.
package emit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/discover"
	"terraform.local/nubes/internal/scan/draft"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/scan/typename"
)

// Names of the files beside the one for each type.
const (
	ProvidersFile = "providers.tf"
	ImportsFile   = "imports.tf"
	VariablesFile = "variables.tf"
	SecretsFile   = "secrets.auto.tfvars"
	overrideFile  = "providers_override.tf"
)

// Provider is one configuration of a provider.
type Provider struct {
	// Name is the local one, and Alias is empty for the default configuration.
	Name, Alias        string
	Source, Constraint string
	Settings           []*draft.Argument
	Recipe             *recipe.Recipe
	// Declared are texts that are known to be secret, wherever they stand.
	Declared []string
}

// Address is what a resource's provider argument says.
func (p *Provider) Address() string { return strings.TrimSuffix(p.Name+"."+p.Alias, ".") }

// Resource is an object on its way into code.
type Resource struct {
	*discover.Object
	Draft    *draft.Draft
	Provider *Provider
	// Global marks an object that several configurations of its provider see.
	Global bool
	// Managed is the address of an object that has code already, and is only referred to.
	Managed string
	// Variables are the names of those that its code uses, once that is written.
	Variables []string

	label string
	links map[*draft.Argument]map[leaf]reference
	// uses are the resources that are built before it, and after those of them that it does not refer to.
	uses, after []*Resource
}

// Address is final once the code is written.
func (r *Resource) Address() string { return cmp.Or(r.Managed, r.Kind.Name+"."+r.label) }

// Notes say what the code lacks to make the object anew.
func (r *Resource) Notes() (notes []string) {
	for _, note := range r.Provider.Recipe.RulesOf(r.Kind.Name).Notes {
		if _, ok := note.Match(r.Value); ok {
			notes = append(notes, note.Reason)
		}
	}
	return notes
}

// Module is what to write, and what the folder that it goes to has already.
type Module struct {
	Providers []*Provider
	Resources []*Resource
	// Taken holds the addresses of resources, "var.NAME" and "provider.ADDRESS"; also "required" for a
	// required_providers block, and "required.NAME" for each of its entries.
	Taken map[string]bool
}

// Files returns the code by file name, with the secrets' values in SecretsFile if there are any. A resource that its
// provider rejects is commented out, so that the others still plan.
func (m Module) Files() map[string][]byte {
	link(m.Resources)
	label(m.Resources, m.Taken)
	resources := slices.DeleteFunc(slices.Clone(m.Resources), func(r *Resource) bool { return r.Managed != "" })
	slices.SortFunc(resources, func(a, b *Resource) int {
		return cmp.Or(cmp.Compare(a.Kind.Name, b.Kind.Name), cmp.Compare(a.label, b.label))
	})

	inputs := &variables{taken: m.Taken, byName: map[string]*variable{}}
	blocks := m.renderProviders(inputs)
	blocks[ImportsFile] = nil
	for _, r := range resources {
		own := inputs.of(r.Address(), joinNames([]string{strings.Join(typename.Words(r.Kind.Name), "_"), r.label}))
		resource, imports := renderResource(r, own), renderImport(r, own)
		if r.Draft.Plans() {
			blocks[ImportsFile] = append(blocks[ImportsFile], imports)
		} else {
			resource = disable(resource, imports, own.added)
		}
		for _, added := range own.added {
			r.Variables = append(r.Variables, added.name)
		}
		blocks[r.Kind.Name+".tf"] = append(blocks[r.Kind.Name+".tf"], renderComments(r)+resource)
	}
	var secrets []string
	for _, name := range slices.Sorted(maps.Keys(inputs.byName)) {
		input := inputs.byName[name]
		if !input.disabled {
			blocks[VariablesFile] = append(blocks[VariablesFile], renderVariable(input))
		}
		if input.sensitive {
			secrets = append(secrets, renderSecret(input))
		}
	}
	if len(secrets) > 0 {
		blocks[SecretsFile] = []string{strings.Join(secrets, "")}
	}

	files := map[string][]byte{}
	for name, content := range blocks {
		files[name] = hclwrite.Format([]byte(strings.Join(content, "\n")))
	}
	return files
}

// Plain writes a value as HCL.
func Plain(value cty.Value) string { return (&writer{}).value(place{}, value) }
