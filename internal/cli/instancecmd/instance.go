// Package instancecmd is nubes instance and nubes operation: flags and printing.
package instancecmd

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// group holds the flags that the commands share and, once one runs, its engine.
type group struct {
	env                   *cmdutil.Env
	json, yes, unsafeLogs bool
	timeout               time.Duration
	*lifecycle.Console
}

// New returns the command group nubes instance.
func New(env *cmdutil.Env) *cobra.Command {
	g := &group{env: env}
	return g.parent(&cobra.Command{
		Use:   "instance",
		Short: "List, inspect, stop, start and delete instances, and run their operations",
		Long: "Work on the instances of the account that NUBES_API_ENDPOINT and NUBES_API_TOKEN name, whatever manages them.\n" +
			"A UUID serves wherever a NAME is asked for. A command that changes something shows its plan and asks first.",
		Example: "  nubes instance list\n  nubes instance show shop\n  nubes instance run shop create_backup",
	}, g.listCommand(), g.showCommand(), g.secretCommand(), g.suspendCommand(), g.resumeCommand(), g.deleteCommand(), g.runCommand())
}

func (g *group) parent(cmd *cobra.Command, children ...*cobra.Command) *cobra.Command {
	cmd.PersistentFlags().BoolVar(&g.json, "json", false, "print JSON")
	cmd.PersistentFlags().DurationVar(&g.timeout, "timeout", 0, "give up on a step after this `time`, such as 30m (default: the limit of each operation)")
	cmd.AddCommand(children...)
	return cmd
}

// open connects. In the folder of a root module it shares the provider's journal.
func (g *group) open() error {
	if g.timeout < 0 {
		return cmdutil.Usagef("--timeout cannot be negative")
	}
	services, err := catalog.FromEnv()
	if err != nil {
		return err
	}
	place := journal.OfTerraform()
	if _, err := os.Stat(place.Dir); err != nil {
		place = journal.Place{}
	}
	engine, err := lifecycle.Open(g.env.Connection(), services, place)
	if err == nil {
		g.Console = lifecycle.NewConsole(engine)
	}
	return err
}

// connected makes the body of a command that needs the cloud.
func (g *group) connected(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := g.open()
		if err == nil {
			err = work(cmd.Context(), args)
		}
		return explained(err)
	}
}

// reading is connected for a command that only reads, all of which --timeout bounds.
func (g *group) reading(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return g.connected(func(ctx context.Context, args []string) error {
		ctx, cancel := g.limited(ctx)
		defer cancel()
		return work(ctx, args)
	})
}

func (g *group) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	if g.timeout == 0 {
		return ctx, func() {}
	}
	return cloud.Limit(ctx, time.Now(), g.timeout)
}

func (g *group) find(ctx context.Context, name string) (*plan.Instance, error) {
	// An unset shell variable must not come to stand for an account's only instance.
	if strings.TrimSpace(name) == "" {
		return nil, cmdutil.Usagef("the name of an instance is empty")
	}
	ctx, cancel := g.limited(ctx)
	defer cancel()
	return g.Find(ctx, nil, name)
}

const resumeIt = "Start it with `nubes instance resume NAME` first."

var (
	hints = plan.Hints{
		plan.NoSuchInstance: "`nubes instance list` prints them all.",
		plan.NoSuchObject:   "`nubes instance show NAME` prints what it has.",
		plan.MissingValue:   "A value is given with --set KEY=VALUE.",
		plan.TimedOut:       "Raise the limit with --timeout DURATION.",
	}
	// remedies stand in for those that name the arguments of a resource.
	remedies = plan.Hints{
		plan.IsSuspended:             resumeIt,
		plan.AccessRemains:           resumeIt,
		"Instance must be suspended": "Stop it with `nubes instance suspend NAME` first.",
		plan.NameTaken:               "Choose another name.",
		plan.AlreadyExists:           "Choose another name.",
		plan.Stays:                   "",
		plan.StaysInParent:           "",
	}
)

// explained words the engine's problems for a user of these commands.
func explained(err error) error { return plan.Explain(err, hints, remedies) }
