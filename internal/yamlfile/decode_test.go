package yamlfile_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
)

type trust string

func (trust) Description() string { return "open or junk" }

type Common struct {
	Name string `yaml:"name"`
}

type settings struct {
	Common   `yaml:",inline"`
	On       *bool             `yaml:"enabled"`
	Days     int               `yaml:"days"`
	Timeout  time.Duration     `yaml:"timeout"`
	Pattern  *regexp.Regexp    `yaml:"pattern"`
	Trust    trust             `yaml:"trust"`
	Tags     []string          `yaml:"tags"`
	Members  map[string]Common `yaml:"members"`
	Free     any               `yaml:"free"`
	Untagged string
}

func TestDecode(t *testing.T) {
	for text, want := range map[string]settings{
		"":                                  {},
		"name: 1.10\nenabled:":              {Common: Common{"1.10"}},
		"name: 'null'\nenabled: No":         {Common: Common{"null"}, On: new(false)},
		"days: 0x10\ntimeout: 1h":           {Days: 16, Timeout: time.Hour},
		"days: 14.0\ntrust: open":           {Days: 14, Trust: "open"},
		"pattern: ^a+$":                     {Pattern: regexp.MustCompile("^a+$")},
		"tags: [a, ~, 010]":                 {Tags: []string{"a", "010"}},
		"members: {a: {name: b}, empty: ~}": {Members: map[string]Common{"a": {"b"}, "empty": {}}},
		"free: {a: [1, '2', true, ~, 1.5]}": {Free: map[string]any{"a": []any{1, "2", true, nil, 1.5}}},
	} {
		var got settings
		if faults := parse(t, text).Decode(&got); len(faults) > 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v and %v, want %+v", text, got, faults, want)
		}
	}
}

func TestDecodeReportsAllThatDoesNotFit(t *testing.T) {
	for text, want := range map[string][]string{
		"- a":                      {"f:1:1: the value must be a mapping"},
		"Name: a\nuntagged: b":     {`f:1:1: unknown key Name; did you mean "name"?`, "f:2:1: unknown key untagged; expected one of: days, "},
		"members: {a: {nam: b}}":   {`f:1:15: unknown key nam; did you mean "name"?`},
		"name: [a]\ntags: a":       {"f:1:7: the value must be a text", "f:2:7: the value must be a list"},
		"enabled: maybe":           {"f:1:10: the value must be true or false"},
		"days: 1.5\ntimeout: 20":   {"f:1:7: the value must be a whole number", "f:2:10: the value must be a duration"},
		"trust: [a]\npattern: [a]": {"f:1:8: the value must be open or junk", "f:2:10: the value must be a text"},
		"pattern: (":               {"f:1:10: error parsing regexp"},
	} {
		faults := parse(t, text).Decode(&settings{})
		if len(faults) != len(want) {
			t.Errorf("%q gives %v, want %q", text, faults, want)
			continue
		}
		for i, fault := range faults {
			if !strings.HasPrefix(fault.String(), want[i]) {
				t.Errorf("%q gives %s, want %s", text, fault, want[i])
			}
		}
	}
}
