package plugin

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// carriers are the request and the reply of every call that we make.
var carriers = map[rpc][2]any{
	rpcSchema:           {struct{}{}, schemaResponse{}},
	rpcIdentitySchemas:  {struct{}{}, identitySchemasResponse{}},
	rpcValidateProvider: {validateProviderRequest{}, validateProviderResponse{}},
	rpcConfigure:        {configureRequest{}, diagnosticsResponse{}},
	rpcList:             {listRequest{}, listEvent{}},
	rpcImport:           {importRequest{}, importResponse{}},
	rpcRead:             {readRequest{}, readResponse{}},
	rpcValidate:         {validateRequest{}, diagnosticsResponse{}},
	rpcValidateData:     {validateDataRequest{}, diagnosticsResponse{}},
	rpcReadData:         {readDataRequest{}, readDataResponse{}},
	rpcPlan:             {planRequest{}, planResponse{}},
}

// skipped lists, under the reason, the fields that we neither send nor read.
var skipped = map[string][]string{
	"only resources are scanned": {
		"GetProviderSchema.Response.action_schemas",
		"GetProviderSchema.Response.ephemeral_resource_schemas", "GetProviderSchema.Response.functions",
		"GetProviderSchema.Response.state_store_schemas",
	},
	"they concern calls that we do not make": {"GetProviderSchema.Response.server_capabilities"},
	"no value is unknown, so nothing is deferred": {
		"ClientCapabilities.deferral_allowed", "ImportResourceState.Response.deferred", "PlanResourceChange.Response.deferred",
		"ReadDataSource.Response.deferred", "ReadResource.Response.deferred",
	},
	"a listed object may lack data, so each is read":          {"ListResource.Event.resource_object", "ListResource.Request.include_resource_object"},
	"an import block takes one object, of the type asked for": {"ImportResourceState.ImportedResource.type_name"},
	"nothing is applied":                      {"PlanResourceChange.Response.planned_identity", "PlanResourceChange.Response.planned_private"},
	"no state is stored, so none is upgraded": {"ResourceIdentitySchema.version", "Schema.version", "Schema.Block.version"},
	"documentation": {
		"ResourceIdentitySchema.IdentityAttribute.description", "Schema.Attribute.deprecation_message", "Schema.Attribute.description",
		"Schema.Attribute.description_kind", "Schema.Block.deprecation_message", "Schema.Block.description", "Schema.Block.description_kind",
	},
	"it is the opposite of required_for_import": {"ResourceIdentitySchema.IdentityAttribute.optional_for_import"},
	"the provider's validation enforces them":   {"Schema.NestedBlock.max_items", "Schema.Object.max_items", "Schema.Object.min_items"},
}

// oneProtocolOnly are the carried fields that the other protocol lacks.
var oneProtocolOnly = map[string]protocol{
	"Schema.Attribute.nested_type":                    6,
	"ValidateProviderConfig.Response.prepared_config": 5,
}

// TestProtocolGuard fails when a new release of the protocol has a field that nobody has decided about.
func TestProtocolGuard(t *testing.T) {
	uncarried := map[string]bool{}
	for _, version := range []protocol{5, 6} {
		g := guard{t: t, protocol: version, uncarried: uncarried, seen: map[reflect.Type][]protoreflect.FullName{}}
		for call, structs := range carriers {
			method := version.method(call)
			if method == nil {
				t.Fatalf("protocol %d has no call %s", version, call)
			}
			g.walk(method.Input(), reflect.TypeOf(structs[0]))
			g.walk(method.Output(), reflect.TypeOf(structs[1]))
		}
	}
	listed := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(skipped))...)))
	if diff := cmp.Diff(listed, slices.Sorted(maps.Keys(uncarried))); diff != "" {
		t.Errorf("carry each field with a +, or list it in skipped; one with a - is listed in vain:\n%s", diff)
	}
}

type guard struct {
	t         *testing.T
	protocol  protocol
	uncarried map[string]bool
	seen      map[reflect.Type][]protoreflect.FullName
}

func (g guard) walk(message protoreflect.MessageDescriptor, carrier reflect.Type) {
	if carrier == reflect.TypeFor[packedSchema]() {
		carrier = reflect.TypeFor[schemaMessage]()
	}
	if slices.Contains(g.seen[carrier], message.FullName()) {
		return
	}
	g.seen[carrier] = append(g.seen[carrier], message.FullName())
	members := map[string]reflect.StructField{}
	for member := range carrier.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		members[name] = member
	}
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		if member, carried := members[string(field.Name())]; carried {
			g.compare(field, member.Type)
			delete(members, string(field.Name()))
		} else {
			g.uncarried[nameOf(message)+"."+string(field.Name())] = true
		}
	}
	for name := range members {
		if only, listed := oneProtocolOnly[nameOf(message)+"."+name]; !listed || only == g.protocol {
			g.t.Errorf("%s has no field %s", message.FullName(), name)
		}
	}
}

func (g guard) compare(field protoreflect.FieldDescriptor, member reflect.Type) {
	switch {
	case field.IsMap() && member.Kind() == reflect.Map:
		field, member = field.MapValue(), member.Elem()
	case field.IsList() && member.Kind() == reflect.Slice, field.HasPresence() && member.Kind() == reflect.Pointer:
		member = member.Elem()
	case field.IsMap() || field.IsList():
		g.t.Errorf("%s is a collection, and %s is not", field.FullName(), member)
		return
	}
	suitable := map[protoreflect.Kind][]reflect.Kind{
		protoreflect.BoolKind: {reflect.Bool}, protoreflect.Int64Kind: {reflect.Int, reflect.Int64}, protoreflect.BytesKind: {reflect.Slice},
		protoreflect.StringKind: {reflect.String}, protoreflect.EnumKind: {reflect.String}, protoreflect.MessageKind: {reflect.Struct},
	}
	if !slices.Contains(suitable[field.Kind()], member.Kind()) {
		g.t.Errorf("%s cannot carry %s, of kind %s", member, field.FullName(), field.Kind())
	} else if field.Message() != nil {
		g.walk(field.Message(), member)
	}
}

// nameOf spells a message as protocol 6 does, without the package.
func nameOf(message protoreflect.MessageDescriptor) string {
	_, name, _ := strings.Cut(string(message.FullName()), ".")
	for call, old := range namesInProtocol5 {
		if rest, renamed := strings.CutPrefix(name, string(old)+"."); renamed {
			return string(call) + "." + rest
		}
	}
	return name
}

// The two protocols number write_only differently, and one's number is the other's nested_type or deprecation_message.
func TestSchemaIsReadByNameInBothProtocols(t *testing.T) {
	for _, version := range []protocol{5, 6} {
		attribute := map[string]any{"name": "key", "type": []byte(`"string"`), "optional": true, "write_only": true}
		sent := map[string]any{"resource_schemas": map[string]any{"a_b": map[string]any{"block": map[string]any{"attributes": []any{attribute}}}}}
		message, err := toMessage(sent, version.method(rpcSchema).Output())
		if err != nil {
			t.Fatal(err)
		}
		var reply schemaResponse
		if err := reply.readMessage(message); err != nil {
			t.Fatal(err)
		}
		resource, err := (&Provider{resources: reply.Resources}).Resource("a_b")
		if err != nil {
			t.Fatal(err)
		}
		if key := resource.Field("key"); !key.WriteOnly || key.Nested != nil || key.Deprecated {
			t.Errorf("protocol %d: got %+v", version, key)
		}
	}
}
