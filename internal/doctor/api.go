package doctor

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"terraform.local/nubes/internal/deck"
)

const (
	cannotTell = "this account cannot tell"
	// realmService is PostgreSQL, which every stand runs on some realm.
	realmService = 90
)

// api observes how this stand settles what is unknown of the API. The client is right either way, so nothing here fails.
func (e *examination) api(ctx context.Context) Check {
	size, total, err := e.client.FirstPage(ctx, deck.Filter{WithAuxiliary: true, WithDeleted: true})
	if err != nil {
		return Check{Verdict: Warning, Summary: explain(err)}
	}
	paging := fmt.Sprintf("the first holds %d of %s", size, counted(len(e.instances), "instance"))
	if total < 0 {
		paging += ", and states no total"
	}
	details := []string{"pages: " + paging}
	if len(e.instances) > 0 {
		details = append(details, e.filters(ctx)...)
		details = append(details, e.habits()...)
	}
	_, err = e.client.ServiceIDs(ctx)
	details = append(details, "list of services: "+availability(err))
	_, err = e.client.Realms(ctx, realmService)
	details = append(details, "list of realms: "+availability(err), "requests: "+e.traffic.String())
	return Check{Verdict: OK, Summary: "how this stand behaves where the API is undocumented", Details: details}
}

func availability(err error) string {
	if err != nil {
		return explain(err)
	}
	return "works"
}

// filters tries each on a sample instance, and goes by the total that the server states.
func (e *examination) filters(ctx context.Context) []string {
	sample := e.instances[0]
	part := []rune(sample.Name)
	part = part[:max(len(part)-1, 0)]
	try := func(filter deck.Filter, mustDrop func(*deck.Instance) bool, ifNone string) string {
		if !slices.ContainsFunc(e.instances, mustDrop) {
			return cannotTell
		}
		filter.WithAuxiliary = true
		switch _, total, err := e.client.FirstPage(ctx, filter); {
		case err != nil:
			return explain(err)
		case total < 0:
			return cannotTell
		case total == 0:
			return ifNone
		case total >= len(e.instances):
			return "ignored"
		}
		return "works"
	}
	return []string{
		"isDeleted filter: " + try(deck.Filter{},
			func(i *deck.Instance) bool { return i.Phase == deck.PhaseDeleted }, "works"),
		"serviceId filter: " + try(deck.Filter{ServiceID: sample.ServiceID, WithDeleted: true},
			func(i *deck.Instance) bool { return i.ServiceID != sample.ServiceID }, "finds nothing"),
		"search by part of a name: " + try(deck.Filter{Name: string(part), WithDeleted: true},
			func(i *deck.Instance) bool {
				return !strings.Contains(strings.ToLower(i.Name), strings.ToLower(string(part)))
			}, "finds nothing"),
	}
}

// habits reads off the listing what past use of the account has shown.
func (e *examination) habits() []string {
	statuses, live, deleted := map[string]bool{}, map[string]int{}, map[string]int{}
	timestamps := "understood"
	for _, instance := range e.instances {
		statuses[strconv.Quote(instance.Status)] = true
		if key := fmt.Sprint(instance.ServiceID, "/", strings.ToLower(instance.Name)); instance.Phase == deck.PhaseDeleted {
			deleted[key]++
		} else {
			live[key]++
		}
		if instance.Created.IsZero() {
			timestamps = "missing, or in an unknown form"
		}
	}
	shared, reused := "not seen", "not seen"
	for key, count := range live {
		if count > 1 {
			shared = "seen"
		}
		if deleted[key] > 0 {
			reused = "seen"
		}
	}
	return []string{
		"one name on two instances of a service: " + shared,
		"a deleted instance's name in use again: " + reused,
		"status texts: " + strings.Join(slices.Sorted(maps.Keys(statuses)), ", "),
		"timestamps: " + timestamps,
	}
}

// traffic sums up the answers to every attempt, which shows rate limits and passing faults that retries hide.
type traffic struct {
	mu       sync.Mutex
	statuses map[int]int
	times    []time.Duration
}

func (t *traffic) note(_ context.Context, _, _ string, status int, took time.Duration) {
	t.add(status, took)
}

func (t *traffic) add(status int, took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.statuses == nil {
		t.statuses = map[int]int{}
	}
	t.statuses[status]++
	t.times = append(t.times, took)
}

func (t *traffic) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	median := slices.Sorted(slices.Values(t.times))[len(t.times)/2]
	parts := []string{fmt.Sprintf("%d, median %d ms", len(t.times), median.Milliseconds())}
	for _, status := range slices.Sorted(maps.Keys(t.statuses)) {
		if status == 0 {
			parts = append(parts, fmt.Sprintf("%d unanswered", t.statuses[status]))
		} else if status >= http.StatusMultipleChoices {
			parts = append(parts, fmt.Sprintf("%d answered %d", t.statuses[status], status))
		}
	}
	return strings.Join(parts, "; ")
}
