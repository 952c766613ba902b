// Package lifecycle refreshes, plans and changes objects: it gathers the facts that package plan asks for, and gives
// each step of a plan to package job. It knows no service and no front end. Its errors are problems.
//
// Every change can be interrupted at any point and called again: with the same journal it goes on from wherever
// the cloud stands, and without one it still makes no duplicate.
package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/lifecycle/cloud"
	"terraform.local/nubes/internal/lifecycle/job"
	"terraform.local/nubes/internal/lifecycle/journal"
	"terraform.local/nubes/internal/plan"
)

// LagVariable is the environment variable that replaces job.DefaultLag.
const LagVariable = "NUBES_STATE_LAG"

// Engine serves one run: one plan, apply or deployment. It is safe for concurrent use.
type Engine struct {
	// Cloud reads the account, for listings and lookups that need no record.
	*cloud.Cloud
	jobs    *job.Runner
	journal journal.Journal
	here    plan.Cloud
	notes   notes

	// turns holds a turn for each instance, and plannedChanges what this run has planned for it.
	turns, plannedChanges sync.Map
	// These are by the key of an object's making: its record, whether this run plans to make it, and whether it has begun to.
	recorded, foreseen, claimed sync.Map
	// owned holds, by the key of an object's adoption, when this run came to own it.
	owned sync.Map
	// finished holds the operations that this run has seen through. The others hold the instances that it has
	// reconciled, suspended for a removal, and warned of as busy.
	finished, reconciled, suspended, warnedBusy sync.Map
	unique                                      uniqueValues
}

// Connection says where and how to connect.
type Connection = deck.Config

// ConnectionFromEnv reads the NUBES_* variables that all front ends share.
func ConnectionFromEnv() Connection { return deck.ConfigFromEnv() }

// Open connects to an account, with no request yet. With no folder, the journal lasts as long as the engine.
// The Param of a problem names the setting at fault, as the provider block spells it.
func Open(connection Connection, services *catalog.Catalog, place journal.Place) (*Engine, error) {
	lag, err := time.ParseDuration(cmp.Or(os.Getenv(LagVariable), job.DefaultLag.String()))
	if err != nil || lag < 0 {
		return nil, plan.Errorf("Invalid "+LagVariable, "%s is not a duration.", LagVariable).Then("Give one such as 30s, or unset it.")
	}
	client, err := deck.New(connection)
	if fault, ok := errors.AsType[*deck.SettingError](err); ok {
		return nil, plan.Errorf(plan.Code("Invalid "+fault.Setting), "%s", plan.Sentence(err.Error())).At(fault.Setting).Because(err)
	} else if err != nil {
		return nil, plan.Errorf("Cannot connect", "%s", plan.Sentence(err.Error())).Because(err)
	}
	var entries journal.Journal = &journal.Memory{}
	if place.Dir != "" {
		account, stable := client.Account()
		entries = journal.Open(place, journal.Owner{Endpoint: client.Endpoint(), Account: account, Stable: stable})
	}
	return New(client, services, entries, lag), nil
}

// New returns an engine. Lag is how far the cloud's state may trail a job.
func New(client *deck.Client, services *catalog.Catalog, entries journal.Journal, lag time.Duration) *Engine {
	account, _ := client.Account()
	e := &Engine{Cloud: &cloud.Cloud{Client: client, Catalog: services}, journal: entries, here: plan.Cloud{Endpoint: client.Endpoint(), Account: account}}
	e.jobs, e.notes.journal = &job.Runner{Cloud: e.Cloud, Journal: entries, Lag: lag}, entries
	e.unique.reading, e.unique.holders = make(chan struct{}, 1), map[string]map[string]string{}
	return e
}

// Endpoint is the API's base URL.
func (e *Engine) Endpoint() string { return e.here.Endpoint }

// Here is the endpoint with the account.
func (e *Engine) Here() plan.Cloud { return e.here }

// Reporter hears of progress and of warnings.
type Reporter = job.Reporter

// Options adjust one call.
type Options struct {
	// Timeout bounds each step with all of its waits and requests, in place of the catalog's limit.
	Timeout time.Duration
	Reporter
}

// bound applies the user's limit, if there is one, to a call that only reads.
func (o Options) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	if o.Timeout == 0 {
		return ctx, func() {}
	}
	return cloud.Limit(ctx, time.Now(), o.Timeout)
}

// Watch reads an operation until it ends, telling of its stages.
func (e *Engine) Watch(ctx context.Context, operationUID string, report Reporter) error {
	_, err := e.jobs.Follow(ctx, operationUID, "operation", report)
	return err
}

// makingKey is the journal's key for making an object. The name of an instance is enough for it.
func makingKey(o plan.Object) journal.Key {
	name := strings.ToLower(o.Name)
	switch o.Type.Kind {
	case catalog.InstanceType:
		return journal.Create.Key(o.Type.Service.Name, name)
	case catalog.SubresourceType:
		return journal.Child.Key(o.UID, o.Type.Subresource.Name, name)
	}
	return journal.Child.Key(o.UID, name, "")
}

// keyOf is the journal's key for something about an object that exists.
func keyOf(kind journal.Kind, o plan.Object) journal.Key {
	if o.Type.Kind == catalog.InstanceType {
		return kind.Key(o.UID)
	}
	return kind.Key(string(makingKey(o)))
}

// forget drops an entry that a record has made needless. One that cannot be read stays:
// reading needs no journal, and the next change reports the fault.
func (e *Engine) forget(key journal.Key, matches func(*journal.Entry) bool) {
	if entry, _ := e.journal.Load(key); entry != nil && (matches == nil || matches(entry)) {
		_ = e.journal.Drop(key)
	}
}
