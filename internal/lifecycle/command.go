package lifecycle

import (
	"context"
	"slices"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// Console runs the operations that a user names, on objects of which no front end gives it a record. What files have
// asked to keep it names in its plans, and leaves to the user; it changes none of their notes but for what it deletes.
// It is not safe for concurrent use.
type Console struct {
	*Engine
	files notes
	// leaving holds the instances whose deletion has been planned.
	leaving map[string]bool
}

// NewConsole takes over an engine that has not been used.
func NewConsole(e *Engine) *Console {
	e.notes.journal = &journal.Memory{}
	return &Console{Engine: e, files: notes{journal: e.journal}, leaving: map[string]bool{}}
}

// Command is the plan of one operation.
type Command struct {
	*plan.Plan
	Instance *plan.Instance
	// Placeholder says that it removes an instance under which nothing was ever created, which takes no operation.
	Placeholder bool
}

// InUse is the problem of deleting an instance that others need. Once their deletion is planned, it is none.
const InUse plan.Code = "Instance is in use"

// Prepare plans an operation. What stands in the way is the error, and the plan's problems are warnings.
func (c *Console) Prepare(ctx context.Context, instance *plan.Instance, operation string, arguments plan.Values, options Options) (*Command, error) {
	ctx, cancel := options.bound(ctx)
	defer cancel()
	command := &Command{Instance: instance}
	if instance.Phase == plan.NotCreated {
		command.Plan, command.Placeholder = &plan.Plan{Action: plan.Delete}, true
		return command, c.checkPlaceholder(ctx, instance, operation)
	}
	invocation, err := plan.InvocationOf(instance, operation, arguments)
	if err != nil {
		return nil, err
	}
	if invocation.Action == plan.Create {
		command.Plan, err = c.planCreate(ctx, invocation.Desired)
	} else {
		command.Plan, err = c.planChange(ctx, invocation, instance, options)
	}
	if err != nil {
		return nil, err
	}
	return command, command.Problems.Err()
}

func (c *Console) checkPlaceholder(ctx context.Context, instance *plan.Instance, operation string) error {
	// An apply that is between two requests shows only by its lock.
	leftovers, _ := c.Unfinished(ctx)
	switch {
	case instance.Busy || slices.ContainsFunc(leftovers, func(left Leftover) bool { return left.UnderWay && left.Object.UID == instance.UID }):
		problem := plan.Errorf("Instance is being created", "The create of %s is under way.", instance.Describe()).Then("Wait until it has ended.")
		problem.Operation = instance.LastOperation
		return problem
	case operation != catalog.Delete:
		return plan.Errorf("Instance is not ready", "The instance %s is only the placeholder of a create that has not succeeded.", instance.Describe()).
			Then("`nubes instance delete %s` frees its name.", instance.UID)
	}
	return nil
}

// recordFor reads the object that an invocation is about.
func (c *Console) recordFor(ctx context.Context, desired *plan.Desired, options Options) (*plan.Record, error) {
	located, err := c.Locate(ctx, desired, options)
	if err != nil {
		return nil, err
	}
	reading, err := c.Import(ctx, located, options)
	if reading.Record == nil && err == nil {
		err = plan.Gone(located.UID)
	}
	return reading.Record, err
}

func (c *Console) planCreate(ctx context.Context, desired *plan.Desired) (*plan.Plan, error) {
	p, err := c.inquire(desired, nil).plan(ctx)
	if err != nil {
		return nil, err
	}
	for _, problem := range p.Problems {
		// No other change of this run will free the name.
		problem.Warning = problem.Warning && problem.Code != plan.NameTaken
	}
	return p, nil
}

func (c *Console) planChange(ctx context.Context, invocation *plan.Invocation, instance *plan.Instance, options Options) (*plan.Plan, error) {
	record, err := c.recordFor(ctx, invocation.Desired, options)
	if err != nil {
		return nil, err
	}
	if invocation.Action == plan.Delete {
		return c.planDelete(ctx, invocation, record, instance)
	}
	q := c.inquire(invocation.Desired, record)
	return q.decide(ctx, func() *plan.Plan { return invocation.Make(record, q.facts) })
}

// planDelete decides as the apply will, since nothing else is to run before it.
func (c *Console) planDelete(ctx context.Context, invocation *plan.Invocation, record *plan.Record, instance *plan.Instance) (*plan.Plan, error) {
	t := record.Type
	q := c.inquire(nil, record)
	q.facts.Final = true
	if t.Kind == catalog.InstanceType {
		users, err := c.Referrers(ctx, t.Service, record.UID)
		if err != nil {
			return nil, err
		}
		if users = slices.DeleteFunc(users, func(user *plan.Instance) bool { return c.leaving[user.UID] }); len(users) > 0 {
			return nil, plan.Errorf(InUse, "These instances still need %s:\n%sDelete them first, or name them in the same command.", record.Describe(), plan.Bullets(users))
		}
		q.facts.Read[plan.Need{Kind: plan.NeedReferrers}] = true
	}
	p, err := q.decide(ctx, func() *plan.Plan { return invocation.Make(record, q.facts) })
	if err != nil || p.Problems.Err() != nil {
		return p, err
	}
	for _, kept := range plan.TakenAlong(record, instance, c.marked(record.UID)) {
		p.Problems = append(p.Problems, plan.Warningf("Kept object is deleted", "This deletes %s, which was marked to be kept.", kept))
	}
	c.leaving[record.UID] = t.Kind == catalog.InstanceType
	return p, nil
}

// Run carries out a command, and closes the journal's entries for what it deletes. A delete that does less is an error.
func (c *Console) Run(ctx context.Context, command *Command, options Options) error {
	if command.Placeholder {
		return c.removePlaceholder(ctx, command.Instance, options)
	}
	result, err := c.Apply(ctx, command.Desired, command.Record, options)
	if err != nil {
		return err
	}
	result.Commit()
	if command.Desired != nil {
		return nil
	}
	o := command.Record.Object()
	if result.Action == plan.Keep || result.Action == plan.Suspend {
		return plan.Errorf("Object was not deleted", "%s is still in the cloud.", o)
	}
	c.files.clear(keyOf(journal.Planned, o))
	if o.Type.Kind == catalog.InstanceType {
		c.files.clear(journal.Kept.Key(o.UID))
		c.files.clear(journal.Restored.Key(o.UID))
	} else {
		c.files.include(journal.Kept.Key(o.UID), o.Type.Name+"/"+o.Name, false)
	}
	return nil
}

func (c *Console) removePlaceholder(ctx context.Context, instance *plan.Instance, options Options) error {
	ctx, cancel := options.bound(ctx)
	defer cancel()
	// The user may have taken a while to agree.
	now, err := c.Read(ctx, instance.Service, instance.UID)
	if now != nil && (now.Phase != plan.NotCreated || now.Busy) {
		return plan.Errorf("Instance has changed", "The instance %s is no longer an idle placeholder. Nothing was changed.", now.Describe()).Then("Run the command again.")
	}
	removed := now == nil
	if !removed {
		removed, err = c.DeletePlaceholder(ctx, instance.UID)
	}
	if !removed && err == nil {
		if !slices.Contains(now.Offers, catalog.Delete) {
			return plan.Errorf(plan.Refused, "The API does not remove the placeholder %s, as is usual once a create has run on it.", instance.Describe()).
				Then("Remove it in the web console, or let the apply that began it go on with it.")
		}
		_, err = c.Apply(ctx, &plan.Desired{Type: plan.AnyOperation(catalog.Delete), Parent: plan.Text(instance.UID)}, nil, options)
	}
	if err != nil {
		return err
	}
	if instance.Service != nil {
		c.forgetMaking(&plan.Record{Type: instance.Service.Type(), UID: instance.UID, Name: instance.Name})
	}
	return nil
}

// marked lists the objects in an instance that files have asked to keep.
func (c *Console) marked(uid string) []plan.Object {
	return (&Engine{Cloud: c.Cloud, notes: notes{journal: c.journal}}).keptIn(uid)
}
