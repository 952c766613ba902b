package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

// The data file is JSON lines: a header, then one record for each request that changed something, so that
// saving costs the same in a cloud of any size. Opening it drops the records that later ones replaced.
const (
	dataFormat  = "nubes-sandbox"
	dataVersion = 1
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type record struct {
	Instances  []*instance  `json:"instances,omitempty"`
	Operations []*operation `json:"operations,omitempty"`
	Removed    []string     `json:"removed,omitempty"`
}

type dataFile struct {
	lock *flock.Flock
	log  *os.File
	// broken is the first failure to write. Nothing is appended after it, since it may have left half a line.
	broken error
}

func (st *store) open(path string, services *serviceCatalog) (err error) {
	lock := flock.New(path + ".lock")
	locked, err := lock.TryLock()
	if err != nil {
		return fmt.Errorf("locking the data file %s: %w", path, err)
	}
	if !locked {
		return fmt.Errorf("another sandbox is using %s; stop it or choose another data file", path)
	}
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("data file %s: %w", path, err), lock.Unlock())
		}
	}()

	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	all, err := readRecords(data)
	if err != nil {
		return err
	}
	if err := st.restore(all, services); err != nil {
		return err
	}
	if err := maybe.WriteFile(path, st.snapshot(), 0o600); err != nil {
		return err
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	st.file = &dataFile{lock: lock, log: log}
	return nil
}

// readRecords joins the records of a file into one.
func readRecords(data []byte) (record, error) {
	var all record
	lines := slices.Collect(bytes.Lines(bytes.TrimPrefix(data, []byte("\ufeff"))))
	first := slices.IndexFunc(lines, func(line []byte) bool { return len(bytes.TrimSpace(line)) > 0 })
	if first < 0 {
		return all, nil
	}
	var head header
	if decodeJSON(lines[first], &head) != nil || head.Format != dataFormat {
		return all, errors.New("no sandbox wrote this file; name a new file, or one that a sandbox wrote")
	}
	if head.Version > dataVersion {
		return all, fmt.Errorf("version %d is newer than this program reads (%d); upgrade nubes", head.Version, dataVersion)
	}
	for i, line := range lines[first+1:] {
		var next record
		err := decodeJSON(line, &next)
		// A last line cut short by a crash was never acknowledged.
		if err != nil && (len(bytes.TrimSpace(line)) == 0 || !bytes.HasSuffix(line, []byte("\n"))) {
			continue
		}
		if err != nil || slices.Contains(next.Instances, nil) || slices.Contains(next.Operations, nil) {
			return all, fmt.Errorf("line %d is damaged; remove it, or name a new file", first+i+2)
		}
		all.Instances = append(all.Instances, next.Instances...)
		all.Operations = append(all.Operations, next.Operations...)
		all.Removed = append(all.Removed, next.Removed...)
	}
	return all, nil
}

// latest keeps the last version of each value, at the place of its first.
func latest[T any](versions []T, uid func(T) string) []T {
	var values []T
	places := map[string]int{}
	for _, version := range versions {
		if place, seen := places[uid(version)]; seen {
			values[place] = version
			continue
		}
		places[uid(version)] = len(values)
		values = append(values, version)
	}
	return values
}

func (st *store) restore(all record, services *serviceCatalog) error {
	const advice = "which the catalog lacks; start the sandbox with the catalog that it had"
	for _, inst := range latest(all.Instances, func(inst *instance) string { return inst.UID }) {
		if slices.Contains(all.Removed, inst.UID) {
			continue
		}
		svc := services.byID[inst.ServiceID]
		if svc == nil {
			return fmt.Errorf("instance %q belongs to service %d, %s", inst.Name, inst.ServiceID, advice)
		}
		st.addInstance(inst, svc)
	}
	for _, op := range latest(all.Operations, func(op *operation) string { return op.UID }) {
		inst := st.instance(op.InstanceUID)
		if inst == nil {
			continue
		}
		f := inst.service.form(op.Name)
		if f == nil {
			return fmt.Errorf("instance %q has run %s, %s", inst.Name, op.Name, advice)
		}
		st.addOperation(op, inst, f)
		if !op.isDraft() && !op.Finished && op.Cause == "" {
			inst.busy = op
		}
	}
	return nil
}

func (st *store) snapshot() []byte {
	data := jsonLine(header{dataFormat, dataVersion})
	for _, inst := range st.ordered {
		data = append(data, jsonLine(record{Instances: []*instance{inst}, Operations: inst.operations})...)
	}
	return data
}

func jsonLine(value any) []byte { return append(encodeJSON(value), '\n') }

func (st *store) save() error {
	changes := st.unsaved
	st.unsaved = record{}
	if st.file == nil || len(changes.Instances)+len(changes.Operations)+len(changes.Removed) == 0 {
		return nil
	}
	if st.file.broken == nil {
		changes.Instances, changes.Operations = slices.Compact(changes.Instances), slices.Compact(changes.Operations)
		if _, err := st.file.log.Write(jsonLine(changes)); err != nil {
			st.file.broken = fmt.Errorf("saving the sandbox: %w", err)
		}
	}
	return st.file.broken
}

func (st *store) close() error {
	file := st.file
	if file == nil {
		return nil
	}
	st.file = nil
	return errors.Join(file.broken, file.log.Close(), file.lock.Unlock())
}
