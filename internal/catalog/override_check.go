package catalog

import (
	"fmt"
	"maps"
	"slices"

	"terraform.local/nubes/internal/spec"
)

// require reports a cause at the override's keys unless a condition holds.
func (b *builder) require(holds bool, cause string, keys ...string) bool {
	if !holds {
		b.faults.inOverrides = append(b.faults.inOverrides, b.own.fault(cause, keys...))
	}
	return holds
}

// demand is require for something that the keys name.
func (b *builder) demand(exists bool, what string, keys ...string) bool {
	return exists || b.require(false, fmt.Sprintf("%s has no %s; check the spelling against its spec", b.raw.Name, what), keys...)
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

// checkOverride finds what a service's override says in vain, or against its spec.
func (b *builder) checkOverride(service *Service) {
	b.require(b.own.Delete.WaitDays >= 0, "wait_days cannot be negative", "delete", "wait_days")
	for _, name := range sortedKeys(b.own.Operations) {
		b.demand(service.Can(name), "operation "+name, "operations", name)
		b.require(b.own.Operations[name].Timeout >= 0, "timeout cannot be negative", "operations", name, "timeout")
	}
	// The parameters of a subresource's operations are described under the subresource.
	b.checkTraits(service, b.own.Params, slices.DeleteFunc(slices.Clone(service.Operations), func(o *Operation) bool { return o.Kind == spec.KindSubresource }), "params")
	for _, sub := range service.Subresources {
		b.checkSubresource(sub, b.own.Subresources[sub.Name])
	}
	for _, name := range sortedKeys(b.own.Subresources) {
		b.demand(service.Subresource(name) != nil, "subresource "+name, "subresources", name)
		for key, links := range map[string]map[string]string{"needed_by": b.own.Subresources[name].NeededBy, "contains": b.own.Subresources[name].Contains} {
			for _, other := range sortedKeys(links) {
				linked := service.Subresource(other)
				b.demand(linked != nil && linked.Params.Find(links[other]) != nil, "subresource "+other+" with "+links[other], "subresources", name, key)
			}
		}
	}
	for _, setting := range service.Settings {
		for _, name := range []string{setting.Attribute, setting.ParentAttribute} {
			b.require(name == attributeName(name, true), fmt.Sprintf("%q cannot name an attribute; use %s", name, attributeName(name, true)), "settings", setting.Name)
		}
		b.require(setting.Attribute != setting.ParentAttribute, "attribute and parent_attribute must differ", "settings", setting.Name)
		b.require(setting.Name == SnakeCase(setting.Name), fmt.Sprintf("%q cannot name a type; use %s", setting.Name, SnakeCase(setting.Name)), "settings", setting.Name)
	}
}

func (b *builder) checkSubresource(sub *Subresource, own subresourceOverride) {
	operations := slices.DeleteFunc(slices.Clone(sub.Service.Operations), func(o *Operation) bool { return b.raw.Operation(o.Name).Subresource != sub.Name })
	at := func(key string) []string { return []string{"subresources", sub.Name, key} }
	b.checkTraits(sub.Service, own.Params, operations, at("params")...)
	b.demand(own.RowsIn == "" || sub.Service.Params.Find(own.RowsIn) != nil, "parameter "+own.RowsIn, at("rows_in")...)
	b.demand(own.GivenByParent == "" || sub.Service.Params.Find(own.GivenByParent) != nil, "parameter "+own.GivenByParent, at("given_by_parent")...)
	b.require((own.Spread.Param == "") == (own.Spread.Column == ""), "spread needs both param and column", at("spread")...)
	b.require(!own.HasPassword || len(sub.Key) > 0 && find(sub.Params, func(p *Param) bool { return p.Name == PasswordName }) == nil,
		"password is for a subresource that has a key, and no parameter of that name", at("password")...)
	for _, code := range sortedKeys(own.NameOf) {
		reference := sub.Params.Find(own.NameOf[code])
		b.demand(paramsOf(sub.Delete).Find(code) != nil, "parameter "+code+" to delete a "+sub.Name, at("name_of")...)
		b.demand(reference != nil && reference.IsReference(), "reference "+own.NameOf[code], at("name_of")...)
	}
}

func (b *builder) checkTraits(service *Service, traits map[string]ParamTraits, operations []*Operation, keys ...string) {
	var params Params
	for _, operation := range operations {
		params = withParams(params, operation.Params)
	}
	for _, path := range sortedKeys(traits) {
		trait, param := traits[path], params.Find(path)
		at := func(key ...string) []string { return slices.Concat(keys, []string{path}, key) }
		if !b.demand(param != nil, "parameter "+path, at()...) {
			continue
		}
		b.require(trait.Ref == "" || b.serviceIDs[trait.Ref] != 0, "no service is called "+trait.Ref+"; `nubes catalog list` names them", at("ref")...)
		b.require(trait.Ref == "" || param.Kind == String, "only a string can be a reference", at("ref")...)
		b.require(trait.Default == "" || param.Kind != Object, "an object has no default; give one to each member", at("default")...)
		b.require(trait.Default == "" || param.Fits(trait.Default), "the default must be of type "+param.Kind.String(), at("default")...)
		b.require(trait.ValueList == "" || trait.ValueList == OpenList || trait.ValueList == JunkList, "the value must be open or junk", at("value_list")...)
		b.require(!trait.Generate || keys[0] == "subresources" && param.Kind == String, "only a string of a subresource can be generated", at("generate")...)
		b.require(!trait.Shared || len(param.ItemKey) > 0, "a shared list needs item_key", at("shared")...)
		b.demand(trait.FloorWhen == "" || params.Find(trait.FloorWhen) != nil, "parameter "+trait.FloorWhen, at("floor_when")...)
		b.demand(trait.Guards == "" || params.Find(trait.Guards) != nil, "parameter "+trait.Guards, at("guards")...)
		for _, rule := range trait.Checks {
			b.checkRule(service, params, param, rule, at("checks"))
		}
		members := slices.Concat(trait.ItemKey, sortedKeys(trait.RemovedAs))
		for _, item := range trait.PlatformAdds {
			members = append(members, sortedKeys(item)...)
		}
		for _, code := range members {
			b.demand(param.Members.Find(code) != nil, "parameter "+path+"."+code, at()...)
		}
	}
}

// withParams adds the parameters and members that are not there yet. It changes neither list.
func withParams(known, more Params) Params {
	known = slices.Clone(known)
	for _, param := range more {
		if i := slices.IndexFunc(known, func(p *Param) bool { return p.Code == param.Code }); i < 0 {
			known = append(known, param)
		} else if len(param.Members) > 0 {
			both := *known[i]
			both.Members = withParams(both.Members, param.Members)
			known[i] = &both
		}
	}
	return known
}
