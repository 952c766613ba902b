package yamlfile_test

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/yamlfile"
)

func TestSyntaxErrorIsOnItsOwnLine(t *testing.T) {
	const before, after = "# note\ntop:\n  a:\n    b: 1\n    c: [2]\n    d: text\n", "\n    y: 1\n  z: 2\n"
	for line, want := range map[string][2]string{
		"   e: 1":           {"f:7:4", "indentation"},
		"     e: 1":         {"f:7:6", "indentation"},
		"    - e":           {"f:7:5", "indentation"},
		"\te: 1":            {"f:7:1", "not tabs"},
		"    e:1":           {"f:7:5", "a colon and a space"},
		"    e: [1, 2":      {"f:7:5", "closing bracket"},
		`    e: "open`:      {"f:7:5", "not closed"},
		`    e: "C:\Users"`: {"f:7:5", "single quotes"},
		`    e: "C:\keys"`:  {"f:7:5", "single quotes"},
		"    e: a\x1b":      {"f:7:5", "control characters"},
		"    e: *nowhere":   {"f:7:8", "unknown anchor"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			root, faults := yamlfile.Parse([]byte(strings.ReplaceAll(before+line+after, "\n", newline)), "f")
			if root != nil {
				t.Fatalf("%q was accepted", line)
			}
			if got := faults[0]; got.Pos.String() != want[0] || !strings.Contains(got.Cause, want[1]) {
				t.Errorf("%q gives %s, want %s", line, got, want)
			}
		}
	}
}

func TestEscapesOfJSON(t *testing.T) {
	root, faults := yamlfile.Parse([]byte("{\n\t"+`"key": "a\/b \ud83d\ude00 \u0401 \\/ \\ud83d \"\n"}`), "f")
	if root == nil {
		t.Fatal(faults)
	}
	if got, want := root.Get("key").Text, "a/b 😀 Ё \\/ \\ud83d \"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
