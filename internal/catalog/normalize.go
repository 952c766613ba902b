package catalog

import (
	"slices"
	"strings"
)

// Normalize respells the snake_case keys in the text of a JSON leaf as the API's codes. A text that has none comes
// back as it is. So does a key that an item holds in both spellings, which Check refuses.
func (p *Param) Normalize(text string) string {
	if p.Kind != JSON || !p.mayRespell(text) {
		return text
	}
	if document, ok := ParseJSON(text); ok && p.respell(document) {
		return FormatJSON(document)
	}
	return text
}

func (p *Param) mayRespell(text string) bool {
	return slices.ContainsFunc(p.Members, func(member *Param) bool {
		return member.Name != member.Code && strings.Contains(text, `"`+member.Name+`"`) || member.mayRespell(text)
	})
}

func (p *Param) respell(document any) (changed bool) {
	switch document := document.(type) {
	case []any:
		for _, item := range document {
			changed = p.respell(item) || changed
		}
	case map[string]any:
		for _, member := range p.Members {
			// HCL gives every object of a list the same keys, so a null is no second spelling.
			if value, set := document[member.Name]; set && member.Name != member.Code && (value == nil || document[member.Code] == nil) {
				if value != nil || document[member.Code] == nil {
					document[member.Code] = value
				}
				delete(document, member.Name)
				changed = true
			}
			changed = member.respell(document[member.Code]) || changed
		}
	}
	return changed
}
