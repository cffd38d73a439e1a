package provision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/base/loopback"
	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// anyPort, as the port of Serve.URL, gives each world a free one.
const anyPort = "{{PORT}}"

// Open implements subject.Source.
func (s *Source) Open(ctx context.Context, w *subject.World) error {
	if s.once.Do(func() { s.err = s.prepare(ctx) }); s.err != nil {
		return s.err
	}
	if err := s.claimPort(w); err != nil {
		return err
	}
	if err := s.acquire(ctx, w); err != nil {
		return err
	}
	w.Dial = w.Box.Dial
	if err := exposeServices(ctx, w); err != nil {
		return err
	}
	if err := s.setAddress(ctx, w); err != nil {
		return err
	}
	sh := s.shell(w.Box, w.ID, w.Vars, w.Env)
	w.Exec = sh.exec
	if err := sh.seed(ctx, labs.SeedBeforeStart); err != nil {
		return err
	}
	if err := s.phase(w.ID, "serve", func() error { return sh.start(ctx, w) }); err != nil {
		return err
	}
	return sh.seed(ctx, labs.SeedAfterReady)
}

// exposeServices comes after Install, during which worlds may share this machine's ports.
func exposeServices(ctx context.Context, w *subject.World) error {
	for _, service := range w.Services {
		if _, err := w.Box.Expose(ctx, service.Port, service.Address); err != nil {
			return fmt.Errorf("bring the mail catch into the sandbox: %w", err)
		}
	}
	return nil
}

const portAdvice = `write {{PORT}} for the port in Serve.URL, and have Start listen on $PORT`

// claimPort keeps one world from being taken for another that has the same port.
func (s *Source) claimPort(w *subject.World) error {
	if !s.SharedPorts || strings.Contains(s.serve.URL, anyPort) {
		return nil
	}
	if s.portInUse.Swap(true) {
		return fmt.Errorf("worlds that share this machine's network cannot all serve at %s; %s, or set Concurrency to 1", s.serve.URL, portAdvice)
	}
	w.Cleanup(func(context.Context) error {
		s.portInUse.Store(false)
		return nil
	})
	return nil
}

// acquire gives the world a box that holds the built subject.
func (s *Source) acquire(ctx context.Context, w *subject.World) (err error) {
	box, built := s.takeSpare(), true
	switch {
	case box != nil:
	case s.snapshot != "":
		box, err = s.Backend.Create(ctx, sandbox.Spec{Owner: w.ID, Network: s.serve.Network, From: s.snapshot})
	default:
		box, err = s.create(ctx, w.ID)
		built = false
	}
	if err != nil {
		return err
	}
	w.Box = box
	w.Cleanup(func(ctx context.Context) error { return s.end(ctx, box, w.Failed != nil && w.Failed()) })
	if built {
		return nil
	}
	return s.build(ctx, box, w.ID)
}

// addressVars returns URL and PORT for an address.
func addressVars(address string) map[string]string {
	vars := map[string]string{"URL": strings.TrimSuffix(address, "/")}
	if u, err := url.Parse(address); err == nil {
		vars["PORT"] = cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return vars
}

// buildVars are those that are the same in every world.
func (s *Source) buildVars() map[string]string {
	if strings.Contains(s.serve.URL, anyPort) {
		return nil
	}
	return addressVars(s.serve.URL)
}

func (s *Source) setAddress(ctx context.Context, w *subject.World) error {
	address := s.serve.URL
	if strings.Contains(address, anyPort) {
		listener, err := loopback.Reserve(w.Port)
		if err != nil {
			return err
		}
		address = strings.ReplaceAll(address, anyPort, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
		_ = listener.Close()
	}
	maps.Copy(w.Vars, addressVars(address))
	w.URL = w.Vars["URL"]

	u, err := url.Parse(address)
	if err != nil {
		return err
	}
	if conn, err := w.Dial(ctx, "tcp", net.JoinHostPort(u.Hostname(), w.Vars["PORT"])); err == nil {
		_ = conn.Close()
		return fmt.Errorf("something answers at %s before the subject has started; stop it, or %s", w.URL, portAdvice)
	}
	return nil
}

// start starts the app and waits until it answers.
func (sh shell) start(ctx context.Context, w *subject.World) error {
	var log proc.Tail
	log.Follow(&w.Log)
	process, err := sh.box.Start(ctx, sh.command(sh.serve.Start, &log, &log))
	if err != nil {
		return err
	}
	ended := func(what string) error {
		status, err := process.Wait(context.Background())
		if err == nil {
			err = &sandbox.ExitError{Status: status}
		}
		if err = fmt.Errorf("%s (%w)", what, err); status == 0 && errors.As(err, new(*sandbox.ExitError)) {
			err = fmt.Errorf("%w, although Start must stay in the foreground", err)
		}
		return sh.withLog(err, log.String())
	}
	w.Ended = process.Done()
	w.Health = func() error {
		select {
		case <-process.Done():
			err := ended("Serve.Start ended while it was in use")
			if errors.As(err, new(*sandbox.ExitError)) { // and it is not the sandbox that was lost
				return fmt.Errorf("%s%w", words.Crashed, err)
			}
			return err
		default:
			return nil
		}
	}
	switch err := subject.AwaitReady(ctx, w.URL, w.Dial, process.Done(), sh.serve.ReadyTimeout); {
	case errors.Is(err, subject.ErrExited):
		return ended("the app ended before it was ready")
	case err != nil:
		return sh.withLog(err, log.String())
	}
	return nil
}
