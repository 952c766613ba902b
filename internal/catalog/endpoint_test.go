package catalog

import (
	"net/url"
	"strings"
	"testing"
)

func TestEndpointsAreReadFromEveryKnownShape(t *testing.T) {
	const broker = `{"bootstrap":{"fqdn":"b","port":9093}}`
	for _, row := range []struct{ of, out, want string }{
		{"postgres", `{"internalMaster":"m","internalSlave":"r","externalMaster":""}`, "host=m port=5432 replica_host=r"},
		{"postgres", `{"internalConnect":{"master":"m"},"externalMaster":"192.0.2.1"}`, "external_host=192.0.2.1 host=m port=5432"},
		{"postgres", `{"internalConnect":{"slave":"","master":{"master":{"master":"m"}}},"externalConnect":{"master":{"ip":"","fqdn":"w"}}}`, "host=m port=5432"},
		{"postgres", `{"internalConnect":{"master":{"new":"shape"}},"internalMaster":false}`, "port=5432"},
		{"mariadb", `{"internalConnect":{"master":"m"}}`, "host=m port=3306"},
		{"mariadb", `{"internalConnect":{"master":{"dns":"m","port":"3307"}},"externalConnect":{"master":{"dns":"w"}}}`, "external_host=w host=m port=3307"},
		{"mongodb", `{"internalConnect":"m:27017","externalConnect":"2001:db8::1"}`, "external_host=2001:db8::1 host=m port=27017"},
		{"redis", `{"internalConnect":"{\"master\":\"m\"}"}`, "host=m port=6379"},
		{"rabbitmq", `{"internalConnect":"m","externalConnect":{"admin":"a","master":"w"}}`, "external_host=w host=m port=5672 url=https://a"},
		{"rabbitmq", `{"inernalConnect":{"master":"m"},"externalConnect":{"admin":{"fqdn":"a"},"master":{"fqdn":"w"}}}`, "external_host=w host=m port=5672 url=https://a"},
		{"kafka", `{"internalConnect":` + broker + `,"externalConnect":""}`, "bootstrap_servers=b:9093 host=b port=9093"},
		{"kafka", `{"internalConnect":"","externalConnect":` + broker + `}`, "bootstrap_servers=b:9093 external_host=b host=b port=9093"},
		{"clickhouse", `{"localConnectionUrlHttp":"http://m:8123","localConnectionUrlTcp":"m:9001","externalConnectionUrlHttp":"http://w:8123"}`,
			"external_host=w external_url=http://w:8123 host=m port=9001 url=http://m:8123"},
		{"http", `{"connectionUrl":"https://shop/a"}`, "url=https://shop/a"},
		{"valo_tenant", `{"urlConnect":"docs.valo"}`, "url=https://docs.valo"},
		{"zones_v2", `{"dnsServers":["a","b"]}`, "name_servers=a,b"},
		{"zones_v2", `{"dnsServers":"[\"a\"]"}`, "name_servers=a"},
		{"zones_v2", `{"dnsServers":[{"name":"a"}]}`, ""},
		{"dnsrecord", `{"record":"www.example.com"}`, "fqdn=www.example.com"},
		{"k8s_sthutrval_cluster", `{"kubernetesApiAddress":"a","ingressAddress":"i"}`, "api_address=a ingress_address=i"},
		{"vc_vm_v3", `{"externalIp":"192.0.2.1"}`, ""},
	} {
		var got []string
		for _, endpoint := range loaded(t).ResourceType(row.of).Endpoints {
			if texts, known := endpoint.Read(document(row.out), nil, nil); known {
				got = append(got, endpoint.Name+"="+strings.Join(texts, ","))
			}
		}
		same(t, row.of+" "+row.out, strings.Join(got, " "), row.want)
	}
}

func TestEndpointOfASubresource(t *testing.T) {
	fqdn := loaded(t).ResourceType("zones_v2_record").Endpoint("fqdn")
	for name, want := range map[string][]string{"www": {"www.example.com"}, "@": {"example.com"}, "": nil} {
		got, _ := fqdn.Read(nil, Values{"zoneName": "example.com"}, Values{"recordName": name})
		same(t, name, got, want)
	}
	same(t, "what moves it", fqdn.MovesWith, []string{"recordName"})
	same(t, "what moves an external host", loaded(t).ResourceType("mariadb").Endpoint("external_host").MovesWith, []string{"accessConfiguration.masterIpSpace"})
}

func TestURI(t *testing.T) {
	const password = "p@ss:/ w+&$%ё"
	for _, row := range []struct{ of, out, values, want string }{
		{"postgres_user", `{"internalMaster":"m"}`, "username=app", "postgresql://app:PASSWORD@m:5432"},
		{"postgres_user", `{}`, "username=app", ""},
		{"mariadb_user", `{"internalConnect":{"master":"m"}}`, `username=app | dbName=[{"dbname":"a"},{"dbname":"b"}]`, "mysql://app:PASSWORD@m:3306/a"},
		{"clickhouse_user", `{"localConnectionUrlHttp":"http://m:8123"}`, "username=app | dbName=[]", "clickhouse://app:PASSWORD@m:9000/"},
		{"mongodb_user", `{"internalConnect":"2001:db8::1"}`, "username=a@b | dbName=c?d", "mongodb://a%40b:PASSWORD@[2001:db8::1]:27017/c%3Fd?replicaSet=rs0&authSource=admin"},
		{"kafka_user", `{"internalConnect":{"bootstrap":{"fqdn":"b"}}}`, "username=app", "kafka://app:PASSWORD@b:9093"},
		{"s3_sub_user", `{"urlConnect":"https://s3"}`, "subUserName=app", ""},
	} {
		sub := loaded(t).ResourceType(row.of).Subresource
		uri := sub.URI(document(row.out), nil, values(row.values), password)
		same(t, row.of, uri, strings.Replace(row.want, "PASSWORD", "p%40ss%3A%2F%20w%2B%26%24%25%D1%91", 1))
		same(t, "without a password", sub.URI(document(row.out), nil, values(row.values), ""), "")
		if got, _ := must(url.Parse(uri)).User.Password(); uri != "" && got != password {
			t.Errorf("%s gives the password back as %q", row.of, got)
		}
	}
}

func TestSecretsOfASubresource(t *testing.T) {
	for _, row := range []struct{ of, values, vault, want string }{
		{"s3_sub_user", "subUserName=app", `users={"App":{"accessKey":"x"},"app":{"accessKey":"a","secretKey":"b"}}`, "accessKey=a | secretKey=b"},
		{"postgres_user", "username=App", `users={"app":"{\"password\":\"a\"}"}`, "password=a"},
		{"postgres_user", "username=app", `users={"app":"a"} | old={"app":{"password":"x"}}`, "password=a"},
		{"kafka_user", "username=app", `credentials={"app":{"user.crt":"a"}} | adminPass=x`, "user.crt=a"},
		{"llm_ai_secrets", "teamName=t | keyName=k", `secrets={"k":{"password":"a"}}`, "password=a"},
		{"mongodb_user", "username=key", `users={"app":{"password":"x"}} | cer={"key":"x"}`, ""},
		{"postgres_database", "dbName=app", `users={"app":{"password":"x"}}`, ""},
	} {
		secrets, found := loaded(t).ResourceType(row.of).Subresource.Secrets(values(row.vault), values(row.values))
		same(t, row.of+" "+row.vault, []any{joinMaps(secrets, nil), found}, []any{map[string]string(values(row.want)), row.want != ""})
	}
}

func TestParameterOfAnOverlayGivesWayToAnEndpoint(t *testing.T) {
	c := overlaid(t, map[string]string{"postgres.yaml": `{name: postgres, service_id: 90, operations: [
  {name: create, id: 1, params: [{id: 1, code: port}, {id: 2, code: uri}]},
  {name: create_user, id: 2, params: [{id: 3, code: uri}, {id: 4, code: secrets}, {id: 5, code: port}]}]}`})
	for address, name := range map[string]string{
		"postgres port": "port_param", "postgres uri": "uri", "postgres_user uri": "uri_param", "postgres_user secrets": "secrets_param", "postgres_user port": "port",
	} {
		same(t, address, at(t, c, address).Name, name)
	}
	same(t, "the endpoint", c.ResourceType("postgres").Endpoint("port").Kind, Int)
}
