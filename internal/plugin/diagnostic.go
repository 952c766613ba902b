package plugin

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Diagnostic is an error or a warning in the provider's words, which may quote a secret.
type Diagnostic struct {
	Summary, Detail string
	// Path leads to the value at fault, or only to a collection that holds it. It may be empty.
	Path cty.Path
}

// String puts the diagnostic on one line.
func (d Diagnostic) String() string {
	text := d.Summary
	if d.Detail != "" {
		text += ": " + d.Detail
	}
	return strings.Join(strings.Fields(text), " ")
}

// Diagnostics, as an error, is a refusal by the provider. Any other error means that the call itself failed.
type Diagnostics []Diagnostic //nolint:errname // the protocol's own word

func (all Diagnostics) Error() string {
	lines := make([]string, len(all))
	for i, d := range all {
		lines[i] = d.String()
	}
	return strings.Join(lines, "; ")
}

func (all Diagnostics) orNil() error {
	if len(all) == 0 {
		return nil
	}
	return all
}
