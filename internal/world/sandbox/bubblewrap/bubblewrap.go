// Package bubblewrap is the backend that isolates a box with Linux namespaces,
// through the bwrap program.
package bubblewrap

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/gocache"
	"github.com/humanishtest/humanish/internal/world/sandbox/guest"
	"github.com/humanishtest/humanish/internal/world/sandbox/link"
	"github.com/humanishtest/humanish/internal/world/sandbox/scratch"
	"github.com/humanishtest/humanish/labs"
)

// Provider is this backend's name in receipts.
const Provider = "bubblewrap"

// New returns the backend. It looks at this machine when the first box is made.
func New(settings labs.Bubblewrap) sandbox.Backend { return &backend{settings: settings} }

type backend struct {
	settings labs.Bubblewrap

	mu   sync.Mutex
	view *view
}

func (*backend) Provider() string { return Provider }

func (*backend) Reclaim(ctx context.Context, id, mark string) (bool, error) {
	return scratch.Reclaim(ctx, id, mark)
}

func (b *backend) survey(ctx context.Context) (*view, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.view != nil {
		return b.view, nil
	}
	if runtime.GOOS != "linux" {
		return nil, errors.New("bubblewrap needs Linux; here, set the lab's Sandbox to labs.Docker{Image: ...}")
	}
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, errors.New("the bwrap program is missing: install the bubblewrap package, or set the lab's Sandbox to labs.Docker{Image: ...}")
	}
	program, err := guest.Build(ctx, runtime.GOARCH)
	if err != nil {
		return nil, err
	}
	toolchain := gocache.Find(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	b.view, err = newView(bwrap, program, toolchain, b.settings.ReadOnly)
	return b.view, err
}

func (b *backend) Create(ctx context.Context, spec sandbox.Spec) (sandbox.Box, error) {
	view, err := b.survey(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := scratch.New(spec, "files/work", "files/home", "files/tmp", "cache")
	if err != nil {
		return nil, err
	}
	box := &box{Link: link.New(workDir, gocache.Variable(guestPath, cacheDir)), view: view, dir: dir, online: spec.Network}
	if err = writeAccounts(dir.Path); err == nil && spec.From != "" {
		err = copyFiles(ctx, spec.From, dir.Path)
	}
	if err == nil {
		err = box.start(ctx)
	}
	if err == nil {
		err = view.toolchain.Attach(ctx, box.Link, cacheDir, spec.Cache)
	}
	if err != nil {
		return nil, errors.Join(err, box.Release(context.WithoutCancel(ctx)))
	}
	return box, nil
}

func copyFiles(ctx context.Context, id, dir string) error {
	from, err := scratch.Path(id)
	if err != nil {
		return err
	}
	cmd := exec.Command("cp", "-a", filepath.Join(from, "files"), dir)
	cmd.Env = proc.Env(nil)
	if log, err := proc.Run(ctx, cmd); err != nil {
		return fmt.Errorf("copy the built subject: %w\n%s", err, log)
	}
	return nil
}

type box struct {
	*link.Link
	view *view
	dir  *scratch.Dir

	mu      sync.Mutex
	online  bool
	process *proc.Process // nil while no guest runs
}

func (b *box) ID() string { return b.dir.ID }

// start gives bwrap a session of its own, which keeps the box from our terminal.
// The namespace's first process is then in the group that proc watches, and it
// ends only once all the others have: an empty group proves an empty box.
func (b *box) start(ctx context.Context) (err error) {
	cmd := exec.Command(b.view.bwrap, append(b.view.args(b.dir.Path, b.online), guestPath)...)
	cmd.Env, cmd.Dir = []string{}, "/"
	newSession(cmd)
	b.process, err = b.Launch(ctx, cmd, b.online)
	return explain(err)
}

func (b *box) stop(ctx context.Context) error {
	b.Disconnect()
	if b.process == nil {
		return nil
	}
	if err := b.process.Stop(ctx); err != nil {
		return err
	}
	b.process = nil
	return nil
}

// Offline starts again on the same files, since a namespace's network is fixed.
func (b *box) Offline(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.online || b.process == nil {
		return nil
	}
	if err := b.stop(ctx); err != nil {
		return err
	}
	b.online = false
	return b.start(ctx)
}

func (b *box) Snapshot(ctx context.Context) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.dir.ID, b.stop(ctx)
}

func (b *box) Release(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return errors.Join(b.stop(ctx), b.dir.Remove())
}

// Keep retains the files, with a script that opens a shell on them.
func (b *box) Keep(ctx context.Context) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.stop(ctx); err != nil {
		return "", err
	}
	kept, err := b.dir.Keep()
	if err != nil {
		return "", err
	}
	args := slices.Concat([]string{"exec", "env", "-i", b.view.bwrap, "--new-session"}, b.view.args(kept, b.online), []string{"/bin/sh"})
	return "sh " + b.dir.Word("enter"), os.WriteFile(filepath.Join(kept, "enter"), []byte(sandbox.Quote(args...)+" \"$@\"\n"), 0o600)
}

const namespaceAdvice = `bubblewrap needs user namespaces, and this machine does not allow them. Nothing was run without a sandbox.
  Ubuntu 24.04 and later:  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0, or give bwrap an AppArmor profile
  other Linux:             sudo sysctl user.max_user_namespaces=15000 kernel.unprivileged_userns_clone=1
  inside a container:      start it with --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined
  or set the lab's Sandbox to labs.Docker{Image: ...}`

// explain adds what to do to the ways in which bwrap is refused its namespaces.
func explain(err error) error {
	if err == nil {
		return nil
	}
	for _, symptom := range []string{"namespace", "uid map", "RTM_NEW", "Operation not permitted", "make / slave"} {
		if strings.Contains(err.Error(), symptom) {
			return fmt.Errorf("%w\n%s", err, namespaceAdvice)
		}
	}
	return err
}
