package cloud

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
)

// Secrets reads every field of an instance's vault.
func (c *Cloud) Secrets(ctx context.Context, instance *plan.Instance) (map[string]string, error) {
	secrets := map[string]string{}
	for _, field := range instance.Vault.Fields {
		secret, err := c.Secret(ctx, instance, field)
		if err != nil {
			return nil, err
		}
		secrets[field] = secret
	}
	return secrets, nil
}

// Secret reads one field. From then on the client keeps it out of messages.
func (c *Cloud) Secret(ctx context.Context, instance *plan.Instance, field string) (string, error) {
	read := func() (string, error) {
		secret, err := c.Client.Secret(ctx, instance.UID, field)
		c.Client.Secrets.Add(SecretsIn(field, secret)...)
		return secret, Explain(ctx, err, fmt.Sprintf("reading the secret %q of %s", field, instance.Describe()))
	}
	if instance.Service != nil && len(instance.Service.Subresources) == 0 {
		return read()
	}
	type key struct{ uid, lastOperation, field string }
	return cached(ctx, &c.answers, key{instance.UID, instance.LastOperation, field}, read)
}

// Entry reads what a parent's vault holds for a subresource, or nil. The other fields are read only if the usual one lacks it.
func (c *Cloud) Entry(ctx context.Context, kind *catalog.Subresource, parent *plan.Instance, values catalog.Values) (map[string]string, error) {
	if slices.Contains(parent.Vault.Fields, kind.Vault.Field) {
		usual, err := c.Secret(ctx, parent, kind.Vault.Field)
		if entry, found := kind.Secrets(map[string]string{kind.Vault.Field: usual}, values); found || err != nil {
			return entry, err
		}
	}
	all, err := c.Secrets(ctx, parent)
	entry, _ := kind.Secrets(all, values)
	return entry, err
}

// Hide makes an instance's secrets and free text known to the client, so that no log of the platform passes one on.
// A vault that cannot be read is an error, but the rest is hidden all the same.
func (c *Cloud) Hide(ctx context.Context, instance *plan.Instance) error {
	if instance.Service != nil {
		c.Client.Secrets.Add(instance.Service.Params.Secrets(instance.Values())...)
	}
	_, err := c.Secrets(ctx, instance)
	return err
}

// SecretsIn lists the texts in a vault field that must stay hidden. A login is kept there too, but hiding "admin" would garble every text.
func SecretsIn(field, value string) []string {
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
		secrets = append(secrets, SecretsIn(key, catalog.Text(member))...)
	}
	return secrets
}

// Passwords takes the users' passwords, by name, out of an instance's secrets. The usual field wins over the others.
func Passwords(secrets map[string]string) map[string]string {
	passwords := map[string]string{}
	for field, secret := range secrets {
		users, _ := catalog.Open(secret).(map[string]any)
		for name, entry := range users {
			if members, isObject := catalog.Open(entry).(map[string]any); isObject {
				entry = members[catalog.PasswordName]
			} else if field != catalog.UsersField {
				continue
			}
			if password := catalog.Text(entry); password != "" && (passwords[name] == "" || field == catalog.UsersField) {
				passwords[name] = password
			}
		}
	}
	return passwords
}
