package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Code is a kind of problem. It also serves as its heading.
type Code string

// The codes to which a front end may want to add a way on, or that the engine tells apart. Others are written where they arise.
const (
	AlreadyExists   Code = "Object already exists"
	NameTaken       Code = "Name is taken"
	CannotChange    Code = "Value cannot be changed"
	CannotReplace   Code = "Replacement cannot be finished"
	MissingValue    Code = "Value is needed for the change"
	MissingArgument Code = "Missing required argument"
	OnlyRecorded    Code = "Value is only recorded"
	IsSuspended     Code = "Instance is suspended"
	AccessRemains   Code = "Object cannot be removed"
	OnlySuspended   Code = "Instance is suspended, not deleted"
	Stays           Code = "Object stays in the cloud"
	StaysInParent   Code = "Object is left in its instance"
	MayHaveRun      Code = "Restore may have run already"
	MadeEarlier     Code = "Object was made by an earlier run"
	ManagedTwice    Code = "Object is managed twice"
	OtherCloud      Code = "Object belongs to another cloud"
	Unfinished      Code = "An earlier run left work unfinished"
	InstanceGone    Code = "Instance is gone"
	NoSuchInstance  Code = "No such instance"
	NoSuchObject    Code = "No such object"
	NotShown        Code = "Object is not shown"
	Ambiguous       Code = "Name is ambiguous"
	TimedOut        Code = "Timed out"
	Interrupted     Code = "Interrupted"
	RequestFailed   Code = "Request to Nubes Cloud failed"
	Refused         Code = "Operation was refused"
	ValueRefused    Code = "Value was refused"
	Blocked         Code = "Another operation is in the way"
	Failed          Code = "Operation failed"
	NotApplied      Code = "Change was not applied"
)

// The Param of a problem with what is no parameter.
const (
	NameParam   = "(name)"
	ParentParam = "(parent)"
)

// Problem is an error or a warning about one object. It quotes no secret and no free text.
type Problem struct { //nolint:errname // it may be a warning
	Code    Code
	Warning bool
	// Param is the path of the parameter at fault, NameParam, ParentParam, or empty.
	Param string
	// Text says what is the matter, and Remedy what to do, in words that hold for every front end.
	Text, Remedy string
	// Operation is the UUID of the job concerned, if any.
	Operation string
	// Cause is the error behind it, if any. Text includes it.
	Cause error
}

// Errorf returns a problem that stops a change.
func Errorf(code Code, format string, args ...any) *Problem {
	return &Problem{Code: code, Text: capitalized(fmt.Sprintf(format, args...))}
}

// Warningf returns a problem that does not.
func Warningf(code Code, format string, args ...any) *Problem {
	problem := Errorf(code, format, args...)
	problem.Warning = true
	return problem
}

// At names the parameter at fault.
func (p *Problem) At(param string) *Problem {
	p.Param = param
	return p
}

// Then sets the remedy.
func (p *Problem) Then(format string, args ...any) *Problem {
	p.Remedy = fmt.Sprintf(format, args...)
	return p
}

// Because sets the cause.
func (p *Problem) Because(cause error) *Problem {
	p.Cause = cause
	return p
}

// Hints holds what a front end adds, in its own terms, to the remedy of each kind of problem.
type Hints map[Code]string

// Detail is all that there is to say under the heading.
func (p *Problem) Detail(hints Hints) string {
	parts := []string{p.Text, p.Remedy, hints[p.Code]}
	if p.Operation != "" {
		parts = append(parts, "`nubes operation show "+p.Operation+"` prints its stages and their logs.")
	}
	var detail strings.Builder
	for _, part := range parts {
		if detail.Len() > 0 && part != "" && !strings.HasSuffix(detail.String(), "\n") {
			detail.WriteString(" ")
		}
		detail.WriteString(part)
	}
	return detail.String()
}

func (p *Problem) Error() string { return string(p.Code) + ": " + p.Detail(nil) }

func (p *Problem) Unwrap() error { return p.Cause }

// Problems are in the order in which they were found.
type Problems []*Problem

// Err joins those that are errors, or is nil.
func (ps Problems) Err() error {
	var failures []error
	for _, problem := range ps {
		if !problem.Warning {
			failures = append(failures, problem)
		}
	}
	return errors.Join(failures...)
}

// ProblemsOf takes an error apart again. What is no problem yet becomes one.
func ProblemsOf(err error) (problems Problems) {
	switch err := err.(type) { //nolint:errorlint // only the outermost error says how to word it
	case nil:
	case *Problem:
		problems = append(problems, err)
	case interface{ Unwrap() []error }:
		for _, part := range err.Unwrap() {
			problems = append(problems, ProblemsOf(part)...)
		}
	default:
		problems = append(problems, Errorf(RequestFailed, "%s", Sentence(err.Error())).Because(err))
	}
	return problems
}

// Has reports whether an error holds a problem with one of the codes.
func Has(err error, codes ...Code) bool {
	return slices.ContainsFunc(ProblemsOf(err), func(p *Problem) bool { return slices.Contains(codes, p.Code) })
}

// Sentence ends a text with one full stop.
func Sentence(text string) string { return strings.TrimRight(text, ". \n") + "." }

func capitalized(text string) string {
	// An attribute's name keeps its spelling.
	if first, _, _ := strings.Cut(text, " "); first == "the" || first == "an" || first == "a" || first == "no" {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}
