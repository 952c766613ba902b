package tffile

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/textfile"
)

const (
	stateVersion = 4
	maxStateMiB  = 256
)

// Resource is a resource block as a state records it.
type Resource struct {
	// Module is like module.shop["eu"], and empty for the root module.
	Module, Mode, Type, Name, Provider string
	Instances                          []Instance
}

// Instance is one object of a resource.
type Instance struct {
	Index      json.RawMessage `json:"index_key"`
	Deposed    string
	Attributes map[string]json.RawMessage
	// Sensitive holds paths. The value of a step is a name, or an index with its type.
	Sensitive [][]struct{ Value json.RawMessage } `json:"sensitive_attributes"`
}

// ReadState is ParseState for a file.
func ReadState(path string) ([]Resource, error) {
	text, err := textfile.Read(path, maxStateMiB)
	if err != nil {
		return nil, err
	}
	return ParseState(path, text)
}

// ParseState returns the resources that a state manages. One that is not read in full is an error, since the rest of
// its objects would look unmanaged.
func ParseState(name string, text []byte) ([]Resource, error) {
	var state struct {
		Version   int
		Resources []Resource
	}
	if err := json.Unmarshal(text, &state); err != nil || state.Version != stateVersion {
		return nil, fmt.Errorf("%s is not one plain state in format %d; save one with \"terraform state pull\" or \"tofu state pull\"", name, stateVersion)
	}
	return slices.DeleteFunc(state.Resources, func(r Resource) bool { return r.Mode != "managed" }), nil
}

// Address is that of the resource, without an instance's key.
func (r Resource) Address() string { return strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".") }

var moduleCall = regexp.MustCompile(`module\.([^.\[]+)(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?`)

// ModuleKey names the resource's module as InstalledModules does.
func (r Resource) ModuleKey() string { return moduleCall.ReplaceAllString(r.Module, "$1") }

// ProviderConfig is the provider block through which a resource is managed.
type ProviderConfig struct{ Module, Source, Alias string }

// providerAddress matches module.NAME.provider["SOURCE"].ALIAS, whose first and last parts are optional.
var providerAddress = regexp.MustCompile(`^(.*?)\.?provider\["(.+?)"\]\.?(.*)$`)

// ProviderConfig is empty if the state names the provider in no known form.
func (r Resource) ProviderConfig() ProviderConfig {
	parts := providerAddress.FindStringSubmatch(r.Provider)
	if parts == nil {
		return ProviderConfig{}
	}
	return ProviderConfig{parts[1], parts[2], parts[3]}
}

// Text returns an attribute that is a string bare, and any other as JSON. It is empty for null.
func (i Instance) Text(attribute string) string {
	var text string
	if json.Unmarshal(i.Attributes[attribute], &text) != nil {
		return string(i.Attributes[attribute])
	}
	return text
}
