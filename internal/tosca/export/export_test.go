package export

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-version"

	"terraform.local/nubes/internal/scan"
	"terraform.local/nubes/internal/tffile"
)

func want(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestLabels(t *testing.T) {
	rows := [][4]string{
		{"vm", "server/vm", "", "server"},
		{"vm", "server/vm[1]", "", "server_1"},
		{"disk", "server/vm", "", "server"},
		{"vm", "Shop DB[2]/vm", "", "shop_db_2"},
		{"user", "shop/owner", "", "shop_owner"},
		{"user", "shop/reader", "", "shop_reader"},
		{"rule", "web/firewall", `"tcp 22"`, "web_tcp_22"},
		{"rule", "web/firewall", `"tcp 80"`, "web_tcp_80"},
		{"key", "app/front", "a", "app_front_a"},
		{"key", "app/front", "b", "app_front_b"},
		{"key", "app/back", "a", "app_back_a"},
	}
	var objects []*object
	for _, row := range rows {
		objects = append(objects, &object{Known: scan.Known{Type: row[0]}, node: row[1], name: row[2]})
	}
	label(objects)
	for i, o := range objects {
		want(t, o.Label, rows[i][3])
	}
}

func TestModulesThatAgreeShareAProvider(t *testing.T) {
	made := func(node, source, release, region string) *object {
		o := &object{node: node, provider: provider{source: source, version: version.Must(version.NewVersion(release))}}
		if region != "" {
			o.provider.settings = map[string]string{"region": region}
		}
		return o
	}
	var got [][]any
	for _, target := range targetsOf([]*object{
		made("a", "hashicorp/aws", "6.9.0", ""), made("b/x", "hashicorp/aws", "6.10.0", "eu"), made("c", "hashicorp/random", "3.0.0", ""),
		made("b/y", "hashicorp/aws", "6.9.0", "us"), made("d", "hashicorp/aws", "6.9.0", "eu"), made("1st", "hashicorp/aws", "6.9.0", "ap"),
	}) {
		got = append(got, []any{target.Provider, target.Version, target.Alias, len(target.Objects)})
	}
	want(t, got, [][]any{
		{"hashicorp/aws", "6.10.0", "", 1}, {"hashicorp/aws", "6.10.0", "b", 2}, {"hashicorp/random", "3.0.0", "", 1},
		{"hashicorp/aws", "6.10.0", "b_2", 1}, {"hashicorp/aws", "6.10.0", "node_1st", 1},
	})
}

func TestConstantSettings(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a_override.tf": `provider "cloud" { region = "overridden" }`,
		"main.tf": `
terraform {
  required_providers {
    cloud = { source = "HashiCorp/AWS" }
  }
}
provider "cloud" {
  region  = "eu"
  retries = 3 # a comment
  profile = null
  token   = var.unknown
  role { name = "a" }
}`,
		"far.tf.json": `{"provider": {"cloud": {"alias": "far", "region": "$${us}"}}}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	code, err := readCode(dir, tffile.Lock{})
	if err != nil {
		t.Fatal(err)
	}
	local, source := code.requirement("registry.opentofu.org/hashicorp/aws")
	want(t, []string{local, source}, []string{"cloud", "hashicorp/aws"})
	for alias, expected := range map[string]map[string]string{
		"":    {"region": "overridden", "retries": "3", "token": "given", "role": "{\nname = \"a\"\n}"},
		"far": {"region": "${us}", "token": "given"},
	} {
		settings, err := code.settings(t.Context(), nil, local, alias, map[string]string{"token": "given"})
		want(t, []any{settings, err}, []any{expected, nil})
	}
}
