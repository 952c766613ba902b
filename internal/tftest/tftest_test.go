package tftest

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWorkspaceReportsWhatTheCLIDid(t *testing.T) {
	t.Parallel()
	EachCLI(t, func(t *testing.T, cli CLI) {
		w := NewEmpty(t, cli, "")
		w.Config(`
			variable "size" { type = number }
			resource "terraform_data" "a" {
			  for_each = toset(["x"])
			  input    = { sizes = [var.size], "a.b" = "dotted" }
			  lifecycle {
			    precondition {
			      condition     = var.size > 0
			      error_message = "The size must be positive."
			    }
			  }
			}
			output "size" { value = var.size }`)
		const address = `terraform_data.a["x"]`

		w.PlanFails("-var=size=0").WantError(t, "must be positive", "var.size > 0")
		if diff := cmp.Diff(map[string]string{address: "create"}, w.Plan("-var=size=3").Changes); diff != "" {
			t.Error(diff)
		}
		w.Apply("-var=size=3")
		resource := w.Resource(address)
		got := []any{resource.Text("input.sizes.0"), resource.Get("input.a.b"), resource.Get("input.absent"), w.Output("size")}
		if diff := cmp.Diff([]any{"3", "dotted", nil, 3.0}, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestApplyFailsTheTestWhenThePlanDoesNotSettle(t *testing.T) {
	t.Parallel()
	cli := AnyCLI(t)
	got := failureOf(t, func(t testing.TB) {
		w := NewEmpty(t, cli, "")
		w.Config(`resource "terraform_data" "restless" { input = timestamp() }`)
		w.Apply()
	})
	if !strings.Contains(got, "the plan is not empty") || !strings.Contains(got, "restless") {
		t.Errorf("got the failure %q", got)
	}
}

func TestEndpointStaysOnLoopback(t *testing.T) {
	t.Parallel()
	for _, endpoint := range []string{"", "https://deck.invalid/api", "http://127.0.0.1.invalid/"} {
		got := failureOf(t, func(t testing.TB) { NewEmpty(t, CLI{}, "").Setenv(endpointVariable, endpoint) })
		if !strings.Contains(got, "not on loopback") {
			t.Errorf("%q: got the failure %q", endpoint, got)
		}
	}
}

// failureOf returns the message with which a test stops, or "" if it passes.
func failureOf(t *testing.T, test func(testing.TB)) string {
	t.Helper()
	spy := &fatalSpy{TB: t}
	done := make(chan struct{})
	go func() {
		defer close(done)
		test(spy)
	}()
	<-done
	return spy.message
}

type fatalSpy struct {
	testing.TB
	message string
}

func (s *fatalSpy) Fatalf(format string, args ...any) {
	s.message = fmt.Sprintf(format, args...)
	runtime.Goexit()
}
