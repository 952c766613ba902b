package provider

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/lifecycle/journal"
)

const storeSecrets = "store_secrets"

var providerSchema = sync.OnceValue(func() *schema {
	text := func(description string) attribute { return attribute{optional: true, description: description} }
	flag := func(description string) attribute {
		return attribute{kind: flagType, optional: true, description: description}
	}
	return newSchema("Manages the services of Nubes Cloud through its Deck API.", attributes{
		"api_endpoint":   text("Base URL of the Deck API. Defaults to `NUBES_API_ENDPOINT`, then to the production cloud."),
		"api_token":      {optional: true, sensitive: true, description: "A technical token from the web console. Defaults to `NUBES_API_TOKEN`."},
		"api_token_file": text("A file that holds the token. It is read again whenever the API answers 401. Defaults to `NUBES_API_TOKEN_FILE`."),
		"ca_file":        text("A PEM file of the certificate authorities to trust, for a private stand. Defaults to `NUBES_CA_FILE`."),
		"insecure":       flag("Turns off certificate checks, and allows plain HTTP to any host. Defaults to whether `NUBES_INSECURE` is `true`."),
		"user_agent":     text("The User-Agent header. Defaults to `NUBES_USER_AGENT`, then to `Mozilla/5.0`."),
		"referer":        text("The Referer header, should the gateway ask for one. Defaults to `NUBES_REFERER`."),
		logLevel:         text(logLevelDescription),
		deleteOnDestroy:  flag("What `delete_on_destroy` is for the resources that leave it out. Defaults to `false`."),
		storeSecrets: flag("Whether `vault_secrets`, and the passwords, `secrets` and `uri` of users, are written to state. If `false` they are null, " +
			"and the ephemeral resource `nubes_secrets` reads them. Defaults to `true`."),
	})
})

func (*Provider) ValidateProviderConfig(_ context.Context, req *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{PreparedConfig: req.Config}, nil
}

func (p *Provider) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	var diags diagnostics
	p.session.Store(p.configure(ctx, diags.decode(providerSchema(), req.Config), &diags))
	return &tfprotov6.ConfigureProviderResponse{Diagnostics: diags}, nil
}

func (p *Provider) configure(ctx context.Context, block object, diags *diagnostics) *session {
	s := &session{
		storeSecrets: block.flagOr(storeSecrets, true), deleteOnDestroy: block.flagOr(deleteOnDestroy, false),
		logging: logging(), logLevel: block.text(logLevel),
	}
	o, err := p.offer()
	// Defaults must not stand in for values that come later: the plan would talk to the wrong cloud.
	if diags.failed(err, nil) || diags.hasError() || !block.value().IsFullyKnown() {
		return s
	}
	connection, place := connectionOf(block), journal.OfTerraform()
	if s.logging {
		connection.Trace = func(ctx context.Context, method, path string, status int, took time.Duration) {
			tflog.Debug(ctx, "request", map[string]any{"method": method, "path": path, "status": status, "ms": took.Milliseconds()})
		}
	}
	s.Engine, err = lifecycle.Open(connection, o.catalog, place)
	if diags.failed(err, func(setting string) *tftypes.AttributePath { return at(setting) }) {
		return s
	}
	tflog.Debug(ctx, "configured", map[string]any{"endpoint": s.Endpoint(), "journal": place.Dir})
	if connection.Insecure {
		diags.addWarning("The connection is not verified",
			"With insecure, anyone on the way to "+s.Endpoint()+" can read the token. For a private stand, set ca_file instead.", at("insecure"))
	}
	// No resource may be left to speak for what an interrupted apply made.
	leftovers, err := s.Abandoned(ctx)
	if err != nil {
		diags.addWarning("Unfinished work could not be checked", err.Error(), nil)
	}
	for _, leftover := range leftovers {
		var own diagnostics
		own.report(nil, leftover.Problem())
		own.about(leftover.Object)
		*diags = append(*diags, own...)
	}
	return s
}

func connectionOf(block object) lifecycle.Connection {
	c := lifecycle.ConnectionFromEnv()
	if token, file := block.text("api_token"), block.text("api_token_file"); strings.TrimSpace(token) != "" || file != "" {
		c.Token, c.TokenFile = token, file
	}
	c.Endpoint = cmp.Or(block.text("api_endpoint"), c.Endpoint)
	c.CAFile = cmp.Or(block.text("ca_file"), c.CAFile)
	c.UserAgent = cmp.Or(block.text("user_agent"), c.UserAgent)
	c.Referer = cmp.Or(block.text("referer"), c.Referer)
	c.Insecure = block.flagOr("insecure", c.Insecure)
	return c
}
