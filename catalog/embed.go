// Package catalog holds the built-in catalog: what the API says of each service, and what we know beyond it.
package catalog

import "embed"

// Files holds the folders services and overrides. The pattern all: takes in names that start with an underscore.
//
//go:embed services all:overrides
var Files embed.FS
