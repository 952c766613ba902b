package toscacmd

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/internal/tosca/deploy"
	"terraform.local/nubes/internal/tosca/value"
)

func printValues(out io.Writer, indent string, values map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text := value.Text(values[name])
		if text == "" || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
			text = value.JSON(text)
		}
		fmt.Fprintf(out, "%s%s = %s\n", indent, name, text)
	}
}

func printLines(out io.Writer, prefix string, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(out, prefix+line)
	}
}

func printOutputs(out io.Writer, state *deploy.State, dir string) {
	outputs := state.Status(dir).Outputs
	for name := range state.Model.Outputs {
		if _, set := outputs[name]; !set {
			outputs[name] = "(no value)"
		}
	}
	printValues(out, "", outputs)
}

// printNodes prints each node with the nodes of its substitute under it.
func printNodes(out io.Writer, nodes []deploy.Node, details func(n deploy.Node, indent string)) {
	listed, inside := map[string]bool{}, map[string][]deploy.Node{}
	for _, n := range nodes {
		listed[n.ID] = true
	}
	var top []deploy.Node
	for _, n := range nodes {
		if n.Parent != "" && listed[n.Parent] {
			inside[n.Parent] = append(inside[n.Parent], n)
		} else {
			top = append(top, n)
		}
	}
	var walk func(nodes []deploy.Node, indent string)
	walk = func(nodes []deploy.Node, indent string) {
		for _, n := range nodes {
			fmt.Fprintf(out, "%s%s (%s): %s\n", indent, n.ID, n.Type, cmp.Or(n.State, string(n.Change)))
			if s := n.Substitute; s != nil && len(s.Tags) > 0 {
				fmt.Fprintf(out, "%s  substituted by %s [%s]\n", indent, s.Template, strings.Join(s.Tags, ", "))
			} else if s != nil {
				fmt.Fprintf(out, "%s  substituted by %s\n", indent, s.Template)
			}
			details(n, indent+"  ")
			walk(inside[n.ID], indent+"  ")
		}
	}
	walk(top, "  ")
}

// printPlan prints a whole plan, or only the nodes that change and the operations.
func printPlan(to io.Writer, plan *deploy.Plan, whole bool) error {
	out, counts := bufio.NewWriter(to), map[deploy.Change]int{}
	for _, n := range plan.Nodes {
		counts[n.Change]++
	}
	fmt.Fprintln(out, "Nodes:")
	nodes := slices.DeleteFunc(slices.Clone(plan.Nodes), func(n deploy.Node) bool { return !whole && n.Change == deploy.Keep })
	printNodes(out, nodes, func(n deploy.Node, indent string) {
		if whole {
			printValues(out, indent, n.Properties)
		}
	})
	for _, g := range slices.Concat(plan.Groups, plan.Policies) {
		if whole {
			fmt.Fprintf(out, "\n%s (%s): %s\n", g.Name, g.Type, strings.Join(g.Members, ", "))
			printValues(out, "  ", g.Properties)
		}
	}
	if len(plan.Operations) > 0 {
		fmt.Fprintln(out, "\nOperations:")
	}
	for i, op := range plan.Operations {
		how := string(op.Runner) + " " + op.Artifact
		if op.Workflow != "" {
			how = "workflow " + op.Workflow
		}
		if op.Host != "" {
			how += " on " + op.Host + " at " + cmp.Or(op.Address, "no address")
		}
		fmt.Fprintf(out, "%3d. %s: %s (%s)\n", i+1, op.Node, strings.TrimSpace(op.Relationship+" "+op.Name), how)
		printLines(out, "       outside: ", op.Drift)
		printLines(out, "       ", op.Changes)
		printLines(out, "       DESTROYS ", op.Losses)
		if whole {
			printValues(out, "       ", op.Inputs)
		}
	}
	if whole && len(plan.Outputs) > 0 {
		fmt.Fprintln(out, "\nOutputs:")
		printValues(out, "  ", plan.Outputs)
	}
	if plan.Changes() {
		fmt.Fprintf(out, "\nPlan: %d to create, %d to update, %d to replace, %d to remove.\n",
			counts[deploy.Create], counts[deploy.Update], counts[deploy.Replace], counts[deploy.Remove])
	} else {
		fmt.Fprintln(out, "\nNo changes.")
	}
	return out.Flush()
}

func printStatus(to io.Writer, status deploy.Status) error {
	out := bufio.NewWriter(to)
	fmt.Fprintf(out, "Template: %s\n\nNodes:\n", status.Template)
	printNodes(out, status.Nodes, func(n deploy.Node, indent string) {
		for line := range strings.Lines(n.Error) {
			fmt.Fprintln(out, indent+strings.TrimSuffix(line, "\n"))
		}
		printValues(out, indent, n.Attributes)
	})
	if len(status.Workflows) > 0 {
		fmt.Fprintln(out, "\nWorkflows:", strings.Join(status.Workflows, ", "))
	}
	return out.Flush()
}

func printEvent(out io.Writer, e deploy.Event) {
	elapsed := e.Elapsed.Round(100 * time.Millisecond).String()
	for _, subject := range []string{e.Node, e.Operation} {
		if subject != "" {
			fmt.Fprint(out, subject, ": ")
		}
	}
	fmt.Fprintln(out, map[deploy.EventKind]string{
		deploy.Started:      "started",
		deploy.StillRunning: "still running after " + e.Elapsed.Round(time.Second).String(),
		deploy.Finished:     "done in " + elapsed,
		deploy.Failed:       "failed after " + elapsed,
		deploy.Warning:      "warning: " + e.Message,
	}[e.Kind])
}
