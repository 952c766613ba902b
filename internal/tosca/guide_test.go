package tosca_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

var (
	codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")
	fileName  = regexp.MustCompile(`^# (\S+\.\w+)\n`)
)

// followGuide saves the blocks of a guide that begin with a file's name, and returns the others by language.
func (u user) followGuide(name string) map[string][]string {
	u.t.Helper()
	blocks := map[string][]string{}
	for _, block := range codeBlock.FindAllStringSubmatch(u.Read(filepath.Join(tftest.Root(u.t), "docs", "guides", name)), -1) {
		if file := fileName.FindStringSubmatch(block[2]); file != nil {
			u.Write(file[1], block[2])
		} else {
			blocks[block[1]] = append(blocks[block[1]], block[2])
		}
	}
	return blocks
}

func TestLanguageGuide(t *testing.T) {
	u := newUser(t, "")
	printed := u.followGuide("tosca-language.md")["text"]
	args := []string{"shop.yaml", "--templates", "caches", "--tag", "local"}
	u.want(u.deploy(args...).Stdout, printed[1])

	// As Notepad saves them.
	for _, name := range []string{"shop.yaml", "types.yaml", "caches/local.yaml"} {
		u.Write(name, "\uFEFF"+strings.ReplaceAll(u.Read(name), "\n", "\r\n"))
	}
	u.wantIn(u.deploy(args...).Stderr, "No changes")

	u.edit("shop.yaml", "512 MB", "5 MB")
	u.edit("shop.yaml", "$get_input", "get_input")
	u.fails([]string{"validate", "shop.yaml"}, printed[0])
}

func TestExportGuide(t *testing.T) {
	t.Parallel()
	c := newLeaver(t, tftest.AnyCLI(t))
	blocks := c.followGuide("tosca-export.md")
	c.tosca("deploy", "--yes", "nubes-account.yaml", "--state", "account")
	deploy, export, _ := strings.Cut(blocks["shell"][0], "\n")
	c.Succeeds(c.Nubes(strings.Fields(deploy + " --yes")[1:]...))
	c.want(c.Succeeds(c.Nubes(strings.Fields(export)[1:]...)).Stdout, blocks["text"][0])
	c.want(c.Read("infra/nubes_postgres_database.tf"), blocks["terraform"][0])
}
