package specsync

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFailedWriteUndoesThoseBeforeIt(t *testing.T) {
	dir := t.TempDir()
	changed := filepath.Join(dir, "changed.yaml")
	if err := os.WriteFile(changed, []byte("before"), 0o644); err != nil {
		t.Fatal(err)
	}
	err := writeAll(dir, []file{
		{path: changed, before: []byte("before"), after: []byte("after")},
		{path: filepath.Join(dir, "new.yaml"), after: []byte("after")},
		{path: filepath.Join(dir, "no such folder", "last.yaml"), after: []byte("after")},
	})
	entries, _ := os.ReadDir(dir)
	content, _ := os.ReadFile(changed)
	if err == nil || len(entries) != 1 || string(content) != "before" {
		t.Errorf("after the error %v, the folder holds %v, and the file %q", err, entries, content)
	}
}
