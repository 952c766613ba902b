package keycheck

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/tffile"
)

// module is what the check needs of a folder, with its override files applied.
type module struct {
	dir string
	// objects holds the resources and actions that have our prefix, by address.
	objects          map[string]*object
	calls, variables map[string]hcl.Attributes
	locals           hcl.Attributes
	// sources are those of the required providers, by their local names.
	sources map[string]string
}

// object is a resource or an action.
type object struct {
	typeName   string
	isAction   bool
	attributes hcl.Attributes
}

func (l *loader) module(dir string) *module {
	if l.modules[dir] == nil {
		l.modules[dir] = l.load(dir)
	}
	return l.modules[dir]
}

func (l *loader) load(dir string) *module {
	entries, _ := os.ReadDir(l.path(dir))
	primary, overrides := tffile.ModuleFiles(entries, l.isTofu)
	names := slices.Concat(primary, overrides)
	contents, relevant := make([][]byte, len(names)), false
	for i, name := range names {
		contents[i] = l.read(filepath.Join(dir, name))
		relevant = relevant || bytes.Contains(contents[i], []byte(catalog.TypePrefix)) || bytes.Contains(contents[i], []byte("module"))
	}
	if !relevant {
		return &module{dir: dir}
	}
	m := &module{dir, map[string]*object{}, map[string]hcl.Attributes{}, map[string]hcl.Attributes{}, hcl.Attributes{}, map[string]string{}}
	for i, name := range names {
		if body, err := tffile.Parse(filepath.ToSlash(filepath.Join(dir, name)), contents[i]); err == nil && contents[i] != nil {
			m.add(body)
		} else if i >= len(primary) {
			// It may replace anything in the other files.
			return &module{dir: dir}
		}
	}
	return m
}

// overlay lays the attributes of a body over those that are known.
func overlay(known hcl.Attributes, body hcl.Body) hcl.Attributes {
	attributes, _ := body.JustAttributes() // it complains of blocks, and gives the attributes all the same
	joined := hcl.Attributes{}
	maps.Copy(joined, known)
	maps.Copy(joined, attributes)
	return joined
}

func (m *module) add(body hcl.Body) {
	for _, block := range slices.Concat(tffile.Blocks(body, "resource", "type", "name"), tffile.Blocks(body, "action", "type", "name")) {
		if !strings.HasPrefix(block.Labels[0], catalog.TypePrefix) {
			continue
		}
		address := strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")
		o := cmp.Or(m.objects[address], &object{typeName: block.Labels[0], isAction: block.Type == "action"})
		o.attributes, m.objects[address] = overlay(o.attributes, block.Body), o
		if o.isAction {
			for _, config := range tffile.Blocks(block.Body, "config") {
				o.attributes = overlay(o.attributes, config.Body)
			}
		}
	}
	for kind, byName := range map[string]map[string]hcl.Attributes{"module": m.calls, "variable": m.variables} {
		for _, block := range tffile.Blocks(body, kind, "name") {
			byName[block.Labels[0]] = overlay(byName[block.Labels[0]], block.Body)
		}
	}
	for _, block := range tffile.Blocks(body, "locals") {
		attributes, _ := block.Body.JustAttributes()
		maps.Copy(m.locals, attributes)
	}
	maps.Copy(m.sources, tffile.RequiredProviders(body))
}

// providerOf gives the source address of an object's provider, as the module writes it.
func (m *module) providerOf(o *object) string {
	name := strings.TrimSuffix(catalog.TypePrefix, "_")
	if chosen := o.attributes["provider"]; chosen != nil {
		if reference, faults := hcl.AbsTraversalForExpr(chosen.Expr); !faults.HasErrors() {
			name = reference.RootName()
		}
	}
	return cmp.Or(m.sources[name], name)
}
