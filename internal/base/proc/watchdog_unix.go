//go:build unix

package proc

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// isolate makes cmd the leader of a new process group, unless it is to lead a
// new session, which has the same effect.
func isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = !cmd.SysProcAttr.Setsid
}

// Shell returns the command that runs a shell line.
func Shell(line string) *exec.Cmd {
	return exec.Command("/bin/sh", "-c", line)
}

// watchdog is a shell that reads group ids from a pipe. The pipe closes when
// this process ends, however it ends, and the shell then does our cleaning.
// A shell gives each job a group of its own, so those are found by their session:
// in /proc or, where there is none, as they were last listed after the group's id.
// A dying program may still write to its directory, hence the retries.
type watchdog struct {
	cmd  *exec.Cmd
	pipe *os.File
	// session is set if the group's leader is not in our session, and so leads its own.
	session bool
}

const watchdogScript = `trap '' HUP INT TERM
group=0 mark=
while read -r first rest; do
	case $first in mark) mark=$rest ;; *) group=$first jobs=$rest ;; esac
done
end_jobs() {
	[ -r /proc/self/stat ] || { kill -s KILL $jobs; pkill -KILL -s "$group"; return 1; }
	found=1
	for file in /proc/[0-9]*/stat; do
		read -r stat <"$file" || continue
		set -- ${stat##*) }
		[ "$4" != "$group" ] || [ "$1" = Z ] || { kill -s KILL -- "-$3" && found=0; }
	done
	return $found
}
[ "$group" = 0 ] || { kill -s KILL -- "-$group"; for again in 1 2 3 4 5 6 7 8; do end_jobs || break; done; }
[ -z "$mark" ] || for again in 1 2 3; do
	for file in $(grep -lszxF -e "$mark" /proc/[0-9]*/environ); do file=${file%/*}; kill -s KILL "${file##*/}"; done
done
[ $# = 0 ] || for pause in 0.1 0.5 0; do rm -rf -- "$@" || chmod -R u+w -- "$@"; sleep $pause; done`

func (w *watchdog) start(remove []string) error {
	w.cmd = Shell(watchdogScript)
	w.cmd.Args = append(append(w.cmd.Args, "humanish-guard"), remove...)
	w.cmd.Env = Env(nil)
	w.cmd.Dir = "/"
	isolate(w.cmd)
	stdin, pipe, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	w.cmd.Stdin, w.pipe = stdin, pipe
	if err = w.cmd.Start(); err != nil {
		_ = pipe.Close()
	}
	return err
}

func (w *watchdog) watch(pid int) error {
	theirs, _ := unix.Getsid(pid)
	ours, _ := unix.Getsid(0)
	w.session = theirs != ours
	_, err := fmt.Fprintln(w.pipe, pid)
	return err
}

func (w *watchdog) adopt(mark string) error {
	if strings.Contains(mark, "\n") { // it would be read as several lines
		return nil
	}
	_, err := fmt.Fprintln(w.pipe, "mark", mark)
	return err
}

func (w *watchdog) dismiss() {
	_ = w.cmd.Process.Kill()
	_ = w.cmd.Wait()
	_ = w.pipe.Close()
}

func (*watchdog) terminate(pid int) { _ = syscall.Kill(-pid, syscall.SIGTERM) }

func (w *watchdog) kill(pid int) {
	_ = syscall.Kill(-pid, syscall.SIGKILL)
	if w.session {
		jobs, _ := members(pid)
		for _, job := range jobs {
			_ = syscall.Kill(job, syscall.SIGKILL)
		}
	}
}

func (w *watchdog) alive(pid int) bool {
	exists := syscall.Kill(-pid, 0) == nil
	if !exists && !w.session {
		return false
	}
	living, known := members(pid)
	if runtime.GOOS != "linux" && w.session {
		_, _ = fmt.Fprintln(w.pipe, pid, strings.Trim(fmt.Sprint(living), "[]"))
	}
	return len(living) > 0 || exists && !known
}
