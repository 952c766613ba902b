package secret

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A value has too many spellings to list: each escape is optional, and its digits come in either case.
// So the text is decoded instead, and what is found there is traced back to its place.

// span is a range of bytes in a text.
type span struct{ start, end int }

type encoding struct {
	// decode undoes the encoding wherever the text has it. Unless origins is nil, it is given the source of each byte.
	decode func(text string, origins *[]span) string
	// innerLayers bounds the encodings that are looked for inside this one.
	innerLayers int
}

// Any text decodes as base64 or hex to some noise, so little is looked for inside those.
var encodings = []encoding{
	{escapes(`\`, backslashEscape), maxLayers},
	{escapes("%", percentEscape), maxLayers},
	{escapes("%+", queryEscape), maxLayers},
	{escapes("&", entity), maxLayers},
	{escapes(" \t\r\n", whitespace), 0},
	{digits(base64Digits, 6, 0), 1}, {digits(base64Digits, 6, 1), 1}, {digits(base64Digits, 6, 2), 1}, {digits(base64Digits, 6, 3), 1},
	{digits(hexDigits, 4, 0), 0}, {digits(hexDigits, 4, 1), 0},
}

// locate turns places in the decoded text into places in the text.
func (e encoding) locate(text string, decoded []span) []span {
	if len(decoded) == 0 {
		return nil
	}
	var origins []span
	e.decode(text, &origins)
	for i, at := range decoded {
		decoded[i] = span{origins[at.start].start, origins[at.end-1].end}
	}
	return decoded
}

// escapes decodes sequences that begin with one of the leads. read returns a width of 0 for what is no such sequence.
func escapes(leads string, read func(text string) (plain string, width int)) func(string, *[]span) string {
	return func(text string, origins *[]span) string {
		if origins == nil && !strings.ContainsAny(text, leads) {
			return text
		}
		decoded := make([]byte, 0, len(text))
		for at := 0; at < len(text); {
			plain, width := "", 0
			if strings.IndexByte(leads, text[at]) >= 0 {
				plain, width = read(text[at:])
			}
			if width == 0 {
				plain, width = text[at:at+1], 1
			}
			decoded = append(decoded, plain...)
			for i := 0; origins != nil && i < len(plain); i++ {
				*origins = append(*origins, span{at, at + width})
			}
			at += width
		}
		return string(decoded)
	}
}

// backslashEscape reads the escapes of JSON, Go, Python and shells.
func backslashEscape(text string) (string, int) {
	if high, low := codeUnit(text), codeUnit(text[min(6, len(text)):]); utf16.IsSurrogate(high) && utf16.IsSurrogate(low) {
		return string(utf16.DecodeRune(high, low)), 12
	}
	r, multibyte, rest, err := strconv.UnquoteChar(text, 0)
	switch {
	case err == nil && multibyte:
		return string(r), len(text) - len(rest)
	case err == nil:
		return string([]byte{byte(r)}), len(text) - len(rest)
	case len(text) > 1 && text[1] < utf8.RuneSelf:
		return text[1:2], 2
	}
	return "", 0
}

// codeUnit reads \uXXXX at the start of a text, or returns 0.
func codeUnit(text string) rune {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0
	}
	unit, _ := strconv.ParseUint(text[2:6], 16, 16) // 0 for what is no number
	return rune(unit)
}

func percentEscape(text string) (string, int) {
	if len(text) < 3 || hexDigits[text[1]] < 0 || hexDigits[text[2]] < 0 {
		return "", 0
	}
	return string([]byte{byte(hexDigits[text[1]])<<4 | byte(hexDigits[text[2]])}), 3
}

func queryEscape(text string) (string, int) {
	if text[0] == '+' {
		return " ", 1
	}
	return percentEscape(text)
}

func entity(text string) (string, int) {
	const longest = 32
	width := strings.IndexByte(text[:min(len(text), longest)], ';') + 1
	if width == 0 || strings.Contains(text[1:width], "&") {
		return "", 0
	}
	if plain := html.UnescapeString(text[:width]); plain != text[:width] {
		return plain, width
	}
	return "", 0
}

// whitespace finds a value that was wrapped, indented or put on one line.
func whitespace(text string) (string, int) {
	return " ", len(text) - len(strings.TrimLeft(text, " \t\r\n"))
}

// alphabet holds the value of each digit, and -1 for other bytes.
type alphabet [256]int8

var (
	base64Digits = newAlphabet(
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_")
	hexDigits = newAlphabet("0123456789abcdef", "0123456789ABCDEF")
)

func newAlphabet(spellings ...string) *alphabet {
	var values alphabet
	for i := range values {
		values[i] = -1
	}
	for _, spelling := range spellings {
		for value, digit := range spelling {
			values[digit] = int8(value)
		}
	}
	return &values
}

// digits decodes all digits of a text but the first few as one stream, whatever stands between them.
// Wherever an encoded part begins, one choice of skip is in step with it.
func digits(values *alphabet, width, skip int) func(string, *[]span) string {
	return func(text string, origins *[]span) string {
		decoded := make([]byte, 0, len(text)*width/8)
		var held, bits, start, seen int
		for at := range len(text) {
			value := values[text[at]]
			if value < 0 {
				continue
			}
			seen++
			if seen <= skip {
				continue
			}
			if bits == 0 {
				start = at
			}
			held, bits = held<<width|int(value), bits+width
			if bits < 8 {
				continue
			}
			bits -= 8
			decoded = append(decoded, byte(held>>bits))
			if origins != nil {
				// Padding would tell the length.
				*origins = append(*origins, span{start, len(text) - len(strings.TrimLeft(text[at+1:], "="))})
			}
			start = at
		}
		return string(decoded)
	}
}
