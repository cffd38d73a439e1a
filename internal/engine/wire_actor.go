package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/humanishtest/humanish/internal/actor/agent"
	"github.com/humanishtest/humanish/internal/actor/openai"
	"github.com/humanishtest/humanish/internal/actor/script"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// checkActors refuses a live run whose actor lacks a key or a program.
func (r *run) checkActors() error {
	if r.mode != labs.ModeLive {
		return nil
	}
	for _, s := range r.seats {
		if a, ok := s.Actor.(labs.OpenAI); ok {
			if err := openai.Check(a); err != nil {
				return err
			}
		}
	}
	return r.admitAgents()
}

// newProvider returns who decides a seat's turns, and sets what the loop must
// know of it in s.config. The seat's surface is open, in s.config.Executor.
func (r *run) newProvider(ctx context.Context, s *seat) (labs.Provider, error) {
	if r.mode == labs.ModeReplay {
		return r.replayOf(s), nil
	}
	s.config.NeedsFrame = needsOf(s.Actor).Frame
	switch a := s.Actor.(type) {
	case labs.Steps:
		s.config.Scripted = true
		return script.New(a), nil
	case labs.Rule:
		return rule(a), nil
	case labs.Custom:
		p := s.Participant
		p.StopWhen, p.Dwell = labs.Condition{}, labs.Dwell{} // they are hidden
		return a.New(ctx, p)
	case labs.OpenAI:
		provider, err := openai.New(a, r.lab, s.Participant)
		if err != nil {
			return nil, err
		}
		a = provider.Config()
		s.config.Acknowledge = a.Acknowledge
		if b := &s.config.Bounds; a.Free { // a model on a CPU can take minutes over its first prompt
			b.Turn, b.Closing = cmp.Or(b.Turn, 15*time.Minute), cmp.Or(b.Closing, 5*time.Minute)
		}
		s.opening.Settings = &bundle.ModelSettings{ReasoningEffort: a.ReasoningEffort, MaxOutputTokens: a.MaxOutputTokens}
		return provider, nil
	case labs.LocalAgent:
		return agent.NewLocal(a, r.lab, s.Participant), nil
	case labs.CodexExec:
		return s.config.Executor.(*agent.Trial), nil
	}
	return nil, fmt.Errorf("there is no actor %T", s.Actor)
}

type rule labs.Rule

func (r rule) NextTurn(ctx context.Context, req labs.Request) (labs.Turn, error) { return r(ctx, req) }

// needsOf returns what an actor must be shown. A rule is shown the outline too,
// since it cannot say.
func needsOf(a labs.Actor) labs.Needs {
	switch a := a.(type) {
	case labs.Rule:
		return labs.Needs{Outline: true}
	case labs.Custom:
		return a.Needs
	case labs.OpenAI:
		return openai.Needs(a)
	case labs.LocalAgent:
		return labs.Needs{Outline: true}
	}
	return labs.Needs{}
}

// actorName returns the kind of actor and its model, for evidence and previews.
func actorName(a labs.Actor, mode labs.Mode) (name, model string) {
	if mode == labs.ModeReplay {
		return "replay", ""
	}
	model, _ = budget.ModelOf(a)
	switch a := a.(type) {
	case labs.Steps:
		return "script", model
	case labs.Rule:
		return "rule", model
	case labs.Custom:
		return "custom", model
	case labs.OpenAI:
		return string(cmp.Or(a.Mode, labs.OpenAIComputerUse)), model
	case labs.LocalAgent:
		return "local-agent", model
	case labs.CodexExec:
		return "codex-exec", model
	}
	return "synthetic", model
}
