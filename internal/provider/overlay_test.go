package provider_test

import (
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/spec"
	"terraform.local/nubes/internal/tftest"
)

func TestAnOverlayOnlyAddsAndCannotBeDroppedUnnoticed(t *testing.T) {
	t.Parallel()
	services, err := catalog.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	// The cloud has gained a parameter, and another default for an old one.
	newer := *services.Service("http").Spec
	newer.Operations = slices.Clone(newer.Operations)
	create := newer.Operation("create")
	create.Params = append(slices.Clone(create.Params), spec.Param{ID: 9001, Code: "httpPort", DataType: "integer > 0", Required: true, Default: "8080"})
	create.Params[slices.IndexFunc(create.Params, func(p spec.Param) bool { return p.Code == "resourceCPU" })].Default = "400"
	file, err := spec.Marshal(&newer)
	if err != nil {
		t.Fatal(err)
	}
	c := newCloud(t, sandbox.Options{Services: []*spec.Service{&newer}})
	w := tftest.New(t, tftest.AnyCLI(t), c.endpoint)
	w.Config(block("http", "old") + redis("other"))
	w.Apply()
	wantEqual(t, "a parameter that only the live form knows", c.only("http", "old").Param("httpPort"), "8080")

	w.Write("specs/98_http.yaml", string(file))
	w.Setenv(catalog.DirVariable, w.Path("specs"))
	w.Config(block("http", "old") + redis("other") + block("http", "new", "http_port = 9090"))
	w.Apply()
	t.Run("a new spec changes no existing instance", func(*testing.T) { c.wantRan("http", "old", "create") })
	wantEqual(t, "the added parameter", c.only("http", "new").Param("httpPort"), "9090")

	w.Setenv(catalog.DirVariable, "")
	w.Config(block("http", "old") + redis("other") + block("http", "new"))
	w.PlanFails().WantError(t, "overlay is missing", "httpPort", catalog.DirVariable)

	w.Write("specs/98_http.yaml", "name: http\nservice_id: many\n")
	w.Setenv(catalog.DirVariable, w.Path("specs"))
	if result := w.Run("plan", "-no-color"); result.ExitCode == 0 || !strings.Contains(result.Text(), "98_http.yaml:2") {
		t.Errorf("a bad spec is not refused with its file and line: %s", result)
	}
}
