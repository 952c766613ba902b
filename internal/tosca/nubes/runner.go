package nubes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
	"terraform.local/nubes/internal/tosca/runner"
)

// Runner manages instances, subresources and settings with the engine of the Terraform provider.
type Runner struct {
	journalDir string
	connect    func() (*cloud, error)
}

type cloud struct {
	*lifecycle.Engine
	services *catalog.Catalog
	left     leftovers
}

// NewRunner returns a runner that keeps its journal in dir. It connects when it is first used.
func NewRunner(dir string, config deck.Config) *Runner {
	journalDir := filepath.Join(dir, "journal")
	return &Runner{journalDir, sync.OnceValues(func() (*cloud, error) {
		services, err := catalog.FromEnv()
		if err != nil {
			return nil, err
		}
		client, err := deck.New(config)
		if err != nil {
			return nil, err
		}
		journal := lifecycle.FileJournal{Dir: journalDir, Endpoint: client.Endpoint(), Workspace: "tosca"}
		return &cloud{lifecycle.New(client, services, journal), services, leftovers(filepath.Join(dir, "left"))}, nil
	})}
}

// task is one job on its way.
type task struct {
	*cloud
	*request
	job   runner.Job
	owned *record
}

func (r *Runner) begin(ctx context.Context, job runner.Job) (context.Context, *task, error) {
	c, err := r.connect()
	if err != nil {
		return nil, nil, err
	}
	t := &task{cloud: c, job: job}
	if t.owned, err = readRecord(job.Dir); err != nil {
		return nil, nil, err
	}
	ctx = lifecycle.WithOptions(ctx, lifecycle.Options{
		Progress: func(message string) { fmt.Fprintln(job.Log, message) },
		Warn:     func(summary, detail string) { job.Warn(summary + ". " + detail) },
	})
	if t.request, err = readRequest(c.services, job); err != nil {
		return nil, t, err
	}
	// Another cloud would say that the instance is gone, and the record of it would be dropped.
	if t.owned.UID != "" && t.owned.Endpoint != c.Client().Endpoint() {
		if instance, err := c.Read(ctx, t.target()); err != nil || instance == nil {
			return nil, nil, errors.Join(fmt.Errorf("the node was deployed at %s; set NUBES_API_ENDPOINT to that", t.owned.Endpoint), err)
		}
	}
	return ctx, t, nil
}

func (t *task) target() lifecycle.Target {
	return lifecycle.Target{Service: t.Service, UID: t.owned.UID}
}

func (t *task) own(uid string, values catalog.Values) error {
	t.owned = &record{Endpoint: t.Client().Endpoint(), UID: uid, Name: t.name, Values: values}
	return t.owned.write(t.job.Dir)
}

// Run implements runner.Runner.
func (r *Runner) Run(ctx context.Context, job runner.Job) (map[string]any, error) {
	ctx, t, err := r.begin(ctx, job)
	if err != nil {
		return nil, err
	}
	if err := t.check(job, t.owned); err != nil {
		return nil, err
	}
	if t.values, err = t.Resolve(ctx, t.Params, t.values); err != nil {
		return nil, err
	}
	if t.Parent == "" {
		return t.applyInstance(ctx)
	}
	parent, err := t.Find(ctx, t.Service, t.name)
	if err != nil {
		return nil, err
	}
	if t.owned.UID != "" && t.owned.UID != parent.UID {
		return nil, cannotChange(t.Parent)
	}
	if t.subresource != nil {
		return t.applyChild(ctx, parent)
	}
	if err := t.own(parent.UID, t.values); err != nil {
		return nil, err
	}
	return map[string]any{"id": parent.UID}, t.Set(ctx, t.setting, parent.UID, t.values[t.setting.Param.Path])
}

func cannotChange(name string) error {
	return fmt.Errorf("%s is fixed at create; restore its value, or give the node another name to have a new one made", name)
}

// changes returns the values that are new since the last apply. The cloud shows those that were never set.
func (t *task) changes(fixed func(*catalog.Param) bool, live catalog.Values) (catalog.Values, error) {
	set := catalog.Values{}
	for _, path := range slices.Sorted(maps.Keys(t.values)) {
		p, want := t.Params.Find(path), t.values[path]
		have, applied := t.owned.Values[path]
		if !applied {
			have, applied = live[path]
		}
		if applied && p.Matches(want, have) && p.Matches(have, want) {
			continue
		}
		if fixed(p) && !p.Matches(want, have) {
			return nil, cannotChange(t.Params.Label(path))
		} else if !fixed(p) {
			set[path] = want
		}
	}
	return set, nil
}

func (t *task) applyInstance(ctx context.Context) (map[string]any, error) {
	t.values = t.only(t.Service.Params)
	instance, err := t.ownInstance(ctx)
	if err == nil && instance != nil {
		instance, err = t.updateInstance(ctx, instance)
	} else if err == nil {
		instance, err = t.Create(ctx, lifecycle.Desired{Service: t.Service, Name: t.name, Values: t.values, Adopt: t.adopt})
		if err != nil && strings.Contains(err.Error(), lifecycle.WaysOut) {
			err = fmt.Errorf("%w With a built-in template, rename the node, or give --input adopt_existing_on_create=true", err)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := t.own(instance.UID, t.values); err != nil {
		return nil, err
	}
	t.Recorded(t.target(), t.name)
	if err := t.left.drop(instance.UID); err != nil {
		return nil, err
	}
	secrets, err := t.Secrets(ctx, instance)
	if err != nil {
		t.job.Warn("the secrets could not be read: " + err.Error())
	}
	vault, out := map[string]any{}, map[string]any{}
	for name, secret := range secrets {
		vault[name] = secret
		for _, text := range t.SecretsIn(name, secret) {
			t.job.Hide(text)
		}
	}
	maps.Copy(out, instance.Out)
	return map[string]any{"id": instance.UID, "status": instance.Status, "state_out": out, "vault_secrets": vault}, nil
}

// ownInstance returns the instance that the node has, or that undeploy left under its name, or nil.
func (t *task) ownInstance(ctx context.Context) (*deck.Instance, error) {
	if t.owned.UID == "" {
		namesakes, err := t.Named(ctx, t.Service, t.name)
		if err != nil || len(namesakes) != 1 || namesakes[0].Phase == deck.PhaseNotCreated {
			return nil, err
		}
		if t.owned, err = t.left.find(namesakes[0].UID); err != nil || t.owned.UID == "" {
			return nil, err
		}
		// From here on undeploy has something to undo, even if the update fails.
		if err := t.owned.write(t.job.Dir); err != nil {
			return nil, err
		}
	}
	return t.Read(ctx, t.target())
}

func (t *task) updateInstance(ctx context.Context, instance *deck.Instance) (*deck.Instance, error) {
	set, err := t.changes((*catalog.Param).CreateOnly, t.Service.Params.Read(instance.Params))
	if err != nil {
		return nil, err
	}
	change := lifecycle.Change{Set: set, Known: maps.Clone(t.values), Claimed: t.owned.Values, Suspended: new(false)}
	for _, leaf := range t.Service.Params.Leaves() {
		if _, given := t.values[leaf.Path]; !given && leaf.Unreadable && !t.adopt {
			change.Known[leaf.Path] = t.owned.Values[leaf.Path]
		}
	}
	return t.Update(ctx, t.target(), change)
}

func (t *task) child(parentUID string, values catalog.Values) lifecycle.Child {
	return lifecycle.Child{Kind: t.subresource, ParentUID: parentUID, Values: values}
}

func objectName(child lifecycle.Child) string {
	return strings.Join([]string{child.ParentUID, child.Kind.Name, child.Kind.NameFor(child.Values)}, "/")
}

func (t *task) applyChild(ctx context.Context, parent *deck.Instance) (map[string]any, error) {
	child := t.child(parent.UID, t.values)
	left, err := t.left.find(objectName(child))
	if err != nil {
		return nil, err
	}
	if t.owned.UID == "" {
		parent, child.Values, err = t.CreateChild(ctx, child, t.adopt || left.UID != "")
	} else {
		live, _ := t.child(parent.UID, t.owned.Values).In(parent)
		var set catalog.Values
		if set, err = t.changes(t.subresource.Fixed, live); err != nil {
			return nil, err
		}
		child.Values = maps.Clone(t.owned.Values)
		if maps.Copy(child.Values, t.values); len(set) > 0 {
			parent, err = t.UpdateChild(ctx, child, set)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := t.own(parent.UID, child.Values); err != nil {
		return nil, err
	}
	t.ChildRecorded(child)
	if err := t.left.drop(objectName(child)); err != nil {
		return nil, err
	}
	outputs := map[string]any{"id": t.subresource.ID(parent.UID, child.Values)}
	for _, p := range t.Params {
		if secret := child.Values[p.Path]; p.Generate && secret != "" {
			outputs[p.Name] = secret
			t.job.Hide(secret)
		}
	}
	if t.subresource.HasPassword {
		password, err := t.Password(ctx, parent, t.subresource.NameFor(child.Values))
		if err != nil {
			return nil, err
		} else if password != "" {
			outputs["password"] = password
		}
	}
	return outputs, nil
}

// Destroy implements runner.Destroyer. As in the provider, it removes no data unless the node asks for that.
func (r *Runner) Destroy(ctx context.Context, job runner.Job) error {
	_, noJournal := os.Stat(r.journalDir)
	if _, noRecord := os.Stat(recordPath(job.Dir)); errors.Is(noJournal, fs.ErrNotExist) && errors.Is(noRecord, fs.ErrNotExist) {
		return nil // the cloud was never reached, perhaps for want of a token
	}
	ctx, t, err := r.begin(ctx, job)
	switch {
	case err != nil && t != nil && t.owned.UID == "":
		return nil // create failed on the same inputs, before it reached the cloud
	case err != nil:
		return err
	case t.Parent == "":
		return t.destroyInstance(ctx)
	case t.subresource != nil:
		return t.destroyChild(ctx)
	case t.owned.UID == "" || t.policy.Keep:
		return nil
	}
	return t.Unset(ctx, t.setting, t.owned.UID)
}

func (t *task) destroyInstance(ctx context.Context) (err error) {
	if t.owned.UID == "" {
		if t.owned.UID, err = t.Leftover(t.Service, t.name); t.owned.UID == "" {
			return err
		}
		t.owned.Name, t.owned.Endpoint = t.name, t.Client().Endpoint()
	}
	removal := lifecycle.Removal{Target: t.target(), Name: t.name, Policy: t.policy, Values: t.only(t.Service.DeleteParams())}
	if err := t.Destroy(ctx, removal); err != nil {
		return err
	}
	if t.Recorded(t.target(), t.name); t.policy.Delete {
		t.owned.Values = nil // they may hold secrets, and most likely nothing is left
	}
	return t.left.add(t.owned.UID, t.owned)
}

func (t *task) destroyChild(ctx context.Context) error {
	child := t.child(t.owned.UID, t.owned.Values)
	if t.owned.UID == "" {
		// A create that failed is ours to undo only if the journal says that it reached the cloud.
		parent, err := t.Find(ctx, t.Service, t.name)
		if _, unknown := errors.AsType[*lifecycle.Error](err); unknown && !deck.Uncertain(err) {
			return nil
		} else if err != nil {
			return err
		}
		if child = t.child(parent.UID, t.values); t.ChildStage(child) == lifecycle.NotBegun {
			return nil
		}
	}
	if err := t.DestroyChild(ctx, lifecycle.ChildRemoval{Child: child, Policy: t.policy}); err != nil {
		return err
	}
	t.ChildRecorded(child)
	return t.left.add(objectName(child), &record{UID: child.ParentUID})
}
