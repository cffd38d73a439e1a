package provision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

const (
	defaultBuildTimeout = 10 * time.Minute
	defaultSeedTimeout  = 5 * time.Minute
)

var errTimedOut = errors.New("it did not finish")

func bound(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w within %s", errTimedOut, limit))
}

// shell runs the author's lines in one box, with the declared variables only.
type shell struct {
	*Source
	box   sandbox.Box
	owner string
	vars  map[string]string
	env   []string
}

func (s *Source) shell(box sandbox.Box, owner string, values, handed map[string]string) shell {
	env := map[string]string{}
	if port, ok := values["PORT"]; ok {
		env["PORT"] = port
	}
	maps.Copy(env, s.passed)
	maps.Copy(env, handed)
	for name, value := range s.serve.Env {
		env[name] = vars.ExpandMap(value, values)
	}
	sh := shell{Source: s, box: box, owner: owner, vars: maps.Clone(values)}
	for name, value := range env {
		sh.env = append(sh.env, name+"="+value)
	}
	return sh
}

func (sh shell) command(line string, stdout, stderr io.Writer) sandbox.Cmd {
	return sandbox.Cmd{Args: sandbox.Shell(vars.ExpandMap(line, sh.vars)), Env: sh.env, Stdout: stdout, Stderr: stderr}
}

// withLog redacts before it shortens, since a secret can span lines.
func (sh shell) withLog(err error, log string) error {
	return subject.WithLog(err, sh.Redactor.Secrets(log))
}

// step runs one phase, if it has a line.
func (sh shell) step(ctx context.Context, name, line string, limit time.Duration) error {
	if line == "" {
		return nil
	}
	return sh.phase(sh.owner, name, func() error {
		ctx, cancel := bound(ctx, limit)
		defer cancel()
		var log proc.Tail
		if err := sandbox.Run(ctx, sh.box, sh.command(line, &log, &log)); err != nil {
			return sh.withLog(err, log.String())
		}
		return nil
	})
}

func (sh shell) seed(ctx context.Context, when labs.SeedPhase) error {
	for _, seed := range sh.serve.Seeds {
		if cmp.Or(seed.When, labs.SeedBeforeStart) != when {
			continue
		}
		began := time.Now()
		err := sh.step(ctx, "seed "+seed.Name, seed.Command, cmp.Or(seed.Timeout, defaultSeedTimeout))
		if sh.recordSeed(seed.Name, time.Since(began), err); err != nil {
			return err
		}
	}
	return nil
}

// exec is World.Exec.
func (sh shell) exec(ctx context.Context, line string) (string, error) {
	var out strings.Builder
	var log proc.Tail
	cmd := sandbox.Cmd{Args: sandbox.Shell(line), Env: sh.env, Stdout: io.MultiWriter(&out, &log), Stderr: &log}
	if err := sandbox.Run(ctx, sh.box, cmd); err != nil {
		return out.String(), sh.withLog(err, log.String())
	}
	return out.String(), nil
}
