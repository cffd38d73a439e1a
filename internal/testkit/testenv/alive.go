package testenv

import (
	"bytes"
	"os/exec"
	"strconv"
)

// Alive reports whether a process exists and is not a zombie. It needs ps.
func Alive(pid int) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	state = bytes.TrimSpace(state)
	return len(state) > 0 && state[0] != 'Z'
}
