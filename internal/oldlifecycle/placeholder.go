package lifecycle

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/deck"
)

// place takes the name with an empty instance that carries our token.
func (c *creation) place(ctx context.Context) (*deck.Instance, error) {
	if err := c.checkUnique(ctx, c.Service, c.Values); err != nil {
		return nil, err
	}
	// An earlier token stays, since the request that carried it may yet arrive.
	fresh := c.record.Token == ""
	if fresh {
		c.record.Entry = Entry{Token: rand.Text()}
	}
	if err := c.record.save(); err != nil {
		return nil, err
	}
	uid, err := c.client.CreatePlaceholder(ctx, c.Service.ID, c.Name, "Managed as code. Creation token: "+c.record.Token)
	switch {
	case deck.Uncertain(err):
		return nil, fmt.Errorf("%w (%w)", err, errAgain)
	case err != nil && fresh && deck.Status(err) != 0:
		if err := c.record.drop(); err != nil {
			return nil, err
		}
	}
	if deck.NameTaken(err) {
		return nil, c.whoHoldsName(ctx)
	}
	if err != nil {
		return nil, err
	}
	c.record.InstanceUID = uid
	return &deck.Instance{UID: uid, Name: c.Name, Status: "not created", Phase: deck.PhaseNotCreated, AtRest: deck.PhaseNotCreated}, c.record.save()
}

// whoHoldsName explains a name that the platform calls taken, though no instance of the service had it.
func (c *creation) whoHoldsName(ctx context.Context) error {
	holders, err := c.list(ctx, deck.Filter{Name: c.Name, Exhaustive: true, WithAuxiliary: true, WithDeleted: true})
	if err != nil {
		return err
	}
	reason := "The platform says that such an instance already exists, but the account lists none."
	for _, holder := range slices.Backward(holders) {
		switch {
		case holder.Phase == deck.PhaseDeleted:
			reason = fmt.Sprintf("It is held by the deleted instance %s: this cloud does not free the name of what already exists in its records.", holder.Describe())
		case holder.ServiceID == c.Service.ID:
			return fmt.Errorf("the name keeps changing hands (%w)", errAgain)
		default:
			return fail("Name is taken", "A %s instance %s already exists, and on this cloud names are unique across services. Choose another resource_name.",
				c.serviceName(holder.ServiceID), holder.Describe()).at(NameParam)
		}
	}
	return fail("Name is taken", "The name %q cannot be used. %s Choose another resource_name, such as one with a suffix.", c.Name, reason).at(NameParam)
}

// yieldToRival settles a race for a name on a platform that lets both take it: the older placeholder wins.
func (c *creation) yieldToRival(ctx context.Context, own *deck.Instance) error {
	namesakes, err := c.namesakes(ctx)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(namesakes, func(other *deck.Instance) bool { return other.UID == own.UID }); i >= 0 {
		own = namesakes[i]
	}
	for _, listed := range namesakes {
		if listed.UID == own.UID {
			continue
		}
		rival, err := c.fetch(ctx, Target{c.Service, listed.UID})
		switch {
		case err != nil:
			return err
		case rival == nil:
		case strings.Contains(rival.Description, c.record.Token):
			// A request of ours that arrived late.
			if _, err := c.withdraw(ctx, rival.UID); err != nil {
				return err
			}
		case rival.AtRest != deck.PhaseNotCreated || !listed.Created.After(own.Created):
			if removed, err := c.withdraw(ctx, own.UID); err != nil || removed {
				return errors.Join(err, errAgain)
			}
			return fail("Instance already exists", "Another run created %s at the same moment. Our empty placeholder %s could not be removed: "+
				"remove it in the web console. Then choose another resource_name, or set adopt_existing_on_create = true.", rival.Describe(), own.UID).at(NameParam)
		}
	}
	return nil
}

// afterFailure removes a placeholder that is of no more use, so that it does not block the name.
func (c *creation) afterFailure(ctx context.Context, own *deck.Instance, fresh bool, failure error) error {
	if errors.Is(failure, errGone) {
		return fmt.Errorf("the new instance disappeared (%w)", errAgain)
	}
	stuck := errors.Is(failure, errRefused) && !fresh
	if !errors.Is(failure, errBadValue) && !errors.Is(failure, errRefused) {
		return failure
	}
	switch removed, err := c.withdraw(ctx, own.UID); {
	case err != nil:
		return failure
	case removed && stuck:
		return fmt.Errorf("the placeholder could not be used (%w)", errAgain)
	case stuck:
		c.record.InstanceUID = "" // the message below says it all
		return fail("Placeholder blocks the name", "The instance %s was left by an earlier attempt, and the platform lets it be neither created again nor removed. "+
			"Remove it in the web console and apply again, or choose another resource_name.\n\n%v", own.Describe(), failure).at(NameParam)
	}
	return failure
}

// withdraw removes a placeholder of ours, if the platform allows.
func (c *creation) withdraw(ctx context.Context, uid string) (removed bool, err error) {
	for failures := 1; ; failures++ {
		err := c.client.DeletePlaceholder(ctx, uid)
		left, readErr := c.fetch(ctx, Target{c.Service, uid})
		if readErr != nil {
			return false, readErr
		}
		if left == nil && uid == c.record.InstanceUID {
			return true, c.record.drop()
		}
		if left == nil || !deck.Uncertain(err) || failures == deck.MaxAttempts {
			return left == nil, nil
		}
	}
}
