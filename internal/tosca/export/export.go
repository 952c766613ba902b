// Package export hands a deployment over to Terraform. It tells a scan which objects the nodes have made, through which
// providers, and what to call them. It changes neither the deployment nor a cloud.
package export

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"terraform.local/nubes/internal/scan"
	"terraform.local/nubes/internal/tfcli"
	"terraform.local/nubes/internal/tosca/deploy"
	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/nubes"
	"terraform.local/nubes/internal/tosca/runner"
	"terraform.local/nubes/internal/tosca/value"
)

// Options are those of the scan that writes the code.
type Options struct {
	scan.Options
	// Settings take the place of those in the modules, by the provider's name and then by key.
	Settings map[string]map[string]string
}

// Report says what was written, and what was not. Its JSON is a public format.
type Report struct {
	*scan.Report
	// NotCarried is what code cannot hold. Incomplete names the nodes of which objects may be missing.
	NotCarried []Note `json:"not_carried"`
	Incomplete []Note `json:"incomplete"`
}

// Note says something of a node.
type Note struct {
	Node   string `json:"node"`
	Reason string `json:"reason"`
}

func (n Note) String() string { return n.Node + ": " + n.Reason }

// object is something that a node has made.
type object struct {
	scan.Known
	node string
	// name tells it from the node's others of its type. It is empty for a service.
	name     string
	provider provider
}

type exporter struct {
	Options
	cli     tfcli.CLI
	objects []*object
	// endpoint is where the services of Nubes Cloud were made.
	endpoint string
	secrets  value.Secrets
	report   Report
}

// Run writes the code. What fails for single nodes or objects is in the report, not in the error.
func Run(ctx context.Context, d *deploy.Deployment, options Options) (*Report, error) {
	chosen := os.Getenv(runner.ProgramVariable)
	cli, err := tfcli.Find(chosen, runner.ProgramVariable, tfcli.OpenTofu, tfcli.Terraform)
	if err != nil {
		return nil, err
	}
	e := &exporter{Options: options, cli: cli, secrets: value.Secrets{}, report: Report{NotCarried: []Note{}, Incomplete: []Note{}}}
	maps.Copy(e.secrets, d.Model.Secrets)
	maps.Copy(e.secrets, d.Secrets)
	for _, n := range d.Inventory() {
		e.addNode(ctx, n)
	}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("the export was interrupted and wrote nothing: %w", context.Cause(ctx))
	}
	if len(e.objects) == 0 {
		return nil, e.nothingToExport()
	}
	label(e.objects)
	targets := targetsOf(e.objects)
	for name := range e.Settings {
		if !slices.ContainsFunc(e.objects, func(o *object) bool { return o.provider.name() == name }) {
			return nil, fmt.Errorf("--config %s: nothing in the deployment was made by that provider", name)
		}
	}
	// A folder that is added to has a CLI of its own.
	e.Secrets = slices.Sorted(maps.Keys(e.secrets))
	if !e.Into || chosen != "" {
		e.CLI = string(cli)
	}
	if e.report.Report, err = scan.Export(ctx, e.Options.Options, targets); err != nil {
		return nil, err
	}
	for i, finding := range e.report.Unresolved {
		if finding.Address == "" && e.endpoint != "" && strings.HasPrefix(finding.Type, nubesProvider+"_") {
			e.report.Unresolved[i].Reason += " (it was deployed at " + e.endpoint + ")"
		}
	}
	return &e.report, nil
}

func (e *exporter) addNode(ctx context.Context, n deploy.DeployedNode) {
	if n.Scripted {
		e.notCarried(n.Node, "what its scripts or playbooks did")
	}
	if !n.Finished {
		e.incomplete(n.Node, errors.New("its deployment has not finished; run deploy again"))
	}
	for _, applied := range n.Applied {
		var err error
		switch applied.Runner {
		case model.Nubes:
			err = e.addService(applied.Job)
		case model.Terraform:
			err = e.addModule(ctx, applied.Job)
		case model.OpenStack, model.Bash, model.Ansible: // the first only looks things up
		}
		if err != nil {
			e.incomplete(n.Node, err)
		}
	}
}

func (e *exporter) notCarried(node, what string) {
	e.report.NotCarried = append(e.report.NotCarried, Note{node, what})
}

func (e *exporter) incomplete(node string, err error) {
	e.report.Incomplete = append(e.report.Incomplete, Note{node, e.secrets.Redactor().Text(err.Error())})
}

func (e *exporter) addService(job runner.Job) error {
	owned, err := nubes.Owned(job)
	if owned == nil {
		return err
	}
	// Setting one would plan an update.
	for flag, set := range map[string]bool{"keep_on_destroy": owned.Policy.Keep, "delete_on_destroy": owned.Policy.Delete} {
		if set {
			e.notCarried(job.Node, flag+" = true; add it to the code once the import is applied")
		}
	}
	stored, err := decode([]byte(value.JSON(owned.Arguments)))
	if err != nil {
		return err
	}
	e.endpoint = owned.Endpoint
	e.objects = append(e.objects, &object{
		Known: scan.Known{Type: owned.Type, ID: owned.ImportID, Stored: stored},
		node:  job.Node, provider: provider{source: nubesProvider, settings: e.Settings[nubesProvider]},
	})
	return nil
}

func decode(text []byte) (cty.Value, error) {
	var decoded ctyjson.SimpleJSONValue
	err := decoded.UnmarshalJSON(text)
	return decoded.Value, err
}

func (e *exporter) nothingToExport() error {
	lines := []string{"nothing was written, since no service or module has made anything that can be imported"}
	for _, note := range e.report.NotCarried {
		lines = append(lines, note.Node+": code cannot hold "+note.Reason)
	}
	for _, note := range e.report.Incomplete {
		lines = append(lines, note.String())
	}
	return errors.New(strings.Join(lines, "\n  "))
}
