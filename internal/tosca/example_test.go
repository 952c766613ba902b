package tosca_test

import (
	"testing"

	"terraform.local/nubes/internal/sandbox"
)

func TestExample20OnNubes(t *testing.T) {
	c := newCustomer(t)
	args := onNubes("servers-2.0.yaml", "--input", "delete_on_destroy=true")
	c.deploy(args...)
	var addresses []any
	for _, vm := range c.cloud.Instances("vc_vm_v3") {
		c.want([]string{vm.Param("vmCpu"), vm.Param("vmRam"), vm.Param("imageVm")}, []string{"2", "4", "Ubuntu_22-20G"})
	}
	for _, name := range []string{"machine-vm", "machine-1-vm"} {
		addresses = append(addresses, c.cloud.Find("vc_vm_v3", name)[0].Out["internalIp"])
	}
	c.want(c.outputs()["addresses"], addresses)

	c.deploy(append(args, "--input", "servers=1")...)
	c.want(c.outputs()["addresses"], addresses[:1])
	c.undeploy()
	for _, vm := range c.cloud.Instances("vc_vm_v3") {
		c.want(vm.Status, sandbox.Deleted)
	}
}
