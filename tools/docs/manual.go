package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/example"
)

type kind struct{ Folder, Title string }

var (
	resources          = &kind{"resources", "Resources"}
	dataSources        = &kind{"data-sources", "Data sources"}
	ephemeralResources = &kind{"ephemeral-resources", "Ephemeral resources"}
	listResources      = &kind{"list-resources", "List resources"}
	actions            = &kind{"actions", "Actions"}

	kinds = []*kind{resources, dataSources, ephemeralResources, listResources, actions}
)

// page is what the schema does not say of a type.
type page struct {
	Kind *kind
	// Name lacks the provider's prefix.
	Name     string
	Category string
	// Service is nil for a type that works on any service.
	Service *catalog.Service
	// Subject is nil but for the resources and data sources of the catalog's types.
	Subject *catalog.ResourceType
	Example string
	// After is the resource on whose example this one builds, if any.
	After string
	// ImportID is that of the example's resource. ImportForm shows how that of a subresource is made.
	ImportID, ImportForm string
	// Related are the service's other pages, by kind.
	Related [][]*page
}

func (p *page) Path() string { return p.Kind.Folder + "/" + p.Name + ".md" }
func (p *page) Type() string { return catalog.TypePrefix + p.Name }

func (p *page) ImportBlock() string {
	return fmt.Sprintf("import {\n  to = %s.example\n  id = %q\n}\n", p.Type(), p.ImportID)
}

// Outputs reads the example's endpoints and credentials. It is empty if there are none.
func (p *page) Outputs() string {
	if p.Subject == nil {
		return ""
	}
	if p.Kind == dataSources {
		return example.Outputs(p.Subject, "data.")
	}
	return example.Outputs(p.Subject, "")
}

//go:embed manual.yaml
var manualFile []byte

// manual is every reference page.
type manual struct {
	Categories []*category `yaml:"categories"`
	// Examples are by path, and take the place of generated ones.
	Examples map[string]struct{ After, HCL string } `yaml:"examples"`

	pages []*page
}

type category struct {
	Title    string
	Names    []string           `yaml:"services"`
	Services []*catalog.Service `yaml:"-"`
}

func newManual(c *catalog.Catalog) (*manual, error) {
	m := &manual{}
	decoder := yaml.NewDecoder(bytes.NewReader(manualFile))
	decoder.KnownFields(true)
	if err := decoder.Decode(m); err != nil {
		return nil, fmt.Errorf("manual.yaml: %w", err)
	}
	for _, service := range c.Services {
		category := m.categoryOf(service)
		category.Services = append(category.Services, service)
		pages := pagesOf(c, service)
		for _, p := range pages {
			p.Service, p.Category, p.Related = service, category.Title, related(p, pages)
		}
		m.pages = append(m.pages, pages...)
	}
	for _, path := range slices.Sorted(maps.Keys(m.Examples)) {
		written := m.Examples[path]
		folder, name, _ := strings.Cut(path, "/")
		i := slices.IndexFunc(kinds, func(k *kind) bool { return k.Folder == folder })
		if i < 0 {
			return nil, fmt.Errorf("manual.yaml: the example %s is for no kind of page", path)
		}
		p := m.page(kinds[i], name)
		if p == nil {
			p = &page{Kind: kinds[i], Name: name}
			m.pages = append(m.pages, p)
		}
		p.Example, p.After = written.HCL, cmp.Or(written.After, p.After)
	}
	return m, nil
}

func (m *manual) categoryOf(service *catalog.Service) *category {
	for _, category := range m.Categories {
		if slices.Contains(category.Names, service.Name) {
			return category
		}
	}
	return m.Categories[len(m.Categories)-1]
}

func (m *manual) page(k *kind, name string) *page {
	if i := slices.IndexFunc(m.pages, func(p *page) bool { return p.Kind == k && p.Name == name }); i >= 0 {
		return m.pages[i]
	}
	return nil
}

func related(p *page, all []*page) (groups [][]*page) {
	for _, k := range kinds {
		if group := slices.DeleteFunc(slices.Clone(all), func(other *page) bool { return other == p || other.Kind != k }); len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

const (
	sourceExample = `data "%[1]s" "example" {
  resource_name = %[2]q
}

output "%[3]s_status" {
  value = data.%[1]s.example.status
}
`
	instancesExample = `list "%s" "example" {
  provider = nubes
}
`
	objectsExample = `list "%s" "example" {
  provider = nubes

  config {
    %s = %q
  }
}
`
	actionExample = `action "%s" "example" {
  config {
    %s = %q
  }
}
`
)

func pagesOf(c *catalog.Catalog, service *catalog.Service) (pages []*page) {
	instance := example.InstanceName(service)
	add := func(k *kind, name, after, format string, args ...any) *page {
		p := &page{Kind: k, Name: name, After: after}
		p.Example = fmt.Sprintf(format, append([]any{p.Type()}, args...)...)
		pages = append(pages, p)
		return p
	}
	add(dataSources, service.Name, service.Name, sourceExample, instance, service.Name).Subject = service.Type()
	add(listResources, service.Name, service.Name, instancesExample)
	for _, operation := range service.Actions() {
		add(actions, service.Name+"_"+operation.Name, service.Name, actionExample, service.Name+"_id", instance)
	}
	for _, t := range service.ResourceTypes() {
		p := &page{Kind: resources, Name: t.Name, Subject: t, Example: example.Stack(c, t)}
		if sub := t.Subresource; sub != nil && len(sub.Key) > 0 {
			p.ImportID, p.ImportForm = instance+"/"+example.ObjectName(c, sub), "PARENT/"+sub.NameForm()
			pages = append(pages, &page{Kind: dataSources, Name: t.Name, Subject: t, After: t.Name, Example: example.Lookup(c, t)})
			add(listResources, t.Name, t.Name, objectsExample, t.Parent, instance)
		} else if t.Kind == catalog.InstanceType || t.Kind == catalog.SettingType {
			p.ImportID = instance
		}
		pages = append(pages, p)
	}
	return pages
}
