package instancecmd_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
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

func TestDeleteThatMustWaitIsNoSuccess(t *testing.T) {
	o := newOperator(t)
	o.Sandbox = must(sandbox.New(sandbox.Options{Retention: true}))
	vapp := must(o.Put("vapp", "group", nil))
	o.nubes("instance delete group --yes", 1, "14 days", "still in the cloud")
	o.want(o.now(vapp).Status, sandbox.Suspended)
	o.Advance(15 * 24 * time.Hour)
	o.nubes("instance delete group --yes", 0, "deleted")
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
		"modify --set startup_configuration.resource_realm=other":            "takes no",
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
		o.nubes("instance run zone create_record --yes --set record_name=www --set record_type="+kind+` --set record_input=[{"record":"`+value+`"}]`, 0)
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
	vdc := must(o.Put("vc_vdc", "vdc", sandbox.Params{"organizationUid": org}))
	must(o.Put("vc_nsxt", "edge", sandbox.Params{"vdcUid": vdc}))
	o.want(o.Force(org, "modify", sandbox.Params{"vIPConfigure": []any{map[string]any{"name": "internet-ipv4-v1", "count": 2}}}), nil)
	o.nubes(`instance run org modify --set vIPConfigure=[{"name":"internet-no-antiddos-v1","count":1}] --yes`, 0)
	if held := o.now(org).Param("vIPConfigure"); !strings.Contains(held, "internet-ipv4-v1") || !strings.Contains(held, "internet-no-antiddos-v1") {
		t.Errorf("want both allocations in %s", held)
	}
}

// plant makes the first or the second object of a kind, and returns its name. The names have all in common that they can.
func plant(o *operator, kind *catalog.Subresource, parent string, number int) string {
	parts := slices.Repeat([]string{"shared"}, len(kind.Key))
	switch last := kind.Key[len(parts)-1]; {
	case last.IsReference():
		parts[len(parts)-1] = must(o.Put(must(catalog.Builtin()).ServiceByID(last.RefServiceID).Name, fmt.Sprint("member", number), nil))
	case len(last.Choices) > 0:
		parts[len(parts)-1] = []string{"TXT", "A"}[number]
	default:
		parts[len(parts)-1] = []string{"first", "it's $second"}[number]
	}
	name := strings.Join(parts, "/")
	key, _ := kind.ParseName(name)
	sent := sandbox.Params{}
	for _, param := range kind.Create.Params {
		if text, isKey := key[param.Path]; isKey {
			sent[param.Path] = catalog.Open(text)
		} else if param.Code == kind.Spread.Param {
			sent[param.Path] = []any{map[string]any{param.Members[0].Code: "192.0.2.1"}}
		}
	}
	if container := kind.Service.Subresource("kv"); container != nil && container != kind && number == 0 {
		o.want(o.Force(parent, container.Create.Name, sandbox.Params{"kvName": "shared"}), nil)
	}
	o.want(o.Force(parent, kind.Create.Name, sent), nil)
	return name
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
			held := func() string { return fmt.Sprint(o.now(parent).Subresources, o.now(parent).Param("records")) }
			plant(o, sub, parent, 0)
			before := held()
			name := plant(o, sub, parent, 1)
			command := lifecycle.Leftover{Object: plan.Object{Type: kind, UID: parent, Name: name}}.Command()
			if sub.Delete == nil {
				o.want(command, "")
				return
			}
			if held() == before {
				t.Fatal("nothing was planted")
			}
			words := strings.Split(string(must(exec.Command("sh", "-c", `printf '%s\n' `+command+" --yes").Output())), "\n")
			o.nubesWith(words[1:len(words)-1], 0)
			o.want(held(), before)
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

// interruptedCreate has an apply in the operator's folder stop at the first request whose path ends so.
func (o *operator) interruptedCreate(at string) (command string) {
	ctx, cancel := context.WithCancel(o.t.Context())
	defer cancel()
	o.edit = func(request *http.Request, _ *httptest.ResponseRecorder) {
		if strings.HasSuffix(request.URL.Path, at) {
			cancel()
		}
	}
	engine := o.provider()
	desired := &plan.Desired{Type: engine.Catalog.ResourceType("s3"), Name: plan.Text("stray"), Values: plan.Values{"displayName": plan.Text("stray")}}
	if _, err := engine.Apply(ctx, desired, nil, lifecycle.Options{}); !plan.Has(err, plan.Interrupted) {
		o.t.Fatal(err)
	}
	return strings.TrimPrefix(must(o.provider().Unfinished(o.t.Context()))[0].Command(), "nubes ") + " --yes"
}

func (o *operator) wantNothingLeft() {
	o.t.Helper()
	o.want([]any{o.listed(""), len(journal.Workspaces(journal.OfTerraform().Dir))}, []any{[]string(nil), 0})
}

func TestDeleteOfALeftoverClosesItsEntry(t *testing.T) {
	o := newOperator(t)
	o.NextJob("create", sandbox.Hangs)
	command := o.interruptedCreate("/run")
	o.nubes(command, 1, "under way")
	o.Release()
	o.nubes(command, 0, "deleted")
	o.wantNothingLeft()
}

func TestDeleteOfAPlaceholder(t *testing.T) {
	o := newOperator(t)
	command := o.interruptedCreate("/instanceOperations")
	o.nubes("instance suspend stray --yes", 1, "only the placeholder")
	o.nubes(command, 0, "removes this placeholder", "deleted")
	o.wantNothingLeft()

	o.NextJob("create", sandbox.Fails)
	o.nubes(o.interruptedCreate("/run"), 1, "web console")
}
