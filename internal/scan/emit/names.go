package emit

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const maxLabelLength = 64

// joinNames says a shared beginning once: shop_api and shop_read give shop_api_read.
func joinNames(names []string) string {
	lead := strings.Split(names[0], "_")
	joined := slices.Clone(lead)
	for _, name := range names[1:] {
		parts, shared := strings.Split(name, "_"), 0
		for shared < len(parts) && shared < len(lead) && parts[shared] == lead[shared] {
			shared++
		}
		joined = append(joined, parts[shared:]...)
	}
	return strings.Trim(strings.Join(joined, "_"), "_")
}

// shorten cuts between words, if there are any.
func shorten(label string) string {
	if len(label) <= maxLabelLength {
		return label
	}
	if end := strings.LastIndex(label[:maxLabelLength+1], "_"); end > 0 {
		return label[:end]
	}
	return label[:maxLabelLength]
}

var (
	wordBoundary = regexp.MustCompile(`(\p{Ll}{2})(\p{Lu})`)
	notInLabel   = regexp.MustCompile(`[^a-z0-9]+`)
	toLatin      = strings.NewReplacer(
		"а", "a", "б", "b", "в", "v", "г", "g", "д", "d", "е", "e", "ё", "e", "ж", "zh", "з", "z", "и", "i", "й", "y",
		"к", "k", "л", "l", "м", "m", "н", "n", "о", "o", "п", "p", "р", "r", "с", "s", "т", "t", "у", "u", "ф", "f",
		"х", "kh", "ц", "ts", "ч", "ch", "ш", "sh", "щ", "shch", "ъ", "", "ы", "y", "ь", "", "э", "e", "ю", "yu", "я", "ya",
		"і", "i", "ї", "yi", "є", "ye", "ґ", "g", "ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i")
)

// SnakeCase spells a name in ASCII. It is empty for one in a script that has no plain Latin spelling.
func SnakeCase(name string) string {
	name = toLatin.Replace(strings.ToLower(wordBoundary.ReplaceAllString(name, "${1}_$2")))
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(name))
	return strings.Trim(notInLabel.ReplaceAllString(name, "_"), "_")
}
