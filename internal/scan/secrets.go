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

var (
	secretName    = regexp.MustCompile(`(^|_)(password|passwd|passphrase|secret|token|(api|access|secret|private)_?key)$`)
	secretContent = regexp.MustCompile(`://[^/\s:@]*:[^/\s@]+@|-----BEGIN [A-Z ]*PRIVATE KEY-----`)
)

func looksSecret(name string) bool { return secretName.MatchString(snakeCase(name)) }

// unmarkedSecrets finds the secrets in places that no schema can mark, such as a function's environment or a JSON
// document. It maps each to what it is called there.
func (a *argument) unmarkedSecrets() map[string]string {
	found := map[string]string{}
	if a.Nested != nil {
		return found
	}
	value := a.value
	if document, _, ok := parseDocument(value); ok {
		value = document
	}
	for path, inner := range cty.DeepValues(value) {
		content := text(inner)
		if _, linked := a.links[content]; linked || inner.Type() != cty.String || len(content) < minSecretLength {
			continue
		}
		name, holder := a.Name, a.holder
		if len(path) > 0 {
			holder, _ = path[:len(path)-1].Apply(value)
			// A set's elements are their own keys.
			if !holder.Type().IsSetType() {
				name = cmp.Or(stepName(path[len(path)-1]), name)
			}
		}
		if strings.EqualFold(name, "value") {
			name = cmp.Or(pairName(holder), name)
		}
		// An argument that ends in "token" and is not marked is an idempotency token or the like.
		if looksSecret(name) && (name != a.Name || noun(name) != "token") || secretContent.MatchString(content) {
			found[content] = cmp.Or(found[content], name)
		}
	}
	return found
}

func stepName(step cty.PathStep) string {
	switch step := step.(type) {
	case cty.GetAttrStep:
		return step.Name
	case cty.IndexStep:
		if step.Key.Type() == cty.String {
			return text(step.Key)
		}
	}
	return ""
}

// pairName returns the name in an object such as {name = "API_TOKEN", value = "..."}.
func pairName(pair cty.Value) string {
	if pair.IsNull() || !pair.Type().IsObjectType() {
		return ""
	}
	for key, member := range pair.Elements() {
		if slices.Contains([]string{"name", "key"}, strings.ToLower(key.AsString())) {
			return text(member)
		}
	}
	return ""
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
			secrets = slices.AppendSeq(secrets, maps.Keys(a.unmarkedSecrets()))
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
