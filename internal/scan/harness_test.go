package scan_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform.local/nubes/internal/scan"
	"terraform.local/nubes/internal/tftest"
)

const canary = "CANARY-must-not-reach-any-file"

// site is a workspace whose root module a scan writes.
type site struct {
	*tftest.Workspace
	t        testing.TB
	provider string
}

// toySite has the toy provider, speaking either protocol by the test's name.
func toySite(t *testing.T, cli tftest.CLI, cloud toyCloud) site {
	t.Helper()
	s := site{tftest.NewEmpty(t, cli, ""), t, toySource}
	self, err := os.Executable()
	check(t, err)
	dir := filepath.Join(s.Mirror, toySource, "1.2.3", runtime.GOOS+"_"+runtime.GOARCH)
	check(t, os.MkdirAll(dir, 0o755))
	tftest.WriteExecutable(t, filepath.Join(dir, "terraform-provider-toy"), fmt.Appendf(nil, "#!/bin/sh\nexec '%s'\n", self))
	s.Setenv(toyCloudVariable, s.cloudFile())
	s.Setenv(toyProtocolVariable, strconv.Itoa(5+len(t.Name())%2))
	s.Setenv("GORACE", "atexit_sleep_ms=0")
	s.setCloud(cloud)
	return s
}

// anyToySite is toySite for a parallel test that either CLI will do for.
func anyToySite(t *testing.T, cloud toyCloud) site {
	t.Helper()
	t.Parallel()
	return toySite(t, tftest.AnyCLI(t), cloud)
}

func (s site) cloudFile() string { return filepath.Join(s.Home, "cloud.json") }

func (s site) setCloud(cloud toyCloud) {
	content, err := json.Marshal(cloud)
	check(s.t, err)
	s.Write(s.cloudFile(), string(content))
}

// input writes a file outside the root module and returns its path.
func (s site) input(name, content string) string {
	path := filepath.Join(s.Home, name)
	s.Write(path, content)
	return path
}

func (s site) startScan(args ...string) *tftest.Process {
	return s.StartProgram(tftest.Nubes(s.t), append([]string{"scan", s.provider, "--out", ".", "--cli", s.CLI.Path}, args...)...)
}

// run scans with no folder to write to.
func (s site) run(args ...string) tftest.Result {
	return s.Nubes(append([]string{"scan", s.provider, "--cli", s.CLI.Path}, args...)...)
}

// enter gives the test's own process the environment of the site.
func (s site) enter(t *testing.T) {
	for _, pair := range s.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
}

// outcome is what a scan left behind.
type outcome struct {
	tftest.Result
	scan.Report
	// files are those in the folder, by name.
	files map[string]string
	t     testing.TB
}

// scan must end with the given exit code, and show the canary nowhere but in the file of secrets.
func (s site) scan(exitCode int, args ...string) outcome {
	s.t.Helper()
	o := outcome{Result: s.startScan(args...).Wait(), files: s.files(), t: s.t}
	if o.ExitCode != exitCode {
		s.t.Fatalf("want exit code %d from %s", exitCode, o.Result)
	}
	if report, ok := o.files[scan.ReportFile]; ok {
		check(s.t, json.Unmarshal([]byte(report), &o.Report))
	}
	for name, content := range o.files {
		if name != scan.SecretsFile && strings.Contains(content, canary) {
			s.t.Errorf("%s holds a secret:\n%s", name, content)
		}
	}
	if strings.Contains(o.Stdout+o.Stderr, canary) {
		s.t.Errorf("a secret was printed by %s", o.Result)
	}
	return o
}

func (s site) files() map[string]string {
	entries, err := os.ReadDir(s.Dir)
	check(s.t, err)
	files := map[string]string{}
	for _, entry := range entries {
		if !entry.IsDir() && entry.Name() != ".terraform.lock.hcl" {
			files[entry.Name()] = s.Read(entry.Name())
		}
	}
	return files
}

// scanClean scans with nothing unresolved, and has the CLI confirm that.
func (s site) scanClean(args ...string) outcome {
	s.t.Helper()
	o := s.scan(0, args...)
	s.wantImportsOnly(o)
	return o
}

// wantImportsOnly demands a plan that imports every resource of the scan and changes nothing.
func (s site) wantImportsOnly(o outcome, args ...string) {
	s.t.Helper()
	want := map[string]string{}
	for _, resource := range o.Imported {
		want[resource.Address] = "import"
	}
	if len(want) == 0 {
		s.t.Fatalf("nothing was imported by %s", o.Result)
	}
	if diff := cmp.Diff(want, s.Plan(args...).Changes); diff != "" {
		s.t.Fatalf("the plan does more or less than import (-want +got):\n%s\n%s", diff, s.Run(append([]string{"plan", "-no-color"}, args...)...))
	}
}

// wantNoPlugin fails if a process of the toy provider is still there.
func (s site) wantNoPlugin() {
	s.t.Helper()
	started := regexp.MustCompile(`pid (\d+)`).FindAllStringSubmatch(s.Read(s.cloudFile()+toyLogSuffix), -1)
	if len(started) == 0 {
		s.t.Fatal("the provider never ran")
	}
	for _, match := range started {
		pid, _ := strconv.Atoi(match[1])
		if process, err := os.FindProcess(pid); err == nil && process.Signal(syscall.Signal(0)) == nil {
			s.t.Errorf("the provider's process %d is still there", pid)
		}
	}
}

// resource returns the code of a resource, with the comments above it.
func (o outcome) resource(address string) string {
	o.t.Helper()
	kind, label, _ := strings.Cut(address, ".")
	code := regexp.MustCompile(fmt.Sprintf(`(?m)^(#.*\n)*resource %q %q \{(\}|(?s:.*?)\n\})$`, kind, label)).FindString(o.files[kind+".tf"])
	if code == "" {
		o.t.Fatalf("there is no %s in:\n%s", address, o.files[kind+".tf"])
	}
	return code
}

// wantBody compares all of a resource's code, but for blank space.
func (o outcome) wantBody(address, want string) {
	o.t.Helper()
	code := o.resource(address)
	_, body, _ := strings.Cut(strings.TrimSuffix(code, "}"), "{")
	if oneLine(body) != oneLine(want) {
		o.t.Errorf("got\n%s\nwant the body\n%s", code, want)
	}
}

func (o outcome) entry(address string) scan.Imported {
	o.t.Helper()
	i := slices.IndexFunc(o.Imported, func(entry scan.Imported) bool { return entry.Address == address })
	if i < 0 {
		o.t.Fatalf("the report has no %s, only %v", address, o.addresses())
	}
	return o.Imported[i]
}

func (o outcome) addresses() []string {
	return slices.Sorted(maps.Keys(o.ids()))
}

// ids maps addresses to import IDs.
func (o outcome) ids() map[string]string {
	ids := map[string]string{}
	for _, entry := range o.Imported {
		ids[entry.Address] = entry.ID
	}
	return ids
}

func (o outcome) ignored() map[string][]string {
	ignored := map[string][]string{}
	for _, entry := range o.Imported {
		if len(entry.Ignored) > 0 {
			ignored[entry.Address] = arguments(entry.Ignored)
		}
	}
	return ignored
}

func arguments(notes []scan.ArgumentNote) []string {
	var names []string
	for _, note := range notes {
		names = append(names, note.Argument)
	}
	return names
}

// describe puts each finding on a line: type, name and reason.
func describe(findings []scan.Finding) string {
	var lines strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&lines, "%s %s: %s\n", f.Type, f.Name, f.Reason)
	}
	return lines.String()
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// wantText is blind to blank space.
func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(oneLine(text), oneLine(part)) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func wantNoText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(oneLine(text), oneLine(part)) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}

func wantEqual[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
