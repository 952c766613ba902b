package cli_test

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/cli"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/spec"
	"terraform.local/nubes/internal/tftest"
)

const queueSpec = `
name: message_queue
service_id: 170
service_short_name: messageQueue
operations:
  - name: create
    id: 9000
    params:
      - {id: 1, code: brokerCode, required: true, regex: '^[A-Z]{2}-\d+$'}
      - {id: 2, code: domain, required: true, volatile_default: true}
      - {id: 3, code: s3Uid, data_type: uuid, required: true, ref_svc_id: 12}
      - {id: 4, code: sizing, data_type: map-fixed, required: true, sub_params: [{id: 1, code: diskSize, data_type: integer > 0, required: true, minvalue: 30}]}
  - name: modify
    id: 9001
    params:
      - {id: 5, code: sizing, data_type: map-fixed, required: true, sub_params: [{id: 2, code: diskSize, data_type: integer > 0, required: true}]}
  - {name: delete, id: 9002}
  - {name: suspend, id: 9003}
  - {name: resume, id: 9004}
  - {name: create_topic, id: 9005, params: [{id: 6, code: topicName, required: true}]}
  - {name: delete_topic, id: 9006, params: [{id: 7, code: topicName, required: true}]}
`

func TestCatalogSyncLetsTheSameProviderApplyANewService(t *testing.T) {
	queue, err := spec.Parse("queue.yaml", []byte(queueSpec))
	if err != nil {
		t.Fatal(err)
	}
	tftest.EachCLI(t, func(t *testing.T, program tftest.CLI) {
		cloud, endpoint := sandboxEndpoint(t, sandbox.Options{Services: []*spec.Service{queue}})
		w := tftest.New(t, program, endpoint)
		runCatalog(t, w, "show message_queue", 1, "no service")
		runCatalog(t, w, "sync --out specs --services 12,170", 0)
		runCatalog(t, w, "diff builtin specs --services 12,170", 0, "nubes_message_queue: added", "nubes_message_queue_topic: added")

		w.Setenv(catalog.DirVariable, w.Path("specs"))
		stack := runCatalog(t, w, "show message_queue_topic --stack", 0).Stdout
		w.Config(stack)
		w.Apply()
		w.Config(strings.Replace(stack, "disk_size = 30", "disk_size = 40", 1))
		w.Apply()

		made := cloud.Instances("message_queue")
		if len(made) != 1 || strings.Join(made[0].Ran(), " ") != "create create_topic modify" || made[0].Param("sizing.diskSize") != "40" ||
			made[0].Param("domain") == "" || made[0].Param("s3Uid") != cloud.Instances("s3")[0].UID {
			t.Errorf("the cloud holds %+v", made)
		}
		w.Setenv(catalog.DirVariable, "")
		w.Validate().WantError(t, "nubes_message_queue")
	})
}

func TestCatalogExamplesValidate(t *testing.T) {
	builtin, err := catalog.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv(catalog.DirVariable, "")
	var blocks, problems strings.Builder
	for _, resourceType := range builtin.ResourceTypes() {
		if cli.Run(t.Context(), []string{"catalog", "show", resourceType.Name, "--example"}, nil, &blocks, &problems) != 0 {
			t.Fatal(problems.String())
		}
	}
	if count := strings.Count(blocks.String(), `resource "nubes_`); count < 61 {
		t.Fatalf("there are only %d examples", count)
	}
	for _, program := range tftest.CLIs(t) {
		w := tftest.New(t, program, "")
		w.Config(blocks.String())
		if found := w.Validate(); len(found) > 0 {
			t.Errorf("%s finds fault with the examples: %v", program.Path, found)
		}
	}
}
