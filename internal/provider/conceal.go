package provider

import (
	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/secret"
)

// concealer copies free-form state without its secrets. The state_* maps cannot be sensitive, since users' outputs would break.
type concealer struct {
	known secret.Redactor
}

// document conceals the value under a key. The parameters describe its members, if any do.
func (c *concealer) document(key string, value any, params catalog.Params) any {
	switch value := value.(type) {
	case nil, bool:
		return value
	case map[string]any:
		members := make(map[string]any, len(value))
		for name, member := range value {
			if param := params.Find(name); param == nil {
				members[name] = c.document(name, member, nil)
			} else if param.Secret || param.Unreadable {
				members[name] = redacted(member)
			} else {
				members[name] = c.document("", member, param.Members)
			}
		}
		return members
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = c.document(key, item, params)
		}
		return items
	case string:
		if opened := catalog.Open(value); opened != any(value) {
			if hidden := catalog.FormatJSON(c.document(key, opened, params)); hidden != catalog.FormatJSON(opened) {
				return hidden
			}
			return value
		}
		if !secret.IsName(key) {
			return c.known.Redact(value)
		}
	}
	if secret.IsName(key) {
		return redacted(value)
	}
	return value
}

func redacted(value any) any {
	if catalog.Text(value) == "" || catalog.IsMask(value) {
		return value
	}
	return secret.Redacted
}
