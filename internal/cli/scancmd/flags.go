package scancmd

import (
	"regexp"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/scan"
)

// flags are the options as they are typed.
type flags struct {
	scan.Options
	match, into  string
	each         []string
	list, asJSON bool
}

func (f *flags) register(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringVar(&f.Out, "out", "", "write the code to `DIR`")
	set.StringVar(&f.into, "into", "", "add files to the configuration in `DIR`, for what it does not manage yet")
	set.BoolVar(&f.list, "list", false, "print rows of type, import ID and name, and write no code")
	set.StringVar(&f.Version, "version", "", "`VERSION` of the provider, or a constraint (default: the newest)")
	set.StringArrayVar(&f.Config, "config", nil, "a provider setting as `KEY=VALUE`; repeat for more")
	set.StringArrayVar(&f.each, "each", nil, "scan once for each value of a setting, given as `KEY=A,B`, with a provider alias for each")
	set.StringArrayVar(&f.RecipeFiles, "recipe", nil, "also find objects by the recipe in `FILE`; repeat for more")
	set.StringVar(&f.CLI, "cli", "", "`PATH` of terraform or tofu (default: the first of them on PATH)")
	set.StringSliceVar(&f.Types, "types", nil, "scan only these resource `TYPES`, separated by commas")
	set.StringSliceVar(&f.ExcludeTypes, "exclude-types", nil, "leave out these resource `TYPES`")
	set.StringVar(&f.match, "match", "", "keep only objects whose name or import ID matches `REGEXP`")
	set.StringArrayVar(&f.Where, "where", nil, "keep only objects that meet `ATTRIBUTE=REGEXP`, or with != those that do not; repeat for more")
	set.StringVar(&f.IDsFile, "ids", "", "read rows of type and import ID from `FILE` instead of listing")
	set.StringArrayVar(&f.StateFiles, "skip-state", nil, "leave out what the state in `FILE` manages; repeat for more")
	set.BoolVar(&f.WriteSecrets, "write-secrets", false, "write the values of secrets to "+scan.SecretsFile)
	set.BoolVar(&f.Force, "force", false, "overwrite files in DIR, and remove those left from an earlier scan")
	set.IntVar(&f.Limit, "limit", scan.DefaultLimit, "take at most `N` objects from one list")
	set.IntVar(&f.Parallelism, "parallelism", scan.DefaultParallelism, "make at most `N` calls at once")
	set.DurationVar(&f.Timeout, "timeout", scan.DefaultTimeout, "give up on a call that has had no answer for this long")
	set.BoolVar(&f.asJSON, "json", false, "print the report, or the list, as JSON")
}

// complete checks the flags against each other, and fills in the options.
func (f *flags) complete() (err error) {
	switch {
	case f.Out == "" && f.into == "" && !f.list:
		return cmdutil.Usagef("name a folder with --out or --into, or use --list")
	case f.Out != "" && f.into != "":
		return cmdutil.Usagef("--out starts a folder and --into adds to one; give one of them")
	case f.into != "" && f.Force:
		return cmdutil.Usagef("--into only adds files, so it takes no --force")
	case len(f.each) > 1:
		return cmdutil.Usagef("--each takes one setting, with its values separated by commas")
	case f.Limit < 1 || f.Parallelism < 1 || f.Timeout <= 0:
		return cmdutil.Usagef("--limit, --parallelism and --timeout must be more than 0")
	}
	if f.into != "" {
		f.Out, f.Into = f.into, true
	}
	if len(f.each) > 0 {
		f.Each = f.each[0]
	}
	if f.match != "" {
		if f.Match, err = regexp.Compile(f.match); err != nil {
			return cmdutil.Usagef("--match takes a regular expression, such as ^prod- or shop.*db: %w", err)
		}
	}
	return nil
}
