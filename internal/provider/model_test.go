package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform.local/nubes/internal/sandbox"
)

// A run of a CLI is slow, so each one takes a random step on many instances at once. The lifecycle's own model goes deeper.
func TestRandomEditsConsoleChangesAndFaultsEndWithCloudStateAndConfigurationAgreeing(t *testing.T) {
	c, w := start(t, sandbox.LostPosts)
	type step struct {
		// cpu is what the configuration says, or 0 if it is silent.
		cpu     int
		stopped bool
		console string
	}
	steps := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
		return step{
			rapid.SampledFrom([]int{0, 600, 700}).Draw(t, "cpu"), rapid.Bool().Draw(t, "stopped"),
			rapid.SampledFrom([]string{"", "resize", "suspend", "delete"}).Draw(t, "console"),
		}
	}), 10, 10)
	want := map[string]int{}
	for round := range 4 {
		c.SetFaults(float64(round%2) / 10)
		var config strings.Builder
		drawn := steps.Example(round)
		for i, step := range drawn {
			name := fmt.Sprint("n", i)
			switch {
			case round == 0:
				want[name] = 500
			case step.console == "delete":
				c.must(c.SetStatus(c.only("redis", name).UID, sandbox.Deleted))
				want[name] = 500
			default:
				c.must(c.SetStatus(c.only("redis", name).UID, sandbox.Running))
			}
			if round > 0 && step.console == "resize" {
				c.resize("redis", name, "cpu", 800)
				want[name] = 800
			}
			if round > 0 && step.console == "suspend" && !step.stopped {
				c.must(c.Run(c.only("redis", name).UID, "suspend", nil))
			}
			size := ""
			if step.cpu != 0 {
				size, want[name] = fmt.Sprint("cpu = ", step.cpu), step.cpu
			}
			config.WriteString(redis(name, sized(size), fmt.Sprint("suspended = ", step.stopped)))
		}
		w.Config(config.String())
		w.Apply("-parallelism=20")
		for i, step := range drawn {
			name := fmt.Sprint("n", i)
			live, state, agreed := c.only("redis", name), w.Resource("nubes_redis."+name), fmt.Sprint(want[name], " ", step.stopped)
			wantEqual(t, name+" in the cloud", fmt.Sprint(live.Param(cpu), " ", live.Status == sandbox.Suspended), agreed)
			wantEqual(t, name+" in state", state.Text("id")+" "+state.Text("cluster_configuration.cpu")+" "+state.Text("suspended"), live.UID+" "+agreed)
		}
	}
}
