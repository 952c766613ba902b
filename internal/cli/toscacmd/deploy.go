package toscacmd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/suggest"
	"terraform.local/nubes/internal/tosca/deploy"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/nubes"
	"terraform.local/nubes/internal/tosca/openstack"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
)

func (g *group) deployOptions() (deploy.Options, error) {
	if g.parallel < 1 {
		return deploy.Options{}, cmdutil.Usagef("--parallel must be at least 1")
	}
	if g.timeout < 0 {
		return deploy.Options{}, cmdutil.Usagef("--timeout cannot be negative")
	}
	return deploy.Options{
		Parallel: g.parallel, Timeout: g.timeout, Force: g.force, SSHUser: g.sshUser,
		Report: func(e deploy.Event) { printEvent(g.env.Stderr, e) },
		Runners: map[model.Runner]runner.Runner{
			model.Bash: runner.Bash{}, model.Ansible: runner.Ansible{}, model.Terraform: runner.Terraform{}, model.OpenStack: openstack.Lookup{},
			model.Nubes: nubes.NewRunner(g.state, g.env.Connection()),
		},
	}, nil
}

// opener is deploy.Open or deploy.Unsaved.
type opener func(dir string, options deploy.Options) (*deploy.Deployment, error)

// withDeployment holds a deployment for the length of some work.
func (g *group) withDeployment(open opener, work func(*deploy.Deployment) error) error {
	options, err := g.deployOptions()
	if err != nil {
		return err
	}
	d, err := open(g.state, options)
	if err != nil {
		return err
	}
	return errors.Join(work(d), d.Close())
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
func (g *group) confirm(ctx context.Context, plan *deploy.Plan) error {
	if plan.Obstacle != nil {
		return fmt.Errorf("%w. Nothing was changed", plan.Obstacle)
	}
	if !plan.Changes() {
		g.env.Notef("No changes.")
		return nil
	}
	if err := printPlan(g.env.Stderr, plan, false); err != nil || g.yes {
		return err
	}
	return g.env.Confirm(ctx)
}

// apply plans, asks and applies, and does so again if a loss appears that the user has not seen. After a failure it
// adds the advice.
func (g *group) apply(ctx context.Context, d *deploy.Deployment, makePlan func() (*deploy.Plan, error), advice string) error {
	for {
		plan, err := makePlan()
		if err != nil {
			return err
		}
		if err := g.confirm(ctx, plan); err != nil {
			return err
		}
		err = d.Apply(ctx, plan)
		if abandoned := d.Abandoned(); len(abandoned) > 0 {
			g.env.Notef("warning: gave up on %s; whatever is left of that is yours to remove", strings.Join(abandoned, ", "))
		}
		switch unshown := errors.Is(err, deploy.ErrUnshown); {
		case err == nil:
			return g.printResult(d)
		case errors.Is(err, deploy.ErrNotSaved):
			return err
		case unshown && !g.yes && g.env.Terminal(ctx) != nil:
			g.env.Notef("%v. This is what remains to do:", err)
		case unshown:
			return fmt.Errorf("%w\nWhat was done is saved. Run the command again for a plan that shows it", err)
		default:
			return fmt.Errorf("%w\nWhat was done is saved. %s", err, advice)
		}
	}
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
			return g.withDeployment(deploy.Open, func(d *deploy.Deployment) error {
				makePlan := func() (*deploy.Plan, error) { return d.Plan(cmd.Context(), result.Model, result.Bundles) }
				return g.apply(cmd.Context(), d, makePlan, "Run deploy again to go on, or undeploy to remove it")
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
			inputs, err := g.workflowInputs()
			if err != nil {
				return err
			}
			return g.withDeployment(deploy.Open, func(d *deploy.Deployment) error {
				makePlan := func() (*deploy.Plan, error) { return d.PlanUndeploy(cmd.Context(), inputs) }
				return g.apply(cmd.Context(), d, makePlan, "Run undeploy again to go on, with --force to go past what fails")
			})
		},
	}
}

func (g *group) workflowInputs() (map[string]any, error) {
	given, err := g.givenInputs()
	inputs := map[string]any{}
	for name, input := range given {
		inputs[name] = input.Text
		if input.Node != nil {
			inputs[name] = template.Literal(input.Node)
		}
	}
	return inputs, err
}

func (g *group) runCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "run WORKFLOW",
		Short:   "Run a workflow of the deployed template",
		Example: "  nubes tosca run backup --input label=nightly",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			inputs, err := g.workflowInputs()
			if err != nil {
				return err
			}
			if _, _, err := g.deployed(); err != nil {
				return err
			}
			return g.withDeployment(deploy.Open, func(d *deploy.Deployment) error {
				if err := d.Run(cmd.Context(), args[0], inputs); err != nil {
					return err
				}
				return g.printResult(d)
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
