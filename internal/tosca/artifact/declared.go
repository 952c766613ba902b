package artifact

import (
	"bytes"
	"path"
	"regexp"
	"slices"

	"terraform.local/nubes/internal/textfile"
	"terraform.local/nubes/internal/tffile"
)

var key = regexp.MustCompile(`(\w+)["']?\s*[:=]`)

// Results returns the names that a playbook may give to set_stats: the keys in those of its files that call it.
func (b *Bundle) Results() []string {
	if b.results != nil {
		return b.results
	}
	b.results = []string{}
	for _, data := range b.files {
		if _, rest, calls := bytes.Cut(textfile.Decode(data), []byte("set_stats")); calls {
			for _, match := range key.FindAllSubmatch(rest, -1) {
				b.results = append(b.results, string(match[1]))
			}
		}
	}
	slices.Sort(b.results)
	b.results = slices.Compact(b.results)
	return b.results
}

// SensitiveVariables returns the variables that a module declares sensitive or ephemeral. Faults in its files are left
// for Terraform to report.
func (b *Bundle) SensitiveVariables() []string {
	if b.sensitive != nil {
		return b.sensitive
	}
	b.sensitive = []string{}
	for name, data := range b.files {
		if path.Dir(name) != path.Clean(b.Entry) || !tffile.IsCode(path.Base(name)) {
			continue
		}
		file, _ := tffile.Parse(name, data)
		for _, variable := range tffile.Blocks(file, "variable", "name") {
			if tffile.MayBeTrue(tffile.Attribute(variable.Body, "sensitive")) || tffile.MayBeTrue(tffile.Attribute(variable.Body, "ephemeral")) {
				b.sensitive = append(b.sensitive, variable.Labels[0])
			}
		}
	}
	slices.Sort(b.sensitive)
	return b.sensitive
}
