package observer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// Where a step of a healed session came from: the recording, or the model.
const (
	originReplayed = "replayed"
	originHealed   = "healed"
)

func participantOf(b *bundle.Bundle, stream *bundle.Stream, r labs.ParticipantResult, frames *frameSet) participant {
	seat := cmp.Or(stream.Seat, &bundle.Seat{})
	p := participant{
		ID: r.ID, Declared: r.Declared, Effort: r.Effort, Opening: 1, Reached: r.ReachedGoal(), Persona: cmp.Or(seat.PersonaName, r.Persona), Device: deviceOf(stream, seat),
		Outcome: outcomeOf(b, stream, r), Mode: sessionMode(r), Message: r.Message, Friction: r.Friction,
		Criteria: criteriaOf(seat, r), Facts: sessionFacts(stream, seat, r), Actions: len(r.Steps), Assignment: seat.Instruction,
	}
	p.Missed, p.CutShort = !p.Reached && p.Outcome.Tone != quiet, cutShortBy(r) != ""
	for _, o := range r.Opinions {
		p.Opinions = append(p.Opinions, words.Capital(words.Opinion(o)))
	}
	if r.Cost.Estimate.Known() {
		p.Cost = costText(r.Cost)
	}
	if trace := stream.Actor; trace != nil {
		p.DurationMS = int64(trace.DurationMs)
		if p.readTrace(trace, seat, frames); trace.Signals != nil {
			p.readSignals(trace.Signals, b.Lab != nil && b.Lab.Origin != "", frames)
		}
		if p.Opening = len(p.Steps); r.Reason == labs.StepFailed && len(r.Steps) > 0 && r.Steps[len(r.Steps)-1].Failure != "" {
			p.Opening = p.stepOfAction(len(r.Steps))
		}
		if n := len(p.actionSteps); n > 0 && r.Status == labs.StatusRunning && b.Phase == bundle.Running {
			p.Outcome.Note = "Its latest step: " + p.Steps[p.actionSteps[n-1]].Title
		}
		for _, task := range seat.Tasks {
			if i := slices.IndexFunc(r.Tasks, func(c labs.CriterionResult) bool { return c.ID == task.ID && c.Held }); i >= 0 {
				p.markMet(cmp.Or(task.Goal, task.ID), r.Tasks[i].Turn)
			}
		}
	}
	if v := stream.Viewport; p.Width == 0 && v != nil && stream.Actor != nil && stream.Actor.Redaction.Screenshots == bundle.Blurred {
		p.Width, p.Height = v.Width, v.Height
	}
	return p
}

func deviceOf(stream *bundle.Stream, seat *bundle.Seat) string {
	device := string(seat.Device)
	switch {
	case seat.Surface == bundle.SurfaceState:
		device = "app state"
	case seat.Surface == bundle.SurfaceTerminal || stream.Kind == "terminal":
		device = "terminal"
	case device == "" && stream.Viewport != nil:
		device = fmt.Sprintf("%d×%d", stream.Viewport.Width, stream.Viewport.Height)
	}
	return strings.Join(append([]string{device}, seat.Limits...), " · ")
}

// sessionMode marks a session that is not a fresh sample.
func sessionMode(r labs.ParticipantResult) string {
	replayed := func(s labs.Step) bool { return s.Replayed }
	switch {
	case r.Mode == labs.ModeReplay:
		return string(labs.ModeReplay)
	case !slices.ContainsFunc(r.Steps, replayed):
		return ""
	case slices.ContainsFunc(r.Steps, func(s labs.Step) bool { return !replayed(s) }):
		return originHealed
	}
	return string(labs.ModeReplay)
}

// outcomeOf adds what only a run in progress can tell of a session that has not ended.
func outcomeOf(b *bundle.Bundle, stream *bundle.Stream, r labs.ParticipantResult) label {
	switch {
	case r.Status == labs.StatusRunning && b.Phase != bundle.Running:
		return label{"Unfinished", bad, "The run stopped before this session ended."}
	case stream.Status == bundle.StatusQueued:
		return label{"Waiting", quiet, "This session has not begun."}
	}
	return label(words.Outcome(r))
}

const stopWhen = "Stop when "

func criteriaOf(seat *bundle.Seat, r labs.ParticipantResult) []label {
	var labels []label
	add := func(name string, c labs.CriterionResult) {
		l := label{name, bad, "never held"}
		switch {
		case !c.Observable:
			l.Tone, l.Note = quiet, "has no hidden criterion"
		case c.Held && c.Turn > 0:
			l.Tone, l.Note = good, fmt.Sprintf("held after turn %d", c.Turn)
		case c.Held:
			l.Tone, l.Note = good, "held"
		case !c.Measured:
			l.Tone, l.Note = quiet, "was not measured"
		}
		labels = append(labels, l)
	}
	if r.StopWhen != nil {
		add(stopWhen+r.StopWhen.Description, *r.StopWhen)
	}
	for _, task := range r.Tasks {
		name := task.ID
		if i := slices.IndexFunc(seat.Tasks, func(t bundle.Task) bool { return t.ID == task.ID }); i >= 0 {
			name = cmp.Or(seat.Tasks[i].Goal, name)
		}
		if task.Description != "" {
			name += " (" + task.Description + ")"
		}
		add(name, task)
	}
	return labels
}

func sessionFacts(stream *bundle.Stream, seat *bundle.Seat, r labs.ParticipantResult) []fact {
	var f facts
	trace := cmp.Or(stream.Actor, &bundle.Trace{})
	f.add("Actor", cmp.Or(seat.Actor, trace.Provider), cmp.Or(trace.IDs.Model, seat.Model))
	f.add("Ending", string(r.Status), string(r.Reason), string(r.Cause))
	if r.Turns > 0 {
		f.add("Turns", fmt.Sprint(r.Turns))
	}
	if r.Effort != nil {
		f.add("Effort", r.Effort.String())
	}
	for _, task := range seat.Tasks {
		if effort, ok := r.TaskEffort[task.ID]; ok {
			f.add("Effort for "+task.ID, effort.String())
		}
	}
	if u := trace.TokenUsage; u != nil && u.Input+u.Output > 0 {
		f.add("Tokens", fmt.Sprintf("%d in, %d out", u.Input, u.Output))
	}
	if stream.Actor != nil {
		f.add("Estimated cost", costText(r.Cost))
	}
	if v := stream.Viewport; v != nil {
		f.add("Screen", fmt.Sprintf("%d×%d at %g×", v.Width, v.Height, cmp.Or(v.Scale, 1)), cmp.Or(stream.Geometry, &bundle.Geometry{}).Browser)
	}
	f.add("Began at", cmp.Or(stream.UI, &bundle.UI{}).Route)
	f.add("Traits", trace.Persona.TraitsApplied...)
	f.add("Messages", messagesText(r.Messages))
	for _, name := range slices.Sorted(maps.Keys(seat.Tags)) {
		f.add("Tag", name+": "+seat.Tags[name])
	}
	return f
}
