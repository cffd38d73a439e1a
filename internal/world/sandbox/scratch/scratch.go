// Package scratch keeps the files of a box on this machine, in a temporary
// directory that is named by the box's id and bears its run's mark.
package scratch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/world/sandbox"
)

const (
	markFile   = "mark"
	keptSuffix = "-kept"
	// ownerWait is how long Reclaim waits for a dying run to let go.
	ownerWait = 2 * time.Second
)

// Dir is a box's directory. A guard removes it if this process is killed.
type Dir struct {
	ID, Path string
	guard    *proc.Guard
	inUse    *flock.Flock
}

// Path returns the directory of the box called id.
func Path(id string) (string, error) {
	if err := sandbox.CheckID(id); err != nil {
		return "", err
	}
	return filepath.Abs(filepath.Join(os.TempDir(), id))
}

// New announces a new id and makes its directory, with the named subdirectories.
func New(spec sandbox.Spec, subdirs ...string) (d *Dir, err error) {
	d = &Dir{ID: sandbox.NewID()}
	if d.Path, err = Path(d.ID); err != nil {
		return nil, err
	}
	if err := spec.Announce(d.ID); err != nil {
		return nil, err
	}
	if d.guard, err = proc.NewGuard(d.Path); err != nil {
		return nil, err
	}
	d.inUse = flock.New(filepath.Join(d.Path, markFile))
	if err = os.Mkdir(d.Path, 0o700); err == nil {
		err = os.WriteFile(d.inUse.Path(), []byte(spec.Mark), 0o600)
	}
	if err == nil {
		err = d.inUse.Lock()
	}
	for _, name := range subdirs {
		if err == nil {
			err = os.MkdirAll(filepath.Join(d.Path, name), 0o755)
		}
	}
	if err != nil {
		return nil, errors.Join(err, d.Remove())
	}
	return d, nil
}

// Adopt has the directory's guard end the processes that have name=value.
func (d *Dir) Adopt(name, value string) error { return d.guard.Adopt(name, value) }

// Remove removes the directory and confirms that it is gone.
func (d *Dir) Remove() error {
	return errors.Join(d.inUse.Close(), proc.RemoveAll(d.Path), d.guard.Close())
}

// Keep moves the directory out of its guard's reach, and returns its new path.
func (d *Dir) Keep() (string, error) {
	kept := d.Path + keptSuffix
	return kept, errors.Join(os.Rename(d.Path, kept), d.Remove())
}

// Word returns a shell word for a file of a kept directory. It holds no path of
// this machine, so it can stand in evidence.
func (d *Dir) Word(name string) string { return `"${TMPDIR:-/tmp}"/` + d.ID + keptSuffix + "/" + name }

// Reclaim removes the directory of the box called id, as sandbox.Backend asks.
// Its processes ended with the run that held it.
func Reclaim(ctx context.Context, id, mark string) (found bool, err error) {
	path, err := Path(id)
	if err != nil {
		return false, err
	}
	for _, dir := range []string{path, path + keptSuffix} {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			return true, reclaim(ctx, dir, mark)
		}
	}
	return false, nil
}

func reclaim(ctx context.Context, dir, mark string) error {
	inUse := flock.New(filepath.Join(dir, markFile), flock.SetFlag(os.O_RDONLY))
	stamp, err := os.ReadFile(inUse.Path())
	if errors.Is(err, fs.ErrNotExist) && awaitRemoval(ctx, dir) {
		return nil
	}
	if err != nil || mark == "" || string(stamp) != mark {
		return sandbox.ErrForeign
	}
	ctx, cancel := context.WithTimeout(ctx, ownerWait)
	defer cancel()
	if _, err := inUse.TryLockContext(ctx, sandbox.PollInterval); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("its run is still using it: %w", err)
	}
	_ = inUse.Close()
	return proc.RemoveAll(dir)
}

// awaitRemoval gives the guard of a killed run time to finish with dir.
func awaitRemoval(ctx context.Context, dir string) bool {
	for deadline := time.Now().Add(ownerWait); ctx.Err() == nil && time.Now().Before(deadline); time.Sleep(sandbox.PollInterval) {
		if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	return false
}
