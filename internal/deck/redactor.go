package deck

import (
	"cmp"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Redacted stands where a secret was.
const Redacted = "(sensitive)"

// Hiding anything shorter would shred ordinary text, and point at the secret in doing so.
const shortestSecret = 4

// Redactor hides known secrets in texts. Its zero value is ready, and it is safe for concurrent use.
type Redactor struct {
	mu sync.RWMutex
	// forms is ordered longest first, so that a secret holding another is hidden whole.
	forms []string
}

// Add makes secrets known, also in the escaped forms in which a server may echo them.
func (r *Redactor) Add(secrets ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, secret := range secrets {
		if secret = strings.TrimSpace(secret); len(secret) < shortestSecret {
			continue
		}
		for _, form := range []string{secret, inJSON(secret, true), inJSON(secret, false), url.QueryEscape(secret), html.UnescapeString(secret)} {
			if at, found := slices.BinarySearchFunc(r.forms, form, longestFirst); !found && len(form) >= shortestSecret {
				r.forms = slices.Insert(r.forms, at, form)
			}
		}
	}
}

// Redact returns the text without any known secret.
func (r *Redactor) Redact(text string) string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, form := range r.forms {
		text = strings.ReplaceAll(text, form, Redacted)
	}
	return text
}

func longestFirst(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }

func inJSON(text string, escapeHTML bool) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String()[1:], "\"\n")
}
