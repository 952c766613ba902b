package deploy

import (
	"slices"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
)

// Holding is what the deployment has done for one node.
type Holding struct {
	Node string
	// Finished says that it has been through its whole lifecycle, and that nothing has failed since.
	Finished bool
	// Scripted says that a script or playbook has run for it or for one of its relationships.
	Scripted bool
	Products []Product
}

// Product is the job by which a module or service made something. It has no Log, and cannot be run.
type Product struct {
	Runner model.Runner
	runner.Job
}

// Inventory returns the nodes that have begun, in the order of their deployment.
func (d *Deployment) Inventory() []Holding {
	var all []Holding
	laid := layOut(d.Model)
	for _, n := range d.Model.Nodes {
		p := d.Progress[n.ID]
		if p == nil {
			continue
		}
		h := Holding{Node: n.ID, Finished: p.Up && p.Error == "" && !p.deleting()}
		h.Scripted = slices.ContainsFunc(laid.nodes[n.ID].steps, func(s step) bool { return isScript(s.Operation) && p.Steps[s.key()] != "" })
		for _, m := range p.Made {
			job := runner.Job{Node: n.ID, Files: bundleDir(d.dir, m.Bundle), Entry: m.Entry, Dir: d.stepDir(n.ID, m), Inputs: m.Inputs}
			h.Products = append(h.Products, Product{m.Runner, job})
		}
		all = append(all, h)
	}
	return all
}
