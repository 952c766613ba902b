package keycheck

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

// A larger file is passed over, since parsing takes some fifty times its size in memory.
const maxFileSize = 8 << 20

// loader reads the modules of one configuration, each once. Folders are relative to the root module's.
type loader struct {
	root      string
	modules   map[string]*module
	installed func() map[string]string
	isTofu    func() bool
}

func newLoader(root string) *loader {
	l := &loader{root: root, modules: map[string]*module{}}
	l.installed, l.isTofu = sync.OnceValue(l.readManifest), sync.OnceValue(l.underTofu)
	return l
}

func (l *loader) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(l.root, name)
}

// readManifest gives the folders into which init has put modules, by the key of their call.
func (l *loader) readManifest() map[string]string {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	data, _ := os.ReadFile(l.path(filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), "modules", "modules.json")))
	_ = json.Unmarshal(data, &manifest) // without it, only local modules are found
	dirs := map[string]string{}
	for _, entry := range manifest.Modules {
		dirs[entry.Key] = filepath.Clean(entry.Dir)
	}
	return dirs
}

func (l *loader) folderOf(callerDir, key, source string) (dir string, found bool) {
	if strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
		return filepath.Join(callerDir, source), true
	}
	dir, found = l.installed()[key]
	return dir, found
}

// underTofu tells the CLIs apart, which the protocol does not. Where the system does not name our parent process,
// the lock file says which one wrote it.
func (l *loader) underTofu() bool {
	program, _ := os.Readlink("/proc/" + strconv.Itoa(os.Getppid()) + "/exe")
	if name := filepath.Base(program); strings.Contains(name, "tofu") || strings.Contains(name, "terraform") {
		return strings.Contains(name, "tofu")
	}
	lock, _ := os.ReadFile(l.path(".terraform.lock.hcl"))
	return bytes.Contains(lock, []byte(`"tofu init"`))
}

// files lists those of a module that the CLI reads. OpenTofu reads NAME.tofu in place of NAME.tf.
func (l *loader) files(dir string) (primary, overrides []string) {
	entries, _ := os.ReadDir(l.path(dir))
	exists := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == name })
	}
	for _, entry := range entries {
		name := entry.Name()
		native := strings.TrimSuffix(name, ".json")
		extension := filepath.Ext(native)
		stem := strings.TrimSuffix(native, extension)
		read := extension == ".tofu" && l.isTofu() || extension == ".tf" && (!exists(stem+".tofu"+name[len(native):]) || !l.isTofu())
		switch {
		case !read || entry.IsDir() || strings.HasPrefix(name, "."):
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, filepath.Join(dir, name))
		default:
			primary = append(primary, filepath.Join(dir, name))
		}
	}
	return primary, overrides
}

// read returns nil for a file that cannot be read.
func (l *loader) read(name string) []byte {
	if info, err := os.Stat(l.path(name)); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil
	}
	data, _ := os.ReadFile(l.path(name))
	return data
}

// parse returns nil for a file with a fault.
func parse(name string, data []byte) hcl.Body {
	var file *hcl.File
	var faults hcl.Diagnostics
	if name = filepath.ToSlash(name); strings.HasSuffix(name, ".json") {
		file, faults = hcljson.Parse(data, name)
	} else {
		file, faults = hclsyntax.ParseConfig(data, name, hcl.InitialPos)
	}
	if data == nil || faults.HasErrors() {
		return nil
	}
	return file.Body
}
