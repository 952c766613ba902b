package keycheck

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/tffile"
)

// literal is an object, written out in a file, whose keys reach an attribute.
type literal struct {
	keys map[string]hcl.Range
	// inPlace says that it is written in the attribute itself, and so has no other use.
	inPlace bool
}

// place is where an expression stands.
type place struct {
	*scope
	// forEach is that of the block, if any.
	forEach *hcl.Attribute
	// shared says that the expression was reached through a name.
	shared bool
}

// anyKey, in a path, stands for a key or an index that only evaluation could tell.
const anyKey = "*"

// Names that refer to themselves could make a path grow for ever, and others could make paths multiply.
const (
	maxPath   = 16
	maxVisits = 10_000
)

type visit struct {
	attribute *hcl.Attribute
	scope     *scope
	path      string
}

// tracer follows one attribute's expression back to the literals that make its value.
type tracer struct {
	literals []literal
	seen     map[visit]bool
}

// trace collects the literals at a path of keys inside an expression.
func (t *tracer) trace(expr hcl.Expression, at place, path []string) {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		t.trace(expr.Expression, at, path)
	case *hclsyntax.TemplateWrapExpr:
		t.trace(expr.Wrapped, at, path)
	case *hclsyntax.ConditionalExpr:
		t.trace(expr.TrueResult, at, path)
		t.trace(expr.FalseResult, at, path)
	case *hclsyntax.FunctionCallExpr:
		t.call(expr, at, path)
	case *hclsyntax.IndexExpr:
		t.element(expr.Collection, expr.Key, at, path)
	case *hclsyntax.RelativeTraversalExpr:
		t.trace(expr.Source, at, append(keysOf(expr.Traversal), path...))
	case *hclsyntax.ScopeTraversalExpr:
		t.reference(expr.Traversal.RootName(), at, append(keysOf(expr.Traversal[1:]), path...))
	case *hclsyntax.ForExpr:
		if expr.KeyExpr != nil && !expr.Group && len(path) > 0 && path[0] == anyKey {
			t.trace(expr.ValExpr, at, path[1:])
		}
	case hclsyntax.Expression:
		t.literal(expr, at, path, t.trace)
	default:
		// In a JSON file, a string is a template.
		if value, _ := expr.Value(nil); value.Type() != cty.String {
			t.literal(expr, at, path, t.trace)
		} else if template, faults := hclsyntax.ParseTemplate([]byte(value.AsString()), expr.Range().Filename, expr.Range().Start); !faults.HasErrors() {
			t.trace(template, at, path)
		}
	}
}

// literal takes the keys of an object or, on the way to one, goes on into its members.
func (t *tracer) literal(expr hcl.Expression, at place, path []string, next func(hcl.Expression, place, []string)) {
	pairs, _ := hcl.ExprMap(expr)
	keys := map[string]hcl.Range{}
	for _, pair := range pairs {
		key := tffile.Text(pair.Key)
		if len(path) > 0 && (path[0] == anyKey || path[0] == key) {
			next(pair.Value, at, path[1:])
		}
		// JSON has no other way to write a comment.
		if key != "" && key != "//" {
			keys[key] = pair.Key.Range()
		}
	}
	if len(path) == 0 {
		t.literals = append(t.literals, literal{keys, !at.shared})
	}
}

func (t *tracer) call(call *hclsyntax.FunctionCallExpr, at place, path []string) {
	switch {
	case call.ExpandFinal:
	case call.Name == "lookup" && len(call.Args) >= 2:
		t.element(call.Args[0], call.Args[1], at, path)
		for _, fallback := range call.Args[2:] {
			t.trace(fallback, at, path)
		}
	// A later argument of merge may replace a member, but takes no key away.
	case call.Name == "merge" && len(path) == 0, slices.Contains([]string{"coalesce", "try", "tomap", "sensitive", "nonsensitive"}, call.Name):
		for _, argument := range call.Args {
			t.trace(argument, at, path)
		}
	}
}

func (t *tracer) element(collection, key hcl.Expression, at place, path []string) {
	name := tffile.Text(key)
	if name == "" {
		name = anyKey
	}
	t.trace(collection, at, append([]string{name}, path...))
}

// keysOf has "" for a step that is no text, which no key equals.
func keysOf(traversal hcl.Traversal) []string {
	keys := make([]string, len(traversal))
	for i, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			keys[i] = step.Name
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String {
				keys[i] = step.Key.AsString()
			}
		}
	}
	return keys
}

func (t *tracer) reference(root string, at place, path []string) {
	if len(path) == 0 || len(path) > maxPath || slices.Contains(path, "") {
		return
	}
	name, path := path[0], path[1:]
	switch {
	case root == "local":
		t.follow(at.locals[name], place{scope: at.scope}, path, t.trace)
	case root == "each" && name == "value":
		t.follow(at.forEach, place{scope: at.scope}, append([]string{anyKey}, path...), t.trace)
	case root == "var":
		variable := at.variables[name]
		t.follow(variable["type"], place{scope: at.scope}, path, t.constraint)
		if argument := at.arguments[name]; argument != nil {
			t.follow(argument, place{scope: at.caller, forEach: at.arguments["for_each"]}, path, t.trace)
		} else if at.caller != nil {
			// The default of a root module's variable is not followed: the command line may replace it.
			t.follow(variable["default"], place{scope: at.scope}, path, t.trace)
		}
	}
}

func (t *tracer) follow(attribute *hcl.Attribute, at place, path []string, next func(hcl.Expression, place, []string)) {
	step := visit{attribute, at.scope, strings.Join(path, "\x00")}
	if attribute != nil && !t.seen[step] && len(t.seen) < maxVisits {
		t.seen[step], at.shared = true, true
		next(attribute.Expr, at, path)
	}
}

// constraint is trace for a variable's type, whose keys every value of the variable has.
func (t *tracer) constraint(expr hcl.Expression, at place, path []string) {
	call, faults := hcl.ExprCall(expr)
	switch {
	case faults.HasErrors() || len(call.Arguments) == 0:
	case call.Name == "object":
		t.literal(call.Arguments[0], at, path, t.constraint)
	case call.Name == "optional":
		t.constraint(call.Arguments[0], at, path)
	case call.Name == "map" && len(path) > 0:
		t.constraint(call.Arguments[0], at, path[1:])
	}
}
