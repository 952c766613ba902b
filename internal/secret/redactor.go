package secret

import (
	"html"
	"slices"
	"strings"
	"sync"
)

// Redacted stands where a secret was.
const Redacted = "(sensitive)"

const (
	// MinLength is the length of the shortest value that is hidden.
	// Hiding less would shred ordinary text, and point at the secret in doing so.
	MinLength = 4
	// minLineLength is the same for one line of a longer value, since short lines such as "users:" are common.
	minLineLength = 10
	// maxLayers is how many encodings, one inside the other, are seen through.
	maxLayers = 4
)

// Redactor hides secrets in texts. Its zero value is ready, and it is safe for concurrent use.
// The cost of Redact follows the length of the text, not the number of values.
type Redactor struct {
	mu     sync.RWMutex
	values map[string]bool
	// lengths holds the lengths of the values that begin with each prefix.
	lengths map[string][]int
	// starts has a bit for the first two bytes of each value, which spares most positions a lookup.
	starts *[1 << 10]uint64
}

// Add makes values known as secrets. Their long lines, and what Find finds in them, are hidden also when echoed alone.
func (r *Redactor) Add(values ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.values == nil {
		r.values, r.lengths, r.starts = map[string]bool{}, map[string][]int{}, new([1 << 10]uint64)
		// The marker counts as a secret, so that a second pass keeps it whole even if a secret is part of it.
		r.index(Redacted)
	}
	for _, value := range values {
		if value = strings.TrimSpace(value); r.values[value] {
			continue
		}
		r.add(value)
		for _, inner := range Find(value) {
			r.add(inner)
		}
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= minLineLength && line != value {
				r.add(line)
			}
		}
	}
}

// add indexes a value, and those spellings of it that no decoder turns back.
func (r *Redactor) add(value string) {
	if len(value) < MinLength {
		return
	}
	r.index(value)
	r.index(strings.Join(strings.Fields(value), " "))
	r.index(html.UnescapeString(value))
	for _, quote := range []string{`''`, `'\''`, `'"'"'`} { // SQL and YAML, then shells
		r.index(strings.ReplaceAll(value, "'", quote))
	}
	r.index(strings.ReplaceAll(value, `"`, `""`))
}

func (r *Redactor) index(value string) {
	if len(value) < MinLength || r.values[value] {
		return
	}
	r.values[value] = true
	word, bit := startBit(value)
	r.starts[word] |= bit
	if prefix := value[:MinLength]; !slices.Contains(r.lengths[prefix], len(value)) {
		r.lengths[prefix] = append(r.lengths[prefix], len(value))
	}
}

func startBit(text string) (word int, bit uint64) {
	pair := int(text[0])<<8 | int(text[1])
	return pair >> 6, 1 << (pair & 63)
}

// Redact hides the known values, also where the text has them escaped for JSON, HTML, a URL or a shell, in base64 or
// hex, or in several of these at once. It hides private keys, well-known tokens and the credentials of URLs too,
// known or not. Secrets that overlap are hidden as one.
func (r *Redactor) Redact(text string) string {
	spans := shaped(text)
	r.mu.RLock()
	if len(r.values) > 1 {
		spans = append(spans, r.find(text, maxLayers)...)
	}
	r.mu.RUnlock()
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var hidden strings.Builder
	done := 0
	for _, found := range spans {
		if found.start >= done {
			hidden.WriteString(text[done:found.start])
			hidden.WriteString(Redacted)
		}
		done = max(done, found.end)
	}
	return hidden.String() + text[done:]
}

// find returns the places of known values in a text, and in whatever the text decodes to.
func (r *Redactor) find(text string, layers int) []span {
	var spans []span
	for start := 0; start+MinLength <= len(text); start++ {
		if word, bit := startBit(text[start:]); r.starts[word]&bit == 0 {
			continue
		}
		for _, length := range r.lengths[text[start:start+MinLength]] {
			if end := start + length; end <= len(text) && r.values[text[start:end]] {
				spans = append(spans, span{start, end})
			}
		}
	}
	if layers == 0 || len(text) <= MinLength {
		return spans
	}
	previous := text
	for _, encoding := range encodings {
		if plain := encoding.decode(text, nil); plain != text && plain != previous {
			previous = plain
			spans = append(spans, encoding.locate(text, r.find(plain, min(layers-1, encoding.innerLayers)))...)
		}
	}
	return spans
}
