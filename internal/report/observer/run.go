package observer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/labs"
)

// describe turns a bundle into what the page shows.
func describe(b *bundle.Bundle, o Options, frames *frameSet) runData {
	result := review.Result(b, o.Grade)
	sessions := review.Sessions(b.Run)
	data := runData{
		Headline: Headline{
			Title: cmp.Or(b.Scenario.Title, result.LabID), Mode: modeOf(b.Run), Verdict: label(words.Verdict(result, b.Phase, b.SharedWorld)),
			Summary: words.Capital(review.Summary(b.Run, sessions)), Grade: gradeOf(b, o), Cost: runCost(b, result),
		},
		Schema: dataSchema, RunID: b.RunID, LabID: result.LabID,
		CreatedAt: b.CreatedAt.Format(time.RFC3339), DurationMS: result.Duration.Milliseconds(),
		Banners: bannersOf(b, o, result), Funnel: funnelOf(sessions), World: worldOf(b.SharedWorld),
		Gaps: slices.Concat(review.Gaps(b.Run, sessions), result.Warnings), Facts: runFacts(b, result), Events: eventsOf(b.Events),
		Follow: o.Served && b.Phase == bundle.Running, Library: o.Library, Participants: []participant{},
	}
	if b.Scenario.Goal != data.Title {
		data.Mission = b.Scenario.Goal
	}
	for i, s := range sessions {
		data.Participants = append(data.Participants, participantOf(b, s.Stream, result.Participants[i], frames))
	}
	data.Analysis = analysisOf(b, data.Participants)
	return data
}

func modeOf(r *bundle.Run) string {
	switch {
	case r.Healed:
		return originHealed
	case r.RunMode() == labs.ModeLive:
		return "live run"
	}
	return words.Of(r.RunMode())
}

func gradeOf(b *bundle.Bundle, o Options) label {
	switch {
	case b.Phase == bundle.Running:
		return label{"Not sealed", quiet, "It is graded when the run ends."}
	case o.Grade == labs.ShareReady:
		return label{"Share ready", good, "Verified, and the scan found nothing sensitive."}
	case o.Grade == labs.LocalOnly:
		return label{"Local only", warn, "Verified, but no scan can read its raw screenshots."}
	case o.Grade == labs.Blocked:
		return label{"Blocked", bad, "Do not rely on it, or share it."}
	}
	return label{"Not verified", quiet, "humanish verify grades it."}
}

func runCost(b *bundle.Bundle, r *labs.Result) label {
	switch cost := r.Cost; {
	case r.Mode == labs.ModeDryRun:
		return label{"Nothing", quiet, "A dry run makes no request."}
	case b.Phase == bundle.Running:
		return label{costText(labs.Cost{Estimate: cost.Estimate}), quiet, "The run is still going."}
	case !cost.Estimate.Known():
		return label{"Unknown", quiet, "No usage was priced. That is not the same as free."}
	case !cost.Complete:
		return label{costText(cost), warn, "The total is unknown: not every part of the run was priced."}
	case cost.RatesAsOf == "":
		return label{costText(cost), quiet, "No billable request was made."}
	default:
		return label{costText(cost), quiet, "At the rates of " + cost.RatesAsOf + "."}
	}
}

// costText gives cents from a dollar up. A lower bound is never rounded up.
func costText(c labs.Cost) string {
	const cent, dollar = 10_000, 1_000_000
	if !c.Estimate.Known() {
		return "Unknown"
	}
	prefix, half := "At least ", int64(0)
	if c.Complete {
		prefix, half = "", cent/2
	}
	if micros := c.Estimate.Micros(); micros >= dollar {
		c.Estimate = labs.USD(float64((micros+half)/cent) / 100)
	}
	return prefix + c.Estimate.String()
}

func bannersOf(b *bundle.Bundle, o Options, r *labs.Result) []label {
	var banners []label
	add := func(applies bool, l label) {
		if applies {
			banners = append(banners, l)
		}
	}
	add(o.LocalOnly, label{"Local only.", warn, "This file holds raw screenshots, which may show anything that was on the screen. Do not publish it."})
	add(b.Phase == bundle.Interrupted, label{"This run did not end.", bad, "What follows is its evidence so far, which is neither sealed nor verified."})
	add(b.Phase == bundle.Finished && o.Grade == labs.Blocked, label{"This evidence failed verification.", bad, strings.Join(o.Reasons, " ")})
	add(r.Fault != "", label{"The harness failed.", bad, r.Fault})
	return banners
}

// funnelOf counts over every session, also those that never began.
func funnelOf(sessions []review.Session) []task {
	var tasks []task
	for _, s := range sessions {
		if len(tasks) == 0 && s.Stream.Seat != nil {
			for _, t := range s.Stream.Seat.Tasks {
				tasks = append(tasks, task{ID: t.ID, Goal: t.Goal, Observable: t.Success != ""})
			}
		}
	}
	funnel := review.Funnel(sessions)
	for _, count := range cmp.Or(funnel, &bundle.StudyFunnel{}).Tasks {
		i := slices.IndexFunc(tasks, func(t task) bool { return t.ID == count.ID })
		if i < 0 {
			i, tasks = len(tasks), append(tasks, task{ID: count.ID, Observable: count.Observable})
		}
		tasks[i].Completed = count.Completed
		if unmeasured := count.Unmeasured + len(sessions) - count.Sessions; unmeasured > 0 {
			tasks[i].Note = fmt.Sprintf("Not measured for %d.", unmeasured)
		}
	}
	for i := range tasks {
		tasks[i].Sessions = len(sessions)
		if !tasks[i].Observable {
			tasks[i].Note = "No hidden criterion, so not measured."
		} else if funnel == nil {
			tasks[i].Observable, tasks[i].Note = false, "Not measured."
		}
	}
	return tasks
}

// facts collects the rows of a table, and leaves out the empty ones.
type facts []fact

func (f *facts) add(name string, parts ...string) {
	if parts = slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }); len(parts) > 0 {
		*f = append(*f, fact{name, strings.Join(parts, ", ")})
	}
}

func runFacts(b *bundle.Bundle, r *labs.Result) []fact {
	var f facts
	f.add("Run", b.RunID)
	f.add("Lab", r.LabID, cmp.Or(b.Lab, &bundle.Lab{}).Path)
	if s := b.Subject; s != nil {
		f.add("Subject", cmp.Or(s.Description, s.Source), s.Repo)
		f.add("Commit", s.Commit)
		f.add("Archive", s.ArchiveSHA256)
		f.add("State", words.Of(s.State.Provenance))
	}
	if b.Rerun != nil {
		f.add("Rerun of", b.Rerun.SourceRunID)
	}
	f.add("Messages", messagesText(r.Messages))
	for _, resource := range r.Resources {
		state := "not confirmed released"
		if resource.Released {
			state = "released"
		} else if resource.Kept {
			state = "kept"
		}
		f.add("Sandbox", resource.Provider+" "+resource.ID, state)
	}
	f.add("Written by", cmp.Or(b.Producer, "humanish"))
	return f
}

func messagesText(m *labs.MessageCounts) string {
	if m == nil {
		return ""
	}
	return fmt.Sprintf("%d e-mail, %d SMS", m.Email, m.SMS)
}

func eventsOf(events []bundle.Event) []label {
	tones := map[bundle.Level]words.Tone{bundle.Warn: warn, bundle.Error: bad}
	var labels []label
	for _, e := range events {
		labels = append(labels, label{e.Message, cmp.Or(tones[e.Level], quiet), e.At.UTC().Format("15:04:05 UTC")})
	}
	return labels
}
