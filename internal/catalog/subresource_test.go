package catalog

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

func kind(c *Catalog, address string) *Subresource {
	service, name, _ := strings.Cut(address, " ")
	return c.Service(service).Subresource(name)
}

func TestIDsAreThoseOfTheExistingProvider(t *testing.T) {
	c := withToy(t)
	same(t, "id", kind(c, "postgres user").ID(upperUID, Values{"username": " app ", "role": "app_user", "mtlsAccess": "false"}),
		lowerUID+":user:f8c602f5c09d5fe586feb548406e0795b017830e9dc33e6ba762becdd059defc")
	for _, row := range []struct {
		address string
		values  Values
		hashed  string
	}{
		{"kafka topic", Values{"nameTopic": "Orders", "partitions": "3"}, "nametopic=Orders"},
		{"mariadb user", Values{"username": "app", "password": "a secret"}, "username=app"},
		{"toy user", Values{"name": "a", "name2": "b"}, "name=a;name2=b"},
	} {
		sub := kind(c, row.address)
		same(t, row.address, sub.ID(lowerUID, row.values), fmt.Sprintf("%s:%s:%x", lowerUID, sub.Name, sha256.Sum256([]byte(row.hashed))))
	}
}

func TestWhatTakesANewObject(t *testing.T) {
	for address, fixed := range map[string]bool{"postgres_user role": true, "kafka_topic nameTopic": true, "zones_v2_record recordInput": false} {
		resourceType, _, _ := strings.Cut(address, " ")
		cut := strings.LastIndex(resourceType, "_")
		same(t, address, loaded(t).Service(resourceType[:cut]).Subresource(resourceType[cut+1:]).Fixed(at(t, loaded(t), address)), fixed)
	}
}

func TestNamesOfObjects(t *testing.T) {
	for _, row := range []struct {
		address, form, name string
		values              Values
	}{
		{"postgres user", "USERNAME", "a/b", Values{"username": "a/b"}},
		{"postgres backup", "BACKUP_NAME", "b1", Values{"backupName": "b1"}},
		{"k8s_openbao secrets", "KV_NAME/SECRET_PATH", "kv/app/db", Values{"kvName": "kv", "secretPath": "app/db"}},
		{"vc_org user", "EMAIL", "a@x,b@x", Values{"admins": `[{"email":"a@x"},{"email":"b@x"}]`}},
	} {
		sub := kind(loaded(t), row.address)
		values, _ := sub.ParseName(row.name)
		same(t, row.address, []any{sub.NameForm(), sub.NameFor(row.values), values}, []any{row.form, row.name, row.values})
	}
	for _, name := range []string{"", "kv", "kv/", "/path"} {
		_, ok := kind(loaded(t), "k8s_openbao secrets").ParseName(name)
		same(t, "parses "+name, ok, false)
	}
}

func TestRows(t *testing.T) {
	user := kind(loaded(t), "postgres user")
	for out, want := range map[string][]Values{
		`{"users":[{"username":"app","role":"app_user","mtlsAccess":false,"other":1}]}`: {{"username": "app", "role": "app_user", "mtlsAccess": "false"}},
		`{"users":{"b":{"role":"ddl_user"},"a":true}}`:                                  {{"username": "a"}, {"username": "b", "role": "ddl_user"}},
		`{"users":"[{\"name\":\"app\"}]"}`:                                              {{"username": "app"}},
		`{"users":["app"]}`:                                                             {{"username": "app"}},
		`{"users":[{}]}`:                                                                nil,
		`{"users":{}}`:                                                                  nil,
	} {
		rows, visible := user.Rows(document(out), nil)
		same(t, out, []any{rows, visible}, []any{want, true})
	}
	for _, out := range []string{`{}`, `{"users":null}`, `{"users":3}`, `{"users":"app"}`, `{"users":[{"username":"a"},{"login":"b"}]}`} {
		_, visible := user.Rows(document(out), nil)
		same(t, out+" shows the users", visible, false)
	}
	member := kind(loaded(t), "vc_vdc_group vdc")
	_, visible := member.Rows(document(`{"vdcs":[{"name":"my-vdc"}]}`), nil)
	same(t, "a name shows which UUID is a member", visible, false)
}

func TestFindPrefersTheSameCase(t *testing.T) {
	user, rows := kind(loaded(t), "postgres user"), []Values{{"username": "App"}, {"username": "app"}, {"username": "Web"}}
	for name, want := range map[string]Values{"app": rows[1], "App": rows[0], "web": rows[2], "we": nil} {
		same(t, name, user.Find(rows, Values{"username": name}), want)
	}
	same(t, "objects", user.Objects(rows), rows)
}

func TestSpreadRowsMakeOneObject(t *testing.T) {
	const (
		first  = `{"recordInput":"192.0.2.1","recordName":"www","recordTTL":60,"recordType":"A"}`
		second = `{"recordInput":"192.0.2.2","recordName":"www","recordTTL":60,"recordType":"A"}`
		text   = `{"recordInput":"{\"a\": \"b,c\"}","recordName":"www","recordTTL":60,"recordType":"TXT"}`
	)
	record := kind(loaded(t), "zones_v2 record")
	rows, _ := record.Rows(nil, document(`{"records":[`+first+`,`+text+`,`+second+`]}`))
	objects := record.Objects(rows)
	same(t, "objects", len(objects), 2)
	same(t, "addresses", objects[0], Values{"recordName": "www", "recordType": "A", "recordTTL": "60", "recordInput": `[{"record":"192.0.2.1"},{"record":"192.0.2.2"}]`})
	same(t, "as rows again", []string{FormatItems(record.AsRows(objects[0])), FormatItems(record.AsRows(objects[1]))}, []string{"[" + first + "," + second + "]", "[" + text + "]"})

	admins := kind(loaded(t), "vc_org user")
	rows, _ = admins.Rows(document(`{"users":[{"email":"A@x"},{"email":"other@x"},"b@x"]}`), nil)
	same(t, "only the administrators asked for", admins.NameFor(admins.Find(rows, Values{"admins": `[{"email":"a@x"},{"email":"b@x"},{"email":"absent@x"}]`})), "A@x,b@x")
}
