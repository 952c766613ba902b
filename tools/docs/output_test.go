package main

import (
	"regexp"
	"strings"
	"testing"
)

var (
	uuid   = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	blanks = regexp.MustCompile(`[ \t]+`)
)

// shows reports whether the output on a page stands for what a command printed.
func shows(page, printed string) bool {
	tidy := func(text string) string {
		lines := strings.Split(blanks.ReplaceAllString(uuid.ReplaceAllString(text, "UUID"), " "), "\n")
		for i, line := range lines {
			lines[i] = strings.TrimSpace(line)
		}
		return strings.TrimSpace(strings.Join(lines, "\n")) + "\n"
	}
	pattern := strings.NewReplacer("\n"+`\.\.\.`, `(\n.*)*?`, `\.\.\.`, `.*`).Replace("\n" + regexp.QuoteMeta(tidy(page)))
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString("\n" + tidy(printed))
}

func TestStaleOutputIsNoticed(t *testing.T) {
	const printed = "NAME  ID\nshop  11111111-2222-4333-8444-555555555555\n\n1 instance (a+b)\n"
	for page, want := range map[string]bool{
		"NAME ID\nshop aaaaaaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee\n\n1 instance (a+b)": true,
		"...\nNAME ID\n...\n1 instance ...\n...":                                 true,
		"...":                                                                    true,
		"":                                                                       false,
		"NAME ID":                                                                false,
		"NAME ...":                                                               false,
		"...\nshop 1\n...":                                                       false,
		"...\n1 instance ...\n...\nNAME ID\n...":                                 false,
	} {
		if shows(page, printed) != want {
			t.Errorf("%q: want %v", page, want)
		}
	}
}
