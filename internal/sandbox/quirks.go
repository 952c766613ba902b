package sandbox

import (
	"fmt"
	"maps"
	"slices"
	"strings"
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
}

// Quirks returns every quirk, in order of name.
func Quirks() []Quirk { return slices.Sorted(maps.Keys(quirkEffects)) }

// Effect says in one line what the quirk does.
func (q Quirk) Effect() string { return quirkEffects[q] }

func (q Quirk) check() error {
	if q.Effect() != "" {
		return nil
	}
	var names []string
	for _, quirk := range Quirks() {
		names = append(names, string(quirk))
	}
	return fmt.Errorf("there is no quirk %q; choose among %s", q, strings.Join(names, ", "))
}
