package compile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tosca/compile"
	"terraform.local/nubes/internal/tosca/source"
)

const corpus = "../../../../shared/tosca-corpus"

// reasons holds what an error must say for each invalid template of the corpus.
var reasons = map[string]string{
	"testing-example-endpoint-capabilities.yaml":                     `has no property "ip_address"; it is an attribute`,
	"testing-example-network-name.yaml":                              `has no property "networks"`,
	"tosca-network-and-port-example.yaml":                            `requirement "binding" of node "my_port" has no candidate`,
	"tosca-server-example.yaml":                                      `has no property "meta"`,
	"3.1.2-tosca_definitions_version-03-invalid.yml":                 "unknown tosca_definitions_version",
	"3.1.2-tosca_definitions_version-04-missing.yml":                 "tosca_definitions_version is missing",
	"3.5.1-description-03-invalid.yml":                               "description must be a string",
	"3.5.7-imports-03-no-file.yml":                                   "the import has no file",
	"3.5.7-imports-04-missing-relative-file.yml":                     "the file does not exist",
	"3.6.3-artifact_type-04-unknown_parent_type.yml":                 `unknown artifact type "tosca.test.UnknownType"`,
	"3.6.5-data_type-03-complex_type_derived_unknown.yml":            `unknown data type "tosca.test.UnknownType"`,
	"3.6.5-data_type-07-complex_type_list_property_type_unknown.yml": `unknown data type "tosca.test.UnknownType"`,
	"3.6.5-data_type-11-extend_native_add_properties.yml":            "cannot have properties",
	"3.6.6-capability_types-04-unknown-source-type.yml":              `unknown node type "tosca.test.UnknownType"`,
	"3.9.3.7-dsl_definitions-03-unknown-definition.yml":              "unknown anchor",
	"bad-attribute.yaml":                                             `node "redis" has no attribute`,
	"bad-inner-capability.yaml":                                      `node template "redis" has no capability`,
	"bad-input-type.yaml":                                            `has type string, but is mapped to input "memory" of type scalar-unit.size`,
	"bad-input.yaml":                                                 "undeclared input",
	"bad-node-type.yaml":                                             "unknown node type",
	"bad-node.yaml":                                                  "unknown node template",
	"bad-outer-capability.yaml":                                      "node type demo.Cache has no capability",
	"bad-requirement.yaml":                                           `node template "redis" has no requirement`,
	"bad-unit.yaml":                                                  "unknown unit",
	"test_custom_datatypes_value_error.yaml":                         "expected a value of type map, but found a list",
	"test_concat_invalid.yaml":                                       "concat takes a list of at least one string",
	"test_get_attribute_host_not_found.yaml":                         "hosted on nothing",
	"test_get_attribute_unknown_attribute_name.yaml":                 `has no attribute "unknown_attribute"`,
	"test_token_invalid.yaml":                                        "token takes [string, separators, index], but has 2",
	"test_unknown_input_in_property.yaml":                            `input "objectstore_name" is not declared`,
	"test_invalid_input_defaults.yaml":                               `"two" is not a valid integer`,
	"test_scalar_unit_without_unit.yaml":                             "the unit is missing",
	"test_template_without_requirement.yaml":                         `requirement "host" of node "webserver" has no candidate`,
	"test_tosca_top_level_error2.yaml":                               `unknown key "node_template"`,
}

func TestCorpusVerdicts(t *testing.T) {
	t.Run("Simple Profile", func(t *testing.T) { checkCorpus(t, "expected.tsv", reasons) })
	t.Run("2.0", func(t *testing.T) { checkCorpus(t, "expected-2.0.tsv", reasonsV2) })
}

func checkCorpus(t *testing.T, verdicts string, reasons map[string]string) {
	t.Helper()
	table, err := os.ReadFile(filepath.Join(corpus, verdicts))
	if err != nil {
		t.Skip("the public templates are not beside the repository")
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		fields := strings.Split(row, "\t")
		problems := compile.Validate(source.Package{Entry: source.Disk(filepath.Join(corpus, fields[0]))}, compile.Options{})
		found, reason := errorsOf(problems), reasons[filepath.Base(fields[0])]
		if fields[1] == "valid" && found != "" || fields[1] == "invalid" && (reason == "" || !strings.Contains(found, reason)) {
			t.Errorf("%s is %s (%s), but the errors are:\n%s", fields[0], fields[1], fields[2], found)
		}
		for _, problem := range problems.Sorted() {
			if problem.Line == 0 || problem.Column == 0 {
				t.Errorf("no position: %s", problem)
			}
		}
	}
}

func errorsOf(problems *source.Problems) string {
	var text strings.Builder
	for _, problem := range problems.Sorted() {
		if problem.Severity == source.Error {
			text.WriteString(problem.String() + "\n")
		}
	}
	return text.String()
}
