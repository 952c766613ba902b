package lifecycle

import (
	"context"
	"sync/atomic"
	"time"

	"terraform.local/nubes/internal/lifecycle/cloud"
)

// turn lets one change of a run at a time work on an instance.
type turn struct {
	taken chan struct{}
	// advanced is when a change last finished a step, in Unix nanoseconds.
	advanced atomic.Int64
}

// enter waits for the turn on an instance, and keeps it until the change ends. Time counts from the last step that
// another change has finished, so a long queue that moves is no failure, and one that is stuck fails all at once.
func (c *change) enter(ctx context.Context, uid string) error {
	c.leave()
	c.uid = uid
	stored, _ := c.turns.LoadOrStore(uid, &turn{taken: make(chan struct{}, 1)})
	t := stored.(*turn)
	catchUp := func() (moved bool) {
		advanced := time.Unix(0, t.advanced.Load())
		if moved = advanced.After(c.since); moved {
			c.since = advanced
		}
		return moved
	}
	for {
		limited, cancel := c.limit(ctx, c.longest())
		select {
		case t.taken <- struct{}{}:
			cancel()
			catchUp()
			c.turn = t
			return nil
		case <-limited.Done():
			cancel()
			if ctx.Err() != nil || !catchUp() {
				return cloud.Stopped(limited, nil, "waiting for another change of instance "+uid)
			}
		}
	}
}

func (c *change) leave() {
	if c.turn != nil {
		<-c.turn.taken
		c.turn = nil
	}
}

// advance starts the time of the next step, for this change and for those that wait.
func (c *change) advance() {
	c.since = time.Now()
	if c.turn != nil {
		c.turn.advanced.Store(c.since.UnixNano())
	}
}
