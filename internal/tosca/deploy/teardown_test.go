package deploy_test

import (
	"path/filepath"
	"testing"

	"terraform.local/nubes/internal/tosca/deploy"
)

// forceUndeploy returns the nodes that it gave up.
func (s *site) forceUndeploy() (abandoned []string) {
	s.t.Helper()
	s.options.Force = true
	s.check(s.open(func(d *deploy.Deployment) error {
		plan, err := s.planOf(d, "")
		s.check(err)
		err = d.Apply(s.t.Context(), plan)
		abandoned = d.Abandoned()
		return err
	}))
	s.want(s.state().Empty(), true)
	return abandoned
}

func TestForceGoesPastFailures(t *testing.T) {
	s := newSite(t, hosted+"    stuck: { type: VM }").deployed()
	s.failing = []string{"app.delete=a@host1", "stuck.destroy"}
	_, err := s.apply("")
	s.wantIn(err, "it broke")
	s.want(len(s.machines), 2)

	s.want(s.forceUndeploy(), []string{"app", "stuck"})
	s.want(len(s.machines), 1)
	kept, _ := filepath.Glob(s.path("state/abandoned/stuck-*/*/state"))
	s.want(len(kept), 1)
}

func TestNothingIsRemovedBeforeARemovalThatWouldBeRefused(t *testing.T) {
	s := newSite(t, hosted)
	s.edit("size: small", "size: protected")
	s.deployed()
	_, err := s.apply("")
	s.wantIn(err, "it is protected", "Nothing was changed", "--force")
	s.wantTrace("")

	s.failing = []string{"vm.destroy"}
	s.want(s.forceUndeploy(), []string{"vm"})
	s.wantTrace("app.delete=a@host1 vm.destroy")
}

const workflows = hosted + `  workflows:
    deploy:
      steps:
        machine: { target: vm, activities: [delegate: deploy], on_success: [software] }
        software: { target: app, activities: [call_operation: Standard.create, call_operation: Data.save, call_operation: Standard.configure] }
    undeploy:
      steps:
        software: { target: app, activities: [call_operation: Data.save, call_operation: Standard.delete], on_success: [machine] }
        machine: { target: vm, activities: [delegate: undeploy] }
`

func TestWorkflowsReplaceTheDerivedOrder(t *testing.T) {
	s := newSite(t, workflows)
	s.deploy()
	s.wantTrace("vm.create app.create=a@host1 app.save@host1 app.configure=x@host1")

	s.check(s.open(func(d *deploy.Deployment) error { return d.Run(t.Context(), "deploy", nil) }))
	s.wantTrace("app.save@host1 app.configure=x@host1")
	s.wantIn(s.warnings, "has made the node already")

	s.failing = []string{"app.save@host1"}
	_, err := s.apply("")
	s.wantIn(err, "it broke")
	s.wantTrace("app.save@host1")

	s.failing = []string{"vm.destroy"}
	_, err = s.apply("")
	s.wantIn(err, "it broke")
	s.wantTrace("app.save@host1 app.delete=a@host1 vm.destroy")

	// The data is gone by now, so another backup would overwrite the good one.
	s.failing = nil
	s.undeploy()
	s.wantTrace("vm.destroy")
}

func TestUndeployWorkflowThatLeavesANode(t *testing.T) {
	s := newSite(t, workflows)
	s.edit("activities: [delegate: undeploy]", "activities: [set_state: kept]")
	s.deployed()
	_, err := s.apply("")
	s.wantIn(err, "leaves vm deployed", "--force")
	s.wantTrace("app.save@host1 app.delete=a@host1")
	s.want(s.forceUndeploy(), []string{})
	s.wantTrace("vm.destroy")
}
