package export

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/hashicorp/go-version"

	"terraform.local/nubes/internal/scan"
	"terraform.local/nubes/internal/scan/emit"
)

const nubesProvider = "nubes"

// provider is the configuration of a provider through which an object was made.
type provider struct {
	source, alias string
	// version is nil if any will do.
	version *version.Version
	// settings are as --config of a scan takes them.
	settings map[string]string
}

func (p provider) name() string { return path.Base(p.source) }

func (p provider) config() (pairs []string) {
	for _, key := range slices.Sorted(maps.Keys(p.settings)) {
		pairs = append(pairs, key+"="+p.settings[key])
	}
	return pairs
}

// targetsOf returns a target for each provider and its settings. Modules that agree on those share one, and the first
// of each provider is its default.
func targetsOf(objects []*object) []scan.Target {
	// One configuration has one version of a provider, and a newer one reads what an older one made.
	newest, sources := map[string]*version.Version{}, map[string]string{}
	for _, o := range objects {
		name, v := o.provider.name(), o.provider.version
		if v != nil && (newest[name] == nil || v.GreaterThan(newest[name])) {
			newest[name] = v
		}
		sources[name] = cmp.Or(sources[name], o.provider.source)
	}
	var targets []scan.Target
	for _, o := range objects {
		name, config := o.provider.name(), o.provider.config()
		i := slices.IndexFunc(targets, func(t scan.Target) bool { return t.Provider == sources[name] && slices.Equal(t.Config, config) })
		if i < 0 {
			target := scan.Target{Provider: sources[name], Config: config}
			if v := newest[name]; v != nil {
				target.Version = v.Original()
			}
			target.Alias = freeAlias(targets, target.Provider, cmp.Or(o.provider.alias, outerName(o.node)))
			i, targets = len(targets), append(targets, target)
		}
		targets[i].Objects = append(targets[i].Objects, o.Known)
	}
	return targets
}

func freeAlias(targets []scan.Target, source, wanted string) string {
	base := emit.SnakeCase(wanted)
	if base == "" || base[0] <= '9' {
		base = emit.SnakeCase("node " + wanted)
	}
	alias := ""
	for n := 1; slices.ContainsFunc(targets, func(t scan.Target) bool { return t.Provider == source && t.Alias == alias }); n++ {
		alias = base
		if n > 1 {
			alias += "_" + strconv.Itoa(n)
		}
	}
	return alias
}
