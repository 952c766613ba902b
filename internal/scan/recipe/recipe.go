// Package recipe holds what a provider's schema does not tell: how to find its objects, which of them the cloud made
// by itself, and how they refer to each other. docs/guides/recipes.md describes each key.
package recipe

import (
	"regexp"
	"slices"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/typename"
	"terraform.local/nubes/internal/yamlfile"
)

// Recipe is for one provider. A scan works without one, as far as the provider can list its objects.
type Recipe struct {
	// Source is the address that the provider's bare name stands for.
	Source string `yaml:"source"`
	// NotInstalled tells what to do when the CLI cannot get the provider from there.
	NotInstalled string `yaml:"not_installed"`
	// Config holds provider settings for the scan alone, which are not written to the code.
	Config   map[string]string `yaml:"config"`
	Commands Commands          `yaml:"commands"`
	// KeepZeros says that an omitted argument may not mean false or 0 at creation, though no plan shows it.
	KeepZeros bool `yaml:"keep_zeros"`
	// Within names the attributes, such as a namespace, within which a name is unique.
	Within []string `yaml:"within"`
	// Rewrites turn an import ID that the provider refuses into one for the same object.
	Rewrites []Rewrite `yaml:"rewrites"`
	// Rules hold for all types.
	Rules `yaml:",inline"`
	// Parents are found only for the sake of their children, and are no resource types.
	Parents map[string]Type `yaml:"parents"`
	Types   map[string]Type `yaml:"types"`
}

// Commands holds what all commands of a recipe share.
type Commands struct {
	// Env sets each variable to the first of its templates that can be filled in.
	Env map[string][]string `yaml:"env"`
	// NotWith names provider settings that cannot be passed on, so that a command would look somewhere else.
	NotWith []string `yaml:"not_with"`
}

// Rules may stand at the top of a recipe, and in a type. Arguments go by their dotted names, without numbers.
type Rules struct {
	// Skip describes the objects that the cloud makes by itself.
	Skip []Skip `yaml:"skip"`
	// Notes say what the code lacks to make such an object anew.
	Notes []Note `yaml:"notes"`
	// Names are templates for what people call an object, tried before the usual attributes.
	Names []string `yaml:"names"`
	// Omit names arguments that are better left to the provider, and OmitIf those that are if their value matches.
	Omit   []string                  `yaml:"omit"`
	OmitIf map[string]*regexp.Regexp `yaml:"omit_if"`
	// Secrets names arguments, or members of them, that hold secrets though the schema does not say so.
	Secrets []string `yaml:"secrets"`
	// Hazards says, for switches, what a destroy loses if they are on.
	Hazards map[string]string `yaml:"hazards"`
	// References say which types an argument may name. See Reference.
	References map[string]string `yaml:"references"`
}

// Type is what a recipe knows of one resource type.
type Type struct {
	Rules `yaml:",inline"`
	// OnRequest is the reason why the type is looked for only when asked for by name.
	OnRequest string `yaml:"on_request"`
	// Parent is the type whose objects fill in the templates of List and Find.
	Parent string `yaml:"parent"`
	// List holds the arguments of each list to make, for each parent if there is one.
	List []map[string]string `yaml:"list"`
	// Empty matches an error of the provider's list that only means that there are no objects.
	Empty *regexp.Regexp `yaml:"empty"`
	Find  []Find         `yaml:"find"`
	// ImportIDs are templates of a listed object's import ID. They are tried before any guess, and proven like one.
	ImportIDs []string `yaml:"import_ids"`
	SecretID  bool     `yaml:"secret_id"`
	// Instead maps another type to the error by which the provider says that an object has to be imported as that.
	Instead map[string]*regexp.Regexp `yaml:"instead"`
	Fill    map[string]Fill           `yaml:"fill"`
	// ZeroIfUnset maps arguments that the provider reads as false or 0 where the cloud has them unset, to the path in
	// a row that tells the two apart.
	ZeroIfUnset map[string]string `yaml:"zero_if_unset"`
	// Owners maps an argument to TYPE.ATTRIBUTE: objects that point here by that attribute manage the same thing.
	Owners map[string]string `yaml:"owners"`
	// Exports are attributes, beside IDs and names, that other objects refer to.
	Exports []string `yaml:"exports"`
	// Last says that making such an object disturbs whatever else is being made.
	Last bool `yaml:"last"`
	// Details are templates for what tells a nameless object from its siblings.
	Details []string `yaml:"details"`
}

// Find is one way to get rows, each of which yields an import ID. It has one of Data, Command, Get and Probe.
type Find struct {
	// Parent is the type's own, unless the file names another here.
	Parent string `yaml:"parent"`

	Data string         `yaml:"data"`
	With map[string]any `yaml:"with"`

	Command []string          `yaml:"command"`
	Env     map[string]string `yaml:"env"`

	Get     string            `yaml:"get"`
	Headers map[string]string `yaml:"headers"`

	Paging Paging `yaml:"paging"`

	// Probe asks nobody: it tries the ID, and there is no object if the provider finds none.
	Probe bool `yaml:"probe"`

	// Rows is the path of a list or a map in the answer. Without it, each line is a row.
	Rows string `yaml:"rows"`
	// Empty matches an error that only means that there are no rows.
	Empty     *regexp.Regexp `yaml:"empty"`
	Condition `yaml:",inline"`
	ID        string `yaml:"id"`

	// At is where the entry stands.
	At yamlfile.Pos
}

// Paging says how a command or a GET comes by its next page, if no Link header does. It has one of its ways.
type Paging struct {
	// Next is the path of the next page's URL in an answer.
	Next string `yaml:"next"`
	// Cursor is the path of a value in an answer, which is sent as the query parameter or the flag Param.
	Cursor string `yaml:"cursor"`
	Param  string `yaml:"param"`
	// Page and Offset name a query parameter that counts pages or rows, until a page has none.
	Page   string `yaml:"page"`
	Offset string `yaml:"offset"`
}

// Skip is a rule by which objects are left out.
type Skip struct {
	Condition `yaml:",inline"`
	// PartOf is a type, and Same maps paths of this object to those of one such object that must hold the same values.
	PartOf string            `yaml:"part_of"`
	Same   map[string]string `yaml:"same"`
	Reason string            `yaml:"reason"`
}

// Note is for the objects that meet its condition.
type Note struct {
	Condition `yaml:",inline"`
	Reason    string `yaml:"reason"`
}

// Fill makes an argument that the import leaves unset, or respells one that its Value names. Value is a template of the
// object's attributes. From is an attribute to copy instead, less the members at some dotted paths.
type Fill struct {
	Value   string   `yaml:"value"`
	From    string   `yaml:"from"`
	Without []string `yaml:"without"`
}

// Rewrite respells import IDs.
type Rewrite struct {
	From *regexp.Regexp `yaml:"from"`
	// To holds templates with $1 for a group of From, {provider.KEY} for a setting and {env.NAME} for a variable.
	To []string `yaml:"to"`
}

// RulesOf returns the rules of a type together with those for all.
func (r *Recipe) RulesOf(typeName string) Rules { return r.Types[typeName].Rules.over(r.Rules) }

// NameTemplates returns where an object of a type may keep its name, the best place first.
func (r *Recipe) NameTemplates(kind *plugin.Resource) []string {
	word := typename.Noun(kind.Name)
	return slices.Concat(r.Types[kind.Name].Names, r.Names,
		[]string{"{name}", "{" + word + "_name}", "{" + word + "}", "{display_name}", "{identifier}", "{metadata.name}"})
}

// HasParent reports whether objects of a type are found under those of another.
func (t Type) HasParent(typeName string) bool {
	return t.Parent == typeName || slices.ContainsFunc(t.Find, func(find Find) bool { return find.Parent == typeName })
}
