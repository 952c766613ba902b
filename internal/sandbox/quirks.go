package sandbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// A Quirk plays the other side of something that is not known of the real platform.
type Quirk string

// The quirks. Effect says what each does.
const (
	SmallPages          Quirk = "small-pages"
	ShiftingPages       Quirk = "shifting-pages"
	IgnoredFilters      Quirk = "ignored-filters"
	ExactSearch         Quirk = "exact-search"
	HeldNames           Quirk = "held-names"
	DuplicateNames      Quirk = "duplicate-names"
	GlobalNames         Quirk = "global-names"
	CaseSensitiveNames  Quirk = "case-sensitive-names"
	LostPosts           Quirk = "lost-posts"
	BlockingDrafts      Quirk = "blocking-drafts"
	NoSecondPost        Quirk = "no-second-post"
	BusyConflict        Quirk = "busy-conflict"
	NoSecondCreate      Quirk = "no-second-create"
	NoPlaceholderDelete Quirk = "no-placeholder-delete"
	AllOperations       Quirk = "all-operations"
	FewOperations       Quirk = "few-operations"
	OmittedSecrets      Quirk = "omitted-secrets"
	StickyLists         Quirk = "sticky-lists"
	HiddenSubresources  Quirk = "hidden-subresources"
	OddStatuses         Quirk = "odd-statuses"
	ServiceList         Quirk = "service-list"
	NoCatalogPaths      Quirk = "no-catalog-paths"
	OtherIDs            Quirk = "other-ids"
	RateLimit           Quirk = "rate-limit"
	BrowsersOnly        Quirk = "browsers-only"
	RefererRequired     Quirk = "referer-required"
	ExpiringTokens      Quirk = "expiring-tokens"
	AbandonedJobs       Quirk = "abandoned-jobs"
	False500            Quirk = "false-500"
	FalseFailures       Quirk = "false-failures"
	BrokenForms         Quirk = "broken-forms"
	BrokenRealms        Quirk = "broken-realms"
	TextValues          Quirk = "text-values"
	PlainVault          Quirk = "plain-vault"
	OldOutputs          Quirk = "old-outputs"
	RecordsByType       Quirk = "records-by-type"
	BrokenSuspend       Quirk = "broken-suspend"
	ActiveStatuses      Quirk = "active-statuses"
	BlankParts          Quirk = "blank-parts"
	NoServiceID         Quirk = "no-service-id"
	ErrorTitles         Quirk = "error-titles"
	ErrorLists          Quirk = "error-lists"
	OtherVaultField     Quirk = "other-vault-field"
	PoweredOffMachines  Quirk = "powered-off-machines"
	LateVerdict         Quirk = "late-verdict"
	LateRun             Quirk = "late-run"
	LaggingParams       Quirk = "lagging-params"
	Passing401          Quirk = "passing-401"
	FailedSubmissions   Quirk = "failed-submissions"
	NoState             Quirk = "no-state"
	FlatParams          Quirk = "flat-params"
	UnknownShapes       Quirk = "unknown-shapes"
	MissingGroup        Quirk = "missing-group"
	IgnoredValues       Quirk = "ignored-values"
	AlteredValues       Quirk = "altered-values"
)

var quirkEffects = map[Quirk]string{
	SmallPages:          "a page holds at most 7 instances",
	ShiftingPages:       "the newest instance comes first, and each page repeats the end of the one before",
	IgnoredFilters:      "search, serviceId, isDeleted and isAuxiliary filter nothing",
	ExactSearch:         "search matches whole names only",
	HeldNames:           "a deleted instance keeps its name for ever",
	DuplicateNames:      "a taken name is accepted",
	GlobalNames:         "a name is unique across all services",
	CaseSensitiveNames:  "names that differ in case are different names",
	LostPosts:           "one POST in five loses its connection, before or after it takes effect",
	BlockingDrafts:      "a draft that was never run blocks the next one: 409 or 400, with its Location",
	NoSecondPost:        "posting a parameter twice is refused",
	BusyConflict:        "drafting on a busy instance is refused: 409 or 400, with the running operation's Location",
	NoSecondCreate:      "create cannot run again after it failed",
	NoPlaceholderDelete: "DELETE is refused even on an untouched placeholder",
	AllOperations:       "availableOperations lists every operation in every status",
	FewOperations:       "availableOperations is empty while an instance is busy or not created",
	OmittedSecrets:      "sensitive parameters are left out of the state instead of masked",
	StickyLists:         "an empty list leaves an array-map-fixed parameter as it was",
	HiddenSubresources:  "only PostgreSQL's users and databases and a zone's records show in the state",
	OddStatuses:         "a busy instance, and one whose create failed, has a Russian phrase for a status",
	ServiceList:         "GET /services lists the services",
	NoCatalogPaths:      "/services and /serviceOperation exist only under the old base",
	OtherIDs:            "operations and parameters have other ids than in the specs",
	RateLimit:           "requests past 200 in a second get 429",
	BrowsersOnly:        "a User-Agent that does not start with Mozilla/ gets 403",
	RefererRequired:     "a request without Referer gets 403",
	ExpiringTokens:      "a JWT whose exp has passed gets 401",
	AbandonedJobs:       "a job fails if nobody has read its operation in its last 30 seconds",
	False500:            "every run answers 500, although its job starts",
	FalseFailures:       "delete and subresource operations report failure, although they work",
	BrokenForms:         "asking a draft for cfsParams gives 500",
	BrokenRealms:        "the list of realms gives 500",
	TextValues:          "structured parameters come as JSON text in the state",
	PlainVault:          "a secret comes as plain text, with no envelope",
	OldOutputs:          "PostgreSQL, MariaDB, RabbitMQ and Redis give outputs as in their manuals and early releases",
	RecordsByType:       "modify_record replaces the records of one type, not all of the name",
	BrokenSuspend:       "suspending RabbitMQ fails",
	ActiveStatuses:      "a running instance has the status Active or deployed",
	BlankParts:          `a part of the state that holds nothing is "" or []`,
	NoServiceID:         "an instance is shown without its serviceId",
	ErrorTitles:         "a refusal has its reason in TITLE, beside another DETAIL",
	ErrorLists:          "a refusal has its reason in a list of errors",
	OtherVaultField:     "users' passwords are in the vault field credentials, not in users",
	PoweredOffMachines:  "suspending a vApp suspends its machines, and resuming it resumes them all",
	LateVerdict:         "isSuccessful stays null for 2.5 seconds after dtFinish",
	LateRun:             "every run answers 504, and its job shows 2.5 seconds later; a run that is sent again runs again",
	LaggingParams:       "for 2.5 seconds after a job, an instance shows the parameters and outputs that it had before",
	Passing401:          "for 14 seconds after the first run, every request gets 401",
	FailedSubmissions:   "every other run on an instance answers 424, and records a failed submission",
	NoState:             "an instance is shown without its state",
	FlatParams:          "until its next modify, an instance shows flat parameters such as resourceCPU in place of groups",
	UnknownShapes:       "until its next modify, an instance shows a list of objects as a list of texts",
	MissingGroup:        "until its next modify, an instance lacks its last group of parameters",
	IgnoredValues:       "an update reports success, and leaves the first changed value as it was",
	AlteredValues:       "an update reports success, and stores something else for the first changed value",
}

// AllQuirks returns every quirk, in order of name. Each is in one of Quirks, Transients and Obstacles.
func AllQuirks() []Quirk { return slices.Sorted(maps.Keys(quirkEffects)) }

// Quirks returns those under which a sound client does its work as usual.
func Quirks() []Quirk {
	others := slices.Concat(Transients(), Obstacles())
	return slices.DeleteFunc(AllQuirks(), func(q Quirk) bool { return slices.Contains(others, q) })
}

// Transients returns the quirks that a sound client outlasts, by waiting or by trying once more.
func Transients() []Quirk {
	return []Quirk{FailedSubmissions, LaggingParams, LateRun, LateVerdict, Passing401}
}

// Obstacles returns the quirks that hide or falsify values. Under them a sound client may have to refuse a change,
// or to report that it failed.
func Obstacles() []Quirk {
	return []Quirk{AlteredValues, FlatParams, IgnoredValues, MissingGroup, NoState, UnknownShapes}
}

// instanceQuirks are those that one instance can play alone.
var instanceQuirks = append(Obstacles(),
	ActiveStatuses, BlankParts, FailedSubmissions, False500, FalseFailures, HiddenSubresources, LaggingParams, LateRun, LateVerdict,
	NoServiceID, OddStatuses, OmittedSecrets, OtherVaultField, PlainVault, PoweredOffMachines, StickyLists, TextValues)

// plays reports whether a quirk holds for an instance.
func (s *Sandbox) plays(q Quirk, inst *instance) bool {
	if on, set := inst.quirks[q]; set {
		return on
	}
	return s.quirks[q]
}

// SetQuirk turns a quirk on or off while the sandbox runs. OtherIDs can only be given in Options.
func (s *Sandbox) SetQuirk(q Quirk, on bool) error {
	if err := q.check(); err != nil {
		return err
	}
	if q == OtherIDs {
		return fmt.Errorf("the quirk %s can only be chosen at the start", q)
	}
	return s.transact(func() error {
		s.quirks[q] = on
		if q == Passing401 {
			s.outageEnd = time.Time{}
		}
		for _, inst := range s.store.ordered {
			inst.migrated = inst.migrated && !q.isOldShape()
		}
		return nil
	})
}

// SetQuirkFor turns a quirk on or off for one instance, whatever holds for the others. The data file does not keep this.
func (s *Sandbox) SetQuirkFor(uid string, q Quirk, on bool) error {
	if !slices.Contains(instanceQuirks, q) {
		return fmt.Errorf("the quirk %q cannot be played by one instance; these can: %v", q, instanceQuirks)
	}
	return s.edit(uid, func(inst *instance) error {
		if inst.quirks == nil {
			inst.quirks = map[Quirk]bool{}
		}
		inst.quirks[q], inst.migrated = on, inst.migrated && !q.isOldShape()
		return nil
	})
}

func (q Quirk) isOldShape() bool { return q == FlatParams || q == UnknownShapes || q == MissingGroup }

// Effect says in one line what the quirk does.
func (q Quirk) Effect() string { return quirkEffects[q] }

func (q Quirk) check() error {
	if q.Effect() != "" {
		return nil
	}
	var names []string
	for _, quirk := range AllQuirks() {
		names = append(names, string(quirk))
	}
	return fmt.Errorf("there is no quirk %q; choose among %s", q, strings.Join(names, ", "))
}
