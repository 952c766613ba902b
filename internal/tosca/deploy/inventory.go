package deploy

import (
	"slices"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
)

// DeployedNode is what the deployment has done for one node.
type DeployedNode struct {
	Node string
	// Finished says that it has been through its whole lifecycle, and that nothing has failed since.
	Finished bool
	// Scripted says that a script or playbook has run for it or for one of its relationships.
	Scripted bool
	Applied  []AppliedJob
}

// AppliedJob is the job by which a module or service made something. It has no Log, and cannot be run.
type AppliedJob struct {
	Runner model.Runner
	runner.Job
}

// Inventory returns the nodes that have begun, in the order of their deployment.
func (d *Deployment) Inventory() []DeployedNode {
	var all []DeployedNode
	laid := layOut(d.Model)
	for _, n := range d.Model.Nodes {
		p := d.Progress[n.ID]
		if p == nil {
			continue
		}
		node := DeployedNode{Node: n.ID, Finished: p.Up && p.Error == "" && !p.deleting()}
		node.Scripted = slices.ContainsFunc(laid.nodes[n.ID].steps, func(s step) bool { return isScript(s.Operation) && p.Steps[s.key()] != "" })
		for _, m := range p.Made {
			job := runner.Job{Node: n.ID, Files: bundleDir(d.dir, m.Bundle), Entry: m.Entry, Dir: d.stepDir(n.ID, m), Inputs: m.Inputs}
			node.Applied = append(node.Applied, AppliedJob{m.Runner, job})
		}
		all = append(all, node)
	}
	return all
}
