package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// Secrets reads every field of an instance's vault.
func (e *Engine) Secrets(ctx context.Context, instance *deck.Instance) (map[string]string, error) {
	secrets := map[string]string{}
	for _, field := range instance.Vault.Fields {
		secret, err := e.secret(ctx, instance, field)
		if err != nil {
			return nil, err
		}
		secrets[field] = secret
	}
	return secrets, nil
}

func (e *Engine) secret(ctx context.Context, instance *deck.Instance, field string) (string, error) {
	read := func() (string, error) {
		secret, err := e.client.Secret(ctx, instance.UID, field)
		e.client.Secrets.Add(e.SecretsIn(field, secret)...)
		return secret, explain(ctx, err, fmt.Sprintf("reading the secret %q of %s", field, instance.Describe()))
	}
	if field != usersField {
		return read()
	}
	return cached(&e.reads, "users/"+instance.UID+"/"+instance.LastOperationUID, read)
}

// SecretsIn lists the texts in a vault field that must stay hidden. A login is kept there too, but hiding "admin" would garble every text.
func (e *Engine) SecretsIn(field, value string) []string {
	if lower := strings.ToLower(field); strings.HasSuffix(lower, "user") || strings.HasSuffix(lower, "login") || strings.HasSuffix(lower, "username") {
		return nil
	}
	members, isObject := catalog.Open(value).(map[string]any)
	if !isObject {
		return catalog.Strings(catalog.Open(value))
	}
	var secrets []string
	for key, member := range members {
		if _, nested := member.(map[string]any); nested {
			key = ""
		}
		secrets = append(secrets, e.SecretsIn(key, catalog.Text(member))...)
	}
	return secrets
}

// usersField is the vault field in which the platform keeps the passwords of an instance's users.
const usersField = "users"

// Password returns a user's password from the parent's vault, or "" if it is not there.
func (e *Engine) Password(ctx context.Context, parent *deck.Instance, user string) (string, error) {
	if !slices.Contains(parent.Vault.Fields, usersField) {
		return "", nil
	}
	secret, err := e.secret(ctx, parent, usersField)
	passwords := Passwords(map[string]string{usersField: secret})
	for name, password := range passwords {
		if passwords[user] == "" && strings.EqualFold(name, user) {
			return password, err
		}
	}
	return passwords[user], err
}

// Passwords takes the users' passwords, by name, out of an instance's secrets.
func Passwords(secrets map[string]string) map[string]string {
	users, _ := catalog.Open(secrets[usersField]).(map[string]any)
	passwords := map[string]string{}
	for name, entry := range users {
		if fields, isObject := catalog.Open(entry).(map[string]any); isObject {
			entry = fields["password"]
		}
		if password := catalog.Text(entry); password != "" {
			passwords[name] = password
		}
	}
	return passwords
}
