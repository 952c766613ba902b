package lifecycle

import (
	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/secret"
)

// concealer copies free-form state without its secrets and free text, so that it can be shown.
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
			switch param := params.Find(name); {
			case param == nil:
				members[name] = c.document(name, member, nil)
			case param.Secret || param.Unreadable:
				members[name] = redacted(member)
			case param.FreeText:
				members[name] = keysOnly(member)
			default:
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

// keysOnly hides all of a free text but the keys of a map.
func keysOnly(value any) any {
	members, isMap := catalog.Open(value).(map[string]any)
	if !isMap {
		return redacted(value)
	}
	hidden := make(map[string]any, len(members))
	for key, member := range members {
		hidden[key] = redacted(member)
	}
	return hidden
}

func redacted(value any) any {
	if text := catalog.Text(value); text == "" || text == "[]" || catalog.IsMask(value) {
		return value
	}
	return secret.Redacted
}
