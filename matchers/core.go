package matchers

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// messageLines is how many lines a failure may spend on its details.
const messageLines = 24

// poller is a run in progress.
type poller interface {
	// Poll returns the result so far, and whether the run has ended.
	Poll() (*labs.Result, bool)
}

// evidence is what a matcher was given, in one shape.
type evidence struct {
	// run is nil for a single participant or a directory.
	run      *labs.Result
	sessions []labs.ParticipantResult
	// dir is the bundle's directory, if that is known.
	dir string
	// running is set for a run in progress.
	running bool
}

// finding is a matcher's judgement. Its words say what is so, and serve both
// the failure and the negated failure.
type finding struct {
	holds bool
	// but completes "Expected X to ..., but ".
	but     string
	details []string
}

// takes says what a matcher accepts besides a run.
type takes int

const (
	takesRun takes = iota
	takesParticipant
	takesDirectory
)

// matcher is the one Gomega matcher behind every constructor. One value can
// serve several specs at once.
type matcher struct {
	// name is the constructor's, and claim completes "Expected X to ".
	name, claim string
	takes       takes
	// misuse is what is wrong with the constructor's arguments.
	misuse error
	// dry and early let a dry run, and a run that has not ended, through to judge.
	dry, early bool
	judge      func(evidence) (finding, error)

	// last is what Match saw, so that a message tells of that, and not of a run or a disk that has moved on.
	last atomic.Pointer[judgement]
}

// judgement is what came of examining actual.
type judgement struct {
	actual any
	evidence
	finding
	err error
}

func (j *judgement) isOf(actual any) bool {
	if j == nil || reflect.TypeOf(j.actual) != reflect.TypeOf(actual) {
		return false
	}
	if reflect.ValueOf(actual).Kind() == reflect.Pointer {
		return j.actual == actual
	}
	return reflect.DeepEqual(j.actual, actual)
}

// Match implements types.GomegaMatcher.
func (m *matcher) Match(actual any) (bool, error) {
	j := m.examine(actual)
	m.last.Store(j)
	return j.holds, j.err
}

// FailureMessage implements types.GomegaMatcher.
func (m *matcher) FailureMessage(actual any) string { return m.message(actual, "to") }

// NegatedFailureMessage implements types.GomegaMatcher.
func (m *matcher) NegatedFailureMessage(actual any) string { return m.message(actual, "not to") }

// MatchMayChangeInTheFuture lets Eventually stop once a run has ended. Gomega
// asks before it matches, so a run that ends in between is still judged.
func (m *matcher) MatchMayChangeInTheFuture(actual any) bool {
	e, err := m.read(actual)
	return m.misuse == nil && err == nil && (e.running || e.run == nil && e.dir != "")
}

func (m *matcher) message(actual any, to string) string {
	j := m.last.Load()
	if !j.isOf(actual) {
		j = m.examine(actual)
	}
	if j.err != nil {
		return j.err.Error()
	}
	e, f := j.evidence, j.finding
	lines := []string{fmt.Sprintf("Expected %s %s %s, but %s", e.name(), to, m.claim, f.but)}
	if len(f.details) > 0 {
		lines[0] += ":"
	}
	lines = append(lines, explain.Indent(explain.Shorten(f.details, messageLines))...)
	text := strings.Join(lines, "\n")
	if words.AllFree(e.sessions) {
		text = words.Numbered(strings.Replace(text, "participant lane-", "lane-", 1))
	}
	return strings.Join(append([]string{text}, e.location()...), "\n")
}

func (m *matcher) examine(actual any) *judgement {
	e, err := m.read(actual)
	if err == nil {
		err = m.admit(e)
	}
	var f finding
	if err == nil {
		f, err = m.judge(e)
	}
	if err != nil {
		f, err = finding{}, unjudged(strings.Join(append([]string{m.name + " cannot judge: " + err.Error()}, e.location()...), "\n"))
	}
	return &judgement{actual, e, f, err}
}

func (m *matcher) read(actual any) (evidence, error) {
	if v := reflect.ValueOf(actual); actual == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return evidence{}, errors.New("it was given nil")
	}
	switch a := actual.(type) {
	case *labs.Result:
		return ofRun(a), nil
	case labs.Result:
		return ofRun(&a), nil
	case *labs.ParticipantResult:
		return m.read(*a)
	case poller:
		return poll(a)
	case labs.ParticipantResult:
		if m.takes == takesParticipant {
			return evidence{sessions: []labs.ParticipantResult{a}}, nil
		}
	case string:
		if m.takes == takesDirectory {
			return evidence{dir: a}, nil
		}
	}
	others := [...]string{takesParticipant: " or one participant", takesDirectory: " or a bundle's directory"}
	return evidence{}, fmt.Errorf("it takes a run%s, and was given a value of type %T", others[m.takes], actual)
}

func ofRun(r *labs.Result) evidence { return evidence{run: r, sessions: r.Participants, dir: r.Dir} }

func poll(p poller) (evidence, error) {
	r, ended := p.Poll()
	if r == nil && ended {
		return evidence{}, errors.New("the run ended without a result")
	}
	var e evidence
	if r != nil {
		e = ofRun(r)
	}
	e.running = !ended
	return e, nil
}

func (m *matcher) admit(e evidence) error {
	switch {
	case m.misuse != nil:
		return m.misuse
	case e.running && (!m.early || e.run == nil):
		return e.unfinished()
	case e.run != nil && e.run.Mode == "" && e.dir == "" && len(e.sessions) == 0:
		return errors.New("the result is empty; a lab's result is filled in only once its specs run, so use it inside an It")
	case m.takes == takesDirectory && e.dir == "":
		return errors.New("it was given no bundle directory")
	case !m.dry && e.planned():
		return errors.New("a dry run starts nothing, so it proves nothing")
	}
	return nil
}

func (e evidence) planned() bool {
	if e.run != nil {
		return e.run.Mode == labs.ModeDryRun
	}
	return slices.ContainsFunc(e.sessions, func(p labs.ParticipantResult) bool {
		return p.Mode == labs.ModeDryRun || p.Status == labs.StatusPlanned
	})
}

func (e evidence) unfinished() error {
	running := slices.DeleteFunc(slices.Clone(e.sessions), ended)
	lines := explain.Indent(explain.Sessions(running, messageLines))
	return errors.New(strings.Join(append([]string{"the run has not ended"}, lines...), "\n"))
}

func ended(p labs.ParticipantResult) bool { return p.Status != labs.StatusRunning && p.Status != "" }

func (e evidence) name() string {
	switch {
	case e.run != nil:
		return explain.Run(e.run)
	case len(e.sessions) == 1 && e.sessions[0].Mode == labs.ModeReplay:
		return "the replay of participant " + explain.Line(e.sessions[0].ID)
	case len(e.sessions) == 1:
		return "participant " + explain.Line(e.sessions[0].ID)
	}
	return "the bundle"
}

func (e evidence) location() []string {
	if e.run == nil {
		return explain.Evidence(&labs.Result{Dir: e.dir})
	}
	return explain.Evidence(e.run)
}

// unjudged is the error for missing evidence.
type unjudged string

func (u unjudged) Error() string { return string(u) }

// FormattedGomegaError keeps Eventually from printing the error twice, as a Go value.
func (u unjudged) FormattedGomegaError() string { return string(u) }

// everyone makes a matcher that holds when test holds for every session, once
// all have ended. An error from test is missing evidence.
func everyone(name, claim string, test func(labs.ParticipantResult) (bool, error)) *matcher {
	return &matcher{name: name, claim: claim, takes: takesParticipant, judge: func(e evidence) (finding, error) {
		if slices.ContainsFunc(e.sessions, func(p labs.ParticipantResult) bool { return !ended(p) }) {
			return finding{}, e.unfinished()
		}
		return judgeEach(e, test)
	}}
}

// judgeEach is a mismatch as soon as one session is, whatever the others lack.
func judgeEach(e evidence, test func(labs.ParticipantResult) (bool, error)) (finding, error) {
	if len(e.sessions) == 0 {
		return finding{}, errors.New("the run has no participants")
	}
	var offenders []labs.ParticipantResult
	var missing error
	for _, p := range e.sessions {
		switch holds, err := test(p); {
		case err != nil && missing == nil:
			missing = err
		case err == nil && !holds:
			offenders = append(offenders, p)
		}
	}
	if len(offenders) > 0 {
		return finding{but: e.share(len(offenders)) + " did not", details: explain.Sessions(offenders, messageLines)}, nil
	}
	return finding{holds: true, but: e.share(len(e.sessions)) + " did", details: headlines(e.sessions)}, missing
}

// share gives a number of sessions over their denominator.
func (e evidence) share(n int) string {
	if e.run == nil {
		return "it"
	}
	return fmt.Sprintf("%d of %s", n, words.Count(len(e.sessions), "participant"))
}

func headlines(sessions []labs.ParticipantResult) []string {
	lines := make([]string, len(sessions))
	for i, p := range sessions {
		lines[i] = explain.Headline(p)
	}
	return lines
}

// known refuses a value that is none of an enum's, which could never match.
func known[T ~string](what string, value T, values ...T) error {
	if slices.Contains(values, value) {
		return nil
	}
	return fmt.Errorf("%q is not %s; use one of %v", value, what, values)
}
