package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform.local/nubes/internal/deck"
)

// Error says what happened, to which instance, and what to do next.
type Error struct {
	Summary, Detail string
	// Param is the path of the parameter at fault, or NameParam, or empty.
	Param string
	// Err is the cause, if there is one below this package. Detail already includes it.
	Err error
}

// NameParam is the Param of an error about an instance's name.
const NameParam = "(name)"

func (e *Error) Error() string { return e.Summary + ": " + e.Detail }
func (e *Error) Unwrap() error { return e.Err }

func fail(summary, format string, args ...any) *Error {
	return &Error{Summary: summary, Detail: fmt.Sprintf(format, args...)}
}

func (e *Error) at(param string) *Error {
	e.Param = param
	return e
}

func (e *Error) because(cause error) *Error {
	e.Err = cause
	return e
}

// explain turns a failed request into an Error. Any other error passes through.
func explain(ctx context.Context, err error, doing string) error {
	if _, explained := errors.AsType[*Error](err); err == nil || explained {
		return err
	}
	if ctx.Err() != nil {
		return interrupted(ctx, doing)
	}
	next := "Mend the cause and try again."
	if deck.Uncertain(err) {
		next = "This may pass; try again."
	}
	return fail("Request to Nubes Cloud failed", "While %s: %s\n\n%s", doing, sentence(err.Error()), next).because(err)
}

func interrupted(ctx context.Context, doing string) *Error {
	return fail("Interrupted", "Stopped while %s. A job that has started goes on in the cloud; apply again to finish.", doing).
		because(context.Cause(ctx))
}

func gone(uid string) *Error {
	return fail("Instance is gone", "The instance %s has been deleted, or is not in this account. Plan again to see what is left to do.", uid)
}

func unready(instance *deck.Instance, operation string) *Error {
	if instance.Phase == deck.PhaseSuspended {
		return fail("Instance is suspended", "The instance %s cannot run %s. Set suspended = false to start it first.", instance.Describe(), operation)
	}
	return fail("Instance is not ready", "The instance %s cannot run %s. Look at it in the web console, and apply again once it is running.",
		instance.Describe(), operation)
}

func sentence(text string) string { return strings.TrimRight(text, ". \n") + "." }
