// Package loop runs one participant's session: observe, ask, charge, act.
package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// ErrTimeLimit makes the end of a context a result, if it is wrapped in the
// cause. Any other cause is an interruption.
var ErrTimeLimit = errors.New("time ran out")

// Config is everything that one session needs.
type Config struct {
	// Participant gives the persona, StopWhen and Dwell.
	Participant labs.Participant
	Tasks       []labs.Task
	// Invariants have their scripts assembled.
	Invariants   []labs.Invariant
	Instructions string
	Timeout      time.Duration

	World    *labs.World
	Executor labs.Executor
	Provider labs.Provider
	// Actor describes the provider or, if there is one, the healer.
	Actor actor.Description
	// Script holds the steps of a script, also when its recording is replayed.
	Script labs.Steps
	// Healer, if set, takes over where a Provider that replays no longer fits.
	Healer labs.Provider
	// Vars gives the secrets and variables that actions may name.
	Vars func(ctx context.Context, name string) (value string, ok bool, err error)
	// Health reports a breakdown of the subject or the evidence.
	Health func() error
	// Observed, if set, is shown every observation before any redaction.
	Observed func(labs.Observation)

	// SignIn and then SetUp are performed before the first observation.
	SignIn, SetUp []labs.Action
	// Aid performs Inspect and Pause, and SlowMotion is a wait before each action.
	Aid        func(context.Context, labs.Action) error
	SlowMotion time.Duration
	// Screens stores each observation's text as evidence, for a terminal.
	Screens bool
	// Identify collects the journey, for a recording.
	Identify bool
	// FewFrames saves only the frames of labs.FramesLastAndFailed.
	FewFrames bool
	// ViewFrames, beside it, saves the first frame of each view instead of those of failed steps.
	ViewFrames bool

	Meter    *budget.Meter
	Log      *bundle.Session
	Redactor *redact.Redactor
	// Bounds default to those that the documentation states.
	Bounds Bounds
}

// Bounds limit single calls to the ports.
type Bounds struct {
	Turn, Observe, Idle, Closing time.Duration
	// Late is how long criteria that do not hold are watched once a participant is done.
	Late time.Duration
	// Wait replaces surface.DefaultWait: for an action that sets no bound, and
	// for the criteria once a recorded journey has ended.
	Wait time.Duration
	// Patience replaces model.Patience.
	Patience time.Duration
	// Answer replaces how long a page's server has to answer.
	Answer time.Duration
}

func (b Bounds) orDefaults(slow bool) Bounds {
	if slow {
		b.Turn, b.Closing = cmp.Or(b.Turn, 15*time.Minute), cmp.Or(b.Closing, 5*time.Minute)
	}
	return Bounds{
		Turn:    cmp.Or(b.Turn, 180*time.Second),
		Observe: cmp.Or(b.Observe, time.Minute),
		Idle:    cmp.Or(b.Idle, time.Minute),
		Closing: cmp.Or(b.Closing, 30*time.Second),
		Late:    cmp.Or(b.Late, 2*time.Second),
		Wait:    cmp.Or(b.Wait, surface.DefaultWait),

		Patience: b.Patience, Answer: b.Answer,
	}
}

// Ending is why a session ended.
type Ending struct {
	Reason labs.CompletionReason
	Cause  labs.StopCause
	Detail string

	trigger string // the hidden criterion that ended it: "stop_when" or "dwell"
}

// Outcome is what came of a session, beyond what is in its log.
type Outcome struct {
	Ending
	Declared labs.Outcome
	StopWhen *labs.CriterionResult
	Tasks    []labs.CriterionResult
	// Journey holds the performed actions in their durable form, if Config.Identify
	// is set. JourneyErr says why it is incomplete.
	Journey    []recording.Performed
	JourneyErr error
	// Healed is set if Config.Healer took over.
	Healed   bool
	Warnings []string
	// Seen quotes the subject where it did not meet a condition. It is not evidence.
	Seen []string
}

type session struct {
	Config
	out     Outcome
	streaks streaks
	journal journal

	concealed concealed
	checking  checking

	lookedAt time.Time // when seen was observed
	unsaved  string    // the name of its frame, if that has not been saved

	turn     int
	asked    int // turns that were not replayed
	replayed int // turns before the healer took over
	material int // actions performed that were more than waiting
	seen     labs.Observation
	results  []labs.ActionResult
	approved []labs.SafetyCheck
	acted    bool // some action has been attempted
	worked   bool // and more than a visit or a wait
	dwelt    bool
	driving  chan struct{} // full during a call to the executor
	debrief  *bundle.Debrief
	touched  labs.Target // the control of the last action, until it is taken
}

// Run runs a session to its end, and closes its log.
func Run(ctx context.Context, config Config) Outcome {
	config.Bounds = config.Bounds.orDefaults(config.Actor.Slow)
	s := &session{Config: config, driving: make(chan struct{}, 1)}
	s.declareCriteria()
	ctx, cancel := context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("%w after %s", ErrTimeLimit, s.Timeout))
	defer cancel()

	end := s.begin(ctx)
	for end == nil {
		end = s.step(ctx)
	}
	end = s.confirmReplay(ctx, s.finishStep(ctx, end))
	s.warnOfEarlyCriteria()
	s.warnOfIdleInvariants()
	s.keepLastFrame(ctx)
	s.out.Ending = *end
	s.out.Seen = append(s.out.Seen, s.explain(ctx)...)
	if end.trigger != "" {
		s.closingReport(ctx)
	}
	s.close()
	return s.out
}

func (s *session) begin(ctx context.Context) *Ending {
	if end := s.setUp(ctx); end != nil {
		return end
	}
	end := s.pass(ctx)
	s.streaks.key = progressKey(s.seen)
	s.checkInvariants(ctx)
	return cmp.Or(s.invariantFault(), end)
}

// step takes one turn. Like every method that returns an *Ending, it returns
// nil if the session goes on.
func (s *session) step(ctx context.Context) *Ending {
	if ctx.Err() != nil {
		return s.interrupted(ctx)
	}
	if journey, ok := s.Provider.(actor.Replayer); ok {
		return s.replay(ctx, journey)
	}
	turn, end := s.ask(ctx)
	if end != nil {
		return end
	}
	s.keepView(ctx)
	if end := s.approve(turn.SafetyChecks); end != nil {
		return end
	}
	if s.owesOutcome(turn) {
		return s.askForOutcome(ctx)
	}
	if turn.Done || len(turn.Actions) == 0 {
		return s.finish(ctx, turn)
	}
	if end := s.act(ctx, turn.Actions, false); end != nil {
		return end
	}
	if end := s.pass(ctx); end != nil {
		return end
	}
	if s.Actor.Finite {
		s.streaks.key = progressKey(s.seen)
		return nil
	}
	if s.failedInHarness() {
		return s.excuse()
	}
	s.streaks.excused = 0
	s.streaks.update(turn.Actions, progressKey(s.seen))
	if why := s.streaks.verdict(); why != "" {
		return &Ending{Reason: labs.GaveUp, Detail: why}
	}
	return nil
}

// finish ends the session of a participant that says it is done.
func (s *session) finish(ctx context.Context, turn labs.Turn) *Ending {
	switch s.out.Declared = cmp.Or(turn.Outcome, prompt.Outcome(turn.Message)); s.out.Declared {
	case "", labs.OutcomeReached, labs.OutcomeNotReached, labs.OutcomeBlocked:
	case prompt.OutcomeUnable:
		s.out.Declared = ""
		said := strings.Join(strings.Fields(s.Redactor.Text(turn.Message)), " ")
		return &Ending{Reason: labs.HarnessError, Detail: fmt.Sprintf("the participant said that its tools cannot do what it needs: %.400s", said)}
	default:
		unknown := s.out.Declared
		s.out.Declared = ""
		return s.failed(ctx, labs.ActorError, "the provider", fmt.Errorf("it declared the unknown outcome %q", unknown))
	}
	if end := s.lastLook(ctx, s.Bounds.Late); end != nil {
		end.trigger = "" // the participant has had its say
		return end
	}
	switch {
	case s.out.Declared == labs.OutcomeNotReached:
		return &Ending{Reason: labs.GaveUp, Detail: "the participant said that it did not reach the goal"}
	case s.Actor.Autonomous:
		return &Ending{Reason: labs.TurnCompleted, Detail: "the agent finished"}
	case s.out.Declared == "" && s.Actor.Declares:
		return &Ending{Reason: labs.GoalSatisfied, Detail: "the participant stopped without an outcome"}
	case s.out.Declared == labs.OutcomeBlocked:
		return &Ending{Reason: labs.GoalSatisfied, Detail: "the participant said that it was blocked"}
	}
	return &Ending{Reason: labs.GoalSatisfied, Detail: words.SaidDone}
}

// interrupted is the ending of a session whose context has ended.
func (s *session) interrupted(ctx context.Context) *Ending {
	cause := context.Cause(ctx)
	switch {
	case !errors.Is(cause, ErrTimeLimit):
		return &Ending{Reason: labs.HarnessError, Cause: labs.CauseHarnessAborted, Detail: words.StoppedDetail + cause.Error()}
	case s.material == 0:
		return &Ending{Reason: labs.TimedOut, Cause: labs.CauseTimeLimit, Detail: cause.Error() + ", before the participant did anything"}
	}
	return &Ending{Reason: labs.BudgetReached, Cause: labs.CauseTimeLimit, Detail: cause.Error()}
}

// failed is the ending for an error of who's, unless the context's end caused it.
func (s *session) failed(ctx context.Context, reason labs.CompletionReason, who string, err error) *Ending {
	if ctx.Err() != nil {
		return s.interrupted(ctx)
	}
	return &Ending{Reason: reason, Detail: fmt.Sprintf("%s failed: %v", who, err)}
}

// stopped is the ending that a limit orders.
func (s *session) stopped(ctx context.Context, stop *budget.Stop) *Ending {
	if stop == nil {
		return nil
	}
	if stop.Cause == labs.CauseHarnessAborted && ctx.Err() != nil {
		return s.interrupted(ctx)
	}
	end := &Ending{Reason: stop.Reason, Cause: stop.Cause, Detail: stop.Detail}
	if stop.Reason == labs.BudgetReached && s.material == 0 {
		end.Detail += "; the participant had not yet done anything"
	} else if stop.Reason == labs.BudgetReached {
		end.Detail += fmt.Sprintf("; actions taken until then: %d", s.material)
	}
	return end
}
