package provider

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/plan"
)

// The outputs of an instance. Each map of its state has a flat form too.
const (
	status        = "status"
	stateParams   = "state_params"
	stateOut      = "state_out"
	flat          = "_flat"
	vaultURL      = "vault_url"
	vaultUserPath = "vault_user_path"
	vaultFields   = "vault_fields"
	vaultSecrets  = "vault_secrets"
)

const unlessStored = "Null if the provider has `store_secrets = false`."

var instanceOutputs = attributes{
	status:             {computed: true, description: "The platform's word for the instance's status, such as `running` or `suspended`."},
	stateParams:        {kind: mapType, computed: true, description: "The parameters as the cloud has them, by API code. Objects and lists are JSON; secrets and free text are redacted."},
	stateParams + flat: {kind: mapType, computed: true, description: "The leaves of `state_params`, under keys such as `a.b` and `a[0].b`."},
	stateOut:           {kind: mapType, computed: true, description: "What the service reports, such as its addresses. Objects and lists are JSON; secrets are redacted."},
	stateOut + flat:    {kind: mapType, computed: true, description: "The leaves of `state_out`, under keys such as `a.b` and `a[0].b`."},
	vaultURL:           {computed: true, description: "Address of the vault that holds the instance's secrets."},
	vaultUserPath:      {computed: true, description: "Path of the instance's secrets in that vault."},
	vaultFields:        {kind: listType, computed: true, description: "Names of the instance's secrets."},
	vaultSecrets:       {kind: mapType, computed: true, sensitive: true, description: "The instance's secrets by name. " + unlessStored},
}

var endpointTypes = map[catalog.Kind]attributeType{catalog.Int: numberType, catalog.List: listType}

// outputAttributes are what the cloud reports of an instance or a subresource.
func outputAttributes(t *catalog.ResourceType) attributes {
	as := attributes{}
	for _, endpoint := range t.Endpoints {
		as[endpoint.Name] = attribute{kind: endpointTypes[endpoint.Kind], computed: true, description: endpoint.Description}
	}
	kind := t.Subresource
	if kind == nil {
		maps.Copy(as, instanceOutputs)
		return as
	}
	if kind.HasPassword {
		as[catalog.PasswordName] = attribute{computed: true, sensitive: true, description: "The password that the platform generated. " + unlessStored}
	}
	if kind.HasSecrets() {
		as[catalog.SecretsName] = attribute{kind: mapType, computed: true, sensitive: true, description: sentences(kind.Vault.Description, unlessStored)}
	}
	if kind.HasURI() {
		as[catalog.URIName] = attribute{computed: true, sensitive: true, description: sentences(kind.Login.Description, unlessStored)}
	}
	return as
}

// writeOutputs writes what the cloud reports. What it does not show, or what cannot be read, stays as the state has it.
func (r *resource) writeOutputs(ctx context.Context, s *session, state object, record *plan.Record, instance *plan.Instance, given catalog.Values, options lifecycle.Options) {
	if r.Kind != catalog.InstanceType && r.Kind != catalog.SubresourceType {
		return
	}
	if options.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, options.Timeout)
		defer cancel()
	}
	outputs, err := s.Outputs(ctx, record, instance, given, s.storeSecrets)
	if err != nil {
		options.Warn(plan.Warningf("Secrets could not be read", "The secrets of %s keep their last values until a refresh succeeds.\n\n%v", record.Describe(), err))
	}
	for _, endpoint := range r.Endpoints {
		switch texts, shown := outputs.Endpoints[endpoint.Name]; {
		case !shown && (instance.Out == nil || instance.Phase != plan.Running):
		case !shown:
			state.setNull(endpoint.Name)
		case endpoint.Kind == catalog.List:
			state.setList(endpoint.Name, texts)
		case endpoint.Kind == catalog.Int:
			state.set(endpoint.Name, numberValue(texts[0]))
		default:
			state.put(endpoint.Name, texts[0])
		}
	}
	if r.Kind == catalog.SubresourceType {
		r.writeCredentials(s, state, record, outputs, err == nil, options)
		return
	}
	writeState(state, stateParams, instance.Params != nil, outputs.Params)
	writeState(state, stateOut, instance.Out != nil, outputs.Out)
	state.put(status, instance.Status)
	vaultShown := instance.Vault.Fields != nil || instance.Out != nil || state.get(vaultFields).IsNull()
	if vaultShown {
		state.setText(vaultURL, instance.Vault.URL)
		state.setText(vaultUserPath, instance.Vault.UserPath)
		state.setList(vaultFields, instance.Vault.Fields)
	}
	if !s.storeSecrets {
		state.setNull(vaultSecrets)
	} else if err == nil && vaultShown {
		state.setTexts(vaultSecrets, outputs.Secrets)
	}
}

func (r *resource) writeCredentials(s *session, state object, record *plan.Record, outputs lifecycle.Outputs, wereRead bool, options lifecycle.Options) {
	passwords := slices.Clone(record.Generated)
	if r.Subresource.HasPassword {
		passwords = append(passwords, catalog.PasswordName)
	}
	if !s.storeSecrets {
		for _, name := range append(passwords, catalog.SecretsName, catalog.URIName) {
			state.setNull(name)
		}
		return
	}
	if outputs.Secrets != nil {
		state.setTexts(catalog.SecretsName, outputs.Secrets)
		if outputs.URI != "" || len(record.WriteOnly) > 0 {
			state.setText(catalog.URIName, outputs.URI)
		}
	}
	for _, name := range passwords {
		// One that we generated is a parameter, and so changes only through a plan.
		switch password := outputs.Secrets[catalog.PasswordName]; {
		case password != "" && (r.Subresource.HasPassword || state.get(name).IsNull()):
			state.setText(name, password)
		case wereRead && state.has(name) && state.get(name).IsNull():
			options.Warn(plan.Warningf("Password is not in the vault", "The vault holds no password for %s, so %s is null.", record.Describe(), name).
				Then("Look for it in the web console."))
		}
	}
}

func writeState(state object, name string, shown bool, document map[string]any) {
	if !shown && !state.get(name).IsNull() {
		return
	}
	top, leaves := map[string]string{}, map[string]string{}
	for key, value := range document {
		top[key] = strings.TrimSpace(catalog.Text(value))
		flatten(key, value, leaves)
	}
	state.setTexts(name, top)
	state.setTexts(name+flat, leaves)
}

func flatten(key string, value any, into map[string]string) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			flatten(key+"."+name, member, into)
		}
	case []any:
		for i, item := range value {
			flatten(fmt.Sprintf("%s[%d]", key, i), item, into)
		}
	default:
		into[key] = strings.TrimSpace(catalog.Text(value))
	}
}

// outputs marks as unknown those that the plan may change.
func (d *display) outputs() {
	if len(d.Steps) == 0 && !d.inPlace {
		return
	}
	for _, endpoint := range d.Endpoints {
		if d.Moves(endpoint.MovesWith) || d.Runs(catalog.Resume) && d.prior.get(endpoint.Name).IsNull() {
			d.planned.setUnknown(endpoint.Name)
		}
	}
	if d.inPlace {
		d.planned.setUnknown(idAttribute)
	}
	switch {
	case d.Kind == catalog.SubresourceType:
		d.credentials()
	case d.Kind != catalog.InstanceType:
	case d.OnlyResizes():
		for _, path := range d.Changed {
			code, _, _ := strings.Cut(path, ".")
			d.unknownElement(stateParams, code)
			d.unknownElement(stateParams+flat, path)
		}
	default:
		for name := range instanceOutputs {
			d.planned.setUnknown(name)
		}
	}
}

func (d *display) credentials() {
	sources := []string{d.Subresource.Login.Database}
	for _, param := range d.Params {
		if param.Generate {
			sources = append(sources, param.Path)
		}
	}
	if d.Moves(sources) {
		d.planned.setUnknown(catalog.SecretsName)
		d.planned.setUnknown(catalog.URIName)
	}
	if d.inPlace && d.Subresource.HasPassword {
		d.planned.setUnknown(catalog.PasswordName)
	}
}

// unknownElement marks one element of a map or, if it is not there yet, the whole.
func (d *display) unknownElement(name, key string) {
	elements := maps.Clone(elementsOf(d.planned.get(name)))
	if _, there := elements[key]; !there {
		d.planned.setUnknown(name)
		return
	}
	elements[key] = tftypes.NewValue(tftypes.String, tftypes.UnknownValue)
	d.planned.put(name, elements)
}
