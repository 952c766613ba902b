package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/doctor"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/tosca/nubes"
)

func newDoctorCommand(env *cmdutil.Env) *cobra.Command {
	var asJSON bool
	var traceFile string
	var states []string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the endpoint, the token, the catalog, and what interrupted runs have left",
		Long: "Check what would otherwise fail in the middle of an apply, with the settings in NUBES_API_ENDPOINT, NUBES_API_TOKEN\n" +
			"and the other NUBES_ variables. It only reads from the cloud.\n\n" +
			"In the folder of a root module or of a TOSCA deployment it also reads the journal, and names what an interrupted\n" +
			"run has left, with the command that deals with it.\n\n" +
			"The report holds no token, secret or parameter value, so it is safe to paste into a bug report. It does name the\n" +
			"endpoint and what is left over. The exit code is 1 if a check fails; warnings leave it 0.\n\n" +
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
				journals, err := journalsHere(states)
				if err != nil {
					return err
				}
				report = doctor.Examine(cmd.Context(), env.Connection(), journals, func(check string) { env.Notef("Checking: %s", check) })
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
	cmd.Flags().StringArrayVar(&states, "state", nil, "also read the journal of the TOSCA deployment in this `folder`; those right here are found by themselves")
	_ = cmd.MarkFlagDirname("state")
	return cmd
}

// journalsHere finds those of the current folder's workspaces, and of the deployments in it or in the named folders.
func journalsHere(states []string) (journals []doctor.Journal, _ error) {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	if current := journal.OfTerraform(); exists(current.Dir) {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(append(journal.Workspaces(current.Dir), current.Workspace)))) {
			journals = append(journals, doctor.Journal{Place: journal.Place{Dir: current.Dir, Workspace: name}, Name: "workspace " + name})
		}
	}
	var folders []string
	for _, dir := range states {
		if !exists(dir) {
			return nil, cmdutil.Usagef("--state: there is no folder %s", dir)
		}
		folders = append(folders, filepath.Clean(dir))
	}
	entries, _ := os.ReadDir(".") // a folder that cannot be listed shows no journal
	for _, entry := range entries {
		folders = append(folders, entry.Name())
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(append(folders, ".")))) {
		if place := nubes.Journal(dir); exists(place.Dir) {
			journals = append(journals, doctor.Journal{Place: place, Name: "deployment " + dir})
		}
	}
	return journals, nil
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
