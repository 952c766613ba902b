package catalog

import (
	"strings"
	"testing"
)

const (
	lowerUID = "0000000a-000b-400c-800d-0000000000ef"
	upperUID = "0000000A-000B-400C-800D-0000000000EF"
)

func TestEncode(t *testing.T) {
	c := withToy(t)
	for _, row := range []struct{ address, text, want string }{
		{"toy size", " 1e3", `1000`},
		{"toy size", "9007199254740993", `9007199254740993`},
		{"dummy failAtStart", "TRUE", `true`},
		{"toy mode", upperUID, `"` + upperUID + `"`},
		{"toy mode", "007", `"007"`},
		{"toy mode", ` "я" <&>` + "\n", `" \"я\" <&>\n"`},
		{"toy owner", upperUID, `"` + lowerUID + `"`},
		{"toy password", upperUID, `"` + upperUID + `"`},
		{"toy peers", `[{"uid":"` + upperUID + `","key":"` + upperUID + `"}]`, `[{"key":"` + upperUID + `","uid":"` + lowerUID + `"}]`},
		{"toy peers", `[{}]`, `[]`},
		{"toy peers", `null`, `[]`},
		{"dummy jsonExample", ` {"b": 1.50, "a": ["` + upperUID + `"]}`, `{"a":["` + upperUID + `"],"b":1.50}`},
		{"dummy jsonExample", "", `{}`},
		{"postgres accessConfiguration.masterAccessList", "", `[]`},
		{"dummy arr", `["a", 2]`, `["a",2]`},
		{"dummy arr", "a, b", `"a, b"`},
		{"dummy arr", " ", `[]`},
	} {
		same(t, row.address+" = "+row.text, FormatJSON(at(t, c, row.address).Encode(row.text)), row.want)
	}
	same(t, "an empty number", at(t, c, "toy size").Empty(), nil)
}

func TestRead(t *testing.T) {
	dummy := loaded(t).Service("dummy").Params
	for state, want := range map[string]Values{
		`{"durationMs":3.0,"failAtStart":true,"unknown":1}`:                       {"durationMs": "3", "failAtStart": "true"},
		`{"durationMs":" 3","failAtStart":"FALSE"}`:                               {"durationMs": "3", "failAtStart": "false"},
		`{"durationMs":"3.5","failAtStart":"","jsonExample":"","whereFail":null}`: {},
		`{"durationMs":1e999999999}`:                                              {},
		`{"mapFixed":{"param1":"7","param3":"2"}}`:                                {"mapFixed.param3": "2"},
		`{"mapFixed":"{\"param3\":2}"}`:                                           {"mapFixed.param3": "2"},
		`{"bodymessage":"***","arrayMapFixedExample":[{}]}`:                       {"arrayMapFixedExample": "[]"},
		`{"jsonExample":"{\"b\": 1, \"a\": \"<\"}"}`:                              {"jsonExample": `{"a":"<","b":1}`},
	} {
		same(t, state, dummy.Read(document(state)), want)
	}
	same(t, "a reference", loaded(t).Service("dnsrecord").Params.Read(map[string]any{"zoneUid": upperUID}), Values{"zoneUid": lowerUID})
	same(t, "items that were removed", loaded(t).Service("vc_org").Params.Read(document(`{"vIPConfigure":[{"name":"a","count":0},{"name":"b","count":"1"}]}`)),
		Values{"vIPConfigure": `[{"count":"1","name":"b"}]`})
}

func TestSecretsAreFoundAtAnyDepth(t *testing.T) {
	c := withToy(t)
	for name, values := range map[string]Values{
		"toy":                 {"size": "1", "password": "s1", "login.key": "s2", "peers": `[{"uid":"u","key":"s3"},{"uid":"u"}]`},
		"toy_user":            {"name": "n", "auth": `{"kind":"k","key":"s1"}`},
		"k8s_openbao_secrets": {"kvName": "kv", "secretData": `{"a":["s1"]}`},
	} {
		same(t, name, strings.Join(c.ResourceType(name).Params.Secrets(values), " "),
			map[string]string{"toy": "s1 s2 s3", "toy_user": "s1", "k8s_openbao_secrets": `{"a":["s1"]} s1`}[name])
	}
	for text, hides := range map[string]bool{`[{"key":"***"}]`: true, `[{"uid":"u"}]`: true, `[{"key":"s"}]`: false, `[{}]`: false} {
		same(t, "hides "+text, at(t, c, "toy peers").Hides(text), hides)
	}
	same(t, "a masked object hides", at(t, c, "toy_user auth").Hides(`{"key":"***"}`), true)
}
