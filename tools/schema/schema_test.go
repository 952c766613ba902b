package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) snapshot {
	t.Helper()
	s, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestProviderKeepsTheReleasedSchema(t *testing.T) {
	now, err := current(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	released := mustParse(t, releasedText)
	if got := released["resource.nubes_postgres.vault_secrets"]; got.shape != "map(string)" || !got.is(sensitive) {
		t.Errorf("%s has lost its content: vault_secrets is %v", releasedPath, got)
	}
	if breaks := breakingChanges(released, now); len(breaks) > 0 {
		t.Errorf("these changes break users; `make schema` says what to do:\n%s", strings.Join(breaks, "\n"))
	}
}

func TestWhatBreaks(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{"r.a string optional", "", "r.a is gone"},
		{"r.a nested(single) optional; r.a.b string optional", "", "r.a is gone"},
		{"other v0; other.a string optional", "", "other is gone"},
		{"other v0", "other v1", "other was v0 and is v1"},
		{"r.a string optional", "r.a number optional", "r.a was string and is number"},
		{"r.a string optional", "r.a string required", "r.a is now required"},
		{"", "r.a string required", "r.a is now required"},
		{"r.a nested(single) optional", "r.a nested(single) optional; r.a.b bool required", "r.a.b is now required"},
		{"r.a string optional computed", "r.a string computed", "r.a can no longer be set"},
		{"r.a string optional computed", "r.a string optional", "r.a is no longer computed"},
		{"r.a string computed", "r.a string computed sensitive", "r.a is now sensitive"},
		{"r.a string computed sensitive", "r.a string computed", "r.a is no longer sensitive"},
		{"r.a string optional", "r.a string optional write-only", "r.a has changed in whether it is write-only"},

		{"r.a string required", "r.a string optional computed", ""},
		{"r.a string computed", "r.a string optional computed", ""},
		{"", "r.a string optional sensitive", ""},
		{"", "r.a nested(single) optional; r.a.b bool required", ""},
		{"", "other v0; other.a string required", ""},
	} {
		of := func(lines string) snapshot {
			return mustParse(t, header+"\r\nr v0\r\n"+strings.ReplaceAll(lines, ";", "\r\n"))
		}
		breaks := breakingChanges(of(c.old), of(c.now))
		if got := strings.Join(breaks, "\n"); len(breaks) != min(len(c.want), 1) || !strings.HasPrefix(got, c.want) {
			t.Errorf("from %q to %q: got %q, want %q", c.old, c.now, got, c.want)
		}
	}
}

func TestABreakIsRecordedOnlyOnRequest(t *testing.T) {
	path, released := filepath.Join(t.TempDir(), "released.txt"), releasedText+"resource.nubes_retired v0\n"
	if err := record(released, path, false); err == nil || !strings.Contains(err.Error(), "nubes_retired is gone") {
		t.Fatalf("got %v", err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Fatal("a refused schema was written")
	}
	if err := record(released, path, true); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(path)
	if s := mustParse(t, string(written)); s.has("resource.nubes_retired") || s.String() != string(written) || !s.has("provider.api_token") {
		t.Errorf("got %.300s", written)
	}
}
