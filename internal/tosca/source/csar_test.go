package source_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tosca/source"
)

const meta = "TOSCA-Metadata/TOSCA.meta"

// pack writes an archive of the files and of empty entries with the headers.
func pack(t *testing.T, files map[string]string, headers ...*zip.FileHeader) string {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range files {
		file, err := archive.Create(name)
		check(err)
		_, err = file.Write([]byte(text))
		check(err)
	}
	for _, header := range headers {
		_, err := archive.CreateRaw(header)
		check(err)
	}
	path := filepath.Join(t.TempDir(), "it.CSAR")
	check(archive.Close())
	check(os.WriteFile(path, data.Bytes(), 0o600))
	return path
}

func TestArchives(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"sole template": {"main.yml": "entry", "lib/other.yaml": ""},
		"packed folder": {"folder/main.yaml": "entry", "__MACOSX/x": ""},
		"metadata": {
			meta:          "\uFEFFCSAR-Version: 1.1\r\nEntry-Definitions: d/main.yaml\r\nOther-Definitions: a.yaml\r\n \"b c.yaml\"\r\n",
			"d/main.yaml": "entry", "a.yaml": "", "b c.yaml": "",
		},
	} {
		pkg, err := source.Open(pack(t, files))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if text, err := pkg.Entry.Read(); string(text) != "entry" || (len(pkg.Others) == 2) != (name == "metadata") {
			t.Errorf("%s: %q, %v, %v", name, text, pkg.Others, err)
		}
	}
}

func TestRefusedArchives(t *testing.T) {
	link := &zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink)
	for reason, path := range map[string]string{
		`"../x.yaml": the path leads outside`: pack(t, map[string]string{"../x.yaml": ""}),
		`"/x.yaml": the path leads outside`:   pack(t, map[string]string{"/x.yaml": ""}),
		"../x.yaml: the path leads outside":   pack(t, map[string]string{meta: "Entry-Definitions: ../x.yaml"}),
		"symbolic link":                       pack(t, nil, link),
		"limit of 256 MiB":                    pack(t, nil, &zip.FileHeader{Name: "big", UncompressedSize64: 1 << 30}),
		"exactly one YAML file":               pack(t, map[string]string{"a.yaml": "", "b.yaml": ""}),
		"does not hold":                       pack(t, map[string]string{meta: "Entry-Definitions: x.yaml"}),
	} {
		if _, err := source.Open(path); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("want %q, got %v", reason, err)
		}
	}
}
