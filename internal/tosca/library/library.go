// Package library holds the built-in substitution templates.
package library

import (
	"embed"
	"io/fs"

	"terraform.local/nubes/internal/tosca/source"
)

//go:embed templates
var embedded embed.FS

// Files returns the templates, with their types and artifacts.
func Files() fs.FS {
	files, _ := fs.Sub(embedded, "templates") // the name is valid
	return files
}

// Templates is the folder of the templates.
var Templates = source.Mount(Files(), "built-in:")
