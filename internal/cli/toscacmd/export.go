package toscacmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/scan"
	"terraform.local/nubes/internal/tosca/deploy"
	"terraform.local/nubes/internal/tosca/export"
)

func (g *group) exportCommand() *cobra.Command {
	var options export.Options
	var into string
	var settings []string
	cmd := &cobra.Command{
		Use:   "export (--out DIR | --into DIR)",
		Short: "Write Terraform code that imports all that the deployment has made",
		Long: "Write code with import blocks for all that the deployment has made through services of Nubes Cloud and\n" +
			"Terraform modules. It plans as \"import only, no changes\". Export changes neither the deployment nor a cloud.",
		Example: "  nubes tosca export --out infra --write-secrets",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			switch {
			case (options.Out == "") == (into == ""):
				return cmdutil.Usagef("name a new folder with --out, or one that holds a configuration with --into")
			case into != "" && options.Force:
				return cmdutil.Usagef("--into only adds files, so it takes no --force")
			}
			options.Out, options.Into, options.Parallelism, options.Timeout = cmp.Or(into, options.Out), into != "", g.parallel, g.timeout
			if options.Settings, err = providerSettings(settings); err != nil {
				return err
			}
			if _, _, err := g.deployed(); err != nil {
				return err
			}
			return g.withDeployment(deploy.Open, func(d *deploy.Deployment) error {
				progress := g.env.Progress()
				options.Progress = progress.Show
				report, err := export.Run(cmd.Context(), d, options)
				progress.Clear()
				if _, wrong := errors.AsType[scan.OptionError](err); wrong {
					return cmdutil.Usage(err)
				} else if err != nil {
					return err
				}
				return g.printExport(report, options.Options)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Out, "out", "", "write the code to this `folder`")
	flags.StringVar(&into, "into", "", "add files to the configuration in this `folder`")
	flags.BoolVar(&options.WriteSecrets, "write-secrets", false, "write the values of secrets to "+scan.SecretsFile)
	flags.BoolVar(&options.Force, "force", false, "overwrite the files of an earlier export")
	flags.StringArrayVar(&settings, "config", nil, "give a provider a setting, in place of that in the modules: `PROVIDER.KEY=VALUE`; repeatable")
	flags.StringArrayVar(&options.RecipeFiles, "recipe", nil, "take the forms of import IDs from the scan recipe in this `file` too; repeatable")
	return cmd
}

func providerSettings(flags []string) (map[string]map[string]string, error) {
	all := map[string]map[string]string{}
	for _, flag := range flags {
		name, text, complete := strings.Cut(flag, "=")
		provider, key, _ := strings.Cut(name, ".")
		if !complete || provider == "" || key == "" {
			return nil, cmdutil.Usagef("--config takes PROVIDER.KEY=VALUE, such as aws.region=eu-west-1")
		}
		if all[provider] == nil {
			all[provider] = map[string]string{}
		}
		all[provider][key] = text
	}
	return all, nil
}

func (g *group) printExport(report *export.Report, options scan.Options) error {
	var text strings.Builder
	section := func(title string, notes []export.Note) {
		if len(notes) > 0 {
			fmt.Fprintf(&text, "\n%s:\n", title)
		}
		for _, note := range notes {
			fmt.Fprintf(&text, "  %s\n", note)
		}
	}
	text.WriteString(report.Summary(options))
	section("Not carried over", report.NotCarried)
	section("Incomplete", report.Incomplete)
	var incomplete error
	if open := len(report.Unresolved) + len(report.Incomplete); open > 0 {
		incomplete = fmt.Errorf("the export is incomplete, so keep %s; mend what is listed above, and export again", g.state)
	} else {
		fmt.Fprintf(&text, "\nOnce the import is applied, retire the deployment: move %s to a private archive, since it holds secrets.\n"+
			"Do not run undeploy, which would remove what Terraform then manages.\n", g.state)
	}
	if g.json {
		return errors.Join(g.env.PrintJSON(report), incomplete)
	}
	_, err := io.WriteString(g.env.Stdout, text.String())
	return errors.Join(err, incomplete)
}
