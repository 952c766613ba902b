// Package collect has the helpers for slices that the stages of a scan share.
package collect

import (
	"slices"

	"golang.org/x/sync/errgroup"
)

// Each calls do on all items, at most limit at a time. A negative limit is none.
func Each[T any](limit int, items []T, do func(T)) {
	var group errgroup.Group
	group.SetLimit(limit)
	for _, item := range items {
		group.Go(func() error {
			do(item)
			return nil
		})
	}
	_ = group.Wait()
}

// Filter returns the items to keep, in a new slice.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// TrueFirst orders true before false.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
