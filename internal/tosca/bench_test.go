//go:build linux

package tosca_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"terraform.local/nubes/internal/tftest"
)

// fleet is a template of machines, each hosting a service that depends on the one before and reads its output.
func fleet(nodes int, directives string) string {
	var text strings.Builder
	text.WriteString(header + `
node_types:
  Service:
    derived_from: SoftwareComponent
    properties: { peer: { type: string, required: false } }
    attributes: { url: { type: string } }
    interfaces:
      Standard:
        create:
          implementation: create.sh
          inputs: { address: { get_attribute: [HOST, private_address] }, peer: { get_property: [SELF, peer] } }
          outputs: { url: [SELF, url] }
topology_template:
  inputs: { cpus: { type: integer, default: 2 } }
  node_templates:
`)
	for i := range nodes / 2 {
		fmt.Fprintf(&text, `    vm%d:
      type: Compute
      directives: [%s]
      capabilities:
        host: { properties: { num_cpus: { get_input: cpus }, mem_size: 4 GB } }
    service%[1]d:
      type: Service
      requirements:
        - host: vm%[1]d
`, i, directives)
		if i > 0 {
			fmt.Fprintf(&text, "        - dependency: service%d\n      properties: { peer: { get_attribute: [service%[1]d, url] } }\n", i-1)
		}
	}
	return text.String()
}

const header2 = "tosca_definitions_version: tosca_2_0\nimports: [profile: 'org.oasis-open.simple:2.0']\n"

var asTOSCA2 = strings.NewReplacer(header, header2, "topology_template", "service_template", "get_", "$get_",
	"[HOST,", "[SELF, RELATIONSHIP, host, TARGET,", "        create:\n", "        operations:\n         create:\n")

// hosted is a group of machines that each host 9 agents.
func hosted(nodes int) string {
	return header + fmt.Sprintf("topology_template:\n  node_templates:\n"+
		"    vm: { type: Compute, capabilities: { scalable: { properties: { min_instances: %d } } } }\n", nodes/10) +
		numbered(9, "    agent%d: { type: SoftwareComponent, requirements: [host: vm] }\n")
}

// counted is hosted in TOSCA 2.0.
func counted(nodes int) string {
	return header2 + fmt.Sprintf("service_template:\n  node_templates:\n    vm: { type: Compute, count: &count %d }\n", nodes/10) +
		numbered(9, "    agent%d: { type: SoftwareComponent, count: *count, requirements: [host: [vm, $node_index]] }\n")
}

// filtered has services that each find their own machine by a filter on its CPUs.
func filtered(head, filter string) func(int) string {
	return func(nodes int) string {
		return head + "  node_templates:\n" + numbered(nodes/2, `    vm%[1]d: { type: Compute, capabilities: { host: { properties: { num_cpus: %[1]d } } } }
    service%[1]d: { type: SoftwareComponent, requirements: [host: { node_filter: { `+filter+" } }] }\n")
	}
}

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

// rounds is how often the sizes take turns in a measurement, since one run may be a third off the mean.
const rounds = 5

// BenchmarkTosca measures the whole program on 1,000 nodes and on ten times as many, and fails if it misses a target.
func BenchmarkTosca(b *testing.B) {
	const maxMilliseconds, maxMiB, maxGrowth = 300, 95, 12
	for _, row := range []struct {
		name, command string
		template      func(nodes int) string
	}{
		{"validate/1.3", "validate", func(nodes int) string { return fleet(nodes, "") }},
		{"validate/2.0", "validate", func(nodes int) string { return asTOSCA2.Replace(fleet(nodes, "")) }},
		{"plan/1.3", "plan", func(nodes int) string { return fleet(nodes, "") }},
		{"plan/2.0", "plan", func(nodes int) string { return asTOSCA2.Replace(fleet(nodes, "")) }},
		{"substituted/1.3", "plan --tag=aws", func(nodes int) string { return fleet(nodes, "substitute") }},
		{"substituted/2.0", "plan --tag=aws", func(nodes int) string { return asTOSCA2.Replace(fleet(nodes, "substitute")) }},
		{"scaled/1.3", "plan", hosted},
		{"scaled/2.0", "plan", counted},
		{"node_filter/1.3", "plan", filtered(header+"topology_template:\n", "capabilities: [host: { properties: [num_cpus: { greater_or_equal: %[1]d }] }]")},
		{"node_filter/2.0", "plan", filtered(header2+"service_template:\n", "$greater_or_equal: [{ $get_property: [SELF, CAPABILITY, num_cpus] }, %[1]d]")},
	} {
		b.Run(row.name, func(b *testing.B) {
			small, large := newMeter(b, row.template(1000)), newMeter(b, row.template(10_000))
			for b.Loop() {
				for range rounds {
					for range 5 { // a short run is noisier still
						small.run(row.command)
					}
					large.run(row.command)
				}
			}
			small.report("1000")
			large.report("10000")
			// On a busy machine the clock says nothing of us.
			if took := min(small.wall(), small.cpu()); took > maxMilliseconds || small.peakMiB > maxMiB {
				b.Errorf("1,000 nodes take %.0f ms and %.0f MiB, and may take %d and %d", took, small.peakMiB, maxMilliseconds, maxMiB)
			}
			if growth := large.cpu() / small.cpu(); growth > maxGrowth {
				b.Errorf("ten times the nodes take %.1f times the CPU, and may take %d", growth, maxGrowth)
			}
		})
	}
}

// meter adds up what the runs of a command on one template cost.
type meter struct {
	b             *testing.B
	dir           string
	runs, peakMiB float64
	elapsed, busy time.Duration
}

func newMeter(b *testing.B, template string) *meter {
	m := &meter{b: b, dir: b.TempDir()}
	for name, text := range map[string]string{"t.yaml": template, "create.sh": "true"} {
		if err := os.WriteFile(filepath.Join(m.dir, name), []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return m
}

func (m *meter) run(command string) {
	var stderr strings.Builder
	cmd := exec.Command(tftest.Nubes(m.b), strings.Fields("tosca "+command+" t.yaml")...)
	cmd.Dir, cmd.Stderr = m.dir, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		m.b.Fatalf("%v\n%.2000s", err, &stderr)
	}
	m.runs, m.elapsed, m.busy = m.runs+1, m.elapsed+time.Since(start), m.busy+cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
	m.peakMiB = max(m.peakMiB, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
}

// wall and cpu are the mean milliseconds of a run.
func (m *meter) wall() float64 { return m.elapsed.Seconds() * 1000 / m.runs }
func (m *meter) cpu() float64  { return m.busy.Seconds() * 1000 / m.runs }

func (m *meter) report(size string) {
	m.b.ReportMetric(m.wall(), "ms/"+size)
	m.b.ReportMetric(m.cpu(), "cpu-ms/"+size)
	m.b.ReportMetric(m.peakMiB, "MiB/"+size)
}
