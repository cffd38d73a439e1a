package host

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/humanishtest/humanish/internal/world/sandbox"
)

// strayWait bounds the wait for killed strays to be gone.
const strayWait = 10 * time.Second

// endStrays kills the processes of the box called id that no guard reaches,
// because they left their session as daemons do. They are known by the box's own
// TMPDIR, which they inherited. Only Linux shows that.
func endStrays(ctx context.Context, id string) (found bool, err error) {
	for deadline := time.Now().Add(strayWait); ; time.Sleep(sandbox.PollInterval) {
		pids := straysOf(id)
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

func straysOf(id string) (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range paths {
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		environ, _ := os.ReadFile(path) // that of another user's process, or of a zombie, is empty
		for pair := range bytes.SplitSeq(environ, []byte{0}) {
			if bytes.HasPrefix(pair, []byte("TMPDIR=")) && bytes.HasSuffix(pair, []byte("/"+id+"/tmp")) && pid != os.Getpid() {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}
