package emit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform.local/nubes/internal/scan/collect"
	"terraform.local/nubes/internal/scan/draft"
	"terraform.local/nubes/internal/scan/values"
)

// The functions here return HCL without indentation, which hclwrite adds when a file is complete.

// Requirements returns the terraform block that requires the providers.
func Requirements(providers ...*Provider) string {
	required := map[string]string{}
	for _, p := range providers {
		members := []string{"source = " + values.Quote(p.Source)}
		if p.Constraint != "" {
			members = append(members, "version = "+values.Quote(p.Constraint))
		}
		required[p.Name] = p.Name + " = " + renderObject(members)
	}
	return renderBlock("terraform", renderBlock("required_providers", strings.Join(slices.Sorted(maps.Values(required)), "\n"))) + "\n"
}

// renderProviders returns blocks by file name.
func (m Module) renderProviders(inputs *variables) map[string][]string {
	blocks := map[string][]string{}
	if missing := collect.Filter(m.Providers, func(p *Provider) bool { return !m.Taken["required."+p.Name] }); len(missing) > 0 {
		file, comment := ProvidersFile, ""
		if m.Taken["required"] {
			file, comment = overrideFile, "# A module has one required_providers block, and only an override file can add to it.\n"
		}
		blocks[file] = []string{comment + Requirements(missing...)}
	}
	for _, p := range m.Providers {
		if m.Taken["provider."+p.Address()] {
			continue
		}
		own := inputs.of("the provider", p.Address())
		paragraphs := body{variables: own, declared: p.Declared}.paragraphs(p.Settings)
		for _, input := range own.added {
			input.optional = !input.unmarked
		}
		if p.Alias != "" {
			paragraphs = slices.Insert(paragraphs, 0, "alias = "+values.Quote(p.Alias))
		}
		blocks[ProvidersFile] = append(blocks[ProvidersFile], renderBlock(fmt.Sprintf("provider %q", p.Name), paragraphs...)+"\n")
	}
	return blocks
}

func renderBlock(header string, paragraphs ...string) string {
	paragraphs = collect.Filter(paragraphs, func(paragraph string) bool { return paragraph != "" })
	if len(paragraphs) == 0 {
		return header + " {}"
	}
	return header + " {\n" + strings.Join(paragraphs, "\n\n") + "\n}"
}

func renderComments(r *Resource) string {
	var comments strings.Builder
	for _, problem := range r.Draft.Problems() {
		fmt.Fprintf(&comments, "# UNRESOLVED: %s\n", strings.Join(strings.Fields(r.Redact(problem)), " "))
	}
	for _, note := range r.Notes() {
		fmt.Fprintf(&comments, "# NOTE: %s\n", strings.Join(strings.Fields(note), " "))
	}
	return comments.String()
}

func renderResource(r *Resource, own *ownVariables) string {
	var paragraphs []string
	if r.Provider.Alias != "" {
		paragraphs = append(paragraphs, "provider = "+r.Provider.Address())
	}
	// The old SDK lets a list of objects be written as blocks, which spares spelling out every unset member.
	b := body{variables: own, links: r.links, secretPaths: r.Provider.Recipe.RulesOf(r.Kind.Name).Secrets, untypedAsBlocks: r.Draft.Legacy}
	b.declared = r.Provider.Declared
	paragraphs = append(paragraphs, b.paragraphs(r.Draft.Arguments)...)
	if len(r.after) > 0 {
		paragraphs = append(paragraphs, renderDependsOn(r.after))
	}
	if lifecycle := renderLifecycle(r.Draft, r.Protected); len(lifecycle) > 0 {
		paragraphs = append(paragraphs, renderBlock("lifecycle", lifecycle...))
	}
	return renderBlock(fmt.Sprintf("resource %q %q", r.Kind.Name, r.label), paragraphs...) + "\n"
}

func renderDependsOn(resources []*Resource) string {
	if len(resources) == 1 {
		return "depends_on = [" + resources[0].Address() + "]"
	}
	var lines []string
	for _, r := range resources {
		lines = append(lines, r.Address()+",\n")
	}
	slices.Sort(lines)
	return "depends_on = [\n" + strings.Join(lines, "") + "]"
}

func renderLifecycle(d *draft.Draft, protected bool) (paragraphs []string) {
	var cautions, entries string
	for _, hazard := range d.Hazards {
		cautions += fmt.Sprintf("# The import sets %s in the state, so %s.\n", values.DescribePath(hazard.Path), strings.Join(strings.Fields(hazard.Reason), " "))
	}
	if protected {
		paragraphs = append(paragraphs, cautions+"prevent_destroy = true")
	} else if cautions != "" {
		paragraphs = append(paragraphs, cautions+"# Take it out of ignore_changes and apply; then this guard can go.\nprevent_destroy = true")
	}
	for _, entry := range d.Ignored {
		entries += fmt.Sprintf("%s, # %s\n", values.DescribePath(entry.Path), entry.Reason)
	}
	if entries != "" {
		paragraphs = append(paragraphs, "ignore_changes = [\n"+entries+"]")
	}
	return paragraphs
}

func renderImport(r *Resource, own *ownVariables) string {
	from := "id = " + values.Quote(r.ImportID)
	if r.SecretID {
		from = "id = " + own.addUnmarked("import_id", "import ID", cty.StringVal(r.ImportID)).expression()
	} else if r.ImportID == "" {
		members := r.Identity.AsValueMap()
		maps.DeleteFunc(members, func(_ string, value cty.Value) bool { return value.IsNull() })
		from = "identity = " + Plain(cty.ObjectVal(members))
	}
	return renderBlock("import", "to = "+r.Address()+"\n"+from) + "\n"
}

// disable comments out a resource together with all that it needs, so that it can be brought back in one go.
func disable(resource, imports string, own []*variable) string {
	blocks := []string{resource, imports}
	for _, input := range own {
		input.disabled, blocks = true, append(blocks, renderVariable(input))
	}
	return "# It is commented out, since it would stop the plan of everything else.\n" + commentOut(strings.Join(blocks, "\n"))
}

func commentOut(code string) string {
	var b strings.Builder
	for line := range strings.Lines(string(hclwrite.Format([]byte(code)))) {
		if line != "\n" {
			line = " " + line
		}
		b.WriteString("#" + line)
	}
	return b.String()
}

func renderVariable(v *variable) string {
	description, kind := v.description, "any"
	if v.madeUp {
		description += ". The cloud does not reveal it: set the real value before the resource is ever created anew."
	}
	if !v.dynamic {
		kind = typeexpr.TypeString(v.value.Type())
	}
	lines := []string{"description = " + values.Quote(description), "type = " + kind}
	switch {
	case v.optional:
		lines = append(lines, "default = null")
	case !v.sensitive:
		lines = append(lines, "default = "+Plain(v.value))
	}
	if v.sensitive {
		lines = append(lines, "sensitive = true")
	}
	return renderBlock(fmt.Sprintf("variable %q", v.name), strings.Join(lines, "\n")) + "\n"
}

func renderSecret(v *variable) string {
	if !v.value.IsWhollyKnown() {
		return fmt.Sprintf("# The cloud does not reveal this one.\n# %s =\n", v.name)
	}
	if values.HoldsBytes(v.value) {
		return fmt.Sprintf("# This one holds bytes that are not text.\n# %s =\n", v.name)
	}
	line := fmt.Sprintf("%s = %s\n", v.name, Plain(v.value))
	switch {
	case v.disabled:
		return commentOut(line)
	case v.madeUp:
		return "# A placeholder: the cloud does not reveal this one.\n" + line
	}
	return line
}
