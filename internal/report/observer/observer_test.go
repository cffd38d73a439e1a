package observer

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// outline gives each step on a line: what it shows, and the kinds of its notes.
func outline(p participant) []string {
	var lines []string
	for _, s := range p.Steps {
		line := fmt.Sprintf("%s|frame %d|screen %d", s.Title, s.Frame, s.Screen)
		for _, n := range s.Notes {
			line += "|" + string(n.Kind)
		}
		lines = append(lines, strings.TrimSuffix(line+"|"+s.Origin, "|"))
	}
	return lines
}

func TestThePageIsSmallAndPassesTheScan(t *testing.T) {
	page := html(nil)
	assert.Check(t, len(page) < 100_000, "%d bytes", len(page))
	assert.Check(t, is.Len(redact.Scan(page), 0))
	assert.Check(t, !bytes.Contains(page, []byte("innerHTML")))
}

func TestAStudy(t *testing.T) {
	data := shown(t, study(t, false), Options{Grade: labs.LocalOnly})

	assert.Equal(t, data.Verdict, label{"Fail", bad, "2 of 3 did not reach the goal."})
	assert.Equal(t, data.Grade.Text+", "+data.Cost.Text, "Local only, $0.00")
	assert.DeepEqual(t, data.Funnel, []task{
		{ID: "cart", Goal: "Fill the cart", Completed: 1, Sessions: 2, Observable: true, Note: "Leaves out 1 session that did not start, or did not end."},
		{ID: "opinion", Goal: "Say what you think", Sessions: 2, Note: "No hidden criterion, so not measured."},
	})
	var outcomes []string
	for _, p := range data.Participants {
		outcomes = append(outcomes, p.Outcome.Text)
	}
	assert.DeepEqual(t, outcomes, []string{"Goal confirmed", "False finish", "Never started"})

	assert.DeepEqual(t, data.Participants[0].Steps[0].Notes, []note{{Kind: noteMet, Title: "Fill the cart"}})
	fooled := data.Participants[1]
	assert.Equal(t, fooled.Errors, 2)
	assert.DeepEqual(t, outline(fooled), []string{
		`click button "Next 1"|frame 5|screen 0|error`,
		`click button "Place order"|frame 6|screen 0|said|error`,
		`End: false finish|frame 6|screen 0|said|notice`,
	})
	assert.Equal(t, data.Frames[4], "../screenshots/fooled/turn-00-start.png")
}

func TestAPassIsNeverShownPlainlyWhenItIsInDoubt(t *testing.T) {
	list := seats("fooled")
	list[0].StopWhen = "the order is stored"
	w := begin(t, bundle.Plan{Seats: list})
	w.Session(0).Message("Done.")
	w.Session(0).End(finished)
	b := seal(t, w)

	assert.Equal(t, shown(t, b, Options{Grade: labs.ShareReady}).Verdict.Text, "Pass, unconfirmed")
	blocked := shown(t, b, Options{Grade: labs.Blocked, Reasons: []string{"A digest differs."}})
	assert.Equal(t, blocked.Verdict.Text, "Unverified")
	assert.DeepEqual(t, blocked.Banners, []label{{"This evidence failed verification.", bad, "A digest differs."}})

	b.Streams[0].Answer, b.Streams[0].Actor.DeclaredOutcome = nil, labs.OutcomeBlocked // humanish records this as a pass
	assert.Equal(t, shown(t, b, Options{Grade: labs.ShareReady}).Verdict.Text, "Pass, contradicted")
}

func TestReplayedAndHealedStepsAreMarked(t *testing.T) {
	record := func(mode labs.Mode) runData {
		w := begin(t, bundle.Plan{Mode: mode, Seats: seats("a")})
		w.Session(0).Action(bundle.Step{Action: labs.Back(), Replayed: true})
		w.Session(0).Action(bundle.Step{Action: labs.Press("Enter")})
		w.Session(0).End(finished)
		return shown(t, seal(t, w), Options{})
	}
	replay, healed := record(labs.ModeReplay), record(labs.ModeLive)
	assert.Equal(t, replay.Mode+" "+replay.Participants[0].Mode, "replay replay")
	assert.Equal(t, healed.Mode+" "+healed.Participants[0].Mode, "healed healed")
	assert.DeepEqual(t, outline(healed.Participants[0])[:2], []string{"back|frame 0|screen 0|replayed", "keypress Enter|frame 0|screen 0|healed"})
}

func TestEveryScreenOfATerminalIsShown(t *testing.T) {
	w := begin(t, bundle.Plan{Seats: seats("a")})
	s := w.Session(0)
	s.Screen("turn-00-start", "$")
	s.Action(bundle.Step{Action: labs.Type("ls")})
	s.Screen("turn-01", "$ ls")
	s.Screen("dwell-01", "$ ls\nfile")
	s.End(bundle.Ending{Reason: labs.GaveUp})
	p := shown(t, seal(t, w), Options{}).Participants[0]
	assert.DeepEqual(t, outline(p), []string{
		"type [2 chars]|frame 0|screen 1", "Watching (turn-01)|frame 0|screen 2", "End: gave up|frame 0|screen 3|notice",
	})
	assert.Equal(t, p.Screens[2], "$ ls\nfile")
}

func TestAStepNeverShowsAnotherStepsFrame(t *testing.T) {
	w := begin(t, bundle.Plan{Seats: seats("a")})
	s := w.Session(0)
	for turn, failure := range []string{"", "it is covered", "", ""} { // as under labs.FramesLastAndFailed
		s.Turn(turn + 1)
		s.Action(click("Pay", failure))
		if turn%2 == 1 {
			s.Frame(fmt.Sprint("turn-0", turn+1), capture(t, turn))
		}
	}
	s.End(finished)
	var frames []int
	for _, step := range shown(t, seal(t, w), Options{}).Participants[0].Steps {
		frames = append(frames, step.Frame)
	}
	assert.DeepEqual(t, frames, []int{0, 1, 1, 0, 2})
}

func TestAModelsStepIsToldByItsControlAndRow(t *testing.T) {
	w := begin(t, bundle.Plan{Seats: seats("a")})
	s := w.Session(0)
	s.Action(bundle.Step{
		Action: labs.Action{Kind: labs.ActionClick, Target: labs.Target{Ref: "e3"}, Label: `button "Remove"`},
		Mark:   &bundle.Marking{Control: labs.Button("Remove").In("Blue mug")}, Failure: `button "Remove" [e3] is covered`, Blame: labs.BlameApp,
	})
	s.Message("DID NOT REACH THE GOAL. A banner is in the way.")
	s.End(bundle.Ending{Reason: labs.GaveUp, Outcome: labs.OutcomeNotReached})
	data := shown(t, seal(t, w), Options{})
	step := data.Participants[0].Steps[0]
	assert.DeepEqual(t, []string{step.Title, step.Failure, data.Obstacles[0].Title, data.Obstacles[1].Title},
		[]string{`click button "Remove" in "Blue mug"`, `button "Remove" is covered`, `Button "Remove" is covered`, "“A banner is in the way.”"})
}

func TestNoFailureGoesUnexplained(t *testing.T) {
	w := begin(t, bundle.Plan{Seats: seats("slow", "slower", "lost", "capped", "quitter", "late")})
	slow := bundle.Ending{Reason: labs.TimedOut, Cause: labs.CauseTimeLimit, Detail: "the model had not answered for 30s"}
	for i, end := range []bundle.Ending{
		slow, slow, {Reason: labs.ActorError, Detail: "HTTP 500"},
		{Reason: labs.BudgetReached, Cause: labs.CauseStudySpendLimit, Detail: "it crossed its cap of $1.00"}, {Reason: labs.GaveUp},
	} {
		w.Session(i).Action(click("Next", ""))
		w.Session(i).Signal(labs.Signal{Kind: labs.SignalBrokenText, Text: "it shows NaN", Page: "/"})
		w.Session(i).End(end)
	}
	w.Session(5).Skip(labs.CauseStudySpendLimit, "")
	data := shown(t, seal(t, w), Options{})
	assert.DeepEqual(t, data.Endings, []label{
		{"The time limit ended 2 sessions.", warn, "slow: the model had not answered for 30s"},
		{"An error of the harness or the actor ended 1 session.", warn, "lost: HTTP 500"},
		{"The lab's spending cap ended 2 sessions.", warn, "capped: it crossed its cap of $1.00"},
	})
	assert.DeepEqual(t, titles(data.Obstacles), []string{"Gave up, and did not reach the goal", "It shows NaN"})
	assert.Equal(t, data.Obstacles[1].Missed, 1)
}

func TestACrashIsListedOnce(t *testing.T) {
	w := begin(t, bundle.Plan{Seats: seats("a")})
	s := w.Session(0)
	s.Signal(labs.Signal{Kind: labs.SignalBrokenText, Text: "it shows NaN", Page: "/"})
	for range 2 {
		s.Action(click("Send", ""))
		s.PageEvent(labs.EventServerError, "POST /send: 500")
		s.Signal(labs.Signal{Kind: labs.SignalSilentFailure, Text: "Send fails", Page: "/"})
	}
	s.End(finished)
	data := shown(t, seal(t, w), Options{})
	assert.Assert(t, is.Len(data.Obstacles, 2))
	assert.Equal(t, data.Verdict.Text+": "+data.Obstacles[0].Title, "Pass, with signals: Send fails")
}

func TestARunInProgressIsFollowedOnlyWhenServed(t *testing.T) {
	w := begin(t, bundle.Plan{Seats: seats("a", "b")})
	clickThrough(t, w.Session(0), 1)
	w.Session(0).Spent(labs.USD(0.25))
	b := open(t, w.Dir())
	data := shown(t, b, Options{Grade: labs.Blocked, Served: true})
	assert.Check(t, data.Follow && !shown(t, b, Options{}).Follow)
	assert.Check(t, is.Len(data.Banners, 0))
	assert.DeepEqual(t,
		[]string{data.Verdict.Text, data.Cost.Text, data.Participants[0].Outcome.Text, data.Participants[1].Outcome.Text},
		[]string{"Running", "At least $0.25", "Running", "Waiting"})
}

func TestCostsAreNeverOverstatedOrTakenForZero(t *testing.T) {
	for want, cost := range map[string]labs.Cost{
		"Unknown":        {},
		"$0.008":         {Estimate: labs.USD(0.008), Complete: true},
		"$7.21":          {Estimate: labs.USD(7.209), Complete: true},
		"At least $7.20": {Estimate: labs.USD(7.209)},
	} {
		assert.Check(t, is.Equal(costText(cost), want))
	}
}

func TestSharedWorldTimeline(t *testing.T) {
	w := begin(t, bundle.Plan{Shared: bundle.Sequential, Seats: seats("author", "reviewer")})
	w.Checkpoint("empty")
	w.Session(0).Message("Published.")
	w.Session(0).End(finished)
	w.Checkpoint("one post")
	w.Session(1).Skip(labs.CauseUsageUnreported, "")
	assert.DeepEqual(t, shown(t, seal(t, w), Options{}).World.Turns, []worldTurn{
		{Checkpoint: "baseline"}, {Role: "author"}, {Checkpoint: "state changed", Changed: true},
		{Role: "reviewer", Skipped: "skipped: usage unreported"},
	})
}

func TestFramesAreAskedForOnceAndOnlyInsideTheBundle(t *testing.T) {
	b := study(t, false)
	for i, name := range []string{"../../outside.png", "/outside.png", "run.json", "screenshots/fooled/turn-01.png"} {
		items := b.Streams[0].Actor.Items
		if items[2*i].Frame.Path = name; i < 3 {
			items[2*i+1].Mark.Frame = name
		}
	}
	var asked []string
	data := shown(t, b, Options{LocalOnly: true, Frame: func(name string) (string, error) {
		asked = append(asked, name)
		return "data:" + name, nil
	}})
	assert.DeepEqual(t, asked, []string{"screenshots/fooled/turn-01.png", "screenshots/fooled/turn-00-start.png"})
	assert.Equal(t, data.Frames[0], "data:"+asked[0])
	assert.Equal(t, data.Banners[0].Text, "Local only.")

	_, err := Render(b, Options{Frame: func(string) (string, error) { return "", errors.ErrUnsupported }})
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}

func TestWriteFollowsNoLink(t *testing.T) {
	b, elsewhere := study(t, false), t.TempDir()
	if err := os.Symlink(elsewhere, filepath.Join(b.Dir, "observer")); err != nil {
		t.Skip("this system makes no links:", err)
	}
	assert.ErrorContains(t, Write(b, Options{}), "cannot write the Observer")
	entries, err := os.ReadDir(elsewhere)
	assert.NilError(t, err)
	assert.Check(t, is.Len(entries, 0))
}

func BenchmarkWrite2000Turns(b *testing.B) {
	w := begin(b, bundle.Plan{Seats: seats("a")})
	for n := range 2000 {
		w.Session(0).Turn(n + 1)
		w.Session(0).Message("Sending a message.")
		w.Session(0).Action(bundle.Step{Action: labs.Type("hello")})
	}
	w.Session(0).End(finished)
	run := seal(b, w)
	b.ReportAllocs()
	for b.Loop() {
		assert.NilError(b, Write(run, Options{Grade: labs.ShareReady}))
	}
}
