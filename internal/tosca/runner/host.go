package runner

import (
	"cmp"
	"net"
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

// IsLocal reports whether the address means this machine. With a port, 127.0.0.1 is a tunnel or a VM's forwarded port.
func (h Host) IsLocal() bool {
	return h.Address == "localhost" || h.Address == "127.0.0.1" && h.Port == ""
}

func (h Host) String() string {
	if h.Port == "" {
		return cmp.Or(h.Address, "no address")
	}
	return net.JoinHostPort(h.Address, h.Port)
}
