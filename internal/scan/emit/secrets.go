package emit

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/draft"
	"terraform.local/nubes/internal/scan/typename"
	"terraform.local/nubes/internal/scan/values"
	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/secret/thorough"
)

// place is where a value stands within an argument.
type place struct {
	// path is dotted, without the numbers of lists. name is what the value is called: its key, the name in its pair,
	// or the flag before it.
	path, name string
	// keyed says that the name is the user's, and not the schema's.
	keyed bool
}

func placeOf(a *draft.Argument) place {
	at := place{path: a.Dotted, name: a.Name}
	if name := pairName(a.Holder, a.Name); name != "" {
		at.name, at.keyed = name, true
	}
	return at
}

func (p place) member(holder cty.Value, key string) place {
	return place{path: p.path + "." + key, name: cmp.Or(pairName(holder, key), key), keyed: true}
}

// after is the place of a list's element that follows another, as a password follows --password.
func (p place) after(previous cty.Value) place {
	if flag := values.Text(previous); strings.HasPrefix(flag, "-") && !strings.ContainsAny(flag, "= ") {
		p.name, p.keyed = strings.TrimLeft(flag, "-"), true
	}
	return p
}

// pairName returns the name in an object such as {name = "API_TOKEN", value = "..."}, if member is its value.
func pairName(pair cty.Value, member string) string {
	if !strings.EqualFold(member, "value") || pair.IsNull() || !pair.Type().IsObjectType() {
		return ""
	}
	for key, inner := range pair.Elements() {
		if slices.Contains([]string{"name", "key"}, strings.ToLower(key.AsString())) {
			return values.Text(inner)
		}
	}
	return ""
}

// hidesWhole reports whether a string or a number is a secret by where it stands.
func (w *writer) hidesWhole(at place, value cty.Value) bool {
	text := values.Text(value)
	if w.hide == nil || text == "" || value.Type() == cty.Bool {
		return false
	}
	if slices.Contains(w.declared, text) || slices.ContainsFunc(w.secretPaths, func(path string) bool { return strings.Contains("."+at.path+".", "."+path+".") }) {
		return true
	}
	if !at.keyed {
		// An argument that ends in "token" and is not marked is an idempotency token or the like.
		return value.Type() == cty.String && secret.IsName(at.name) && typename.Noun(at.name) != "token" && thorough.Plausible(text)
	}
	// A key may be the name of a file, as in credentials.json.
	isFile := strings.Contains(text, "\n") && secret.IsName(strings.TrimSuffix(at.name, path.Ext(at.name)))
	return (thorough.IsName(at.name) || isFile) && thorough.Plausible(text) && !strings.HasPrefix(text, "--")
}

// secretsIn returns what would become variables in a value.
func (w *writer) secretsIn(at place, value cty.Value) (found []string) {
	if w.hide == nil {
		return nil
	}
	collector := writer{links: w.links, secretPaths: w.secretPaths, declared: w.declared, hide: func(_ string, hidden cty.Value) string {
		found = append(found, values.Text(hidden))
		return ""
	}}
	collector.value(at, value)
	return found
}

// Redact removes the resource's secrets, and those of its provider, from a message.
func (r *Resource) Redact(message string) string {
	secrets := append(r.Secrets(), r.Provider.Secrets()...)
	if r.Draft != nil {
		secrets = append(secrets, unmarkedSecrets(r.Draft.All, r.Provider.Recipe.RulesOf(r.Kind.Name).Secrets)...)
	}
	return Redact(message, secrets)
}

// Secrets returns those among the settings, and the declared ones.
func (p *Provider) Secrets() []string {
	all := draft.Flatten(p.Settings)
	secrets := append(unmarkedSecrets(all, nil), p.Declared...)
	for _, a := range all {
		if a.Secret {
			secrets = append(secrets, values.Strings(a.Value)...)
		}
	}
	return secrets
}

func unmarkedSecrets(arguments []*draft.Argument, secretPaths []string) (found []string) {
	w := writer{secretPaths: secretPaths, hide: func(string, cty.Value) string { return "" }}
	for _, a := range arguments {
		if a.Nested == nil && !a.MadeUp {
			found = append(found, w.secretsIn(placeOf(a), a.Value)...)
		}
	}
	return found
}

// Redact removes secrets from a provider's words.
func Redact(message string, secrets []string) string {
	// A shorter string also occurs by chance, and blanking it there would give it away.
	const shortestUnquoted = 6
	var redactor secret.Redactor
	for _, value := range secrets {
		if len(value) < shortestUnquoted {
			message = strings.ReplaceAll(message, strconv.Quote(value), secret.Redacted)
		} else {
			redactor.Add(value)
		}
	}
	return redactor.Redact(message)
}
