package proc

import (
	"os/exec"

	"golang.org/x/sys/unix"
)

func dieWithThread(*exec.Cmd) {}

// members returns the living processes of the group, or the session, that leader began.
func members(leader int) (pids []int, known bool) {
	const zombie = 5
	all, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, p := range all {
		pid := int(p.Proc.P_pid)
		if pid == 0 || p.Proc.P_stat == zombie {
			continue
		}
		if session, _ := unix.Getsid(pid); int(p.Eproc.Pgid) == leader || session == leader {
			pids = append(pids, pid)
		}
	}
	return pids, err == nil
}
