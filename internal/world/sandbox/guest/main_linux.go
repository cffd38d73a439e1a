package guest

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"unsafe"
)

// Main is the guest program.
func Main() {
	if len(os.Args) == 3 && os.Args[1] == GoCacheVerb {
		if err := serveGoCache(os.Args[2], os.Stdin, os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, "humanish build cache:", err)
			os.Exit(1)
		}
		return
	}
	// Other commands' secrets pass through this process, so commands may not trace it.
	_, _, _ = syscall.Syscall(syscall.SYS_PRCTL, syscall.PR_SET_DUMPABLE, 0, 0)
	// The end of the connection is what ends a guest.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGPIPE, syscall.SIGTERM)

	var conn io.ReadWriteCloser = struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout}
	if len(os.Args) == 2 && os.Args[1] == ReliableVerb {
		conn = NewReliable(conn)
	}
	server := Server{Env: os.Environ(), OpenTerminal: openTerminal}
	stay := server.Serve(conn)
	for stay {
		<-signals
	}
}

func openTerminal() (control, device *os.File, err error) {
	if control, err = os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0); err != nil {
		return nil, nil, err
	}
	var unlocked, number uint32
	if err = ioctl(control, syscall.TIOCSPTLCK, unsafe.Pointer(&unlocked)); err == nil {
		err = ioctl(control, syscall.TIOCGPTN, unsafe.Pointer(&number))
	}
	if err == nil {
		device, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	}
	return control, device, err
}

// killSession kills the other process groups of a session, such as a shell's jobs.
func killSession(leader int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		// After the name in parentheses come the state, the parent, the group and the session.
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > 3 && string(fields[3]) == strconv.Itoa(leader) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
