package scan

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/discover"
	"terraform.local/nubes/internal/scan/draft"
	"terraform.local/nubes/internal/scan/emit"
	"terraform.local/nubes/internal/scan/typename"
	"terraform.local/nubes/internal/scan/values"
)

// managedAs returns the address under which an object is managed, or about to be imported, or nothing.
func (s *session) managedAs(r *emit.Resource) string {
	if found := s.instanceOf(r.Object); found != nil {
		return found.address
	}
	pending := s.folder.imports[[2]string{r.Kind.Name, r.ImportID}]
	if pending == "" || r.Remote == nil || r.ImportID == "" {
		return ""
	}
	if !s.managed.addresses[pending] {
		r.Managed, r.Draft = pending, draft.New(r.Kind, r.Remote)
		s.module.Resources = append(s.module.Resources, r)
		return pending
	}
	// The state has had its say, unless the type has nothing to be recognised by.
	if len(keyAttributes(r.Object, r.Values)) == 0 {
		return pending
	}
	return ""
}

func (s *session) instanceOf(o *discover.Object) *instance {
	family := typename.Family(o.Kind.Name)
	if len(s.managed.instances[family]) == 0 {
		return nil
	}
	own, keys := o.Values, []string{"id"}
	if o.Remote != nil {
		own = values.Members(o.Remote.State)
		keys = keyAttributes(o, own)
	}
	// An ID may be unique only within a region or the like.
	scopes := collect.Filter(s.recipe.Within, func(key string) bool { return own[key] != "" })
	var candidates []*instance
	for _, key := range keys {
		if found := s.managed.byText[[2]string{family, key + "=" + own[key]}]; own[key] != "" && len(found) > 0 && (candidates == nil || len(found) < len(candidates)) {
			candidates = found
		}
	}
	for _, i := range candidates {
		differs := func(key string) bool { return i.Attributes[key] != nil && i.Text(key) != own[key] }
		elsewhere := func(key string) bool { return differs(key) && i.Text(key) != "" }
		if !slices.ContainsFunc(keys, differs) && !slices.ContainsFunc(scopes, elsewhere) && (s.partitioned() || !s.ofOtherTarget(i) || s.isUnique(o)) {
			return i
		}
	}
	return nil
}

func (s *session) ofOtherTarget(i *instance) bool {
	return i.alias != s.target.Alias && slices.ContainsFunc(s.targets, func(target Target) bool { return target.Alias == i.alias })
}

// isUnique reports whether the object has an ID that no other cloud would give.
func (s *session) isUnique(o *discover.Object) bool {
	return o.Remote != nil && (&emit.Resource{Object: o, Provider: s.code, Draft: draft.New(o.Kind, o.Remote)}).HasUniqueValue()
}

// keyAttributes names the attributes that tell an object from others of its type. An id alone will not do: some
// types make one up at creation, and some give all their objects the same. OpenTofu's state holds no identities.
func keyAttributes(o *discover.Object, own map[string]string) []string {
	var keys []string
	for _, field := range o.Kind.Identity.Fields {
		if o.Kind.Field(field.Name) != nil {
			keys = append(keys, field.Name)
		} else if field.Required {
			return []string{"id"}
		}
	}
	if len(keys) > 0 {
		return keys
	}
	for _, field := range o.Kind.Fields {
		if field.Type == cty.String && own[field.Name] == o.ImportID && own["id"] != o.ImportID {
			return []string{field.Name}
		}
	}
	if o.Kind.Field("id") != nil {
		return []string{"id"}
	}
	for _, field := range o.Kind.Fields {
		if field.Required && field.Type == cty.String {
			keys = append(keys, field.Name)
		}
	}
	return keys
}

// managedResources returns what the folder of --into manages through this target, for new code to refer to.
func (s *session) managedResources() (resources []*emit.Resource) {
	for _, family := range slices.Sorted(maps.Keys(s.managed.instances)) {
		for _, i := range s.managed.instances[family] {
			// What no target has the alias of goes with the first.
			ours := i.alias == s.target.Alias || !s.ofOtherTarget(i) && s.target.Alias == s.targets[0].Alias && s.partitioned()
			if !i.inFolder || !ours || !s.folder.taken[i.address] {
				continue
			}
			if kind, err := s.provider.Resource(i.typeName); err == nil {
				r := i.asResource(kind)
				r.Provider, r.Global = s.code, s.partitioned()
				resources = append(resources, r)
			}
		}
	}
	return resources
}

func (i *instance) asResource(kind *plugin.Resource) *emit.Resource {
	// An attribute that an older version of the provider stored in another shape is not referred to.
	set := map[string]cty.Value{}
	for _, field := range kind.Fields {
		if value, err := ctyjson.Unmarshal(i.Attributes[field.Name], field.Type); err == nil && !value.IsNull() {
			set[field.Name] = value
		}
	}
	o := &discover.Object{Kind: kind, Label: i.name, Identity: cty.NullVal(kind.Identity.Type)}
	o.Adopt(i.Text("id"), &plugin.Object{State: kind.Object(set), Identity: o.Identity})
	address := i.address
	var key string
	if json.Unmarshal(i.Index, &key) == nil {
		address += "[" + values.Quote(key) + "]"
	} else if len(i.Index) > 0 {
		address += "[" + string(i.Index) + "]"
	}
	return &emit.Resource{Object: o, Draft: draft.New(kind, o.Remote), Managed: address}
}
