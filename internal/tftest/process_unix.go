//go:build unix

package tftest

import (
	"os/exec"
	"syscall"
)

// ownGroup makes cancelling cmd kill its plugins too.
func ownGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// withoutForks keeps a child from inheriting a file that is open for writing, which would make it "text file busy".
func withoutForks(write func() error) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return write()
}
