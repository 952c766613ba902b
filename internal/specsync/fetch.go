// Package specsync reads service specs from the API and writes them to a folder.
package specsync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/spec"
)

// olderIDs are services of earlier catalogs, which some accounts may still have.
var olderIDs = []int{23, 27, 32, 97, 100, 110, 112, 113, 114, 117}

const servicesAtOnce = 4

// Snapshot is what the API says of some services. Both lists are in order of id.
type Snapshot struct {
	Services []*spec.Service
	Notes    []Note
}

// Note says why a service was skipped, or what its spec may lack.
type Note struct {
	ServiceID int
	Skipped   bool
	Text      string
}

// Fetch reads the services with those ids. With no ids, it reads the known ones, those of older catalogs and any
// that the API lists. A service that the API does not know is skipped; any other failure fails the whole.
//
// A known service keeps its name, since users' files hold it. Of two known specs with one id, the first counts.
func Fetch(ctx context.Context, client *deck.Client, known []*spec.Service, ids []int) (*Snapshot, error) {
	if len(ids) == 0 {
		listed, err := client.ServiceIDs(ctx)
		if err != nil && !noSuchEndpoint(err) {
			return nil, err
		}
		ids = slices.Concat(olderIDs, listed)
		for _, service := range known {
			ids = append(ids, service.ID)
		}
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	builtin, err := catalog.Builtin()
	if err != nil {
		return nil, err
	}

	readings := make([]reading, len(ids))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(servicesAtOnce)
	for i, id := range ids {
		readings[i] = reading{client: client, builtin: builtin, id: id, known: withID(known, id)}
		group.Go(func() error {
			if err := readings[i].read(ctx); err != nil {
				return fmt.Errorf("reading service %d: %w", id, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	snapshot := &Snapshot{}
	for _, r := range readings {
		if r.note != "" {
			snapshot.Notes = append(snapshot.Notes, Note{r.id, r.service == nil, r.note})
		}
		if r.service != nil {
			r.service.Name = r.name(slices.Concat(known, snapshot.Services))
			snapshot.Services = append(snapshot.Services, r.service)
		}
	}
	if len(snapshot.Services) == 0 {
		return nil, fmt.Errorf("%s has none of the services asked for (%d: %s); check the ids and the endpoint",
			client.Endpoint(), snapshot.Notes[0].ServiceID, snapshot.Notes[0].Text)
	}
	return snapshot, nil
}

func noSuchEndpoint(err error) bool {
	status := deck.Status(err)
	return status == http.StatusNotFound || status == http.StatusForbidden || deck.Refused(err) || deck.Exception(err)
}

func withID(services []*spec.Service, id int) *spec.Service {
	if i := slices.IndexFunc(services, func(s *spec.Service) bool { return s.ID == id }); i >= 0 {
		return services[i]
	}
	return nil
}

// name is made from the short title. The id sets apart services that share one, as two older kinds of VM do.
func (r *reading) name(others []*spec.Service) string {
	service := r.service
	if known := withID(others, service.ID); known != nil {
		return known.Name
	}
	name := strings.Trim(catalog.SnakeCase(service.ShortName), "_")
	if name == "" || name[0] < 'a' {
		name = "service_" + cmp.Or(name, fmt.Sprint(service.ID))
	}
	taken := r.builtin.ResourceType(name)
	if taken != nil && taken.Service.ID != service.ID || slices.ContainsFunc(others, func(other *spec.Service) bool { return other.Name == name }) {
		return fmt.Sprintf("%s_%d", name, service.ID)
	}
	return name
}

// reading is the work on one service. It ends with the service, a note, or both.
type reading struct {
	client  *deck.Client
	builtin *catalog.Catalog
	id      int
	known   *spec.Service

	service *spec.Service
	note    string
}

func (r *reading) read(ctx context.Context) error {
	service, err := r.client.Service(ctx, r.id)
	switch status := deck.Status(err); {
	case status == http.StatusNotFound && r.known != nil:
		return r.readByKnownIDs(ctx)
	case status == http.StatusNotFound:
		r.note = unknownService
	case status == http.StatusForbidden && r.known == nil:
		r.note = "the API forbids this account to read it"
	case err != nil:
		return err
	case service.Operation(catalog.Create) == nil:
		r.note = "it has no create operation"
	default:
		r.service = service
		return r.define(ctx, service)
	}
	return nil
}

const unknownService = "the API does not know it"

var errOtherOperation = errors.New("the id belongs to another operation")

// readByKnownIDs serves a gateway that has forms but no catalog. Another stand may give the same ids to other operations.
func (r *reading) readByKnownIDs(ctx context.Context) error {
	service := *r.known
	service.Operations = slices.Clone(service.Operations)
	switch err := r.define(ctx, &service); {
	case deck.Status(err) == http.StatusNotFound, errors.Is(err, errOtherOperation), err == nil && !createsAlike(&service, r.known):
		r.note = unknownService
	case err != nil:
		return err
	default:
		r.service, r.note = &service, "the API does not list its operations, so only the known ones were read"
	}
	return nil
}

func createsAlike(a, b *spec.Service) bool {
	first, second := a.Operation(catalog.Create), b.Operation(catalog.Create)
	return first != nil && slices.ContainsFunc(first.Params, func(p spec.Param) bool { return withCode(second.Params, p.Code) != nil })
}

// define reads the parameters of each operation. A form with defaults is read twice, to find the random ones.
func (r *reading) define(ctx context.Context, service *spec.Service) error {
	for i, heading := range service.Operations {
		operation, err := r.client.Definition(ctx, heading.ID)
		again := operation
		if err == nil && operation.Name != heading.Name {
			err = errOtherOperation
		}
		if err == nil && hasDefaults(operation.Params) {
			again, err = r.client.Definition(ctx, heading.ID)
		}
		if err != nil {
			return fmt.Errorf("operation %s (%d): %w", heading.Name, heading.ID, err)
		}
		r.witnessesOf(again).dropVolatile(operation.Params)
		service.Operations[i] = operation
	}
	return nil
}

func (r *reading) witnessesOf(again spec.Operation) witnesses {
	w := witnesses{again: again.Params}
	if r.known != nil && r.known.Operation(again.Name) != nil {
		w.known = r.known.Operation(again.Name).Params
	}
	if service := r.builtin.ServiceByID(r.id); service != nil && service.Can(again.Name) {
		w.modelled = service.Operation(again.Name).Params
	}
	return w
}
