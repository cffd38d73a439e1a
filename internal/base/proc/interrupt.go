package proc

import (
	"os"
	"os/signal"
	"syscall"
)

// Interrupts returns the signals on which a run should end in good order. Under
// nohup, the closing of the terminal is not one of them.
func Interrupts() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// OutliveTerminal keeps this process going, to clean up, though its terminal and
// whatever reads its output are gone. A closing terminal hangs up more than once.
func OutliveTerminal() { signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGPIPE) }
