package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/yamlfile"
)

type checker struct{ faults []yamlfile.Fault }

// addf blames a key of a map, or else the map.
func (c *checker) addf(in *yamlfile.Node, key, format string, args ...any) {
	at := in.Pos
	if entry := in.Entry(key); entry != nil {
		at = entry.Pos
	}
	c.faults = append(c.faults, yamlfile.Fault{Pos: at, Cause: fmt.Sprintf(format, args...)})
}

// items returns the entries of a list as Decode counts them.
func items(list *yamlfile.Node) []*yamlfile.Node {
	if list == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(list.Items), (*yamlfile.Node).IsNull)
}

func entries(in *yamlfile.Node) []yamlfile.Entry {
	if in == nil {
		return nil
	}
	return in.Entries
}

func (f *File) eachType(visit func(name string, t Type, node *yamlfile.Node)) {
	for section, types := range map[string]map[string]Type{"parents": f.Parents, "types": f.Types} {
		for name, t := range types {
			visit(name, t, f.root.Get(section).Get(name))
		}
	}
}

// complete gives each find its parent and its place, and returns the faults that show without the provider.
func (f *File) complete() []yamlfile.Fault {
	var c checker
	if f.root.IsNull() {
		c.addf(f.root, "", "the recipe is empty; it needs types, each with a find")
	}
	c.rules(f.Rules, f.root)
	for i, node := range items(f.root.Get("rewrites")) {
		if f.Rewrites[i].From == nil || len(f.Rewrites[i].To) == 0 {
			c.addf(node, "", "a rewrite needs from and to")
		}
	}
	f.eachType(func(name string, t Type, node *yamlfile.Node) {
		c.rules(t.Rules, node)
		c.patterns(node, "instead")
		for i, entry := range items(node.Get("find")) {
			find := &t.Find[i]
			find.Parent, find.At = cmp.Or(find.Parent, t.Parent), entry.Pos
			c.find(*find, entry)
		}
		if f.descendsFrom(name, name, map[string]bool{}) {
			c.addf(node, "parent", "%s is the parent of its own parent", name)
		}
		if t.Parent == name && !slices.ContainsFunc(t.Find, func(find Find) bool { return find.Parent != name }) {
			c.addf(node, "parent", "%s is its own parent; name that in one find, and start from another", name)
		}
	})
	return c.faults
}

func (f *File) descendsFrom(name, ancestor string, seen map[string]bool) bool {
	if seen[name] {
		return false
	}
	seen[name] = true
	parents := []string{f.Types[name].Parent, f.Parents[name].Parent}
	for _, find := range slices.Concat(f.Types[name].Find, f.Parents[name].Find) {
		parents = append(parents, find.Parent)
	}
	return slices.ContainsFunc(parents, func(parent string) bool {
		return parent != "" && parent != name && (parent == ancestor || f.descendsFrom(parent, ancestor, seen))
	})
}

func (c *checker) rules(rules Rules, node *yamlfile.Node) {
	c.patterns(node, "omit_if")
	for i, entry := range items(node.Get("skip")) {
		c.patterns(entry, "when", "unless")
		switch rule := rules.Skip[i]; {
		case rule.Reason == "":
			c.addf(entry, "", "a skip rule needs a reason")
		case (rule.PartOf == "") != (len(rule.Same) == 0):
			c.addf(entry, "", "part_of and same go together")
		case len(rule.Paths())+len(rule.Same) == 0:
			c.addf(entry, "", "a skip rule needs when, unless or part_of")
		}
	}
	for i, entry := range items(node.Get("notes")) {
		c.patterns(entry, "when", "unless")
		if rules.Notes[i].Reason == "" {
			c.addf(entry, "", "a note needs a reason")
		}
	}
	for key := range rules.References {
		if !referenceKey.MatchString(key) {
			c.addf(node.Get("references"), key, `write an argument's dotted name, or "NAME if SIBLING=VALUE"`)
		}
	}
}

func (c *checker) patterns(node *yamlfile.Node, keys ...string) {
	for _, key := range keys {
		for _, entry := range entries(node.Get(key)) {
			if entry.Value.IsNull() {
				c.addf(node.Get(key), entry.Name, "%s needs a regular expression; ^$ matches a missing value", entry.Name)
			}
		}
	}
}

// keysOfSources maps the keys that only some sources take to those.
var keysOfSources = map[string][]string{
	"with": {"data"}, "env": {"command"}, "headers": {"get"}, "paging": {"command", "get"}, "rows": {"data", "command", "get"},
}

func (c *checker) find(find Find, node *yamlfile.Node) {
	given := map[string]bool{"data": find.Data != "", "command": len(find.Command) > 0, "get": find.Get != "", "probe": find.Probe}
	sources := collect.Filter([]string{"data", "command", "get", "probe"}, func(key string) bool { return given[key] })
	if len(sources) != 1 {
		c.addf(node, "", "a find needs exactly one of data, command, get and probe")
		return
	}
	for key, takers := range keysOfSources {
		if node.Get(key) != nil && !slices.Contains(takers, sources[0]) {
			c.addf(node, key, "%s goes with %s, not with %s", key, strings.Join(takers, " or "), sources[0])
		}
	}
	if find.ID == "" {
		c.addf(node, "id", `a find needs id, the template of the import ID, such as "{row}"`)
	}
	if find.Data != "" && find.Rows == "" {
		c.addf(node, "data", "data needs rows, the attribute that holds the list")
	}
	if find.Get != "" && !strings.HasPrefix(find.Get, "{") && !strings.HasPrefix(find.Get, "http://") && !strings.HasPrefix(find.Get, "https://") {
		c.addf(node, "get", "get needs a URL that begins with https:// or http://")
	}
	if len(find.Command) > 0 && slices.ContainsFunc(Paths(find.Command[0]), func(path string) bool { return Root(path) != "env" }) {
		c.addf(node, "command", "the program's name may take only {env.NAME}")
	}
	p := find.Paging
	ways := collect.Filter([]string{p.Next, p.Cursor, p.Page, p.Offset}, func(way string) bool { return way != "" })
	if node.Get("paging") != nil && (len(ways) != 1 || (p.Cursor == "") != (p.Param == "")) {
		c.addf(node, "paging", "paging takes one of next, page, offset, and cursor with param")
	}
	if node.Get("paging") != nil && len(find.Command) > 0 && p.Cursor == "" {
		c.addf(node, "paging", "a command pages only by cursor, with its flag in param")
	}
	c.patterns(node, "when", "unless")
	c.placeholders(find, node)
}

func (c *checker) placeholders(find Find, node *yamlfile.Node) {
	always := []string{"parent", "env", "provider"}
	early := slices.Concat(always, find.BeforeRows().groups())
	if !find.Probe {
		always = append(always, "row", "key")
	}
	check := func(in *yamlfile.Node, key, path string, known []string) {
		switch root := Root(path); {
		case root == "parent" && find.Parent == "":
			c.addf(in, key, "%s needs a parent: name its type with the key parent", path)
		case !slices.Contains(known, root):
			c.addf(in, key, "%s is not known here%s", path, suggest.Hint(root, known))
		case path == "parent" || path == "env" || path == "provider":
			c.addf(in, key, "%s needs a name after a dot, as in parent.id, env.HOME or provider.region", path)
		}
	}
	var walk func(in *yamlfile.Node, known []string)
	walk = func(in *yamlfile.Node, known []string) {
		if in == nil {
			return
		}
		for _, path := range Paths(in.Text) {
			check(in, "", path, known)
		}
		for _, item := range in.Items {
			walk(item, known)
		}
		for _, entry := range in.Entries {
			walk(entry.Value, known)
		}
	}
	for _, key := range []string{"with", "command", "env", "get", "headers"} {
		walk(node.Get(key), early)
	}
	walk(node.Get("id"), slices.Concat(always, find.groups()))
	for _, key := range []string{"when", "unless"} {
		for _, entry := range entries(node.Get(key)) {
			check(node.Get(key), entry.Name, entry.Name, always)
		}
	}
}
