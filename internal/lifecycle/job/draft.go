package job

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// draft is an operation that has not run yet.
type draft struct {
	uid, operation string
	form           []plan.Field
	posted         map[string]deck.Posted
	// forced says that the platform allows no other draft, and foreign that somebody else made this one.
	forced, foreign bool
}

// forgetDraft notes that our latest draft has run.
func forgetDraft(drafts *journal.Held) error {
	if drafts.Abandoned == "" || drafts.Abandoned == drafts.OperationUID {
		return drafts.Drop()
	}
	drafts.Entry = journal.Entry{Abandoned: drafts.Abandoned}
	return drafts.Save()
}

// Retry repeats a write for as long as it fails in a way that may pass. Attempt must look before it writes again.
func Retry(ctx context.Context, client *deck.Client, attempt func() error) error {
	for failures := 1; ; failures++ {
		if err := attempt(); !deck.Uncertain(err) || failures == deck.MaxAttempts {
			return err
		}
		if err := client.Pause(ctx, failures); err != nil {
			return err
		}
	}
}

func (e *execution) refused(err error) error {
	if _, explained := errors.AsType[*plan.Problem](err); explained || !deck.Refused(err) {
		return err
	}
	offered := ""
	if offers := e.Instance.Offers; len(offers) > 0 && !slices.Contains(offers, e.operation().Name) {
		offered = " It now offers: " + strings.Join(offers, ", ") + "."
	}
	return plan.Errorf(plan.Refused, "The platform refused the %s, whose status is %q: %s%s",
		e.subject(), e.Instance.Status, plan.Sentence(messageOf(err)), offered).Then("Mend the cause and try again.")
}

func messageOf(err error) string {
	if failure, ok := errors.AsType[*deck.Error](err); ok && failure.Message != "" {
		return failure.Message
	}
	return err.Error()
}

// openDraft returns a draft of the operation with its form: the one that the journal names, or a new one.
func (e *execution) openDraft(ctx context.Context) (d *draft, err error) {
	err = Retry(ctx, e.client, func() error {
		if d, err = e.recoverDraft(ctx); err == nil && d == nil {
			d, err = e.newDraft(ctx)
		}
		return err
	})
	if err != nil {
		return nil, e.refused(err)
	}
	return d, e.take(ctx, d)
}

// take notes a draft as ours, and reads its form.
func (e *execution) take(ctx context.Context, d *draft) error {
	if !d.foreign {
		e.drafts.Operation, e.drafts.OperationUID = d.operation, d.uid
		if err := e.drafts.Save(); err != nil {
			return err
		}
	}
	form, err := e.client.Form(ctx, d.uid)
	d.form = fieldsOf(form)
	return err
}

func fieldsOf(form []deck.Field) (fields []plan.Field) {
	for _, f := range form {
		fields = append(fields, plan.Field{
			ID: f.ID, Code: f.Code, DataType: f.DataType, Required: f.Required, Sensitive: f.Sensitive, Default: f.Default, Members: fieldsOf(f.Members),
		})
	}
	return fields
}

// recoverDraft looks for a draft of ours that may serve. The answer that named it may have been lost.
func (e *execution) recoverDraft(ctx context.Context) (*draft, error) {
	name, uid := e.operation().Name, e.drafts.OperationUID
	if e.drafts.Operation != name || uid != "" && uid == e.unfit {
		return nil, nil
	}
	if uid == "" {
		instance, err := e.Cloud.Read(ctx, e.Step.Type.Service, e.UID)
		if instance == nil || instance.LastOperation == "" || instance.LastOperation == e.drafts.After {
			return nil, err
		}
		uid = instance.LastOperation
	}
	found, err := e.client.Operation(ctx, uid)
	if deck.Status(err) == http.StatusNotFound {
		return nil, nil
	}
	if err != nil || found.Started || found.Name != name {
		return nil, err
	}
	posted, err := e.client.PostedParams(ctx, uid)
	if err != nil || len(posted) > 0 && e.drafts.OperationUID == "" {
		return nil, err
	}
	return &draft{uid: uid, operation: name, posted: posted}, nil
}

func (e *execution) newDraft(ctx context.Context) (*draft, error) {
	before, name := e.drafts.Entry, e.operation().Name
	e.drafts.Entry = journal.Entry{Operation: name, After: e.Instance.LastOperation, Abandoned: cmp.Or(before.OperationUID, before.Abandoned)}
	if err := e.drafts.Save(); err != nil {
		return nil, err
	}
	uid, err := e.client.Draft(ctx, e.UID, name)
	if err == nil {
		// Drafts block nothing here, or there is none.
		e.drafts.Abandoned = ""
		return &draft{uid: uid, operation: name}, nil
	}
	if deck.Uncertain(err) || ctx.Err() != nil {
		return nil, err
	}
	if err := e.restore(before); err != nil {
		return nil, err
	}
	if failure, ok := errors.AsType[*deck.Error](err); ok && failure.Existing != "" {
		return e.blockedBy(ctx, failure.Existing)
	}
	if isConcurrency(err) {
		return nil, e.pauseAsStale(ctx)
	}
	return nil, err
}

func (e *execution) restore(before journal.Entry) error {
	e.drafts.Entry = before
	if before.Operation == "" && before.Abandoned == "" {
		return e.drafts.Drop()
	}
	return e.drafts.Save()
}

// blockedBy deals with the operation that keeps a new one from being drafted.
func (e *execution) blockedBy(ctx context.Context, uid string) (*draft, error) {
	var blocker *deck.Operation
	ours := false
	// Another client's draft that stays unrun for so long is taken for abandoned.
	err := poll(ctx, 3*e.Lag, func() (_ bool, err error) {
		if blocker, err = e.client.Operation(ctx, uid); err != nil {
			return true, err
		}
		// A draft whose answer was lost is ours too, though the instance may not have named it.
		ours = uid == e.drafts.OperationUID || uid == e.drafts.Abandoned || e.drafts.OperationUID == "" && e.drafts.Operation == blocker.Name
		return ours || blocker.Started, nil
	})
	if err != nil {
		return nil, err
	}
	if blocker.Started {
		return nil, e.pauseAsStale(ctx)
	}
	posted, err := e.client.PostedParams(ctx, uid)
	d := &draft{uid: uid, operation: blocker.Name, posted: posted, forced: true, foreign: !ours}
	if err != nil || blocker.Name == e.operation().Name {
		return d, err
	}
	idle := e.Step.Idle(blocker.Name)
	if !ours || idle == nil {
		return nil, e.blocked(d)
	}
	return nil, cmp.Or(e.clear(ctx, d, idle), errStale)
}

// clear runs a draft of ours to no effect, since the API cannot remove it.
func (e *execution) clear(ctx context.Context, d *draft, idle *plan.Step) error {
	e.Tellf("%s: first running a draft of %s that an earlier run left, so that it changes nothing else", e.subject(), d.operation)
	other := &execution{Runner: e.Runner, Job: &Job{Step: idle, UID: e.UID, Reporter: e.Reporter}, client: e.client, drafts: e.drafts}
	if needed, err := other.prepare(ctx, true); !needed {
		if err == nil || plan.Has(err, plan.MissingValue, plan.IsSuspended) {
			return e.blocked(d)
		}
		return err
	}
	if err := other.take(ctx, d); err != nil {
		return err
	}
	if started, err := other.runDraft(ctx, d); !started || err != nil {
		return err
	}
	return other.finish(ctx)
}

func (e *execution) blocked(d *draft) error {
	return plan.Errorf(plan.Blocked, "The %s cannot start: a draft of %s (operation %s) was never run, and cannot serve as it is. The API cannot remove it.",
		e.subject(), d.operation, d.uid).Then("Run or remove it in the web console, and try again.")
}

func isConcurrency(err error) bool {
	return deck.Status(err) == http.StatusConflict || deck.Concurrent(err)
}

func (e *execution) pauseAsStale(ctx context.Context) error {
	return cmp.Or(e.client.Pause(ctx, 2), errStale)
}

// launch runs the draft. Whatever the answer, only the operation itself says whether it started.
func (e *execution) launch(ctx context.Context, d *draft) error {
	e.drafts.SentAt = time.Now().UTC()
	if e.drafts.OperationUID == d.uid {
		if err := e.drafts.Save(); err != nil {
			return err
		}
	}
	for failures := 1; ; failures++ {
		failure := e.client.Run(ctx, d.uid)
		if failure == nil || !deck.Uncertain(failure) && !deck.Refused(failure) {
			return failure
		}
		patience := e.grace()
		if deck.Refused(failure) {
			patience = 0
		}
		started := false
		err := poll(ctx, patience, func() (bool, error) {
			now, err := e.client.Operation(ctx, d.uid)
			started = err == nil && now.Started
			return started, err
		})
		switch {
		case started || err != nil:
			return err
		case isConcurrency(failure):
			return e.pauseAsStale(ctx)
		case deck.Refused(failure) || deck.Exception(failure) || failures == deck.MaxAttempts:
			return e.refused(failure)
		}
	}
}
