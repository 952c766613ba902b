package tftest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Diagnostic is an error or a warning, its text unwrapped.
type Diagnostic struct {
	Severity string `json:"severity"` // "error" or "warning"
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
	Address  string `json:"address"` // the resource instance, where the CLI knows it
	Snippet  struct {
		Code string `json:"code"` // the line of configuration to which it is attached
	} `json:"snippet"`
}

// String joins all the parts.
func (d Diagnostic) String() string {
	return fmt.Sprintf("%s: %s [%s] [%s]\n%s\n", d.Severity, d.Summary, d.Address, strings.TrimSpace(d.Snippet.Code), d.Detail)
}

// Diagnostics are the errors and warnings of one run.
type Diagnostics []Diagnostic

// Errors leaves out the warnings.
func (ds Diagnostics) Errors() Diagnostics { return ds.without("warning") }

// Warnings leaves out the errors.
func (ds Diagnostics) Warnings() Diagnostics { return ds.without("error") }

func (ds Diagnostics) without(severity string) Diagnostics {
	return slices.DeleteFunc(slices.Clone(ds), func(d Diagnostic) bool { return d.Severity == severity })
}

// Has reports whether one diagnostic holds all the texts, each in its summary, detail, address or line of code.
func (ds Diagnostics) Has(texts ...string) bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(d.String(), text) })
	})
}

// WantError fails the test unless one error holds all the texts.
func (ds Diagnostics) WantError(t testing.TB, texts ...string) {
	t.Helper()
	if !ds.Errors().Has(texts...) {
		t.Fatalf("want an error with %q, got:\n%v", texts, ds)
	}
}

// WantWarning fails the test unless one warning holds all the texts.
func (ds Diagnostics) WantWarning(t testing.TB, texts ...string) {
	t.Helper()
	if !ds.Warnings().Has(texts...) {
		t.Fatalf("want a warning with %q, got:\n%v", texts, ds)
	}
}

// Diagnostics returns the diagnostics of a run with -json.
func (r Result) Diagnostics() Diagnostics {
	var all Diagnostics
	for line := range strings.Lines(r.Stdout) {
		if m, ok := parseMessage(line); ok && m.Type == "diagnostic" {
			all = append(all, m.Diagnostic)
		}
	}
	return all
}

// actions maps resource addresses to their action in the messages of one type.
func (r Result) actions(messageType string) map[string]string {
	actions := map[string]string{}
	for line := range strings.Lines(r.Stdout) {
		// OpenTofu lists the opening of an ephemeral resource among the changes.
		if m, ok := parseMessage(line); ok && m.Type == messageType && m.Change.Action != "open" {
			actions[m.Change.Resource.Address] = m.Change.Action
		}
	}
	return actions
}

// message is a line of the CLIs' machine-readable output.
type message struct {
	Type       string     `json:"type"`
	Text       string     `json:"@message"`
	Diagnostic Diagnostic `json:"diagnostic"`
	Change     struct {
		Action   string `json:"action"`
		Resource struct {
			Address string `json:"addr"`
		} `json:"resource"`
	} `json:"change"`
}

func parseMessage(line string) (m message, ok bool) {
	err := json.Unmarshal([]byte(line), &m)
	return m, err == nil && m.Text != ""
}

// readable turns machine-readable output into plain lines and leaves any other as it is.
func readable(output string) string {
	var text strings.Builder
	for line := range strings.Lines(output) {
		switch m, ok := parseMessage(line); {
		case !ok:
			text.WriteString(line)
		case m.Type == "diagnostic":
			text.WriteString(m.Diagnostic.String())
		default:
			text.WriteString(m.Text + "\n")
		}
	}
	return text.String()
}
