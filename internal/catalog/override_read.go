package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform.local/nubes/internal/spec"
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
		if read.source, err = readAtMost(fsys, path.Join(dir, entry.Name()), maxOverrideSize+1); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", read.file, err)
		}
		faults = append(faults, read.parse())
		if other := overrides[name]; other != nil {
			faults = append(faults, read.fault(other.file+" is for the same service; join the two files"))
		}
		overrides[name] = read
	}
	return overrides, errors.Join(faults...)
}

func readAtMost(fsys fs.FS, name string, limit int64) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit))
}

func (o *override) parse() error {
	if len(o.source) > maxOverrideSize {
		return &spec.Error{File: o.file, Line: 1, Cause: fmt.Sprintf("an override may have at most %d MiB", maxOverrideSize>>20)}
	}
	decoder := yaml.NewDecoder(bytes.NewReader(o.source))
	decoder.KnownFields(true)
	err := decoder.Decode(o)
	for err == nil {
		var next yaml.Node
		if err = decoder.Decode(&next); err == nil && next.Content[0].ShortTag() != "!!null" {
			return &spec.Error{File: o.file, Line: next.Line, Cause: "a second YAML document; give each service a file of its own"}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	mismatches, ok := errors.AsType[*yaml.TypeError](err)
	if !ok {
		return o.yamlFault(err.Error())
	}
	var faults []error
	for _, message := range mismatches.Errors {
		faults = append(faults, o.yamlFault(message))
	}
	return errors.Join(faults...)
}

// The library gives lines only in its messages, which also speak of Go types.
var (
	yamlMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	unknownKey  = regexp.MustCompile(`^field (.*) not found in type `)
	wrongForm   = regexp.MustCompile(`(?s)^cannot unmarshal .* into (bool$|int$|time|string$|catalog.ListTrust|\[\]|)`)
	wantedForms = map[string]string{
		"bool": "true or false", "int": "a whole number", "time": "a duration such as 20m", "catalog.ListTrust": "open or junk",
		"string": "a text; put it in quotes", "[]": "a list", "": "a mapping of keys to values",
	}
)

func (o *override) yamlFault(message string) error {
	parts := yamlMessage.FindStringSubmatch(message)
	line, _ := strconv.Atoi(parts[1]) // the first line goes unnamed
	cause := "not valid YAML: " + parts[2]
	if key := unknownKey.FindStringSubmatch(parts[2]); key != nil {
		cause = "unknown key " + key[1] + "; keys are in lower case, and the overrides guide lists them"
	} else if form := wrongForm.FindStringSubmatch(parts[2]); form != nil {
		cause = "the value must be " + wantedForms[form[1]]
	} else if bytes.Contains(o.source, []byte("\n\t")) {
		cause += "; indent with spaces, not tabs"
	}
	return &spec.Error{File: o.file, Line: max(line, 1), Cause: cause}
}

// fault reports a cause at the line of the nested keys.
func (o *override) fault(cause string, keys ...string) error {
	var document yaml.Node
	line := 1
	if yaml.Unmarshal(o.source, &document) == nil && len(document.Content) > 0 {
		node := document.Content[0]
		for _, key := range keys {
			for i := 0; i+1 < len(node.Content); i += 2 {
				if node.Content[i].Value == key {
					line, node = node.Content[i].Line, node.Content[i+1]
					break
				}
			}
		}
	}
	return &spec.Error{File: o.file, Line: line, Cause: cause}
}
