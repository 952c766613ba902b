package template

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/yamlfile"
)

// function is one that a template of TOSCA 2.0 declares. Calls of it are checked, and never run.
type function struct {
	name       string
	pos        yamlfile.Pos
	signatures []signature
	// implemented marks a function that has an artifact, and so is not the built-in one of its name.
	implemented bool
}

type signature struct {
	arguments []*Schema
	// least counts the arguments that are not optional.
	least    int
	variadic bool
	result   *Schema
}

// declareFunctions makes names known, so that types can call them before their signatures are read.
func (f *File) declareFunctions(n *yamlfile.Node) {
	for _, e := range f.entries(n, "functions") {
		if strings.Contains(e.Name, "$") {
			f.errorf(e.Pos, "the name of a function holds no $; only a call begins with one")
		}
		def := &function{}
		// The functions of a service template refine those of the same name outside it.
		if found := search(f, e.Name, (*File).ownFunction); len(found) > 0 {
			*def = *found[0]
		}
		def.name, def.pos, def.signatures = e.Name, e.Pos, slices.Clone(def.signatures)
		for _, s := range copyOf(e.Value.Get("signatures")).Items {
			def.implemented = def.implemented || s.Get("implementation") != nil
		}
		if f.functions == nil {
			f.functions = map[string]*function{}
		}
		f.functions[e.Name] = def
	}
}

func (f *File) ownFunction(name string) *function { return f.functions[name] }

func (f *File) function(name string, at yamlfile.Pos) *function {
	found := search(f, name, (*File).ownFunction)
	if len(found) == 0 {
		return nil
	}
	if other := found[len(found)-1]; other != found[0] {
		f.errorf(at, "function %q is declared at both %s and %s; import one with a namespace", name, found[0].pos, other.pos)
	}
	return found[0]
}

func (f *File) defineFunctions(n *yamlfile.Node) {
	if !f.isV2() {
		return
	}
	for _, e := range f.entries(n, "functions") {
		f.object(e.Value, "function "+e.Name, "signatures")
		def, list := f.functions[e.Name], f.require(e.Value, "signatures", "function", e)
		if list.Is(yamlfile.List) && len(list.Items) == 0 {
			f.errorf(list.Pos, "function %q needs at least one signature", e.Name)
		}
		inherited := len(def.signatures)
		for i, body := range f.items(list, "signatures") {
			f.object(body, "a signature", "arguments", "optional_arguments", "variadic", "result", "implementation")
			f.implementation(body.Get("implementation"))
			if s := f.signature(body); i >= inherited {
				def.signatures = append(def.signatures, s)
			}
		}
	}
}

func (f *File) signature(body *yamlfile.Node) signature {
	s := signature{variadic: f.flag(body.Get("variadic"), "variadic"), result: cmp.Or(f.schema(body.Get("result"), nil), anything)}
	for _, key := range []string{"arguments", "optional_arguments"} {
		s.least = len(s.arguments)
		for _, argument := range f.items(body.Get(key), key) {
			s.arguments = append(s.arguments, cmp.Or(f.schema(argument, nil), anything))
		}
	}
	return s
}

// result returns the type of the result of the first signature that takes the arguments.
func (def *function) result(args []Operand) (*Schema, error) {
	var reasons []string
	for _, s := range def.signatures {
		err := s.match(args)
		if err == nil {
			return s.result, nil
		}
		reasons = append(reasons, err.Error())
	}
	if len(reasons) == 0 {
		return anything, nil // the declaration was reported
	}
	return nil, fmt.Errorf("no signature of $%s fits: %s", def.name, strings.Join(slices.Compact(reasons), "; "))
}

func (s signature) match(args []Operand) error {
	if len(args) < s.least || len(args) > len(s.arguments) && !s.variadic {
		return fmt.Errorf("it is given %d arguments, and takes %d", len(args), min(max(len(args), s.least), len(s.arguments)))
	}
	for i := 0; i < len(args) && len(s.arguments) > 0; i++ {
		want := s.arguments[min(i, len(s.arguments)-1)]
		if !want.acceptsV2(args[i].schema()) {
			return fmt.Errorf("argument %d must have type %s, but has type %s", i+1, want, args[i].schema())
		}
		var problems source.Problems
		(&Parameter{Name: fmt.Sprint("argument ", i+1), Schema: *want}).Conform(args[i].Expr, yamlfile.Pos{}, &problems)
		if problems.Errors() > 0 {
			return errors.New(problems.FirstError().Message)
		}
	}
	return nil
}
