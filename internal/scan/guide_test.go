package scan_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/scan/recipe"
	"terraform.local/nubes/internal/tftest"
)

func guide(t testing.TB, name string) string {
	content, err := os.ReadFile(filepath.Join(tftest.Root(t), "docs", "guides", name))
	check(t, err)
	return string(content)
}

// blocks returns the code blocks of a page that are in one language.
func blocks(page, language string) (all []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		all = append(all, match[1])
	}
	return all
}

func TestGuideShowsARealScan(t *testing.T) {
	t.Parallel()
	a := newAccount(t, sandbox.Options{})
	storage := a.create("s3", "backups", attrs{"displayName": "backups"})
	server := a.create("postgres", "shop", attrs{"backupConfiguration": attrs{"s3Uid": storage}})
	a.run(server, "create_user", attrs{"username": "app", "role": "ddl_user"})
	a.run(server, "create_database", attrs{"dbName": "orders", "dbOwner": "app"})
	s, page := a.site(t, tftest.AnyCLI(t)), guide(t, "scan.md")
	command, output, _ := strings.Cut(strings.TrimPrefix(blocks(page, "console")[0], "$ nubes "), "\n")
	wantEqual(t, output, s.Succeeds(s.Nubes(strings.Fields(command)...)).Stdout)
	wantEqual(t, blocks(page, "terraform")[0], s.Read("cloud/nubes_postgres_database.tf"))
}

func TestRecipeGuideHasValidExamplesAndEveryKey(t *testing.T) {
	page := guide(t, "recipes.md")
	t.Chdir(t.TempDir())
	read := func(content string) error {
		check(t, os.WriteFile("consul.yaml", []byte(content), 0o600))
		_, err := recipe.Read("consul.yaml")
		return err
	}
	for _, example := range blocks(page, "yaml") {
		check(t, read(example))
	}
	if err := read(strings.Replace(blocks(page, "yaml")[0], "{row.ID}", "{rwo.ID}", 1)); err == nil || err.Error()+"\n" != blocks(page, "text")[0] {
		t.Errorf("a typo gave %v", err)
	}
	for _, value := range []any{recipe.Recipe{}, recipe.Commands{}, recipe.Type{}, recipe.Find{}, recipe.Paging{}, recipe.Skip{}, recipe.Fill{}, recipe.Rewrite{}} {
		for _, field := range reflect.VisibleFields(reflect.TypeOf(value)) {
			if key := field.Tag.Get("yaml"); key != "" && !field.Anonymous && !regexp.MustCompile("[`{ ]"+key+"[`:]").MatchString(page) {
				t.Errorf("the guide does not name %s", key)
			}
		}
	}
}

// namedIn returns the types in a section of the page that lists them.
func namedIn(t testing.TB, heading, provider string) map[string]bool {
	_, section, _ := strings.Cut(guide(t, "scan-types.md"), "# "+heading+"\n")
	named := map[string]bool{}
	for name := range strings.FieldsSeq(blocks(section, "text")[0]) {
		named[provider+"_"+name] = true
	}
	return named
}

func TestGuideNamesTheTypesOfEachRecipe(t *testing.T) {
	for provider, headings := range map[string][]string{
		"aws": {"Tried on the emulator", "Not tried"}, "kubernetes": {"Kubernetes"}, "postgresql": {"PostgreSQL"}, "vault": {"Vault"},
	} {
		file, err := recipe.Builtin(provider)
		check(t, err)
		want, got := map[string]bool{}, map[string]bool{}
		for name, kind := range file.Types {
			if len(kind.Find) > 0 {
				want[name] = true
			}
		}
		for _, heading := range headings {
			maps.Copy(got, namedIn(t, heading, provider))
		}
		wantEqual(t, want, got)
	}
}
