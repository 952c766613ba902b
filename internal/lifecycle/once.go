package lifecycle

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// An operation that was sent longer ago than this was not what the user means by asking again.
const resumeWithin = 24 * time.Hour

// runRequest asks for one run of an operation: a trigger's text or, with the values of a resource of its own, a run_id.
type runRequest struct {
	operation, text string
	values          plan.Values
}

func runRequestOf(t *catalog.ResourceType, values plan.Values) runRequest {
	return runRequest{t.Operation.Name, values[catalog.RunID.Path].Text, values}
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// intent leaves out the values, against whose digest a guessed password could be tested. The operation itself shows them.
func (o runRequest) intent() string { return digest(o.operation + "=" + o.text) }

// wrote reports whether an entry was written for this request, in either version of the journal.
func (o runRequest) wrote(entry *journal.Entry) bool {
	if entry.IntentV1 == "" {
		return entry.Intent == o.intent()
	}
	if o.values == nil {
		return entry.IntentV1 == digest(plan.TriggerAttribute(o.operation)+"="+o.text)
	}
	values := o.values.Texts()
	maps.DeleteFunc(values, func(path, _ string) bool { return path == catalog.RunID.Path })
	return entry.IntentV1 == digest(catalog.FormatJSON([]any{o.text, values}))
}

// resumes reports whether an entry is that of an interrupted run with the same request.
// If this run has finished it, another object is asking.
func (e *Engine) resumes(entry *journal.Entry, o runRequest) bool {
	if entry == nil {
		return false
	}
	_, again := e.finished.Load(entry.OperationUID)
	return !again && o.wrote(entry) && (entry.SentAt.IsZero() || time.Since(entry.SentAt) < resumeWithin)
}

// holdOnce opens the entry of an operation that is to run once, and clears it of a run for another request.
func (c *change) holdOnce(ctx context.Context, o runRequest) (*journal.Held, error) {
	held, err := c.jobs.Hold(ctx, journal.Once.Key(c.uid, o.operation))
	if err != nil {
		return nil, err
	}
	if !c.resumes(&held.Entry, o) {
		held.Entry = journal.Entry{}
	}
	held.Intent, held.IntentV1 = o.intent(), ""
	return held, nil
}

// noteRun takes notice of the record of an operation, so that its run is not taken for an unfinished one.
func (e *Engine) noteRun(record *plan.Record) {
	o := runRequestOf(record.Type, record.Values)
	e.forget(journal.Once.Key(record.UID, o.operation), func(entry *journal.Entry) bool {
		return o.wrote(entry) && (record.LastOperation == "" || record.LastOperation == entry.OperationUID)
	})
	restores := slices.ContainsFunc(e.Catalog.Services, func(service *catalog.Service) bool {
		return service.Can(o.operation) && service.Operation(o.operation).Restores
	})
	if restores && record.LastOperation != "" {
		e.notes.include(journal.Restored.Key(record.UID), record.LastOperation, true)
	}
}

func (e *Engine) accountsFor(uid, operationUID string) bool {
	_, finished := e.finished.Load(operationUID)
	return finished || slices.Contains(e.notes.get(journal.Restored.Key(uid)).Items, operationUID)
}

// run carries out an operation that the user asks for by name.
func (c *change) run(ctx context.Context) error {
	if c.record != nil {
		c.noteRun(c.record)
	}
	if p := plan.Make(c.desired, c.record, plan.Facts{}); p.Action == plan.None {
		c.result.Record = plan.Applied(p, c.record.UID, nil, nil)
		return nil
	}
	if err := c.enterParent(ctx); err != nil {
		return err
	}
	request := runRequestOf(c.desired.Type, c.desired.Values)
	if entry, _ := c.journal.Load(journal.Once.Key(c.uid, request.operation)); c.resumes(entry, request) {
		c.facts.Origin = plan.Begun
	}
	p, err := c.finalPlan(ctx)
	if err == nil {
		err = c.perform(ctx, p.Steps)
	}
	if err != nil {
		return err
	}
	if p.Action == plan.Adopt {
		c.operationUID = c.facts.LastRun.UID
	}
	c.applied(p, nil)
	c.result.Record.LastOperation = c.operationUID
	return nil
}
