package observer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor/prompt"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// What an obstacle rests on, the firmest first.
const (
	measured = "Measured"
	opinion  = "Model's opinion"
	reported = "Participant's word"
)

// obstacles gathers what got in participants' way, each thing once.
type obstacles struct {
	list     []obstacle
	index    map[string]int
	meetings int
}

// add notes that a session met o at a step, unless it had already.
func (all *obstacles) add(o obstacle, p *participant, step int) {
	key := strings.Join([]string{o.Basis, o.Kind, o.Title, o.Detail}, "\n")
	if o.Basis != measured { // what was measured is told apart as the review does
		key = strings.ToLower(strings.TrimRight(key, ".!”\n "))
	}
	i, known := all.index[key]
	if !known {
		i, all.list = len(all.list), append(all.list, o)
		all.index[key] = i
	}
	if met := &all.list[i].Met; len(*met) == 0 || (*met)[len(*met)-1].ID != p.ID {
		*met = append(*met, moment{p.ID, step})
		all.meetings++
	}
}

// obstaclesOf ranks all that was measured, reported and found by how many sessions met it.
func obstaclesOf(b *bundle.Bundle, r *labs.Result, participants []participant, findings []obstacle) []obstacle {
	all := obstacles{index: map[string]int{}}
	missed := map[string]bool{}
	for i, result := range r.Participants {
		p := &participants[i]
		if missed[p.ID] = p.Missed; len(p.Steps) == 0 {
			continue
		}
		before := all.meetings
		all.addSignals(p, result)
		all.addFailures(p, result)
		all.addErrors(p, result)
		all.addReports(p, result, &b.Streams[i])
		if p.Missed && all.meetings == before {
			all.addEnding(p, result)
		}
	}
	list := append(all.list, findings...)
	for i := range list {
		for _, m := range list[i].Met {
			if missed[m.ID] {
				list[i].Missed++
			}
		}
	}
	firmness := func(o obstacle) int { return slices.Index([]string{measured, opinion, reported}, o.Basis) }
	slices.SortStableFunc(list, func(a, b obstacle) int {
		if a.Accepted != b.Accepted {
			return map[bool]int{true: 1, false: -1}[a.Accepted]
		}
		return cmp.Or(len(b.Met)-len(a.Met), b.Missed-a.Missed, firmness(a)-firmness(b), a.lesser-b.lesser)
	})
	return list
}

// lesser puts last, among signals that were met equally often, those that cost no work and stop few.
var lesser = map[labs.SignalKind]int{labs.SignalBrokenLink: 1, labs.SignalCutOff: 2, labs.SignalUnnamedControl: 2, labs.SignalBrokenText: 3}

func (all *obstacles) addSignals(p *participant, r labs.ParticipantResult) {
	for _, s := range r.Signals {
		o := obstacle{Basis: measured, Kind: words.Of(s.Kind), lesser: lesser[s.Kind], Title: words.Capital(s.Text), Detail: "On the page " + s.Page, Accepted: s.Accepted}
		if o.Reproduce = s.Reproduce; len(s.Reproduce) > 0 {
			o.Confirmation = signals.Confirmation(s)
		}
		at := p.stepOfAction(s.Step)
		switch s.Kind {
		case labs.SignalBrokenText, labs.SignalCutOff, labs.SignalUnnamedControl, labs.SignalLostInput:
			if s.Step > 0 { // it shows on the frame after the action
				at = min(at+1, len(p.Steps))
			}
		}
		p.Steps[at-1].Notes = append(p.Steps[at-1].Notes, note{Kind: noteSignal, Title: words.Capital(o.Kind), Text: s.Text})
		all.add(o, p, at)
	}
}

var reference = regexp.MustCompile(` ?\[e\d+\]`)

// addFailures adds the steps that the app refused. An explorer's are its guesses,
// and an older bundle, which does not say whose fault one was, counts only if it ended a script.
func (all *obstacles) addFailures(p *participant, r labs.ParticipantResult) {
	for i, s := range r.Steps {
		fatal := r.Reason == labs.StepFailed && i == len(r.Steps)-1
		if s.Failure == "" || r.Coverage != nil || s.Blame != labs.BlameApp && (s.Blame != "" || !fatal) {
			continue
		}
		at := p.stepOfAction(i + 1)
		why, _, _ := strings.Cut(reference.ReplaceAllString(s.Failure, ""), "\n")
		why, _, _ = strings.Cut(why, "; the nearest are")
		o := obstacle{Basis: measured, Kind: "failed step", Title: words.Capital(why)}
		if !strings.Contains(why, `"`) { // it names no control
			o.Title = words.Capital(reference.ReplaceAllString(p.Steps[at-1].Title, "")) + ": " + why
		}
		all.add(o, p, at)
	}
	if r.Completed() && !r.ReachedGoal() {
		o := obstacle{Basis: measured, Kind: "false finish", Title: "They finished, but the check of their goal never passed"}
		for _, c := range p.Criteria {
			if c.Tone == bad && o.Detail == "" {
				o.Detail = "The check: " + strings.TrimPrefix(c.Text, stopWhen)
			}
		}
		all.add(o, p, p.Opening)
	}
}

// addEnding is for a session that missed its goal and met nothing else, unless the harness or its model failed.
func (all *obstacles) addEnding(p *participant, r labs.ParticipantResult) {
	if r.Status != labs.StatusFailed && r.Status != labs.StatusRunning {
		title := p.Outcome.Text + ", and did not reach the goal"
		all.add(obstacle{Basis: measured, Kind: "ending", Title: title, Detail: words.Capital(words.Of(r.Cause))}, p, p.Opening)
	}
}

// addErrors adds the app's crashes, unless a signal tells of one already.
func (all *obstacles) addErrors(p *participant, r labs.ParticipantResult) {
	told := map[string]bool{}
	for _, e := range r.Events {
		told[e.Text] = told[e.Text] || slices.ContainsFunc(r.Signals, func(s labs.Signal) bool {
			return s.Step == e.Step && (s.Kind == labs.SignalPageError || s.Kind == labs.SignalSilentFailure || s.Kind == labs.SignalBrokenLink)
		})
		if !told[e.Text] && (e.Kind == labs.EventServerError || e.Kind == labs.EventException) {
			text, _, _ := strings.Cut(ownOrigin.ReplaceAllString(e.Text, ""), "\n")
			all.add(obstacle{Basis: measured, Kind: words.Of(e.Kind), Title: text}, p, p.stepOfAction(e.Step))
		}
	}
}

// ownOrigin differs between sessions, since each has a world of its own.
var ownOrigin = regexp.MustCompile(`https?://(127\.0\.0\.1|localhost):\d+`)

func (all *obstacles) addReports(p *participant, r labs.ParticipantResult, stream *bundle.Stream) {
	o := obstacle{Basis: reported, Kind: "friction"}
	if stream.Actor.IDs.Model != "" && r.Mode != labs.ModeReplay {
		o.Basis, o.Kind = opinion, "reported by the participant"
	}
	reports := r.Friction
	if len(reports) == 0 && r.Message != "" && r.Outcome == labs.OutcomeNotReached {
		reports = []string{r.Message}
	}
	for _, text := range reports {
		if text = withoutOutcome(text); text != "" {
			o.Title = "“" + text + "”"
			all.add(o, p, p.Opening)
		}
	}
}

// withoutOutcome drops the line with which a model is told to begin its last message.
func withoutOutcome(text string) string {
	for _, line := range []string{prompt.Reached, prompt.NotReached, prompt.Blocked} {
		text = strings.TrimPrefix(strings.TrimSpace(text), line)
	}
	return strings.TrimSpace(text)
}

// limitsOf says what the list of obstacles cannot hold, so that a short one is not taken for good news.
func limitsOf(b *bundle.Bundle, r *labs.Result) string {
	var parts []string
	switch {
	case r.Mode == labs.ModeDryRun:
		return "A dry run starts nobody."
	case b.Phase != bundle.Finished:
		parts = append(parts, "This is what has been recorded so far.")
	case !slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool { return p.SignalsMeasured }):
		parts = append(parts, "Signals were not measured in this run.")
	}
	ours, lost := 0, 0
	for _, p := range r.Participants {
		if words.Stopped(p) {
			continue // its last step was only cut short
		}
		if p.Reason == labs.HarnessError || p.Reason == labs.ActorError {
			lost++
		}
		for _, s := range p.Steps {
			if s.Blame == labs.BlameHarness {
				ours++
			}
		}
	}
	if ours > 0 {
		parts = append(parts, fmt.Sprintf("Left out: %s that the harness itself could not take.", words.Count(ours, "step")))
	}
	if lost > 0 {
		parts = append(parts, fmt.Sprintf("An error of the harness or the actor, and not the app, ended %s.", words.Count(lost, "session")))
	}
	return strings.Join(parts, " ")
}

// coverageOf returns what each explorer covered.
func coverageOf(r *labs.Result) (all []coverage) {
	for _, p := range r.Participants {
		if c := p.Coverage; c != nil {
			all = append(all, coverage{ID: p.ID, Summary: words.Capital(signals.Covered(*c)) + ".", Coverage: *c})
		}
	}
	return all
}
