package model

import (
	"fmt"
	"strings"
)

var mermaidText = strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "&", "#amp;", "`", "#96;", "\n", " ")

// Mermaid draws the model as a flowchart, with each substitute inside its abstract node.
func (m *Model) Mermaid() string {
	var out strings.Builder
	names, inside := map[string]string{}, map[string][]*Node{}
	for i, n := range m.Nodes {
		names[n.ID], inside[n.Parent] = fmt.Sprintf("n%d", i), append(inside[n.Parent], n)
	}
	var draw func(parent, indent string)
	draw = func(parent, indent string) {
		for _, n := range inside[parent] {
			id, kind := mermaidText.Replace(n.ID), mermaidText.Replace(n.Type)
			if len(inside[n.ID]) == 0 || n.ID == "" {
				fmt.Fprintf(&out, "%s%s[\"%s<br>%s\"]\n", indent, names[n.ID], id, kind)
				continue
			}
			fmt.Fprintf(&out, "%ssubgraph %s [\"%s: %s\"]\n", indent, names[n.ID], id, kind)
			draw(n.ID, indent+"  ")
			fmt.Fprintf(&out, "%send\n", indent)
		}
	}
	out.WriteString("flowchart BT\n")
	draw("", "  ")
	for _, n := range m.Nodes {
		for _, r := range n.Relationships {
			fmt.Fprintf(&out, "  %s -->|\"%s\"| %s\n", names[n.ID], mermaidText.Replace(r.Requirement), names[r.Target])
		}
	}
	return out.String()
}
