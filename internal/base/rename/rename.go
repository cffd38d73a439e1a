// Package rename replaces files that another process may have open.
package rename

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// Over is os.Rename. Windows refuses that while anyone has the target open, such
// as a reader, another run or a virus scanner, so there it tries for a few seconds.
func Over(from, to string) error {
	if runtime.GOOS != "windows" {
		return os.Rename(from, to)
	}
	return whileBusy(5*time.Second, func() error { return os.Rename(from, to) })
}

// The errors with which Windows says that a file is open.
const (
	accessDenied     = syscall.Errno(5)
	sharingViolation = syscall.Errno(32)
)

func whileBusy(limit time.Duration, try func() error) error {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := try()
		if !errors.Is(err, accessDenied) && !errors.Is(err, sharingViolation) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}
