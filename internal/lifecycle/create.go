package lifecycle

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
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
		if text, given := c.Values[leaf.Path]; given || leaf.Masked && c.record.AdoptedAt.IsZero() {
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
