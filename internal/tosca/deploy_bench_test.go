//go:build linux

package tosca_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

// scaledGroup has instances of a machine that each host a service, and a balancer that joins each service.
func scaledGroup(instances int) string {
	return header + fmt.Sprintf(`
relationship_types:
  Joins:
    derived_from: DependsOn
    interfaces:
      Configure:
        add_target: { implementation: create.sh, inputs: { member: { get_attribute: [TARGET, url] } } }
node_types:
  Service:
    derived_from: SoftwareComponent
    attributes: { url: { type: string } }
    interfaces: { Standard: { create: { implementation: create.sh, outputs: { url: [SELF, url] } } } }
topology_template:
  node_templates:
    vm:
      type: Compute
      attributes: { private_address: localhost }
      capabilities: { scalable: { properties: { min_instances: %d } } }
    service: { type: Service, requirements: [host: vm] }
    balancer:
      type: Root
      requirements: [dependency: { node: service, relationship: Joins }]
      interfaces: { Standard: { create: { implementation: create.sh, inputs: { members: { get_attribute: [service, url] } } } } }
`, instances)
}

// localFleet is fleet with this machine for each of its own.
func localFleet(nodes int) string {
	return strings.ReplaceAll(fleet(nodes, ""), "      directives: []\n", "      attributes: { private_address: localhost }\n")
}

// BenchmarkToscaDeploy deploys and undeploys. It fails if ten times the size costs over twelve times the CPU or the
// bytes written. The CPU includes that of the scripts, which do nothing but return an output.
func BenchmarkToscaDeploy(b *testing.B) {
	// Linux adds what a program wrote, and its time, to the counts of the shell that waited for it.
	const measure = `"$0" tosca deploy t.yaml --yes &>out && "$0" tosca undeploy --yes &>out || { tail out; exit 1; }
awk '/^wchar/ { print $2 }' /proc/$$/io; awk '{ print $16 + $17 }' /proc/$$/stat; exit`
	for name, template := range map[string]func(int) string{"nodes": localFleet, "instances": scaledGroup} {
		b.Run(name, func(b *testing.B) {
			var written, ticks [2]float64
			sizes := [2]int{100, 1000}
			for b.Loop() {
				written, ticks = [2]float64{}, [2]float64{}
				for run := range rounds * len(sizes) {
					i := run % len(sizes)
					w := tftest.NewEmpty(b, tftest.AnyCLI(b), "")
					w.Write("t.yaml", template(sizes[i]))
					w.Write("create.sh", "export url=https://$RANDOM.example.com")
					result := w.Succeeds(w.StartProgram("bash", "-c", measure, tftest.Nubes(b)).Wait())
					var wrote, took float64
					if _, err := fmt.Sscan(result.Stdout, &wrote, &took); err != nil {
						b.Fatal(err, result)
					}
					written[i], ticks[i] = written[i]+wrote/rounds, ticks[i]+took/rounds
				}
			}
			for i, size := range sizes {
				b.ReportMetric(written[i]/1e6, fmt.Sprint("written-MB/", size))
				b.ReportMetric(ticks[i]/100, fmt.Sprint("cpu-s/", size))
			}
			if written[1] > 12*written[0] || ticks[1] > 12*ticks[0] {
				b.Errorf("ten times the size writes %.1f times the bytes and takes %.1f times the CPU", written[1]/written[0], ticks[1]/ticks[0])
			}
		})
	}
}
