package deck

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Operation is one run, or draft, of a service's operation on an instance.
type Operation struct {
	UID, InstanceUID, Name string
	// DefinitionID is the id of the service's operation on this stand.
	DefinitionID int
	// Started is false for a draft.
	Started, Finished, Succeeded bool
	FinishedAt                   time.Time
	// Failure is the platform's explanation, free of known secrets.
	Failure string
	Stages  []Stage
}

// Stage is a step of a job. Its log is left out, because nobody knows what secrets it holds.
type Stage struct {
	Title               string
	Finished, Succeeded bool
}

const operationFields = "instanceOperationUid,instanceUid,operation,svcOperationId,submitResult," +
	"dtStart,dtFinish,isPending,isInProgress,isSuccessful,errorLog,stages"

type operationAnswer struct {
	InstanceOperation *struct {
		InstanceUID, Operation, SvcOperationID, SubmitResult, DtStart, DtFinish text
		IsPending, IsInProgress, IsSuccessful, ErrorLog                         text
		Stages                                                                  []struct{ Stage, DtFinish, IsSuccessful text }
	}
}

func (a *operationAnswer) whole() bool { return a.InstanceOperation != nil }

func operationPath(uid string) string { return "/instanceOperations/" + url.PathEscape(uid) }

// Operation reads how far an operation has come.
func (c *Client) Operation(ctx context.Context, uid string) (*Operation, error) {
	var reply operationAnswer
	if err := c.get(ctx, operationPath(uid), url.Values{"fields": {operationFields}}, &reply); err != nil {
		return nil, err
	}
	wire := reply.InstanceOperation
	operation := &Operation{
		UID:          uid,
		InstanceUID:  strings.ToLower(string(wire.InstanceUID)),
		Name:         string(wire.Operation),
		DefinitionID: wire.SvcOperationID.number(),
		Started: wire.SubmitResult.isSet() || wire.DtStart.isSet() || wire.DtFinish.isSet() ||
			wire.IsPending.isTrue() || wire.IsInProgress.isTrue(),
		Finished:   wire.DtFinish.isSet(),
		Succeeded:  wire.DtFinish.isSet() && wire.IsSuccessful.isTrue(),
		FinishedAt: wire.DtFinish.moment(),
		Failure:    c.readable(string(wire.ErrorLog)),
	}
	if submitted := wire.SubmitResult; submitted.isSet() && submitted != "200" && submitted != "201" && !wire.DtStart.isSet() {
		operation.Finished = true
		operation.Failure = c.readable("the job was not accepted (" + string(submitted) + ") " + string(wire.ErrorLog))
	}
	for _, stage := range wire.Stages {
		operation.Stages = append(operation.Stages, Stage{c.readable(string(stage.Stage)), stage.DtFinish.isSet(), stage.IsSuccessful.isTrue()})
	}
	return operation, nil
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
