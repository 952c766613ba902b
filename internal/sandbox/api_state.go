package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const mask = "*******"

func (s *Sandbox) showState(inst *instance, phase Status) any {
	blank := s.plays(BlankParts, inst)
	switch {
	case inst.Phase == NotCreated && blank:
		return ""
	case inst.Phase == NotCreated:
		return nil
	}
	inst = s.asShown(inst)
	view := s.viewOf(inst)
	params := view.members(inst.service.state, s.inOldShape(inst))
	if s.plays(TextValues, inst) {
		for _, p := range inst.service.state {
			if value := params[p.Code]; value != nil && p.isStructured() {
				params[p.Code] = text(value)
			}
		}
	}
	out, vault := s.showOut(inst), s.shownVault(inst)
	shown := object{
		"isSuspended": phase == Suspended,
		"isDeleted":   phase == Deleted,
		"params":      view.shuffle(params),
		"out":         out,
		"vault": object{
			"url":      "https://vault.example.test",
			"userPath": "sandbox/" + inst.UID,
			"fields":   append([]string{}, slices.Sorted(maps.Keys(vault))...),
		},
	}
	for part, size := range map[string]int{"params": len(params), "out": len(out), "vault": len(vault)} {
		if blank && size == 0 {
			shown[part] = []any{"", []any{}}[view.draw(part)>>31]
		}
	}
	return shown
}

func (s *Sandbox) shownVault(inst *instance) map[string]string {
	users, stored := inst.Vault["users"]
	if !stored || !s.plays(OtherVaultField, inst) {
		return inst.Vault
	}
	vault := maps.Clone(inst.Vault)
	delete(vault, "users")
	vault["credentials"] = users
	return vault
}

// showOut adds the subresources to the outputs.
func (s *Sandbox) showOut(inst *instance) map[string]any {
	out, view := overlaid(inst.Out, nil), s.viewOf(inst)
	view.omitsSecrets = true
	for noun, kind := range inst.service.collections {
		if kind.InParams || s.plays(HiddenSubresources, inst) && !kind.Documented {
			continue
		}
		var params []*param
		for _, f := range inst.service.forms {
			if f.Subresource == noun && f.adds() {
				params = f.params
			}
		}
		list, byName := []any{}, map[string]any{}
		for _, it := range inst.Items[noun] {
			shown := view.members(params, it.Values)
			maps.DeleteFunc(shown, func(code string, _ any) bool { return slices.Contains(kind.Hide, code) })
			list, byName[kind.nameOf(it.Values)] = append(list, shown), shown
		}
		out[kind.plural()] = list
		if kind.KeyedByName {
			out[kind.plural()] = byName
		}
	}
	return out
}

// view spells stored values as the platform's jobs do: with secrets masked, and with the types of scalars,
// the case of UUIDs and the order of keys left to chance. The spelling changes only when a job has run.
type view struct {
	chance       string
	omitsSecrets bool
}

func (s *Sandbox) viewOf(inst *instance) view {
	return view{fmt.Sprint(s.options.Seed, inst.Name, inst.Revision), s.plays(OmittedSecrets, inst)}
}

func (v view) draw(key string) uint32 { return crc32.ChecksumIEEE([]byte(v.chance+key)) * 2654435761 }

func (v view) members(params []*param, values map[string]any) map[string]any {
	shown := overlaid(values, nil)
	for _, p := range params {
		switch value, stored := values[p.Code]; {
		case !stored:
		case p.Sensitive && v.omitsSecrets:
			delete(shown, p.Code)
		case p.Sensitive && value != "":
			shown[p.Code] = mask
		default:
			shown[p.Code] = v.value(p, value)
		}
	}
	return shown
}

func (v view) value(p *param, value any) any {
	switch value := value.(type) {
	case map[string]any:
		return v.shuffle(v.members(p.members, value))
	case []any:
		if len(value) == 0 && p.DataType == typeObjects {
			return []object{{}}
		}
		list := make([]any, len(value))
		for i, element := range value {
			list[i] = v.value(p, element)
		}
		return list
	case string:
		if v.draw(p.path)>>31 == 0 {
			return wobble(p, value)
		}
	}
	return value
}

// wobble is the other spelling of a scalar.
func wobble(p *param, value string) any {
	switch number, err := strconv.ParseInt(value, 10, 64); {
	case p.isInteger() && err == nil:
		return number
	case p.isBoolean() && (value == "true" || value == "false"):
		return value == "true"
	case p.isUUID() || p.isReference():
		return strings.ToUpper(value)
	default:
		return value
	}
}

func (v view) shuffle(values map[string]any) json.RawMessage {
	keys := slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(cmp.Compare(v.draw(a), v.draw(b)), cmp.Compare(a, b))
	})
	encoded := []byte{'{'}
	for i, key := range keys {
		if i > 0 {
			encoded = append(encoded, ',')
		}
		encoded = append(append(append(encoded, encodeJSON(key)...), ':'), encodeJSON(values[key])...)
	}
	return append(encoded, '}')
}

// masked is a posted value as it is read back.
func (p *param) masked(posted string) string {
	if p.Sensitive {
		return mask
	}
	if !slices.ContainsFunc(p.members, func(member *param) bool { return member.Sensitive }) {
		return posted
	}
	value, _ := p.parse(posted)
	return text(view{}.value(p, value))
}
