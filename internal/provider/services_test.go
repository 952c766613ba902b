package provider_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

// estate says, for each service in testdata/estate.tf, the one parameter that var.changed changes, and what destroy leaves.
var estate = map[string]struct {
	changes   string
	destroyed sandbox.Status
}{
	"akhq":                      {"kafkaUid", sandbox.Suspended},
	"clickhouse":                {"clusterConfiguration.cpu", sandbox.Suspended},
	"dnsrecord":                 {"recordInput", sandbox.Deleted},
	"dummy":                     {"jsonExample.level", sandbox.Suspended},
	"flask":                     {"jsonEnv.MODE", sandbox.Suspended},
	"gitea":                     {"resourceCPU", sandbox.Suspended},
	"harbor":                    {"resourceCPU", sandbox.Suspended},
	"http":                      {"resourceCPU", sandbox.Suspended},
	"k8s_openbao":               {"resourceDisk", sandbox.Suspended},
	"k8s_sthutrval_cluster":     {"controlPlaneConfiguration.count", sandbox.Suspended},
	"k8s_velero":                {"clusterConfiguration.cpu", sandbox.Suspended},
	"kafka":                     {"clusterConfiguration.cpu", sandbox.Suspended},
	"llm_ai":                    {"", sandbox.Running},
	"lucee":                     {"clusterConfiguration.cpu", sandbox.Suspended},
	"mariadb":                   {"clusterConfiguration.cpu", sandbox.Suspended},
	"mongodb":                   {"clusterConfiguration.cpu", sandbox.Suspended},
	"nextcloud":                 {"appConfiguration.logLevel", sandbox.Suspended},
	"nodejs":                    {"appConfiguration.version", sandbox.Suspended},
	"pgadmin":                   {"resourceCPU", sandbox.Suspended},
	"postgres":                  {"clusterConfiguration.cpu", sandbox.Suspended},
	"rabbitmq":                  {"clusterConfiguration.cpu", sandbox.Suspended},
	"redis":                     {"clusterConfiguration.cpu", sandbox.Suspended},
	"s3":                        {"maxBucketsPerUser", sandbox.Suspended},
	"s3bucket":                  {"", sandbox.Running},
	"superset":                  {"", sandbox.Running},
	"template":                  {"clusterConfiguration.cpu", sandbox.Suspended},
	"valo_tenant":               {"valoOptions.userCount", sandbox.Suspended},
	"vapp":                      {"", sandbox.Suspended},
	"vc_mgmt_sthutrval_cluster": {"", sandbox.Running},
	"vc_nsxt":                   {"virtualServicesCount", sandbox.Running}, // the suspended vApp still uses it
	"vc_org":                    {"vIPConfigure", sandbox.Suspended},
	"vc_vdc":                    {"cpuAllocated", sandbox.Suspended},
	"vc_vdc_group":              {"", sandbox.Deleted},
	"vc_vm_v3":                  {"vmCpu", sandbox.Suspended},
	"vcexternalip":              {"internalPortAccess", sandbox.Deleted},
	"zones_v2":                  {"records", sandbox.Running},
}

func readFile(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func estateWorkspace(t *testing.T, cli tftest.CLI, c *cloud) *tftest.Workspace {
	w := tftest.New(t, cli, c.endpoint)
	w.Config(readFile(t, "testdata/estate.tf"))
	return w
}

func (c *cloud) estate() map[string]sandbox.Instance {
	instances := map[string]sandbox.Instance{}
	for service := range estate {
		instances[service] = c.only(service, service)
	}
	return instances
}

// leaves flattens parameters, down to lists.
func leaves(prefix string, params map[string]any, into map[string]string) map[string]string {
	for code, value := range params {
		if members, nested := catalog.Open(value).(map[string]any); nested {
			leaves(prefix+code+".", members, into)
		} else {
			into[prefix+code] = fmt.Sprint(value)
		}
	}
	return into
}

func changedLeaves(before, after sandbox.Params) string {
	was, now := leaves("", before, map[string]string{}), leaves("", after, map[string]string{})
	// Only modify has this request, so the platform records its default from then on.
	if now["mtlsConfiguration.refreshCert"] == "false" {
		delete(was, "mtlsConfiguration.refreshCert")
		delete(now, "mtlsConfiguration.refreshCert")
	}
	all := maps.Clone(was)
	maps.Copy(all, now)
	maps.DeleteFunc(all, func(path, _ string) bool { return was[path] == now[path] })
	return strings.Join(slices.Sorted(maps.Keys(all)), " ")
}

func wantChanges(t testing.TB, plan tftest.Plan, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	maps.Copy(got, plan.Changes)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("planned changes (-want +got):\n%s", diff)
	}
}

func TestEveryServiceGoesThroughItsWholeLife(t *testing.T) {
	t.Parallel()
	services, err := catalog.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	for _, service := range services.Services {
		row, listed := estate[service.Name]
		if !listed || (row.changes != "") != service.Can(catalog.Modify) {
			t.Errorf("the table must list %s, with a change if it has a modify", service.Name)
		}
	}
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		c := newCloud(t, sandbox.Options{})
		c.add("kafka", "spare", sandbox.Params{"clusterConfiguration": map[string]any{"replicas": 1}})
		w := estateWorkspace(t, cli, c)
		w.Apply()
		created := c.estate()

		// Modify changes the one value and no other.
		w.Setenv("TF_VAR_changed", "true")
		w.Apply()
		changed := c.estate()
		for service, row := range estate {
			wantEqual(t, "what modify changed in "+service, changedLeaves(created[service].Params, changed[service].Params), row.changes)
		}

		// Drift: the console puts the old values back.
		drifted := map[string]string{}
		for service, row := range estate {
			c.must(c.SetParams(created[service].UID, created[service].Params))
			if row.changes != "" {
				drifted[strings.Replace("nubes_"+service+".it", "vc_org.", "vc_org_ip_allocation.", 1)] = "update"
			}
		}
		wantChanges(t, w.Plan(), drifted)
		w.Apply()
		for service, instance := range c.estate() {
			wantEqual(t, "what mending drift left changed in "+service, changedLeaves(changed[service].Params, instance.Params), "")
		}

		importEstate(t, cli, c)

		w.Destroy()
		for service, row := range estate {
			instance, _ := c.Instance(created[service].UID)
			wantEqual(t, "the status of "+service+" after destroy", instance.Status, row.destroyed)
		}
	})
}

// importEstate imports every instance into a new workspace, by UUID and by name in turn.
func importEstate(t *testing.T, cli tftest.CLI, c *cloud) {
	w := estateWorkspace(t, cli, c)
	w.Setenv("TF_VAR_changed", "true")
	ids := map[string]string{"vc_org_ip_allocation": "vc_org", "vc_nsxt_snat": c.only("vc_nsxt", "vc_nsxt").UID}
	for i, service := range slices.Sorted(maps.Keys(estate)) {
		ids[service] = []string{service, strings.ToUpper(c.only(service, service).UID)}[i%2]
	}
	var blocks strings.Builder
	want := map[string]string{}
	for kind, id := range ids {
		fmt.Fprintf(&blocks, "import {\n  to = nubes_%s.it\n  id = %q\n}\n", kind, id)
		want["nubes_"+kind+".it"] = "import"
	}
	want["nubes_pgadmin.it"] = "update" // its password cannot be read
	w.Write("imports.tf", blocks.String())
	writes := c.Requests("POST")
	wantChanges(t, w.Plan(), want)
	w.Apply()
	wantEqual(t, "the count of writes after the import", c.Requests("POST"), writes)
}

func TestEveryServiceIsCreatedAgainAfterItWasDeletedElsewhere(t *testing.T) {
	t.Parallel()
	c := newCloud(t, sandbox.Options{})
	w := estateWorkspace(t, tftest.AnyCLI(t), c)
	w.Apply()
	want := map[string]string{"nubes_vc_org_ip_allocation.it": "create", "nubes_vc_nsxt_snat.it": "create"}
	first := c.estate()
	for i, service := range slices.Sorted(maps.Keys(estate)) {
		c.must(c.SetStatus(first[service].UID, []sandbox.Status{sandbox.Deleted, sandbox.Gone}[i%2]))
		want["nubes_"+service+".it"] = "create"
	}
	wantChanges(t, w.Plan(), want)

	w.Write("provider.tf", `provider "nubes" { delete_on_destroy = true }`)
	w.Apply()
	second := c.estate()
	w.Destroy()
	for service := range estate {
		status := sandbox.Deleted
		if service == "vc_mgmt_sthutrval_cluster" { // it has no delete
			status = sandbox.Running
		}
		instance, _ := c.Instance(second[service].UID)
		wantEqual(t, "the status of the new "+service+" after a real delete", instance.Status, status)
	}
}
