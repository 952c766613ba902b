package provider

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform.local/nubes/internal/catalog"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

// session is a configured provider block.
type session struct {
	// Engine is nil while a value of the block is unknown.
	*lifecycle.Engine
	catalog                       *catalog.Catalog
	storeSecrets, deleteOnDestroy bool
	logLevel                      string

	// refreshed holds the objects that this run found in state, so that one being replaced is not taken for a stranger.
	refreshed sync.Map
	account   account
}

// configured gives a resource its session, which is nil during validation.
type configured struct{ *session }

func (c *configured) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	c.session, _ = req.ProviderData.(*session)
}

func (s *session) online() bool { return s != nil && s.Engine != nil }

// mustBeOnline is online for work that cannot wait for the apply.
func (s *session) mustBeOnline(diags *diag.Diagnostics) bool {
	if !s.online() {
		diags.AddError("Provider is not configured yet", "A value in the provider block is unknown until apply, so the cloud cannot be read. "+
			"Apply what it depends on first, with -target, or add that to depends_on.")
	}
	return s.online()
}

// during returns the context for one step of a resource's life: "create", "update" or "delete".
func (s *session) during(ctx context.Context, step string, values object, diags *diag.Diagnostics) context.Context {
	limit, _ := time.ParseDuration(cmp.Or(values.nested(timeoutsBlock).text(step), values.text(operationTimeout))) // validated; empty is no limit of the user's
	options := lifecycle.Options{Timeout: limit, Warn: diags.AddWarning}
	if !strings.EqualFold(cmp.Or(values.text(logLevel), s.logLevel), "none") {
		options.Progress = func(message string) { tflog.Info(ctx, message) }
	}
	return lifecycle.WithOptions(ctx, options)
}

// reading bounds a refresh by the timeouts block.
func reading(ctx context.Context, values object) (context.Context, context.CancelFunc) {
	if limit, err := time.ParseDuration(values.nested(timeoutsBlock).text("read")); err == nil {
		return context.WithTimeout(ctx, limit)
	}
	return context.WithCancel(ctx)
}

// failed reports an error, if there is one, at the attribute that it concerns. The name attribute may be empty.
func (s *session) failed(diags *diag.Diagnostics, err error, params fields, nameAttribute string) bool {
	if err == nil {
		return false
	}
	failure, explained := errors.AsType[*lifecycle.Error](err)
	if !explained {
		failure = &lifecycle.Error{Summary: "Request to Nubes Cloud failed", Detail: capitalized(err.Error()) + "."}
	}
	detail := s.Client().Secrets.Redact(failure.Detail)
	switch at, found := params.pathOf(failure.Param); {
	case found:
		diags.AddAttributeError(at, failure.Summary, detail)
	case failure.Param == lifecycle.NameParam && nameAttribute != "":
		diags.AddAttributeError(path.Root(nameAttribute), failure.Summary, detail)
	default:
		diags.AddError(failure.Summary, detail)
	}
	return true
}

// noteRefreshed remembers that an object is in state, and warns if it is there twice.
func (s *session) noteRefreshed(key, what string, m *memory, diags *diag.Diagnostics) {
	// One resource may be read twice, but it came into state only once.
	other, twice := s.refreshed.LoadOrStore(key, m.OwnedSince)
	if since, _ := other.(time.Time); twice && !since.IsZero() && !m.OwnedSince.IsZero() && !since.Equal(m.OwnedSince) {
		diags.AddWarning("Object is in state twice", "Two resources manage "+what+", and destroying either acts on it. "+
			"Unless one is the leftover of a create_before_destroy, take one out with `state rm`.")
	}
}

func (s *session) policy(state object) lifecycle.Policy {
	return lifecycle.Policy{
		Keep:      state.flagOr(keepOnDestroy, false),
		Delete:    state.flagOr(deleteOnDestroy, s != nil && s.deleteOnDestroy),
		NoSuspend: !state.flagOr(suspendOnDestroy, true),
	}
}
