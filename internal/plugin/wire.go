package plugin

import (
	"encoding/json"
	"fmt"

	// The generated stubs are internal to terraform-plugin-go, and a second copy would clash with them. These two
	// imports register their descriptors, which is all that a client needs.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// protocol is a major version of the plugin protocol.
type protocol int

// rpc is a call by its name in protocol 6.
type rpc string

const (
	rpcSchema           rpc = "GetProviderSchema"
	rpcIdentitySchemas  rpc = "GetResourceIdentitySchemas"
	rpcValidateProvider rpc = "ValidateProviderConfig"
	rpcConfigure        rpc = "ConfigureProvider"
	rpcList             rpc = "ListResource"
	rpcImport           rpc = "ImportResourceState"
	rpcRead             rpc = "ReadResource"
	rpcValidate         rpc = "ValidateResourceConfig"
	rpcValidateData     rpc = "ValidateDataResourceConfig"
	rpcReadData         rpc = "ReadDataSource"
	rpcPlan             rpc = "PlanResourceChange"
)

var namesInProtocol5 = map[rpc]protoreflect.Name{
	rpcSchema:           "GetSchema",
	rpcValidateProvider: "PrepareProviderConfig",
	rpcConfigure:        "Configure",
	rpcValidate:         "ValidateResourceTypeConfig",
	rpcValidateData:     "ValidateDataSourceConfig",
}

func (p protocol) service() protoreflect.ServiceDescriptor {
	service, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(fmt.Sprintf("tfplugin%d.Provider", p)))
	if err != nil {
		panic(err)
	}
	return service.(protoreflect.ServiceDescriptor)
}

func (p protocol) method(call rpc) protoreflect.MethodDescriptor {
	name := protoreflect.Name(call)
	if old, renamed := namesInProtocol5[call]; renamed && p == 5 {
		name = old
	}
	return p.service().Methods().ByName(name)
}

func methodPath(method protoreflect.MethodDescriptor) string {
	return fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name())
}

func newMessage(descriptor protoreflect.MessageDescriptor) proto.Message {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(descriptor.FullName())
	if err != nil {
		panic(err)
	}
	return kind.New().Interface()
}

// toMessage and fromMessage copy between the structs of messages.go and either protocol's messages. They go through
// JSON because that matches fields by name: the two protocols give some fields different numbers.
func toMessage(from any, descriptor protoreflect.MessageDescriptor) (proto.Message, error) {
	text, err := json.Marshal(from)
	if err != nil {
		return nil, err
	}
	message := newMessage(descriptor)
	return message, protojson.Unmarshal(text, message)
}

func fromMessage(message proto.Message, to any) error {
	text, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(message)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, to)
}
