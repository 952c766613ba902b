package keycheck

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/tfcli"
)

type files map[string]string

func (f files) write(t testing.TB) string {
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func builtin(t testing.TB) *catalog.Catalog {
	types, err := catalog.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	return types
}

// cache is a resource whose cluster_configuration stands on line 2.
func cache(value string, more ...string) string {
	return "resource \"nubes_redis\" \"cache\" {\n cluster_configuration = " + value + "\n" + strings.Join(more, "\n") + "\n}\n"
}

func call(name, source string, more ...string) string {
	return fmt.Sprintf("module %q {\n source = %q\n%s\n}\n", name, source, strings.Join(more, "\n"))
}

func requires(source string) string {
	return "terraform {\n required_providers { nubes = { source = \"" + source + "\" } }\n}\n"
}

const (
	wrong, right = "{ memroy = 1 }", "{ memory = 1 }"
	tofuLock     = `# This file is maintained automatically by "tofu init".`
	inMain       = "main.tf:2 nubes_redis.cache memroy>memory"
)

func TestCheck(t *testing.T) {
	for name, row := range map[string]struct {
		files files
		want  string
	}{
		"a literal":          {files{"main.tf": cache(wrong)}, inMain},
		"as Windows saves":   {files{"main.tf": "\ufeff" + strings.ReplaceAll(cache(wrong), "\n", "\r\n")}, inMain},
		"beside a block":     {files{"main.tf": cache(wrong, "lifecycle {}")}, inMain},
		"no near key":        {files{"main.tf": cache(`{ "colour" : 1, cpu = 1 }`)}, "main.tf:2 nubes_redis.cache colour>"},
		"the API's spelling": {files{"main.tf": `resource "nubes_redis" "a" { access_configuration = { masterIpSpace = "" } }`}, "main.tf:1 nubes_redis.a masterIpSpace>master_ip_space"},
		"computed keys":      {files{"main.tf": cache(`{ (var.memroy) = 1, "${var.a}b" = 2 }`)}, ""},
		"write-only keys":    {files{"main.tf": `resource "nubes_dummy" "a" { map_example = { secret_wo_version = 1 } }`}, "main.tf:1 nubes_dummy.a secret_wo_version>"},
		"free text":          {files{"main.tf": `resource "nubes_http" "a" { json_env = { memroy = 1 } }`}, ""},
		"another type":       {files{"main.tf": strings.Replace(cache(wrong), "nubes_redis", "redis", 1)}, ""},
		"an action": {files{"main.tf": "action \"nubes_postgres_recovery\" \"a\" {\n config { cluster_configuration = " + wrong + " }\n}"},
			"main.tf:2 action.nubes_postgres_recovery.a memroy>memory"},

		"merge":             {files{"main.tf": cache("merge(var.size, (" + wrong + "))")}, inMain},
		"a conditional":     {files{"main.tf": cache("var.big ? try(" + wrong + ") : null")}, inMain},
		"a table":           {files{"main.tf": cache("{ dev = " + right + ", prod = " + wrong + " }[var.stage]")}, inMain},
		"lookup":            {files{"main.tf": cache("lookup({ dev = " + right + " }, var.stage, " + wrong + ")")}, inMain},
		"another function":  {files{"main.tf": cache("provider::a::b(" + wrong + ")")}, ""},
		"a for":             {files{"main.tf": cache("{ for k, v in " + wrong + " : k => v if false }")}, ""},
		"a replaced member": {files{"main.tf": cache("merge({ a = " + wrong + " }, { a = " + right + " }).a")}, ""},

		"a local":           {files{"main.tf": cache("local.a.b"), "a.tf": "locals {\n a = { b = local.c, d = { disc = 1 } }\n c = " + wrong + "\n}"}, "a.tf:3 nubes_redis.cache memroy>memory"},
		"a wider local":     {files{"main.tf": cache("local.a"), "a.tf": `locals { a = { name = "a", cpu = 1, gpu = 1 } }`}, ""},
		"locals in a cycle": {files{"main.tf": cache("local.a"), "a.tf": "locals {\n a = local.b.c\n b = var.x ? local.a : local.b.d\n}"}, ""},
		"each.value":        {files{"main.tf": cache("each.value.size", "for_each = { a = { size = "+wrong+" } }")}, "main.tf:3 nubes_redis.cache memroy>memory"},
		"a for in for_each": {files{"main.tf": cache("each.value", "for_each = { for a in var.a : a => "+wrong+" }")}, "main.tf:3 nubes_redis.cache memroy>memory"},
		"a root's default":  {files{"main.tf": cache("var.a"), "a.tf": `variable "a" { default = ` + wrong + ` }`}, ""},
		"a variable's type": {files{"main.tf": cache("var.a[var.b]"), "a.tf": `variable "a" { type = map(object({ memroy = optional(number) })) }`}, "a.tf:1 nubes_redis.cache memroy>memory"},
		"an argument": {files{"main.tf": call("a", "./a", "size = "+wrong), "a/main.tf": cache("var.size") + `variable "size" { default = { disc = 1 } }`},
			"main.tf:3 module.a.nubes_redis.cache memroy>memory"},
		"a module's default": {files{"main.tf": call("a", "./a"), "a/main.tf": cache("var.size"), "a/v.tf": `variable "size" { default = ` + wrong + ` }`},
			"a/v.tf:1 module.a.nubes_redis.cache memroy>memory"},

		"a module called twice": {files{"main.tf": call("a", "./a") + call("b", "./a/"), "a/main.tf": cache(wrong)}, "a/main.tf:2 module.a.nubes_redis.cache memroy>memory"},
		"a folder not called":   {files{"main.tf": cache(right), "a/main.tf": cache(wrong), ".terraform/modules/modules.json": `{"Modules":[{"Key":"a","Dir":"a"}]}`}, ""},
		"an installed module": {files{"main.tf": call("a", "./a"), "a/main.tf": call("b", "team/cache/nubes"), "got/main.tf": cache(wrong),
			".terraform/modules/modules.json": `{"Modules":[{"Key":"a.b","Dir":"got"}]}`}, "got/main.tf:2 module.a.module.b.nubes_redis.cache memroy>memory"},
		"a module saved on Windows": {files{"main.tf": "\ufeff\r\n" + call("a", `.\a`), "a/Main.tf": "\ufeff" + strings.ReplaceAll(cache(wrong), "\n", " \r\n"),
			".terraform/modules/modules.json": `{"Modules":[{"Key":"a","Dir":"a"}]}`}, "a/Main.tf:2 module.a.nubes_redis.cache memroy>memory"},
		"modules in a cycle": {files{"main.tf": cache(wrong) + call("a", "./") + call("b", "team/absent/nubes")}, inMain},
		"another provider":   {files{"main.tf": cache(wrong) + requires(tfcli.ProviderSource) + call("a", "./a"), "a/main.tf": cache(wrong) + requires("other/nubes")}, inMain},

		"an override that mends":  {files{"main.tf": cache(wrong), "a_override.tf": cache(right)}, ""},
		"an override that breaks": {files{"main.tf": cache(right), "a_override.tf": cache(right), "override.tf": cache(wrong)}, "override.tf:2 nubes_redis.cache memroy>memory"},
		"an override beside":      {files{"main.tf": cache(wrong), "override.tf": `resource "nubes_redis" "cache" { suspended = true }`}, inMain},
		"an unreadable override":  {files{"main.tf": cache(wrong), "override.tf": "resource {"}, ""},
		"an unreadable file":      {files{"main.tf": cache(wrong), "a.tf": "resource {", "b.tf.json": "[1]", "c.tf": ""}, inMain},
		"files that are not read": {files{".main.tf": cache(wrong), "main.tf~": cache(wrong), "main.tf.bak": cache(wrong), "a.json": cache(wrong)}, ""},
		".tofu under OpenTofu":    {files{"main.tf": cache(wrong), "main.tofu": cache("{ disc = 1 }"), ".terraform.lock.hcl": tofuLock}, "main.tofu:2 nubes_redis.cache disc>disk"},
		".tofu under Terraform":   {files{"main.tf": cache(wrong), "main.tofu": cache("{ disc = 1 }")}, inMain},
		"JSON": {files{"main.tf.json": `{"resource": {"nubes_redis": {"cache": {"cluster_configuration":` + "\n" + `{"//": "a", "${var.a}": 1, "memroy": 1}}}}}`},
			"main.tf.json:2 nubes_redis.cache memroy>memory"},
		"a template in JSON": {files{"main.tf.json": `{"locals": {"a": {"memroy": 1}}, "resource": {"nubes_redis": {"cache": {"cluster_configuration": "${local.a}"}}}}`},
			"main.tf.json:1 nubes_redis.cache memroy>memory"},
	} {
		var got []string
		for _, f := range Check(row.files.write(t), builtin(t)) {
			got = append(got, fmt.Sprintf("%s:%d %s %s>%s", f.File, f.Line, f.Address, f.Key, f.Suggestion))
		}
		if strings.Join(got, "; ") != row.want {
			t.Errorf("%s: got %q, want %q", name, got, row.want)
		}
	}
}

func TestMessagesAndTheWayOut(t *testing.T) {
	dir := files{"main.tf": cache("{ memroy = 1, zone = 2 }")}.write(t)
	want := `[main.tf:2: cluster_configuration of nubes_redis.cache has no key "memroy", so its value would be dropped. Did you mean "memory"? ` +
		`main.tf:2: cluster_configuration of nubes_redis.cache has no key "zone", so its value would be dropped. Remove it, or use one of: cpu, memory, replicas, disk.]`
	if got := fmt.Sprint(Check(dir, builtin(t))); got != want {
		t.Errorf("got %s", got)
	}
	misplaced := files{"main.tf": `resource "nubes_dummy" "a" { map_example = { secret_wo = "" } }`}.write(t)
	if got := fmt.Sprint(Check(misplaced, builtin(t))); !strings.HasSuffix(got, "stands beside the object, as map_example_secret_wo.]") {
		t.Errorf("got %s", got)
	}
	t.Setenv(SkipVariable, "1")
	if got := Check(dir, builtin(t)); got != nil {
		t.Errorf("got %s", got)
	}
}

func BenchmarkThousandResources(b *testing.B) {
	var main strings.Builder
	for i := range 1000 {
		main.WriteString(strings.Replace(cache("{ cpu = 500, memory = 512 }", `resource_name = "a"`), "cache", fmt.Sprint("c", i), 1))
	}
	dir, types := files{"main.tf": main.String()}.write(b), builtin(b)
	for b.Loop() {
		Check(dir, types)
	}
}
