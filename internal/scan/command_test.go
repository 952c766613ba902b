package scan_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/scan"
	"terraform.local/nubes/internal/tftest"
)

func smallCloud() toyCloud {
	return toyCloud{
		"toy_network": {network("net-00001", "prod-main"), network("net-00002", "test-main")},
		"toy_queue":   {queue("prod-jobs", attrs{"network_id": "net-00001"})},
		"toy_note":    {{"id": "1, 2", "name": "memo"}},
	}
}

func TestScanWritesItsFilesAndNothingElse(t *testing.T) {
	t.Parallel()
	for _, protocol := range []int{5, 6} {
		t.Run(strconv.Itoa(protocol), func(t *testing.T) {
			s := anyToySite(t, smallCloud())
			s.Setenv(toyProtocolVariable, strconv.Itoa(protocol))
			scratch := filepath.Join(s.Home, "t")
			check(t, os.Mkdir(scratch, 0o700))
			s.Setenv("TMPDIR", scratch)
			o := s.scan(0, "--json")

			wantEqual(t, []string{"imports.tf", "providers.tf", scan.ReportFile, "toy_network.tf", "toy_queue.tf"}, slices.Sorted(maps.Keys(o.files)))
			wantEqual(t, scan.ReportProvider{Source: toySource, Version: "1.2.3", Protocol: protocol}, o.Provider)
			wantText(t, o.files["providers.tf"], `toy = { source = "terraform.local/test/toy" version = "~> 1.2" }`, `provider "toy" {}`)
			wantEqual(t, o.files[scan.ReportFile], o.Stdout)
			wantEqual(t, "", o.Stderr)
			left, err := os.ReadDir(scratch)
			check(t, err)
			wantEqual(t, 0, len(left))
			s.wantNoPlugin()
		})
	}
}

func TestCLISettingsMayHaveARelativePath(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		s := toySite(t, cli, smallCloud())
		s.Write("local.tfrc", fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", s.Mirror))
		s.Setenv("TF_CLI_CONFIG_FILE", "local.tfrc")
		wantEqual(t, 3, len(s.scan(0).Imported))
	})
}

func TestFlagsNarrowTheScan(t *testing.T) {
	s := anyToySite(t, smallCloud())
	for _, c := range []struct{ args, want []string }{
		{[]string{"--types", " TOY_Queue,"}, []string{"toy_queue.prod_jobs"}},
		{[]string{"--exclude-types", "toy_queue"}, []string{"toy_network.prod_main", "toy_network.test_main"}},
		{[]string{"--match", "^prod-"}, []string{"toy_network.prod_main", "toy_queue.prod_jobs"}},
		{[]string{"--ids", s.input("ids.csv", "Type,ID\r\ntoy_note,\"1, 2\"\r\n")}, []string{"toy_note.memo"}},
		{[]string{"--ids", filepath.Join(s.Home, "ids.csv"), "--types", "toy_note,toy_queue"}, []string{"toy_note.memo", "toy_queue.prod_jobs"}},
	} {
		wantEqual(t, c.want, s.scan(0, append(c.args, "--force")...).addresses())
	}
}

func TestSkipStateLeavesOutWhatIsManaged(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		cloud := smallCloud()
		cloud["toy_route"] = []attrs{{"network_id": "net-00001", "destination": "east", "import_id": "net-00001/east"}}
		s := toySite(t, cli, cloud)
		s.scan(0)
		s.Apply()

		cloud["toy_network"] = append(cloud["toy_network"], network("net-00003", "prod-main"))
		cloud["toy_route"] = append(cloud["toy_route"], attrs{"network_id": "net-00001", "destination": "west", "import_id": "net-00001/west"})
		s.setCloud(cloud)
		before := s.files()
		for _, args := range [][]string{{"--skip-state", "terraform.tfstate"}, {"--types", "toy_queue"}} {
			o := s.scan(1, append(args, "--force")...)
			wantText(t, o.Stderr, "toy_network.prod_main is managed by the code in ., and would be destroyed")
			wantEqual(t, before, o.files)
		}

		o := toySite(t, cli, cloud).scan(0, "--skip-state", s.Path("terraform.tfstate"))
		// The new network does not take the address of its managed namesake.
		wantEqual(t, "net-00003", o.entry("toy_network.prod_main_2").ID)
		wantEqual(t, []string{"net-00001/west", "net-00003"}, slices.Sorted(maps.Values(o.ids())))
		wantText(t, describe(o.Skipped), "toy_queue prod-jobs: already managed as toy_queue.prod_jobs")
	})
}

func TestNothingIsOverwrittenWithoutForce(t *testing.T) {
	s := anyToySite(t, smallCloud())
	for _, name := range []string{"imports.tf", "toy_queue.tf"} {
		s.Write(name, "# mine\n")
		o := s.scan(1)
		wantText(t, o.Stderr, "already holds "+name, "--force")
		wantEqual(t, map[string]string{name: "# mine\n"}, o.files)
		s.Remove(name)
	}

	s.Write("mine.tf", "# mine\n")
	s.scan(0)
	o := s.scan(0, "--force", "--types", "toy_queue")
	wantEqual(t, []string{"imports.tf", "mine.tf", "providers.tf", scan.ReportFile, "toy_queue.tf"}, slices.Sorted(maps.Keys(o.files)))
}

func TestEarlierScanSurvivesWhenNoListWorks(t *testing.T) {
	s := anyToySite(t, smallCloud())
	before := s.scan(0, "--types", "toy_queue")
	wantText(t, before.Stdout, "Wrote 1 resource to", "run init, plan and apply")
	s.setCloud(toyCloud{"toy_network": {with(network("n-1", "first"), attrs{"fault": failsList})}})
	// Routes are listed for each network.
	o := s.scan(1, "--force", "--types", "toy_route")
	wantText(t, o.Stderr, "no list worked, so nothing is written", "toy_network: Access denied")
	wantEqual(t, before.files, o.files)
}

func TestReportOfTheFirstFormatStillOpens(t *testing.T) {
	s := anyToySite(t, smallCloud())
	// The first is as released, and the second has the optional keys that came later.
	for _, name := range []string{"scan-report-v1.json", "scan-report-v1-optional.json"} {
		fixture, err := os.ReadFile(filepath.Join("testdata", name))
		check(t, err)
		var report scan.Report
		check(t, json.Unmarshal(fixture, &report))
		again, err := json.MarshalIndent(report, "", "  ")
		check(t, err)
		wantEqual(t, string(fixture), string(again)+"\n")

		s.Write(scan.ReportFile, string(fixture))
		s.Write("toy_vault.tf", "# from the earlier scan\n")
		if _, kept := s.scan(0, "--force").files["toy_vault.tf"]; kept {
			t.Error("a file of the earlier scan was kept")
		}
	}
	s.Write(scan.ReportFile, `{"version": 2}`)
	wantText(t, s.scan(1, "--force").Stderr, "from a newer nubes")
}

func TestSettingsReachTheProviderBlock(t *testing.T) {
	s := anyToySite(t, smallCloud())
	o := s.scanClean("--version", "1.2.3", "--config", "region=a=${b},c", "--config", "retries=3", "--config", `zones=["a", "b"]`,
		"--config", "labels.cost.centre=7", "--config", "assume.role=reader", "--config", "token="+canary)
	wantText(t, o.files["providers.tf"], `version = "1.2.3"`, `provider "toy" { region = "a=$${b},c" retries = 3 token = var.toy_token
		zones = ["a", "b"] labels = { "cost.centre" = "7" } assume { role = "reader" } }`)
	wantText(t, o.files["variables.tf"], "default = null sensitive = true")
}

func TestMistakesAreNamedAndNothingIsWritten(t *testing.T) {
	s := anyToySite(t, smallCloud())
	for _, c := range []struct {
		args     []string
		exitCode int
		want     string
	}{
		{[]string{"--types", "toy_networks"}, 2, `did you mean "toy_network"?`},
		{[]string{"--types", "queue"}, 2, `did you mean "toy_queue"?`},
		{[]string{"--config", "regoin=a"}, 2, `did you mean "region"?`},
		{[]string{"--config", canary}, 2, "write KEY=VALUE"},
		{[]string{"--config", "retries=many"}, 2, "--config retries: a number is required"},
		{[]string{"--config", "token=expired-" + canary}, 1, `The token "(sensitive)" has expired`},
		{[]string{"--match", "*prod"}, 2, "--match takes a regular expression"},
		{[]string{"--limit", "0"}, 2, "must be more than 0"},
		{[]string{"--version", "newest"}, 2, "is not a version"},
		{[]string{"--version", "9.0.0"}, 1, "install the provider terraform.local/test/toy"},
		{[]string{"--cli", "no-such-program"}, 1, "--cli no-such-program: no such executable"},
		{[]string{"--ids", s.input("typo", "\ntoy_ntoe 1")}, 1, `line 2: the provider has no resource type "toy_ntoe"`},
		{[]string{"--skip-state", s.input("plan", "PK")}, 1, "state pull"},
		{[]string{"--out", s.cloudFile()}, 1, "is a file; name a folder"},
	} {
		o := s.scan(c.exitCode, c.args...)
		wantText(t, o.Stderr, c.want)
		wantEqual(t, map[string]string{}, o.files)
	}
}

func TestInterruptLeavesNoPluginAndNoFile(t *testing.T) {
	s := anyToySite(t, toyCloud{"toy_queue": {queue("a", attrs{"fault": hangs})}})
	log := s.cloudFile() + toyLogSuffix
	s.Write(log, "")
	process := s.startScan()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(s.Read(log), "hangs"); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the provider never got a read: %s", process.Wait())
		}
	}
	process.Interrupt()
	result := process.Wait()
	wantEqual(t, 1, result.ExitCode)
	wantText(t, result.Stderr, "interrupted and wrote nothing")
	wantEqual(t, map[string]string{}, s.files())
	s.wantNoPlugin()
}
