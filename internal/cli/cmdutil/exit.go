package cmdutil

import (
	"errors"
	"fmt"
)

// The exit codes of nubes.
const (
	ExitDone   = 0
	ExitFailed = 1
	ExitUsage  = 2
)

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usage marks an error as a mistake in the command line.
func Usage(err error) error { return usageError{err} }

// Usagef reports a mistake in the command line.
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }

// ExitCode returns the exit code for the outcome of a command.
func ExitCode(err error) int {
	if err == nil {
		return ExitDone
	}
	if _, wrong := errors.AsType[usageError](err); wrong {
		return ExitUsage
	}
	return ExitFailed
}
