// Package sandbox emulates the Deck API of Nubes Cloud, awkward parts included. It deploys nothing.
//
// It shares only the specs with our client. What the platform does beyond them (outputs, rules, labels,
// volatile defaults) is described in platform/*.hcl, so that one wrong belief cannot pass on both sides.
//
// A Sandbox starts no goroutine: each request first finishes the jobs whose time has come.
package sandbox

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/hashicorp/hcl/v2"

	"terraform.local/nubes/internal/spec"
)

// The two addresses of the API, below the server's root.
const (
	BasePath    = "/api/v1/svc"
	OldBasePath = "/api/v1/index.cfm"
)

// Options set up a Sandbox. The zero value is an empty cloud that answers and finishes jobs at once.
type Options struct {
	// Services are laid over the built-in ones, replacing those with the same id or name.
	Services []*spec.Service
	// Token is the only bearer token accepted. If it is empty, any is.
	Token string
	// JobTime is how long a job takes, and Latency how long a request does.
	JobTime, Latency time.Duration
	// DataFile keeps the cloud across restarts.
	DataFile string
	// Faults is the share of requests, from 0 to 1, that meet a fault. Seed chooses which and how.
	Faults float64
	Seed   uint64
	// RetryAfter is what an injected 429 asks for, in whole seconds.
	RetryAfter time.Duration
	Quirks     []Quirk
	// Lag replaces the seconds that the Transients last.
	Lag time.Duration
	// Retention makes the services that demand it wait 14 days between suspend and delete.
	Retention bool
	// Quota is the most instances that may be running or suspended. Zero is no limit.
	Quota int
}

// Check fails on an option that is out of range or unknown.
func (o Options) Check() error {
	if math.IsNaN(o.Faults) || o.Faults < 0 || o.Faults > 1 {
		return fmt.Errorf("the share of faults must be between 0 and 1, such as 0.2, not %v", o.Faults)
	}
	if o.JobTime < 0 || o.Latency < 0 || o.Lag < 0 || o.Quota < 0 {
		return errors.New("job time, latency and quota cannot be negative")
	}
	for _, quirk := range o.Quirks {
		if err := quirk.check(); err != nil {
			return err
		}
	}
	return nil
}

// Sandbox is one cloud account. It is an http.Handler, and safe for concurrent use.
type Sandbox struct {
	mux       *http.ServeMux
	catalog   *serviceCatalog
	functions *hcl.EvalContext

	mu      sync.Mutex
	options Options
	quirks  map[Quirk]bool
	store   *store
	// jobs are the operations that have been run and have not finished.
	jobs      []*operation
	lateRuns  []lateRun
	fates     []plannedFate
	outageEnd time.Time
	clock     time.Duration
	dice      *rand.Rand
	window    rateWindow
	requests  map[string]int
}

// New returns a sandbox. One with a DataFile must be closed.
func New(options Options) (*Sandbox, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	s := &Sandbox{
		options:  options,
		quirks:   map[Quirk]bool{},
		dice:     rand.New(rand.NewPCG(options.Seed, 0)),
		requests: map[string]int{},
	}
	for _, quirk := range options.Quirks {
		s.quirks[quirk] = true
	}
	var err error
	if s.catalog, err = loadCatalog(options.Services, s.quirks[OtherIDs]); err != nil {
		return nil, err
	}
	s.store = newStore()
	if options.DataFile != "" {
		if err := s.store.open(options.DataFile, s.catalog); err != nil {
			return nil, err
		}
	}
	for _, inst := range s.store.ordered {
		if inst.busy != nil {
			s.jobs = append(s.jobs, inst.busy)
		}
	}
	s.functions = &hcl.EvalContext{Functions: s.expressionFunctions()}
	s.mux = s.routes()
	return s, nil
}

// Close releases the data file. Everything that was acknowledged is in it already.
func (s *Sandbox) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.store.close()
}

func (s *Sandbox) now() time.Time { return time.Now().Add(s.clock) }

// transact runs work alone, on a cloud that is up to date, and saves what changed.
func (s *Sandbox) transact(work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.finishDueJobs()
	err := work()
	if saveErr := s.store.save(); saveErr != nil {
		return saveErr
	}
	return err
}
