package lifecycle

import (
	"context"
	"fmt"
	"strings"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/secret"
)

// WaysOut ends every message about a name that is taken.
const WaysOut = "Choose another resource_name for a new instance, or set adopt_existing_on_create = true to take this one over."

// adopt takes over the one instance that has the name, or says why not. Nothing runs before every check has passed.
func (c *creation) adopt(ctx context.Context, uid string) (*deck.Instance, error) {
	done, err := c.takeTurn(ctx, uid)
	if err != nil {
		return nil, err
	}
	defer done()
	target := Target{c.Service, uid}
	instance, err := c.fetch(ctx, target)
	resumed := c.Adopt && c.record.InstanceUID == uid
	if resumed && err == nil {
		// What keeps it busy is likely our own resume or modify.
		instance, err = c.idle(ctx, target, timeoutOf(ctx, c.Service.Operation(catalog.Create)))
	}
	if err != nil {
		return nil, err
	}
	if instance == nil {
		return nil, fmt.Errorf("the instance under the name disappeared (%w)", errAgain)
	}
	if err := c.adoptable(instance); err != nil {
		return nil, err
	}
	// A suspended instance may be a stranger with the same name, so it must also agree on all that create demands.
	_, replaced := c.finished.Load(suspendedKey(uid))
	strict := instance.Phase == deck.PhaseSuspended && !replaced && !resumed
	if err := c.compare(ctx, instance, func(p *catalog.Param) bool {
		return p.CreateOnly() || p.IsReference() || strict && p.AtCreate != nil && p.RequiredByAPI
	}); err != nil {
		return nil, err
	}
	c.record.Entry = Entry{InstanceUID: uid, AdoptedAt: time.Now().UTC()}
	if err := c.record.save(); err != nil {
		return nil, err
	}
	if instance, err = c.converge(ctx, instance, Change{Set: c.Values, Known: c.known()}); err != nil {
		return nil, err
	}
	return instance, journalError(c.journal.Save(adoptionKey(uid), c.record.Entry))
}

func suspendedKey(uid string) string { return "suspended/" + uid }

func (c *creation) adoptable(instance *deck.Instance) error {
	found := fmt.Sprintf("The %s instance %s already exists (service %d).", c.Service.Name, instance.Describe(), c.Service.ID)
	var next string
	switch instance.Phase {
	case deck.PhaseRunning, deck.PhaseSuspended:
		if c.Adopt {
			return nil
		}
		next = WaysOut
	case deck.PhaseNotCreated:
		next = "It is the placeholder of a create that failed or has only just begun, and adopt_existing_on_create cannot take it over. " +
			"Remove it in the web console, or choose another resource_name."
	case deck.PhaseBusy:
		next = "Wait until that operation ends. " + WaysOut
	default:
		next = "In that status adopt_existing_on_create cannot take it over. Mend or remove it in the web console, or choose another resource_name."
	}
	return fail("Instance already exists", "%s %s", found, next).at(NameParam)
}

func warnUnchecked(ctx context.Context, label, what string) {
	warn(ctx, "Value is only recorded", "This run did not make %s, and the cloud neither shows its %s nor lets it be changed. "+
		"If it was made with another value, it still has that one.", what, label)
}

// compare fails if the instance differs from what is desired in any of the chosen leaves that it shows.
func (c *creation) compare(ctx context.Context, instance *deck.Instance, chosen func(*catalog.Param) bool) error {
	live := c.Service.Params.Read(instance.Params)
	var lines []string
	first := ""
	for _, leaf := range c.Service.Params.Leaves() {
		want, given := c.Values[leaf.Path]
		have, shown := live[leaf.Path]
		if given && leaf.Unreadable && leaf.CreateOnly() {
			warnUnchecked(ctx, c.Service.Params.Label(leaf.Path), c.what())
		}
		if !given || !shown || !chosen(leaf) || leaf.Satisfied(want, have, live) {
			continue
		}
		switch {
		case leaf.Sensitive():
			want, have = secret.Redacted, secret.Redacted
		case leaf.IsReference() && !refersToNothing(want) && !refersToNothing(have):
			want, have = c.describe(ctx, want), c.describe(ctx, have)
		}
		if lines = append(lines, fmt.Sprintf("  - %s: configured %s, but the instance has %s", c.Service.Params.Label(leaf.Path), want, have)); first == "" {
			first = leaf.Path
		}
	}
	if lines == nil {
		return nil
	}
	return fail("Existing instance differs", "The instance %s already exists, with other values:\n%s\n\nNothing was resumed or changed. "+
		"Make the configuration agree with it, or choose another resource_name for a new instance.", instance.Describe(), strings.Join(lines, "\n")).at(first)
}
