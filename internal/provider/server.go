package provider

import (
	"context"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

// Serve runs the plugin until the CLI ends it.
func Serve(address string, options ...tf6server.ServeOpt) error {
	// The framework keeps little and makes much garbage, so memory buys time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	server := providerserver.NewProtocol6(New())()
	if !slices.ContainsFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "TF_LOG") }) {
		_ = os.Setenv("TF_LOG_SDK", "off") // failing costs only speed
		server = unlogged{server.(wholeServer)}
	}
	return tf6server.Serve(address, func() tfprotov6.ProviderServer { return server }, options...)
}

type wholeServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

// unlogged serves the calls of a plan without the SDK's loggers, for a user who asked for no log. With them the framework
// traces every attribute, which is half the time of a plan, and it keeps each call's context until the process ends.
// Ctrl-C still reaches these calls, through StopProvider.
type unlogged struct{ wholeServer }

func (s unlogged) ValidateResourceConfig(_ context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return s.wholeServer.ValidateResourceConfig(context.Background(), req)
}

func (s unlogged) UpgradeResourceState(_ context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return s.wholeServer.UpgradeResourceState(context.Background(), req)
}

func (s unlogged) UpgradeResourceIdentity(_ context.Context, req *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return s.wholeServer.UpgradeResourceIdentity(context.Background(), req)
}

func (s unlogged) ReadResource(_ context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return s.wholeServer.ReadResource(context.Background(), req)
}

func (s unlogged) PlanResourceChange(_ context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return s.wholeServer.PlanResourceChange(context.Background(), req)
}

func (s unlogged) GetProviderSchema(_ context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	return s.wholeServer.GetProviderSchema(context.Background(), req)
}
