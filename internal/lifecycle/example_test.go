package lifecycle

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/example"
	"terraform.local/nubes/internal/plan"
)

// exampleOf is the documented example of a type, after all that it needs.
func exampleOf(t *catalog.ResourceType) (f file) {
	parsed, _ := hclsyntax.ParseConfig([]byte(example.Stack(services, t)), t.Name, hcl.InitialPos)
	text := func(expression hcl.Expression) plan.Value {
		scope := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: map[string]function.Function{"jsonencode": stdlib.JSONEncodeFunc}}
		for _, reference := range expression.Variables() {
			kind, label := reference.RootName(), reference[1].(hcl.TraverseAttr).Name
			scope.Variables[kind] = cty.ObjectVal(map[string]cty.Value{label: cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("@" + kind + "." + label)})})
		}
		value, _ := expression.Value(scope)
		if value.Type() != cty.String {
			value, _ = stdlib.JSONEncode(value)
		}
		return plan.Text(value.AsString())
	}
	for _, resource := range parsed.Body.(*hclsyntax.Body).Blocks {
		desired := &plan.Desired{Type: services.ResourceType(resource.Labels[0]), Values: plan.Values{}}
		given := map[string]hcl.Expression{}
		for name, attribute := range resource.Body.Attributes {
			given[name] = attribute.Expr
			members, _ := hcl.ExprMap(attribute.Expr)
			for _, member := range members {
				given[name+"."+hcl.ExprAsKeyword(member.Key)] = member.Value
			}
		}
		for _, leaf := range desired.Type.Params.Leaves() {
			if expression := given[desired.Type.Params.Label(leaf.Path)]; expression != nil {
				desired.Values[leaf.Path] = plan.Text(leaf.Normalize(text(expression).Text))
			}
		}
		for name, field := range map[string]*plan.Value{"resource_name": &desired.Name, desired.Type.Parent: &desired.Parent, "suspended": &desired.Suspended} {
			if given[name] != nil {
				*field = text(given[name])
			}
		}
		f = append(f, block{strings.Join(resource.Labels, "."), desired})
	}
	return f
}

func (f file) last() *block { return &f[len(f)-1] }
