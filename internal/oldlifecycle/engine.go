// Package lifecycle creates, adopts, changes and removes instances and their subresources.
// It knows the platform's ways, but no service and nothing of Terraform.
//
// Every exported change can be interrupted at any point and called again: with the same journal
// it goes on from wherever the cloud stands, and without one it still makes no duplicate.
package lifecycle

import (
	"context"
	"fmt"
	"sync"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// Engine serves one run: one plan, apply or deployment. It is safe for concurrent use.
type Engine struct {
	client  *deck.Client
	catalog *catalog.Catalog
	journal Journal

	turns sync.Map // instance UUID -> chan struct{}
	// What this run has claimed, come to own, finished and reconciled.
	claimed, held, finished, reconciled sync.Map
	reads                               readCache
}

// New returns an engine. A nil journal remembers nothing beyond the run.
func New(client *deck.Client, services *catalog.Catalog, journal Journal) *Engine {
	if journal == nil {
		journal = &MemoryJournal{}
	}
	return &Engine{client: client, catalog: services, journal: journal}
}

// Client returns the client that the engine uses.
func (e *Engine) Client() *deck.Client { return e.client }

// Target is an existing instance.
type Target struct {
	Service *catalog.Service
	UID     string
}

// takeTurn waits until nothing else in this run works on the instance.
func (e *Engine) takeTurn(ctx context.Context, uid string) (done func(), err error) {
	stored, _ := e.turns.LoadOrStore(uid, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, interrupted(ctx, "waiting for another change of instance "+uid)
	}
}

// Options adjust the calls that are made with a context.
type Options struct {
	// Timeout replaces the catalog's limit on each wait and each operation.
	Timeout time.Duration
	// Progress is told of each stage of an operation.
	Progress func(message string)
	// Warn is told of what went otherwise than asked, without being a failure.
	Warn func(summary, detail string)
}

type optionsKey struct{}

// WithOptions returns a context that carries options.
func WithOptions(ctx context.Context, options Options) context.Context {
	return context.WithValue(ctx, optionsKey{}, options)
}

func optionsOf(ctx context.Context) Options {
	options, _ := ctx.Value(optionsKey{}).(Options)
	return options
}

func progress(ctx context.Context, format string, args ...any) {
	if tell := optionsOf(ctx).Progress; tell != nil {
		tell(fmt.Sprintf(format, args...))
	}
}

func warn(ctx context.Context, summary, format string, args ...any) {
	if tell := optionsOf(ctx).Warn; tell != nil {
		tell(summary, fmt.Sprintf(format, args...))
	}
}
