package example

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform.local/nubes/internal/catalog"
)

// Outputs returns an output block that reads the endpoints and credentials of a type's example, or "" if it has none.
// The prefix is "data." for a data source.
func Outputs(t *catalog.ResourceType, prefix string) string {
	var names []string
	for _, endpoint := range t.Endpoints {
		names = append(names, endpoint.Name)
	}
	sensitive := ""
	if sub := t.Subresource; sub != nil && sub.HasSecrets() {
		names, sensitive = append(names, catalog.SecretsName), "sensitive = true\n"
		if sub.HasURI() {
			names = append(names, catalog.URIName)
		}
	}
	if names == nil {
		return ""
	}
	var members strings.Builder
	for _, name := range names {
		fmt.Fprintf(&members, "%s = %s%s%s.%s.%[1]s\n", name, prefix, catalog.TypePrefix, t.Name, Label)
	}
	return string(hclwrite.Format(fmt.Appendf(nil, "output %q {\n%svalue = {\n%s}\n}\n", t.Name, sensitive, &members)))
}
