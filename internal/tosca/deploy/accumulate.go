package deploy

import (
	"slices"

	"terraform.local/nubes/internal/tosca/model"
)

// accumulated returns the attributes that a step of a relationship both reads and writes, as when each adds to a list.
func (s step) accumulated() []model.Cell {
	if s.relationship == "" {
		return nil
	}
	reads := s.Reads()
	return slices.DeleteFunc(s.Writes(), func(cell model.Cell) bool { return cell.Entity != s.node || !slices.Contains(reads, cell) })
}

// restartAccumulation empties such an attribute and has all its steps run again, unless they can just go on.
func (d *Deployment) restartAccumulation(n *indexedNode, steps []step) {
	p, contributors := d.editProgress(n.ID), map[model.Cell][]step{}
	for _, s := range steps {
		for _, cell := range s.accumulated() {
			contributors[cell] = append(contributors[cell], s)
		}
	}
	for cell, group := range contributors {
		first := slices.IndexFunc(group, p.due)
		ranBefore := func(s step) bool { return p.Steps[s.key()] != "" && p.Steps[s.key()] != begun }
		setElsewhere := func(s step) bool { return s.name != group[0].name && slices.Contains(s.Writes(), cell) }
		if first < 0 || !slices.ContainsFunc(group[first:], ranBefore) || slices.ContainsFunc(n.steps, setElsewhere) {
			continue
		}
		delete(d.editValues(cell.Entity)[cell.Entity], cell.Key)
		for _, s := range group {
			delete(p.Steps, s.key())
		}
	}
}

// undoAccumulation takes back what a step that is gone had added to an attribute.
func (d *Deployment) undoAccumulation(gone step, successor *indexedNode) {
	for _, cell := range gone.accumulated() {
		if slices.ContainsFunc(successor.steps, func(s step) bool { return s.name != gone.name && slices.Contains(s.Writes(), cell) }) {
			continue
		}
		delete(d.editValues(cell.Entity)[cell.Entity], cell.Key)
		for _, reader := range d.readers[cell] {
			d.editProgress(reader.node).outdate(reader)
		}
	}
}
