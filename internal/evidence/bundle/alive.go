package bundle

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockPath names the file that the writer of the run in dir keeps locked. The
// system frees the lock of a process that dies, long before its heartbeat is
// missed. It lies outside the runs, since it means nothing on another machine.
func LockPath(dir string) string {
	return filepath.Join(dir, "..", "..", "locks", filepath.Base(dir))
}

// holdLock locks a run until release is called. Without locks, the heartbeat still tells.
func holdLock(dir string) (release func()) {
	path := LockPath(dir)
	lock := flock.New(path)
	if os.MkdirAll(filepath.Dir(path), 0o755) != nil || lock.Lock() != nil {
		_ = os.Remove(path)
		return func() {}
	}
	return func() {
		removed := os.Remove(path) == nil // first, so that nobody finds it free
		if _ = lock.Close(); !removed {
			_ = os.Remove(path) // Windows removes no open file
		}
	}
}

// abandoned reports whether the writer of a run is known to have died.
func abandoned(dir string) bool {
	lock := flock.New(LockPath(dir), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	if free, _ := lock.TryRLock(); !free {
		return false
	}
	_, err := os.Lstat(lock.Path())
	return err == nil
}

// Alive reports whether the run in dir, whose status is s, is going.
func (s *Status) Alive(dir string) bool {
	return s.State == Running && time.Since(s.UpdatedAt) <= staleAfter && !abandoned(dir)
}

// ReadStatus returns nil if a run has no status, or none yet.
func ReadStatus(dir string) *Status {
	status := new(Status)
	if ReadJSON(dir, StatusFile, status) != nil {
		return nil
	}
	return status
}

// Stamp changes when a file of a run is added, removed or written.
type Stamp [sha256.Size]byte

// StampOf returns the stamp of the run in dir.
func StampOf(dir string) Stamp {
	hash := sha256.New()
	_ = filepath.WalkDir(dir, func(path string, file fs.DirEntry, err error) error {
		if err == nil {
			if info, err := file.Info(); err == nil {
				fmt.Fprintln(hash, path, info.Size(), info.Mode(), info.ModTime().UnixNano())
			}
		}
		return nil // what cannot be read is verify's to report
	})
	return Stamp(hash.Sum(nil))
}
