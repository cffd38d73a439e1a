// Package host is the backend without isolation: a box is a temporary directory,
// and its commands run on this machine as this user.
package host

import (
	"context"
	"errors"
	"net"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/guest"
	"github.com/humanishtest/humanish/internal/world/sandbox/link"
	"github.com/humanishtest/humanish/internal/world/sandbox/scratch"
)

// Provider is this backend's name in receipts.
const Provider = "host"

// New returns the backend.
func New() sandbox.Backend { return backend{} }

type backend struct{}

func (backend) Provider() string { return Provider }

func (backend) Reclaim(ctx context.Context, id, mark string) (bool, error) {
	found, err := scratch.Reclaim(ctx, id, mark)
	if err != nil {
		return found, err
	}
	strayed, err := endStrays(ctx, id)
	return found || strayed, err
}

func (backend) Create(ctx context.Context, spec sandbox.Spec) (sandbox.Box, error) {
	if runtime.GOOS == "windows" {
		return nil, errors.New("labs.Host needs Linux or macOS; on Windows use labs.Docker")
	}
	dir, err := scratch.New(spec, "tmp")
	if err != nil {
		return nil, err
	}
	if err := dir.Adopt("TMPDIR", filepath.Join(dir.Path, "tmp")); err != nil {
		return nil, errors.Join(err, dir.Remove())
	}
	b := &box{Link: link.New(filepath.Join(dir.Path, "work")), dir: dir, served: make(chan struct{})}
	env := proc.Env(map[string]string{"TMPDIR": filepath.Join(dir.Path, "tmp")})
	server := &guest.Server{Env: env, OpenTerminal: openTerminal, Start: b.start}
	near, far := net.Pipe()
	go func() {
		defer close(b.served)
		server.Serve(far)
	}()
	if err := b.Connect(ctx, near, true); err != nil {
		return nil, errors.Join(err, b.Release(ctx))
	}
	return b, nil
}

// box runs its guest in this process.
type box struct {
	*link.Link
	dir    *scratch.Dir
	served chan struct{}
	groups sync.WaitGroup

	mu   sync.Mutex
	errs []error
}

func (b *box) ID() string                               { return b.dir.ID }
func (b *box) Offline(context.Context) error            { return nil }
func (b *box) Snapshot(context.Context) (string, error) { return "", errors.ErrUnsupported }

// start guards a program's session until it is empty or the box ends. It lets go
// of an empty one soon, because the system may give its id to another.
func (b *box) start(cmd *exec.Cmd) error {
	guard, err := proc.NewGuard()
	if err != nil {
		return err
	}
	if err := guard.Start(cmd); err != nil {
		return errors.Join(err, guard.Close())
	}
	// Asking the guard costs more, but without /proc that is how it hears of a shell's jobs.
	alive := func() bool { return runtime.GOOS == "linux" && groupExists(cmd.Process.Pid) || !guard.Gone() }
	b.groups.Go(func() {
		for ended := false; !ended && alive(); {
			select {
			case <-b.served:
				ended = true
			case <-time.After(sandbox.PollInterval):
			}
		}
		err := guard.Close()
		b.mu.Lock()
		defer b.mu.Unlock()
		b.errs = append(b.errs, err)
	})
	return nil
}

func (b *box) stop(ctx context.Context) error {
	b.Disconnect()
	<-b.served
	b.groups.Wait()
	_, err := endStrays(ctx, b.dir.ID)
	b.mu.Lock()
	defer b.mu.Unlock()
	return errors.Join(errors.Join(b.errs...), err)
}

func (b *box) Release(ctx context.Context) error { return errors.Join(b.stop(ctx), b.dir.Remove()) }

func (b *box) Keep(ctx context.Context) (string, error) {
	stopErr := b.stop(ctx)
	_, err := b.dir.Keep()
	return "cd " + b.dir.Word("work"), errors.Join(stopErr, err)
}

// endStrays kills the daemons of the box called id, which are known by its TMPDIR.
func endStrays(ctx context.Context, id string) (found bool, err error) {
	return proc.EndStrays(ctx, func(pair string) bool {
		return strings.HasPrefix(pair, "TMPDIR=") && strings.HasSuffix(pair, "/"+id+"/tmp")
	})
}
