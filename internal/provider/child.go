package provider

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

// child reads a subresource from state, with the references that it remembers resolved.
func (r *childResource) child(state object, m *memory) lifecycle.Child {
	values := r.fields.values(state)
	for path, target := range m.Targets {
		if strings.EqualFold(values[path], target.Name) {
			values[path] = target.UID
		}
	}
	return lifecycle.Child{Kind: r.kind, ParentUID: strings.ToLower(state.text(r.parent)), Values: values}
}

func identityOf(child lifecycle.Child) string {
	return child.ParentUID + "/" + child.Kind.NameFor(child.Values)
}

func (r *childResource) nameAttribute() string {
	if len(r.kind.Key) == 0 {
		return ""
	}
	return r.kind.Key[len(r.kind.Key)-1].Name
}

func (r *childResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, state, diags := objectOf(req.Config.Raw), objectOf(req.Plan.Raw), &resp.Diagnostics
	if !r.mustBeOnline(diags) {
		return
	}
	m := &memory{}
	child := r.child(config, m)
	parent, used, err := r.CreateChild(r.during(ctx, "create", state, diags), child, state.flagOr(adoptExisting, false))
	if r.failed(diags, err, r.fields, r.nameAttribute()) {
		return
	}
	child.Values = used
	live := maps.Clone(used)
	found, _ := child.In(parent)
	maps.Copy(live, found)
	generated := slices.DeleteFunc(slices.Clone(r.fields), func(f field) bool { return !f.Generate || f.in(state).IsKnown() })
	r.fields.complete(state, config, live, m)
	for _, f := range generated {
		m.Generated = append(m.Generated, f.Name)
		if text, made := used[f.Path]; made && r.storeSecrets {
			f.setIn(state, f.valueOf(text))
		} else {
			r.readPassword(ctx, state, f.Name, child, parent, diags)
		}
	}
	if r.kind.HasPassword {
		state.setNull(password)
		r.readPassword(ctx, state, password, child, parent, diags)
	}
	state.put(idAttribute, r.kind.ID(child.ParentUID, r.child(state, m).Values))
	resp.State.Raw = state.value()
	setIdentity(resp.Identity, identityOf(child))
	m.store(ctx, resp.Private, r.kind.Additions, diags)
}

// readPassword fills an attribute from the parent's vault. If that fails, the value that state has stays.
func (r *childResource) readPassword(ctx context.Context, state object, attribute string, child lifecycle.Child, parent *deck.Instance, diags *diag.Diagnostics) {
	if !r.storeSecrets {
		state.setNull(attribute)
		return
	}
	switch secret, err := r.Password(ctx, parent, r.kind.NameFor(child.Values)); {
	case err != nil:
		diags.AddWarning("Password could not be read", fmt.Sprintf("The password of %s keeps its last value until a refresh succeeds.\n\n%v", child, err))
	case secret != "":
		state.put(attribute, secret)
	case state.get(attribute).IsNull():
		diags.AddWarning("Password is not in the vault", fmt.Sprintf("The vault holds no password for %s, so %s is null. Look for it in the web console.", child, attribute))
	}
}

func (r *childResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, diags := objectOf(req.State.Raw), &resp.Diagnostics
	m := recall(ctx, req.Private, diags)
	child := r.child(state, m)
	setIdentity(resp.Identity, identityOf(child))
	m.checkOverlay(func(name string) bool { return r.kind.Params.Find(name) != nil }, diags)
	if diags.HasError() || !r.online() {
		return
	}
	ctx, cancel := reading(ctx, state)
	defer cancel()
	parent, err := r.Engine.Read(ctx, child.Parent())
	if r.failed(diags, err, nil, "") {
		return
	}
	var found catalog.Values
	visible := true
	if parent != nil {
		found, visible = child.In(parent)
	}
	if visible && found == nil {
		resp.State.RemoveResource(ctx)
		return
	}
	r.noteRefreshed(child.String(), child.String(), m, diags)
	r.ChildRecorded(child)
	r.absorb(ctx, state, child, found, parent, m, diags)
	resp.State.Raw = state.value()
	m.store(ctx, resp.Private, r.kind.Additions, diags)
}

// absorb brings a state up to what the parent shows of a child. State with no id is that of an import.
func (r *childResource) absorb(ctx context.Context, state object, child lifecycle.Child, found catalog.Values, parent *deck.Instance, m *memory, diags *diag.Diagnostics) {
	importing := state.get(idAttribute).IsNull()
	live := maps.Clone(found)
	for _, part := range r.kind.Key {
		// The name matched, if perhaps in another letter case, which is no reason to replace anything.
		if held := child.Values[part.Path]; !importing && part.Matches(strings.ToLower(held), strings.ToLower(live[part.Path])) {
			delete(live, part.Path)
		}
	}
	r.attributes().fillDefaults(state)
	r.refresh(ctx, r.fields, state, live, importing, m, diags)
	if r.kind.HasPassword {
		r.readPassword(ctx, state, password, child, parent, diags)
	}
	for _, f := range r.fields {
		if f.Generate && importing {
			m.Generated = append(m.Generated, f.Name)
		}
		if slices.Contains(m.Generated, f.Name) && (!r.storeSecrets || f.in(state).IsNull()) {
			r.readPassword(ctx, state, f.Name, child, parent, diags)
		}
	}
	if importing {
		m.Imported, m.Foreign = true, true
		state.put(idAttribute, r.kind.ID(child.ParentUID, r.fields.values(state)))
	}
}

func (r *childResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	config, prior, state, diags := objectOf(req.Config.Raw), objectOf(req.State.Raw), objectOf(req.Plan.Raw), &resp.Diagnostics
	m := recall(ctx, req.Private, diags)
	if diags.HasError() || !r.mustBeOnline(diags) {
		return
	}
	child := r.child(state, m)
	for _, f := range r.fields {
		// A secret or a request is taken from the configuration alone, never from state.
		if f.Sensitive() || f.Momentary {
			delete(child.Values, f.Path)
			maps.Copy(child.Values, fields{f}.configured(config, state))
		}
	}
	set := r.fields.toSend(config, state, prior, m)
	maps.DeleteFunc(set, func(path, _ string) bool { return r.kind.Fixed(r.kind.Params.Find(path)) })
	if len(set) > 0 {
		_, err := r.UpdateChild(r.during(ctx, "update", state, diags), child, set)
		if r.failed(diags, err, r.fields, "") {
			return
		}
	}
	m.Imported = false
	m.Generated = slices.DeleteFunc(m.Generated, func(name string) bool { return !config.get(name).IsNull() || !config.get(name+"_wo").IsNull() })
	resp.State.Raw = state.value()
	setIdentity(resp.Identity, identityOf(child))
	m.store(ctx, resp.Private, r.kind.Additions, diags)
}

func (r *childResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state, diags := objectOf(req.State.Raw), &resp.Diagnostics
	m := recall(ctx, req.Private, diags)
	if diags.HasError() || !r.mustBeOnline(diags) {
		return
	}
	r.failed(diags, r.DestroyChild(r.during(ctx, "delete", state, diags), lifecycle.ChildRemoval{
		Child: r.child(state, m), Policy: r.policy(state), Strict: !state.flagOr(skipMissingOnDelete, true), OwnedSince: m.OwnedSince,
	}), nil, "")
}

func (r *childResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	diags := &resp.Diagnostics
	if !r.mustBeOnline(diags) {
		return
	}
	parentName, name, _ := strings.Cut(importID(req), "/")
	key, wellFormed := r.kind.ParseName(name)
	if !wellFormed || parentName == "" {
		diags.AddError("Invalid import ID", fmt.Sprintf("Write it as PARENT/%s, where PARENT is the UUID or the name of the %s instance.",
			r.kind.NameForm(), r.kind.Service.Name))
		return
	}
	parent, err := r.Find(ctx, r.kind.Service, parentName)
	if err == nil {
		key, err = r.Resolve(ctx, r.kind.Params, key)
	}
	if r.failed(diags, err, nil, "") {
		return
	}
	child := lifecycle.Child{Kind: r.kind, ParentUID: parent.UID, Values: key}
	if found, visible := child.In(parent); !visible {
		diags.AddWarning("Import cannot be checked", fmt.Sprintf("The instance does not show whether %s exists, or its values. "+
			"The first apply records those of the configuration.", child))
	} else if found == nil {
		diags.AddError("Nothing to import", fmt.Sprintf("The instance %s has no %s %q. Check the name.", parent.Describe(), r.kind.Name, name))
		return
	}
	resp.State.Raw = r.named(objectOf(resp.State.Raw), child).value()
	setIdentity(resp.Identity, identityOf(child))
}

// named writes into an empty state what finds a child.
func (r *childResource) named(state object, child lifecycle.Child) object {
	state.put(r.parent, child.ParentUID)
	for _, f := range fieldsOf(r.kind.Key) {
		f.setIn(state, f.valueOf(child.Values[f.Path]))
	}
	return state
}
