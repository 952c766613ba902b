package nubes

import (
	"fmt"
	"maps"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/plan"
	"terraform.local/nubes/internal/tosca/runner"
)

// Object is what a node owns in the cloud, as the provider knows it.
type Object struct {
	Type, ImportID string
	// Endpoint is that of the cloud in which it was made.
	Endpoint string
	// Arguments are the node's inputs, but for those that had to be converted.
	Arguments map[string]any
	Policy    plan.Policy
}

// Owned returns the object that a job has made, or nil. It asks no cloud.
func Owned(job runner.Job) (*Object, error) {
	owned, err := readRecord(job.Dir)
	if err != nil || owned.UID == "" {
		return nil, err
	}
	services, err := catalog.FromEnv()
	if err != nil {
		return nil, err
	}
	t := services.ResourceType(job.Entry)
	if t == nil {
		return nil, fmt.Errorf("the catalog has no resource type %q; set NUBES_CATALOG_DIR as for the deployment", job.Entry)
	}
	o := &Object{Type: catalog.TypePrefix + t.Name, ImportID: owned.UID, Endpoint: owned.Endpoint, Arguments: maps.Clone(job.Inputs)}
	if o.Policy, _, err = takeFlags(maps.Clone(job.Inputs)); err != nil {
		return nil, err
	}
	if t.Subresource != nil {
		o.ImportID += "/" + t.Subresource.NameFor(owned.Values)
	}
	conversions, _ := job.Inputs[convertInput].(map[string]any)
	maps.DeleteFunc(o.Arguments, func(name string, _ any) bool { return name == convertInput || conversions[name] != nil })
	return o, nil
}
