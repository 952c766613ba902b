package scan

import (
	"terraform.local/nubes/internal/scan/typename"
	"terraform.local/nubes/internal/tffile"
)

const localStateFile = "terraform.tfstate"

// managed is what existing states already manage.
type managed struct {
	// instances are by the family of their type, and byText also by each short string among their attributes.
	instances map[string][]*instance
	byText    map[[2]string][]*instance
	addresses map[string]bool
}

// instance is one object in a state.
type instance struct {
	tffile.Instance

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
	resources, err := tffile.ReadState(path)
	m.add(resources, false)
	return err
}

func (m *managed) add(resources []tffile.Resource, ofFolder bool) {
	for _, r := range resources {
		m.addresses[r.Address()] = true
		for _, stored := range r.Instances {
			m.index(&instance{
				Instance: stored, typeName: r.Type, name: r.Name, address: r.Address(), alias: r.ProviderConfig().Alias,
				inFolder: ofFolder && r.Module == "" && stored.Deposed == "",
			})
		}
	}
}

func (m *managed) index(i *instance) {
	const longestKey = 2048
	family := typename.Family(i.typeName)
	m.instances[family] = append(m.instances[family], i)
	for name, raw := range i.Attributes {
		if len(raw) <= longestKey && raw[0] != '{' && raw[0] != '[' {
			key := [2]string{family, name + "=" + i.Text(name)}
			m.byText[key] = append(m.byText[key], i)
		}
	}
}
