package provider

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

const vaultSecrets = "vault_secrets"

var outputAttributes = attributes{
	"status":            {computed: true, description: "The platform's word for the instance's status, such as `running` or `suspended`."},
	"state_params":      {kind: mapType, computed: true, description: "The parameters as the cloud has them, by API code. Objects and lists are JSON; secrets are redacted."},
	"state_params_flat": {kind: mapType, computed: true, description: "The leaves of `state_params`, under keys such as `a.b` and `a[0].b`."},
	"state_out":         {kind: mapType, computed: true, description: "What the service reports, such as its addresses. Objects and lists are JSON; secrets are redacted."},
	"state_out_flat":    {kind: mapType, computed: true, description: "The leaves of `state_out`, under keys such as `a.b` and `a[0].b`."},
	"vault_url":         {computed: true, description: "Address of the vault that holds the instance's secrets."},
	"vault_user_path":   {computed: true, description: "Path of the instance's secrets in that vault."},
	"vault_fields":      {kind: listType, computed: true, description: "Names of the instance's secrets."},
	vaultSecrets:        {kind: mapType, computed: true, sensitive: true, description: "The instance's secrets by name. Null if the provider has `store_secrets = false`."},
}

var outputNames = slices.Sorted(maps.Keys(outputAttributes))

// setOutputs writes all that an instance reports. If the vault cannot be read, the secrets that state has stay.
func (s *session) setOutputs(ctx context.Context, state object, service *catalog.Service, instance *deck.Instance, given catalog.Values, diags *diag.Diagnostics) {
	if !s.storeSecrets {
		state.setNull(vaultSecrets)
	} else if secrets, err := s.Secrets(ctx, instance); err != nil {
		diags.AddWarning("Secrets could not be read", fmt.Sprintf("vault_secrets keeps its last value until a refresh succeeds.\n\n%v", err))
	} else {
		state.setTexts(vaultSecrets, secrets)
	}
	hide := &concealer{}
	hide.known.Add(service.Params.Secrets(given)...)
	for name, secret := range state.texts(vaultSecrets) {
		hide.known.Add(s.SecretsIn(name, secret)...)
	}
	params, _ := hide.document("", instance.Params, service.Params).(map[string]any)
	out, _ := hide.document("", instance.Out, nil).(map[string]any)
	for name, document := range map[string]map[string]any{"state_params": params, "state_out": out} {
		top, flat := map[string]string{}, map[string]string{}
		for key, value := range document {
			top[key] = strings.TrimSpace(catalog.Text(value))
			flatten(key, value, flat)
		}
		state.setTexts(name, top)
		state.setTexts(name+"_flat", flat)
	}
	state.put("status", instance.Status)
	state.setText("vault_url", instance.Vault.URL)
	state.setText("vault_user_path", instance.Vault.UserPath)
	state.setList("vault_fields", instance.Vault.Fields)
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
