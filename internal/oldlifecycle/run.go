package lifecycle

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// OperationOf finds the service of an instance, and an operation by name. What the catalog lacks is left to the live form.
func (e *Engine) OperationOf(ctx context.Context, target Target, name string) (Target, *catalog.Operation, error) {
	instance, err := e.fetch(ctx, target)
	if instance == nil && err == nil {
		err = gone(target.UID)
	}
	if err != nil {
		return target, nil, err
	}
	if target.Service = e.catalog.ServiceByID(instance.ServiceID); target.Service != nil && target.Service.Can(name) {
		return target, target.Service.Operation(name), nil
	}
	return target, catalog.UnknownOperation(name), nil
}

// Run runs any operation on an instance. A parameter that is left out takes the instance's own value, else its default.
// With an occasion, the operation runs once however often the run is interrupted; call Ran when that is recorded.
func (e *Engine) Run(ctx context.Context, target Target, operation *catalog.Operation, values catalog.Values, occasion string) (*deck.Instance, error) {
	e.client.Secrets.Add(operation.Params.Secrets(values)...)
	values, err := e.Resolve(ctx, operation.Params, values)
	if err != nil {
		return nil, err
	}
	done, err := e.takeTurn(ctx, target.UID)
	if err != nil {
		return nil, err
	}
	defer done()
	return e.runOnce(ctx, target, operation, &request{set: values}, occasion)
}

// Ran says that a trigger's run is in the caller's own records, so that the journal can forget it.
func (e *Engine) Ran(uid string, trigger Trigger) {
	e.forget(onceKey(uid, trigger.Operation), func(entry *Entry) bool { return entry.Occasion == digest(trigger.Occasion) })
}

func (e *Engine) runOnce(ctx context.Context, target Target, operation *catalog.Operation, req *request, occasion string) (_ *deck.Instance, err error) {
	j := &job{Engine: e, target: target, operation: operation}
	if occasion != "" {
		if j.record, err = e.awaitOnce(ctx, onceKey(target.UID, operation.Name), occasion); err != nil {
			return nil, err
		}
		defer j.record.unlock()
	}
	j.prepare = func(now *deck.Instance) (*request, error) {
		own := *req
		if !operation.Restates() {
			return &own, nil
		}
		var declared catalog.Params
		if target.Service != nil {
			declared = target.Service.Params
		}
		return e.restating(ctx, declared, now, &own)
	}
	if err = j.run(ctx); err == nil {
		e.finished.Store(j.record.OperationUID, true)
	}
	return j.instance, err
}

// freshen reconciles an instance, once in a run, before a list of it is sent whole: its state is only a record,
// and lacks whatever was added outside the platform. It returns the instance as read last.
func (e *Engine) freshen(ctx context.Context, target Target, instance *deck.Instance) (_ *deck.Instance, err error) {
	if _, fresh := e.reconciled.Load(target.UID); fresh || !target.Service.Can(catalog.Reconcile) {
		return instance, nil
	}
	if instance, err = e.runOnce(ctx, target, target.Service.Operation(catalog.Reconcile), &request{}, ""); err == nil {
		e.reconciled.Store(target.UID, true)
	}
	return instance, err
}

func digest(occasion string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(occasion))) }

// An operation that ended longer ago than this was not what the user means by asking again.
const occasionLasts = 24 * time.Hour

// awaitOnce opens the record of an operation that is to run once, and clears it of a run that was for another occasion.
func (e *Engine) awaitOnce(ctx context.Context, key, occasion string) (*record, error) {
	opened, err := e.awaitRecord(ctx, key)
	if err != nil {
		return nil, err
	}
	if opened.OperationUID != "" {
		earlier, err := e.client.Operation(ctx, opened.OperationUID)
		if err != nil && deck.Status(err) != http.StatusNotFound {
			opened.unlock()
			return nil, explain(ctx, err, "reading operation "+opened.OperationUID+" of an earlier run")
		}
		// If this run has finished it, a second resource is asking.
		_, again := e.finished.Load(opened.OperationUID)
		if err != nil || earlier.Started && (again || opened.Occasion != digest(occasion) ||
			!earlier.FinishedAt.IsZero() && time.Since(earlier.FinishedAt) > occasionLasts) {
			opened.Entry = Entry{}
		}
	}
	opened.Occasion = digest(occasion)
	return opened, nil
}
