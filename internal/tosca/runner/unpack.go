package runner

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"terraform.local/nubes/internal/textfile"
)

// eachFile visits the files of a bundle, by their slash-separated names.
func eachFile(bundle string, visit func(name string, data []byte) error) error {
	files := os.DirFS(bundle)
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return visit(name, data)
	})
}

// runnable returns the content of a file as Bash can read it, if it is a script: with neither a BOM nor CRLF.
func runnable(name string, data []byte) []byte {
	if ext := path.Ext(name); ext == ".sh" || ext == ".bash" {
		return bytes.ReplaceAll(textfile.Decode(data), []byte("\r\n"), []byte("\n"))
	}
	return data
}

// unpack copies the job's files over those in dir and returns the path of its entry there.
func unpack(job Job, dir string) (string, error) {
	return filepath.Join(dir, filepath.FromSlash(job.Entry)), eachFile(job.Files, func(name string, data []byte) error {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
		// A script that an earlier operation left running keeps the file that it is reading.
		if err := os.Remove(target); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return os.WriteFile(target, runnable(name, data), 0o700)
	})
}
