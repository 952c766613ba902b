package example

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"terraform.local/nubes/internal/catalog"
)

// values chooses and writes the values of one block.
type values struct {
	*writer
	// given holds the samples by path.
	given map[string]string
	key   catalog.Params
}

func (v values) shows(param *catalog.Param) bool {
	if param.Kind == catalog.Object && slices.ContainsFunc(param.Members, v.shows) {
		return true
	}
	_, given := v.given[param.Path]
	return given || param.MustBeSet() || slices.Contains(v.key, param) && !param.Output
}

func (v values) attribute(param *catalog.Param) hclwrite.Tokens {
	if param.NeedsJSON() && !param.IsMember() {
		return hclwrite.TokensForFunctionCall("jsonencode", v.plain(param))
	}
	return v.plain(param)
}

func (v values) plain(param *catalog.Param) hclwrite.Tokens {
	if service, label := v.referent(v.catalog, param); service != nil {
		return v.idOf(service, label, instanceName(service, label))
	} else if param.IsReference() || param.IsUUID() {
		return hclwrite.TokensForValue(cty.StringVal(someUUID))
	}
	if _, given := v.given[param.Path]; !given && len(param.Members) > 0 {
		return v.members(param)
	}
	var value ctyjson.SimpleJSONValue
	_ = value.UnmarshalJSON([]byte(catalog.FormatJSON(param.Encode(v.text(param))))) // what has just been encoded decodes
	return hclwrite.TokensForValue(value.Value)
}

// members writes an object, or a list with one.
func (v values) members(param *catalog.Param) hclwrite.Tokens {
	var members []hclwrite.ObjectAttrTokens
	for _, member := range param.Members {
		if v.shows(member) || member.RequiredByAPI && param.Kind != catalog.Object {
			members = append(members, hclwrite.ObjectAttrTokens{Name: key(member.Name), Value: withRemark(member, v.attribute(member))})
		}
	}
	if param.Repeated {
		return hclwrite.TokensForTuple([]hclwrite.Tokens{hclwrite.TokensForObject(members)})
	}
	return hclwrite.TokensForObject(members)
}

// key quotes the one name that would start a for expression.
func key(name string) hclwrite.Tokens {
	if name == "for" {
		return hclwrite.TokensForValue(cty.StringVal(name))
	}
	return hclwrite.TokensForIdentifier(name)
}

// text is the first candidate that a create accepts: a sample may not fit a spec that is newer than it.
func (v values) text(param *catalog.Param) string {
	candidates := slices.Concat([]string{v.given[param.Path], loadSamples().Codes[param.Code], param.Default}, madeUp(param))
	for _, text := range candidates {
		if text != "" && cmp.Or(param.AtCreate, param).Check(text) == nil {
			return text
		}
	}
	return candidates[len(candidates)-1]
}

func madeUp(param *catalog.Param) []string {
	switch param.Kind {
	case catalog.Bool:
		return []string{"false"}
	case catalog.JSON:
		return []string{catalog.FormatJSON(param.Empty())}
	case catalog.List:
		return []string{catalog.FormatJSON([]string{cmp.Or(append(slices.Clip(param.Choices), Label)...)})}
	case catalog.Int:
		least, greatest := param.Bounds()
		return append(slices.Clip(param.Choices), "1", strconv.FormatInt(*cmp.Or(least, greatest, new(int64)), 10))
	}
	candidates := append(slices.Clip(param.Choices), Label)
	if least, greatest := param.Lengths(); least != nil || greatest != nil {
		length := int(min(max(*cmp.Or(least, greatest), 1), longestText))
		candidates = append(candidates, strings.Repeat(Label, length)[:length])
	}
	return append(candidates, matching(param.Pattern())...)
}
