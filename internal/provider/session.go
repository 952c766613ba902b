package provider

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/plan"
)

// session is a configured provider block. It is nil during validation.
type session struct {
	// Engine is nil while a value of the block is unknown.
	*lifecycle.Engine
	storeSecrets, deleteOnDestroy, logging bool
	logLevel                               string

	// refreshed holds the objects that were read and not yet planned. An apply plans again without reading.
	refreshed sync.Map
	// These warnings are given once: of the instances of services that the catalog lacks, and of the CLI's debug log.
	toldOfUnknown, toldOfLog sync.Once
}

func (s *session) online() bool { return s != nil && s.Engine != nil }

// mustBeOnline is online for work that cannot wait for the apply.
func (s *session) mustBeOnline(diags *diagnostics) bool {
	if !s.online() {
		diags.addError("Provider is not configured yet", "A value in the provider block is unknown until apply, so the cloud cannot be read. "+
			"Apply what it depends on first, with -target, or add that to depends_on.", nil)
	}
	return s.online()
}

// The steps of a resource's life, as the timeouts block names them.
const (
	creating = "create"
	reading  = "read"
	updating = "update"
	deleting = "delete"
)

// options are those of one step, with the warnings going to diags.
func (s *session) options(ctx context.Context, step string, values object, locate locator, diags *diagnostics) lifecycle.Options {
	limit, _ := textOf(elementsOf(values.get(timeoutsBlock))[step])
	if step != reading {
		limit = cmp.Or(limit, values.text(operationTimeout))
	}
	var options lifecycle.Options
	options.Timeout, _ = time.ParseDuration(limit) // validated; empty is no limit of the user's
	options.Warn = func(problem *plan.Problem) { diags.report(locate, problem) }
	if s.logging && !strings.EqualFold(cmp.Or(values.text(logLevel), s.logLevel), "none") {
		options.Progress = func(message string) { tflog.Info(ctx, message) }
	}
	return options
}

func (s *session) policy(values object) plan.Policy {
	return plan.Policy{
		Keep:      values.flagOr(keepOnDestroy, false),
		Delete:    values.flagOr(deleteOnDestroy, s != nil && s.deleteOnDestroy),
		KeepData:  !values.flagOr(deleteOnDestroy, true),
		NoSuspend: !values.flagOr(suspendOnDestroy, true),
		Strict:    !values.flagOr(skipMissingOnDelete, true),
	}
}
