package provider

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform.local/nubes/internal/deck"
	lifecycle "terraform.local/nubes/internal/oldlifecycle"
)

const (
	storeSecrets  = "store_secrets"
	brokenCatalog = "Cannot load the catalog"
)

func (p *nubes) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	if _, err := p.loadCatalog(); err != nil {
		resp.Diagnostics.AddError(brokenCatalog, err.Error())
	}
	text := func(description string) schema.StringAttribute {
		return schema.StringAttribute{Optional: true, MarkdownDescription: description}
	}
	flag := func(description string) schema.BoolAttribute {
		return schema.BoolAttribute{Optional: true, MarkdownDescription: description}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages the services of Nubes Cloud through its Deck API.",
		Attributes: map[string]schema.Attribute{
			"api_endpoint": text("Base URL of the Deck API. Defaults to `NUBES_API_ENDPOINT`, then to the production cloud."),
			"api_token": schema.StringAttribute{Optional: true, Sensitive: true,
				MarkdownDescription: "A technical token from the web console. Defaults to `NUBES_API_TOKEN`."},
			"api_token_file": text("A file that holds the token. It is read again whenever the API answers 401. Defaults to `NUBES_API_TOKEN_FILE`."),
			"ca_file":        text("A PEM file of the certificate authorities to trust, for a private stand. Defaults to `NUBES_CA_FILE`."),
			"insecure":       flag("Turns off certificate checks, and allows plain HTTP to any host. Defaults to whether `NUBES_INSECURE` is `true`."),
			"user_agent":     text("The User-Agent header. Defaults to `NUBES_USER_AGENT`, then to `" + deck.DefaultUserAgent + "`."),
			"referer":        text("The Referer header, should the gateway ask for one. Defaults to `NUBES_REFERER`."),
			logLevel:         text(logLevelDescription),
			deleteOnDestroy:  flag("What `delete_on_destroy` is for the resources that leave it out. Defaults to `false`."),
			storeSecrets: flag("Whether `vault_secrets` and generated passwords are written to state. If `false` they are null, " +
				"and the ephemeral resource `nubes_secrets` reads them. Defaults to `true`."),
		},
	}
}

func (p *nubes) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	services, err := p.loadCatalog()
	if err != nil { // a CLI may have its schema from an earlier process
		resp.Diagnostics.AddError(brokenCatalog, err.Error())
		return
	}
	block := objectOf(req.Config.Raw)
	run := &session{
		catalog:         services,
		storeSecrets:    block.flagOr(storeSecrets, true),
		deleteOnDestroy: block.flagOr(deleteOnDestroy, false),
		logLevel:        block.text(logLevel),
	}
	resp.ResourceData, resp.DataSourceData, resp.EphemeralResourceData, resp.ListResourceData, resp.ActionData = run, run, run, run, run
	// Defaults must not stand in for values that come later: the plan would talk to the wrong cloud.
	if !req.Config.Raw.IsFullyKnown() {
		return
	}
	config := clientConfig(block)
	client, err := deck.New(config)
	if fault, ok := errors.AsType[*deck.SettingError](err); ok {
		resp.Diagnostics.AddAttributeError(path.Root(fault.Setting), "Invalid "+fault.Setting, capitalized(err.Error())+".")
		return
	} else if err != nil {
		resp.Diagnostics.AddError("Cannot configure the provider", err.Error())
		return
	}
	if config.Insecure {
		resp.Diagnostics.AddAttributeWarning(path.Root("insecure"), "The connection is not verified",
			"With insecure, anyone on the way to "+client.Endpoint()+" can read the token. For a private stand, set ca_file instead.")
	}
	journal := journalFor(client.Endpoint())
	tflog.Debug(ctx, "configured", map[string]any{"endpoint": client.Endpoint(), "journal": journal.Dir})
	run.Engine = lifecycle.New(client, services, journal)
}

func clientConfig(block object) deck.Config {
	config := deck.ConfigFromEnv()
	if token, file := block.text("api_token"), block.text("api_token_file"); strings.TrimSpace(token) != "" || file != "" {
		config.Token, config.TokenFile = token, file
	}
	config.Endpoint = cmp.Or(block.text("api_endpoint"), config.Endpoint)
	config.CAFile = cmp.Or(block.text("ca_file"), config.CAFile)
	config.UserAgent = cmp.Or(block.text("user_agent"), config.UserAgent)
	config.Referer = cmp.Or(block.text("referer"), config.Referer)
	config.Insecure = block.flagOr("insecure", config.Insecure)
	config.Trace = func(ctx context.Context, method, path string, status int, took time.Duration) {
		tflog.Debug(ctx, "request", map[string]any{"method": method, "path": path, "status": status, "ms": took.Milliseconds()})
	}
	return config
}

// journalFor finds the folder and the workspace as the CLI does. A provider runs in the root module's folder.
func journalFor(endpoint string) lifecycle.FileJournal {
	data := cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")
	selected, _ := os.ReadFile(filepath.Join(data, "environment")) // the default workspace has no such file
	return lifecycle.FileJournal{
		Dir:       cmp.Or(os.Getenv(lifecycle.JournalVariable), filepath.Join(data, "nubes-journal")),
		Endpoint:  endpoint,
		Workspace: cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default"),
	}
}

func capitalized(text string) string {
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
