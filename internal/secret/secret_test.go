package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestNames(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "adminPass DB_PASS MYSQL_PWD PGPASSWORD db.password SMTP_CREDENTIALS SECRET_KEY unsealKey1 unseal-key-2 token apiKey RUBY_PASS rubypass SECRET_KEY_BASE",
		false: "passive keyName sshKey key password_length secret_name bypass CACHE_BYPASS cacheBypass tokenizer userPublicKey",
	} {
		for name := range strings.FieldsSeq(names) {
			if IsName(name) != want {
				t.Errorf("IsName(%q) = %v", name, !want)
			}
		}
	}
}

func TestFind(t *testing.T) {
	key := "-----BEGIN RSA PRIVATE KEY-----\nMIIB\n-----END RSA PRIVATE KEY-----"
	for text, want := range map[string][]string{
		"postgres://app:p@ss@db.example.com/shop":                   {"p@ss"},
		"https://tok5Fj8@git.example.com/a.git":                     {"tok5Fj8"},
		"https://tok5Fj8:@git.example.com/a.git":                    {"tok5Fj8"},
		"https://example.com/a.git?private_token=abcdef12":          {"abcdef12"},
		"key: " + key + "\nnext: 1":                                 {key},
		"db.user=shop\ndb.password=in-properties\n":                 {"in-properties"},
		"db:\n  password: 'in the yaml'\n":                          {"in the yaml"},
		`{"apiKey":"in-json","user":"someone"}`:                     {"in-json"},
		"host=db password=in-the-dsn user=shop":                     {"in-the-dsn"},
		"web --api-token=by-equals --secret by-space --workers=400": {"by-equals", "by-space"},
		"curl -H 'Authorization: Bearer abcdef12'":                  {"abcdef12"},
		"use glpat-" + strings.Repeat("x", 20):                      {"glpat-" + strings.Repeat("x", 20)},

		"ssh://git@example.com/a.git https://example.com/@anna http://example.com:80/a@b": nil,
		"SECRET=true password=${DB_PASSWORD} token: $TOKEN --password --verbose":          nil,
		"postgres://app:${PASSWORD}@db https://" + Redacted + "@example.com":              nil,
	} {
		if got := Find(text); !slices.Equal(got, want) {
			t.Errorf("Find(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestRedact(t *testing.T) {
	for _, c := range []struct {
		secrets    []string
		text, want string
	}{
		{nil, "plain text", "plain text"},
		{nil, "clone https://token@example.com/a and amqp://app:pw@mq", "clone https://§@example.com/a and amqp://app:§@mq"},
		{[]string{"", "abc", "    "}, "abc    abc", "abc    abc"},
		{[]string{" hunter2\n"}, "a hunter2, b hunter2", "a §, b §"},
		{[]string{"pass", "password1"}, "password1 pass", "§ §"},
		{[]string{"abcdef", "defghi"}, "<abcdefghi>", "<§>"},
		{[]string{"abab"}, "ababab", "§"},
		{[]string{"hunter2", "sensitive"}, "hunter2", "§"},
		{[]string{`a b/"<&`}, `a b/\"<& a b\/\"<& a b/\"\u003c\u0026 a b/\\\"<&`, "§ § § §"},
		{[]string{`a b/"<&`}, `a+b%2F%22%3C%26 a%20b%2F%22%3C& a b/&quot;&lt;&amp;`, "§ § §"},
		{[]string{"x&amp;yz"}, "x&yz", "§"},
		{[]string{"it's $5"}, `'it''s $5' 'it'\''s $5' it\'s\ \$5`, "'§' '§' §"},
		{[]string{"hunter2"}, "password: aHVudGVyMg== was refused", "password: § was refused"},
		{[]string{"one\n  two"}, "got one two, one\r\n\ttwo", "got §, §"},
		{[]string{"users:\n- a rather long line\n"}, "users: bad line - a rather long line", "users: bad line §"},
		{[]string{"https://tok5Fj8@example.com/a"}, "bad token tok5Fj8", "bad token §"},
	} {
		var redactor Redactor
		redactor.Add(c.secrets...)
		want := strings.ReplaceAll(c.want, "§", Redacted)
		for _, text := range []string{c.text, want} {
			if got := redactor.Redact(text); got != want {
				t.Errorf("Redact(%q) = %q, want %q", text, got, want)
			}
		}
	}
}

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

var encoders = map[string]func(string) string{
	"JSON": func(s string) string { quoted, _ := json.Marshal(s); return unquoted(string(quoted)) },
	"JSON in ASCII": func(s string) (out string) {
		for _, unit := range utf16.Encode([]rune(s)) {
			out += fmt.Sprintf(`\u%04X`, unit)
		}
		return out
	},
	"Go":   func(s string) string { return unquoted(strconv.QuoteToASCII(s)) },
	"HTML": html.EscapeString,
	"HTML by number": func(s string) (out string) {
		for _, r := range s {
			out += fmt.Sprintf("&#x%x;", r)
		}
		return out
	},
	"query": url.QueryEscape,
	"path in small digits": func(s string) string {
		return regexp.MustCompile("%..").ReplaceAllStringFunc(url.PathEscape(s), strings.ToLower)
	},
	"base64":     func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
	"base64 URL": func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
	"base64 in lines": func(s string) string {
		return regexp.MustCompile(".{8}").ReplaceAllString(base64.StdEncoding.EncodeToString([]byte(s)), "$0\n  ")
	},
}

// What is left of a text must not depend on the secret in it, beyond its length: the marker takes the secret's place.
func TestEveryPairOfEncodingsAtEveryAlignment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune(`abcXYZ019/+%&<>"'\;=Тайна😀`)
	for outerName, outer := range encoders {
		for innerName, inner := range encoders {
			for shift := range 6 {
				drawn := make([]rune, 12)
				for i := range drawn {
					drawn[i] = letters[random.IntN(len(letters))]
				}
				value := string(drawn)
				var redactor Redactor
				redactor.Add(value)
				before := strings.Repeat("u", shift) + ":"
				encoded := outer(inner(before + value + ":end"))
				got := redactor.Redact("refused (" + encoded + ") twice")
				head, tail, _ := strings.Cut(got, Redacted)
				if !strings.HasPrefix(head, "refused (") || !strings.HasSuffix(tail, ") twice") ||
					len(head)+len(tail)-len("refused () twice") > 2*len(outer(inner(before)))+2*len(outer(inner(":end"))) {
					t.Errorf("%q as %s in %s: %q became %q", value, innerName, outerName, encoded, got)
				}
			}
		}
	}
}

func TestHex(t *testing.T) {
	var redactor Redactor
	redactor.Add("hunter2")
	for _, before := range []string{"", "a ", `\x`} {
		if got := redactor.Redact(before + hex.EncodeToString([]byte("hunter2"))); got != before+Redacted {
			t.Errorf("after %q: %q", before, got)
		}
	}
}

func BenchmarkRedact(b *testing.B) {
	text := strings.Repeat(`the job failed: {"stage":"apply","log":"secret-x was not \"found\" at https://example.com/a%20b"} `, 20)
	for _, count := range []int{10, 10000} {
		var redactor Redactor
		for i := range count {
			redactor.Add(fmt.Sprintf("secret-%d", i))
		}
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				redactor.Redact(text)
			}
		})
	}
}
