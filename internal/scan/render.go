package scan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
)

// The functions here return HCL without indentation, which hclwrite adds when a file is complete.

func renderRequirements(localName string, from source) string {
	members := []string{"source = " + quote(from.address)}
	if from.constraint != "" {
		members = append(members, "version = "+quote(from.constraint))
	}
	return fmt.Sprintf("terraform {\nrequired_providers {\n%s = %s\n}\n}\n", localName, renderObject(members))
}

func renderBlock(header string, paragraphs ...string) string {
	paragraphs = filter(paragraphs, func(paragraph string) bool { return paragraph != "" })
	if len(paragraphs) == 0 {
		return header + " {}"
	}
	return header + " {\n" + strings.Join(paragraphs, "\n\n") + "\n}"
}

func renderResource(o *object, problems []string) string {
	var comments strings.Builder
	for _, problem := range problems {
		fmt.Fprintf(&comments, "# UNRESOLVED: %s\n", strings.Join(strings.Fields(problem), " "))
	}
	// The old SDK lets a list of objects be written as blocks, which spares spelling out every unset member.
	paragraphs := renderBody(o.draft.arguments, o.draft.legacy)
	if ignored := o.draft.ignored; len(ignored) > 0 {
		var entries []string
		for _, entry := range ignored {
			entries = append(entries, fmt.Sprintf("%s, # %s", describePath(entry.path), entry.reason))
		}
		paragraphs = append(paragraphs, renderBlock("lifecycle", "ignore_changes = [\n"+strings.Join(entries, "\n")+"\n]"))
	}
	return comments.String() + renderBlock(fmt.Sprintf("resource %q %q", o.kind.Name, o.label), paragraphs...) + "\n"
}

// renderBody returns the one-line arguments as one paragraph, the name and the required ones first, and each longer one
// as its own.
func renderBody(arguments []*argument, untypedAsBlocks bool) []string {
	arguments = filter(arguments, (*argument).written)
	isName := func(a *argument) bool { return a.Name == "name" || a.Required && noun(a.Name) == "name" }
	slices.SortStableFunc(arguments, func(a, b *argument) int {
		return cmp.Or(first(isName(a), isName(b)), first(a.Required, b.Required))
	})
	var lines, long, blocks []string
	for _, a := range arguments {
		if a.Block || a.untyped && untypedAsBlocks && len(a.elements) > 0 && !a.secret {
			for _, inner := range a.elements {
				header := a.Name
				if a.Nesting == plugin.NestingMap {
					header += " " + quote(inner.key)
				}
				blocks = append(blocks, renderBlock(header, renderBody(inner.arguments, untypedAsBlocks)...))
			}
			continue
		}
		expression := renderArgument(a)
		if document, ok := heredoc(text(a.value)); ok && expression == quote(text(a.value)) {
			expression = document
		}
		if line := a.Name + " = " + expression; strings.Contains(line, "\n") {
			long = append(long, line)
		} else {
			lines = append(lines, line)
		}
	}
	return slices.Concat([]string{strings.Join(lines, "\n")}, long, blocks)
}

func renderArgument(a *argument) string {
	e := expressions{links: a.links, variables: a.variables}
	switch {
	case !a.written():
		return "null"
	case a.secret || a.madeUp:
		return a.variables[""].expression()
	case a.document != nil:
		return "jsonencode(" + e.render(*a.document) + ")"
	case a.Nested == nil:
		return e.render(a.value)
	}
	var objects []string
	for _, inner := range a.elements {
		var members []string
		for _, member := range inner.arguments {
			// A type has no optional members.
			if member.written() || a.untyped {
				members = append(members, renderKey(member.Name)+" = "+renderArgument(member))
			}
		}
		object := renderObject(members)
		if a.Nesting == plugin.NestingMap {
			object = renderKey(inner.key) + " = " + object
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

// renderImport takes the variable that holds the ID, if that is a secret.
func renderImport(o *object, id *variable) string {
	from := "id = " + quote(o.importID)
	if id != nil {
		from = "id = " + id.expression()
	} else if o.importID == "" {
		members := o.identity.AsValueMap()
		maps.DeleteFunc(members, func(_ string, value cty.Value) bool { return value.IsNull() })
		from = "identity = " + renderPlain(cty.ObjectVal(members))
	}
	return renderBlock("import", "to = "+o.address()+"\n"+from) + "\n"
}

func renderVariable(v *variable) string {
	description := v.description
	if v.madeUp {
		description += ". The cloud does not reveal it: set the real value before the resource is ever created anew."
	}
	lines := []string{"description = " + quote(description), "type = " + typeexpr.TypeString(v.value.Type())}
	switch {
	case v.optional:
		lines = append(lines, "default = null")
	case !v.sensitive:
		lines = append(lines, "default = "+renderPlain(v.value))
	}
	if v.sensitive {
		lines = append(lines, "sensitive = true")
	}
	return renderBlock(fmt.Sprintf("variable %q", v.name), strings.Join(lines, "\n")) + "\n"
}

func renderSecret(v *variable) string {
	switch {
	case !v.value.IsWhollyKnown():
		return fmt.Sprintf("# The cloud does not reveal this one.\n# %s =\n", v.name)
	case v.madeUp:
		return fmt.Sprintf("# A placeholder: the cloud does not reveal this one.\n%s = %s\n", v.name, renderPlain(v.value))
	}
	return fmt.Sprintf("%s = %s\n", v.name, renderPlain(v.value))
}
