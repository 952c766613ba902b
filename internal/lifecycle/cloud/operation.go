package cloud

import (
	"context"
	"net/http"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/secret"
)

// Operation is one run, or draft, of an operation.
type Operation = deck.Operation

// Operation reads how far an operation has come. Its texts may hold secrets that this run has not met.
func (c *Cloud) Operation(ctx context.Context, uid string) (*Operation, error) {
	operation, err := c.Client.Operation(ctx, uid)
	if deck.Status(err) == http.StatusNotFound {
		return nil, plan.Errorf("No such operation", "The account has no operation %s.", uid).Then("`nubes instance show NAME` prints the UUID of an instance's last one.")
	}
	return operation, Explain(ctx, err, "reading operation "+uid)
}

// History is an operation with the logs of its stages, free of the secrets that can be learnt.
type History struct {
	*Operation
	// Instance may be deleted, and is nil if the account has it no more.
	Instance *plan.Instance
	// Unlearnt, if set, is why some secret is not known, so that the logs and the failure may show it.
	Unlearnt error
}

// History reads an operation once the secrets of its instance, and the values that it was given, are known.
func (c *Cloud) History(ctx context.Context, uid string) (history History, err error) {
	if history.Operation, err = c.Operation(ctx, uid); err != nil {
		return history, err
	}
	c.Changed(history.InstanceUID)
	if history.Instance, err = c.ReadAny(ctx, nil, history.InstanceUID); err != nil {
		return history, err
	}
	history.Unlearnt = c.hideAll(ctx, history.Operation, history.Instance)
	if history.Operation, err = c.Client.OperationWithLogs(ctx, uid); err != nil {
		return history, Explain(ctx, err, "reading operation "+uid)
	}
	// A secret that has been replaced since can be told only by its look.
	for _, stage := range history.Stages {
		c.Client.Secrets.Add(secret.Find(stage.Log)...)
	}
	for i, stage := range history.Stages {
		history.Stages[i].Log = c.Client.Secrets.Redact(stage.Log)
	}
	history.Failure = c.Client.Secrets.Redact(history.Failure)
	return history, nil
}

func (c *Cloud) hideAll(ctx context.Context, operation *Operation, instance *plan.Instance) error {
	if instance == nil {
		return plan.Gone(operation.InstanceUID).Then("")
	}
	// The values of a job that failed are in no state.
	posted, err := c.Posted(ctx, operation.UID)
	var params catalog.Params
	if instance.Service != nil && instance.Service.Can(operation.Name) {
		params = instance.Service.Operation(operation.Name).Params
	}
	for code, text := range posted {
		param := params.Find(code)
		// One that has arrived in the vault is learnt from there.
		if strings.Contains(text, "***") && (param == nil || param.Sensitive() && (param.InVault == "" || !operation.Succeeded)) {
			err = plan.Errorf("Secret is not shown", "The operation was given %s, which the platform does not give back.", params.Label(code))
		}
		if param != nil {
			c.Client.Secrets.Add(params.Secrets(params.Read(map[string]any{code: text}))...)
			if !param.Sensitive() || param.Members != nil {
				continue
			}
		}
		c.Client.Secrets.Add(append(catalog.Strings(catalog.Open(text)), text)...)
	}
	if hidden := c.Hide(ctx, instance); hidden != nil {
		return hidden
	}
	return err
}
