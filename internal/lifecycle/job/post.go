package job

import (
	"context"
	"slices"
	"strings"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/plan"
)

// post gives the draft each value once, and has the platform check them together.
func (e *execution) post(ctx context.Context, d *draft, assignments []plan.Assignment) error {
	// What the draft holds beside our values must go.
	assignments = slices.Clone(assignments)
	for _, field := range d.form {
		if d.posted[field.Code].Value != "" && !slices.ContainsFunc(assignments, func(a plan.Assignment) bool { return a.Field.Code == field.Code }) {
			assignments = append(assignments, plan.Assignment{Field: field})
		}
	}
	differs := func(a plan.Assignment) bool {
		held := d.posted[a.Field.Code].Value
		return held != "" && held != a.Value
	}
	if slices.ContainsFunc(assignments, differs) {
		if !d.forced {
			e.unfit = d.uid
			return errStale
		}
		if d.foreign {
			return e.blocked(d)
		}
	}
	for _, a := range assignments {
		var err error
		if held, posted := d.posted[a.Field.Code]; differs(a) {
			err = e.replace(ctx, d, a, held)
		} else if !posted || held.Value != a.Value {
			err = e.postOnce(ctx, d.uid, a)
		}
		if deck.Refused(err) {
			return e.badValue(err, a)
		}
		if err != nil {
			return err
		}
	}
	if len(assignments) == 0 {
		return nil
	}
	err := e.client.Validate(ctx, d.uid)
	if deck.Refused(err) {
		return e.badValue(err, assignments...)
	}
	// The check is optional, and broken wherever the form is.
	if deck.Exception(err) {
		return nil
	}
	return err
}

func (e *execution) postOnce(ctx context.Context, uid string, a plan.Assignment) error {
	tried := false
	return Retry(ctx, e.client, func() error {
		if tried {
			posted, err := e.client.PostedParams(ctx, uid)
			if held, arrived := posted[a.Field.Code]; err != nil || arrived && (held.Value != "" || a.Value == "") {
				return err
			}
		}
		tried = true
		return e.client.PostParam(ctx, uid, a.Field.ID, a.Value)
	})
}

// replace changes a value in the only draft that the platform allows. Neither way of doing so is known to work.
func (e *execution) replace(ctx context.Context, d *draft, a plan.Assignment, held deck.Posted) error {
	var sent error
	err := Retry(ctx, e.client, func() error {
		if sent = e.client.ReplaceParam(ctx, d.uid, a.Field.ID, held, a.Value); sent != nil && !deck.Uncertain(sent) {
			sent = e.client.PostParam(ctx, d.uid, a.Field.ID, a.Value)
		}
		return sent
	})
	if err != nil && !deck.Refused(err) {
		return err
	}
	posted, err := e.client.PostedParams(ctx, d.uid)
	// A secret is not shown, so there only the answer tells.
	if now := posted[a.Field.Code].Value; err != nil || now == a.Value || sent == nil && strings.Contains(now, "***") {
		return err
	}
	return e.blocked(d)
}

// badValue names the parameter that the platform refused, and takes its value out of the platform's message.
func (e *execution) badValue(err error, among ...plan.Assignment) error {
	message, path, params := messageOf(err), "", e.operation().Params
	for _, a := range among {
		if len(among) == 1 || path == "" && strings.Contains(message, a.Field.Code) {
			path = a.Field.Code
		}
		for _, text := range append(scalarsIn(catalog.Open(a.Value)), a.Value) {
			if before, echoed := strings.CutSuffix(message, ":"+strings.TrimSpace(text)); echoed {
				message = before
			} else if len(among) == 1 && len(text) > 5 {
				message = strings.ReplaceAll(message, text, "(the value)")
			}
		}
	}
	for _, leaf := range params.Leaves() {
		if strings.HasPrefix(leaf.Path, path+".") && strings.Contains(message, leaf.Code) {
			path = leaf.Path
		}
	}
	what := "the values"
	if path != "" {
		what = params.Label(path) + " (" + path + ")"
	}
	return plan.Errorf(plan.ValueRefused, "The platform refused %s for the %s: %s", what, e.subject(), plan.Sentence(message)).Then("Correct it and try again.").At(path)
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
