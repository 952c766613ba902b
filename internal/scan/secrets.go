package scan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/secret"
)

const (
	// minSecretLength keeps a flag such as SECRET = "true" from being taken for a secret.
	minSecretLength = 6
)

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
		if secret.IsName(name) && (name != a.Name || noun(name) != "token") || secret.Contains(content) {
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
	var redactor secret.Redactor
	for _, value := range secrets {
		if len(value) < minSecretLength {
			// So short a string also occurs by chance, and blanking it there would give it away.
			message = strings.ReplaceAll(message, strconv.Quote(value), secret.Redacted)
		} else {
			redactor.Add(value)
		}
	}
	return redactor.Redact(message)
}
