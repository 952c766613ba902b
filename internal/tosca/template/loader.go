// Package template reads files of the TOSCA Simple Profile and of TOSCA 2.0 into the same types and topology
// templates, and makes every check that needs no input value and no relationship.
package template

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/yamlfile"
)

// Version is the minor number of a Simple Profile version, or V2.
type Version int

// V2 is TOSCA 2.0.
const V2 Version = 4

var versions = []string{"tosca_simple_yaml_1_0", "tosca_simple_yaml_1_1", "tosca_simple_yaml_1_2", "tosca_simple_yaml_1_3", "tosca_2_0"}

// File is a loaded file. Once it has an error, its parts may be incomplete.
type File struct {
	Path    source.Path
	Version Version
	// Topology is nil for a file that only defines types.
	Topology *Topology

	// findings belong to the part that is being read: a type, or else own.
	*findings
	own     findings
	profile string
	// hints counts the unknown types for which a similar name was sought.
	hints        int
	functions    map[string]*function
	repositories map[string]bool
	root         *yamlfile.Node
	imports      []imported
	types        map[typeName]*Type
	declared     []*Type
	found        map[typeName][]*Type
	// entry is the file whose loading brought this one in.
	entry *File
	// postponed holds the checks that need every type to be complete.
	postponed []func()
}

type imported struct {
	prefix string
	file   *File
}

// Loader loads files, each once. The zero value is ready.
type Loader struct {
	// ImportPath lists folders to search for an import that is not beside its importer.
	ImportPath []source.Path
	// Root is the folder at which a url of TOSCA 2.0 that begins with a slash starts.
	Root source.Path
	// Provided returns the content of files that can be imported without being anywhere, or nil.
	Provided func(name string) ([]byte, error)

	files    map[source.Path]*File
	profiles map[source.Path]map[string][]source.Path
	// depth counts the files that are being opened for each other.
	depth      int
	incomplete []*File
}

// Load reads a file and all that it imports.
func (l *Loader) Load(path source.Path) *File {
	file := l.open(path, path.Read)
	complete(file, l.incomplete)
	l.incomplete = nil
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

func newFile(path source.Path) *File {
	f := &File{Path: path, types: map[typeName]*Type{}, found: map[typeName][]*Type{}, repositories: map[string]bool{}}
	f.findings = &f.own
	return f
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
		l.depth++
		for _, item := range f.importItems() {
			l.follow(f, item)
		}
		l.depth--
		l.incomplete = append(l.incomplete, f)
	}
	return f
}

var (
	fileKeys = keys(strings.Join(sections[:], " ")+" tosca_definitions_version metadata description dsl_definitions repositories imports",
		"namespace topology_template template_name template_author template_version tosca_default_namespace", "service_template profile functions")
	repositoryKeys = keys("description url", "credential", "")
)

// parse reads the head of a file and reports whether the rest is worth reading.
func (f *File) parse(data []byte) bool {
	if f.root = source.Parse(data, f.Path.String(), &f.problems); f.root == nil {
		return false
	}
	const key = "tosca_definitions_version"
	stated := f.root.Get(key)
	if stated.IsNull() {
		f.errorf(f.root.Pos, "%s is missing; begin the file with \"%[1]s: %s\"", key, versions[3])
		f.Version = 3
		if !f.root.Is(yamlfile.Map) {
			return false
		}
	} else if f.Version = parseVersion(stated.Text); f.Version < 0 {
		f.errorf(stated.Pos, "unknown %s %q; expected one of: %s", key, stated.Text, strings.Join(versions, ", "))
		return false
	}
	f.object(f.root, "a TOSCA file", f.keys(fileKeys)...)
	if f.isV2() {
		f.checkHead()
	}
	for _, repository := range f.entries(f.root.Get("repositories"), "repositories") {
		f.repositories[repository.Name] = true
		if body := repository.Value; !body.IsScalar() {
			f.object(body, "a repository", f.keys(repositoryKeys)...)
			f.require(body, "url", "repository", repository)
		}
		f.text(shortForm(repository.Value, "url"), "url")
	}
	f.declare()
	return true
}

// checkHead applies the rules that TOSCA 2.0 has for a file as a whole.
func (f *File) checkHead() {
	for i, e := range f.root.Entries {
		switch {
		case e.Name == "tosca_definitions_version" && i > 0:
			f.errorf(e.Pos, "tosca_definitions_version must be the first key of the file")
		case e.Name == "service_template" && f.root.Get("profile") != nil:
			f.errorf(e.Pos, "a file that declares a profile cannot have a service_template; move one of them to another file")
		case e.Value.IsNull():
			f.errorf(e.Pos, "%s is empty; fill it in or remove it", e.Name)
		}
	}
	for _, e := range f.entries(f.root.Get("dsl_definitions"), "dsl_definitions") {
		if !e.Value.Anchored {
			f.errorf(e.Pos, "nothing can refer to this definition; give it an anchor, as in \"%s: &%[1]s\"", e.Name)
		}
	}
	f.profile = f.text(f.root.Get("profile"), "profile")
}

func parseVersion(text string) Version {
	if number, isURI := strings.CutPrefix(text, "http://docs.oasis-open.org/tosca/ns/simple/yaml/"); isURI {
		text = "tosca_simple_yaml_" + strings.ReplaceAll(number, ".", "_")
	}
	return Version(slices.IndexFunc(versions, func(version string) bool { return text == version || text == version+"_0" }))
}

// complete gives meaning to files that were opened together.
func complete(entry *File, files []*File) {
	for _, f := range files {
		f.entry = entry
	}
	for _, pass := range []func(*Type){(*Type).link, (*Type).define, (*Type).checkShadowing} {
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
		f.defineFunctions(f.root.Get("functions"))
	}
	for _, f := range files {
		f.runPostponed()
	}
	for _, f := range files {
		if body := f.root.Get(f.TopologyKey()); body != nil {
			f.Topology = f.topology(body)
		}
		f.runPostponed()
		f.root = nil
	}
}

// TopologyKey returns what the grammar of the file calls its topology.
func (f *File) TopologyKey() string {
	if f.isV2() {
		return "service_template"
	}
	return "topology_template"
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
