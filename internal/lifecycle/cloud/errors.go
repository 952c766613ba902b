package cloud

import (
	"context"
	"errors"
	"time"

	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/plan"
)

// limitError is the cause of a context that a time limit has ended.
type limitError struct{ limit time.Duration }

func (e limitError) Error() string { return "the time limit of " + e.limit.String() + " has passed" }

// Limit bounds all that is done with the context, counting from a moment. Explain then names the limit.
func Limit(ctx context.Context, since time.Time, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithDeadlineCause(ctx, since.Add(limit), limitError{limit})
}

// Explain turns a failed request into a problem. Nil, and what is a problem already, pass through.
func Explain(ctx context.Context, err error, doing string) error {
	if _, explained := errors.AsType[*plan.Problem](err); err == nil || explained {
		return err
	}
	if ctx.Err() != nil {
		return Stopped(ctx, err, doing)
	}
	next := "Mend the cause and try again."
	if deck.Uncertain(err) {
		next = "This may pass; try again."
	}
	return plan.Errorf(plan.RequestFailed, "While %s: %s", doing, plan.Sentence(err.Error())).Then("%s", next).Because(err)
}

// Stopped is the problem of work that its context has ended. The error, which may be nil, is what that work returned.
func Stopped(ctx context.Context, err error, doing string) *plan.Problem {
	cause, last := context.Cause(ctx), ""
	if stopped, ok := errors.AsType[*deck.StoppedError](err); ok && stopped.Last.Status != 0 {
		last = " The last answer: " + plan.Sentence(stopped.Last.Error())
	}
	const goesOn = "A job that has started cannot be cancelled, and goes on in the cloud; the next run waits for it."
	if limit, ok := errors.AsType[limitError](cause); ok {
		return plan.Errorf(plan.TimedOut, "The time limit of %s passed while %s.%s", limit.limit, doing, last).Then(goesOn).Because(cause)
	}
	return plan.Errorf(plan.Interrupted, "Stopped while %s.%s", doing, last).Then(goesOn).Because(cause)
}
