package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/internal/spec"
)

const defaultTimeout = 10 * time.Minute

// builder makes the model of one service, and collects every fault on the way.
type builder struct {
	raw         *spec.Service
	own, common *override
	serviceIDs  map[string]int
	faults      *faults

	referentPaths []referentPath
}

func (b *builder) specFault(line int, format string, args ...any) {
	b.faults.inSpecs = append(b.faults.inSpecs, &spec.Error{File: b.raw.File, Line: line, Cause: fmt.Sprintf(format, args...)})
}

func (b *builder) service() *Service {
	service := &Service{
		Name: b.raw.Name, ID: b.raw.ID, Spec: b.raw,
		Summary:             cmp.Or(b.own.Summary, fmt.Sprintf("An instance of the service %s.", b.raw.Name)),
		Rules:               b.own.Rules,
		HoldsData:           b.own.HoldsData == nil || *b.own.HoldsData,
		DeleteAfterSuspend:  b.own.Delete.AfterSuspend && b.raw.Operation(Suspend) != nil,
		DeleteTakesContents: b.own.Delete.TakesContents,
		Retention:           time.Duration(b.own.Delete.WaitDays) * 24 * time.Hour,
	}
	for i := range b.raw.Operations {
		service.Operations = append(service.Operations, b.operation(&b.raw.Operations[i]))
	}
	if !service.Can(Create) {
		b.specFault(1, "%s has no create operation, so nothing can be made of it; remove the file", b.raw.Name)
	}
	service.Params = union(paramsOf(service.Operation(Create)), paramsOf(service.Operation(Modify)))
	b.checkNames(slices.Concat(service.Params, service.DeleteParams()), 1)
	service.Subresources = b.subresources(service)
	for _, name := range sortedKeys(b.own.Settings) {
		traits := b.own.Settings[name]
		param := service.Params.Find(traits.Code)
		if b.demand(param != nil && param.AtModify != nil && param.Kind != Object, "modify parameter "+traits.Code, "settings", name, "param") {
			traits.Attribute = cmp.Or(traits.Attribute, param.Name)
			traits.Description = cmp.Or(traits.Description, param.Description)
			traits.ParentAttribute = cmp.Or(traits.ParentAttribute, service.Name+"_id")
			service.Settings = append(service.Settings, &Setting{name, service, param, traits})
		}
	}
	service.endpoints, service.subEndpoints = b.endpoints(b.own.Endpoints, service.Params, nil, "endpoints"), map[string][]*Endpoint{}
	for _, sub := range service.Subresources {
		service.subEndpoints[sub.Name] = b.endpoints(b.own.Subresources[sub.Name].Endpoints, sub.Params, service.Params, "subresources", sub.Name, "endpoints")
	}
	service.types = service.listTypes()
	b.checkOverride(service)
	return service
}

func paramsOf(operation *Operation) Params {
	if operation == nil {
		return nil
	}
	return operation.Params
}

func (b *builder) operation(raw *spec.Operation) *Operation {
	operation := &Operation{Name: raw.Name, Kind: raw.Kind, OperationTraits: layered(b.own.Operations[raw.Name], b.common.Operations[raw.Name],
		OperationTraits{Description: "Runs the operation " + raw.Name + ".", Timeout: defaultTimeout})}
	traits := b.own.Params
	if raw.Kind == spec.KindSubresource {
		traits = b.own.Subresources[raw.Subresource].Params
	}
	operation.Params = b.params(raw.Params, nil, traits)
	taken := b.own.takenBy(raw.Subresource)
	for _, param := range operation.Params {
		// What deletes must be asked for, whatever the form proposes.
		if raw.Name == Delete && param.Kind == Bool {
			param.Default, param.Required = "false", false
		}
		if raw.Kind != spec.KindInstance && param.Name == b.raw.Name+"_id" || raw.Kind != spec.KindAction && slices.Contains(taken, param.Name) {
			param.Name += takenSuffix
		}
		// Subresources and operations as resources take objects as JSON text.
		if param.Kind == Object && (raw.Kind == spec.KindSubresource || operation.AsResource) {
			param.Kind = JSON
		}
	}
	b.checkNames(operation.Params, raw.Line)
	return operation
}

func (b *builder) params(raws []spec.Param, parent *Param, traits map[string]ParamTraits) Params {
	var params Params
	for i := range raws {
		params = append(params, b.param(&raws[i], parent, traits))
	}
	return params
}

func (b *builder) param(raw *spec.Param, parent *Param, traits map[string]ParamTraits) *Param {
	param := &Param{
		Code: raw.Code, Name: attributeName(raw.Code, parent == nil), Path: raw.Code,
		RequiredByAPI: raw.Required, Unreadable: raw.Sensitive, Volatile: raw.VolatileDefault,
		limits: limitsOf(raw),
	}
	param.Kind, param.Repeated = KindOf(raw.DataType, len(raw.SubParams) > 0)
	if parent != nil {
		param.Path = parent.Path + "." + raw.Code
		if param.Kind == Object {
			param.Kind = JSON
		}
	}
	param.ParamTraits = layered(traits[param.Path], b.common.Params[param.Path], b.common.Params[raw.Code],
		ParamTraits{Description: "The parameter " + raw.Code + "."})
	if parent != nil && parent.Kind == Object && parent.Sensitive() {
		param.Secret = true
	}
	param.FreeText = param.FreeText || parent == nil && param.Kind == JSON && len(raw.SubParams) == 0 && !param.AccessList
	// A password never has a fixed default, and a reference to nothing always fails.
	if param.Kind != Object && param.Default == "" && raw.Default != NilUUID && !param.Needed && !param.Unreadable && (!param.Secret || param.Kind != String) && param.Fits(raw.Default) {
		param.Default = raw.Default
	}
	if param.AccessList {
		param.Checks = slices.Concat(accessListRules, param.Checks)
	}
	if param.ValueList != JunkList && param.Kind != Bool {
		param.Choices = raw.ValueList
	}
	if param.Kind == String {
		param.RefServiceID = cmp.Or(raw.RefServiceID, b.serviceIDs[param.Ref])
	}
	param.Members = b.params(raw.SubParams, param, traits)
	// A top-level reference is never read back by the existing provider, whose files may therefore lack it.
	param.Required = param.needsUser() && !param.Needed && (parent != nil || raw.RefServiceID == 0)
	if param.Kind == Object {
		param.Required = slices.ContainsFunc(param.Members, func(member *Param) bool { return member.Required })
	}
	b.checkNames(param.Members, raw.Line)
	return param
}

// KindOf reads the API's name of a type, and also reports whether it is a list of objects.
func KindOf(dataType string, hasMembers bool) (kind Kind, repeated bool) {
	switch {
	case dataType == "boolean":
		return Bool, false
	case strings.HasPrefix(dataType, "integer"):
		return Int, false
	case (dataType == "map-fixed" || dataType == "map") && hasMembers:
		return Object, false
	case dataType == "map-fixed", dataType == "map", dataType == "json", dataType == "array-map-fixed":
		return JSON, dataType == "array-map-fixed"
	case dataType == "array":
		return List, false
	}
	return String, false
}

func (b *builder) checkNames(params Params, line int) {
	for i, param := range params {
		if other := find(params[:i], func(p *Param) bool { return p.Name == param.Name }); other != nil {
			b.specFault(line, "the parameters %s and %s would both be called %s; remove one", other.Path, param.Path, param.Name)
		}
	}
}

func (b *builder) subresources(service *Service) (subs []*Subresource) {
	verbs := map[string]map[string]*Operation{}
	for _, raw := range b.raw.Operations {
		if raw.Kind == spec.KindSubresource {
			verbs[raw.Subresource] = joinMaps(verbs[raw.Subresource], map[string]*Operation{raw.Action: service.Operation(raw.Name)})
		}
	}
	for _, name := range sortedKeys(verbs) {
		own, operations := b.own.Subresources[name], verbs[name]
		sub := &Subresource{
			Name: name, Service: service, SubresourceTraits: own.SubresourceTraits,
			HoldsData: own.HoldsData == nil || *own.HoldsData,
			Create:    cmp.Or(operations["create"], operations["add"]),
			Update:    cmp.Or(operations["modify"], operations["update"]),
			Delete:    cmp.Or(operations["delete"], operations["remove"]),
		}
		if sub.Create == nil {
			continue
		}
		sub.Summary = cmp.Or(sub.Summary, fmt.Sprintf("A %s of an instance of %s.", name, service.Name))
		sub.Params = union(sub.Create.Params, paramsOf(sub.Update))
		b.identify(sub, own)
		b.locateCredentials(sub)
		subs = append(subs, sub)
	}
	return subs
}

// identify finds what tells one object from another: by default, what delete asks for.
func (b *builder) identify(sub *Subresource, own subresourceOverride) {
	codes := own.Key
	if code := own.NamedByPlatform; code != "" {
		codes = []string{code}
		sub.Params = append(sub.Params, &Param{Code: code, Name: attributeName(code, true), Path: code, Output: true,
			ParamTraits: ParamTraits{Description: "The name that the platform gave it. Null if the platform does not show it."}})
	}
	if len(codes) == 0 {
		for _, param := range paramsOf(sub.Delete) {
			if sub.Create.Params.Find(param.Code) != nil {
				codes = append(codes, param.Code)
			}
		}
	}
	for _, code := range codes {
		if param := sub.Params.Find(code); b.demand(param != nil, "parameter "+code, "subresources", sub.Name, "key") {
			sub.Key = append(sub.Key, param)
		}
	}
	if code := sub.Spread.Param; code != "" {
		param := sub.Params.Find(code)
		if !b.demand(param != nil && len(param.Members) == 1, "list "+code+" with one member", "subresources", sub.Name, "spread") {
			sub.Spread.Param = ""
		}
	}
}
