package lifecycle

import (
	"context"
	"maps"
	"slices"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/plan"
)

// Outputs is what the cloud reports of an object.
type Outputs struct {
	// Params and Out are an instance's state, with no secret and no free text.
	Params, Out map[string]any
	// Endpoints holds, by name, those that the cloud shows. Any but a list has one text.
	Endpoints map[string][]string
	// Secrets is an instance's vault, or a subresource's entry in its parent's. It is nil if there is none, or it was not read.
	// A field into which the platform copies what the user gave is left out, since that may be write-only.
	Secrets map[string]string
	// URI is a user's address with its password, or empty.
	URI string
}

// Outputs reads what there is to report of a record, from its instance. The error is that of the vault, and the rest is then valid.
// Given holds values that the record lacks and that must stay hidden all the same.
func (e *Engine) Outputs(ctx context.Context, record *plan.Record, instance *plan.Instance, given catalog.Values, withSecrets bool) (outputs Outputs, err error) {
	t, values := record.Type, record.Resolved()
	var parent catalog.Values
	if t.Kind == catalog.InstanceType && len(t.Endpoints) > 0 {
		maps.Copy(values, instance.Values())
	} else if t.Kind == catalog.SubresourceType {
		parent = instance.Values()
	}
	outputs.Endpoints = map[string][]string{}
	for _, endpoint := range t.Endpoints {
		if texts, known := endpoint.Read(instance.Out, parent, values); known {
			outputs.Endpoints[endpoint.Name] = texts
		}
	}
	if t.Kind == catalog.SubresourceType && t.Subresource.HasSecrets() && withSecrets {
		outputs.Secrets, err = e.Entry(ctx, t.Subresource, instance, values)
		if len(record.WriteOnly) > 0 {
			delete(outputs.Secrets, catalog.PasswordName)
		}
		outputs.URI = t.Subresource.URI(instance.Out, parent, values, outputs.Secrets[catalog.PasswordName])
	}
	if t.Kind != catalog.InstanceType {
		return outputs, err
	}
	hide := &concealer{}
	if withSecrets {
		outputs.Secrets, err = e.Secrets(ctx, instance)
	}
	for field, secret := range outputs.Secrets {
		hide.known.Add(cloud.SecretsIn(field, secret)...)
	}
	maps.DeleteFunc(outputs.Secrets, func(field, _ string) bool { return holdsUsersText(t.Service, field) })
	secrets := slices.DeleteFunc(t.Params.Leaves(), func(leaf *catalog.Param) bool { return leaf.FreeText && !leaf.Sensitive() })
	hide.known.Add(secrets.Secrets(values)...)
	hide.known.Add(secrets.Secrets(given)...)
	outputs.Params, _ = hide.document("", instance.Params, t.Service.Params).(map[string]any)
	outputs.Out, _ = hide.document("", instance.Out, nil).(map[string]any)
	return outputs, err
}

func holdsUsersText(service *catalog.Service, field string) bool {
	return slices.ContainsFunc(service.ResourceTypes(), func(t *catalog.ResourceType) bool {
		return slices.ContainsFunc(t.Params.Leaves(), func(leaf *catalog.Param) bool { return leaf.InVault == field })
	})
}
