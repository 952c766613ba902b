package sandbox

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"terraform.local/nubes/internal/spec"
)

// change is the work of one job. It builds the instance's next state, which counts only once committed.
type change struct {
	sandbox  *Sandbox
	instance *instance
	form     *form
	sent     Params
	next     state
	// was is the subresource that the operation acts on, as it stood before.
	was Params
	// invalid is the first fault in the values, and impossible the first in what they ask for.
	invalid, impossible error
	scope               *hcl.EvalContext
}

// propose works out what an operation would do, as far as that is possible when its values are bad.
func (s *Sandbox) propose(inst *instance, f *form, posted map[string]string) *change {
	c := &change{sandbox: s, instance: inst, form: f, sent: Params{}, next: inst.state}
	c.next.Revision++
	c.next.StatusText = ""
	for _, p := range f.params {
		c.receive(p, posted)
	}
	switch {
	case f.Kind == spec.KindSubresource:
		c.impossible = c.changeItems()
	case f.Name == opCreate:
		c.next.Phase, c.next.Params = Running, c.sent
	case f.replacesParams():
		c.replaceParams()
	case f.Name == opSuspend:
		c.next.Phase, c.next.SuspendedAt = Suspended, s.now()
	case f.Name == opResume:
		c.next.Phase = Running
	case f.Name == opDelete:
		c.next.Phase = Deleted
	}
	c.scope = nil
	return c
}

func (c *change) receive(p *param, posted map[string]string) {
	value, given := posted[p.Code]
	if !given && c.form.replacesParams() {
		fallback := p.fallback()
		if c.form.service.KeepsOmitted {
			fallback = c.instance.Params[p.Code]
		}
		value, given = text(fallback), fallback != nil
	}
	if !given && (c.form.Name == opDelete || c.form.Kind == spec.KindSubresource && !p.Required) {
		// Clients run delete with no parameters, which is how a backup bucket gets destroyed unasked.
		value, given = p.Default, p.Default != ""
	}
	if given {
		parsed, err := p.parse(value)
		c.sent[p.Code], c.invalid = parsed, cmp.Or(c.invalid, err)
	} else if p.Required && c.form.Name != opDelete {
		c.invalid = cmp.Or(c.invalid, fmt.Errorf("Required parameter %s (%s) is not set", p.Code, p.label))
	}
}

// replaceParams stores the full set: what the form has and the client left out is wiped.
func (c *change) replaceParams() {
	c.next.Modified = c.next.Modified || c.form.Name == opModify
	c.next.Params = overlaid(c.instance.Params, nil)
	for _, p := range c.form.params {
		value, given := c.sent[p.Code]
		list, _ := value.([]any)
		switch {
		case !given:
			delete(c.next.Params, p.Code)
		case p.DataType == typeObjects && len(list) == 0 && c.sandbox.plays(StickyLists, c.instance):
		default:
			c.next.Params[p.Code] = c.withCreateOnlyMembers(p, value)
		}
	}
}

func (c *change) withCreateOnlyMembers(p *param, value any) any {
	object, isObject := value.(map[string]any)
	old, _ := c.instance.Params[p.Code].(map[string]any)
	described := find(c.form.service.state, p.Code)
	if !isObject || described == nil || p.DataType != typeObject {
		return value
	}
	kept := map[string]any{}
	for _, member := range described.members {
		if value, stored := old[member.Code]; stored && find(p.members, member.Code) == nil {
			kept[member.Code] = value
		}
	}
	return overlaid(kept, object)
}

// validate makes the checks of validate-cfs.
func (c *change) validate() error {
	if c.invalid != nil {
		return c.invalid
	}
	var err error
	eachScalar(c.form.params, c.sent, func(p *param, value string) {
		if p.isReference() && (value != "" || p.Required) {
			err = cmp.Or(err, c.checkReference(p, value))
		}
	})
	if err != nil {
		return err
	}
	unique := c.uniqueValues()
	for _, what := range slices.Sorted(maps.Keys(unique)) {
		claim := claimOfValue(what, unique[what])
		if holders := c.sandbox.store.holding(claim); len(holders) > 0 && !slices.Contains(c.instance.Claims, claim) {
			return fmt.Errorf("Value of %s is already in use by instance %q:%s", what, holders[0].Name, unique[what])
		}
	}
	return nil
}

func (c *change) checkReference(p *param, uid string) error {
	target := c.sandbox.store.instance(uid)
	if target != nil && target.exists() && p.accepts(target.service) {
		return nil
	}
	if c.form.replacesParams() && slices.Contains(c.instance.Claims, claimOfUse(uid)) {
		return nil
	}
	return missingReference(p, uid)
}

func missingReference(p *param, uid string) error {
	return fmt.Errorf("Referenced instance not found %s:%s", p.path, uid)
}

// check makes the checks of the job itself.
func (c *change) check() error {
	if err := cmp.Or(c.validate(), c.impossible); err != nil {
		return err
	}
	var err error
	eachScalar(c.form.params, c.sent, func(p *param, value string) {
		// Jobs compare UUIDs as text.
		if p.isReference() && value != strings.ToLower(value) {
			err = cmp.Or(err, missingReference(p, value))
		}
	})
	if err != nil {
		return err
	}
	for _, rule := range c.form.service.Refusals {
		if slices.Contains(rule.On, c.form.Name) && c.holds(rule.When) {
			return errors.New(rule.Because)
		}
	}
	switch quota := c.sandbox.options.Quota; {
	case c.form.Name == opDelete:
		return c.checkDelete()
	case c.form.Name == opCreate && quota > 0 && len(c.sandbox.store.holders[claimExists]) >= quota:
		return fmt.Errorf("Превышена квота (quota exceeded): the account may have %d instances", quota)
	default:
		return nil
	}
}

func (c *change) checkDelete() error {
	svc := c.form.service
	until := c.instance.SuspendedAt.AddDate(0, 0, svc.RetentionDays)
	if c.sandbox.options.Retention && c.sandbox.now().Before(until) {
		return fmt.Errorf("Удаление возможно через %d дней после остановки (delete is possible %[1]d days after suspend): %s",
			svc.RetentionDays, timestamp(until))
	}
	if users := c.sandbox.store.holding(claimOfUse(c.instance.UID)); len(users) > 0 && svc.Dependants == "" {
		return fmt.Errorf("Есть зависимые услуги (the instance has dependants): %q, %s", users[0].Name, users[0].UID)
	}
	return nil
}

// uniqueValues are the values, by what they are, that no other instance may hold.
func (c *change) uniqueValues() map[string]string {
	unique, parent := map[string]string{}, ""
	eachScalar(c.form.service.state, c.next.Params, func(p *param, value string) {
		if p.isReference() {
			parent = cmp.Or(parent, value)
		}
	})
	eachScalar(c.form.service.state, c.next.Params, func(p *param, value string) {
		switch {
		case value == "" || p.UniqueScope == "":
		case p.UniqueScope == "parent":
			unique[p.Code] = parent + "/" + value
		default:
			unique[p.Code] = value
		}
	})
	for what, value := range c.evalObject(c.form.service.Unique) {
		unique[what] = text(value)
	}
	return unique
}

// commit lets the platform add its own effects, and stores the result.
func (c *change) commit() {
	svc := c.form.service
	for _, e := range svc.Effects {
		if !e.follows(c.form.Name) || !c.holds(e.When) {
			continue
		}
		if params := c.evalObject(e.Params); len(params) > 0 {
			c.next.Params, c.scope = overlaid(c.next.Params, params), nil
		}
	}
	c.publish()
	c.instance.migrated = c.instance.migrated || c.form.Name == opModify
	switch {
	case c.form.Name == opCreate:
		c.addItems()
	case c.form.Name == opDelete && svc.Dependants == dependantsGo:
		for _, dependant := range c.sandbox.store.holding(claimOfUse(c.instance.UID)) {
			next := dependant.state
			next.Phase = Deleted
			c.sandbox.store.setState(dependant, next)
		}
	case (c.form.Name == opSuspend || c.form.Name == opResume) && svc.Powers && c.sandbox.plays(PoweredOffMachines, c.instance):
		for _, dependant := range c.sandbox.store.holding(claimOfUse(c.instance.UID)) {
			next := dependant.state
			next.Phase, next.SuspendedAt = c.next.Phase, c.next.SuspendedAt
			c.sandbox.store.setState(dependant, next)
		}
	case slices.Contains(svc.Clones, c.form.Name):
		name := fmt.Sprintf("%s-%s-%d", c.instance.Name, c.form.Name, c.next.Revision)
		clone := c.sandbox.store.newInstance(svc, name, "", c.sandbox.now())
		c.sandbox.propose(clone, svc.form(opCreate), svc.form(opCreate).fill(clone, c.sent)).commit()
	}
}

// publish derives the outputs, secrets and claims from the next state, and stores it.
func (c *change) publish() {
	svc := c.form.service
	c.next.Out = overlaid(c.evalObject(svc.Out), nil)
	for _, e := range svc.Effects {
		if e.On == nil && c.holds(e.When) {
			maps.Copy(c.next.Out, c.evalObject(e.Out))
		}
	}
	c.next.Vault = c.secrets()

	c.next.Claims = nil
	for what, value := range c.uniqueValues() {
		c.next.Claims = append(c.next.Claims, claimOfValue(what, value))
	}
	eachScalar(svc.state, c.next.Params, func(p *param, value string) {
		if p.isReference() && value != "" {
			c.next.Claims = append(c.next.Claims, claimOfUse(value))
		}
	})
	used, _ := c.eval(svc.Uses).([]any)
	for _, uid := range used {
		c.next.Claims = append(c.next.Claims, claimOfUse(text(uid)))
	}
	slices.Sort(c.next.Claims)
	c.sandbox.store.setState(c.instance, c.next)
}

// secrets leaves out those that are empty: a field appears with its first user.
func (c *change) secrets() map[string]string {
	vault := map[string]string{}
	for field, value := range c.evalObject(c.form.service.Vault) {
		if object, isObject := value.(map[string]any); value != "" && (!isObject || len(object) > 0) {
			vault[field] = text(value)
		}
	}
	return vault
}

func (c *change) addItems() {
	for _, add := range c.form.service.Additions {
		owner, values := c.sandbox.store.instance(text(c.eval(add.To))), c.evalObject(add.Item)
		if owner == nil || owner.service.collections[add.Noun] == nil {
			continue
		}
		if owner.service.collections[add.Noun].index(owner.Items[add.Noun], values) < 0 {
			other := c.sandbox.amend(owner)
			other.setItems(add.Noun, append(slices.Clone(owner.Items[add.Noun]), item{values, rand.Text()}))
			other.publish()
		}
	}
}

// amend begins a change that no operation of the instance asked for.
func (s *Sandbox) amend(inst *instance) *change {
	return &change{sandbox: s, instance: inst, form: &form{service: inst.service}, next: inst.state}
}
