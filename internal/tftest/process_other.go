//go:build !unix

package tftest

import "os/exec"

func ownGroup(*exec.Cmd) {}

func withoutForks(write func() error) error { return write() }
