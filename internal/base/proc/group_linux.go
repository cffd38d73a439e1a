package proc

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// dieWithThread ends a program even if its guard is killed with us.
func dieWithThread(cmd *exec.Cmd) { cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL }

// members returns the living processes of the group, or the session, that leader
// began. It leaves out zombies, which stay for ever in a container whose first
// process reaps nothing.
func members(leader int) (pids []int, known bool) {
	id := strconv.Itoa(leader)
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		// After the name in parentheses come the state, the parent, the group and the session.
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > 3 && (string(fields[2]) == id || string(fields[3]) == id) && fields[0][0] != 'Z' {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids, len(stats) > 0
}
