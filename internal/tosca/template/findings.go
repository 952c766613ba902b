package template

import (
	"fmt"
	"sync"

	"terraform.local/nubes/internal/tosca/source"
)

// findings is what reading one type gave, or reading all else in a file. They are kept apart so that a flaw in a type
// counts only where the type is used.
type findings struct {
	problems source.Problems
	uses     []*Type
	// subjectless marks an interface type, where no path has a node or relationship to begin at.
	subjectless bool
}

// within has what read reports and looks up go to a part of the file.
func (f *File) within(part *findings, read func()) {
	around := f.findings
	f.findings = part
	read()
	f.findings = around
}

// postpone makes a check once every type is complete.
func (f *File) postpone(check func()) {
	part := f.findings
	f.postponed = append(f.postponed, func() { f.within(part, check) })
}

func (f *File) runPostponed() {
	for i := 0; i < len(f.postponed); i++ { //nolint:intrange // a check may add more
		f.postponed[i]()
	}
	f.postponed = nil
}

// Problems returns the findings about the file and its imports. If the file has a topology, an error in a type that
// it does not use is a warning. TOSCA 2.0 allows that only for imported types.
func (f *File) Problems() *source.Problems {
	var all source.Problems
	files := f.Imported()
	used := sync.OnceValue(func() map[*Type]bool { return usedBy(files) })
	for _, file := range files {
		all.Add(file.own.problems.Sorted()...)
		lenient := f.Topology != nil && (file != f || !f.isV2())
		for _, t := range file.declared {
			for _, problem := range t.problems.Sorted() {
				if problem.Severity == source.Error && lenient && !used()[t] {
					problem.Severity = source.Warning
					problem.Message += fmt.Sprintf(" (nothing uses %s %s)", t.Kind, t.Name)
				}
				all.Add(problem)
			}
		}
	}
	return &all
}

// usedBy returns the types that the topologies and functions of the files need, directly or not.
func usedBy(files []*File) map[*Type]bool {
	used := map[*Type]bool{}
	var pending []*Type
	for _, f := range files {
		pending = append(pending, f.own.uses...)
	}
	for i := 0; i < len(pending); i++ { // a type adds those that it uses
		if t := pending[i]; !used[t] {
			used[t] = true
			pending = append(pending, t.uses...)
		}
	}
	return used
}
