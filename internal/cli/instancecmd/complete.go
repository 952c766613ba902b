package instancecmd

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/plan"
)

// A shell waits for its completions, so whatever fails or is slow gives none.
const completionTimeout = 5 * time.Second

func (g *group) complete(cmd *cobra.Command, offer func(ctx context.Context) []string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if g.open() != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	return offer(ctx), cobra.ShellCompDirectiveNoFileComp
}

// completeNames offers the UUID of an instance whose name others have too.
func (g *group) completeNames(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return g.complete(cmd, func(ctx context.Context) (offers []string) {
		instances, _ := g.Search(ctx, cloud.Filter{})
		namesakes := map[string]int{}
		for _, instance := range instances {
			namesakes[strings.ToLower(instance.Name)]++
		}
		for _, instance := range instances {
			s := summarize(instance)
			word, about := s.Name, s.Service+", "+s.standing()
			if namesakes[strings.ToLower(s.Name)] > 1 {
				word, about = s.ID, s.Name+": "+about
			}
			if !slices.Contains(args, word) {
				offers = append(offers, cobra.CompletionWithDesc(word, about))
			}
		}
		return offers
	})
}

// completing offers one name, and then whatever next says of that instance.
func (g *group) completing(next func(instance *plan.Instance, args []string) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, partial string) ([]cobra.Completion, cobra.ShellCompDirective) {
		switch {
		case len(args) == 0:
			return g.completeNames(cmd, args, partial)
		case next == nil:
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return g.complete(cmd, func(ctx context.Context) []string {
			if instance, err := g.find(ctx, args[0]); err == nil {
				return next(instance, args)
			}
			return nil
		})
	}
}

func (g *group) completeKeys(cmd *cobra.Command, args []string, partial string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) < 2 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	keys, directive := g.completing(func(instance *plan.Instance, args []string) (keys []string) {
		if instance.Service != nil && instance.Service.Can(args[1]) {
			params := instance.Service.Operation(args[1]).Params
			for _, leaf := range params.Leaves() {
				keys = append(keys, params.Label(leaf.Path)+"=")
			}
		}
		return keys
	})(cmd, args, partial)
	return keys, directive | cobra.ShellCompDirectiveNoSpace
}

// completeRuns offers the last operation of each instance.
func (g *group) completeRuns(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return g.complete(cmd, func(ctx context.Context) (offers []string) {
		instances, _ := g.Search(ctx, cloud.Filter{})
		for _, instance := range instances {
			if instance.LastOperation != "" {
				offers = append(offers, cobra.CompletionWithDesc(instance.LastOperation, instance.LastOperationName+" of "+instance.Name))
			}
		}
		return offers
	})
}

func completeServices(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	services, err := catalog.FromEnv()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return serviceNames(services), cobra.ShellCompDirectiveNoFileComp
}
