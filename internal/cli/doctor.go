package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/doctor"
)

func newDoctorCommand(env *cmdutil.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the endpoint, the token, the catalog and leftover instances",
		Long: "Check what would otherwise fail in the middle of an apply, with the settings in NUBES_API_ENDPOINT, NUBES_API_TOKEN\n" +
			"and the other NUBES_ variables. It only reads from the cloud.\n\n" +
			"The report holds no token, secret or parameter value, so it is safe to paste into a bug report. It does name the\n" +
			"endpoint and leftover instances. The exit code is 1 if a check fails; warnings leave it 0.",
		Example: "  nubes doctor\n  nubes doctor --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report := doctor.Examine(cmd.Context(), env.Connection(), func(check string) { env.Notef("Checking: %s", check) })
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
	return cmd
}
