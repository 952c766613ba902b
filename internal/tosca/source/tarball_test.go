package source_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tosca/source"
)

// tarball writes files, and then one more header with nothing after it. The name says whether to compress them.
func tarball(t *testing.T, name string, files map[string]string, last *tar.Header) string {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var data, packed bytes.Buffer
	archive := tar.NewWriter(&data)
	check(archive.WriteHeader(&tar.Header{Name: "./", Typeflag: tar.TypeDir}))
	for name, text := range files {
		check(archive.WriteHeader(&tar.Header{Name: "./" + name, Mode: 0o755, Size: int64(len(text))}))
		_, err := archive.Write([]byte(text))
		check(err)
	}
	if last != nil {
		check(archive.WriteHeader(last))
	} else {
		check(archive.Close())
	}
	if strings.HasSuffix(name, "gz") {
		compressor := gzip.NewWriter(&packed)
		_, err := compressor.Write(data.Bytes())
		check(err)
		check(compressor.Close())
		data = packed
	}
	path := filepath.Join(t.TempDir(), name)
	check(os.WriteFile(path, data.Bytes(), 0o600))
	return path
}

func TestTarballs(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"a.tar":    {"main.yaml": "entry"},
		"a.tar.gz": {"TOSCA.meta": "CSAR-Version: 2.0\nEntry-Definitions: d/main.yaml", "d/main.yaml": "entry"},
		"a.tgz":    {"folder/TOSCA.meta": "CSAR-Version: 2.0", "folder/main.yaml": "entry"},
		"a.csar":   {meta: "Entry-Definitions: d/main.yaml", "d/main.yaml": "entry"},
	} {
		pkg, err := source.Open(tarball(t, name, files, nil))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		text, _ := pkg.Entry.Read()
		info, err := pkg.Entry.Stat()
		inRoot, _ := pkg.Entry.Rel(pkg.Root())
		if err != nil || string(text) != "entry" || info.Mode().Perm() != 0o755 || files[inRoot]+files["folder/"+inRoot] != "entry" {
			t.Errorf("%s: %q at %s, %v, %v", name, text, inRoot, info, err)
		}
	}
}

func TestRefusedTarballs(t *testing.T) {
	for reason, path := range map[string]string{
		"the path leads outside": tarball(t, "a.tgz", map[string]string{"../x.yaml": ""}, nil),
		"keep one":               tarball(t, "a.tgz", map[string]string{meta: "", "TOSCA.meta": ""}, nil),
		"is a link":              tarball(t, "a.tgz", nil, &tar.Header{Name: "x", Typeflag: tar.TypeSymlink, Linkname: "y"}),
		"limit of 256 MiB":       tarball(t, "a.tgz", nil, &tar.Header{Name: "x", Size: 1 << 30}),
		"unexpected EOF":         tarball(t, "a.tar", nil, &tar.Header{Name: "x", Size: 1}),
	} {
		if _, err := source.Open(path); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("want %q, got %v", reason, err)
		}
	}
}
