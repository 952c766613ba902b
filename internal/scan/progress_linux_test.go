package scan_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"golang.org/x/sys/unix"

	"terraform.local/nubes/internal/tftest"
)

func TestProgressShowsOnATerminal(t *testing.T) {
	s := anyToySite(t, smallCloud())
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	defer screen.Close()
	check(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	check(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)

	cmd := exec.Command(tftest.Nubes(t), "scan", toySource, "--out", s.Dir, "--cli", s.CLI.Path)
	cmd.Env, cmd.Stderr = s.Environ(), terminal
	check(t, cmd.Start())
	check(t, terminal.Close())
	shown, _ := io.ReadAll(screen) // ends with an error once nothing holds the terminal
	check(t, cmd.Wait())
	wantText(t, string(shown), "Starting the provider", "Reading objects: 3", "Checking plans: 3 of 3")
}
