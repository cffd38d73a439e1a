// Package docker is the backend that runs a box as a container, through the
// docker program and whichever daemon the user's settings name.
package docker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/base/progress"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/gocache"
	"github.com/humanishtest/humanish/internal/world/sandbox/guest"
	"github.com/humanishtest/humanish/internal/world/sandbox/link"
	"github.com/humanishtest/humanish/labs"
)

// Provider is this backend's name in receipts.
const Provider = "docker"

const (
	markLabel = "dev.humanish.run"
	guestName = "humanish-guest"
	// These are under /tmp, where an image's user may write whoever it is.
	workDir  = "/tmp/sandbox/work"
	cacheDir = "/tmp/sandbox"
	// settleTimeout bounds a request that is not given up halfway, because the
	// daemon would finish it after we had looked for its result.
	settleTimeout = 5 * time.Minute
)

// New returns the backend. It pulls the image, if need be, when the first box is made.
func New(settings labs.Docker) sandbox.Backend { return &backend{image: settings.Image} }

type backend struct {
	image string

	mu        sync.Mutex
	guest     []byte
	toolchain gocache.Toolchain
}

func (*backend) Provider() string { return Provider }

func command(args ...string) *exec.Cmd {
	settings := map[string]string{}
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "DOCKER_") || name == "SSH_AUTH_SOCK" || name == "XDG_RUNTIME_DIR" {
			settings[name] = value
		}
	}
	cmd := exec.Command("docker", args...)
	cmd.Env = proc.Env(settings)
	return cmd
}

func docker(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var out strings.Builder
	cmd := command(args...)
	cmd.Stdin, cmd.Stdout = stdin, &out
	log, err := proc.Run(ctx, cmd)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("the docker program is missing: install Docker, or use another Sandbox")
	case err != nil:
		return "", fmt.Errorf("docker %s: %w: %s", args[0], err, strings.TrimSpace(log))
	}
	return strings.TrimSpace(out.String()), nil
}

func settle(ctx context.Context, args ...string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTimeout)
	defer cancel()
	_, err := docker(ctx, nil, args...)
	return err
}

// missing tells the daemon's word that there is no such thing from not reaching it.
func missing(err error) bool {
	if err == nil {
		return false
	}
	text := strings.ToLower(err.Error())
	return strings.Contains(text, "no such container") || strings.Contains(text, "no such image") ||
		strings.Contains(text, "image not known") // Podman
}

func (b *backend) prepare(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.guest != nil {
		return nil
	}
	inspect := []string{"image", "inspect", "--format", "{{.Os}}/{{.Architecture}}", "--", b.image}
	platform, err := docker(ctx, nil, inspect...)
	if missing(err) {
		done := progress.After(os.Stderr, 5*time.Second, "pulling the image "+b.image)
		_, err = docker(ctx, nil, "pull", "--quiet", "--", b.image)
		if done(); err == nil {
			platform, err = docker(ctx, nil, inspect...)
		}
	}
	if err != nil {
		return err
	}
	arch, linux := strings.CutPrefix(platform, "linux/")
	if !linux {
		return fmt.Errorf("the image %s is for %s, and a sandbox needs Linux", b.image, platform)
	}
	program, err := guest.Build(ctx, arch)
	if err != nil {
		return err
	}
	b.toolchain = gocache.Find(ctx)
	b.guest, err = os.ReadFile(program)
	return err
}

func (b *backend) Create(ctx context.Context, spec sandbox.Spec) (sandbox.Box, error) {
	if err := b.prepare(ctx); err != nil {
		return nil, err
	}
	box := &box{Link: link.New(workDir, gocache.Variable("/"+guestName, cacheDir)), id: sandbox.NewID(), online: spec.Network}
	if err := spec.Announce(box.id); err != nil {
		return nil, err
	}
	if err := b.start(ctx, box, spec); err != nil {
		return nil, errors.Join(err, box.Release(context.WithoutCancel(ctx)))
	}
	return box, nil
}

// start makes a container that removes itself when its input ends, which it does
// when this process dies. The daemon logs none of what passes through it.
func (b *backend) start(ctx context.Context, box *box, spec sandbox.Spec) error {
	args := []string{
		"create", "--name", box.id, "--label", markLabel + "=" + spec.Mark, "--interactive", "--rm", "--init",
		"--log-driver", "none", "--no-healthcheck", "--pull", "never", "--entrypoint", "/" + guestName,
	}
	if !spec.Network {
		args = append(args, "--network", "none")
	}
	image := b.image
	if spec.From != "" {
		image = spec.From
	}
	if err := settle(ctx, append(args, "--", image)...); err != nil {
		return err
	}
	archive, err := sandbox.FileArchive(guestName, b.guest, 0o755)
	if err != nil {
		return err
	}
	if _, err := docker(ctx, archive, "cp", "-", box.id+":/"); err != nil {
		return err
	}
	if box.client, err = box.Launch(ctx, command("start", "--attach", "--interactive", box.id), false); err != nil {
		return err
	}
	return b.toolchain.Attach(ctx, box.Link, cacheDir, spec.Cache)
}

// Reclaim ends the container called id, and the snapshot of the same name.
func (*backend) Reclaim(ctx context.Context, id, mark string) (found bool, err error) {
	if err := sandbox.CheckID(id); err != nil {
		return false, err
	}
	for _, kind := range []string{"container", "image"} {
		stamp, err := inspectMark(ctx, kind, id)
		switch {
		case missing(err):
			continue
		case err != nil:
			return found, err
		case mark == "" || stamp != mark:
			return true, sandbox.ErrForeign
		}
		found = true
		if err := remove(ctx, kind, id); err != nil {
			return true, err
		}
	}
	return found, nil
}

func inspectMark(ctx context.Context, kind, id string) (string, error) {
	return docker(ctx, nil, kind, "inspect", "--format", `{{index .Config.Labels "`+markLabel+`"}}`, id)
}

// remove returns once the daemon no longer knows id.
func remove(ctx context.Context, kind, id string) error {
	args := []string{"image", "rm", id}
	if kind == "container" {
		args = []string{"container", "rm", "--force", "--volumes", id}
	}
	_, err := docker(ctx, nil, args...)
	if err != nil && !missing(err) && !strings.Contains(err.Error(), "in progress") {
		return err
	}
	for {
		if _, err := inspectMark(ctx, kind, id); missing(err) {
			return nil
		} else if err != nil {
			return err
		}
		time.Sleep(sandbox.PollInterval)
	}
}

type box struct {
	*link.Link
	id string

	mu                        sync.Mutex
	client                    *proc.Process
	online, snapshot, settled bool
}

func (b *box) ID() string { return b.id }

func (b *box) Offline(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.online {
		return nil
	}
	networks, err := docker(ctx, nil, "container", "inspect", "--format",
		`{{range $name, $n := .NetworkSettings.Networks}}{{if $n.EndpointID}}{{$name}} {{end}}{{end}}`, b.id)
	if err != nil {
		return err
	}
	for network := range strings.FieldsSeq(networks) {
		if _, err := docker(ctx, nil, "network", "disconnect", network, b.id); err != nil {
			return err
		}
	}
	// Another engine behind the docker program may give a network that it does not list.
	if err := sandbox.Run(ctx, b, sandbox.Cmd{Args: sandbox.Shell("{ read -r heading && ! read -r route; } </proc/net/route")}); err != nil {
		return fmt.Errorf("the container still has a route (%w); set Serve.Network to accept that", err)
	}
	b.online = false
	return nil
}

// Snapshot commits the container, so that what Install put anywhere in it is
// kept. Variables are not: they never were part of its configuration.
func (b *box) Snapshot(ctx context.Context) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.snapshot = true
	return b.id, settle(ctx, "commit", b.id, b.id)
}

func (b *box) detach(ctx context.Context) error {
	b.Disconnect()
	if b.client == nil {
		return nil
	}
	return b.client.Stop(ctx)
}

func (b *box) Release(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.settled {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	err := errors.Join(remove(ctx, "container", b.id), b.detach(ctx))
	if err == nil && b.snapshot {
		err = remove(ctx, "image", b.id)
	}
	b.settled = err == nil
	return err
}

// Keep leaves the container running, and its programs with it.
func (b *box) Keep(ctx context.Context) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.Stay(ctx); err != nil {
		return "", err
	}
	b.settled = true
	return sandbox.Quote("docker", "exec", "-it", "-w", workDir, b.id, "sh"), b.detach(ctx)
}
