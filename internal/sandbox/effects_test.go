package sandbox_test

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
)

func (c *cloud) items(uid, noun, code string) string {
	c.t.Helper()
	var values []string
	for _, item := range c.truth(uid).Subresources[noun] {
		values = append(values, asText(item[code]))
	}
	return strings.Join(values, " ")
}

func TestSomeOperationsNameSeveralSubresources(t *testing.T) {
	c := start(t, sandbox.Options{})
	org := c.one("vc_org")
	c.run(org, "create_user", params{"admins": []params{{"email": "a@example.test"}, {"email": "b@example.test"}}}).succeeded()
	c.run(org, "delete_user", params{"admins": []params{{"email": "a@example.test"}}}).succeeded()
	equal(t, "administrators", c.items(org, "user", "email"), "b@example.test")

	mongo := c.one("mongodb")
	for _, name := range []string{"a", "b", "c"} {
		c.run(mongo, "create_backup", params{"backupName": name}).succeeded()
	}
	c.run(mongo, "delete_backup", params{"backupName": `["a","c"]`}).succeeded()
	equal(t, "backups", c.items(mongo, "backup", "backupName"), "b")
	c.run(mongo, "rollback", params{"backupName": "b"}).succeeded()
}

func TestSecretsLiveWithinTheirStore(t *testing.T) {
	c := start(t, sandbox.Options{})
	uid, secret := c.one("k8s_openbao"), params{"kvName": "apps", "secretPath": "db", "secretData": params{"password": "hunter22"}}
	c.run(uid, "create_secrets", secret).failed("not found")
	c.run(uid, "create_kv", params{"kvName": "apps"}).succeeded()
	c.run(uid, "create_secrets", secret).succeeded()
	c.run(uid, "update_secrets", secret).succeeded()
	c.instance(uid).is("state.out.secrets.0.version", "2", "state.out.secrets.0.secretData", "null")
	c.run(uid, "delete_kv", params{"kvName": "apps"}).succeeded()
	c.instance(uid).is("state.out.secrets", "[]")
}

func TestRecordsMergeByTypeAndGoByName(t *testing.T) {
	c := start(t, sandbox.Options{})
	zone := c.one("zones_v2")
	for _, values := range []params{record("A", "192.0.2.1"), record("A", "192.0.2.2"), record("A", "192.0.2.2"), record("TXT", "hello")} {
		c.run(zone, "create_record", values).succeeded()
	}
	equal(t, "records", len(c.instance(zone).list("state.params.records")), 3)
	c.run(zone, "delete_record", params{"recordName": "WWW"}).succeeded()
	c.instance(zone).is("state.params.records", "[{}]")
}

func TestThePlatformAddsToAVM(t *testing.T) {
	c := start(t, sandbox.Options{})
	vm := c.truth(c.console("vc_vm_v3", overlaid(c.needs("vc_vm_v3"), params{"accessPortList": []params{{"port": "22", "type": "all"}}})))
	equal(t, "ports", vm.Param("accessPortList"), `[{"port":"22","type":"all"},{"port":"10050","type":"tcp"}]`)
	equal(t, "the key", vm.Param("userPublicKey"), "ssh-ed25519 AAAA")
	equal(t, "the internal address", strings.HasPrefix(asText(vm.Out["internalIp"]), "10.10.102."), true)
}

func TestDependantsBlockADeleteOrGoOrStay(t *testing.T) {
	c := start(t, sandbox.Options{})
	vm := c.one("vc_vm_v3")
	c.run(c.one("vc_nsxt"), "delete", nil).failed("has dependants")
	for _, service := range []string{"vapp", "vc_vdc"} {
		c.run(c.one(service), "suspend", nil).succeeded()
		c.run(c.one(service), "delete", nil).succeeded()
	}
	equal(t, "the VM", c.truth(vm).Status, sandbox.Deleted)
	equal(t, "the Edge", c.truth(c.one("vc_nsxt")).Status, sandbox.Running)
}

func TestRecoveryMakesAnotherInstance(t *testing.T) {
	c, values := start(t, sandbox.Options{}), params{}
	uid := c.one("nextcloud")
	recovery(true)(c, values)
	values["accessConfiguration"] = params{"domain": "files.example.com"}
	c.run(uid, "recovery", values).succeeded()
	all := c.Instances("nextcloud")
	equal(t, "instances", len(all), 2)
	c.instance(all[1].UID).is("explainedStatus", "running", "state.out.connectionUrl", "https://files.example.com")
}

func TestMariaDBKeepsWhatAModifyLeavesOut(t *testing.T) {
	c := start(t, sandbox.Options{})
	uid := c.console("mariadb", overlaid(c.needs("mariadb"), group("clusterConfiguration", params{"cpu": 1234})))
	op := c.draft(uid, "modify", nil, false)
	c.postRun(op).want(201)
	c.operation(op).succeeded()
	equal(t, "cpu", c.truth(uid).Param("clusterConfiguration.cpu"), "1234")
}

func TestTheConsoleMakesNoRequest(t *testing.T) {
	c := start(t, sandbox.Options{})
	uid := c.one("s3")
	c.must(c.SetOut(uid, map[string]any{"isTrial": nil, "extra": 1}))
	c.SetQuota(1)
	_, err := c.Create("dummy", "refused", nil)
	wantError(t, err, "quota")
	equal(t, "instances", len(c.Instances("")), 1)
	c.instance(uid).is("state.out.isTrial", "null", "state.out.extra", "1")
	equal(t, "requests", asText(c.RequestsByRoute()), `{"GET /instances/{uid}":1}`)
	equal(t, "reads", c.Requests("GET"), 1)
	equal(t, "writes", c.Requests("POST"), 0)
}
