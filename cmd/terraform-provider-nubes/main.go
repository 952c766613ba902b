// Command terraform-provider-nubes is the plugin that Terraform and OpenTofu start.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"terraform.local/nubes/internal/mirror"
	"terraform.local/nubes/internal/provider"
)

func main() {
	debug := flag.Bool("debug", false, "wait for a CLI to attach, for use under a debugger")
	flag.Parse()
	options := providerserver.ServeOpts{Address: mirror.Source, Debug: *debug}
	if err := providerserver.Serve(context.Background(), provider.New, options); err != nil {
		log.Fatal(err)
	}
}
