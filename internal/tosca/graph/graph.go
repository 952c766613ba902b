// Package graph orders things that wait for each other, and works through them in parallel.
package graph

import (
	"context"
	"errors"
	"slices"
)

// Sort returns the items, each after those it waits for and otherwise in the order given. It also returns the first
// cycle that it meets, with the first member repeated at the end; the order then ignores the edges that close cycles.
func Sort[T comparable](items []T, waitsFor func(T) []T) (sorted, cycle []T) {
	const visiting, visited = 1, 2
	marks := make(map[T]int8, len(items))
	var path []T
	var visit func(T)
	visit = func(item T) {
		if marks[item] == visiting && cycle == nil {
			cycle = append(slices.Clone(path[slices.Index(path, item):]), item)
		}
		if marks[item] != 0 {
			return
		}
		marks[item], path = visiting, append(path, item)
		for _, other := range waitsFor(item) {
			visit(other)
		}
		marks[item], path = visited, path[:len(path)-1]
		sorted = append(sorted, item)
	}
	for _, item := range items {
		visit(item)
	}
	return sorted, cycle
}

// Run calls work for each item once all that it waits for are done, at most limit at a time. There must be no cycle,
// and waiting for what is not an item is no wait. After a failure nothing new starts; Run returns when all calls have.
func Run[T comparable](ctx context.Context, items []T, waitsFor func(T) []T, limit int, work func(T) error) error {
	index := make(map[T]int, len(items))
	for i, item := range items {
		index[item] = i
	}
	waits, waiters := make([]int, len(items)), make([][]int, len(items))
	var ready []int
	for i, item := range items {
		for _, other := range waitsFor(item) {
			if j, isItem := index[other]; isItem {
				waits[i]++
				waiters[j] = append(waiters[j], i)
			}
		}
		if waits[i] == 0 {
			ready = append(ready, i)
		}
	}
	type result struct {
		item int
		err  error
	}
	results := make(chan result, 1)
	var failures []error
	for running, left := 0, len(items); left > 0; running, left = running-1, left-1 {
		for ; len(ready) > 0 && running < limit && failures == nil && ctx.Err() == nil; running++ {
			i := ready[0]
			ready = ready[1:]
			run := func() { results <- result{i, work(items[i])} }
			if limit == 1 {
				run() // a goroutine for each would only grow a new stack
			} else {
				go run()
			}
		}
		if running == 0 {
			if failures == nil {
				return ctx.Err()
			}
			break
		}
		done := <-results
		if done.err != nil {
			failures = append(failures, done.err)
		}
		for _, i := range waiters[done.item] {
			waits[i]--
			if waits[i] == 0 {
				ready = append(ready, i)
			}
		}
	}
	return errors.Join(failures...)
}
