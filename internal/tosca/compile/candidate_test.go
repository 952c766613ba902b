package compile_test

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/tosca/compile"
)

func TestNoCandidateStandsInForABrokenOne(t *testing.T) {
	tagged := "metadata: { tags: 'cloud, fast' }" + redis
	for name, broken := range map[string]string{
		"unknown type":       strings.Replace(tagged, "type: Redis", "type: Rediss", 1),
		"unknown node_type":  strings.Replace(tagged, "node_type: Cache", "node_type: Cash", 1),
		"misspelt mappings":  strings.Replace(tagged, "substitution_mappings", "substitution_mapping", 1),
		"misspelt topology":  strings.Replace(tagged, "topology_template", "topology_templat", 1),
		"not YAML":           tagged + "\n  [",
		"not YAML, tag list": "metadata:\n  tags:\n    - Cloud\n    - fast" + redis + "\n  [",
	} {
		t.Run(name, func(t *testing.T) {
			tree := cacheFiles(files{"lib/broken.yaml": broken, "lib/sound.yaml": "metadata: { tags: 'cloud, slow' }" + redis})
			tree.refuse(t, compile.Options{Tags: map[string][]string{"": {"cloud"}}}, "lib/broken.yaml:")
			m := tree.compile(t, compile.Options{Tags: map[string][]string{"": {"slow"}}})
			want(t, nodeOf(t, m, "cache").Substitute.Template, "lib/sound.yaml")
		})
	}
}
