package deck

import (
	"cmp"
	"context"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Phase is what a client may conclude from an instance's flags and status text.
type Phase int

// The phases of an instance. PhaseOther is neither ready nor gone.
const (
	PhaseOther Phase = iota
	PhaseNotCreated
	PhaseBusy
	PhaseRunning
	PhaseSuspended
	PhaseDeleted
)

// Instance is one instance of a service. In a listing, only the fields down to LastOperationUID are known.
type Instance struct {
	// UID is in lower case.
	UID          string
	Name         string
	ServiceID    int
	ServiceTitle string
	// Status is the platform's own text.
	Status           string
	Phase            Phase
	Created          time.Time
	LastOperationUID string

	// AtRest is the phase that the instance would be in if no operation were under way.
	AtRest      Phase
	Description string
	// Operations names what the platform offers now.
	Operations []string
	// Params and Out hold free-form JSON, with numbers as json.Number. A missing key means unknown.
	Params, Out map[string]any
	Vault       Vault
}

// Vault says where an instance's secrets are kept.
type Vault struct {
	URL, UserPath string
	Fields        []string
}

type wireInstance struct {
	InstanceUID, DisplayName, ServiceID, Svc, Descr, ExplainedStatus text
	InstanceConfigDtCreated, LastOperationUID                        text
	IsCreated, IsDeleted, OperationIsPending, OperationIsInProgress  text
	AvailableOperations                                              []struct{ Operation text }
	State                                                            struct {
		Params, Out object
		Vault       struct {
			URL, UserPath text
			Fields        list
		}
	}
}

func (w *wireInstance) instance() *Instance {
	instance := &Instance{
		UID:              strings.ToLower(string(w.InstanceUID)),
		Name:             string(w.DisplayName),
		ServiceID:        w.ServiceID.number(),
		ServiceTitle:     html.UnescapeString(string(w.Svc)),
		Status:           html.UnescapeString(string(w.ExplainedStatus)),
		Created:          w.InstanceConfigDtCreated.moment(),
		LastOperationUID: lastUUID(string(w.LastOperationUID)),
		AtRest:           w.phaseAtRest(),
		Description:      string(w.Descr),
		Params:           w.State.Params,
		Out:              w.State.Out,
		Vault:            Vault{string(w.State.Vault.URL), string(w.State.Vault.UserPath), w.State.Vault.Fields},
	}
	instance.Phase = instance.AtRest
	if !w.IsDeleted.isTrue() && (w.OperationIsPending.isTrue() || w.OperationIsInProgress.isTrue()) {
		instance.Phase = PhaseBusy
	}
	for _, offered := range w.AvailableOperations {
		instance.Operations = append(instance.Operations, string(offered.Operation))
	}
	return instance
}

func (w *wireInstance) phaseAtRest() Phase {
	switch status := strings.ToLower(strings.TrimSpace(string(w.ExplainedStatus))); {
	case w.IsDeleted.isTrue(), status == "deleted":
		return PhaseDeleted
	case w.IsCreated.isFalse(), status == "not created":
		return PhaseNotCreated
	case status == "running":
		return PhaseRunning
	case status == "suspended":
		return PhaseSuspended
	}
	return PhaseOther
}

type instanceAnswer struct{ Instance wireInstance }

func (a *instanceAnswer) whole() bool { return a.Instance.InstanceUID != "" }

// Instance reads one instance. A 404 alone does not prove it gone: a gateway answers so too.
func (c *Client) Instance(ctx context.Context, uid string) (*Instance, error) {
	var reply instanceAnswer
	if err := c.get(ctx, "/instances/"+url.PathEscape(uid), nil, &reply); err != nil {
		return nil, err
	}
	return reply.Instance.instance(), nil
}

// CreatePlaceholder makes an empty instance that holds a name, and returns its UUID.
func (c *Client) CreatePlaceholder(ctx context.Context, serviceID int, name, description string) (string, error) {
	reply, err := c.write(ctx, http.MethodPost, "/instances", struct {
		ServiceID   int    `json:"serviceId"`
		DisplayName string `json:"displayName"`
		Descr       string `json:"descr"`
	}{serviceID, name, description})
	if err != nil {
		return "", err
	}
	return createdUID("/instances", reply, "instanceUid")
}

// DeletePlaceholder removes an instance on which nothing has run. The platform may refuse.
func (c *Client) DeletePlaceholder(ctx context.Context, uid string) error {
	_, err := c.do(ctx, http.MethodDelete, "/instances/"+url.PathEscape(uid), nil, nil, nil)
	return err
}

// Realms lists the platforms on which the account may run a service.
func (c *Client) Realms(ctx context.Context, serviceID int) ([]string, error) {
	var reply struct{ Results list }
	err := c.get(ctx, "/resourceRealms/available", url.Values{"svcId": {strconv.Itoa(serviceID)}}, &reply)
	return reply.Results, err
}

// Describe names an instance and its status for a message.
func (i *Instance) Describe() string {
	status := cmp.Or(i.Status, "unknown")
	if i.Phase == PhaseBusy {
		status += ", with an operation pending or in progress"
	}
	return strconv.Quote(i.Name) + " (" + i.UID + ", status: " + status + ")"
}
