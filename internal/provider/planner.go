package provider

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform.local/nubes/internal/catalog"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

// planner plans the parameters of one instance or subresource.
type planner struct {
	*session
	config, prior, plan object
	memory              *memory
	resp                *resource.ModifyPlanResponse
	diags               *diag.Diagnostics
	// what names the object, and replaceable says that it holds no data.
	what        string
	replaceable bool
}

func (s *session) planner(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) *planner {
	return &planner{
		session: s, config: objectOf(req.Config.Raw), prior: objectOf(req.State.Raw), plan: objectOf(req.Plan.Raw),
		memory: recall(ctx, req.Private, &resp.Diagnostics), resp: resp, diags: &resp.Diagnostics,
	}
}

// planNew shows the static defaults of a new object, except where an adopted one may have other values.
func (p *planner) planNew(all fields, names func(*catalog.Param) bool) {
	mayAdopt := !p.plan.get(adoptExisting).IsKnown() || p.plan.flagOr(adoptExisting, false)
	for _, f := range all {
		if !f.in(p.config).IsNull() {
			continue
		}
		switch {
		case f.viaTwin(p.config), f.Momentary:
			f.setIn(p.plan, f.null())
		case f.NeededAtCreate() && !f.Required:
			p.diags.AddAttributeError(f.path(), "Missing required argument", fmt.Sprintf("To create %s, set %s.", p.what, f.label()))
		case f.Default != "" && (!mayAdopt || names(f.Param)):
			f.setIn(p.plan, f.valueOf(catalog.Text(f.Encode(f.Default))))
		default:
			f.setIn(p.plan, f.unknown())
		}
	}
}

// planExisting keeps each value that is omitted or means the same, and returns the fields that change in place.
func (p *planner) planExisting(ctx context.Context, all fields, fixed func(*catalog.Param) bool) (changed fields) {
	after := all.values(p.prior)
	maps.Copy(after, all.values(p.config))
	for _, f := range all {
		if p.planField(ctx, f, after) && !p.onlyRecorded(f) {
			p.checkChange(f, fixed(f.Param))
			changed = append(changed, f)
		}
	}
	return changed
}

func (p *planner) planField(ctx context.Context, f field, after catalog.Values) (changes bool) {
	wanted, held := f.in(p.config), f.in(p.prior)
	want, _ := textOf(wanted)
	have, _ := textOf(held)
	switch {
	case f.viaTwin(p.config):
		if wanted.IsKnown() {
			f.setIn(p.plan, f.null())
		}
		return twinChanges(f, p.config, p.plan, p.prior)
	case wanted.IsNull():
		f.setIn(p.plan, held)
		return false
	case !wanted.IsKnown():
		return true
	case held.IsNull():
		return f.Kind == catalog.Int || f.Kind == catalog.Bool || f.AccessList || !f.Matches(want, "")
	case f.Hides(have) && f.Matches(want, have):
		return false
	case f.Shared && !slices.Contains(p.memory.Claimed, f.Path) && len(f.Items(want)) == 0,
		f.Satisfied(want, have, after), p.sameTarget(ctx, f, want, have, p.memory, p.diags):
		f.setIn(p.plan, held)
		return false
	}
	return true
}

// twinChanges reports whether a write-only value is to be sent. Moving a secret into its twin is no change, unless the value differs.
func twinChanges(f field, config, plan, prior object) bool {
	if have, inState := textOf(f.in(prior)); inState {
		want, known := textOf(config.get(f.twin()))
		return known && !f.Matches(want, have)
	}
	return plan.differs(prior, f.twinVersion())
}

// unseen reports whether a field is one of those that an import could not read.
func unseen(f field, prior object, m *memory) bool {
	return m.Imported && f.in(prior).IsNull() && (f.Sensitive() || f.CreateOnly() || f.Required || f.Momentary)
}

func (p *planner) onlyRecorded(f field) bool {
	if unseen(f, p.prior, p.memory) {
		p.warnRecorded(f.path(), f.label())
	}
	return unseen(f, p.prior, p.memory)
}

func (p *planner) warnRecorded(at path.Path, label string) {
	p.diags.AddAttributeWarning(at, "Value is only recorded", fmt.Sprintf("The import of %s could not read %s, so this apply writes it to state "+
		"and runs no operation for it. If it is new to the cloud too, change it (or its version) once more after this apply.", p.what, label))
}

func (p *planner) checkChange(f field, fixed bool) {
	want, known := textOf(f.in(p.config))
	have, _ := textOf(f.in(p.prior))
	was := fmt.Sprintf("%q", have)
	if f.Sensitive() {
		was = "the old one"
	}
	switch {
	case fixed && f.viaTwin(p.config):
		p.refuseOrReplace(path.Root(f.twinVersion()), f.twin(), "the old version", p.config.get(f.twinVersion()).IsKnown())
	case fixed:
		p.refuseOrReplace(f.path(), f.label(), was, known)
	case f.GrowOnly && known && catalog.Lower(want, have):
		p.diags.AddAttributeError(f.path(), "Value can only grow", fmt.Sprintf("The platform cannot lower %s of %s from %s to %s. Set it to %s or more.",
			f.label(), p.what, have, want, have))
	case f.Shared && known && !slices.Contains(p.memory.Claimed, f.Path):
		if _, others := f.Partition(have, want); len(others) > 0 {
			p.diags.AddAttributeWarning(f.path(), "Items stay in the cloud", fmt.Sprintf("%d of the items that %s drops were read from the cloud, "+
				"not written from here, so they stay. To remove one, apply it in this list first.", len(others), f.label()))
		}
	}
}

// refuseOrReplace deals with a change that no operation can make. A value that is not known yet is checked again at apply.
func (p *planner) refuseOrReplace(at path.Path, label, was string, known bool) {
	switch {
	case p.replaceable:
		p.resp.RequiresReplace.Append(at)
	case known:
		p.diags.AddAttributeError(at, "Value cannot be changed", fmt.Sprintf("The platform cannot change %s of %s, and replacing it would lose its data. "+
			"Restore the value (%s), or add it to lifecycle.ignore_changes, or declare a new resource under a new name and move the data there.",
			label, p.what, was))
	}
}

func (p *planner) refuseReplacement(because string) {
	p.diags.AddAttributeError(p.resp.RequiresReplace[0], "Value cannot be changed", fmt.Sprintf("This change takes deleting and creating %s, but %s. "+
		"Restore the value, or add it to lifecycle.ignore_changes, or declare a new resource under a new name.", p.what, because))
}

// begun reports whether the journal knows of the object to create, which is then no stranger's.
func (p *planner) begun(stage lifecycle.Stage) bool {
	if stage == lifecycle.Finished {
		p.diags.AddWarning(lifecycle.TakenFromJournal(p.what))
	}
	return stage != lifecycle.NotBegun
}

// planOutputs keeps the outputs if nothing else changes, and otherwise marks them unknown.
func (p *planner) planOutputs(outputs ...string) {
	p.plan.keep(p.prior, outputs...)
	for name := range p.plan.attributes {
		if p.plan.differs(p.prior, name) {
			for _, output := range outputs {
				p.plan.setUnknown(output)
			}
			return
		}
	}
}

// sameTarget reports whether two texts that do not match as written are spellings of one reference.
func (s *session) sameTarget(ctx context.Context, f field, a, b string, m *memory, diags *diag.Diagnostics) bool {
	if slices.ContainsFunc(f.Members, (*catalog.Param).IsReference) && s.online() {
		x, errX := s.Resolve(ctx, catalog.Params{f.Param}, catalog.Values{f.Path: a})
		y, errY := s.Resolve(ctx, catalog.Params{f.Param}, catalog.Values{f.Path: b})
		return errX == nil && errY == nil && f.Matches(x[f.Path], y[f.Path])
	}
	if !f.IsReference() {
		return false
	}
	known := m.Targets[f.Path]
	isKnown := func(text string) bool {
		return strings.EqualFold(text, known.Name) || strings.EqualFold(text, known.UID)
	}
	if strings.EqualFold(a, b) || known.UID != "" && isKnown(a) && isKnown(b) {
		return true
	}
	// Offline, a name against a UUID is likelier a spelling than a change, and the apply asks again.
	if !s.online() {
		return a != "" && b != "" && catalog.IsUUID(a) != catalog.IsUUID(b)
	}
	same, err := s.SameTarget(ctx, a, b)
	return s.failed(diags, err, nil, "") || same
}

// configured returns the values that the user sets. They come from the plan, since at apply the configuration ignores ignore_changes.
func (fs fields) configured(config, plan object) catalog.Values {
	values := fs.values(config)
	for _, f := range fs {
		if planned, set := textOf(f.in(plan)); !f.in(config).IsNull() && set {
			values[f.Path] = planned
		} else if !f.viaTwin(config) {
			delete(values, f.Path)
		}
	}
	return values
}

// toSend returns what an update must change in the cloud: the plan's differences, less what is only recorded.
func (fs fields) toSend(config, plan, prior object, m *memory) catalog.Values {
	set := catalog.Values{}
	for _, f := range fs {
		want, planned := textOf(f.in(plan))
		have, _ := textOf(f.in(prior))
		switch {
		case unseen(f, prior, m):
		case f.viaTwin(config):
			if twinChanges(f, config, plan, prior) {
				set[f.Path] = config.text(f.twin())
			}
		case planned && !f.in(plan).Equal(f.in(prior)) && (!f.Hides(have) || !f.Matches(want, have)):
			set[f.Path] = want
		}
	}
	return set
}
