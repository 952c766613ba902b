package scan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/discover"
	"terraform.local/nubes/internal/scan/emit"
	"terraform.local/nubes/internal/scan/recipe"
)

// session is the scan of one target, for as long as its provider runs.
type session struct {
	*scanner
	target   Target
	provider *plugin.Provider
	finder   *discover.Finder
	recipe   *recipe.Recipe
	// code is the provider as the code will configure it.
	code *emit.Provider
}

func (s *scanner) scanTarget(ctx context.Context, target Target) error {
	s.begin(strings.TrimSpace("Starting the provider " + target.Alias))
	from, err := s.sourceOf(target)
	if err != nil {
		return err
	}
	installed, err := s.install(ctx, from)
	if err != nil {
		return err
	}
	provider, err := plugin.Start(ctx, plugin.Options{
		Path: installed.executable, Name: from.name, CLIVersion: installed.cliVersion, Parallelism: s.Parallelism, Timeout: s.Timeout,
	})
	if err != nil {
		return err
	}
	defer provider.Close()
	for _, file := range s.recipes {
		if err := file.Fits(provider, from.recipe); err != nil {
			return err
		}
	}

	t := &session{scanner: s, target: target, provider: provider, recipe: from.recipe}
	t.code = &emit.Provider{Name: from.name, Alias: target.Alias, Source: from.address, Constraint: installed.pinned(), Recipe: from.recipe}
	t.code.Declared = s.Secrets
	// A resource finds its provider by the first word of its type, which is not always the provider's name.
	if types := provider.Types(); len(types) > 0 {
		t.code.Name, _, _ = strings.Cut(types[0], "_")
	}
	t.finder = &discover.Finder{
		Provider: provider, Recipe: from.recipe, ImportsByIdentity: installed.importsByIdentity,
		Limit: s.Limit, Parallelism: s.Parallelism, Timeout: s.Timeout, Progress: func() { s.advance(0) },
	}
	s.module.Providers = append(s.module.Providers, t.code)
	s.report.addProvider(ReportProvider{Source: from.address, Version: installed.version, Protocol: provider.Protocol()})
	return t.scan(ctx)
}

func (s *session) scan(ctx context.Context) error {
	chosen, err := s.selectTypes()
	if err != nil {
		return err
	}
	if err := s.configure(ctx); err != nil {
		return err
	}
	s.begin("Reading objects")
	objects, err := s.discover(ctx, chosen)
	if err != nil {
		return err
	}
	resources, owned := s.narrow(objects)
	s.module.Resources = append(s.module.Resources, resources...)
	if s.listOnly {
		return nil
	}

	s.begin("Checking plans")
	owners := s.indexOwners(owned)
	collect.Each(s.Parallelism, resources, func(r *emit.Resource) {
		r.Draft.Settle(ctx, s.provider, s.preferences(r.Object, owners))
		s.advance(len(resources))
	})
	s.module.Resources = append(s.module.Resources, s.managedResources()...)
	return ctx.Err()
}

// discover fails if no list worked: an empty result would then replace an earlier scan, and say nothing of the cloud.
func (s *session) discover(ctx context.Context, chosen selection) ([]*discover.Object, error) {
	var objects []*discover.Object
	var causes []string
	answered := false
	for name, found := range s.finder.Find(ctx, chosen.types, chosen.given) {
		// A probe that fails yields an object too, but no answer.
		read := slices.ContainsFunc(found.Objects, func(o *discover.Object) bool { return o.Failure == nil })
		answered = answered || read || len(found.Objects)+len(found.Failures) == 0 && found.Unsearched == nil
		objects, causes = append(objects, found.Objects...), append(causes, found.Causes...)
		for _, failure := range found.Failures {
			s.unresolved(Finding{Type: name, Reason: failure})
		}
		for _, warning := range found.Warnings {
			s.skipped(Finding{Type: name, Reason: warning})
		}
		if found.Unsearched != nil {
			record := s.skipped
			if slices.Contains(chosen.asked, name) {
				record = s.unresolved
			}
			record(Finding{Type: name, Reason: "not listed: " + found.Unsearched.Error()})
			s.report.NotSearched = append(s.report.NotSearched, name)
		}
	}
	if !answered && len(causes) > 0 {
		return nil, fmt.Errorf("no list worked, so nothing is written; check the provider's endpoint and credentials\n%s", s.redact(slices.Min(causes)))
	}
	slices.SortStableFunc(objects, discover.Compare)
	return objects, nil
}

func (s *session) redact(message string) string { return emit.Redact(message, s.code.Secrets()) }

func (s *session) skipped(f Finding)    { s.record(&s.report.Skipped, f) }
func (s *session) unresolved(f Finding) { s.record(&s.report.Unresolved, f) }

func (s *session) record(findings *[]Finding, f Finding) {
	f.Alias, f.Reason = s.target.Alias, s.redact(f.Reason)
	*findings = append(*findings, f)
}
