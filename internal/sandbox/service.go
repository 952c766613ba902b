package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"terraform.local/nubes/catalog"
	"terraform.local/nubes/internal/spec"
)

// The operations of an instance's own life.
const (
	opCreate  = "create"
	opModify  = "modify"
	opDelete  = "delete"
	opSuspend = "suspend"
	opResume  = "resume"
)

// otherIDsOffset is added to every id under the quirk OtherIDs.
const otherIDsOffset = 10_000

// serviceCatalog holds the services on offer. It never changes.
type serviceCatalog struct {
	byID   map[int]*service
	byName map[string]*service
	forms  map[int]*form
	// flatCodes holds, by path, the codes that members had before there were groups.
	flatCodes map[string]string
}

type service struct {
	*spec.Service
	*behaviour
	forms []*form
	// state describes the keys of state.params: the parameters of create and modify together.
	state       []*param
	collections map[string]*collection
}

// form is the definition of an operation.
type form struct {
	spec.Operation
	service *service
	params  []*param
}

var builtInSpecs = sync.OnceValues(func() ([]*spec.Service, error) { return spec.ReadDir(catalog.Files, "services") })

func loadCatalog(overlay []*spec.Service, otherIDs bool) (*serviceCatalog, error) {
	builtIn, err := builtInSpecs()
	if err != nil {
		return nil, err
	}
	platform, err := loadPlatform()
	if err != nil {
		return nil, err
	}
	offset := 0
	if otherIDs {
		offset = otherIDsOffset
	}
	c := &serviceCatalog{byID: map[int]*service{}, byName: map[string]*service{}, forms: map[int]*form{}, flatCodes: platform.FlatCodes}
	for _, raw := range slices.Concat(overlay, builtIn) {
		if c.byID[raw.ID] != nil || c.byName[raw.Name] != nil {
			continue
		}
		svc := newService(raw, platform, offset)
		c.byID[raw.ID], c.byName[raw.Name] = svc, svc
		for _, f := range svc.forms {
			if other := c.forms[f.ID]; other != nil {
				return nil, &spec.Error{File: other.service.File, Line: other.Line, Cause: fmt.Sprintf(
					"operation id %d also belongs to %s of service %s; the API finds an operation by its id alone",
					f.ID-offset, f.Name, raw.Name)}
			}
			c.forms[f.ID] = f
		}
	}
	return c, nil
}

func (c *serviceCatalog) sorted() []*service {
	return slices.SortedFunc(maps.Values(c.byID), func(a, b *service) int { return cmp.Compare(a.ID, b.ID) })
}

func newService(raw *spec.Service, platform *platform, idOffset int) *service {
	svc := &service{Service: raw, behaviour: platform.behaviourOf(raw.Name), collections: map[string]*collection{}}
	for _, operation := range raw.Operations {
		f := &form{Operation: operation, service: svc}
		f.ID += idOffset
		f.params = f.newParams(operation.Params, "", platform.Labels, idOffset)
		svc.forms = append(svc.forms, f)
	}
	for _, name := range []string{opCreate, opModify} {
		if f := svc.form(name); f != nil {
			svc.state = union(svc.state, f.params)
		}
	}
	for _, described := range svc.Subresources {
		svc.collections[described.Noun] = described
	}
	for _, f := range svc.forms {
		if f.Kind == spec.KindSubresource && svc.collections[f.Subresource] == nil {
			svc.collections[f.Subresource] = svc.guessCollection(f.Subresource)
		}
	}
	return svc
}

// guessCollection identifies an undescribed subresource by what its delete takes, else by its first parameter.
func (svc *service) guessCollection(noun string) *collection {
	guess := &collection{Noun: noun}
	for _, f := range svc.forms {
		if f.Subresource != noun || len(f.params) == 0 {
			continue
		}
		if f.removes() {
			guess.Key = codes(f.params)
			break
		}
		if f.adds() {
			guess.Key = codes(f.params[:1])
		}
	}
	return guess
}

func (svc *service) form(name string) *form {
	for _, f := range svc.forms {
		if f.Name == name {
			return f
		}
	}
	return nil
}

func (svc *service) title() string { return cmp.Or(svc.DisplayName, svc.Name) }

// realms are the platforms that the service can run on.
func (svc *service) realms() []string {
	realms := svc.Realms
	eachParam(svc.state, func(p *param) {
		if p.isRealm() && len(p.ValueList) > 0 {
			realms = p.ValueList
		}
	})
	return realms
}

func (f *form) adds() bool    { return f.Action == "create" || f.Action == "add" }
func (f *form) removes() bool { return f.Action == "delete" || f.Action == "remove" }

// replacesParams reports whether the operation takes the full set of its parameters and stores it.
func (f *form) replacesParams() bool {
	return f.Name == opModify || slices.Contains(f.service.StoresParams, f.Name)
}

// availableIn reports whether the operation can run on an instance in that phase.
func (f *form) availableIn(phase Status) bool {
	suspendedOnly := f.Name == opResume || slices.Contains(f.service.OnlyWhileSuspended, f.Name)
	switch phase {
	case NotCreated:
		return f.Name == opCreate
	case Running:
		return f.Name != opCreate && !suspendedOnly
	case Suspended:
		return f.Name == opDelete || suspendedOnly
	default:
		return false
	}
}

// plural is the key under which the collection is shown.
func (c *collection) plural() string { return strings.TrimSuffix(c.Noun, "s") + "s" }
