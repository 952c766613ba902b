package catalog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"terraform.local/nubes/internal/spec"
)

// The service on which the tests try what no built-in one has.
const (
	toySpec = `name: toy
service_id: 900
operations:
  - name: create
    id: 1
    params:
      - {id: 1, code: size, data_type: integer > 0, required: true}
      - {id: 2, code: mode, value_list: [a, b]}
      - {id: 3, code: owner}
      - {id: 4, code: password, required: true, default: changeme}
      - {id: 5, code: login, data_type: map-fixed, is_sensitive: true, sub_params: [{code: key}]}
      - {id: 6, code: peers, data_type: array-map-fixed, sub_params: [{code: uid, data_type: uuid}, {code: key, is_sensitive: true}]}
      - {id: 7, code: steps, data_type: array-map-fixed, sub_params: [{code: run}]}
  - {name: modify, id: 2, params: [{id: 1, code: size, data_type: integer > 0, maxvalue: 9}, {id: 2, code: mode, value_list: [b, c]}]}
  - name: create_user
    id: 3
    params:
      - {id: 1, code: name}
      - {id: 2, code: name2}
      - {id: 3, code: toyId}
      - {id: 4, code: auth, data_type: map-fixed, sub_params: [{code: kind}, {code: key, is_sensitive: true}]}
  - {name: delete_user, id: 4, params: [{id: 1, code: name}]}
`
	toyOverride = `summary: Игрушка.
holds_data: false
operations:
  create: {timeout: 1h}
params:
  owner: {ref: "*"}
  password: {secret: true}
  steps: {ordered: true}
`
	toyOverridePath = "overrides/toy.yaml"
)

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		same(t, "folder", os.MkdirAll(filepath.Dir(path), 0o700), nil)
		same(t, "file", os.WriteFile(path, []byte(content), 0o600), nil)
	}
	return dir
}

func overlaid(t *testing.T, files map[string]string) *Catalog {
	t.Helper()
	c, err := Load(folder(t, files))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func withToy(t *testing.T) *Catalog {
	return overlaid(t, map[string]string{"toy.yaml": toySpec, toyOverridePath: toyOverride})
}

func wantFault(t *testing.T, files map[string]string, texts ...string) {
	t.Helper()
	_, err := Load(folder(t, files))
	for _, text := range texts {
		if err == nil || !strings.Contains(filepath.ToSlash(err.Error()), text) {
			t.Errorf("want %q, got %v", text, err)
		}
	}
}

func TestOverridesAsPeopleSaveThem(t *testing.T) {
	windows := strings.ReplaceAll(toyOverride, "\n", "\r\n")
	for name, content := range map[string]string{
		"toy.yaml": "\ufeff" + windows,
		"Toy.YML":  must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)),
		"toy.yml":  "# Mine.\n---\n" + strings.ReplaceAll(toyOverride, "\n", "  \n\n") + "---\n",
		"TOY.yaml": strings.NewReplacer("false", "No", "true", "TRUE", "1h", "'60m'").Replace(strings.TrimSpace(toyOverride)),
	} {
		toy := overlaid(t, map[string]string{
			"services/toy.yaml": toySpec, "overrides/" + name: content, "overrides/redis.yaml": "",
			"overrides/._toy.yaml": "\x00", "overrides/toy.yaml~": "\x00", "overrides/old.yaml/x": "",
		}).Service("toy")
		same(t, name, []any{toy.Summary, toy.HoldsData, toy.Operation(Create).Timeout, toy.Params.Find("password").Secret, toy.Params.Find("owner").RefServiceID},
			[]any{"Игрушка.", false, time.Hour, true, AnyService})
	}
}

func TestBadOverridesAreRefused(t *testing.T) {
	const param, user = "params:\n  size:\n    ", "subresources:\n  user:\n    "
	for content, fault := range map[string]string{
		"summary: a\nHolds_Data: true":                       "2: unknown key Holds_Data",
		param + "secrets: true":                              `3: unknown key secrets; did you mean "secret"?`,
		"summary: a\n\tholds_data: true":                     "2: not valid YAML",
		"summary: \xff":                                      "1: the file is not UTF-8",
		"summary: a\nsummary: b":                             `2: duplicate key "summary"; the first is on line 1`,
		"summary: a\n---\nsummary: b":                        "2: a second YAML document",
		strings.Repeat("#", maxOverrideSize+1):               "1: an override may have at most 1 MiB",
		"- a":                                                "1: the value must be a mapping",
		"\nholds_data: maybe":                                "2: the value must be true or false",
		"rules: one":                                         "1: the value must be a list",
		"delete: {wait_days: two}":                           "1: the value must be a whole number",
		"delete:\n  wait_days: -1":                           "2: wait_days cannot be negative",
		"operations:\n  create: {timeout: 20}":               "2: the value must be a duration such as 20m",
		"operations:\n  create: {timeout: -1m}":              "2: timeout cannot be negative",
		"operations:\n  reboot: {}":                          "2: toy has no operation reboot",
		"params:\n  Size: {}":                                "2: toy has no parameter Size",
		"params:\n  name: {secret: true}":                    "2: toy has no parameter name",
		param + "default: []":                                "3: the value must be a text; put it in quotes",
		param + "default: big":                               "3: the default must be of type integer",
		"params:\n  login: {default: '{}'}":                  "2: an object has no default",
		"params:\n  owner: {generate: true}":                 "2: only a string of a subresource",
		"params:\n\tsize: {}":                                "2: not valid YAML: found character that cannot start any token; indent with spaces",
		param + "ref: s3":                                    "3: only a string can be a reference",
		"params:\n  owner: {ref: s4}":                        "2: no service is called s4",
		param + "value_list: closed":                         "3: the value must be open or junk",
		param + "value_list: [a]":                            "3: the value must be open or junk",
		param + "floor_when: auto":                           "3: toy has no parameter auto",
		"params:\n  peers: {shared: true}":                   "2: a shared list needs item_key",
		"params:\n  peers: {item_key: [id]}":                 "2: toy has no parameter peers.id",
		"params:\n  peers: {removed_as: {x: a}}":             "2: toy has no parameter peers.x",
		"params:\n  peers: {platform_adds: [{z: a}]}":        "2: toy has no parameter peers.z",
		param + "checks: [{at_most: 1}]":                     "3: a check needs a text",
		param + "checks: [{text: a}]":                        "3: a check or a condition tests nothing",
		param + "checks: [{text: a, at_most: 2 * sise}]":     "3: toy has no parameter sise",
		param + "checks: [{text: a, equals: 'parent:x'}]":    "3: toy has no parameter parent:x",
		param + "checks: [{text: a, equals: 'owner:x'}]":     "3: toy has no parameter owner:x",
		param + "checks: [{text: a, set: true, on: [boot]}]": "3: toy has no operation boot",
		param + "checks: [{text: a, format: crom}]":          `3: unknown format crom; did you mean "cron"?`,
		param + "checks: [{text: a, matches: '('}]":          `3: "(" is not a regular expression`,
		param + "checks: [{text: a, unique: true}]":          "3: unique is for a member",
		param + "checks: [{text: a, total: true}]":           "3: total is for a subresource's",
		param + "checks: [{text: a, names: team}]":           "3: toy has no subresource team",
		"params:\n  owner: {ref: s3, checks: [{text: a, set: true, of: 'owner:x'}]}": "1: toy has no parameter owner:x",
		"endpoints:\n  web: {}":                            "2: an endpoint needs from",
		"endpoints:\n  status: {from: [a]}":                "2: status cannot name an endpoint",
		"endpoints:\n  url: {type: text}":                  "2: the type must be string, integer or list",
		"endpoints:\n  url: {form: link}":                  "2: the form must be one of domain, host",
		"endpoints:\n  url: {type: list, from: ['a{b}']}":  "2: a list comes from one placeholder",
		"endpoints:\n  url: {moves_with: [place]}":         "2: toy has no parameter place",
		"endpoints:\n  url: {from: ['{parent:size}']}":     "2: toy has no plain parameter parent:size",
		user + "secrets: {entry: name}":                    "3: secrets needs the field",
		user + "secrets: {field: a, entry: b}":             "3: secrets needs entry",
		user + "uri: {scheme: toy}":                        "3: uri needs a scheme, a password",
		"subresources:\n  group: {}":                       "2: toy has no subresource group",
		user + "key: [login]":                              "3: toy has no parameter login",
		user + "params: {size: {}}":                        "3: toy has no parameter size",
		user + "rows_in: users":                            "3: toy has no parameter users",
		user + "given_by_parent: admin":                    "3: toy has no parameter admin",
		user + "spread: {param: name, column: a}":          "3: toy has no list name with one member",
		user + "spread: {column: a}":                       "3: spread needs both",
		user + "name_of: {name: name2}":                    "3: toy has no reference name2",
		user + "needed_by: {database: owner}":              "3: toy has no subresource database with owner",
		"settings:\n  boss:\n    param: owner":             "3: toy has no modify parameter owner",
		"settings:\n  m: {param: mode, attribute: myMode}": `2: "myMode" cannot name an attribute; use my_mode`,
		"settings:\n  My Mode: {param: mode}":              `2: "My Mode" cannot name a type`,
	} {
		wantFault(t, map[string]string{"toy.yaml": toySpec, toyOverridePath: content}, toyOverridePath+":"+fault)
	}
}

func TestBadFoldersAreRefused(t *testing.T) {
	for fault, files := range map[string]map[string]string{
		"overrides/toys.yaml:1: no service is called toys":      {"overrides/toys.yaml": ""},
		"overrides/toy.yaml is for the same service":            {"overrides/toy.yaml": "", "overrides/toy.yml": ""},
		"overrides/redis.yaml:3: redis has no parameter colour": {"overrides/redis.yaml": "\nparams:\n  colour: {}"},
		"a.yaml:1: redis is the name of built-in service":       {"a.yaml": "{name: redis, service_id: 901, operations: [{name: create, id: 1}]}"},
		"the type nubes_postgres_user already belongs":          {"a.yaml": "{name: postgres_user, service_id: 901, operations: [{name: create, id: 1}]}"},
		"the type nubes_mongodb_rollback already belongs":       {"a.yaml": "{name: mongodb_rollback, service_id: 901, operations: [{name: create, id: 1}]}"},
		"a.yaml:1: a has no create operation":                   {"a.yaml": "{name: a, service_id: 901, operations: [{name: modify, id: 1}]}"},
		"aB and a_b would both be called a_b":                   {"a.yaml": "{name: a, service_id: 901, operations: [{name: create, id: 1, params: [{id: 1, code: aB}, {id: 2, code: a_b}]}]}"},
	} {
		files["toy.yaml"] = toySpec
		wantFault(t, files, fault)
	}
	wantFault(t, map[string]string{"toy.yaml": toySpec, toyOverridePath: "a: 1\nb: 2", "overrides/redis.yaml": "c: 3"}, "unknown key a", "unknown key b", "unknown key c")

	t.Setenv(DirVariable, filepath.Join(t.TempDir(), "absent"))
	if _, err := FromEnv(); err == nil || !strings.Contains(err.Error(), DirVariable) {
		t.Errorf("want the variable named, got %v", err)
	}
}

func TestNewServiceIsMadeSafe(t *testing.T) {
	c := withToy(t)
	password := at(t, c, "toy password")
	same(t, "default of a password, and whether it is required", []any{password.Default, password.Required}, []any{"", true})
	same(t, "a member of a secret object is secret", at(t, c, "toy login.key").Sensitive(), true)
	same(t, "a parameter named like the parent's attribute", at(t, c, "toy_user toyId").Name, "toy_id_param")
}

func TestFromSpecsSkipsOverridesThatDoNotFit(t *testing.T) {
	shrunk := must(spec.Parse("a.yaml", []byte("{name: zones_v2, service_id: 109, operations: [{name: create, id: 1}, {name: create_record, id: 2}]}")))
	c := must(FromSpecs([]*spec.Service{shrunk}))
	same(t, "types", len(c.ResourceTypes()), 2)
	same(t, "summary", c.Service("zones_v2").Summary, loaded(t).Service("zones_v2").Summary)
}

func TestOverridesOfTheFirstReleaseStillOpen(t *testing.T) {
	old := os.DirFS("testdata/release-0.1")
	alone := must(sources{specs: loaded(t).Specs(), overrides: must(readOverrides(old, "overrides", "old"))}.build())
	same(t, "what they say by themselves",
		[]any{alone.Service("postgres").Operation(Create).Timeout, alone.Service("postgres").Subresource("user").HasPassword, at(t, alone, "zones_v2 records").Shared},
		[]any{7 * time.Minute, true, true})

	dir := folder(t, map[string]string{"toy.yaml": toySpec, toyOverridePath: toyOverride})
	same(t, "copy", os.CopyFS(dir, old), nil)
	same(t, "the limit under a copy of them", must(Load(dir)).Service("postgres").Operation(Create).Timeout, 20*time.Minute)
}

func TestCommonOverrideOfAnOverlayIsForItsNewServices(t *testing.T) {
	c := overlaid(t, map[string]string{"toy.yaml": toySpec,
		"overrides/_common.yaml": "{params: {owner: {secret: true}, cpu: {secret: true}}, operations: {modify: {timeout: 1s, warning: Slow.}}}"})
	modify := c.Service("toy").Operation(Modify)
	same(t, "new", []any{at(t, c, "toy owner").Secret, modify.Warning, modify.Timeout}, []any{true, "Slow.", 7 * time.Minute})
	same(t, "built in", []any{at(t, c, "redis clusterConfiguration.cpu").Secret, c.Service("redis").Operation(Modify).Warning}, []any{false, ""})
}
