package catalogdiff_test

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/catalogdiff"
	"terraform.local/nubes/internal/spec"
)

const queue = `
name: queue
service_id: 500
operations:
  - name: create
    id: 1
    params:
      - {id: 1, code: tier, default: fast, value_list: [fast, cheap]}
      - {id: 2, code: title, maxlength: 20, regex: '^\w+$'}
      - {id: 3, code: s3Account, ref_svc_id: 12}
      - {id: 4, code: sizing, data_type: map-fixed, sub_params: [{code: diskSize, data_type: integer > 0, required: true, default: 5}]}
      - {id: 5, code: ports, data_type: array-map-fixed, sub_params: [{code: portNumber}]}
      - {id: 6, code: labels, data_type: json}
  - {name: modify, id: 2, params: [{id: 7, code: tier, value_list: [cheap, fast]}]}
  - {name: delete, id: 3, params: []}
  - {name: suspend, id: 4}
  - {name: restart, id: 5, params: [{id: 8, code: force, data_type: boolean}]}
  - {name: create_topic, id: 6, params: [{id: 9, code: topicName}, {id: 10, code: zone}]}
  - {name: delete_topic, id: 7, params: [{id: 11, code: topicName}]}
`

func parse(t *testing.T, source string) []*spec.Service {
	t.Helper()
	service, err := spec.Parse("queue.yaml", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return []*spec.Service{service}
}

// changes has a line for each, which starts with "!" if it breaks, and lacks the "nubes_queue" that all share.
func changes(t *testing.T, before, after string) string {
	t.Helper()
	found, err := catalogdiff.Compare(parse(t, before), parse(t, after))
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, change := range found {
		line := strings.TrimLeft(strings.TrimPrefix(change.String(), "nubes_queue"), ",: ")
		if change.Breaking {
			line = "!" + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestEachEditAndItsReverse(t *testing.T) {
	for _, edit := range []struct{ old, new, forth, back string }{
		{"{id: 1, code: tier", "{id: 99, code: tier", "", ""},
		{"[fast, cheap]", "[cheap, fast]", "", ""},
		{"service_id: 500", "service_id: 501", "!stands for service 501, not 500", "!stands for service 500, not 501"},
		{"name: queue", "name: queue2",
			"!removed\n2: added\n2_topic: added\n!_topic: removed", "added\n!2: removed\n!2_topic: removed\n_topic: added"},
		{"{id: 6,", "{id: 20, code: note}\n      - {id: 6,", "note: added", "!note: removed"},
		{"{id: 6,", "{id: 20, code: note, required: true}\n      - {id: 6,", "!note: added, and required", "!note: removed"},
		{"{id: 6,", "{id: 20, code: note, required: true, default: a}\n      - {id: 6,", "note: added", "!note: removed"},
		{"{id: 6,", "{id: 20, code: zone, required: true, ref_svc_id: 109}\n      - {id: 6,", "!zone: added, and required", "!zone: removed"},
		{"[{code: diskSize,", "[{code: cpu, required: true}, {code: diskSize,", "!sizing.cpu: added, and required", "!sizing.cpu: removed"},
		{"code: portNumber}", "code: portNumber}, {code: portType}", "ports.portType: added", "!ports.portType: removed"},
		{"code: title,", "code: title, required: true,", "!title: now required", "title: no longer required"},
		{"code: title,", "code: title, is_sensitive: true,", "!title: now sensitive", "title: no longer sensitive"},
		{"code: title,", "code: title, data_type: boolean,", "!title: type changed from string to boolean", "!title: type changed from boolean to string"},
		{"data_type: json", "data_type: string", "labels: type changed from JSON to string", "!labels: type changed from string to JSON"},
		{"default: fast", "volatile_default: true", "tier: default changed from fast to the platform's choice", "tier: default changed from the platform's choice to fast"},
		{", default: 5", "", "!sizing.disk_size: now required\nsizing.disk_size: default changed from 5 to none",
			"sizing.disk_size: no longer required\nsizing.disk_size: default changed from none to 5"},
		{"cheap", "free", "!tier: no longer takes cheap\ntier: now also takes free", "!tier: no longer takes free\ntier: now also takes cheap"},
		{"[cheap, fast]", "[fast]", "!tier: no longer takes cheap in an update", "tier: now also takes cheap in an update"},
		{"code: title,", "code: title, value_list: [a, b],", "!title: now takes only a, b", "title: no longer limited to a list"},
		{`, regex: '^\w+$'`, "", "title: no longer has a pattern", `!title: must now match ^\w+$`},
		{"maxlength: 20", "maxlength: 30", "title: maximum length changed from 20 to 30", "!title: maximum length changed from 30 to 20"},
		{"integer > 0", "integer >= 0", "sizing.disk_size: minimum changed from 1 to 0", "!sizing.disk_size: minimum changed from 0 to 1"},
		{"default: 5", "default: 5, maxvalue: 9", "!sizing.disk_size: now has a maximum of 9", "sizing.disk_size: no longer has a maximum"},
		{"ref_svc_id: 12", "ref_svc_id: 13", "!s3_account: now refers to service 13", "!s3_account: now refers to service 12"},
		{", ref_svc_id: 12", "", "!s3_account: no longer a reference, so it takes no instance's name", "s3_account: now refers to service 12"},
		{"{id: 7, code: tier, value_list: [cheap, fast]}", "", "!tier: now fixed at create", "tier: no longer fixed at create"},
		{"  - {name: suspend, id: 4}\n", "", "!operation suspend: removed", "operation suspend: added"},
		{"params: []", "params: [{id: 20, code: wipe, data_type: boolean, required: true}]", "wipe: added", "!wipe: removed"},
		{"{id: 8, code: force, data_type: boolean}", "", "!operation restart, force: removed", "operation restart, force: added"},
		{", {id: 10, code: zone}", "", "!_topic, zone: removed", "_topic, zone: added"},
		{"{id: 11, code: topicName}", "{id: 11, code: topicName}, {id: 12, code: zone}",
			"!_topic: identified by topic_name and zone, not topic_name", "!_topic: identified by topic_name, not topic_name and zone"},
	} {
		edited := strings.ReplaceAll(queue, edit.old, edit.new)
		if edited == queue {
			t.Fatalf("the spec lacks %q", edit.old)
		}
		if forth, back := changes(t, queue, edited), changes(t, edited, queue); forth != edit.forth || back != edit.back {
			t.Errorf("%q to %q gives\n%s\nand back\n%s", edit.old, edit.new, forth, back)
		}
	}
}
