// Package job takes one operation through the platform's steps: wait, draft, post, run, poll and read back.
// What to send is for package plan to say. Errors are problems.
package job

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"sync"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// DefaultLag is how far an instance's status and state are taken to trail the end of a job, at most.
const DefaultLag = 10 * time.Second

// Runner runs the jobs of one account. It is safe for concurrent use, but only one job may run on an instance at a time.
type Runner struct {
	Cloud   *cloud.Cloud
	Journal journal.Journal
	// Lag is how long an effect is given to show.
	Lag time.Duration

	// unsettled holds, by instance, when a job ended whose effect could not be seen.
	unsettled sync.Map
}

// grace is how long to wait where nothing will tell that the wait is over.
func (r *Runner) grace() time.Duration { return r.Lag * 6 / 10 }

// Reporter hears how a job goes. Either function may be nil.
type Reporter struct {
	// Progress is told of each stage.
	Progress func(message string)
	// Warn is told of what went otherwise than asked, without being a failure.
	Warn func(*plan.Problem)
}

// Tellf reports progress.
func (r Reporter) Tellf(format string, args ...any) {
	if r.Progress != nil {
		r.Progress(fmt.Sprintf(format, args...))
	}
}

// Report passes on the warnings among some problems, and returns the errors.
func (r Reporter) Report(problems ...*plan.Problem) error {
	for _, problem := range problems {
		if problem.Warning && r.Warn != nil {
			r.Warn(problem)
		}
	}
	return plan.Problems(problems).Err()
}

const forEver = time.Duration(math.MaxInt64)

// pauseAfter grows with the wait, so that an end is noticed within 0.3 s or a quarter of the time taken, and never later than 5 s.
func pauseAfter(asked int, elapsed time.Duration) time.Duration {
	if asked == 1 {
		return 60 * time.Millisecond
	}
	return min(max(elapsed*24/100, 280*time.Millisecond), 5*time.Second)
}

// poll asks until the answer is yes, or patience has run out, which is no error. A slow answer may be stale,
// so the last question is put after that. Patience never takes all of the time that the context has left.
func poll(ctx context.Context, patience time.Duration, done func() (bool, error)) error {
	started := time.Now()
	if deadline, limited := ctx.Deadline(); limited && patience != forEver {
		patience = min(patience, time.Until(deadline)*3/4)
	}
	for asked := 1; ; asked++ {
		last := time.Since(started) >= patience
		if yes, err := done(); yes || last || err != nil {
			return err
		}
		elapsed := time.Since(started)
		if err := deck.Sleep(ctx, min(pauseAfter(asked, elapsed), patience-elapsed)); err != nil {
			return err
		}
	}
}

// Hold is journal.Hold for work that two processes may both do, one after the other.
func (r *Runner) Hold(ctx context.Context, key journal.Key) (held *journal.Held, err error) {
	waited := poll(ctx, forEver, func() (bool, error) {
		held, err = journal.Hold(r.Journal, key)
		return !errors.Is(err, journal.ErrLocked), nil
	})
	if waited != nil {
		return nil, cloud.Stopped(ctx, nil, "waiting for another run that uses the same journal")
	}
	return held, err
}

// Idle reads an instance once no operation is under way on it. It returns nil for one that is gone.
func (r *Runner) Idle(ctx context.Context, service *catalog.Service, uid string, report Reporter) (instance *plan.Instance, err error) {
	var busy *plan.Instance
	var oddSince time.Time
	err = poll(ctx, forEver, func() (bool, error) {
		if instance, err = r.Cloud.Read(ctx, service, uid); err != nil || instance == nil {
			return true, err
		}
		if instance.Busy && busy == nil {
			report.Tellf("waiting for another operation on %s", instance.Describe())
		}
		if instance.Busy {
			busy = instance
			r.unsettled.Store(uid, time.Now())
			return false, nil
		}
		if oddSince.IsZero() {
			oddSince = time.Now()
		}
		// A status that we cannot place is often the tail of a job.
		return instance.Phase != plan.Other || time.Since(oddSince) > r.patience(ctx), nil
	})
	if err != nil && ctx.Err() != nil && busy != nil {
		problem := cloud.Stopped(ctx, err, "waiting for the instance "+busy.Describe())
		problem.Operation = busy.LastOperation
		return nil, mayBeStuck(problem)
	}
	return instance, cloud.Explain(ctx, err, "waiting for instance "+uid)
}

// patience is Lag, unless the context has too little time left for that.
func (r *Runner) patience(ctx context.Context) time.Duration {
	if deadline, limited := ctx.Deadline(); limited {
		return min(r.Lag, time.Until(deadline))
	}
	return r.Lag
}

// settle lets an instance's state catch up with a job whose effect could not be seen. It reports whether it waited.
func (r *Runner) settle(ctx context.Context, uid string) (waited bool, err error) {
	ended, found := r.unsettled.LoadAndDelete(uid)
	if !found {
		return false, nil
	}
	return true, deck.Sleep(ctx, time.Until(ended.(time.Time).Add(r.grace())))
}

// observe reads an instance until it shows something, or for as long as patience lasts. It returns nil for one that is gone.
func (r *Runner) observe(ctx context.Context, service *catalog.Service, uid string, patience time.Duration, shows func(*plan.Instance) bool) (instance *plan.Instance, err error) {
	err = poll(ctx, patience, func() (bool, error) {
		instance, err = r.Cloud.Read(ctx, service, uid)
		return err != nil || instance == nil || shows(instance) && instance.Phase != plan.Other, err
	})
	return instance, cloud.Explain(ctx, err, "reading instance "+uid)
}

// Follow reads an operation until it ends, telling of its stages. A gateway that fails for a while does not end the wait.
func (r *Runner) Follow(ctx context.Context, uid, subject string, report Reporter) (operation *deck.Operation, err error) {
	told := 0
	err = poll(ctx, forEver, func() (bool, error) {
		if operation, err = r.Cloud.Client.Operation(ctx, uid); deck.Uncertain(err) {
			report.Tellf("%s: %v", subject, err)
			return false, nil
		} else if err != nil {
			return false, err
		}
		for ; told < len(operation.Stages); told++ {
			report.Tellf("%s: stage %d, %s", subject, told+1, operation.Stages[told].Title)
		}
		return operation.Finished, nil
	})
	if err != nil {
		problem := plan.ProblemsOf(cloud.Explain(ctx, err, "waiting for the "+subject+" (operation "+uid+")"))[0]
		problem.Operation = uid
		if problem.Code == plan.TimedOut {
			return nil, mayBeStuck(problem)
		}
		return nil, problem
	}
	return operation, nil
}

func mayBeStuck(problem *plan.Problem) *plan.Problem {
	return problem.Then("%s If it stays pending for ever, only the web console or support can clear it.", problem.Remedy)
}

// Started reads an operation that the journal names. It returns nil unless that has run, or is running.
func (r *Runner) Started(ctx context.Context, uid string) (*deck.Operation, error) {
	if uid == "" {
		return nil, nil
	}
	operation, err := r.Cloud.Client.Operation(ctx, uid)
	if err == nil && !operation.Started {
		// The run that sent it may have ended only just now, and a job can take a moment to show.
		if draft, _ := r.Journal.Load(journal.Draft.Key(operation.InstanceUID)); draft != nil && draft.OperationUID == uid && time.Since(draft.SentAt) < r.grace() {
			err = poll(ctx, r.grace()-max(time.Since(draft.SentAt), 0), func() (_ bool, err error) {
				operation, err = r.Cloud.Client.Operation(ctx, uid)
				return err != nil || operation.Started, err
			})
		}
	}
	if deck.Status(err) == http.StatusNotFound || err == nil && (!operation.Started || operation.Rejected) {
		return nil, nil
	}
	return operation, cloud.Explain(ctx, err, "reading operation "+uid+" of an earlier run")
}

// Rejoin waits for an operation that an interrupted run started, and gives the instance time to show its effect.
// It returns nil for both if the operation never started.
func (r *Runner) Rejoin(ctx context.Context, service *catalog.Service, uid, operationUID string, report Reporter, shows func(*plan.Instance) bool) (*deck.Operation, *plan.Instance, error) {
	earlier, err := r.Started(ctx, operationUID)
	if earlier == nil {
		return nil, nil, err
	}
	subject := earlier.Name + " of instance " + uid
	report.Tellf("%s: going on with operation %s of an earlier run", subject, earlier.UID)
	ended := earlier.FinishedAt
	if !earlier.Finished {
		if earlier, err = r.Follow(ctx, earlier.UID, subject, report); err != nil {
			return nil, nil, err
		}
		ended = time.Now()
	}
	r.Cloud.Changed(uid)
	// Whatever it reported, it may have worked, and a stale state would have it run again.
	instance, err := r.observe(ctx, service, uid, r.Lag-max(time.Since(ended), 0), shows)
	return earlier, instance, err
}

// CatchUp lets an instance's state catch up with a job that an interrupted run started, if that has only just ended.
// It returns such a job that is still running.
func (r *Runner) CatchUp(ctx context.Context, uid string) (running *deck.Operation, err error) {
	key := journal.Draft.Key(uid)
	entry, _ := r.Journal.Load(key) // reading needs no journal, and the next change reports the fault
	if entry == nil {
		return nil, nil
	}
	earlier, err := r.Started(ctx, entry.OperationUID)
	if earlier == nil || !earlier.Finished {
		return earlier, err
	}
	if err := deck.Sleep(ctx, r.grace()-max(time.Since(earlier.FinishedAt), 0)); err != nil {
		return nil, cloud.Stopped(ctx, nil, "waiting for the state of instance "+uid)
	}
	if held, _ := journal.Hold(r.Journal, key); held != nil {
		defer held.Release()
		if held.OperationUID == earlier.UID {
			_ = forgetDraft(held) // the next job does the same
		}
	}
	return nil, nil
}
