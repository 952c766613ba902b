// Package spec reads and writes service specs: what the Deck API says of a service, and only that.
// It gives the values no meaning; that is the work of the catalog and, separately, of the sandbox.
package spec

import (
	"fmt"
	"slices"
	"strings"
)

// FormatVersion is the version of the file format that Marshal writes and the newest that Parse reads.
const FormatVersion = 1

// Service is one spec file.
type Service struct {
	Name        string      `yaml:"name"`
	ID          int         `yaml:"service_id"`
	DisplayName string      `yaml:"service_display_name"`
	ShortName   string      `yaml:"service_short_name"`
	Operations  []Operation `yaml:"operations"`

	// File is where the spec was read from, for messages.
	File string `yaml:"-"`
}

// FileName is the name of the service's file in a catalog folder.
func (s *Service) FileName() string { return fmt.Sprintf("%d_%s.yaml", s.ID, s.Name) }

// Operation returns the operation of that name, or nil.
func (s *Service) Operation(name string) *Operation {
	for i := range s.Operations {
		if s.Operations[i].Name == name {
			return &s.Operations[i]
		}
	}
	return nil
}

// Kind says what an operation acts on.
type Kind string

// The kinds of operation.
const (
	KindInstance    Kind = "instance"
	KindSubresource Kind = "subresource"
	KindAction      Kind = "action"
)

var (
	instanceOperations = []string{"create", "modify", "delete", "suspend", "resume"}
	subresourceVerbs   = []string{"create", "add", "modify", "update", "recovery", "delete", "remove"}
)

// Classify derives from an operation's name what the API does not say: its kind, its verb and,
// for a name such as create_user, the subresource.
func Classify(name string) (kind Kind, action, subresource string) {
	if slices.Contains(instanceOperations, name) {
		return KindInstance, name, ""
	}
	if verb, noun, _ := strings.Cut(name, "_"); noun != "" && slices.Contains(subresourceVerbs, verb) {
		return KindSubresource, verb, noun
	}
	return KindAction, name, ""
}

// Operation is something that can be run on an instance.
type Operation struct {
	Name string `yaml:"name"`
	ID   int    `yaml:"id"`
	Kind Kind   `yaml:"kind"`
	// Action is the verb: the whole name, or its first word for a subresource.
	Action      string  `yaml:"action"`
	Subresource string  `yaml:"subresource,omitempty"`
	Params      []Param `yaml:"params"`

	Line int `yaml:"-"`
}

// Param is a parameter of an operation, or a member of one. Its texts hold no HTML entities.
type Param struct {
	ID       int    `yaml:"id"`
	Code     string `yaml:"code"`
	DataType string `yaml:"data_type,omitempty"`
	Required bool   `yaml:"required,omitempty"`
	// Default is empty when there is none.
	Default string `yaml:"default,omitempty"`
	// VolatileDefault says that the API has a default which the spec leaves out, because it is random,
	// depends on the account, or is a sample or a secret. Only the live form holds it.
	VolatileDefault bool     `yaml:"volatile_default,omitempty"`
	ValueList       []string `yaml:"value_list,omitempty"`
	Regex           string   `yaml:"regex,omitempty"`
	MinValue        *int64   `yaml:"minvalue,omitempty"`
	MaxValue        *int64   `yaml:"maxvalue,omitempty"`
	MinLength       *int64   `yaml:"minlength,omitempty"`
	MaxLength       *int64   `yaml:"maxlength,omitempty"`
	RefServiceID    int      `yaml:"ref_svc_id,omitempty"`
	UniqueScope     string   `yaml:"unique_scope,omitempty"`
	DependsOn       string   `yaml:"depends_on,omitempty"`
	Func            string   `yaml:"func,omitempty"`
	Modifiable      bool     `yaml:"is_modifiable,omitempty"`
	Sensitive       bool     `yaml:"is_sensitive,omitempty"`
	SubParams       []Param  `yaml:"sub_params,omitempty"`

	Line int `yaml:"-"`
}
