package instancecmd

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/lifecycle/cloud"
)

// run is an operation, as JSON.
type run struct {
	ID        string    `json:"id"`
	Operation string    `json:"operation"`
	Status    string    `json:"status"`
	Started   time.Time `json:"started,omitzero"`
	Finished  time.Time `json:"finished,omitzero"`
}

// history is the JSON of nubes operation show.
type history struct {
	run
	Instance summary `json:"instance"`
	Error    string  `json:"error,omitempty"`
	Stages   []stage `json:"stages"`
}

type stage struct {
	Title   string  `json:"title"`
	Status  string  `json:"status"`
	Seconds float64 `json:"seconds"`
	Log     string  `json:"log,omitempty"`
}

func statusOf(started, finished, succeeded bool) string {
	switch {
	case succeeded:
		return "succeeded"
	case finished:
		return "failed"
	case started:
		return "running"
	}
	return "not started"
}

func runOf(o *cloud.Operation) run {
	return run{o.UID, o.Name, statusOf(o.Started, o.Finished, o.Succeeded), o.StartedAt.UTC(), o.FinishedAt.UTC()}
}

// NewOperation returns the command group nubes operation.
func NewOperation(env *cmdutil.Env) *cobra.Command {
	const uid = "6f1c0a52-3b7e-4d19-9c44-2a8e5d7b1f03"
	g := &group{env: env}
	cmd := g.parent(&cobra.Command{
		Use:     "operation",
		Short:   "Show or follow a job of the platform",
		Example: "  nubes operation show " + uid,
	}, &cobra.Command{
		Use:     "show UUID",
		Short:   "Show an operation's stages and their logs, without secrets",
		Example: "  nubes operation show " + uid,
		Args:    oneUUID, ValidArgsFunction: g.completeRuns,
		RunE: g.reading(func(ctx context.Context, args []string) error {
			h, err := g.History(ctx, strings.ToLower(args[0]))
			if err != nil {
				return err
			}
			return g.printHistory(h)
		}),
	}, &cobra.Command{
		Use:     "watch UUID",
		Short:   "Follow an operation until it ends, and then show it",
		Long:    "Follow an operation until it ends, and then show it. The exit code is 1 if it failed. Ctrl-C leaves the job running.",
		Example: "  nubes operation watch " + uid + " --timeout 1h",
		Args:    oneUUID, ValidArgsFunction: g.completeRuns,
		RunE: g.reading(func(ctx context.Context, args []string) error { return g.watch(ctx, strings.ToLower(args[0])) }),
	})
	cmd.PersistentFlags().BoolVar(&g.unsafeLogs, "unsafe-logs", false, "print the logs also if some secret that they may show is not known")
	return cmd
}

func oneUUID(cmd *cobra.Command, args []string) error {
	if len(args) == 1 && !catalog.IsUUID(args[0]) {
		return fmt.Errorf("%q is not the UUID of an operation; `nubes instance show NAME` prints that of an instance's last one", args[0])
	}
	return cobra.ExactArgs(1)(cmd, args)
}

func (g *group) watch(ctx context.Context, uid string) error {
	h, err := g.History(ctx, uid)
	if err == nil && !h.Started {
		return fmt.Errorf("the %s %s is a draft that has not been run, so there is nothing to follow", h.Name, uid)
	}
	if err == nil && !h.Finished {
		if err = g.Watch(ctx, uid, lifecycle.Reporter{Progress: func(message string) { g.env.Notef("%s", message) }}); err == nil {
			h, err = g.History(ctx, uid)
		}
	}
	if err != nil {
		return err
	}
	if err := g.printHistory(h); err != nil || h.Succeeded {
		return err
	}
	return fmt.Errorf("the %s failed", h.Name)
}

func (g *group) printHistory(read cloud.History) error {
	if read.Unlearnt != nil && !g.unsafeLogs {
		g.env.Notef("The logs are left out, since they may show a secret that cannot be hidden; --unsafe-logs prints them. %v", explained(read.Unlearnt))
		read.Failure = ""
		for i := range read.Stages {
			read.Stages[i].Log = ""
		}
	}
	h := history{run: runOf(read.Operation), Instance: summary{ID: read.InstanceUID, Status: "deleted"}, Error: read.Failure, Stages: []stage{}}
	if read.Instance != nil {
		h.Instance = summarize(read.Instance)
	}
	for _, s := range read.Stages {
		h.Stages = append(h.Stages, stage{s.Title, statusOf(!read.Finished, s.Finished, s.Succeeded), s.Duration.Seconds(), s.Log})
	}
	if g.json {
		return g.env.PrintJSON(h)
	}
	rows := [][]string{{"Status:", h.Status}, {"ID:", h.ID}, {"Instance:", strings.TrimSpace(fmt.Sprintf("%s %q (%s)", h.Instance.Service, h.Instance.Name, h.Instance.ID))}}
	for _, row := range [][]string{{"Started:", moment(h.Started)}, {"Finished:", moment(h.Finished)}, {"Error:", h.Error}} {
		if row[1] != "" {
			rows = append(rows, row)
		}
	}
	if err := g.env.PrintTable([]string{"Operation:", h.Operation}, rows); err != nil {
		return err
	}
	var text strings.Builder
	for i, s := range h.Stages {
		fmt.Fprintf(&text, "\nStage %d, %s: %s, %.1f s\n", i+1, s.Title, s.Status, s.Seconds)
		for line := range strings.Lines(strings.TrimSpace(s.Log)) {
			text.WriteString("  " + strings.TrimRight(line, "\r\n") + "\n")
		}
	}
	_, err := fmt.Fprint(g.env.Stdout, cmdutil.Printable(text.String()))
	return err
}
