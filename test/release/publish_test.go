//go:build peers

package release

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

const thisPlatform = runtime.GOOS + "_" + runtime.GOARCH

// checkout is a clone of the working tree, in which make runs as it would for a maintainer.
type checkout struct {
	t   *testing.T
	dir string
	env []string
}

func clone(t *testing.T) *checkout {
	t.Helper()
	root := tftest.Root(t)
	origin := &checkout{t: t, dir: t.TempDir(), env: []string{
		"NUBES_TOOLS=" + filepath.Join(root, ".tools"),
		"MAKEFLAGS=",
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.test",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.test",
	}}
	// Changes that are not committed yet are under test too.
	origin.run("git", "init", "--quiet")
	origin.run("git", "--git-dir", filepath.Join(origin.dir, ".git"), "--work-tree", root, "add", "--all")
	origin.run("git", "commit", "--quiet", "--message", "Working tree")

	cloned := &checkout{t: t, dir: t.TempDir(), env: origin.env}
	cloned.run("git", "clone", "--quiet", "file://"+origin.dir, ".")
	return cloned
}

func (c *checkout) try(program string, args ...string) (string, error) {
	cmd := exec.CommandContext(c.t.Context(), program, args...)
	cmd.Dir, cmd.Env = c.dir, append(os.Environ(), c.env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (c *checkout) run(program string, args ...string) string {
	c.t.Helper()
	out, err := c.try(program, args...)
	if err != nil {
		c.t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return out
}

// useThrowawayKey makes a signing key in a keyring of its own, and returns the key's id.
func (c *checkout) useThrowawayKey() string {
	c.t.Helper()
	keyring, err := os.MkdirTemp("", "gpg") // short, since it holds the agent's socket
	check(c.t, err)
	c.t.Cleanup(func() {
		_ = exec.Command("gpgconf", "--homedir", keyring, "--kill", "all").Run()
		_ = os.RemoveAll(keyring)
	})
	c.env = append(c.env, "GNUPGHOME="+keyring)
	c.run("gpg", "--batch", "--passphrase", "", "--quick-generate-key", "Throwaway", "rsa2048", "sign")
	fingerprint := regexp.MustCompile(`fpr:+(\w+):`).FindStringSubmatch(c.run("gpg", "--with-colons", "--list-keys"))[1]
	c.env = append(c.env, "GPG_FINGERPRINT="+fingerprint)
	return fingerprint[len(fingerprint)-16:]
}

// buildForThisPlatformOnly saves compiling every dependency six times.
func (c *checkout) buildForThisPlatformOnly() {
	c.t.Helper()
	path := filepath.Join(c.dir, ".goreleaser.yml")
	config, err := os.ReadFile(path)
	check(c.t, err)
	config = regexp.MustCompile(`targets: \[.*\]`).ReplaceAll(config, []byte("targets: ["+thisPlatform+"]"))
	check(c.t, os.WriteFile(path, config, fs.ModePerm))
}

func (c *checkout) tag(version string) {
	c.t.Helper()
	c.run("git", "commit", "--quiet", "--all", "--allow-empty", "--message", "Release "+version)
	c.run("git", "tag", "v"+version)
}

func TestPeersPublishedRelease(t *testing.T) {
	bucket := newBucket(t)
	maintainer := clone(t)
	maintainer.env = append(maintainer.env, bucket.env()...)
	keyID := maintainer.useThrowawayKey()
	maintainer.buildForThisPlatformOnly()
	for _, version := range []string{"1.0.0", "1.1.0"} {
		maintainer.tag(version)
		maintainer.run("make", "publish")
	}
	if out, err := maintainer.try("make", "publish"); err == nil || !strings.Contains(out, "1.1.0 is already published") {
		t.Fatalf("publishing a version again gave %v:\n%s", err, out)
	}

	t.Run("registry", func(t *testing.T) {
		tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) { installsFromRegistry(t, cli, bucket, keyID) })
	})
	t.Run("mirror", func(t *testing.T) {
		tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) { installsFromMirror(t, cli, bucket) })
	})
	t.Run("tampered", func(t *testing.T) {
		tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) { refusesTampering(t, cli, bucket) })
	})
	t.Run("archive", func(t *testing.T) {
		name := "nubes_1.1.0_" + thisPlatform
		download := &checkout{t: t, dir: t.TempDir()}
		check(t, os.WriteFile(filepath.Join(download.dir, "archive"), bucket.get(t, fmt.Sprintf("releases/1.1.0/%s.tar.gz", name)), 0o644))
		download.run("tar", "-xzf", "archive")
		dir := filepath.Join(download.dir, name)
		if got := download.run(filepath.Join(dir, "nubes"), "--version"); got != "nubes version 1.1.0\n" {
			t.Errorf("got %q", got)
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(download.run("cat", filepath.Join(dir, "README.md")), -1) {
			_, err := os.Stat(filepath.Join(dir, link[1]))
			check(t, err)
		}
		download.run(filepath.Join(dir, "nubes"), "tosca", "validate", filepath.Join(dir, "examples", "tosca", "site", "site.yaml"))
		tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) { runsTheDemo(t, cli, dir) })
	})
	t.Run("site", func(t *testing.T) {
		for key, want := range map[string]string{"resources/postgres.html": "nubes_postgres", "search/search_index.json": "delete_on_destroy"} {
			if !strings.Contains(string(bucket.get(t, key)), want) {
				t.Errorf("%s lacks %q", key, want)
			}
		}
	})
}

func TestPeersBuiltFromAClone(t *testing.T) {
	user := clone(t)
	user.run("make", "build")

	t.Run("a stale page and a broken link are refused", func(t *testing.T) {
		check(t, os.WriteFile(filepath.Join(user.dir, "docs", "resources", "s3.md"), []byte("# S3\n\n[Gone](gone.md)\n"), 0o644))
		for target, want := range map[string]string{"docs-check": "stale; run `make docs` and commit them:\n  resources/s3.md\n", "site": "gone.md"} {
			if out, err := user.try("make", target); err == nil || !strings.Contains(out, want) {
				t.Errorf("make %s gave %v, want %q in:\n%s", target, err, want, out)
			}
		}
	})

	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(filepath.Join(user.dir, "bin"))))
	check(t, os.Rename(filepath.Join(user.dir, "examples"), filepath.Join(dir, "examples")))
	check(t, os.RemoveAll(user.dir))
	tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) { runsTheDemo(t, cli, dir) })
}
