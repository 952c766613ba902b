package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// Policy is what the user has said about destroying an object.
type Policy struct {
	Keep, Delete bool
	// NoSuspend leaves running an instance that would be suspended.
	NoSuspend bool
}

// Fate is what destroying does to an object in the cloud.
type Fate int

// The fates.
const (
	Kept Fate = iota
	Suspended
	Deleted
)

// InstanceFate applies the destroy table to an instance: no data goes unless the policy asks for it.
func (p Policy) InstanceFate(service *catalog.Service) Fate {
	if !service.Can(catalog.Suspend) || p.Keep || p.Delete {
		return p.fate(service.Can(catalog.Delete), service.HoldsData)
	}
	if p.NoSuspend {
		return Kept
	}
	return Suspended
}

// ChildFate applies the destroy table to a subresource.
func (p Policy) ChildFate(sub *catalog.Subresource) Fate {
	return p.fate(sub.Delete != nil, sub.HoldsData)
}

func (p Policy) fate(canDelete, holdsData bool) Fate {
	if p.Keep || !canDelete || holdsData && !p.Delete {
		return Kept
	}
	return Deleted
}

// Stays words the warning for an object that the policy leaves in the cloud.
func (p Policy) Stays(f Fate, what string, canDelete bool) (summary, detail string) {
	way := "To remove it with its data, set delete_on_destroy = true and apply that before destroying."
	if p.Keep {
		way = "To remove it with its data, set delete_on_destroy = true in place of keep_on_destroy, and apply that before destroying."
	}
	if !canDelete {
		way = "The platform has no operation that deletes it, so not even delete_on_destroy does."
	}
	if f == Suspended {
		return "Instance is suspended, not deleted", fmt.Sprintf("Destroying only suspends %s: its data and its name stay, "+
			"and adopt_existing_on_create = true brings it back. %s", what, way)
	}
	return "Object stays in the cloud", fmt.Sprintf("Destroying only removes %s from state: it stays in the cloud as it is, "+
		"and adopt_existing_on_create = true or an import takes it back. %s", what, way)
}

// Removal is an instance to destroy.
type Removal struct {
	Target
	Name string
	Policy
	// Values holds the parameters of delete.
	Values catalog.Values
	// OwnedSince, if known, is when the caller came to own the instance. Whoever adopted it later keeps it.
	OwnedSince time.Time
}

// Destroy does to an instance what the policy says. One that is gone already is fine.
func (e *Engine) Destroy(ctx context.Context, removal Removal) error {
	done, err := e.takeTurn(ctx, removal.UID)
	if err != nil {
		return err
	}
	defer done()
	what := fmt.Sprintf("the %s instance %q (%s)", removal.Service.Name, removal.Name, removal.UID)
	if e.adoptedSince(removal.UID, removal.OwnedSince) {
		warn(ctx, "Instance was adopted again", "Another resource has taken over %s, so it is left untouched.", what)
		return nil
	}
	if err := e.destroy(ctx, removal, what); err != nil && !errors.Is(err, errGone) {
		return err
	}
	e.Recorded(removal.Target, removal.Name)
	e.forget(adoptionKey(removal.UID), func(*Entry) bool { return true })
	e.forget(operationKey(removal.UID), func(entry *Entry) bool { return entry.Operation == catalog.Delete })
	return nil
}

// adoptedSince reports whether an object, named by its UUID or its key, has come to another owner.
func (e *Engine) adoptedSince(object string, ownedSince time.Time) bool {
	if _, held := e.held.Load(object); held {
		return true
	}
	adoption, _ := e.journal.Load(adoptionKey(object)) // a damaged entry is no proof
	return adoption != nil && !ownedSince.IsZero() && adoption.AdoptedAt.After(ownedSince)
}

func (e *Engine) destroy(ctx context.Context, removal Removal, what string) error {
	service := removal.Service
	fate := removal.InstanceFate(service)
	if fate != Kept {
		instance, err := e.idle(ctx, removal.Target, waitLimit(ctx, service))
		switch {
		case instance == nil:
			return err
		case instance.Phase == deck.PhaseNotCreated:
			warn(ctx, "Placeholder stays in the cloud", "Nothing was ever created under %s. Remove it in the web console to free its name.", what)
			return nil
		case fate == Deleted:
			return e.delete(ctx, removal, instance, what)
		}
		if _, err := e.shift(ctx, removal.Target, instance, catalog.Suspend); err != nil {
			return withWayRound(err)
		}
		e.finished.Store(suspendedKey(removal.UID), true)
	}
	summary, detail := removal.Stays(fate, what, service.Can(catalog.Delete))
	warn(ctx, summary, "%s", detail)
	return nil
}

func withWayRound(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok && (errors.Is(err, errFailed) || errors.Is(err, errRefused)) {
		failure.Detail += " If it cannot be suspended, apply keep_on_destroy = true or delete_on_destroy = true first."
	}
	return err
}

// UserOf returns an instance that refers to the target, or nil.
func (e *Engine) UserOf(ctx context.Context, target Target) (*deck.Instance, error) {
	return e.holder(ctx, func(leaf *catalog.Param) bool { return leaf.RefServiceID == target.Service.ID }, target.UID)
}

func (e *Engine) delete(ctx context.Context, removal Removal, instance *deck.Instance, what string) (err error) {
	service := removal.Service
	if service.DeleteAfterSuspend {
		if instance, err = e.shift(ctx, removal.Target, instance, catalog.Suspend); err != nil {
			return err
		}
	}
	if !removal.Delete || service.DeleteTakesContents {
		user, err := e.UserOf(ctx, removal.Target)
		if user != nil {
			warn(ctx, "Object stays in the cloud", "The %s instance %s still needs %s, which therefore stays in the cloud, %s. "+
				"It is deleted only once that instance is, so both need delete_on_destroy = true.", e.serviceName(user.ServiceID), user.Describe(), what, instance.Status)
		}
		if user != nil || err != nil {
			return err
		}
	}
	operation := service.Operation(catalog.Delete)
	j := &job{Engine: e, target: removal.Target, operation: operation, instance: instance}
	j.prepare = func(*deck.Instance) (*request, error) { return &request{set: takenBy(operation, removal.Values)}, nil }
	j.shows = func(*deck.Instance) effect { return missing }
	err = j.run(ctx)
	if service.Retention == 0 || !errors.Is(err, errRefused) && !errors.Is(err, errFailed) {
		return err
	}
	days := int(service.Retention.Hours() / 24)
	since, known := e.suspendedAt(ctx, instance)
	until := since.Add(service.Retention)
	// Without a date, only the platform's words tell the wait from any other cause.
	if until.Before(time.Now()) || !known && !strings.Contains(err.Error(), fmt.Sprintf(" %d ", days)) {
		return err
	}
	warn(ctx, "Instance is suspended, not deleted", "Despite delete_on_destroy, the platform deletes %s only %d days after it was suspended: "+
		"from %s at the latest. Until then it keeps its data and its name. Delete it then in the web console, or adopt it and destroy again.\n\n%v",
		what, days, until.UTC().Format("2006-01-02 15:04 MST"), err)
	return nil
}

// suspendedAt is when an instance was suspended or, if its latest operation was another, now.
func (e *Engine) suspendedAt(ctx context.Context, instance *deck.Instance) (_ time.Time, known bool) {
	if instance.LastOperationUID != "" {
		if last, err := e.client.Operation(ctx, instance.LastOperationUID); err == nil && last.Name == catalog.Suspend && !last.FinishedAt.IsZero() {
			return last.FinishedAt, true
		}
	}
	return time.Now(), false
}
