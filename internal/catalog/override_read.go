package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"terraform.local/nubes/internal/spec"
	"terraform.local/nubes/internal/yamlfile"
)

// The largest built-in override has 7 kB.
const maxOverrideSize = 1 << 20

// readOverrides reads the files of a folder, which may be absent, by the name of their service.
func readOverrides(fsys fs.FS, dir, shownAs string) (map[string]*override, error) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the overrides in %s: %w", shownAs, err)
	}
	overrides := map[string]*override{}
	var faults []error
	for _, entry := range entries {
		name := strings.ToLower(strings.TrimSuffix(entry.Name(), path.Ext(entry.Name())))
		if entry.IsDir() || !spec.IsFileName(entry.Name()) {
			continue
		}
		read := &override{file: path.Join(shownAs, entry.Name())}
		data, err := yamlfile.ReadAtMost(fsys, path.Join(dir, entry.Name()), maxOverrideSize+1)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", read.file, err)
		}
		faults = append(faults, read.parse(data))
		if other := overrides[name]; other != nil {
			faults = append(faults, read.fault(other.file+" is for the same service; join the two files"))
		}
		overrides[name] = read
	}
	return overrides, errors.Join(faults...)
}

func (o *override) parse(data []byte) error {
	if len(data) > maxOverrideSize {
		return o.fault(fmt.Sprintf("an override may have at most %d MiB", maxOverrideSize>>20))
	}
	var found []yamlfile.Fault
	o.root, found = yamlfile.Parse(data, o.file)
	var faults []error
	for _, fault := range append(found, o.root.Decode(o)...) {
		faults = append(faults, &spec.Error{File: o.file, Line: int(fault.Pos.Line), Cause: fault.Cause})
	}
	return errors.Join(faults...)
}

// Description implements yamlfile.Described.
func (ListTrust) Description() string { return "open or junk" }

// fault reports a cause at the line of the nested keys.
func (o *override) fault(cause string, keys ...string) error {
	line, node := 1, o.root
	for _, key := range keys {
		if e := node.Entry(key); e != nil {
			line, node = int(e.Pos.Line), e.Value
		}
	}
	return &spec.Error{File: o.file, Line: line, Cause: cause}
}
