package catalog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// values reads pairs such as "a=1 | b=2".
func values(pairs string) Values {
	read := Values{}
	for pair := range strings.SplitSeq(pairs, " | ") {
		if path, text, found := strings.Cut(pair, "="); found {
			read[path] = text
		}
	}
	return read
}

// change is a row of a table. Before is "" for a new object, and After holds only what differs from it.
type change struct {
	of, before, after string
	// around is the parent, every referent and the one sibling of every kind.
	around string
	// want starts the one finding, after a "?" if it is doubtful.
	want string
}

func (c change) resourceType(t *testing.T) *ResourceType {
	if service, operation, found := strings.Cut(c.of, " "); found {
		return loaded(t).Service(service).OperationType(loaded(t).Service(service).Operation(operation))
	}
	return loaded(t).ResourceType(c.of)
}

func (c change) scene() Scene {
	s := Scene{After: joinMaps(values(c.after), values(c.before)), Given: map[string]bool{}, Settled: true}
	for path := range values(c.after) {
		s.Given[path] = true
	}
	if c.before != "" {
		s.Before = values(c.before)
	}
	if c.around != "" {
		s.Parent = values(c.around)
		s.Referent = func(string) (Values, bool) { return s.Parent, true }
		s.Siblings = func(string) ([]Values, bool) { return []Values{s.Parent}, true }
	}
	return s
}

// findings is all that validate and plan would say of a scene.
func findings(of *ResourceType, s Scene) (found []string) {
	mark := map[bool]string{true: "?"}
	for _, path := range sortedKeys(s.Given) {
		if problem := of.Params.Find(path).Check(s.After[path]); problem != nil {
			found = append(found, mark[problem.Doubtful]+of.Params.Label(path)+" "+problem.Reason)
		}
	}
	for _, violation := range of.Violations(s) {
		found = append(found, mark[violation.Doubtful]+violation.Text)
	}
	return found
}

const (
	closed  = "accessConfiguration.accessIpListAPI=[] | accessConfiguration.accessIpListIngress=[] | "
	group   = `{"group_name":"main","sizing_policy":"a"`
	onEdge  = closed + "startupConfiguration.nsxtUid=edge"
	realm   = "startupConfiguration.resourceRealm="
	noTLS   = "postgresConfiguration.sslRequired=false"
	release = "appConfiguration.version="
	allowed = "accessConfiguration.masterAccessList="
)

var changes = []change{
	{of: "redis", after: allowed + `["192.0.2.7", "10.0.0.5/8", "2001:db8::/32"]`},
	{of: "redis", after: allowed + `["192.0.2.7", "192.0.2.300/33"]`, want: "access_configuration.master_access_list must list only addresses"},
	{of: "redis", after: allowed + `["planted.example.com"]`, want: "access_configuration.master_access_list must list only"},
	{of: "redis", after: allowed + `["192.0.2.1-192.0.2.9"]`, want: "?access_configuration.master_access_list lists a range"},
	{of: "vc_vm_v3", after: `accessIpList=["192.0.2.300"]`, want: "access_ip_list must list only"},

	{of: "postgres_user", after: "username=Standby", want: "username is a name that the cluster reserves"},
	{of: "postgres_user", after: "username=administrator"},
	{of: "mariadb_user", after: "username=root", want: "username is a name that the server reserves"},
	{of: "mariadb_user", after: "username=1planted", want: "username must match the pattern"},
	{of: "mariadb_database", after: "dbName=sys", want: "db_name is a name that the server reserves"},
	{of: "postgres_database", after: "dbOwner=planted", around: "username=app", want: "db_owner names no user"},
	{of: "postgres_database", after: "dbOwner=app", around: "username=app"},
	{of: "postgres_database", after: "dbOwner=unseen"},
	{of: "mariadb_user", after: `dbName=[{"dbname":"shop"},{"dbname":"planted"}]`, around: "dbName=shop", want: "db_name (item 2) has a key dbname that names no database"},
	{of: "clickhouse_user", after: `dbName=[{"dbName":"planted"}]`, around: "dbName=shop", want: "db_name (item 1) has a key db_name that names no"},

	{of: "postgres", after: noTLS},
	{of: "postgres", after: noTLS + " | mtlsConfiguration.type=auto", want: "postgres_configuration.ssl_required must be true"},
	{of: "postgres", before: noTLS, after: "mtlsConfiguration.type=manual", want: "?postgres_configuration.ssl_required is off"},
	{of: "postgres", before: noTLS + " | mtlsConfiguration.type=auto", after: "clusterConfiguration.cpu=900"},
	{of: "postgres", before: "clusterConfiguration.cpu=500", after: "mtlsConfiguration.type=auto"},
	{of: "postgres recovery", after: "mtlsConfiguration.type=auto", around: noTLS, want: "postgres_configuration.ssl_required must be true"},
	{of: "postgres", after: "mtlsConfiguration.durationCA=100", want: "mtls_configuration.duration_server exceeds duration_ca"},
	{of: "postgres", after: "mtlsConfiguration.durationCA=43800"},
	{of: "postgres", after: "backupConfiguration.s3Uid=" + NilUUID, want: "backup_configuration.s3_uid names no S3"},
	{of: "postgres", after: "accessConfiguration.slaveIpSpace=planted", want: "?access_configuration.slave_ip_space has no effect"},
	{of: "postgres", after: "accessConfiguration.slaveIpSpace=internet | clusterConfiguration.replicas=3"},
	{of: "postgres", after: "backupConfiguration.schedule=0 25 * * *", want: "?backup_configuration.schedule should be a cron"},
	{of: "postgres", after: "backupConfiguration.schedule=0 0 0 * * *", want: "?backup_configuration.schedule should be a cron"},
	{of: "postgres", after: "backupConfiguration.schedule=*/90 0,23 1-31 JAN 7"},
	{of: "postgres", after: "backupConfiguration.schedule=@daily"},
	{of: "postgres", after: "clusterConfiguration.disk=200"},
	{of: "postgres", after: "clusterConfiguration.disk=200 | autoscaleConfiguration.enabled=true", want: "?autoscale_configuration.quota is below"},
	{of: "postgres recovery", after: "startupConfiguration.recoveryPoint=planted", around: "backupName=a", want: "?startup_configuration.recovery_point names no backup"},
	{of: "postgres recovery", after: "startupConfiguration.recoveryPoint=a", around: "backupName=a"},
	{of: "mongodb_rollback", after: "backupName=planted", around: "backupName=a", want: "?backup_name names no backup"},
	{of: "mariadb", after: "clusterConfiguration.disk=101", want: "autoscale_configuration.quota is below"},
	{of: "mariadb modify", after: "clusterConfiguration.disk=101", around: "autoscaleConfiguration.quota=100", want: "autoscale_configuration.quota is below"},
	{of: "mongodb", before: "clusterConfiguration.replicas=3", after: "clusterConfiguration.replicas=1", want: "?cluster_configuration.replicas goes down"},
	{of: "mongodb", before: "clusterConfiguration.replicas=3", after: "clusterConfiguration.replicas=5"},
	{of: "clickhouse", after: "clusterConfiguration.replicas=3", want: "?clickhouse_keeper_configuration.replicas deploys no Keeper"},
	{of: "clickhouse", after: `clickhouseFilesConfiguration=[{"path":"a.xml","xml_config":"<a> planted</a>"}]`, want: "clickhouse_files_configuration (item 1) has a key xml_config that must have no spaces"},
	{of: "clickhouse", after: `clickhouseFilesConfiguration=[{"path":"a.xml"},{"path":"a.xml"}]`, want: "?clickhouse_files_configuration (item 2) has a key path that repeats"},

	{of: "kafka_topic", after: "nameTopic=a | partitions=1 | replicas=3", around: "clusterConfiguration.replicas=1", want: "replicas exceeds the number of brokers"},
	{of: "kafka_topic", after: "nameTopic=a | partitions=900 | replicas=3", around: "clusterConfiguration.replicas=3"},
	{of: "kafka_topic", after: "nameTopic=a | partitions=41 | replicas=1", around: "clusterConfiguration.replicas=1 | nameTopic=b | partitions=60", want: "partitions takes the cluster above"},
	{of: "kafka_topic", before: "nameTopic=b | replicas=1", after: "partitions=100", around: "clusterConfiguration.replicas=1 | nameTopic=b | partitions=60"},
	{of: "kafka_user", after: "nameTopic=planted-*", want: "name_topic must be one exact name"},
	{of: "kafka_user", after: "nameTopic=*"},
	{of: "llm_ai_secrets", after: "teamName=a | rpmLimit=61", around: "teamName=a | rpmLimit=60", want: "rpm_limit exceeds that of the team"},
	{of: "llm_ai_secrets", after: "teamName=a", around: "teamName=a | tpmLimit=10", want: "tpm_limit exceeds that of the team"},
	{of: "llm_ai_secrets", after: "teamName=planted", around: "teamName=a | rpmLimit=1", want: "team_name names no team"},
	{of: "llm_ai_secrets", after: "teamName=main", around: "teamName=a"},
	{of: "llm_ai_secrets", after: "teamName=main | keyName=planted", around: "teamName=a | keyName=planted", want: "key_name is that of another team's key"},
	{of: "llm_ai_secrets", after: "teamName=a | keyName=k", around: "teamName=a | keyName=k"},
	{of: "k8s_openbao_secrets", after: "secretData={ }", want: "secret_data must have at least one"},
	{of: "k8s_openbao_secrets", after: "kvName=planted", around: "kvName=apps", want: "kv_name names no engine"},
	{of: "k8s_openbao_policy", after: `policySettings=[{"path":"a","capabilities":["read","planted"]}]`, want: "?policy_settings (item 1) has a key capabilities that should"},

	{of: "flask", after: "appConfiguration.gitPath=git@planted:app.git", want: "app_configuration.git_path must be an https URL"},
	{of: "harbor", after: "domain=a", want: "s3_uid must name an S3 account"},
	{of: "harbor", after: "pvType=local"},
	{of: "s3bucket", after: "maxSize=0", want: "?max_size may mean"},
	{of: "nextcloud", after: "startupConfiguration.psqlUid=db", around: "postgresConfiguration.sslRequired=true", want: "startup_configuration.psql_uid names a PostgreSQL that requires TLS"},
	{of: "nextcloud", after: realm + "k8s-4-ext-nubes-ru | startupConfiguration.psqlUid=db", around: realm + "planted", want: "startup_configuration.psql_uid names a PostgreSQL in another realm"},
	{of: "nextcloud", after: realm + "k8s-4-ext-nubes-ru | startupConfiguration.psqlUid=db", around: noTLS + " | " + realm + "k8s-4-ext-nubes-ru"},
	{of: "nextcloud", after: realm + "k8s-4-ext-nubes-ru | startupConfiguration.redisUid=cache", around: realm + "planted", want: "startup_configuration.redis_uid names a Redis in another"},
	{of: "nextcloud", before: release + "33.0.3", after: release + "33.0.4"},
	{of: "nextcloud", before: release + "33.0.2", after: release + "33.0.4", want: "app_configuration.version may only rise"},
	{of: "nextcloud", before: release + "32.0.0", after: release + "33.0.4", want: "app_configuration.version may only rise"},
	{of: "nextcloud", before: release + "33.0.5", after: release + "33.0.4", want: "app_configuration.version may only rise"},
	{of: "nextcloud recovery", around: "accessConfiguration.domain=planted", want: "access_configuration.domain must differ"},
	{of: "nextcloud recovery", after: release + "33.0.4", around: release + "34.0.0 | startupConfiguration.psqlUid=db", want: "startup_configuration.psql_uid must name another"},

	{of: "k8s_sthutrval_cluster", after: "accessConfiguration.accessIpListIngress=[]", want: "?access_configuration.access_ip_list_api is not set"},
	{of: "vc_mgmt_sthutrval_cluster", after: "accessConfiguration.accessIpListAPI=[]", want: "?access_configuration.access_ip_list_ingress is not set"},
	{of: "k8s_sthutrval_cluster", before: closed + "accessConfiguration.needExternalAddressAPI=true", after: "controlPlaneConfiguration.count=3"},
	{of: "k8s_sthutrval_cluster", after: onEdge, around: "needEnableAVI=true | virtualServicesCount=3 | ipSpaceName=internet"},
	{of: "k8s_sthutrval_cluster", after: onEdge, around: "needEnableAVI=false", want: "startup_configuration.nsxt_uid names an Edge without a load"},
	{of: "k8s_sthutrval_cluster", after: onEdge, around: "virtualServicesCount=2", want: "startup_configuration.nsxt_uid names an Edge with too few"},
	{of: "k8s_sthutrval_cluster", after: onEdge, around: "ipSpaceName=no-needed", want: "startup_configuration.nsxt_uid names an Edge without SNAT"},
	{of: "k8s_sthutrval_cluster", after: closed + "controlPlaneConfiguration.sizingDisk=49", want: "control_plane_configuration.sizing_disk must be at least 50"},
	{of: "k8s_sthutrval_cluster", after: closed + "workerConfiguration=[{}]", want: "worker_configuration must list at least one"},
	{of: "k8s_sthutrval_cluster", after: closed + "workerConfiguration=[" + group + "}," + group + "}]", want: "worker_configuration (item 2) has a key group_name that repeats"},
	{of: "k8s_sthutrval_cluster", after: closed + "workerConfiguration=[" + group + `,"autoscale_min":4}]`},
	{of: "k8s_sthutrval_cluster", after: closed + "workerConfiguration=[" + group + `,"autoscale_min":4,"autoscale":true}]`, want: "worker_configuration (item 1) has a key autoscale_max that is below"},
	{of: "vc_mgmt_sthutrval_cluster", after: closed + "startupConfiguration.clusterName=planted-and-too-long", want: "startup_configuration.cluster_name must match"},
	{of: "vc_org_user", after: "admins=[]", want: "admins must list at least one"},
	{of: "vc_org_user", after: `admins=[{"email":"planted"}]`, want: "?admins (item 1) has a key email that should"},
	{of: "vc_org", after: `vIPConfigure=[{"name":"a","count":1}]`, want: "v_ip_configure cannot be set before"},
	{of: "vc_org_ip_allocation", after: `vIPConfigure=[{"name":"a","count":1}]`},
	{of: "vc_org_ip_allocation", after: `vIPConfigure=[{"name":"a","count":1},{"name":"a","count":2}]`, want: "?vip_configure (item 2) has a key name that repeats"},
	{of: "vc_vdc", after: `storageConfig=[{"name":"SSD"},{"name":"SSD"}]`, want: "?storage_config (item 2) has a key name that repeats"},
	{of: "vc_vdc_group_vdc", after: "vdcUid=planted", around: "vdcUid=planted", want: "vdc_uid names the primary member"},
	{of: "vc_vdc_group_vdc", after: "vdcUid=b", around: "vdcUid=a"},
	{of: "vc_vm_v3", after: "accessIpList=[]", want: "access_ip_list must match"},
	{of: "vc_nsxt", after: "vdcGroupUid=group", want: "vdc_uid must be set"},
	{of: "vc_nsxt", after: "vdcType=vdcGroup | vdcUid=vdc", want: "vdc_group_uid must be set"},
	{of: "vc_nsxt", after: "vdcUid=vdc | routedNetConfiguration.ipAddrPool=10.0.0.0/16", want: "routed_net_configuration.ip_addr_pool must match"},
	{of: "vc_vm_v3", after: "ipSpaceName=no-needed | userPublicKey=ssh-ed25519 AAAA\n"},
	{of: "vc_vm_v3", before: `ipSpaceName=no-needed | accessIpList=["0.0.0.0/0"]`, after: "ipSpaceName=internet", want: "?access_ip_list is not set"},
	{of: "vc_vm_v3", after: `ipSpaceName=internet | accessIpList=["0.0.0.0/0"]`},
	{of: "vc_vm_v3", after: "userPublicKey=~/.ssh/planted.pub", want: "?user_public_key should be a public key"},
	{of: "vc_vm_v3", after: "cloudInit=#cloud-config\nwrite_files: [planted]", want: "?cloud_init has write_files"},
	{of: "vc_vm_v3", after: `accessPortList=[{"port":65536}]`, want: "?access_port_list (item 1) has a key port that should"},
	{of: "vcexternalip", after: "internalPortAccess=all | internalAddrAccess=planted", want: "?internal_addr_access should be"},
	{of: "vcexternalip", after: "internalPortAccess=80,443", want: "?internal_port_access should be"},

	{of: "zones_v2", after: "zoneKind=SLAVE", want: "zone_masters_for_slave must list"},
	{of: "zones_v2", after: "zoneKind=SLAVE | zoneMastersForSlave=192.0.2.1,192.0.2.2", want: "?zone_masters_for_slave should be addresses"},
	{of: "zones_v2", before: "zoneKind=SLAVE", after: `records=[{"recordName":"a","recordType":"TXT","recordInput":"a"}]`, want: "records cannot be set in a SLAVE"},
	{of: "zones_v2", after: `records=[{"record_name":"a","record_type":"CNAME","record_input":"planted.example.com"}]`, want: "records (item 1) has a key record_input that must end in a dot"},
	{of: "zones_v2_record", after: `recordInput=[{"record":"192.0.2.1"},{"record":"planted"}]`, want: "record_input (item 2) has a key record that must be an IPv4"},
	{of: "zones_v2_record", after: "recordInput=[]", want: "record_input must list at least one"},
	{of: "zones_v2_record", after: `recordInput=[{"record":"192.0.2.1"}]`, around: "zoneKind=SLAVE", want: "record_input cannot be written to a SLAVE"},
	{of: "dnsrecord", after: "recordType=AAAA | recordInput=192.0.2.1", want: "record_input must be an IPv6"},
	{of: "dnsrecord", after: "recordType=MX | recordInput=10 planted.example.com", want: "?record_input should end in a dot"},
	{of: "dnsrecord", after: "recordType=CNAME | recordInput=www.example.com."},
	{of: "dnsrecord", after: "recordName=planted.example.com.", want: "?record_name ends in a dot"},
}

func TestRules(t *testing.T) {
	var all strings.Builder
	for _, row := range changes {
		found := findings(row.resourceType(t), row.scene())
		got := strings.Join(found, "\n")
		if len(found) > 1 || !strings.HasPrefix(got, row.want) || (got == "") != (row.want == "") || strings.Contains(got, "planted") {
			t.Errorf("%+v: got %q", row, found)
		}
		all.WriteString(got)
	}

	backup := loaded(t).ResourceType("nextcloud_backup").Violations(Scene{
		After: Values{"startupConfiguration": `{"veleroUid":"backups"}`}, Parent: values(realm + "a"),
		Referent: func(path string) (Values, bool) { return values(realm + "b"), path == "startupConfiguration.veleroUid" },
	})
	fmt.Fprint(&all, backup)

	names := []string{"write_files"}
	var rules []Rule
	for _, of := range loaded(t).ResourceTypes() {
		names = append(names, TypePrefix+of.Name)
		for _, param := range of.Params {
			for _, subject := range param.subjects() {
				names, rules = append(names, subject.Name), append(rules, subject.Checks...)
			}
		}
	}
	for _, rule := range rules {
		if !strings.Contains(all.String(), rule.Text) {
			t.Errorf("no row breaks the rule %q", rule.Text)
		}
		for _, name := range regexp.MustCompile(`\w+_\w+`).FindAllString(rule.Text, -1) {
			if !slices.Contains(names, name) {
				t.Errorf("%q speaks of %s, which is no attribute or type", rule.Text, name)
			}
		}
	}
}

func TestRuleWithAnUnknownValueIsSkipped(t *testing.T) {
	for _, row := range changes {
		of, s := row.resourceType(t), row.scene()
		s.Unknown = map[string]bool{}
		for _, leaf := range of.Params.Leaves() {
			s.Unknown[leaf.Path] = true
		}
		if found := slices.DeleteFunc(of.Violations(s), func(v Violation) bool { return strings.Contains(v.Text, "to a SLAVE") }); len(found) > 0 {
			t.Errorf("%+v: got %v", row, found)
		}
	}
}

func TestWhatAnObjectAlreadyHasBreaksNoRuleAndCostsNoRequest(t *testing.T) {
	for _, row := range changes {
		s := row.scene()
		s.Before = joinMaps(s.After, s.Parent)
		s.Referent = func(string) (Values, bool) { t.Errorf("%+v reads a referent", row); return nil, false }
		s.Siblings = func(string) ([]Values, bool) { t.Errorf("%+v reads siblings", row); return nil, false }
		if found := row.resourceType(t).Violations(s); len(found) > 0 {
			t.Errorf("%+v: got %v", row, found)
		}
	}
}

func TestNeighboursThatTheApplyMayChangeProveNothing(t *testing.T) {
	topic := change{of: "kafka_topic", after: "partitions=1 | replicas=3", around: "clusterConfiguration.replicas=1"}.scene()
	owner := change{of: "postgres_database", after: "dbOwner=new", around: "username=app"}.scene()
	topic.Settled, owner.Settled = false, false
	same(t, "the topic", loaded(t).ResourceType("kafka_topic").Violations(topic), []Violation{{"replicas",
		"replicas exceeds the number of brokers; lower it, or raise the cluster's cluster_configuration.replicas. " +
			"The apply fails unless it changes the other resource first.", true}})
	same(t, "the database", loaded(t).ResourceType("postgres_database").Violations(owner), nil)
}

func TestStepsOfAVersion(t *testing.T) {
	for to, refused := range map[string]bool{"33.1.5": false, "33.2.0": false, "34.0.0": false, "34": false, "33.2.1": true, "35.0.0": true, "latest": false} {
		found := loaded(t).ResourceType("nextcloud").Violations(Scene{Before: values(release + "33.1.4"), After: values(release + to)})
		same(t, to, len(found) > 0, refused)
	}
}

func TestDefaultThatAlwaysFailsIsNoDefault(t *testing.T) {
	for _, address := range []string{
		"postgres backupConfiguration.s3Uid", "k8s_sthutrval_cluster controlPlaneConfiguration.sizingPolicy",
		"k8s_sthutrval_cluster workerConfiguration", "zones_v2_record recordInput", "vc_org_user admins",
	} {
		param := at(t, loaded(t), address)
		same(t, address, []any{param.Default, param.NeededAtCreate(), param.Required}, []any{"", true, false})
	}
}

func TestNormalize(t *testing.T) {
	records := at(t, loaded(t), "zones_v2 records")
	for text, want := range map[string]string{
		`[{"record_ttl": 60, "record_name": "record_type", "other_key": 1.50}]`: `[{"other_key":1.50,"recordName":"record_type","recordTTL":60}]`,
		`[{"record_ttl": null, "recordTTL": 60}]`:                               `[{"recordTTL":60}]`,
		`[{"record_ttl": 30, "recordTTL": 60}]`:                                 "",
		`[ {"recordName": "record_name"} ]`:                                     "",
		`[{"record_name"`:                                                       "",
	} {
		if want == "" {
			want = text
		}
		same(t, text, records.Normalize(text), want)
	}
	same(t, "free text", at(t, loaded(t), "http jsonEnv").Normalize(`{"json_env": 1}`), `{"json_env": 1}`)
}
