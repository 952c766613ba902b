package catalogcmd

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/example"
	"terraform.local/nubes/internal/suggest"
)

// typeView and attributeView are the JSON output of list and show.
type typeView struct {
	Type      string `json:"type"`
	Service   string `json:"service"`
	ServiceID int    `json:"service_id"`
	Summary   string `json:"summary"`
	// Related are the types that act on an instance.
	Related    []string        `json:"related_types,omitempty"`
	Operations []string        `json:"operations,omitempty"`
	Rules      []string        `json:"rules,omitempty"`
	Attributes []attributeView `json:"attributes,omitempty"`
}

type attributeView struct {
	Name            string          `json:"name"`
	Code            string          `json:"code,omitempty"`
	Type            string          `json:"type"`
	Description     string          `json:"description"`
	Required        bool            `json:"required"`
	ReadOnly        bool            `json:"read_only,omitempty"`
	CreateOnly      bool            `json:"create_only,omitempty"`
	Sensitive       bool            `json:"sensitive,omitempty"`
	Default         string          `json:"default,omitempty"`
	VolatileDefault bool            `json:"volatile_default,omitempty"`
	RefersTo        string          `json:"refers_to,omitempty"`
	Choices         []string        `json:"choices,omitempty"`
	Pattern         string          `json:"pattern,omitempty"`
	Min             *int64          `json:"min,omitempty"`
	Max             *int64          `json:"max,omitempty"`
	MinLength       *int64          `json:"min_length,omitempty"`
	MaxLength       *int64          `json:"max_length,omitempty"`
	Members         []attributeView `json:"members,omitempty"`
}

func newListCommand(env *cmdutil.Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the services, those of NUBES_CATALOG_DIR included",
		Example: "  nubes catalog list\n  nubes catalog list --json",
		Args:    cobra.NoArgs,
		RunE: func(_ *cobra.Command, _ []string) error {
			known, err := catalog.FromEnv()
			if err != nil {
				return err
			}
			var views []typeView
			for _, service := range known.Services {
				views = append(views, headingOf(service.ResourceTypes()[0]))
			}
			if asJSON {
				return env.PrintJSON(views)
			}
			var rows [][]string
			for _, view := range views {
				sentence, _, _ := strings.Cut(view.Summary, ". ")
				rows = append(rows, []string{strconv.Itoa(view.ServiceID), view.Service, strings.TrimSuffix(sentence, ".")})
			}
			return env.PrintTable([]string{"ID", "SERVICE", "SUMMARY"}, rows)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func newShowCommand(env *cmdutil.Env) *cobra.Command {
	var asJSON, asExample, asStack bool
	cmd := &cobra.Command{
		Use:     "show SERVICE",
		Short:   "Show the parameters of a service, or an example",
		Long:    "Show a service, by name or id, or any resource type, such as postgres_user.",
		Example: "  nubes catalog show postgres\n  nubes catalog show postgres_user --example\n  nubes catalog show gitea --stack > main.tf",
		Args:    cobra.ExactArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			if known, err := catalog.FromEnv(); err == nil && len(args) == 0 {
				names = typeNames(known)
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			known, err := catalog.FromEnv()
			if err != nil {
				return err
			}
			t, err := findResourceType(known, args[0])
			switch {
			case err != nil:
			case asExample:
				_, err = io.WriteString(env.Stdout, example.Block(known, t))
			case asStack:
				_, err = io.WriteString(env.Stdout, example.Stack(known, t))
			case asJSON:
				err = env.PrintJSON(viewOf(known, t))
			default:
				viewOf(known, t).print(env.Stdout)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asExample, "example", false, "print a resource block")
	cmd.Flags().BoolVar(&asStack, "stack", false, "print a resource block, and those of all that it needs")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("example", "stack", "json")
	return cmd
}

func typeNames(known *catalog.Catalog) (names []string) {
	for _, t := range known.ResourceTypes() {
		names = append(names, t.Name)
	}
	return names
}

func findResourceType(known *catalog.Catalog, asked string) (*catalog.ResourceType, error) {
	name := strings.TrimPrefix(strings.ToLower(asked), catalog.TypePrefix)
	if id, err := strconv.Atoi(name); err == nil && known.ServiceByID(id) != nil {
		name = known.ServiceByID(id).Name
	}
	if t := known.ResourceType(name); t != nil {
		return t, nil
	}
	if meant := suggest.Nearest(name, typeNames(known)); meant != "" {
		return nil, fmt.Errorf("the catalog has no service %q; did you mean %s?", asked, meant)
	}
	return nil, fmt.Errorf("the catalog has no service %q; `nubes catalog list` shows them all", asked)
}

func headingOf(t *catalog.ResourceType) typeView {
	view := typeView{Type: catalog.TypePrefix + t.Name, Service: t.Service.Name, ServiceID: t.Service.ID, Summary: t.Summary}
	if t.Parent != "" {
		return view
	}
	for _, related := range t.Service.ResourceTypes()[1:] {
		view.Related = append(view.Related, catalog.TypePrefix+related.Name)
	}
	for _, operation := range t.Service.Operations {
		view.Operations = append(view.Operations, operation.Name)
	}
	return view
}

func viewOf(known *catalog.Catalog, t *catalog.ResourceType) typeView {
	view := headingOf(t)
	first := attributeView{Name: t.Parent, Description: "UUID of the instance."}
	if t.Parent == "" {
		first = attributeView{Name: "resource_name", Description: "Name of the instance."}
	}
	first.Type, first.Required, first.CreateOnly = "string", true, true
	view.Rules, view.Attributes = t.Rules(), slices.Concat([]attributeView{first}, attributesOf(known, t.Params, false), resultsOf(t))
	return view
}

// resultsOf lists the endpoints and credentials of a type.
func resultsOf(t *catalog.ResourceType) (views []attributeView) {
	for _, endpoint := range t.Endpoints {
		views = append(views, attributeView{Name: endpoint.Name, Type: endpoint.Kind.String(), Description: endpoint.Description, ReadOnly: true})
	}
	add := func(has bool, name, kind, description string) {
		if has {
			views = append(views, attributeView{Name: name, Type: kind, Description: description, ReadOnly: true, Sensitive: true})
		}
	}
	if sub := t.Subresource; sub != nil {
		add(sub.HasPassword, catalog.PasswordName, "string", "The password that the platform generated.")
		add(sub.HasSecrets(), catalog.SecretsName, "map", sub.Vault.Description)
		add(sub.HasURI(), catalog.URIName, "string", sub.Login.Description)
	}
	return views
}

func attributesOf(known *catalog.Catalog, params catalog.Params, inJSON bool) (views []attributeView) {
	for _, param := range params {
		view := attributeView{
			Name: param.Name, Code: param.Code, Type: param.TypeName(), Description: param.Description,
			Required: param.MustBeSet(), ReadOnly: param.Output, CreateOnly: param.CreateOnly(), Sensitive: param.Confidential(),
			Default: param.Default, VolatileDefault: param.Volatile && !param.Generate, Choices: param.Choices, Pattern: param.Pattern(),
			Members: attributesOf(known, param.Members, param.Kind == catalog.JSON),
		}
		if inJSON {
			view.Name = param.Code
		}
		view.Min, view.Max = param.Bounds()
		view.MinLength, view.MaxLength = param.Lengths()
		switch target := known.ServiceByID(param.RefServiceID); {
		case target != nil:
			view.RefersTo = catalog.TypePrefix + target.Name
		case param.RefServiceID == catalog.AnyService:
			view.RefersTo = "any instance"
		case param.IsReference():
			view.RefersTo = fmt.Sprint("service ", param.RefServiceID)
		}
		views = append(views, view)
	}
	return views
}

func (v typeView) print(out io.Writer) {
	fmt.Fprintf(out, "%s (service %d)\n%s\n\nAttributes:\n", v.Type, v.ServiceID, v.Summary)
	for _, attribute := range v.Attributes {
		attribute.print(out, "  ")
	}
	if v.Rules != nil {
		fmt.Fprintf(out, "\nRules:\n  - %s\n", strings.Join(v.Rules, "\n  - "))
	}
	if v.Operations != nil {
		fmt.Fprintf(out, "\nOperations: %s\n", strings.Join(v.Operations, ", "))
	}
	if v.Related != nil {
		fmt.Fprintf(out, "Related types: %s\n", strings.Join(v.Related, ", "))
	}
}

// plainTypes names as users write them the types that the API takes as JSON.
var plainTypes = map[string]string{"JSON": "list or map", "JSON array": "list of objects"}

func (v attributeView) print(out io.Writer, indent string) {
	facts := []string{cmp.Or(plainTypes[v.Type], v.Type)}
	add := func(applies bool, fact string) {
		if applies {
			facts = append(facts, fact)
		}
	}
	add(v.Required, "required")
	add(v.ReadOnly, "read-only")
	add(v.CreateOnly, "fixed at create")
	add(v.Sensitive, "sensitive")
	add(v.RefersTo != "", "UUID or name of "+v.RefersTo)
	add(v.Default != "", "default "+v.Default)
	add(v.VolatileDefault, "default chosen by the platform")
	add(v.Choices != nil, "values: "+strings.Join(v.Choices, ", "))
	add(v.Choices == nil && span(v.Min, v.Max) != "", span(v.Min, v.Max))
	add(span(v.MinLength, v.MaxLength) != "", span(v.MinLength, v.MaxLength)+" characters")
	fmt.Fprintf(out, "%s%s (%s)\n%[1]s    %[4]s\n", indent, catalog.SnakeCase(v.Name), strings.Join(facts, "; "), v.Description)
	if v.Pattern != "" {
		fmt.Fprintf(out, "%s    Must match %s\n", indent, v.Pattern)
	}
	for _, member := range v.Members {
		member.print(out, indent+"    ")
	}
}

func span(least, greatest *int64) string {
	switch {
	case least != nil && greatest != nil:
		return fmt.Sprintf("%d to %d", *least, *greatest)
	case least != nil:
		return fmt.Sprint("at least ", *least)
	case greatest != nil:
		return fmt.Sprint("at most ", *greatest)
	default:
		return ""
	}
}
