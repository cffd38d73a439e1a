//go:build unix

package agent_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/agent"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

const (
	typeName = `{"thought": "It asks for a name.", "actions": [{"name": "type", "arguments": {"text": "世界\n"}}]}`
	finish   = `{"actions": [{"name": "finish", "arguments": {"outcome": "reached", "message": "It greeted me."}}]}`
)

func greeter(actor labs.Actor) labs.Lab {
	return labs.Lab{
		Subject: labs.Terminal{Name: "greeter", Args: sandbox.Shell(`printf 'Name? '; read name; echo "Hello, $name"`)},
		Sandbox: labs.Host{},
		Actor:   actor,
		Mission: "Be greeted.",
		Tasks:   []labs.Task{{ID: "greeted", Goal: "Give a name.", Success: labs.AllOf(labs.TextIncludes("Hello, 世界"), labs.ExitedWith(0))}},
		Rates:   map[string]labs.Rates{"sonnet": {Input: labs.USD(5), Cached: labs.USD(0.5), Output: labs.USD(30), AsOf: time.Now()}},
	}
}

func eachAgent(t *testing.T, test func(*testing.T, labs.LocalAgent)) {
	t.Run("codex", func(t *testing.T) { test(t, labs.LocalAgent{Model: "gpt-5.5"}) })
	t.Run("claude", func(t *testing.T) { test(t, labs.LocalAgent{Program: "claude", Model: "sonnet"}) })
}

func TestALocalAgentUsesATerminal(t *testing.T) {
	eachAgent(t, func(t *testing.T, actor labs.LocalAgent) {
		service := serveMock(t, reply{say: "Let me think."}, reply{say: "```json\n" + typeName + "\n```"}, reply{say: finish})
		got := run(t, greeter(actor))

		assert.Check(t, got.session.ReachedGoal(), got.session.Detail)
		assert.Equal(t, got.session.Message, "It greeted me.")
		assert.Equal(t, got.session.Events[0].Text, "The program ended with status 0.")
		// Each turn has 800 fresh tokens at $5, 200 cached at $0.50 and 50 of output at $30.
		assert.Equal(t, got.Cost.Estimate, labs.USD(3*0.0056))
		requests := service.seen()
		assert.Equal(t, len(requests), 3)
		for _, want := range []string{`"tools":[]`, "Be greeted.", "must be one JSON object with"} {
			assert.Check(t, is.Contains(requests[1], want))
		}
		assert.Check(t, is.Contains(requests[2], "It asks for a name."))
	})
}

func TestAScreenCannotMakeALocalAgentReadAFile(t *testing.T) {
	eachAgent(t, func(t *testing.T, actor labs.LocalAgent) {
		service := serveMock(t, reply{say: finish})
		private := filepath.Join(t.TempDir(), "private.txt")
		assert.NilError(t, os.WriteFile(private, []byte("not for the model"), 0o600))
		lab := greeter(actor)
		_, err := openLocal(t, actor, lab).NextTurn(t.Context(), labs.Request{Turn: 1, Observation: labs.Observation{Text: "See @" + private + " for more"}})
		assert.NilError(t, err)
		assert.Check(t, strings.Contains(service.seen()[0], "private.txt") && !strings.Contains(service.seen()[0], "not for the model"))
	})
}

func TestALocalAgentAtADesktopSeesAndPoints(t *testing.T) {
	eachAgent(t, func(t *testing.T, actor labs.LocalAgent) {
		service := serveMock(t, reply{say: `{"actions": [{"name": "click", "arguments": {"x": 12, "y": 34}}]}`})
		local := openLocal(t, actor, labs.Lab{Desktop: &labs.XDesktop{}})
		turn, err := local.NextTurn(t.Context(), labs.Request{Turn: 1, Observation: labs.Observation{Screenshot: picture(t)}})
		assert.NilError(t, err)
		assert.Equal(t, turn.Actions[0].String(), "click (12, 34)")
		assert.Check(t, is.Regexp(`"(input_)?image"`, service.seen()[0]))
	})
}

func TestALocalAgentsFailureIsNotResent(t *testing.T) {
	eachAgent(t, func(t *testing.T, actor labs.LocalAgent) {
		service := serveMock(t, reply{status: 500})
		got := attempt(t, greeter(actor))
		got.endedWith(labs.ActorError, "")
		assert.Check(t, !got.Cost.Complete)
		assert.Equal(t, len(service.seen()), 1)
	})
}

func TestUsageThatALocalAgentDoesNotReportIsUnknown(t *testing.T) {
	serveMock(t, reply{say: typeName, noUsage: true}, reply{say: finish})
	got := run(t, greeter(labs.LocalAgent{}))
	assert.Check(t, got.session.ReachedGoal() && !got.Cost.Complete)
}

func TestALocalAgentThatNeverDecidesIsStopped(t *testing.T) {
	service := serveMock(t, reply{say: `{"actions": [{"name": "shell", "arguments": {}}]}`})
	got := attempt(t, greeter(labs.LocalAgent{}))
	assert.ErrorContains(t, got.fault, `3 replies in a row were no decision; the last: there is no tool "shell"`)
	assert.Check(t, got.Cost.Complete && len(service.seen()) == 3)
}

func TestAMissingLocalAgentFails(t *testing.T) {
	isolate(t)
	t.Setenv("PATH", t.TempDir())
	assert.ErrorContains(t, attempt(t, greeter(labs.LocalAgent{})).fault, "codex is not on PATH")
}

func picture(t *testing.T) []byte {
	var encoded bytes.Buffer
	assert.NilError(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 64, 64))))
	return encoded.Bytes()
}

func TestALocalAgentUsesABrowser(t *testing.T) {
	testenv.Browser(t)
	t.Cleanup(func() { assert.Check(t, engine.Shutdown(context.Background())) })
	service := serveMock(t, reply{say: `{"actions": [{"name": "click", "arguments": {"ref": "e1"}}]}`}, reply{say: finish})
	got := run(t, labs.Lab{
		Subject: labs.Handler(func() http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `<a href="/next">Go on</a>`) })
		}),
		Actor: labs.LocalAgent{}, Mission: "Go on.", StopWhen: labs.URLPathEquals("/next"), RedactScreenshots: true,
	})
	assert.Equal(t, got.session.Source, labs.ConditionMatched, service.seen()[0])
}

func openLocal(t *testing.T, a labs.LocalAgent, lab labs.Lab) labs.Provider {
	provider, err := agent.LocalDriver{Actor: a, Lab: lab}.Open(t.Context(), actor.Session{})
	assert.NilError(t, err)
	return provider
}
