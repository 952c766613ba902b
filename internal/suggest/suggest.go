// Package suggest finds the name that a user may have meant.
package suggest

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

const (
	maxEdits = 2
	// Up to fewNames are listed. Beyond manyNames or longName bytes nothing is searched, so that a file full of
	// unknown names is refused quickly.
	fewNames  = 12
	manyNames = 3000
	longName  = 256
)

// Nearest returns the known name of which name may be a misspelling, or "". Apart from letter case, the two differ by
// at most one edit for every three letters of the shorter, and by two in all. Of equally near names, the first wins.
func Nearest(name string, known []string) string {
	if len(name) > longName {
		return ""
	}
	name = strings.ToLower(name)
	length := utf8.RuneCountInString(name)
	best, least := "", maxEdits+1
	for _, candidate := range known {
		other := utf8.RuneCountInString(candidate)
		allowed := min(least-1, length/3, other/3)
		if max(length-other, other-length) > allowed {
			continue
		}
		if edits := levenshtein.Distance(name, strings.ToLower(candidate), nil); edits <= allowed {
			best, least = candidate, edits
		}
	}
	return best
}

// Hint ends a message about an unknown name. It offers the known name that only adds a prefix, as aws_vpc does to vpc,
// else the nearest one, else all of them if they are few. Otherwise it is empty.
func Hint(name string, known []string) string {
	if len(known) == 0 || len(known) > manyNames {
		return ""
	}
	if meant := cmp.Or(prefixed(name, known), Nearest(name, known)); meant != "" {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	if len(known) <= fewNames {
		return "; expected one of: " + strings.Join(known, ", ")
	}
	return ""
}

func prefixed(name string, known []string) string {
	for _, candidate := range known {
		if _, bare, _ := strings.Cut(candidate, "_"); bare != "" && strings.EqualFold(bare, name) {
			return candidate
		}
	}
	return ""
}
