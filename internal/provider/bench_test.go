//go:build peers && linux

package provider_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

// target reports a figure, and fails the benchmark if it is over its limit.
func target(b *testing.B, figure, limit float64, unit string) {
	b.Helper()
	b.ReportMetric(figure, unit)
	if figure > limit {
		b.Errorf("%s is %.2f, and may be %.2f", unit, figure, limit)
	}
}

func eachCLI(b *testing.B, run func(*testing.B, tftest.CLI)) {
	for _, cli := range tftest.CLIs(b) {
		b.Run(cli.Name, func(b *testing.B) { run(b, cli) })
	}
}

func BenchmarkRequests(b *testing.B) {
	for b.Loop() {
		c := newCloud(b, sandbox.Options{})
		withSecrets, without := planRequests(c, tftest.New(b, tftest.AnyCLI(b), c.endpoint))
		target(b, float64(withSecrets), 5, "plan")
		target(b, float64(without), 3, "plan-without-secrets")
		few := float64(bucketRequests(b, 100))
		target(b, few, 19, "bucket-among-100")
		target(b, float64(bucketRequests(b, 10_000)), few, "bucket-among-10000")
	}
}

// BenchmarkNoticing times, on the server, the last poll of a job against the job's end.
func BenchmarkNoticing(b *testing.B) {
	for _, length := range []time.Duration{500 * time.Millisecond, 4 * time.Second, 30 * time.Second} {
		b.Run(length.String(), func(b *testing.B) {
			for b.Loop() {
				c := newCloud(b, sandbox.Options{JobTime: length})
				g := newGate(c)
				var mu sync.Mutex
				var started, polled time.Time
				polls := 0
				g.answer.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
					mu.Lock()
					defer mu.Unlock()
					if strings.HasSuffix(r.URL.Path, "/run") {
						started = time.Now()
					} else if !started.IsZero() && strings.Contains(r.URL.Path, "/instanceOperations/") {
						polled, polls = time.Now(), polls+1
					}
					return false
				}))
				w := tftest.New(b, tftest.AnyCLI(b), g.endpoint)
				w.Config(redis("it"))
				w.Apply()
				target(b, (polled.Sub(started) - length).Seconds(), min(max(0.3, length.Seconds()/4), 5), "s-late")
				target(b, float64(polls), float64(length/(5*time.Second)+1+20), "polls")
			}
		})
	}
}

// withState gives a workspace n instances of one resource without creating them one by one, and refreshes them.
func withState(b *testing.B, w *tftest.Workspace, kind, provider string, n int, attributes func(i int) map[string]any) {
	instances := make([]map[string]any, n)
	for i := range instances {
		instances[i] = map[string]any{"index_key": i, "schema_version": 0, "attributes": attributes(i)}
	}
	state, err := json.Marshal(map[string]any{"version": 4, "terraform_version": "1.11.0", "serial": 1, "lineage": "bench", "resources": []any{
		map[string]any{"mode": "managed", "type": kind, "name": "all", "provider": fmt.Sprintf("provider[%q]", provider), "instances": instances},
	}})
	if err != nil {
		b.Fatal(err)
	}
	w.Init()
	w.Write("terraform.tfstate", string(state))
	w.Succeeds(w.Run("apply", "-refresh-only", "-auto-approve"))
}

func buckets(b *testing.B, cli tftest.CLI, n int) (*cloud, *tftest.Workspace) {
	c := newCloud(b, sandbox.Options{})
	s3 := c.addBackups()
	uids, err := c.Seed("s3bucket", "bucket", n, sandbox.Params{"s3UserUid": s3, "bucketName": "bucket"})
	c.must(err)
	w := tftest.New(b, cli, c.endpoint)
	w.Config(child("s3bucket", "all", fmt.Sprint("count = ", n), `resource_name = "bucket-${count.index + 1}"`, set("s3_user_uid", s3), `bucket_name = "bucket"`))
	withState(b, w, "nubes_s3bucket", "terraform.local/nubes/nubes", n, func(i int) map[string]any { return map[string]any{"id": uids[i]} })
	return c, w
}

// randomIDs is the baseline: a provider that has no network at all.
func randomIDs(b *testing.B, cli tftest.CLI, n int) *tftest.Workspace {
	w := tftest.NewEmpty(b, cli, "")
	w.MirrorPeers("random")
	w.Config(fmt.Sprintf("resource \"random_id\" \"all\" {\n  count = %d\n  byte_length = 4\n}\n", n))
	return w
}

func timedPlan(w *tftest.Workspace) (time.Duration, tftest.Usage) {
	stop, started := w.Watch("terraform-provider-"), time.Now()
	w.Succeeds(w.Run("plan", "-detailed-exitcode"))
	return time.Since(started), stop()
}

func BenchmarkPlanOfAThousand(b *testing.B) {
	eachCLI(b, func(b *testing.B, cli tftest.CLI) {
		baseline := randomIDs(b, cli, 1000)
		withState(b, baseline, "random_id", "hashicorp/random", 1000, func(int) map[string]any {
			return map[string]any{"id": "AAAAAQ", "b64_url": "AAAAAQ", "b64_std": "AAAAAQ==", "hex": "00000001", "dec": "1", "byte_length": 4}
		})
		_, hundred := buckets(b, cli, 100)
		c, thousand := buckets(b, cli, 1000)
		for b.Loop() {
			before := c.Requests("")
			theirs, theirUsage := timedPlan(baseline)
			ours, usage := timedPlan(thousand)
			_, tenth := timedPlan(hundred)
			b.ReportMetric(theirs.Seconds(), "random_id-s")
			b.ReportMetric(ours.Seconds(), "buckets-s")
			b.ReportMetric(usage.CPU.Seconds(), "provider-cpu-s")
			target(b, float64(c.Requests("")-before), 1000, "requests")
			target(b, ours.Seconds()/theirs.Seconds(), 1.6, "x-random_id")
			target(b, usage.CPU.Seconds()/theirUsage.CPU.Seconds(), 1, "x-cpu-of-random")
			target(b, usage.PeakMiB, 100, "provider-MiB")
			target(b, usage.CPU.Seconds()/tenth.CPU.Seconds(), 12, "x-cpu-of-100")
		}
	})
}

func BenchmarkApplyOfAHundred(b *testing.B) {
	const count, parallelism, job = 100, 10, 2 * time.Second
	eachCLI(b, func(b *testing.B, cli tftest.CLI) {
		for b.Loop() {
			c := newCloud(b, sandbox.Options{JobTime: job, Latency: 50 * time.Millisecond})
			w := tftest.New(b, cli, c.endpoint)
			w.Config(child("s3bucket", "all", fmt.Sprint("count = ", count), `resource_name = "bucket-${count.index}"`,
				set("s3_user_uid", c.addBackups()), `bucket_name = "bucket-${count.index}"`))
			w.Init()
			started := time.Now()
			w.Succeeds(w.Run("apply", "-auto-approve", fmt.Sprint("-parallelism=", parallelism)))
			took := time.Since(started)
			w.WantEmptyPlan()
			b.ReportMetric(took.Seconds(), "s")
			target(b, took.Seconds()/(count/parallelism*job).Seconds(), 1.8, "x-jobs")
		}
	})
}

// BenchmarkValidate times the provider's start against that of random, in turns so that both meet the same machine.
func BenchmarkValidate(b *testing.B) {
	eachCLI(b, func(b *testing.B, cli tftest.CLI) {
		ours := tftest.New(b, cli, "")
		ours.Config(block("s3bucket", "it", `s3_user_uid = "backups"`, `bucket_name = "bucket"`))
		workspaces := []*tftest.Workspace{ours, randomIDs(b, cli, 1)}
		for _, w := range workspaces {
			// Users have neither of the tests' shortcuts, and setting up TLS is a large part of a start.
			w.Setenv("TF_DISABLE_PLUGIN_TLS", "")
			w.Setenv("GOGC", "")
			w.Init()
		}
		var took [2]time.Duration
		for b.Loop() {
			for i := range 2 * 10 {
				started := time.Now()
				workspaces[i%2].Succeeds(workspaces[i%2].Run("validate"))
				took[i%2] += time.Since(started)
			}
		}
		b.ReportMetric(took[0].Seconds()/float64(10*b.N), "s")
		target(b, took[0].Seconds()/took[1].Seconds(), 1.4, "x-random")
	})
}
