package lifecycle

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"regexp"
	"slices"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/secret"
)

// The platform has no code for these two failures, only words.
var (
	saysExists   = regexp.MustCompile(`(?i)already exist|уже существ`)
	saysNotFound = regexp.MustCompile(`(?i)not found|does not exist|не найден|не существ`)
)

// childCreation is one call of CreateChild.
type childCreation struct {
	*Engine
	Child
	adopt  bool
	record *record
}

// CreateChild makes a subresource, finishes the one that an interrupted run began, or adopts one.
// It returns the parent, and the values that were used: references resolved, and any generated value or given name added.
// Call ChildRecorded once the child is safely in the caller's own records.
func (e *Engine) CreateChild(ctx context.Context, child Child, adopt bool) (parent *deck.Instance, used catalog.Values, err error) {
	e.client.Secrets.Add(child.Kind.Params.Secrets(child.Values)...)
	if child.Values, err = e.Resolve(ctx, child.Kind.Params, child.Values); err != nil {
		return nil, nil, err
	}
	done, err := e.takeTurn(ctx, child.ParentUID)
	if err != nil {
		return nil, nil, err
	}
	defer done()
	for _, part := range child.Kind.Key {
		if _, given := child.Values[part.Path]; !given && part.Default != "" {
			child.Values[part.Path] = part.Default
		}
	}
	c := &childCreation{Engine: e, Child: child, adopt: adopt}
	release := func(bool) { c.record.unlock() }
	nameless := child.Kind.NameFor(child.Values) == ""
	if nameless {
		c.record, err = e.awaitRecord(ctx, child.key())
	} else {
		c.record, release, err = e.claim(child.key(), child.String())
	}
	if err != nil {
		return nil, nil, err
	}
	defer func() { release(err == nil) }()
	if parent, err = c.create(ctx); err != nil {
		return nil, nil, err
	}
	for _, part := range child.parts() {
		e.held.Store(part.key(), true)
		if adopt && !nameless {
			if err := e.journal.Save(adoptionKey(part.key()), Entry{AdoptedAt: time.Now().UTC()}); err != nil {
				return nil, nil, journalError(err)
			}
		}
	}
	// With no name, the entry would be taken for that of the next resource of the type.
	if nameless {
		return parent, c.Values, c.record.drop()
	}
	return parent, c.Values, c.record.finish(ctx, child.String())
}

// ChildStage says how far an earlier create of a subresource has come.
func (e *Engine) ChildStage(child Child) Stage { return e.stage(child.key()) }

// ChildRecorded says that a subresource is in the caller's own records, so that the journal can forget how it was made.
func (e *Engine) ChildRecorded(child Child) {
	if child.Kind.NameFor(child.Values) != "" {
		e.forget(child.key(), func(*Entry) bool { return true })
	}
}

func (c *childCreation) create(ctx context.Context) (*deck.Instance, error) {
	given := maps.Clone(c.Values)
	for _, param := range c.Kind.Params {
		if _, set := given[param.Path]; param.Generate && !set {
			given[param.Path] = rand.Text()
		}
	}
	j := &job{Engine: c.Engine, target: c.Parent(), operation: c.Kind.Create, record: c.record, shows: c.shows}
	j.prepare = func(parent *deck.Instance) (*request, error) { return c.prepare(ctx, parent, given) }
	if c.Kind.NameFor(c.Values) == "" && !c.Kind.NamedByPlatform() {
		j.filled = c.takeNameFromForm
		earlier, _ := c.Kind.ParseName(c.record.Made)
		maps.Copy(c.Values, earlier)
	}
	err := j.run(ctx)
	tried := j.earlier != nil && !metAnother(j.earlier)
	// Where the parent does not show its children, or another client was quicker, only the failure tells that this one exists.
	if errors.Is(err, errFailed) && saysExists.MatchString(err.Error()) && c.shows(j.instance) != missing {
		if !tried && !c.adopt {
			return nil, errors.Join(c.record.drop(), c.exists())
		}
		j.ran, err = false, nil
	}
	if err != nil {
		return nil, err
	}
	if c.Kind.NamedByPlatform() {
		if name := c.newName(j.instance); name != "" {
			c.Values[c.Kind.Key[0].Path] = name
		}
		return j.instance, nil
	}
	if j.ran {
		maps.Copy(c.Values, given)
		return j.instance, nil
	}
	if !tried {
		warn(ctx, "Existing object was adopted", "Found %s, which is now managed here.", c.Child)
	}
	return c.agree(ctx, j.instance)
}

// takeNameFromForm notes the name of a child for which the user gave none, and the live form did.
func (c *childCreation) takeNameFromForm(assignments []assignment) error {
	for _, a := range assignments {
		if c.Kind.Key.Find(a.field.Code) != nil {
			c.Values[a.field.Code] = a.value
		}
	}
	c.record.Made = c.Kind.NameFor(c.Values)
	return c.record.save()
}

func (c *childCreation) prepare(ctx context.Context, parent *deck.Instance, given catalog.Values) (*request, error) {
	if c.Kind.NamedByPlatform() {
		c.record.Names = c.names(parent)
	}
	if found, _ := c.In(parent); found != nil {
		if !c.adopt {
			return nil, c.exists()
		}
		absent, some := c.only(func(part Child) bool {
			found, _ := part.In(parent)
			return found == nil
		})
		if !some {
			return nil, nil
		}
		given = maps.Clone(given)
		maps.Copy(given, absent.Values)
	}
	progress(ctx, "creating %s", c.Child)
	return &request{set: takenBy(c.Kind.Create, given)}, nil
}

func (c *childCreation) exists() error {
	return fail("Object already exists", "Found that %s already exists. Choose another name for a new one, "+
		"or set adopt_existing_on_create = true on this resource to take it over.", c.Child).at(NameParam)
}

func (c *childCreation) shows(parent *deck.Instance) effect {
	if parent == nil {
		return missing
	}
	if c.Kind.NamedByPlatform() {
		// The platform may list its own objects late or never.
		if c.newName(parent) == "" {
			return cannotTell
		}
		return present
	}
	found, visible := c.In(parent)
	if !visible {
		return cannotTell
	}
	return effectIf(found != nil && !slices.ContainsFunc(c.Kind.Key, func(part *catalog.Param) bool {
		return part.Repeated && len(part.Items(found[part.Path])) < len(part.Items(c.Values[part.Path]))
	}))
}

func (c *childCreation) names(parent *deck.Instance) (names []string) {
	children, _ := Children(c.Kind, parent)
	for _, values := range children {
		names = append(names, c.Kind.NameFor(values))
	}
	return names
}

// newName is the one name that the parent has gained, or "".
func (c *childCreation) newName(parent *deck.Instance) string {
	gained := slices.DeleteFunc(c.names(parent), func(name string) bool { return slices.Contains(c.record.Names, name) })
	if len(gained) != 1 {
		return ""
	}
	return gained[0]
}

// agree brings a child that this run did not make to the desired values.
func (c *childCreation) agree(ctx context.Context, parent *deck.Instance) (*deck.Instance, error) {
	found, _ := c.In(parent)
	set := catalog.Values{}
	for _, param := range c.Kind.Params {
		want, given := c.Values[param.Path]
		have, shown := found[param.Path]
		if given && param.Generate {
			have, _ = c.Password(ctx, parent, c.Kind.NameFor(c.Values)) // one that cannot be read is not shown
			shown = have != ""
		}
		switch {
		case !given, slices.Contains(c.Kind.Key, param), shown && param.Matches(want, have):
		case !c.Kind.Fixed(param):
			set[param.Path] = want
		case shown && param.Sensitive():
			have = secret.Redacted
			fallthrough
		case shown:
			return nil, fail("Existing object differs", "Found that %s already exists, with %s = %s, which cannot be changed. "+
				"Make the configuration agree with it, or choose another name.", c.Child, param.Name, have).at(param.Path)
		default:
			warnUnchecked(ctx, param.Name, c.String())
		}
	}
	return c.updateChild(ctx, c.Child, set, parent)
}
