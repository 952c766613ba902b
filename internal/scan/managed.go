package scan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

const (
	stateVersion   = 4
	localStateFile = "terraform.tfstate"
)

// managed is what existing state files already manage.
type managed struct {
	instances map[string][]managedInstance
	// addresses are taken in the root module.
	addresses map[string]bool
}

type managedInstance struct {
	address    string
	Attributes map[string]json.RawMessage `json:"attributes"`
}

func readStates(paths []string) (*managed, error) {
	m := &managed{instances: map[string][]managedInstance{}, addresses: map[string]bool{}}
	for _, path := range paths {
		content, err := readText(path)
		if err != nil {
			return nil, fmt.Errorf("--skip-state: %w", err)
		}
		var state struct {
			Version   int `json:"version"`
			Resources []struct {
				Module, Mode, Type, Name string
				Instances                []managedInstance
			} `json:"resources"`
		}
		if err := json.Unmarshal(content, &state); err != nil || state.Version == 0 {
			return nil, fmt.Errorf("%s is not a plain state file; save one with \"terraform state pull\" or \"tofu state pull\"", path)
		}
		if state.Version != stateVersion {
			return nil, fmt.Errorf("%s has state format %d, and only format %d can be read", path, state.Version, stateVersion)
		}
		for _, resource := range state.Resources {
			if resource.Mode != "managed" {
				continue
			}
			address := strings.TrimPrefix(resource.Module+"."+resource.Type+"."+resource.Name, ".")
			m.addresses[address] = true
			for _, instance := range resource.Instances {
				instance.address = address
				m.instances[resource.Type] = append(m.instances[resource.Type], instance)
			}
		}
	}
	return m, nil
}

// find returns the address under which an object is managed, or nothing.
func (m *managed) find(o *object) string {
	instances := m.instances[o.kind.Name]
	if len(instances) == 0 {
		return ""
	}
	values, keys := o.values, []string{"id"}
	if o.remote != nil {
		values = identityValues(o.remote.State)
		keys = distinguishing(o, values)
	}
	for _, instance := range instances {
		compared := filter(keys, func(key string) bool { return instance.Attributes[key] != nil })
		same := !slices.ContainsFunc(compared, func(key string) bool { return instance.text(key) != values[key] })
		if same && slices.ContainsFunc(compared, func(key string) bool { return values[key] != "" }) {
			return instance.address
		}
	}
	return ""
}

// distinguishing names the attributes that tell an object from others of its type. An id alone will not do: some
// types make one up at creation, and some give all their objects the same. OpenTofu's state holds no identities.
func distinguishing(o *object, values map[string]string) []string {
	var keys []string
	for _, field := range o.kind.Identity.Fields {
		if o.kind.Field(field.Name) != nil {
			keys = append(keys, field.Name)
		} else if field.Required {
			return []string{"id"}
		}
	}
	if len(keys) > 0 {
		return keys
	}
	for _, field := range o.kind.Fields {
		if field.Type == cty.String && values[field.Name] == o.importID && values["id"] != o.importID {
			return []string{field.Name}
		}
	}
	if o.kind.Field("id") != nil {
		return []string{"id"}
	}
	for _, field := range o.kind.Fields {
		if field.Required && field.Type == cty.String {
			keys = append(keys, field.Name)
		}
	}
	return keys
}

func (i managedInstance) text(attribute string) string {
	var s string
	if json.Unmarshal(i.Attributes[attribute], &s) != nil {
		return string(i.Attributes[attribute])
	}
	return s
}
