package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"terraform.local/nubes/internal/deck/trace"
	"terraform.local/nubes/internal/spec"
)

// The unknowns that a trace can settle, as the report words them.
const (
	statusTexts   = "status texts"
	shortPages    = "rows on a page that is not the last"
	takenName     = "a taken name"
	secondDraft   = "a draft beside another operation"
	placeholder   = "DELETE on an instance"
	replacedValue = "PUT of a value"
	emptyValue    = `"" as a value`
	runAnswer     = "the answer to run"
	verdict       = "the verdict at dtFinish"
	submissions   = "submitResult"
	passing401    = "401s that passed"
	rateLimit     = "rate limits"
	errorBodies   = "the bodies of refusals"
	vaultEnvelope = "the vault's envelope"
	maskedSecrets = "masked parameters"
	catalogPaths  = "catalog paths"
	serviceList   = "list of services"
	realmList     = "list of realms"
)

var unknowns = []string{
	statusTexts, shortPages, takenName, secondDraft, placeholder, replacedValue, emptyValue, runAnswer, verdict, submissions,
	passing401, rateLimit, errorBodies, vaultEnvelope, maskedSecrets, catalogPaths, serviceList, realmList,
}

// findings gathers what a trace shows of each unknown.
type findings struct {
	// services are by id.
	services map[string]*spec.Service
	answers  map[string]map[string]bool
	// refusedSince is the start of the present spell of 401s, and undecided holds the operations that lack a verdict.
	refusedSince time.Time
	undecided    map[string]bool
}

func newFindings(services []*spec.Service) *findings {
	f := &findings{services: map[string]*spec.Service{}, answers: map[string]map[string]bool{}, undecided: map[string]bool{}}
	for _, service := range services {
		f.services[strconv.Itoa(service.ID)] = service
	}
	return f
}

func (f *findings) settle(unknown string, answers ...string) {
	for _, answer := range answers {
		if f.answers[unknown] == nil {
			f.answers[unknown] = map[string]bool{}
		}
		f.answers[unknown][answer] = true
	}
}

func (f *findings) note(e trace.Exchange) {
	if f.noteGateway(e) {
		return
	}
	outcome, refused := "answered "+strconv.Itoa(e.Status), e.Status >= http.StatusMultipleChoices
	if refused {
		f.settle(errorBodies, outline(e.Body))
	}
	switch route := e.Route(); {
	case route == runOperation:
		f.settle(runAnswer, strconv.Itoa(e.Status))
	case route == "POST /instances" && slices.Contains(e.Phrases, "not unique"):
		f.settle(takenName, outcome+" with \"not unique\"")
	case route == "POST /instanceOperations" && refused && e.Location != "":
		f.settle(secondDraft, outcome+" with a Location")
	case route == "DELETE /instances/{uid}":
		f.settle(placeholder, outcome)
	case route == "PUT /instanceOperationCfsParams":
		f.settle(replacedValue, outcome)
	case route == "POST /instanceOperationCfsParams" && slices.Equal(types(e.Sent, "paramValue"), []string{"string:empty"}):
		if refused {
			outcome += " for parameter " + trace.Value(e.Sent, "svcOperationCfsParamId")
		}
		f.settle(emptyValue, outcome)
	case route == "GET /services/{id}", route == "GET /serviceOperation/{id}":
		f.settle(catalogPaths, strings.TrimPrefix(route, "GET ")+" "+outcome)
	case route == "GET /services":
		f.settle(serviceList, outcome)
	case route == "GET /resourceRealms/available":
		f.settle(realmList, outcome)
	case refused:
	case route == readSecret:
		f.settle(vaultEnvelope, outline(e.Body))
	case route == "GET /instances":
		f.noteListing(e)
	case route == readInstance:
		f.noteInstance(e)
	case route == readOperation:
		f.noteOperation(e)
	}
}

// noteGateway reports whether the request did not get past the gateway.
func (f *findings) noteGateway(e trace.Exchange) bool {
	switch {
	case e.Status == http.StatusUnauthorized:
		f.refusedSince = cmp.Or(f.refusedSince, e.Time)
	case e.Status == http.StatusTooManyRequests && e.RetryAfter:
		f.settle(rateLimit, "429 with Retry-After")
	case e.Status == http.StatusTooManyRequests:
		f.settle(rateLimit, "429 without Retry-After")
	case e.Status != 0 && !f.refusedSince.IsZero():
		// After a longer gap the user has more likely changed the token.
		if spell := e.Time.Sub(f.refusedSince); spell < time.Minute {
			f.settle(passing401, "within "+(spell.Truncate(time.Second)+time.Second).String())
		}
		f.refusedSince = time.Time{}
	}
	return e.Lost || e.Route() != runOperation && slices.Contains(passingStatuses, e.Status)
}

func (f *findings) noteListing(e trace.Exchange) {
	for _, row := range trace.At(e.Body, "results[]") {
		f.noteStatus(row)
	}
	total, _ := strconv.Atoi(trace.Value(e.Body, "total")) // without one, no page is known to be short
	if e.Query["page"] == "1" && total > e.Rows {
		f.settle(shortPages, fmt.Sprintf("%d, where %s were asked for", e.Rows, e.Query["pageSize"]))
	}
}

func (f *findings) noteStatus(instance trace.Shape) {
	if status := trace.Value(instance, "explainedStatus"); status != "" {
		f.settle(statusTexts, strconv.Quote(status))
	}
}

func (f *findings) noteInstance(e trace.Exchange) {
	for _, instance := range trace.At(e.Body, "instance") {
		f.noteStatus(instance)
		id := trace.Value(instance, "serviceId")
		name := "service " + cmp.Or(id, "unknown")
		if service := f.services[id]; service != nil {
			name = service.Name
		}
		for _, out := range trace.At(instance, "state.out") {
			f.settle("outputs of "+name, trace.Keys(out)...)
		}
		for _, params := range trace.At(instance, "state.params") {
			for _, code := range trace.Keys(params) {
				if slices.Contains(types(params, code), "string:mask") {
					f.settle(maskedSecrets, code+" of "+name)
				}
			}
		}
	}
}

func (f *findings) noteOperation(e trace.Exchange) {
	if result := trace.Value(e.Body, "instanceOperation.submitResult"); result != "" {
		f.settle(submissions, result)
	}
	switch {
	case !slices.Contains(types(e.Body, "instanceOperation.dtFinish"), "string:time"):
	case trace.Value(e.Body, "instanceOperation.isSuccessful") == "":
		f.undecided[e.Object] = true
		f.settle(verdict, "missing at first")
	case f.undecided[e.Object]:
		f.settle(verdict, "there at a later read")
	default:
		f.settle(verdict, "there at once")
	}
}

func types(shape trace.Shape, path string) (names []string) {
	for _, found := range trace.At(shape, path) {
		names = append(names, trace.Type(found))
	}
	return names
}

// outline is an object's keys, or another shape's type.
func outline(shape trace.Shape) string {
	if trace.Type(shape) == "object" {
		return "{" + strings.Join(trace.Keys(shape), " ") + "}"
	}
	return trace.Type(shape)
}

func (f *findings) check() Check {
	open := slices.DeleteFunc(slices.Clone(unknowns), func(unknown string) bool { return f.answers[unknown] != nil })
	check := Check{Name: "unknowns", Verdict: OK, Summary: fmt.Sprintf("the trace bears on %d of %d", len(unknowns)-len(open), len(unknowns))}
	for _, unknown := range slices.Sorted(maps.Keys(f.answers)) {
		check.Details = append(check.Details, unknown+": "+strings.Join(slices.Sorted(maps.Keys(f.answers[unknown])), ", "))
	}
	if len(open) > 0 {
		check.Advice = "It does not show: " + strings.Join(open, "; ") + "."
	}
	return check
}
