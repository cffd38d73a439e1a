//go:build !unix

package bubblewrap

import "os/exec"

func newSession(*exec.Cmd) {}
