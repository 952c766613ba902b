package runner

import "syscall"

// dieWithParent keeps the script of a killed deployment from running on beside the one that resumes it.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGTERM }
