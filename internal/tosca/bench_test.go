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

// BenchmarkTosca times the whole program and reports its peak memory. With aws, every machine is substituted.
func BenchmarkTosca(b *testing.B) {
	nubes := tftest.Nubes(b)
	for _, command := range []string{"validate", "plan", "plan --tag=aws"} {
		for _, nodes := range []int{1000, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", command, nodes), func(b *testing.B) {
				dir, directives := b.TempDir(), ""
				if strings.Contains(command, "--tag") {
					directives = "substitute"
				}
				for name, text := range map[string]string{"t.yaml": fleet(nodes, directives), "create.sh": "true"} {
					if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
						b.Fatal(err)
					}
				}
				var peakKiB, cpu int64
				for b.Loop() {
					cmd := exec.Command(nubes, strings.Fields("tosca "+command+" t.yaml")...)
					cmd.Dir, cmd.Stderr = dir, os.Stderr
					if err := cmd.Run(); err != nil {
						b.Fatal(err)
					}
					peakKiB = max(peakKiB, int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)) //nolint:unconvert // it is narrower on some platforms
					cpu += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Milliseconds()
				}
				b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
				b.ReportMetric(float64(cpu)/float64(b.N), "cpu-ms/op")
			})
		}
	}
}
