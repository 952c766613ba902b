package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const (
	defaultPageSize = 25
	maxPageSize     = 100
	smallPageSize   = 7
)

func (s *Sandbox) onInstance(handle func(*call, *instance) reply) func(*call) reply {
	return func(c *call) reply {
		if inst := s.store.instance(c.PathValue("uid")); inst != nil {
			return handle(c, inst)
		}
		return noSuchInstance(c.PathValue("uid"))
	}
}

func noSuchInstance(uid string) reply {
	return problem(http.StatusNotFound, "Instance not found %s", uid)
}

// positive reads a number of the query that has to be above zero.
func (c *call) positive(name string, fallback int) (int, error) {
	if c.query.Get(name) == "" {
		return fallback, nil
	}
	number, err := strconv.ParseInt(c.query.Get(name), 10, 32)
	if err != nil || number < 1 {
		return 0, fmt.Errorf("Invalid format integer > 0 %s:%s", name, c.query.Get(name))
	}
	return int(number), nil
}

func (s *Sandbox) listInstances(c *call) reply {
	page, pageErr := c.positive("page", 1)
	size, sizeErr := c.positive("pageSize", defaultPageSize)
	serviceID, serviceErr := c.positive("serviceId", 0)
	if err := cmp.Or(pageErr, sizeErr, serviceErr); err != nil {
		return badRequest(err)
	}
	size = min(size, maxPageSize)
	if s.quirks[SmallPages] {
		size = min(size, smallPageSize)
	}
	found := s.filter(c, serviceID)
	step := size
	if s.quirks[ShiftingPages] {
		slices.Reverse(found)
		step = max(size-1, 1)
	}
	start := min((page-1)*step, len(found))
	var results []object
	for _, inst := range found[start:min(start+size, len(found))] {
		results = append(results, c.selected(s.summary(inst, s.shownPhase(inst))))
	}
	return collectionOf(results, len(found))
}

func (s *Sandbox) filter(c *call, serviceID int) []*instance {
	if s.quirks[IgnoredFilters] {
		return slices.Clone(s.store.ordered)
	}
	search, exact := strings.ToLower(c.query.Get("search")), s.quirks[ExactSearch]
	deleted, deletedErr := strconv.ParseBool(c.query.Get("isDeleted"))
	auxiliary, auxiliaryErr := strconv.ParseBool(c.query.Get("isAuxiliary"))
	var found []*instance
	for _, inst := range s.store.ordered {
		if (serviceID == 0 || inst.ServiceID == serviceID) &&
			(deletedErr != nil || deleted == (inst.Phase == Deleted)) &&
			(auxiliaryErr != nil || auxiliary == inst.Auxiliary) &&
			(search == "" || search == inst.foldedName || !exact && strings.Contains(inst.foldedName, search)) {
			found = append(found, inst)
		}
	}
	return found
}

// summary is an instance as a listing shows it: without its state, description or operation flags.
func (s *Sandbox) summary(inst *instance, phase Status) object {
	summary := object{
		"instanceUid":             inst.UID,
		"displayName":             inst.Name,
		"serviceId":               inst.ServiceID,
		"svc":                     escape(inst.service.title()),
		"explainedStatus":         s.explain(inst, phase),
		"isDeleted":               phase == Deleted,
		"instanceConfigDtCreated": timestamp(inst.CreatedAt),
		"lastOperation":           nil,
		"lastOperationUid":        nil,
	}
	if count := len(inst.operations); count > 0 {
		summary["lastOperation"], summary["lastOperationUid"] = inst.operations[count-1].Name, inst.operations[count-1].UID
	}
	if s.plays(NoServiceID, inst) {
		delete(summary, "serviceId")
	}
	return summary
}

func (s *Sandbox) explain(inst *instance, phase Status) string {
	switch {
	case s.plays(OddStatuses, inst) && inst.busy != nil:
		return "Выполняется операция"
	case s.plays(OddStatuses, inst) && inst.Phase == NotCreated && inst.hasRun():
		return "Ошибка создания"
	case s.plays(ActiveStatuses, inst) && phase == Running:
		return cmp.Or(inst.StatusText, []string{"deployed", "Active"}[inst.Revision%2])
	default:
		return cmp.Or(inst.StatusText, string(phase))
	}
}

func (s *Sandbox) getInstance(c *call, inst *instance) reply {
	phase, now := s.shownPhase(inst), s.now()
	whole := s.summary(inst, phase)
	whole["descr"] = inst.Descr
	whole["operationIsPending"] = inst.busy != nil && inst.busy.pending(now)
	whole["operationIsInProgress"] = inst.busy != nil && inst.busy.inProgress(now)
	whole["availableOperations"] = s.availableOperations(inst)
	if c.wants("state") && !s.plays(NoState, inst) {
		whole["state"] = s.showState(inst, phase)
	}
	if !c.oldBase {
		whole["isCreated"] = phase != NotCreated
	}
	if inst.editAnswer != nil {
		whole = patched(nil, whole)
		inst.editAnswer(whole)
	}
	return success(object{"instance": c.selected(whole)})
}

func (s *Sandbox) availableOperations(inst *instance) []object {
	available := []object{}
	if s.quirks[FewOperations] && (inst.busy != nil || inst.Phase == NotCreated) {
		return available
	}
	for _, f := range inst.service.forms {
		if s.quirks[AllOperations] || s.refuseRun(inst, f) == nil {
			available = append(available, f.heading())
		}
	}
	return available
}

func (s *Sandbox) postInstance(c *call) reply {
	var body struct {
		ServiceID   looseInt `json:"serviceId"`
		DisplayName string   `json:"displayName"`
		Descr       string   `json:"descr"`
	}
	if err := c.decode(&body); err != nil {
		return badRequest(err)
	}
	svc := s.catalog.byID[int(body.ServiceID)]
	if svc == nil {
		return problem(http.StatusBadRequest, "Unknown service serviceId:%d", body.ServiceID)
	}
	if err := s.checkName(svc, body.DisplayName); err != nil {
		return badRequest(err)
	}
	return created(s.store.newInstance(svc, body.DisplayName, body.Descr, s.now()).UID)
}

func (s *Sandbox) checkName(svc *service, name string) error {
	if strings.TrimSpace(name) == "" {
		return errors.New("Required field displayName is not set")
	}
	if s.quirks[DuplicateNames] {
		return nil
	}
	for other := range s.store.holders[claimOfName(name)] {
		if (other.service == svc || s.quirks[GlobalNames]) &&
			(other.Name == name || !s.quirks[CaseSensitiveNames]) &&
			(other.Phase != Deleted || s.quirks[HeldNames]) {
			return fmt.Errorf("Instance display name %q is not unique", name)
		}
	}
	return nil
}

func (s *Sandbox) deleteInstance(_ *call, inst *instance) reply {
	if inst.hasRun() || s.quirks[NoPlaceholderDelete] {
		return problem(http.StatusUnprocessableEntity, "Instance deletion disabled when having state")
	}
	s.store.remove(inst)
	return reply{status: http.StatusNoContent}
}

func (s *Sandbox) getSecret(c *call, inst *instance) reply {
	secret, stored := s.shownVault(inst)[c.PathValue("name")]
	switch {
	case !stored || inst.Phase == Deleted:
		return problem(http.StatusNotFound, "Secret not found %s", c.PathValue("name"))
	case s.plays(PlainVault, inst):
		return reply{status: http.StatusOK, body: []byte(secret)}.with("Content-Type", "text/plain;charset=utf-8")
	default:
		return success(object{"value": secret})
	}
}
