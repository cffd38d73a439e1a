package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/internal/base/bounded"
	"github.com/humanishtest/humanish/internal/base/vars"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/world/inbox"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// openLimit bounds the making of a participant's executor or provider.
const openLimit = 3 * time.Minute

// seat is one session of one participant.
type seat struct {
	labs.Participant
	// id is the participant's, with a suffix under Lab.Repeat.
	id    string
	log   *bundle.Session
	world *subject.World
	inbox *inbox.Box // nil without Lab.Mail

	// Features add to these before the session's surface opens.
	notes   []string          // paragraphs for the prompt
	origins []string          // origins on this machine that the browser may reach
	vars    map[string]string // variables of this seat alone
	lookups []lookup          // more of them, whose values come later
	copied  map[string]string // the names of such values, by value, for a recording
	after   []func()          // called once the session has ended and its surface is closed

	// config is filled in by the surface and the actor, and outcome by the loop.
	config  loop.Config
	opening bundle.Opening
	outcome loop.Outcome
	meter   *budget.Meter // outlives config
}

// lookup gives the value of {{name}}, and may wait for it.
type lookup func(ctx context.Context, name string) (value string, ok bool, err error)

// seating returns the run's sessions. Repeats come round by round, so that a
// cap that ends the run early leaves no participant without a sample.
func (r *run) seating() ([]*seat, error) {
	var seats []*seat
	for round := range max(r.lab.Repeat, 1) {
		for _, p := range r.lab.Roster() {
			s := &seat{Participant: p, id: p.ID, vars: map[string]string{}}
			if r.lab.Repeat > 1 {
				s.id = fmt.Sprintf("%s.r%d", p.ID, round+1)
			}
			if r.opts.Rerun == nil || slices.Contains(r.opts.Rerun.SelectedLaneIDs, s.id) {
				seats = append(seats, s)
			}
		}
	}
	switch rerun := r.opts.Rerun; {
	case rerun == nil:
	case r.lab.SharedWorld != nil:
		return nil, errors.New("the roles of a shared world cannot be rerun apart")
	case len(seats) == 0 || len(seats) != len(rerun.SelectedLaneIDs):
		return nil, fmt.Errorf("it does not have all of the participants to rerun: %v", rerun.SelectedLaneIDs)
	}
	return seats, nil
}

func (r *run) describeSeat(s *seat) bundle.Seat {
	described := bundle.SeatOf(r.lab, s.Participant)
	described.ID = s.id
	described.Surface = surfaceOf(r.lab)
	described.Actor, described.Model = actorName(s.Actor, r.mode)
	described.Traits = prompt.Traits(s.Persona)
	_, described.Agent = s.Actor.(labs.CodexExec)
	return described
}

// play runs a seat's session in a world. It calls seated, if that is not nil,
// between the session's beginning and its first turn, or when it cannot begin.
func (r *run) play(ctx context.Context, s *seat, w *subject.World, seated func()) {
	var held labs.World // what the session holds, released before its world is
	defer func() {
		r.closeAll(ctx, "the session of "+s.id, &held)
		for _, f := range s.after {
			f()
		}
	}()

	s.world = w
	err := r.furnish(ctx, s, &held)
	if err == nil {
		s.log.Begin(s.opening)
	}
	if seated != nil {
		seated()
	}
	if err != nil {
		r.unseated(s, err)
		return
	}

	s.meter = s.config.Meter
	s.outcome = loop.Run(ctx, s.config)
	s.config = loop.Config{} // a long Repeat must not keep every provider's history
	for _, warning := range s.outcome.Warnings {
		r.bundle.Warn(s.ID + ": " + warning)
	}
	if end := s.outcome.Ending; end.Reason == labs.HarnessError || end.Reason == labs.ActorError {
		r.fault(fmt.Errorf("%s ended with %s: %s", s.id, end.Reason, end.Detail))
		if end.Reason == labs.HarnessError {
			r.halt(haltAfter(s))
		}
	}
}

// furnish gives a seat its surface, its provider and its instructions.
func (r *run) furnish(ctx context.Context, s *seat, held *labs.World) (err error) {
	s.config = loop.Config{
		Participant: s.Participant,
		Tasks:       r.lab.Tasks,
		World:       s.world.World,
		Vars:        r.variables(s),
		Health:      func() error { return cmp.Or(r.bundle.Err(), s.world.Health()) },
		Observed:    s.config.Observed,
		Log:         s.log,
		Redactor:    r.redactor,
		Bounds:      r.opts.Bounds,
	}
	if s.opening.URL, err = entryOf(s); err != nil {
		return err
	}
	if s.config.Executor, err = openPort(ctx, held, func(ctx context.Context) (labs.Executor, error) {
		return r.openSurface(ctx, s)
	}); err != nil {
		return err
	}
	if s.config.Provider, err = openPort(ctx, held, func(ctx context.Context) (labs.Provider, error) {
		return r.newProvider(ctx, s)
	}); err != nil {
		return err
	}
	if s.config.Executor == nil || s.config.Provider == nil {
		return errors.New("the function that makes its executor or provider returned nil, and no error")
	}
	r.record(s)

	brief := prompt.For(r.lab, s.Participant)
	brief.Notes = append(brief.Notes, s.notes...)
	known := maps.Clone(s.world.Vars)
	maps.Copy(known, s.vars)
	s.config.Instructions = r.redactor.Placeholders(vars.ExpandMap(brief.Instructions(), known))
	s.opening.Instructions = s.config.Instructions
	s.config.Timeout = r.sessionTimeout(s)
	if r.mode == labs.ModeReplay {
		s.config.Meter = r.study.Meter(s.id, nil)
	} else {
		s.config.Meter = r.study.Meter(s.id, s.Actor)
	}
	return nil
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

func (r *run) sessionTimeout(s *seat) time.Duration {
	if _, scripted := s.Actor.(labs.Steps); scripted || r.mode == labs.ModeReplay {
		return cmp.Or(r.lab.SessionTimeout, 5*time.Minute)
	}
	return cmp.Or(r.lab.SessionTimeout, 30*time.Minute)
}

// variables looks in the secrets, the seat and the world, in that order.
func (r *run) variables(s *seat) lookup {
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

// unseated records a session that could not begin, and stops those after it.
func (r *run) unseated(s *seat, err error) {
	err = fmt.Errorf("%s could not start: %w", s.id, err)
	s.log.End(bundle.Ending{Reason: labs.HarnessError, Detail: err.Error()})
	r.fault(err)
	r.halt(halt{labs.CauseSessionError, s.id + " could not start"})
}

// succeeded reports whether the session ended well, with its criteria met.
func (s *seat) succeeded() bool {
	return labs.ParticipantResult{
		Status: bundle.StatusOf(s.outcome.Reason), StopWhen: s.outcome.StopWhen, Tasks: s.outcome.Tasks,
	}.ReachedGoal() && s.outcome.Declared != labs.OutcomeBlocked
}
