package deploy

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// call is how a step is run.
type call struct {
	// during and after are states of the node, where the step changes that.
	during, after string
	// inputs override those of the operation, and byHand marks a call from a workflow that the user ran.
	inputs map[string]any
	byHand bool
}

func (d *Deployment) environment(inputs map[string]any) environment {
	env := environment{State: d.State, inputs: inputs, dir: d.dir}
	if d.preview != nil {
		env.pending = d.preview.pending
	}
	return env
}

// values evaluates inputs, leaving out those that are unset.
func (env environment) values(exprs map[string]value.Expr) (map[string]any, error) {
	values := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(exprs)) {
		v, err := env.evaluate(exprs[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if v.Value != nil {
			values[name] = v.Value
		}
	}
	return values, nil
}

// perform runs one step and records it, both before and after.
func (d *Deployment) perform(ctx context.Context, s step, c call) error {
	if d.failed || ctx.Err() != nil {
		return errHalted
	}
	p := d.begin(s.node)
	p.Steps[s.key()], p.State, p.Error = begun, cmp.Or(c.during, p.State), ""
	var err error
	switch {
	case d.preview != nil:
		d.preview.list(d, s)
	case s.Workflow != "":
		err = d.inline(ctx, s.Workflow, c.inputs, !c.byHand)
	default:
		err = d.execute(ctx, s, c.inputs)
	}
	if err != nil {
		return d.fail(s.node, err)
	}
	if p.Steps[s.key()], p.State = digest(s.Operation), cmp.Or(c.after, p.State); s.name == opStop {
		p.Up, p.Running = p.Up && !c.byHand, false
		if p.Steps[opStart] != "" {
			p.Steps[opStart] = stale
		}
	}
	return d.save()
}

func (d *Deployment) fail(node string, err error) error {
	if p := d.Progress[node]; p != nil && !errors.Is(err, errHalted) {
		p.State, p.Error = "error", err.Error()
	}
	return err
}

func (d *Deployment) execute(ctx context.Context, s step, overrides map[string]any) error {
	inputs, err := d.environment(nil).values(s.Inputs)
	if err != nil {
		return fmt.Errorf("%s: %s: %s", s.node, s.key(), d.redactor().Text(err.Error()))
	}
	maps.Copy(inputs, overrides)
	d.Secrets.Collect(inputs, false)
	p, record := d.Progress[s.node], made{s.key(), s.Runner, s.Bundle, s.Entry, inputs, false}
	isThis := func(m made) bool { return m.Step == record.Step }
	if i := slices.IndexFunc(p.Made, isThis); i < 0 && s.Runner.Declarative() {
		p.Made = append(p.Made, record)
	} else if i >= 0 && !p.Made[i].Whole {
		p.Made[i] = record
	}
	if s.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(s.Timeout)*time.Second, fmt.Errorf("timed out after %d s", s.Timeout))
		defer cancel()
	}
	var outputs map[string]any
	err = d.work(ctx, s.node, s.key(), record, func(r runner.Runner, job runner.Job) (err error) {
		job.Outputs = slices.Sorted(maps.Keys(s.Outputs))
		outputs, err = r.Run(ctx, job)
		d.mu.Lock()
		defer d.mu.Unlock()
		d.Secrets.Collect(outputs, false)
		if err == nil {
			err = d.store(s, outputs)
		}
		return err
	})
	if i := slices.IndexFunc(p.Made, isThis); err == nil && i >= 0 {
		record.Whole = true
		p.Made[i] = record
	}
	return err
}

// store puts the outputs of a step into their attributes.
func (d *Deployment) store(s step, outputs map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(s.Outputs)) {
		output, returned := outputs[name]
		if !returned {
			d.Report(Event{Node: s.node, Operation: s.key(), Kind: Warning, Message: fmt.Sprintf("returned no output %q", name)})
			continue
		}
		for _, slot := range s.Outputs[name] {
			v := output
			d.Secrets.Collect(v, secret.IsName(slot.Key))
			if text, isText := v.(string); isText && text == "" && slot.Kind != value.String && slot.Kind != value.Any {
				v = nil
			} else if isText {
				var err error
				if v, err = value.Parse(slot.Kind, text); err != nil {
					return fmt.Errorf("output %q does not fit attribute %s: %w", name, slot.Key, err)
				}
			}
			old, had := d.Values[slot.Entity][slot.Key]
			if v = withMember(old, slot.Path, v); had && value.JSON(v) == value.JSON(old) {
				continue
			}
			if d.Values[slot.Entity] == nil {
				d.Values[slot.Entity] = map[string]any{}
			}
			d.Values[slot.Entity][slot.Key] = v
			d.changed(slot.Cell, s)
		}
	}
	return nil
}

// changed has the later steps that read an attribute run again.
func (d *Deployment) changed(cell model.Cell, writer step) {
	position := cmp.Or(writer.position, d.nodes[writer.node].end)
	for _, reader := range d.readers[cell] {
		if reader.position > position {
			d.Progress[reader.node].outdate(reader)
		}
	}
}

// destroy removes what a declarative step made.
func (d *Deployment) destroy(ctx context.Context, node string, m made) error {
	if d.failed || ctx.Err() != nil {
		return errHalted
	}
	p, name := d.Progress[node], "destroy"
	if m.Step != opCreate {
		name += " of " + m.Step
	}
	if d.preview != nil {
		d.preview.operations = append(d.preview.operations, Operation{Node: node, Name: name, Runner: m.Runner, Artifact: m.Entry})
	} else if err := d.work(ctx, node, name, m, func(r runner.Runner, job runner.Job) error {
		destroyer, able := r.(runner.Destroyer)
		if !able {
			return fmt.Errorf("the %s runner cannot destroy", m.Runner)
		}
		if err := destroyer.Destroy(ctx, job); err != nil {
			return err
		}
		return os.RemoveAll(job.Dir)
	}); err != nil {
		return d.fail(node, err)
	}
	p.Made = slices.DeleteFunc(p.Made, func(other made) bool { return other.Step == m.Step })
	delete(p.Steps, m.Step)
	return d.save()
}

// fileName returns a readable name for any text, which no other text has on any file system.
func fileName(text string) string {
	label, sum := value.Label(text), sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s-%x", label, sum[:4])
}

func (d *Deployment) workDir(node string) string { return filepath.Join(d.dir, "work", fileName(node)) }

// work saves the state and calls a runner, without the lock, with a log and with reports of progress.
func (d *Deployment) work(ctx context.Context, node, name string, m made, do func(runner.Runner, runner.Job) error) error {
	r := d.Runners[m.Runner]
	if r == nil {
		return fmt.Errorf("%s: %s: this release has no %s runner", node, name, m.Runner)
	}
	report := func(e Event) {
		e.Node, e.Operation = node, name
		d.Report(e)
	}
	job := runner.Job{
		Node: node, Files: bundleDir(d.dir, m.Bundle), Entry: m.Entry, Dir: filepath.Join(d.workDir(node), "scripts"), Inputs: m.Inputs,
		Hide: func(secret any) { d.locked(func() { d.Secrets.Collect(secret, true) }) },
		Warn: func(text string) {
			d.locked(func() { report(Event{Kind: Warning, Message: d.redactor().Text(text)}) })
		},
	}
	if m.Runner.Declarative() {
		job.Dir = filepath.Join(d.workDir(node), fileName(m.Step))
	}
	if err := errors.Join(os.MkdirAll(job.Dir, 0o700), d.save()); err != nil {
		return err
	}
	log, err := openLog(filepath.Join(d.dir, "logs", fileName(node), fileName(name)+".log"))
	if err != nil {
		return err
	}
	defer log.close()
	job.Log = log.raw
	report(Event{Kind: Started})
	start, done := time.Now(), make(chan error)
	go func() { done <- do(r, job) }()
	err = d.await(done, log, func() { report(Event{Kind: StillRunning, Elapsed: time.Since(start)}) })
	redactor := d.redactor()
	tail, logErr := log.finish(redactor)
	if logErr != nil {
		report(Event{Kind: Warning, Message: "the log is incomplete: " + logErr.Error()})
	}
	if err == nil {
		report(Event{Kind: Finished, Elapsed: time.Since(start)})
		return nil
	}
	if cause := context.Cause(ctx); cause != nil {
		err = cause
	}
	report(Event{Kind: Failed, Elapsed: time.Since(start)})
	return fmt.Errorf("%s: %s: %s%s\n  log: %s", node, name, redactor.Text(err.Error()), tail, log.path)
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
			d.locked(func() {
				if log.follow(d.redactor()); ticks%ticksPerReport == 0 {
					stillRunning()
				}
			})
		}
	}
}

// redactor also hides the credentials in the environment, which artifacts inherit but the state must not hold.
func (d *Deployment) redactor() value.Redactor {
	secrets := maps.Clone(d.Secrets)
	for _, variable := range os.Environ() {
		name, text, _ := strings.Cut(variable, "=")
		secrets.Collect(text, secret.IsName(name) && name != "PWD" && name != "OLDPWD")
	}
	return secrets.Redactor()
}
