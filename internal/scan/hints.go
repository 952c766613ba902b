package scan

import (
	"embed"
	"errors"
	"io/fs"
	"regexp"
	"strings"

	"terraform.local/nubes/internal/yamlfile"
)

//go:embed hints/*.yaml
var hintFiles embed.FS

// hints hold what a provider's schema does not tell. A scan works without them; they make it more complete and its
// code more readable. In a template, {PATH} stands for a value of the object, such as {tags.Name} or {rule.0.id}.
type hints struct {
	// Source is the address that the provider's bare name stands for.
	Source string `yaml:"source"`
	// NotInstalled tells what to do when the CLI cannot get the provider from there.
	NotInstalled string `yaml:"not_installed"`
	// Names are templates for what people call an object, tried before the usual attributes.
	Names []string `yaml:"names"`
	// Omit names arguments, of any type, that are better left to the provider.
	Omit []string `yaml:"omit"`
	// KeepZeros says that an omitted argument may not mean false or 0 at creation, though no plan shows it.
	KeepZeros bool `yaml:"keep_zeros"`
	// References say, for an argument that holds a name, which type the named object has. A type such as _user
	// is the sibling with that ending.
	References map[string]string `yaml:"references"`
	// Rewrites turn an import ID that the provider refuses into one for the same object.
	Rewrites []rewrite            `yaml:"rewrites"`
	Types    map[string]typeHints `yaml:"types"`
}

type typeHints struct {
	// OnRequest is the reason why the type is listed only when asked for by name.
	OnRequest string `yaml:"on_request"`
	// Parent is the type whose objects fill in the templates of List.
	Parent string `yaml:"parent"`
	// List holds the arguments of each list to make, for each parent if there is one.
	List []map[string]string `yaml:"list"`
	// ImportIDs are templates of the import ID. They are tried before any guess, and proven like one.
	ImportIDs []string `yaml:"import_ids"`
	SecretID  bool     `yaml:"secret_id"`
	// Skip describes the objects that the cloud makes by itself.
	Skip []skipRule `yaml:"skip"`
	// Owners maps an argument to TYPE.ATTRIBUTE: objects that point here by that attribute manage the same thing.
	Owners map[string]string `yaml:"owners"`
	// Exports are attributes, beside IDs and names, that other objects refer to.
	Exports []string `yaml:"exports"`
	Omit    []string `yaml:"omit"`
	Names   []string `yaml:"names"`
	// Details are templates for what tells a nameless object from its siblings.
	Details []string `yaml:"details"`
}

type skipRule struct {
	// When maps paths to patterns that must all match. A missing value is the empty string.
	When map[string]*regexp.Regexp `yaml:"when"`
	// PartOf is a type, and Same maps paths of this object to those of one such object that must hold the same values.
	PartOf string            `yaml:"part_of"`
	Same   map[string]string `yaml:"same"`
	Reason string            `yaml:"reason"`
}

type rewrite struct {
	From *regexp.Regexp `yaml:"from"`
	// To holds templates with $1 for a group of From, {provider.KEY} for a setting and {env.NAME} for a variable.
	To []string `yaml:"to"`
}

func loadHints(provider string) (*hints, error) {
	var h hints
	text, err := hintFiles.ReadFile("hints/" + provider + ".yaml")
	if errors.Is(err, fs.ErrNotExist) {
		return &h, nil
	}
	if err != nil {
		return nil, err
	}
	root, faults := yamlfile.Parse(text, "hints/"+provider+".yaml")
	if faults = append(faults, root.Decode(&h)...); len(faults) > 0 {
		return nil, errors.New(faults[0].String())
	}
	return &h, nil
}

var placeholderPattern = regexp.MustCompile(`\{[^{}]+\}`)

// expand fills in a template. It fails if a value is empty.
func expand(template string, lookup func(path string) string) (text string, ok bool) {
	ok = true
	text = placeholderPattern.ReplaceAllStringFunc(template, func(placeholder string) string {
		value := lookup(strings.Trim(placeholder, "{}"))
		ok = ok && value != ""
		return value
	})
	return text, ok
}

func (o *object) expand(template string) (string, bool) {
	return expand(template, func(path string) string { return o.values[path] })
}

// expandFirst returns the first template that can be filled in, or nothing.
func (o *object) expandFirst(templates []string) string {
	for _, template := range templates {
		if text, ok := o.expand(template); ok {
			return text
		}
	}
	return ""
}
