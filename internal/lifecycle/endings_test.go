package lifecycle

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/sandbox"
)

// story is a change from one file to another that is interrupted, and the edit that the user may make then.
// Whatever the console makes for it is called "parent".
type story struct {
	console             func(w *world) *plan.Record
	before, after, edit []*plan.Desired
	// once is an operation that may run only once for each run_id or trigger.
	once string
}

func one(desired ...*plan.Desired) []*plan.Desired { return desired }

func parentOf(service string) func(*world) *plan.Record {
	return func(w *world) *plan.Record { return w.put(service, "parent", nil) }
}

func dnsRecord(ttl, address string) *plan.Desired {
	return object("dnsrecord", "it", "zoneUid", "@parent", "recordType", "A", "recordName", "www", "recordInput", address, "recordTTL", ttl)
}

func zoneRecord(zone, name, kind, value string) *plan.Desired {
	return object("zones_v2_record", zone, "recordName", name, "recordType", kind, "recordInput", `[{"record":"`+value+`"}]`)
}

func topic(name, partitions string) *plan.Desired {
	return object("kafka_topic", "@parent", "nameTopic", name, "partitions", partitions, "replicas", "1")
}

func secretOf(data string) *plan.Desired {
	return object("k8s_openbao_secrets", "@parent", "kvName", "apps", "secretPath", "db", "secretData", `{"key":"`+data+`"}`)
}

func rollback(runID string) *plan.Desired {
	return object("mongodb_rollback", "@parent", "backupName", "nightly", catalog.RunID.Path, runID)
}

func (w *world) withRow(service, operation string, row sandbox.Params) *plan.Record {
	parent := w.put(service, "parent", nil)
	w.must(w.Force(parent.UID, operation, row))
	return parent
}

var stories = map[string]story{
	"new instance":     {after: one(withQuota), edit: one(with(withQuota, "maxBucketsPerUser", "9"))},
	"renamed instance": {after: one(redis("it", "600")), edit: one(redis("other", "700"))},
	"resize":           {before: one(redis("it", "600")), after: one(redis("it", "900")), edit: one(with(redis("it", "600"), memory, "700"))},
	"stop": {
		before: one(suspended(redis("it", "600"), false)), after: one(suspended(redis("it", "600"), true)), edit: one(suspended(redis("it", "700"), false)),
	},
	"removal": {before: one(object("flask", "it")), edit: one(suspended(object("flask", "it", cpu, "700"), false))},
	"replacement": {
		console: func(w *world) *plan.Record { return w.addZone("parent") },
		before:  one(dnsRecord("300", "192.0.2.1")), after: one(dnsRecord("600", "192.0.2.1")), edit: one(dnsRecord("300", "192.0.2.2")),
	},
	"trigger": {
		before: one(triggered(object("flask", "it"), catalog.Redeploy, "1")), after: one(triggered(object("flask", "it"), catalog.Redeploy, "2")),
		edit: one(triggered(object("flask", "it", cpu, "700"), catalog.Redeploy, "2")), once: catalog.Redeploy,
	},
	"new user":     {console: parentOf("postgres"), after: one(user("@parent", "app")), edit: one(user("@parent", "other"))},
	"removed user": {console: parentOf("postgres"), before: one(user("@parent", "app")), edit: one(user("@parent", "other"))},
	"topic": {
		console: parentOf("kafka"), before: one(topic("orders", "3")), after: one(topic("orders", "6")), edit: one(topic("orders", "9"), topic("bills", "1")),
	},
	"record with a sibling": {
		console: func(w *world) *plan.Record { return w.addZone("parent") },
		before:  one(zoneRecord("@parent", "www", "A", "192.0.2.1"), zoneRecord("@parent", "www", "TXT", "hello")),
		after:   one(zoneRecord("@parent", "www", "A", "192.0.2.2"), zoneRecord("@parent", "www", "TXT", "hello")),
		edit:    one(zoneRecord("@parent", "www", "A", "192.0.2.3")),
	},
	"secret": {
		console: func(w *world) *plan.Record {
			return w.withRow("k8s_openbao", "create_kv", sandbox.Params{"kvName": "apps"})
		},
		before: one(secretOf("first")), after: one(secretOf("second")), edit: one(secretOf("third")),
	},
	"restore": {
		console: func(w *world) *plan.Record {
			return w.withRow("mongodb", "create_backup", sandbox.Params{"backupName": "nightly"})
		},
		after: one(rollback("1")), edit: one(rollback("1"), object("mongodb_user", "@parent", "username", "app", "dbName", "shop", "role", "readWrite")), once: "rollback",
	},
}

// endings are what the user may do after an interruption.
var endings = map[string]func(story) []*plan.Desired{
	"again":   func(s story) []*plan.Desired { return s.after },
	"edit":    func(s story) []*plan.Desired { return s.edit },
	"revert":  func(s story) []*plan.Desired { return s.before },
	"destroy": func(story) []*plan.Desired { return nil },
}

// telling is one run of a story.
type telling struct {
	*project
	story
	parent map[string]*plan.Record
	// given is what the console made.
	given map[string]catalog.Values
}

func (t *telling) file(objects []*plan.Desired) (f file) {
	for i, desired := range objects {
		f = append(f, block{fmt.Sprint(i), resolve(flagged(desired, deleting), t.parent)})
	}
	return f
}

// wanted is a file in the terms of truth.
func (t *telling) wanted(objects []*plan.Desired) map[string]*plan.Desired {
	wanted := map[string]*plan.Desired{}
	for _, b := range t.file(objects) {
		if kind := b.Type.Subresource; kind != nil {
			wanted["parent/"+kind.Name+"/"+b.Object().Name] = b.Desired
		} else if b.Type.Kind == catalog.InstanceType {
			wanted[b.Name.Text] = b.Desired
		}
	}
	return wanted
}

const leftOver = "is left over"

// disagreements says, for each object, how the cloud differs from a file.
func (t *telling) disagreements(objects []*plan.Desired) map[string]string {
	found, truth, wanted := map[string]string{}, t.truth(), t.wanted(objects)
	for name := range truth {
		if wanted[name] == nil && t.given[name] == nil {
			found[name] = leftOver
		}
	}
	for name, desired := range wanted {
		have := truth[name]
		if status := map[bool]string{false: "running", true: "suspended"}[desired.Suspended.IsTrue()]; have == nil {
			found[name] = "is missing"
		} else if cmp.Or(have["status"], status) != status {
			found[name] = "is " + have["status"]
		}
		for path, want := range desired.Values {
			if have != nil && !desired.Type.Params.Find(path).Matches(want.Text, have[path]) {
				found[name] = "has another " + path
			}
		}
	}
	return found
}

func obstructs(quirks []sandbox.Quirk) bool {
	return slices.ContainsFunc(quirks, func(q sandbox.Quirk) bool { return slices.Contains(sandbox.Obstacles(), q) })
}

// tell interrupts a story, ends it, and checks that whatever is not as the last file says has been named.
func tell(w *world, s story, quirks []sandbox.Quirk, at stop, ending string, journalLost bool) (stopped bool) {
	t := &telling{project: w.project(), story: s}
	if s.console != nil {
		t.parent = map[string]*plan.Record{"parent": s.console(w)}
	}
	t.given = w.truth()
	t.settle(t.file(s.before))
	for _, quirk := range quirks {
		w.must(w.SetQuirk(quirk, true))
	}
	w.SetJobTime(shortJob)
	obstructed := obstructs(quirks)
	if stopped = w.stopAt(at, func(p *process) error {
		if err := t.apply(p, t.file(s.after)); !obstructed {
			return err
		}
		return nil
	}); !stopped {
		return false
	}
	w.warnings = nil
	if journalLost {
		w.journal = &journal.Memory{}
		// Until the platform shows a run, only the journal knows of it. Another machine takes longer than that to start.
		if slices.Contains(quirks, sandbox.LateRun) {
			time.Sleep(2600 * time.Millisecond)
		}
	}
	last := endings[ending](s)
	failure := t.apply(w.run(), t.file(last))
	switch {
	case failure == nil, obstructed:
	// The plan was made while the job ran, and said that it might not hold.
	case w.warned("Instance is busy") && strings.Contains(failure.Error(), "Plan again"):
	// The API can neither remove a draft nor, on some platforms, change it.
	case slices.Contains(quirks, sandbox.BlockingDrafts) && t.namesADraft(failure):
	// Without a journal, what is in the way is not known to be ours.
	case journalLost && plan.Has(failure, plan.AlreadyExists, plan.MayHaveRun):
	// The instance was made with values that the file no longer has, and that cannot change.
	case strings.Contains(failure.Error(), "with other values") && strings.Contains(failure.Error(), "nubes instance delete"):
	// The job has landed, and the platform cannot take it back.
	case ending == "revert" && plan.Has(failure, "Value can only grow"):
	default:
		w.t.Errorf("the next apply fails: %v", failure)
	}
	time.Sleep(time.Minute)
	p := w.run()
	leftovers, err := p.Unfinished(p.ctx)
	w.must(err)
	for _, left := range leftovers {
		if !left.Done {
			w.warn(left.Problem())
		}
	}
	for name, how := range t.disagreements(last) {
		// A failed apply has promised nothing, and its error says why.
		if (failure == nil || how == leftOver) && !t.isNamed(name, failure) && (!journalLost || !t.beyondTelling(name, how, last)) {
			w.t.Errorf("%s %s, and nothing says so. The error: %v. The warnings: %q", name, how, failure, w.warnings)
		}
	}
	t.checkOnce(ending, journalLost, failure)
	return true
}

func (t *telling) namesADraft(failure error) bool {
	return slices.ContainsFunc(t.Instances(""), func(instance sandbox.Instance) bool {
		return slices.ContainsFunc(instance.Drafts, func(draft sandbox.Operation) bool { return strings.Contains(failure.Error(), draft.UID) })
	})
}

func (t *telling) isNamed(name string, failure error) bool {
	parts := strings.SplitN(name, "/", 3)
	own := cmp.Or(t.truth()[name]["uid"], `"`+parts[len(parts)-1]+`"`)
	return t.warned(string(plan.Unfinished), own) || t.warned(string(plan.IsSuspended), own) || t.warned(string(plan.OnlyRecorded), `"`+name+`"`) ||
		t.warned("Instance is busy", `"`+parts[0]+`"`) ||
		failure != nil && (strings.Contains(failure.Error(), own) || t.isRecorded(name))
}

func (t *telling) isRecorded(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(t.records)), func(record *plan.Record) bool { return path.Base(name) == path.Base(record.Object().Name) })
}

// beyondTelling reports whether, with the journal gone, no run could know of a disagreement when it looked.
func (t *telling) beyondTelling(name, how string, last []*plan.Desired) bool {
	// Nothing but the journal knows of an object that is in no file and no record, or of a secret that was sent.
	if how == leftOver && t.wanted(t.after)[name] != nil || how == "has another secretData" {
		return true
	}
	// A job that the platform had not shown yet is drift, which the next plan finds.
	changes, err := t.plan(t.run(), t.file(last))
	return err == nil && (len(changes) > 0 || t.isNamed(name, nil))
}

func (t *telling) checkOnce(ending string, journalLost bool, failure error) {
	for _, instance := range t.Instances("") {
		runs := len(slices.DeleteFunc(instance.Ran(), func(name string) bool { return name != t.once }))
		// Only a restore does harm when it is repeated, so only that is looked for without a journal.
		mayRepeat := journalLost && t.once != "" && !services.Service(instance.Service).Operation(t.once).Restores
		if runs > 1 && !mayRepeat && ending != "revert" || runs == 0 && t.once != "" && failure == nil && (ending == "again" || ending == "edit") {
			t.t.Errorf("%s ran %d times", t.once, runs)
		}
	}
}

// tellAll sweeps every story with every ending, with the journal and without it.
func tellAll(t *testing.T, from stop, quirks ...sandbox.Quirk) {
	from.mayMiss = obstructs(quirks)
	for _, name := range slices.Sorted(maps.Keys(stories)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for ending := range endings {
				for _, journalLost := range []bool{false, true} {
					t.Run(fmt.Sprintf("%s/journal=%t", ending, !journalLost), func(t *testing.T) {
						sweep(t, sandbox.Options{}, from, func(w *world, at stop) bool { return tell(w, stories[name], quirks, at, ending, journalLost) })
					})
				}
			}
		})
	}
}

// The long suite stops at reads too, and on other platforms.
func TestEveryWayOnAfterAnInterruptionEndsInAgreementOrNamesWhatIsLeft(t *testing.T) {
	t.Parallel()
	tellAll(t, stop{writes: true, after: true})
}
