package main

import (
	"bytes"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"text/template"

	"terraform.local/nubes/internal/tfcli"
)

const (
	providerName = "nubes"
	indexPage    = "index.md"
	schemaFile   = "schema.json"
)

//go:embed *.md.tmpl
var templateFiles embed.FS

// templates are filled in twice: here what stands in <% %>, from the catalog, then by tfplugindocs the rest, from the schema.
var templates = template.Must(template.New("").Delims("<%", "%>").Funcs(template.FuncMap{
	"verbatim": func(text string) string { return "{{ " + strconv.Quote(text) + " }}" },
}).ParseFS(templateFiles, "*"))

// renderer runs tfplugindocs in a scratch folder, because it would erase the guides in docs/.
type renderer struct{ terraform, tfplugindocs, dir string }

// render leaves the pages in the scratch folder's docs/.
func (r renderer) render(m *manual) error {
	if err := r.writeSchema(); err != nil {
		return err
	}
	if err := r.writeTemplate(indexPage, "index.md.tmpl", m); err != nil {
		return err
	}
	for _, p := range m.pages {
		if err := r.writeTemplate(p.Path(), "page.md.tmpl", p); err != nil {
			return err
		}
	}
	return r.runTfplugindocs("generate", r.dir)
}

// validate holds docs/, guides included, to the Registry's rules.
func (r renderer) validate() error { return r.runTfplugindocs("validate", ".") }

func (r renderer) writeTemplate(path, name string, data any) error {
	var text bytes.Buffer
	if err := templates.ExecuteTemplate(&text, name, data); err != nil {
		return err
	}
	return writeFile(filepath.Join(r.dir, "templates", path+".tmpl"), text.Bytes())
}

func (r renderer) writeSchema() error {
	bin, err := filepath.Abs("bin")
	if err != nil {
		return err
	}
	for name, content := range map[string]string{
		"cli.tfrc": fmt.Sprintf("provider_installation {\n dev_overrides { %q = %q }\n}\n", tfcli.ProviderSource, bin),
		"main.tf":  fmt.Sprintf("terraform {\n required_providers { %s = { source = %q } }\n}\n", providerName, tfcli.ProviderSource),
	} {
		if err := writeFile(filepath.Join(r.dir, name), []byte(content)); err != nil {
			return err
		}
	}
	cmd := exec.Command(r.terraform, "-chdir="+r.dir, "providers", "schema", "-json")
	// The user's variables stay out: with NUBES_CATALOG_DIR the pages would describe another catalog.
	cmd.Env = []string{
		"HOME=" + r.dir, "TF_CLI_CONFIG_FILE=" + filepath.Join(r.dir, "cli.tfrc"), "CHECKPOINT_DISABLE=1", "NUBES_API_ENDPOINT=http://127.0.0.1:0",
	}
	cmd.Stderr = os.Stderr
	schema, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("reading the provider's schema: %w", err)
	}
	// tfplugindocs finds a provider only by its short name.
	schema = bytes.Replace(schema, []byte(strconv.Quote(tfcli.ProviderSource)), []byte(strconv.Quote(providerName)), 1)
	return writeFile(filepath.Join(r.dir, schemaFile), schema)
}

func (r renderer) runTfplugindocs(command, dir string) error {
	out, err := exec.Command(r.tfplugindocs, command,
		"-provider-dir", dir, "-provider-name", providerName, "-providers-schema", filepath.Join(r.dir, schemaFile)).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s\ntfplugindocs %s: %w", out, command, err)
	}
	return nil
}
