package nubes

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/tosca/value"
)

// outputs are the node's attributes, with nil for one that the cloud does not show.
// If the vault cannot be read, those that come from it are left out, and so keep their values.
func (t *task) outputs(ctx context.Context, owned *plan.Record, instance *plan.Instance) map[string]any {
	kind := owned.Type
	read, err := t.Outputs(ctx, owned, instance, t.desired.Values.Texts(), true)
	if err != nil {
		t.job.Warn("the secrets could not be read: " + explained(err).Error())
	}
	outputs, secrets := map[string]any{"id": owned.UID}, map[string]any{}
	for _, endpoint := range kind.Endpoints {
		outputs[endpoint.Name] = endpointValue(endpoint, read.Endpoints[endpoint.Name])
	}
	for field, secret := range read.Secrets {
		secrets[field] = secret
		for _, text := range cloud.SecretsIn(field, secret) {
			t.job.Hide(text)
		}
	}
	fromVault := map[string]any{}
	switch kind.Kind {
	case catalog.InstanceType:
		out := map[string]any{}
		maps.Copy(out, read.Out)
		outputs["status"], outputs["state_out"], fromVault["vault_secrets"] = instance.Status, out, secrets
	case catalog.SubresourceType:
		outputs["id"] = kind.Subresource.ID(owned.UID, owned.Resolved())
		if kind.Subresource.HasPassword {
			fromVault[catalog.PasswordName] = secrets[catalog.PasswordName]
		}
		if kind.Subresource.HasSecrets() {
			fromVault[catalog.SecretsName] = secrets
		}
		if kind.Subresource.HasURI() {
			fromVault[catalog.URIName] = textOrNil(read.URI)
			t.job.Hide(fromVault[catalog.URIName])
		}
	}
	if err == nil {
		maps.Copy(outputs, fromVault)
	}
	for _, param := range kind.Params {
		if kind.Kind == catalog.SubresourceType && (param.Generate || param.Output) && outputs[param.Name] == nil {
			outputs[param.Name] = textOrNil(owned.Values[param.Path].Text)
			if param.Generate {
				t.job.Hide(outputs[param.Name])
			}
		}
	}
	return outputs
}

func textOrNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// endpointValue leaves a number as text, which becomes the type of its attribute.
func endpointValue(endpoint *catalog.Endpoint, texts []string) any {
	if texts == nil {
		return nil
	}
	if endpoint.Kind != catalog.List {
		return texts[0]
	}
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items
}

// digests stand for the outputs whose change dependents must hear of. The status is not among them, nor are the
// lists and maps within a map: they hold what other nodes add to an instance, such as its users.
func digests(outputs map[string]any) map[string]string {
	all := map[string]string{}
	for name, output := range outputs {
		if members, isMap := output.(map[string]any); isMap {
			members = maps.Clone(members)
			maps.DeleteFunc(members, func(_ string, member any) bool {
				switch catalog.Open(member).(type) {
				case nil, map[string]any, []any:
					return true
				}
				return false
			})
			output = members
		}
		all[name] = fmt.Sprintf("%x", sha256.Sum256([]byte(value.JSON(output))))
	}
	delete(all, "status")
	return all
}

// moved names the outputs that are not as they were last returned.
func (r *record) moved(outputs map[string]any) (names []string) {
	now := digests(outputs)
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if was, known := r.Outputs[name]; known && was != now[name] {
			names = append(names, name)
		}
	}
	return names
}
