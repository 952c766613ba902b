package lifecycle

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/sandbox"
)

func TestOfTwoWorkspacesRacingForANameOneWins(t *testing.T) {
	t.Parallel()
	tests := map[string]func(*testing.T){}
	for round := range 20 {
		tests[fmt.Sprint(round)] = func(t *testing.T) {
			w := newWorld(t, sandbox.Options{Quirks: [][]sandbox.Quirk{nil, {sandbox.DuplicateNames}}[round%2], JobTime: 30 * time.Millisecond})
			// Neither may take the name until both have seen it free.
			var arrived sync.WaitGroup
			var posts atomic.Int32
			arrived.Add(2)
			w.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
				if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/instances") && posts.Add(1) <= 2 {
					arrived.Done()
					arrived.Wait()
				}
				return false
			})
			var failures [2]error
			w.each(2, func(i int, _ string) error {
				_, failures[i] = w.runWith(nil).Create(w.ctx(), w.redis("it", fmt.Sprint(600+i)))
				return nil
			})
			winner := 0
			if failures[0] != nil {
				winner = 1
			}
			w.must(failures[winner])
			w.wantError(failures[1-winner], "already exists")
			wantEqual(t, "the CPU", w.want("redis", "it", sandbox.Running, "create").Param(cpu), fmt.Sprint(600+winner))
		}
	}
	together(t, tests)
}

func TestTwoPipelinesChangingOneInstanceLoseNeitherChange(t *testing.T) {
	t.Parallel()
	tests := map[string]func(*testing.T){}
	for round := range 12 {
		tests[fmt.Sprint(round)] = func(t *testing.T) {
			quirks := [][]sandbox.Quirk{nil, {sandbox.BusyConflict}, strict}[round%3]
			w := newWorld(t, sandbox.Options{Quirks: quirks, JobTime: time.Second})
			target := w.addRedis("it")
			w.each(2, func(i int, _ string) error {
				_, err := w.runWith(nil).Update(w.ctx(), target, Change{Set: catalog.Values{[]string{cpu, memory}[i]: "900"}})
				return err
			})
			instance := w.want("redis", "it", sandbox.Running, "create", "modify", "modify")
			wantEqual(t, "CPU and memory", instance.Param(cpu)+" "+instance.Param(memory), "900 900")
		}
	}
	together(t, tests)
}

func TestAConsoleChangeWhileValuesArePostedIsKept(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	target := w.addRedis("it")
	var once sync.Once
	w.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/validate-cfs") {
			once.Do(func() {
				w.must(w.Run(target.UID, "modify", sandbox.Params{"clusterConfiguration": map[string]any{"memory": 900}}))
			})
		}
		return false
	})
	_, err := w.run().Update(w.ctx(), target, Change{Set: catalog.Values{cpu: "700"}})
	w.must(err)
	instance := w.want("redis", "it", sandbox.Running, "create", "modify", "modify")
	wantEqual(t, "CPU and memory", instance.Param(cpu)+" "+instance.Param(memory), "700 900")
}

func TestASecondClaimOfANameInOneRunIsAnError(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	e := w.run()
	w.must(creating(adopting(w.redis("it", "600")))(w.ctx(), e))
	w.wantError(creating(adopting(w.redis("IT", "700")))(w.ctx(), e), "Another resource of this run")
	w.want("redis", "it", sandbox.Running, "create")
}
