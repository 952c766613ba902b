package sandbox_test

import (
	"html"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
)

// A breach is an operation that a rule of the platform refuses.
type breach struct {
	operation string
	values    params
	// after prepares the cloud, and may add values.
	after func(c *cloud, values params)
}

func group(code string, members params) params { return params{code: members} }

// ran runs an operation on the first instance of a service, unchecked.
func ran(service, operation string, values params) func(*cloud, params) {
	return func(c *cloud, _ params) { c.must(c.Force(c.one(service), operation, values)) }
}

func both(first, second func(*cloud, params)) func(*cloud, params) {
	return func(c *cloud, values params) { first(c, values); second(c, values) }
}

func made(service string) func(*cloud, params) { return func(c *cloud, _ params) { c.one(service) } }

func backupWith(realm string) func(*cloud, params) {
	return func(c *cloud, values params) {
		c.must(c.SetStatus(c.one("nextcloud"), sandbox.Suspended))
		velero := c.console("k8s_velero", c.needs("k8s_velero"))
		if realm != "" {
			c.must(c.SetParams(velero, group("startupConfiguration", params{"resourceRealm": realm})))
		}
		values["startupConfiguration"] = params{"veleroUid": velero}
	}
}

func firstBackup(c *cloud, _ params) {
	values := params{}
	backupWith("")(c, values)
	c.must(c.Run(c.one("nextcloud"), "create_backup", values))
}

func recovery(fromBackup bool) func(*cloud, params) {
	return func(c *cloud, values params) {
		firstBackup(c, values)
		c.must(c.SetStatus(c.one("nextcloud"), sandbox.Running))
		old := c.truth(c.one("nextcloud"))
		startup := params{"psqlUid": c.one("postgres"), "redisUid": c.one("redis"), "veleroUid": c.one("k8s_velero"), "recoveryPoint": "none"}
		if fromBackup {
			startup["recoveryPoint"] = old.Subresources["backup"][0]["backupName"]
		}
		values["startupConfiguration"] = startup
		values["clusterConfiguration"] = old.Params["clusterConfiguration"]
		values["accessConfiguration"] = params{"domain": old.Param("accessConfiguration.domain")}
		values["appConfiguration"] = old.Params["appConfiguration"]
	}
}

const (
	cluster    = "k8s_sthutrval_cluster"
	management = "vc_mgmt_sthutrval_cluster"
)

var (
	smallDisk  = group("clusterConfiguration", params{"disk": 1})
	plainGit   = group("appConfiguration", params{"gitPath": "http://git.example.test/app"})
	worker     = params{"groupName": "same", "sizingPolicy": "4x8"}
	twoGroups  = params{"workerConfiguration": []params{worker, worker}}
	upsideDown = params{"workerConfiguration": []params{{"sizingPolicy": "4x8", "autoscale": true, "autoscaleMin": 10, "autoscaleMax": 9}}}
	addresses  = params{"vIPConfigure": []params{{"name": "internet", "count": 1}}}
	topic      = ran("kafka", "create_topic", params{"nameTopic": "jobs", "partitions": 10, "replicas": 1})
	owner      = both(ran("postgres", "create_user", params{"username": "app"}), ran("postgres", "create_database", params{"dbName": "db", "dbOwner": "app"}))
	kv         = ran("k8s_openbao", "create_kv", params{"kvName": "kv"})
	team       = ran("llm_ai", "create_team", params{"teamName": "team", "rpmLimit": 10, "tpmLimit": 10})
)

func apiKey(team string, limit int) params {
	return params{"keyName": "key", "teamName": team, "models": `["gpt-oss-20b"]`, "rpmLimit": limit, "tpmLimit": limit}
}

func mariaUser(name string) params {
	return params{"username": name, "dbName": []params{{"dbname": "shop"}}}
}

// breaches has one for each rule, by its service and name.
var breaches = map[string]breach{
	"clickhouse no_database":    {operation: "create_user", values: params{"username": "app", "dbName": []params{{"dbName": "none"}}}},
	"clickhouse whitespace":     {operation: "create", values: params{"clickhouseFilesConfiguration": []params{{"xmlConfig": "<a> </a>"}}}},
	"dnsrecord bad_value":       {operation: "modify", values: params{"recordInput": "::1"}},
	"flask plain_git":           {operation: "modify", values: plainGit},
	"lucee plain_git":           {operation: "modify", values: plainGit},
	"nodejs plain_git":          {operation: "create", values: plainGit},
	"harbor no_s3":              {operation: "create", values: params{"s3Uid": nil, "pvType": "s3"}},
	"harbor no_disk":            {operation: "create", values: params{"pvType": "local"}},
	"k8s_openbao empty_secret":  {operation: "create_secrets", values: params{"kvName": "kv"}, after: kv},
	"k8s_openbao no_version":    {operation: "recovery_secrets", values: params{"kvName": "kv", "secretPath": "a", "secretVersion": 2}, after: both(kv, ran("k8s_openbao", "create_secrets", params{"kvName": "kv", "secretPath": "a"}))},
	cluster + " no_balancer":    {operation: "create", after: ran("vc_nsxt", "modify", params{"virtualServicesCount": 2})},
	cluster + " few_addresses":  {operation: "create", after: ran("vc_org", "modify", addresses)},
	cluster + " no_snat":        {operation: "create", after: ran("vc_nsxt", "modify", params{"ipSpaceName": "no-needed"})},
	cluster + " second":         {operation: "create", after: made(cluster)},
	cluster + " small":          {operation: "modify", values: group("controlPlaneConfiguration", params{"sizingDisk": 49})},
	cluster + " same_group":     {operation: "create", values: twoGroups},
	cluster + " autoscale":      {operation: "create", values: upsideDown},
	management + " same_group":  {operation: "create", values: twoGroups},
	management + " autoscale":   {operation: "create", values: upsideDown},
	"kafka fewer_partitions":    {operation: "modify_topic", values: params{"nameTopic": "jobs", "partitions": 9, "replicas": 1}, after: topic},
	"kafka replicas":            {operation: "create_topic", values: params{"nameTopic": "jobs", "partitions": 1, "replicas": 4}},
	"kafka partitions":          {operation: "create_topic", values: params{"nameTopic": "jobs", "partitions": 1, "replicas": 1}, after: ran("kafka", "create_topic", params{"nameTopic": "big", "partitions": 300})},
	"kafka mask":                {operation: "create_user", values: params{"username": "app", "nameTopic": "jobs*"}},
	"llm_ai second":             {operation: "create", after: made("llm_ai")},
	"llm_ai model":              {operation: "create_team", values: params{"teamName": "team", "models": `["other"]`, "rpmLimit": 1, "tpmLimit": 1}},
	"llm_ai no_team":            {operation: "create_secrets", values: apiKey("none", 1)},
	"llm_ai limits":             {operation: "create_secrets", values: apiKey("team", 11), after: team},
	"llm_ai move":               {operation: "update_secrets", values: apiKey("team", 1), after: both(team, ran("llm_ai", "create_secrets", apiKey("main", 1)))},
	"mariadb shrink":            {operation: "modify", values: smallDisk},
	"mariadb downgrade":         {operation: "modify", values: group("mariadbConfiguration", params{"version": "8.4.0"})},
	"mariadb quota":             {operation: "modify", values: group("autoscaleConfiguration", params{"quota": 1})},
	"mariadb reserved_database": {operation: "create_database", values: params{"dbName": "mysql"}},
	"mariadb reserved_user":     {operation: "create_user", values: mariaUser("root")},
	"mariadb no_database":       {operation: "create_user", values: mariaUser("app")},
	"mariadb granted":           {operation: "delete_database", values: params{"dbName": "shop"}, after: both(ran("mariadb", "create_database", params{"dbName": "shop"}), ran("mariadb", "create_user", mariaUser("app")))},
	"mongodb shrink":            {operation: "modify", values: smallDisk},
	"mongodb no_backup":         {operation: "rollback", values: params{"backupName": "none"}},
	"nextcloud other_realm": {operation: "create", after: func(c *cloud, _ params) {
		c.must(c.SetParams(c.one("redis"), group("startupConfiguration", params{"resourceRealm": "far"})))
	}},
	"nextcloud ssl":           {operation: "create", after: ran("postgres", "modify", group("postgresConfiguration", params{"sslRequired": true}))},
	"nextcloud used_postgres": {operation: "create", after: made("nextcloud")},
	"nextcloud shrink":        {operation: "modify", values: group("clusterConfiguration", params{"disk": 99}), after: ran("nextcloud", "modify", group("clusterConfiguration", params{"disk": 100}))},
	"nextcloud leap":          {operation: "modify", values: group("appConfiguration", params{"version": "33.0.4"}), after: ran("nextcloud", "modify", group("appConfiguration", params{"version": "33.0.2"}))},
	"nextcloud velero_realm":  {operation: "create_backup", after: backupWith("far")},
	"nextcloud other_velero":  {operation: "create_backup", after: both(firstBackup, backupWith(""))},
	"nextcloud no_backup":     {operation: "recovery", after: recovery(false)},
	"nextcloud same_domain":   {operation: "recovery", after: recovery(true)},
	"postgres no_backup": {operation: "recovery", values: group("startupConfiguration", params{"recoveryPoint": "none"}), after: func(c *cloud, values params) {
		c.must(c.Run(c.one("postgres"), "create_backup", nil))
		values["backupConfiguration"] = params{"s3Uid": c.one("s3")}
	}},
	"postgres no_s3":            {operation: "create", values: group("backupConfiguration", params{})},
	"postgres mtls_without_ssl": {operation: "modify", values: group("mtlsConfiguration", params{"type": "auto"})},
	"postgres lifetimes":        {operation: "modify", values: group("mtlsConfiguration", params{"durationCA": 9, "durationServer": 10})},
	"postgres reserved_user":    {operation: "create_user", values: params{"username": "Admin", "role": "app_user"}},
	"postgres no_owner":         {operation: "create_database", values: params{"dbName": "db", "dbOwner": "none"}},
	"postgres owner":            {operation: "delete_user", values: params{"username": "app"}, after: owner},
	"rabbitmq shrink":           {operation: "modify", values: smallDisk},
	"rabbitmq suspend":          {operation: "suspend"},
	"vapp locked":               {operation: "create", after: ran("vc_vdc", "suspend", nil)},
	"vc_nsxt no_parent":         {operation: "create", values: params{"vdcType": "vdcGroup"}},
	"vc_nsxt locked":            {operation: "create", after: ran("vc_vdc", "suspend", nil)},
	"vc_nsxt no_count":          {operation: "create", values: params{"virtualServicesCount": nil}},
	"vc_nsxt pool":              {operation: "modify", values: group("routedNetConfiguration", params{"ipAddrPool": "10.1.1.0/24"})},
	"vc_nsxt no_address":        {operation: "modify", values: params{"ipSpaceName": "internet"}},
	"vc_org no_edge":            {operation: "modify", values: addresses},
	"vc_org bound":              {operation: "modify", values: params{"vIPConfigure": []params{{"name": "internet", "count": 0}}}, after: made(cluster)},
	"vc_vdc locked":             {operation: "create", after: ran("vc_org", "suspend", nil)},
	"vc_vdc_group primary":      {operation: "remove_vdc", values: params{"vdcName": "vc_vdc-1"}},
	"vc_vdc_group other_organization": {operation: "add_vdc", after: func(c *cloud, values params) {
		values["vdcUid"] = c.console("vc_vdc", overlaid(c.needs("vc_vdc"), params{"organizationUid": c.console("vc_org", nil)}))
	}},
	"vcexternalip no_network": {operation: "create", after: func(c *cloud, _ params) { c.must(c.SetStatus(c.one("vapp"), sandbox.Deleted)) }},
	"zones_v2 no_masters":     {operation: "create", values: params{"zoneKind": "SLAVE"}},
	"zones_v2 slave":          {operation: "create_record", values: record("A", "192.0.2.1"), after: func(c *cloud, _ params) { c.must(c.SetParams(c.one("zones_v2"), params{"zoneKind": "SLAVE"})) }},
	"zones_v2 no_record":      {operation: "delete_record", values: params{"recordName": "www"}},
	"zones_v2 no_value":       {operation: "create_record", values: params{"recordName": "www", "recordInput": "[]"}},
	"zones_v2 bad_value":      {operation: "create_record", values: record("AAAA", "192.0.2.1")},
	"zones_v2 bad_set":        {operation: "modify", values: params{"records": []params{{"recordName": "www", "recordType": "A", "recordInput": "x", "recordTTL": 60}}}},
}

func overlaid(base, top params) params {
	maps.Copy(base, top)
	return base
}

// rules reads the message of each rule from the platform's files.
func rules(t *testing.T) map[string]string {
	files, _ := filepath.Glob("platform/*.hcl")
	messages, service := map[string]string{}, ""
	for _, file := range files {
		for _, match := range regexp.MustCompile(`(?ms)^service "(\w+)"|^  refuse "(\w+)".*?because = "(.*?)"$`).FindAllStringSubmatch(read(t, file), -1) {
			if match[1] != "" {
				service = match[1]
			} else {
				messages[service+" "+match[2]] = match[3]
			}
		}
	}
	return messages
}

// A rule that cannot be evaluated does not apply, so only a breach shows that it is written right.
func TestEveryRuleRefusesItsBreach(t *testing.T) {
	messages, ids := rules(t), map[string]int{}
	for _, service := range builtIn(t) {
		ids[service.Name] = service.ID
	}
	equal(t, "rules with a breach", strings.Join(slices.Sorted(maps.Keys(breaches)), ", "), strings.Join(slices.Sorted(maps.Keys(messages)), ", "))
	for name, b := range breaches {
		t.Run(name, func(t *testing.T) {
			c, service, values := quirky(t, sandbox.BrokenSuspend), strings.Fields(name)[0], params{}
			if b.operation == "create" {
				values = c.needs(service)
			} else {
				c.one(service)
			}
			maps.Copy(values, b.values)
			if b.after != nil {
				b.after(c, values)
			}
			if b.operation != "create" {
				wantError(t, c.Run(c.one(service), b.operation, values), messages[name])
				return
			}
			// The console would fill in what a breach leaves out.
			maps.DeleteFunc(values, func(_ string, value any) bool { return value == nil })
			c.run(c.placeholder(ids[service], "breach"), "create", values).failed(html.EscapeString(messages[name]))
		})
	}
}
