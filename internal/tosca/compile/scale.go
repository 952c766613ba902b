package compile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/tosca/template"
)

func (n *node) scalable() *entity {
	scalable := template.Normative(template.CapabilityType, "Scalable")
	for _, c := range n.capabilities {
		if c.kind.Is(scalable) {
			return c
		}
	}
	return nil
}

// count returns the number of instances that the node's Scalable capability asks for.
func (n *node) count() int {
	c := n.scalable()
	if c == nil {
		return 1
	}
	var numbers [3]int
	for i, name := range [...]string{"min_instances", "default_instances", "max_instances"} {
		v := c.property(name)
		if !v.Known() {
			if !n.scope.validating && n.scope.problems.Errors() == 0 {
				n.scope.problems.Errorf(c.position(name), "%s must be known before deployment", name)
			}
			return 1
		}
		if numbers[i] = numbers[0]; !v.Unset() {
			numbers[i], _ = strconv.Atoi(v.Text())
		}
	}
	least, count, most := numbers[0], numbers[1], numbers[2]
	if assigned, _ := c.find("max_instances", false); assigned.Unset() {
		most = max(most, least)
	}
	if least < 0 || count < least || count > most {
		n.scope.problems.Errorf(c.position("default_instances"), "%s asks for %d instances, which is not between min_instances (%d) and max_instances (%d)", n, count, least, most)
		return 1
	}
	if count > maxInstances {
		n.scope.problems.Errorf(n.pos, "%s asks for more than the limit of %d instances", n, maxInstances)
		return 1
	}
	return count
}

// instance is one copy of a node or relationship.
type instance struct {
	id string
	// indexes says which copy it is of each scaled node that multiplies it.
	indexes map[*node]int
	// source and target are the ends of a relationship.
	source, target *instance
	attributes     memo
}

// workflowName returns the name in the model of a workflow of the substitute of this instance.
func (i *instance) workflowName(name string) string {
	if i.id == "" {
		return name
	}
	return i.id + "/" + name
}

// scalers returns the scaled nodes that multiply a node: the abstract node around it, those that it is hosted on or
// bound to, and itself.
func (b *builder) scalers(n *node) []*node {
	all, known := b.scaledBy[n]
	if known {
		return all
	}
	add := func(others ...*node) {
		for _, other := range others {
			if !slices.Contains(all, other) {
				all = append(all, other)
			}
		}
	}
	if n.scope.parent != nil {
		add(b.scalers(n.scope.parent)...)
	}
	binding := template.Normative(template.RelationshipType, "BindsTo")
	carriers := slices.DeleteFunc(n.relationships(), func(r *relationship) bool { return !r.kind.Is(binding) })
	if host := n.host(); host != nil {
		carriers = append(carriers, host)
	}
	for _, carrier := range carriers {
		for e := range carrier.ends() {
			// What is hosted on an abstract node goes with the inner node that scales for it.
			for c := e.node.scalable(); c != nil; c = c.inner {
				add(b.scalers(c.node)...)
			}
			add(b.scalers(e.node)...)
		}
	}
	if c := n.scalable(); c != nil && c.inner == nil && n.count() != 1 {
		add(n)
	}
	b.scaledBy[n] = all
	return all
}

// instances returns the copies of a node or relationship. The first copy of a node keeps the plain id, so that
// scaling up leaves it alone.
func (b *builder) instances(e *entity) []*instance {
	if e.link != nil {
		e = e.link.entity
	} else {
		e = e.node.entity
	}
	all, known := b.copies[e]
	if known {
		return all
	}
	if e.link != nil {
		all = b.links(e.link)
	} else if !e.node.template.Select {
		all = b.multiply(e.node)
	}
	b.copies[e] = all
	return all
}

func (b *builder) multiply(n *node) []*instance {
	all, scalers := []*instance{{id: n.id}}, b.scalers(n)
	for _, scaler := range scalers {
		count := scaler.count()
		if len(all)*count > maxInstances || b.made > maxNodes {
			b.problems.Errorf(scaler.pos, "scaling makes more than the limit of %d instances of one node, or %d nodes", maxInstances, maxNodes)
			return nil
		}
		var next []*instance
		for _, partial := range all {
			for index := range count {
				next = append(next, &instance{id: n.id, indexes: merged(partial.indexes, map[*node]int{scaler: index})})
			}
		}
		all = next
	}
	for _, i := range all {
		var suffix strings.Builder
		for _, scaler := range scalers {
			fmt.Fprintf(&suffix, "[%d]", i.indexes[scaler])
		}
		for i.id += suffix.String(); len(i.id) > len(n.id) && strings.HasSuffix(i.id, "[0]"); {
			i.id = strings.TrimSuffix(i.id, "[0]")
		}
	}
	b.made += len(all)
	return all
}

func merged(a, b map[*node]int) map[*node]int {
	if len(a) == 0 {
		return b
	}
	all := maps.Clone(a)
	maps.Copy(all, b)
	return all
}

func (b *builder) links(r *relationship) []*instance {
	// The same requirement may lead to the same node twice.
	twins := 0
	if related := r.source.related[r.need.Name]; len(related) > 1 {
		for _, other := range related[:slices.Index(related, r)] {
			if other.target.node == r.target.node {
				twins++
			}
		}
	}
	var all []*instance
	for _, source := range b.instances(r.source.entity) {
		for _, target := range b.seenFrom(source, r.end().entity) {
			if b.made++; b.made > 10*maxNodes {
				b.problems.Errorf(r.source.scope.members[0].pos, "scaling makes more than the limit of %d relationships", 10*maxNodes)
				return nil
			}
			id := source.id + "." + r.need.Name + "->" + target.id + strings.Repeat("'", twins)
			all = append(all, &instance{id: id, indexes: merged(source.indexes, target.indexes), source: source, target: target})
		}
	}
	return all
}

// seenFrom returns the copies of an entity that go with an instance: its own of what scales with it, all of the rest.
func (b *builder) seenFrom(from *instance, e *entity) []*instance {
	all := b.instances(e)
	if len(from.indexes) == 0 {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), func(other *instance) bool {
		for scaler, index := range other.indexes {
			if own, shared := from.indexes[scaler]; shared && own != index {
				return true
			}
		}
		return false
	})
}

// view returns an abstract node as an instance sees it: with only those copies of its inner nodes that go with that one.
func (b *builder) view(abstract, from *instance) *instance {
	indexes := merged(abstract.indexes, from.indexes)
	if len(indexes) <= len(abstract.indexes) {
		return abstract
	}
	var parts []string
	for scaler, index := range indexes {
		parts = append(parts, fmt.Sprint(scaler.id, "=", index))
	}
	slices.Sort(parts)
	key := fmt.Sprintf("%q %q", abstract.id, parts)
	if b.views[key] == nil {
		b.views[key] = &instance{id: abstract.id, indexes: indexes}
	}
	return b.views[key]
}
