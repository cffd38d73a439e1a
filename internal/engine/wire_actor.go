package engine

import (
	"context"
	"fmt"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/agent"
	"github.com/humanishtest/humanish/internal/actor/explorer"
	"github.com/humanishtest/humanish/internal/actor/llm"
	"github.com/humanishtest/humanish/internal/actor/script"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/labs"
)

// driverOf is the one place that turns a declared actor into a driver.
func driverOf(declared labs.Actor, lab labs.Lab) (actor.Driver, error) {
	switch a := declared.(type) {
	case nil: // Validate allows it only in a lab that never runs
		return actor.Plain(actor.Description{Kind: "synthetic", Payer: budget.Nobody()}, nil), nil
	case labs.Steps:
		return script.Driver(a), nil
	case labs.Explorer:
		return explorer.Driver(a, lab), nil
	case labs.Rule:
		return actor.Rule(a), nil
	case labs.Custom:
		return actor.Custom(a), nil
	case labs.OpenAI:
		return llm.OpenAI(a, lab), nil
	case labs.Anthropic:
		return llm.Anthropic(a, lab), nil
	case labs.Chat:
		return llm.Chat(a, lab), nil
	case labs.LocalAgent:
		return agent.LocalDriver{Actor: a, Lab: lab}, nil
	case labs.CodexExec:
		return agent.TrialDriver{Actor: a}, nil
	}
	return nil, fmt.Errorf("the actor %T is unknown", declared)
}

// replayed describes the actor of every session in a replay.
func replayed() actor.Description {
	return actor.Description{Kind: "replay", Payer: budget.Nobody(), Finite: true}
}

// describeActors returns the actor of each participant of the roster.
func describeActors(lab labs.Lab) ([]actor.Description, error) {
	var actors []actor.Description
	for _, p := range lab.Roster() {
		driver, err := driverOf(p.Actor, lab)
		if err != nil {
			return nil, err
		}
		actors = append(actors, driver.Describe())
	}
	return actors, nil
}

func payersOf(actors []actor.Description) []budget.Payer {
	payers := make([]budget.Payer, len(actors))
	for i, a := range actors {
		payers[i] = a.Payer
	}
	return payers
}

// checkActors refuses a live run whose actor lacks a key or a program.
func (r *run) checkActors() error {
	if r.mode != labs.ModeLive {
		return nil
	}
	for _, s := range r.sessions {
		keys, err := s.driver.Check()
		if err != nil {
			return err
		}
		for _, key := range keys {
			r.redactor.Add("", key)
		}
	}
	r.shareHostCodex()
	return nil
}

// openProvider returns who decides a session's turns.
func (r *run) openProvider(ctx context.Context, s *session, executor labs.Executor) (labs.Provider, error) {
	if r.mode == labs.ModeReplay {
		return r.replayOf(s), nil
	}
	if s.returned != nil {
		return &retracer{s.returned.Steps}, nil
	}
	return s.driver.Open(ctx, actor.Session{Participant: withoutCriteria(s.Participant), Executor: executor})
}

func withoutCriteria(p labs.Participant) labs.Participant {
	p.StopWhen, p.Dwell = labs.Condition{}, labs.Dwell{}
	return p
}
