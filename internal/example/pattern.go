package example

import (
	"regexp/syntax"
	"strings"
)

const (
	mostRepeats = 64
	longestText = 1024
)

// matching returns ever longer texts made after a pattern, or none if Go cannot parse it.
func matching(pattern string) (texts []string) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if pattern == "" || err != nil {
		return nil
	}
	for repeats := 1; repeats <= mostRepeats; repeats++ {
		texts = append(texts, spell(tree, repeats))
	}
	return texts
}

// spell takes the first of any alternatives, and repeats what may repeat as near that many times as it can.
func spell(node *syntax.Regexp, repeats int) string {
	switch node.Op {
	case syntax.OpLiteral:
		return string(node.Rune)
	case syntax.OpCharClass:
		return plainestOf(node.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCapture, syntax.OpAlternate, syntax.OpQuest:
		return spell(node.Sub[0], repeats)
	case syntax.OpStar, syntax.OpPlus:
		return strings.Repeat(spell(node.Sub[0], 1), repeats)
	case syntax.OpRepeat:
		if node.Max >= 0 {
			repeats = min(repeats, node.Max)
		}
		return strings.Repeat(spell(node.Sub[0], 1), max(repeats, node.Min))
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range node.Sub {
			text.WriteString(spell(part, repeats))
		}
		return text.String()
	default:
		return ""
	}
}

// plainestOf picks a character from pairs of a first and a last one.
func plainestOf(ranges []rune) string {
	for _, wanted := range "a1A" {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= wanted && wanted <= ranges[i+1] {
				return string(wanted)
			}
		}
	}
	return string(ranges[:min(len(ranges), 1)])
}
