package doctor

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/catalog"
	"terraform.local/nubes/internal/deck/trace"
	"terraform.local/nubes/internal/spec"
)

// ExamineTrace reads a trace, offline. It reports what differs from our assumptions, and which unknowns the trace settles.
func ExamineTrace(source io.Reader) (*Report, error) {
	services, err := spec.ReadDir(catalog.Files, "services")
	if err != nil {
		return nil, err
	}
	var (
		requests    traffic
		first, last time.Time
		differing   = map[string]int{}
		seen        = newFindings(services)
	)
	skipped, err := trace.Read(source, func(e trace.Exchange) {
		if first.IsZero() {
			first = e.Time
		}
		last = e.Time
		requests.add(e.Status, time.Duration(e.Millis)*time.Millisecond)
		for _, difference := range slices.Compact(slices.Sorted(slices.Values(append(surprises(e), seen.strangeParams(e)...)))) {
			differing[e.Route()+": "+difference]++
		}
		seen.note(e)
	})
	if err != nil {
		return nil, err
	}
	read := Check{Name: "trace", Verdict: OK, Summary: "from " + first.Format(time.RFC3339) + " to " + last.Format(time.RFC3339),
		Details: []string{"requests: " + requests.String()}}
	if skipped > 0 {
		read.Verdict, read.Advice = Warning, counted(skipped, "line")+" could not be read."
	}
	report := newReport()
	report.Checks = []Check{read, answersCheck(differing), seen.check()}
	report.whole = true
	return report, nil
}

func answersCheck(differing map[string]int) Check {
	check := Check{Name: "answers", Verdict: OK, Summary: "every answer is as assumed"}
	for _, difference := range slices.Sorted(maps.Keys(differing)) {
		check.Details = append(check.Details, fmt.Sprintf("%s (%s)", difference, counted(differing[difference], "time")))
	}
	if len(differing) > 0 {
		check.Verdict, check.Summary = Warning, counted(len(differing), "difference")+" from what is assumed"
		check.Advice = "The client copes with many of these. If the run failed, attach the trace to a bug report."
	}
	return check
}

// strangeParams names the parameters of an instance that the catalog does not give its service, as in an older shape.
func (f *findings) strangeParams(e trace.Exchange) []string {
	service := f.services[trace.Value(e.Body, "instance.serviceId")]
	if service == nil {
		return nil
	}
	isKnown := func(code string) bool {
		return slices.ContainsFunc(service.Operations, func(operation spec.Operation) bool {
			return slices.ContainsFunc(operation.Params, func(param spec.Param) bool { return param.Code == code })
		})
	}
	for _, params := range trace.At(e.Body, "instance.state.params") {
		// The platform adds a few of its own, so only a majority of strangers is another shape.
		if strange := slices.DeleteFunc(trace.Keys(params), isKnown); 2*len(strange) > len(trace.Keys(params)) {
			return []string{service.Name + " shows parameters that the catalog lacks: " + strings.Join(strange, ", ")}
		}
	}
	return nil
}
