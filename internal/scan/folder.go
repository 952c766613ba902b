package scan

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/values"
	"terraform.local/nubes/internal/textfile"
	"terraform.local/nubes/internal/tfcli"
	"terraform.local/nubes/internal/tffile"
)

// folder is what the configuration of --into declares.
type folder struct {
	// taken is as in emit.Module.
	taken map[string]bool
	// sources are the addresses of the required providers, and versions the locked ones, both by the provider's name.
	sources, versions map[string]string
	// providers holds the body of each provider block, by its address.
	providers map[string]hcl.Body
	// imports maps the type and the ID of each import block to its address.
	imports   map[[2]string]string
	variables map[string]cty.Value
	// hasBackend says that its state may be somewhere else.
	hasBackend bool
}

// openFolder reads the code and the state of the folder that the scan adds to.
func (s *scanner) openFolder(ctx context.Context) (err error) {
	if s.folder, err = readFolder(s.Out); err != nil {
		return fmt.Errorf("--into: %w", err)
	}
	if err := s.pullState(ctx, s.managed); err != nil {
		return fmt.Errorf("--into %w", err)
	}
	return nil
}

// pullState adds the state of the output folder, wherever its backend keeps it. The scan then keeps to that folder's CLI.
func (s *scanner) pullState(ctx context.Context, to *managed) error {
	clis := []string{tfcli.Terraform, tfcli.OpenTofu}
	// Neither CLI works with the providers that the other has installed.
	if tffile.ReadLock(s.Out).ByTofu {
		clis = []string{tfcli.OpenTofu, tfcli.Terraform}
	}
	cli, err := tfcli.Find(s.CLI, "--cli", clis...)
	if err != nil {
		return err
	}
	s.CLI = string(cli)
	state, err := cli.PullState(ctx, s.Out)
	if err != nil {
		return fmt.Errorf("needs the state of %s; run init there first, with the same CLI: %w", s.Out, err)
	}
	if len(bytes.TrimSpace(state)) == 0 {
		return nil
	}
	resources, err := tffile.ParseState("the state of "+s.Out, state)
	to.add(resources, true)
	return err
}

func readFolder(dir string) (*folder, error) {
	f := &folder{
		taken: map[string]bool{}, sources: map[string]string{}, versions: map[string]string{},
		providers: map[string]hcl.Body{}, imports: map[[2]string]string{}, variables: map[string]cty.Value{},
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var code, valueFiles []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case tffile.IsCode(name) && !entry.IsDir():
			code = append(code, name)
		case strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".auto.tfvars"):
			valueFiles = append(valueFiles, name)
		}
	}
	if len(code) == 0 {
		return nil, fmt.Errorf("%s holds no configuration; start one with --out", dir)
	}
	for _, name := range code {
		body, err := parseHCL(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		f.add(body)
	}
	f.readValues(dir, append([]string{"terraform.tfvars", "terraform.tfvars.json"}, valueFiles...))
	for address, version := range tffile.ReadLock(dir).Versions {
		f.versions[path.Base(address)] = version
	}
	return f, nil
}

func parseHCL(path string) (hcl.Body, error) {
	const maxMiB = 64
	text, err := textfile.Read(path, maxMiB)
	if err != nil {
		return nil, err
	}
	return tffile.Parse(path, text)
}

func (f *folder) add(file hcl.Body) {
	for _, block := range tffile.Blocks(file, "resource", "type", "name") {
		f.taken[strings.Join(block.Labels, ".")] = true
	}
	for _, block := range tffile.Blocks(file, "variable", "name") {
		f.taken["var."+block.Labels[0]] = true
		if given := tffile.Attribute(block.Body, "default"); given != nil {
			f.variables[block.Labels[0]] = tffile.Constant(given.Expr)
		}
	}
	for _, block := range tffile.Blocks(file, "provider", "name") {
		address := strings.TrimSuffix(block.Labels[0]+"."+tffile.TextOf(tffile.Attribute(block.Body, "alias")), ".")
		f.taken["provider."+address], f.providers[address] = true, block.Body
	}
	// No resource may be declared at an address that another has left.
	for _, block := range slices.Concat(tffile.Blocks(file, "moved"), tffile.Blocks(file, "removed")) {
		f.taken[addressIn(block.Body, "from")] = true
	}
	for _, block := range tffile.Blocks(file, "import") {
		to, id := addressIn(block.Body, "to"), tffile.Attribute(block.Body, "id")
		if typeName, name, _ := strings.Cut(to, "."); name != "" && id != nil {
			f.imports[[2]string{typeName, values.Text(tffile.Constant(id.Expr))}] = to
		}
	}
	for _, block := range tffile.Blocks(file, "terraform") {
		f.hasBackend = f.hasBackend || len(tffile.Blocks(block.Body, "backend", "type"))+len(tffile.Blocks(block.Body, "cloud")) > 0
	}
	required := tffile.RequiredProviders(file)
	f.taken["required"] = f.taken["required"] || required != nil
	for name, source := range required {
		f.taken["required."+name] = true
		if source != "" {
			f.sources[path.Base(source)] = source
		}
	}
}

// readValues sets the variables as a plan without flags would.
func (f *folder) readValues(dir string, files []string) {
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "TF_VAR_") {
			f.variables[strings.TrimPrefix(name, "TF_VAR_")] = cty.StringVal(value)
		}
	}
	for _, name := range files {
		if body, err := parseHCL(filepath.Join(dir, name)); err == nil {
			all, _ := body.JustAttributes()
			for name, set := range all {
				f.variables[name], _ = set.Expr.Value(nil)
			}
		}
	}
}

// addressIn returns an attribute that is a plain TYPE.NAME, or nothing.
func addressIn(body hcl.Body, name string) string {
	if set := tffile.Attribute(body, name); set != nil {
		if steps, _ := hcl.AbsTraversalForExpr(set.Expr); len(steps) == 2 {
			if step, ok := steps[1].(hcl.TraverseAttr); ok {
				return steps.RootName() + "." + step.Name
			}
		}
	}
	return ""
}
