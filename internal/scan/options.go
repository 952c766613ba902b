package scan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/emit"
	"terraform.local/nubes/internal/secret"
)

// The defaults of Options.
const (
	DefaultLimit       = 10000
	DefaultParallelism = 10
	DefaultTimeout     = 5 * time.Minute
)

// Options say what to scan and where to write it.
type Options struct {
	// Provider is a name, namespace/name or a full source address. Version, if set, is a version constraint.
	Provider, Version string
	// Config holds the provider's settings as KEY=VALUE, and Each one more as KEY=VALUE,VALUE.
	Config []string
	Each   string
	// CLI is Terraform or OpenTofu. If empty, it is looked for on PATH.
	CLI         string
	RecipeFiles []string

	Types, ExcludeTypes []string
	Match               *regexp.Regexp
	// Where holds conditions as PATH=REGEXP or PATH!=REGEXP.
	Where      []string
	IDsFile    string
	StateFiles []string

	// Out is the folder to write to. With Into it holds a configuration already, which only gains files.
	Out                       string
	Into, Force, WriteSecrets bool
	// Secrets are texts to keep out of the code and the report, beside those that the scan recognises.
	Secrets []string

	// Limit bounds the objects of one list, Parallelism the calls in progress, Timeout the wait for one answer.
	// Each has a default for 0.
	Limit, Parallelism int
	Timeout            time.Duration

	// Progress, if set, is called from one goroutine at a time. The total is 0 while it is not known.
	Progress func(stage string, done, total int)
}

// OptionError is a mistake in the Options themselves.
type OptionError struct{ error }

func optionErrorf(format string, args ...any) error { return OptionError{fmt.Errorf(format, args...)} }

// Target is one configuration of a provider.
type Target struct {
	// Provider, Version and Config are as in Options.
	Provider, Version string
	Config            []string
	// Alias tells apart several targets of one provider.
	Alias string
	// Objects are all that Export takes from it.
	Objects []Known

	// eachKey and eachValue are the setting that --each gives it.
	eachKey, eachValue string
}

// Known is an object with its import ID, or else with the attributes that a Terraform state has Stored for it. Label is
// made valid and unique. An object that has one is written even if a recipe takes it for the cloud's own.
type Known struct {
	Type, ID, Label string
	Stored          cty.Value
	// Protected gives its resource prevent_destroy.
	Protected bool
}

// targets returns the one target of a scan, or one for each value of Each.
func (o Options) targets() ([]Target, error) {
	target := Target{Provider: o.Provider, Version: o.Version, Config: o.Config}
	if o.Each == "" {
		return []Target{target}, nil
	}
	key, list, _ := strings.Cut(o.Each, "=")
	target.eachKey = strings.TrimSpace(key)
	if secret.IsName(target.eachKey) {
		return nil, optionErrorf("--each %s: its values would name the aliases, and so be in the code; scan once for each instead", target.eachKey)
	}
	if slices.ContainsFunc(o.Config, func(pair string) bool { return strings.HasPrefix(pair, target.eachKey+"=") }) {
		return nil, optionErrorf("give %s either with --config or with --each", target.eachKey)
	}
	var targets []Target
	for value := range strings.SplitSeq(list, ",") {
		value = strings.TrimSpace(value)
		if value == "" || slices.ContainsFunc(targets, func(other Target) bool { return other.eachValue == value }) {
			continue
		}
		if secret.Contains(value) {
			return nil, optionErrorf("--each %s: a value holds a password or a token, which would be in the name of its alias", target.eachKey)
		}
		if target.Alias = emit.SnakeCase(value); target.Alias == "" || !unicode.IsLetter(rune(target.Alias[0])) {
			target.Alias = emit.SnakeCase(cmp.Or(target.eachKey, "each") + " " + value)
		}
		if i := slices.IndexFunc(targets, func(other Target) bool { return other.Alias == target.Alias }); i >= 0 {
			return nil, optionErrorf("--each: %q and %q would both have the alias %s; scan them apart", targets[i].eachValue, value, target.Alias)
		}
		target.eachValue, target.Config = value, append(slices.Clone(o.Config), target.eachKey+"="+value)
		targets = append(targets, target)
	}
	if len(targets) == 0 || target.eachKey == "" {
		return nil, optionErrorf("--each takes a provider setting and its values, such as region=eu-west-1,us-east-1")
	}
	return targets, nil
}
