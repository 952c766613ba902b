package discover

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/plugin"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/scan/values"
	"terraform.local/nubes/internal/secret"
)

// Object is one thing in the cloud. A Source gives it an ImportID or an Identity, and the Finder reads the rest.
type Object struct {
	Kind        *plugin.Resource
	DisplayName string
	// Label is what the Source wants the resource to be called, if anything.
	Label string
	// Stored holds its attributes in a Terraform state, if it comes from one.
	Stored cty.Value
	// Protected says that the code which made it had prevent_destroy.
	Protected bool
	// ImportID is proven to work once Remote is set. Without one, the object is imported by its identity.
	ImportID string
	SecretID bool
	Identity cty.Value
	// Values are the identity and the state by dotted path, without what the schema calls sensitive.
	Values map[string]string
	// Parent is the object under which a recipe found this one.
	Parent *Object

	// Remote is nil if the object was not read, and Failure says why it cannot be imported.
	Remote  *plugin.Object
	Failure error
	// Skipped says why the object is not the user's to manage.
	Skipped string

	// MaybeUnset names the arguments whose false or 0 in the state is not the cloud's.
	MaybeUnset []string

	// row is nil unless a recipe found the object.
	row *row
}

// Key tells objects of one type apart, and is the same on every run.
func (o *Object) Key() string {
	return cmp.Or(o.ImportID, values.DescribeIdentity(o.Identity))
}

// ShownID is the Key, unless that is a secret.
func (o *Object) ShownID() string {
	if o.SecretID {
		return secret.Redacted
	}
	return o.Key()
}

// Compare orders objects by type and key.
func Compare(a, b *Object) int {
	return cmp.Or(cmp.Compare(a.Kind.Name, b.Kind.Name), compareKeys(a, b))
}

func compareKeys(a, b *Object) int {
	return cmp.Or(cmp.Compare(a.Key(), b.Key()), cmp.Compare(a.DisplayName, b.DisplayName))
}

// Value returns the value at a dotted path, or "".
func (o *Object) Value(path string) string { return o.Values[path] }

// Expand fills in a template from the object's values, and fails if one is missing.
func (o *Object) Expand(template string) (string, bool) {
	text, missing := recipe.Expand(template, o.Value)
	return text, missing == ""
}

// Secrets returns what the schema calls sensitive in the object.
func (o *Object) Secrets() []string {
	var secrets []string
	if o.SecretID {
		secrets = append(secrets, o.ImportID)
	}
	if o.Remote != nil {
		secrets = append(secrets, values.Flatten(map[string]string{}, &o.Kind.Schema, o.Remote.State, "")...)
	}
	return secrets
}

// Adopt records what an import yielded.
func (o *Object) Adopt(id string, remote *plugin.Object) {
	o.ImportID, o.Remote, o.Failure = id, remote, nil
	if id != "" && !remote.Identity.IsNull() {
		o.Identity = remote.Identity
	}
	o.Values = values.Members(o.Identity)
	secrets := values.Flatten(o.Values, &o.Kind.Schema, remote.State, "")
	// An ID that the schema shows in the open elsewhere is no secret, even if a secret happens to equal it.
	o.SecretID = o.SecretID || slices.Contains(secrets, id) && !slices.Contains(slices.Collect(maps.Values(o.Values)), id)
}
