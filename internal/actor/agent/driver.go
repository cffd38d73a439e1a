package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/tools"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/labs"
)

// codexModel is what codex is told to use if the lab names no model.
const codexModel = "gpt-5.6-sol"

// LocalDriver is the actor.Driver of the user's own codex or claude.
type LocalDriver struct {
	Actor labs.LocalAgent
	Lab   labs.Lab
}

// Describe implements actor.Driver.
func (d LocalDriver) Describe() actor.Description {
	name, _ := programOf(d.Actor)
	model := d.Actor.Model
	if name == "codex" {
		model = cmp.Or(model, codexModel)
	}
	return actor.Description{
		Kind: "local-agent", Origin: "labs.LocalAgent (" + strings.TrimSpace(name+" "+d.Actor.Model) + ")",
		Payer: budget.Payer{Model: model}, Needs: labs.Needs{Outline: true},
	}
}

// Check implements actor.Driver.
func (d LocalDriver) Check() (keys []string, err error) {
	name, program := programOf(d.Actor)
	if _, err := exec.LookPath(name); err != nil {
		return nil, fmt.Errorf("the local agent %s is not on PATH; install it and sign in", name)
	}
	for _, variable := range program.variables() {
		if strings.HasSuffix(variable, "_KEY") || strings.HasSuffix(variable, "_TOKEN") {
			keys = append(keys, os.Getenv(variable))
		}
	}
	return keys, nil
}

// Open implements actor.Driver.
func (d LocalDriver) Open(_ context.Context, s actor.Session) (labs.Provider, error) {
	l := &Local{model: d.Describe().Model, pixels: d.Lab.Desktop != nil, tools: tools.For(d.Lab, s.Participant, false)}
	l.name, l.program = programOf(d.Actor)
	return l, nil
}

// TrialDriver is the actor.Driver of a codex that tries a product by itself.
type TrialDriver struct {
	Actor labs.CodexExec
}

// Describe implements actor.Driver.
func (d TrialDriver) Describe() actor.Description {
	return actor.Description{
		Kind: "codex-exec", Origin: "labs.CodexExec", Payer: budget.Payer{Model: cmp.Or(d.Actor.Model, codexModel)}, Autonomous: true,
	}
}

// Check implements actor.Driver.
func (TrialDriver) Check() ([]string, error) {
	key := newService().key
	if key == "" {
		return nil, fmt.Errorf("a codex-exec agent needs %s, which is not set", envKey)
	}
	return []string{key}, nil
}

// Open implements actor.Driver. The provider is the session's surface; see OpenTrial.
func (TrialDriver) Open(_ context.Context, s actor.Session) (labs.Provider, error) {
	if trial, ok := s.Executor.(*Trial); ok {
		return trial, nil
	}
	return nil, errors.New("a codex-exec agent can try only a Product")
}
