package deploy

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// task is one call of a runner.
type task struct {
	node, name string
	made
	timeout time.Duration
	// quiet keeps its start and its end from being reported.
	quiet bool
}

// fileName returns a readable name for any text, which no other text has on any file system.
func fileName(text string) string {
	label, sum := value.Label(text), sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s-%x", label, sum[:4])
}

func (d *Deployment) workDir(node string) string { return filepath.Join(d.dir, "work", fileName(node)) }

// stepDir is the Dir of a step's jobs.
func (d *Deployment) stepDir(node string, m made) string {
	if m.Runner.Declarative() {
		return filepath.Join(d.workDir(node), fileName(m.Step))
	}
	return filepath.Join(d.workDir(node), "scripts")
}

// job returns a task's job, without a folder or a log, and a context that ends with its time.
func (d *Deployment) job(ctx context.Context, t task) (runner.Job, context.Context, context.CancelFunc) {
	job := runner.Job{
		Node: t.node, Files: bundleDir(d.dir, t.Bundle), Entry: t.Entry, Inputs: t.Inputs, Timeout: cmp.Or(d.Timeout, t.timeout),
		Hide: func(secret any) { d.locked(func() { d.hide(secret, true) }) },
		Warn: func(text string) { d.locked(func() { d.warn(t.node, t.name, text) }) },
	}
	if job.Timeout == 0 {
		return job, ctx, func() {}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, job.Timeout, fmt.Errorf("timed out after %g s; raise the limit with --timeout DURATION", job.Timeout.Seconds()))
	return job, ctx, cancel
}

// work saves the state and calls a runner, without the lock, with a log and with reports of progress.
func (d *Deployment) work(ctx context.Context, t task, do func(context.Context, runner.Runner, runner.Job) error) error {
	r := d.Runners[t.Runner]
	if r == nil {
		return fmt.Errorf("%s: %s: this release has no %s runner", t.node, t.name, t.Runner)
	}
	job, ctx, cancel := d.job(ctx, t)
	defer cancel()
	job.Dir = d.stepDir(t.node, t.made)
	if err := errors.Join(os.MkdirAll(job.Dir, 0o700), d.save()); err != nil {
		return err
	}
	log, err := openLog(filepath.Join(d.dir, "logs", fileName(t.node), fileName(t.name)+".log"), d.redactor)
	if err != nil {
		return err
	}
	defer log.close()
	job.Log = log.raw
	start, done := time.Now(), make(chan error)
	report := func(kind EventKind) {
		if !t.quiet || kind == StillRunning {
			d.Report(Event{Node: t.node, Operation: t.name, Kind: kind, Elapsed: time.Since(start)})
		}
	}
	report(Started)
	go func() { done <- do(ctx, r, job) }()
	err = d.await(done, log, func() { report(StillRunning) })
	tail, logErr := log.finish()
	if logErr != nil {
		d.warn(t.node, t.name, "the log is incomplete: "+logErr.Error())
	}
	if err == nil {
		report(Finished)
		return nil
	}
	report(Failed)
	return fmt.Errorf("%s: %s: %s%s\n  log: %s", t.node, t.name, d.redactor.Text(cmp.Or(context.Cause(ctx), err).Error()), tail, log.path)
}

func (d *Deployment) locked(do func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	do()
}

// await releases the lock until a runner is done, and meanwhile keeps its log up to date.
func (d *Deployment) await(done <-chan error, log *operationLog, stillRunning func()) error {
	const ticksPerReport = 15
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	d.mu.Unlock()
	defer d.mu.Lock()
	for ticks := 1; ; ticks++ {
		select {
		case err := <-done:
			return err
		case <-ticker.C:
			log.follow()
			if ticks%ticksPerReport == 0 {
				d.locked(stillRunning)
			}
		}
	}
}
