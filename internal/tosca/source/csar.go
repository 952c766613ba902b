package source

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/textfile"
)

// The limits of an archive. The zip reader refuses an entry that holds more than it declares.
const (
	maxUnpackedSize = 256 << 20
	maxEntries      = 10_000
)

var (
	errTooManyEntries  = fmt.Errorf("the archive has more than the limit of %d entries", maxEntries)
	errUnpacksTooLarge = fmt.Errorf("the archive unpacks to more than the limit of %d MiB", maxUnpackedSize>>20)
)

const packTheFile = "which could lead outside the archive; pack the file itself"

// The places of a CSAR's description. TOSCA 2.0 added the second.
const (
	metaFile     = "TOSCA-Metadata/TOSCA.meta"
	rootMetaFile = "TOSCA.meta"
)

var archiveEndings = []string{".csar", ".zip", ".tar", ".tar.gz", ".tgz"}

// Package is what the user named: a template, or a CSAR, packed or not.
type Package struct {
	Entry Path
	// Others are the substitution candidates that a CSAR lists.
	Others []Path
}

// Root returns the folder of the CSAR that holds the entry, or else the entry's own.
func (p Package) Root() Path {
	for dir := p.Entry.Dir().Abs(); dir.IsDir() && dir.Dir() != dir; dir = dir.Dir() {
		if dir.Join(metaFile).IsFile() || dir.Join(rootMetaFile).IsFile() {
			return dir
		}
	}
	return p.Entry.Dir()
}

// Open finds the entry template of a file or folder. An archive is read in memory and never unpacked.
func Open(name string) (Package, error) {
	p := Disk(name)
	if p.IsDir() {
		return openCSAR(p)
	}
	if !slices.ContainsFunc(archiveEndings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(name), ending) }) {
		_, err := p.Stat()
		return Package{Entry: p}, err
	}
	data, err := p.Read()
	if err != nil {
		return Package{}, err
	}
	if isTarball(data) {
		if data, err = tarToZip(data); err != nil {
			return Package{}, fmt.Errorf("%s: %w", p, err)
		}
	}
	root, err := mountZip(data, p.String()+"!")
	if err != nil {
		return Package{}, fmt.Errorf("%s: %w", p, err)
	}
	return openCSAR(root)
}

func mountZip(data []byte, label string) (Path, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return Path{}, fmt.Errorf("a CSAR must be a zip archive or a tarball: %w", err)
	}
	if len(archive.File) > maxEntries {
		return Path{}, errTooManyEntries
	}
	var size uint64
	var tops []string
	for _, file := range archive.File {
		file.Name = strings.ReplaceAll(file.Name, `\`, "/")
		name := path.Clean(file.Name)
		top, _, _ := strings.Cut(name, "/")
		if top == "" || top == ".." || strings.HasSuffix(top, ":") {
			return Path{}, fmt.Errorf("entry %q: %w", file.Name, ErrOutside)
		}
		if file.Mode()&fs.ModeSymlink != 0 {
			return Path{}, fmt.Errorf("entry %q is a symbolic link, %s", file.Name, packTheFile)
		}
		if file.UncompressedSize64 > maxUnpackedSize-size {
			return Path{}, errUnpacksTooLarge
		}
		size += file.UncompressedSize64
		if top != "__MACOSX" && top[0] != '.' && len(tops) < 2 && !slices.Contains(tops, top) {
			tops = append(tops, top)
		}
	}
	root := Mount(archive, label)
	// File managers pack the folder rather than its content.
	if len(tops) == 1 && !root.Join(metaFile).IsFile() && root.Join(tops[0]).IsDir() {
		root = root.Join(tops[0])
	}
	return root, nil
}

var listedPath = regexp.MustCompile(`"[^"]*"|\S+`)

func openCSAR(root Path) (Package, error) {
	meta := root.Join(metaFile)
	switch other := root.Join(rootMetaFile); {
	case meta.IsFile() && other.IsFile():
		return Package{}, fmt.Errorf("%s holds both %s and %s; keep one", root, metaFile, rootMetaFile)
	case other.IsFile():
		meta = other
	case !meta.IsFile():
		return soleTemplate(root)
	}
	data, err := meta.Read()
	if err != nil {
		return Package{}, err
	}
	fields := parseMeta(string(textfile.Decode(data)))
	version, entry := fields["csar-version"], fields["entry-definitions"]
	if version != "" && version != "2.0" && !strings.HasPrefix(version, "1.") {
		return Package{}, fmt.Errorf("%s: CSAR-Version %s is not supported; 1.0, 1.1 and 2.0 are", meta, version)
	}
	if entry == "" && version == "2.0" {
		if sole, err := soleTemplate(root); err == nil {
			entry = sole.Entry.Base()
		}
	}
	if entry == "" {
		return Package{}, fmt.Errorf("%s has no Entry-Definitions line to name the main template", meta)
	}
	var paths []Path
	for _, name := range append([]string{entry}, listedPath.FindAllString(fields["other-definitions"], -1)...) {
		p := root.Join(strings.Trim(name, `"`))
		if _, inside := p.Rel(root); !inside {
			return Package{}, fmt.Errorf("%s names %s: %w", meta, name, ErrOutside)
		}
		if !p.IsFile() {
			return Package{}, fmt.Errorf("%s names %s, which the archive does not hold", meta, name)
		}
		paths = append(paths, p)
	}
	return Package{Entry: paths[0], Others: paths[1:]}, nil
}

// parseMeta returns the fields of a TOSCA.meta file by their names in lower case.
func parseMeta(text string) map[string]string {
	fields := map[string]string{}
	last := ""
	for line := range strings.Lines(text) {
		if line[0] == ' ' {
			fields[last] = strings.TrimSpace(fields[last] + " " + strings.TrimSpace(line))
		} else if name, content, ok := strings.Cut(line, ":"); ok {
			last = strings.ToLower(strings.TrimSpace(name))
			fields[last] = strings.TrimSpace(content)
		}
	}
	return fields
}

func soleTemplate(root Path) (Package, error) {
	files, err := root.Files()
	if err != nil {
		return Package{}, err
	}
	files = slices.DeleteFunc(files, func(p Path) bool { return !p.IsYAML() || p.Dir() != root })
	if len(files) != 1 {
		return Package{}, fmt.Errorf("%s has no %s, so it must hold exactly one YAML file at its root, but holds %d", root, metaFile, len(files))
	}
	return Package{Entry: files[0]}, nil
}
