package scan

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// encodeDocuments has JSON objects and arrays written with jsonencode, where the string that it makes plans the same.
func (d *draft) encodeDocuments(ctx context.Context) {
	for _, a := range d.all {
		document, encoded, ok := parseDocument(a.value)
		switch {
		case !ok || !a.written() || a.hidden() || isEmpty(document):
		case encoded.RawEquals(a.value):
			a.document = &document
		case d.verdict.planned():
			d.try(ctx, noWorse, func() { a.value, a.document = encoded, &document })
		}
	}
}

// parseDocument reads a string that holds a JSON object or array, and returns it again as jsonencode writes it.
func parseDocument(value cty.Value) (document, encoded cty.Value, ok bool) {
	content := strings.TrimSpace(text(value))
	if !strings.HasPrefix(content, "{") && !strings.HasPrefix(content, "[") || !json.Valid([]byte(content)) {
		return cty.NilVal, cty.NilVal, false
	}
	document, err := stdlib.JSONDecode(cty.StringVal(content))
	if err == nil {
		encoded, err = stdlib.JSONEncode(document)
	}
	return document, encoded, err == nil
}

func sameDocument(a, b cty.Value) bool {
	_, first, ok := parseDocument(a)
	_, second, alsoOK := parseDocument(b)
	return ok && alsoOK && first.RawEquals(second)
}
