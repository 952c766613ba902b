package yamlfile_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"terraform.local/nubes/internal/yamlfile"
)

func parse(t *testing.T, text string) *yamlfile.Node {
	t.Helper()
	root, faults := yamlfile.Parse([]byte(text), "f")
	if len(faults) > 0 {
		t.Fatal(faults)
	}
	return root
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	for _, clean := range []string{
		"# имя\nname: \"Ёж 😀\"\nscript: |\n  one\n  two\nlist:\n  - 1.10\n",
		"{\n\t\"path\": \"a\\/b\",\n\t\"list\": [1]\n}\n",
	} {
		windows := strings.ReplaceAll(clean, "\n", "\r\n")
		saved := map[string]string{"CRLF": windows, "a BOM": "\ufeff" + windows}
		for name, order := range map[string]unicode.Endianness{"UTF-16LE": unicode.LittleEndian, "UTF-16BE": unicode.BigEndian} {
			saved[name], _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(windows)
		}
		for name, text := range saved {
			if !reflect.DeepEqual(parse(t, text), parse(t, clean)) {
				t.Errorf("with %s, the values or positions of %q differ", name, clean)
			}
		}
	}
}

func TestAliasesAndMergesAreResolved(t *testing.T) {
	merged := parse(t, "base: &base {a: 1, b: 1.10}\nmerged:\n  <<: *base\n  a: own\n").Get("merged")
	a, b := merged.Entry("a"), merged.Entry("b")
	if len(merged.Entries) != 2 || a.Value.Text != "own" || a.Pos.String() != "f:4:3" || b.Value.Text != "1.10" || !b.Value.Is(yamlfile.Float) {
		t.Errorf("got %+v and %+v", a.Value, b.Value)
	}
}

func TestFaults(t *testing.T) {
	bomb := []byte("- &a0 [x]\n")
	for i := range 30 {
		bomb = fmt.Appendf(bomb, "- &a%d [*a%d, *a%[2]d]\n", i+1, i)
	}
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for _, c := range []struct {
		text, want string
		readable   bool
	}{
		{"a: 1\nb: 2\na: 3", `f:3:1: duplicate key "a"; the first is on line 1`, true},
		{"a: 1\n---\nb: 2", "f:2:1: a second YAML document", true},
		{"a: {{ b }}", "f:1:5: a key must be a plain name", true},
		{"<<: text", "f:1:1: << merges maps, but was given a string", true},
		{"a: 1\nb: \xc8\xec\xff", "f:2:4: the file is not UTF-8", false},
		{"a: &a [*a]", "f:1:8: alias *a refers to the value that contains it", false},
		{string(bomb), "aliases expand to more than the limit", false},
		{nested(102), "nested deeper than the limit of 100 levels", false},
		{nested(20_000), "nested deeper than the limit of 100 levels", false},
		{"- &a " + nested(60) + "\n- " + strings.Replace(nested(60), "[]", "[*a]", 1), "nested deeper than the limit of 100 levels", false},
		{strings.Repeat("%TAG ! a\n", 1001), "limit of 1000 %TAG directives", false},
		{string(make([]byte, 64<<20+1)), "limit of 64 MiB", false},
	} {
		root, faults := yamlfile.Parse([]byte(c.text), "f")
		if len(faults) != 1 || !strings.Contains(faults[0].String(), c.want) || (root != nil) != c.readable {
			t.Errorf("%.40q gives %v (readable: %t), want %q", c.text, faults, root != nil, c.want)
		}
	}
}

func TestFaultsAreCapped(t *testing.T) {
	if _, faults := yamlfile.Parse([]byte(strings.Repeat("a: 1\n", 500)), "f"); len(faults) != 100 {
		t.Errorf("got %d faults", len(faults))
	}
}

// The stray brace would be a syntax error, had the library seen the file.
func TestADenseFileIsRefusedBeforeItIsParsed(t *testing.T) {
	for item, count := range map[string]int{"1,": 800_000, "-\n": 800_000, "?\n": 800_000, "a:\n": 400_000, "- &a\n": 400_000} {
		root, faults := yamlfile.Parse([]byte("}["+strings.Repeat(item, count)), "f")
		if root != nil || len(faults) != 1 || !strings.Contains(faults[0].Cause, "limit of 800000 values") {
			t.Errorf("many of %q give %v", item, faults)
		}
	}
}
