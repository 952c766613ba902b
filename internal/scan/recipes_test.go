package scan_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

func notes(ids ...string) (all []attrs) {
	for _, id := range ids {
		all = append(all, attrs{"id": id, "name": id})
	}
	return all
}

func TestRecipeFindsByDataSourceCommandAndGet(t *testing.T) {
	const awkward = `b; $(touch x) & "c"/?`
	s := anyToySite(t, toyCloud{
		"toy_network": {network("net-00001", "system"), network("net-00002", awkward)},
		"toy_note":    notes("by-data", "ours", "system.by-command", awkward+".by-command", "system.by-get", awkward+".by-get"),
		"index":       {{"note": attrs{"id": "by-data"}, "kind": "plain"}, {"note": attrs{"id": "ours"}, "kind": "builtin"}},
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+canary {
			w.WriteHeader(http.StatusUnauthorized)
		}
		name := strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, "/networks/"), "/notes")
		fmt.Fprintf(w, `{"notes": {%q: {}}}`, name+".by-get")
	}))
	defer server.Close()
	s.Setenv("TOY_URL", server.URL)
	s.Setenv("TOY_TOKEN", canary)
	recipe := s.input("toy.yaml", `
types:
  toy_network:
    skip: [{when: {name: ^system$}, reason: it comes with the toy}]
  toy_note:
    skip: [{when: {row.kind: ^builtin$}, reason: the toy wrote it}]
    find:
      - {data: toy_search, with: {type: index}, rows: json, id: "{row.note.id}"}
      - {data: toy_search, with: {type: nothing}, rows: json, empty: has no results, id: "{row.id}"}
      - {parent: toy_network, command: [printf, '%s.by-command\n', "{parent.name}"], id: "{row}"}
      - parent: toy_network
        get: "{env.TOY_URL}/networks/{parent.name}/notes"
        headers: {Authorization: "Bearer {env.TOY_TOKEN}"}
        rows: notes
        id: "{key}"
`)
	o := s.scanClean("--recipe", recipe)
	wantEqual(t, []string{
		"toy_network.b_touch_x_c", "toy_note.b_touch_x_c_by_command", "toy_note.b_touch_x_c_by_get", "toy_note.by_data",
		"toy_note.system_by_command", "toy_note.system_by_get",
	}, o.addresses())
	wantText(t, o.resource("toy_note.b_touch_x_c_by_get"), "depends_on = [toy_network.b_touch_x_c]")
	wantText(t, o.Stdout, `toy_network "system": it comes with the toy`, `toy_note "ours": the toy wrote it`, "Nothing looked for toy_seat.")
}

func TestFailedFindIsUnresolvedAndShowsNoSecret(t *testing.T) {
	s := anyToySite(t, toyCloud{"toy_note": notes("kept")})
	s.Setenv("TOY_TOKEN", canary)
	refuses := filepath.Join(s.Home, "refuses")
	tftest.WriteExecutable(t, refuses, []byte("#!/bin/sh\necho \"$TOY_TOKEN has expired\" >&2\nexit 3\n"))
	o := s.scan(1, "--types", "toy_note", "--recipe", s.input("toy.yaml", fmt.Sprintf(`
types:
  toy_note:
    find:
      - {command: [echo, kept], id: "{row}"}
      - {command: [%q], id: "{row}"}
      - {command: [no-such-program], id: "{row}"}
      - {command: [echo, "{env.TOY_UNSET}"], id: "{row}"}
      - {command: [echo, '{"notes": [{"title": "%s"}]}'], rows: notes, id: "{row.id}"}
      - {data: toy_search, with: {type: toy_note}, rows: json.notes, id: "{row}"}
`, refuses, canary)))
	wantEqual(t, []string{"toy_note.kept"}, o.addresses())
	wantText(t, describe(o.Unresolved), "exit status 3: (sensitive) has expired", "no-such-program is not on PATH",
		"it needs the environment variable TOY_UNSET", "a row has no row.id for the id at", `the answer has a list where "notes" is looked for`)
}

func TestRecipeThatDoesNotFitTheProviderIsRefused(t *testing.T) {
	s := anyToySite(t, smallCloud())
	o := s.scan(1, "--recipe", s.input("toy.yaml", `config: {regoin: a}
types:
  toy_notes: {}
  toy_note:
    parent: toy_net
    find:
      - {data: toy_serch, rows: json, id: "{row}"}
      - {data: toy_search, with: {kind: a}, rows: jsn, id: "{row}"}
`))
	wantText(t, o.Stderr, `toy.yaml:1:10: the provider has no setting "regoin"`, `toy.yaml:3:3: the provider has no resource type "toy_notes"`,
		`toy.yaml:5:5: the provider has no resource type "toy_net"`, `toy.yaml:7:10: the provider has no data source "toy_serch"; did you mean "toy_search"?`,
		`toy_search has no argument "kind"`, "toy_search needs type in with", `toy_search has no attribute "jsn"`)
	wantEqual(t, map[string]string{}, o.files)
}
