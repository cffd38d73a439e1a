package proc

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// EndStrays kills the processes that have left their session, as daemons do, and
// are known by a NAME=value that they inherited. Only Linux shows that.
func EndStrays(ctx context.Context, ours func(pair string) bool) (found bool, err error) {
	for deadline := time.Now().Add(killWait); ; time.Sleep(10 * time.Millisecond) {
		pids := strays(ours)
		if len(pids) == 0 {
			return found, nil
		}
		found = true
		for _, pid := range pids {
			if process, err := os.FindProcess(pid); err == nil {
				_, _ = process.Kill(), process.Release()
			}
		}
		if ctx.Err() != nil || time.Now().After(deadline) {
			return true, fmt.Errorf("the processes %v are not known to have ended", pids)
		}
	}
}

func strays(ours func(pair string) bool) (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range paths {
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		environ, _ := os.ReadFile(path) // that of another user's process, or of a zombie, is empty
		if pid != os.Getpid() && slices.ContainsFunc(strings.Split(string(environ), "\x00"), ours) {
			pids = append(pids, pid)
		}
	}
	return pids
}
