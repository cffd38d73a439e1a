package observer

import (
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
	list  []obstacle
	index map[string]int
	// meetings counts those that could explain a missed goal.
	meetings int
}

// add notes that a session met o, unless it had already.
func (all *obstacles) add(o obstacle, at moment) {
	key := strings.Join([]string{o.Basis, o.Kind, o.Title, o.Detail}, "\n")
	if o.Basis != measured { // what was measured is told apart as the review does
		key = strings.ToLower(strings.TrimRight(key, ".!”\n "))
	}
	i, known := all.index[key]
	if o.signal.Kind != "" {
		i = slices.IndexFunc(all.list, func(other obstacle) bool { return signals.Same(other.signal, o.signal) })
		known = i >= 0
	}
	if !known {
		i, all.list = len(all.list), append(all.list, o)
		all.index[key] = i
	}
	all.list[i].Accepted = all.list[i].Accepted && o.Accepted
	if met := &all.list[i].Met; len(*met) == 0 || (*met)[len(*met)-1].ID != at.ID {
		*met = append(*met, at)
		if o.signal.Kind == "" || o.ofAction {
			all.meetings++
		}
	}
}

// obstaclesOf lists all that was measured, reported and found.
func obstaclesOf(b *bundle.Bundle, r *labs.Result, participants []participant, findings []obstacle) []obstacle {
	all := obstacles{index: map[string]int{}}
	missed := map[string]bool{}
	for i, result := range r.Participants {
		p := &participants[i]
		if missed[p.ID] = p.Missed && !p.CutShort && result.Coverage == nil; len(p.Steps) == 0 {
			continue
		}
		before := all.meetings
		all.addSignals(p)
		all.addFailures(p, result)
		all.addErrors(p, result)
		all.addReports(p, result, &b.Streams[i])
		if missed[p.ID] && all.meetings == before {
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
	return arrange(list)
}

func (all *obstacles) addSignals(p *participant) {
	ofThePage := []labs.SignalKind{labs.SignalBrokenText, labs.SignalCutOff, labs.SignalUnnamedControl}
	for i, s := range p.Signals {
		all.add(obstacle{
			Basis: measured, Kind: s.Kind, Title: s.Title, Accepted: s.measured.Accepted,
			signal: s.measured, quote: s.measured.String(), ofAction: !slices.Contains(ofThePage, s.measured.Kind),
		}, moment{p.ID, s.Step, i + 1})
	}
}

func (p *participant) at(step int) moment { return moment{ID: p.ID, Step: step} }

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
		o := obstacle{Basis: measured, Kind: "failed step", Title: words.Capital(why), ofAction: true}
		if !strings.Contains(why, `"`) { // it names no control
			o.Title = words.Capital(reference.ReplaceAllString(p.Steps[at-1].Title, "")) + ": " + why
		}
		all.add(o, p.at(at))
	}
	if r.Completed() && !r.ReachedGoal() {
		o := obstacle{Basis: measured, Kind: "false finish", Title: "They finished, but the check of their goal never passed"}
		for _, c := range p.Criteria {
			if c.Tone == bad && o.Detail == "" {
				o.Detail = "The check: " + strings.TrimPrefix(c.Text, stopWhen)
			}
		}
		all.add(o, p.at(p.Opening))
	}
}

// addEnding is for a session that missed its goal by itself, and met nothing else.
func (all *obstacles) addEnding(p *participant, r labs.ParticipantResult) {
	if r.Status != labs.StatusFailed && r.Status != labs.StatusRunning {
		title := p.Outcome.Text + ", and did not reach the goal"
		all.add(obstacle{Basis: measured, Kind: "ending", Title: title, Detail: words.Capital(r.Detail)}, p.at(p.Opening))
	}
}

// addErrors adds the app's crashes, unless a signal tells of one already.
func (all *obstacles) addErrors(p *participant, r labs.ParticipantResult) {
	crashes := []labs.SignalKind{labs.SignalServerError, labs.SignalPageError, labs.SignalSilentFailure, labs.SignalBrokenLink}
	told := map[string]bool{}
	for _, e := range r.Events {
		told[e.Text] = told[e.Text] || slices.ContainsFunc(r.Signals, func(s labs.Signal) bool {
			return s.Step == e.Step && slices.Contains(crashes, s.Kind)
		})
		if !told[e.Text] && (e.Kind == labs.EventServerError || e.Kind == labs.EventException) {
			text, _, _ := strings.Cut(ownOrigin.ReplaceAllString(e.Text, ""), "\n")
			all.add(obstacle{Basis: measured, Kind: words.Of(e.Kind), Title: text, quote: e.Text, ofAction: true}, p.at(p.stepOfAction(e.Step)))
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
			o.Title, o.quote = "“"+text+"”", text
			all.add(o, p.at(p.Opening))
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
	ours := 0
	for _, p := range r.Participants {
		if words.Stopped(p) {
			continue // its last step was only cut short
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
	return strings.Join(parts, " ")
}
