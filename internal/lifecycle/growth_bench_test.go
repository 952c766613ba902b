//go:build unix

package lifecycle

import (
	"cmp"
	"maps"
	"math"
	"net/http"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"

	"terraform.local/nubes/internal/sandbox"
)

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// cost is the least of several runs. The processor time is the engine's alone: not the sandbox's, nor the collector's.
func cost(b *testing.B, load workload, n int) (requests int, spent time.Duration) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	spent = math.MaxInt64
	for range 3 {
		w := newWorld(b, sandbox.Options{})
		w.latency = 0
		run := load.prepare(w, n)
		var serving time.Duration
		w.intercept(func(rw http.ResponseWriter, r *http.Request) bool {
			began := processorTime()
			w.ServeHTTP(rw, r)
			serving += processorTime() - began
			return true
		})
		runtime.GC()
		began := processorTime()
		requests = run()
		spent = min(spent, processorTime()-began-serving)
	}
	return requests, spent
}

// BenchmarkTenTimesTheWork fails if that takes more than twelve times the requests, and reports the same ratio of processor time.
func BenchmarkTenTimesTheWork(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(workloads)) {
		b.Run(name, func(b *testing.B) {
			// The API shows a parent only with all that it holds, so for users each answer grows with the work, and the time with it.
			n := cmp.Or(map[string]int{"create users": 10, "create applications": 30}[name], 100)
			for b.Loop() {
				fewRequests, little := cost(b, workloads[name], n)
				manyRequests, much := cost(b, workloads[name], 10*n)
				b.ReportMetric(float64(manyRequests)/float64(10*n), "requests/thing")
				b.ReportMetric(much.Seconds()*1e6/float64(10*n), "cpu-µs/thing")
				b.ReportMetric(float64(manyRequests)/float64(fewRequests), "x-requests")
				b.ReportMetric(float64(much)/float64(little), "x-cpu")
				if manyRequests > 12*fewRequests {
					b.Errorf("%d take %d requests, and %d take %d", n, fewRequests, 10*n, manyRequests)
				}
			}
		})
	}
}
