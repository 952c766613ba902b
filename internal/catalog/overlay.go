package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"terraform.local/nubes/internal/spec"
)

func (from sources) overlaid(top sources, builtin *Catalog) (sources, error) {
	joined := sources{slices.Clone(from.specs), maps.Clone(from.overrides), map[string]*override{}}
	common := joinCommons(from.overrides[commonOverride], cmp.Or(top.overrides[commonOverride], &override{}))
	for _, added := range top.specs {
		i := slices.IndexFunc(joined.specs, func(s *spec.Service) bool { return s.ID == added.ID || s.Name == added.Name })
		switch {
		case i < 0:
			joined.specs, joined.commons[added.Name] = append(joined.specs, added), common
		case joined.specs[i].ID != added.ID:
			return sources{}, &spec.Error{File: added.File, Line: 1, Cause: fmt.Sprintf(
				"%s is the name of built-in service %d; give service %d another", added.Name, joined.specs[i].ID, added.ID)}
		default:
			joined.specs[i] = joinSpecs(joined.specs[i], added)
		}
	}
	for _, name := range sortedKeys(top.overrides) {
		added, known := top.overrides[name], builtin.Service(name)
		switch {
		case name == commonOverride: // joined above
		case known == nil:
			joined.overrides[name] = added
		default:
			joined.overrides[name] = joinOverrides(cmp.Or(from.overrides[name], &override{}), added, known)
		}
	}
	return joined, nil
}

func joinSpecs(base, top *spec.Service) *spec.Service {
	joined := *base
	joined.File, joined.Operations = top.File, slices.Clone(base.Operations)
	for _, added := range top.Operations {
		if known := joined.Operation(added.Name); known != nil {
			known.Params = joinParams(known.Params, added.Params)
		} else {
			joined.Operations = append(joined.Operations, added)
		}
	}
	return &joined
}

// joinParams adds what is new and widens each limit, but never changes a type or a default.
func joinParams(base, top []spec.Param) []spec.Param {
	joined := slices.Clone(base)
	for _, added := range top {
		i := slices.IndexFunc(joined, func(p spec.Param) bool { return p.Code == added.Code })
		if i < 0 {
			joined = append(joined, added)
			continue
		}
		known := &joined[i]
		if len(known.SubParams) > 0 {
			known.SubParams = joinParams(known.SubParams, added.SubParams)
		}
		if len(added.ValueList) == 0 {
			known.ValueList = nil
		}
		for _, choice := range added.ValueList {
			if len(known.ValueList) > 0 && !slices.Contains(known.ValueList, choice) {
				known.ValueList = append(slices.Clip(known.ValueList), choice)
			}
		}
		if known.Regex != added.Regex {
			known.Regex = ""
		}
		known.MinValue, known.MaxValue = wider(known.MinValue, added.MinValue, -1), wider(known.MaxValue, added.MaxValue, 1)
		known.MinLength, known.MaxLength = wider(known.MinLength, added.MinLength, -1), wider(known.MaxLength, added.MaxLength, 1)
	}
	return joined
}

// wider returns the bound that lies further in a direction. Nil is no bound.
func wider(a, b *int64, direction int) *int64 {
	if a == nil || b != nil && cmp.Compare(*a, *b) == direction {
		return a
	}
	return b
}

// joinCommons makes the common override of an overlay's new services. The built-in one wins, so that a copy of
// another release's takes nothing away.
func joinCommons(base, top *override) *override {
	return &override{Params: joinLayers(base.Params, top.Params), Operations: joinLayers(base.Operations, top.Operations), Endpoints: joinLayers(base.Endpoints, top.Endpoints)}
}

func joinLayers[T any](base, top map[string]T) map[string]T {
	joined := joinMaps(base, nil)
	for name, traits := range top {
		joined[name] = layered(base[name], traits)
	}
	return joined
}

// joinOverrides lets the top one describe what the overlay adds, but change no rule of what is built in. Such a change
// is ignored and not refused, since an overlay must go on working once a release has its service built in.
func joinOverrides(base, top *override, known *Service) *override {
	joined := *base
	joined.file, joined.root = top.file, top.root
	joined.Rules = slices.Clone(base.Rules)
	for _, rule := range top.Rules {
		if !slices.Contains(joined.Rules, rule) {
			joined.Rules = append(joined.Rules, rule)
		}
	}
	joined.Settings = joinMaps(base.Settings, top.Settings)
	joined.Params = joinTraits(base.Params, top.Params, known, "")
	joined.Operations = joinMaps(base.Operations, nil)
	for name, traits := range top.Operations {
		traits.AsResource = traits.AsResource && !known.Can(name)
		joined.Operations[name] = layered(base.Operations[name], traits)
	}
	joined.Subresources = joinMaps(base.Subresources, nil)
	for name, sub := range top.Subresources {
		params := sub.Params
		if known.Subresource(name) != nil {
			sub = base.Subresources[name]
		}
		sub.Params = joinTraits(base.Subresources[name].Params, params, known, name)
		joined.Subresources[name] = sub
	}
	return &joined
}

// joinTraits joins those of a subresource's parameters or, if it is "", of the instance's.
func joinTraits(base, top map[string]ParamTraits, known *Service, subresource string) map[string]ParamTraits {
	joined := joinMaps(base, nil)
	for path, traits := range top {
		if slices.ContainsFunc(known.Operations, func(o *Operation) bool {
			return known.Spec.Operation(o.Name).Subresource == subresource && o.Params.Find(path) != nil
		}) {
			traits = ParamTraits{Description: traits.Description, Secret: traits.Secret, ValueList: traits.ValueList}
		}
		joined[path] = layered(base[path], traits)
	}
	return joined
}

func joinMaps[T any](base, top map[string]T) map[string]T {
	joined := map[string]T{}
	maps.Copy(joined, top)
	maps.Copy(joined, base)
	return joined
}

// markAdditions notes what the overlay gave to built-in types, and makes none of it required.
func markAdditions(loaded, base *Catalog) {
	for _, was := range base.Services {
		service := loaded.ServiceByID(was.ID)
		service.Additions = slices.Concat(addedParams(service.Params, was.Params), addedParams(service.DeleteParams(), was.DeleteParams()))
		for _, operation := range service.Operations {
			if known := was.Operation(operation.Name); known != nil {
				addedParams(operation.Params, known.Params)
			} else if slices.Contains([]string{Suspend, Redeploy, Reconcile}, operation.Name) {
				service.Additions = append(service.Additions, operation.Name)
			}
		}
		for _, sub := range was.Subresources {
			now := service.Subresource(sub.Name)
			now.Additions = addedParams(now.Params, sub.Params)
			// The key is in ids and in the names given to import.
			now.Key = nil
			for _, param := range sub.Key {
				now.Key = append(now.Key, now.Params.Find(param.Code))
			}
		}
		service.types = service.listTypes()
	}
}

func addedParams(now, was Params) (paths []string) {
	for _, param := range now {
		known := was.Find(param.Code)
		if known == nil {
			param.Required = false
			paths = append(paths, param.Path)
			continue
		}
		param.Required = known.Required
		// A key inside JSON is not an attribute.
		if members := addedParams(param.Members, known.Members); param.Kind == Object {
			paths = append(paths, members...)
		}
	}
	return paths
}
