package cli

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/tosca/deploy"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/nubes"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
)

// withDeployment locks the state folder for the length of some work, and prints the result.
func (f *toscaFlags) withDeployment(cmd *cobra.Command, work func(*deploy.Deployment) error) error {
	if f.parallel < 1 {
		return usagef("--parallel must be at least 1")
	}
	d, err := deploy.Open(f.state)
	if err != nil {
		return err
	}
	d.Parallel, d.Report = f.parallel, func(e deploy.Event) { printToscaEvent(cmd.ErrOrStderr(), e) }
	d.Runners = map[model.Runner]runner.Runner{
		model.Bash: runner.Bash{}, model.Ansible: runner.Ansible{}, model.Terraform: runner.Terraform{},
		model.Nubes: nubes.NewRunner(filepath.Join(f.state, "nubes"), deck.ConfigFromEnv()),
	}
	if err = work(d); err == nil {
		err = f.printResult(cmd, d)
	}
	return errors.Join(err, d.Close())
}

// deployed reads a state that must hold a deployment, and returns its folder too.
func (f *toscaFlags) deployed() (*deploy.State, string, error) {
	state, err := deploy.Read(f.state)
	if err != nil {
		return nil, "", err
	}
	if state.Empty() {
		return nil, "", fmt.Errorf("nothing is deployed in %s; run nubes tosca deploy, or name another folder with --state", f.state)
	}
	dir, err := filepath.Abs(f.state)
	return state, dir, err
}

// confirm shows a plan that changes something and gets the user's consent.
func (f *toscaFlags) confirm(cmd *cobra.Command, plan deploy.Plan) error {
	if !plan.Changes() {
		fmt.Fprintln(cmd.ErrOrStderr(), "No changes.")
		return nil
	}
	if err := printToscaPlan(cmd.ErrOrStderr(), plan, false); err != nil || f.yes {
		return err
	}
	terminal := toscaTerminalOf(cmd)
	if terminal == nil {
		return errors.New("nothing was changed: there is no terminal to ask on, so confirm with --yes")
	}
	if !terminal.confirm("Go ahead?") {
		return errors.New("nothing was changed")
	}
	return nil
}

func (f *toscaFlags) printResult(cmd *cobra.Command, d *deploy.Deployment) error {
	dir, err := filepath.Abs(f.state)
	if err != nil {
		return err
	}
	if f.json {
		return printJSON(cmd, d.Status(dir))
	}
	printToscaOutputs(cmd.OutOrStdout(), d.State, dir)
	return nil
}

func (f *toscaFlags) deployCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "deploy FILE",
		Short: "Deploy a template, resume a deployment, or apply an edit",
		Long: "Deploy a template and print its outputs. Run again, it resumes after a failure, does nothing if nothing\n" +
			"changed, and after an edit touches only what changed.",
		Example: "  nubes tosca deploy server.yaml --tag aws --input server.key_name=admin",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, _, err := f.compile(cmd, args[0])
			if err != nil {
				return err
			}
			return f.withDeployment(cmd, func(d *deploy.Deployment) error {
				if err := f.confirm(cmd, d.Plan(result.Model)); err != nil {
					return err
				}
				if err := d.Deploy(cmd.Context(), result.Model, result.Bundles); err != nil {
					return fmt.Errorf("%w\nWhat was done is saved. Run deploy again to go on, or undeploy to remove it", err)
				}
				return nil
			})
		},
	}
}

func (f *toscaFlags) undeployCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "undeploy",
		Short:   "Remove a deployment, whole or not; it needs no template",
		Example: "  nubes tosca undeploy --yes",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !source.Disk(f.state).IsDir() {
				_, _, err := f.deployed()
				return err
			}
			return f.withDeployment(cmd, func(d *deploy.Deployment) error {
				if err := f.confirm(cmd, d.Plan(&model.Model{})); err != nil {
					return err
				}
				if err := d.Undeploy(cmd.Context()); err != nil {
					return fmt.Errorf("%w\nWhat was done is saved. Run undeploy again to go on", err)
				}
				return nil
			})
		},
	}
}

func (f *toscaFlags) runCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "run WORKFLOW",
		Short:   "Run a workflow of the deployed template",
		Example: "  nubes tosca run backup --input label=nightly",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			given, err := f.givenInputs()
			if err != nil {
				return err
			}
			inputs := map[string]any{}
			for name, input := range given {
				if inputs[name] = input.Text; input.Node != nil {
					inputs[name] = template.Literal(input.Node)
				}
			}
			if _, _, err := f.deployed(); err != nil {
				return err
			}
			return f.withDeployment(cmd, func(d *deploy.Deployment) error {
				return d.Run(cmd.Context(), args[0], inputs)
			})
		},
	}
}

func (f *toscaFlags) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show the state and attributes of each deployed node",
		Example: "  nubes tosca status --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			state, err := deploy.Read(f.state)
			if err != nil {
				return err
			}
			dir, err := filepath.Abs(f.state)
			if err != nil {
				return err
			}
			if f.json {
				return printJSON(cmd, state.Status(dir))
			}
			if state.Empty() {
				_, err := fmt.Fprintf(cmd.OutOrStdout(), "Nothing is deployed in %s.\n", f.state)
				return err
			}
			return printToscaStatus(cmd.OutOrStdout(), state.Status(dir))
		},
	}
}

func (f *toscaFlags) outputsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "outputs [NAME]",
		Short:   "Print the outputs of the deployment",
		Long:    "Print the outputs of the deployment. Secrets are hidden, unless you name one output or ask for JSON.",
		Example: "  ssh \"admin@$(nubes tosca outputs address)\"",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			state, dir, err := f.deployed()
			if err != nil {
				return err
			}
			if len(args) == 0 && !f.json {
				printToscaOutputs(cmd.OutOrStdout(), state, dir)
				return nil
			}
			outputs, err := state.Outputs(dir)
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return printJSON(cmd, outputs)
			}
			switch v, declared := outputs[args[0]]; {
			case !declared:
				return fmt.Errorf("there is no output %q%s", args[0], source.Hint(args[0], slices.Sorted(maps.Keys(outputs))))
			case f.json:
				return printJSON(cmd, v)
			case v == nil:
				return fmt.Errorf("output %q has no value; see nubes tosca status", args[0])
			default:
				_, err = fmt.Fprintln(cmd.OutOrStdout(), value.Text(v))
				return err
			}
		},
	}
}
