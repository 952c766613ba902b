package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// This file lets a test act on the cloud as a person in the web console would, and in ways that nobody could.
// Services go by name and parameters by code. Nothing here counts as a request or meets a fault.

// Statuses that SetStatus takes beside the four phases.
const (
	// Pending and InProgress start a job that lasts until Release.
	Pending    Status = "pending"
	InProgress Status = "in progress"
	// Failed is a status text beyond the four, as is any other Status.
	Failed Status = "failed"
	// Gone removes the instance wholly, so that reading it gives 404.
	Gone Status = "gone"
)

// Create makes an instance at once and returns its UUID. Parameters and members that are left out take
// the form's defaults. If the platform refuses, nothing is left behind.
func (s *Sandbox) Create(service, name string, params Params) (string, error) {
	return s.create(service, name, params, true)
}

// Put is Create without any check, not even of the name.
func (s *Sandbox) Put(service, name string, params Params) (string, error) {
	return s.create(service, name, params, false)
}

// Seed puts count instances named prefix-1, prefix-2 and so on, and returns their UUIDs.
func (s *Sandbox) Seed(service, prefix string, count int, params Params) ([]string, error) {
	uids := make([]string, count)
	for i := range uids {
		var err error
		if uids[i], err = s.Put(service, fmt.Sprintf("%s-%d", prefix, i+1), params); err != nil {
			return nil, err
		}
	}
	return uids, nil
}

func (s *Sandbox) create(service, name string, params Params, checked bool) (uid string, err error) {
	err = s.transact(func() error {
		svc := s.catalog.byName[service]
		if svc == nil {
			return fmt.Errorf("the sandbox has no service %q", service)
		}
		if err := s.checkName(svc, name); checked && err != nil {
			return err
		}
		inst := s.store.newInstance(svc, name, "", s.now())
		if err := s.perform(inst, opCreate, params, checked); err != nil {
			s.store.remove(inst)
			return err
		}
		uid = inst.UID
		return nil
	})
	return uid, err
}

// Run runs an operation to its end at once. For modify, what is left out keeps its live value,
// members too. A refusal is returned, and leaves no trace.
func (s *Sandbox) Run(uid, operation string, params Params) error {
	return s.edit(uid, func(inst *instance) error { return s.perform(inst, operation, params, true) })
}

// Force is Run without any check of the status, the values or the rules.
func (s *Sandbox) Force(uid, operation string, params Params) error {
	return s.edit(uid, func(inst *instance) error { return s.perform(inst, operation, params, false) })
}

// Start is Run with a job that takes the usual time and meets the fate set by NextJob.
func (s *Sandbox) Start(uid, operation string, params Params) error {
	return s.edit(uid, func(inst *instance) error {
		f, err := s.formFor(inst, operation, true)
		if err != nil {
			return err
		}
		op := s.store.newOperation(inst, f, s.now())
		op.Sent = f.fill(inst, params)
		s.submit(op)
		return nil
	})
}

func (s *Sandbox) edit(uid string, work func(*instance) error) error {
	return s.transact(func() error {
		inst := s.store.instance(uid)
		if inst == nil {
			return fmt.Errorf("the sandbox has no instance %q", uid)
		}
		return work(inst)
	})
}

func (s *Sandbox) formFor(inst *instance, operation string, checked bool) (*form, error) {
	f := inst.service.form(operation)
	switch {
	case f == nil:
		return nil, fmt.Errorf("service %s has no operation %q", inst.service.Name, operation)
	case !checked:
		return f, nil
	case inst.busy != nil:
		return nil, fmt.Errorf("instance %q is busy with %s", inst.Name, inst.busy.Name)
	default:
		return f, s.refuseRun(inst, f)
	}
}

func (s *Sandbox) perform(inst *instance, operation string, params Params, checked bool) error {
	f, err := s.formFor(inst, operation, checked)
	if err != nil {
		return err
	}
	for _, code := range slices.Sorted(maps.Keys(params)) {
		if find(f.params, code) == nil {
			return fmt.Errorf("%s of %s has no parameter %q; it has %v", operation, inst.service.Name, code, codes(f.params))
		}
	}
	posted := f.fill(inst, params)
	c := s.propose(inst, f, posted)
	if checked {
		if err := c.check(); err != nil {
			return err
		}
	}
	c.commit()
	now := s.now()
	op := s.store.newOperation(inst, f, now)
	op.Sent, op.SubmittedAt, op.StartsAt, op.EndsAt, op.Finished = posted, now, now, now, true
	return nil
}

// fill completes the form as the console does.
func (f *form) fill(inst *instance, params Params) map[string]string {
	posted := map[string]string{}
	for _, p := range f.params {
		var value any
		switch live := inst.Params[p.Code]; {
		case live != nil && f.replacesParams():
			value = live
		case p.VolatileDefault || p.Default != "":
			value = p.liveDefault()
		case p.Required:
			value = p.empty()
		}
		if given := params[p.Code]; given != nil {
			base, _ := value.(map[string]any)
			var members map[string]any
			value = given
			if p.DataType == typeObject && decodeJSON([]byte(text(given)), &members) == nil {
				value = overlaid(base, members)
			}
		}
		if value != nil {
			posted[p.Code] = text(value)
		}
	}
	return posted
}

// SetParams writes keys of state.params with no operation and no check. A nil value removes its key.
func (s *Sandbox) SetParams(uid string, params Params) error {
	return s.edit(uid, func(inst *instance) error {
		c := s.amend(inst)
		c.next.Params = patched(inst.Params, params)
		c.publish()
		return nil
	})
}

// SetOut writes keys of state.out, which last until the next job. A nil value removes its key.
func (s *Sandbox) SetOut(uid string, out map[string]any) error {
	return s.edit(uid, func(inst *instance) error {
		next := inst.state
		next.Out = patched(inst.Out, out)
		s.store.setState(inst, next)
		return nil
	})
}

func patched(base, patch map[string]any) map[string]any {
	var plain map[string]any
	_ = decodeJSON(encodeJSON(patch), &plain) // What has just been encoded decodes.
	all := overlaid(base, plain)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	return all
}

// SetStatus puts an instance in a status, ending any job that it has.
func (s *Sandbox) SetStatus(uid string, status Status) error {
	return s.edit(uid, func(inst *instance) error {
		if op := inst.busy; op != nil {
			s.jobs = slices.DeleteFunc(s.jobs, func(job *operation) bool { return job == op })
			op.StartsAt, op.EndsAt = op.SubmittedAt, s.now()
			s.finish(op, stagePrepare, errors.New("Jenkins job aborted"))
		}
		next := inst.state
		next.StatusText = ""
		switch status {
		case Gone:
			s.store.remove(inst)
			return nil
		case Pending, InProgress:
			return s.occupy(inst, status)
		case NotCreated:
			next = state{Phase: NotCreated}
		case Running, Suspended, Deleted:
			next.Phase, next.SuspendedAt = status, s.now()
		default:
			next.StatusText = string(status)
		}
		s.store.setState(inst, next)
		return nil
	})
}

// occupy starts a job that changes nothing, or the create of an instance that is not created.
func (s *Sandbox) occupy(inst *instance, status Status) error {
	names := []string{"reconcile", opModify, opCreate}
	if inst.Phase == NotCreated {
		names = []string{opCreate}
	}
	for _, name := range names {
		f := inst.service.form(name)
		if f == nil {
			continue
		}
		fate := Hangs
		if status == InProgress {
			fate = Stalls
		}
		s.fates = slices.Insert(s.fates, 0, plannedFate{name, fate})
		op := s.store.newOperation(inst, f, s.now())
		op.Sent = f.fill(inst, inst.Params)
		s.submit(op)
		if fate == Stalls {
			op.StartsAt = op.SubmittedAt
		}
		return nil
	}
	return fmt.Errorf("service %s has no operation to be busy with", inst.service.Name)
}

// SetAuxiliary marks an instance as one that another service made for itself.
func (s *Sandbox) SetAuxiliary(uid string) error {
	return s.edit(uid, func(inst *instance) error {
		inst.Auxiliary = true
		s.store.touch(inst)
		return nil
	})
}

// EditAnswer has edit change each answer to a read of the instance, as plain JSON data, until it is called with nil.
// The instance itself stays as it is. edit must not call the sandbox.
func (s *Sandbox) EditAnswer(uid string, edit func(instance map[string]any)) error {
	return s.edit(uid, func(inst *instance) error {
		inst.editAnswer = edit
		return nil
	})
}

// set changes how the sandbox behaves from now on.
func (s *Sandbox) set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// NextJob sets the fate of the next job of that operation, on any instance. Calls queue up.
func (s *Sandbox) NextJob(operation string, fate Fate) {
	s.set(func() { s.fates = append(s.fates, plannedFate{operation, fate}) })
}

// Release lets every job that hangs or stalls finish now.
func (s *Sandbox) Release() {
	s.set(func() {
		for _, op := range s.jobs {
			if op.EndsAt.IsZero() {
				op.Fate, op.StartsAt, op.EndsAt, op.polledAt = "", op.SubmittedAt, s.now(), s.now()
			}
		}
	})
}

// Advance moves the cloud's clock forward.
func (s *Sandbox) Advance(by time.Duration) {
	s.set(func() {
		s.finishDueJobs()
		s.clock += by
	})
}

// SetFaults changes Options.Faults.
func (s *Sandbox) SetFaults(share float64) { s.set(func() { s.options.Faults = share }) }

// SetJobTime changes Options.JobTime for the jobs to come.
func (s *Sandbox) SetJobTime(jobTime time.Duration) { s.set(func() { s.options.JobTime = jobTime }) }

// SetLag changes Options.Lag.
func (s *Sandbox) SetLag(lag time.Duration) { s.set(func() { s.options.Lag = lag }) }

// SetQuota changes Options.Quota.
func (s *Sandbox) SetQuota(quota int) { s.set(func() { s.options.Quota = quota }) }

// SetToken changes Options.Token.
func (s *Sandbox) SetToken(token string) { s.set(func() { s.options.Token = token }) }
