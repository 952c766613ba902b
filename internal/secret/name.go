// Package secret knows what a secret looks like, by its name or its shape, and hides secrets in texts.
// Names and shapes are guesses, for text that nothing declares. What is known to be secret belongs in a Redactor.
package secret

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	secretEndings = []string{
		"password", "passwords", "passwd", "passphrase", "pass", "pwd", "secret", "secrets", "token", "credential", "credentials",
		"secretkey", "secretkeybase", "privatekey", "accesskey", "apikey", "rootkey", "unsealkey", "accountkey",
	}
	plainWord = pattern(`(?:^|[^A-Za-z])(?i:by|com|over|under|multi)(?:pass|PASS)$|(?:By|Com|Over|Under|Multi)pass$`)
)

// InEnvironment returns the values of those NAME=VALUE pairs that are named like a secret.
func InEnvironment(pairs []string) (values []string) {
	for _, pair := range pairs {
		if name, value, _ := strings.Cut(pair, "="); IsName(name) && name != "PWD" && name != "OLDPWD" {
			values = append(values, value)
		}
	}
	return values
}

// IsName reports whether a name says that its value is a secret, as DB_PASS, apiKey and unseal-key-2 do.
// Only the ending counts: password_length and secret_name hold none.
func IsName(name string) bool {
	letters := make([]byte, 0, 64) // on the stack: this is asked of every value
	for _, r := range name {
		if unicode.IsLetter(r) {
			letters = utf8.AppendRune(letters, unicode.ToLower(r))
		}
	}
	ends := func(ending string) bool { return bytes.HasSuffix(letters, []byte(ending)) }
	return slices.ContainsFunc(secretEndings, ends) && !plainWord().MatchString(name)
}
