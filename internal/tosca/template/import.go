package template

import (
	"errors"
	"io/fs"
	"strings"

	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/yamlfile"
)

var importKeys = keys("repository", "file namespace_uri namespace_prefix", "url profile namespace")

// importItems returns each import without the name that 1.0 puts before it.
func (f *File) importItems() []*yamlfile.Node {
	var items []*yamlfile.Node
	for _, item := range f.items(f.root.Get("imports"), "imports") {
		if len(item.Entries) == 1 && !f.isV2() && !item.HasOnly(importKeys.simple...) {
			item = item.Entries[0].Value
		}
		items = append(items, item)
	}
	return items
}

var provided = source.Mount(emptyFS{}, "built-in:")

type emptyFS struct{}

func (emptyFS) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }

// follow opens an import. Files may import each other, since no type is read before all are open.
func (l *Loader) follow(f *File, item *yamlfile.Node) {
	key, prefix := "file", f.prefixKey()
	if f.isV2() {
		key = "url"
	}
	if !item.IsScalar() {
		f.object(item, "an import", f.keys(importKeys)...)
	}
	name, profile, repository := shortForm(item, key), item.Get("profile"), item.Get("repository")
	if repository != nil {
		f.postpone(func() { f.checkRepository(repository) })
	}
	var file *File
	var err error
	switch {
	case f.isV2() && name.IsNull() == profile.IsNull():
		f.errorf(item.Pos, "an import has either a url or a profile")
	case !f.isV2() && !name.IsScalar():
		f.errorf(item.Pos, "the import has no file")
	case l.depth > source.MaxDepth:
		f.errorf(item.Pos, "imports are nested deeper than the limit of %d levels", source.MaxDepth)
	case f.isV2() && repository != nil && (name.IsNull() || strings.Contains(name.Text, "://")):
		f.errorf(repository.Pos, "a repository goes only with a url that is a path within it")
	case name.IsNull():
		name = profile
		file, err = l.findProfile(f, f.text(profile, "profile"))
	case f.isV2() && repository == nil && strings.HasPrefix(name.Text, "/"):
		file, err = l.find(l.Root, name.Text[1:], false)
	default:
		file, err = l.find(f.Path.Dir(), f.text(name, key), repository != nil)
	}
	if err != nil {
		f.errorf(name.Pos, "cannot import %s: %v", name.Text, err)
	} else if file != nil {
		f.imports = append(f.imports, imported{f.text(item.Get(prefix), prefix), file})
	}
}

func (f *File) checkRepository(name *yamlfile.Node) {
	if len(search(f, f.text(name, "repository"), func(file *File, name string) bool { return file.repositories[name] })) == 0 {
		f.errorf(name.Pos, "unknown repository %q%s", name.Text, Hint(name.Text, f.repositories))
	}
}

func (l *Loader) find(dir source.Path, name string, remote bool) (*File, error) {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "file://"), "file:")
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
