// Package typename reads what the name of a resource type says about its objects.
package typename

import (
	"regexp"
	"strings"
)

var version = regexp.MustCompile(`_v\d+(beta\d+)?$`)

// Family is the same for the versions of a type, which manage the same objects.
func Family(name string) string { return version.ReplaceAllString(name, "") }

// Words splits a type's name, without the provider's prefix.
func Words(name string) []string {
	all := strings.Split(name, "_")
	return all[min(1, len(all)-1):]
}

// Noun is the last word of a name, before any version: kubernetes_role_v1 has "role".
func Noun(name string) string {
	name = Family(name)
	return name[strings.LastIndex(name, "_")+1:]
}

// SharedWords counts the words that two types' names begin with in common.
func SharedWords(a, b string) int {
	first, second := Words(a), Words(b)
	n := 0
	for n < len(first) && n < len(second) && first[n] == second[n] {
		n++
	}
	return n
}
