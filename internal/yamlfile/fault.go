package yamlfile

import "fmt"

// Pos is a place in a file. Lines and columns count from 1; a zero Line means the file as a whole.
type Pos struct {
	File   string `json:"file"`
	Line   int32  `json:"line"`
	Column int32  `json:"column"`
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Fault is a mistake in a file, in words for its author.
type Fault struct {
	Pos   Pos
	Cause string
}

func (f Fault) String() string { return fmt.Sprintf("%s: %s", f.Pos, f.Cause) }

// maxFaults is the number of faults at which the work on a file stops.
const maxFaults = 100

type faults []Fault

func (f *faults) addf(at Pos, format string, args ...any) {
	if !f.full() {
		*f = append(*f, Fault{at, fmt.Sprintf(format, args...)})
	}
}

func (f *faults) full() bool { return len(*f) == maxFaults }
