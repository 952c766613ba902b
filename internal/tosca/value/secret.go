package value

import (
	"maps"
	"slices"
	"strings"

	"terraform.local/nubes/internal/secret"
)

// Secrets is a set of texts that must not be shown, wherever they turn up.
type Secrets map[string]bool

// Collect adds the secrets in a value: all its texts if it is one, and otherwise members that are named like one.
func (s Secrets) Collect(v any, isSecret bool) {
	switch v := v.(type) {
	case nil, bool:
	case []any:
		for _, item := range v {
			s.Collect(item, isSecret)
		}
	case map[string]any:
		for name, member := range v {
			s.Collect(member, isSecret || isSecretMember(v, name))
		}
	default:
		if !isSecret {
			return
		}
		// Logs are filtered a line at a time.
		for line := range strings.Lines(Text(v)) {
			if line = strings.TrimSpace(line); len(line) >= secret.MinLength {
				s[line] = true
			}
		}
	}
}

// isSecretMember reports whether a member is named like a secret, or is the keys of a Credential.
func isSecretMember(members map[string]any, name string) bool {
	return secret.IsName(name) || name == "keys" && (members["token"] != nil || members["token_type"] != nil)
}

// Redactor returns a filter that hides the secrets known now.
func (s Secrets) Redactor() Redactor {
	known := &secret.Redactor{}
	known.Add(slices.Collect(maps.Keys(s))...)
	return Redactor{known}
}

// Redactor hides secrets.
type Redactor struct{ known *secret.Redactor }

// Add hides one more secret.
func (r Redactor) Add(text string) { r.known.Add(text) }

// Text returns a text without its secrets.
func (r Redactor) Text(text string) string { return r.known.Redact(text) }

// Value returns a named value without its secrets.
func (r Redactor) Value(name string, v any) any {
	if _, isFlag := v.(bool); v == nil || isFlag {
		return v
	}
	if secret.IsName(name) {
		return secret.Redacted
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
			if name == "keys" && isSecretMember(v, name) {
				members[name] = secret.Redacted
			}
		}
		return members
	}
	if text := r.Text(Text(v)); text != Text(v) {
		return text
	}
	return v
}
