// Package keycheck finds unknown keys in the objects that a configuration gives to nested attributes.
// Both CLIs drop such keys before the provider sees the value, so only the files can tell.
// It passes over whatever it cannot read: it may miss a key, but reports none that is sound.
package keycheck

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tfcli"
	"terraform.local/nubes/internal/tffile"
)

// SkipVariable is the environment variable that turns the check off.
const SkipVariable = "NUBES_SKIP_KEY_CHECK"

// Finding is a key that an attribute does not have.
type Finding struct {
	// File is relative to the root module.
	File string
	Line int
	// Address is that of the resource or action, with its modules.
	Address, Attribute, Key string
	// Suggestion is the key that was probably meant, if there is one. Known lists all that the attribute has.
	Suggestion string
	Known      []string
}

// String is a message for the user.
func (f Finding) String() string {
	remedy := "Remove it, or use one of: " + strings.Join(f.Known, ", ") + "."
	if f.Suggestion != "" {
		remedy = fmt.Sprintf("Did you mean %q?", f.Suggestion)
	} else if isWriteOnlyForm(f.Key, f.Known) {
		remedy = fmt.Sprintf("A write-only form stands beside the object, as %s_%s.", f.Attribute, f.Key)
	}
	return fmt.Sprintf("%s:%d: %s of %s has no key %q, so its value would be dropped. %s", f.File, f.Line, f.Attribute, f.Address, f.Key, remedy)
}

// Check reads the root module in a folder and the modules that it calls. Findings are in order of place, one for each.
func Check(dir string, types *catalog.Catalog) []Finding {
	if os.Getenv(SkipVariable) != "" {
		return nil
	}
	c := &checker{loader: newLoader(dir), types: types, found: map[string][]Finding{}}
	c.walk(&scope{module: c.module(".")})
	// A configuration may also use another provider's types of these names, whose keys we do not know.
	source := tfcli.ProviderSource
	if len(c.found) == 1 {
		source = slices.Collect(maps.Keys(c.found))[0]
	}
	byPlace := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Key, b.Key))
	}
	found := c.found[source]
	slices.SortStableFunc(found, byPlace)
	return slices.CompactFunc(found, func(a, b Finding) bool { return byPlace(a, b) == 0 })
}

// Calls of modules can multiply at each level, so the walk ends after this many.
const maxCalls = 10_000

type checker struct {
	*loader
	types *catalog.Catalog
	// found has an entry for the source of each provider that has a type with our prefix.
	found map[string][]Finding
	calls int
}

func (c *checker) walk(s *scope) {
	for _, address := range slices.Sorted(maps.Keys(s.objects)) {
		c.check(s, address, s.objects[address])
	}
	for _, name := range slices.Sorted(maps.Keys(s.calls)) {
		child := &scope{caller: s, arguments: s.calls[name], key: strings.TrimPrefix(s.key+"."+name, "."), prefix: s.prefix + "module." + name + "."}
		dir, installed := c.folderOf(s.dir, child.key, tffile.TextOf(child.arguments["source"]))
		c.calls++
		if installed && c.calls <= maxCalls && !s.inside(dir) {
			child.module = c.module(dir)
			c.walk(child)
		}
	}
}

func (c *checker) check(s *scope, address string, o *object) {
	source := s.providerOf(o)
	found := c.found[source]
	for _, param := range c.paramsOf(o) {
		given := o.attributes[param.Name]
		if param.Kind != catalog.Object || given == nil {
			continue
		}
		var known []string
		for _, member := range param.Members {
			known = append(known, member.Name)
		}
		t := &tracer{seen: map[visit]bool{}}
		t.trace(given.Expr, place{scope: s, forEach: o.attributes["for_each"]}, nil)
		for _, literal := range t.literals {
			for _, finding := range c.strayKeys(literal, known) {
				finding.Address, finding.Attribute, finding.Known = s.prefix+address, param.Name, known
				found = append(found, finding)
			}
		}
	}
	c.found[source] = found
}

func (c *checker) paramsOf(o *object) catalog.Params {
	if !o.isAction {
		if t := c.types.ResourceType(o.typeName); t != nil {
			return t.Params
		}
		return nil
	}
	for _, service := range c.types.Services {
		if name, found := strings.CutPrefix(o.typeName, catalog.TypePrefix+service.Name+"_"); found && service.Can(name) {
			return service.Operation(name).Params
		}
	}
	return nil
}

// strayKeys finds the keys of a literal that are not known. One that is written elsewhere may serve other purposes
// too, so there only a misspelling counts.
func (c *checker) strayKeys(literal literal, known []string) (found []Finding) {
	absent := slices.DeleteFunc(slices.Clone(known), func(name string) bool { _, has := literal.keys[name]; return has })
	for key, at := range literal.keys {
		if slices.Contains(known, key) {
			continue
		}
		meant := suggest.Nearest(catalog.SnakeCase(key), absent)
		if isWriteOnlyForm(key, known) {
			// Suggesting the plain key would put the secret into state.
			meant = ""
		}
		if literal.inPlace || meant != "" && !c.isMemberName(key) {
			found = append(found, Finding{File: at.Filename, Line: at.Start.Line, Key: key, Suggestion: meant})
		}
	}
	return found
}

func isWriteOnlyForm(key string, known []string) bool {
	member, found := strings.CutSuffix(strings.TrimSuffix(key, "_version"), "_wo")
	return found && slices.Contains(known, member)
}

func (c *checker) isMemberName(key string) bool {
	return slices.ContainsFunc(c.types.ResourceTypes(), func(t *catalog.ResourceType) bool {
		return slices.ContainsFunc(t.Params.Leaves(), func(leaf *catalog.Param) bool { return leaf.Name == key })
	})
}

// scope is one call of a module.
type scope struct {
	*module
	// caller is nil for the root module.
	caller    *scope
	arguments hcl.Attributes
	// key names the call as modules.json does, and prefix starts the addresses in it.
	key, prefix string
}

func (s *scope) inside(dir string) bool { return s != nil && (s.dir == dir || s.caller.inside(dir)) }
