package instancecmd

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/cli/cmdutil"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/suggest"
)

// summary is an instance as the JSON of every command has it.
type summary struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Service string `json:"service"`
	// Status is one of phases, or else the platform's own text.
	Status string `json:"status"`
	// Busy says that a job is under way, which a listing does not tell.
	Busy    bool      `json:"busy,omitempty"`
	Created time.Time `json:"created,omitzero"`
}

var phases = map[plan.Phase]string{plan.NotCreated: "not created", plan.Running: "running", plan.Suspended: "suspended", plan.Deleted: "deleted"}

func summarize(instance *plan.Instance) summary {
	return summary{instance.UID, instance.Name, instance.ServiceName(), cmp.Or(phases[instance.Phase], instance.Status, "unknown"), instance.Busy, instance.Created.UTC()}
}

func (s summary) standing() string {
	if s.Busy {
		return s.Status + ", busy"
	}
	return s.Status
}

func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02 15:04:05 MST")
}

func (g *group) printSummaries(all []summary) error {
	if g.json {
		return g.env.PrintJSON(append([]summary{}, all...))
	}
	var rows [][]string
	for _, s := range all {
		rows = append(rows, []string{s.Name, s.Service, s.standing(), s.ID})
	}
	return g.env.PrintTable([]string{"NAME", "SERVICE", "STATUS", "ID"}, rows)
}

func (g *group) listCommand() *cobra.Command {
	var service, status string
	var states []string
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the account's instances, or those that no state manages",
		Example: "  nubes instance list --service postgres\n  nubes instance list --status suspended --skip-state terraform.tfstate",
		Args:    cobra.NoArgs,
		RunE: g.reading(func(ctx context.Context, _ []string) error {
			return g.list(ctx, service, asFlag(status), states)
		}),
	}
	cmd.Flags().StringVar(&service, "service", "", "list only those of this `service`, such as postgres")
	cmd.Flags().StringVar(&status, "status", "", "list only those in this `status`: "+strings.Join(statuses, ", "))
	cmd.Flags().StringArrayVar(&states, "skip-state", nil, "leave out what the state in `FILE`, or a TOSCA state folder, manages; repeat for more")
	_ = cmd.RegisterFlagCompletionFunc("service", completeServices)
	_ = cmd.RegisterFlagCompletionFunc("status", cobra.FixedCompletions(statuses, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

var statuses = []string{"running", "suspended", "not-created", "deleted"}

// asFlag spells a status as --status does.
func asFlag(status string) string {
	return strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(strings.TrimSpace(status)))
}

func serviceNames(services *catalog.Catalog) (names []string) {
	for _, service := range services.Services {
		names = append(names, service.Name)
	}
	return names
}

func (g *group) list(ctx context.Context, serviceName, status string, states []string) error {
	filter := cloud.Filter{WithDeleted: status == phases[plan.Deleted]}
	if serviceName != "" {
		service := g.Catalog.Service(strings.TrimPrefix(strings.ToLower(serviceName), catalog.TypePrefix))
		if service == nil {
			return cmdutil.Usagef("there is no service %q%s; `nubes catalog list` prints them all", serviceName, suggest.Hint(serviceName, serviceNames(g.Catalog)))
		}
		filter.ServiceID = service.ID
	}
	managed := map[string]bool{}
	for _, path := range states {
		uids, err := managedIn(path, g.Catalog)
		if err != nil {
			return fmt.Errorf("--skip-state: %w", err)
		}
		for _, uid := range uids {
			managed[strings.ToLower(uid)] = true
		}
	}
	instances, err := g.Search(ctx, filter)
	if err != nil {
		return err
	}
	var found []summary
	known := slices.Clone(statuses)
	for _, instance := range instances {
		s := summarize(instance)
		has := asFlag(s.Status)
		known = append(known, has)
		if !managed[s.ID] && (status == "" || status == has) {
			found = append(found, s)
		}
	}
	// The platform has statuses of its own, so only the listing tells a misspelt one.
	if status != "" && !slices.Contains(known, status) {
		g.env.Notef("No instance has the status %q%s.", status, suggest.Hint(status, statuses))
	}
	return g.printSummaries(found)
}
