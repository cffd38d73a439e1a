// Package rules finds signals in the facts of a session. Each kind of signal is
// one file, and one line of the list in this one. It knows no browser and no clock.
package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/labs"
)

// A rule looks at the latest step, and back from there.
type rule func(*Judge, *Step)

func allRules() []rule {
	return []rule{
		notSaved, lostInput, wrongEffect, wrongList, staleView, serverError, silentFailure, stuck,
		pageError, deadControl, brokenLink, brokenText, cutOff, focusProblem, unnamedControl,
	}
}

// Options configure a Judge.
type Options struct {
	// Limit is how long a page that has something under way may take to answer an action.
	Limit time.Duration
	// Answer is how long an explorer waits for the answer to a write.
	Answer time.Duration
	// Keyboard turns on focus problems.
	Keyboard bool
	// Explores is for a participant that tries an idle control again in other
	// states, waits for nothing by itself, and types only what it made up.
	Explores bool
	// Confirms is for steps that are known to have met something, so that one idle use is enough.
	Confirms bool
	// Baseline has the signals that the lab knows, or once knew.
	Baseline []labs.Signal
}

// Finding is a signal, with what it rests on.
type Finding struct {
	labs.Signal
	// ID is the same for one cause, on any page and in any session.
	ID string
	// Target and Literal say where on the page it shows, as far as that is known.
	Target  labs.Target
	Literal string
	// Requests and Stack lead to its cause.
	Requests []*facts.Request
	Stack    []facts.Call
	// From is the step with which the doing began that shows it.
	From int
	// Inferred is set if it rests on a comparison, which a coincidence could upset.
	// Times counts how often it was met, and Latest is the step of the last time.
	Inferred      bool
	Times, Latest int
	// Views are all on which its cause was met.
	Views []string
	// Early is set while the page could still have caught up by itself.
	Early bool

	// odd measures how unusual the values were that set it off.
	odd int
	// unless withdraws it in the light of later steps, and amend adds what they have shown.
	unless func() bool
	amend  func(*Finding)
}

// Judge follows one session.
type Judge struct {
	opts  Options
	steps []*Step
	// meetings has each time that a cause was met, and ids the causes in order.
	meetings map[string][]*Finding
	ids      []string
	fresh    []*Finding
	// views has those on which each cause was met.
	views map[string][]string

	forms
	// declined is the last step whose question was answered with no.
	declined *Step
	// typed has what the participant typed.
	typed []string
	// revealers has the step that last brought each control into reach.
	revealers map[string]*Step
	// unprompted has the failures and exceptions that also came with no action.
	unprompted map[string]bool
	// fixtures has the lines that pages style as errors when they are only opened.
	fixtures map[string]bool
	// endless has the requests that have outlasted a wait.
	endless map[string]bool
	// reads has the operations that are sent by POST, and only ask.
	reads map[string]bool
	// totals has the counts that have been the number of rows on all pages of their list.
	totals map[string]bool
	// searches has the fields that have narrowed a list, whatever they are called.
	searches map[string]bool
	// garbles has the manner in which each field that was reported for it garbles its text.
	garbles   map[string]string
	uses      map[string]*uses
	deadLinks []deadLink
	groups    map[string]*group
	deleted   []deletion
	// scriptless and unstyled are set if the harness refused this page a script or
	// a style sheet. What follows from that is not the app's fault.
	scriptless, unstyled bool
}

// New returns the judge of a session.
func New(opts Options) *Judge {
	return &Judge{
		opts: opts, meetings: map[string][]*Finding{}, views: map[string][]string{}, revealers: map[string]*Step{},
		fixtures: map[string]bool{}, unprompted: map[string]bool{}, endless: map[string]bool{}, reads: map[string]bool{}, uses: map[string]*uses{},
		totals: map[string]bool{}, searches: map[string]bool{}, garbles: map[string]string{}, groups: map[string]*group{},
		forms: forms{edits: map[string]edit{}, stored: map[string]bool{}, openings: map[string][]opening{}, sifting: map[string]bool{}},
	}
}

// Add takes the next record, and returns what was met in it.
func (j *Judge) Add(r *facts.Record) []*Finding {
	s := j.link(r)
	j.fresh = nil
	for _, apply := range allRules() {
		apply(j, s)
	}
	if r.Crashed { // what was saved is gone, through no fault of a form's
		j.sent = nil
		clear(j.edits)
	}
	return j.fresh
}

// Steps returns all so far.
func (j *Judge) Steps() []*Step { return j.steps }

// Last returns the latest step.
func (j *Judge) Last() *Step { return j.steps[len(j.steps)-1] }

// report notes a finding of a kind. cause tells it from others of that kind.
func (j *Judge) report(kind labs.SignalKind, cause string, s *Step, on *facts.View, format string, args ...any) *Finding {
	const mostCauses, mostMeetings = 1000, 12
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = j.private(text)
		}
	}
	f := &Finding{ID: string(kind) + " " + cause, From: s.Step, Signal: labs.Signal{
		Kind: kind, Text: fmt.Sprintf(format, args...), Page: j.private(pageOf(on)), View: j.ViewOf(on), Step: s.Step,
	}}
	j.noteView(f.ID, f.View)
	known := j.meetings[f.ID]
	if len(known) == 0 && len(j.ids) < mostCauses {
		j.ids = append(j.ids, f.ID)
	} else if len(known) == 0 || len(known) >= mostMeetings {
		return f
	}
	j.meetings[f.ID], j.fresh = append(known, f), append(j.fresh, f)
	return f
}

// met reports whether a cause has been reported, so that a page need not be worded again.
func (j *Judge) met(kind labs.SignalKind, cause string) bool {
	id := string(kind) + " " + cause
	if len(j.meetings[id]) > 0 {
		j.noteView(id, j.ViewOf(j.Last().After))
	}
	return len(j.meetings[id]) > 0
}

func (j *Judge) noteView(id, view string) {
	if !slices.Contains(j.views[id], view) {
		j.views[id] = append(j.views[id], view)
	}
}

// about names the control that a finding concerns.
func (j *Judge) about(f *Finding, v *facts.View, c *facts.Control) *Finding {
	if c == nil {
		return f
	}
	f.Control, f.Key = j.private(c.Called()), j.KeyOf(v, *c)
	f.Target = labs.Target{Role: c.Role, Name: c.Name}
	if c.Row > 0 {
		f.Target.Within = Title(v.ListOf(*c), c.Row-1)
	}
	if c.Name == "" {
		f.Target = labs.Target{CSS: c.Hint}
	}
	if c.Zone == facts.Site {
		f.View = Everywhere
	}
	return f
}

// compares gives a finding its two sides, and the step from which it was brought about.
func (j *Judge) compares(f *Finding, from *Step, expected, got string) *Finding {
	f.Inferred, f.From, f.Expected, f.Got = true, from.Step, j.private(expected), j.private(got)
	return f
}

// usesUp is for a comparison that has destroyed the data by which it could be repeated, and whose sides are too exact for a coincidence.
func (f *Finding) usesUp() { f.Inferred = false }

func (f *Finding) stands() bool { return f.unless == nil || !f.unless() }

// Findings returns each cause that was met and not withdrawn, in order.
func (j *Judge) Findings() []Finding {
	var all []Finding
	for _, id := range j.ids {
		if f, ok := j.Finding(id); ok {
			all = append(all, f)
		}
	}
	return all
}

// Finding returns the cause with that id, if it stands. For an explorer it gives
// the plainest meeting: that with the fewest steps, or the least unusual values.
func (j *Judge) Finding(id string) (Finding, bool) {
	standing := slices.DeleteFunc(slices.Clone(j.meetings[id]), func(f *Finding) bool { return !f.stands() })
	if len(standing) == 0 {
		return Finding{}, false
	}
	early := !slices.ContainsFunc(standing, func(m *Finding) bool { return !m.Early })
	latest := standing[len(standing)-1].Step
	standing = slices.CompactFunc(standing, func(a, b *Finding) bool { return a.From == b.From })
	f := *standing[0]
	for _, m := range standing {
		plainer := f.Early && !m.Early || f.Early == m.Early && m.Step-m.From < f.Step-f.From && len(m.Expected) <= len(f.Expected)+10
		if j.opts.Explores && (f.Inferred && plainer || !f.Inferred && m.odd > 0 && m.odd < f.odd) {
			f = *m
		}
	}
	if f.amend != nil {
		f.amend(&f)
	}
	f.Times, f.Latest, f.Views, f.Early = len(standing), latest, j.views[id], early
	return f, true
}
