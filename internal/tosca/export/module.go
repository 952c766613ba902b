package export

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan"
	"terraform.local/nubes/internal/scan/values"
	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/tosca/runner"
)

const stateVersion = 4

// state is what a Terraform state says of the objects in it.
type state struct {
	Version   int
	Resources []resource
}

type resource struct {
	Module, Mode, Type, Name, Provider string
	Instances                          []instance
}

type instance struct {
	Index      json.RawMessage `json:"index_key"`
	Attributes json.RawMessage
	// Sensitive holds paths. The value of a step is a name, or an index with its type.
	Sensitive [][]struct{ Value json.RawMessage } `json:"sensitive_attributes"`
}

// onlyInState are the types that stand for no object of a cloud.
var onlyInState = []string{"terraform_data", "null_resource"}

// providerAddress matches module.NAME.provider["SOURCE"].ALIAS, whose first and last parts are optional.
var providerAddress = regexp.MustCompile(`^(.*?)\.?provider\["(.+)"\]\.?(.*)$`)

func (e *exporter) addModule(ctx context.Context, job runner.Job) error {
	stored, err := runner.OpenStored(ctx, job, e.cli)
	if stored == nil {
		return err
	}
	defer stored.Close()
	var s state
	if len(bytes.TrimSpace(stored.State)) == 0 {
		return nil
	} else if err := json.Unmarshal(stored.State, &s); err != nil || s.Version != stateVersion {
		return errors.New("the state of its module is encrypted, damaged or of an unknown format")
	}
	code, err := readCode(stored.Dir)
	if err != nil {
		return err
	}
	providers := map[string]provider{}
	for _, r := range s.Resources {
		switch {
		case r.Mode != "managed" || len(r.Instances) == 0:
			continue
		case code.provisioned[r.address()]:
			e.notCarried(job.Node, "what the provisioners of "+r.address()+" did")
		}
		if slices.Contains(onlyInState, r.Type) {
			continue
		}
		if _, known := providers[r.Provider]; !known {
			if providers[r.Provider], err = e.providerOf(ctx, r, code, stored); err != nil {
				return err
			}
		}
		if err := e.addResource(job.Node, r, providers[r.Provider]); err != nil {
			return fmt.Errorf("%s in the state of its module: %w", r.address(), err)
		}
	}
	return nil
}

func (r resource) address() string { return strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".") }

func (e *exporter) providerOf(ctx context.Context, r resource, code *code, stored *runner.StoredModule) (provider, error) {
	parts := providerAddress.FindStringSubmatch(r.Provider)
	if parts == nil {
		return provider{}, fmt.Errorf("the state of its module names the provider %q, which is no address", r.Provider)
	}
	module, address, alias := parts[1], parts[2], parts[3]
	if module != "" {
		return provider{}, fmt.Errorf("%s configures a provider of its own; move that block to the root module, and deploy again", module)
	}
	local, source := code.requirement(address)
	p := provider{source: source, alias: alias, version: code.versions[address]}
	var err error
	p.settings, err = code.settings(ctx, stored, local, alias, e.Settings[p.name()])
	return p, err
}

func (e *exporter) addResource(node string, r resource, p provider) error {
	for _, i := range r.Instances {
		attributes, err := decode(i.Attributes)
		if err != nil {
			return err
		}
		for _, text := range i.secrets(attributes) {
			if len(text) >= secret.MinLength {
				e.secrets[text] = true
			}
		}
		// By custom, "this" is the name of a module's only resource of a type.
		words := slices.DeleteFunc(strings.Split(r.Module+"."+r.Name, "."), func(word string) bool { return word == "module" || word == "this" })
		e.objects = append(e.objects, &object{
			Known: scan.Known{Type: r.Type, Stored: attributes}, node: node, name: strings.Join(append(words, string(i.Index)), " "), provider: p,
		})
	}
	return nil
}

// secrets returns the texts that the module has marked sensitive.
func (i instance) secrets(attributes cty.Value) (texts []string) {
	for _, steps := range i.Sensitive {
		var path []string
		for _, step := range steps {
			var index struct{ Value json.RawMessage }
			_ = json.Unmarshal(step.Value, &index) // a name is no object
			path = append(path, strings.Trim(cmp.Or(string(index.Value), string(step.Value)), `"`))
		}
		for _, v := range values.At(attributes, strings.Join(path, ".")) {
			texts = append(texts, values.Strings(v)...)
		}
	}
	return texts
}
