package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/doctor"
)

func newDoctorCommand(env *cmdutil.Env) *cobra.Command {
	var asJSON bool
	var traceFile string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the endpoint, the token, the catalog and leftover instances",
		Long: "Check what would otherwise fail in the middle of an apply, with the settings in NUBES_API_ENDPOINT, NUBES_API_TOKEN\n" +
			"and the other NUBES_ variables. It only reads from the cloud.\n\n" +
			"The report holds no token, secret or parameter value, so it is safe to paste into a bug report. It does name the\n" +
			"endpoint and leftover instances. The exit code is 1 if a check fails; warnings leave it 0.\n\n" +
			"With --trace it makes no request. It reads a file that a run wrote under NUBES_TRACE_FILE, and lists what differs\n" +
			"from what is assumed of the API, and which unknowns the file settles.",
		Example: "  nubes doctor\n  nubes doctor --json\n  nubes doctor --trace trace.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var report *doctor.Report
			if cmd.Flags().Changed("trace") {
				var err error
				if report, err = examineTrace(traceFile); err != nil {
					return err
				}
			} else {
				report = doctor.Examine(cmd.Context(), env.Connection(), func(check string) { env.Notef("Checking: %s", check) })
			}
			if !asJSON {
				fmt.Fprint(env.Stdout, report)
			} else if err := env.PrintJSON(report); err != nil {
				return err
			}
			if failures := report.Failures(); len(failures) > 0 {
				return fmt.Errorf("checks that failed: %s", strings.Join(failures, ", "))
			}
			return context.Cause(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&traceFile, "trace", "", "examine this trace `file` instead of the cloud")
	return cmd
}

func examineTrace(name string) (*doctor.Report, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the trace: %w", err)
	}
	defer func() { _ = file.Close() }()
	report, err := doctor.ExamineTrace(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return report, nil
}
