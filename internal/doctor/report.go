package doctor

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/version"
)

// Report is the result of an examination. Its JSON form is the output of `nubes doctor --json`.
type Report struct {
	Version  string    `json:"version"`
	Platform string    `json:"platform"`
	Time     time.Time `json:"time"`
	// Endpoint is empty if the settings are unusable.
	Endpoint string  `json:"endpoint,omitempty"`
	Checks   []Check `json:"checks"`

	// whole has the text show every detail.
	whole bool
}

func newReport() *Report {
	return &Report{Version: version.Number, Platform: runtime.GOOS + "/" + runtime.GOARCH, Time: time.Now().UTC().Truncate(time.Second)}
}

// Check is the result of one check. Programs may rely on Name and Verdict; the rest is for people.
type Check struct {
	Name    string   `json:"name"`
	Verdict Verdict  `json:"status"`
	Summary string   `json:"summary"`
	Details []string `json:"details,omitempty"`
	Advice  string   `json:"advice,omitempty"`
}

// Verdict says how a check ended.
type Verdict string

// After a Warning an apply can work; after Failed it is unlikely to.
const (
	OK      Verdict = "ok"
	Warning Verdict = "warning"
	Failed  Verdict = "failed"
	Skipped Verdict = "skipped"
)

// Failures names the checks that failed.
func (r *Report) Failures() (names []string) {
	for _, check := range r.Checks {
		if check.Verdict == Failed {
			names = append(names, check.Name)
		}
	}
	return names
}

// shownDetails keeps the text of a large account readable. The JSON form has all.
const shownDetails = 25

func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "nubes %s on %s, %s\n\n", r.Version, r.Platform, r.Time.Format(time.RFC3339))
	line := func(verdict Verdict, name, content string) {
		fmt.Fprintf(&text, "%-8s %-10s %s\n", verdict, name, content)
	}
	for _, check := range r.Checks {
		line(check.Verdict, check.Name, check.Summary)
		shown := len(check.Details)
		if !r.whole {
			shown = min(shown, shownDetails)
		}
		for _, detail := range check.Details[:shown] {
			line("", "", "- "+detail)
		}
		if more := len(check.Details) - shown; more > 0 {
			line("", "", fmt.Sprintf("- and %d more, which --json lists", more))
		}
		if check.Advice != "" {
			line("", "", check.Advice)
		}
	}
	return text.String()
}

func (r *Report) redact(secrets *secret.Redactor) {
	r.Endpoint = secrets.Redact(r.Endpoint)
	for i := range r.Checks {
		check := &r.Checks[i]
		check.Summary, check.Advice = secrets.Redact(check.Summary), secrets.Redact(check.Advice)
		for j, detail := range check.Details {
			check.Details[j] = secrets.Redact(detail)
		}
	}
}
