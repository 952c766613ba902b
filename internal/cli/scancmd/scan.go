// Package scancmd is nubes scan: flags and printing.
package scancmd

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/scan"
)

// New returns the command.
func New(env *cmdutil.Env) *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "scan PROVIDER (--out DIR | --into DIR | --list)",
		Short: "Write code that imports an existing cloud with no changes",
		Long: `Scan finds the objects of a cloud through its Terraform provider and writes code that plans as "import only,
no changes" in Terraform and OpenTofu. It only reads: it never applies and never writes state.

PROVIDER is nubes, a name such as aws, namespace/name, or a full source address. Recipes for aws, kubernetes,
postgresql and vault are built in. For a provider that cannot list its objects, give --recipe or --ids.`,
		Example: `  nubes scan nubes --out cloud
  nubes scan aws --out prod --each region=eu-west-1,us-east-1 --where 'tags.env=^prod$'
  nubes scan kubernetes --list >ids.csv
  nubes scan kubernetes --into cluster --ids ids.csv`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.Provider = args[0]
			if err := f.complete(); err != nil {
				return err
			}
			run := write
			if f.list {
				run = list
			}
			err := run(cmd.Context(), env, f.Options, f.asJSON)
			if _, wrong := errors.AsType[scan.OptionError](err); wrong {
				return cmdutil.Usage(err)
			}
			return err
		},
	}
	f.register(cmd)
	return cmd
}

func write(ctx context.Context, env *cmdutil.Env, options scan.Options, asJSON bool) error {
	progress := env.Progress()
	options.Progress = progress.Show
	report, err := scan.Run(ctx, options)
	progress.Clear()
	if err != nil {
		return err
	}
	if asJSON {
		err = env.PrintJSON(report)
	} else {
		_, err = io.WriteString(env.Stdout, report.Summary(options))
	}
	switch {
	case err != nil || len(report.Unresolved) == 0:
		return err
	case report.Path == "":
		return fmt.Errorf("%d unresolved", len(report.Unresolved))
	}
	return fmt.Errorf("%d unresolved; the rest is written, see %s", len(report.Unresolved), report.Path)
}

// list prints rows that --ids reads. What they may lack goes to stderr.
func list(ctx context.Context, env *cmdutil.Env, options scan.Options, asJSON bool) error {
	progress := env.Progress()
	options.Progress = progress.Show
	listed, report, err := scan.List(ctx, options)
	progress.Clear()
	if err != nil {
		return err
	}
	if asJSON {
		err = env.PrintJSON(listed)
	} else {
		err = csv.NewWriter(env.Stdout).WriteAll(records(listed, options.Each != ""))
	}
	for _, line := range scan.Lines(report.Unresolved) {
		env.Notef("Unresolved: %s", line)
	}
	if len(report.NotSearched) > 0 {
		env.Notef("%s", report.NotSearchedNote())
	}
	if err == nil && len(report.Unresolved) > 0 {
		err = fmt.Errorf("%d unresolved, so the list may lack objects", len(report.Unresolved))
	}
	return err
}

func records(listed []scan.Listed, withAlias bool) [][]string {
	columns := 3
	if withAlias {
		columns++
	}
	all := [][]string{[]string{"type", "id", "name", scan.AliasColumn}[:columns]}
	for _, row := range listed {
		all = append(all, []string{row.Type, row.ID, strings.Join(strings.Fields(row.Name), " "), row.Alias}[:columns])
	}
	return all
}
