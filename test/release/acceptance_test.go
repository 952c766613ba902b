//go:build peers

package release

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

func TestPeersAcceptanceSuiteRunsOnTheNamedStand(t *testing.T) {
	t.Parallel()
	endpoint := tftest.Sandbox(t, "held-names", "no-second-post")
	maintainer := &checkout{t: t, dir: tftest.Root(t), env: []string{"MAKEFLAGS=", "NUBES_API_ENDPOINT=" + endpoint, "NUBES_API_TOKEN=any"}}
	// Other suites are running the programs in bin.
	out := maintainer.run("make", "--assume-old=build", "testacc", "TESTFLAGS=")
	wantAll(t, out, "--- PASS: TestAccDummy", "nubes sandbox --quirk held-names --quirk no-second-post\n")
	if strings.Contains(out, "LEFT BEHIND") {
		t.Error(out)
	}
}
