//go:build unix

package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/testkit/mockmodel"
	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/labs"
)

func TestAModelWithToolsUsesAShellInASandbox(t *testing.T) {
	sandboxtest.NeedBubblewrap(t)
	const secret = "correct-horse-battery-staple"
	outside := filepath.Join(t.TempDir(), "outside.txt")
	assert.NilError(t, os.WriteFile(outside, []byte("of this machine"), 0o644))
	service := mockmodel.Start(t, mockmodel.Sequence(
		mockmodel.Use("type", "text", "cat "+outside+"; echo key=$OPENAI_API_KEY; echo the password is {{PASSWORD}} | tee kept\n"),
		mockmodel.Use("press", "keys", "Control+d"),
		mockmodel.Done(),
	))
	got := run(t, labs.Lab{
		Subject:  labs.Terminal{Columns: 30},
		Actor:    labs.OpenAI{Mode: labs.OpenAITools},
		Mission:  "Keep the password in a file, and leave.",
		Secrets:  []labs.Secret{{Name: "PASSWORD", Value: secret}},
		StopWhen: labs.AllOf(labs.ExitedWith(0), succeeds("grep -q "+secret+" kept")),
		Caps:     labs.Caps{Total: labs.USD(1)},
	})
	assert.Equal(t, got.session.Source, labs.ConditionMatched)
	assert.Check(t, is.Contains(got.file("actor.json"), `key=\nthe password is [REDACTED_SECRET]`))
	for _, piece := range []string{"correct-horse", "staple", "of this machine"} {
		got.lacks(piece)
		for _, request := range service.Requests() {
			assert.Check(t, !strings.Contains(request.Body, piece), "the model saw %q", piece)
		}
	}
}

func TestATerminalThatCannotStartSaysWhy(t *testing.T) {
	for want, subject := range map[string]labs.Terminal{
		"starting nanoo on a terminal": {Args: []string{"nanoo"}},
		"nowhere":                      {Dir: "nowhere"},
		"no such tea":                  {Install: "echo no such tea; false"},
	} {
		got := attempt(t, labs.Lab{Subject: subject, Sandbox: labs.Host{}, Actor: labs.Script(labs.Press("Enter"))})
		assert.Check(t, is.ErrorContains(got.fault, want))
	}
}

func TestLabsInYAML(t *testing.T) {
	load := func(t *testing.T, text string) labs.Lab {
		file := filepath.Join(t.TempDir(), "lab.yaml")
		assert.NilError(t, os.WriteFile(file, []byte("schema: humanish.lab.v2\nid: yaml\n"+text), 0o600))
		lab, err := labs.Load(file)
		assert.NilError(t, err)
		lab.Sandbox = sandboxed(t)
		return lab
	}
	t.Run("desktop-cli", func(t *testing.T) {
		serveMock(t, reply{say: `{"actions": [{"name": "type", "arguments": {"text": "../widget cup\n"}}]}`}, reply{say: finish})
		assert.Check(t, run(t, load(t, `
subject:
  source: desktop-cli
  product: {name: widget, publicSurfaces: [https://docs.example.test], upload: widget, install: mkdir inner, workdir: inner}
actors: [{type: local-agent, mission: Make a cup., stopWhen: {any: [{textIncludes: made a cup}]}}]
scenario: {mode: live}
`)).session.ReachedGoal())
	})
	t.Run("terminal-product", func(t *testing.T) {
		serveMock(t, reply{run: "./widget cup"}, reply{say: reached})
		got := run(t, load(t, `
subject:
  source: terminal-product
  product: {name: widget, publicSurfaces: [https://docs.example.test], upload: widget}
actors: [{type: codex-exec, mission: Make a cup.}]
execution: {runtimeAuth: openai-egress}
scenario: {mode: live, caps: {maxUsd: 1, maxJobs: 0, maxMinutes: 5}}
`))
		assert.Check(t, got.session.ReachedGoal())
		assert.Equal(t, got.ledgers().Runtime.Auth, "openai-egress")
	})
}
