package sandbox_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/catalog"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/spec"
)

func builtIn(t *testing.T) []*spec.Service {
	t.Helper()
	services, err := spec.ReadDir(catalog.Files, "services")
	if err != nil {
		t.Fatal(err)
	}
	return services
}

// one returns the first instance of a service, and makes it if there is none.
func (c *cloud) one(service string) string {
	c.t.Helper()
	if all := c.Instances(service); len(all) > 0 {
		return all[0].UID
	}
	return c.console(service, c.needs(service))
}

// needs returns what a create must be given, having made the instances that it refers to.
func (c *cloud) needs(service string) params {
	c.t.Helper()
	backup := func() params { return params{"s3Uid": c.one("s3")} }
	workers := []params{{"sizingPolicy": "4x8"}}
	switch service {
	case "s3":
		return params{"displayName": "acme"}
	case "s3bucket":
		return params{"s3UserUid": c.one("s3"), "bucketName": "files"}
	case "postgres":
		return params{"backupConfiguration": backup(), "postgresConfiguration": params{"sslRequired": false}}
	case "mariadb", "clickhouse":
		return params{"backupConfiguration": backup()}
	case "mongodb":
		return params{"backupConfiguration": backup(), "mongoConfiguration": params{"tls": true}}
	case "kafka":
		return params{"clusterConfiguration": params{"replicas": 3}}
	case "akhq":
		return params{"domain": "akhq", "kafkaUid": c.one("kafka")}
	case "harbor":
		return backup()
	case "gitea":
		return params{"psqlUid": c.one("postgres")}
	case "nextcloud":
		return params{"startupConfiguration": params{"psqlUid": c.one("postgres"), "redisUid": c.one("redis")}}
	case "k8s_velero":
		return params{"backupConfiguration": params{"s3BucketUid": c.one("s3bucket")}}
	case "pgadmin":
		return params{"login": "a@example.test", "password": "hunter22"}
	case "valo_tenant":
		return params{"domain": "tenant"}
	case "zones_v2":
		return params{"zoneName": "example.test"}
	case "dnsrecord":
		return params{"zoneUid": c.one("zones_v2"), "recordType": "A", "recordName": "www", "recordInput": "192.0.2.1"}
	case "vc_vdc":
		return params{"organizationUid": c.one("vc_org"), "storageConfig": []params{{"name": "SSD", "size": 100}}}
	case "vc_vdc_group":
		return params{"vdcUid": c.one("vc_vdc")}
	case "vc_nsxt":
		return params{"vdcUid": c.one("vc_vdc"), "needEnableAVI": true, "virtualServicesCount": 3}
	case "vapp":
		return params{"vdcUid": c.one("vc_vdc"), "nsxtUid": c.one("vc_nsxt")}
	case "vc_vm_v3":
		return params{"vappUid": c.one("vapp"), "ipSpaceName": "no-needed", "imageVm": "Debian_13-20G", "userPublicKey": "ssh-ed25519 AAAA\n"}
	case "vcexternalip":
		return params{"serviceUid": c.one("vc_vm_v3")}
	case "vc_mgmt_sthutrval_cluster":
		return params{"workerConfiguration": workers}
	case "k8s_sthutrval_cluster":
		edge := c.one("vc_nsxt")
		c.must(c.Run(c.one("vc_org"), "modify", params{"vIPConfigure": []params{{"name": "internet", "count": 3}}}))
		c.must(c.Run(edge, "modify", params{"ipSpaceName": "internet"}))
		return params{"startupConfiguration": params{"vdcUid": c.one("vc_vdc"), "nsxtUid": edge}, "workerConfiguration": workers}
	default:
		return params{}
	}
}

// published is the keys of state.out, then after a bar the vault's fields, of each new instance.
var published = map[string]string{
	"akhq":                  "connectionUrl instanceUid monitoring|adminPass adminUser",
	"clickhouse":            "databases externalConnectionUrlHttp externalConnectionUrlTcp instanceUid localConnectionUrlHttp localConnectionUrlTcp monitoring users|users",
	"dnsrecord":             "dnsServers instanceUid record|",
	"flask":                 "connectionUrl instanceUid monitoring|",
	"gitea":                 "connectionUrl instanceUid internalConnect monitoring|adminPass adminUser",
	"harbor":                "connectionUrl instanceUid monitoring|adminPass",
	"http":                  "connectionUrl instanceUid monitoring|",
	"k8s_openbao":           "connectionUrl instanceUid kvs monitoring policys secrets|rootKey unsealKey_0 unsealKey_1 unsealKey_2 unsealKey_3 unsealKey_4",
	"k8s_sthutrval_cluster": "ingressAddress instanceUid kubernetesApiAddress monitoring users|",
	"k8s_velero":            "backups instanceUid monitoring|",
	"kafka":                 "externalConnect instanceUid internalConnect monitoring topics users|",
	"llm_ai":                "connectionUrl secrets teams|",
	"lucee":                 "connectionUrl instanceUid monitoring|",
	"mariadb":               "databases instanceUid internalConnect monitoring users|adminPass adminUser",
	"mongodb":               "backups instanceUid internalConnect monitoring users|cer",
	"nextcloud":             "backups connectionUrl instanceUid monitoring namespace|adminPass",
	"nodejs":                "connectionUrl instanceUid monitoring|",
	"pgadmin":               "connectionUrl instanceUid monitoring|",
	"postgres":              "backups databases externalMaster instanceUid internalMaster internalSlave monitoring users|",
	"rabbitmq":              "externalConnect instanceUid internalConnect monitoring|adminPass adminUser",
	"redis":                 "instanceUid internalConnect monitoring|adminPass",
	"s3":                    "instanceUid isTrial monitoring sub_users urlConnect|users",
	"superset":              "connectionUrl instanceUid monitoring|",
	"template":              "connectionUrl instanceUid monitoring|",
	"valo_tenant":           "isDemo urlConnect|",
	"vc_org":                "users|",
	"vc_vdc_group":          "vdcs|",
	"vc_vm_v3":              "externalIp instanceUid internalIp monitoring|",
	"vcexternalip":          "externalIp instanceUid|",
	"zones_v2":              "dnsServers zoneSerial zoneSoaServer|",
}

func TestEveryServiceLivesItsLifeOverHTTP(t *testing.T) {
	services := builtIn(t)
	equal(t, "services", len(services), 36)
	for _, service := range services {
		t.Run(service.Name, func(t *testing.T) {
			c := start(t, sandbox.Options{})
			values := c.needs(service.Name)
			uid := c.placeholder(service.ID, "one")
			c.run(uid, "create", values).succeeded()

			shown := c.instance(uid).is("explainedStatus", "running", "isCreated", "true")
			out, _ := shown.value("state.out").(map[string]any)
			var fields []string
			for _, field := range shown.list("state.vault.fields") {
				fields = append(fields, asText(field))
				c.get("/instances/"+uid+"/vault/"+asText(field)).want(200, `{"value":"`)
			}
			if got := strings.Join(slices.Sorted(maps.Keys(out)), " ") + "|" + strings.Join(fields, " "); got != "|" || published[service.Name] != "" {
				equal(t, "outputs and secrets", got, published[service.Name])
			}

			if modify := service.Operation("modify"); modify != nil {
				before, same := c.truth(uid), params{}
				for _, p := range modify.Params {
					if live, set := before.Params[p.Code]; set {
						same[p.Code] = live
					}
				}
				c.run(uid, "modify", same).succeeded()
				for code := range same {
					if after := c.truth(uid).Param(code); code != "mtlsConfiguration" {
						equal(t, code, after, before.Param(code))
					}
				}
			}
			for _, step := range [][2]string{{"suspend", "suspended"}, {"resume", "running"}, {"suspend", "suspended"}, {"delete", "deleted"}} {
				if service.Operation(step[0]) != nil {
					c.run(uid, step[0], nil).succeeded()
					c.instance(uid).is("explainedStatus", step[1])
				}
			}
		})
	}
}

func TestACreateTakesAnEmptyTextForWhatIsOptional(t *testing.T) {
	for _, service := range builtIn(t) {
		t.Run(service.Name, func(t *testing.T) {
			c := start(t, sandbox.Options{})
			values := c.needs(service.Name)
			for _, p := range service.Operation("create").Params {
				isText := p.DataType == "" || p.DataType == "string" || p.DataType == "uuid" || strings.HasPrefix(p.DataType, "integer")
				if _, given := values[p.Code]; !given && isText && !p.Required && p.Default == "" && !p.VolatileDefault {
					values[p.Code] = ""
				}
			}
			c.run(c.placeholder(service.ID, "one"), "create", values).succeeded()
		})
	}
}
