package trace

import (
	"strings"
	"sync"

	"terraform.local/nubes/catalog"
	"terraform.local/nubes/internal/spec"
)

// platformParts are the fields that hold more of the API's own objects.
var platformParts = strings.Fields(`instance instanceoperation svc svcoperation results state vault
	availableoperations operations cfsparams stages`)

// platformWords are the keys of answers, errors, envelopes, outputs and the vault, and the words of statuses.
const platformWords = `type title detail error errors message code requestId tagContext
	value secret password token data record accessKey secretKey adminUser adminPass rootKey users databases secrets
	master slave admin bootstrap brokers fqdn dns ip port url uuid isExternal logs resourceMetrics allDashboards
	instanceUid displayName descr serviceId name total params out fields operation stage duration label monitoring namespace
	not created running suspended deleted active deployed pending failed`

// vocabulary holds, in lower case, the words that say nothing of a user wherever they stand, since they are ours or
// the public catalog's.
var vocabulary = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(strings.ToLower(platformWords)) {
		words[word] = true
	}
	for _, part := range platformParts {
		words[part] = true
	}
	var add func(params []spec.Param)
	add = func(params []spec.Param) {
		for _, param := range params {
			words[strings.ToLower(param.Code)] = true
			add(param.SubParams)
		}
	}
	services, _ := spec.ReadDir(catalog.Files, "services") // without them, more is hidden
	for _, service := range services {
		for _, operation := range service.Operations {
			words[operation.Name] = true
			add(operation.Params)
		}
	}
	return words
})
