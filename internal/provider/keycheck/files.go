package keycheck

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"terraform.local/nubes/internal/tffile"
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

// readManifest gives the folders into which init has put modules. Without it, only local modules are found.
func (l *loader) readManifest() map[string]string {
	return tffile.InstalledModules(l.path(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")))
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
	return tffile.ReadLock(l.root).ByTofu
}

// read returns nil for a file that cannot be read.
func (l *loader) read(name string) []byte {
	if info, err := os.Stat(l.path(name)); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil
	}
	data, _ := os.ReadFile(l.path(name))
	return data
}
