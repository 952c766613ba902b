package sandbox

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

func (s *Sandbox) onOperation(handle func(*call, *operation) reply) func(*call) reply {
	return func(c *call) reply {
		if op := s.store.operation(c.PathValue("uid")); op != nil {
			return handle(c, op)
		}
		return noSuchOperation(c.PathValue("uid"))
	}
}

func noSuchOperation(uid string) reply {
	return problem(http.StatusNotFound, "Instance operation not found %s", uid)
}

func listOperations(*call) reply {
	return exception("ERROR: operator does not exist: uuid = character varying")
}

func (s *Sandbox) postOperation(c *call) reply {
	var body struct {
		InstanceUID string   `json:"instanceUid"`
		Operation   string   `json:"operation"`
		FormID      looseInt `json:"svcOperationId"`
	}
	if err := c.decode(&body); err != nil {
		return badRequest(err)
	}
	if body.Operation == "" {
		return exception("key [OPERATION] doesn't exist")
	}
	inst := s.store.instance(body.InstanceUID)
	if inst == nil {
		return noSuchInstance(body.InstanceUID)
	}
	f := inst.service.form(body.Operation)
	if f == nil {
		return problem(http.StatusBadRequest, "Service %d has no operation %q", inst.ServiceID, body.Operation)
	}
	if body.FormID != 0 && int(body.FormID) != f.ID {
		return problem(http.StatusBadRequest, "svcOperationId %d is not operation %q of service %d", body.FormID, f.Name, inst.ServiceID)
	}
	if blocker := s.blocker(inst); blocker != nil {
		status := http.StatusBadRequest
		if blocker.Name == f.Name {
			status = http.StatusConflict
		}
		return problem(status, "Instance operation already exists").naming(blocker.UID)
	}
	// What a busy instance allows is not known until its job ends.
	if err := s.refuseRun(inst, f); err != nil && inst.busy == nil {
		return badRequest(err)
	}
	return created(s.store.newOperation(inst, f, s.now()).UID)
}

// blocker is the operation that keeps a new one from being drafted.
func (s *Sandbox) blocker(inst *instance) *operation {
	if s.quirks[BusyConflict] && inst.busy != nil {
		return inst.busy
	}
	if i := slices.IndexFunc(inst.operations, func(o *operation) bool { return o.isDraft() && !o.Rejected }); i >= 0 && s.quirks[BlockingDrafts] {
		return inst.operations[i]
	}
	return nil
}

func (s *Sandbox) postValue(c *call) reply {
	var body struct {
		OperationUID string   `json:"instanceOperationUid"`
		ParamID      looseInt `json:"svcOperationCfsParamId"`
		Value        *string  `json:"paramValue"`
	}
	if err := c.decode(&body); err != nil {
		return badRequest(err)
	}
	op := s.store.operation(body.OperationUID)
	if op == nil {
		return noSuchOperation(body.OperationUID)
	}
	i := slices.IndexFunc(op.form.params, func(p *param) bool { return p.ID == int(body.ParamID) })
	switch {
	case i < 0:
		return problem(http.StatusBadRequest, "Operation %q has no parameter %d", op.Name, body.ParamID)
	case body.Value == nil:
		return problem(http.StatusBadRequest, "Required field paramValue is not set")
	case !op.isDraft():
		return problem(http.StatusUnprocessableEntity, "The operation has already been submitted")
	}
	p := op.form.params[i]
	_, again := op.Sent[p.Code]
	if again && s.quirks[NoSecondPost] {
		return problem(http.StatusBadRequest, "Parameter %s is already set: duplicate key value", p.Code)
	}
	if _, err := p.parse(*body.Value); err != nil {
		return badRequest(err)
	}
	if op.Sent == nil {
		op.Sent = map[string]string{}
	}
	op.Sent[p.Code] = *body.Value
	s.store.touchOperation(op)
	if again {
		return reply{status: http.StatusOK}
	}
	return created(op.partUID(p.Code))
}

// partUID is the stable UUID of a value or stage of the operation.
func (o *operation) partUID(name string) string {
	return uuid.NewSHA1(uuid.Nil, []byte(o.UID+name)).String()
}

func (s *Sandbox) listValues(c *call) reply {
	op := s.store.operation(c.query.Get("instanceOperationUid"))
	if op == nil {
		return noSuchOperation(c.query.Get("instanceOperationUid"))
	}
	var results []object
	for _, p := range op.form.params {
		if posted, given := op.Sent[p.Code]; given {
			results = append(results, c.selected(object{
				"instanceOperationCfsParamUid": op.partUID(p.Code),
				"svcOperationCfsParamId":       p.ID,
				"svcOperationCfsParam":         p.Code,
				"paramValue":                   p.masked(posted),
			}))
		}
	}
	return collectionOf(results, len(results))
}

func (s *Sandbox) validateOperation(c *call, op *operation) reply {
	// The route has a wildcard only because the literal would overlap with default/{id}.
	if c.PathValue("step") != "validate-cfs" {
		return noSuchRoute(c)
	}
	if err := s.propose(op.instance, op.form, op.Sent).validate(); err != nil {
		return badRequest(err)
	}
	return success(object{})
}

func (s *Sandbox) runOperation(_ *call, op *operation) reply {
	if op.Finished {
		return problem(http.StatusUnprocessableEntity, "The operation has already been submitted")
	}
	if op.instance.busy != nil {
		return problem(http.StatusUnprocessableEntity, "Concurrent operations are not allowed")
	}
	if err := s.refuseRun(op.instance, op.form); err != nil {
		return badRequest(err)
	}
	s.beginOutage()
	if s.rejects(op) {
		return orchestratorFault()
	}
	if s.plays(LateRun, op.instance) {
		return s.delayRun(op)
	}
	named := s.start(op)
	if s.plays(False500, op.instance) {
		return exception("key [EXECUTABLE] doesn't exist")
	}
	return created(named.UID)
}

func (s *Sandbox) getOperation(c *call, op *operation) reply {
	now, inst := s.now(), op.instance
	op.polledAt = now
	whole := object{
		"instanceOperationUid": op.UID,
		"instanceUid":          inst.UID,
		"operation":            op.Name,
		"displayName":          inst.Name,
		"svc":                  escape(inst.service.title()),
		"serviceId":            inst.ServiceID,
		"svcOperationId":       op.form.ID,
		"specificationItemId":  1,
		"updaterId":            1,
		"updaterLogin":         "sandbox",
		"updaterShortname":     "sandbox",
		"note":                 nil,
		"man":                  nil,
		"dtCreated":            timestamp(op.CreatedAt),
		"dtUpdated":            timestamp(op.updatedAt(now)),
		"dtSubmit":             timestampIf(!op.isDraft(), op.SubmittedAt),
		"dtStart":              timestampIf(op.started(now), op.StartsAt),
		"dtFinish":             timestampIf(op.Finished, op.EndsAt),
		"submitResult":         nil,
		"isPending":            op.pending(now),
		"isInProgress":         op.inProgress(now),
		"isSuccessful":         nil,
		"duration":             nil,
		"errorLog":             orNull(escape(op.Error)),
		"stages":               op.stages(now),
	}
	if !op.isDraft() {
		whole["submitResult"] = "201"
	} else if op.Rejected {
		whole["submitResult"] = "404"
	}
	if op.Finished {
		whole["isSuccessful"], whole["duration"] = op.Error == "", op.EndsAt.Sub(op.StartsAt).Seconds()
	} else if op.started(now) {
		whole["duration"] = now.Sub(op.StartsAt).Seconds()
	}
	if s.withholdsVerdict(op) {
		whole["isSuccessful"], whole["errorLog"] = nil, nil
	}
	if c.wants("state") && !s.plays(NoState, inst) {
		whole["state"] = s.showState(inst, inst.Phase)
	}
	if s.quirks[BrokenForms] && strings.Contains(strings.ToLower(c.query.Get("fields")), "cfsparams") {
		return exception("Error evaluating the expression of a parameter: variable [INSTANCE] not found")
	}
	if c.wants("cfsParams") && !s.quirks[BrokenForms] {
		whole["cfsParams"] = op.form.describe(op)
	}
	return success(object{"instanceOperation": c.selected(whole)})
}

func (o *operation) updatedAt(now time.Time) time.Time {
	switch {
	case o.Finished:
		return o.EndsAt
	case o.started(now):
		return o.StartsAt
	case o.isDraft():
		return o.CreatedAt
	default:
		return o.SubmittedAt
	}
}

// stages divides the job's time evenly among those that it has reached.
func (o *operation) stages(now time.Time) []object {
	stages := []object{}
	titles := stageTitles
	if o.FailedStage > 0 {
		titles = titles[:min(o.FailedStage, len(titles))]
	}
	length := max(o.EndsAt.Sub(o.StartsAt), 0) / time.Duration(len(titles))
	for i, title := range titles {
		start := o.StartsAt.Add(time.Duration(i) * length)
		if !o.started(now) {
			break
		}
		stage := object{
			"instanceOperationStageUid": o.partUID(title), "stage": title, "dtStart": timestamp(start),
			"dtFinish": nil, "isSuccessful": nil, "duration": now.Sub(start).Seconds(), "stageMsg": nil,
		}
		stages = append(stages, stage)
		if !o.Finished && (o.EndsAt.IsZero() || now.Before(start.Add(length)) || i == len(titles)-1) {
			break
		}
		log := object{"result": "ok"}
		if i+1 == o.FailedStage {
			log = object{"result": "error", "message": escape(o.Error)}
		}
		stage["dtFinish"], stage["duration"] = timestamp(start.Add(length)), length.Seconds()
		stage["isSuccessful"], stage["stageMsg"] = i+1 != o.FailedStage, text(log)
	}
	return stages
}
