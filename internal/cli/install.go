package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/tfcli"
	"terraform.local/nubes/internal/version"
)

const requiredProviderHint = `Installed version %[2]s. Require it, then run "tofu init" or "terraform init":

  terraform {
    required_providers {
      nubes = { source = %[1]q, version = %[2]q }
    }
  }
`

const mirrorHint = `
Name the folder in the CLI's configuration (~/.tofurc, ~/.terraformrc or $TF_CLI_CONFIG_FILE):

  provider_installation {
    filesystem_mirror {
      path    = %[2]q
      include = [%[1]q]
    }
    direct {
      exclude = [%[1]q]
    }
  }
`

const replacedHint = `
This replaced another build of the same version. Where a lock file holds the old build's hash,
remove the %q block from .terraform.lock.hcl and run init again.
`

func newInstallCommand(env *cmdutil.Env) *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install the provider for Terraform and OpenTofu",
		Long: `Copy the provider that lies beside this program into your plugin folder, where a plain "init" finds it
as ` + tfcli.ProviderSource + `. Earlier versions stay. The installed file's path is printed.

A CLI whose configuration has a provider_installation block searches only the mirrors named there:
give one of them with --dir.`,
		Example: "  nubes install\n  nubes install --dir /srv/terraform-mirror",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("dir") && dir == "" {
				return cmdutil.Usagef("--dir is empty: name a folder, or leave the flag out to use your plugin folder")
			}
			return installProvider(env, dir)
		},
	}
	cmd.Flags().StringVar(&dir, "dir", "", "install into the filesystem mirror in `DIR` instead")
	cobra.CheckErr(cmd.MarkFlagDirname("dir"))
	return cmd
}

func installProvider(env *cmdutil.Env, chosenDir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	provider, err := tfcli.ProviderBeside(self)
	if err != nil {
		return err
	}
	dir, err := tfcli.UserMirror()
	if chosenDir != "" {
		dir, err = filepath.Abs(chosenDir)
	}
	if err != nil {
		return fmt.Errorf("cannot find the plugin folder: %w; name one with --dir", err)
	}
	replaced, err := tfcli.Install(provider, dir, version.Number)
	if err != nil {
		return fmt.Errorf("cannot install the provider: %w; name a folder that you can write to with --dir", err)
	}

	fmt.Fprintf(env.Stderr, requiredProviderHint, tfcli.ProviderSource, version.Number)
	if chosenDir != "" {
		fmt.Fprintf(env.Stderr, mirrorHint, tfcli.ProviderSource, filepath.ToSlash(dir))
	} else if config := os.Getenv("TF_CLI_CONFIG_FILE"); config != "" {
		fmt.Fprintf(env.Stderr, "\nIf %s has a provider_installation block, add %s to it as a filesystem_mirror.\n", config, dir)
	}
	if replaced {
		fmt.Fprintf(env.Stderr, replacedHint, tfcli.ProviderSource)
	}
	_, err = fmt.Fprintln(env.Stdout, tfcli.MirrorPath(dir, version.Number))
	return err
}
