package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const header = "# Format 1. The schema that later changes must not break; `make schema` writes it."

// The flags of an attribute.
const (
	required  = "required"
	optional  = "optional"
	computed  = "computed"
	sensitive = "sensitive"
	writeOnly = "write-only"
)

// snapshot has an entry for each type, as in "resource.nubes_s3", and for each attribute or block below it.
type snapshot map[string]entry

type entry struct {
	// shape is the type of an attribute, or the version of a schema.
	shape string
	flags []string
}

func (e entry) is(flag string) bool { return slices.Contains(e.flags, flag) }
func (e entry) settable() bool      { return e.is(required) || e.is(optional) }

func (s snapshot) String() string {
	lines := []string{header}
	for _, path := range slices.Sorted(maps.Keys(s)) {
		lines = append(lines, strings.Join(append([]string{path, s[path].shape}, s[path].flags...), " "))
	}
	return strings.Join(lines, "\n") + "\n"
}

func parse(text string) (snapshot, error) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if strings.TrimSpace(lines[0]) != header {
		return nil, fmt.Errorf("the first line must be %q", header)
	}
	s := snapshot{}
	for i, line := range lines[1:] {
		words := strings.Fields(line)
		if len(words) < 2 {
			return nil, fmt.Errorf("line %d lacks a path or a type", i+2)
		}
		s[words[0]] = entry{words[1], words[2:]}
	}
	return s, nil
}

// breakingChanges says nothing of what lies below an entry that is new or gone.
func breakingChanges(old, now snapshot) (breaks []string) {
	both := maps.Clone(old)
	maps.Copy(both, now)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		parent := path[:max(strings.LastIndex(path, "."), 0)]
		if old.has(parent) != now.has(parent) {
			continue
		}
		if how := howItBreaks(old[path], now[path]); how != "" {
			breaks = append(breaks, path+" "+how)
		}
	}
	return breaks
}

func (s snapshot) has(path string) bool { return s[path].shape != "" }

// howItBreaks takes the zero entry for one that does not exist.
func howItBreaks(old, now entry) string {
	switch {
	case now.shape == "":
		return "is gone"
	case now.is(required) && !old.is(required):
		return "is now required"
	case old.shape == "":
		return ""
	case old.shape != now.shape:
		return fmt.Sprintf("was %s and is %s", old.shape, now.shape)
	case old.settable() && !now.settable():
		return "can no longer be set"
	case old.is(computed) && !now.is(computed):
		return "is no longer computed, so its value in state would plan a change"
	case now.is(sensitive) && !old.is(sensitive):
		return "is now sensitive, so outputs that use it would fail"
	case old.is(sensitive) && !now.is(sensitive):
		return "is no longer sensitive, so plans would show it"
	case old.is(writeOnly) != now.is(writeOnly):
		return "has changed in whether it is write-only"
	}
	return ""
}
