package scan_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"terraform.local/nubes/internal/scan"
	"terraform.local/nubes/internal/tftest"
)

// into adds to the folder, and returns the new files and their report. It must leave the others as they are.
func (s site) into(args ...string) outcome {
	s.t.Helper()
	before := s.files()
	o := outcome{Result: s.Succeeds(s.run(append(args, "--into", ".", "--json")...)), files: s.files(), t: s.t}
	check(s.t, json.Unmarshal([]byte(o.Stdout), &o.Report))
	for name, content := range before {
		wantEqual(s.t, content, o.files[name])
		delete(o.files, name)
	}
	return o
}

func regionalCloud() toyCloud {
	east, west := attrs{"region": "east-1"}, attrs{"region": "west-1"}
	return toyCloud{
		"toy_network": {network("net-00001", "global")},
		"toy_queue": {
			with(queue("jobs", attrs{"network_id": "net-00001"}), east), with(queue("jobs", attrs{"delay": 5}), west), with(queue("mail", nil), west),
		},
	}
}

func TestWhereKeepsObjectsByTheirAttributes(t *testing.T) {
	tagged := func(id string, tags attrs) attrs { return with(network(id, id), attrs{"tags": tags}) }
	s := anyToySite(t, toyCloud{
		"toy_network": {tagged("a", attrs{"env": "prod", "cost.centre": "7"}), tagged("b", attrs{"env": "preprod"}), tagged("c", nil)},
		"toy_queue":   {queue("jobs", nil)},
	})
	for _, c := range []struct{ args, want []string }{
		{[]string{"--where", "tags.env=prod$", "--where", `tags["cost.centre"]!=7`}, []string{"toy_network.b"}},
		{[]string{"--where", "tags.env!=prod"}, []string{"toy_network.c", "toy_queue.jobs"}},
	} {
		wantEqual(t, c.want, s.scan(0, append(c.args, "--force")...).addresses())
	}
	wantText(t, s.scan(2, "--force", "--where", "tag.env=prod").Stderr, `did you mean "tags"?`)
}

func TestListGivesRowsThatIDsTakes(t *testing.T) {
	cloud := regionalCloud()
	cloud["toy_queue"] = append(cloud["toy_queue"], queue(`a, "b"`, attrs{"region": "east-1"}))
	s := anyToySite(t, cloud)
	each := []string{"--each", "region=east-1,west-1"}
	listed := s.Succeeds(s.run(append(each, "--list", "--exclude-types", "toy_seat")...))
	wantEqual(t, `type,id,name,provider_alias
toy_network,net-00001,global,east_1
toy_queue,"q-a, ""b""","a, ""b""",east_1
toy_queue,q-jobs,jobs,east_1
toy_queue,q-jobs,jobs,west_1
toy_queue,q-mail,mail,west_1
`, listed.Stdout)
	wantEqual(t, "Nothing looked for toy_note.\n", listed.Stderr)
	wantEqual(t, map[string]string{}, s.files())

	o := s.scan(0, append(each, "--ids", s.input("ids.csv", listed.Stdout))...)
	wantEqual(t, []string{"toy_network.global", "toy_queue.a_b", "toy_queue.east_1_jobs", "toy_queue.mail", "toy_queue.west_1_jobs"}, o.addresses())
}

func TestEachGivesAnAliasToEachValue(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		cloud := regionalCloud()
		s := toySite(t, cli, cloud)
		o := s.scan(0, "--each", "region=east-1,west-1")
		wantText(t, o.files["providers.tf"], `provider "toy" { alias = "east_1" region = "east-1" } provider "toy" { alias = "west_1" region = "west-1" }`)
		o.wantBody("toy_network.global", `provider = toy.east_1 name = "global"`)
		o.wantBody("toy_queue.east_1_jobs", `provider = toy.east_1 name = "jobs" network_id = toy_network.global.id`)
		o.wantBody("toy_queue.west_1_jobs", `provider = toy.west_1 name = "jobs" delay = 5`)
		s.Apply()

		// A namesake of a managed queue is new in another region, and the global network is not.
		cloud["toy_queue"] = append(cloud["toy_queue"], queue("mail", attrs{"region": "north-1", "network_id": "net-00001"}))
		s.setCloud(cloud)
		added := s.into("--each", "region=east-1,west-1,north-1")
		wantEqual(t, []string{"toy_queue.mail_2"}, added.addresses())
		wantText(t, added.files["toy_queue_2.tf"], "provider = toy.north_1", "network_id = toy_network.global.id")
		s.wantImportsOnly(added)
	})
}

func TestIntoAddsOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		cloud := regionalCloud()
		s := toySite(t, cli, cloud)
		s.Write("backend.tf", fmt.Sprintf("terraform {\n backend \"local\" { path = %q }\n}\n", filepath.Join(s.Home, "elsewhere.tfstate")))
		s.scan(0, "--config", "region=east-1", "--types", "toy_network")
		s.Apply()
		wantText(t, s.scan(1, "--force", "--types", "toy_vault").Stderr, "toy_network.global is managed by the code in ., and would be destroyed")

		// The folder's provider block says where to look. The user's arguments are for the user's own commands.
		s.Setenv("TF_CLI_ARGS", "-var-file=prod.tfvars")
		s.Setenv("TF_CLI_ARGS_init", "-backend-config=prod.hcl")
		added := s.into()
		wantEqual(t, []string{"imports_2.tf", "scan-report_2.json", "toy_queue.tf"}, slices.Sorted(maps.Keys(added.files)))
		added.wantBody("toy_queue.jobs", `name = "jobs" network_id = toy_network.global.id`)
		// What waits for its import is not added twice.
		wantEqual(t, map[string]string{}, s.into().files)
		s.Setenv("TF_CLI_ARGS", "")
		s.Setenv("TF_CLI_ARGS_init", "")
		s.wantImportsOnly(added)
	})
}

func TestIntoAddsAProviderToAFolderThatRequiresAnother(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		s := toySite(t, cli, smallCloud())
		s.Config("terraform {\n required_providers {\n terraform = { source = \"terraform.io/builtin/terraform\" }\n}\n}\n")
		s.Write("providers_override.tf", "# mine\n")
		added := s.into()
		wantText(t, added.files["providers_2_override.tf"], toySource)
		s.wantImportsOnly(added)
	})
}

func TestFileBeyondItsLimitIsRefused(t *testing.T) {
	s := anyToySite(t, smallCloud())
	image := s.input("backup.img", "")
	check(t, os.Truncate(image, 300<<20))
	for flag, limit := range map[string]int{"--ids": 16, "--recipe": 1, "--skip-state": 256} {
		wantText(t, s.scan(1, flag, image).Stderr, flag, fmt.Sprintf("backup.img is larger than the limit of %d MiB", limit))
	}
}

func TestExportWritesGivenObjectsUnderTheirLabels(t *testing.T) {
	s := toySite(t, tftest.AnyCLI(t), smallCloud())
	s.enter(t)
	report, err := scan.Export(t.Context(), scan.Options{Out: s.Dir, CLI: s.CLI.Path}, []scan.Target{{Provider: toySource, Objects: []scan.Known{
		{Type: "toy_network", ID: "net-00001", Label: "Backbone"}, {Type: "toy_queue", ID: "q-prod-jobs", Label: "work"}, {Type: "toy_queue", ID: "gone"},
	}}})
	check(t, err)
	o := outcome{Report: *report, files: s.files(), t: t}
	o.wantBody("toy_queue.work", `name = "prod-jobs" network_id = toy_network.backbone.id`)
	wantText(t, describe(o.Unresolved), "Nothing has the ID gone")
	s.wantImportsOnly(o)
}
