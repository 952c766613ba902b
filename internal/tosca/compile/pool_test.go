package compile_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tosca/compile"
)

// TestTheFirstFittingOfferIsTaken holds the indexed search against a plain one, in both grammars.
func TestTheFirstFittingOfferIsTaken(t *testing.T) {
	type machine struct{ cpus, gigabytes int }
	const read = "{ $get_property: [SELF, CAPABILITY, %s] }"
	cpus, memory, name := fmt.Sprintf(read, "num_cpus"), fmt.Sprintf(read, "mem_size"), "{ $get_property: [SELF, TARGET, CAPABILITY, host, name] }"
	filters := []struct {
		simple, strict string
		holds          func(m machine, n int) bool
	}{
		{"num_cpus: N", "$equal: [N, " + cpus + "]", func(m machine, n int) bool { return m.cpus == n }},
		{"num_cpus: { greater_than: N }", "$less_than: [N, " + cpus + "]", func(m machine, n int) bool { return m.cpus > n }},
		{"num_cpus: { valid_values: [N, 7, N] }", "$valid_values: [" + cpus + ", [N, 7, N]]", func(m machine, n int) bool { return m.cpus == n || m.cpus == 7 }},
		{"mem_size: { less_than: N000 MB }", "$less_than: [" + memory + ", N000 MB]", func(m machine, n int) bool { return m.gigabytes < n }},
		{
			"mem_size: { in_range: [N GB, UNBOUNDED] }, num_cpus: [greater_or_equal: 20, less_or_equal: N]",
			"$and: [$greater_or_equal: [" + memory + ", N GB], $greater_or_equal: [" + cpus + ", 20], $less_or_equal: [" + cpus + ", N]]",
			func(m machine, n int) bool { return m.gigabytes >= n && m.cpus >= 20 && m.cpus <= n },
		},
		{"name: { pattern: cN }", "$matches: [" + name + ", ^cN$]", func(m machine, n int) bool { return m.cpus == n }},
	}
	random := rand.New(rand.NewPCG(3, 4))
	machines, offers := make([]machine, 300), ""
	for i := range machines {
		// Memory grows along the list, so that whole blocks are ruled out.
		machines[i] = machine{1 + random.IntN(99), 1 + i/3}
		offers += fmt.Sprintf("    vm%d: { type: Compute, capabilities: { host: { properties: { num_cpus: %d, name: c%[2]d, mem_size: %d GB } } } }\n",
			i, machines[i].cpus, machines[i].gigabytes)
	}
	simple, strict := "topology_template:\n  node_templates:\n"+offers, v2+profile+"service_template:\n  node_templates:\n"+offers
	expected := map[string]int{}
	for i := range 400 {
		filter, n := filters[i%len(filters)], 1+random.IntN(99)
		first := slices.IndexFunc(machines, func(m machine) bool { return filter.holds(m, n) })
		if first < 0 {
			continue
		}
		expected[fmt.Sprint("app", i)] = first
		need := fmt.Sprintf("    app%d: { type: SoftwareComponent, requirements: [host: { node_filter: { %%s } }] }\n", i)
		fill := strings.NewReplacer("UNBOUNDED", "UNBOUNDED", "N", fmt.Sprint(n)).Replace
		simple += fmt.Sprintf(need, "capabilities: [host: { properties: ["+fill(filter.simple)+"] }]")
		strict += fmt.Sprintf(need, fill(filter.strict))
	}
	for _, text := range []string{simple, strict} {
		m := files{"main.yaml": text}.compile(t, compile.Options{})
		for id, first := range expected {
			want(t, targets(nodeOf(t, m, id)), []string{fmt.Sprint("host:vm", first)})
		}
	}
}
