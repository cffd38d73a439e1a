//go:build unix

package proc

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// Isolate makes cmd the leader of a new process group, unless it is to lead a
// new session, which has the same effect.
func Isolate(cmd *exec.Cmd) {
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
// A shell gives each job a group of its own, so those are found by their session.
// A dying program may still write to its directory, hence the retries.
type watchdog struct {
	cmd  *exec.Cmd
	pipe io.WriteCloser
	// session is set if the group's leader is not in our session, and so leads its own.
	session bool
}

const watchdogScript = `trap '' HUP INT TERM
group=0
while read -r line; do group=$line; done
end_jobs() {
	[ -r /proc/self/stat ] || { pkill -KILL -s "$group"; return; }
	for file in /proc/[0-9]*/stat; do
		read -r stat <"$file" || continue
		set -- ${stat##*) }
		[ "$4" != "$group" ] || kill -s KILL -- "-$3"
	done
}
[ "$group" = 0 ] || { kill -s KILL -- "-$group"; end_jobs; }
[ $# = 0 ] || for pause in 0.1 0.5 0; do rm -rf -- "$@" || chmod -R u+w -- "$@"; sleep $pause; done`

func (w *watchdog) start(remove []string) (err error) {
	w.cmd = Shell(watchdogScript)
	w.cmd.Args = append(append(w.cmd.Args, "humanish-guard"), remove...)
	w.cmd.Env = Env(nil)
	w.cmd.Dir = "/"
	Isolate(w.cmd)
	if w.pipe, err = w.cmd.StdinPipe(); err != nil {
		return err
	}
	return w.cmd.Start()
}

func (w *watchdog) watch(pid int) error {
	theirs, _ := unix.Getsid(pid)
	ours, _ := unix.Getsid(0)
	w.session = theirs != ours
	_, err := fmt.Fprintln(w.pipe, pid)
	return err
}

func (w *watchdog) dismiss() {
	_ = w.cmd.Process.Kill()
	_ = w.cmd.Wait()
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
	return len(living) > 0 || exists && !known
}
