//go:build peers

package tosca_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

const awsStack = header + `
topology_template:
  node_templates:
    server:
      type: Compute
      directives: [substitute]
      requirements:
        - local_storage: { node: data, relationship: { type: AttachesTo, properties: { location: /srv } } }
    data: { type: BlockStorage, directives: [substitute], properties: { size: 3 GB } }
    settings:
      type: Root
      interfaces: { Standard: { create: { implementation: module, inputs: { region: eu-west-1 } } } }
`

const awsModule = `
variable "region" {}

provider "aws" {
  region = var.region

  dynamic "default_tags" {
    for_each = ["shop"]
    content { tags = { team = default_tags.value } }
  }
}

resource "random_password" "this" {
  length  = 20
  special = false
}

resource "aws_ssm_parameter" "this" {
  name        = "/shop/greeting"
  type        = "String"
  value       = "hello"
  description = "unlocked by ${random_password.this.result}"
}
`

// The code that one CLI exports plans in both.
func TestPeersExportFromAWS(t *testing.T) {
	t.Parallel()
	moto := tftest.Moto(t)
	var users []user
	for _, cli := range tftest.CLIs(t) {
		u := user{tftest.NewEmpty(t, cli, ""), t}
		u.Setenv("NUBES_TERRAFORM", cli.Path)
		u.MirrorPeers("aws", "random")
		u.UseMoto(moto)
		users = append(users, u)
	}
	owner := users[0]
	owner.Write("t.yaml", awsStack)
	owner.Write("module/main.tf", awsModule)
	owner.tosca("deploy", "--yes", "t.yaml", "--tag", "aws", "--input", publicKey)
	owner.tosca("export", "--out", ".", "--write-secrets")
	owner.wantIn(owner.code(), "vpc_security_group_ids = [aws_security_group.server.id]", "volume_id = aws_ebs_volume.data.id", `public_key = "ssh-ed25519 `,
		`region = "eu-west-1"`, `team = "shop"`)
	owner.wantNowhere(regexp.MustCompile(`import_id += "(\w+)"`).FindStringSubmatch(owner.Read("secrets.auto.tfvars"))[1], "*.tf", "*.json")

	files := owner.contents("*.tf*")
	for _, u := range users {
		for path, text := range files {
			u.Write(filepath.Base(path), text)
		}
		u.wantImportsOnly("aws_instance.server", "aws_security_group.server", "aws_key_pair.server", "aws_ebs_volume.data",
			"aws_volume_attachment.server", "aws_ssm_parameter.settings", "random_password.settings")
	}
}
