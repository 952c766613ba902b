package scan_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// toyKind is a resource type of the toy provider.
type toyKind struct {
	name     string
	schema   schema.Schema
	identity []string
	// listedBy is the argument that its list needs.
	listedBy string
	unlisted bool
	validate func(config map[string]tftypes.Value, reject func(attribute, complaint string))
	// same tells, by attribute, whether a planned value means what the state has.
	same map[string]func(state, plan tftypes.Value) bool
}

const dials = 60

var (
	computed = schema.StringAttribute{Computed: true}
	required = schema.StringAttribute{Required: true}
	optional = schema.StringAttribute{Optional: true}
	filledIn = schema.StringAttribute{Optional: true, Computed: true}
	textMap  = schema.MapAttribute{Optional: true, ElementType: types.StringType}
	zero     = tftypes.NewValue(tftypes.Number, 0)
	blank    = tftypes.NewValue(tftypes.String, "")
)

func defaultsTo(n int64) schema.Attribute {
	return schema.Int64Attribute{Optional: true, Computed: true, Default: int64default.StaticInt64(n)}
}

func toyKinds() []toyKind {
	simple := func(name string, own map[string]schema.Attribute) toyKind {
		own["id"], own["name"] = computed, required
		return toyKind{name: name, identity: []string{"id"}, schema: schema.Schema{Attributes: own}}
	}

	network := simple("toy_network", map[string]schema.Attribute{
		"cidr": filledIn, "zone": filledIn, "zone_id": filledIn, "tier": filledIn, "status": computed,
		"netmask": schema.Int64Attribute{Optional: true, Computed: true},
		"tags":    textMap, "tags_all": schema.MapAttribute{Computed: true, ElementType: types.StringType},
		"peer_ids": schema.SetAttribute{Optional: true, ElementType: types.StringType},
		"hops": schema.SetAttribute{Optional: true, ElementType: types.ObjectType{
			AttrTypes: map[string]attr.Type{"ipv4": types.StringType, "ipv6": types.StringType},
		}},
	})
	network.schema.Blocks = map[string]schema.Block{"timeouts": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{"create": optional}}}
	network.validate = validateNetwork
	network.same = map[string]func(state, plan tftypes.Value) bool{"hops": sameButForBlanks}

	queue := simple("toy_queue", map[string]schema.Attribute{
		"visibility": defaultsTo(30), "delay": defaultsTo(0), "policy": optional, "body": optional,
		"network_id": optional, "network_name": optional, "environment": textMap,
	})
	queue.same = map[string]func(state, plan tftypes.Value) bool{"policy": sameJSON}

	vault := simple("toy_vault", map[string]schema.Attribute{"recovery_days": defaultsTo(30), "owner": optional})

	database := simple("toy_database", map[string]schema.Attribute{
		"password":   schema.StringAttribute{Required: true, Sensitive: true},
		"licence_wo": schema.StringAttribute{Optional: true, WriteOnly: true},
		"edition":    optional,
	})
	database.validate = func(config map[string]tftypes.Value, reject func(attribute, complaint string)) {
		if textOf(config["edition"]) == "paid" && config["licence_wo"].IsNull() {
			reject("licence_wo", "A paid edition needs licence_wo.")
		}
		if password := textOf(config["password"]); strings.HasPrefix(password, "weak") {
			reject("password", fmt.Sprintf("%q is too weak.", password))
		}
	}

	// A panel complains of one dial at a time.
	panel := simple("toy_panel", map[string]schema.Attribute{})
	for i := range dials {
		panel.schema.Attributes[dial(i)] = schema.Int64Attribute{Optional: true, Computed: true}
	}
	panel.validate = func(config map[string]tftypes.Value, reject func(attribute, complaint string)) {
		for i := range dials {
			if config[dial(i)].Equal(zero) {
				reject(dial(i), "It must be at least 1.")
				return
			}
		}
	}

	route := toyKind{name: "toy_route", identity: []string{"network_id", "destination"}, listedBy: "network_id"}
	route.schema.Attributes = map[string]schema.Attribute{"network_id": required, "destination": required}
	seat := simple("toy_seat", map[string]schema.Attribute{"tenant": required})
	seat.listedBy = "tenant"
	note := simple("toy_note", map[string]schema.Attribute{})
	note.unlisted = true

	// Both take a list or a map as well as JSON, but only rules knows that the two mean the same.
	gate := simple("toy_gate", map[string]schema.Attribute{
		"rules": schema.DynamicAttribute{Optional: true, Computed: true}, "raw": schema.DynamicAttribute{Optional: true},
		"env": schema.DynamicAttribute{Optional: true, Computed: true, Sensitive: true},
	})
	gate.same = map[string]func(state, plan tftypes.Value) bool{"rules": sameData, "env": sameData}
	return []toyKind{network, queue, vault, database, panel, route, seat, note, gate}
}

func dial(i int) string { return fmt.Sprintf("dial_%02d", i) }

func validateNetwork(config map[string]tftypes.Value, reject func(attribute, complaint string)) {
	if !config["zone"].IsNull() && !config["zone_id"].IsNull() {
		reject("zone", "zone conflicts with zone_id.")
	}
	if config["netmask"].Equal(zero) {
		reject("netmask", "It must be at least 8.")
	}
	if config["tier"].Equal(blank) {
		reject("tier", "It must be gold or silver.")
	}
	must(tftypes.Walk(config["hops"], func(_ *tftypes.AttributePath, value tftypes.Value) (bool, error) {
		if value.Type().Is(tftypes.String) && value.IsKnown() && !value.IsNull() && !strings.Contains(textOf(value), "/") {
			reject("hops", fmt.Sprintf("%q is not a CIDR block.", textOf(value)))
		}
		return true, nil
	}))
}

func sameButForBlanks(state, plan tftypes.Value) bool {
	state, err := tftypes.Transform(state.Copy(), func(_ *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
		if value.Equal(blank) {
			return tftypes.NewValue(tftypes.String, nil), nil
		}
		return value, nil
	})
	return err == nil && state.Equal(plan)
}

func sameJSON(state, plan tftypes.Value) bool {
	var a, b any
	return json.Unmarshal([]byte(textOf(state)), &a) == nil && json.Unmarshal([]byte(textOf(plan)), &b) == nil && reflect.DeepEqual(a, b)
}

// sameData compares JSON in the state with a plain value in the plan.
func sameData(state, plan tftypes.Value) bool {
	if plan.IsNull() || plan.Type().Is(tftypes.String) {
		return plan.IsNull() || sameJSON(state, plan)
	}
	parsed, err := tftypes.ValueFromJSONWithOpts([]byte(textOf(state)), plan.Type(), tftypes.ValueFromJSONOpts{})
	return err == nil && parsed.Equal(plan)
}
