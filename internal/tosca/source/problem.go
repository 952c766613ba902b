package source

import (
	"cmp"
	"fmt"
	"slices"

	"terraform.local/nubes/internal/yamlfile"
)

// Severity says whether a problem stops the work.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Problem is one finding about a file.
type Problem struct {
	yamlfile.Pos
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
}

func (p Problem) String() string {
	if p.File == "" {
		return fmt.Sprintf("%s: %s", p.Severity, p.Message)
	}
	return fmt.Sprintf("%s: %s: %s", p.Pos, p.Severity, p.Message)
}

// Problems collects findings, each once, so that one run reports them all. The zero value is ready.
type Problems struct {
	list   []Problem
	seen   map[Problem]bool
	errors int
}

// Errorf records an error.
func (p *Problems) Errorf(at yamlfile.Pos, format string, args ...any) {
	p.Add(Problem{at, Error, fmt.Sprintf(format, args...)})
}

// Warnf records a warning.
func (p *Problems) Warnf(at yamlfile.Pos, format string, args ...any) {
	p.Add(Problem{at, Warning, fmt.Sprintf(format, args...)})
}

// Add records problems that were found elsewhere.
func (p *Problems) Add(problems ...Problem) {
	for _, problem := range problems {
		if p.seen[problem] {
			continue
		}
		if p.seen == nil {
			p.seen = map[Problem]bool{}
		}
		p.seen[problem] = true
		p.list = append(p.list, problem)
		if problem.Severity == Error {
			p.errors++
		}
	}
}

// Errors counts the errors.
func (p *Problems) Errors() int { return p.errors }

// FirstError returns the error that was found first. There must be one.
func (p *Problems) FirstError() Problem {
	return p.list[slices.IndexFunc(p.list, func(p Problem) bool { return p.Severity == Error })]
}

// Sorted returns the problems in the order of their files and lines.
func (p *Problems) Sorted() []Problem {
	sorted := append([]Problem{}, p.list...)
	slices.SortStableFunc(sorted, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return sorted
}
