// Package doctor checks, by reading only, what a user would otherwise find out in the middle of an apply.
//
// Its report is made to be pasted in public. It reads no vault, and repeats neither an instance's state,
// the platform's error texts nor its defaults and value lists, since any of those may hold a secret.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terraform.local/nubes/internal/deck"
)

const (
	// Somebody is waiting for the answer, so failures are given less time to pass than in an apply.
	retryPause   = 200 * time.Millisecond
	probeTimeout = 30 * time.Second
	checkTimeout = 5 * time.Minute
)

type examination struct {
	config  deck.Config
	client  *deck.Client
	traffic traffic
	// journals are those of the folder in which the examination runs.
	journals []Journal

	// firstAnswer is the outcome of one read with the settings as they are.
	firstAnswer error
	// instances is the whole listing, deleted and auxiliary ones too.
	instances []*deck.Instance
}

// Examine runs every check that the earlier ones leave possible, and tells begin of each.
func Examine(ctx context.Context, config deck.Config, journals []Journal, begin func(check string)) *Report {
	e := &examination{config: config, journals: journals}
	e.config.Trace = e.traffic.note
	if config.Backoff == nil {
		e.config.Backoff = func(int) time.Duration { return retryPause }
	}
	e.config.UnauthorizedWait = cmp.Or(config.UnauthorizedWait, retryPause)
	report := newReport()
	var obstacle string
	for _, step := range []struct {
		name string
		run  func(context.Context) Check
		// vital says that no later check can work if this one fails.
		vital bool
	}{
		{"settings", e.settings, true},
		{"endpoint", e.endpoint, true},
		{"headers", e.headers, true},
		{"token", e.token, true},
		{"catalog", e.catalog, false},
		{"instances", e.leftovers, true},
		{"journal", e.unfinished, false},
		{"api", e.api, false},
	} {
		check := Check{Verdict: Skipped, Summary: obstacle}
		if obstacle == "" {
			begin(step.name)
			limited, cancel := context.WithTimeout(ctx, checkTimeout)
			check = step.run(limited)
			cancel()
		}
		if ctx.Err() != nil {
			obstacle = "interrupted"
			check = Check{Verdict: Skipped, Summary: obstacle}
		} else if check.Verdict == Failed && step.vital {
			obstacle = "the " + step.name + " check failed"
		}
		check.Name = step.name
		report.Checks = append(report.Checks, check)
	}
	if e.client != nil {
		report.Endpoint = e.client.Endpoint()
		report.redact(e.client.Secrets)
	}
	return report
}

func failure(err error) Check { return Check{Verdict: Failed, Summary: explain(err)} }

// explain is an error's text without the platform's own words.
func explain(err error) string {
	if request, ok := errors.AsType[*deck.Error](err); ok {
		bare := *request
		bare.Message = ""
		return strings.Replace(err.Error(), request.Error(), bare.Error(), 1)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "no answer came in time; check the address, the network and any proxy"
	}
	return err.Error()
}

func counted(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}
