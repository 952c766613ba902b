package tftest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Resource is one resource instance in state.
type Resource struct {
	Attributes map[string]any // as encoding/json decodes them
	Identity   map[string]any
	Tainted    bool
}

// Get follows a path such as "cluster.cpu" or "users.0.name". Keys that hold dots work too. Null and absent are nil.
func (r Resource) Get(path string) any { return follow(r.Attributes, path) }

// Text is Get as text: a string as it is, nil as "", and anything else as JSON.
func (r Resource) Text(path string) string {
	switch value := r.Get(path).(type) {
	case nil:
		return ""
	case string:
		return value
	default:
		encoded, _ := json.Marshal(value) // it came from JSON
		return string(encoded)
	}
}

func follow(value any, path string) any {
	step, rest, deeper := strings.Cut(path, ".")
	var next any
	switch container := value.(type) {
	case map[string]any:
		if whole, ok := container[path]; ok {
			return whole
		}
		next = container[step]
	case []any:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(container) {
			next = container[i]
		}
	}
	if deeper {
		return follow(next, rest)
	}
	return next
}

// State returns the resource instances of the selected workspace by address. It reads the file and runs no CLI.
func (w *Workspace) State() map[string]Resource {
	w.t.Helper()
	resources := map[string]Resource{}
	for _, resource := range w.readState().Resources {
		prefix := resource.Type + "." + resource.Name
		if resource.Mode == "data" {
			prefix = "data." + prefix
		}
		if resource.Module != "" {
			prefix = resource.Module + "." + prefix
		}
		for _, instance := range resource.Instances {
			address := prefix
			if instance.IndexKey != nil {
				address += fmt.Sprintf("[%#v]", instance.IndexKey)
			}
			if instance.Deposed != "" {
				address += " (deposed " + instance.Deposed + ")"
			}
			resources[address] = Resource{withoutTypes(instance.Attributes), instance.Identity, instance.Status == "tainted"}
		}
	}
	return resources
}

// withoutTypes opens the values of dynamic attributes, which a state file holds beside their types.
func withoutTypes(attributes map[string]any) map[string]any {
	for name, value := range attributes {
		members, _ := value.(map[string]any)
		if inner, typed := members["value"]; typed && len(members) == 2 && members["type"] != nil {
			attributes[name] = inner
		} else {
			withoutTypes(members)
		}
	}
	return attributes
}

// Resource returns a resource instance that must be in state.
func (w *Workspace) Resource(address string) Resource {
	w.t.Helper()
	state := w.State()
	resource, ok := state[address]
	if !ok {
		w.t.Fatalf("%s is not in state, which has %v", address, slices.Sorted(maps.Keys(state)))
	}
	return resource
}

// Output returns an output that must be in state, sensitive or not, as encoding/json decodes it.
func (w *Workspace) Output(name string) any {
	w.t.Helper()
	output, ok := w.readState().Outputs[name]
	if !ok {
		w.t.Fatalf("the output %s is null or not in state", name)
	}
	return output.Value
}

type stateFile struct {
	Outputs map[string]struct {
		Value any `json:"value"`
	} `json:"outputs"`
	Resources []struct {
		Module    string `json:"module"`
		Mode      string `json:"mode"`
		Type      string `json:"type"`
		Name      string `json:"name"`
		Instances []struct {
			IndexKey   any            `json:"index_key"`
			Status     string         `json:"status"`
			Deposed    string         `json:"deposed"`
			Attributes map[string]any `json:"attributes"`
			Identity   map[string]any `json:"identity"`
		} `json:"instances"`
	} `json:"resources"`
}

func (w *Workspace) readState() (state stateFile) {
	w.t.Helper()
	content, err := os.ReadFile(w.statePath())
	if errors.Is(err, fs.ErrNotExist) {
		return state
	}
	check(w.t, err)
	if len(content) > 0 { // a killed CLI leaves an empty file
		check(w.t, json.Unmarshal(content, &state))
	}
	return state
}

func (w *Workspace) statePath() string {
	selected := w.env["TF_WORKSPACE"]
	if selected == "" {
		name, _ := os.ReadFile(w.Path(".terraform/environment")) // absent until a workspace is selected
		selected = string(name)
	}
	if selected == "" || selected == "default" {
		return w.Path("terraform.tfstate")
	}
	return w.Path(filepath.Join("terraform.tfstate.d", selected, "terraform.tfstate"))
}
