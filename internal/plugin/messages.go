package plugin

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// These structs hold the fields that we carry, under their names in both protocols. TestProtocolGuard checks them
// against the descriptors.

type dynamicValue struct {
	Msgpack []byte `json:"msgpack,omitempty"`
	JSON    []byte `json:"json,omitempty"`
}

func encode(value cty.Value, as cty.Type) (*dynamicValue, error) {
	packed, err := msgpack.Marshal(value, as)
	return &dynamicValue{Msgpack: packed}, err
}

// decode takes an absent value for null.
func (v *dynamicValue) decode(as cty.Type) (cty.Value, error) {
	switch {
	case v != nil && len(v.Msgpack) > 0:
		return msgpack.Unmarshal(v.Msgpack, as)
	case v != nil && len(v.JSON) > 0:
		return ctyjson.Unmarshal(v.JSON, as)
	}
	return cty.NullVal(as), nil
}

type identityData struct {
	Data *dynamicValue `json:"identity_data"`
}

func encodeIdentity(identity cty.Value, of *Resource) (*identityData, error) {
	if identity.IsNull() {
		return nil, nil
	}
	data, err := encode(identity, of.Identity.Type)
	return &identityData{data}, err
}

func (i *identityData) decode(of *Resource) (cty.Value, error) {
	if i == nil || len(of.Identity.Fields) == 0 {
		return cty.NullVal(of.Identity.Type), nil
	}
	return i.Data.decode(of.Identity.Type)
}

type attributePath struct {
	Steps []struct {
		Attribute *string `json:"attribute_name"`
		Key       *string `json:"element_key_string"`
		Index     int64   `json:"element_key_int,string"`
	} `json:"steps"`
}

func (p attributePath) decode() cty.Path {
	var path cty.Path
	for _, step := range p.Steps {
		switch {
		case step.Attribute != nil:
			path = path.GetAttr(*step.Attribute)
		case step.Key != nil:
			path = path.IndexString(*step.Key)
		default:
			path = path.Index(cty.NumberIntVal(step.Index))
		}
	}
	return path
}

type diagnostics []struct {
	Severity  string        `json:"severity"`
	Summary   string        `json:"summary"`
	Detail    string        `json:"detail"`
	Attribute attributePath `json:"attribute"`
}

func (all diagnostics) errors() Diagnostics   { return all.pick(false) }
func (all diagnostics) warnings() Diagnostics { return all.pick(true) }

func (all diagnostics) pick(warnings bool) Diagnostics {
	var picked Diagnostics
	for _, d := range all {
		if (d.Severity == "WARNING") == warnings {
			picked = append(picked, Diagnostic{Summary: d.Summary, Detail: d.Detail, Path: d.Attribute.decode()})
		}
	}
	// A provider may find them in the order of a map.
	slices.SortStableFunc(picked, func(a, b Diagnostic) int { return strings.Compare(a.String(), b.String()) })
	return picked
}

type clientCapabilities struct {
	WriteOnly bool `json:"write_only_attributes_allowed"`
}

var capabilities = clientCapabilities{WriteOnly: true}

type schemaMessage struct {
	Block blockMessage `json:"block"`
}

type blockMessage struct {
	Attributes []attributeMessage `json:"attributes"`
	Blocks     []struct {
		Name     string       `json:"type_name"`
		Block    blockMessage `json:"block"`
		Nesting  Nesting      `json:"nesting"`
		MinItems int64        `json:"min_items,string"`
	} `json:"block_types"`
	Deprecated bool `json:"deprecated"`
}

type attributeMessage struct {
	Name   string `json:"name"`
	Type   []byte `json:"type"`
	Nested *struct {
		Attributes []attributeMessage `json:"attributes"`
		Nesting    Nesting            `json:"nesting"`
	} `json:"nested_type"`
	Required   bool `json:"required"`
	Optional   bool `json:"optional"`
	Computed   bool `json:"computed"`
	Sensitive  bool `json:"sensitive"`
	Deprecated bool `json:"deprecated"`
	WriteOnly  bool `json:"write_only"`
}

type schemaResponse struct {
	Provider    schemaMessage            `json:"provider"`
	Meta        *schemaMessage           `json:"provider_meta"`
	Resources   map[string]packedSchema  `json:"resource_schemas"`
	DataSources map[string]packedSchema  `json:"data_source_schemas"`
	Lists       map[string]schemaMessage `json:"list_resource_schemas"`
	Diagnostics diagnostics              `json:"diagnostics"`
}

// packedSchema is a schemaMessage that is still on the wire. A large provider has thousands and a scan needs few.
type packedSchema struct {
	descriptor protoreflect.MessageDescriptor
	bytes      []byte
}

func (p packedSchema) unpack() (schema schemaMessage, err error) {
	message := newMessage(p.descriptor)
	if err := proto.Unmarshal(p.bytes, message); err != nil {
		return schema, err
	}
	err = fromMessage(message, &schema)
	return schema, err
}

func (r *schemaResponse) readMessage(message proto.Message) (err error) {
	if r.Resources, err = takeSchemas(message.ProtoReflect(), "resource_schemas"); err != nil {
		return err
	}
	if r.DataSources, err = takeSchemas(message.ProtoReflect(), "data_source_schemas"); err != nil {
		return err
	}
	return fromMessage(message, r)
}

// takeSchemas moves a map of schemas out of a reply.
func takeSchemas(reply protoreflect.Message, name protoreflect.Name) (schemas map[string]packedSchema, err error) {
	field := reply.Descriptor().Fields().ByName(name)
	schemas = map[string]packedSchema{}
	reply.Get(field).Map().Range(func(name protoreflect.MapKey, schema protoreflect.Value) bool {
		packed := packedSchema{descriptor: field.MapValue().Message()}
		packed.bytes, err = proto.Marshal(schema.Message().Interface())
		schemas[name.String()] = packed
		return err == nil
	})
	reply.Clear(field)
	return schemas, err
}

type identitySchema struct {
	Attributes []struct {
		Name     string `json:"name"`
		Type     []byte `json:"type"`
		Required bool   `json:"required_for_import"`
	} `json:"identity_attributes"`
}

type identitySchemasResponse struct {
	Schemas     map[string]identitySchema `json:"identity_schemas"`
	Diagnostics diagnostics               `json:"diagnostics"`
}

type validateProviderRequest struct {
	Config *dynamicValue `json:"config"`
}

type validateProviderResponse struct {
	Prepared    *dynamicValue `json:"prepared_config"`
	Diagnostics diagnostics   `json:"diagnostics"`
}

type configureRequest struct {
	CLIVersion   string             `json:"terraform_version"`
	Config       *dynamicValue      `json:"config"`
	Capabilities clientCapabilities `json:"client_capabilities"`
}

type diagnosticsResponse struct {
	Diagnostics diagnostics `json:"diagnostics"`
}

type listRequest struct {
	Type   string        `json:"type_name"`
	Config *dynamicValue `json:"config"`
	Limit  int           `json:"limit"`
}

type listEvent struct {
	Identity    *identityData `json:"identity"`
	DisplayName string        `json:"display_name"`
	Diagnostics diagnostics   `json:"diagnostic"`
}

type importRequest struct {
	Type         string             `json:"type_name"`
	ID           string             `json:"id"`
	Identity     *identityData      `json:"identity"`
	Capabilities clientCapabilities `json:"client_capabilities"`
}

type importResponse struct {
	Resources []struct {
		State    *dynamicValue `json:"state"`
		Private  []byte        `json:"private"`
		Identity *identityData `json:"identity"`
	} `json:"imported_resources"`
	Diagnostics diagnostics `json:"diagnostics"`
}

type readRequest struct {
	Type         string             `json:"type_name"`
	State        *dynamicValue      `json:"current_state"`
	Private      []byte             `json:"private"`
	Identity     *identityData      `json:"current_identity"`
	Meta         *dynamicValue      `json:"provider_meta"`
	Capabilities clientCapabilities `json:"client_capabilities"`
}

type readResponse struct {
	State       *dynamicValue `json:"new_state"`
	Private     []byte        `json:"private"`
	Identity    *identityData `json:"new_identity"`
	Diagnostics diagnostics   `json:"diagnostics"`
}

type validateRequest struct {
	Type         string             `json:"type_name"`
	Config       *dynamicValue      `json:"config"`
	Capabilities clientCapabilities `json:"client_capabilities"`
}

type planRequest struct {
	Type         string             `json:"type_name"`
	Prior        *dynamicValue      `json:"prior_state"`
	Proposed     *dynamicValue      `json:"proposed_new_state"`
	Config       *dynamicValue      `json:"config"`
	Private      []byte             `json:"prior_private"`
	Identity     *identityData      `json:"prior_identity"`
	Meta         *dynamicValue      `json:"provider_meta"`
	Capabilities clientCapabilities `json:"client_capabilities"`
}

type planResponse struct {
	Planned     *dynamicValue   `json:"planned_state"`
	Replace     []attributePath `json:"requires_replace"`
	Legacy      bool            `json:"legacy_type_system"`
	Diagnostics diagnostics     `json:"diagnostics"`
}

type validateDataRequest struct {
	Type   string        `json:"type_name"`
	Config *dynamicValue `json:"config"`
}

type readDataRequest struct {
	Type         string             `json:"type_name"`
	Config       *dynamicValue      `json:"config"`
	Meta         *dynamicValue      `json:"provider_meta"`
	Capabilities clientCapabilities `json:"client_capabilities"`
}

type readDataResponse struct {
	State       *dynamicValue `json:"state"`
	Diagnostics diagnostics   `json:"diagnostics"`
}
