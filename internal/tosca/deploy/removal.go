package deploy

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"terraform.local/nubes/internal/tosca/graph"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// findRemovals finds the nodes that must go: those that the next model lacks, and those that cannot be changed in place.
func (d *Deployment) findRemovals(next layout) {
	d.removing, d.hostGone = map[string]bool{}, map[string]bool{}
	// actions holds Replace or Gone for each node that will be made anew.
	actions := maps.Clone(d.replaced)
	// replacedInside holds the abstract nodes that have such a one inside.
	hosts, replacedInside := map[hostRef]runner.Action{}, map[string]bool{}
	for _, n := range d.Model.Nodes {
		p, successor := d.Progress[n.ID], next.nodes[n.ID]
		if p == nil && successor != nil {
			continue
		}
		below := runner.Action("")
		for _, r := range n.Relationships {
			if c := (hostRef{r.Target, r.Via}); r.HostedOn || r.BindsTo {
				if _, known := hosts[c]; !known {
					hosts[c] = actions[c.target]
					if hosts[c] == "" && replacedInside[c.abstract()] {
						hosts[c] = d.actionInside(c, actions, next)
					}
				}
				below = worse(below, hosts[c])
			}
		}
		d.removing[n.ID] = below != "" || successor == nil || d.recreated[n.ID] || p.deleting() || d.differs(n, successor.Node)
		d.hostGone[n.ID] = below == runner.Gone
		if d.removing[n.ID] {
			actions[n.ID] = worse(below, runner.Replace)
		}
		replacedInside[n.Parent] = replacedInside[n.Parent] || replacedInside[n.ID] || actions[n.ID] != "" && successor != nil
	}
}

// worse returns Gone before Replace before nothing.
func worse(a, b runner.Action) runner.Action {
	if a == "" || b == runner.Gone {
		return b
	}
	return a
}

// hostRef is a host, or the machine of a port: the node at which the relationship ends, and the abstract one around it.
type hostRef struct{ target, via string }

func (c hostRef) abstract() string { return cmp.Or(c.via, c.target) }

// actionInside says whether an abstract host is replaced or gone because a node of its substitute is. Any of those
// may be the machine, except those that the relationship's target waits for, and those that are hosted themselves.
func (d *Deployment) actionInside(c hostRef, actions map[string]runner.Action, next layout) (action runner.Action) {
	abstract := c.abstract()
	var madeFrom []*model.Node
	for _, n := range d.within(abstract) {
		if actions[n.ID] == "" || next.nodes[n.ID] == nil || isInstanceOf(n.ID, c.target) || d.hostedWithin(n, abstract) {
			continue
		}
		if madeFrom == nil && c.via != "" {
			madeFrom, _ = graph.Sort([]*model.Node{d.nodes[c.target].Node}, d.waitsFor)
		}
		if !slices.Contains(madeFrom, n) {
			action = worse(action, actions[n.ID])
		}
	}
	return action
}

// hostedWithin reports whether a node is hosted on another of the same substitute.
func (l layout) hostedWithin(n *model.Node, abstract string) bool {
	for host := l.nodes[hostOf(n)]; host != nil; host = l.nodes[host.Parent] {
		if host.Parent == abstract {
			return true
		}
	}
	return false
}

func hostOf(n *model.Node) string {
	for _, r := range n.Relationships {
		if r.HostedOn {
			return r.Target
		}
	}
	return ""
}

// differs reports whether an edit to a node that has begun cannot be made in place.
func (d *Deployment) differs(n, successor *model.Node) bool {
	if successor.Type != n.Type || hostOf(n) != "" && hostOf(successor) != hostOf(n) {
		return true
	}
	p, old, next := d.Progress[n.ID], n.Operations[opCreate], successor.Operations[opCreate]
	if p.Origin != nil && isScript(old) && n.Operations[opDelete] != nil && (next == nil || next.Runner != old.Runner) {
		return true
	}
	// The first script of a node is the one that put it where it is.
	for _, name := range []string{opCreate, opConfigure, opStart} {
		if isScript(n.Operations[name]) && p.Steps[name] != "" {
			return d.moves(n.Operations[name], successor.Operations[name]) && p.Steps[name] != begun
		}
	}
	return false
}

// moves reports whether an edit sends an operation to another machine. An address that an operation returns may
// change while the machine stays, so only those that the template states are compared.
func (d *Deployment) moves(old, next *model.Operation) bool {
	if next == nil || old.Host == nil && next.Host == nil {
		return false
	}
	env := environment{State: d.State}
	from, fromErr := env.host(old.Host)
	to, toErr := env.host(next.Host)
	if wasHere, isHere := from == nil && fromErr == nil, to == nil && toErr == nil; wasHere || isHere {
		return wasHere != isHere
	}
	if from == nil || to == nil || slices.ContainsFunc(slices.Concat(old.Host.Addresses, next.Host.Addresses), func(e value.Expr) bool { return !e.Known() }) {
		return false
	}
	if from.Address == "127.0.0.1" && from.Port != to.Port {
		return true
	}
	return !slices.ContainsFunc(old.Host.Addresses, func(a value.Expr) bool {
		return slices.ContainsFunc(next.Host.Addresses, func(b value.Expr) bool { return a.Text() == b.Text() })
	})
}

// checkStaysLocal refuses to move the scripts of a model of format 1 to their hosts. That would replace their nodes,
// though the user may have changed nothing.
func (d *Deployment) checkStaysLocal(next *model.Model) error {
	if !d.Model.Local {
		return nil
	}
	env := environment{State: d.State}
	for _, n := range next.Nodes {
		if p := d.Progress[n.ID]; p == nil || !p.touched() {
			continue
		}
		operations := map[string]*model.Operation{}
		maps.Copy(operations, n.Operations)
		for _, r := range n.Relationships {
			for name, op := range r.Operations {
				operations[r.ID+" "+name] = op
			}
		}
		for _, name := range slices.Sorted(maps.Keys(operations)) {
			if host, err := env.host(operations[name].Host); host != nil || err != nil {
				return fmt.Errorf("%s: %s would run on %s, but an earlier release deployed the node on this machine. To keep it here, give %[3]s "+
					"the address localhost, or the operation \"operation_host: ORCHESTRATOR\". To move it, undeploy first", n.ID, name, operations[name].Host.Node)
			}
		}
	}
	return nil
}

// differs names an input that has another value than at first, of those that are known.
func (o *origin) differs(inputs map[string]any, unknown []string) string {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(inputs)), slices.Sorted(maps.Keys(o.Inputs))) {
		if !slices.Contains(unknown, name) && value.Text(inputs[name]) != value.Text(o.Inputs[name]) {
			return name
		}
	}
	return ""
}

// isInstanceOf reports whether two ids are those of copies of one node.
func isInstanceOf(a, b string) bool {
	return instanceIndex.ReplaceAllString(a, "") == instanceIndex.ReplaceAllString(b, "")
}

var instanceIndex = regexp.MustCompile(`(\[\d+\])+$`)
