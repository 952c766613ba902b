package nubes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/plan"
)

// attempt is a create that a node has begun. The journal knows how far it came, but not which node asked for it,
// and an edit may have given the node another name since.
type attempt struct {
	Cloud plan.Cloud `json:"cloud"`
	// Instance is the name of the instance, or the parent as the node spelt it.
	Instance string `json:"instance"`
	// Name is that of a subresource, and Value that of a setting.
	Name   string      `json:"name,omitempty"`
	Value  string      `json:"value,omitempty"`
	Policy plan.Policy `json:"policy,omitzero"`
}

func (t *task) attempt() attempt {
	d := t.desired
	a := attempt{Cloud: t.Here(), Instance: cmp.Or(d.Parent.Text, d.Name.Text), Policy: d.Policy}
	switch d.Type.Kind {
	case catalog.SubresourceType:
		a.Name = d.Object().Name
	case catalog.SettingType:
		a.Value = d.Values[d.Type.Params[0].Path].Text
	}
	return a
}

func (a attempt) sameAs(other attempt) bool {
	return a.Cloud.Endpoint == other.Cloud.Endpoint && strings.EqualFold(a.Instance, other.Instance) && strings.EqualFold(a.Name, other.Name)
}

// made reports whether a leftover is of this attempt's making.
func (a attempt) made(t *catalog.ResourceType, left lifecycle.Leftover) bool {
	o := left.Object
	switch {
	case o.Type != t || left.Replaced:
		return false
	case t.Kind == catalog.InstanceType:
		return strings.EqualFold(a.Instance, o.Name)
	case !strings.EqualFold(a.Instance, o.UID) && !strings.EqualFold(a.Instance, left.Instance.Name):
		return false
	}
	// The platform may have given the name, and a reference in it has been resolved.
	return a.Name == "" || strings.EqualFold(a.Name, o.Name) || !catalog.IsUUID(a.Name) && slices.ContainsFunc(t.Key, (*catalog.Param).IsReference)
}

// leftoverOf returns what an attempt has left in the cloud, or nil.
func (t *task) leftoverOf(ctx context.Context, a attempt) (*lifecycle.Leftover, error) {
	kind := t.desired.Type
	if kind.Kind == catalog.SettingType {
		return t.leftSetting(ctx, a)
	}
	leftovers, err := t.leftovers(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(leftovers, func(left lifecycle.Leftover) bool { return a.made(kind, left) }); i >= 0 {
		return &leftovers[i], nil
	}
	if a.Cloud == t.Here() {
		return nil, nil
	}
	// The journal shows only this account's work, and has then cost no request by which a refused token would show.
	if _, err := t.List(ctx, cloud.Filter{ServiceID: kind.Service.ID}); err != nil {
		return nil, err
	}
	t.warn(plan.Warningf(plan.Unfinished, "A create of the %s %q was begun at %s, with another endpoint or token. Whatever it made in another account stays there.",
		kind.Name, cmp.Or(a.Name, a.Instance), a.Cloud.Endpoint))
	return nil, nil
}

// leftSetting goes by the value, since a setting has no entry in the journal.
func (t *task) leftSetting(ctx context.Context, a attempt) (*lifecycle.Leftover, error) {
	kind := t.desired.Type
	parent, err := t.Find(ctx, kind.Service, a.Instance)
	if plan.Has(err, plan.NoSuchInstance) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if leaf := kind.Params[0]; !parent.Busy && !leaf.Satisfied(a.Value, parent.Values()[leaf.Path], nil) {
		return nil, nil
	}
	return &lifecycle.Leftover{Object: plan.Object{Type: kind, UID: parent.UID, Name: kind.Setting.Name}, Instance: parent, UnderWay: parent.Busy}, nil
}

// leftovers lists the journal once, before this run has added to it.
func (c *connection) leftovers(ctx context.Context) (_ []lifecycle.Leftover, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.listed {
		c.unfinished, err = c.Unfinished(ctx)
		c.listed = err == nil
	}
	return c.unfinished, err
}

// warnOfStrays names what the node made under a name that it has no more.
func (t *task) warnOfStrays(ctx context.Context) error {
	for _, a := range t.stored.Attempts {
		if a.sameAs(t.attempt()) {
			continue
		}
		left, err := t.leftoverOf(ctx, a)
		if err != nil {
			return err
		}
		if left != nil {
			problem := left.Problem().Then("The node has another name now, so it stays until undeploy.")
			if command := left.Command(); command != "" {
				problem.Remedy += " `" + command + "` removes it at once."
			}
			t.warn(problem)
		}
	}
	return nil
}

// recordOf makes as much of a record as the removal of a leftover needs.
func (t *task) recordOf(left *lifecycle.Leftover, a attempt) *plan.Record {
	o := left.Object
	made := &plan.Record{Type: o.Type, UID: o.UID, Values: plan.Values{}, Policy: a.Policy, Memory: plan.Memory{Cloud: t.Here()}}
	switch o.Type.Kind {
	case catalog.InstanceType:
		made.Name = o.Name
	case catalog.SubresourceType:
		key, _ := o.Type.Subresource.ParseName(o.Name)
		made.Values = plan.ValuesOf(key)
	default:
		made.Values[o.Type.Params[0].Path] = plan.Text(a.Value)
	}
	return made
}
