package emit

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// variable is an input of the written code.
type variable struct {
	name, description string
	// value is unknown if not even a placeholder suits the provider.
	value             cty.Value
	sensitive, madeUp bool
	// optional lets the provider fall back on its environment.
	optional bool
	// unmarked is for a place that the schema does not call sensitive: a sensitive value there would plan an update.
	unmarked bool
	// dynamic takes a value of any type, as its argument does.
	dynamic bool
	// disabled belongs to a resource that is commented out.
	disabled bool
}

func (v *variable) expression() string {
	if v.unmarked {
		return "nonsensitive(var." + v.name + ")"
	}
	return "var." + v.name
}

// variables are those of a module.
type variables struct {
	taken  map[string]bool
	byName map[string]*variable
}

// ownVariables are those of one resource or provider.
type ownVariables struct {
	all           *variables
	owner, prefix string
	added         []*variable
	// byText lets a secret that stands in several places be set once.
	byText map[string]*variable
}

func (all *variables) of(owner, prefix string) *ownVariables {
	return &ownVariables{all: all, owner: owner, prefix: prefix, byText: map[string]*variable{}}
}

// add completes the name and the description of a variable.
func (own *ownVariables) add(v variable) *variable {
	v.name, v.description = SnakeCase(own.prefix+"_"+v.name), v.description+" of "+own.owner
	for base, n := v.name, 2; own.all.byName[v.name] != nil || own.all.taken["var."+v.name]; n++ {
		v.name = base + "_" + strconv.Itoa(n)
	}
	own.all.byName[v.name], own.added = &v, append(own.added, &v)
	return &v
}

// addUnmarked is for a secret that the schema does not know of.
func (own *ownVariables) addUnmarked(name, description string, value cty.Value) *variable {
	key := value.GoString()
	if own.byText[key] == nil {
		own.byText[key] = own.add(variable{name: name, description: description, value: value, sensitive: true, unmarked: true})
	}
	return own.byText[key]
}
