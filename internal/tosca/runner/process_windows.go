package runner

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// isolate gives the program a process group, which Ctrl-C passes by. Go programs take Ctrl-Break for an interrupt.
func isolate(cmd *exec.Cmd, _ bool) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	cmd.Cancel = func() error {
		return windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, uint32(cmd.Process.Pid))
	}
}
