// Package scan turns the objects of a cloud into code that plans as "import only, no changes".
//
// The stages are list, read, narrow, repair, confirm, trim, link and write, each in the file of its name. They know
// no cloud: what a provider's schema does not tell is data, in the hints folder.
package scan

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/sync/errgroup"

	"terraform.local/nubes/internal/plugin"
)

// Options say what to scan and where to write it.
type Options struct {
	// Provider is a name, namespace/name or a full source address. Version, if set, is a version constraint.
	Provider, Version string
	// Config holds the provider's settings as KEY=VALUE.
	Config []string
	// CLI is Terraform or OpenTofu. If empty, it is looked for on PATH.
	CLI string

	Types, ExcludeTypes []string
	Match               *regexp.Regexp
	IDsFile             string
	StateFiles          []string

	Out                 string
	Force, WriteSecrets bool

	// Limit bounds the objects of one list, Parallelism the calls in progress, Timeout the wait for one answer.
	Limit, Parallelism int
	Timeout            time.Duration

	// Progress, if set, is called from one goroutine at a time. The total is 0 while it is not known.
	Progress func(stage string, done, total int)
}

// OptionError is a mistake in the Options themselves.
type OptionError struct{ error }

func optionErrorf(format string, args ...any) error { return OptionError{fmt.Errorf(format, args...)} }

// object is one thing in the cloud, on its way through the stages.
type object struct {
	kind        *plugin.Resource
	displayName string
	// importID is proven to work. Without one, the object is imported by its identity.
	importID string
	secretID bool
	identity cty.Value
	// values are the identity and the state by dotted path, without secrets.
	values map[string]string

	// remote is nil if the object could not be read, and failure says why it cannot be imported.
	remote  *plugin.Object
	failure error

	draft *draft
	uses  []*object
	label string
}

func (o *object) address() string { return o.kind.Name + "." + o.label }

// key tells objects of one type apart, and is the same on every run.
func (o *object) key() string {
	if o.importID != "" {
		return o.importID
	}
	return describeIdentity(o.identity)
}

func compareObjects(a, b *object) int {
	return cmp.Or(cmp.Compare(a.kind.Name, b.kind.Name), cmp.Compare(a.key(), b.key()), cmp.Compare(a.displayName, b.displayName))
}

// scanner holds what the stages share.
type scanner struct {
	Options
	hints     *hints
	installed *installation
	provider  *plugin.Provider
	settings  *settings
	managed   *managed

	mu     sync.Mutex
	report Report
	stage  string
	done   int
}

// Run scans and writes the code. What fails for single objects or types is in the report, not in the error.
// Nothing is written if the scan is interrupted.
func Run(ctx context.Context, options Options) (*Report, error) {
	s := &scanner{Options: options}
	source, err := parseSource(options.Provider, options.Version)
	if err != nil {
		return nil, err
	}
	if s.hints, err = loadHints(source.name); err != nil {
		return nil, err
	}
	if s.managed, err = readStates(options.StateFiles); err != nil {
		return nil, err
	}
	var rows []idRow
	if options.IDsFile != "" {
		if rows, err = readIDs(options.IDsFile); err != nil {
			return nil, err
		}
	}
	if err := s.checkOut(providersFile, importsFile, ReportFile); err != nil {
		return nil, err
	}

	work, err := os.MkdirTemp("", "nubes-scan")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(work) }()
	s.begin("Starting the provider")
	if s.installed, err = install(ctx, options.CLI, source, work); err != nil {
		return nil, orInterrupted(ctx, err)
	}
	s.provider, err = plugin.Start(ctx, plugin.Options{
		Path: s.installed.executable, Name: source.name, CLIVersion: s.installed.cliVersion,
		Parallelism: options.Parallelism, Timeout: options.Timeout,
	})
	if err != nil {
		return nil, orInterrupted(ctx, err)
	}
	defer s.provider.Close()
	if err := s.scan(ctx, rows); err != nil {
		return nil, orInterrupted(ctx, err)
	}
	return &s.report, nil
}

func (s *scanner) scan(ctx context.Context, rows []idRow) error {
	selection, err := s.selectTypes(rows)
	if err != nil {
		return err
	}
	if err := s.configure(ctx); err != nil {
		return err
	}

	s.begin("Reading objects")
	objects, err := s.list(ctx, selection)
	if err != nil {
		return err
	}
	objects, owners := s.narrow(objects)

	s.begin("Checking plans")
	each(s.Parallelism, objects, func(o *object) {
		o.draft = newDraft(s.provider, o.kind, o.remote, s.preferences(o, owners))
		o.draft.settle(ctx)
		s.advance(len(objects))
	})
	if err := ctx.Err(); err != nil {
		return err
	}

	link(objects, s.hints)
	label(objects, s.hints, s.managed.addresses)
	return s.write(objects)
}

func orInterrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("the scan was interrupted and wrote nothing: %w", context.Cause(ctx))
	}
	return err
}

func (s *scanner) begin(stage string) {
	s.stage, s.done = stage, -1
	s.advance(0)
}

func (s *scanner) advance(total int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.done++; s.Progress != nil {
		s.Progress(s.stage, s.done, total)
	}
}

// each calls do on all items, at most limit at a time.
func each[T any](limit int, items []T, do func(T)) {
	var group errgroup.Group
	group.SetLimit(limit)
	for _, item := range items {
		group.Go(func() error {
			do(item)
			return nil
		})
	}
	_ = group.Wait()
}

// filter returns the items to keep, in a new slice.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
