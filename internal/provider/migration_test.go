package provider_test

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

type stateFile struct {
	Version          int    `json:"version"`
	TerraformVersion string `json:"terraform_version"`
	Serial           int    `json:"serial"`
	Lineage          string `json:"lineage"`
	Resources        []struct {
		Mode      string `json:"mode"`
		Type      string `json:"type"`
		Name      string `json:"name"`
		Provider  string `json:"provider"`
		Instances []struct {
			SchemaVersion int            `json:"schema_version"`
			Attributes    map[string]any `json:"attributes"`
		} `json:"instances"`
	} `json:"resources"`
}

// asExistingProviderWrites rewrites a workspace's state with only what that provider has: its attributes, and no private state or identity.
func asExistingProviderWrites(t *testing.T, w *tftest.Workspace, alter func(kind string, attributes map[string]any)) {
	var state stateFile
	if err := json.Unmarshal([]byte(w.Read("terraform.tfstate")), &state); err != nil {
		t.Fatal(err)
	}
	existing := existingSchema(t)
	for i, resource := range state.Resources {
		state.Resources[i].Provider = `provider["repinoid/nubes"]`
		resource.Instances[0].SchemaVersion = 0
		attributes := resource.Instances[0].Attributes
		asStrings(attributes)
		maps.DeleteFunc(attributes, func(name string, _ any) bool {
			return !slices.ContainsFunc(existing[resource.Type], func(token string) bool { return strings.HasPrefix(token, name+":") })
		})
		alter(resource.Type, attributes)
	}
	rewritten, err := json.Marshal(state)
	if err != nil {
		t.Fatal(err)
	}
	w.Write("terraform.tfstate", string(rewritten))
}

// asStrings writes dynamic attributes, which must hold strings, without their types.
func asStrings(attributes map[string]any) {
	for name, value := range attributes {
		if members, _ := value.(map[string]any); members["type"] == "string" {
			attributes[name] = members["value"]
		} else {
			asStrings(members)
		}
	}
}

// followTheGuide runs the commands of the migration guide as they stand there.
func followTheGuide(t *testing.T, w *tftest.Workspace) {
	script := regexp.MustCompile("(?s)```sh\n(.*?)```").FindStringSubmatch(readFile(t, "../../docs/guides/migration.md"))[1]
	wantEqual(t, "whether the guide replaces the provider", strings.Contains(script, "replace-provider"), true)
	w.Remove(".terraform.lock.hcl")
	for line := range strings.Lines(script) {
		command, _, _ := strings.Cut(line, ">")
		w.Succeeds(w.Run(strings.Fields(command)[1:]...))
	}
}

func TestStateOfTheExistingProviderPlansEmptyAfterTheGuidesCommands(t *testing.T) {
	t.Parallel()
	c := newCloud(t, sandbox.Options{})
	w := estateWorkspace(t, tftest.AnyCLI(t), c)
	w.Apply()
	written, writes := w.Read("terraform.tfstate"), c.Requests("POST")

	asExistingProviderWrites(t, w, func(_ string, attributes map[string]any) {
		// It freezes a random default, and leaves an omitted optional object null.
		if _, has := attributes["suffix_name"]; has {
			attributes["suffix_name"] = "iyhbzp73"
		}
		if _, has := attributes["mtls_configuration"]; has {
			attributes["mtls_configuration"] = nil
		}
	})
	followTheGuide(t, w)
	w.WantEmptyPlan()

	t.Run("the thin state of its import is filled, and destroying it suspends", func(t *testing.T) {
		w.Write("terraform.tfstate", written)
		asExistingProviderWrites(t, w, func(kind string, attributes map[string]any) {
			if _, isInstance := attributes["resource_name"]; isInstance {
				maps.DeleteFunc(attributes, func(name string, _ any) bool { return name != "id" })
			}
			if kind == "nubes_pgadmin" {
				attributes["password"] = "*******"
			}
		})
		w.Succeeds(w.Run("state", "replace-provider", "-auto-approve", "repinoid/nubes", "terraform.local/nubes/nubes"))
		wantChanges(t, w.Plan(), map[string]string{"nubes_pgadmin.it": "update"})
		wantEqual(t, "the count of writes", c.Requests("POST"), writes)
		w.Destroy("-refresh=false", "-target=nubes_mariadb.it")
		c.wantRan("mariadb", "mariadb", "create", "suspend")
	})
}

func TestSubresourcesInStateOfTheExistingProviderKeepTheirIDs(t *testing.T) {
	t.Parallel()
	c := newCloud(t, sandbox.Options{})
	config := c.addParents() +
		child("service_operation", "it", set("instance_uid", c.only("postgres", "postgres").UID), `operation = "restart"`, `run_id = "1"`) +
		child("mongodb_rollback", "it", "mongodb_id = nubes_mongodb_backup.it.mongodb_id", `backup_name = "nightly"`, `run_id = "1"`)
	w := tftest.New(t, tftest.AnyCLI(t), c.endpoint)
	// That provider cannot make a group's member, so no state holds one.
	w.Config(regexp.MustCompile(`(?s)resource "nubes_vc_vdc_group_vdc".*?\n}\n`).ReplaceAllString(config, ""))
	w.Apply()
	asExistingProviderWrites(t, w, func(kind string, attributes map[string]any) {
		if kind == "nubes_zones_v2_record" {
			attributes["id"] = "hashed-wrongly"
		}
	})
	followTheGuide(t, w)
	wantChanges(t, w.Plan(), map[string]string{})
	w.Apply()
	wantEqual(t, "the id", w.Resource("nubes_zones_v2_record.it").Text("id"), "hashed-wrongly")
}

func TestAValueThatTheExistingProviderDroppedAtCreateIsPlanned(t *testing.T) {
	c, w := start(t)
	vdc := set("vdc_uid", c.put("vc_vdc", "vdc", sandbox.Params{"organizationUid": c.add("vc_org", "org", nil)}))
	w.Config(block("vc_nsxt", "edge", vdc))
	w.Apply()
	asExistingProviderWrites(t, w, func(_ string, attributes map[string]any) { attributes["ip_space_name"] = "internet" })
	w.Config(block("vc_nsxt", "edge", vdc, `ip_space_name = "internet"`))
	followTheGuide(t, w)
	wantChanges(t, w.Plan(), map[string]string{"nubes_vc_nsxt.edge": "update"})
}

func TestStateOfEachVersionOpensWhole(t *testing.T) {
	t.Parallel()
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
		for fixture, resources := range map[string]int{"state-v1": 6, "state-v1-secrets": 5, "state-v2": 7} {
			t.Run(fixture, func(t *testing.T) {
				dir := t.TempDir()
				if err := os.CopyFS(dir, os.DirFS("testdata/"+fixture)); err != nil {
					t.Fatal(err)
				}
				c := newCloud(t, sandbox.Options{DataFile: dir + "/cloud.jsonl"})
				t.Cleanup(func() { c.must(c.Close()) })
				w := tftest.New(t, cli, c.endpoint)
				w.Config(readFile(t, dir+"/main.tf"))
				w.Write("terraform.tfstate", readFile(t, dir+"/state.json"))
				before := w.State()
				wantChanges(t, w.Plan(), map[string]string{})
				w.Apply()
				for address, resource := range w.State() {
					for name := range before[address].Attributes {
						// What the first release copied into the outputs is taken out of them.
						if !strings.Contains(before[address].Text(name), "copied") || !strings.HasPrefix(name, "state_") && name != "vault_secrets" {
							wantEqual(t, address+"."+name, resource.Text(name), before[address].Text(name))
						} else {
							wantNone(t, address+"."+name, resource.Text(name), "copied")
						}
					}
				}
				wantEqual(t, "the count of resources", len(w.State()), resources)
				wantEqual(t, "the count of writes", c.Requests("POST"), 0)
			})
		}
	})
}
