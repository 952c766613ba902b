package instancecmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/textfile"
)

func (g *group) suspendCommand() *cobra.Command {
	return g.onEach(catalog.Suspend, &cobra.Command{Short: "Stop instances; their data and their names stay", Example: "  nubes instance suspend shop cache"})
}

func (g *group) resumeCommand() *cobra.Command {
	return g.onEach(catalog.Resume, &cobra.Command{Short: "Start suspended instances", Example: "  nubes instance resume shop cache"})
}

func (g *group) deleteCommand() *cobra.Command {
	return g.onEach(catalog.Delete, &cobra.Command{
		Short: "Delete instances with their data, for good",
		Long: "Delete instances with all that they hold, each after those that need it. One that another instance still needs is\n" +
			"refused. The placeholder of a failed create is removed too.",
		Example: "  nubes instance delete old-shop old-cache",
	})
}

func (g *group) onEach(operation string, cmd *cobra.Command) *cobra.Command {
	cmd.Use, cmd.Args, cmd.ValidArgsFunction = operation+" NAME...", cobra.MinimumNArgs(1), g.completeNames
	cmd.RunE = g.connected(func(ctx context.Context, names []string) error { return g.change(ctx, names, operation, nil) })
	return g.asking(cmd)
}

func (g *group) asking(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVarP(&g.yes, "yes", "y", false, "go ahead without asking")
	return cmd
}

func (g *group) runCommand() *cobra.Command {
	var texts, files []string
	cmd := &cobra.Command{
		Use:   "run NAME OPERATION",
		Short: "Run one of an instance's operations",
		Long: "Run an operation, under the same checks as the provider makes. `nubes instance show NAME` lists the operations.\n" +
			"A KEY is spelt as the provider's attribute, or as the API's code. A list or a map is written as JSON.",
		Example: "  nubes instance run shop create_backup\n  nubes instance run shop modify --set cluster_configuration.cpu=1000\n" +
			"  nubes instance run shop delete_user --set username=intern",
		Args: cobra.ExactArgs(2),
		ValidArgsFunction: g.completing(func(instance *plan.Instance, args []string) []string {
			if len(args) > 1 {
				return nil
			}
			return operationsOf(instance)
		}),
		RunE: g.connected(func(ctx context.Context, args []string) error {
			if args[1] == "" {
				return cmdutil.Usagef("the name of the operation is empty")
			}
			arguments, err := readArguments(texts, files)
			if err != nil {
				return err
			}
			return g.change(ctx, args[:1], args[1], arguments)
		}),
	}
	cmd.Flags().StringArrayVar(&texts, "set", nil, "give the operation a value, as `KEY=VALUE`; repeat for more")
	cmd.Flags().StringArrayVar(&files, "set-file", nil, "take a value from a file, as `KEY=FILE`, which keeps a secret off the command line")
	_ = cmd.RegisterFlagCompletionFunc("set", g.completeKeys)
	return g.asking(cmd)
}

// readArguments quotes no value in an error, since it may be a secret.
func readArguments(texts, files []string) (plan.Values, error) {
	arguments := plan.Values{}
	for i, pair := range slices.Concat(texts, files) {
		key, text, isPair := strings.Cut(pair, "=")
		if _, twice := arguments[key]; !isPair || key == "" {
			return nil, cmdutil.Usagef("--set takes KEY=VALUE, and --set-file KEY=FILE")
		} else if twice {
			return nil, cmdutil.Usagef("%s is set twice", key)
		}
		if i >= len(texts) {
			content, err := os.ReadFile(text)
			if err != nil {
				return nil, fmt.Errorf("--set-file %s: %w", key, err)
			}
			text = strings.TrimRight(string(textfile.Decode(content)), "\r\n")
		}
		arguments[key] = plan.Text(text)
	}
	return arguments, nil
}

// change plans an operation for each instance, asks once, and runs them in turn until one fails.
func (g *group) change(ctx context.Context, names []string, operation string, arguments plan.Values) error {
	warned := map[string]bool{}
	options := lifecycle.Options{Timeout: g.timeout, Reporter: lifecycle.Reporter{
		Progress: func(message string) { g.env.Notef("%s", message) },
		Warn: func(problem *plan.Problem) {
			if text := problem.Worded(hints, remedies); !warned[text] {
				warned[text] = true
				g.env.Notef("Warning: %s", text)
			}
		},
	}}
	commands, err := g.prepare(ctx, names, operation, arguments, options)
	if err != nil {
		return err
	}
	var due []*lifecycle.Command
	for _, command := range commands {
		lines := planLines(command)
		if s := summarize(command.Instance); len(lines) == 0 {
			g.env.Notef("%s %q (%s), %s: nothing to do.", s.Service, s.Name, s.ID, s.standing())
		} else {
			g.env.Notef("%s %q (%s), %s:\n  %s", s.Service, s.Name, s.ID, s.standing(), strings.Join(lines, "\n  "))
			due = append(due, command)
		}
		_ = options.Report(command.Problems...) // only warnings are left
	}
	if len(due) > 0 && !g.yes {
		if err := g.env.Confirm(ctx); err != nil {
			return err
		}
	}
	for i, command := range due {
		if err := g.Run(ctx, command, options); err != nil {
			return withUntouched(err, due[i+1:])
		}
	}
	return g.printOutcome(ctx, commands)
}

func withUntouched(failure error, rest []*lifecycle.Command) error {
	var names []string
	for _, command := range rest {
		names = append(names, command.Instance.Name)
	}
	if names == nil {
		return failure
	}
	return fmt.Errorf("%w\nNothing was done to: %s", explained(failure), strings.Join(names, ", "))
}

// prepare plans in the order of the names, but puts an instance after those that need it.
func (g *group) prepare(ctx context.Context, names []string, operation string, arguments plan.Values, options lifecycle.Options) (commands []*lifecycle.Command, _ error) {
	var pending []*plan.Instance
	for _, name := range names {
		instance, err := g.find(ctx, name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(pending, func(other *plan.Instance) bool { return other.UID == instance.UID }) {
			pending = append(pending, instance)
		}
	}
	for len(pending) > 0 {
		var later []*plan.Instance
		var obstacles []error
		for _, instance := range pending {
			switch command, err := g.Prepare(ctx, instance, operation, arguments, options); {
			case plan.Has(err, lifecycle.InUse):
				later, obstacles = append(later, instance), append(obstacles, err)
			case err != nil:
				return nil, err
			default:
				commands = append(commands, command)
			}
		}
		if len(later) == len(pending) {
			return nil, errors.Join(obstacles...)
		}
		pending = later
	}
	return commands, nil
}

// planLines says what a command runs, with no secret and no free text. There are none if all is as asked already.
func planLines(command *lifecycle.Command) (lines []string) {
	if command.Placeholder {
		return []string{"removes this placeholder, under which nothing was created"}
	}
	instance := command.Instance
	for _, step := range command.Steps {
		isThere := (step.Effect == plan.Stops || step.Effect == plan.Starts) && !instance.Busy && instance.Phase != plan.Other && step.Evidence(instance) == plan.Present
		if isThere {
			continue
		}
		line := "runs " + step.Operation.Name
		// A subresource's own operation would take its namesakes along.
		if request, _ := step.Prepare(instance); request != nil {
			line = "runs " + request.Operation.Name
		}
		switch {
		case step.Effect == plan.Deletes && (instance.Service == nil || instance.Service.HoldsData):
			line += ", which DESTROYS all of its data"
		case step.Effect == plan.RemovesRow && step.Type.HoldsData():
			line += ", which DESTROYS " + command.Record.Describe() + " with its data"
		case step.Effect == plan.RemovesRow:
			line += ", which removes " + command.Record.Describe() + " and no other"
		case step.Effect == plan.ChangesRow:
			line += " for " + command.Record.Describe()
		}
		lines = append(lines, line)
		if step.Effect == plan.RemovesRow {
			continue
		}
		for _, path := range slices.Sorted(maps.Keys(step.Set)) {
			var was plan.Value
			if step.Effect == plan.Modifies || step.Effect == plan.ChangesRow {
				was = command.Record.Values[path]
			}
			lines = append(lines, "  "+plan.Change(step.Type.Params, path, was, plan.Text(step.Set[path])))
		}
	}
	if len(lines) > 0 && instance.Busy {
		lines = slices.Insert(lines, 0, "waits for "+cmp.Or(instance.LastOperationName, "the operation")+", which is under way")
	}
	return lines
}

// printOutcome lists the instances as they are now.
func (g *group) printOutcome(ctx context.Context, commands []*lifecycle.Command) error {
	ctx, cancel := g.limited(ctx)
	defer cancel()
	var all []summary
	for _, command := range commands {
		now, err := g.ReadAny(ctx, command.Instance.Service, command.Instance.UID)
		if err != nil {
			return fmt.Errorf("the change is made, but its result could not be read: %w", explained(err))
		}
		if now == nil {
			now = new(*command.Instance)
			now.Phase, now.Busy = plan.Deleted, false
		}
		all = append(all, summarize(now))
	}
	return g.printSummaries(all)
}
