package template

import (
	"slices"
	"strings"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

type typeName struct {
	kind Kind
	name string
}

func (f *File) declare() {
	for kind, section := range sections {
		for _, e := range f.entries(f.root.Get(section), section) {
			t := &Type{Kind: Kind(kind), Name: e.Name, Pos: e.Pos, file: f, body: e.Value}
			f.types[typeName{t.Kind, t.Name}] = t
			f.declared = append(f.declared, t)
			if f.isV2() && t.Kind == DataType && (f.primitive(t.Name) != value.Any || t.Name == abstractScalar) {
				f.errorf(e.Pos, "%s is a built-in type; give the data type another name", t.Name)
			}
		}
	}
	if f.isV2() {
		f.declareFunctions(f.root.Get("functions"))
	}
}

// addShortNames lets tosca.nodes.network.Port be called network.Port and Port, with or without "tosca:".
func (f *File) addShortNames() {
	add := func(t *Type, name string) {
		for _, key := range []typeName{{t.Kind, name}, {t.Kind, "tosca:" + name}} {
			if f.types[key] == nil {
				f.types[key] = t
			}
		}
	}
	for _, t := range f.declared {
		add(t, strings.SplitN(t.Name, ".", 3)[2])
	}
	for _, t := range f.declared {
		add(t, t.Name[strings.LastIndex(t.Name, ".")+1:])
	}
	for _, storage := range []string{"BlockStorage", "ObjectStorage"} {
		f.types[typeName{NodeType, "tosca.nodes." + storage}] = f.types[typeName{NodeType, storage}]
	}
}

func (f *File) isNormative() bool { return f.Path == provided.Join(normativeName) }

// search returns what own finds for a name in the file, or else in its imports, each time without their prefix.
func search[T comparable](f *File, name string, own func(f *File, name string) T) []T {
	type place struct {
		file *File
		name string
	}
	var found []T
	var none T
	seen := map[place]bool{}
	var visit func(f *File, name string)
	visit = func(f *File, name string) {
		if seen[place{f, name}] {
			return
		}
		seen[place{f, name}] = true
		if match := own(f, name); match != none {
			found = append(found, match)
			return
		}
		for _, next := range f.imports {
			if next.prefix == "" {
				visit(next.file, name)
			} else if rest, ok := strings.CutPrefix(name, next.prefix); ok && rest != "" && (rest[0] == ':' || rest[0] == '.' && !f.isV2()) {
				visit(next.file, rest[1:])
			}
		}
	}
	visit(f, name)
	return found
}

// defined returns the types that a name means in the file and its imports. Several make it ambiguous.
func (f *File) defined(key typeName) []*Type {
	if t := f.types[key]; t != nil {
		return []*Type{t}
	}
	found, searched := f.found[key]
	if searched || len(f.imports) == 0 {
		return found
	}
	for _, t := range search(f, key.name, func(file *File, name string) *Type { return file.types[typeName{key.kind, name}] }) {
		if !slices.ContainsFunc(found, func(other *Type) bool { return other == t || digest(other.body) == digest(t.body) }) {
			found = append(found, t)
		}
	}
	f.found[key] = found
	return found
}

// checkShadowing warns of a type that hides an imported one, since in TOSCA 2.0 the names of a namespace are unique.
func (t *Type) checkShadowing() {
	f := t.file
	if !f.isV2() || len(f.imports) == 0 {
		return
	}
	for _, other := range search(f, t.Name, func(file *File, name string) *Type {
		if file == f {
			return nil
		}
		return file.types[typeName{t.Kind, name}]
	}) {
		if digest(other.body) != digest(t.body) {
			t.problems.Warnf(t.Pos, "%s %q hides the imported one of that name; rename it, or import that with a namespace", t.Kind, t.Name)
			return
		}
	}
}

// lookup returns the type that a name means here, or nil.
func (f *File) lookup(kind Kind, name *yamlfile.Node) *Type {
	key := typeName{kind, name.Text}
	if found := f.defined(key); len(found) > 0 {
		if len(found) > 1 {
			f.errorf(name.Pos, "%s %q is defined at both %s and %s; import one with a %s", kind, name.Text, found[0].Pos, found[1].Pos, f.prefixKey())
		}
		return f.use(found[0])
	}
	if f.isNormative() || f.isV2() {
		return nil
	}
	if t := normative().types[key]; t != nil {
		if t.Name == "tosca.capabilities.Container" && f.Version < 2 {
			return Normative(kind, "Compute") // which took over its properties
		}
		return t
	}
	// Some tools have one namespace for all files, and templates written for them rely on it.
	if found := f.entry.defined(key); len(found) == 1 {
		f.problems.Warnf(name.Pos, "%s %q comes from %s, which this file does not import", kind, name.Text, found[0].Pos.File)
		return f.use(found[0])
	}
	return nil
}

func (f *File) use(t *Type) *Type {
	f.uses = append(f.uses, t)
	return t
}

func (f *File) prefixKey() string {
	if f.isV2() {
		return "namespace"
	}
	return "namespace_prefix"
}

// Normative returns a built-in type by any of its names.
func Normative(kind Kind, name string) *Type { return normative().types[typeName{kind, name}] }

// resolve is lookup for a name that must be known, if it is there.
func (f *File) resolve(kind Kind, name *yamlfile.Node) *Type {
	f.text(name, "the name of the "+kind.String())
	if !f.isText(name) {
		return nil
	}
	t := f.lookup(kind, name)
	if t == nil {
		f.errorf(name.Pos, "unknown %s %q%s", kind, name.Text, f.typeHint(kind, name.Text))
	}
	return t
}

func (f *File) typeHint(kind Kind, name string) string {
	const maxHints = 100
	f.hints++
	if f.hints > maxHints || f.isNormative() {
		return ""
	}
	files := f.Imported()
	if !f.isV2() {
		files = append(files, normative())
	} else if hint := f.oldTypeHint(kind, name); hint != "" {
		return hint
	}
	var known []string
	if kind == DataType {
		known = Names(f.primitives())
	}
	for _, file := range files {
		for _, t := range file.declared {
			if t.Kind == kind && t.Name == name {
				return "; it is imported with a " + f.prefixKey() + ", so write PREFIX:" + name
			} else if t.Kind == kind {
				known = append(known, t.Name)
			}
		}
	}
	if kind == DataType && suggest.Nearest(name, known) == "" {
		return "; the basic ones are " + strings.Join(Names(f.primitives()), ", ")
	}
	return suggest.Hint(name, known)
}
