// Package template reads TOSCA Simple Profile files into types and topology templates, and makes every check that
// needs no input value and no relationship. It evaluates no function.
package template

import (
	_ "embed"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/yamlfile"
)

// Version is the minor number of a Simple Profile version.
type Version int

var versions = []string{"tosca_simple_yaml_1_0", "tosca_simple_yaml_1_1", "tosca_simple_yaml_1_2", "tosca_simple_yaml_1_3"}

// File is a loaded file. Once it has an error, its parts may be incomplete.
type File struct {
	Path    source.Path
	Version Version
	// Topology is nil for a file that only defines types.
	Topology *Topology

	problems source.Problems
	root     *yamlfile.Node
	imports  []imported
	types    map[typeName]*Type
	declared []*Type
	found    map[typeName][]*Type
	// entry is the file whose loading brought this one in.
	entry *File
	// later holds the checks that need every type to be complete.
	later []func()
}

type imported struct {
	prefix string
	file   *File
}

// Loader loads files, each once. The zero value is ready.
type Loader struct {
	// ImportPath lists folders to search for an import that is not beside its importer.
	ImportPath []source.Path
	// Provided returns the content of files that can be imported without being anywhere, or nil.
	Provided func(name string) ([]byte, error)

	files   map[source.Path]*File
	opening []*File
	fresh   []*File
}

// Load reads a file and all that it imports.
func (l *Loader) Load(path source.Path) *File {
	file := l.open(path, path.Read)
	complete(file, l.fresh)
	l.fresh = nil
	return file
}

// Imported returns the file and all that it imports, directly or not.
func (f *File) Imported() []*File {
	all, seen := []*File{f}, map[*File]bool{f: true}
	for i := 0; i < len(all); i++ {
		for _, next := range all[i].imports {
			if !seen[next.file] {
				seen[next.file] = true
				all = append(all, next.file)
			}
		}
	}
	return all
}

// Problems returns the findings about the file and its imports.
func (f *File) Problems() *source.Problems {
	var all source.Problems
	for _, file := range f.Imported() {
		all.Add(file.problems.Sorted()...)
	}
	return &all
}

func newFile(path source.Path) *File {
	return &File{Path: path, types: map[typeName]*Type{}, found: map[typeName][]*Type{}}
}

func (l *Loader) open(path source.Path, read func() ([]byte, error)) *File {
	key := path.Canonical()
	if known := l.files[key]; known != nil {
		return known
	}
	f := newFile(path)
	if l.files == nil {
		l.files = map[source.Path]*File{}
	}
	l.files[key] = f
	data, err := read()
	if err != nil {
		f.errorf(yamlfile.Pos{File: path.String()}, "%v", err)
		return f
	}
	if f.parse(data) {
		l.opening = append(l.opening, f)
		for _, item := range f.importItems() {
			l.follow(f, item)
		}
		l.opening = l.opening[:len(l.opening)-1]
		l.fresh = append(l.fresh, f)
	}
	return f
}

var fileKeys = slices.Concat(sections[:], []string{
	"tosca_definitions_version", "namespace", "metadata", "description", "dsl_definitions", "repositories", "imports",
	"topology_template", "template_name", "template_author", "template_version", "tosca_default_namespace",
})

// parse reads the head of a file and reports whether the rest is worth reading.
func (f *File) parse(data []byte) bool {
	if f.root = source.Parse(data, f.Path.String(), &f.problems); f.root == nil {
		return false
	}
	const key = "tosca_definitions_version"
	stated := f.root.Get(key)
	if stated.IsNull() {
		f.errorf(f.root.Pos, "%s is missing; begin the file with \"%[1]s: %s\"", key, versions[3])
		if f.Version = 3; !f.root.Is(yamlfile.Map) {
			return false
		}
	} else if f.Version = parseVersion(stated.Text); strings.HasPrefix(stated.Text, "tosca_2") {
		f.errorf(stated.Pos, "TOSCA 2.0 (%s) is not supported; Simple Profile 1.0 to 1.3 is", stated.Text)
		return false
	} else if f.Version < 0 {
		f.errorf(stated.Pos, "unknown %s %q; expected one of: %s", key, stated.Text, strings.Join(versions, ", "))
		return false
	}
	f.object(f.root, "a TOSCA file", fileKeys...)
	for _, repository := range f.entries(f.root.Get("repositories"), "repositories") {
		if body := repository.Value; !body.IsScalar() {
			f.object(body, "a repository", "description", "url", "credential")
			f.need(body, "url", "repository", repository)
		}
	}
	f.declare()
	return true
}

func parseVersion(text string) Version {
	if number, isURI := strings.CutPrefix(text, "http://docs.oasis-open.org/tosca/ns/simple/yaml/"); isURI {
		text = "tosca_simple_yaml_" + strings.ReplaceAll(number, ".", "_")
	}
	return Version(slices.IndexFunc(versions, func(version string) bool { return text == version || text == version+"_0" }))
}

var importKeys = []string{"file", "repository", "namespace_uri", "namespace_prefix"}

// importItems returns each import without the name that 1.0 puts before it.
func (f *File) importItems() []*yamlfile.Node {
	var items []*yamlfile.Node
	for _, item := range f.items(f.root.Get("imports"), "imports") {
		if len(item.Entries) == 1 && !item.HasOnly(importKeys...) {
			item = item.Entries[0].Value
		}
		items = append(items, item)
	}
	return items
}

var provided = source.Mount(emptyFS{}, "built-in:")

type emptyFS struct{}

func (emptyFS) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }

func (l *Loader) follow(f *File, item *yamlfile.Node) {
	name := item
	if !item.IsScalar() {
		f.object(item, "an import", importKeys...)
		if name = item.Get("file"); !name.IsScalar() {
			f.errorf(item.Pos, "the import has no file")
			return
		}
	}
	if repository := item.Get("repository"); repository != nil && f.root.Get("repositories").Get(repository.Text) == nil {
		f.errorf(repository.Pos, "unknown repository %q", repository.Text)
	}
	if len(l.opening) > source.MaxDepth {
		f.errorf(name.Pos, "imports are nested deeper than the limit of %d levels", source.MaxDepth)
		return
	}
	file, err := l.find(f.Path.Dir(), name.Text, item.Get("repository") != nil)
	if err != nil {
		f.errorf(name.Pos, "cannot import %s: %v", name.Text, err)
		return
	}
	if start := slices.Index(l.opening, file); start >= 0 {
		var cycle []string
		for _, member := range l.opening[start:] {
			cycle = append(cycle, member.Path.Base())
		}
		f.errorf(name.Pos, "import cycle: %s -> %s; move what they share into a file of its own", strings.Join(cycle, " -> "), cycle[0])
		return
	}
	f.imports = append(f.imports, imported{f.text(item.Get("namespace_prefix"), "namespace_prefix"), file})
}

func (l *Loader) find(dir source.Path, name string, remote bool) (*File, error) {
	name = strings.TrimPrefix(name, "file://")
	if strings.Contains(name, "://") {
		name, remote = name[strings.LastIndex(name, "/")+1:], true
	} else if _, err := dir.Join(name).Stat(); errors.Is(err, source.ErrOutside) {
		return nil, source.ErrOutside
	}
	dirs := l.ImportPath
	if !remote {
		dirs = append([]source.Path{dir}, dirs...)
	}
	for _, dir := range dirs {
		if path := dir.Join(name); path.IsFile() {
			return l.open(path, path.Read), nil
		}
	}
	if remote {
		return nil, errors.New("nothing is fetched from the network; save it as " + name + " in a folder and name that with --import-path")
	}
	if l.Provided != nil {
		if data, err := l.Provided(name); data != nil || err != nil {
			return l.open(provided.Join(name), func() ([]byte, error) { return data, err }), nil
		}
	}
	return nil, errors.New("the file does not exist beside the importing file or in a folder of --import-path")
}

// complete gives meaning to files that were opened together.
func complete(entry *File, files []*File) {
	for _, f := range files {
		f.entry = entry
	}
	for _, pass := range []func(*Type){(*Type).link, (*Type).define} {
		for kind := range Kind(len(sections)) {
			for _, f := range files {
				for _, t := range f.declared {
					if t.Kind == kind {
						pass(t)
					}
				}
			}
		}
	}
	for _, f := range files {
		if body := f.root.Get("topology_template"); body != nil {
			f.Topology = f.topology(body)
		}
		for _, check := range f.later {
			check()
		}
		f.later, f.root = nil, nil
	}
}

//go:embed normative.yaml
var normativeText []byte

var (
	normativeOnce sync.Once
	normativeFile *File
)

const normativeName = "tosca-simple-1.3.yaml"

// normative returns the built-in types. They never change once loaded, so loaders share them.
func normative() *File {
	normativeOnce.Do(func() {
		f := newFile(provided.Join(normativeName))
		f.parse(normativeText)
		f.addShortNames()
		complete(f, []*File{f})
		normativeFile = f
	})
	return normativeFile
}
