package cmdutil

import (
	"fmt"
	"io"
)

// Progress keeps one line of a terminal up to date. It is not safe for concurrent use.
type Progress struct {
	to    io.Writer
	width int
}

// Progress returns a line on Stderr that shows nothing unless that is a terminal.
func (e *Env) Progress() *Progress {
	if terminalFile(e.Stderr) == nil {
		return &Progress{to: io.Discard}
	}
	return &Progress{to: e.Stderr}
}

// Show replaces the line. A count of 0 is left out.
func (p *Progress) Show(stage string, done, total int) {
	switch {
	case total > 0:
		stage = fmt.Sprintf("%s: %d of %d", stage, done, total)
	case done > 0:
		stage = fmt.Sprintf("%s: %d", stage, done)
	}
	p.width = max(p.width, len(stage))
	fmt.Fprintf(p.to, "\r%-*s", p.width, stage)
}

// Clear erases the line.
func (p *Progress) Clear() {
	if p.width > 0 {
		fmt.Fprintf(p.to, "\r%*s\r", p.width, "")
	}
}
