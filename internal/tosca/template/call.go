package template

import (
	"strings"

	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/value"
	"terraform.local/nubes/internal/yamlfile"
)

// The functions that read a topology. The argument of GetNodesOfType is a constant that holds a *Type.
const (
	GetInput           value.Function = "get_input"
	GetProperty        value.Function = "get_property"
	GetAttribute       value.Function = "get_attribute"
	GetOperationOutput value.Function = "get_operation_output"
	GetNodesOfType     value.Function = "get_nodes_of_type"
	GetArtifact        value.Function = "get_artifact"
)

var signatures = map[value.Function]struct {
	least, most int
	usage       string
}{
	value.Concat:       {1, unbounded, "a list of at least one string"},
	value.Join:         {1, 2, "[list, separator]"},
	value.Token:        {3, 3, "[string, separators, index]"},
	GetInput:           {1, unbounded, "the name of an input"},
	GetProperty:        {2, unbounded, "[node, property]"},
	GetAttribute:       {2, unbounded, "[node, attribute]"},
	GetOperationOutput: {4, 4, "[node, interface, operation, output]"},
	GetNodesOfType:     {1, 1, "the name of a node type"},
	GetArtifact:        {2, 4, "[node, artifact]"},
}

func isCall(n *yamlfile.Node) bool {
	if len(n.Entries) != 1 {
		return false
	}
	_, known := signatures[value.Function(n.Entries[0].Name)]
	return known
}

// misspeltCall returns the function that a map of one key nearly names, or "". Keys such as "tokens" are too common
// to suspect, so it knows only the functions with long names.
func misspeltCall(n *yamlfile.Node) string {
	if len(n.Entries) != 1 {
		return ""
	}
	name, _, _ := strings.Cut(n.Entries[0].Name, ":") // without a space, the argument is part of the key
	return suggest.Nearest(name, topologyFunctions)
}

var topologyFunctions = []string{
	string(GetInput), string(GetProperty), string(GetAttribute), string(GetOperationOutput), string(GetNodesOfType), string(GetArtifact),
}

func (r valueReader) call(e yamlfile.Entry) value.Expr {
	call, args := value.Expr{Function: value.Function(e.Name), Pos: &e.Pos}, e.Value.Items
	if e.Value.IsScalar() && call.Function != value.Concat {
		args = []*yamlfile.Node{e.Value}
	}
	if signature := signatures[call.Function]; len(args) < signature.least || len(args) > signature.most {
		r.problems.Errorf(e.Pos, "%s takes %s, but has %d arguments", e.Name, signature.usage, len(args))
		return unknown
	}
	if call.Function == GetNodesOfType {
		t := r.file.resolve(NodeType, args[0])
		if t == nil {
			return unknown
		}
		call.Args = []value.Expr{value.Const(t)}
		return call
	}
	for _, arg := range args {
		call.Args = append(call.Args, r.read(arg, anything, e.Name))
	}
	if call.Function == value.Token && call.Args[2].Known() && !args[2].Is(yamlfile.Integer) {
		r.problems.Errorf(args[2].Pos, "the third argument of token must be an integer")
		return unknown
	}
	return call
}
