//go:build peers && linux

package scan_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tfcli"
	"terraform.local/nubes/internal/tftest"
)

const maxOwnMiB = 300

// BenchmarkScanAWS runs a scan and the CLIs' own generators on ten copies of the shop. "clean" counts the resources
// that plan as an import with no change, and "rejected" those that a plan has errors for. A baseline's time includes
// that plan, since only it shows what is wrong with the code.
func BenchmarkScanAWS(b *testing.B) {
	e := newEstate(b, "aws_shop.py", "--scale", "10")
	terraform := tftest.Terraform(b)
	var ours, theirs time.Duration

	b.Run("nubes", func(b *testing.B) {
		s := e.site(b, terraform)
		args := append(e.flags(s), "--force")
		stop := s.Watch("nubes")
		var o outcome
		for b.Loop() {
			o = s.scan(0, args...)
		}
		ours = b.Elapsed() / time.Duration(b.N)
		usage := stop()
		e.wantAll(b, o)
		s.wantImportsOnly(o)
		b.ReportMetric(usage.PeakMiB, "own-MiB")
		b.ReportMetric(usage.CPU.Seconds()/float64(b.N), "own-cpu-s")
		b.ReportMetric(usage.AllMiB, "all-MiB")
		b.ReportMetric(float64(len(o.Imported)), "resources")
		b.ReportMetric(float64(len(o.Imported)), "clean")
		if usage.PeakMiB >= maxOwnMiB {
			b.Errorf("the scan took %.0f MiB, and may take %d", usage.PeakMiB, maxOwnMiB)
		}
	})
	b.Run("terraform-query-and-plan", func(b *testing.B) {
		theirs = e.baseline(b, terraform, "find.tfquery.hcl", e.listBlocks(), []string{"query", generate}, []string{"plan"})
	})
	for _, cli := range tftest.CLIs(b) {
		if !cli.IsTerraform() {
			b.Run("tofu-plan-given-ids", func(b *testing.B) { e.baseline(b, cli, "imports.tf", e.importBlocks(), []string{"plan", generate}) })
		}
	}
	if theirs > 0 && ours >= theirs {
		b.Errorf("the scan took %s, and Terraform %s", ours, theirs)
	}
}

const generate = "-generate-config-out=generated.tf"

func (e *estate) baseline(b *testing.B, cli tftest.CLI, file, content string, commands ...[]string) time.Duration {
	s := e.site(b, cli)
	s.Config("provider \"aws\" {\n" + strings.Join(awsSettings, "\n") + "\n}\n")
	s.Write(file, content)
	s.Init()
	stop := s.Watch("nubes")
	var last tftest.Result
	spent := map[string]time.Duration{}
	for b.Loop() {
		s.Remove("generated.tf")
		for _, command := range commands {
			start := time.Now()
			last = s.Run(append(command, "-no-color")...)
			spent[command[0]] += time.Since(start)
		}
	}
	b.ReportMetric(stop().AllMiB, "all-MiB")
	for command, duration := range spent {
		b.ReportMetric(duration.Seconds()/float64(b.N), command+"-s")
	}
	b.ReportMetric(float64(strings.Count(s.Read("generated.tf"), "\nresource ")), "resources")
	rejected := map[string]bool{}
	for _, match := range regexp.MustCompile(`with (aws_[\w.]+),`).FindAllStringSubmatch(last.Stderr, -1) {
		rejected[match[1]] = true
	}
	b.ReportMetric(float64(len(rejected)), "rejected")
	return b.Elapsed() / time.Duration(b.N)
}

// listBlocks has one block for each type and parent.
func (e *estate) listBlocks() string {
	var code strings.Builder
	seen := map[string]bool{}
	for i, object := range e.objects {
		var lines []string
		for name, value := range object.ListConfig {
			lines = append(lines, fmt.Sprintf("%s = %q\n", name, value))
		}
		config := strings.Join(lines, "")
		if !seen[object.Type+config] {
			fmt.Fprintf(&code, "list %q \"l%d\" {\nprovider = aws\ninclude_resource = true\nlimit = 10000\nconfig {\n%s}\n}\n", object.Type, i, config)
		}
		seen[object.Type+config] = true
	}
	return code.String()
}

func (e *estate) importBlocks() string {
	var code strings.Builder
	for i, object := range e.objects {
		fmt.Fprintf(&code, "import {\nto = %s.r%d\nid = %q\n}\n", object.Type, i, object.ID)
	}
	return code.String()
}

// BenchmarkScanZone scans a zone of 1,000 records. The limit holds for the provider's process too.
func BenchmarkScanZone(b *testing.B) {
	const records = 1000
	a := newAccount(b, sandbox.Options{})
	var all []attrs
	for i := range records {
		all = append(all, attrs{"recordName": fmt.Sprint("host", i), "recordType": "A", "recordTTL": 300, "recordInput": "192.0.2.10"})
	}
	a.run(a.create("zones_v2", "zone", attrs{"zoneName": "example.test"}), "modify", attrs{"records": all})
	s := a.site(b, tftest.AnyCLI(b))
	s.Setenv("GOGC", "")
	own, provider := s.Watch("nubes"), s.Watch(tfcli.ProviderProgram)
	for b.Loop() {
		wantEqual(b, records+1, len(s.scan(0, "--force").Imported))
	}
	for name, usage := range map[string]tftest.Usage{"own": own(), "provider": provider()} {
		b.ReportMetric(usage.PeakMiB, name+"-MiB")
		b.ReportMetric(usage.CPU.Seconds()/float64(b.N), name+"-cpu-s")
		if usage.PeakMiB >= maxOwnMiB {
			b.Errorf("the %s process took %.0f MiB, and may take %d", name, usage.PeakMiB, maxOwnMiB)
		}
	}
}
