package catalog

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"
)

// The attributes that hold a subresource's credentials.
const (
	PasswordName = "password"
	SecretsName  = "secrets"
	URIName      = "uri"
)

var credentialNames = []string{PasswordName, SecretsName, URIName}

// UsersField is the field of an instance's vault in which the platform usually keeps the secrets of its users.
const UsersField = "users"

// VaultEntry says where in the parent's vault a subresource has its secrets.
type VaultEntry struct {
	// Field is empty for a subresource that has none.
	Field string `yaml:"field"`
	// Entry is the code of the parameter that names the entry.
	Entry       string `yaml:"entry"`
	Description string `yaml:"description"`
}

// URIForm says how a user's URI is made, around the parent's endpoints host and port.
type URIForm struct {
	// Scheme is empty for a subresource that has no URI.
	Scheme string `yaml:"scheme"`
	// Database is the code of the parameter that gives the path. Of a list, the first item counts.
	Database    string `yaml:"database"`
	Query       string `yaml:"query"`
	Description string `yaml:"description"`
}

// HasSecrets reports whether the parent's vault has an entry for each of these subresources.
func (s *Subresource) HasSecrets() bool { return s.Vault.Field != "" }

// HasURI reports whether these subresources are users that a URI can name.
func (s *Subresource) HasURI() bool { return s.Login.Scheme != "" }

// Secrets finds an object's entry among the fields of its parent's vault. The expected field is tried first,
// and the exact name before one in another letter case. An entry that is only a text is a password.
func (s *Subresource) Secrets(vault map[string]string, values Values) (secrets map[string]string, found bool) {
	name := values[s.Vault.Entry]
	if !s.HasSecrets() || name == "" {
		return nil, false
	}
	for _, field := range append([]string{s.Vault.Field}, sortedKeys(vault)...) {
		entries, _ := Open(vault[field]).(map[string]any)
		entry := entries[name]
		for _, other := range sortedKeys(entries) {
			if entry == nil && strings.EqualFold(other, name) {
				entry = entries[other]
			}
		}
		if members, isObject := Open(entry).(map[string]any); isObject {
			secrets = map[string]string{}
			for key, member := range members {
				secrets[key] = Text(member)
			}
			return secrets, true
		}
		// In another field, a text under this name is somebody else's secret.
		if text := Text(entry); text != "" && field == s.Vault.Field {
			return map[string]string{PasswordName: text}, true
		}
	}
	return nil, false
}

// URI is the address with which a user signs in from inside the realm, or "" if a part of it is not known.
// Out and parent are the instance's outputs and values.
func (s *Subresource) URI(out map[string]any, parent, values Values, password string) string {
	read := func(name string) string {
		if endpoint := s.Service.Type().Endpoint(name); endpoint != nil {
			if texts, known := endpoint.Read(out, nil, parent); known {
				return texts[0]
			}
		}
		return ""
	}
	host, port, user := read("host"), read("port"), values[s.Vault.Entry]
	if slices.Contains([]string{s.Login.Scheme, host, port, user, password}, "") {
		return ""
	}
	uri := s.Login.Scheme + "://" + escape(user) + ":" + escape(password) + "@" + net.JoinHostPort(host, port)
	if param := s.Params.Find(s.Login.Database); param != nil {
		database := values[param.Path]
		if param.Repeated {
			first := append(param.Items(database), nil)[0]
			database = Text(first[param.Members[0].Code])
		}
		uri += "/" + escape(database)
	}
	if s.Login.Query != "" {
		uri += "?" + s.Login.Query
	}
	return uri
}

// escape leaves only unreserved characters, since drivers differ on those that net/url would keep in a password.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// locateCredentials fills in the defaults of a subresource's vault entry, and checks what its override says.
func (b *builder) locateCredentials(sub *Subresource) {
	at := func(key string) []string { return []string{"subresources", sub.Name, key} }
	if sub.HasPassword {
		sub.Vault.Field = cmp.Or(sub.Vault.Field, UsersField)
	}
	if sub.HasSecrets() && len(sub.Key) > 0 {
		sub.Vault.Entry = cmp.Or(sub.Vault.Entry, sub.Key[0].Code)
	}
	b.require(sub.HasSecrets() || sub.Vault == VaultEntry{}, "secrets needs the field of the vault", at("secrets")...)
	b.require(!sub.HasSecrets() || sub.Params.Find(sub.Vault.Entry) != nil, "secrets needs entry, the parameter that names the entry", at("secrets")...)
	sub.Vault.Description = cmp.Or(sub.Vault.Description, "What the instance's vault holds for it, by name.")
	if sub.Login == (URIForm{}) {
		return
	}
	_, hasHost := b.own.Endpoints["host"]
	_, hasPort := b.own.Endpoints["port"]
	b.require(sub.HasURI() && sub.HasSecrets() && hasHost && hasPort, "uri needs a scheme, a password or secrets, and the service's endpoints host and port", at("uri")...)
	database := sub.Params.Find(sub.Login.Database)
	if !b.demand(sub.Login.Database == "" || database != nil && (!database.Repeated || len(database.Members) > 0), "parameter "+sub.Login.Database, at("uri")...) {
		sub.Login.Database = ""
	}
	sub.Login.Description = cmp.Or(sub.Login.Description, "The address to sign in with, password included.")
}

// takenBy lists the attributes that an override gives to a subresource's type or, if it is "", to the instance's.
func (o *override) takenBy(subresource string) []string {
	if subresource == "" {
		return sortedKeys(o.Endpoints)
	}
	sub := o.Subresources[subresource]
	names := sortedKeys(sub.Endpoints)
	if sub.HasPassword || sub.Vault.Field != "" {
		names = append(names, SecretsName)
	}
	if sub.Login.Scheme != "" {
		names = append(names, URIName)
	}
	return names
}
