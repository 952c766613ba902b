package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/spec"
)

func newSandboxCommand(env *cmdutil.Env) *cobra.Command {
	options := sandbox.Options{RetryAfter: time.Second}
	var listen, catalogDir string
	var quirks, quirkNames []string
	var quirkHelp strings.Builder
	for _, quirk := range sandbox.AllQuirks() {
		quirkNames = append(quirkNames, string(quirk))
		fmt.Fprintf(&quirkHelp, "\n  %-23s%s", quirk, quirk.Effect())
	}
	cmd := &cobra.Command{
		Use:   "sandbox",
		Short: "Emulate the cloud's API on this machine",
		Long: "Emulate the API of Nubes Cloud, so that the provider and the other commands run without an account.\n" +
			"It prints its endpoint and serves until interrupted. It deploys nothing.\n\nQuirks:" + quirkHelp.String(),
		Example: "  nubes sandbox --listen 127.0.0.1:8080 --data cloud.jsonl\n" +
			"  nubes sandbox --faults 0.2 --seed 7 --quirk held-names",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			for _, name := range quirks {
				options.Quirks = append(options.Quirks, sandbox.Quirk(name))
			}
			if err := options.Check(); err != nil {
				return cmdutil.Usage(err)
			}
			if catalogDir != "" {
				if options.Services, err = spec.ReadFolder(catalogDir); err != nil {
					return err
				}
			}
			cloud, err := sandbox.New(options)
			if err != nil {
				return err
			}
			return errors.Join(serveSandbox(cmd.Context(), env, listen, cloud), cloud.Close())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&listen, "listen", "127.0.0.1:8080", "`address` to serve on; port 0 takes a free one")
	flags.StringVar(&options.Token, "token", "", "accept only this bearer `token` (default: any)")
	flags.DurationVar(&options.JobTime, "job-time", 0, "how long each job takes, such as 2s")
	flags.DurationVar(&options.Latency, "latency", 0, "how long each request takes, such as 50ms")
	flags.StringVar(&options.DataFile, "data", "", "keep the cloud in this `file`, so that it survives a restart")
	flags.StringVar(&catalogDir, "catalog", "", "lay the specs in this `folder` over the built-in ones")
	flags.Float64Var(&options.Faults, "faults", 0, "`share` of requests that meet a fault, from 0 to 1")
	flags.Uint64Var(&options.Seed, "seed", 0, "`number` that chooses the faults")
	flags.StringSliceVar(&quirks, "quirk", nil, "play the quirk of this `name`; repeatable")
	flags.BoolVar(&options.Retention, "retention", false, "enforce the 14 days between suspend and delete")
	flags.IntVar(&options.Quota, "quota", 0, "fail a create beyond this `number` of instances (default: no limit)")
	_ = cmd.RegisterFlagCompletionFunc("quirk", cobra.FixedCompletions(quirkNames, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func serveSandbox(ctx context.Context, env *cmdutil.Env, address string, cloud http.Handler) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	server := &http.Server{Handler: cloud, ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()

	endpoint := "http://" + listener.Addr().String() + sandbox.BasePath
	_, _ = fmt.Fprintln(env.Stdout, endpoint)
	env.Notef("The sandbox is ready; Ctrl-C stops it. In another terminal, set NUBES_API_TOKEN and\n"+
		"  export NUBES_API_ENDPOINT=%s", endpoint)
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
