package deck

import (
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
	mu    sync.RWMutex
	forms map[string]bool
}

// Add makes secrets known, also in the escaped forms in which a server may echo them.
func (r *Redactor) Add(secrets ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.forms == nil {
		// The marker counts as a secret, so that a second pass keeps it whole even if a secret is part of it.
		r.forms = map[string]bool{Redacted: true}
	}
	for _, secret := range secrets {
		if secret = strings.TrimSpace(secret); len(secret) < shortestSecret {
			continue
		}
		quoted := inJSON(secret, false)
		for _, form := range []string{
			secret, quoted, inJSON(secret, true), inJSON(quoted, false), strings.ReplaceAll(quoted, "/", `\/`),
			url.QueryEscape(secret), url.PathEscape(secret), inHTML.Replace(secret), html.UnescapeString(secret),
		} {
			if len(form) >= shortestSecret {
				r.forms[form] = true
			}
		}
	}
}

// Redact returns the text without any known secret. Secrets that overlap are hidden as one.
func (r *Redactor) Redact(text string) string {
	var hidden strings.Builder
	done := 0
	for _, found := range r.find(text) {
		if found.start >= done {
			hidden.WriteString(text[done:found.start])
			hidden.WriteString(Redacted)
		}
		done = max(done, found.end)
	}
	return hidden.String() + text[done:]
}

type span struct{ start, end int }

// find returns every place of a secret, in order.
func (r *Redactor) find(text string) (spans []span) {
	if len(text) < shortestSecret {
		return nil
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	for form := range r.forms {
		for start := 0; ; start++ {
			offset := strings.Index(text[start:], form)
			if offset < 0 {
				break
			}
			start += offset
			spans = append(spans, span{start, start + len(form)})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	return spans
}

// inHTML escapes as the platform does.
var inHTML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;")

func inJSON(text string, escapeHTML bool) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String()[1:], "\"\n")
}
