package deck

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Phase is what a client may conclude from an instance's flags and status text.
type Phase int

// The phases of an instance. PhaseOther is a status that we cannot place; it never means gone.
const (
	PhaseOther Phase = iota
	PhaseNotCreated
	PhaseBusy
	PhaseRunning
	PhaseSuspended
	PhaseDeleted
)

var (
	readyWords = []string{"running", "active", "deployed"}
	// trouble matches a status text that names a failure, or work that has not ended.
	trouble = regexp.MustCompile(`(?i)pending|fail|error|ошибк|сбой`)
)

func (w *wireInstance) phaseAtRest() Phase {
	status := strings.ToLower(strings.TrimSpace(html.UnescapeString(string(w.ExplainedStatus))))
	// A remark may follow, as in "running (modified)".
	first := status
	if end := strings.IndexFunc(status, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
		first = status[:end]
	}
	switch {
	case w.IsDeleted == yes, status == "deleted":
		return PhaseDeleted
	case w.IsCreated == no, strings.Contains(status, "not created"):
		return PhaseNotCreated
	case trouble.MatchString(status):
		return PhaseOther
	case first == "suspended":
		return PhaseSuspended
	case status != "running" && w.State.value.IsSuspended.isTrue():
		return PhaseSuspended
	case slices.Contains(readyWords, first):
		return PhaseRunning
	}
	return PhaseOther
}

// Ready reports whether an operation for a running instance is worth sending. That is so also in a status that we
// cannot place, unless it names a failure: the platform then accepts or refuses the operation itself.
func (i *Instance) Ready() bool {
	return i.Phase == PhaseRunning || i.Phase == PhaseOther && !trouble.MatchString(i.Status)
}
