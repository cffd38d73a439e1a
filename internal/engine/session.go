package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/world/inbox"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// openLimit bounds the making of a participant's executor or provider.
const openLimit = 3 * time.Minute

// session is one go of one participant.
type session struct {
	labs.Participant
	// id is the participant's, with a suffix under Lab.Repeat.
	id     string
	driver actor.Driver
	// actor describes the driver or, in a replay, the recording.
	actor actor.Description
	log   *bundle.Session
	world *subject.World
	inbox *inbox.Box // nil without Lab.Mail

	// Features add to these before its surface opens.
	notes   []string          // paragraphs for the prompt
	origins []string          // origins on this machine that the browser may reach
	vars    map[string]string // variables of this session alone
	lookups []lookup          // more of them, whose values come later
	copied  map[string]string // the names of such values, by value, for a recording
	after   []func()          // called once the session has ended and its surface is closed

	observed func(labs.Observation) // shown every observation

	// told is set once its passwords are known not to be made up.
	told bool

	entry   string // the address at which it starts, if any
	meter   *budget.Meter
	outcome loop.Outcome

	// renewals counts the fresh worlds that followed crashes, and renewing is held while one is made.
	renewals int
	renewing sync.RWMutex

	// explored is what an explorer's session leaves to be confirmed and compared.
	explored *explored
	shots    album
	// returned is a mended signal that its steps met again, before the session began.
	returned *rules.Finding
	// rehearsal is set in a copy that performs steps to see what they meet.
	rehearsal *rehearsal
}

// lookup gives the value of {{name}}, and may wait for it.
type lookup func(ctx context.Context, name string) (value string, ok bool, err error)

// planSessions returns the run's sessions. Repeats come round by round, so that a
// cap that ends the run early leaves no participant without a sample.
func (r *run) planSessions() ([]*session, error) {
	var sessions []*session
	for round := range max(r.lab.Repeat, 1) {
		for _, p := range r.lab.Roster() {
			driver, err := driverOf(p.Actor, r.lab)
			if err != nil {
				return nil, err
			}
			s := &session{Participant: p, id: p.ID, driver: driver, actor: driver.Describe(), vars: map[string]string{}}
			if r.mode == labs.ModeReplay {
				s.actor = replayed()
			}
			if r.lab.Repeat > 1 {
				s.id = fmt.Sprintf("%s.r%d", p.ID, round+1)
			}
			if r.opts.Rerun == nil || slices.Contains(r.opts.Rerun.SelectedLaneIDs, s.id) {
				sessions = append(sessions, s)
			}
		}
	}
	switch rerun := r.opts.Rerun; {
	case rerun == nil:
	case r.lab.SharedWorld != nil:
		return nil, errors.New("the roles of a shared world cannot be rerun apart")
	case len(sessions) == 0 || len(sessions) != len(rerun.SelectedLaneIDs):
		return nil, fmt.Errorf("it does not have all of the participants to rerun: %v", rerun.SelectedLaneIDs)
	}
	return sessions, nil
}

func (r *run) describeSession(s *session) bundle.Seat {
	described := bundle.SeatOf(r.lab, s.Participant)
	described.ID = s.id
	described.Surface = surfaceOf(r.lab)
	described.Actor, described.Model, described.Agent = s.actor.Kind, s.actor.Model, s.actor.Autonomous
	described.OnlyLooks = actor.OnlyLooks(s.driver.Describe().Script)
	described.Traits = prompt.Traits(s.Persona)
	return described
}

// runSession runs a session in a world. It calls begun, if that is not nil,
// between the session's beginning and its first turn, or when it cannot begin.
func (r *run) runSession(ctx context.Context, s *session, w *subject.World, begun func()) {
	var held labs.World // what the session holds, released before its world is
	defer func() {
		r.closeAll(ctx, "the session of "+s.id, &held)
		for _, f := range s.after {
			f()
		}
	}()

	s.world = w
	config, err := r.setUpSession(ctx, s, &held)
	if err == nil {
		s.log.Begin(bundle.Opening{URL: s.entry, Instructions: config.Instructions, Settings: s.actor.Settings})
	}
	if begun != nil {
		begun()
	}
	if err != nil {
		r.failSetUp(ctx, s, err)
		return
	}

	done := r.reportProgress(config.Provider)
	s.outcome = loop.Run(ctx, config)
	done()
	r.recordSignals(ctx, s, config)
	r.holdIfFailed(ctx, s, config.Executor)
	for _, warning := range s.outcome.Warnings {
		r.bundle.Warn(s.ID + ": " + warning)
	}
	if end := s.outcome.Ending; end.Reason == labs.HarnessError || end.Reason == labs.ActorError {
		r.fault(faultOf(s))
		if end.Reason == labs.HarnessError {
			r.halt(haltAfter(s))
		}
	}
}

// setUpSession opens a session's surface and provider, and returns the loop's
// finished configuration.
func (r *run) setUpSession(ctx context.Context, s *session, held *labs.World) (config loop.Config, err error) {
	if s.entry, err = entryOf(s); err != nil {
		return config, err
	}
	executor, err := openPort(ctx, held, func(ctx context.Context) (labs.Executor, error) { return r.openSurface(ctx, s) })
	if err != nil {
		return config, err
	}
	provider, err := openPort(ctx, held, func(ctx context.Context) (labs.Provider, error) { return r.openProvider(ctx, s, executor) })
	if err != nil {
		return config, err
	}
	if executor == nil || provider == nil {
		return config, errors.New("the function that makes its executor or provider returned nil, and no error")
	}
	s.meter = r.study.Meter(s.id, s.actor.Payer)
	config = loop.Config{
		Participant: s.Participant, Tasks: r.lab.Tasks, Instructions: r.instructions(s), Timeout: r.sessionTimeout(s),
		World: s.world.World, Executor: executor, Provider: provider, Actor: s.actor, Script: s.driver.Describe().Script,
		Vars: r.variables(s), Invariants: r.invariants,
		Health:   func() error { return cmp.Or(r.bundle.Err(), r.healthOf(s)) },
		Observed: s.observed,
		Screens:  surfaceOf(r.lab) == bundle.SurfaceTerminal, Identify: r.records(), FewFrames: r.fewFrames(s), ViewFrames: r.viewFrames(s),
		Meter: s.meter, Log: s.log, Redactor: r.redactor, Bounds: r.opts.Bounds,
	}
	if surfaceOf(r.lab) == bundle.SurfaceBrowser {
		config.SignIn, config.SetUp, config.Aid = s.signInSteps(), r.lab.Browser.SetUp, r.aid(s, executor)
	}
	if r.lab.Browser.Visible {
		config.SlowMotion = r.lab.Browser.SlowMotion
	}
	if r.heals(s) {
		config.Provider, config.Healer = r.replayOf(s), provider
	}
	if _, recorded := r.recorded.Journey(s.ID); r.mode == labs.ModeReplay && !recorded {
		config.Participant = withoutCriteria(s.Participant) // nothing may pass it
	}
	return config, nil
}

func (r *run) instructions(s *session) string {
	brief := prompt.For(r.lab, s.Participant)
	brief.Notes = append(brief.Notes, s.notes...)
	known := maps.Clone(s.world.Vars)
	maps.Copy(known, s.vars)
	return r.redactor.Placeholders(vars.ExpandMap(brief.Instructions(), known))
}

// openPort makes an executor or a provider, which held closes. One that comes
// after its call was given up is closed at once, since its session may be over.
func openPort[T any](ctx context.Context, held *labs.World, open func(context.Context) (T, error)) (T, error) {
	return bounded.Call(ctx, openLimit, func(ctx context.Context) (T, error) {
		port, err := open(ctx)
		if err != nil {
			return port, err
		}
		if ctx.Err() == nil {
			closeWith(held, port)
			return port, nil
		}
		var late labs.World
		closeWith(&late, port)
		closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseLimit)
		defer cancel()
		return port, errors.Join(context.Cause(ctx), late.Close(closing))
	})
}

// closeWith has held close a port, if it can be closed.
func closeWith(held *labs.World, port any) {
	switch closer := port.(type) {
	case interface{ Close(context.Context) error }:
		held.Cleanup(closer.Close)
	case io.Closer:
		held.Cleanup(func(context.Context) error { return closer.Close() })
	}
}

func (r *run) sessionTimeout(s *session) time.Duration {
	if r.lab.Browser.Visible { // someone may pause it
		return cmp.Or(r.lab.SessionTimeout, time.Hour)
	}
	if s.actor.Finite && !s.actor.Explores { // an explorer's budget is in actions, whatever the load
		return cmp.Or(r.lab.SessionTimeout, 5*time.Minute)
	}
	return cmp.Or(r.lab.SessionTimeout, 30*time.Minute)
}

// variables looks in the secrets, the session and the world, in that order.
func (r *run) variables(s *session) lookup {
	return func(ctx context.Context, name string) (string, bool, error) {
		if value, ok := r.secrets[name]; ok {
			return value, true, nil
		}
		if value, ok := s.vars[name]; ok {
			return value, true, nil
		}
		for _, find := range s.lookups {
			if value, ok, err := find(ctx, name); ok || err != nil {
				return value, ok, err
			}
		}
		value, ok := s.world.Vars[name]
		return value, ok, nil
	}
}

// failSetUp records a session that could not begin, and stops those after it.
func (r *run) failSetUp(ctx context.Context, s *session, err error) {
	err = fmt.Errorf("%s could not start: %w", s.id, err)
	if stopped(ctx) {
		skip([]*session{s}, r.cutShort(ctx))
		r.fault(err)
		return
	}
	s.log.End(bundle.Ending{Reason: labs.HarnessError, Detail: err.Error()})
	r.fault(err)
	r.halt(halt{labs.CauseSessionError, s.id + " could not start"})
}

func (s *session) reachedGoal() bool { return s.log.Answer().ReachedGoal }

// faultOf tells of a session that an error or a stop ended.
func faultOf(s *session) error {
	end := s.outcome.Ending
	if words.Stopped(labs.ParticipantResult{Cause: end.Cause, Detail: end.Detail}) {
		return fmt.Errorf("%s was %s", s.id, end.Detail)
	}
	if words.AppFault(end.Detail) {
		return errors.New(end.Detail)
	}
	return fmt.Errorf("%s ended with %s: %s", s.id, end.Reason, strings.Join(append([]string{end.Detail}, explain.Quoted(s.outcome.Seen)...), "\n"))
}
