package compile

import (
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
)

// checkIgnored warns of what a template asks for and a deployment will not do.
func (c *compiler) checkIgnored() {
	if c.validating || c.problems.Errors() > 0 {
		return
	}
	c.checkUnmade()
	for _, n := range c.nodes {
		n.checkCapabilityUse()
		for _, r := range n.relationships() {
			r.checkAttachment()
		}
	}
	for _, s := range c.scopes {
		for _, policy := range s.Policies {
			c.problems.Warnf(policy.Pos, "policy %q is not enforced, and no trigger fires", policy.Name)
		}
	}
}

// infrastructure lists the types that other orchestrators make by themselves, so that templates are written without
// operations for them. Any of the values in known says that the thing exists already.
var infrastructure = []struct {
	kind, thing string
	known       []string
}{
	{"Compute", "machine", []string{"public_address", "private_address"}},
	{"BlockStorage", "volume", []string{"volume_id"}},
	{"ObjectStorage", "bucket", nil},
	{"tosca.nodes.network.Network", "network", []string{"network_id"}},
	{"tosca.nodes.network.Port", "port", nil},
	{"DBMS", "database server", nil},
	{"Database", "database", nil},
	{"LoadBalancer", "load balancer", nil},
}

func (c *compiler) checkUnmade() {
	const listed = 10
	for _, row := range infrastructure {
		kind := template.Normative(template.NodeType, row.kind)
		var unmade []*node
		for _, n := range c.nodes {
			if n.kind.Is(kind) && !n.template.Substitute && !n.template.Select && !n.acts() &&
				!slices.ContainsFunc(row.known, func(name string) bool { return !n.initial(name).Unset() }) {
				unmade = append(unmade, n)
			}
		}
		var names []string
		for _, n := range unmade[:min(len(unmade), listed)] {
			names = append(names, fmt.Sprintf("node %q", n.id))
		}
		if len(unmade) > listed {
			names = append(names, fmt.Sprintf("and %d more", len(unmade)-listed))
		}
		if len(unmade) > 0 {
			c.problems.Warnf(unmade[0].pos, "nothing makes a %s for %s; give each such node \"directives: [substitute]\" or a create operation",
				row.thing, strings.Join(names, ", "))
		}
	}
}

// acts reports whether an entity has an operation that does anything while it is deployed.
func (e *entity) acts() bool {
	for name, op := range e.operations {
		if op.Runner != "" && (strings.HasPrefix(name, "Configure.") || name == "Standard.create" || name == "Standard.configure" || name == "Standard.start") {
			return true
		}
	}
	return false
}

// markRead records that a function reads a property, which may have been assigned outside a substitute.
func (e *entity) markRead(name string) {
	for ; e != nil; e = e.outer {
		if a, assigned := e.assigned.Properties[name]; assigned {
			e.scope.readAt[a.Pos] = true
		}
	}
}

// checkCapabilityUse warns of the properties that are assigned to the capabilities of an abstract node in vain.
func (n *node) checkCapabilityUse() {
	if n.inside == nil {
		return
	}
	hosts := n.capability("host") != nil && n.capability("host").sources > 0
	for _, c := range n.capabilities {
		for name, a := range c.assigned.Properties {
			filtered := slices.ContainsFunc(n.inside.Mapping.Filter.Clauses, func(clause template.Clause) bool { return clause.Property == name })
			forSSH := hosts && n.isMachine() && c.key(name) == "endpoint.port"
			if !n.scope.readAt[a.Pos] && !filtered && !forSSH && c != n.scalable() && !c.property(name).Unset() {
				n.scope.problems.Warnf(a.Pos, "property %q has no effect: %s does not use it", c.key(name), n.chosen.Template)
			}
		}
	}
}

// checkAttachment warns of a volume that will not be attached, or not mounted.
func (r *relationship) checkAttachment() {
	if !r.kind.Is(template.Normative(template.RelationshipType, "AttachesTo")) || r.acts() {
		return
	}
	n := r.source
	if n.inside != nil && len(n.inside.Mapping.Requirements[r.need.Name]) == 0 {
		r.scope.problems.Warnf(r.need.Pos, "nothing attaches %s: %s does not map the requirement %q", r.target.node, n.chosen.Template, r.need.Name)
	} else if a, assigned := r.assigned.Properties["location"]; assigned && !r.scope.readAt[a.Pos] {
		r.scope.problems.Warnf(a.Pos, "nothing mounts %s at its location; do that in an operation of the relationship", r.target.node)
	}
}

// checkArtifactLocation warns of a get_artifact that asks for the file in a certain place.
func (e *entity) checkArtifactLocation(args []value.Expr) {
	if a := e.node.template.Artifacts[args[1].Text()]; a != nil && len(args) > 2 && args[2].Text() != "LOCAL_FILE" {
		e.scope.problems.Warnf(a.Pos, "the location in get_artifact has no effect on artifact %q: the input is the path of a copy, which a script can move", args[1].Text())
	}
}
