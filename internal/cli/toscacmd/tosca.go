// Package toscacmd is nubes tosca: flags and printing.
package toscacmd

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/tosca/compile"
	"terraform.local/nubes/internal/tosca/deploy"
	"terraform.local/nubes/internal/tosca/library"
	"terraform.local/nubes/internal/tosca/nubes"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/yamlfile"
)

// group holds the flags of all the tosca commands. Each command takes them all, so that one set of flags can be
// repeated from validate to undeploy.
type group struct {
	env *cmdutil.Env
	// ballast puts off the first collections of garbage, which would find the compiler's data all in use.
	ballast []byte

	templates, importPath, tags, use, inputs, inputFiles []string
	state                                                string
	parallel                                             int
	timeout                                              time.Duration
	sshUser                                              string
	yes, force, json                                     bool
}

// New returns the command group.
func New(env *cmdutil.Env) *cobra.Command {
	g := &group{env: env}
	cmd := &cobra.Command{
		Use:   "tosca",
		Short: "Deploy a TOSCA template, substituting its abstract nodes",
		Long: "Deploy a template in TOSCA 2.0 or Simple Profile 1.0 to 1.3, or a CSAR. A node with \"directives: [substitute]\"\n" +
			"is implemented by another template, which tags choose, so one topology deploys to any cloud.",
		Example: "  nubes tosca plan server.yaml --tag nubes\n  nubes tosca deploy server.yaml --tag aws",
	}
	flags := cmd.PersistentFlags()
	flags.StringArrayVar(&g.templates, "templates", nil, "add the substitution templates in this `folder` to the built-in ones; repeatable")
	flags.StringArrayVar(&g.importPath, "import-path", nil, "look for imports in this `folder` too; repeatable")
	flags.StringArrayVar(&g.tags, "tag", nil, "ask for substitutes with this `[NODE=]TAG`; repeatable")
	flags.StringArrayVar(&g.use, "use", nil, "substitute a node with a certain template: `NODE=FILE`; repeatable")
	flags.StringArrayVar(&g.inputs, "input", nil, "give an input, or one of a node's substitute: `[NODE.]NAME=VALUE`; repeatable")
	flags.StringArrayVar(&g.inputFiles, "inputs", nil, "read inputs from this YAML or JSON `file`; repeatable")
	flags.StringVar(&g.state, "state", ".nubes-tosca", "keep the deployment in this `folder`")
	flags.IntVar(&g.parallel, "parallel", 8, "work on at most this `number` of nodes at once")
	flags.DurationVar(&g.timeout, "timeout", 0, "give each operation this `duration`, such as 45m, in place of its own limit")
	flags.StringVar(&g.sshUser, "ssh-user", "", "log in to every host under this `name`")
	flags.BoolVar(&g.force, "force", false, "go past the operations that fail while nodes are removed")
	flags.BoolVarP(&g.yes, "yes", "y", false, "do not ask before changing anything")
	flags.BoolVar(&g.json, "json", false, "print the result as JSON")
	cmd.AddCommand(g.validateCommand(), g.planCommand(), g.graphCommand(), g.deployCommand(), g.statusCommand(),
		g.outputsCommand(), g.runCommand(), g.undeployCommand(), g.exportCommand(), g.profileCommand(), g.templatesCommand())
	return cmd
}

func (g *group) options() (compile.Options, error) {
	g.ballast = make([]byte, 12<<20)
	options := compile.Options{
		Provided: nubes.Provided, BuiltIn: []source.Path{library.Templates},
		Tags: map[string][]string{}, Use: map[string]source.Path{},
	}
	var err error
	if options.ImportPath, err = folders("--import-path", g.importPath); err != nil {
		return options, err
	}
	if options.Templates, err = folders("--templates", g.templates); err != nil {
		return options, err
	}
	for _, flag := range g.tags {
		node, text, forNode := strings.Cut(flag, "=")
		if !forNode {
			node, text = "", flag
		}
		if len(compile.SplitTags(text)) == 0 {
			return options, cmdutil.Usagef("--tag takes TAG or NODE=TAG, not %q", flag)
		}
		options.Tags[node] = append(options.Tags[node], compile.SplitTags(text)...)
	}
	for _, flag := range g.use {
		node, file, _ := strings.Cut(flag, "=")
		if node == "" || file == "" {
			return options, cmdutil.Usagef("--use takes NODE=FILE, not %q", flag)
		}
		options.Use[node] = source.Disk(file)
	}
	options.Inputs, err = g.givenInputs()
	return options, err
}

func folders(flag string, names []string) ([]source.Path, error) {
	var paths []source.Path
	for _, name := range names {
		if !source.Disk(name).IsDir() {
			return nil, fmt.Errorf("%s: there is no folder %s", flag, name)
		}
		paths = append(paths, source.Disk(name))
	}
	return paths, nil
}

func (g *group) givenInputs() (map[string]compile.Input, error) {
	inputs := map[string]compile.Input{}
	for _, name := range g.inputFiles {
		data, err := source.Disk(name).Read()
		if err != nil {
			return nil, fmt.Errorf("--inputs: %w", err)
		}
		var problems source.Problems
		root := source.Parse(data, name, &problems)
		if !root.IsNull() && !root.Is(yamlfile.Map) {
			problems.Errorf(root.Pos, "a file of inputs must map names to values, but holds %s", root.Kind)
		}
		if problems.Errors() > 0 {
			return nil, fmt.Errorf("%s: %s", problems.FirstError().Pos, problems.FirstError().Message)
		}
		for _, e := range root.Entries {
			inputs[e.Name] = compile.Input{Node: e.Value}
		}
	}
	for _, flag := range g.inputs {
		name, text, complete := strings.Cut(flag, "=")
		if !complete || name == "" {
			return nil, cmdutil.Usagef("--input takes NAME=VALUE or NODE.NAME=VALUE")
		}
		inputs[name] = compile.Input{Text: text}
	}
	return inputs, nil
}

// compile returns the model of a file and the stored state, and prints the problems.
func (g *group) compile(cmd *cobra.Command, file string) (*compile.Result, *deploy.State, error) {
	options, err := g.options()
	if err != nil {
		return nil, nil, err
	}
	pkg, err := source.Open(file)
	if err != nil {
		return nil, nil, err
	}
	state, err := deploy.Read(g.state)
	if err != nil {
		return nil, nil, err
	}
	if terminal := g.env.Terminal(cmd.Context()); terminal != nil {
		options.Asker = terminal
	}
	options.Earlier = state.Substitutes()
	result, problems := compile.Compile(pkg, options)
	printProblems(g.env.Stderr, problems)
	return result, state, verdict(file, problems)
}

func printProblems(out io.Writer, problems *source.Problems) {
	for _, problem := range problems.Sorted() {
		fmt.Fprintln(out, problem)
	}
}

func verdict(file string, problems *source.Problems) error {
	switch count := problems.Errors(); count {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("%s has 1 error", file)
	default:
		return fmt.Errorf("%s has %d errors", file, count)
	}
}

func (g *group) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "validate FILE",
		Short: "Check a template and report all its errors",
		Long: "Check a template or CSAR and report all its errors, each with file, line and column. Inputs and artifacts may\n" +
			"be missing. With --tag or --use, abstract nodes are substituted and their substitutes checked too.",
		Example: "  nubes tosca validate server.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			options, err := g.options()
			if err != nil {
				return err
			}
			problems := &source.Problems{}
			if pkg, err := source.Open(args[0]); err != nil {
				problems.Errorf(yamlfile.Pos{File: args[0]}, "%v", err)
			} else {
				problems = compile.Validate(pkg, options)
			}
			if g.json {
				err = g.env.PrintJSON(struct {
					Valid    bool             `json:"valid"`
					Problems []source.Problem `json:"problems"`
				}{problems.Errors() == 0, problems.Sorted()})
			} else {
				printProblems(g.env.Stderr, problems)
			}
			if !g.json && problems.Errors() == 0 {
				_, err = fmt.Fprintln(g.env.Stdout, args[0], "is valid.")
			}
			if err != nil {
				return err
			}
			return verdict(args[0], problems)
		},
	}
}

func (g *group) planCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "plan FILE",
		Short:   "Show the substitutes, operations, losses and drift of a deployment, and change nothing",
		Example: "  nubes tosca plan server.yaml --tag openstack --tag server=floating-ip",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, state, err := g.compile(cmd, args[0])
			if err != nil {
				return err
			}
			open := deploy.Open
			if state.Empty() {
				open = deploy.Unsaved
			}
			return g.withDeployment(open, func(d *deploy.Deployment) error {
				plan, err := d.Plan(cmd.Context(), result.Model, result.Bundles)
				if err != nil {
					return err
				}
				if plan.Obstacle != nil {
					g.env.Notef("warning: deploy will refuse this plan: %v", plan.Obstacle)
				}
				if g.json {
					return g.env.PrintJSON(plan)
				}
				return printPlan(g.env.Stdout, plan, true)
			})
		},
	}
}

func (g *group) graphCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "graph FILE",
		Short:   "Draw the topology, with its substitutes, as a Mermaid flowchart",
		Example: "  nubes tosca graph server.yaml --tag aws > server.mmd",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, _, err := g.compile(cmd, args[0])
			if err != nil {
				return err
			}
			if g.json {
				return g.env.PrintJSON(map[string]string{"mermaid": result.Model.Mermaid()})
			}
			_, err = io.WriteString(g.env.Stdout, result.Model.Mermaid())
			return err
		},
	}
}

func (g *group) profileCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "profile",
		Short: "Print the node types of Nubes Cloud's services as standard TOSCA",
		Long: "Print the node types of Nubes Cloud's services as standard TOSCA. A template gets the same types, with no file,\n" +
			"by importing " + nubes.ProfileName + ".",
		Example: "  nubes tosca profile > " + nubes.ProfileName,
		Args:    cobra.NoArgs,
		RunE: func(_ *cobra.Command, _ []string) error {
			text, err := nubes.Provided(nubes.ProfileName)
			if err == nil {
				_, err = g.env.Stdout.Write(text)
			}
			return err
		},
	}
}

func (g *group) templatesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "templates DIR",
		Short:   "Copy the built-in substitution templates into a new folder, to read or adapt",
		Example: "  nubes tosca templates my-templates",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := os.CopyFS(args[0], library.Files()); err != nil {
				return fmt.Errorf("%w; name a folder that does not exist yet", err)
			}
			_, err := fmt.Fprintf(g.env.Stdout, "Copied the built-in templates to %s. Use your copies with --templates %[1]s.\n", args[0])
			return err
		},
	}
}
