package doctor

import (
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/deck/trace"
)

// An assumption is what we take an endpoint to answer.
type assumption struct {
	// refusals are the statuses, beside 2xx and the gateway's passing ones, that we know a meaning for.
	refusals []int
	objects  []assumedObject
}

// assumedObject lists the fields that we read under a path, each with its types. "string" stands for every form of one,
// and "absent" allows the field to be left out.
type assumedObject struct {
	path   string
	fields map[string]string
}

const (
	optionalText = "string null absent"
	moment       = "string:time null string:empty string:null"
	someUUID     = "string:uuid string:UUID"
)

var (
	instanceFields = map[string]string{
		"instanceUid": someUUID, "displayName": "string", "serviceId": "number", "explainedStatus": "string", "isDeleted": "boolean",
		"instanceConfigDtCreated": moment + " absent", "lastOperationUid": someUUID + " null absent",
	}
	paramFields = map[string]string{
		"svcOperationCfsParamId": "number", "svcOperationCfsParam": "string", "isRequired": "boolean", "dataType": optionalText,
		"dataDescriptor": "object null absent", "defaultValue": optionalText, "valueList": optionalText,
	}
	definition = assumption{[]int{404, 500}, []assumedObject{
		{"", map[string]string{"svcOperation": "object"}},
		{"svcOperation", map[string]string{"cfsParams": "array"}},
		{"svcOperation.cfsParams[]", paramFields},
	}}
)

const (
	readInstance  = "GET /instances/{uid}"
	readOperation = "GET /instanceOperations/{uid}"
	runOperation  = "POST /instanceOperations/{uid}/run"
	readSecret    = "GET /instances/{uid}/vault/{name}"
)

var assumptions = map[string]assumption{
	"GET /instances": {nil, []assumedObject{
		{"", map[string]string{"results": "array", "total": "number"}},
		{"results[]", instanceFields},
	}},
	readInstance: {[]int{404}, []assumedObject{
		{"", map[string]string{"instance": "object"}},
		{"instance", instanceFields},
		{"instance", map[string]string{
			"isCreated": "boolean absent", "operationIsPending": "boolean", "operationIsInProgress": "boolean",
			"availableOperations": "array", "state": "object null",
		}},
		{"instance.availableOperations[]", map[string]string{"operation": "string"}},
		{"instance.state", map[string]string{"params": "object", "out": "object", "vault": "object"}},
		{"instance.state.vault", map[string]string{"fields": "array", "url": optionalText, "userPath": optionalText}},
	}},
	readOperation: {[]int{404, 500}, []assumedObject{
		{"", map[string]string{"instanceOperation": "object"}},
		{"instanceOperation", map[string]string{
			"instanceUid": someUUID, "operation": "string", "svcOperationId": "number", "submitResult": "string null",
			"dtStart": moment, "dtFinish": moment, "isPending": "boolean", "isInProgress": "boolean", "isSuccessful": "boolean null",
			"errorLog": "string null", "stages": "array", "cfsParams": "array",
		}},
		{"instanceOperation.cfsParams[]", paramFields},
	}},
	"GET /instanceOperationCfsParams": {nil, []assumedObject{
		{"", map[string]string{"results": "array"}},
		{"results[]", map[string]string{"svcOperationCfsParam": "string", "paramValue": "string null"}},
	}},
	"GET /services/{id}": {[]int{404}, []assumedObject{
		{"", map[string]string{"svc": "object"}},
		{"svc", map[string]string{"operations": "array"}},
		{"svc.operations[]", map[string]string{"svcOperationId": "number", "operation": "string"}},
	}},
	"GET /serviceOperation/{id}":                 definition,
	"GET /instanceOperations/default/{id}":       definition,
	"GET /services":                              {refusals: []int{404}},
	"GET /resourceRealms/available":              {refusals: []int{500}},
	"GET /instanceOperations/{uid}/validate-cfs": {refusals: []int{400}},
	"POST /instances":                            {refusals: []int{400}},
	"DELETE /instances/{uid}":                    {refusals: []int{422}},
	"POST /instanceOperations":                   {refusals: []int{400, 409}},
	"POST /instanceOperationCfsParams":           {refusals: []int{400}},
	"PUT /instanceOperationCfsParams":            {refusals: []int{400, 405}},
	runOperation:                                 {refusals: []int{422, 424, 500}},
	readSecret:                                   {refusals: []int{404}},
}

var passingStatuses = []int{401, 429, 502, 503, 504}

// surprises compares one exchange with the assumptions.
func surprises(e trace.Exchange) []string {
	assumed := assumptions[e.Route()]
	switch {
	case e.Lost, slices.Contains(passingStatuses, e.Status), slices.Contains(assumed.refusals, e.Status):
		return nil
	case e.Status >= 300:
		return []string{fmt.Sprintf("answered %d", e.Status)}
	case (e.Route() == "POST /instances" || e.Route() == "POST /instanceOperations") && !strings.EqualFold(e.Location, "string:uuid"):
		return []string{"no Location names a UUID"}
	case len(assumed.objects) > 0 && trace.Type(e.Body) != "object":
		return []string{"the body is " + trace.Type(e.Body) + "; assumed: object"}
	}
	var found []string
	for _, object := range assumed.objects {
		shapes := []trace.Shape{e.Body}
		if object.path != "" {
			shapes = trace.At(e.Body, object.path)
		}
		for _, shape := range shapes {
			if trace.Type(shape) == "object" {
				found = append(found, object.differences(shape, e.Query["fields"])...)
			}
		}
	}
	return found
}

// differences does not miss a field that the request did not select.
func (o assumedObject) differences(shape trace.Shape, selected string) (found []string) {
	selects := selected != "" && o.path != "" && !strings.Contains(o.path, ".")
	for field, types := range o.fields {
		if selects && !slices.Contains(strings.Split(selected, ","), field) {
			continue
		}
		got, allowed := "absent", strings.Fields(types)
		for _, value := range trace.At(shape, field) {
			got = trace.Type(value)
		}
		if isString := got == "JSON text" || strings.HasPrefix(got, "string"); !slices.Contains(allowed, got) && (!isString || !slices.Contains(allowed, "string")) {
			found = append(found, fmt.Sprintf("%s is %s; assumed: %s", strings.TrimPrefix(o.path+"."+field, "."), got, strings.Join(allowed, ", ")))
		}
	}
	return found
}
