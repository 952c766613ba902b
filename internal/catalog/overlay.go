package catalog

import (
	"fmt"
	"maps"
	"slices"

	"terraform.local/nubes/internal/spec"
)

func (from sources) overlaid(top sources) (sources, error) {
	joined := sources{slices.Clone(from.specs), maps.Clone(from.overrides)}
	for _, added := range top.specs {
		i := slices.IndexFunc(joined.specs, func(s *spec.Service) bool { return s.ID == added.ID || s.Name == added.Name })
		switch {
		case i < 0:
			joined.specs = append(joined.specs, added)
		case joined.specs[i].ID != added.ID:
			return sources{}, &spec.Error{File: added.File, Line: 1, Cause: fmt.Sprintf(
				"%s is the name of built-in service %d; give service %d another", added.Name, joined.specs[i].ID, added.ID)}
		default:
			joined.specs[i] = joinSpecs(joined.specs[i], added)
		}
	}
	for name, added := range top.overrides {
		base := joined.overrides[name]
		switch {
		case name == commonOverride:
			return sources{}, added.fault("an overlay cannot change the common overrides; move these keys to the files of their services")
		case base == nil:
			joined.overrides[name] = added
		default:
			joined.overrides[name] = joinOverrides(base, added)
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
func wider(a, b *int64, direction int64) *int64 {
	if a == nil || b != nil && (*a-*b)*direction >= 0 {
		return a
	}
	return b
}

// joinOverrides lets the top one speak only of what the base one leaves open.
func joinOverrides(base, top *override) *override {
	joined := *base
	joined.file, joined.source = top.file, top.source
	joined.Rules = slices.Concat(base.Rules, top.Rules)
	joined.Operations = joinMaps(base.Operations, top.Operations)
	joined.Params = joinMaps(base.Params, top.Params)
	joined.Subresources = joinMaps(base.Subresources, top.Subresources)
	joined.Settings = joinMaps(base.Settings, top.Settings)
	return &joined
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
		}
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
		if param.Kind == Object {
			paths = append(paths, addedParams(param.Members, known.Members)...)
		}
	}
	return paths
}
