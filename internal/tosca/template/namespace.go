package template

import (
	"slices"
	"strings"

	"terraform.local/nubes/internal/suggest"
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
		}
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

// defined returns the types that a name means in the file and its imports. Several make it ambiguous.
func (f *File) defined(key typeName) []*Type {
	if t := f.types[key]; t != nil {
		return []*Type{t}
	}
	found, searched := f.found[key]
	if searched || len(f.imports) == 0 {
		return found
	}
	for _, next := range f.imports {
		name := key.name
		if next.prefix != "" {
			rest, prefixed := strings.CutPrefix(name, next.prefix)
			if !prefixed || rest == "" || rest[0] != ':' && rest[0] != '.' {
				continue
			}
			name = rest[1:]
		}
		for _, t := range next.file.defined(typeName{key.kind, name}) {
			if !slices.ContainsFunc(found, func(other *Type) bool { return other == t || digest(other.body) == digest(t.body) }) {
				found = append(found, t)
			}
		}
	}
	f.found[key] = found
	return found
}

// lookup returns the type that a name means here, or nil.
func (f *File) lookup(kind Kind, name *yamlfile.Node) *Type {
	key := typeName{kind, name.Text}
	if found := f.defined(key); len(found) > 0 {
		if len(found) > 1 {
			f.errorf(name.Pos, "%s %q is defined at both %s and %s; import one with a namespace_prefix", kind, name.Text, found[0].Pos, found[1].Pos)
		}
		return found[0]
	}
	if f.isNormative() {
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
		return found[0]
	}
	return nil
}

// Normative returns a built-in type by any of its names.
func Normative(kind Kind, name string) *Type { return normative().types[typeName{kind, name}] }

// resolve is lookup for a name that must be known, if it is there.
func (f *File) resolve(kind Kind, name *yamlfile.Node) *Type {
	if f.text(name, "the name of a "+kind.String()); !name.IsScalar() {
		return nil
	}
	t := f.lookup(kind, name)
	if t == nil {
		f.errorf(name.Pos, "unknown %s %q%s", kind, name.Text, f.typeHint(kind, name.Text))
	}
	return t
}

func (f *File) typeHint(kind Kind, name string) string {
	const patience = 100
	if f.problems.Errors() > patience || f.isNormative() {
		return ""
	}
	var known []string
	if kind == DataType {
		known = Names(primitives)
	}
	for _, file := range append(f.Imported(), normative()) {
		for _, t := range file.declared {
			if t.Kind == kind && t.Name == name {
				return "; it is imported with a namespace_prefix, so write PREFIX:" + name
			} else if t.Kind == kind {
				known = append(known, t.Name)
			}
		}
	}
	if kind == DataType && suggest.Nearest(name, known) == "" {
		return "; the basic ones are " + strings.Join(Names(primitives), ", ")
	}
	return suggest.Hint(name, known)
}
