package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

func (s *session) declareCriteria() {
	if c := s.Participant.StopWhen; !c.IsZero() {
		s.out.StopWhen = &labs.CriterionResult{Description: c.String(), Observable: true}
	}
	for _, task := range s.Tasks {
		s.out.Tasks = append(s.out.Tasks,
			labs.CriterionResult{ID: task.ID, Description: task.Success.String(), Observable: !task.Success.IsZero()})
	}
}

func (s *session) evaluate(ctx context.Context, c labs.Condition, o labs.Observation) (labs.Match, error) {
	return s.evaluateProbed(s.probing(ctx, true), c, o)
}

func (s *session) evaluateProbed(ctx context.Context, c labs.Condition, o labs.Observation) (labs.Match, error) {
	m, err := bounded.Call(ctx, s.Bounds.Observe, func(ctx context.Context) (labs.Match, error) {
		return c.Evaluate(ctx, s.World, o)
	})
	if err != nil {
		return labs.Match{}, fmt.Errorf("checking that %s: %w", c, err)
	}
	return m, nil
}

// judge checks a criterion, and notes in result what came of it.
func (s *session) judge(ctx context.Context, c labs.Condition, o labs.Observation, result *labs.CriterionResult) (labs.Match, *Ending) {
	m, err := s.evaluate(ctx, c, o)
	if err != nil {
		return m, s.failed(ctx, labs.HarnessError, "a hidden criterion", err)
	}
	result.Measured = result.Measured || m.Measured
	if m.Holds {
		result.Held, result.Turn, result.HeldAtStart = true, s.turn, !s.acted && !s.dwelt
	}
	return m, nil
}

func pending(r labs.CriterionResult) bool { return r.Observable && !r.Held }

func (s *session) updateTasks(ctx context.Context, o labs.Observation) *Ending {
	for i, task := range s.Tasks {
		if result := &s.out.Tasks[i]; pending(*result) {
			if _, end := s.judge(ctx, task.Success, o, result); end != nil {
				return end
			}
		}
	}
	return nil
}

func (s *session) stopWhen(ctx context.Context) *Ending {
	m, end := s.checkStopWhen(ctx, s.seen)
	if !m.Holds {
		return end
	}
	return s.matchedStopWhen(m)
}

func (s *session) checkStopWhen(ctx context.Context, o labs.Observation) (labs.Match, *Ending) {
	if s.out.StopWhen == nil {
		return labs.Match{}, nil
	}
	return s.judge(ctx, s.Participant.StopWhen, o, s.out.StopWhen)
}

func (s *session) matchedStopWhen(m labs.Match) *Ending {
	s.out.StopWhen.HeldAtStart = s.out.StopWhen.HeldAtStart || s.stopsTooEarly()
	s.Log.Matched(m.Rule)
	return &Ending{Reason: labs.GoalSatisfied, Detail: "stopWhen matched: " + m.Rule, trigger: "stop_when"}
}

// lastLook checks the criteria that do not hold yet, once a participant is
// done. On a page or a terminal it waits a little for a result on its way.
func (s *session) lastLook(ctx context.Context, late time.Duration) *Ending {
	open := func() bool { return s.out.StopWhen != nil || slices.ContainsFunc(s.out.Tasks, pending) }
	if !open() {
		return nil
	}
	var limit time.Duration
	_, live := s.Executor.(surface.Peeker)
	if live && s.out.Declared != labs.OutcomeNotReached && s.out.Declared != labs.OutcomeBlocked {
		limit = late
	}

	var m labs.Match
	var end *Ending
	_, err := s.watch(ctx, limit, func(o labs.Observation) (bool, error) {
		if end = s.updateTasks(ctx, o); end == nil {
			m, end = s.checkStopWhen(ctx, o)
		}
		return end != nil || m.Holds || !open(), nil
	})
	switch {
	case err != nil:
		return s.failed(ctx, labs.ActorError, "the executor", fmt.Errorf("observe: %w", err))
	case end != nil || !m.Holds:
		return end
	}
	if live { // show what matched
		if end := s.look(ctx, fmt.Sprintf("turn-%02d", s.turn)); end != nil {
			return end
		}
	}
	return s.matchedStopWhen(m)
}

// dwell holds still and watches, if the window is due.
func (s *session) dwell(ctx context.Context) *Ending {
	d := s.Participant.Dwell
	if d.For == 0 || s.dwelt {
		return nil
	}
	if !d.When.IsZero() {
		if m, end := s.judge(ctx, d.When, s.seen, &labs.CriterionResult{}); !m.Holds {
			return end
		}
	}
	s.dwelt = true

	every := cmp.Or(d.Every, min(10*time.Second, d.For))
	deadline, _ := ctx.Deadline()
	hold := min(d.For, time.Until(deadline)-every)
	if hold < every {
		s.Log.Notice(bundle.Warn, "dwell window skipped", "Too little of the session's time was left.")
		s.out.Warnings = append(s.out.Warnings, "the dwell window was skipped: too little of the session's time was left")
		return nil
	}
	start := time.Now()
	for n := 1; time.Duration(n-1)*every < hold; n++ {
		if !sleep(ctx, time.Until(start.Add(min(time.Duration(n)*every, hold)))) {
			return s.interrupted(ctx)
		}
		if end := s.look(ctx, fmt.Sprintf("dwell-%02d", n)); end != nil {
			return end
		}
	}

	s.Log.DwellComplete(d.Stop)
	if !d.Stop {
		return nil
	}
	if m, end := s.checkStopWhen(ctx, s.seen); end != nil {
		return end
	} else if m.Holds {
		s.Log.Matched(m.Rule)
	}
	return &Ending{Reason: labs.GoalSatisfied, Detail: "dwell window complete", trigger: "dwell"}
}
