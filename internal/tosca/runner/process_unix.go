//go:build unix

package runner

import (
	"os"
	"os/exec"
	"syscall"
)

func isolate(cmd *exec.Cmd, savesState bool) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if savesState {
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
		return
	}
	dieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
