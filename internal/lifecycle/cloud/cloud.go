// Package cloud reads an account in the terms of package plan: instances, listings and vaults. It changes nothing.
// Its errors are problems.
package cloud

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/plan"
)

// Cloud is one account. It is safe for concurrent use. The instances that it returns may be shared, and must not be changed.
type Cloud struct {
	Client  *deck.Client
	Catalog *catalog.Catalog

	// answers lets the objects of one run share what they read, until the next job.
	answers sync.Map
	// scanned holds, by UUID, the instances that searches by value have read.
	scanned sync.Map
}

// Changed says that a job has started or ended on an instance, so that what was read may no longer hold.
func (c *Cloud) Changed(uid string) {
	c.answers.Clear()
	c.scanned.Delete(uid)
}

// sharedRead is a read that others may wait for.
type sharedRead[T any] struct {
	ended  chan struct{}
	answer T
	err    error
	// stopped says that the reader's own context ended it.
	stopped bool
}

// cached reads once for all who ask. Each waits within its own limit, and one's limit is no failure of the others.
func cached[T any](ctx context.Context, answers *sync.Map, key any, read func() (T, error)) (none T, _ error) {
	for {
		stored, begun := answers.LoadOrStore(key, &sharedRead[T]{ended: make(chan struct{})})
		shared := stored.(*sharedRead[T])
		if !begun {
			defer close(shared.ended)
			if shared.answer, shared.err = read(); shared.err != nil {
				answers.CompareAndDelete(key, shared)
			}
			shared.stopped = shared.err != nil && ctx.Err() != nil
			return shared.answer, shared.err
		}
		select {
		case <-shared.ended:
			if !shared.stopped {
				return shared.answer, shared.err
			}
		case <-ctx.Done():
			return none, Stopped(ctx, nil, "waiting for the cloud's answer")
		}
	}
}

// Read reads an instance afresh. It returns nil for one that is gone. A nil service stands for any.
func (c *Cloud) Read(ctx context.Context, service *catalog.Service, uid string) (*plan.Instance, error) {
	instance, err := c.ReadAny(ctx, service, uid)
	return Existing(service, instance, err)
}

// Existing narrows the result of ReadAny or Shared to that of Read.
func Existing(service *catalog.Service, instance *plan.Instance, err error) (*plan.Instance, error) {
	switch {
	case instance == nil || instance.Phase == plan.Deleted:
		return nil, err
	case service != nil && instance.ServiceID != 0 && instance.ServiceID != service.ID:
		return nil, plan.Errorf("Instance is of another service", "The instance %s belongs to %s, not to %s.",
			instance.Describe(), instance.ServiceName(), service.Name).Then("Check the UUID.")
	}
	return instance, nil
}

// Shared is ReadAny for an instance that several objects may ask for.
func (c *Cloud) Shared(ctx context.Context, service *catalog.Service, uid string) (*plan.Instance, error) {
	type key struct{ uid string }
	instance, err := cached(ctx, &c.answers, key{uid}, func() (*plan.Instance, error) { return c.ReadAny(ctx, service, uid) })
	if instance != nil && instance.ServiceID == 0 && instance.Service != service {
		own := *instance
		own.Service = service
		return &own, err
	}
	return instance, err
}

// ReadAny also returns a deleted instance, and one of another service. It returns nil if the account never had it.
func (c *Cloud) ReadAny(ctx context.Context, service *catalog.Service, uid string) (*plan.Instance, error) {
	doing := "reading instance " + uid
	for attempt := 1; ; attempt++ {
		instance, missing := c.Client.Instance(ctx, uid)
		if missing == nil {
			return c.convert(instance, service), nil
		}
		if deck.Status(missing) != http.StatusNotFound {
			return nil, Explain(ctx, missing, doing)
		}
		// A gateway or a wrong endpoint answers 404 too, so a listing must agree.
		filter := Filter{WithAuxiliary: true}
		if service != nil {
			filter.ServiceID = service.ID
		}
		if attempt == 2 {
			c.answers.Delete(filter)
		}
		listed, err := c.listing(ctx, filter)
		if err != nil {
			return nil, Explain(ctx, fmt.Errorf("%w, and a listing could not confirm that it is gone: %w; check the endpoint", missing, err), doing)
		}
		if !slices.ContainsFunc(listed, func(other *plan.Instance) bool { return strings.EqualFold(other.UID, uid) }) {
			return nil, nil
		}
		if attempt == 2 {
			return nil, Explain(ctx, fmt.Errorf("%w, yet the instance is still listed", missing), doing)
		}
	}
}

var phases = map[deck.Phase]plan.Phase{
	deck.PhaseNotCreated: plan.NotCreated, deck.PhaseRunning: plan.Running, deck.PhaseSuspended: plan.Suspended, deck.PhaseDeleted: plan.Deleted,
}

// convert takes an instance for one of the expected service if the answer names none.
func (c *Cloud) convert(read *deck.Instance, expected *catalog.Service) *plan.Instance {
	instance := &plan.Instance{
		UID: read.UID, Name: read.Name, Description: read.Description, ServiceID: read.ServiceID, Service: c.Catalog.ServiceByID(read.ServiceID),
		Status: read.Status, Phase: phases[read.AtRest], Busy: read.Phase == deck.PhaseBusy, Created: read.Created,
		LastOperation: read.LastOperationUID, LastOperationName: read.LastOperation, Offers: read.Operations,
		Params: read.Params, Out: read.Out, Vault: plan.Vault(read.Vault),
	}
	if read.ServiceID == 0 {
		instance.Service = expected
	}
	completeHosts(instance.Out, sync.OnceValue(func() string { return realmOf(instance) }))
	return instance.Frozen()
}

func realmOf(instance *plan.Instance) string {
	for path, text := range instance.Values() {
		if instance.Service.Params.Find(path).Realm {
			return text
		}
	}
	return ""
}

// completeHosts mends the in-cluster host names that the platform cuts short before their realm.
func completeHosts(out map[string]any, realm func() string) {
	for key, value := range out {
		switch value := value.(type) {
		case map[string]any:
			completeHosts(value, realm)
		case string:
			if strings.HasSuffix(value, ".svc.") {
				out[key] = value + realm()
			}
		}
	}
}

func (c *Cloud) serviceName(id int) string {
	return (&plan.Instance{ServiceID: id, Service: c.Catalog.ServiceByID(id)}).ServiceName()
}

// Realms lists the platforms on which the account may run a service. If the cloud fails to, those of the catalog stand in.
func (c *Cloud) Realms(ctx context.Context, serviceID int) (realms []string, warning *plan.Problem, err error) {
	realms, err = c.Client.Realms(ctx, serviceID)
	service := c.Catalog.ServiceByID(serviceID)
	if service == nil || deck.Status(err) < 500 {
		return realms, nil, Explain(ctx, err, "listing the realms")
	}
	for _, leaf := range service.Params.Leaves() {
		if leaf.Realm {
			realms = leaf.Choices
		}
	}
	return realms, plan.Warningf("Realms could not be listed", "The catalog's realms stand in, and the account may have others.\n\n%v", err), nil
}

// LastRun reads an instance's latest operation with its values. It returns nil if that was never started.
func (c *Cloud) LastRun(ctx context.Context, instance *plan.Instance) (*plan.Run, error) {
	if instance == nil || instance.LastOperation == "" {
		return nil, nil
	}
	doing := "reading the last operation of " + instance.Describe()
	last, err := c.Client.Operation(ctx, instance.LastOperation)
	if deck.Status(err) == http.StatusNotFound || err == nil && !last.Started {
		return nil, nil
	}
	if err != nil {
		return nil, Explain(ctx, err, doing)
	}
	posted, err := c.Posted(ctx, last.UID)
	return &plan.Run{UID: last.UID, Operation: cmp.Or(last.Name, instance.LastOperationName), Finished: last.Finished, Succeeded: last.Succeeded, Posted: posted}, err
}

// Posted reads the values that an operation was given, by code.
func (c *Cloud) Posted(ctx context.Context, operationUID string) (map[string]string, error) {
	posted, err := c.Client.PostedParams(ctx, operationUID)
	values := map[string]string{}
	for code, held := range posted {
		values[code] = held.Value
	}
	return values, Explain(ctx, err, "reading the values of operation "+operationUID)
}
