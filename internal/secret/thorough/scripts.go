package thorough

import (
	"regexp"
	"strings"
	"sync"
)

// value is a word of a command or a setting, in quotes or bare.
const value = `(?:\\"(?P<value>[^"\n]*)\\"|"(?P<value>(?:[^"\\\n]|\\.)*)"|'(?P<value>[^'\n]*)'|(?P<value>[^\s"'<>|;&,(){}\\]+))`

// idioms each have a group "value". One that has a group "name" too counts only if that is a secret's name.
var idioms = sync.OnceValue(func() (compiled []*regexp.Regexp) {
	for _, idiom := range []string{
		// A setting, also where its value is short.
		`(?P<name>[\w.-]+)\\?["']?\]?[ \t]*(?:=>?|:=?)[ \t]*` + value,
		// The default of a shell's variable.
		`\$\{(?P<name>\w+):?[-=](?P<value>[^}]+)\}`,
		// In YAML, INI and properties files a value may hold spaces, and ends with its line.
		`(?m)^[ \t-]*(?P<name>[\w.-]+)(?::[ \t]+|[ \t]+=[ \t]*)(?P<value>[^\s"'|>#{\[][^\r\n#]*[^\s#,;])`,
		`(?m)^[ \t]*(?P<name>[\w-]+\.[\w.-]+)=(?P<value>[^\s"'][^\r\n]*\S)`,
		// A directive, as of Redis or a Dockerfile, and an entry of .netrc.
		`(?m)^[ \t]*(?:ENV[ \t]+)?(?P<name>[\w.-]+)[ \t]+` + value + `;?[ \t\r]*$`,
		`\blogin[ \t]+\S+[ \t]+password[ \t]+` + value,
		// A name and its value as two members, in YAML, JSON or XML.
		`(?i)\b(?:name|key)["']?[ \t]*[:=][ \t]*["']?(?P<name>[\w.-]+)["']?[\s,]+["']?value["']?[ \t]*[:=][ \t]*` + value,
		`<(?P<name>[\w.:-]+)(?:\s[^<>]*)?>\s*(?P<value>[^<\s][^<]*?)\s*</`,
		// A call, as PHP's define.
		`\(\s*["'](?P<name>[\w.-]+)["']\s*,\s*(?:"(?P<value>[^"\n]*)"|'(?P<value>[^'\n]*)')`,
		// SQL.
		`(?i)\b(?:password|identified(?: with \w+)? by)[ \t]+'(?P<value>(?:[^'\n]|'')+)'`,
		// Connection strings that are no URLs: Go's for MySQL, Oracle's, and a line of .pgpass.
		`\b[\w.-]+:(?P<value>[^\s/"']\S*)@(?:tcp|unix)\(`,
		`jdbc:oracle:\w+:[\w.-]+/(?P<value>[^\s@]+)@`,
		`(?m)^[\w.*-]+:(?:\d{4,5}|\*):[\w.*-]+:[\w.*-]+:(?P<value>\S+)`,
		// Programs that take a password under a short flag, or from their input.
		`\b(?:mysql\w*|mariadb[\w-]*)\b[^\n|;]*?[ \t]-p` + value,
		`\b(?:sshpass|(?:docker|podman|az) login|mongo\w*)\b[^\n|;]*?[ \t]-p[ \t]*` + value,
		`\bredis-cli\b[^\n|;]*?[ \t]-a[ \t]+` + value,
		`\bcurl\b[^\n|;]*?[ \t](?:-u|--user)[ \t=]*["']?[^\s:"']*:(?P<value>[^\s"']+)`,
		`\becho[ \t]+["']?[\w.-]+:(?P<value>[^\n|]*?)["']?[ \t]*\|[ \t]*(?:sudo[ \t]+)?chpasswd`,
		`\becho[ \t]+` + value + `[ \t]*\|[^\n|]*(?:--password-stdin|passwd --stdin)`,
		// The hash of a password, as in htpasswd, shadow and cloud-init.
		`(?P<value>\$(?:1|5|6|y|2[aby]|apr1|argon2i?d?)\$[\w./$=,+]{16,})`,
	} {
		compiled = append(compiled, regexp.MustCompile(idiom))
	}
	return compiled
})

func inScripts(text string) []string {
	// Each idiom has one of these, and most values are a plain word.
	if !strings.ContainsAny(text, "=: \t<($") {
		return nil
	}
	found := inBlocks(text)
	for _, idiom := range idioms() {
		for _, match := range idiom.FindAllStringSubmatch(text, -1) {
			groups := map[string]string{}
			for i, group := range idiom.SubexpNames() {
				groups[group] += match[i]
			}
			if name, named := groups["name"]; (!named || IsName(name)) && Plausible(groups["value"]) && !isScheme(groups["value"]) {
				found = append(found, groups["value"])
			}
		}
	}
	return found
}

// isScheme tells the word before the token in an Authorization header.
func isScheme(word string) bool {
	return strings.EqualFold(word, "bearer") || strings.EqualFold(word, "basic") || strings.EqualFold(word, "token")
}

var blockStart = regexp.MustCompile(`^([ \t-]*)([\w.-]+):[ \t]*[|>][-+]?\s*$`)

// inBlocks returns the lines of YAML's block scalars under a secret's name.
func inBlocks(text string) (found []string) {
	indent := -1
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		if indent >= 0 && (content == "" || strings.Index(line, content) > indent) {
			if Plausible(content) {
				found = append(found, content)
			}
			continue
		}
		indent = -1
		if match := blockStart.FindStringSubmatch(line); match != nil && IsName(match[2]) {
			indent = len(match[1])
		}
	}
	return found
}
