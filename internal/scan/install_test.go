package scan

import "testing"

func TestBareNamesStandForAddresses(t *testing.T) {
	for given, want := range map[string]string{
		"nubes": "terraform.local/nubes/nubes", "AWS": "hashicorp/aws", "acme/nubes": "acme/nubes", "mirror.example/a/b": "mirror.example/a/b",
		"postgresql": "cyrilgdn/postgresql",
	} {
		if got, err := parseSource(given, "", nil); got.address != want || err != nil {
			t.Errorf("%s: got %q, %v", given, got.address, err)
		}
	}
	for _, given := range []string{"", "../aws", `a"b`, "a/b/c/d"} {
		if got, err := parseSource(given, "", nil); err == nil {
			t.Errorf("%q: got %+v", given, got)
		}
	}
}
