package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// shortestGuess keeps a flag such as SECRET=true from being taken for a secret.
const shortestGuess = 6

// pattern compiles on first use, so that the provider starts without the cost.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// shapes match what is a secret wherever it stands. The secret is the first group, or else the whole match.
// Each begins with a literal, which keeps the search fast.
var shapes = []func() *regexp.Regexp{
	pattern(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?s:.*?-----END [A-Z0-9 ]*-----|(?:\s|\\n|[A-Za-z0-9+/=])*)`),
	pattern(`://[^/\s:@"]*:([^/\s"]+)@`),
	// Over HTTP a lone user is how a token is given, also with a password that is empty or only a filler.
	pattern(`https?://([^/\s:@"?#]+)(?::|:x-oauth-basic)?@`),
	pattern(`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*`),
	pattern(`gh[pousr]_[A-Za-z0-9]{36,}`),
	pattern(`github_pat_\w{40,}`),
	pattern(`glpat-[\w-]{20,}`),
	pattern(`xox[abeprs]-[0-9]+-[A-Za-z0-9-]{10,}`),
	pattern(`hv[sb]\.[\w-]{24,}`),
	pattern(`sk_live_[A-Za-z0-9]{16,}`),
}

var (
	// A setting is name=value or name: value, in a file, a connection string or a query; or --name value.
	settingName  = pattern(`--([\w.-]+)[ \t]+|([\w.-]+)["']?[ \t]*(?:=>?|:)[ \t]*`)
	settingValue = pattern(`^(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s"']+))`)
	bearer       = pattern(`(?i)authorization["']?[ \t]*[:=][ \t]*["']?(?:bearer|basic|token)[ \t]+([^\s"']+)`)
	// A reference says where a secret is kept, or is a template's gap for it.
	reference = pattern(`^(?:\$[{(]|\$[A-Z_][A-Z0-9_]*$|\{\{|%[({]|<[\w -]+>$|--|arn:|\*+$)`)
)

// Find returns the secrets that a free text holds by the look of it: private keys, well-known tokens, the password or
// token of a URL, and the values of settings that are named like a secret.
func Find(text string) []string {
	var found []string
	for _, at := range shaped(text) {
		found = append(found, text[at.start:at.end])
	}
	guess := func(value string) {
		if len(value) >= shortestGuess && !reference().MatchString(value) {
			found = append(found, value)
		}
	}
	for _, match := range bearer().FindAllStringSubmatch(text, -1) {
		guess(match[1])
	}
	read := 0
	for _, at := range settingName().FindAllStringSubmatchIndex(text, -1) {
		if name := text[max(at[2], at[4]):max(at[3], at[5])]; at[0] < read || !IsName(name) {
			continue
		}
		if value := settingValue().FindStringSubmatch(text[at[1]:]); value != nil {
			guess(cmp.Or(value[1], value[2], strings.TrimRight(value[3], ",;")))
			read = at[1] + len(value[0])
		}
	}
	found = slices.DeleteFunc(found, func(value string) bool { return value == Redacted })
	slices.Sort(found)
	return slices.Compact(found)
}

// Contains reports whether Find finds anything.
func Contains(text string) bool { return len(Find(text)) > 0 }

func shaped(text string) []span {
	var spans []span
	for _, shape := range shapes {
		for _, at := range shape().FindAllStringSubmatchIndex(text, -1) {
			if found := (span{at[len(at)-2], at[len(at)-1]}); !reference().MatchString(text[found.start:found.end]) || len(at) == 2 {
				spans = append(spans, found)
			}
		}
	}
	return spans
}
