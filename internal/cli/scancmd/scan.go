// Package scancmd is nubes scan: flags and printing.
package scancmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"time"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/scan"
)

// New returns the command.
func New(env *cmdutil.Env) *cobra.Command {
	var options scan.Options
	var match string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "scan PROVIDER --out DIR",
		Short: "Write code that imports an existing cloud with no changes",
		Long: `Scan finds the objects of a cloud through its Terraform provider and writes code that plans as "import only,
no changes" in Terraform and OpenTofu. It only reads: it never applies and never writes state.

PROVIDER is nubes, a name such as aws, namespace/name, or a full source address.`,
		Example: `  nubes scan nubes --out cloud
  nubes scan aws --out network --config region=eu-west-1 --types aws_vpc,aws_subnet
  nubes scan hashicorp/random --out ids --ids ids.csv`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Provider = args[0]
			if options.Out == "" {
				return cmdutil.Usagef("--out needs the name of a folder")
			}
			if options.Limit < 1 || options.Parallelism < 1 || options.Timeout <= 0 {
				return cmdutil.Usagef("--limit, --parallelism and --timeout must be more than 0")
			}
			if match != "" {
				var err error
				if options.Match, err = regexp.Compile(match); err != nil {
					return cmdutil.Usagef("--match takes a regular expression, such as ^prod- or shop.*db: %w", err)
				}
			}
			return run(cmd.Context(), env, options, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Out, "out", "", "write the code to `DIR`")
	flags.StringVar(&options.Version, "version", "", "`VERSION` of the provider, or a constraint (default: the newest)")
	flags.StringArrayVar(&options.Config, "config", nil, "a provider setting as `KEY=VALUE`; repeat for more")
	flags.StringVar(&options.CLI, "cli", "", "`PATH` of terraform or tofu (default: the first of them on PATH)")
	flags.StringSliceVar(&options.Types, "types", nil, "scan only these resource `TYPES`, separated by commas")
	flags.StringSliceVar(&options.ExcludeTypes, "exclude-types", nil, "leave out these resource `TYPES`")
	flags.StringVar(&match, "match", "", "keep only objects whose name or import ID matches `REGEXP`")
	flags.StringVar(&options.IDsFile, "ids", "", "read rows of type and import ID from `FILE` instead of listing")
	flags.StringArrayVar(&options.StateFiles, "skip-state", nil, "leave out what the state in `FILE` manages; repeat for more")
	flags.BoolVar(&options.WriteSecrets, "write-secrets", false, "write the values of secrets to "+scan.SecretsFile)
	flags.BoolVar(&options.Force, "force", false, "overwrite files in DIR, and remove those left from an earlier scan")
	flags.IntVar(&options.Limit, "limit", 10000, "take at most `N` objects from one list")
	flags.IntVar(&options.Parallelism, "parallelism", 10, "make at most `N` calls to the provider at once")
	flags.DurationVar(&options.Timeout, "timeout", 5*time.Minute, "give up on a call after the provider is silent for this long")
	flags.BoolVar(&asJSON, "json", false, "print the report instead of the summary")
	_ = cmd.MarkFlagRequired("out")
	return cmd
}

func run(ctx context.Context, env *cmdutil.Env, options scan.Options, asJSON bool) error {
	progress := env.Progress()
	options.Progress = progress.Show
	report, err := scan.Run(ctx, options)
	progress.Clear()
	if _, wrong := errors.AsType[scan.OptionError](err); wrong {
		return cmdutil.Usage(err)
	} else if err != nil {
		return err
	}

	if asJSON {
		err = env.PrintJSON(report)
	} else {
		_, err = io.WriteString(env.Stdout, summary(report, options))
	}
	if err == nil && len(report.Unresolved) > 0 {
		err = fmt.Errorf("%d unresolved; the rest is written, see %s", len(report.Unresolved), filepath.Join(options.Out, scan.ReportFile))
	}
	return err
}
