package scan_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// The toy provider is this test program, started as a plugin. It has the faults of real providers on demand.

const (
	toySource           = "terraform.local/test/toy"
	toyCloudVariable    = "TOY_CLOUD"
	toyProtocolVariable = "TOY_PROTOCOL"
	// toyLogSuffix names the file, beside the cloud's, where each process notes its ID and then each read that hangs.
	toyLogSuffix = ".log"
)

func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" {
		m.Run()
		return
	}
	toyLog(fmt.Sprint("pid ", os.Getpid()))
	options := providerserver.ServeOpts{Address: toySource, ProtocolVersion: 6}
	if os.Getenv(toyProtocolVariable) == "5" {
		options.ProtocolVersion = 5
	}
	must(providerserver.Serve(context.Background(), func() provider.Provider { return toyProvider{} }, options))
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func toyLog(line string) {
	file, err := os.OpenFile(os.Getenv(toyCloudVariable)+toyLogSuffix, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	must(err)
	defer file.Close()
	fmt.Fprintln(file, line)
}

// attrs is the state of an object. The keys "import_id" and "fault" steer the provider instead.
type attrs = map[string]any

// toyCloud holds objects by type.
type toyCloud map[string][]attrs

// The values of "fault".
const (
	failsList  = "list"
	failsRead  = "read"
	crashes    = "crash"
	hangs      = "hang"
	vanishes   = "vanish"
	onlyWarned = "warning"
)

type toyProvider struct{}

// toyRegion is the setting of this process. An object that has a "region" is seen only there.
var toyRegion string

func (toyProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "toy"
}

func (toyProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	text := providerschema.StringAttribute{Optional: true}
	resp.Schema.Attributes = map[string]providerschema.Attribute{
		"region":  text,
		"token":   text, // not marked as sensitive, as in many real providers
		"retries": providerschema.Int64Attribute{Optional: true},
		"zones":   providerschema.ListAttribute{Optional: true, ElementType: types.StringType},
		"labels":  providerschema.MapAttribute{Optional: true, ElementType: types.StringType},
	}
	resp.Schema.Blocks = map[string]providerschema.Block{"assume": providerschema.ListNestedBlock{
		NestedObject: providerschema.NestedBlockObject{Attributes: map[string]providerschema.Attribute{"role": text}},
	}}
}

func (toyProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	toyRegion = textOf(members(req.Config.Raw)["region"])
	var token types.String
	req.Config.GetAttribute(ctx, path.Root("token"), &token)
	if strings.HasPrefix(token.ValueString(), "expired") {
		resp.Diagnostics.AddError("Bad token", "The token "+token.String()+" has expired.")
	}
}

func (toyProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return toySearch{} }}
}

// toySearch returns the objects of a type as JSON.
type toySearch struct{}

func (toySearch) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "toy_search"
}

func (toySearch) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Attributes = map[string]dataschema.Attribute{
		"type": dataschema.StringAttribute{Required: true}, "json": dataschema.StringAttribute{Computed: true},
	}
}

func (toySearch) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	objects := toyKind{name: textOf(members(req.Config.Raw)["type"])}.objects()
	if len(objects) == 0 {
		resp.Diagnostics.AddError("Nothing found", "The search has no results.")
	}
	content, err := json.Marshal(objects)
	must(err)
	resp.State.SetAttribute(ctx, path.Root("json"), string(content))
}

func (toyProvider) Resources(context.Context) (all []func() resource.Resource) {
	for _, kind := range toyKinds() {
		all = append(all, func() resource.Resource { return kind })
	}
	return all
}

func (toyProvider) ListResources(context.Context) (all []func() list.ListResource) {
	for _, kind := range toyKinds() {
		if !kind.unlisted {
			all = append(all, func() list.ListResource { return kind })
		}
	}
	return all
}

func (k toyKind) objects() []attrs {
	content, err := os.ReadFile(os.Getenv(toyCloudVariable))
	must(err)
	var cloud toyCloud
	must(json.Unmarshal(content, &cloud))
	return slices.DeleteFunc(cloud[k.name], func(object attrs) bool { return object["region"] != nil && object["region"] != toyRegion })
}

func (k toyKind) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = k.name
}

func (k toyKind) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = k.schema
}

func (k toyKind) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{}
	for _, name := range k.identity {
		resp.IdentitySchema.Attributes[name] = identityschema.StringAttribute{RequiredForImport: true}
	}
}

func (k toyKind) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	if k.listedBy != "" {
		resp.Schema.Attributes = map[string]listschema.Attribute{k.listedBy: listschema.StringAttribute{Required: true}}
	}
}

func (k toyKind) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	stream.Results = func(push func(list.ListResult) bool) {
		for _, object := range k.objects() {
			if k.listedBy != "" && object[k.listedBy] != textOf(members(req.Config.Raw)[k.listedBy]) {
				continue
			}
			result := req.NewListResult(ctx)
			result.DisplayName, _ = object["name"].(string)
			switch object["fault"] {
			case failsList:
				result.Diagnostics.AddError("Access denied", "The second page is not yours to see.")
			case onlyWarned:
				result = list.ListResult{Diagnostics: diag.Diagnostics{diag.NewWarningDiagnostic("Left out", result.DisplayName+" is half made.")}}
			default:
				result.Identity.Raw = valueOf(object, result.Identity.Raw.Type())
			}
			if !push(result) {
				return
			}
		}
	}
}

// find takes an identity or a state, since OpenTofu sends no identities.
func (k toyKind) find(known tftypes.Value) attrs {
	objects, values := k.objects(), members(known)
	return objects[slices.IndexFunc(objects, func(object attrs) bool {
		return !slices.ContainsFunc(k.identity, func(name string) bool { return object[name] != textOf(values[name]) })
	})]
}

func (k toyKind) ImportState(_ context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	var found attrs
	if req.ID == "" {
		found = k.find(req.Identity.Raw)
	}
	for _, object := range k.objects() {
		if id, own := object["import_id"]; id == req.ID || !own && object["id"] == req.ID {
			found = object
		}
	}
	if found == nil {
		resp.Diagnostics.AddError("Unknown ID", "Nothing has the ID "+req.ID+".")
		return
	}
	resp.Identity.Raw = valueOf(found, resp.Identity.Raw.Type())
	stub := attrs{}
	for _, name := range k.identity {
		stub[name] = found[name]
	}
	resp.State.Raw = valueOf(stub, resp.State.Raw.Type())
}

func (k toyKind) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	switch object := k.find(req.State.Raw); object["fault"] {
	case failsRead:
		resp.Diagnostics.AddError("Throttled", "Slow down.")
	case crashes:
		panic("the toy broke")
	case hangs:
		toyLog("hangs")
		select {}
	case vanishes:
		resp.State.RemoveResource(ctx)
	default:
		resp.State.Raw = valueOf(object, req.State.Raw.Type())
		resp.Identity.Raw = valueOf(object, resp.Identity.Schema.Type().TerraformType(ctx))
	}
}

func (k toyKind) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if k.validate != nil {
		k.validate(members(req.Config.Raw), func(attribute, complaint string) {
			resp.Diagnostics.AddAttributeError(path.Root(attribute), "Invalid value", complaint)
		})
	}
}

func (k toyKind) ModifyPlan(_ context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	state, plan := members(req.State.Raw), members(req.Plan.Raw)
	for name, planned := range plan {
		if same := k.same[name]; !planned.IsKnown() || same != nil && same(state[name], planned) {
			plan[name] = state[name]
		}
	}
	if status := textOf(state["status"]); status == "stale" || status == "broken" {
		plan["status"] = tftypes.NewValue(tftypes.String, "fresh")
		if status == "broken" {
			resp.RequiresReplace.Append(path.Root("status"))
		}
	}
	resp.Plan.Raw = tftypes.NewValue(req.Plan.Raw.Type(), plan)
}

func (toyKind) Create(context.Context, resource.CreateRequest, *resource.CreateResponse) {
	panic("create")
}
func (toyKind) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {
	panic("update")
}
func (toyKind) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {
	panic("delete")
}

func valueOf(object attrs, as tftypes.Type) tftypes.Value {
	content, err := json.Marshal(object)
	must(err)
	value, err := tftypes.ValueFromJSONWithOpts(content, as, tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true})
	must(err)
	return value
}

func members(object tftypes.Value) (all map[string]tftypes.Value) {
	must(object.Copy().As(&all))
	return all
}

// textOf is empty for anything but a known string.
func textOf(value tftypes.Value) (text string) {
	if value.Type() != nil {
		_ = value.As(&text)
	}
	return text
}
