// Package e2b is the backend that rents a box from E2B. It speaks to the control
// API, and to the envd daemon inside the sandbox, by which it starts the guest.
// No port of the sandbox is made public, and no request lists the account.
package e2b

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/sandbox/guest"
	"github.com/humanishtest/humanish/internal/world/sandbox/link"
	"github.com/humanishtest/humanish/labs"
)

const (
	// Provider is this backend's name in receipts, which is humanish's for it.
	Provider = "e2b-desktop"
	// KeyVariable holds the account's key.
	KeyVariable = "E2B_API_KEY"
	// DefaultTimeout is the longest life that every kind of account may ask for.
	DefaultTimeout = time.Hour

	markKey   = "humanishRun"
	guestPath = "/tmp/humanish-guest"
	workDir   = "/tmp/sandbox/work"
)

var sandboxID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9-]*$`)

// New returns the backend. It reads E2B_API_KEY, E2B_DOMAIN, E2B_API_URL and
// E2B_SANDBOX_URL, as the vendor's SDKs do.
func New(settings labs.E2B) sandbox.Backend {
	domain := cmp.Or(os.Getenv("E2B_DOMAIN"), "e2b.app")
	return &backend{
		template:   cmp.Or(settings.Template, "base"),
		timeout:    cmp.Or(settings.Timeout, DefaultTimeout),
		key:        strings.TrimSpace(os.Getenv(KeyVariable)),
		domain:     domain,
		apiURL:     strings.TrimRight(cmp.Or(os.Getenv("E2B_API_URL"), "https://api."+domain), "/"),
		sandboxURL: strings.TrimRight(os.Getenv("E2B_SANDBOX_URL"), "/"),
		transport:  &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: 30 * time.Second},
	}
}

type backend struct {
	template, key              string
	timeout                    time.Duration
	domain, apiURL, sandboxURL string
	transport                  *http.Transport
}

var errNoKey = errors.New("an E2B sandbox needs " + KeyVariable + ", which is not set")

// Check reports whether there is a key. It sends no request.
func Check() error {
	if strings.TrimSpace(os.Getenv(KeyVariable)) == "" {
		return errNoKey
	}
	return nil
}

func (*backend) Provider() string { return Provider }

func (b *backend) Create(ctx context.Context, spec sandbox.Spec) (sandbox.Box, error) {
	if b.key == "" {
		return nil, errNoKey
	}
	// Building it now keeps that time off the bill, and a failure from costing anything.
	if _, err := guest.Build(ctx, "amd64"); err != nil {
		return nil, err
	}
	daemon, err := b.allocate(ctx, spec)
	if err != nil {
		return nil, err
	}
	box := &box{Link: link.New(workDir), envd: daemon, online: spec.Network}
	if err = spec.Announce(daemon.id); err == nil {
		err = box.start(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, box.Release(context.WithoutCancel(ctx)))
	}
	return box, nil
}

// allocate sends a create again only after a plain refusal, and waits for the
// answer even if ctx ends, since only the answer says what to release.
func (b *backend) allocate(ctx context.Context, spec sandbox.Spec) (envd, error) {
	if ctx.Err() != nil {
		return envd{}, context.Cause(ctx)
	}
	var created struct{ SandboxID, Domain, EnvdAccessToken string }
	err := retry(ctx, createPatience, refused, func() error {
		return b.control(context.WithoutCancel(ctx), http.MethodPost, "/v2/sandboxes", map[string]any{
			"templateID":            b.template,
			"timeout":               int(math.Ceil(b.timeout.Seconds())),
			"metadata":              map[string]string{markKey: spec.Mark},
			"allow_internet_access": spec.Network,
			"network":               map[string]bool{"allowPublicTraffic": false},
		}, &created)
	})
	switch {
	case err == nil && sandboxID.MatchString(created.SandboxID):
		address := cmp.Or(b.sandboxURL, envdURL(created.SandboxID, cmp.Or(created.Domain, b.domain)))
		return envd{backend: b, url: address, id: created.SandboxID, token: created.EnvdAccessToken}, nil
	case err == nil:
		err = errors.New("the answer holds no id")
	case refused(err) || unsent(err) || statusOf(err)/100 == 4:
		return envd{}, fmt.Errorf("create a sandbox from the template %q: %w", b.template, err)
	}
	return envd{}, fmt.Errorf("create a sandbox: %w; the request was not repeated, because %w (%s)", err, sandbox.ErrUnconfirmed, b.timeout)
}

type info struct {
	Metadata           map[string]string
	CPUCount, MemoryMB int
}

func (b *backend) inspect(ctx context.Context, id string) (found info, err error) {
	err = retry(ctx, noPatience, transient, func() error { return b.control(ctx, http.MethodGet, "/sandboxes/"+id, nil, &found) })
	return found, err
}

var errStillThere = errors.New("E2B still knows the sandbox after it was killed")

// kill takes only a 404 for that id as proof.
func (b *backend) kill(ctx context.Context, id string) error {
	defer b.transport.CloseIdleConnections()
	return retry(ctx, noPatience, transient, func() error {
		if err := b.control(ctx, http.MethodDelete, "/sandboxes/"+id, nil, nil); err != nil && statusOf(err) != http.StatusNotFound {
			return err
		}
		if err := b.control(ctx, http.MethodGet, "/sandboxes/"+id, nil, nil); statusOf(err) != http.StatusNotFound {
			return cmp.Or(err, errStillThere)
		}
		return nil
	})
}

func (b *backend) Reclaim(ctx context.Context, id, mark string) (bool, error) {
	if !sandboxID.MatchString(id) {
		return false, fmt.Errorf("%q is not a sandbox's id: %w", id, sandbox.ErrForeign)
	}
	if b.key == "" {
		return false, errNoKey
	}
	defer b.transport.CloseIdleConnections()
	switch found, err := b.inspect(ctx, id); {
	case statusOf(err) == http.StatusNotFound:
		return false, nil
	case err != nil:
		return false, err
	case mark == "" || found.Metadata[markKey] != mark:
		return true, sandbox.ErrForeign
	}
	return true, b.kill(ctx, id)
}

type box struct {
	*link.Link
	envd       envd
	allocation sandbox.Allocation

	mu              sync.Mutex
	online, settled bool
}

func (b *box) ID() string                               { return b.envd.id }
func (b *box) Allocation() sandbox.Allocation           { return b.allocation }
func (b *box) Snapshot(context.Context) (string, error) { return "", errors.ErrUnsupported }

func (b *box) start(ctx context.Context) error {
	if found, err := b.envd.inspect(ctx, b.envd.id); err == nil { // or its minutes are unmeasured
		b.allocation = sandbox.Allocation{CPUs: found.CPUCount, MemoryMiB: found.MemoryMB}
	}
	if err := b.install(ctx); err != nil {
		return err
	}
	// A start that is repeated leaves at worst a guest that nobody talks to.
	var p *process
	err := retry(ctx, linkPatience, b.envd.reachable(ctx), func() (err error) {
		p, err = b.envd.start(ctx, fmt.Sprintf("chmod +x %s && exec %[1]s %s", guestPath, guest.ReliableVerb), b.envd.timeout)
		return err
	})
	if err != nil {
		return err
	}
	// envd keeps no output for a stream that broke, and a request that failed may
	// have been delivered. Reliable mends both, and skips what a profile printed.
	conn := guest.NewReliable(p)
	p.resumed = conn.Recover
	if err := b.Connect(ctx, conn, false); err != nil {
		return fmt.Errorf("the sandbox did not start: %w", errors.Join(err, p.failure()))
	}
	return nil
}

func (b *box) install(ctx context.Context) error {
	machine, err := b.envd.output(ctx, "uname -m")
	if err != nil {
		return err
	}
	arch := "amd64"
	if strings.HasSuffix(strings.TrimSpace(machine), "aarch64") {
		arch = "arm64"
	}
	path, err := guest.Build(ctx, arch)
	if err != nil {
		return err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return b.envd.upload(ctx, guestPath, program)
}

func (b *box) Offline(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.online {
		return nil
	}
	err := retry(ctx, noPatience, transient, func() error {
		return b.envd.control(ctx, http.MethodPut, "/sandboxes/"+b.ID()+"/network", map[string]bool{"allow_internet_access": false}, nil)
	})
	b.online = err != nil
	return err
}

func (b *box) Release(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.settled {
		return nil
	}
	b.Disconnect()
	err := b.envd.kill(ctx, b.ID())
	b.settled = err == nil
	return err
}

// Keep leaves the sandbox running, and costing, until its timeout.
func (b *box) Keep(context.Context) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.Disconnect()
	b.envd.transport.CloseIdleConnections()
	b.settled = true
	return "e2b sandbox connect " + b.ID(), nil
}
