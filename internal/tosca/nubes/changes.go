package nubes

import (
	"slices"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/lifecycle"
	"terraform.local/nubes/internal/plan"
)

// changesOf says what a plan does, with no secret and no free text.
func changesOf(p *plan.Plan) (lines []string) {
	switch {
	case p.Record == nil && p.Action == plan.Adopt:
		return []string{"takes over " + p.Desired.Describe()}
	case p.Record == nil:
		return []string{"creates " + p.Desired.Describe()}
	case p.Runs(catalog.Resume):
		lines = append(lines, "resumes "+p.Record.Describe())
	}
	t := p.Desired.Type
	for _, path := range slices.Concat(p.Forces, p.Changed) {
		switch path {
		case plan.NameParam:
			lines = append(lines, "resource_name: "+p.Record.Name+" -> "+p.Desired.Name.Text)
		case plan.ParentParam:
			lines = append(lines, t.Parent+": "+p.Record.UID+" -> "+p.Desired.Parent.Text)
		default:
			lines = append(lines, plan.Change(t.Params, path, p.Record.Values[path], p.Expect[path]))
		}
	}
	if was, will := p.Record.Policy.Fate(t), p.Desired.Policy.Fate(t); was != will {
		lines = append(lines, "at undeploy: "+string(was)+" -> "+string(will))
	}
	return lines
}

func driftOf(before *plan.Record, reading lifecycle.Reading) (lines []string) {
	for _, path := range reading.Drifted {
		lines = append(lines, plan.Change(before.Type.Params, path, before.Values[path], reading.Record.Values[path]))
	}
	return lines
}
