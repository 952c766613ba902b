//go:build examples

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

// batch is examples that share one cloud and one workspace, because the blocks that they have in common are the same.
type batch struct {
	blocks map[string]string
	pages  []*page
}

var (
	resourceBlock = regexp.MustCompile(`(?ms)^resource "(\w+)" "(\w+)" \{$.*?^\}$`)
	suspended     = regexp.MustCompile(`suspended += true`)
)

func (b *batch) admit(p *page) bool {
	blocks := maps.Clone(b.blocks)
	for _, match := range resourceBlock.FindAllStringSubmatch(p.Example, -1) {
		address := match[1] + "." + match[2]
		if known, ok := blocks[address]; ok && known != match[0] {
			return false
		}
		blocks[address] = match[0]
	}
	b.blocks, b.pages = blocks, append(b.pages, p)
	return true
}

func batchesOf(t *testing.T, m *manual) (batches []*batch) {
	standsAlone := func(p *page) bool { return p.Kind == resources && p.After == "" }
	for _, p := range m.pages {
		if standsAlone(p) && !slices.ContainsFunc(batches, func(b *batch) bool { return b.admit(p) }) {
			batches = append(batches, &batch{blocks: map[string]string{}})
			batches[len(batches)-1].admit(p)
		}
	}
	for _, p := range slices.DeleteFunc(slices.Clone(m.pages), standsAlone) {
		fits := func(b *batch) bool { return p.After == "" || slices.Contains(b.pages, m.page(resources, p.After)) }
		if !slices.ContainsFunc(batches, func(b *batch) bool { return fits(b) && b.admit(p) }) {
			t.Fatalf("%s cannot follow the example of %q", p.Path(), p.After)
		}
	}
	return batches
}

func (b *batch) of(wanted ...*kind) (pages []*page, examples string) {
	for _, p := range b.pages {
		if slices.Contains(wanted, p.Kind) {
			pages, examples = append(pages, p), examples+p.Example
		}
	}
	return pages, examples
}

func (b *batch) outputs(k *kind) (outputs string) {
	pages, _ := b.of(k)
	for _, p := range pages {
		outputs += p.Outputs()
	}
	return outputs
}

// wantValues demands a value of each output in a text, and of each of its members. No example has an external address.
func wantValues(t *testing.T, w *tftest.Workspace, text string) {
	var state struct {
		Outputs map[string]struct{ Value any }
	}
	check(t, json.Unmarshal([]byte(w.Read("terraform.tfstate")), &state))
	for _, output := range regexp.MustCompile(`output "(\w+)"`).FindAllStringSubmatch(text, -1) {
		members, isObject := state.Outputs[output[1]].Value.(map[string]any)
		if !isObject {
			members = map[string]any{"value": state.Outputs[output[1]].Value}
		}
		for name, value := range members {
			if !strings.HasPrefix(name, "external_") && slices.Contains([]string{"", "[]", "map[]", "<nil>"}, fmt.Sprint(value)) {
				t.Errorf("the output %s has the %s %v", output[1], name, value)
			}
		}
	}
}

func TestReferenceExamples(t *testing.T) {
	t.Parallel()
	for _, b := range batchesOf(t, builtinManual(t)) {
		t.Run(fmt.Sprintf("%s and %d more", b.pages[0].Name, len(b.pages)-1), func(t *testing.T) {
			t.Parallel()
			w := tftest.New(t, tftest.Terraform(t), tftest.Sandbox(t))
			w.Config(strings.Join(slices.Sorted(maps.Values(b.blocks)), "\n") + "\n")
			w.Write("outputs.tf", b.outputs(resources))
			if warnings := w.Apply(); len(warnings) > 0 {
				t.Errorf("the resources warn: %v", warnings)
			}
			wantValues(t, w, b.outputs(resources))
			w.Remove("outputs.tf")
			b.list(t, w)
			b.importAndRead(t, w)
			b.invoke(t, w)
		})
	}
}

func (b *batch) list(t *testing.T, w *tftest.Workspace) {
	pages, examples := b.of(listResources)
	w.Write("main.tfquery.hcl", examples)
	found := w.Succeeds(w.Run("query", "-no-color")).Stdout
	for _, p := range pages {
		if !regexp.MustCompile(`(?m)^list\.` + p.Type() + `\.example +id=`).MatchString(found) {
			t.Errorf("%s finds nothing:\n%s", p.Path(), found)
		}
	}
}

func (b *batch) importAndRead(t *testing.T, w *tftest.Workspace) {
	pages, _ := b.of(resources)
	before, forget := w.State(), []string{"state", "rm"}
	var imports strings.Builder
	for _, p := range pages {
		if address := p.Type() + ".example"; p.ImportID != "" {
			// A placeholder stands for a name that the platform chose.
			imports.WriteString(regexp.MustCompile(`\b[A-Z]+_NAME\b`).ReplaceAllStringFunc(p.ImportBlock(), func(placeholder string) string {
				return before[address].Text(strings.ToLower(placeholder))
			}))
			forget = append(forget, address)
		}
	}
	_, readers := b.of(dataSources, ephemeralResources)
	readers += b.outputs(dataSources)
	w.Succeeds(w.Run(forget...))
	w.Write("imports.tf", imports.String())
	w.Write("readers.tf", readers)

	plan := w.Plan()
	for _, address := range forget[2:] {
		// An import cannot read secrets, so an update may record them.
		if change := plan.Changes[address]; change != "import" && change != "update" {
			t.Errorf("the import of %s plans %q", address, change)
		}
	}
	w.Apply(plan.File)
	wantValues(t, w, readers)
}

// invoke runs all actions from one trigger, and the first of them also as its page shows.
func (b *batch) invoke(t *testing.T, w *tftest.Workspace) {
	pages, examples := b.of(actions)
	if len(pages) == 0 {
		return
	}
	var addresses []string
	for _, p := range pages {
		addresses = append(addresses, "action."+p.Type()+".example")
	}
	if config := w.Read("main.tf"); suspended.MatchString(config) {
		w.Config(suspended.ReplaceAllString(config, "suspended = false"))
		w.Apply()
	}
	w.Write("actions.tf", examples)
	out := w.Succeeds(w.Run("apply", "-auto-approve", "-no-color", "-invoke="+addresses[0])).Stdout
	if rest := addresses[1:]; len(rest) > 0 {
		w.Write("trigger.tf", `resource "terraform_data" "trigger" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [`+strings.Join(rest, ", ")+`]
    }
  }
}`)
		out += w.Succeeds(w.Run("apply", "-auto-approve", "-no-color")).Stdout
	}
	for _, address := range addresses {
		if !strings.Contains(out, "Action complete: "+address) {
			t.Errorf("%s did not run:\n%s", address, out)
		}
	}
	w.WantEmptyPlan()
}
