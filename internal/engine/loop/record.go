package loop

import (
	"context"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// narrate records a turn that has been answered.
func (s *session) narrate(turn labs.Turn) {
	s.concealed.said = []string{turn.Reasoning, turn.Message}
	s.Log.Turn(s.turn)
	s.Log.Reasoning(turn.Reasoning)
	s.Log.Message(turn.Message)
}

// frame records what the subject looks like now.
func (s *session) frame(name string) {
	if len(s.seen.Screenshot) > 0 {
		s.Log.Frame(name, s.seen.Screenshot)
	} else if s.Screens {
		s.Log.Screen(name, s.seen.Text)
	}
}

// logAction records an action that has been attempted.
func (s *session) logAction(ctx context.Context, action labs.Action, replayed bool, err error) {
	step := bundle.Step{Action: action, Replayed: replayed, Address: s.address()}
	if err != nil {
		step.Failure, step.Blame = failureOf(err), blameOf(err)
	}
	if marker, ok := s.Executor.(surface.Marker); ok {
		if step.Mark = s.markOf(ctx, marker, err); s.FewFrames && (step.Mark.Fresh || !s.ViewFrames) {
			step.Mark = &bundle.Marking{Control: step.Mark.Control} // there is no frame to draw it on
		}
	} else if locator, ok := s.Executor.(surface.Locator); ok && err == nil && !isIdle(action) {
		if point, ok := locator.LastPoint(); ok {
			step.Point = &point
		}
	}
	s.Log.Action(step)
}

// failureOf is never empty, since an empty failure means success.
func failureOf(err error) string {
	if err.Error() == "" {
		return "it did not work"
	}
	return err.Error()
}

func (s *session) approval(check labs.SafetyCheck, allowed bool) {
	status := "blocked"
	if allowed {
		status = "acknowledged"
	}
	s.Log.Add(bundle.Item{Kind: bundle.KindApproval, Title: "safety check: " + check.Code, Status: status, Text: check.Message})
}

func (s *session) close() {
	if flusher, ok := s.Executor.(surface.Flusher); ok {
		flusher.Flush()
	}
	s.Log.End(bundle.Ending{
		Reason: s.out.Reason, Cause: s.out.Cause, Detail: s.out.Detail, Outcome: s.out.Declared,
		StopWhen: s.out.StopWhen, Tasks: s.out.Tasks,
		IdleTurns: s.streaks.idleTurns, NoProgressTurns: s.streaks.noProgressTurns,
		Account: s.Meter.Account(), Debrief: s.debrief,
	})
}
