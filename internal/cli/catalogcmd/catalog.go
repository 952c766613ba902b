// Package catalogcmd is nubes catalog: flags and printing.
package catalogcmd

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/catalogdiff"
	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/spec"
	"terraform.local/nubes/internal/specsync"
)

// New returns the command group.
func New(env *cmdutil.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "catalog",
		Short:   "Browse the cloud's services, and follow their changes",
		Example: "  nubes catalog show postgres\n  nubes catalog sync --out specs",
	}
	cmd.AddCommand(newListCommand(env), newShowCommand(env), newSyncCommand(env), newDiffCommand(env))
	return cmd
}

func newSyncCommand(env *cmdutil.Env) *cobra.Command {
	var dir string
	var ids []int
	cmd := &cobra.Command{
		Use:   "sync --out DIR",
		Short: "Write service specs from the API",
		Long: "Write a spec for each service that the API at NUBES_API_ENDPOINT describes, and print the files that changed.\n" +
			"It changes nothing in the cloud. If it fails, it writes nothing.",
		Example: "  nubes catalog sync --out specs\n  nubes catalog sync --out specs --services 90,91",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if dir == "" {
				return cmdutil.Usagef("name the folder to write with --out")
			}
			if err := checkServiceIDs(ids); err != nil {
				return err
			}
			client, err := env.Client()
			if err != nil {
				return err
			}
			report, err := specsync.Sync(cmd.Context(), client, dir, ids)
			if err != nil {
				return fmt.Errorf("nothing was written: %w", err)
			}
			for _, note := range report.Notes {
				if note.Skipped {
					env.Notef("Skipped service %d: %s.", note.ServiceID, note.Text)
				} else {
					env.Notef("Service %d: %s.", note.ServiceID, note.Text)
				}
			}
			for _, path := range report.Written {
				fmt.Fprintln(env.Stdout, path)
			}
			env.Notef("Services read: %d. Files written: %d.", len(report.Services), len(report.Written))
			return nil
		},
	}
	cmd.Flags().StringVar(&dir, "out", "", "the `folder` to write")
	cmd.Flags().IntSliceVar(&ids, "services", nil, "read only the services with these `ids` (default: every known one)")
	_ = cmd.MarkFlagDirname("out")
	return cmd
}

func checkServiceIDs(ids []int) error {
	if len(ids) > 0 && slices.Min(ids) < 1 {
		return cmdutil.Usagef("%d is not the id of a service; `nubes catalog list` shows the known ones", slices.Min(ids))
	}
	return nil
}

// builtinCatalog stands for the embedded specs where a folder is expected.
const builtinCatalog = "builtin"

func newDiffCommand(env *cmdutil.Env) *cobra.Command {
	var ids []int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what changes for users between two folders of specs",
		Long: "Say what changes for users between two folders of specs. The word builtin stands for this program's own.\n" +
			"The exit code is 1 if a change may break files or state.",
		Example: "  nubes catalog diff builtin specs\n  nubes catalog diff builtin specs --services 90 --json",
		Args:    cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			before, err := readSpecs(args[0], ids)
			if err != nil {
				return err
			}
			after, err := readSpecs(args[1], ids)
			if err != nil {
				return err
			}
			for _, id := range ids {
				if !slices.ContainsFunc(slices.Concat(before, after), func(s *spec.Service) bool { return s.ID == id }) {
					return cmdutil.Usagef("neither side has a service %d", id)
				}
			}
			changes, err := catalogdiff.Compare(before, after)
			if err != nil {
				return err
			}
			return printChanges(env, changes, asJSON)
		},
	}
	cmd.Flags().IntSliceVar(&ids, "services", nil, "compare only the services with these `ids`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func readSpecs(source string, ids []int) (specs []*spec.Service, err error) {
	if source == builtinCatalog {
		builtin, err := catalog.Builtin()
		if err != nil {
			return nil, err
		}
		specs = builtin.Specs()
	} else if specs, err = spec.ReadFolder(source); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(specs, func(s *spec.Service) bool { return ids != nil && !slices.Contains(ids, s.ID) }), nil
}

func printChanges(env *cmdutil.Env, changes []catalogdiff.Change, asJSON bool) error {
	breaking := 0
	for _, change := range changes {
		verdict := "compatible"
		if change.Breaking {
			verdict = "BREAKING"
			breaking++
		}
		if !asJSON {
			fmt.Fprintf(env.Stdout, "%-10s  %s\n", verdict, change)
		}
	}
	if asJSON {
		if err := env.PrintJSON(changes); err != nil {
			return err
		}
	}
	if breaking > 0 {
		return fmt.Errorf("changes that may break users' files or state: %d of %d", breaking, len(changes))
	}
	if len(changes) == 0 {
		env.Notef("Nothing changes for users.")
	}
	return nil
}
