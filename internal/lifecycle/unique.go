package lifecycle

import (
	"context"
	"strings"
	"sync"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/plan"
)

// uniqueValues knows who holds the values that no two instances may share. The account is read once in a run.
type uniqueValues struct {
	// reading has room for the one who reads the account.
	reading chan struct{}
	mu      sync.Mutex
	// holders has the UUID for each value of each group that has been read.
	holders map[string]map[string]string
}

func uniqueLeaves(create *plan.Step) (leaves catalog.Params) {
	for _, leaf := range create.Type.Params.Leaves() {
		if leaf.UniqueIn != "" && create.Set[leaf.Path] != "" {
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}

func (u *uniqueValues) add(create *plan.Step, uid string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, leaf := range uniqueLeaves(create) {
		u.holders[leaf.UniqueIn][strings.ToLower(create.Set[leaf.Path])] = uid
	}
}

func (e *Engine) holderOf(ctx context.Context, group, value string) (uid string, err error) {
	u := &e.unique
	select {
	case u.reading <- struct{}{}:
		defer func() { <-u.reading }()
	case <-ctx.Done():
		return "", cloud.Stopped(ctx, nil, "looking for who has the "+group)
	}
	holders := u.holders[group]
	if holders == nil {
		holders = map[string]string{}
		if err := e.Holders(ctx, func(leaf *catalog.Param) bool { return leaf.UniqueIn == group }, func(holder *plan.Instance, value string) {
			holders[strings.ToLower(value)] = holder.UID
		}); err != nil {
			return "", err
		}
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.holders[group] = holders
	return holders[strings.ToLower(value)], nil
}

// checkUnique refuses a value that another instance holds, before a failed job leaves a placeholder.
func (e *Engine) checkUnique(ctx context.Context, create *plan.Step) error {
	for _, leaf := range uniqueLeaves(create) {
		value := create.Set[leaf.Path]
		uid, err := e.holderOf(ctx, leaf.UniqueIn, value)
		var holder *plan.Instance
		if uid != "" {
			holder, err = e.Read(ctx, nil, uid)
		}
		if err != nil {
			return err
		}
		// The holder may have been deleted or changed since.
		for path, text := range holder.Values() {
			if holder.Service.Params.Find(path).UniqueIn == leaf.UniqueIn && strings.EqualFold(text, value) {
				return plan.Errorf(plan.Code("The "+leaf.UniqueIn+" is taken"), "The %s instance %s already has this %s.",
					holder.ServiceName(), holder.Describe(), create.Type.Params.Label(leaf.Path)).Then("Choose another, or delete that instance.").At(leaf.Path)
			}
		}
	}
	return nil
}
