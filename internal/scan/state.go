package scan

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/typename"
)

const (
	stateVersion   = 4
	localStateFile = "terraform.tfstate"
)

// managed is what existing states already manage.
type managed struct {
	// instances are by the family of their type, and byText also by each short string among their attributes.
	instances map[string][]*instance
	byText    map[[2]string][]*instance
	addresses map[string]bool
}

// instance is one object in a state.
type instance struct {
	Index      json.RawMessage            `json:"index_key"`
	Deposed    string                     `json:"deposed"`
	Attributes map[string]json.RawMessage `json:"attributes"`

	typeName, name string
	// address is that of its resource, and alias that of its provider.
	address, alias string
	// inFolder says that the code to be written may refer to it.
	inFolder bool
}

func newManaged() *managed {
	return &managed{instances: map[string][]*instance{}, byText: map[[2]string][]*instance{}, addresses: map[string]bool{}}
}

func (m *managed) addFile(path string) error {
	file, err := openText(path, maxStateMiB)
	if err != nil {
		return err
	}
	defer file.Close()
	return m.add(file, path, false)
}

func (m *managed) add(from io.Reader, name string, ofFolder bool) error {
	var state struct {
		Version   int `json:"version"`
		Resources []struct {
			Module, Mode, Type, Name, Provider string
			Instances                          []*instance
		} `json:"resources"`
	}
	if err := json.NewDecoder(from).Decode(&state); errors.Is(err, errTooLarge) {
		return err
	} else if err != nil || state.Version == 0 {
		return fmt.Errorf("%s is not a plain state file; save one with \"terraform state pull\" or \"tofu state pull\"", name)
	}
	if state.Version != stateVersion {
		return fmt.Errorf("%s has state format %d, and only format %d can be read", name, state.Version, stateVersion)
	}
	for _, resource := range state.Resources {
		if resource.Mode != "managed" {
			continue
		}
		address := strings.TrimPrefix(resource.Module+"."+resource.Type+"."+resource.Name, ".")
		m.addresses[address] = true
		_, alias, _ := strings.Cut(resource.Provider, `"].`)
		for _, i := range collect.Filter(resource.Instances, func(i *instance) bool { return i != nil }) {
			i.typeName, i.name, i.address, i.alias = resource.Type, resource.Name, address, alias
			i.inFolder = ofFolder && resource.Module == "" && i.Deposed == ""
			m.index(i)
		}
	}
	return nil
}

func (m *managed) index(i *instance) {
	const longestKey = 2048
	kin := typename.Family(i.typeName)
	m.instances[kin] = append(m.instances[kin], i)
	for name, raw := range i.Attributes {
		if len(raw) <= longestKey && raw[0] != '{' && raw[0] != '[' {
			key := [2]string{kin, name + "=" + i.text(name)}
			m.byText[key] = append(m.byText[key], i)
		}
	}
}

func (i *instance) text(attribute string) string {
	var s string
	if json.Unmarshal(i.Attributes[attribute], &s) != nil {
		return string(i.Attributes[attribute])
	}
	return s
}
