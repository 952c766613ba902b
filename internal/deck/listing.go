package deck

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	pageSize = 100
	// A listing that shifted while it was read is read again, and the passes are joined.
	maxPasses = 5
)

// Filter narrows a listing. The zero value lists the account's own instances that are not deleted.
type Filter struct {
	ServiceID int
	// Name must match whole, ignoring case.
	Name string
	// Exhaustive does without the server's search, whose matching rules are unknown.
	Exhaustive bool
	// WithAuxiliary adds the instances that services make for themselves.
	WithAuxiliary bool
	WithDeleted   bool
}

func (f Filter) query() url.Values {
	query := url.Values{"pageSize": {strconv.Itoa(pageSize)}}
	if f.ServiceID != 0 {
		query.Set("serviceId", strconv.Itoa(f.ServiceID))
	}
	if f.Name != "" && !f.Exhaustive {
		query.Set("search", f.Name)
	}
	if !f.WithAuxiliary {
		query.Set("isAuxiliary", "false")
	}
	if !f.WithDeleted {
		query.Set("isDeleted", "false")
	}
	return query
}

// admits filters again, since the server may ignore any part of a query.
func (f Filter) admits(instance *Instance) bool {
	return (f.ServiceID == 0 || instance.ServiceID == 0 || instance.ServiceID == f.ServiceID) &&
		(f.Name == "" || strings.EqualFold(instance.Name, f.Name)) &&
		(f.WithDeleted || instance.Phase != PhaseDeleted)
}

type page struct {
	Results []wireInstance
	Total   count
}

func (p *page) missing() string {
	for i := range p.Results {
		if field := p.Results[i].missing(); field != "" {
			return within("results", field)
		}
	}
	return lacks(p.Results == nil, "results")
}

// count is a total that a collection may leave out.
type count struct {
	number int
	stated bool
}

func (c *count) UnmarshalJSON(data []byte) error {
	var number integer
	err := number.UnmarshalJSON(data)
	*c = count{int(number), !isBlank(data)}
	return err
}

// Instances lists every instance that the filter admits, by name and then UUID.
func (c *Client) Instances(ctx context.Context, filter Filter) ([]*Instance, error) {
	all := map[string]*Instance{}
	for pass := 1; ; pass++ {
		before := len(all)
		steady, err := c.readPages(ctx, filter.query(), all)
		if err != nil {
			return nil, err
		}
		if steady || pass > 1 && len(all) == before || pass == maxPasses {
			break
		}
	}
	var admitted []*Instance
	for _, instance := range all {
		if filter.admits(instance) {
			admitted = append(admitted, instance)
		}
	}
	slices.SortFunc(admitted, func(a, b *Instance) int { return strings.Compare(a.Name+"\x00"+a.UID, b.Name+"\x00"+b.UID) })
	return admitted, nil
}

// readPages adds one pass to all. It reports whether the listing held still, as far as totals and repeated rows show.
func (c *Client) readPages(ctx context.Context, query url.Values, all map[string]*Instance) (steady bool, err error) {
	seen := map[string]bool{}
	var firstTotal count
	steady = true
	for number, stale := 1, 0; number <= MaxPages && stale < maxPasses; number++ {
		query.Set("page", strconv.Itoa(number))
		var current page
		if err := c.get(ctx, "/instances", query, &current); err != nil {
			return false, err
		}
		if number == 1 {
			firstTotal = current.Total
		}
		before := len(seen)
		for i := range current.Results {
			instance := current.Results[i].instance()
			seen[instance.UID] = true
			all[instance.UID] = instance
		}
		steady = steady && current.Total == firstTotal && len(seen)-before == len(current.Results)
		if len(current.Results) == 0 || current.Total.stated && len(seen) >= current.Total.number {
			return steady && len(seen) >= current.Total.number, nil
		}
		stale++
		if len(seen) > before {
			stale = 0
		}
	}
	return false, &Error{Method: "GET", Path: "/instances", final: true, advice: "check that the endpoint is the Deck API",
		Err: fmt.Errorf("the listing does not end: its pages repeat, or pass the limit of %d pages", MaxPages)}
}

// FirstPage shows how the server itself answers a filter: nothing is filtered again. The total is -1 if it states none.
func (c *Client) FirstPage(ctx context.Context, filter Filter) (size, total int, err error) {
	query := filter.query()
	query.Set("page", "1")
	var first page
	if err := c.get(ctx, "/instances", query, &first); err != nil {
		return 0, 0, err
	}
	if !first.Total.stated {
		return len(first.Results), -1, nil
	}
	return len(first.Results), first.Total.number, nil
}
