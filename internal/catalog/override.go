package catalog

import (
	"reflect"
	"time"

	"terraform.local/nubes/internal/yamlfile"
)

// commonOverride is the name of the file that speaks for every service.
const commonOverride = "_common"

// ParamTraits is what an override may say of a parameter. docs/guides/overrides.md explains each key.
type ParamTraits struct {
	Description string `yaml:"description"`
	// Default replaces the spec's. In a loaded parameter it is the one that applies, or empty.
	Default string `yaml:"default"`
	// Ref names the service that the value refers to, or is "*".
	Ref string `yaml:"ref"`
	// Secret hides a value that the spec does not flag.
	Secret bool `yaml:"secret"`
	// FreeText marks a text of the user's own that may hold secrets. Any document without members is one.
	FreeText bool `yaml:"free_text"`
	// InVault names the field of the instance's vault into which the platform copies the value.
	InVault string `yaml:"in_vault"`
	// Needed marks a value without which create fails, though the spec calls it optional or gives it a default.
	Needed bool `yaml:"needed"`
	// Unused marks a value that the platform neither applies nor shows, so that leaving it out loses nothing.
	Unused bool `yaml:"unused"`
	// WhenOmitted is a warning for a new object whose file leaves the value out.
	WhenOmitted string `yaml:"when_omitted"`
	// OpensAccess marks a switch that lets more in with any value but its default, and so returns to that when it is removed.
	OpensAccess bool `yaml:"opens_access"`
	// Guards is the path of the external address that an access list protects. The address needs the list.
	Guards string `yaml:"guards"`
	// Generate makes up a random value for a subresource when the user gives none.
	Generate  bool      `yaml:"generate"`
	ValueList ListTrust `yaml:"value_list"`
	// Immutable marks a value that modify takes but cannot change.
	Immutable bool `yaml:"immutable"`
	GrowOnly  bool `yaml:"grow_only"`
	// Size marks a number that only sizes the instance, so that no output and no secret follows it.
	Size bool `yaml:"size"`
	// FloorWhen is the path of a switch. While it is on, the platform may raise the value by itself.
	FloorWhen string `yaml:"floor_when"`
	// AccessList marks a list that admits everyone when empty, and so must never be guessed.
	AccessList bool `yaml:"access_list"`
	// Momentary marks a request rather than a setting: it is sent only when it changes.
	Momentary bool `yaml:"momentary"`
	// Realm marks the name of the platform that an instance runs on.
	Realm bool `yaml:"realm"`
	// UniqueIn names a group of parameters, across services, in which no two instances may share a value.
	UniqueIn string `yaml:"unique_in"`

	// Checks are the platform's rules that concern the value.
	Checks []Rule `yaml:"checks"`

	// The rest is for lists of objects. ItemKey names the members that tell items apart.
	ItemKey []string `yaml:"item_key"`
	Ordered bool     `yaml:"ordered"`
	// PlatformAdds are items that appear unasked.
	PlatformAdds []map[string]string `yaml:"platform_adds"`
	// RemovedAs holds the members with which an item is sent in order to remove it.
	RemovedAs map[string]string `yaml:"removed_as"`
	// Shared marks a list to which subresources add too, so that each owner sees only its own items.
	Shared bool `yaml:"shared"`
}

// ListTrust says how far a spec's value list can be believed. The zero value believes it fully.
type ListTrust string

// A value outside an open list gets a warning; a junk list is ignored.
const (
	OpenList ListTrust = "open"
	JunkList ListTrust = "junk"
)

// OperationTraits is what an override may say of an operation.
type OperationTraits struct {
	Description string        `yaml:"description"`
	Timeout     time.Duration `yaml:"timeout"`
	// Warning is shown at plan; with WhenOutput, only while that output of the instance is true.
	Warning    string `yaml:"warning"`
	WhenOutput string `yaml:"when_output"`
	// WhileSuspended says that the operation runs on a suspended instance.
	WhileSuspended bool `yaml:"while_suspended"`
	// Restores marks an operation that overwrites data, and so must not run twice by accident.
	Restores bool `yaml:"restores"`
	// StopsContents says that the operation also stops the instances that refer to this one.
	StopsContents bool `yaml:"stops_contents"`
	// AsResource also offers the operation as a resource that runs it whenever its arguments change.
	AsResource bool `yaml:"as_resource"`
}

// SettingTraits is what an override says of a setting.
type SettingTraits struct {
	Summary         string `yaml:"summary"`
	Description     string `yaml:"description"`
	Code            string `yaml:"param"`
	Attribute       string `yaml:"attribute"`
	ParentAttribute string `yaml:"parent_attribute"`
	// Off is the value that undoes the setting.
	Off string `yaml:"off"`
}

// SubresourceTraits is what an override may say of a subresource.
type SubresourceTraits struct {
	Summary string   `yaml:"summary"`
	Rules   []string `yaml:"rules"`
	// HasPassword says that the platform puts a password under the object's name in the parent's vault.
	HasPassword bool `yaml:"password"`
	// Vault locates the object's secrets; the type then has the attribute SecretsName. Login gives it URIName.
	Vault VaultEntry `yaml:"secrets"`
	Login URIForm    `yaml:"uri"`
	// Spread names a list parameter of which the parent's state shows each item as a row, with its value in Column.
	Spread struct {
		Param  string `yaml:"param"`
		Column string `yaml:"column"`
	} `yaml:"spread"`
	// RowsIn names the parent's parameter that holds the rows, and through which one of several under a name is changed.
	RowsIn string `yaml:"rows_in"`
	// NameOf maps a parameter of delete to the reference whose instance's name it takes.
	NameOf map[string]string `yaml:"name_of"`
	// GivenByParent is the parent's parameter that names the one row which belongs to the parent itself.
	GivenByParent string `yaml:"given_by_parent"`
	// NeededBy maps another subresource to its parameter that names this one, which cannot go while it is named.
	NeededBy map[string]string `yaml:"needed_by"`
	// Contains is as NeededBy, for subresources that are deleted with this one.
	Contains map[string]string `yaml:"contains"`
}

type subresourceOverride struct {
	SubresourceTraits `yaml:",inline"`
	HoldsData         *bool                       `yaml:"holds_data"`
	Key               []string                    `yaml:"key"`
	NamedByPlatform   string                      `yaml:"named_by_platform"`
	Params            map[string]ParamTraits      `yaml:"params"`
	Endpoints         map[string]endpointOverride `yaml:"endpoints"`
}

type override struct {
	Summary   string   `yaml:"summary"`
	Rules     []string `yaml:"rules"`
	HoldsData *bool    `yaml:"holds_data"`
	Delete    struct {
		AfterSuspend  bool `yaml:"after_suspend"`
		WaitDays      int  `yaml:"wait_days"`
		TakesContents bool `yaml:"takes_contents"`
	} `yaml:"delete"`
	Operations   map[string]OperationTraits     `yaml:"operations"`
	Params       map[string]ParamTraits         `yaml:"params"`
	Endpoints    map[string]endpointOverride    `yaml:"endpoints"`
	Subresources map[string]subresourceOverride `yaml:"subresources"`
	Settings     map[string]SettingTraits       `yaml:"settings"`
	// SecretKeys is read so that a copy of release 0.1's common file opens. Package secret decides what it once did.
	SecretKeys string `yaml:"secret_keys"`

	file string
	root *yamlfile.Node
}

// layered returns the first of the structs with each zero field filled from those after it.
func layered[T any](top T, below ...T) T {
	fields := reflect.ValueOf(&top).Elem()
	for n := range below {
		layer := reflect.ValueOf(&below[n]).Elem()
		for i := range fields.NumField() {
			if given := layer.Field(i); !given.IsZero() && fields.Field(i).IsZero() {
				fields.Field(i).Set(given)
			}
		}
	}
	return top
}
