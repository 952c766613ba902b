// Package scan turns the objects of a cloud into code that plans as "import only, no changes", and that can build them
// anew.
//
// For each configuration of a provider, discover finds and reads the objects, this package narrows them down, and draft
// settles their arguments. Then emit writes them all as one module. No stage knows a cloud: what a provider's schema
// does not tell is data, in a recipe.
package scan

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"

	"terraform.local/nubes/internal/scan/emit"
	"terraform.local/nubes/internal/scan/recipe"
)

// scanner holds what the targets of one run share.
type scanner struct {
	Options
	targets []Target
	recipes []*recipe.File
	where   []condition
	rows    []idRow
	managed *managed
	// folder is empty without Into.
	folder *folder
	// listOnly stops after the objects are narrowed down.
	listOnly bool

	work      string
	installed map[string]*installation
	module    emit.Module
	report    Report

	mu    sync.Mutex
	stage string
	done  int
}

// Run scans and writes the code. What fails for single objects or types is in the report, not in the error.
// Nothing is written if the scan is interrupted.
func Run(ctx context.Context, options Options) (*Report, error) {
	targets, err := options.targets()
	if err != nil {
		return nil, err
	}
	return Export(ctx, options, targets)
}

// Export is Run for targets that the caller names, in place of the Provider, Version, Config and Each of the options.
// They may be of several providers: their code is one module, with references between them.
func Export(ctx context.Context, options Options, targets []Target) (*Report, error) {
	s := &scanner{Options: options, targets: targets}
	if err := s.scan(ctx); err != nil {
		return nil, err
	}
	if err := s.write(ctx); err != nil {
		return nil, err
	}
	return &s.report, nil
}

// List finds what Run would write code for, and writes nothing. Its report has only what is skipped or unresolved.
func List(ctx context.Context, options Options) ([]Listed, *Report, error) {
	targets, err := options.targets()
	if err != nil {
		return nil, nil, err
	}
	s := &scanner{Options: options, targets: targets, listOnly: true}
	if err := s.scan(ctx); err != nil {
		return nil, nil, err
	}
	listed := s.listed()
	s.finishReport()
	return listed, &s.report, nil
}

func (s *scanner) scan(ctx context.Context) (err error) {
	defer func() {
		if ctx.Err() != nil {
			err = fmt.Errorf("the scan was interrupted and wrote nothing: %w", context.Cause(ctx))
		}
	}()
	s.Limit, s.Parallelism, s.Timeout = cmp.Or(s.Limit, DefaultLimit), cmp.Or(s.Parallelism, DefaultParallelism), cmp.Or(s.Timeout, DefaultTimeout)
	if err := s.readInputs(ctx); err != nil {
		return err
	}
	if s.work, err = os.MkdirTemp("", "nubes-scan"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(s.work) }()
	s.installed = map[string]*installation{}
	// One at a time, since a large provider takes much memory.
	for _, target := range s.targets {
		if err := s.scanTarget(ctx, target); err != nil {
			return err
		}
	}
	return nil
}

// readInputs finds the mistakes that show without a provider.
func (s *scanner) readInputs(ctx context.Context) (err error) {
	if s.where, err = parseConditions(s.Where); err != nil {
		return err
	}
	for _, path := range s.RecipeFiles {
		file, err := recipe.Read(path)
		if err != nil {
			return err
		}
		s.recipes = append(s.recipes, file)
	}
	if s.IDsFile != "" {
		if s.rows, err = readIDs(s.IDsFile); err != nil {
			return err
		}
	}
	s.managed = newManaged()
	for _, path := range s.StateFiles {
		if err := s.managed.addFile(path); err != nil {
			return fmt.Errorf("--skip-state: %w", err)
		}
	}
	s.folder = &folder{}
	switch {
	case s.Into:
		return s.openFolder(ctx)
	case s.listOnly:
		return nil
	}
	return s.checkOut(emit.ProvidersFile, emit.ImportsFile, ReportFile)
}

func (s *scanner) begin(stage string) {
	s.stage, s.done = stage, -1
	s.advance(0)
}

func (s *scanner) advance(total int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.done++
	if s.Progress != nil {
		s.Progress(s.stage, s.done, total)
	}
}
