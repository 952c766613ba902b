package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/lifecycle/job"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// errAgain says that the instances under a name have changed, so that they must be looked up again.
var errAgain = errors.New("look again")

// creation makes an instance, finishes the one that an interrupted run began, or adopts one.
// After an error nothing is owned yet, and the journal remembers whatever was left.
type creation struct {
	*change
	entry *journal.Held
	// exhaustive is set once the server's search may have missed something.
	exhaustive bool
}

func (c *change) createInstance(ctx context.Context) (err error) {
	entry, release, err := c.claim(c.desired.Object())
	if err != nil {
		return err
	}
	defer func() { release(err == nil) }()
	making := &creation{change: c, entry: entry, exhaustive: entry.Token != ""}
	wasDone := entry.Done
	for failures := 1; ; failures++ {
		if err = making.attempt(ctx); !errors.Is(err, errAgain) || failures == deck.MaxAttempts {
			break
		}
		making.exhaustive = true
		if err = c.Client.Pause(ctx, failures); err != nil {
			break
		}
	}
	if err != nil {
		return making.withLeftover(cloud.Explain(ctx, err, "creating "+c.desired.Describe()))
	}
	if wasDone && c.facts.Origin == plan.Begun && c.result.Action == plan.Adopt {
		_ = c.Report(madeEarlier(c.result.Record.Describe()))
	}
	return errors.Join(c.finish(entry), c.own(c.result.Record.Object(), c.facts.Origin != plan.Begun))
}

// withLeftover adds to an error what stays in the cloud, and how to go on.
func (c *creation) withLeftover(err error) error {
	if c.entry.InstanceUID != "" && c.entry.AdoptedAt.IsZero() {
		problem := plan.ProblemsOf(err)[0]
		problem.Remedy += fmt.Sprintf("\n\nThe instance %s stays in the cloud with no record, and the next run with the same journal goes on with it; "+
			"without the journal, one that is running needs adopt_existing_on_create = true. "+
			"To remove it, run `nubes instance delete %[1]s`, or use the web console if the API refuses that.", c.entry.InstanceUID)
	}
	return err
}

// name is that in the cloud.
func (c *creation) name() string { return cmp.Or(c.entry.Made, c.desired.Name.Text) }

func (c *creation) namesakes(ctx context.Context) ([]*plan.Instance, error) {
	return c.Search(ctx, cloud.Filter{ServiceID: c.service().ID, Name: c.name(), Exhaustive: c.exhaustive, WithAuxiliary: c.exhaustive})
}

func (c *creation) attempt(ctx context.Context) error {
	c.leave()
	c.uid, c.facts.Origin = "", plan.Stranger
	fresh, err := reading(ctx, c.change, c.findOrPlace)
	if err != nil {
		return err
	}
	if instance := c.facts.Instance; c.facts.Origin == plan.Begun && (instance.Phase == plan.NotCreated || c.entry.Operation == catalog.Create && !c.entry.Done) {
		if err := c.runCreate(ctx, fresh); err != nil {
			return c.afterFailure(ctx, instance, fresh, err)
		}
		if c.result.Record != nil {
			return nil
		}
	}
	// What an earlier run or somebody else has sent is compared, and sent again if the cloud hides it.
	if c.facts.Origin != plan.Stranger && c.facts.Instance.Busy {
		delete(c.facts.Read, plan.Need{Kind: plan.NeedInstance})
		if _, err := reading(ctx, c.change, c.plan); err != nil {
			return err
		}
	}
	if c.facts.Instance == nil {
		return fmt.Errorf("the instance under the name disappeared (%w)", errAgain)
	}
	p, err := c.finalPlan(ctx)
	if err != nil {
		return err
	}
	if c.facts.Origin != plan.Begun {
		c.entry.Entry = journal.Entry{InstanceUID: c.uid, AdoptedAt: now(), Name: c.desired.Name.Text}
		if err := c.entry.Save(); err != nil {
			return err
		}
	}
	if err := c.perform(ctx, p.Steps); err != nil {
		return err
	}
	c.applied(p, nil)
	return nil
}

// findOrPlace finds the instance to go on with, or else takes the name with a new one. It then has the turn on it.
func (c *creation) findOrPlace(ctx context.Context) (fresh bool, err error) {
	found, err := c.namesakes(ctx)
	if err != nil {
		return false, err
	}
	instance, err := c.findOwn(ctx, found)
	switch {
	case err != nil:
		return false, err
	case instance != nil:
		c.facts.Origin = plan.Begun
	case len(found) > 1:
		return false, plan.Errorf(plan.Ambiguous, "More than one %s instance called %q already exists:\n%s", c.service().Name, c.name(), plan.Bullets(found)).
			Then("Choose another resource_name, or import the one you mean by its UUID; adopt_existing_on_create does not guess.").At(plan.NameParam)
	case len(found) == 1:
		return false, c.meetStranger(ctx, found[0].UID)
	default:
		if instance, err = c.place(ctx); err != nil {
			return false, err
		}
		c.facts.Origin, fresh = plan.Begun, true
	}
	c.know(instance)
	if err := c.enter(ctx, instance.UID); err != nil || instance.Phase != plan.NotCreated || c.entry.Operation != "" {
		return fresh, err
	}
	return fresh, c.yieldToRival(ctx, instance)
}

func (c *creation) meetStranger(ctx context.Context, uid string) error {
	if err := c.enter(ctx, uid); err != nil {
		return err
	}
	_, suspendedHere := c.suspended.Load(uid)
	if c.desired.Adopt && (suspendedHere || c.entry.InstanceUID == uid || c.entry.Replaces == uid) {
		c.facts.Origin = plan.Resumed
	}
	instance, err := c.Read(ctx, c.service(), uid)
	c.know(instance)
	if instance == nil && err == nil {
		return fmt.Errorf("the instance under the name disappeared (%w)", errAgain)
	}
	return err
}

// findOwn returns the instance that carries our token, if there is one.
func (c *creation) findOwn(ctx context.Context, namesakes []*plan.Instance) (*plan.Instance, error) {
	if c.entry.Token == "" {
		return nil, nil
	}
	if uid := c.entry.InstanceUID; uid != "" {
		if own, err := c.Read(ctx, c.service(), uid); own != nil || err != nil {
			return own, err
		}
		c.entry.Entry = journal.Entry{Token: c.entry.Token, Replaces: c.entry.Replaces, Made: c.entry.Made}
	}
	own, err := c.withToken(ctx, c.service(), namesakes, c.entry.Token)
	if own == nil {
		return nil, err
	}
	c.entry.InstanceUID = own.UID
	return own, c.entry.Save()
}

func (e *Engine) withToken(ctx context.Context, service *catalog.Service, among []*plan.Instance, token string) (*plan.Instance, error) {
	for _, listed := range among {
		instance, err := e.Read(ctx, service, listed.UID)
		if err != nil || instance != nil && strings.Contains(instance.Description, token) {
			return instance, err
		}
	}
	return nil, nil
}

// runCreate runs create on our placeholder, or waits for the one that an earlier run started.
// If it was this run's, it also takes the steps that follow, and leaves the record.
func (c *creation) runCreate(ctx context.Context, fresh bool) error {
	instance := c.facts.Instance
	c.know(&plan.Instance{UID: instance.UID, Name: instance.Name, Service: instance.Service, Phase: plan.NotCreated})
	p, err := c.finalPlan(ctx)
	if err != nil {
		return err
	}
	if !fresh {
		c.know(instance)
	}
	create := &job.Job{Step: p.Steps[0], Work: c.entry}
	if err := c.runJob(ctx, create); err != nil || !create.Ran {
		return err
	}
	if err := c.perform(ctx, p.Steps[1:]); err != nil {
		return err
	}
	c.applied(p, nil)
	return nil
}
