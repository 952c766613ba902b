package deploy

import (
	"time"
)

// Event is a piece of progress. Its text holds no secret.
type Event struct {
	Node, Operation string
	Kind            EventKind
	Elapsed         time.Duration
	// Message is the text of a Warning.
	Message string
}

// EventKind says what happened to an operation.
type EventKind int

// The kinds of event. StillRunning repeats while an operation takes long.
const (
	Started EventKind = iota
	StillRunning
	Finished
	Failed
	Warning
)

// warn tells the user something, once.
func (d *Deployment) warn(node, operation, text string) {
	e := Event{Node: node, Operation: operation, Kind: Warning, Message: d.redactor.Text(text)}
	if !d.warned[e] {
		d.warned[e] = true
		d.Report(e)
	}
}
