// Command docs writes the reference pages in docs/ through tfplugindocs, or checks that they are current.
// It runs in the root of the repository, on the provider in bin/, and never touches the guides.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"terraform.local/nubes/internal/catalog"
)

const docsDir = "docs"

func main() {
	log.SetFlags(0)
	var r renderer
	flag.StringVar(&r.terraform, "terraform", "terraform", "`path` of Terraform 1.14 or later, which shows actions and list resources")
	flag.StringVar(&r.tfplugindocs, "tfplugindocs", "tfplugindocs", "`path` of tfplugindocs")
	check := flag.Bool("check", false, "write nothing, and fail if a page is stale")
	flag.Parse()
	if err := run(r, *check); err != nil {
		log.Fatal("docs: ", err)
	}
}

func run(r renderer, check bool) (err error) {
	builtin, err := catalog.Builtin()
	if err != nil {
		return err
	}
	manual, err := newManual(builtin)
	if err != nil {
		return err
	}
	if r.dir, err = os.MkdirTemp("", "docs"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(r.dir)) }()
	if err := r.render(manual); err != nil {
		return err
	}
	fresh := filepath.Join(r.dir, docsDir)
	stale, err := stalePages(fresh, docsDir)
	switch {
	case err != nil:
		return err
	case check && len(stale) > 0:
		return fmt.Errorf("these pages are stale; run `make docs` and commit them:\n  %s", strings.Join(stale, "\n  "))
	case !check:
		if err := copyPages(stale, fresh, docsDir); err != nil {
			return err
		}
		log.Printf("%d reference pages changed", len(stale))
	}
	return r.validate()
}
