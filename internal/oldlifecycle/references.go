package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

func refersToNothing(text string) bool {
	return strings.TrimSpace(text) == "" || text == catalog.NilUUID
}

// Resolve returns the values with each reference as the lower-case UUID of an instance that exists.
func (e *Engine) Resolve(ctx context.Context, params catalog.Params, values catalog.Values) (catalog.Values, error) {
	resolved := catalog.Values{}
	maps.Copy(resolved, values)
	for _, leaf := range params.Leaves() {
		text, given := values[leaf.Path]
		if !given {
			continue
		}
		var err error
		if resolved[leaf.Path], err = e.resolveLeaf(ctx, leaf, text); err != nil {
			if failure, ok := errors.AsType[*Error](err); ok && failure.Err == nil {
				return nil, fail("Reference cannot be resolved", "In %s: %s", params.Label(leaf.Path), failure.Detail).at(leaf.Path)
			}
			return nil, err
		}
	}
	return resolved, nil
}

func (e *Engine) resolveLeaf(ctx context.Context, leaf *catalog.Param, text string) (string, error) {
	if leaf.IsReference() {
		return e.resolve(ctx, leaf.RefServiceID, text)
	}
	object, isObject := catalog.Open(text).(map[string]any)
	if !isObject || !slices.ContainsFunc(leaf.Members, (*catalog.Param).IsReference) {
		return text, nil
	}
	for _, member := range leaf.Members {
		if name, given := object[member.Code].(string); given && member.IsReference() {
			uid, err := e.resolve(ctx, member.RefServiceID, name)
			if err != nil {
				return "", err
			}
			object[member.Code] = uid
		}
	}
	return catalog.FormatJSON(object), nil
}

func (e *Engine) resolve(ctx context.Context, serviceID int, text string) (string, error) {
	if refersToNothing(text) {
		return text, nil
	}
	if !catalog.IsUUID(text) {
		found, err := e.lookUp(ctx, serviceID, text)
		if err != nil {
			return "", err
		}
		return found.UID, nil
	}
	uid := strings.ToLower(text)
	found, err := e.fetchAny(ctx, Target{UID: uid})
	switch {
	case err != nil:
		return "", err
	case found == nil:
		return "", fail("No such instance", "The account has no instance %s. Check the UUID.", uid)
	case found.Phase == deck.PhaseDeleted:
		return "", fail("No such instance", "The instance %s is deleted. Name another.", found.Describe())
	case serviceID > 0 && found.ServiceID != 0 && found.ServiceID != serviceID:
		return "", fail("No such instance", "The instance %s belongs to %s. Name one of %s.",
			found.Describe(), e.serviceName(found.ServiceID), e.serviceName(serviceID))
	}
	return uid, nil
}

// SameTarget reports whether two spellings of a reference, each a UUID or a name, stand for one instance.
func (e *Engine) SameTarget(ctx context.Context, a, b string) (bool, error) {
	if catalog.IsUUID(b) {
		a, b = b, a
	}
	switch {
	case refersToNothing(a) || refersToNothing(b):
		return refersToNothing(a) && refersToNothing(b), nil
	case !catalog.IsUUID(a) || catalog.IsUUID(b):
		return strings.EqualFold(a, b), nil
	}
	// Asking the UUID for its name stays right when a namesake appears later.
	name, err := e.NameOf(ctx, a)
	return strings.EqualFold(name, b), err
}

// NameOf returns the name of an instance, even a deleted one, or "" if there is none.
func (e *Engine) NameOf(ctx context.Context, uid string) (string, error) {
	uid = strings.ToLower(uid)
	return cached(&e.reads, "name/"+uid, func() (string, error) {
		instance, err := e.fetchAny(ctx, Target{UID: uid})
		if instance == nil {
			return "", err
		}
		return instance.Name, nil
	})
}

// describe names an instance for a message, as far as it can be read.
func (e *Engine) describe(ctx context.Context, uid string) string {
	instance, err := e.fetchAny(ctx, Target{UID: uid})
	switch {
	case err != nil:
		return uid + " (status: unreadable)"
	case instance == nil:
		return uid + " (status: not found)"
	}
	return instance.Describe()
}

// holder finds an instance of any service in which one of the chosen leaves holds a value.
func (e *Engine) holder(ctx context.Context, chosen func(*catalog.Param) bool, value string) (*deck.Instance, error) {
	for _, service := range e.catalog.Services {
		leaves := slices.DeleteFunc(service.Params.Leaves(), func(leaf *catalog.Param) bool { return !chosen(leaf) })
		if len(leaves) == 0 {
			continue
		}
		listed, err := e.client.Instances(ctx, deck.Filter{ServiceID: service.ID})
		if err != nil {
			return nil, explain(ctx, err, "listing the instances of "+service.Name)
		}
		for _, entry := range listed {
			instance, err := e.fetch(ctx, Target{service, entry.UID})
			if err != nil {
				return nil, err
			}
			if instance == nil {
				continue
			}
			live := service.Params.Read(instance.Params)
			if slices.ContainsFunc(leaves, func(leaf *catalog.Param) bool { return strings.EqualFold(live[leaf.Path], value) }) {
				return instance, nil
			}
		}
	}
	return nil, nil
}

// checkUnique refuses a value that another instance holds, before a failed job leaves a placeholder.
func (e *Engine) checkUnique(ctx context.Context, service *catalog.Service, values catalog.Values) error {
	for _, leaf := range service.Params.Leaves() {
		if leaf.UniqueIn == "" || values[leaf.Path] == "" {
			continue
		}
		owner, err := e.holder(ctx, func(other *catalog.Param) bool { return other.UniqueIn == leaf.UniqueIn }, values[leaf.Path])
		if err != nil {
			return err
		}
		if owner != nil {
			label := service.Params.Label(leaf.Path)
			return fail(fmt.Sprintf("The %s is taken", leaf.UniqueIn), "The %s instance %s already has this %s. Choose another, or delete that instance.",
				e.serviceName(owner.ServiceID), owner.Describe(), label).at(leaf.Path)
		}
	}
	return nil
}
