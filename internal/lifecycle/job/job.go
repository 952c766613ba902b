package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/spec"
)

// Job is one step on one instance.
type Job struct {
	Step *plan.Step
	UID  string
	// Instance is the latest read, and nil once it is gone. A caller that has just read it may set it.
	Instance *plan.Instance
	Reporter
	// Work, if set, is where the run is noted. An operation that it names, and that has done the step, is not run again.
	Work *journal.Held
	// BeforeRun, if set, has the last word before the operation starts.
	BeforeRun func(request *plan.Request, assignments []plan.Assignment, operationUID string) error

	// OperationUID is the operation that did the step, if any. Ran says that this run started it.
	OperationUID string
	Ran          bool
}

// execution is one call of Run.
type execution struct {
	*Runner
	*Job
	client *deck.Client
	drafts *journal.Held
	// request is the latest that was prepared, or nil.
	request *plan.Request
	// unfit is a draft of ours whose values no longer fit.
	unfit string
}

var (
	// errStale says that the instance changed under a draft, so that the job must be prepared again.
	errStale = errors.New("the instance changed")
	// errRejected says that the submission failed, so that no job ran.
	errRejected = errors.New("the job was not accepted")
	// ErrExists and ErrNotFound are behind a failure that says so of the step's own object.
	ErrExists   = errors.New("the object exists")
	ErrNotFound = errors.New("the object was not found")
)

// Run does a step, unless its effect is there already. The context bounds all of it.
func (r *Runner) Run(ctx context.Context, job *Job) (err error) {
	r.Cloud.Changed(job.UID)
	defer r.Cloud.Changed(job.UID)
	e := &execution{Runner: r, Job: job, client: r.Cloud.Client}
	if e.drafts, err = r.Hold(ctx, journal.Draft.Key(job.UID)); err != nil {
		return err
	}
	defer e.drafts.Release()
	done, err := e.rejoin(ctx)
	if err == nil && !done {
		err = e.perform(ctx)
	}
	return cloud.Explain(ctx, err, "running the "+e.subject())
}

func (e *execution) operation() *catalog.Operation {
	if e.request != nil {
		return e.request.Operation
	}
	return e.Step.Operation
}

func (e *execution) subject() string {
	if e.Instance == nil {
		return fmt.Sprintf("%s of instance %s", e.operation().Name, e.UID)
	}
	return fmt.Sprintf("%s of %q (%s)", e.operation().Name, e.Instance.Name, e.UID)
}

// rejoin waits for what an interrupted run started on the instance, and reports whether that was this very step.
func (e *execution) rejoin(ctx context.Context) (done bool, err error) {
	own := ""
	if e.Work != nil && e.Work.Operation == e.Step.Operation.Name {
		own = e.Work.OperationUID
		// Version 1 of the journal notes a draft with its work.
		if e.drafts.Operation == "" && e.Work.SentAt.IsZero() {
			e.drafts.Operation, e.drafts.After, e.drafts.OperationUID = e.Work.Operation, e.Work.After, own
		}
	}
	for _, uid := range slices.Compact([]string{own, e.drafts.OperationUID}) {
		same := uid == own || e.drafts.Operation == e.Step.Operation.Name
		earlier, instance, err := e.Rejoin(ctx, e.Step.Type.Service, e.UID, uid, e.Reporter, func(now *plan.Instance) bool {
			return !same || e.Step.Evidence(now) != plan.Missing
		})
		if err != nil {
			return false, err
		}
		if earlier == nil {
			continue
		}
		e.Instance = instance
		evidence := e.Step.Evidence(instance)
		if !same || evidence == plan.NoEvidence {
			e.unsettled.Store(e.UID, time.Now().Add(-max(time.Since(earlier.FinishedAt), 0)))
		}
		if uid == e.drafts.OperationUID {
			if err := forgetDraft(e.drafts); err != nil {
				return false, err
			}
		}
		if uid == own && (evidence == plan.Present || evidence == plan.NoEvidence && earlier.Succeeded) {
			// Another resource may have taken the draft over, or the user may have edited the values since.
			posted, err := e.Cloud.Posted(ctx, uid)
			if err != nil || e.Step.WasGiven(posted) && !e.saysExists(earlier) {
				e.OperationUID = uid
				return true, err
			}
		}
	}
	return false, nil
}

func (e *execution) perform(ctx context.Context) error {
	for rejections := 0; ; {
		started, err := e.start(ctx)
		if started && err == nil {
			e.Ran = true
			err = e.finish(ctx)
		}
		if errors.Is(err, errRejected) {
			rejections++
		}
		if !errors.Is(err, errStale) && (!errors.Is(err, errRejected) || rejections > 1) {
			return err
		}
		e.Instance = nil
	}
}

// start takes the operation as far as running. It reports false if there was nothing to do.
func (e *execution) start(ctx context.Context) (started bool, err error) {
	if needed, err := e.prepare(ctx, e.Instance == nil || e.Instance.Busy); !needed {
		return false, err
	}
	d, err := e.openDraft(ctx)
	if err != nil {
		return false, err
	}
	return e.runDraft(ctx, d)
}

func (e *execution) runDraft(ctx context.Context, d *draft) (started bool, err error) {
	assignments, err := e.request.Fill(d.form)
	if err != nil {
		return false, err
	}
	if err := e.post(ctx, d, assignments); err != nil {
		return false, err
	}
	// A request that rests on the instance's state is right only while nobody else has changed that.
	if e.Step.Rechecks() {
		if needed, err := e.prepare(ctx, true); !needed {
			return false, err
		}
		if e.operation().Name != d.operation {
			return false, errStale
		}
		again, err := e.request.Fill(d.form)
		if err != nil || !slices.EqualFunc(again, assignments, func(a, b plan.Assignment) bool { return a.Value == b.Value }) {
			return false, cmp.Or(err, errStale)
		}
	}
	if e.BeforeRun != nil {
		if err := e.BeforeRun(e.request, assignments, d.uid); err != nil {
			return false, err
		}
	}
	if e.Work != nil {
		e.Work.Operation, e.Work.OperationUID, e.Work.SentAt = d.operation, d.uid, time.Now().UTC()
		if err := e.Work.Save(); err != nil {
			return false, err
		}
	}
	e.OperationUID = d.uid
	return true, e.launch(ctx, d)
}

// prepare works out the request, from a fresh read of the idle instance if need be. It reports whether there is one.
func (e *execution) prepare(ctx context.Context, fresh bool) (needed bool, err error) {
	for {
		if e.Step.RestsOnState() {
			waited, err := e.settle(ctx, e.UID)
			if err != nil {
				return false, err
			}
			fresh = fresh || waited
		}
		if !fresh {
			break
		}
		if e.Instance, err = e.Idle(ctx, e.Step.Type.Service, e.UID, e.Reporter); err != nil {
			return false, err
		}
		fresh = false
	}
	if e.Instance == nil && e.Step.Effect == plan.Deletes {
		return false, nil
	}
	if e.Instance == nil {
		return false, plan.Gone(e.UID)
	}
	request, err := e.Step.Prepare(e.Instance)
	if request == nil {
		return false, err
	}
	e.request = request
	e.client.Secrets.Add(request.Secrets()...)
	return true, nil
}

func (e *execution) finish(ctx context.Context) error {
	subject := e.subject()
	e.Tellf("%s: started as operation %s", subject, e.OperationUID)
	ended, err := e.Follow(ctx, e.OperationUID, subject, e.Reporter)
	if err != nil {
		return err
	}
	endedAt := time.Now()
	// Deletes and the operations of subresources are known to report failure when they worked.
	mayHaveWorked := !ended.Rejected && !e.saysExists(ended) &&
		(e.Step.Effect == plan.Deletes || e.operation().Kind == spec.KindSubresource || ended.Undecided)
	var patience time.Duration
	if ended.Succeeded || mayHaveWorked {
		patience = e.Lag
	}
	e.Instance, err = e.observe(ctx, e.Step.Type.Service, e.UID, patience, func(now *plan.Instance) bool {
		evidence, _ := e.request.ReadBack(now)
		return evidence == plan.Present || evidence == plan.NoEvidence
	})
	if err != nil {
		return err
	}
	evidence, paths := e.request.ReadBack(e.Instance)
	if evidence != plan.Present && (e.Step.Effect == plan.Unseen || e.operation().Name == catalog.Modify) {
		e.unsettled.Store(e.UID, endedAt)
	}
	if err := forgetDraft(e.drafts); err != nil {
		return err
	}
	var problem *plan.Problem
	switch {
	case !ended.Succeeded && (evidence != plan.Present || !mayHaveWorked):
		problem = plan.Errorf(plan.Failed, "The %s failed (operation %s): %s", subject, ended.UID, e.failure(ctx, ended)).
			Then("Mend the cause and try again.").Because(e.causeOf(ended))
	case !ended.Succeeded && e.Step.Effect != plan.Deletes:
		problem = plan.Warningf("Operation reported failure, but worked", "The %s (operation %s) reported: %s The instance shows its effect all the same.",
			subject, ended.UID, e.failure(ctx, ended))
	case evidence == plan.Missing && len(paths) > 0:
		problem = e.request.NotApplied(subject, e.Instance, paths)
	case evidence == plan.Missing:
		problem = plan.Errorf("Operation had no effect", "The %s (operation %s) reported success, but the instance does not show its effect: %s.",
			subject, ended.UID, standing(e.Instance)).Then("Look at it in the web console, and try again.")
	case evidence == plan.Awaited:
		problem = plan.Warningf("Change could not be read back", "The %s reported success, but the instance does not show %s.", subject, e.Step.Labels(paths)).
			Then("The next refresh compares it, once the cloud shows it.")
	default:
		e.Tellf("%s: done", subject)
		return nil
	}
	problem.Operation = ended.UID
	return e.Report(problem)
}

func standing(instance *plan.Instance) string {
	if instance == nil {
		return "it is gone"
	}
	return "it is " + instance.Describe()
}

// failure is the platform's explanation, without the secrets of the instance, which this run may not have met yet.
func (e *execution) failure(ctx context.Context, ended *deck.Operation) string {
	if e.Instance != nil {
		_ = e.Cloud.Hide(ctx, e.Instance) // the failure matters more than this one
	}
	return plan.Sentence(e.client.Secrets.Redact(cmp.Or(ended.Failure, "the platform gave no reason")))
}

// The platform has no code for these two failures, only words.
var (
	existsWords   = regexp.MustCompile(`(?i)already exist|уже существ`)
	notFoundWords = regexp.MustCompile(`(?i)not found|does not exist|не найден|не существ`)
)

// SaysExists reports whether an operation failed because its object was there already, and so is not of its making.
func SaysExists(operation *deck.Operation) bool {
	return !operation.Succeeded && existsWords.MatchString(operation.Failure)
}

func (e *execution) saysExists(operation *deck.Operation) bool {
	return e.Step.Effect == plan.AddsRow && SaysExists(operation)
}

func (e *execution) causeOf(ended *deck.Operation) error {
	switch {
	case ended.Rejected:
		return errRejected
	case e.saysExists(ended):
		return ErrExists
	// The orchestrator has a "not found" of its own, which says nothing of the object.
	case notFoundWords.MatchString(ended.Failure) && e.Step.IsNamedIn(ended.Failure):
		return ErrNotFound
	}
	return nil
}
