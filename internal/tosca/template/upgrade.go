package template

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// The tables here give the spelling in TOSCA 2.0 of what the Simple Profile wrote otherwise.

// renamedKeys holds the successors of a key. Which one applies depends on where it stands.
var renamedKeys = map[string][]string{
	"topology_template":  {"service_template"},
	"file":               {"url"},
	"namespace_prefix":   {"namespace"},
	"occurrences":        {"count_range", "count"},
	"valid_source_types": {"valid_source_node_types"},
	"valid_target_types": {"valid_capability_types"},
	"preconditions":      {"precondition"},
	"type":               {"derived_from"},
	"version":            {"artifact_version"},
}

var retiredKeys = map[string]string{
	"constraints":      "write validation, as in \"validation: { $greater_or_equal: [$value, 1] }\"",
	"occurrences":      "a capability takes any number of relationships, unless their requirements have an allocation",
	"credential":       "a repository has only a url",
	"deploy_path":      "pass the file to an operation with $get_artifact",
	"namespace_uri":    "write namespace",
	"template_name":    "write it under metadata",
	"template_author":  "write it under metadata",
	"template_version": "write it under metadata",
}

var retiredFunctions = map[string]string{
	"$in_range":             "write { $and: [{ $greater_or_equal: [$value, LOW] }, { $less_or_equal: [$value, HIGH] }] }",
	"$min_length":           "write { $greater_or_equal: [{ $length: [$value] }, LENGTH] }",
	"$max_length":           "write { $less_or_equal: [{ $length: [$value] }, LENGTH] }",
	"$pattern":              "write { $matches: [$value, ^PATTERN$] }",
	"$get_operation_output": "map the output to an attribute, and read that with $get_attribute",
	"$get_nodes_of_type":    "name a node template, as in [NODE, ALL, ATTRIBUTE]",
}

var retiredSubjects = map[string]string{
	"HOST":   "SELF, RELATIONSHIP, host, TARGET",
	"SOURCE": "SELF, SOURCE",
	"TARGET": "SELF, TARGET",
}

const inV2 = "; in TOSCA 2.0, "

// oldKeyHint ends the message about an unknown key that an earlier version had, where known keys are expected.
func (f *File) oldKeyHint(key string, known []string) string {
	if !f.isV2() {
		return ""
	}
	for _, successor := range renamedKeys[key] {
		if slices.Contains(known, successor) {
			return inV2 + "write " + successor
		}
	}
	if advice := retiredKeys[key]; advice != "" {
		return inV2 + advice
	}
	return ""
}

// oldTypeHint ends the message about an unknown type that the Simple Profile has built in.
func (f *File) oldTypeHint(kind Kind, name string) string {
	t := cmp.Or(Normative(kind, name), simpleProfile().types[typeName{kind, name}])
	switch {
	case kind == DataType && name == "null":
		return inV2 + "write nil"
	case t == nil:
		return ""
	}
	for _, next := range f.imports {
		if next.file == simpleProfile() {
			return inV2 + "write " + strings.TrimPrefix(next.prefix+":", ":") + profileName(t)
		}
	}
	return fmt.Sprintf("%sno type is built in: add \"profile: %s\" to the imports, and write %s", inV2, simpleProfileNames[0], profileName(t))
}

// oldCallHint returns what to write for a function of the Simple Profile that stands where a value of s belongs, or "".
func oldCallHint(n *yamlfile.Node, s *Schema) string {
	if !isCall(n) {
		return ""
	}
	e := n.Entries[0]
	if !strings.HasPrefix(e.Name, "get_") && (s.Kind == value.Map || !e.Value.Is(yamlfile.List)) {
		return ""
	}
	return cmp.Or(retiredFunctions["$"+e.Name], "write $"+e.Name)
}
