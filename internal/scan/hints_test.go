package scan

import (
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/plugin"
)

func kindNamed(name string) *plugin.Resource { return &plugin.Resource{Name: name} }

func TestALearnedFormNeverOvertakesAMoreSpecificHint(t *testing.T) {
	const long, short, guessed = "{zone}_{name}_{set}", "{zone}_{name}", "{arn}"
	for learned, want := range map[string][]string{short: {long, short}, guessed: {guessed, long, short}} {
		if got := likelyForms([]string{learned}, []string{long, short}); !slices.Equal(got, want) {
			t.Errorf("after learning %s: got %v, want %v", learned, got, want)
		}
	}
}

func TestEveryHintFileLoads(t *testing.T) {
	files, err := hintFiles.ReadDir("hints")
	if err != nil || len(files) == 0 {
		t.Fatalf("got %v, %v", files, err)
	}
	for _, file := range files {
		h, err := loadHints(strings.TrimSuffix(file.Name(), ".yaml"))
		if err != nil {
			t.Fatal(err)
		}
		for name, hint := range h.Types {
			for _, rule := range hint.Skip {
				if rule.Reason == "" || len(rule.When)+len(rule.Same) == 0 || (rule.PartOf == "") != (len(rule.Same) == 0) {
					t.Errorf("%s has an incomplete rule: %+v", name, rule)
				}
			}
		}
	}
}

func TestBareNamesStandForAddresses(t *testing.T) {
	for given, want := range map[string]string{
		"nubes": "terraform.local/nubes/nubes", "AWS": "hashicorp/aws", "acme/nubes": "acme/nubes", "mirror.example/a/b": "mirror.example/a/b",
	} {
		if got, err := parseSource(given, ""); got.address != want || err != nil {
			t.Errorf("%s: got %q, %v", given, got.address, err)
		}
	}
	for _, given := range []string{"", "../aws", `a"b`, "a/b/c/d"} {
		if got, err := parseSource(given, ""); err == nil {
			t.Errorf("%q: got %+v", given, got)
		}
	}
}
