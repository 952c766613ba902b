package lifecycle

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform.local/nubes/internal/sandbox"
)

func TestOfTwoWorkspacesRacingForANameOneWins(t *testing.T) {
	t.Parallel()
	for round := range 20 {
		inWorld(t, sandbox.Options{Quirks: [][]sandbox.Quirk{nil, {sandbox.DuplicateNames}}[round%2], JobTime: shortJob}, func(w *world) {
			// Neither may take the name until both have seen it free.
			var arrived sync.WaitGroup
			var posts atomic.Int32
			arrived.Add(2)
			w.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
				if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/instances") {
					return false
				}
				if n := posts.Add(1); n <= 2 {
					arrived.Done()
					arrived.Wait()
					time.Sleep(time.Duration(int(n)*(round/2)) * 700 * time.Microsecond)
				}
				return false
			})
			var failures [2]error
			w.each(2, func(i int, _ string) error {
				failures[i] = w.runAlone().create(redis("it", fmt.Sprint(600+i)))
				return nil
			})
			winner := 0
			if failures[0] != nil {
				winner = 1
			}
			w.must(failures[winner])
			w.wantError(failures[1-winner], "already exists")
			wantEqual(w.t, "the CPU", w.want("redis", "it", sandbox.Running, "create").Param(cpu), fmt.Sprint(600+winner))
		})
	}
}

func TestTwoPipelinesChangingOneInstanceLoseNeitherChange(t *testing.T) {
	t.Parallel()
	for round := range 36 {
		inWorld(t, sandbox.Options{Quirks: [][]sandbox.Quirk{nil, {sandbox.BusyConflict}, strict}[round%3], JobTime: time.Second}, func(w *world) {
			record := w.addRedis("it")
			w.each(2, func(i int, _ string) error {
				time.Sleep(time.Duration(i*(round/3)) * 900 * time.Microsecond)
				return w.runAlone().update(record, []string{cpu, memory}[i], "900")
			})
			instance := w.want("redis", "it", sandbox.Running, "create", "modify", "modify")
			wantEqual(w.t, "CPU and memory", instance.Param(cpu)+" "+instance.Param(memory), "900 900")
		})
	}
}

func TestAConsoleChangeWhileValuesArePostedIsKept(t *testing.T) {
	usually(t, func(w *world) {
		record := w.addRedis("it")
		w.before("/validate-cfs", func() { w.must(w.Run(record.UID, "modify", sized("memory", 900))) })
		w.must(w.run().update(record, cpu, "700"))
		instance := w.want("redis", "it", sandbox.Running, "create", "modify", "modify")
		wantEqual(w.t, "CPU and memory", instance.Param(cpu)+" "+instance.Param(memory), "700 900")
	})
}

func TestASecondClaimOfANameInOneRunIsAnError(t *testing.T) {
	usually(t, func(w *world) {
		p := w.run()
		w.must(p.create(adopting(redis("it", "600"))))
		w.wantError(p.create(adopting(redis("IT", "700"))), "Another object of this run")
		w.want("redis", "it", sandbox.Running, "create")
	})
}
