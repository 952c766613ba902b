package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

const (
	// An instance's status and state may lag this far behind the end of a job.
	statusLag = 10 * time.Second
	forEver   = time.Duration(math.MaxInt64)
)

var errTimeout = errors.New("timed out")

// pauseAfter grows with the wait, so that an end is noticed within 0.3 s or a quarter of the time taken, and never later than 5 s.
func pauseAfter(asked int, elapsed time.Duration) time.Duration {
	if asked == 1 {
		return 60 * time.Millisecond
	}
	return min(max(elapsed*24/100, 280*time.Millisecond), 5*time.Second)
}

// poll asks until the answer is yes, or the limit has passed. A slow answer may be stale, so the last question is put after the limit.
func poll(ctx context.Context, limit time.Duration, done func() (bool, error)) error {
	started := time.Now()
	for asked := 1; ; asked++ {
		last := time.Since(started) >= limit
		if yes, err := done(); yes || err != nil {
			return err
		}
		if last {
			return errTimeout
		}
		elapsed := time.Since(started)
		if err := deck.Sleep(ctx, min(pauseAfter(asked, elapsed), limit-elapsed)); err != nil {
			return err
		}
	}
}

func timeoutOf(ctx context.Context, operation *catalog.Operation) time.Duration {
	return cmp.Or(optionsOf(ctx).Timeout, operation.Timeout)
}

// idle reads an instance once no operation is under way on it. It returns nil for one that is gone.
func (e *Engine) idle(ctx context.Context, target Target, limit time.Duration) (instance *deck.Instance, err error) {
	var oddSince time.Time
	told := false
	err = poll(ctx, limit, func() (bool, error) {
		if instance, err = e.fetch(ctx, target); err != nil || instance == nil {
			return true, err
		}
		if instance.Phase == deck.PhaseBusy && !told {
			progress(ctx, "waiting for another operation on %s", instance.Describe())
			told = true
		}
		// An unknown status is often the tail of a job.
		if instance.Phase == deck.PhaseOther {
			oddSince = cmp.Or(oddSince, time.Now())
			return time.Since(oddSince) > statusLag, nil
		}
		return instance.Phase != deck.PhaseBusy, nil
	})
	switch {
	case !errors.Is(err, errTimeout):
		return instance, explain(ctx, err, "waiting for instance "+target.UID)
	case instance.Phase == deck.PhaseOther:
		return instance, nil
	}
	return nil, fail("Timed out waiting for the instance", "The instance %s was still busy with operation %s after %s. %s",
		instance.Describe(), instance.LastOperationUID, limit, afterTimeout)
}

const afterTimeout = "The job cannot be cancelled and goes on in the cloud. Apply again to wait for it, with a longer operation_timeout if need be. " +
	"If it stays pending for ever, only the web console or support can clear it."

// settle reads an instance until it shows the effect of a job that has ended, or until the lag is over.
func (e *Engine) settle(ctx context.Context, target Target, limit time.Duration, shows func(*deck.Instance) bool) (instance *deck.Instance, err error) {
	err = poll(ctx, min(limit, statusLag), func() (bool, error) {
		instance, err = e.fetch(ctx, target)
		return err != nil || instance == nil || shows(instance), err
	})
	if errors.Is(err, errTimeout) {
		return instance, nil
	}
	return instance, explain(ctx, err, "reading instance "+target.UID)
}

// follow reads an operation until it ends, telling of its stages. A gateway that fails for a while does not end the wait.
func (e *Engine) follow(ctx context.Context, uid, subject string, limit time.Duration) (operation *deck.Operation, err error) {
	told := 0
	err = poll(ctx, limit, func() (bool, error) {
		if operation, err = e.client.Operation(ctx, uid); deck.Uncertain(err) {
			progress(ctx, "%s: %v", subject, err)
			return false, nil
		} else if err != nil {
			return false, err
		}
		for ; told < len(operation.Stages); told++ {
			progress(ctx, "%s: stage %d, %s", subject, told+1, operation.Stages[told].Title)
		}
		return operation.Finished, nil
	})
	if errors.Is(err, errTimeout) {
		return nil, fail("Timed out waiting for the operation", "The %s (operation %s) had not finished after %s. %s", subject, uid, limit, afterTimeout)
	}
	return operation, explain(ctx, err, "waiting for the "+subject+" (operation "+uid+")")
}
