package catalog

import (
	"net/mail"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// formats are the values of a check's key "format".
var formats = map[string]func(string) bool{
	"ipv4":      func(text string) bool { return address(text).Is4() },
	"ipv6":      func(text string) bool { return address(text).Is6() },
	"addresses": func(text string) bool { return every(strings.Fields(text), isAddress) },
	"source":    isSource,
	"ports":     func(text string) bool { return every(strings.Fields(text), isPorts) },
	"cron":      isCron,
	"email": func(text string) bool {
		parsed, err := mail.ParseAddress(text)
		return err == nil && parsed.Address == text
	},
}

func every(texts []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !holds(text) })
}

// address is the zero value for a text that is no address.
func address(text string) netip.Addr {
	parsed, _ := netip.ParseAddr(text)
	return parsed
}

func isAddress(text string) bool { return address(text).IsValid() }

// isSource accepts an address, a subnet or a range of addresses.
func isSource(text string) bool {
	_, err := netip.ParsePrefix(text)
	return err == nil || every(strings.SplitN(text, "-", 2), isAddress)
}

// isPorts accepts a port or a range of them.
func isPorts(text string) bool {
	return every(strings.SplitN(text, "-", 2), func(port string) bool {
		number, err := strconv.ParseUint(port, 10, 16)
		return err == nil && number > 0
	})
}

// isCron accepts a shorthand such as @daily, or five fields whose numbers are in range.
func isCron(text string) bool {
	ranges, fields := [][2]int{{0, 59}, {0, 23}, {1, 31}, {1, 12}, {0, 7}}, strings.Fields(text)
	if len(fields) != len(ranges) {
		return strings.HasPrefix(text, "@")
	}
	for i, field := range fields {
		for part := range strings.SplitSeq(field, ",") {
			span, _, _ := strings.Cut(part, "/")
			for bound := range strings.SplitSeq(span, "-") {
				if number, err := strconv.Atoi(bound); err == nil && (number < ranges[i][0] || number > ranges[i][1]) {
					return false
				}
			}
		}
	}
	return true
}

// patterns caches compiled expressions, since a list may have thousands of items. One that does not compile is nil.
var patterns sync.Map

func compiled(pattern string) *regexp.Regexp {
	expression, cached := patterns.Load(pattern)
	if !cached {
		expression, _ = regexp.Compile(pattern)
		patterns.Store(pattern, expression)
	}
	return expression.(*regexp.Regexp)
}

var lookahead = regexp.MustCompile(`^(\^?)\(\?([=!])([^()]*)\)([^|]*)$`)

// matches reports whether a text may match a pattern. Go has no lookahead, so one at the start is tested apart,
// and any other pattern that Go cannot compile is left to the platform.
func matches(pattern, text string) bool {
	if expression := compiled(pattern); expression != nil {
		return expression.MatchString(text)
	}
	parts := lookahead.FindStringSubmatch(pattern)
	if parts == nil {
		return true
	}
	ahead, rest := compiled("^(?:"+parts[3]+")"), parts[1]+parts[4]
	if ahead == nil || !strings.HasPrefix(rest, "^") {
		return true
	}
	return ahead.MatchString(text) == (parts[2] == "=") && matches(rest, text)
}
