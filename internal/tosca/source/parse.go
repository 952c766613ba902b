package source

import "terraform.local/nubes/internal/yamlfile"

// MaxDepth bounds chains of imports, derived types and copies.
const MaxDepth = 100

// Parse reads a YAML document and records its faults. It returns nil if the file cannot be read as one.
func Parse(data []byte, file string, problems *Problems) *yamlfile.Node {
	root, faults := yamlfile.ParseAnyKeys(data, file)
	for _, fault := range faults {
		problems.Add(Problem{fault.Pos, Error, fault.Cause})
	}
	return root
}
