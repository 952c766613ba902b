package sandbox

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
)

// catalogPath wraps the endpoints that have been seen only under the old base.
func (s *Sandbox) catalogPath(handle func(*call) reply) func(*call) reply {
	return func(c *call) reply {
		if s.quirks[NoCatalogPaths] && !c.oldBase {
			return errorPage(http.StatusNotFound)
		}
		return handle(c)
	}
}

func (s *Sandbox) listServices(c *call) reply {
	if !s.quirks[ServiceList] {
		return noSuchRoute(c)
	}
	var results []object
	for _, svc := range s.catalog.sorted() {
		results = append(results, c.selected(svc.heading()))
	}
	return collectionOf(results, len(results))
}

func (svc *service) heading() object {
	return object{"svcId": svc.ID, "svcShort": cmp.Or(svc.ShortName, svc.Name), "svc": escape(svc.title())}
}

func (f *form) heading() object { return object{"svcOperationId": f.ID, "operation": f.Name} }

func (s *Sandbox) getService(c *call) reply {
	id, _ := strconv.Atoi(c.PathValue("id"))
	svc := s.catalog.byID[id]
	if svc == nil {
		return problem(http.StatusNotFound, "Service not found %s", c.PathValue("id"))
	}
	var operations []object
	for _, f := range svc.forms {
		operations = append(operations, f.heading())
	}
	whole := svc.heading()
	whole["man"] = escape(`Услуга "`+svc.title()+`"`) + "<br/>Песочница ничего не развёртывает."
	whole["operations"] = operations
	return success(object{"svc": c.selected(whole)})
}

func (s *Sandbox) getForm(c *call) reply {
	id, _ := strconv.Atoi(c.PathValue("id"))
	f := s.catalog.forms[id]
	if f == nil {
		return problem(http.StatusNotFound, "Service operation not found %s", c.PathValue("id"))
	}
	whole := f.heading()
	whole["cfsParams"] = f.describe(nil)
	return success(object{"svcOperation": c.selected(whole)})
}

// describe returns the parameter definitions, for a draft if there is one.
// A draft's value is what was posted or else the form's default, never the live value.
func (f *form) describe(draft *operation) []object {
	definitions := []object{}
	for i, p := range f.params {
		definition := p.describe()
		definition["svcOperationCfsParamId"], definition["svcOperationCfsParam"] = p.ID, p.Code
		definition["sort"], definition["paramValue"] = 10*(i+1), nil
		if draft != nil {
			definition["paramValue"] = definition["defaultValue"]
			if posted, given := draft.Sent[p.Code]; given {
				definition["paramValue"] = p.masked(posted)
				definition["instanceOperationCfsParamUid"] = draft.partUID(p.Code)
			}
		}
		definitions = append(definitions, definition)
	}
	return definitions
}

func (p *param) describe() object {
	definition := object{
		"label":        escape(p.label),
		"isRequired":   p.Required,
		"defaultValue": orNull(escapeMarkup(p.liveDefault())),
		"refSvcId":     orNull(p.RefServiceID),
		"valueList":    orNull(escape(strings.Join(p.ValueList, ","))),
		"regex":        orNull(escapeMarkup(p.Regex)),
		"minvalue":     p.MinValue,
		"maxvalue":     p.MaxValue,
		"minlength":    p.MinLength,
		"maxlength":    p.MaxLength,
		"uniqueScope":  orNull(p.UniqueScope),
		"dependsOn":    orNull(p.DependsOn),
		"func":         orNull(p.Func),
		"isModifiable": p.Modifiable,
		"isSensitive":  p.Sensitive,
	}
	if p.DataType != "" {
		definition["dataType"] = escape(p.DataType)
	}
	if len(p.members) > 0 {
		descriptor := object{}
		for _, member := range p.members {
			described := member.describe()
			described["svcOperationCfsSubparamId"], described["svcOperationCfsSubparam"] = member.ID, member.Code
			if described["defaultValue"] == nil {
				described["defaultValue"] = ""
			}
			descriptor[member.Code] = described
		}
		definition["dataDescriptor"] = descriptor
	}
	return definition
}

func (s *Sandbox) listRealms(c *call) reply {
	if s.quirks[BrokenRealms] {
		return exception("function getAvailableResourceRealms not found")
	}
	id, _ := strconv.Atoi(c.query.Get("svcId"))
	svc := s.catalog.byID[id]
	if svc == nil {
		return problem(http.StatusBadRequest, "Unknown service svcId:%s", c.query.Get("svcId"))
	}
	// Both forms have been seen.
	if c.oldBase {
		return success(object{"results": append([]string{}, svc.realms()...)})
	}
	return success(object{"results": strings.Join(svc.realms(), ",")})
}
