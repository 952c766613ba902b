package value

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Hidden is shown in place of a secret.
const Hidden = "(sensitive)"

var secretEndings = []string{
	"password", "passwd", "passphrase", "_pass", "pwd", "secret", "secrets", "token",
	"private_key", "privatekey", "secret_key", "secretkey", "access_key", "api_key", "apikey",
}

// IsSecretName reports whether a name says that its value is a secret. TOSCA 1.x has no keyword for that.
func IsSecretName(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// Secrets is a set of texts that must not be shown, wherever they turn up.
type Secrets map[string]bool

// Collect adds the secrets in a value: all its texts if it is one, and otherwise members that are named like one.
func (s Secrets) Collect(v any, secret bool) {
	// Hiding every "a" or "on" would make a log useless, and show the secret by its gaps.
	const minLength = 4
	switch v := v.(type) {
	case nil, bool:
	case []any:
		for _, item := range v {
			s.Collect(item, secret)
		}
	case map[string]any:
		for name, member := range v {
			s.Collect(member, secret || IsSecretName(name))
		}
	default:
		if !secret {
			return
		}
		// Logs are filtered a line at a time.
		for line := range strings.Lines(Text(v)) {
			if line = strings.TrimSpace(line); len(line) >= minLength {
				s[line] = true
			}
		}
	}
}

// Redactor returns a filter that hides the secrets known now, also as JSON spells them.
func (s Secrets) Redactor() Redactor {
	var pairs []string
	for _, secret := range slices.SortedFunc(maps.Keys(s), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		quoted := JSON(secret)
		pairs = append(pairs, quoted[1:len(quoted)-1], Hidden, secret, Hidden)
	}
	return Redactor{strings.NewReplacer(pairs...)}
}

// Redactor hides secrets.
type Redactor struct{ replacer *strings.Replacer }

// Text returns a text without its secrets.
func (r Redactor) Text(text string) string { return r.replacer.Replace(text) }

// Value returns a named value without its secrets.
func (r Redactor) Value(name string, v any) any {
	if _, isFlag := v.(bool); v == nil || isFlag {
		return v
	}
	if IsSecretName(name) {
		return Hidden
	}
	switch v := v.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = r.Value("", item)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(v))
		for name, member := range v {
			members[name] = r.Value(name, member)
		}
		return members
	}
	if text := r.Text(Text(v)); text != Text(v) {
		return text
	}
	return v
}
