// Package cli is the nubes command: flags, progress and exit codes. The logic lives in the packages it calls.
package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/catalogcmd"
	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/cli/instancecmd"
	"terraform.local/nubes/internal/cli/scancmd"
	"terraform.local/nubes/internal/cli/toscacmd"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/version"
)

// Main runs the command line of this process and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first Ctrl-C asks for an orderly stop; the second one kills.
	context.AfterFunc(ctx, stop)
	// A provider that a command starts runs in another folder, and must append to the same file.
	if name := os.Getenv(deck.TraceFileVariable); name != "" {
		if absolute, err := filepath.Abs(name); err == nil {
			_ = os.Setenv(deck.TraceFileVariable, absolute) // the name is a valid one
		}
	}
	return Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Run executes one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	env := &cmdutil.Env{Stdin: stdin, Stdout: stdout, Stderr: stderr}
	root := newRootCommand(env)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	started := false
	onStart(root, func() { started = true })
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return cmdutil.ExitDone
	}
	if !started {
		err = cmdutil.Usage(err)
	}
	env.Notef("Error: %v", err)
	code := cmdutil.ExitCode(err)
	if code == cmdutil.ExitUsage {
		env.Notef("Run '%s --help' for usage.", cmd.CommandPath())
	}
	return code
}

func newRootCommand(env *cmdutil.Env) *cobra.Command {
	root := &cobra.Command{
		Use:           "nubes",
		Short:         "Infrastructure as code for Nubes Cloud",
		Example:       "  nubes sandbox --listen 127.0.0.1:8080",
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(catalogcmd.New(env), instancecmd.New(env), instancecmd.NewOperation(env), scancmd.New(env), toscacmd.New(env))
	root.AddCommand(newDoctorCommand(env), newInstallCommand(env), newSandboxCommand(env))
	return root
}

// onStart calls started when a command's own work begins: whatever cobra refuses earlier is wrong usage.
func onStart(cmd *cobra.Command, started func()) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			started()
			return run(cmd, args)
		}
	} else if cmd.HasParent() && cmd.HasSubCommands() {
		// Cobra would answer an unknown subcommand of a group with help and success.
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, child := range cmd.Commands() {
		onStart(child, started)
	}
}
