package export

import (
	"regexp"
	"strings"

	"terraform.local/nubes/internal/scan/emit"
)

var instanceIndex = regexp.MustCompile(`\[\d+\]`)

// outerName is the node as the user's template has it: server/vm[1] is server[1].
func outerName(node string) string {
	outer, inner, _ := strings.Cut(node, "/")
	return outer + strings.Join(instanceIndex.FindAllString(inner, -1), "")
}

// namings are the ways to call an object, the shortest first.
var namings = []func(o *object) string{
	func(o *object) string { return outerName(o.node) },
	func(o *object) string { return o.node },
	func(o *object) string { return outerName(o.node) + " " + o.name },
	func(o *object) string { return o.node + " " + o.name },
}

// label calls each object after its node, by the first naming that tells it from that node's others of its type.
func label(objects []*object) {
	namesakes := map[[2]string][]*object{}
	for _, o := range objects {
		key := [2]string{o.Type, outerName(o.node)}
		namesakes[key] = append(namesakes[key], o)
	}
	for _, group := range namesakes {
		for _, naming := range namings {
			labels := map[string]bool{}
			for _, o := range group {
				o.Label = emit.SnakeCase(naming(o))
				labels[o.Label] = true
			}
			if len(labels) == len(group) {
				break
			}
		}
	}
}
