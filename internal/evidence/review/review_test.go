package review_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

// stream returns a session that ended for a reason, after some items.
func stream(reason labs.CompletionReason, items ...bundle.Item) bundle.Stream {
	for i := range items {
		items[i].ID, items[i].Lifecycle = "item", "completed"
	}
	status := bundle.StatusOf(reason)
	return bundle.Stream{Status: status, Actor: &bundle.Trace{
		Protocol: bundle.ProtocolLoop, Lane: bundle.LaneLoop, Status: status, CompletionReason: reason, Items: items,
	}}
}

func said(text string) bundle.Item {
	return bundle.Item{Kind: bundle.KindMessage, Title: "message", Text: text}
}

func notice(status, title string) bundle.Item {
	return bundle.Item{Kind: bundle.KindNotice, Status: status, Title: title}
}

func reported() bundle.Stream { return stream(labs.GoalSatisfied, said("Done.")) }

func matched() bundle.Stream {
	return stream(labs.GoalSatisfied, notice("matched", "stopWhen matched: a"))
}

func run(streams ...bundle.Stream) *bundle.Run {
	return &bundle.Run{Mode: labs.ModeLive, Streams: streams}
}

func TestCompletionSource(t *testing.T) {
	edited := func(edit func(*bundle.Trace)) bundle.Stream {
		s := reported()
		edit(s.Actor)
		return s
	}
	for name, c := range map[string]struct {
		stream bundle.Stream
		want   labs.CompletionSource
	}{
		"its own word":           {reported(), labs.ParticipantReported},
		"StopWhen":               {matched(), labs.ConditionMatched},
		"a dwell that stops":     {stream(labs.GoalSatisfied, notice("matched", "dwell window complete")), labs.ConditionMatched},
		"a dwell that goes on":   {stream(labs.GoalSatisfied, notice("ok", "dwell window complete")), labs.ParticipantReported},
		"a message as a notice":  {edited(func(t *bundle.Trace) { t.Items[0].Title, t.Items[0].Status = "stopWhen matched: a", "matched" }), labs.ParticipantReported},
		"no items":               {stream(labs.GoalSatisfied), labs.SourceUnavailable},
		"a malformed item":       {edited(func(t *bundle.Trace) { t.Items[0].Lifecycle = "" }), labs.SourceUnavailable},
		"another protocol":       {edited(func(t *bundle.Trace) { t.Protocol = "other" }), labs.SourceUnavailable},
		"only the stream passed": {edited(func(t *bundle.Trace) { t.Status = labs.StatusFailed }), labs.SourceUnavailable},
		"another kind of actor":  {edited(func(t *bundle.Trace) { t.Protocol, t.Lane = "scripted-steps", "scripted-browser" }), ""},
		"no completion":          {stream(labs.GaveUp, said("No.")), ""},
	} {
		assert.Equal(t, review.Sessions(run(c.stream))[0].Source, c.want, name)
	}
}

func TestVerdictAndSummary(t *testing.T) {
	sequential := func(r *bundle.Run) *bundle.Run {
		r.SharedWorld = &bundle.SharedWorld{Mode: bundle.ModeSequential}
		return r
	}
	faulted, replay := run(matched()), run(matched())
	faulted.HarnessError, replay.Replay = "cleanup failed", true
	for _, c := range []struct {
		run     *bundle.Run
		verdict labs.Verdict
		summary string
	}{
		{run(reported()), labs.VerdictPass, "1/1 reported reaching the goal"},
		{run(matched(), matched()), labs.VerdictPass, "2/2 met a recorded completion condition"},
		{run(matched(), reported()), labs.VerdictPass, "2/2 recorded completions (1 participant-reported, 1 condition-matched)"},
		{replay, labs.VerdictPass, "replay: 1/1 met a recorded completion condition"},
		{faulted, labs.VerdictFail, "1/1 met a recorded completion condition"},
		{run(stream(labs.GoalSatisfied)), labs.VerdictFail, "0/1 recorded completions, 1 showed nothing"},
		{run(stream(labs.BudgetReached)), labs.VerdictFail, "0/1 recorded completions, 1 ran out"},
		{run(stream(labs.StepFailed)), labs.VerdictFail, "0/1 recorded completions, 1 failed a step"},
		{run(stream(labs.BlockedApproval)), labs.VerdictBlocked, "0/1 recorded completions, 1 blocked"},
		{run(stream(labs.BlockedApproval), reported()), labs.VerdictFail, "1/2 reported reaching the goal, 1 blocked"},
		{run(stream(labs.TimedOut), stream(labs.ActorError)), labs.VerdictTimedOut, "0/2 recorded completions, 1 ran out, 1 lost to an error"},
		{sequential(run(stream(labs.TimedOut), stream(labs.ActorError))), labs.VerdictFail, "0/2 recorded completions, 1 ran out, 1 lost to an error"},
		{sequential(run(stream(labs.TimedOut), stream(labs.GaveUp))), labs.VerdictTimedOut, "0/2 recorded completions, 1 gave up, 1 ran out"},
	} {
		got := review.Of(c.run, review.Sessions(c.run))
		assert.Equal(t, got.Summary, c.summary)
		assert.Equal(t, got.Verdict, c.verdict, c.summary)
	}
}

func TestLastMessages(t *testing.T) {
	const blocked, friction, smooth = "blocked", "friction", "smooth"
	for message, want := range map[string]string{
		"I could not complete the task; I am blocked by the login form.": blocked,
		"I couldn’t pay successfully.":                                   blocked,
		"The page shows a 500 error and nothing happens.":                blocked,
		"Please provide the password so that I can go on.":               blocked,
		"Should I place the order?":                                      blocked,
		"I managed to sign in, but I was unable to find the cart.":       blocked,
		"Saving failed, and a retry never worked.":                       blocked,
		"At first I couldn't find the cart, but then it worked.":         friction,
		"I got an error. After a reload I ordered successfully.":         friction,
		"Done, though the delivery options were confusing.":              friction,
		"I ordered the mug with no errors or problems.":                  smooth,
		"I was not blocked at all, and nothing failed.":                  smooth,
		"I didn't run into any errors. I can't find any issues.":         smooth,
		`Ordered. The footer says "we cannot ship to the moon".`:         smooth,
		"Ordered.\n> Unable to load the advert":                          smooth,
		"Ran 3 checks, 0 failed.":                                        smooth,
		"The app accepted the greeting.":                                 smooth,
	} {
		s := review.Sessions(run(stream(labs.GoalSatisfied, said(message))))[0]
		got := smooth
		if s.Status == labs.StatusBlocked {
			got = blocked
		} else if len(s.Friction) > 0 {
			got = friction
		}
		assert.Check(t, got == want, "%q reads as %s", message, got)
	}
}

func TestWhatOutranksTheLastMessage(t *testing.T) {
	status := func(outcome labs.Outcome, items ...bundle.Item) labs.Status {
		s := stream(labs.GoalSatisfied, items...)
		s.Actor.DeclaredOutcome = outcome
		return review.Sessions(run(s))[0].Status
	}
	assert.Equal(t, status(labs.OutcomeReached, said("I am stuck.")), labs.StatusPassed)
	assert.Equal(t, status("", said("I am stuck."), notice("matched", "stopWhen matched: a")), labs.StatusPassed)
	assert.Equal(t, status(labs.OutcomeBlocked, said("All good.")), labs.StatusBlocked)
}

func TestResultAndMarkdown(t *testing.T) {
	plan := bt.Plan("buyer", "browser", "boaster", "late")
	plan.RunID, plan.Warnings = "sample", []string{"scenario.inline is not used"}
	dir := bt.Write(t, bt.Project(t), plan, bt.Succeed, bt.GiveUp, func(s *bundle.Session) {
		bt.Browse(s)
		s.PageEvent(labs.EventServerError, "POST /orders answered 500")
		s.Message("Done | <img src=x> [see](http://example.test)\n# Thanks")
		s.End(bundle.Ending{Reason: labs.GoalSatisfied, Account: bt.Paid(1)})
	}, func(s *bundle.Session) { s.Skip(labs.CauseStudySpendLimit, "the lab's cap was crossed") })
	golden.Assert(t, string(bt.Files(t, dir)[bundle.ReviewMarkdown]), "review.golden")

	b, err := bundle.Open(dir)
	assert.NilError(t, err)
	r := review.Result(b, labs.LocalOnly)
	buyer, boaster, late := r.Participants[0], r.Participants[2], r.Participants[3]
	assert.Assert(t, buyer.ReachedGoal() && buyer.Source == labs.ConditionMatched)
	assert.Equal(t, buyer.Tasks[0], labs.CriterionResult{ID: "cart", Description: `URL includes "/cart"`, Observable: true, Measured: true, Held: true, Turn: 1})
	assert.Assert(t, boaster.Completed() && !boaster.ReachedGoal() && !boaster.Tasks[0].Measured)
	assert.Assert(t, late.Skipped && !late.StopWhen.Held && len(late.Tasks) == 2 && late.Cost.Complete)
	assert.Equal(t, r.Cost, labs.Cost{Estimate: labs.USD(0.032), Complete: true, RatesAsOf: "2026-08-18"})
	assert.Assert(t, len(b.Candidates) == 1 && strings.HasSuffix(b.Candidates[0].IdempotencyKey, ":browser:participant-report"))
}
