// Command terraform-provider-nubes is the plugin that Terraform and OpenTofu start.
package main

import (
	"flag"
	"log"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform.local/nubes/internal/provider"
	"terraform.local/nubes/internal/tfcli"
)

func main() {
	debug := flag.Bool("debug", false, "wait for a CLI to attach, for use under a debugger")
	flag.Parse()
	var options []tf6server.ServeOpt
	if *debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	if err := provider.Serve(tfcli.ProviderSource, options...); err != nil {
		log.Fatal(err)
	}
}
