package compile

import (
	"cmp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
)

func (n *node) isMachine() bool { return n.kind.Is(template.Normative(template.NodeType, "Compute")) }

// machineBelow returns the Compute that hosts a node, however deeply, or nil.
func (n *node) machineBelow() *node {
	for host := range n.hosts() {
		if host.node.isMachine() {
			return host.node
		}
	}
	return nil
}

// machine returns the node itself if it is a Compute, and otherwise the one below it.
func (n *node) machine() *node {
	if n.isMachine() {
		return n
	}
	return n.machineBelow()
}

// machineFor returns the Compute on which an operation runs, or nil for the machine that deploys.
func (e *entity) machineFor(name string, op *operation) *node {
	switch {
	case op.Runner != model.Bash && op.Runner != model.Ansible, op.host == "ORCHESTRATOR":
		return nil
	case op.Runner == model.Ansible && !op.Inputs["ansible_host"].Unset():
		return nil // the playbook is told where to go
	case e.link != nil:
		return e.link.machineFor(name, op.host)
	case !e.node.isMachine():
		return e.node.machineBelow()
	case op.host == "" || name == "Standard.create" || name == "Standard.delete":
		return nil
	}
	return e.node
}

// machineFor returns the Compute at that end of a relationship which an operation concerns.
func (r *relationship) machineFor(name, host string) *node {
	atTarget := model.RunsAtTarget(name) || strings.HasSuffix(name, ".add_source") || strings.HasSuffix(name, ".remove_source")
	if host == "TARGET" || atTarget && host != "SOURCE" {
		return cmp.Or(r.target.node.machine(), r.end().machine())
	}
	return cmp.Or(r.node.machine(), r.source.machine())
}

// host says how an instance reaches a machine. What an abstract one does not tell is asked of the node that stands for it.
func (b *builder) host(machine *node, op *operation, i *instance) *model.Host {
	if machine == nil {
		return nil
	}
	h := &model.Host{Node: machine.id}
	if copies := b.seenFrom(i, machine.entity); len(copies) == 1 {
		h.Node = copies[0].id
	}
	read := func(e *entity, name string) value.Expr {
		if e == nil || e.attribute(name) == nil {
			return value.Expr{}
		}
		return b.bind(reference(e, name), i)
	}
	for n := machine; n != nil; n = n.innerHost() {
		h.Addresses = append(h.Addresses, read(n.entity, "public_address"), read(n.entity, "private_address"))
		if h.Port.Unset() {
			h.Port = read(n.capability("endpoint"), "port")
		}
		if h.User.Unset() {
			h.User = read(n.entity, "ssh_user")
		}
	}
	if h.Addresses = slices.DeleteFunc(h.Addresses, value.Expr.Unset); len(h.Addresses) == 0 {
		b.problems.Warnf(op.pos, "deploy will refuse this: it runs on node %q, which has no public_address or private_address", machine.id)
	}
	return h
}

// innerHost returns the node of a substitute to which the capability "host" is mapped, or nil.
func (n *node) innerHost() *node {
	if c := n.capability("host"); c != nil && c.inner != nil {
		return c.inner.node
	}
	return nil
}
