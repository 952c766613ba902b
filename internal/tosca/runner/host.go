package runner

import (
	"context"
	"fmt"
	"net"
	"regexp"
)

// Host is a machine that is reached through the user's ssh.
type Host struct {
	// Port and User may be empty, which leaves them to the configuration of ssh.
	Address, Port, User string
	// Dir is the node's folder there, below the user's home. It needs no quoting.
	Dir string
	// New marks a machine that may still be booting.
	New bool
}

// Cleaner is a Runner that leaves files on a host.
type Cleaner interface {
	Clean(ctx context.Context, job Job) error
}

// IsLocal reports whether the address means this machine. With a port, 127.0.0.1 is a tunnel or a VM's forwarded port.
func (h Host) IsLocal() bool {
	return h.Address == "localhost" || h.Address == "127.0.0.1" && h.Port == ""
}

var hostName = regexp.MustCompile(`^[\pL\d_:][\pL\d_.:%-]*$`)

// Check refuses an address that ssh would take for something else.
func (h Host) Check() error {
	if !hostName.MatchString(h.Address) {
		return fmt.Errorf("%q is neither a host name nor an IP address", h.Address)
	}
	return nil
}

func (h Host) String() string {
	if h.Port == "" {
		return h.Address
	}
	return net.JoinHostPort(h.Address, h.Port)
}
