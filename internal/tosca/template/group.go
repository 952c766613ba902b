package template

import (
	"strings"

	"terraform.local/nubes/internal/tosca/graph"
	"terraform.local/nubes/internal/yamlfile"
)

// Group is a group or a policy.
type Group struct {
	Name string
	Pos  yamlfile.Pos
	Type *Type
	Assignments
	// Members names node templates; the groups that a policy targets are written out.
	Members []string
}

var groupKeys = map[Kind]keySet{
	GroupType:  keys("type description metadata properties attributes members", "interfaces", ""),
	PolicyType: keys("type description metadata properties targets triggers", "attributes", ""),
}

// groups reads each group after those that it has among its members.
func (f *File) groups(t *Topology, n *yamlfile.Node) {
	var names []string
	entries := map[string]yamlfile.Entry{}
	for _, e := range f.entries(n, "groups") {
		names, entries[e.Name] = append(names, e.Name), e
	}
	names, cycle := graph.Sort(names, func(name string) (inner []string) {
		for _, member := range copyOf(entries[name].Value.Get("members")).Items {
			_, isNode := t.nodes[member.Text]
			if _, isGroup := entries[member.Text]; isGroup && !isNode {
				inner = append(inner, member.Text)
			}
		}
		return inner
	})
	if cycle != nil {
		f.errorf(entries[cycle[0]].Pos, "groups are members of each other in a cycle: %s", strings.Join(cycle, " -> "))
	}
	for _, name := range names {
		t.groups[name] = nil
	}
	for _, name := range names {
		if t.groups[name] = f.group(t, entries[name], GroupType, "members"); t.groups[name] != nil {
			t.Groups = append(t.Groups, t.groups[name])
		}
	}
}

func (f *File) group(t *Topology, e yamlfile.Entry, kind Kind, membersKey string) *Group {
	what := strings.TrimSuffix(kind.String(), " type")
	f.object(e.Value, what+" "+e.Name, f.keys(groupKeys[kind])...)
	g := &Group{Name: e.Name, Pos: e.Pos, Type: f.resolve(kind, f.require(e.Value, "type", what, e))}
	if g.Type == nil {
		return nil
	}
	g.Assignments = f.assigned(e.Value, g.Type.Properties, g.Type.Attributes, g.Type)
	for name, at := range f.triggers(e.Value.Get("triggers"), g.Type.triggers) {
		f.problems.Warnf(at, "trigger %q of policy %q never fires: nothing watches for events", name, e.Name)
	}
	if interfaces := e.Value.Get("interfaces"); !interfaces.IsNull() {
		f.problems.Warnf(interfaces.Pos, "the interfaces of group %q have no effect: give the operations to its members", e.Name)
	}
	listed := map[string]bool{}
	for _, name := range f.names(e.Value.Get(membersKey), membersKey) {
		members, memberType := f.members(t, name)
		if kind == PolicyType && memberType != nil && !memberType.IsAny(g.Type.Valid) {
			f.errorf(name.Pos, "%q is a %s, which %s does not allow among its targets", name.Text, memberType.Name, g.Type.Name)
		}
		for _, member := range members {
			if n := t.nodes[member]; kind == GroupType && !n.Type.IsAny(g.Type.Valid) {
				f.errorf(name.Pos, "%q is a %s, which %s does not allow among its members", member, n.Type.Name, g.Type.Name)
			}
			if !listed[member] {
				g.Members, listed[member] = append(g.Members, member), true
			}
		}
	}
	return g
}

// members returns the node templates that the name of one, or of a group, stands for, and the type of what was named.
func (f *File) members(t *Topology, name *yamlfile.Node) ([]string, *Type) {
	n, isNode := t.nodes[name.Text]
	g, isGroup := t.groups[name.Text]
	switch {
	case n != nil:
		return []string{n.Name}, n.Type
	case g != nil:
		return g.Members, g.Type
	case !isNode && !isGroup:
		f.errorf(name.Pos, "unknown node template or group %q%s", name.Text, Hint(name.Text, t.nodes))
	}
	return nil, nil
}

// triggers returns where each trigger is defined. Nothing raises events, so it keeps no more of them.
func (f *File) triggers(n *yamlfile.Node, inherited map[string]yamlfile.Pos) map[string]yamlfile.Pos {
	all := extended(inherited)
	for _, e := range f.section(n, "triggers") {
		_, redefined := all[e.Name]
		all[e.Name] = e.Pos
		if !f.isV2() {
			continue
		}
		if redefined {
			f.errorf(e.Pos, "trigger %q is inherited, and cannot be changed", e.Name)
		}
		f.object(e.Value, "trigger "+e.Name, "event", "condition", "action")
		f.text(f.require(e.Value, "event", "trigger", e), "event")
		f.conditions(e.Value.Get("condition"), "condition")
		for _, a := range f.sequence(f.require(e.Value, "action", "trigger", e), "action") {
			f.activity(a)
		}
	}
	return all
}
