package cloud

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/plan"
)

// Filter narrows a listing. The zero value lists the account's own instances that are not deleted.
type Filter = deck.Filter

// Search lists instances afresh, by name and then UUID. A listing shows no state.
func (c *Cloud) Search(ctx context.Context, filter Filter) ([]*plan.Instance, error) {
	found, err := c.search(ctx, filter)
	return found, Explain(ctx, err, describe(filter))
}

// List is Search for what several objects may ask for. Exhaustive searches for different names share one listing.
func (c *Cloud) List(ctx context.Context, filter Filter) ([]*plan.Instance, error) {
	whole := filter
	if filter.Exhaustive {
		whole.Name, whole.Exhaustive = "", false
	}
	type key struct{ Filter }
	byName, err := cached(ctx, &c.answers, key{whole}, func() (map[string][]*plan.Instance, error) {
		listed, err := c.listing(ctx, whole)
		byName := map[string][]*plan.Instance{"": listed}
		for _, instance := range listed {
			if name := strings.ToLower(instance.Name); name != "" {
				byName[name] = append(byName[name], instance)
			}
		}
		return byName, err
	})
	return slices.Clone(byName[strings.ToLower(filter.Name)]), Explain(ctx, err, describe(filter))
}

func describe(filter Filter) string {
	if filter.Name == "" {
		return "listing instances"
	}
	return fmt.Sprintf("looking for instances called %q", filter.Name)
}

func (c *Cloud) listing(ctx context.Context, filter Filter) ([]*plan.Instance, error) {
	return cached(ctx, &c.answers, filter, func() ([]*plan.Instance, error) { return c.search(ctx, filter) })
}

func (c *Cloud) search(ctx context.Context, filter Filter) (found []*plan.Instance, err error) {
	listed, err := c.Client.Instances(ctx, filter)
	for _, instance := range listed {
		found = append(found, c.convert(instance, c.Catalog.ServiceByID(filter.ServiceID)))
	}
	return found, err
}

// Find reads the one instance that a UUID or a name stands for. A nil service stands for any.
func (c *Cloud) Find(ctx context.Context, service *catalog.Service, nameOrUID string) (*plan.Instance, error) {
	kind, serviceID := "instance", 0
	if service != nil {
		kind, serviceID = service.Name+" instance", service.ID
	}
	uid := strings.ToLower(nameOrUID)
	if !catalog.IsUUID(uid) {
		found, err := c.lookUp(ctx, serviceID, nameOrUID)
		if err != nil {
			return nil, err
		}
		uid = found.UID
	}
	instance, err := c.Shared(ctx, service, uid)
	if instance, err = Existing(service, instance, err); instance == nil && err == nil {
		return nil, plan.Errorf(plan.NoSuchInstance, "The account has no %s %s, or it has been deleted.", kind, uid).Then("Check the UUID.")
	}
	return instance, err
}

// Referent looks up what a reference stands for. That there is nothing is no error.
func (c *Cloud) Referent(ctx context.Context, reference plan.Reference) (plan.Referent, error) {
	uid := reference.Text
	if !catalog.IsUUID(uid) {
		found, err := c.lookUp(ctx, reference.ServiceID, reference.Text)
		if plan.Has(err, plan.NoSuchInstance, plan.Ambiguous) {
			return plan.Referent{Fault: plan.ProblemsOf(err)[0].Detail(nil)}, nil
		} else if err != nil {
			return plan.Referent{}, err
		}
		uid = found.UID
	}
	instance, err := c.Shared(ctx, c.Catalog.ServiceByID(reference.ServiceID), uid)
	return plan.Referent{Instance: instance, Fault: "The account has no instance " + uid + ". Check the UUID."}, err
}

// lookUp finds an instance by name: a running one first, then a suspended one, then any. It does not guess among equals.
func (c *Cloud) lookUp(ctx context.Context, serviceID int, name string) (*plan.Instance, error) {
	filter := Filter{ServiceID: max(serviceID, 0), Name: name}
	found, err := c.List(ctx, filter)
	if err == nil && len(found) == 0 {
		filter.Exhaustive, filter.WithDeleted, filter.WithAuxiliary = true, true, true
		found, err = c.List(ctx, filter)
	}
	if err != nil {
		return nil, err
	}
	rank := func(instance *plan.Instance) int {
		// Across services, a status is no reason to prefer one.
		if serviceID == 0 && instance.Phase != plan.Deleted {
			return 0
		}
		return map[plan.Phase]int{plan.Running: -2, plan.Suspended: -1, plan.Deleted: 1}[instance.Phase]
	}
	slices.SortStableFunc(found, func(a, b *plan.Instance) int { return cmp.Compare(rank(a), rank(b)) })
	kind := "instance"
	if serviceID > 0 {
		kind = c.serviceName(serviceID) + " instance"
	}
	switch {
	case len(found) == 0:
		return nil, plan.Errorf(plan.NoSuchInstance, "No %s is called %q.", kind, name).Then("Check the name, or give the UUID.")
	case found[0].Phase == plan.Deleted:
		return nil, plan.Errorf(plan.NoSuchInstance, "No %s is called %q but the deleted %s.", kind, name, found[0].Describe()).Then("Name another.")
	case len(found) > 1 && rank(found[0]) == rank(found[1]):
		return nil, plan.Errorf(plan.Ambiguous, "More than one %s is called %q:\n%s", kind, name, plan.Bullets(found)).Then("Give the UUID of the one you mean.")
	}
	return found[0], nil
}

// Holders reads the instances of every service that has one of the chosen leaves, and tells each such value.
// The listings are fresh. An instance is read again only once an operation has run on it.
func (c *Cloud) Holders(ctx context.Context, chosen func(*catalog.Param) bool, tell func(holder *plan.Instance, value string)) error {
	for _, service := range c.Catalog.Services {
		leaves := slices.DeleteFunc(service.Params.Leaves(), func(leaf *catalog.Param) bool { return !chosen(leaf) })
		if len(leaves) == 0 {
			continue
		}
		listed, err := c.Search(ctx, Filter{ServiceID: service.ID})
		if err != nil {
			return err
		}
		for _, entry := range listed {
			read := func() (*plan.Instance, error) { return c.Read(ctx, service, entry.UID) }
			instance, err := cached(ctx, &c.scanned, entry.UID, read)
			if instance != nil && (instance.LastOperation != entry.LastOperation || instance.Phase != entry.Phase || instance.Busy) {
				c.scanned.Delete(entry.UID)
				instance, err = cached(ctx, &c.scanned, entry.UID, read)
			}
			if err != nil {
				return err
			}
			live := instance.Values()
			for _, leaf := range leaves {
				if live[leaf.Path] != "" {
					tell(instance, live[leaf.Path])
				}
			}
		}
	}
	return nil
}

// Referrers lists the instances that refer to one.
func (c *Cloud) Referrers(ctx context.Context, service *catalog.Service, uid string) (found []*plan.Instance, err error) {
	err = c.Holders(ctx, func(leaf *catalog.Param) bool { return leaf.RefServiceID == service.ID }, func(holder *plan.Instance, value string) {
		if strings.EqualFold(value, uid) && !slices.Contains(found, holder) {
			found = append(found, holder)
		}
	})
	return found, err
}
