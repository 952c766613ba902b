package yamlfile

import (
	"bytes"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

var (
	syntaxError   = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
)

// remedies say what people usually did to get a message of the library.
var remedies = []struct{ symptom, remedy string }{
	{"cannot start any token", "indent with spaces, not tabs, and quote a value that starts with @, % or `"},
	{"tab character", "indent with spaces, not tabs"},
	{"expected key", "check the indentation and the quotes of this line"},
	{"expected '-'", "check the indentation and the quotes of this line"},
	{"mapping values are not allowed", `check the indentation here and just above, and quote a value that contains ": "`},
	{"expected ':'", "a key is followed by a colon and a space"},
	{"expected ','", "a comma or a closing bracket is missing here or further on"},
	{"end of stream", "a quote is not closed"},
	{"unknown escape", "put text with a backslash in single quotes"},
	{"expected hexdecimal", "put text with a backslash in single quotes"},
}

// syntaxFault gives the library's message a position and a remedy.
func syntaxFault(err error, data []byte, file string) Fault {
	parts := syntaxError.FindStringSubmatch(err.Error())
	line, _ := strconv.ParseInt(parts[1], 10, 32)
	at, message := Pos{file, max(int32(line), 1), 1}, parts[2]
	// The search for the line parses the file up to 20 times.
	const maxSearched = 1 << 20
	if anchor := unknownAnchor.FindStringSubmatch(message); anchor != nil {
		before, _, _ := bytes.Cut(data, []byte("*"+anchor[1]))
		at = endOf(before, file)
	} else if len(data) <= maxSearched {
		at = faultyLine(err, data, file)
	}
	for _, r := range remedies {
		if strings.Contains(parts[2], r.symptom) {
			message += "; " + r.remedy
		}
	}
	if before, _, found := bytes.Cut(data, []byte("\u00a0")); found {
		message += "; there is a no-break space on line " + strconv.Itoa(int(endOf(before, file).Line))
	}
	if strings.Contains(message, "exceeded max depth") {
		message = "nested deeper than the limit of " + strconv.Itoa(maxDepth) + " levels"
	}
	return Fault{at, "not valid YAML: " + message}
}

// faultyLine finds the line with which the file begins to give the error. The library names only the start of the
// enclosing block, which may be far above.
func faultyLine(err error, data []byte, file string) Pos {
	starts := []int{0}
	for line := range bytes.Lines(data) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	i := sort.Search(len(starts)-2, func(i int) bool {
		decoder := yaml.NewDecoder(bytes.NewReader(data[:starts[i+1]]))
		for {
			if other := decoder.Decode(&yaml.Node{}); other != nil {
				return other.Error() == err.Error()
			}
		}
	})
	text := bytes.TrimLeft(data[starts[i]:], " ")
	return endOf(data[:len(data)-len(text)], file)
}

func endOf(text []byte, file string) Pos {
	lastLine := text[bytes.LastIndexByte(text, '\n')+1:]
	return Pos{file, int32(bytes.Count(text, []byte("\n")) + 1), int32(utf8.RuneCount(lastLine) + 1)}
}
