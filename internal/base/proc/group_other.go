//go:build !linux && !darwin

package proc

import "os/exec"

func dieWithThread(*exec.Cmd) {}

func members(int) (pids []int, known bool) { return nil, false }
