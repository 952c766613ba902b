// Command nubes is the command-line companion of the Nubes Cloud provider.
package main

import (
	"os"

	"terraform.local/nubes/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
