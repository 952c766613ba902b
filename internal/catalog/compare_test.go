package catalog

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMatches(t *testing.T) {
	const (
		accessList = "postgres accessConfiguration.masterAccessList"
		ports      = "vc_vm_v3 accessPortList"
		web        = `{"port":"80","type":"tcp"}`
	)
	c := withToy(t)
	for _, row := range []struct {
		address, want, have string
		matches             bool
	}{
		{"toy size", "3", "3.0", true},
		{"toy size", "9007199254740993", "9007199254740992", false},
		{"toy size", "0", "", false},
		{"dummy failAtStart", "true", "TRUE", true},
		{"dummy failAtStart", "true", "false", false},
		{"toy mode", " a\n", "a", true},
		{"toy mode", "a", "A", false},
		{"toy mode", "1.0", "1", false},
		{"toy owner", upperUID, lowerUID, true},
		{"toy mode", upperUID, lowerUID, false},
		{"flask jsonEnv", `{"a":"` + upperUID + `"}`, `{"a":"` + lowerUID + `"}`, false},
		{"toy peers", `[{"uid":"` + upperUID + `"}]`, `[{"uid":"` + lowerUID + `"}]`, true},
		{"k8s_openbao_secrets secretData", `{"pin":1}`, `{"pin":"1"}`, false},
		{"pgadmin password", "pass ", "pass", false},
		{"dummy arr", "a, 2", `[2,"a"]`, true},
		{"dummy arr", "a", "a,a", false},
		{"dummy jsonExample", `{"a":1,"b":[true,1.50]}`, `{"b":["true",1.5],"a":"1"}`, true},
		{"dummy jsonExample", `[1,2]`, `[2,1]`, false},
		{"dummy jsonExample", `{"a":1}`, `{"a":1,"b":2}`, false},
		{"dummy jsonExample", `{"a":null}`, `{"b":null}`, false},
		{"dummy jsonExample", `{"a":"[]"}`, `{"a":[]}`, false},
		{"dummy jsonExample", `{}`, `[]`, false},
		{accessList, `["a","b"]`, `["b","a"]`, true},
		{accessList, `["a"]`, `[]`, false},
		{accessList, `[]`, `["a"]`, false},
		{"toy peers", `[]`, `[{}]`, true},
		{"toy peers", `[{"uid":"a","key":"s"}]`, `[{"uid":"a","key":"***","extra":1}]`, true},
		{"toy peers", `[{"uid":"a","key":"s"}]`, `[{"uid":"a","key":"t"}]`, false},
		{"toy peers", `[{"uid":"a","extra":1}]`, `[{"uid":"a"}]`, false},
		{"toy steps", `[{"run":"a"},{"run":"b"}]`, `[{"run":"b"},{"run":"a"}]`, false},
		{"toy_user auth", `{"key":"s"}`, `[1]`, false},
		{ports, `[` + web + `]`, `[{"port":22,"type":"tcp"},` + web + `]`, true},
		{ports, `[` + web + `]`, `[{"port":22,"type":"udp"},` + web + `]`, false},
		{ports, `[` + web + `,` + web + `]`, `[` + web + `]`, false},
		{ports, `[{"port":"80"},` + web + `]`, `[` + web + `,{"port":"80","type":"udp"}]`, true},
	} {
		same(t, fmt.Sprint(row), at(t, c, row.address).Matches(row.want, row.have), row.matches)
	}
}

func TestFloorsAndVersions(t *testing.T) {
	disk := at(t, loaded(t), "postgres clusterConfiguration.disk")
	on, off := Values{disk.FloorWhen: "true"}, Values{disk.FloorWhen: "false"}
	same(t, "grown, grown without autoscaling, and too small",
		[]bool{disk.Satisfied("20", "100", on), disk.Satisfied("20", "100", off), disk.Satisfied("100", "20", on)}, []bool{true, false, false})
	same(t, "lower", []bool{Lower("10.6", "10.11"), Lower("11", "11.0"), Lower("latest", "11")}, []bool{true, false, false})
}

func TestSharedListsAreSplitByKey(t *testing.T) {
	own, others := at(t, loaded(t), "zones_v2 records").Partition(
		`[{"recordName":"WWW","recordType":"A"},{"recordName":"www","recordType":"TXT"}]`, `[{"recordName":"www","recordType":"A","recordInput":"x"}]`)
	same(t, "own and others", []string{FormatItems(own), FormatItems(others)},
		[]string{`[{"recordName":"WWW","recordType":"A"}]`, `[{"recordName":"www","recordType":"TXT"}]`})
}

var scalars = rapid.OneOf(
	rapid.Map(rapid.Int64(), func(n int64) any { return json.Number(fmt.Sprint(n)) }),
	rapid.Bool().AsAny(), rapid.Just(lowerUID).AsAny(),
	rapid.Map(rapid.String(), func(text string) any { return "<" + text + ">" }),
)

func documents(depth int) *rapid.Generator[any] {
	if depth == 0 {
		return scalars
	}
	inner := documents(depth - 1)
	return rapid.OneOf(scalars, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(rapid.String(), inner, 0, 3).AsAny())
}

// respelt copies a document as the platform might store it. The leaf at which countdown reaches zero gets another value.
func respelt(t *rapid.T, document any, countdown *int) any {
	switch document := document.(type) {
	case []any:
		items := []any{}
		for _, item := range document {
			items = append(items, respelt(t, item, countdown))
		}
		return items
	case map[string]any:
		members := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(document)) {
			members[key] = respelt(t, document[key], countdown)
		}
		return members
	}
	*countdown--
	switch {
	case *countdown == 0:
		return Text(document) + "1"
	case rapid.Bool().Draw(t, "as it is"):
		return document
	}
	return Text(document)
}

func TestMeaningOutlastsSpellingAndNoChangeIsMissed(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		same(t, "seeding", seed.Value.Set("1"), nil)
	}
	c := withToy(t)
	free, list := at(t, c, "dummy jsonExample"), at(t, c, "toy peers")
	item := rapid.Custom(func(t *rapid.T) any {
		return map[string]any{"uid": scalars.Draw(t, "uid"), "extra": documents(1).Draw(t, "extra")}
	})
	rapid.Check(t, func(t *rapid.T) {
		param, items := free, rapid.SliceOfN(documents(3), 0, 4)
		if rapid.Bool().Draw(t, "of objects") {
			param, items = list, rapid.SliceOfN(item, 0, 5)
		}
		want := FormatJSON(items.Draw(t, "want"))
		for _, countdown := range []int{-1, rapid.IntRange(1, 5).Draw(t, "leaf to change")} {
			changing := countdown > 0
			stored := respelt(t, param.Encode(want), &countdown).([]any)
			if param.Repeated {
				stored = rapid.Permutation(stored).Draw(t, "order")
			}
			var live any = stored
			if rapid.Bool().Draw(t, "as text") {
				live = FormatJSON(stored)
			}
			have, shown := param.Read(live)
			if changed := changing && countdown <= 0; !shown || param.Matches(want, have) == changed {
				t.Fatalf("changed: %t, but %s against %s gives the same", changed, want, have)
			}
		}
	})
}
