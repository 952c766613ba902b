package instancecmd_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

func TestWithoutConsentNothingIsSent(t *testing.T) {
	o := newOperator(t)
	o.shop()
	o.nubes("instance suspend db", 1, "runs suspend", "--yes")
	o.nubes("instance delete db", 1, "DESTROYS all of its data", `database "orders"`, "--yes")
	o.nubes("instance run db delete_database --set db_name=orders", 1, `DESTROYS the database "orders"`, "--yes")
	o.nubes("instance run db modify --set clusterConfiguration.cpu=1000", 1, "cluster_configuration.cpu: 500 -> 1000", "--yes")
	o.nubes("instance resume db", 0, "nothing to do")
	o.want(o.Requests("GET"), o.Requests(""))
	o.want(len(must(os.ReadDir("."))), 0)
}

func TestSuspendAndResume(t *testing.T) {
	o := newOperator(t)
	a, b := o.cache("a"), o.cache("b")
	var outcome []struct{ ID, Status string }
	o.want(json.Unmarshal([]byte(o.nubes("instance suspend a b a --yes --json", 0, "stage 1").stdout), &outcome), nil)
	o.want(outcome, []struct{ ID, Status string }{{a, "suspended"}, {b, "suspended"}})
	o.nubes("instance run a reconcile --yes", 1, "nubes instance resume")
	o.NextJob("resume", sandbox.Fails)
	o.nubes("instance resume a b --yes", 1, "nubes operation show", "Nothing was done to: b")
	o.NextJob("resume", sandbox.Hangs)
	o.nubes("instance resume a --yes --timeout 300ms", 1, "300ms", "--timeout DURATION")
	time.AfterFunc(100*time.Millisecond, o.Release)
	o.nubes("instance resume a b --yes", 0)
	o.want([]any{o.now(a).Status, o.now(a).Ran(), o.now(b).Status}, []any{sandbox.Running, []string{"create", "suspend", "resume", "resume"}, sandbox.Running})
}

func TestDeleteKeepsToWhatInstancesNeed(t *testing.T) {
	o := newOperator(t)
	db, store := o.shop()
	o.nubes("instance delete store --yes", 1, "still need", db)
	o.nubes("instance run store delete --yes", 1, "still need", db)
	vapp := must(o.Put("vapp", "group", nil))
	vm := must(o.Put("vc_vm_v3", "machine", sandbox.Params{"vappUid": vapp}))
	o.nubes("instance delete group --yes", 1, "still need", vm)
	o.nubes("instance suspend group", 1, "powers off", vm)
	o.want(o.Requests("POST"), 0)
	o.nubes("instance delete store db --yes", 0)
	o.want([]any{o.now(db).Status, o.now(store).Status}, []any{sandbox.Deleted, sandbox.Deleted})
}

func TestRunIsRefusedWhereTheProviderWouldRefuse(t *testing.T) {
	o := newOperator(t)
	db, _ := o.shop()
	for line, want := range map[string]string{
		"restrt":   "It has: create_backup",
		"create":   "Unknown operation",
		"recovery": "recoveryPoint",
		"modify --set cluster_configuration.cpus=1":                          "cluster_configuration.cpu",
		"modify --set cluster_configuration.cpu=many":                        "Invalid value",
		"modify --set cluster_configuration.disk=5":                          "can only grow",
		"modify --set access_configuration.master_ip_space=internet-ipv4-v1": "admits everyone",
		"create_user --set username=app --set role=app_user":                 "has this name",
		"create_database --set db_name=more --set db_owner=nobody":           "db_owner",
		"delete_user":                       "needs username",
		"delete_user --set username=nobody": `has no user "nobody"`,
		"delete_user --set username=app":    `the database "orders" still needs`,
	} {
		o.nubes("instance run db --yes "+line, 1, want)
	}
	o.hides(o.nubes("instance run db modify --set planted", 2, "KEY=VALUE"), "planted")
	o.nubes("instance run db modify --set a=1 --set a=2", 2, "twice")
	o.want(o.SetQuirkFor(db, sandbox.NoState, true), nil)
	o.nubes("instance run db modify --set cluster_configuration.cpu=1000 --yes", 1, "cluster_configuration.disk", "--set KEY=VALUE")
	o.want(o.SetQuirkFor(db, sandbox.NoState, false), nil)
	o.want(o.SetStatus(db, sandbox.Suspended), nil)
	o.nubes("instance run db delete_database --set db_name=orders --yes", 1, "nubes instance resume")
	o.want(o.Requests("POST"), 0)
}

func TestRunChangesOnlyWhatIsSet(t *testing.T) {
	o := newOperator(t)
	db, _ := o.shop()
	o.want(o.Run(db, "modify", sandbox.Params{"clusterConfiguration": map[string]any{"disk": 50}}), nil)
	o.want(os.WriteFile("cpu", []byte("\ufeff1000\r\n"), 0o600), nil)
	o.nubes("instance run db modify --set-file cluster_configuration.cpu=cpu --yes", 0)
	o.want([]string{o.now(db).Param("clusterConfiguration.cpu"), o.now(db).Param("clusterConfiguration.disk")}, []string{"1000", "50"})
	o.nubes("instance run db create_backup --yes", 0)
	o.nubes("instance run db create_backup --yes", 0)
	o.want(len(o.now(db).Subresources["backup"]), 2)
}

func TestRecordsOfOneNameAreToldApart(t *testing.T) {
	o := newOperator(t)
	zone := must(o.Put("zones_v2", "zone", sandbox.Params{"zoneName": "example.com"}))
	for kind, value := range map[string]string{"A": "192.0.2.1", "TXT": "hello"} {
		o.nubes("instance run zone create_record --yes --set record_name=www --set record_type="+kind+` --set record_input=[{"value":"`+value+`"}]`, 0)
	}
	o.nubes("instance run zone delete_record --set record_name=www --yes", 1, "needs record_type", "www/A", "www/TXT")
	o.nubes("instance run zone modify_record --set record_name=www --set record_type=TXT --set record_ttl=600 --yes", 0)
	o.nubes("instance run zone modify --set records=[] --yes", 0)
	o.nubes("instance run zone delete_record --set record_name=www --set record_type=A --yes", 0)
	if left := o.now(zone).Param("records"); strings.Contains(left, "192.0.2.1") || !strings.Contains(left, "hello") || !strings.Contains(left, "600") {
		t.Errorf("want only the TXT record, with its new TTL, in %s", left)
	}
	o.nubes("instance run zone delete_record --set record_name=www --yes", 0, "www/TXT")
}

func TestSettingSparesTheItemsOfOthers(t *testing.T) {
	o := newOperator(t)
	org := must(o.Put("vc_org", "org", nil))
	o.want(o.Force(org, "modify", sandbox.Params{"vIPConfigure": []any{map[string]any{"name": "internet-ipv4-v1", "count": 2}}}), nil)
	o.nubes(`instance run org modify --set vIPConfigure=[{"name":"internet-antiddos-v1","count":1}] --yes`, 0)
	if held := o.now(org).Param("vIPConfigure"); !strings.Contains(held, "internet-ipv4-v1") || !strings.Contains(held, "internet-antiddos-v1") {
		t.Errorf("want both allocations in %s", held)
	}
}

func TestTheCommandOfEveryLeftoverRemovesItAndNoOther(t *testing.T) {
	for _, kind := range must(catalog.Builtin()).ResourceTypes() {
		sub := kind.Subresource
		if sub == nil {
			continue
		}
		t.Run(kind.Name, func(t *testing.T) {
			o := newOperator(t)
			parent := must(o.Put(kind.Service.Name, "parent", nil))
			var names []string
			for _, word := range []string{"it's one", "two"} {
				values := catalog.Values{}
				for _, param := range sub.Create.Params {
					if param.Code == sub.Spread.Param && sub.Key.Find(param.Code) == nil {
						values[param.Path] = `[{"` + param.Members[0].Code + `":"x"}]`
					}
				}
				parts := strings.Split(sub.NameForm(), "/")
				for i, part := range sub.Key {
					if parts[i] = word; part.IsReference() {
						parts[i] = must(o.Put(must(catalog.Builtin()).ServiceByID(part.RefServiceID).Name, word, nil))
					} else if len(part.Choices) > 0 {
						parts[i], parts[0] = part.Choices[len(names)], "shared"
					}
				}
				key, _ := sub.ParseName(strings.Join(parts, "/"))
				sent := sandbox.Params{}
				for _, given := range []catalog.Values{values, key} {
					for path, text := range given {
						if sub.Create.Params.Find(path) != nil {
							sent[path] = catalog.Open(text)
						}
					}
				}
				before := plan.RowNames(sub, must(o.provider().Read(t.Context(), nil, parent)))
				o.want(o.Force(parent, sub.Create.Name, sent), nil)
				names = append(names, plan.NewName(sub, must(o.provider().Read(t.Context(), nil, parent)), before))
			}
			command := lifecycle.Leftover{Object: plan.Object{Type: kind, UID: parent, Name: names[0]}}.Command()
			if sub.Delete == nil {
				o.want(command, "")
				return
			}
			words := strings.Split(string(must(exec.Command("sh", "-c", `printf '%s\n' `+command+" --yes").Output())), "\n")
			o.nubesWith(words[1:len(words)-1], 0)
			o.want(plan.RowNames(sub, must(o.provider().Read(t.Context(), nil, parent))), names[1:])
		})
	}
}

func TestDeleteNamesWhatWasMarkedToBeKept(t *testing.T) {
	o := newOperator(t)
	db, _ := o.shop()
	engine := o.provider()
	made := must(engine.Apply(t.Context(), &plan.Desired{
		Type: engine.Catalog.ResourceType("postgres_database"), Parent: plan.Text(db), Policy: plan.Policy{Keep: true},
		Values: plan.ValuesOf(catalog.Values{"dbName": "ledger", "dbOwner": "app"}),
	}, nil, lifecycle.Options{}))
	made.Commit()
	const named = `This deletes the database "ledger"`
	o.nubes("instance run db delete_database --set db_name=ledger", 1, named)
	o.hides(o.nubes("instance run db delete_database --set db_name=orders --yes", 0), named)
	o.nubes("instance delete db", 1, named)
	o.nubes("instance delete db --yes", 0, named)
	o.want([]any{o.now(db).Status, len(journal.Workspaces(journal.OfTerraform().Dir))}, []any{sandbox.Deleted, 0})
}

func TestDeleteOfALeftoverClosesItsEntry(t *testing.T) {
	for _, fate := range []sandbox.Fate{sandbox.Hangs, sandbox.Fails} {
		t.Run(string(fate), func(t *testing.T) {
			o := newOperator(t)
			o.NextJob("create", fate)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			engine := o.provider()
			_, err := engine.Apply(ctx, &plan.Desired{Type: engine.Catalog.ResourceType("dummy"), Name: plan.Text("stray")}, nil, lifecycle.Options{Reporter: lifecycle.Reporter{
				Progress: func(string) {
					if fate == sandbox.Hangs {
						cancel()
					}
				},
			}})
			if !plan.Has(err, plan.Interrupted, plan.Failed) {
				t.Fatal(err)
			}
			if fate == sandbox.Hangs {
				o.nubes("instance delete stray --yes", 1, "under way")
				o.Release()
			} else {
				o.nubes("instance suspend stray --yes", 1, "placeholder")
				o.want(o.SetQuirk(sandbox.NoPlaceholderDelete, true), nil)
				o.nubes("instance delete stray --yes", 1, "web console")
				o.want(o.SetQuirk(sandbox.NoPlaceholderDelete, false), nil)
			}
			leftovers := must(o.provider().Unfinished(t.Context()))
			o.nubes(strings.TrimPrefix(leftovers[0].Command(), "nubes ")+" --yes", 0, "deleted")
			o.want([]any{o.listed(""), len(journal.Workspaces(journal.OfTerraform().Dir))}, []any{[]string(nil), 0})
		})
	}
}
