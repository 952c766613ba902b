package lifecycle

import (
	"context"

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
	e.forget(onceKey(uid, trigger.Operation, trigger.Occasion), func(*Entry) bool { return true })
}

func (e *Engine) runOnce(ctx context.Context, target Target, operation *catalog.Operation, req *request, occasion string) (_ *deck.Instance, err error) {
	j := &job{Engine: e, target: target, operation: operation}
	if occasion != "" {
		if j.record, err = e.awaitOnce(ctx, onceKey(target.UID, operation.Name, occasion)); err != nil {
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
		e.finished.Store(j.record.key, true)
	}
	return j.instance, err
}

// awaitOnce opens the record of an operation that is to run once. If this run has finished it, a second resource is asking.
func (e *Engine) awaitOnce(ctx context.Context, key string) (*record, error) {
	opened, err := e.awaitRecord(ctx, key)
	if _, again := e.finished.Load(key); again && err == nil {
		opened.Entry = Entry{}
	}
	return opened, err
}
