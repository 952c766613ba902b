// Package version holds the release number that both programs report.
package version

// Number is a semantic version without the leading v. A release sets it with the linker's -X flag.
var Number = "0.1.0"
