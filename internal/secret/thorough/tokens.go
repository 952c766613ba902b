package thorough

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/viper"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// shortestToken spares most values the rules, and most scans their loading.
const shortestToken = 16

// genericRule takes any long value after a word such as "key", which in a cloud is mostly an ID.
const genericRule = "generic-api-key"

// shape is a rule of gitleaks. It is compiled only once a text has one of its keywords.
type shape struct {
	keywords []string
	pattern  func() *regexp.Regexp
	group    int
}

var shapes = sync.OnceValue(func() (all []shape) {
	reader := viper.New()
	reader.SetConfigType("toml")
	var config gitleaks.ViperConfig
	if err := cmp.Or(reader.ReadConfig(strings.NewReader(gitleaks.DefaultConfig)), reader.Unmarshal(&config)); err != nil {
		panic(err)
	}
	for _, rule := range config.Rules {
		// A rule with a path is about files of one kind.
		if rule.Regex != "" && rule.Path == "" && rule.ID != genericRule {
			pattern := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(rule.Regex) })
			all = append(all, shape{keywords: rule.Keywords, pattern: pattern, group: rule.SecretGroup})
		}
	}
	return all
})

func tokens(text string) (found []string) {
	if len(text) < shortestToken {
		return nil
	}
	lower := strings.ToLower(text)
	for _, shape := range shapes() {
		if !slices.ContainsFunc(shape.keywords, func(keyword string) bool { return strings.Contains(lower, strings.ToLower(keyword)) }) {
			continue
		}
		for _, match := range shape.pattern().FindAllStringSubmatch(text, -1) {
			token := match[shape.group]
			if shape.group == 0 {
				token = cmp.Or(append(match[1:], match[0])...)
			}
			// Some rules have a group for a part of the token only.
			if len(token) < shortestToken && shape.group == 0 && strings.HasPrefix(match[0], token) {
				token = match[0]
			}
			if Plausible(token) && !strings.Contains(token, "$") {
				found = append(found, token)
			}
		}
	}
	return found
}
