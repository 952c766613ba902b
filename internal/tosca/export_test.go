package tosca_test

import (
	"encoding/json"
	"io/fs"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
	"terraform.local/nubes/internal/tosca/export"
)

// newLeaver is a customer with the provider installed, who exports into the folder in which the CLI runs.
func newLeaver(t *testing.T, cli tftest.CLI) customer {
	t.Helper()
	cloud, err := sandbox.New(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(cloud)
	t.Cleanup(server.Close)
	c := customer{user{tftest.New(t, cli, server.URL+sandbox.BasePath), t}, cloud}
	c.Setenv("NUBES_TERRAFORM", cli.Path)
	c.Remove(tftest.VersionsFile)
	c.copyExamples()
	return c
}

// contents returns the files whose paths match a pattern, and all in the folders that do.
func (u user) contents(pattern string) map[string]string {
	u.t.Helper()
	all := map[string]string{}
	roots, _ := filepath.Glob(u.Path(pattern))
	for _, root := range roots {
		if err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				all[path] = u.Read(path)
			}
			return err
		}); err != nil {
			u.t.Fatal(err)
		}
	}
	return all
}

// code returns the exported code with single spaces.
func (u user) code() string {
	var words []string
	for _, text := range u.contents("*.tf") {
		words = append(words, strings.Fields(text)...)
	}
	return strings.Join(words, " ")
}

func (u user) wantImportsOnly(addresses ...string) {
	u.t.Helper()
	want := map[string]string{}
	for _, address := range addresses {
		want[address] = "import"
	}
	u.want(u.Plan().Changes, want)
}

func (u user) wantNowhere(secret string, patterns ...string) {
	u.t.Helper()
	for _, pattern := range patterns {
		for path, text := range u.contents(pattern) {
			if strings.Contains(text, secret) {
				u.t.Errorf("%s holds the secret %q", path, secret)
			}
		}
	}
}

const stack = `tosca_definitions_version: tosca_2_0
imports: [profile: "org.oasis-open.simple:2.0"]
service_template:
  node_templates:
    web: { type: Compute, directives: [substitute], count: 2 }
    dbms: { type: DBMS, directives: [substitute] }
    shop: { type: Database, directives: [substitute], properties: { name: orders }, requirements: [host: dbms] }
    uploads: { type: Storage.ObjectStorage, directives: [substitute], properties: { name: shop-uploads } }
    seed:
      type: Root
      interfaces: { Standard: { operations: { create: seed.sh } } }
`

func TestExportFromNubes(t *testing.T) {
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newLeaver(t, cli)
		c.Write("stack.yaml", stack)
		c.Write("seed.sh", "true")
		c.tosca("deploy", "--yes", "nubes-account.yaml", "--state", "account")
		c.tosca(append([]string{"deploy", "--yes"}, onNubes("stack.yaml", "--input", "s3=s3", "--input", "dbms.delete_on_destroy=true")...)...)

		before, operations := c.contents(".nubes-tosca"), c.only("postgres").Ran()
		c.tosca("export", "--state", "account", "--out", ".")
		c.wantImportsOnly("nubes_vc_org.organization", "nubes_vc_vdc.vdc", "nubes_vc_nsxt.edge", "nubes_s3.s3")
		c.Apply()
		c.wantIn(c.tosca("export", "--into", ".", "--write-secrets").Stdout, "seed: what its scripts or playbooks did",
			"dbms/cluster: delete_on_destroy = true", "move .nubes-tosca to", "Do not run undeploy")
		c.want(c.contents(".nubes-tosca"), before)
		c.wantIn(c.code(), "postgres_id = nubes_postgres.dbms.id", "db_owner = nubes_postgres_user.shop.username",
			"vapp_uid = nubes_vapp.web_1.id", "s3_uid = nubes_s3.s3.id")
		c.wantImportsOnly("nubes_vapp.web", "nubes_vapp.web_1", "nubes_vc_vm_v3.web", "nubes_vc_vm_v3.web_1",
			"nubes_postgres.dbms", "nubes_postgres_user.shop", "nubes_postgres_database.shop", "nubes_s3bucket.uploads")
		c.Apply()
		c.want(c.only("postgres").Ran(), operations)
	})
}

const moduleNode = header + `
topology_template:
  inputs: { endpoint: { type: string }, phrase: { type: string, default: correcthorse } }
  node_templates:
    storage:
      type: Root
      interfaces:
        Standard:
          create: { implementation: module, inputs: { endpoint: { get_input: endpoint }, phrase: { get_input: phrase } } }
`

func TestExportFromModule(t *testing.T) {
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newLeaver(t, cli)
		other := tftest.Sandbox(t)
		c.Write("t.yaml", moduleNode)
		c.Write("module/versions.tf", tftest.RequiredProviders)
		c.Write("module/vault/main.tf", tftest.RequiredProviders+`
resource "nubes_s3" "this" {
  resource_name = "backup"
  display_name  = "backup"
  lifecycle { prevent_destroy = true }
}
`)
		c.Write("module/main.tf", `
variable "endpoint" {}
variable "phrase" { sensitive = true }
locals { endpoint = var.endpoint }

provider "nubes" {
  alias = "far"
  api_endpoint = trimspace(<<-END
    ${local.endpoint}
  END
  )
}

resource "nubes_s3" "this" {
  for_each      = toset(["hot", "cold"])
  resource_name = each.key
  display_name  = "${each.key}_${var.phrase}"
}

module "backup" {
  source    = "./vault"
  count     = 1
  providers = { nubes = nubes.far }
}

resource "terraform_data" "greeting" {
  provisioner "local-exec" { command = "true" }
}
`)
		c.tosca("deploy", "--yes", "t.yaml", "--input", "endpoint="+other)
		c.edit("module/main.tf", `alias = "far"`, `alias = "far" # planned, and never applied`)
		c.tosca("plan", "t.yaml", "--input", "endpoint="+other+"/")
		before := c.contents(".nubes-tosca")
		var report export.Report
		if err := json.Unmarshal([]byte(c.tosca("export", "--out", ".", "--write-secrets", "--json").Stdout), &report); err != nil {
			t.Fatal(err)
		}
		c.want(c.contents(".nubes-tosca"), before)
		c.want(report.NotCarried, []export.Note{{Node: "storage", Reason: "what the provisioners of terraform_data.greeting did"}})
		c.wantIn(c.code(), `api_endpoint = "`+other+`"`)
		c.wantNowhere("correcthorse", "*.tf", "*.json")
		c.wantImportsOnly("nubes_s3.storage_hot", "nubes_s3.storage_cold", "nubes_s3.storage_backup_0")
		c.want(strings.Count(c.code(), "prevent_destroy = true"), 1)
		c.Apply()
		c.wantIn(c.Run("plan", "-destroy").String(), "nubes_s3.storage_backup_0 has", "prevent_destroy")
	})
}

func TestExportThatIsIncomplete(t *testing.T) {
	t.Parallel()
	c := newLeaver(t, tftest.AnyCLI(t))
	c.fails([]string{"export", "--out", "out"}, "nothing is deployed")
	c.want(c.Nubes("tosca", "export").ExitCode, 2)

	c.Write("script.sh", "true")
	c.Write("script.yaml", header+"topology_template: { node_templates: { a: { type: Root, interfaces: { Standard: { create: script.sh } } } } }")
	c.tosca("deploy", "--yes", "script.yaml", "--state", "script")
	c.fails([]string{"export", "--out", "out", "--state", "script"}, "nothing was written", "a: code cannot hold what its scripts")
	if _, err := os.Stat(c.Path("out")); err == nil {
		t.Error("an export of nothing made its folder")
	}

	c.tosca("deploy", "--yes", "nubes-account.yaml", "--state", "account")
	c.cloud.NextJob("create_database", sandbox.Fails)
	c.fails(append([]string{"deploy", "--yes"}, onNubes("database.yaml", "--input", "s3=s3")...))
	result := c.fails([]string{"export", "--out", "out"}, "incomplete, so keep .nubes-tosca")
	c.wantIn(result.Stdout, "shop/database: its deployment has not finished", "1 nubes_postgres\n")
	c.want(strings.Contains(result.Stdout, "retire"), false)
	c.fails([]string{"export", "--out", "out"}, "already holds")

	elsewhere := c.fails([]string{"export", "--out", "other", "--state", "account", "--config", "nubes.api_endpoint=" + tftest.Sandbox(t)}, "incomplete")
	c.wantIn(elsewhere.Stdout, "it was deployed at http://127.0.0.1")
}

func TestExportOfAReleasedDeployment(t *testing.T) {
	t.Parallel()
	cli := tftest.AnyCLI(t)
	u := user{tftest.New(t, cli, ""), t}
	u.Setenv("NUBES_TERRAFORM", cli.Path)
	u.Remove(tftest.VersionsFile)
	if err := os.CopyFS(u.Dir, os.DirFS("testdata/released-v1")); err != nil {
		t.Fatal(err)
	}
	cloud, err := sandbox.New(sandbox.Options{DataFile: u.Path("cloud.jsonl")})
	if err != nil {
		t.Fatal(err)
	}
	defer cloud.Close()
	server := httptest.NewServer(cloud)
	defer server.Close()
	u.Setenv("NUBES_API_ENDPOINT", server.URL+sandbox.BasePath)

	u.want(u.fails([]string{"export", "--state", "scripts", "--out", "."}).Stderr,
		"Error: nothing was written, since no service or module has made anything that can be imported\n"+
			"  store: code cannot hold what the provisioners of terraform_data.it did\n"+
			"  app: code cannot hold what its scripts or playbooks did\n  app[1]: code cannot hold what its scripts or playbooks did\n")
	u.tosca("export", "--state", "services", "--out", ".", "--write-secrets")
	u.wantImportsOnly("nubes_vapp.server", "nubes_vc_vm_v3.server", "nubes_postgres.postgres", "nubes_postgres_user.shop",
		"nubes_postgres_database.shop", "nubes_s3bucket.pictures")
}
