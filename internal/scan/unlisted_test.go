//go:build peers

package scan_test

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

func TestPeersProvidersWithoutLists(t *testing.T) {
	t.Parallel()
	for provider, ids := range map[string]string{
		"random": "random_password " + canary + "\nrandom_integer 7,1,10\nrandom_id p-9hUg\nrandom_string a${b}\n" +
			"random_uuid aabbccdd-eeff-0011-2233-445566778899\nrandom_bytes 8/fu3q+2DcgSJ19i0jZ5Cw==",
		"time": "time_static 2020-02-12T06:36:13Z\ntime_offset 2020-02-12T06:36:13Z,0,0,7,0,0,0\ntime_sleep 30s,",
	} {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			tftest.EachCLI(t, func(t *testing.T, cli tftest.CLI) {
				s := site{tftest.NewEmpty(t, cli, ""), t, provider}
				s.MirrorPeers(provider)
				wantText(t, s.scan(2).Stderr, "cannot list its objects", "--ids FILE")
				o := s.scanClean("--ids", s.input("ids", ids), "--write-secrets")
				wantEqual(t, strings.Count(ids, "\n")+1, len(o.Imported))
				s.Apply()
			})
		})
	}
}
