package scan

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/values"
	"terraform.local/nubes/internal/tfcli"
)

const lockFile = ".terraform.lock.hcl"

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

var (
	codeFile   = regexp.MustCompile(`^[^.].*\.(tf|tofu)(\.json)?$`)
	codeSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "terraform"}, {Type: "import"}, {Type: "moved"}, {Type: "removed"}, {Type: "resource", LabelNames: []string{"type", "name"}},
		{Type: "variable", LabelNames: []string{"name"}}, {Type: "provider", LabelNames: []string{"name"}},
	}}
	terraformSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "required_providers"}, {Type: "backend", LabelNames: []string{"type"}}, {Type: "cloud"},
	}}
)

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
	if lock, _ := readText(filepath.Join(s.Out, lockFile), maxCodeMiB); bytes.Contains(lock, []byte("tofu")) {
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
	return to.add(bytes.NewReader(state), "the state of "+s.Out, true)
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
		case codeFile.MatchString(name) && !entry.IsDir():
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
		content, _, _ := body.PartialContent(codeSchema)
		for _, block := range content.Blocks {
			f.add(block)
		}
	}
	f.readValues(dir, append([]string{"terraform.tfvars", "terraform.tfvars.json"}, valueFiles...))
	if lock, err := parseHCL(filepath.Join(dir, lockFile)); err == nil {
		content, _, _ := lock.PartialContent(codeSchema)
		for _, block := range content.Blocks.OfType("provider") {
			f.versions[path.Base(block.Labels[0])] = values.Text(literal(block.Body, "version"))
		}
	}
	return f, nil
}

func parseHCL(path string) (hcl.Body, error) {
	content, err := readText(path, maxCodeMiB)
	if err != nil {
		return nil, err
	}
	file, diags := hclsyntax.ParseConfig(content, path, hcl.InitialPos)
	if strings.HasSuffix(path, ".json") {
		file, diags = hcljson.Parse(content, path)
	}
	if diags.HasErrors() {
		return nil, diags
	}
	return file.Body, nil
}

func (f *folder) add(block *hcl.Block) {
	switch block.Type {
	case "resource":
		f.taken[strings.Join(block.Labels, ".")] = true
	case "variable":
		f.taken["var."+block.Labels[0]] = true
		if attribute(block.Body, "default") != nil {
			f.variables[block.Labels[0]] = literal(block.Body, "default")
		}
	case "provider":
		address := strings.TrimSuffix(block.Labels[0]+"."+values.Text(literal(block.Body, "alias")), ".")
		f.taken["provider."+address], f.providers[address] = true, block.Body
	case "moved", "removed":
		// No resource may be declared at an address that another has left.
		f.taken[addressIn(block.Body, "from")] = true
	case "import":
		to := addressIn(block.Body, "to")
		if typeName, name, _ := strings.Cut(to, "."); name != "" {
			f.imports[[2]string{typeName, values.Text(literal(block.Body, "id"))}] = to
		}
	case "terraform":
		content, _, _ := block.Body.PartialContent(terraformSchema)
		f.hasBackend = f.hasBackend || len(content.Blocks.OfType("backend"))+len(content.Blocks.OfType("cloud")) > 0
		for _, required := range content.Blocks.OfType("required_providers") {
			f.taken["required"] = true
			entries, _ := required.Body.JustAttributes()
			for name, entry := range entries {
				f.require(name, entry.Expr)
			}
		}
	}
}

func (f *folder) require(name string, requirement hcl.Expression) {
	f.taken["required."+name] = true
	members, _ := hcl.ExprMap(requirement)
	for _, member := range members {
		key, _ := member.Key.Value(nil)
		if source, _ := member.Value.Value(nil); values.Text(key) == "source" {
			f.sources[path.Base(values.Text(source))] = values.Text(source)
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

func attribute(body hcl.Body, name string) *hcl.Attribute {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// literal is unknown if the attribute is missing or no constant.
func literal(body hcl.Body, name string) cty.Value {
	if set := attribute(body, name); set != nil {
		if value, diags := set.Expr.Value(nil); !diags.HasErrors() {
			return value
		}
	}
	return cty.DynamicVal
}

// addressIn returns an attribute that is a plain TYPE.NAME, or nothing.
func addressIn(body hcl.Body, name string) string {
	if set := attribute(body, name); set != nil {
		if steps, _ := hcl.AbsTraversalForExpr(set.Expr); len(steps) == 2 {
			if step, ok := steps[1].(hcl.TraverseAttr); ok {
				return steps.RootName() + "." + step.Name
			}
		}
	}
	return ""
}
