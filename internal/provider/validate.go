package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/provider/keycheck"
)

const invalidValue = "Invalid value"

func (p *Provider) ValidateResourceConfig(_ context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	var diags diagnostics
	if r := p.resource(req.TypeName, &diags); r != nil {
		p.findMisspeltKeys(req.TypeName, &diags)
		config := diags.decode(r.schema(), req.Config)
		r.validate(config, &diags)
		if r.Kind == catalog.SubresourceType || r.Kind == catalog.OperationType {
			checkUUID(config, r.Parent, &diags)
		}
		for _, f := range r.fields {
			if isSet(config.get(f.writeOnly)) && (req.ClientCapabilities == nil || !req.ClientCapabilities.WriteOnlyAttributesAllowed) {
				diags.addError("Write-only attributes are not supported", f.writeOnly+" needs version 1.11 or later of the CLI. Upgrade, or set "+f.label()+".", nil)
			}
		}
	}
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: diags}, nil
}

// findMisspeltKeys reads the configuration's files once, before the provider is configured. That happens in validate, plan
// and test, and never when a saved plan is applied, whose files may have changed since.
func (p *Provider) findMisspeltKeys(typeName string, diags *diagnostics) {
	if p.session.Load() != nil {
		return
	}
	p.checkKeys.Do(func() {
		o, _ := p.offer() // the caller has found its type there
		p.misspelt = keycheck.Check(".", o.catalog)
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	// The CLI shows the block that is being validated, and tells only its type.
	p.misspelt = slices.DeleteFunc(p.misspelt, func(finding keycheck.Finding) bool {
		isOwn := strings.Contains("."+finding.Address, "."+typeName+".")
		if isOwn {
			diags.addError("Unknown key", finding.String(), nil)
		}
		return isOwn
	})
}

// validate reports what can be seen without the cloud. It never quotes a value, which may be a secret.
func (r *resource) validate(config object, diags *diagnostics) {
	checkDuration(config.text(operationTimeout), diags, operationTimeout)
	for step, limit := range config.texts(timeoutsBlock) {
		checkDuration(limit, diags, timeoutsBlock, step)
	}
	if config.flagOr(keepOnDestroy, false) && config.flagOr(deleteOnDestroy, false) {
		diags.addError("Conflicting flags", "keep_on_destroy and delete_on_destroy cannot both be true. Remove one.", at(deleteOnDestroy))
	}
	checkNotBlank(config, diags, resourceName, r.Parent, operationAttribute)
	for _, f := range r.fields {
		r.validateField(f, config, diags)
	}
	if r.Kind == catalog.SettingType {
		checkNotBlank(config, diags, r.Params[0].Name)
	}
	for _, part := range r.Key {
		if value := (field{Param: part}).read(config.get(part.Name)); value.IsKnown() && part.Repeated && len(part.Items(value.Text)) == 0 && !diags.hasError() {
			diags.addError(invalidValue, part.Name+" must have at least one item.", at(part.Name))
		}
		checkNotBlank(config, diags, part.Name)
	}
}

func (r *resource) validateField(f field, config object, diags *diagnostics) {
	value, label := f.in(config), f.label()
	switch {
	// A variable is unknown during validation, and may turn out null.
	case isSet(value) && !config.get(f.writeOnly).IsKnown():
	case f.isWriteOnly(config) && isSet(value):
		diags.addError("Conflicting attributes", fmt.Sprintf("Set either %s or %s, not both.", label, f.writeOnly), nil)
	case f.isWriteOnly(config):
		value, label = config.get(f.writeOnly), f.writeOnly
	case !config.has(f.writeOnly):
	case f.Required && value.IsNull():
		diags.addError("Missing required argument", fmt.Sprintf("Set %s, or %s to keep it out of state.", label, f.writeOnly), nil)
	case isSet(config.get(f.version)):
		diags.addError("Version without a value", fmt.Sprintf("Set %s too, or remove %s.", f.writeOnly, f.version), at(f.version))
	}
	given := f.read(value)
	if !given.IsKnown() {
		return
	}
	if problem := f.Check(given.Text); problem != nil && problem.Doubtful {
		diags.addWarning("Value may be refused", label+" "+problem.Reason+".", r.locate(f.Path))
	} else if problem != nil {
		diags.addError(invalidValue, label+" "+problem.Reason+".", r.locate(f.Path))
	}
}

func checkDuration(text string, diags *diagnostics, path ...string) {
	if text == "" {
		return
	}
	if length, err := time.ParseDuration(text); err != nil || length <= 0 {
		diags.addError("Invalid duration", path[len(path)-1]+` must be a positive duration with a unit, such as "90s", "20m" or "1h30m".`, at(path...))
	}
}

func checkNotBlank(config object, diags *diagnostics, names ...string) {
	for _, name := range names {
		if text, set := textOf(config.get(name)); set && strings.TrimSpace(text) == "" {
			diags.addError(invalidValue, name+" must not be empty.", at(name))
		}
	}
}

func checkUUID(config object, name string, diags *diagnostics) {
	if text, set := textOf(config.get(name)); set && !catalog.IsUUID(text) {
		diags.addError(invalidValue, name+" must be the UUID of an instance. Refer to the id of its resource or data source.", at(name))
	}
}
