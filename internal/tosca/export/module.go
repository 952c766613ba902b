package export

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan"
	"terraform.local/nubes/internal/scan/values"
	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/tffile"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// onlyInState are the types that stand for no object of a cloud.
var onlyInState = []string{"terraform_data", "null_resource"}

func (e *exporter) addModule(ctx context.Context, job runner.Job) error {
	stored, err := runner.OpenStored(ctx, job, e.cli)
	if stored == nil {
		return err
	}
	defer stored.Close()
	if len(bytes.TrimSpace(stored.State)) == 0 {
		return nil
	}
	resources, err := tffile.ParseState("", stored.State)
	if err != nil {
		return errors.New("the state of its module is encrypted, damaged or of an unknown format")
	}
	modules, err := readModules(stored)
	if err != nil {
		return err
	}
	providers := map[string]provider{}
	for _, r := range resources {
		if len(r.Instances) == 0 {
			continue
		}
		own := cmp.Or(modules[r.ModuleKey()], &code{})
		if own.provisioned[r.Type+"."+r.Name] {
			e.notCarried(job.Node, "what the provisioners of "+r.Address()+" did")
		}
		if slices.Contains(onlyInState, r.Type) {
			continue
		}
		if _, known := providers[r.Provider]; !known {
			if providers[r.Provider], err = e.providerOf(ctx, r, modules[""], stored); err != nil {
				return err
			}
		}
		if err := e.addResource(job.Node, r, providers[r.Provider], own.protected[r.Type+"."+r.Name]); err != nil {
			return fmt.Errorf("%s in the state of its module: %w", r.Address(), err)
		}
	}
	return nil
}

// readModules returns the code of the root module under "", and that of each other under the dotted name of its call.
func readModules(stored *runner.StoredModule) (map[string]*code, error) {
	lock, dirs, modules := tffile.ReadLock(stored.Dir), stored.ChildDirs(), map[string]*code{}
	dirs[""] = stored.Dir
	for key, dir := range dirs {
		var err error
		// A later plan may have called a module that the applied one does not have.
		if modules[key], err = readCode(dir, lock); err != nil && (key == "" || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
	}
	return modules, nil
}

func (e *exporter) providerOf(ctx context.Context, r tffile.Resource, root *code, stored *runner.StoredModule) (provider, error) {
	config := r.ProviderConfig()
	if config.Source == "" {
		return provider{}, fmt.Errorf("the state of its module names the provider %q, which is no address", r.Provider)
	}
	if config.Module != "" {
		return provider{}, fmt.Errorf("%s configures a provider of its own; move that block to the root module, and deploy again", config.Module)
	}
	local, source := root.requirement(config.Source)
	p := provider{source: source, alias: config.Alias}
	p.version, _ = version.NewVersion(root.versions[config.Source]) // nil if none is locked
	var err error
	p.settings, err = root.settings(ctx, stored, local, config.Alias, e.Settings[p.name()])
	return p, err
}

func (e *exporter) addResource(node string, r tffile.Resource, p provider, protected bool) error {
	for _, i := range r.Instances {
		attributes, err := decode([]byte(value.JSON(i.Attributes)))
		if err != nil {
			return err
		}
		for _, text := range secretsOf(i, attributes) {
			if len(text) >= secret.MinLength {
				e.secrets[text] = true
			}
		}
		// By custom, "this" is the name of a module's only resource of a type.
		words := slices.DeleteFunc(strings.Split(r.Module+"."+r.Name, "."), func(word string) bool { return word == "module" || word == "this" })
		e.objects = append(e.objects, &object{
			Known: scan.Known{Type: r.Type, Stored: attributes, Protected: protected}, node: node, name: strings.Join(append(words, string(i.Index)), " "), provider: p,
		})
	}
	return nil
}

// secretsOf returns the texts that the module has marked sensitive.
func secretsOf(i tffile.Instance, attributes cty.Value) (texts []string) {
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
