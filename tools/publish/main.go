// Command publish lays a release out as a static provider registry and network mirror, and uploads it with the
// documentation site. `make publish` runs it; docs/guides/releasing.md describes the layout.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
)

func main() {
	dist := flag.String("dist", "dist", "GoReleaser's output `folder`")
	manifest := flag.String("manifest", "terraform-registry-manifest.json", "the Registry manifest `file`")
	key := flag.String("key", "", "the `file` with the armored public key that signed the release")
	site := flag.String("site", "site", "the built documentation site's `folder`")
	to := flag.String("to", "", "s3://BUCKET, reached through the AWS_* variables, or a `folder`")
	flag.Parse()
	if *key == "" || *to == "" || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*dist, *manifest, *key, *site, *to); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run(dist, manifest, key, site, to string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	release, err := readRelease(dist, manifest, key)
	if err != nil {
		return err
	}
	target, err := openStore(to)
	if err != nil {
		return err
	}
	if err := publish(ctx, target, release, os.DirFS(site)); err != nil {
		return err
	}
	fmt.Printf("Published %s to %s\n", release.version, to)
	return nil
}
