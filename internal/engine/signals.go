package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/base/progress"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

// answerLimit is how long a page that has something under way may take to answer an action.
const answerLimit = 6 * time.Second

// follower gives a browser's facts to the rules.
type follower struct {
	run     *run
	session *session
	browser *measuredBrowser
	judge   *rules.Judge
	// places has those of each finding, by its id.
	places map[string][]labs.SourceLine
}

func (r *run) newFollower(s *session) *follower {
	limit := min(cmp.Or(3*r.opts.Bounds.Late, answerLimit), cmp.Or(r.opts.Bounds.Wait, answerLimit))
	var known []labs.Signal
	for _, e := range r.baseline.Signals {
		known = append(known, e.Signal())
	}
	return &follower{run: r, session: s, judge: rules.New(rules.Options{
		Baseline: known,
		Limit:    limit, Answer: cmp.Or(r.opts.Bounds.Answer, browser.AnswerLimit), Keyboard: s.Limits.KeyboardOnly || s.Limits.ScreenReader, Explores: s.actor.Explores, Confirms: s.rehearsal != nil,
	})}
}

func (f *follower) Step() int {
	if f.session.rehearsal != nil {
		return f.session.rehearsal.step
	}
	return f.session.log.Step()
}

func (f *follower) Patience(r *facts.Record) time.Duration { return f.judge.Patience(r) }

func (f *follower) Add(ctx context.Context, r *facts.Record) {
	defer f.run.noteCrash(ctx, f.session, r)()
	found := f.judge.Add(r)
	f.addCauses(ctx, found)
	f.portray(ctx, r, found)
	if hear := f.run.opts.Facts; hear != nil {
		hear(f.session.world.ID, r)
	}
}

// Judge implements explorer.Browser.
func (b *measuredBrowser) Judge() *rules.Judge { return b.follower.judge }

// reportProgress tells a person how far a long session has got, if its provider can say.
func (r *run) reportProgress(provider labs.Provider) (done func()) {
	teller, ok := provider.(interface{ Progress() string })
	if !ok {
		return func() {}
	}
	return progress.Of(os.Stderr, 30*time.Second, func() string { return fmt.Sprintf("exploring in lab %s: %s", r.lab.ID, teller.Progress()) })
}

// recordSignals records what a session met. An explorer's signals wait until they have been confirmed.
func (r *run) recordSignals(ctx context.Context, s *session, config loop.Config) {
	b, ok := config.Executor.(*measuredBrowser)
	if !ok {
		return
	}
	looking, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	err := b.FinishFacts(looking)
	if !s.reachedGoal() {
		s.outcome.Seen = append(s.outcome.Seen, r.whatFailed(s.world, b.Judge().Steps())...)
	}
	if s.outcome.Reason == labs.HarnessError && !words.AppFault(s.outcome.Detail) || s.outcome.Reason == labs.ActorError && len(b.Judge().Findings()) == 0 {
		return
	}
	if err != nil {
		r.bundle.Warn(fmt.Sprintf("%s: some signals may be missing, since a page could not be read: %v", s.id, err))
	}
	if len(b.Judge().Steps()) == 0 {
		return
	}
	s.log.Measuring()
	if s.returned != nil {
		r.recordReturned(s, b)
		return
	}
	if r.recordExploration(s, b, config.Provider) {
		return
	}
	for _, f := range b.Judge().Findings() {
		if !f.Early {
			r.recordSignal(s, f)
		}
	}
}

// recordSignal is the one way by which a finding enters the evidence.
func (r *run) recordSignal(s *session, f rules.Finding) {
	s.shots.store(s.log, s.log.Signal(r.asKnown(f)), f)
}

// Explores reports whether any of a lab's participants is an explorer.
func Explores(lab labs.Lab) bool {
	actors, _ := describeActors(lab)
	return slices.ContainsFunc(actors, func(a actor.Description) bool { return a.Explores })
}

// HasGoal reports whether a lab has a criterion, or a participant that is no explorer.
func HasGoal(lab labs.Lab) bool {
	actors, _ := describeActors(lab)
	return len(lab.Tasks) > 0 || slices.ContainsFunc(actors, func(a actor.Description) bool { return !a.Explores }) ||
		slices.ContainsFunc(lab.Roster(), func(p labs.Participant) bool { return !p.StopWhen.IsZero() })
}
