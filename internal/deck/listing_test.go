package deck

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"terraform.local/nubes/internal/sandbox"
)

func uidsOf(instances []*Instance) (uids []string) {
	for _, instance := range instances {
		uids = append(uids, instance.UID)
	}
	return slices.Sorted(slices.Values(uids))
}

func TestListingUnderEachQuirk(t *testing.T) {
	for name, options := range map[string]sandbox.Options{
		"none":            {},
		"small pages":     {Quirks: []sandbox.Quirk{sandbox.SmallPages}},
		"shifting pages":  {Quirks: []sandbox.Quirk{sandbox.ShiftingPages}},
		"ignored filters": {Quirks: []sandbox.Quirk{sandbox.IgnoredFilters}},
		"exact search":    {Quirks: []sandbox.Quirk{sandbox.ExactSearch}},
		"all, and faults": {Quirks: []sandbox.Quirk{sandbox.SmallPages, sandbox.ShiftingPages, sandbox.IgnoredFilters}, Faults: 0.2, Seed: 1},
	} {
		t.Run(name, func(t *testing.T) {
			const odd = `Бд & "50%" ../a?b=c#d`
			cloud := must(sandbox.New(options))
			dummies := must(cloud.Seed("dummy", "web", 105, nil))
			redis, deleted := must(cloud.Put("redis", odd, nil)), must(cloud.Put("redis", "web-1", nil))
			same(t, "deleting", cloud.SetStatus(deleted, sandbox.Deleted), nil)
			client := clientOf(serve(t, cloud) + sandbox.BasePath)
			for filter, want := range map[Filter][]string{
				{}:                                 append(slices.Clone(dummies), redis),
				{ServiceID: 1}:                     dummies,
				{Name: "WEB-1"}:                    {dummies[0]},
				{Name: "web-1", Exhaustive: true}:  {dummies[0]},
				{Name: "web-1", WithDeleted: true}: {dummies[0], deleted},
				{Name: odd}:                        {redis},
				{Name: "web"}:                      nil,
			} {
				same(t, fmt.Sprintf("%+v", filter), uidsOf(must(client.Instances(t.Context(), filter))), slices.Sorted(slices.Values(want)))
			}
		})
	}
}

func TestDeletionBetweenPagesHidesNoOtherInstance(t *testing.T) {
	cloud := must(sandbox.New(sandbox.Options{Quirks: []sandbox.Quirk{sandbox.SmallPages}}))
	uids := must(cloud.Seed("dummy", "web", 20, nil))
	client, _ := scripted(t, cloud.ServeHTTP, func(w http.ResponseWriter, r *http.Request) {
		same(t, "deleting", cloud.SetStatus(uids[0], sandbox.Deleted), nil)
		cloud.ServeHTTP(w, r)
	}, cloud.ServeHTTP)
	listed := uidsOf(must(clientOf(client.Endpoint()+sandbox.BasePath).Instances(t.Context(), Filter{})))
	for _, uid := range uids[1:] {
		if !slices.Contains(listed, uid) {
			t.Errorf("%s slipped between the pages", uid)
		}
	}
}

func pageOf(total string, names ...string) http.HandlerFunc {
	var rows []string
	for _, name := range names {
		rows = append(rows, fmt.Sprintf(`{"instanceUid":%q,"displayName":%[1]q}`, name))
	}
	return gives(`{"results":[` + strings.Join(rows, ",") + `],"total":` + total + `}`)
}

func TestListingStopsAtTheTotalOrAnEmptyPage(t *testing.T) {
	const address = "GET /instances?isAuxiliary=false&isDeleted=false&page=%d&pageSize=100&serviceId=90"
	for _, pages := range [][]http.HandlerFunc{
		{pageOf("3", "c", "a"), pageOf("3", "b")},
		{pageOf(`"3"`, "c", "a"), pageOf(`"3"`, "b")},
		{pageOf("null", "c", "a"), pageOf("null", "b"), pageOf("null")},
	} {
		client, server := scripted(t, pages...)
		var names, requests []string
		for _, instance := range must(client.Instances(t.Context(), Filter{ServiceID: 90})) {
			names = append(names, instance.Name)
		}
		for i := range pages {
			requests = append(requests, fmt.Sprintf(address, i+1))
		}
		same(t, "names", names, []string{"a", "b", "c"})
		same(t, "requests", server.seen(), requests)
	}
}

func TestListingThatNeverEnds(t *testing.T) {
	var count atomic.Int32
	for requests, endless := range map[int]http.HandlerFunc{
		1 + maxPasses: pageOf("null", "same"),
		MaxPages:      func(w http.ResponseWriter, r *http.Request) { pageOf("1e9", fmt.Sprint(count.Add(1)))(w, r) },
	} {
		client, server := scripted(t, endless)
		_, err := client.Instances(t.Context(), Filter{})
		wantError(t, err, "does not end", "1000 pages")
		same(t, "uncertain", Uncertain(err), false)
		same(t, "requests", len(server.seen()), requests)
	}
}

func TestOtherJSONIsNotAnEmptyAccount(t *testing.T) {
	for _, body := range []string{`{}`, `[]`, `{"results":null}`, `{"results":[{"id":1}],"total":1}`} {
		client, _ := scripted(t, gives(body))
		_, err := client.Instances(t.Context(), Filter{})
		wantError(t, err, "check that the endpoint is the Deck API")
	}
}
