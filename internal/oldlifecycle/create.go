package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// Desired is an instance that should exist.
type Desired struct {
	Service *catalog.Service
	Name    string
	// Values holds what the user set. References may be names.
	Values catalog.Values
	// Adopt allows taking over an instance that has the name already.
	Adopt     bool
	Suspended bool
}

// errAgain says that the instances under a name have changed, so that they must be looked up again.
var errAgain = errors.New("look again")

// creation is one call of Create.
type creation struct {
	*Engine
	Desired
	record *record
	// exhaustive is set once the server's search may have missed something.
	exhaustive bool
}

// Create makes an instance, finishes the one that an interrupted run began, or adopts one.
// After an error nothing is owned yet, and the journal remembers whatever was left.
// Call Recorded once the instance is safely in the caller's own records.
func (e *Engine) Create(ctx context.Context, desired Desired) (instance *deck.Instance, err error) {
	e.client.Secrets.Add(desired.Service.Params.Secrets(desired.Values)...)
	c := &creation{Engine: e, Desired: desired}
	var release func(made bool)
	if c.record, release, err = e.claim(createKey(desired.Service.Name, desired.Name), c.what()); err != nil {
		return nil, err
	}
	defer func() { release(err == nil) }()
	if c.Values, err = e.Resolve(ctx, desired.Service.Params, desired.Values); err != nil {
		return nil, err
	}
	c.exhaustive = c.record.Token != ""
	for failures := 1; ; failures++ {
		if instance, err = c.attempt(ctx); !errors.Is(err, errAgain) || failures == deck.MaxAttempts {
			break
		}
		c.exhaustive = true
		if err = e.client.Pause(ctx, failures); err != nil {
			break
		}
	}
	if err == nil {
		err = c.record.finish(ctx, c.what())
	}
	return instance, c.withLeftover(explain(ctx, err, "creating "+c.what()))
}

func (c *creation) what() string { return fmt.Sprintf("the %s instance %q", c.Service.Name, c.Name) }

// withLeftover adds to an error what stays in the cloud, and how to go on.
func (c *creation) withLeftover(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok && c.record.InstanceUID != "" && c.record.AdoptedAt.IsZero() {
		failure.Detail += fmt.Sprintf("\n\nThe instance %s stays in the cloud but not in state, and the next apply with the same journal goes on with it. "+
			"Without the journal, set adopt_existing_on_create = true if it is running, or remove it in the web console if it is \"not created\".",
			c.record.InstanceUID)
	}
	return err
}

// Recorded says that an instance is in the caller's own records, so that the journal can forget how it was made.
func (e *Engine) Recorded(target Target, name string) {
	e.forget(createKey(target.Service.Name, name), func(entry *Entry) bool { return entry.InstanceUID == target.UID })
}

// StageOf says how far an earlier create or adoption under a name has come.
func (e *Engine) StageOf(service *catalog.Service, name string) Stage {
	return e.stage(createKey(service.Name, name))
}

// Leftover returns the UUID of the instance that an unfinished create has made under a name, or "".
func (e *Engine) Leftover(service *catalog.Service, name string) (string, error) {
	entry, err := e.journal.Load(createKey(service.Name, name))
	if entry == nil || !entry.AdoptedAt.IsZero() {
		return "", err
	}
	return entry.InstanceUID, nil
}

func (c *creation) namesakes(ctx context.Context) ([]*deck.Instance, error) {
	return c.list(ctx, deck.Filter{ServiceID: c.Service.ID, Name: c.Name, Exhaustive: c.exhaustive, WithAuxiliary: c.exhaustive})
}

func (c *creation) attempt(ctx context.Context) (*deck.Instance, error) {
	found, err := c.namesakes(ctx)
	if err != nil {
		return nil, err
	}
	own, err := c.findOwn(ctx, found)
	switch {
	case err != nil:
		return nil, err
	case own != nil:
		return c.finish(ctx, own, false)
	case len(found) == 1:
		return c.adopt(ctx, found[0].UID)
	case len(found) > 1:
		return nil, fail("Name is ambiguous", "More than one %s instance called %q already exists:\n%s\n"+
			"Choose another resource_name, or import the one you mean by its UUID; adopt_existing_on_create does not guess.",
			c.Service.Name, c.Name, bullets(found)).at(NameParam)
	}
	if own, err = c.place(ctx); err != nil {
		return nil, err
	}
	return c.finish(ctx, own, true)
}

// findOwn returns the instance that carries our token, if there is one.
func (c *creation) findOwn(ctx context.Context, namesakes []*deck.Instance) (*deck.Instance, error) {
	if c.record.Token == "" {
		return nil, nil
	}
	if uid := c.record.InstanceUID; uid != "" {
		if own, err := c.fetch(ctx, Target{c.Service, uid}); own != nil || err != nil {
			return own, err
		}
		c.record.Entry = Entry{Token: c.record.Token}
	}
	for _, namesake := range namesakes {
		instance, err := c.fetch(ctx, Target{c.Service, namesake.UID})
		if err != nil {
			return nil, err
		}
		if instance != nil && strings.Contains(instance.Description, c.record.Token) {
			c.record.InstanceUID = instance.UID
			return instance, c.record.save()
		}
	}
	return nil, nil
}

// finish takes an instance of ours from wherever it stands to what is desired.
func (c *creation) finish(ctx context.Context, own *deck.Instance, fresh bool) (*deck.Instance, error) {
	done, err := c.takeTurn(ctx, own.UID)
	if err != nil {
		return nil, err
	}
	defer done()
	if own.AtRest == deck.PhaseNotCreated && c.record.Operation == "" {
		if err := c.yieldToRival(ctx, own); err != nil {
			return nil, err
		}
	}
	target, create := Target{c.Service, own.UID}, c.Service.Operation(catalog.Create)
	j := &job{Engine: c.Engine, target: target, operation: create, record: c.record}
	if fresh {
		j.instance = own
	}
	j.prepare = func(instance *deck.Instance) (*request, error) {
		if instance.Phase != deck.PhaseNotCreated {
			return nil, nil
		}
		return &request{set: takenBy(create, c.Values)}, nil
	}
	j.shows = func(instance *deck.Instance) effect { return effectIf(instance.AtRest != deck.PhaseNotCreated) }
	if err := j.run(ctx); err != nil {
		return nil, c.afterFailure(ctx, own, fresh, err)
	}
	change := Change{Set: catalog.Values{}, Known: c.known()}
	for path, text := range c.Values {
		// What this run sent is taken on trust; what an earlier one sent is compared, and sent again if the cloud hides it.
		if c.Service.Params.Find(path).AtCreate == nil || !j.ran {
			change.Set[path] = text
		}
	}
	if j.ran {
		c.reconciled.Store(own.UID, true)
	} else if err := c.compare(ctx, j.instance, (*catalog.Param).CreateOnly); err != nil {
		return nil, err
	}
	return c.converge(ctx, j.instance, change)
}

// known is what the instance is to be restated from where the cloud does not show it: nothing else can have set a secret yet.
func (c *creation) known() catalog.Values {
	known := catalog.Values{}
	for _, leaf := range c.Service.Params.Leaves() {
		if text, given := c.Values[leaf.Path]; given || leaf.Unreadable && c.record.AdoptedAt.IsZero() {
			known[leaf.Path] = text
		}
	}
	return known
}

// converge applies what create or adoption left to do, and makes the instance ours for the rest of the run.
func (c *creation) converge(ctx context.Context, instance *deck.Instance, change Change) (*deck.Instance, error) {
	target := Target{c.Service, instance.UID}
	// A request such as "renew now" is for an instance that was ours already.
	change.Set = maps.Clone(change.Set)
	maps.DeleteFunc(change.Set, func(path, _ string) bool { return c.Service.Params.Find(path).Momentary })
	change.Suspended, change.mayResume = &c.Suspended, true
	instance, err := c.update(ctx, target, instance, change)
	if err == nil {
		c.held.Store(target.UID, true)
	}
	return instance, err
}
