package compile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/yamlfile"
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
			if !n.scope.mayBeUnknown() {
				n.scope.problems.Errorf(c.position(name), "%s must be known before deployment", name)
			}
			return 1
		}
		numbers[i] = numbers[0]
		if !v.Unset() {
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
// bound to, itself, and for storage that does not scale by itself the machine that it is attached to.
func (b *builder) scalers(n *node) []*node {
	all, known := b.scaledBy[n]
	if known {
		return all
	}
	b.scaledBy[n] = nil // attachments lead against the order of the nodes, and so may lead back here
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
			add(b.scalersWithin(e.node)...)
		}
	}
	if c := n.scalable(); c != nil && (c.inner == nil || c.inner.scope.isV2()) && n.count() != 1 {
		add(n)
	} else if c == nil || n.count() == 1 {
		add(b.attachedScalers(n)...)
	}
	b.scaledBy[n] = all
	return all
}

// scalersWithin adds to the scalers of an abstract node the inner node that scales for it.
func (b *builder) scalersWithin(n *node) []*node {
	var all []*node
	for c := n.scalable(); c != nil; c = c.inner {
		all = append(all, b.scalers(c.node)...)
	}
	return append(all, b.scalers(n)...)
}

// attachedScalers returns the scalers of the machine that storage is attached to.
func (b *builder) attachedScalers(storage *node) []*node {
	if b.attached == nil {
		b.attached = map[*node][]*relationship{}
		for _, n := range b.nodes {
			for _, r := range n.relationships() {
				// One from another scope only carries on that of an abstract node.
				if isAttachment(r.kind) && r.target.scope == n.scope {
					b.attached[r.target.node] = append(b.attached[r.target.node], r)
				}
			}
		}
	}
	var all []*node
	for i, r := range b.attached[storage] {
		scalers := b.scalersWithin(r.source)
		lacks := func(some []*node) func(*node) bool { return func(n *node) bool { return !slices.Contains(some, n) } }
		if i > 0 && (slices.ContainsFunc(scalers, lacks(all)) || slices.ContainsFunc(all, lacks(scalers))) {
			b.problems.Errorf(r.need.Pos, "%s is attached to both %s and %s, which scale apart; give each a storage node of its own",
				storage, b.attached[storage][0].source, r.source)
		}
		all = scalers
	}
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
	if b.madeNodes > maxNodes {
		return nil
	}
	all, scalers := []*instance{{id: n.id}}, b.scalers(n)
	for _, scaler := range scalers {
		count := scaler.count()
		if len(all)*count > maxInstances {
			b.problems.Errorf(scaler.pos, "scaling makes more than the limit of %d instances of one node", maxInstances)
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
	b.madeNodes += len(all)
	if b.madeNodes > maxNodes {
		b.problems.Errorf(yamlfile.Pos{File: b.entry.Path.String()}, "scaling makes more than the limit of %d nodes; split the topology", maxNodes)
		return nil
	}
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
	var all []*instance
	for _, source := range b.instances(r.source.entity) {
		for _, target := range b.seenFrom(source, r.end().entity) {
			b.madeLinks++
			if b.madeLinks > maxRelationships {
				b.problems.Errorf(r.source.scope.members[0].pos, "scaling makes more than the limit of %d relationships", maxRelationships)
				return nil
			}
			id := source.id + "." + r.need.Name + "->" + target.id + strings.Repeat("'", r.duplicates)
			all = append(all, &instance{id: id, indexes: merged(source.indexes, target.indexes), source: source, target: target})
		}
	}
	return all
}

// seenFrom returns the copies of an entity that go with an instance: its own of what scales with it, all of the rest.
func (b *builder) seenFrom(from *instance, e *entity) []*instance {
	all := b.instances(e)
	if len(from.indexes) == 0 || len(all) == 0 {
		return all
	}
	var shared []*node
	for scaler := range all[0].indexes {
		if _, both := from.indexes[scaler]; both {
			shared = append(shared, scaler)
		}
	}
	if shared == nil {
		return all
	}
	slices.SortFunc(shared, func(a, b *node) int { return a.serial - b.serial })
	key := grouping{all[0], joined(shared, func(scaler *node) int { return scaler.serial })}
	groups := b.groupings[key]
	if groups == nil {
		groups = map[string][]*instance{}
		for _, i := range all {
			indexes := i.among(shared)
			groups[indexes] = append(groups[indexes], i)
		}
		b.groupings[key] = groups
	}
	return groups[from.among(shared)]
}

// grouping is the copies of an entity, known by the first, as they fall into groups by the indexes of some scalers.
type grouping struct {
	first   *instance
	scalers string
}

func (i *instance) among(scalers []*node) string {
	return joined(scalers, func(scaler *node) int { return i.indexes[scaler] })
}

func joined(nodes []*node, number func(*node) int) string {
	var text []byte
	for _, n := range nodes {
		text = append(strconv.AppendInt(text, int64(number(n)), 10), ',')
	}
	return string(text)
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
