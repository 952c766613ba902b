package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/spec"
)

// effect is what an instance shows of an operation's result.
type effect int

const (
	cannotTell effect = iota
	missing
	present
)

func effectIf(shown bool) effect {
	if shown {
		return present
	}
	return missing
}

// job takes one operation through the platform's steps: draft, form, values, validate, run, poll, read.
// The caller holds the instance's turn.
type job struct {
	*Engine
	target    Target
	operation *catalog.Operation
	// prepare says what to send to the instance, which is idle. It returns nil if there is nothing to do.
	prepare func(*deck.Instance) (*request, error)
	// shows may be nil for an operation whose effect cannot be seen.
	shows func(*deck.Instance) effect
	// filled, if set, is told of the values before they are posted.
	filled func([]assignment) error
	// record is where the operation is noted. If the caller brings one, an operation that an earlier run
	// finished counts as done. Otherwise prepare alone decides.
	record *record
	// instance is the latest read, nil once it is gone. A caller that has just read it idle may set it.
	instance *deck.Instance

	// ran says that this run, not an earlier one, started the operation.
	ran bool
	// earlier is the operation that an interrupted run started, if any, as it ended.
	earlier *deck.Operation
	// spoilt is a draft of ours whose values no longer fit.
	spoilt string
}

// errStale says that the instance changed under a draft, so that the job must be prepared again.
var errStale = errors.New("the instance changed")

func (j *job) subject() string {
	if j.instance == nil {
		return fmt.Sprintf("%s of instance %s", j.operation.Name, j.target.UID)
	}
	return fmt.Sprintf("%s of %q (%s)", j.operation.Name, j.instance.Name, j.target.UID)
}

func (j *job) limit(ctx context.Context) time.Duration { return timeoutOf(ctx, j.operation) }

func (j *job) run(ctx context.Context) (err error) {
	j.reads.answers.Clear()
	defer j.reads.answers.Clear()
	once := j.record != nil
	if !once {
		if j.record, err = j.awaitRecord(ctx, operationKey(j.target.UID)); err != nil {
			return err
		}
		defer j.record.unlock()
	}
	done, err := j.resumeEarlier(ctx)
	if err == nil && (!done || !once) {
		err = j.perform(ctx)
	}
	if err == nil && !once {
		return j.record.drop()
	}
	return explain(ctx, err, "running the "+j.subject())
}

// resumeEarlier waits for the operation that an interrupted run started, and reports whether it did the job.
func (j *job) resumeEarlier(ctx context.Context) (done bool, err error) {
	if j.record.OperationUID == "" || j.record.Operation != j.operation.Name {
		return false, nil
	}
	earlier, err := j.client.Operation(ctx, j.record.OperationUID)
	if deck.Status(err) == http.StatusNotFound {
		j.record.Operation, j.record.OperationUID = "", ""
		return false, nil
	}
	if err != nil || !earlier.Started {
		return false, err
	}
	progress(ctx, "%s: going on with operation %s of an earlier run", j.subject(), earlier.UID)
	if earlier, err = j.follow(ctx, earlier.UID, j.subject(), j.limit(ctx)); err != nil {
		return false, err
	}
	j.earlier = earlier
	// Whatever it reported, it may have worked, and a stale status would have it run again.
	shown, err := j.observe(ctx, statusLag-time.Since(earlier.FinishedAt))
	if done = shown == present && !metAnother(earlier) || shown == cannotTell && earlier.Succeeded; !done {
		j.instance = nil
	}
	if j.instance != nil && j.instance.Phase != deck.PhaseRunning {
		j.instance, err = j.idle(ctx, j.target, j.limit(ctx))
	}
	return done, err
}

// metAnother reports whether an operation failed because its object was there already, and so is not of its making.
func metAnother(operation *deck.Operation) bool {
	return !operation.Succeeded && saysExists.MatchString(operation.Failure)
}

func (j *job) perform(ctx context.Context) error {
	deadline := time.Now().Add(j.limit(ctx))
	for {
		started, err := j.start(ctx)
		if errors.Is(err, errStale) && time.Now().Before(deadline) {
			j.instance = nil
			continue
		}
		if errors.Is(err, errStale) {
			return fail("Timed out waiting for the instance", "Other operations kept the %s from starting for %s. Apply again.", j.subject(), j.limit(ctx))
		}
		if err != nil || !started {
			return err
		}
		j.ran = true
		return j.finish(ctx)
	}
}

// start takes the operation as far as running. It reports false if there was nothing to do.
func (j *job) start(ctx context.Context) (started bool, err error) {
	req, err := j.ask(ctx, j.instance == nil)
	if req == nil {
		return false, err
	}
	if err := req.check(); err != nil {
		return false, err
	}
	d, err := j.openDraft(ctx)
	if err != nil {
		return false, err
	}
	// A request that restates the instance is right only while nobody else changes it.
	restates := req.live != nil && len(d.form) > 0
	if restates {
		if req, err = j.ask(ctx, true); req == nil {
			return false, err
		}
	}
	assignments, err := req.fill(d.form)
	if err == nil && j.filled != nil {
		err = j.filled(assignments)
	}
	if err != nil {
		return false, err
	}
	if err := j.post(ctx, d, assignments); err != nil {
		return false, err
	}
	if restates {
		if req, err = j.ask(ctx, true); req == nil {
			return false, err
		}
		again, err := req.fill(d.form)
		if err != nil || !slices.EqualFunc(again, assignments, func(a, b assignment) bool { return a.value == b.value }) {
			return false, cmp.Or(err, errStale)
		}
	}
	return true, j.launch(ctx, d)
}

// ask prepares the request, from a fresh read of the idle instance if need be.
func (j *job) ask(ctx context.Context, fresh bool) (req *request, err error) {
	if fresh {
		if j.instance, err = j.idle(ctx, j.target, j.limit(ctx)); err != nil {
			return nil, err
		}
	}
	if j.instance == nil {
		return nil, gone(j.target.UID).because(errGone)
	}
	if req, err = j.prepare(j.instance); req == nil || err != nil {
		return nil, err
	}
	req.operation = j.operation
	j.client.Secrets.Add(j.operation.Params.Secrets(req.set)...)
	j.client.Secrets.Add(j.operation.Params.Secrets(req.known)...)
	return req, nil
}

var (
	errGone = errors.New("the instance is gone")
	// errFailed is behind the error of a job that ran and reported failure.
	errFailed   = errors.New("the operation failed")
	errNoEffect = errors.New("the operation had no effect")
)

func (j *job) finish(ctx context.Context) error {
	subject, uid := j.subject(), j.record.OperationUID
	progress(ctx, "%s: started as operation %s", subject, uid)
	ended, err := j.follow(ctx, uid, subject, j.limit(ctx))
	if err != nil {
		return err
	}
	// These two kinds are known to report failure when they worked.
	mayHaveWorked := j.operation.Name == catalog.Delete || j.operation.Kind == spec.KindSubresource && !metAnother(ended)
	var lag time.Duration
	if ended.Succeeded || mayHaveWorked {
		lag = statusLag
	}
	shown, err := j.observe(ctx, lag)
	switch {
	case err != nil:
		return err
	case !ended.Succeeded && (shown != present || !mayHaveWorked):
		j.learnSecrets(ctx)
		return fail("Operation failed", "The %s failed (operation %s): %s\n\nMend the cause and apply again.",
			subject, uid, sentence(j.client.Secrets.Redact(cmp.Or(ended.Failure, "the platform gave no reason")))).because(errFailed)
	case !ended.Succeeded && j.operation.Name != catalog.Delete:
		j.learnSecrets(ctx)
		warn(ctx, "Operation reported failure, but worked", "The %s (operation %s) reported: %s The instance shows its effect all the same.",
			subject, uid, sentence(j.client.Secrets.Redact(ended.Failure)))
	case shown == missing:
		return fail("Operation had no effect", "The %s (operation %s) reported success, but the instance does not show its effect: %s. "+
			"Look at it in the web console, and apply again.", subject, uid, j.standing()).because(errNoEffect)
	}
	progress(ctx, "%s: done", subject)
	return nil
}

func (j *job) standing() string {
	if j.instance == nil {
		return "it is gone"
	}
	return "it is " + j.instance.Describe()
}

// learnSecrets reads the vault, so that a failure's log cannot pass on a secret which this run has not met yet.
func (j *job) learnSecrets(ctx context.Context) {
	if j.instance != nil {
		_, _ = j.Secrets(ctx, j.instance) // the failure matters more than this one
	}
}

// observe reads the instance after its operation has ended, and gives the effect as long as lag to show.
func (j *job) observe(ctx context.Context, lag time.Duration) (shown effect, err error) {
	look := func(instance *deck.Instance) effect {
		switch {
		case instance == nil:
			return effectIf(j.operation.Name == catalog.Delete)
		case j.shows == nil:
			return cannotTell
		}
		return j.shows(instance)
	}
	j.instance, err = j.settle(ctx, j.target, min(lag, j.limit(ctx)), func(instance *deck.Instance) bool {
		return look(instance) != missing && instance.AtRest != deck.PhaseOther
	})
	return look(j.instance), err
}
