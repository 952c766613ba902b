package deck

import (
	"cmp"
	"context"
	"html"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/spec"
)

type serviceListAnswer struct {
	Results []struct{ SvcID integer }
	Total   count
}

func (a *serviceListAnswer) missing() string {
	for _, row := range a.Results {
		if row.SvcID <= 0 {
			return "results.svcId"
		}
	}
	return lacks(a.Results == nil, "results")
}

// ServiceIDs lists the services on offer. The platform is not known to have this endpoint, nor to page it.
func (c *Client) ServiceIDs(ctx context.Context) ([]int, error) {
	var ids []int
	for page := 1; page <= MaxPages; page++ {
		var reply serviceListAnswer
		if err := c.get(ctx, "/services", url.Values{"page": {strconv.Itoa(page)}, "pageSize": {"100"}}, &reply); err != nil {
			return nil, err
		}
		before := len(ids)
		for _, row := range reply.Results {
			if id := int(row.SvcID); !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
		if len(ids) == before || reply.Total.stated && len(ids) >= reply.Total.number {
			break
		}
	}
	return ids, nil
}

type wireDefinition struct {
	SvcOperationID integer
	Operation      word
	CfsParams      part[[]wireParam]
}

func (w *wireDefinition) operation() spec.Operation {
	operation := spec.Operation{ID: int(w.SvcOperationID), Name: text(w.Operation).plain()}
	operation.Kind, operation.Action, operation.Subresource = spec.Classify(operation.Name)
	for _, param := range w.CfsParams.value {
		operation.Params = append(operation.Params, param.param(param.SvcOperationCfsParamID, text(param.SvcOperationCfsParam).plain()))
	}
	return operation
}

type serviceAnswer struct {
	Svc *struct {
		SvcShort, Svc text
		Operations    []wireDefinition
	}
}

func (a *serviceAnswer) missing() string {
	if a.Svc == nil || a.Svc.Operations == nil {
		return "svc" + lacks(a.Svc != nil, ".operations")
	}
	for _, offered := range a.Svc.Operations {
		if field := cmp.Or(lacks(offered.SvcOperationID == 0, "svcOperationId"), lacks(offered.Operation == "", "operation")); field != "" {
			return within("svc.operations", field)
		}
	}
	return ""
}

// Service reads a service's titles and operations. It has no Name, and the operations have no parameters.
func (c *Client) Service(ctx context.Context, id int) (*spec.Service, error) {
	var reply serviceAnswer
	if err := c.get(ctx, "/services/"+strconv.Itoa(id), nil, &reply); err != nil {
		return nil, err
	}
	service := &spec.Service{ID: id, ShortName: reply.Svc.SvcShort.plain(), DisplayName: reply.Svc.Svc.plain()}
	for _, definition := range reply.Svc.Operations {
		service.Operations = append(service.Operations, definition.operation())
	}
	return service, nil
}

type definitionAnswer struct{ SvcOperation *wireDefinition }

func (a *definitionAnswer) missing() string {
	if a.SvcOperation == nil {
		return "svcOperation"
	}
	for _, param := range a.SvcOperation.CfsParams.value {
		if field := param.missing(); field != "" {
			return within("svcOperation.cfsParams", field)
		}
	}
	return ""
}

// Definition reads an operation with its parameters. Their defaults are as the form shows them at this moment.
func (c *Client) Definition(ctx context.Context, id int) (spec.Operation, error) {
	var reply definitionAnswer
	err := c.get(ctx, "/serviceOperation/"+strconv.Itoa(id), nil, &reply)
	// An operation without parameters may show no list of them, so then the second source need not exist.
	hidden := err == nil && reply.SvcOperation.CfsParams.value == nil
	if hidden || Status(err) == http.StatusNotFound || Exception(err) {
		err = c.get(ctx, "/instanceOperations/default/"+strconv.Itoa(id), url.Values{"fields": {"operation,svcOperationId,cfsParams"}}, &reply)
		if hidden && Status(err) == http.StatusNotFound {
			err = nil
		}
	}
	if err != nil {
		return spec.Operation{}, err
	}
	operation := reply.SvcOperation.operation()
	operation.ID = id
	return operation, nil
}

// wireParam is all that a form says of a parameter or member.
type wireParam struct {
	wireField
	SvcOperationCfsSubparamID                integer
	RefSvcID                                 text
	Regex, UniqueScope, Func, IsModifiable   text
	MinValue, MaxValue, MinLength, MaxLength text
	DependsOn                                list
}

func (w wireParam) param(id integer, code string) spec.Param {
	field := w.field(code)
	param := spec.Param{
		ID: int(id), Code: code, DataType: strings.ToLower(w.DataType.plain()),
		Required: field.Required, Sensitive: field.Sensitive, Modifiable: w.IsModifiable.isTrue(),
		Default: field.Default, ValueList: field.Choices, Regex: html.UnescapeString(formValue(w.Regex)),
		MinValue: w.MinValue.bound(), MaxValue: w.MaxValue.bound(), MinLength: w.MinLength.bound(), MaxLength: w.MaxLength.bound(),
		RefServiceID: max(w.RefSvcID.number(), 0), UniqueScope: w.UniqueScope.plain(), Func: w.Func.plain(),
		DependsOn: strings.Join(w.DependsOn, ","),
	}
	var members map[string]wireParam
	_ = decode([]byte(w.DataDescriptor), &members) // a parameter without members has null, "" or nothing here
	for _, code := range slices.Sorted(maps.Keys(members)) {
		member := members[code]
		param.SubParams = append(param.SubParams, member.param(cmp.Or(member.SvcOperationCfsSubparamID, member.SvcOperationCfsParamID), code))
	}
	return param
}

func (t text) plain() string { return strings.TrimSpace(html.UnescapeString(formValue(t))) }

// bound is nil for what is not a whole number of 64 bits, and so limits no value that can be given.
func (t text) bound() *int64 {
	if whole, err := strconv.ParseInt(string(t), 10, 64); err == nil {
		return &whole
	}
	if float, err := strconv.ParseFloat(string(t), 64); err == nil && float == math.Trunc(float) && math.Abs(float) < math.MaxInt64 {
		return new(int64(float))
	}
	return nil
}
