package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/base/loopback"
	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// worldMark is the variable by which a world's daemons are found.
const worldMark = "HUMANISH_WORLD"

// Command starts a program that serves on a free port.
type Command labs.Command

// Open implements subject.Source.
func (c Command) Open(ctx context.Context, w *subject.World) error {
	if err := c.prepare(ctx, w); err != nil {
		return err
	}
	passed, err := subject.Passed(c.PassEnv)
	if err != nil {
		return err
	}
	env, withLog := c.environment(w, passed), logWithout(passed)
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = vars.ExpandMap(arg, w.Vars)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = vars.ExpandMap(c.Dir, w.Vars), proc.Env(env)
	w.Exec = shell(cmd.Dir, env, withLog)

	p, err := proc.Start(cmd)
	if err != nil {
		return err
	}
	w.Cleanup(p.Stop)
	p.Follow(&w.Log)
	w.Ended = p.Done()
	ended := func(when string) error {
		return withLog(fmt.Errorf("%s ended %s (%s)", c.Args[0], when, cmd.ProcessState), p.Tail())
	}
	w.Health = func() error {
		select {
		case <-p.Done():
			return fmt.Errorf("%s%w", words.Crashed, ended("while it was in use"))
		default:
			return nil
		}
	}

	switch err := subject.AwaitReady(ctx, w.URL+cmp.Or(c.ReadyPath, "/"), nil, p.Done(), c.ReadyTimeout); {
	case errors.Is(err, subject.ErrExited):
		return ended("before it was ready")
	case err != nil:
		return withLog(err, p.Tail())
	}
	return nil
}

// prepare gives the world its port and its directory.
func (c Command) prepare(ctx context.Context, w *subject.World) error {
	dir, err := os.MkdirTemp("", "humanish-world-")
	if err != nil {
		return err
	}
	guard, err := proc.NewGuard(dir)
	if err != nil {
		return errors.Join(err, os.Remove(dir))
	}
	w.Cleanup(func(context.Context) error { return guard.Close() })
	if err := guard.Adopt(worldMark, dir); err != nil {
		return err
	}

	// The port is held while Prepare runs, and released just before it is needed.
	listener, err := loopback.Reserve(cmp.Or(c.Port, w.Port))
	if err != nil {
		return err
	}
	defer listener.Close()
	w.Vars["DIR"] = dir
	w.Vars["PORT"] = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	setURL(w, "http://"+listener.Addr().String())
	if c.Prepare == nil {
		return nil
	}
	return bounded.Do(ctx, setUpLimit, func(ctx context.Context) error { return c.Prepare(ctx, w.World) })
}

func (c Command) environment(w *subject.World, passed map[string]string) map[string]string {
	env := maps.Clone(passed)
	env["PORT"], env[worldMark] = w.Vars["PORT"], w.Vars["DIR"]
	maps.Copy(env, w.Env)
	for name, value := range c.Env {
		env[name] = vars.ExpandMap(value, w.Vars)
	}
	return env
}

// logWithout returns a subject.WithLog that first masks the passed values. One
// that spans lines could not be recognised once the log is cut and indented.
func logWithout(passed map[string]string) func(error, string) error {
	redactor := redact.New()
	for _, value := range passed {
		redactor.Add("", value)
	}
	return func(err error, log string) error { return subject.WithLog(err, redactor.Secrets(log)) }
}

// shell returns a World.Exec for this machine.
func shell(dir string, env map[string]string, withLog func(error, string) error) func(context.Context, string) (string, error) {
	return func(ctx context.Context, line string) (string, error) {
		var out strings.Builder
		cmd := proc.Shell(line)
		cmd.Dir, cmd.Env, cmd.Stdout = dir, proc.Env(env), &out
		if stderr, err := proc.Run(ctx, cmd); err != nil {
			return out.String(), withLog(err, out.String()+stderr)
		}
		return out.String(), nil
	}
}
