package catalog

import (
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	const ports = "vc_vm_v3 accessPortList"
	c := withToy(t)
	// A reason that starts with "?" is doubtful.
	for _, row := range []struct{ address, text, reason string }{
		{"dnsrecord recordTTL", "30", ""},
		{"dnsrecord recordTTL", "604800", ""},
		{"dnsrecord recordTTL", "29", "must be at least 30"},
		{"dnsrecord recordTTL", "604801", "must be at most 604800"},
		{"dnsrecord recordTTL", "30.5", "must be of type integer"},
		{"dnsrecord recordType", "a", "must be one of: A, AAAA"},
		{"dnsrecord recordType", "", "must be one of: A, AAAA"},
		{"dnsrecord zoneUid", "a zone's name", ""},
		{"dnsrecord zoneUid", " ", "must not be empty"},
		{"toy size", "0", "must be at least 1"},
		{"toy size", "10", ""},
		{"toy mode", "", ""},
		{"toy mode", "c", ""},
		{"toy mode", "planted", "must be one of: a, b"},
		{"dummy failAtStart", "yes", "must be of type boolean"},
		{"dummy mapFixed.param2", "outside a junk list", ""},
		{"dummy arr", "test, val1", ""},
		{"dummy arr", `["test","planted"]`, "may list only these"},
		{"dummy jsonExample", `{"a":"planted"} x`, "must be JSON"},
		{"dummy jsonExample", strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000), "must be JSON"},
		{"postgres postgresConfiguration.version", "99", "?is not among the values known"},
		{"postgres accessConfiguration.masterAccessList", `"planted"`, "must be a JSON array"},
		{"postgres_user username", "", "must have at least 2 characters"},
		{"postgres_user username", strings.Repeat("a", 63), "must have at most 62 characters"},
		{"postgres_user username", strings.Repeat("я", 62), "must match the pattern"},
		{"toy_user auth", `[]`, "must be a JSON object"},
		{ports, `[{"port":"80","type":"tcp"},{}]`, ""},
		{ports, `{"port":"80"}`, "must be a JSON array"},
		{ports, `[80]`, "must hold objects, and item 1 is not one"},
		{ports, `[{"port":"80","type":"tcp","note":"planted"}]`, `?(item 1) has the key "note"`},
		{ports, `[{"port":"80","type":"tcp","note":1},{"port":"80","type":"planted"}]`, "(item 2) has a key type that must be one of"},
		{"vc_org vIPConfigure", `[{"name":"a","count":"0"}]`, ""},
		{"vc_org vIPConfigure", `[{"Name":"a","count":"1"}]`, `(item 1) has the unknown key "Name"; write name`},
		{"vc_org vIPConfigure", `[{"count":"1"}]`, "(item 1) lacks the key name"},
		{"vc_org vIPConfigure", `[{"name":"a","count":"1","names":"b"}]`, `?(item 1) has the key "names"`},
		{"zones_v2 records", `[{"record_name":"a","record_input":"192.0.2.1","recordTTL":60}]`, ""},
		{"zones_v2 records", `[{"record_name":"a","record_input":"192.0.2.1","recordTtl":60}]`, `(item 1) has the unknown key "recordTtl"; write record_ttl`},
		{"zones_v2 records", `[{"record_name":"a","record_input":"192.0.2.1","recordName":"a"}]`, "(item 1) has both record_name and recordName"},
		{"mariadb_user dbName", `[{"db_name":"shop"}]`, `(item 1) has the unknown key "db_name"; write dbname`},
	} {
		var got string
		if problem := at(t, c, row.address).Check(row.text); problem != nil {
			got = problem.Reason
			if problem.Doubtful {
				got = "?" + got
			}
		}
		if !strings.HasPrefix(got, row.reason) || (got == "") != (row.reason == "") || strings.Contains(got, "planted") {
			t.Errorf("%s = %.60s: got %q, want %q", row.address, row.text, got, row.reason)
		}
	}
	same(t, "no size at create", at(t, c, "toy size").AtCreate.Check(""), &Problem{Reason: "must not be empty"})
}

func TestPatternsThatGoCannotCompile(t *testing.T) {
	for pattern, want := range map[string]bool{
		`^(?!admin)`: false, `^(?!root)[a-z]+$`: true, `^(?!root)[0-9]+$`: false, `(?=^.{1,4}$)^[a-z]+$`: false, `(?=^.{1,5}$)^[a-z]+$`: true,
		// These are left to the platform.
		`(?!admin)min`: true, `^(?!admin)x|min`: true, `^x(?!y)`: true, `^(x)\1`: true,
	} {
		same(t, pattern, matches(pattern, "admin"), want)
	}
}

func TestEveryDefaultPassesItsOwnCheck(t *testing.T) {
	for _, resourceType := range loaded(t).ResourceTypes() {
		for _, leaf := range resourceType.Params.Leaves() {
			if leaf.Default != "" {
				same(t, resourceType.Name+" "+leaf.Path, leaf.Check(leaf.Default), nil)
			}
		}
	}
}
