//go:build !linux

package proc

import "os/exec"

func dieWithThread(*exec.Cmd) {}

func hasLiveMember(int) bool { return true }
