package scan_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

// account is a sandbox that is filled through the API, as the web console does it and without our own client.
type account struct {
	*sandbox.Sandbox
	t       testing.TB
	url     string
	catalog *catalog.Catalog
}

func newAccount(t testing.TB, options sandbox.Options) *account {
	t.Helper()
	box, err := sandbox.New(options)
	check(t, err)
	server := httptest.NewServer(box)
	t.Cleanup(server.Close)
	services, err := catalog.Builtin()
	check(t, err)
	return &account{Sandbox: box, t: t, url: server.URL + sandbox.BasePath, catalog: services}
}

func (a *account) site(t testing.TB, cli tftest.CLI) site {
	s := site{tftest.New(t, cli, a.url), t, "nubes"}
	s.Remove(tftest.VersionsFile)
	return s
}

// call returns the ID of what it made, if anything.
func (a *account) call(method, route string, body attrs, reply any) string {
	a.t.Helper()
	content, err := json.Marshal(body)
	check(a.t, err)
	request, err := http.NewRequest(method, a.url+route, bytes.NewReader(content))
	check(a.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + tftest.Token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	check(a.t, err)
	defer response.Body.Close()
	content, err = io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= http.StatusMultipleChoices {
		a.t.Fatalf("%s %s %v: %s %s, %v", method, route, body, response.Status, content, err)
	}
	if reply != nil {
		check(a.t, json.Unmarshal(content, reply))
	}
	return strings.ToLower(path.Base(response.Header.Get("Location")))
}

func (a *account) placeholder(service, name string) string {
	return a.call("POST", "/instances", attrs{"serviceId": a.catalog.Service(service).ID, "displayName": name, "descr": ""}, nil)
}

func (a *account) create(service, name string, values attrs) string {
	a.t.Helper()
	uid := a.placeholder(service, name)
	a.run(uid, "create", values)
	return uid
}

// run sends the values, and for each other required parameter what the form offers.
func (a *account) run(uid, operation string, values attrs) {
	a.t.Helper()
	draft := a.call("POST", "/instanceOperations", attrs{"instanceUid": uid, "operation": operation}, nil)
	var form struct {
		InstanceOperation struct {
			ErrorLog  string
			CfsParams []struct {
				ID                     int    `json:"svcOperationCfsParamId"`
				Code                   string `json:"svcOperationCfsParam"`
				DataType               string
				IsRequired, ParamValue any
			}
		}
	}
	a.call("GET", "/instanceOperations/"+draft, nil, &form)
	emptyForms := attrs{"map-fixed": "{}", "array-map-fixed": "[]", "array": "[]", "boolean": "false"}
	for _, param := range form.InstanceOperation.CfsParams {
		value, given := values[param.Code]
		if !given && fmt.Sprint(param.IsRequired) != "true" {
			continue
		}
		if !given {
			value = param.ParamValue
			if value == nil {
				value = emptyForms[param.DataType]
			}
		}
		a.call("POST", "/instanceOperationCfsParams",
			attrs{"instanceOperationUid": draft, "svcOperationCfsParamId": param.ID, "paramValue": catalog.Text(value)}, nil)
	}
	a.call("POST", "/instanceOperations/"+draft+"/run", nil, nil)
	a.call("GET", "/instanceOperations/"+draft, nil, &form)
	if form.InstanceOperation.ErrorLog != "" {
		a.t.Fatalf("%s %v: %s", operation, values, form.InstanceOperation.ErrorLog)
	}
}

// fill makes one instance of every service, named after it, and one of every subresource.
func (a *account) fill() {
	a.t.Helper()
	uids := map[string]string{}
	create := func(service string, values attrs) {
		uids[service] = a.create(service, strings.ReplaceAll(service, "_", "-")+"-main", values)
	}
	run := func(service, operation string, values attrs) { a.run(uids[service], operation, values) }

	for _, service := range []string{
		"dummy", "flask", "http", "k8s_openbao", "llm_ai", "lucee", "nodejs", "rabbitmq", "redis", "superset", "template", "vc_org",
	} {
		create(service, nil)
	}
	create("s3", attrs{"displayName": "acme"})
	backup := attrs{"s3Uid": uids["s3"]}
	create("s3bucket", attrs{"s3UserUid": uids["s3"], "bucketName": "files"})
	create("postgres", attrs{"backupConfiguration": backup, "postgresConfiguration": attrs{"sslRequired": false}})
	create("mariadb", attrs{"backupConfiguration": backup})
	create("clickhouse", attrs{"backupConfiguration": backup})
	create("mongodb", attrs{"backupConfiguration": backup, "mongoConfiguration": attrs{"tls": true}})
	create("kafka", attrs{"clusterConfiguration": attrs{"replicas": 3}})
	create("akhq", attrs{"domain": "akhq", "kafkaUid": uids["kafka"]})
	create("harbor", backup)
	create("gitea", attrs{"psqlUid": uids["postgres"]})
	create("nextcloud", attrs{"startupConfiguration": attrs{"psqlUid": uids["postgres"], "redisUid": uids["redis"]}})
	create("k8s_velero", attrs{"backupConfiguration": attrs{"s3BucketUid": uids["s3bucket"]}})
	create("pgadmin", attrs{"login": "a@example.test", "password": canary})
	create("valo_tenant", attrs{"domain": "tenant"})
	create("zones_v2", attrs{"zoneName": "example.test"})
	create("dnsrecord", attrs{"zoneUid": uids["zones_v2"], "recordType": "A", "recordName": "www", "recordInput": "192.0.2.1"})

	workers := []attrs{{"sizingPolicy": "4x8"}}
	create("vc_vdc", attrs{"organizationUid": uids["vc_org"], "storageConfig": []attrs{{"name": "SSD", "size": 100}}})
	create("vc_vdc_group", attrs{"vdcUid": uids["vc_vdc"]})
	create("vc_nsxt", attrs{"vdcUid": uids["vc_vdc"], "needEnableAVI": true, "virtualServicesCount": 3})
	check(a.t, a.Run(uids["vc_org"], "modify", attrs{"vIPConfigure": []attrs{{"name": "internet", "count": 3}}}))
	check(a.t, a.Run(uids["vc_nsxt"], "modify", attrs{"ipSpaceName": "internet"}))
	create("vapp", attrs{"vdcUid": uids["vc_vdc"], "nsxtUid": uids["vc_nsxt"]})
	create("vc_vm_v3", attrs{"vappUid": uids["vapp"], "ipSpaceName": "no-needed", "imageVm": "Debian_13-20G", "userPublicKey": "ssh-ed25519 AAAA\n"})
	create("vcexternalip", attrs{"serviceUid": uids["vc_vm_v3"]})
	create("vc_mgmt_sthutrval_cluster", attrs{"workerConfiguration": workers})
	create("k8s_sthutrval_cluster", attrs{
		"startupConfiguration": attrs{"vdcUid": uids["vc_vdc"], "nsxtUid": uids["vc_nsxt"]}, "workerConfiguration": workers,
	})

	admins := attrs{"admins": []attrs{{"email": "ops@example.test"}}}
	spare := a.create("vc_vdc", "spare", attrs{"organizationUid": uids["vc_org"], "storageConfig": []attrs{{"name": "SSD", "size": 50}}})
	run("vc_vdc_group", "add_vdc", attrs{"vdcUid": spare})
	run("vc_org", "create_user", admins)
	run("k8s_sthutrval_cluster", "create_user", admins)
	run("postgres", "create_user", attrs{"username": "app", "role": "ddl_user"})
	run("postgres", "create_database", attrs{"dbName": "shop", "dbOwner": "app"})
	run("postgres", "create_backup", nil)
	run("mariadb", "create_database", attrs{"dbName": "shop"})
	run("mariadb", "create_user", attrs{"username": "app", "password": canary, "dbName": []attrs{{"dbname": "shop"}}})
	run("clickhouse", "create_database", attrs{"dbName": "shop"})
	run("clickhouse", "create_user", attrs{"username": "app", "dbName": []attrs{{"dbName": "shop"}}})
	run("mongodb", "create_user", attrs{"username": "app", "dbName": "shop", "role": "readWrite"})
	run("mongodb", "create_backup", attrs{"backupName": "before-upgrade"})
	run("nextcloud", "suspend", nil)
	run("nextcloud", "create_backup", attrs{"startupConfiguration": attrs{"veleroUid": uids["k8s_velero"]}})
	run("nextcloud", "resume", nil)
	run("kafka", "create_topic", attrs{"nameTopic": "orders", "partitions": 3, "replicas": 2})
	run("kafka", "create_user", attrs{"username": "app", "nameTopic": "orders", "operations": "Read"})
	run("k8s_openbao", "create_kv", attrs{"kvName": "apps"})
	run("k8s_openbao", "create_secrets", attrs{"kvName": "apps", "secretPath": "shop/db", "secretData": attrs{"password": canary}})
	run("k8s_openbao", "create_policy", attrs{"policyName": "readers", "policySettings": []attrs{{"path": "apps/*", "capabilities": []string{"read"}}}})
	run("llm_ai", "create_team", attrs{"teamName": "research", "models": []string{"gpt-oss-120b"}})
	run("llm_ai", "create_secrets", attrs{"teamName": "research", "keyName": "notebook", "models": []string{"gpt-oss-120b"}})
	run("s3", "create_sub_user", attrs{"subUserName": "reader", "subUserAccess": "read"})
	run("zones_v2", "create_record", attrs{"recordName": "mail", "recordType": "TXT", "recordInput": []attrs{{"record": "v=spf1 ${x} -all"}}})
}
