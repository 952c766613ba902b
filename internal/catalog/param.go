package catalog

import (
	"slices"
	"strings"
)

// Kind is the form of a parameter's value.
type Kind int

// The kinds. A value of any kind but Object is a leaf, and is held as text.
const (
	String Kind = iota
	Int
	Bool
	// JSON is any document. If the parameter has Members, they describe it or its items.
	JSON
	// List is a JSON array of scalars or a comma-separated list, sent as written.
	List
	// Object has a fixed set of Members, each of them a leaf.
	Object
)

func (k Kind) String() string {
	return [...]string{"string", "integer", "boolean", "JSON", "list", "object"}[k]
}

// Param is a parameter of an operation or a member of one, or the union of those that create and change an object.
type Param struct {
	// Code is the API's name, Name the attribute's, and Path the code after that of its parent, as in "clusterConfiguration.cpu".
	Code, Name, Path string
	Kind             Kind
	// Repeated marks a JSON array whose items have the Members.
	Repeated bool
	Members  Params

	// RequiredByAPI says that the platform wants a value, and Required that nobody but the user can supply it.
	RequiredByAPI, Required bool
	// Volatile says that only the live form knows the default.
	Volatile bool
	// Unreadable says that the platform never shows the value again.
	Unreadable bool
	// Output marks a name that the platform gives, which no operation takes.
	Output bool
	// RefServiceID is the service whose instance the value names, or AnyService.
	RefServiceID int
	// Choices are the values that the spec lists, unless the list is junk.
	Choices []string
	ParamTraits

	// AtCreate and AtModify are, in a union, the definitions in the two operations. Either may be nil.
	AtCreate, AtModify *Param

	limits limits
}

// AnyService is the RefServiceID of a reference to an instance of any service.
const AnyService = -1

// IsReference reports whether the value names another instance, by UUID or by name.
func (p *Param) IsReference() bool { return p.RefServiceID != 0 }

// IsMember reports whether the parameter is part of another.
func (p *Param) IsMember() bool { return p.Path != p.Code }

// CreateOnly reports whether no operation can change the value.
func (p *Param) CreateOnly() bool { return p.AtCreate != nil && (p.AtModify == nil || p.Immutable) }

// NeededAtCreate reports whether the user must give a value for a new object, even if an existing one can do without.
func (p *Param) NeededAtCreate() bool {
	return p.AtCreate != nil && p.AtCreate.needsUser()
}

func (p *Param) needsUser() bool {
	if p.Kind == Object {
		return slices.ContainsFunc(p.Members, (*Param).needsUser)
	}
	return (p.RequiredByAPI || p.Needed) && p.Default == "" && !p.Volatile && !p.Generate
}

// Confidential reports whether the value must stay off the screen: it is sensitive, or free text.
func (p *Param) Confidential() bool { return p.FreeText || p.Sensitive() }

// Sensitive reports whether the value is a secret or holds one.
func (p *Param) Sensitive() bool {
	return p.Secret || p.Unreadable || p.Kind == JSON && slices.ContainsFunc(p.Members, (*Param).Sensitive)
}

// NeedsJSON reports whether a list or a map is written as JSON text only. To take both, an attribute must be dynamic,
// and a CLI prints the state of such a one in its own debug log.
func (p *Param) NeedsJSON() bool { return (p.Kind == JSON || p.Kind == List) && p.Sensitive() }

// Params are the parameters of one operation or object.
type Params []*Param

// Find returns the parameter or member at a path, or nil.
func (ps Params) Find(path string) *Param {
	code, rest, nested := strings.Cut(path, ".")
	if param := find(ps, func(p *Param) bool { return p.Code == path }); param != nil || !nested {
		return param
	}
	if parent := ps.Find(code); parent != nil {
		return parent.Members.Find(rest)
	}
	return nil
}

// Leaves lists every parameter that has a value of its own, with objects replaced by their members.
func (ps Params) Leaves() Params {
	var leaves Params
	for _, param := range ps {
		if param.Kind == Object {
			leaves = append(leaves, param.Members...)
		} else {
			leaves = append(leaves, param)
		}
	}
	return leaves
}

// Label spells a path as the user writes it, as in "cluster_configuration.cpu".
func (ps Params) Label(path string) string {
	param := ps.Find(path)
	switch {
	case param == nil:
		return path
	case param.IsMember():
		return ps.Find(strings.TrimSuffix(path, "."+param.Code)).Name + "." + param.Name
	}
	return param.Name
}

// union joins two operations' parameters by code. The definition in create wins.
func union(create, modify Params) Params {
	var joined Params
	for _, param := range slices.Concat(create, modify) {
		if joined.Find(param.Code) != nil {
			continue
		}
		both := *param
		both.AtCreate, both.AtModify = create.Find(param.Code), modify.Find(param.Code)
		if both.AtCreate == nil {
			both.Required, both.Default = false, ""
		}
		if both.Kind == Object {
			both.Members = union(membersOf(both.AtCreate), membersOf(both.AtModify))
		}
		joined = append(joined, &both)
	}
	return joined
}

func membersOf(param *Param) Params {
	if param == nil {
		return nil
	}
	return param.Members
}
