package deck

import (
	"cmp"
	"context"
	"html"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
)

// Field is a parameter in an operation's live form, or a member of one.
type Field struct {
	ID                  int
	Code, DataType      string
	Required, Sensitive bool
	// Default is what the form proposes. It is never the instance's live value.
	Default string
	Choices []string
	Members []Field
}

type wireField struct {
	SvcOperationCfsParamID                            integer
	SvcOperationCfsParam                              word
	DataType                                          text
	IsRequired, IsSensitive, ParamValue, DefaultValue text
	ValueList                                         list
	DataDescriptor                                    text
}

func (w wireField) missing() string {
	return cmp.Or(lacks(w.SvcOperationCfsParamID == 0, "svcOperationCfsParamId"), lacks(w.SvcOperationCfsParam == "", "svcOperationCfsParam"))
}

func (w wireField) field(code string) Field {
	field := Field{
		ID:        int(w.SvcOperationCfsParamID),
		Code:      code,
		DataType:  html.UnescapeString(string(w.DataType)),
		Required:  w.IsRequired.isTrue(),
		Sensitive: w.IsSensitive.isTrue(),
		Default:   html.UnescapeString(cmp.Or(formValue(w.ParamValue), formValue(w.DefaultValue))),
	}
	for _, choice := range w.ValueList {
		field.Choices = append(field.Choices, html.UnescapeString(choice))
	}
	var members map[string]wireField
	_ = decode([]byte(w.DataDescriptor), &members) // a parameter without members has null, "" or nothing here
	for _, code := range slices.Sorted(maps.Keys(members)) {
		field.Members = append(field.Members, members[code].field(code))
	}
	return field
}

// formValue reads the form's ways of writing "nothing" as empty.
func formValue(value text) string {
	if !value.isSet() || value == `""` {
		return ""
	}
	return string(value)
}

type formAnswer struct {
	InstanceOperation, SvcOperation *struct{ CfsParams part[[]wireField] }
}

func (a *formAnswer) missing() string {
	if a.InstanceOperation == nil && a.SvcOperation == nil {
		return "instanceOperation"
	}
	for _, field := range a.fields() {
		if name := field.missing(); name != "" {
			return within("cfsParams", name)
		}
	}
	return ""
}

// fields is nil if the answer does not show the form.
func (a *formAnswer) fields() []wireField {
	return cmp.Or(a.InstanceOperation, a.SvcOperation).CfsParams.value
}

// Form reads the parameters that a draft takes. The draft's own form fails on some instances; the service's then stands in.
func (c *Client) Form(ctx context.Context, operationUID string) ([]Field, error) {
	var reply formAnswer
	err := c.get(ctx, operationPath(operationUID), url.Values{"fields": {"cfsParams"}}, &reply)
	// A form that is not shown is not an empty one: a modify without values would reset them all.
	if Uncertain(err) || err == nil && reply.fields() == nil {
		reply = formAnswer{}
		var draft *Operation
		if draft, err = c.Operation(ctx, operationUID); err == nil {
			query := url.Values{"fields": {"operation,svcOperationId,cfsParams"}}
			err = c.get(ctx, "/instanceOperations/default/"+strconv.Itoa(draft.DefinitionID), query, &reply)
		}
	}
	if err != nil {
		return nil, err
	}
	var form []Field
	for _, wire := range reply.fields() {
		form = append(form, wire.field(string(wire.SvcOperationCfsParam)))
	}
	return form, nil
}

// Posted is a value that a draft holds.
type Posted struct{ UID, Value string }

const paramsPath = "/instanceOperationCfsParams"

type postedAnswer struct {
	Results []struct {
		SvcOperationCfsParam                     word
		InstanceOperationCfsParamUID, ParamValue text
	}
}

func (a *postedAnswer) missing() string {
	for _, row := range a.Results {
		if row.SvcOperationCfsParam == "" {
			return "results.svcOperationCfsParam"
		}
	}
	return lacks(a.Results == nil, "results")
}

// PostedParams reads the values that a draft has been given, by code.
func (c *Client) PostedParams(ctx context.Context, operationUID string) (map[string]Posted, error) {
	var reply postedAnswer
	if err := c.get(ctx, paramsPath, url.Values{"instanceOperationUid": {operationUID}}, &reply); err != nil {
		return nil, err
	}
	posted := map[string]Posted{}
	for _, row := range reply.Results {
		posted[string(row.SvcOperationCfsParam)] = Posted{string(row.InstanceOperationCfsParamUID), string(row.ParamValue)}
	}
	return posted, nil
}

type assignment struct {
	OperationUID string `json:"instanceOperationUid"`
	FieldID      int    `json:"svcOperationCfsParamId"`
	Value        string `json:"paramValue"`
	PostedUID    string `json:"instanceOperationCfsParamUid,omitempty"`
}

// PostParam gives a draft one value. What a second one for the same field does is unknown.
func (c *Client) PostParam(ctx context.Context, operationUID string, fieldID int, value string) error {
	_, err := c.write(ctx, http.MethodPost, paramsPath, assignment{operationUID, fieldID, value, ""})
	return err
}

// ReplaceParam changes a value that was posted. The platform may not support it.
func (c *Client) ReplaceParam(ctx context.Context, operationUID string, fieldID int, old Posted, value string) error {
	_, err := c.write(ctx, http.MethodPut, paramsPath, assignment{operationUID, fieldID, value, old.UID})
	return err
}
