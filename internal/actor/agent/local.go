package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/tools"
	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// program is how one make of agent is asked a question.
type program interface {
	// variables names what the program needs of our environment to sign in.
	variables() []string
	// prepare may write files into dir, which is not the program's own directory.
	prepare(dir string, q question) (invocation, error)
	read(output []byte) answer
}

type question struct {
	model, system, text string
	frame               []byte
}

type invocation struct {
	args  []string
	env   map[string]string
	stdin []byte
}

type answer struct {
	// started is set if the program got far enough to have made a request.
	started, finished bool
	text, failure     string
	usage             *labs.Usage
}

// reported returns nil for no input tokens, which is how the programs put it
// when the service told them nothing.
func reported(u labs.Usage) *labs.Usage {
	if u.Input == 0 {
		return nil
	}
	return &u
}

func programOf(a labs.LocalAgent) (string, program) {
	if a.Program == "claude" {
		return "claude", claude{}
	}
	return "codex", codex{}
}

// Local is a provider that asks the user's own codex or claude for each turn. It
// starts the program afresh each time, in an empty directory and without tools,
// and tells it the story so far.
type Local struct {
	name    string
	program program
	model   string
	pixels  bool
	tools   tools.Set
	story   story
}

// NextTurn implements labs.Provider. A turn that comes with an error holds the
// usage, if that is known.
func (l *Local) NextTurn(ctx context.Context, req labs.Request) (labs.Turn, error) {
	q := question{model: l.model, system: instructions(req.Instructions, l.tools), text: l.story.tell(req)}
	if l.pixels {
		q.frame = req.Observation.Screenshot
	}
	reply, err := l.ask(ctx, q)
	if err != nil {
		return labs.Turn{Usage: reply.usage}, err
	}
	turn, err := l.story.decide(req.Turn, reply.text, l.tools)
	turn.Usage = reply.usage
	return turn, err
}

func (l *Local) ask(ctx context.Context, q question) (answer, error) {
	dir, err := os.MkdirTemp("", "humanish-agent-")
	if err != nil {
		return answer{}, &actor.UnbilledError{Err: err}
	}
	defer os.RemoveAll(dir)
	var output bytes.Buffer
	process, err := l.start(dir, q, &output)
	if err != nil {
		return answer{}, &actor.UnbilledError{Err: fmt.Errorf("starting %s: %w", l.name, err)}
	}
	select {
	case <-process.Done():
	case <-ctx.Done():
	}
	if err := errors.Join(process.Stop(ctx), ctx.Err()); err != nil {
		return answer{}, err
	}
	switch a := l.program.read(output.Bytes()); {
	case a.failure != "":
		return a, fmt.Errorf("%s: %s", l.name, a.failure)
	case !a.started && process.Err() != nil:
		err := fmt.Errorf("%s did not start (%w), perhaps because it is out of date", l.name, process.Err())
		return a, &actor.UnbilledError{Err: subject.WithLog(err, process.Tail())}
	case !a.finished:
		return a, subject.WithLog(fmt.Errorf("%s gave no answer (%w)", l.name, cmp.Or(process.Err(), errors.New("exit status 0"))), process.Tail())
	default:
		return a, nil
	}
}

// networkVariables let a program reach its service from behind a proxy.
var networkVariables = []string{"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy", "NODE_EXTRA_CA_CERTS"}

func (l *Local) start(dir string, q question, output *bytes.Buffer) (*proc.Process, error) {
	call, err := l.program.prepare(dir, q)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(l.name, call.args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout = filepath.Join(dir, "empty"), bytes.NewReader(call.stdin), output
	if err := os.Mkdir(cmd.Dir, 0o700); err != nil {
		return nil, err
	}
	env := map[string]string{}
	for _, name := range slices.Concat(networkVariables, l.program.variables()) {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	maps.Copy(env, call.env)
	cmd.Env = proc.Env(env)
	return proc.Start(cmd, dir)
}
