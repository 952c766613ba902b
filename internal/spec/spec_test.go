package spec_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"terraform.local/nubes/catalog"
	"terraform.local/nubes/internal/spec"
)

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func marshal(t *testing.T, service *spec.Service) string {
	t.Helper()
	return string(must[[]byte](t)(spec.Marshal(service)))
}

func parse(t *testing.T, source string) *spec.Service {
	t.Helper()
	return must[*spec.Service](t)(spec.Parse("queue.yaml", []byte(source)))
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got the error %v, want %q in it", err, text)
		}
	}
}

func TestTheBuiltInSpecsAreAsMarshalWritesThem(t *testing.T) {
	for _, service := range must[[]*spec.Service](t)(spec.ReadDir(catalog.Files, "services")) {
		if file := must[[]byte](t)(fs.ReadFile(catalog.Files, "services/"+service.FileName())); string(file) != marshal(t, service) {
			t.Errorf("%s changes when written again", service.File)
		}
	}
}

func TestAVersion1SpecOpensHoweverItWasSaved(t *testing.T) {
	fixture := string(must[[]byte](t)(os.ReadFile("testdata/version1.yaml")))
	for name, source := range map[string]string{
		"as written":          fixture,
		"with a BOM and CRLF": "\ufeff" + strings.ReplaceAll(fixture, "\n", "\r\n"),
		"with markers":        "\n---\n" + strings.ReplaceAll(fixture, "\n", "\n\n") + "---\n",
		"in upper case":       strings.NewReplacer("service_id", "Service_ID", "required: true", "REQUIRED: Yes", "map-fixed", "Map-Fixed").Replace(fixture),
	} {
		if got := marshal(t, parse(t, source)); got != fixture {
			t.Errorf("%s, it reads as\n%s", name, got)
		}
	}
}

func TestASpecOfTheExistingProviderOpens(t *testing.T) {
	got := marshal(t, parse(t, `
name: queue
service_id: 500
service_man: "<br/>prose"
lifecycle: {suspend_on_destroy_default: true}
operations:
  - {name: restart, id: 2}
  - name: add_topic
    id: 1
    params:
      - {id: 2, code: size, data_type: "integer &gt; 0", maxvalue: 1e+07, default: 5, descr: prose}
      - {id: 1, code: hosts, default: [], value_list: "a, b", regex: null}
`))
	const want = `operations:
  - name: add_topic
    id: 1
    kind: subresource
    action: add
    subresource: topic
    params:
      - {id: 1, code: hosts, default: '[]', value_list: [a, b]}
      - {id: 2, code: size, data_type: integer > 0, default: "5", maxvalue: 10000000}
  - name: restart
    id: 2
    kind: action
    action: restart
    params: []
`
	if !strings.HasSuffix(got, want) {
		t.Errorf("it reads as\n%s", got)
	}
}

func TestAnyTextComesBackUnchanged(t *testing.T) {
	for _, text := range []string{
		"&amp;", "&amp;lt; &", "?a=1&copy=2", "null", "~", "no", "1e+07", "010", " padded ", "two\nlines\n", "a, b", "{x: [", `"'\`, "# имя", "\t", "<<",
	} {
		written := &spec.Service{Name: "queue", ID: 1, DisplayName: text, Operations: []spec.Operation{{
			Name: "create", ID: 1, Params: []spec.Param{{ID: 1, Code: "a", Default: text, Regex: text, ValueList: []string{text}}},
		}}}
		read := parse(t, marshal(t, written))
		param := read.Operations[0].Params[0]
		if read.DisplayName != text || param.Default != text || param.Regex != text || param.ValueList[0] != text {
			t.Errorf("%q came back as %q and %+v", text, read.DisplayName, param)
		}
	}
}

func TestABadSpecIsRefusedWithItsLineAndCause(t *testing.T) {
	const head = "name: queue\nservice_id: 500\noperations:\n"
	const create = head + "  - name: create\n    id: 1\n    params:\n"
	// Each level holds the one before it twenty times.
	bomb := []byte("p0: &p0 []\n")
	for level := 1; level < 5; level++ {
		bomb = fmt.Appendf(bomb, "p%d: &p%[1]d [", level)
		for i := range 20 {
			bomb = fmt.Appendf(bomb, "{id: %d, code: c%[1]d, sub_params: *p%d},", i+1, level-1)
		}
		bomb = append(bomb, "]\n"...)
	}
	for source, want := range map[string]string{
		"":                           ":1: the file is empty",
		"- a list":                   ":1: a spec must be a mapping",
		"name: a\n\tservice_id: 1":   ":2: not valid YAML",
		"name: a\n---\nname: b":      ":2: a second YAML document",
		"name: a\nNAME: b":           "key name is given twice",
		"name: a\nformat_version: 2": ":2: format_version 2",
		"name: a\nservice_id: 1":     ":1: a spec needs operations",
		"name: a\nservice_id: -1":    ":2: service_id must be between",
		"name: ../a\nservice_id: 1\noperations: [{name: create, id: 1}]":                                    `:1: name "../a" must be a letter`,
		head + "  - {name: create}":                                                                         ":4: an operation needs id",
		head + "  - {name: create, id: 1, kind: verb}":                                                      `:4: kind "verb" is none of`,
		head + "  - {name: a, id: 1}\n  - {name: a, id: 2}":                                                 ":5: operation a is already defined at line 4",
		create + "      - {id: 1, code: a}\n      - {id: 1, code: b}":                                       ":8: parameter id 1 is already defined at line 7",
		create + "      - {id: 1, code: a, requird: true}":                                                  ":7: unknown key requird; did you mean required?",
		create + "      - {id: 1, code: a, sensitive: true}":                                                "did you mean is_sensitive?",
		create + "      - {id: 1, code: a, required: maybe}":                                                ":7: required must be true or false",
		create + "      - {id: 1, code: a, maxvalue: 1.5}":                                                  ":7: maxvalue must be a whole number",
		create + "      - {id: 1, code: a, minvalue: 2, maxvalue: 1}":                                       ":7: parameter a has a minimum above its maximum",
		create + "      - {id: 1, code: a, regex: [a-z]}":                                                   ":7: regex must be a single value",
		create + "      - &a {id: 1, code: a, sub_params: [*a]}":                                            ":7: alias *a refers to the value that contains it",
		create + "      - " + strings.Repeat("{id: 1, code: a, sub_params: [", 6) + strings.Repeat("]}", 6): "nested at most 4 deep",
		string(bomb) + head + "  - {name: create, id: 1, params: *p4}":                                      "at most 10000 parameters",
		strings.Repeat("#", 4<<20+1):                                                                        "at most 4 MiB",
	} {
		_, err := spec.Parse("queue.yaml", []byte(source))
		wantError(t, err, "queue.yaml:", want)
		if _, located := errors.AsType[*spec.Error](err); !located {
			t.Errorf("%v is not an *Error", err)
		}
	}
}

func specFile(name string, id int) *fstest.MapFile {
	return &fstest.MapFile{Data: fmt.Appendf(nil, "{name: %s, service_id: %d, operations: [{name: create, id: %[2]d}]}", name, id)}
}

func TestReadFolder(t *testing.T) {
	folder := func(files fstest.MapFS) string {
		dir := t.TempDir()
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	junk := &fstest.MapFile{Data: []byte("junk")}
	for _, files := range []fstest.MapFS{
		{"a.YML": specFile("late", 10), "b.yaml": specFile("early", 9), "._b.yaml": junk, "README.md": junk, "overrides/late.yaml": junk},
		{"services/a.yaml": specFile("late", 10), "services/b.yaml": specFile("early", 9), "mkdocs.yml": junk},
	} {
		if read := must[[]*spec.Service](t)(spec.ReadFolder(folder(files))); len(read) != 2 || read[0].Name != "early" {
			t.Errorf("read %v", read)
		}
	}

	dir := folder(fstest.MapFS{"a.yaml": specFile("a", 1), "b.yaml": specFile("b", 1), "c.yaml": junk})
	_, err := spec.ReadFolder(dir)
	wantError(t, err, "shares its name or id with a (1) in "+filepath.Join(dir, "a.yaml"), "c.yaml:1")
	_, err = spec.ReadFolder(t.TempDir())
	wantError(t, err, "holds no spec")
}
