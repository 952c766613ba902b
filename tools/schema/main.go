// Command schema records the provider's schema in released.txt. The test beside it fails when a later change
// would break the files or the state of those who use what is recorded.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
)

const releasedPath = "tools/schema/released.txt"

//go:embed released.txt
var releasedText string

func main() {
	log.SetFlags(0)
	allowBreaking := flag.Bool("allow-breaking", false, "record the schema even if it breaks the recorded one")
	flag.Parse()
	if err := record(releasedText, releasedPath, *allowBreaking); err != nil {
		log.Fatal("schema: ", err)
	}
}

func record(released, path string, allowBreaking bool) error {
	old, err := parse(released)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	now, err := current(context.Background())
	if err != nil {
		return err
	}
	if breaks := breakingChanges(old, now); len(breaks) > 0 && !allowBreaking {
		return fmt.Errorf("these changes break users:\n  %s\nUndo them or, if nothing released has what they break, run `make schema ALLOW_BREAKING=true`",
			strings.Join(breaks, "\n  "))
	}
	return os.WriteFile(path, []byte(now.String()), 0o644)
}
