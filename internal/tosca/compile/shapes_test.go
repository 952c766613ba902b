package compile_test

import (
	"math/rand/v2"
	"testing"

	"go.yaml.in/yaml/v3"

	"terraform.local/nubes/internal/tosca/compile"
)

// eachMisshapen calls try with copies of a document in which one value has another shape.
func eachMisshapen(t *testing.T, text string, share float64, try func(text string)) {
	t.Helper()
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var visit func(*yaml.Node)
	visit = func(parent *yaml.Node) {
		for i, child := range parent.Content {
			for _, shape := range []string{
				"null", "x", "SELF", "[]", "[x]", "[null, null]", "{}", "{x: null}", "[{x: [y]}]", "{get_input: x}", "{get_attribute: [SELF, state]}",
				"0", "$node_index", "{$get_attribute: [SELF, state]}", "{$sum: [1, x]}",
			} {
				var other yaml.Node
				if random.Float64() >= share || yaml.Unmarshal([]byte(shape), &other) != nil {
					continue
				}
				parent.Content[i] = other.Content[0]
				if data, err := yaml.Marshal(&root); err == nil {
					try(string(data))
				}
			}
			parent.Content[i] = child
			visit(child)
		}
	}
	visit(&root)
}

func TestMisshapenTemplatesFailWithAnError(t *testing.T) {
	tree := cacheFiles(files{"lib/redis.yaml": redis})
	for _, name := range []string{"main.yaml", "cache.yaml", "lib/redis.yaml"} {
		original, refused := tree[name], 0
		eachMisshapen(t, original, 0.2, func(text string) {
			tree[name] = text
			if result, problems := compile.Compile(tree.open(compile.Options{})); result == nil && problems.Errors() > 0 {
				refused++
			} else if result == nil {
				t.Errorf("neither a model nor an error for:\n%s", text)
			}
		})
		tree[name] = original
		if refused == 0 {
			t.Errorf("no change of %s was refused", name)
		}
	}
}
