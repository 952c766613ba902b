package scan

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

const (
	redacted = "(sensitive)"
	// minSecretLength keeps a flag such as SECRET = "true" from being taken for a secret.
	minSecretLength = 6
)

// variable is an input of the written code.
type variable struct {
	name, description string
	// value is unknown if not even a placeholder suits the provider.
	value             cty.Value
	sensitive, madeUp bool
	// optional lets the provider fall back on its environment.
	optional bool
	// unmarked is for a place that the schema does not call sensitive: a sensitive value there would plan an update.
	unmarked bool
}

func (v *variable) expression() string {
	if v.unmarked {
		return "nonsensitive(var." + v.name + ")"
	}
	return "var." + v.name
}

type variables map[string]*variable

func (all variables) add(name string, v variable) *variable {
	v.name = snakeCase(name)
	for base, n := v.name, 2; all[v.name] != nil; n++ {
		v.name = base + "_" + strconv.Itoa(n)
	}
	all[v.name] = &v
	return &v
}

// extract moves the secrets and made-up values among arguments into variables, and returns these.
func (all variables) extract(arguments []*argument, prefix, owner string) []*variable {
	var added []*variable
	for _, a := range flattenArguments(arguments) {
		if !a.written() || a.parent != nil && a.parent.hidden() {
			continue
		}
		a.variables = map[string]*variable{}
		path := describePath(a.path)
		if a.secret || a.madeUp {
			a.variables[""] = all.add(prefix+"_"+path, variable{
				description: path + " of " + owner, value: a.config(), sensitive: a.secret, madeUp: a.madeUp,
			})
			added = append(added, a.variables[""])
			continue
		}
		entries := a.secretEntries()
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			a.variables[key] = all.add(prefix+"_"+key, variable{
				description: describePath(a.path.IndexString(key)) + " of " + owner, value: entries[key], sensitive: true, unmarked: true,
			})
			added = append(added, a.variables[key])
		}
	}
	return added
}

var secretName = regexp.MustCompile(`(^|_)(password|passwd|passphrase|secret|token|(api|access|secret|private)_?key)$`)

func looksSecret(name string) bool { return secretName.MatchString(snakeCase(name)) }

// secretEntries finds the secrets in a free-form map, such as a function's environment, which no schema can mark.
func (a *argument) secretEntries() map[string]cty.Value {
	if !a.Type.Equals(cty.Map(cty.String)) || a.value.IsNull() || !a.value.IsKnown() {
		return nil
	}
	entries := a.value.AsValueMap()
	maps.DeleteFunc(entries, func(key string, value cty.Value) bool {
		_, linked := a.links[text(value)]
		return linked || !looksSecret(key) || len(text(value)) < minSecretLength
	})
	return entries
}

// secrets returns what must not appear in a message about the object.
func (o *object) secrets() []string {
	var secrets []string
	if o.secretID {
		secrets = append(secrets, o.importID)
	}
	if o.remote != nil {
		secrets = append(secrets, flatten(map[string]string{}, &o.kind.Schema, o.remote.State, "")...)
	}
	if o.draft != nil {
		for _, a := range o.draft.all {
			for _, value := range a.secretEntries() {
				secrets = append(secrets, text(value))
			}
		}
	}
	return secrets
}

// redact removes secrets from a provider's words, in which they may be quoted and put on one line.
func redact(message string, secrets []string) string {
	var spellings []string
	for _, secret := range secrets {
		quoted := strconv.Quote(secret)
		if len(secret) < minSecretLength {
			// So short a string also occurs by chance, and blanking it there would give it away.
			spellings = append(spellings, quoted)
			continue
		}
		for _, spelling := range []string{secret, quoted[1 : len(quoted)-1]} {
			spellings = append(spellings, spelling, cmp.Or(strings.Join(strings.Fields(spelling), " "), spelling))
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	for _, spelling := range spellings {
		message = strings.ReplaceAll(message, spelling, redacted)
	}
	return message
}
