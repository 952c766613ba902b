package template

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"terraform.local/nubes/internal/textfile"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// simpleProfileNames are the two names by which TOSCA 2.0 imports the built-in types.
var simpleProfileNames = []string{"org.oasis-open.simple:2.0", "org.oasis-open.tosca.simple:2.0"}

var (
	profileOnce sync.Once
	profileFile *File
)

// simpleProfile returns the very types of the Simple Profile under their names in 2.0, so that a template in one
// grammar can substitute a node in the other.
func simpleProfile() *File {
	profileOnce.Do(func() {
		f := newFile(provided.Join(simpleProfileNames[0]))
		for _, t := range normative().declared {
			f.types[typeName{t.Kind, profileName(t)}] = t
		}
		for _, kind := range []value.Kind{value.Size, value.Time, value.Frequency, value.Bitrate, value.Range} {
			t := &Type{Kind: DataType, Name: string(kind), primitive: kind, refined: Schema{Kind: kind}, file: f, stage: defined}
			t.identity = maphash.String(seed, t.Name)
			f.types[typeName{DataType, t.Name}] = t
		}
		profileFile = f
	})
	return profileFile
}

var profileSpelling = strings.NewReplacer("network.", "", "node.lifecycle.", "Lifecycle.", "relationship.", "Relationship.")

func profileName(t *Type) string {
	words := strings.SplitN(t.Name, ".", 3)
	if words[0] != "tosca" {
		return t.Name
	}
	return profileSpelling.Replace(words[2])
}

// findProfile returns the file that declares a profile: beside the importer, or in or below a folder of the import path.
func (l *Loader) findProfile(importer *File, name string) (*File, error) {
	if slices.Contains(simpleProfileNames, name) {
		return simpleProfile(), nil
	}
	for _, dir := range slices.Concat([]source.Path{importer.Path.Dir(), l.Root}, l.ImportPath) {
		switch paths := l.profilesIn(dir)[name]; {
		case len(paths) > 1:
			return nil, fmt.Errorf("both %s and %s declare it; import one by its url", paths[0], paths[1])
		case len(paths) == 1:
			return l.open(paths[0], paths[0].Read), nil
		}
	}
	return nil, errors.New("no file declares that profile; save it beside the importing file, or in a folder of --import-path")
}

// profilesIn returns the files in and below a folder by the profile that they declare. Of several for one profile,
// it keeps those that no other imports.
func (l *Loader) profilesIn(dir source.Path) map[string][]source.Path {
	if known, searched := l.profiles[dir]; searched {
		return known
	}
	found, importers := map[string][]source.Path{}, map[source.Path][]string{}
	files, _ := dir.Files() // a folder that cannot be listed whole declares what was found so far
	for _, path := range files {
		name, imports := declaredProfile(path)
		if name != "" {
			found[name] = append(found[name], path)
		}
		for _, item := range imports {
			if url := shortForm(item, "url"); url.IsScalar() {
				importers[path.Dir().Join(url.Text)] = append(importers[path.Dir().Join(url.Text)], name)
			}
		}
	}
	for name, paths := range found {
		roots := slices.DeleteFunc(slices.Clone(paths), func(path source.Path) bool { return slices.Contains(importers[path], name) })
		if len(roots) > 0 {
			found[name] = roots
		}
	}
	if l.profiles == nil {
		l.profiles = map[source.Path]map[string][]source.Path{}
	}
	l.profiles[dir] = found
	return found
}

// declaredProfile returns the name and the imports of the profile that a file is, if it is one.
func declaredProfile(path source.Path) (string, []*yamlfile.Node) {
	if !path.IsYAML() {
		return "", nil
	}
	data, err := path.Read()
	if err != nil || !bytes.Contains(textfile.Decode(data), []byte("profile")) {
		return "", nil
	}
	root := source.Parse(data, path.String(), &source.Problems{})
	if !root.Get("profile").IsScalar() {
		return "", nil
	}
	return root.Get("profile").Text, copyOf(root.Get("imports")).Items
}
