package toscacmd

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/deploy"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/nubes"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
)

// withDeployment locks the state folder for the length of some work, and prints the result.
func (g *group) withDeployment(work func(*deploy.Deployment) error) error {
	if g.parallel < 1 {
		return cmdutil.Usagef("--parallel must be at least 1")
	}
	d, err := deploy.Open(g.state)
	if err != nil {
		return err
	}
	d.Parallel, d.Report = g.parallel, func(e deploy.Event) { printEvent(g.env.Stderr, e) }
	d.Runners = map[model.Runner]runner.Runner{
		model.Bash: runner.Bash{}, model.Ansible: runner.Ansible{}, model.Terraform: runner.Terraform{},
		model.Nubes: nubes.NewRunner(filepath.Join(g.state, "nubes"), g.env.Connection()),
	}
	if err = work(d); err == nil {
		err = g.printResult(d)
	}
	return errors.Join(err, d.Close())
}

// deployed reads a state that must hold a deployment, and returns its folder too.
func (g *group) deployed() (*deploy.State, string, error) {
	state, err := deploy.Read(g.state)
	if err != nil {
		return nil, "", err
	}
	if state.Empty() {
		return nil, "", fmt.Errorf("nothing is deployed in %s; run nubes tosca deploy, or name another folder with --state", g.state)
	}
	dir, err := filepath.Abs(g.state)
	return state, dir, err
}

// confirm shows a plan that changes something and gets the user's consent.
func (g *group) confirm(cmd *cobra.Command, plan deploy.Plan) error {
	if !plan.Changes() {
		fmt.Fprintln(g.env.Stderr, "No changes.")
		return nil
	}
	if err := printPlan(g.env.Stderr, plan, false); err != nil || g.yes {
		return err
	}
	return g.env.Confirm(cmd.Context())
}

func (g *group) printResult(d *deploy.Deployment) error {
	dir, err := filepath.Abs(g.state)
	if err != nil {
		return err
	}
	if g.json {
		return g.env.PrintJSON(d.Status(dir))
	}
	printOutputs(g.env.Stdout, d.State, dir)
	return nil
}

func (g *group) deployCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "deploy FILE",
		Short: "Deploy a template, resume a deployment, or apply an edit",
		Long: "Deploy a template and print its outputs. Run again, it resumes after a failure, does nothing if nothing\n" +
			"changed, and after an edit touches only what changed.",
		Example: "  nubes tosca deploy server.yaml --tag aws --input server.key_name=admin",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, _, err := g.compile(cmd, args[0])
			if err != nil {
				return err
			}
			return g.withDeployment(func(d *deploy.Deployment) error {
				if err := g.confirm(cmd, d.Plan(result.Model)); err != nil {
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

func (g *group) undeployCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "undeploy",
		Short:   "Remove a deployment, whole or not; it needs no template",
		Example: "  nubes tosca undeploy --yes",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !source.Disk(g.state).IsDir() {
				_, _, err := g.deployed()
				return err
			}
			return g.withDeployment(func(d *deploy.Deployment) error {
				if err := g.confirm(cmd, d.Plan(&model.Model{})); err != nil {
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

func (g *group) runCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "run WORKFLOW",
		Short:   "Run a workflow of the deployed template",
		Example: "  nubes tosca run backup --input label=nightly",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			given, err := g.givenInputs()
			if err != nil {
				return err
			}
			inputs := map[string]any{}
			for name, input := range given {
				if inputs[name] = input.Text; input.Node != nil {
					inputs[name] = template.Literal(input.Node)
				}
			}
			if _, _, err := g.deployed(); err != nil {
				return err
			}
			return g.withDeployment(func(d *deploy.Deployment) error {
				return d.Run(cmd.Context(), args[0], inputs)
			})
		},
	}
}

func (g *group) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show the state and attributes of each deployed node",
		Example: "  nubes tosca status --json",
		Args:    cobra.NoArgs,
		RunE: func(_ *cobra.Command, _ []string) error {
			state, err := deploy.Read(g.state)
			if err != nil {
				return err
			}
			dir, err := filepath.Abs(g.state)
			if err != nil {
				return err
			}
			if g.json {
				return g.env.PrintJSON(state.Status(dir))
			}
			if state.Empty() {
				_, err := fmt.Fprintf(g.env.Stdout, "Nothing is deployed in %s.\n", g.state)
				return err
			}
			return printStatus(g.env.Stdout, state.Status(dir))
		},
	}
}

func (g *group) outputsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "outputs [NAME]",
		Short:   "Print the outputs of the deployment",
		Long:    "Print the outputs of the deployment. Secrets are hidden, unless you name one output or ask for JSON.",
		Example: "  ssh \"admin@$(nubes tosca outputs address)\"",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			state, dir, err := g.deployed()
			if err != nil {
				return err
			}
			if len(args) == 0 && !g.json {
				printOutputs(g.env.Stdout, state, dir)
				return nil
			}
			outputs, err := state.Outputs(dir)
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return g.env.PrintJSON(outputs)
			}
			switch v, declared := outputs[args[0]]; {
			case !declared:
				return fmt.Errorf("there is no output %q%s", args[0], suggest.Hint(args[0], slices.Sorted(maps.Keys(outputs))))
			case g.json:
				return g.env.PrintJSON(v)
			case v == nil:
				return fmt.Errorf("output %q has no value; see nubes tosca status", args[0])
			default:
				_, err = fmt.Fprintln(g.env.Stdout, value.Text(v))
				return err
			}
		},
	}
}
