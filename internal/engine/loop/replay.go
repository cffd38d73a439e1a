package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// replay takes a recorded turn. It makes no request, so no cap or backstop applies.
func (s *session) replay(ctx context.Context, journey actor.Replayer) *Ending {
	turn, err := journey.NextTurn(ctx, labs.Request{Turn: s.turn + 1, Results: s.results})
	if err != nil {
		return s.diverged(journey, err.Error())
	}
	if turn.Done {
		return s.finishReplay(ctx, journey)
	}
	s.turn++
	s.narrate(turn)
	if end := s.act(ctx, turn.Actions, true); end != nil {
		return end
	}
	return s.pass(ctx)
}

// finishReplay waits for the hidden criteria. A recording has no word of its
// own to give, so nothing else can make it pass.
func (s *session) finishReplay(ctx context.Context, journey actor.Replayer) *Ending {
	if end := s.lastLook(ctx, s.Bounds.Wait); end != nil {
		return end
	}
	unmet := s.unmet()
	if unmet == "" {
		return &Ending{Reason: labs.GoalSatisfied, Detail: "the journey was replayed, and its hidden criteria held again"}
	}
	if end := s.look(ctx, fmt.Sprintf("turn-%02d-end", s.turn)); end != nil {
		return end
	}
	return s.diverged(journey, "every recorded step was replayed, but "+unmet)
}

// confirmReplay keeps an ending by StopWhen or a dwell from passing a replay
// that has not shown what its recording did.
func (s *session) confirmReplay(ctx context.Context, end *Ending) *Ending {
	journey, replaying := s.Provider.(actor.Replayer)
	if !replaying || end.trigger == "" {
		return end
	}
	taken, left := journey.Progress()
	if extra := len(taken) - s.turn; extra > 0 { // finishStep has looked at the next step
		taken, left = taken[:s.turn], left+extra
	} else if len(s.results) > 0 && s.results[0].Failure != "" { // the journey has not heard of it yet
		taken, left = taken[:len(taken)-1], left+1
	}
	if len(taken) == 0 && left > 0 {
		return &Ending{Reason: labs.StepFailed, Detail: end.Detail + ", before the first recorded step, so the replay shows nothing; make the criterion stricter"}
	}
	if slices.ContainsFunc(s.out.Tasks, pending) {
		var broken *Ending
		if _, err := s.watch(ctx, s.Bounds.Wait, func(o labs.Observation) (bool, error) {
			broken = s.updateTasks(ctx, o)
			return broken != nil || !slices.ContainsFunc(s.out.Tasks, pending), nil
		}); err != nil {
			return s.failed(ctx, labs.ActorError, "the executor", fmt.Errorf("observe: %w", err))
		} else if broken != nil {
			return broken
		}
	}
	if unmet := s.unmet(); unmet != "" {
		return &Ending{Reason: labs.StepFailed, Detail: end.Detail + ", but " + unmet}
	}
	if left > 0 {
		s.out.Warnings = append(s.out.Warnings, fmt.Sprintf("the hidden criteria held after %d of %d recorded steps", len(taken), len(taken)+left))
	}
	return end
}

// unmet says which hidden criteria have not held, or returns "".
func (s *session) unmet() string {
	var open []string
	if c := s.out.StopWhen; c != nil && !c.Held {
		open = append(open, c.Description)
	}
	for _, task := range s.out.Tasks {
		if pending(task) {
			open = append(open, task.Description)
		}
	}
	if len(open) == 0 {
		return ""
	}
	return "this did not hold again: " + strings.Join(open, "; ")
}

// diverged ends a replay that no longer fits or, if there is a healer, lets that
// go on. The healer starts at its own first turn, and is not told why, since
// that may name a hidden criterion.
func (s *session) diverged(journey actor.Replayer, why string) *Ending {
	if s.Healer == nil {
		return &Ending{Reason: labs.StepFailed, Detail: why}
	}
	why, _, _ = strings.Cut(why, "\n")
	s.Log.Notice(bundle.Warn, "the actor takes over from the recording", why)
	s.Provider, s.results, s.replayed, s.out.Healed = s.Healer, nil, s.turn, true
	s.streaks.key = progressKey(s.seen)

	const recalled = 20
	if taken, _ := journey.Progress(); len(taken) > 0 {
		s.Instructions += "\n\nYou have already taken some steps, and what you see is their result. Carry on from there."
		notice := "Your last steps were:"
		for _, step := range taken[max(0, len(taken)-recalled):] {
			if !isIdle(step) { // a wait may be for a hidden criterion
				notice += " " + step.String() + ";"
			}
		}
		s.seen.Notices = append(s.seen.Notices, strings.TrimSuffix(notice, ";"))
	}
	return nil
}
