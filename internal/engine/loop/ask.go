package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

// ask gets the next turn, and pays for it.
func (s *session) ask(ctx context.Context) (turn labs.Turn, end *Ending) {
	req := s.request()
	tried := tries{Backoff: model.Backoff{Patience: s.Bounds.Patience}}
	var failed error
	began := time.Now()
	for {
		if end := s.admit(ctx, req); end != nil {
			return turn, end.after(failed)
		}
		turn, err := bounded.Call(ctx, s.Bounds.Turn, func(ctx context.Context) (labs.Turn, error) {
			return s.Provider.NextTurn(ctx, req)
		})
		s.asked++
		stop := s.charge(turn, err)
		if err == nil {
			s.turn++
			s.narrate(turn)
			if turn.Interruption != "" {
				return turn, s.interruption(turn.Interruption)
			}
			return turn, s.stopped(ctx, stop)
		}
		if ctx.Err() != nil {
			return turn, s.interruptedAsking(ctx, time.Since(began))
		}
		if failed = err; stop != nil || !s.again(ctx, &tried, err) {
			return turn, s.unanswered(ctx, err, stop)
		}
	}
}

// interruptedAsking tells a time limit that a model's server used up from one that the app did.
func (s *session) interruptedAsking(ctx context.Context, waited time.Duration) *Ending {
	end := s.interrupted(ctx)
	if end.Cause == labs.CauseTimeLimit && !s.Actor.Finite && waited >= time.Second {
		end.Detail += fmt.Sprintf("; the model had not answered for %s", waited.Round(time.Second))
	}
	return end
}

// after adds to a limit's ending the failure that it kept from being tried again.
func (e *Ending) after(failed error) *Ending {
	if failed != nil {
		e.Detail += ", so a request that failed was not sent again: " + failed.Error()
	}
	return e
}

func (s *session) admit(ctx context.Context, req labs.Request) *Ending {
	worst, err := s.worstCase(ctx, req, false)
	if err != nil {
		return s.failed(ctx, labs.ActorError, "the provider", err)
	}
	return s.stopped(ctx, s.Meter.Admit(ctx, req.Turn, worst))
}

// worstCase returns what a reserving cap must set aside, or nil.
func (s *session) worstCase(ctx context.Context, req labs.Request, closing bool) (*labs.Usage, error) {
	provider, ok := s.Provider.(actor.Bounded)
	if !ok || !s.Meter.Reserves() {
		return nil, nil
	}
	worst, err := bounded.Call(ctx, s.Bounds.Turn, func(ctx context.Context) (labs.Usage, error) {
		return provider.WorstCase(ctx, req, closing)
	})
	return &worst, err
}

// charge settles a request that was admitted, whatever came of it.
func (s *session) charge(turn labs.Turn, err error) *budget.Stop {
	_, unbilled := errors.AsType[*actor.UnbilledError](err)
	_, stepFailed := errors.AsType[*actor.StepError](err)
	refused := err == nil && turn.Interruption == labs.InterruptionAdapterLimit

	var stop *budget.Stop
	if lost, ok := errors.AsType[*actor.LostError](err); ok {
		stop = s.Meter.Lose(lost.Worst)
	} else if turn.Usage == nil && (unbilled || stepFailed || refused) {
		s.Meter.Release()
	} else {
		stop = s.Meter.Charge(turn.Usage, turn.Model)
	}
	if turn.Usage != nil {
		s.Log.Spent(s.Meter.Account().Estimate().Total)
	}
	return stop
}

// unanswered is the ending of a session whose provider gave no turn.
func (s *session) unanswered(ctx context.Context, err error, stop *budget.Stop) *Ending {
	if ctx.Err() != nil {
		return s.interrupted(ctx)
	}
	if step, ok := errors.AsType[*actor.StepError](err); ok {
		return &Ending{Reason: labs.StepFailed, Detail: step.Reason}
	}
	if limit, ok := errors.AsType[*actor.LimitError](err); ok {
		return &Ending{Reason: labs.BudgetReached, Cause: labs.CauseSpendLimit, Detail: limit.Reason}
	}
	if _, lost := errors.AsType[*actor.LostError](err); stop != nil && (lost || errors.Is(err, actor.ErrCutShort)) {
		return s.stopped(ctx, stop).after(err)
	}
	end := s.failed(ctx, labs.ActorError, "the provider", err)
	if stop != nil && stop.Cause == labs.CauseUsageUnreported {
		return &Ending{Reason: stop.Reason, Cause: stop.Cause, Detail: end.Detail + "; " + stop.Detail}
	}
	if errors.Is(err, bounded.ErrStalled) {
		end.Reason = labs.HarnessError
	}
	return end
}

func (s *session) interruption(kind labs.Interruption) *Ending {
	end := endingOf(kind)
	if provider, ok := s.Provider.(actor.Explainer); ok && end.Reason == labs.HarnessError && provider.Interrupted() != "" {
		end.Detail += ": " + provider.Interrupted()
	}
	return end
}

func endingOf(kind labs.Interruption) *Ending {
	switch kind {
	case labs.InterruptionOutputLimit:
		return &Ending{Reason: labs.BudgetReached, Cause: labs.CauseProviderOutputLimit, Detail: "the model's reply reached its output limit"}
	case labs.InterruptionTokenLimit:
		return &Ending{Reason: labs.BudgetReached, Cause: labs.CauseProviderTokenLimit, Detail: "the conversation reached the model's token limit"}
	case labs.InterruptionAdapterLimit:
		return &Ending{Reason: labs.BudgetReached, Cause: labs.CauseAdapterLimit, Detail: "the provider refused to send the request"}
	case labs.InterruptionIncomplete:
		return &Ending{Reason: labs.HarnessError, Cause: labs.CauseProviderIncomplete, Detail: "the model's reply was incomplete"}
	}
	return &Ending{Reason: labs.HarnessError, Cause: labs.CauseProviderStatus, Detail: "the model's reply had an unexpected status"}
}

// approve lets a turn go ahead only if the lab allows all of its safety checks.
func (s *session) approve(checks []labs.SafetyCheck) *Ending {
	s.approved = checks
	var refused []string
	for _, check := range checks {
		allowed := check.Code != "" && slices.Contains(s.Actor.Acknowledge, check.Code)
		s.approval(check, allowed)
		if !allowed {
			refused = append(refused, check.Code)
		}
	}
	if len(refused) == 0 {
		return nil
	}
	return &Ending{Reason: labs.BlockedApproval, Detail: fmt.Sprintf(
		"the provider raised a safety check (%s) that the actor's Acknowledge does not list", strings.Join(refused, ", "))}
}

// request is what the provider may know now.
func (s *session) request() labs.Request {
	hint := s.streaks.hint() + " " + prompt.Reminder(s.Participant.Persona, s.turn-s.replayed+1)
	return labs.Request{
		Turn:         s.turn - s.replayed + 1,
		Instructions: s.Instructions,
		Observation:  s.withoutSecrets(s.seen),
		Results:      s.results,
		Hint:         strings.TrimSpace(hint),
		Acknowledged: s.approved,
		Capped:       s.Meter.Strict(),
	}
}
