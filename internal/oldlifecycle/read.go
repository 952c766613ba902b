package lifecycle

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
)

// readCache lets the resources of one refresh share what they read. Changes never use it, and each of them empties it.
type readCache struct{ answers sync.Map }

func cached[T any](cache *readCache, key string, read func() (T, error)) (T, error) {
	stored, _ := cache.answers.LoadOrStore(key, sync.OnceValues(read))
	answer, err := stored.(func() (T, error))()
	if err != nil {
		cache.answers.Delete(key)
	}
	return answer, err
}

func isShared(service *catalog.Service) bool {
	return service != nil && len(service.Subresources)+len(service.Settings) > 0
}

// Read returns an instance, or nil if it is gone. The result may be shared and must not be changed.
// A target without a service may be of any.
func (e *Engine) Read(ctx context.Context, target Target) (*deck.Instance, error) {
	if !isShared(target.Service) {
		return e.fetch(ctx, target)
	}
	return cached(&e.reads, "instance/"+target.Service.Name+"/"+target.UID, func() (*deck.Instance, error) { return e.fetch(ctx, target) })
}

func (e *Engine) fetch(ctx context.Context, target Target) (*deck.Instance, error) {
	instance, err := e.fetchAny(ctx, target)
	if instance == nil || instance.Phase == deck.PhaseDeleted {
		return nil, err
	}
	if service := target.Service; service != nil && instance.ServiceID != 0 && instance.ServiceID != service.ID {
		return nil, fail("Instance is of another service", "The instance %s belongs to %s, not to %s. Check the UUID.",
			instance.Describe(), e.serviceName(instance.ServiceID), service.Name)
	}
	if service := cmp.Or(target.Service, e.catalog.ServiceByID(instance.ServiceID)); service != nil {
		completeHosts(instance.Out, realmOf(service, instance))
	}
	return instance, nil
}

func realmOf(service *catalog.Service, instance *deck.Instance) string {
	for _, leaf := range service.Params.Leaves() {
		if leaf.Realm {
			return service.Params.Read(instance.Params)[leaf.Path]
		}
	}
	return ""
}

// completeHosts mends the in-cluster host names that the platform cuts short before their realm.
func completeHosts(out map[string]any, realm string) {
	for key, value := range out {
		switch value := value.(type) {
		case map[string]any:
			completeHosts(value, realm)
		case string:
			if strings.HasSuffix(value, ".svc.") {
				out[key] = value + realm
			}
		}
	}
}

// fetchAny also returns a deleted instance, and one of another service.
func (e *Engine) fetchAny(ctx context.Context, target Target) (*deck.Instance, error) {
	doing := "reading instance " + target.UID
	for attempt := 1; ; attempt++ {
		instance, missing := e.client.Instance(ctx, target.UID)
		if deck.Status(missing) != http.StatusNotFound {
			return instance, explain(ctx, missing, doing)
		}
		// A gateway or a wrong endpoint answers 404 too, so a listing must agree.
		filter := deck.Filter{WithAuxiliary: true}
		if target.Service != nil {
			filter.ServiceID = target.Service.ID
		}
		listed, err := e.client.Instances(ctx, filter)
		if err != nil {
			return nil, explain(ctx, fmt.Errorf("%w, and a listing could not confirm that it is gone: %w; check the endpoint", missing, err), doing)
		}
		if !slices.ContainsFunc(listed, func(other *deck.Instance) bool { return strings.EqualFold(other.UID, target.UID) }) {
			return nil, nil
		}
		if attempt == 2 {
			return nil, explain(ctx, fmt.Errorf("%w, yet the instance is still listed", missing), doing)
		}
	}
}

func (e *Engine) serviceName(id int) string {
	if service := e.catalog.ServiceByID(id); service != nil {
		return service.Name
	}
	return fmt.Sprintf("service %d", id)
}

// Named lists the instances of a service that have a name, in any letter case, and are not deleted.
func (e *Engine) Named(ctx context.Context, service *catalog.Service, name string) ([]*deck.Instance, error) {
	return e.list(ctx, deck.Filter{ServiceID: service.ID, Name: name})
}

func (e *Engine) list(ctx context.Context, filter deck.Filter) ([]*deck.Instance, error) {
	found, err := e.client.Instances(ctx, filter)
	return found, explain(ctx, err, fmt.Sprintf("looking for instances called %q", filter.Name))
}

// Find reads the one instance of a service that a UUID or a name stands for.
func (e *Engine) Find(ctx context.Context, service *catalog.Service, nameOrUID string) (*deck.Instance, error) {
	uid := strings.ToLower(nameOrUID)
	if !catalog.IsUUID(uid) {
		found, err := e.lookUp(ctx, service.ID, nameOrUID)
		if err != nil {
			return nil, err
		}
		uid = found.UID
	}
	instance, err := e.Read(ctx, Target{service, uid})
	if instance == nil && err == nil {
		return nil, fail("No such instance", "The account has no %s instance %s, or it has been deleted. Check the UUID.", service.Name, uid)
	}
	return instance, err
}

// lookUp finds an instance by name: a running one first, then a suspended one, then any. It does not guess among equals.
func (e *Engine) lookUp(ctx context.Context, serviceID int, name string) (*deck.Instance, error) {
	filter := deck.Filter{ServiceID: max(serviceID, 0), Name: name}
	found, err := e.list(ctx, filter)
	if err == nil && len(found) == 0 {
		filter.Exhaustive, filter.WithDeleted, filter.WithAuxiliary = true, true, true
		found, err = e.list(ctx, filter)
	}
	if err != nil {
		return nil, err
	}
	rank := func(instance *deck.Instance) int {
		return map[deck.Phase]int{deck.PhaseRunning: -2, deck.PhaseSuspended: -1, deck.PhaseDeleted: 1}[instance.AtRest]
	}
	slices.SortStableFunc(found, func(a, b *deck.Instance) int { return cmp.Compare(rank(a), rank(b)) })
	kind := "instance"
	if serviceID > 0 {
		kind = e.serviceName(serviceID) + " instance"
	}
	switch {
	case len(found) == 0:
		return nil, fail("No such instance", "No %s is called %q. Check the name, or give the UUID.", kind, name)
	case found[0].Phase == deck.PhaseDeleted:
		return nil, fail("No such instance", "No %s is called %q but the deleted %s. Name another.", kind, name, found[0].Describe())
	case len(found) > 1 && rank(found[0]) == rank(found[1]):
		return nil, fail("Name is ambiguous", "More than one %s is called %q:\n%s\nGive the UUID of the one you mean.", kind, name, bullets(found))
	}
	return found[0], nil
}

func bullets(instances []*deck.Instance) string {
	var lines strings.Builder
	for _, instance := range instances {
		lines.WriteString("  - " + instance.Describe() + "\n")
	}
	return lines.String()
}
