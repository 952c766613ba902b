package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/draft"
	"terraform.local/nubes/internal/scan/typename"
	"terraform.local/nubes/internal/scan/values"
)

// body writes the arguments of a resource or a provider, and moves their secrets and made-up values into variables.
type body struct {
	variables       *ownVariables
	links           map[*draft.Argument]map[leaf]reference
	secretPaths     []string
	declared        []string
	untypedAsBlocks bool
}

// paragraphs returns the one-line arguments as one paragraph, the name and the required ones first, and each longer one
// as its own.
func (b body) paragraphs(arguments []*draft.Argument) []string {
	arguments = collect.Filter(arguments, (*draft.Argument).Written)
	isName := func(a *draft.Argument) bool { return a.Name == "name" || a.Required && typename.Noun(a.Name) == "name" }
	slices.SortStableFunc(arguments, func(x, y *draft.Argument) int {
		return cmp.Or(collect.TrueFirst(isName(x), isName(y)), collect.TrueFirst(x.Required, y.Required))
	})
	var lines, long, blocks []string
	for _, a := range arguments {
		if a.Block || a.Untyped && b.untypedAsBlocks && len(a.Objects) > 0 && !a.Secret {
			for _, inner := range a.Objects {
				header := a.Name
				if a.Nesting == plugin.NestingMap {
					header += " " + values.Quote(inner.Key)
				}
				blocks = append(blocks, renderBlock(header, b.paragraphs(inner.Arguments)...))
			}
		} else if line := a.Name + " = " + b.expression(a); strings.Contains(line, "\n") {
			long = append(long, line)
		} else {
			lines = append(lines, line)
		}
	}
	return slices.Concat([]string{strings.Join(lines, "\n")}, long, blocks)
}

func (b body) expression(a *draft.Argument) string {
	path := values.DescribePath(a.Path)
	switch {
	case !a.Written():
		return "null"
	case a.Secret || a.MadeUp:
		return b.variables.add(variable{
			name: path, description: path, value: a.Config(), sensitive: a.Secret, madeUp: a.MadeUp,
			unmarked: a.WriteOnly && !a.Sensitive, dynamic: a.Type.HasDynamicTypes(),
		}).expression()
	case a.Nested != nil:
		return b.objects(a)
	}
	w := writer{links: b.links[a], secretPaths: b.secretPaths, declared: b.declared, hide: func(name string, secret cty.Value) string {
		description := path
		if name != a.Name {
			description = name + " in " + path
		}
		return b.variables.addUnmarked(name, description, secret).expression()
	}}
	return w.value(placeOf(a), a.Value)
}

func (b body) objects(a *draft.Argument) string {
	var objects []string
	for _, inner := range a.Objects {
		var members []string
		for _, member := range inner.Arguments {
			// A type has no optional members.
			if member.Written() || a.Untyped {
				members = append(members, renderKey(member.Name)+" = "+b.expression(member))
			}
		}
		object := renderObject(members)
		if a.Nesting == plugin.NestingMap {
			object = renderKey(inner.Key) + " = " + object
		}
		objects = append(objects, object)
	}
	switch a.Nesting {
	case plugin.NestingList, plugin.NestingSet:
		return renderList(objects)
	case plugin.NestingMap:
		return renderObject(objects)
	default:
		return objects[0]
	}
}
