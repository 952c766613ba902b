package instancecmd

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/suggest"
)

// details is the JSON of nubes instance show.
type details struct {
	summary
	// Endpoints holds a text, a number or a list, as the provider's attributes do.
	Endpoints  map[string]any    `json:"endpoints"`
	Parameters map[string]string `json:"parameters"`
	// Subresources holds the names of each kind that the instance shows.
	Subresources  map[string][]string `json:"subresources"`
	Outputs       map[string]any      `json:"state_out,omitempty"`
	SecretFields  []string            `json:"secret_fields"`
	Operations    []string            `json:"operations"`
	LastOperation *run                `json:"last_operation"`
}

func (g *group) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "show NAME",
		Short:             "Show an instance's endpoints, values, subresources and last operation, and no secret",
		Example:           "  nubes instance show shop\n  nubes instance show shop --json",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: g.completing(nil),
		RunE: g.reading(func(ctx context.Context, args []string) error {
			instance, err := g.find(ctx, args[0])
			if err != nil {
				return err
			}
			d := g.detail(ctx, instance)
			if err := context.Cause(ctx); err != nil {
				return err
			}
			if g.json {
				return g.env.PrintJSON(d)
			}
			return g.printDetails(d)
		}),
	}
}

// detail leaves out what cannot be read, and says so.
func (g *group) detail(ctx context.Context, instance *plan.Instance) details {
	d := details{
		summary: summarize(instance), Endpoints: map[string]any{}, Parameters: map[string]string{}, Subresources: map[string][]string{},
		SecretFields: append([]string{}, instance.Vault.Fields...), Operations: operationsOf(instance),
	}
	if instance.LastOperation != "" {
		d.LastOperation = &run{ID: instance.LastOperation, Operation: instance.LastOperationName, Status: "unknown"}
		if last, err := g.Operation(ctx, instance.LastOperation); err == nil {
			d.LastOperation = new(runOf(last))
		}
	}
	service := instance.Service
	if service == nil {
		g.env.Notef("The catalog lacks %s, so its values are not shown; `nubes catalog sync` adds it.", instance.ServiceName())
		return d
	}
	outputs, err := g.Outputs(ctx, &plan.Record{Type: service.Type(), UID: instance.UID}, instance, instance.Values(), true)
	d.Outputs = outputs.Out
	if err != nil {
		d.Outputs = nil
		g.env.Notef("The outputs are left out, since the secrets to hide in them could not be read. %v", explained(err))
	}
	for name, texts := range outputs.Endpoints {
		d.Endpoints[name] = texts[0]
		switch service.Type().Endpoint(name).Kind {
		case catalog.List:
			d.Endpoints[name] = texts
		case catalog.Int:
			d.Endpoints[name], _ = catalog.ParseJSON(texts[0])
		}
	}
	for path, text := range service.Params.Read(outputs.Params) {
		d.Parameters[service.Params.Label(path)] = text
	}
	for _, kind := range service.Subresources {
		if _, visible := plan.Rows(kind, instance); visible {
			d.Subresources[kind.Name] = append([]string{}, plan.RowNames(kind, instance)...)
		}
	}
	return d
}

// operationsOf names those that run takes for an instance.
func operationsOf(instance *plan.Instance) []string {
	names := append([]string{}, instance.Offers...)
	if instance.Service != nil {
		for _, operation := range instance.Service.Operations {
			names = append(names, operation.Name)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == catalog.Create })
}

func (g *group) printDetails(d details) error {
	rows := [][]string{{"Service:", d.Service}, {"Status:", d.standing()}, {"ID:", d.ID}}
	add := func(label, text string) {
		if text != "" {
			rows = append(rows, []string{label, text})
		}
	}
	add("Created:", moment(d.Created))
	if last := d.LastOperation; last != nil {
		add("Last operation:", fmt.Sprintf("%s, %s (%s)", last.Operation, last.Status, last.ID))
	}
	add("Secret fields:", strings.Join(d.SecretFields, ", "))
	add("Operations:", strings.Join(d.Operations, ", "))
	if err := g.env.PrintTable([]string{"Name:", d.Name}, rows); err != nil {
		return err
	}
	if err := printSection(g.env, "Endpoints", d.Endpoints); err != nil {
		return err
	}
	if err := printSection(g.env, "Subresources", d.Subresources); err != nil {
		return err
	}
	return printSection(g.env, "Parameters", d.Parameters)
}

func printSection[T any](env *cmdutil.Env, title string, entries map[string]T) error {
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		text := fmt.Sprint(entries[name])
		if list, isList := any(entries[name]).([]string); isList {
			text = strings.Join(list, ", ")
		}
		if text == "" {
			text = "(none)"
		}
		rows = append(rows, []string{"  " + name, text})
	}
	if rows == nil {
		return nil
	}
	fmt.Fprintf(env.Stdout, "\n%s:\n", title)
	return env.PrintTable(rows[0], rows[1:])
}

func (g *group) secretCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "secret NAME [FIELD]",
		Short: "Print one secret of an instance, bare",
		Long: "Print one field of an instance's vault, and nothing else. FIELD may be left out if there is only one.\n" +
			"Slashes lead into a field that holds JSON, as in users/app/password.",
		Example: "  nubes instance secret cache adminPass\n  nubes instance secret shop users/app/password",
		Args:    cobra.RangeArgs(1, 2),
		ValidArgsFunction: g.completing(func(instance *plan.Instance, args []string) []string {
			if len(args) > 1 {
				return nil
			}
			return instance.Vault.Fields
		}),
		RunE: g.reading(func(ctx context.Context, args []string) error {
			instance, err := g.find(ctx, args[0])
			if err != nil {
				return err
			}
			fields := instance.Vault.Fields
			switch {
			case len(fields) == 0:
				return fmt.Errorf("the instance %s has no secrets", instance.Describe())
			case len(args) == 1 && len(fields) > 1:
				return cmdutil.Usagef("name one of the fields of %q: %s", instance.Name, strings.Join(fields, ", "))
			}
			text, err := g.secretAt(ctx, instance, append(args, fields[0])[1])
			if err != nil {
				return err
			}
			if g.json {
				return g.env.PrintJSON(text)
			}
			_, err = fmt.Fprintln(g.env.Stdout, text)
			return err
		}),
	}
}

func (g *group) secretAt(ctx context.Context, instance *plan.Instance, path string) (string, error) {
	field, rest, err := firstKey(path, instance.Vault.Fields)
	if err != nil {
		return "", err
	}
	text, err := g.Secret(ctx, instance, field)
	for rest != "" && err == nil {
		members, _ := catalog.Open(text).(map[string]any)
		// Some vaults hold a user's password as the whole entry.
		if members == nil && rest == catalog.PasswordName && strings.Count(path, "/") > 1 {
			break
		}
		field, rest, err = firstKey(rest, slices.Sorted(maps.Keys(members)))
		text = catalog.Text(members[field])
	}
	return text, err
}

// firstKey takes from a path the longest of some keys that starts it, since a key may have slashes too.
func firstKey(path string, keys []string) (key, rest string, err error) {
	for _, candidate := range keys {
		if after, starts := strings.CutPrefix(path+"/", candidate+"/"); starts && len(candidate) > len(key) {
			key, rest = candidate, strings.TrimSuffix(after, "/")
		}
	}
	if key != "" {
		return key, rest, nil
	}
	wanted, _, _ := strings.Cut(path, "/")
	if len(keys) == 0 {
		return "", "", fmt.Errorf("the secret has no part %q: it is one text", wanted)
	}
	return "", "", fmt.Errorf("there is no secret %q%s; there are: %s", wanted, suggest.Hint(wanted, keys), strings.Join(keys, ", "))
}
