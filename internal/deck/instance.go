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

// Instance is one instance of a service. In a listing, only the fields down to LastOperationUID are known.
type Instance struct {
	// UID is in lower case.
	UID  string
	Name string
	// ServiceID is 0 if the answer does not say.
	ServiceID    int
	ServiceTitle string
	// Status is the platform's own text.
	Status           string
	Phase            Phase
	Created          time.Time
	LastOperation    string
	LastOperationUID string

	// AtRest is the phase that the instance would be in if no operation were under way.
	AtRest      Phase
	Description string
	// Operations names what the platform offers now. It is nil if the answer names none.
	Operations []string
	// Params and Out hold free-form JSON, with numbers as json.Number. Nil means that the answer does not show
	// them, and a missing key that it does not show that one. Neither means empty.
	Params, Out map[string]any
	Vault       Vault
}

// Vault says where an instance's secrets are kept.
type Vault struct {
	URL, UserPath string
	// Fields is nil if the answer does not show them.
	Fields []string
}

type wireInstance struct {
	InstanceUID                                                     word
	DisplayName, ExplainedStatus                                    scalar
	ServiceID                                                       integer
	IsCreated, IsDeleted, OperationIsPending, OperationIsInProgress flag
	Svc, Descr, InstanceConfigDtCreated                             text
	LastOperation, LastOperationUID                                 text
	AvailableOperations                                             extra[[]struct{ Operation word }]
	State                                                           part[wireState]
}

type wireState struct {
	IsSuspended text
	Params, Out part[map[string]any]
	Vault       part[struct {
		URL, UserPath scalar
		Fields        names
	}]
}

// missing names a field without which the instance could be overlooked, or taken for another.
func (w *wireInstance) missing() string {
	switch {
	case w.InstanceUID == "":
		return "instanceUid"
	case w.DisplayName == "":
		return "displayName"
	}
	return ""
}

func (w *wireInstance) instance() *Instance {
	state := w.State.value
	instance := &Instance{
		UID:              strings.ToLower(string(w.InstanceUID)),
		Name:             string(w.DisplayName),
		ServiceID:        int(w.ServiceID),
		ServiceTitle:     html.UnescapeString(string(w.Svc)),
		Status:           html.UnescapeString(string(w.ExplainedStatus)),
		Created:          w.InstanceConfigDtCreated.moment(),
		LastOperation:    w.LastOperation.plain(),
		LastOperationUID: lastUUID(string(w.LastOperationUID)),
		AtRest:           w.phaseAtRest(),
		Description:      string(w.Descr),
		Params:           state.Params.value,
		Out:              state.Out.value,
		Vault:            Vault{string(state.Vault.value.URL), string(state.Vault.value.UserPath), state.Vault.value.Fields},
	}
	instance.Phase = instance.AtRest
	if w.IsDeleted != yes && (w.OperationIsPending == yes || w.OperationIsInProgress == yes) {
		instance.Phase = PhaseBusy
	}
	for _, offered := range w.AvailableOperations.value {
		if offered.Operation == "" {
			// A part of the list would make the rest look refused.
			instance.Operations = nil
			break
		}
		instance.Operations = append(instance.Operations, string(offered.Operation))
	}
	return instance
}

type instanceAnswer struct{ Instance wireInstance }

func (a *instanceAnswer) missing() string { return within("instance", a.Instance.missing()) }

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
