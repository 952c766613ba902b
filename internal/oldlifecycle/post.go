package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
)

// post gives the draft each value once, and has the platform check them together.
func (j *job) post(ctx context.Context, d *draft, assignments []assignment) error {
	fits := true
	for code, held := range d.posted {
		i := slices.IndexFunc(assignments, func(a assignment) bool { return a.field.Code == code })
		fits = fits && (held.Value == "" || i >= 0 && assignments[i].value == held.Value)
	}
	if !fits && !d.forced {
		j.spoilt = d.uid
		return errStale
	}
	if !fits && d.foreign {
		j.record.Operation, j.record.OperationUID = "", ""
		return cmp.Or(j.record.save(), j.blocked(d.uid, j.operation.Name))
	}
	for _, a := range assignments {
		var err error
		if held := d.posted[a.field.Code]; held.Value == "" {
			err = j.postOnce(ctx, d.uid, a)
		} else if held.Value != a.value {
			err = j.replace(ctx, d.uid, a, held)
		}
		if deck.Refused(err) {
			return j.badValue(err, a)
		}
		if err != nil {
			return err
		}
	}
	if len(assignments) == 0 {
		return nil
	}
	err := j.client.Validate(ctx, d.uid)
	if deck.Refused(err) {
		return j.badValue(err, assignments...)
	}
	// The check is optional, and broken wherever the form is.
	if deck.Exception(err) {
		return nil
	}
	return err
}

func (j *job) postOnce(ctx context.Context, uid string, a assignment) error {
	for failures := 1; ; failures++ {
		err := j.client.PostParam(ctx, uid, a.field.ID, a.value)
		if !deck.Uncertain(err) || failures == deck.MaxAttempts {
			return err
		}
		if err := j.client.Pause(ctx, failures); err != nil {
			return err
		}
		posted, err := j.client.PostedParams(ctx, uid)
		if held, arrived := posted[a.field.Code]; err != nil || arrived && (held.Value != "" || a.value == "") {
			return err
		}
	}
}

// replace changes a value in the only draft that the platform allows. Neither way of doing so is known to work.
func (j *job) replace(ctx context.Context, uid string, a assignment, held deck.Posted) error {
	if j.client.ReplaceParam(ctx, uid, a.field.ID, held, a.value) != nil {
		if err := j.client.PostParam(ctx, uid, a.field.ID, a.value); err != nil && !deck.Refused(err) {
			return err
		}
	}
	posted, err := j.client.PostedParams(ctx, uid)
	if now := posted[a.field.Code].Value; err != nil || now == a.value || strings.Contains(now, "***") {
		return err
	}
	return j.blocked(uid, j.operation.Name)
}

// errBadValue is behind the error of a value that the platform refused.
var errBadValue = errors.New("a value was refused")

// badValue names the parameter that the platform refused, and takes its value out of the platform's message.
func (j *job) badValue(err error, among ...assignment) error {
	message, path := messageOf(err), ""
	for _, a := range among {
		if len(among) == 1 || path == "" && strings.Contains(message, a.field.Code) {
			path = a.field.Code
		}
		for _, text := range append(scalarsIn(catalog.Open(a.value)), a.value) {
			if before, echoed := strings.CutSuffix(message, ":"+strings.TrimSpace(text)); echoed {
				message = before
			} else if len(among) == 1 && len(text) > 5 {
				message = strings.ReplaceAll(message, text, "(the value)")
			}
		}
	}
	for _, leaf := range j.operation.Params.Leaves() {
		if strings.HasPrefix(leaf.Path, path+".") && strings.Contains(message, leaf.Code) {
			path = leaf.Path
		}
	}
	what := "the values"
	if path != "" {
		what = j.operation.Params.Label(path) + " (" + path + ")"
	}
	return fail("Value was refused", "The platform refused %s for the %s: %s\n\nCorrect it and apply again.",
		what, j.subject(), sentence(message)).at(path).because(errBadValue)
}

func scalarsIn(document any) (texts []string) {
	switch document := document.(type) {
	case map[string]any:
		for _, member := range document {
			texts = append(texts, scalarsIn(member)...)
		}
	case []any:
		for _, item := range document {
			texts = append(texts, scalarsIn(item)...)
		}
	}
	return append(texts, catalog.Text(document))
}
