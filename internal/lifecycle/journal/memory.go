package journal

import (
	"slices"
	"sync"
)

// Memory is a journal that lasts as long as the process. Its zero value is ready.
type Memory struct{ entries, locks sync.Map }

func (j *Memory) Lock(key Key) (func(), error) {
	if _, taken := j.locks.LoadOrStore(key, true); taken {
		return nil, ErrLocked
	}
	return func() { j.locks.Delete(key) }, nil
}

func (j *Memory) Load(key Key) (*Entry, error) {
	if stored, found := j.entries.Load(key); found {
		return new(stored.(Entry)), nil
	}
	return nil, nil
}

func (j *Memory) Save(key Key, entry Entry) error {
	j.entries.Store(key, entry)
	return nil
}

func (j *Memory) Drop(key Key) error {
	j.entries.Delete(key)
	return nil
}

func (j *Memory) Keys() (keys []Key, _ error) {
	for key := range j.entries.Range {
		keys = append(keys, key.(Key))
	}
	slices.Sort(keys)
	return keys, nil
}
