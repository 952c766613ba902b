package deploy_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
)

// A kill before or after any step may be followed by the same command, a revert, another edit or an undeploy.
func TestEveryKillIsRecoveredFrom(t *testing.T) {
	const first = hosted + "    gone: { type: VM }\n"
	second := strings.NewReplacer("seed: a", "seed: b", "size: small", "size: large", "gone:", "added:").Replace(first)
	third := strings.NewReplacer("seed: a", "seed: c", "gone:", "other:").Replace(first)
	s := newSite(t, first)
	var kills []*site
	s.around = func(context.Context) { kills = append(kills, s.fork()) }
	s.deploy()
	s.write("t.yaml", types+second)
	s.deploy()
	s.undeploy()
	s.want(len(kills), 2*13)
	for _, killed := range kills {
		for nodes, want := range map[string][]string{first: {"app=a", "gone", "vm"}, second: {"app=b", "added", "vm"}, third: {"app=c", "other", "vm"}, "": nil} {
			c := killed.fork()
			if nodes != "" {
				c.write("t.yaml", types+nodes)
				c.deploy()
				c.want(c.installed, map[string]bool{want[0] + "@" + c.machines["vm"].address: true})
				c.want(slices.Sorted(maps.Keys(c.machines)), want[1:])
			}
			c.undeploy()
		}
	}
}

func TestChangeThatWasCutShortIsLeftOut(t *testing.T) {
	s := newSite(t, hosted)
	var killed *site
	s.around = func(context.Context) { killed = s.fork() }
	s.deploy()
	whole, status := killed.read("state/instance.json"), killed.state().Status("")
	s.want([]string{status.Nodes[0].State, status.Nodes[1].State}, []string{"started", "configuring"})

	killed.write("state/instance.json", whole+`{"progress":{"vm":nu`)
	s.want(killed.state().Status(""), status)
	killed.deploy()
	killed.wantTrace("app.configure=x@host1")
}
