package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/labs"
)

// finishStep keeps a criterion from cutting a script short of its judgement.
// The step that met it must have worked, and the waits for a condition or a
// control that directly follow it, which say what it expects, must hold.
func (s *session) finishStep(ctx context.Context, end *Ending) *Ending {
	whole := s.turn == 0 && end.trigger == "stop_when" && actor.OnlyLooks(s.Script)
	if s.Script == nil || end.trigger == "" || s.turn == 0 && !whole {
		return end
	}
	for {
		turn, err := s.Provider.NextTurn(ctx, labs.Request{Turn: s.turn + 1, Results: s.results})
		if step, failed := errors.AsType[*actor.StepError](err); failed {
			return &Ending{Reason: labs.StepFailed, Detail: step.Reason}
		} else if err != nil {
			return s.failed(ctx, labs.ActorError, "the provider", err)
		}
		if turn.Done || !whole && slices.ContainsFunc(turn.Actions, func(a labs.Action) bool { return !isCheck(a) }) {
			return end
		}
		s.turn++
		s.narrate(turn)
		_, replayed := s.Provider.(actor.Replayer)
		if broken := s.act(ctx, turn.Actions, replayed); broken != nil {
			return broken
		}
		if broken := s.look(ctx, fmt.Sprintf("turn-%02d", s.turn)); broken != nil {
			return broken
		}
	}
}

// isCheck includes the debugging steps, which must not change a verdict.
func isCheck(a labs.Action) bool {
	return a.Kind == labs.ActionWaitUntil || a.Kind == labs.ActionWaitFor || a.Kind == labs.ActionInspect || a.Kind == labs.ActionPause
}

// noteAction keeps what is needed to tell whether a criterion held from the start.
func (s *session) noteAction(a labs.Action) {
	if a.Kind != labs.ActionScreenshot && a.Kind != labs.ActionInspect && a.Kind != actor.KindInvalid {
		s.acted, s.worked = true, s.worked || actor.Works(a)
	}
}

// stopsTooEarly reports whether to end now would leave a script that has work to
// do with nothing done but its first visits and waits.
func (s *session) stopsTooEarly() bool {
	return slices.ContainsFunc(s.Script, actor.Works) && !s.worked && !s.dwelt
}

// outcomeHint answers a reply that has neither an action nor an outcome.
const outcomeHint = `Your last reply had no action and no outcome, and nobody is here to answer a question. ` +
	`Either go on, or stop and give your outcome as you were told to.`

// owesOutcome reports whether a model has only talked, and has yet to be asked
// what it means by that.
func (s *session) owesOutcome(turn labs.Turn) bool {
	asked := s.streaks.reminder != ""
	s.streaks.reminder = ""
	silent := turn.Outcome == "" && prompt.Outcome(turn.Message) == ""
	return s.Actor.Declares && !asked && silent && (turn.Done || len(turn.Actions) == 0)
}

func (s *session) askForOutcome(ctx context.Context) *Ending {
	s.streaks.reminder, s.results = outcomeHint, nil
	if end := s.pass(ctx); end != nil {
		return end
	}
	s.Log.AskedForOutcome()
	return nil
}

// warnOfEarlyCriteria names the criteria that say nothing of what the participant did.
func (s *session) warnOfEarlyCriteria() {
	if s.dwelt || actor.OnlyLooks(s.Script) {
		return
	}
	if c := s.out.StopWhen; c != nil && c.HeldAtStart {
		s.out.Warnings = append(s.out.Warnings, "StopWhen held before the participant did anything, so the session shows nothing of its doing")
	}
	for _, task := range s.out.Tasks {
		if task.HeldAtStart {
			s.out.Warnings = append(s.out.Warnings,
				fmt.Sprintf("the task %s held before the participant did anything, so it shows nothing; make its criterion stricter", task.ID))
		}
	}
}
