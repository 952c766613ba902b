package deploy

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"terraform.local/nubes/internal/tosca/graph"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// judge finds the nodes that must go: those that the next model lacks, and those that cannot be changed in place.
func (d *Deployment) judge(next layout) {
	d.doomed, d.orphaned = map[string]bool{}, map[string]bool{}
	// fates holds the nodes that will be other ones afterwards.
	fates := maps.Clone(d.renewed)
	// gutted holds the abstract nodes that have such a one inside.
	carriers, gutted := map[carrier]runner.Action{}, map[string]bool{}
	for _, n := range d.Model.Nodes {
		p, successor := d.Progress[n.ID], next.nodes[n.ID]
		if p == nil && successor != nil {
			continue
		}
		below := runner.Action("")
		for _, r := range n.Relationships {
			if c := (carrier{r.Target, r.Via}); r.HostedOn || r.BindsTo {
				if _, known := carriers[c]; !known {
					if carriers[c] = fates[c.target]; carriers[c] == "" && gutted[c.abstract()] {
						carriers[c] = d.fateInside(c, fates, next)
					}
				}
				below = worse(below, carriers[c])
			}
		}
		d.doomed[n.ID] = below != "" || successor == nil || d.remade[n.ID] || p.deleting() || d.differs(n, successor.Node)
		d.orphaned[n.ID] = below == runner.Gone
		if d.doomed[n.ID] {
			fates[n.ID] = worse(below, runner.Replace)
		}
		gutted[n.Parent] = gutted[n.Parent] || gutted[n.ID] || fates[n.ID] != "" && successor != nil
	}
}

// worse returns Gone before Replace before nothing.
func worse(a, b runner.Action) runner.Action {
	if a == "" || b == runner.Gone {
		return b
	}
	return a
}

// carrier is a host, or the machine of a port: the node at which the relationship ends, and the abstract one around it.
type carrier struct{ target, via string }

func (c carrier) abstract() string { return cmp.Or(c.via, c.target) }

// fateInside says whether a carrier is replaced or gone with a node of its substitute. Any of those may be the real
// thing behind it, but for those that the target itself is made from, and those that are hosted in their turn.
func (d *Deployment) fateInside(c carrier, fates map[string]runner.Action, next layout) (fate runner.Action) {
	abstract := c.abstract()
	var madeFrom []*model.Node
	for _, n := range d.within(abstract) {
		if fates[n.ID] == "" || next.nodes[n.ID] == nil || isInstanceOf(n.ID, c.target) || d.hostedWithin(n, abstract) {
			continue
		}
		if madeFrom == nil && c.via != "" {
			madeFrom, _ = graph.Sort([]*model.Node{d.nodes[c.target].Node}, d.waitsFor)
		}
		if !slices.Contains(madeFrom, n) {
			fate = worse(fate, fates[n.ID])
		}
	}
	return fate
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

// differs reports whether an edit has made another thing of a node that has begun.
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
