package lifecycle

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/lifecycle/job"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// place takes the name with an empty instance that carries our token. Whatever can be refused is refused before.
func (c *creation) place(ctx context.Context) (*plan.Instance, error) {
	c.know(nil)
	p, err := c.plan(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.Problems.Err(); err != nil {
		return nil, err
	}
	if err := c.checkUnique(ctx, p.Steps[0]); err != nil {
		return nil, err
	}
	// An earlier token stays, since the request that carried it may yet arrive.
	before := c.entry.Entry
	if before.Token == "" {
		c.entry.Entry = journal.Entry{Token: rand.Text(), Replaces: before.Replaces, Made: before.Made}
	}
	c.entry.Name = c.desired.Name.Text
	if err := c.entry.Save(); err != nil {
		return nil, err
	}
	uid, err := c.Client.CreatePlaceholder(ctx, c.service().ID, c.name(), "Managed as code. Creation token: "+c.entry.Token)
	switch {
	case deck.Uncertain(err):
		return nil, fmt.Errorf("%w (%w)", err, errAgain)
	case err != nil && before.Token == "" && deck.Status(err) != 0:
		if err := c.forgetPlaceholder(); err != nil {
			return nil, err
		}
	}
	if deck.NameTaken(err) {
		return nil, c.whoHoldsName(ctx)
	}
	if err != nil {
		return nil, err
	}
	c.entry.InstanceUID = uid
	c.Changed(uid)
	c.unique.add(p.Steps[0], uid)
	return &plan.Instance{UID: uid, Name: c.name(), Service: c.service(), Status: "not created", Phase: plan.NotCreated}, c.entry.Save()
}

// forgetPlaceholder empties the entry, but for what it says of a predecessor.
func (c *creation) forgetPlaceholder() error {
	if c.entry.Replaces == "" {
		return c.entry.Drop()
	}
	c.entry.Entry = journal.Entry{Replaces: c.entry.Replaces, Name: c.entry.Name}
	return c.entry.Save()
}

// whoHoldsName explains a name that the platform calls taken, though no instance of the service had it.
func (c *creation) whoHoldsName(ctx context.Context) error {
	holders, err := c.Search(ctx, cloud.Filter{Name: c.name(), Exhaustive: true, WithAuxiliary: true, WithDeleted: true})
	if err != nil {
		return err
	}
	reason := "The platform says that such an instance already exists, but the account lists none."
	for _, holder := range slices.Backward(holders) {
		switch {
		case holder.Phase == plan.Deleted:
			reason = fmt.Sprintf("It is held by the deleted instance %s: this cloud does not free the name of what already exists in its records.", holder.Describe())
		case holder.ServiceID == c.service().ID:
			return fmt.Errorf("the name keeps changing hands (%w)", errAgain)
		default:
			return plan.Errorf(plan.NameTaken, "A %s instance %s already exists, and on this cloud names are unique across services.", holder.ServiceName(), holder.Describe()).
				Then("Choose another resource_name.").At(plan.NameParam)
		}
	}
	if c.entry.Replaces == "" {
		return plan.Errorf(plan.NameTaken, "The name %q cannot be used. %s", c.name(), reason).Then("Choose another resource_name, such as one with a suffix.").At(plan.NameParam)
	}
	// The old instance is gone already, so the replacement must be finished.
	c.entry.Made = c.desired.Name.Text + "-" + strings.ToLower(rand.Text()[:4])
	_ = c.Report(plan.Warningf("Instance gets another name in the cloud", "This cloud does not free the name of a deleted instance, so the one that replaces %s is called %q there.",
		c.desired.Describe(), c.entry.Made).Then("Its resource_name stays as it is.").At(plan.NameParam))
	return fmt.Errorf("the name is held (%w)", errAgain)
}

// yieldToRival settles a race for a name on a platform that lets both take it: the older placeholder wins.
func (c *creation) yieldToRival(ctx context.Context, own *plan.Instance) error {
	namesakes, err := c.namesakes(ctx)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(namesakes, func(other *plan.Instance) bool { return other.UID == own.UID }); i >= 0 {
		own = namesakes[i]
	}
	for _, listed := range namesakes {
		if listed.UID == own.UID {
			continue
		}
		rival, err := c.Read(ctx, c.service(), listed.UID)
		switch {
		case err != nil:
			return err
		case rival == nil:
		case strings.Contains(rival.Description, c.entry.Token):
			// A request of ours that arrived late.
			if _, err := c.withdraw(ctx, rival.UID); err != nil {
				return err
			}
		case rival.Phase != plan.NotCreated || !listed.Created.After(own.Created):
			if removed, err := c.withdraw(ctx, own.UID); err != nil || removed {
				return errors.Join(err, errAgain)
			}
			return plan.Errorf(plan.AlreadyExists, "Another run created %s at the same moment. Our empty placeholder %s could not be removed.", rival.Describe(), own.UID).
				Then("Remove it in the web console. Then choose another resource_name, or set adopt_existing_on_create = true.").At(plan.NameParam)
		}
	}
	return nil
}

// afterFailure removes a placeholder that is of no more use, so that it does not block the name.
func (c *creation) afterFailure(ctx context.Context, own *plan.Instance, fresh bool, failure error) error {
	if plan.Has(failure, plan.InstanceGone) {
		return fmt.Errorf("the new instance disappeared (%w)", errAgain)
	}
	refused := plan.Has(failure, plan.Refused, plan.Blocked)
	if now := c.facts.Instance; !refused && !plan.Has(failure, plan.ValueRefused) || now == nil || now.Phase != plan.NotCreated {
		return failure
	}
	removed, err := reading(ctx, c.change, func(ctx context.Context) (bool, error) { return c.withdraw(ctx, own.UID) })
	switch stuck := refused && !fresh; {
	case err != nil:
		return failure
	case removed && stuck:
		return fmt.Errorf("the placeholder could not be used (%w)", errAgain)
	case stuck:
		c.entry.InstanceUID = "" // the message below says it all
		return plan.Errorf("Placeholder blocks the name", "The instance %s was left by an earlier attempt, and the platform lets it be neither created again nor removed: %s",
			own.Describe(), plan.ProblemsOf(failure)[0].Text).Then("Remove it in the web console and try again, or choose another resource_name.").At(plan.NameParam)
	}
	return failure
}

// withdraw removes a placeholder of ours, if the platform allows.
func (c *creation) withdraw(ctx context.Context, uid string) (removed bool, err error) {
	removed, err = c.DeletePlaceholder(ctx, uid)
	if removed && uid == c.entry.InstanceUID {
		return true, c.forgetPlaceholder()
	}
	return removed, err
}

// DeletePlaceholder removes an instance under which nothing was ever created, if the platform allows.
func (e *Engine) DeletePlaceholder(ctx context.Context, uid string) (removed bool, err error) {
	defer e.Changed(uid)
	_ = job.Retry(ctx, e.Client, func() error { // only the read tells what has become of it
		refusal := e.Client.DeletePlaceholder(ctx, uid)
		var left *plan.Instance
		if left, err = e.Read(ctx, nil, uid); err != nil || left == nil {
			removed = err == nil
			return nil
		}
		return refusal
	})
	if removed {
		e.forget(journal.Draft.Key(uid), nil)
	}
	return removed, err
}
