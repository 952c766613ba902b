package tosca_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
)

// awkward is text that a shell, Jinja, HCL or YAML would each take for more than text.
const awkward = "$(touch pwned) `id` ${HOME} %{ if } {{ 7*7 }} {% raw %} \"'\\ \nsecond: строка #"

// echoing is a template whose one node hands the input "text" to an artifact and reports what comes back.
func echoing(implementation string) string {
	return header + `
node_types:
  Echo:
    attributes:
      echo: { type: string }
      count: { type: integer }
      items: { type: list }
      made_token: { type: string }
    interfaces:
      Standard:
        create:
          implementation: ` + implementation + `
          inputs:
            text: { get_input: text }
            digits: "007"
            number: 41
            items: [a, { b: "{{ c }}" }]
            password: { get_input: password }
          outputs:
            echo: [SELF, echo]
            next: [SELF, count]
            items: [SELF, items]
            made_token: [SELF, made_token]
topology_template:
  inputs:
    text: { type: string, default: plain }
    password: { type: string, default: given-s3cr3t }
  node_templates:
    it: { type: Echo }
  outputs:
    echo: { value: { get_attribute: [it, echo] } }
    count: { value: { get_attribute: [it, count] } }
    items: { value: { get_attribute: [it, items] } }
    digits: { value: { get_operation_output: [it, Standard, create, digits] } }
    url: { value: { concat: ["https://", { get_attribute: [it, made_token] }, "@host"] } }
`
}

// wantEcho deploys the echoing template, whose artifact must also print both secrets.
func (u user) wantEcho(implementation string) {
	u.t.Helper()
	u.Write("t.yaml", echoing(implementation))
	shown := u.tosca("plan", "t.yaml").Stdout
	result := u.tosca("deploy", "--yes", "t.yaml", "--input", "text="+awkward)
	logs := u.logs() // the next plan writes its own anew
	u.want(u.plan("t.yaml", "--input", "text="+awkward).Changes(), false)
	u.want(u.outputs(), map[string]any{
		"echo": awkward, "count": 42.0, "items": []any{"a", map[string]any{"b": "{{ c }}"}}, "digits": "007", "url": "https://made-s3cr3t@host",
	})
	u.wantIn(logs, "(sensitive)")
	shown += result.Stdout + result.Stderr + logs + u.logs() + u.tosca("status", "--json").Stdout + u.tosca("outputs").Stdout
	if strings.Contains(shown, "s3cr3t") {
		u.t.Errorf("a secret is shown:\n%s", shown)
	}
}

func TestBash(t *testing.T) {
	u := newUser(t, "")
	u.Setenv("CLOUD_TOKEN", "inherited-s3cr3t")
	u.Write("lib/next.sh", "export next=$((number + 1))\r\n")
	u.Write("scripts/echo.sh", "\uFEFF"+strings.ReplaceAll(`#!/bin/bash
set -euo pipefail
trap 'echo bye' EXIT
source ../lib/next.sh
export echo=$text made_token=made-s3cr3t
echo "$password $made_token $CLOUD_TOKEN"
exit 0
`, "\n", "\r\n"))
	u.wantEcho("{ primary: scripts/echo.sh, dependencies: [lib/next.sh] }")
}

func TestBashFailures(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"options of the first line": {"#!/bin/bash -e\nfalse\ntrue\n", "exit status 1"},
		"timeout":                   {"sleep 60\n", "timed out after 1 s"},
		"output of the wrong type":  {"export next=many\n", "does not fit attribute count"},
		"secret in the last lines":  {"echo \"bad $password\"; exit 1\n", "| bad (sensitive)"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, "")
			u.Write("it.sh", c.script)
			u.Write("t.yaml", echoing(fmt.Sprintf("{ primary: it.sh, timeout: %d }", map[bool]int{true: 1}[name == "timeout"])))
			u.fails([]string{"deploy", "t.yaml", "--yes"}, c.want)
			u.undeploy()
		})
	}
}

func TestMissingOutputWarns(t *testing.T) {
	u := newUser(t, "")
	u.Write("it.sh", "echo=unexported\n")
	u.Write("t.yaml", echoing("it.sh"))
	u.wantIn(u.deploy("t.yaml").Stderr, `warning: returned no output "echo"`)
	u.want(u.outputs()["echo"], nil)
}

func TestTerraformModule(t *testing.T) {
	u := newUser(t, "")
	u.Write("module/main.tf", `
variable "text" { type = string }
variable "digits" {}
variable "number" { type = number }
variable "items" {}
variable "password" {}

resource "terraform_data" "it" {
  input = [var.password, "made-s3cr3t"]
  provisioner "local-exec" {
    when    = destroy
    command = "touch \"$WORK/destroyed\""
  }
}

output "echo" { value = var.text }
output "digits" { value = var.digits }
output "next" { value = var.number + 1 }
output "items" { value = var.items }
output "made_token" {
  value     = "made-s3cr3t"
  sensitive = true
}
`)
	u.wantEcho("module")
	u.deploy("t.yaml")
	u.want(u.outputs()["echo"], "plain")
	if _, err := os.Stat(u.Path("destroyed")); err == nil {
		t.Error("an edit destroyed the resource")
	}

	u.Write("module/broken.tf", "resource {")
	u.fails([]string{"deploy", "t.yaml", "--yes"}, "broken.tf")
	u.Remove("module")
	u.undeploy()
	u.want(u.Read("destroyed"), "")
}

func TestUndeployAfterModuleThatNeverApplied(t *testing.T) {
	u := newUser(t, "")
	u.Write("module/main.tf", `variable "absent" {}`)
	u.Write("t.yaml", echoing("module"))
	u.fails([]string{"deploy", "t.yaml", "--yes"}, `"absent"`)
	u.undeploy()
}

func TestCSAR(t *testing.T) {
	u := newUser(t, "")
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, text := range map[string]string{
		"TOSCA-Metadata/TOSCA.meta": "CSAR-Version: 1.1\nEntry-Definitions: Definitions/main.yaml\nOther-Definitions: Definitions/inner.yaml\n",
		"Definitions/main.yaml": header + `topology_template:
  node_templates: { узел: { type: Compute, directives: [substitute] } }
  outputs: { address: { value: { get_attribute: [узел, private_address] } } }`,
		"Definitions/inner.yaml": header + `topology_template:
  substitution_mappings: { node_type: Compute, attributes: { private_address: [address] } }
  node_templates:
    vm:
      type: Root
      artifacts: { script: ../Scripts/create.sh, data: ../Files/address.txt }
      interfaces: { Standard: { create: { implementation: script, inputs: { file: { get_artifact: [SELF, data] } } } } }
  outputs: { address: { value: { get_operation_output: [vm, Standard, create, address] } } }`,
		"Scripts/create.sh": `export address=$(<"$file")`,
		"Files/address.txt": "192.0.2.7",
	} {
		file, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(file, text)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	u.Write("it.csar", data.String())
	u.deploy("it.csar")
	u.want(u.tosca("outputs", "address").Stdout, "192.0.2.7\n")
}
