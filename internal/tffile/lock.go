package tffile

import (
	"bytes"
	"path/filepath"

	"terraform.local/nubes/internal/textfile"
)

// LockFile is the name under which init records the providers that it chose.
const LockFile = ".terraform.lock.hcl"

// Lock is what such a file says.
type Lock struct {
	// Versions are by a provider's full address.
	Versions map[string]string
	ByTofu   bool
}

// ReadLock returns an empty Lock for a folder whose file is missing or cannot be read.
func ReadLock(dir string) Lock {
	const maxMiB = 8
	text, _ := textfile.Read(filepath.Join(dir, LockFile), maxMiB)
	lock := Lock{Versions: map[string]string{}, ByTofu: bytes.Contains(text, []byte(`"tofu init"`))}
	body, _ := Parse(LockFile, text)
	for _, block := range Blocks(body, "provider", "address") {
		lock.Versions[block.Labels[0]] = TextOf(Attribute(block.Body, "version"))
	}
	return lock
}
