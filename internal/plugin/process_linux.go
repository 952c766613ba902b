package plugin

import (
	"os/exec"
	"syscall"
)

// dieWithParent has the kernel end the provider even if we are killed outright.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
