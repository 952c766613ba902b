package deck

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Operation is one run, or draft, of a service's operation on an instance.
type Operation struct {
	UID, InstanceUID, Name string
	// DefinitionID is the id of the service's operation on this stand.
	DefinitionID int
	// Started is false for a draft. Finished says that there is nothing more to wait for.
	Started, Finished, Succeeded bool
	// Undecided says that the job has ended without a verdict so far. Finished stays false while one may still come;
	// after that, only the instance can tell whether the job worked.
	Undecided bool
	// Rejected says that the submission failed, so that no job ran. The operation counts as finished.
	Rejected                         bool
	CreatedAt, StartedAt, FinishedAt time.Time
	// Failure is the platform's explanation, free of known secrets.
	Failure string
	Stages  []Stage
}

// Stage is a step of a job.
type Stage struct {
	Title               string
	Finished, Succeeded bool
	Duration            time.Duration
	// Log is filled by OperationWithLogs only. It is free of known secrets, but may hold others.
	Log string
}

const (
	operationFields = "instanceOperationUid,instanceUid,operation,svcOperationId,submitResult," +
		"dtCreated,dtStart,dtFinish,isPending,isInProgress,isSuccessful,errorLog,stages"

	// verdictWait is how long a verdict may take after the end of a job was first seen.
	verdictWait = 10 * time.Second
	// clockSkew is how far this machine's clock may be ahead of the platform's.
	clockSkew = time.Hour
)

type wireOperation struct {
	InstanceUID, Operation, DtStart, DtFinish word
	SvcOperationID                            integer
	SubmitResult                              submission
	IsPending, IsInProgress, IsSuccessful     flag
	DtCreated, ErrorLog                       text
	Stages                                    extra[[]wireStage]
}

type wireStage struct{ Stage, DtFinish, IsSuccessful, Duration, StageMsg text }

// submission is the job runner's answer: a status as a string or a number, or else its words.
type submission string

func (s *submission) UnmarshalJSON(data []byte) error {
	if jsonType(data) == "number" {
		*s = submission(strconv.Itoa(text(data).number()))
		return nil
	}
	return (*word)(s).UnmarshalJSON(data)
}

func (s submission) failed() bool {
	status, _, _ := strings.Cut(strings.TrimSpace(string(s)), " ")
	return status != "" && status != "200" && status != "201"
}

type operationAnswer struct{ InstanceOperation *wireOperation }

func (a *operationAnswer) missing() string {
	return lacks(a.InstanceOperation == nil, "instanceOperation")
}

func operationPath(uid string) string { return "/instanceOperations/" + url.PathEscape(uid) }

// Operation reads how far an operation has come.
func (c *Client) Operation(ctx context.Context, uid string) (*Operation, error) {
	return c.operation(ctx, uid, false)
}

// OperationWithLogs is Operation with the log of each stage. Add the instance's secrets to Secrets first.
func (c *Client) OperationWithLogs(ctx context.Context, uid string) (*Operation, error) {
	return c.operation(ctx, uid, true)
}

func (c *Client) operation(ctx context.Context, uid string, withLogs bool) (*Operation, error) {
	var reply operationAnswer
	if err := c.get(ctx, operationPath(uid), url.Values{"fields": {operationFields}}, &reply); err != nil {
		return nil, err
	}
	wire := reply.InstanceOperation
	ended, running := wire.DtFinish != "", wire.DtStart != "" || wire.IsPending == yes || wire.IsInProgress == yes
	operation := &Operation{
		UID:          uid,
		InstanceUID:  strings.ToLower(string(wire.InstanceUID)),
		Name:         string(wire.Operation),
		DefinitionID: int(wire.SvcOperationID),
		Started:      wire.SubmitResult != "" || running || ended,
		Finished:     ended,
		Succeeded:    ended && wire.IsSuccessful == yes,
		Undecided:    ended && wire.IsSuccessful == 0,
		Rejected:     wire.SubmitResult.failed() && !running && wire.IsSuccessful != yes,
		CreatedAt:    wire.DtCreated.moment(),
		StartedAt:    text(wire.DtStart).moment(),
		FinishedAt:   text(wire.DtFinish).moment(),
		Failure:      c.readable(formValue(wire.ErrorLog)),
	}
	switch {
	case operation.Rejected:
		operation.Finished, operation.Undecided = true, false
		operation.Failure = c.readable("the job was not accepted (" + string(wire.SubmitResult) + ") " + formValue(wire.ErrorLog))
	case operation.Undecided && c.awaitsVerdict(operation):
		operation.Finished = false
	case operation.Undecided:
		operation.Failure = cmp.Or(operation.Failure, "the job ended without a verdict (isSuccessful is not set)")
	}
	for _, stage := range wire.Stages.value {
		operation.Stages = append(operation.Stages, c.stage(stage, withLogs))
	}
	return operation, nil
}

// awaitsVerdict counts from the first sight of the job's end, since the platform's clock is not ours.
func (c *Client) awaitsVerdict(operation *Operation) bool {
	if !operation.FinishedAt.IsZero() && time.Since(operation.FinishedAt) > clockSkew {
		return false
	}
	first, _ := c.undecided.LoadOrStore(strings.ToLower(operation.UID), time.Now())
	return time.Since(first.(time.Time)) < verdictWait
}

func (c *Client) stage(wire wireStage, withLog bool) Stage {
	seconds, _ := strconv.ParseFloat(string(wire.Duration), 64) // null before the start
	stage := Stage{
		Title: c.readable(string(wire.Stage)), Finished: wire.DtFinish.isSet(), Succeeded: wire.IsSuccessful.isTrue(),
		Duration: time.Duration(seconds * float64(time.Second)),
	}
	if withLog {
		stage.Log = c.unescaped(formValue(wire.StageMsg))
	}
	return stage
}

// Draft opens an operation by name and returns its UUID. If one is open already, the Error may name it as Existing.
func (c *Client) Draft(ctx context.Context, instanceUID, operation string) (string, error) {
	reply, err := c.write(ctx, http.MethodPost, "/instanceOperations", struct {
		InstanceUID string `json:"instanceUid"`
		Operation   string `json:"operation"`
	}{instanceUID, operation})
	if err != nil {
		return "", err
	}
	return createdUID("/instanceOperations", reply, "instanceOperationUid")
}

// Validate has the platform check a draft's parameters together.
func (c *Client) Validate(ctx context.Context, uid string) error {
	_, err := c.do(ctx, http.MethodGet, operationPath(uid)+"/validate-cfs", nil, nil, nil)
	return err
}

// Run starts a draft. After an Uncertain error the job may well have started.
func (c *Client) Run(ctx context.Context, uid string) error {
	_, err := c.write(ctx, http.MethodPost, operationPath(uid)+"/run", struct{}{})
	return err
}
