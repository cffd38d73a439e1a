package observer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/budget"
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
		Limits: limitsOf(b, result), Endings: endingsOf(result),
		Gaps: slices.Concat(review.Gaps(b.Run, sessions), result.Warnings), Facts: runFacts(b, result), Events: eventsOf(b.Events),
		Follow: o.Served && (b.Phase != bundle.Finished || analysing(b)), Library: o.Library, Watch: o.Watch, Participants: []participant{},
	}
	if b.Scenario.Goal != data.Title {
		data.Mission = b.Scenario.Goal
	}
	for i, s := range sessions {
		data.Participants = append(data.Participants, participantOf(b, s.Stream, result.Participants[i], frames))
	}
	data.Coverage = coverageOf(result, data.Participants)
	gist := review.Gist(b.Run, sessions)
	if data.Share, data.Of = shareOf(b, gist, data.Coverage); gist.Signals != nil && *gist.Signals > 0 {
		data.Found = words.Count(*gist.Signals, "signal")
		if data.Verdict.Tone == good {
			data.Verdict = label{"Pass, with signals", warn, data.Verdict.Note + " Signals are faults of the app that change no verdict."}
		}
	}
	var findings []obstacle
	if o.Blurred && analystSawFrames(b) {
		data.Analysis = &analysisData{Summary: withheld}
	} else {
		data.Analysis, findings = analysisOf(b, data.Participants)
	}
	data.Obstacles = obstaclesOf(b, result, data.Participants, findings)
	return data
}

const withheld = "The analysis is left out of this copy: its model read the frames before they were blurred, and may repeat what they show."

// shareOf gives the one figure of a run. Explorers have no goal, so theirs is what they covered.
func shareOf(b *bundle.Bundle, g *bundle.Gist, covered []coverage) (share, of string) {
	switch {
	case b.Mode == labs.ModeDryRun:
		return fmt.Sprint(g.Sessions), "planned, none started"
	case g.Explored:
		tried, found := 0, 0
		for _, c := range covered {
			tried, found = tried+c.Tried, found+c.Controls
		}
		if of = "controls tried"; len(covered) > 1 {
			of += ", summed over " + words.Count(len(covered), "explorer")
		}
		return fmt.Sprintf("%d/%d", tried, found), of
	}
	if of = "reached the goal"; b.Phase == bundle.Running {
		of += " so far"
	}
	return fmt.Sprintf("%d/%d", g.Reached, g.Sessions), of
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
	case b.Phase == bundle.Interrupted:
		return label{"Not sealed", bad, "The run did not end, so it cannot be verified or shared."}
	case o.Grade == labs.ShareReady:
		return label{"Share ready", good, "Verified, and no secret or key was found. Nothing checks its text for personal data."}
	case o.Grade == labs.LocalOnly:
		return label{"Local only", warn, "Verified. Its screenshots are not blurred, so keep it to your team."}
	case o.Grade == labs.Blocked:
		return label{"Blocked", bad, "Do not rely on it, or share it."}
	}
	return label{"Not verified", quiet, "humanish verify grades it."}
}

// runCost is all that the run spent, its analyses included.
func runCost(b *bundle.Bundle, r *labs.Result) label {
	cost, parts := r.Cost, ""
	if analyses := review.AnalysisCost(b); analyses != nil {
		cost = budget.Total(cost, *analyses)
		parts = fmt.Sprintf("Sessions: %s. Analysis: %s. ", strings.ToLower(costText(r.Cost)), strings.ToLower(costText(*analyses)))
	}
	switch {
	case r.Mode == labs.ModeDryRun:
		return label{"$0.00", quiet, "A dry run makes no request."}
	case b.Phase == bundle.Running:
		return label{costText(labs.Cost{Estimate: cost.Estimate}), quiet, "The run is still going."}
	case analysing(b):
		return label{costText(labs.Cost{Estimate: cost.Estimate}), quiet, "The analysis has not finished, and is not counted."}
	case !cost.Estimate.Known():
		return label{"Unknown", quiet, "No usage was priced. That is not the same as free."}
	case !cost.Complete:
		return label{costText(cost), warn, parts + "The total is unknown: not every part of the run was priced."}
	case cost.RatesAsOf == "":
		return label{costText(cost), quiet, parts + "No billable request was made."}
	}
	return label{costText(cost), quiet, parts + "At the rates of " + cost.RatesAsOf + "."}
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
	add(o.LocalOnly, label{localOnly, warn, "This file holds raw screenshots, which may show anything that was on the screen. Do not publish it."})
	add(slices.ContainsFunc(b.Streams, func(s bundle.Stream) bool { return s.Actor != nil && s.Actor.Redaction.Screenshots == bundle.Blurred }),
		label{"Frames are blurred.", quiet, "Text is not: dialogs, addresses, the names of controls and what participants said may hold personal data. Read them before you share this."})
	add(b.Phase == bundle.Interrupted, label{"This run did not end.", bad, "It was killed, or is paused. What follows is its evidence so far, which is neither sealed nor verified."})
	add(b.Phase == bundle.Finished && o.Grade == labs.Blocked, label{"This evidence failed verification.", bad, strings.Join(o.Reasons, " ")})
	add(words.AppFault(r.Fault), label{"The app crashed.", bad, r.Fault})
	add(r.Fault != "" && !words.AppFault(r.Fault) && !words.RunStopped(r), label{"The harness failed.", bad, r.Fault})
	return banners
}

// funnelOf gives the review's counts, which are of the sessions that began and ended.
func funnelOf(sessions []review.Session) []task {
	var tasks []task
	for _, s := range sessions {
		if len(tasks) == 0 && s.Stream.Seat != nil {
			for _, t := range s.Stream.Seat.Tasks {
				tasks = append(tasks, task{ID: t.ID, Goal: t.Goal, Note: "Not measured."})
			}
		}
	}
	for _, count := range cmp.Or(review.Funnel(sessions), &bundle.StudyFunnel{}).Tasks {
		i := slices.IndexFunc(tasks, func(t task) bool { return t.ID == count.ID })
		if i < 0 {
			i, tasks = len(tasks), append(tasks, task{ID: count.ID})
		}
		t := &tasks[i]
		t.Completed, t.Sessions, t.Observable, t.Note = count.Completed, count.Sessions, count.Observable, ""
		if _, remark, ok := strings.Cut(words.Task(count), " ("); ok {
			t.Note = strings.TrimSuffix(remark, ")") + ". "
		}
		if !t.Observable {
			t.Note = "No hidden criterion, so not measured."
		} else if others := len(sessions) - count.Sessions; others > 0 {
			t.Note += fmt.Sprintf("Leaves out %s that did not start, or did not end.", words.Count(others, "session"))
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
	if b.Phase != bundle.Running {
		f.add("Completions", words.Capital(r.Summary))
	}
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
