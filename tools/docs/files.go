package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// stalePages lists the reference pages that differ between two folders, or that only one of them has.
func stalePages(fresh, committed string) (stale []string, err error) {
	names := []string{indexPage}
	for _, dir := range []string{fresh, committed} {
		for _, kind := range kinds {
			found, err := fs.Glob(os.DirFS(dir), kind.Folder+"/*")
			if err != nil {
				return nil, err
			}
			names = append(names, found...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		want, errFresh := os.ReadFile(filepath.Join(fresh, name))
		got, errCommitted := os.ReadFile(filepath.Join(committed, name))
		return errFresh == nil && errCommitted == nil && bytes.Equal(got, want)
	}), nil
}

// copyPages also removes the pages that the source lacks.
func copyPages(names []string, from, to string) error {
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(from, name))
		if errors.Is(err, fs.ErrNotExist) {
			err = os.Remove(filepath.Join(to, name))
		} else if err == nil {
			err = writeFile(filepath.Join(to, name), content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
