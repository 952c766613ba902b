//go:build unix

package tfcli_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tfcli"
	"terraform.local/nubes/internal/tftest"
	"terraform.local/nubes/internal/version"
)

func writeScript(t *testing.T, path, body string) tfcli.CLI {
	t.Helper()
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return tfcli.CLI(path)
}

func TestFind(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Chdir(dir)
	first, second := writeScript(t, filepath.Join(dir, "first"), ""), writeScript(t, filepath.Join(dir, "second"), "")
	for _, c := range []struct {
		chosen, defaults string
		want             tfcli.CLI
		fault            string
	}{
		{"", "first second", first, ""},
		{"", "second first", second, ""},
		{"", "none second", second, ""},
		{"second", "first", second, ""},
		{"./second", "first", second, ""},
		{"none", "first", "", "--cli none: no such executable"},
		{"", "none other", "", "neither none nor other is on PATH; install one, or name it with --cli"},
	} {
		got, err := tfcli.Find(c.chosen, "--cli", strings.Fields(c.defaults)...)
		if got != c.want || (err == nil) != (c.fault == "") || err != nil && err.Error() != c.fault {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestAnotherProgramIsNamedAsSuch(t *testing.T) {
	dir := t.TempDir()
	cli := writeScript(t, filepath.Join(dir, "other"), `[ "$2" = version ] || { echo "no such command" >&2; exit 3; }`)
	if _, err := cli.Versions(t.Context(), dir); !errors.Is(err, tfcli.ErrNotCLI) {
		t.Errorf("got %v", err)
	}
	if err := cli.Init(t.Context(), dir); err == nil || err.Error() != "other init: exit status 3\nno such command" {
		t.Errorf("got %v", err)
	}
}

func TestInitFetchesWhatInstallPutInAMirror(t *testing.T) {
	for _, program := range tftest.CLIs(t) {
		mirror, dir := t.TempDir(), t.TempDir()
		if _, err := tfcli.Install(string(writeScript(t, filepath.Join(t.TempDir(), "provider"), "")), mirror, version.Number); err != nil {
			t.Fatal(err)
		}
		for name, text := range map[string]string{
			"cli.tfrc": "provider_installation {\n filesystem_mirror { path = \"" + mirror + "\" }\n}\n",
			"main.tf":  "terraform {\n required_providers { nubes = { source = \"" + tfcli.ProviderSource + "\" } }\n}\n",
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		t.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(dir, "cli.tfrc"))
		t.Setenv("TF_DATA_DIR", t.TempDir())
		t.Setenv("TF_CLI_ARGS", "-no-such-flag")

		cli := tfcli.CLI(program.Path)
		if err := cli.Init(t.Context(), dir); err != nil {
			t.Fatal(err)
		}
		versions, err := cli.Versions(t.Context(), dir)
		if err != nil || versions.Providers[tfcli.ProviderSource] != version.Number || versions.IsTerraform != (cli.Name() == tfcli.Terraform) {
			t.Errorf("%s: got %+v, %v", cli, versions, err)
		}
		if tfcli.Fetched(dir, tfcli.ProviderSource, version.Number) == "" {
			t.Errorf("%s fetched no executable", cli)
		}
	}
}
