// Package thorough finds secrets in text that is about to be committed, where a miss costs more than a false alarm. It
// adds the ways of scripts and settings files, base64, and the token shapes of gitleaks to what package secret knows.
// The provider does not import it, and so carries none of that weight.
package thorough

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/secret"
)

const (
	// maxLayers is how many times base64 is undone, and maxUnpacked how much is read of what gzip holds.
	maxLayers   = 3
	maxUnpacked = 4 << 20
)

// Span is where a text holds a secret. Name is the setting that it belongs to, if the text tells.
type Span struct {
	Start, End int
	Name       string
}

var (
	moreNames = regexp.MustCompile(`(?i:(?:encryption|signing|master|licen[cs]e|shared|app|auth|session|hmac)[_.-]?key|authorization)$|` +
		`(?i:(?:^|[_.-])(?:pw|psk|salt))$|^[A-Z0-9_]+_KEY$`)
	openKey = regexp.MustCompile(`(?i)(?:pub|public|partition|sort|primary|hash|range|routing|cache|object|s3|tag)_key$`)
	// notSecret is a switch, a gap in a template, or a pointer to where the secret is kept.
	notSecret = regexp.MustCompile(`^(?:(?i:true|false|null|none|enabled?|disabled?|required|optional)|\$\w+|\$[{(].*|\{\{.*|<[\w -]+>|\*+|arn:.*|` +
		`/(?:run|var|etc|vault|mnt|opt)/\S*)$`)
)

// IsName reports whether a name says that its value is a secret.
func IsName(name string) bool {
	return secret.IsName(name) || moreNames.MatchString(name) && !openKey.MatchString(name)
}

// Plausible reports whether a value under such a name may be a secret.
func Plausible(value string) bool {
	return len(value) >= secret.MinLength && (!notSecret.MatchString(value) || isPassword(value))
}

// isPassword tells $ecret9 from a variable of a shell.
func isPassword(value string) bool {
	name, ok := strings.CutPrefix(value, "$")
	return ok && !strings.ContainsAny(name, "{(_") && name != strings.ToUpper(name) && strings.ContainsAny(name, "0123456789")
}

// Find returns the places of a text's secrets, and of those already known, in order and apart from each other.
func Find(text string, known ...string) []Span {
	if len(text) < secret.MinLength {
		return nil
	}
	var spans []Span
	for _, value := range slices.Compact(slices.Sorted(slices.Values(append(guess(text, maxLayers), known...)))) {
		spans = append(spans, locate(text, value)...)
	}
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	var apart []Span
	for _, span := range spans {
		if last := len(apart) - 1; last >= 0 && span.Start <= apart[last].End {
			apart[last].End = max(apart[last].End, span.End)
			continue
		}
		span.Name = nameBefore(text[:span.Start])
		apart = append(apart, span)
	}
	return apart
}

var base64Run = regexp.MustCompile(`[A-Za-z0-9+/]{16,}(?:\r?\n[ \t]*[A-Za-z0-9+/]{16,})*(?:\r?\n[ \t]*[A-Za-z0-9+/]+=)?={0,2}`)

func guess(text string, layers int) []string {
	found := slices.Concat(secret.Find(text), inScripts(text), tokens(text))
	if layers == 0 {
		return found
	}
	for _, run := range base64Run.FindAllString(text, -1) {
		if len(guess(unpack(run), layers-1)) > 0 {
			found = append(found, run)
		}
	}
	return found
}

// unpack returns as much as can be read of base64, and of gzip within it.
func unpack(run string) string {
	data, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(run), ""), "="))
	if packed, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		data, _ = io.ReadAll(io.LimitReader(packed, maxUnpacked))
	}
	return string(data)
}

var plainWord = regexp.MustCompile(`^[a-z]+$`)

// locate finds a secret wherever it stands. A plain word also occurs by chance, as in postgres://postgres:postgres@db,
// and hiding it there would give it away. So its occurrences are numbered, to see which are still taken for secrets.
func locate(text, value string) []Span {
	var all []Span
	var numbered strings.Builder
	at := 0
	for before := range strings.SplitSeq(text, value) {
		at += len(before)
		if at+len(value) <= len(text) {
			all = append(all, Span{Start: at, End: at + len(value)})
		}
		at += len(value)
	}
	if len(all) < 2 || !plainWord.MatchString(value) {
		return all
	}
	mark := func(i int) string { return fmt.Sprintf("%s%07d", value, i) }
	done := 0
	for i, span := range all {
		numbered.WriteString(text[done:span.Start] + mark(i))
		done = span.End
	}
	still := guess(numbered.String()+text[done:], 0)
	var spans []Span
	for i, span := range all {
		if slices.Contains(still, mark(i)) {
			spans = append(spans, span)
		}
	}
	if len(spans) == 0 {
		return all
	}
	return spans
}

var lastWord = regexp.MustCompile(`([A-Za-z][\w.-]*)\W+$`)

func nameBefore(text string) string {
	const reach = 80
	if match := lastWord.FindStringSubmatch(text[max(0, len(text)-reach):]); match != nil && IsName(match[1]) {
		return match[1]
	}
	return ""
}
