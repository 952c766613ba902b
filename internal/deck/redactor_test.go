package deck

import (
	"strings"
	"testing"
)

func TestRedactor(t *testing.T) {
	for _, c := range []struct {
		secrets    []string
		text, want string
	}{
		{nil, "plain text", "plain text"},
		{[]string{"", "abc", "    "}, "abc    abc", "abc    abc"},
		{[]string{" hunter2\n"}, "a hunter2, b hunter2", "a #, b #"},
		{[]string{"pass", "password1"}, "password1 pass", "# #"},
		{[]string{"abcdef", "defghi"}, "<abcdefghi>", "<#>"},
		{[]string{"abab"}, "ababab", "#"},
		{[]string{"hunter2", "sensitive"}, "hunter2", "#"},
		{[]string{`a b/"<&`}, `a b/\"<& a b\/\"<& a b/\"\u003c\u0026 a b/\\\"<&`, "# # # #"},
		{[]string{`a b/"<&`}, `a+b%2F%22%3C%26 a%20b%2F%22%3C& a b/&quot;&lt;&amp;`, "# # #"},
		{[]string{"x&amp;yz"}, "x&yz", "#"},
	} {
		var redactor Redactor
		redactor.Add(c.secrets...)
		want := strings.ReplaceAll(c.want, "#", Redacted)
		same(t, c.text, redactor.Redact(c.text), want)
		same(t, "second pass over "+c.text, redactor.Redact(want), want)
	}
}
