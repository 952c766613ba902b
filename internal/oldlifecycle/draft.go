package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/internal/deck"
)

// Another client's draft that stays unrun for this long is taken for abandoned.
const abandonedAfter = 30 * time.Second

// draft is an operation that has not run yet.
type draft struct {
	uid    string
	form   []deck.Field
	posted map[string]deck.Posted
	// forced says that the platform allows no other draft, and foreign that somebody else made this one.
	forced, foreign bool
}

// errRefused is behind the error of an operation that the platform would not draft or run.
var errRefused = errors.New("the operation was refused")

func (j *job) refused(err error) error {
	if !deck.Refused(err) {
		return err
	}
	offered := ""
	if offers := j.instance.Operations; len(offers) > 0 && !slices.Contains(offers, j.operation.Name) {
		offered = " It now offers: " + strings.Join(offers, ", ") + "."
	}
	return fail("Operation was refused", "The platform refused the %s, whose status is %q: %s%s\n\nMend the cause and apply again.",
		j.subject(), j.instance.Status, sentence(messageOf(err)), offered).because(errRefused)
}

func messageOf(err error) string {
	if failure, ok := errors.AsType[*deck.Error](err); ok && failure.Message != "" {
		return failure.Message
	}
	return err.Error()
}

// openDraft returns a draft of the operation with its form: the one that the journal names, if it is untouched, or a new one.
func (j *job) openDraft(ctx context.Context) (d *draft, err error) {
	for failures := 0; d == nil; failures++ {
		if d, err = j.recoverDraft(ctx); err != nil || d != nil {
			break
		}
		if d, err = j.newDraft(ctx); err == nil || !deck.Uncertain(err) || failures == deck.MaxAttempts {
			break
		}
		if err = j.client.Pause(ctx, failures+1); err != nil {
			break
		}
	}
	if err != nil {
		return nil, j.refused(err)
	}
	j.record.Operation, j.record.OperationUID = j.operation.Name, d.uid
	if err := j.record.save(); err != nil {
		return nil, err
	}
	d.form, err = j.client.Form(ctx, d.uid)
	return d, err
}

// recoverDraft looks for a draft of ours that holds no value yet, since the answer that named it may have been lost.
func (j *job) recoverDraft(ctx context.Context) (*draft, error) {
	if j.record.Operation != j.operation.Name {
		return nil, nil
	}
	uid := j.record.OperationUID
	if uid == "" {
		instance, err := j.fetch(ctx, j.target)
		if instance == nil || instance.LastOperationUID == "" || instance.LastOperationUID == j.record.After {
			return nil, err
		}
		uid = instance.LastOperationUID
	}
	found, err := j.client.Operation(ctx, uid)
	if err != nil || found.Started || found.Name != j.operation.Name {
		return nil, err
	}
	posted, err := j.client.PostedParams(ctx, uid)
	if err != nil || len(posted) > 0 && (j.record.OperationUID == "" || j.spoilt == uid) {
		return nil, err
	}
	return &draft{uid: uid, posted: posted}, nil
}

func (j *job) newDraft(ctx context.Context) (*draft, error) {
	before := j.record.Entry
	j.record.Operation, j.record.After, j.record.OperationUID = j.operation.Name, j.instance.LastOperationUID, ""
	if err := j.record.save(); err != nil {
		return nil, err
	}
	uid, err := j.client.Draft(ctx, j.target.UID, j.operation.Name)
	if err == nil {
		return &draft{uid: uid}, nil
	}
	if deck.Uncertain(err) || ctx.Err() != nil {
		return nil, err
	}
	j.record.Entry = before
	if err := j.record.save(); err != nil {
		return nil, err
	}
	if failure, ok := errors.AsType[*deck.Error](err); ok && deck.Refused(err) && failure.Existing != "" {
		// A draft whose answer was lost is ours too, though the instance may not have named it.
		ours := failure.Existing == before.OperationUID || before.Operation == j.operation.Name && before.OperationUID == ""
		return j.blockedBy(ctx, failure.Existing, ours)
	}
	if isConcurrency(err) {
		return nil, j.pauseAsStale(ctx)
	}
	return nil, err
}

// blockedBy deals with the operation that keeps a new one from being drafted.
func (j *job) blockedBy(ctx context.Context, uid string, ours bool) (*draft, error) {
	var blocker *deck.Operation
	err := poll(ctx, min(abandonedAfter, j.limit(ctx)/2), func() (done bool, err error) {
		blocker, err = j.client.Operation(ctx, uid)
		return err != nil || ours || blocker.Started, err
	})
	switch {
	case err != nil && !errors.Is(err, errTimeout):
		return nil, err
	case blocker.Started:
		return nil, j.pauseAsStale(ctx)
	case blocker.Name != j.operation.Name:
		return nil, j.blocked(uid, blocker.Name)
	}
	posted, err := j.client.PostedParams(ctx, uid)
	return &draft{uid: uid, posted: posted, forced: true, foreign: !ours}, err
}

func (j *job) blocked(uid, operation string) error {
	return fail("Another operation is in the way", "The %s cannot start: a draft of %s (operation %s) was never run, and holds other values. "+
		"The API cannot remove it. Run or remove it in the web console, and apply again.", j.subject(), operation, uid).because(errRefused)
}

func isConcurrency(err error) bool {
	return deck.Status(err) == http.StatusConflict || deck.Refused(err) && strings.Contains(strings.ToLower(messageOf(err)), "concurrent")
}

func (j *job) pauseAsStale(ctx context.Context) error {
	return cmp.Or(j.client.Pause(ctx, 2), errStale)
}

// launch runs the draft. Whatever the answer, only the operation itself says whether it started.
func (j *job) launch(ctx context.Context, d *draft) error {
	for failures := 1; ; failures++ {
		err := j.client.Run(ctx, d.uid)
		if err == nil || !deck.Uncertain(err) && !deck.Refused(err) {
			return err
		}
		for look := range 2 {
			now, readErr := j.client.Operation(ctx, d.uid)
			if readErr != nil || now.Started {
				return readErr
			}
			if look == 0 && deck.Uncertain(err) {
				if err := j.client.Pause(ctx, failures); err != nil {
					return err
				}
			}
		}
		if isConcurrency(err) {
			return j.pauseAsStale(ctx)
		}
		if !deck.Uncertain(err) || deck.Exception(err) || failures == deck.MaxAttempts {
			return j.refused(err)
		}
	}
}
