package bundle_test

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/bundle/frame"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// sound returns a bundle that must verify.
func sound(t testing.TB, dir string) *bundle.Bundle {
	t.Helper()
	report := verify.Run(dir)
	assert.NilError(t, report.Err())
	return report.Bundle
}

func TestEveryTextIsRedacted(t *testing.T) {
	text := "LEAK " + bt.Secret + " " + url.QueryEscape(bt.Secret) + " sk-" + strings.Repeat("Zq", 12) + " /tmp/Zq/x"
	plan := bt.Plan("buyer", "skipped")
	plan.Lab.Title, plan.Lab.Mission, plan.Warnings = text, text, []string{text}
	plan.Rerun = &bundle.Rerun{SourceRunID: "earlier", SelectedLaneIDs: []string{"buyer", "skipped"}, Previous: []bundle.PreviousLane{
		{LaneID: "buyer", Status: labs.StatusFailed, Reason: text}, {LaneID: "skipped", Status: labs.StatusFailed},
	}}
	plan.Seats[0] = bundle.Seat{
		ID: "buyer", PersonaName: text, Traits: []string{text}, Instruction: text, Tags: map[string]string{text: text},
		Model: text, StopWhen: text, Tasks: []bundle.Task{{ID: "a", Goal: text, Success: text}},
	}
	w := bt.Start(t, bt.Project(t), plan)
	w.Subject(bundle.Subject{Repo: text, Description: text})
	w.Event(bundle.Info, "subject.ready", text)
	w.Warn(text + "!")
	w.Fail(errors.New(text))
	w.Desktop(text, nil)
	w.Cost(bundle.CostLine{Reason: "no_duration", Source: text})
	w.Attach("log.txt", []byte(text))
	w.Attach("log.ndjson", fmt.Appendf(nil, "{%q:[%q,true]}\n", text, text))
	w.Messages([]labs.Message{{From: text, To: []string{text}, Subject: text, Text: text, Links: []string{text}, Codes: []string{text}}})
	s := w.Session(0)
	s.Begin(bundle.Opening{URL: text, Instructions: text})
	s.Message(text)
	s.Reasoning(text)
	s.Notice(bundle.Warn, text, text)
	s.Action(bundle.Step{Action: labs.Visit(text), Failure: text})
	s.PageEvent(labs.EventConsoleError, text)
	s.Screen("turn-01", text)
	s.Geometry(bundle.Geometry{UserAgent: text, Browser: text})
	s.Event(bundle.Info, "seat.ready", text)
	s.Matched(text)
	s.End(bundle.Ending{
		Reason: labs.GoalSatisfied, Detail: text, Account: budget.Account{Model: text, Prices: []budget.Price{{Model: text}}},
		Debrief: &bundle.Debrief{Status: "completed", Reason: text, Report: &bundle.ClosingReport{Summary: text, Friction: []string{text}}},
	})
	w.Session(1).Skip(labs.CauseHarnessError, text)

	clean := func() {
		for name, data := range bt.Files(t, w.Dir()) {
			assert.Assert(t, !bytes.Contains(data, []byte("battery")) && !bytes.Contains(data, []byte("Zq")), "%s: %s", name, data)
		}
	}
	clean()
	b := sound(t, bt.Seal(t, w))
	clean()
	assert.Equal(t, b.Scenario.Goal, "LEAK [REDACTED_SECRET] [REDACTED_SECRET] [REDACTED_SECRET] [REDACTED_LOCAL_PATH]")
}

func TestWhatHumanishInsistsOn(t *testing.T) {
	plan := bt.Plan("buyer")
	plan.Mode = labs.ModeReplay
	w := bt.Start(t, bt.Project(t), plan)
	for _, provider := range []string{"bubblewrap", bundle.ProviderE2B} {
		assert.NilError(t, w.Acquired(bundle.Receipt{Provider: provider, ID: provider + "-1"}))
		w.Released(provider+"-1", nil)
	}
	bt.Browse(w.Session(0))
	w.Session(0).End(bundle.Ending{Reason: labs.GoalSatisfied, Account: budget.Account{Free: true}})
	b := sound(t, bt.Seal(t, w))

	assert.Assert(t, b.Mode == labs.ModeLive && b.RunMode() == labs.ModeReplay)
	assert.Equal(t, b.Subject.Source, "app-url")
	assert.Equal(t, len(b.ProviderResources), 1)
	assert.Assert(t, b.Cost.Total == labs.USD(0) && *b.Cost.RatesAsOf != "")
	assert.Equal(t, b.Streams[0].UI.Route, "http://127.0.0.1:3000/home/feed/x")
	record := string(bt.Files(t, b.Dir)[bundle.RunFile])
	for _, nullable := range []string{`"shortSha":null`, `"desktopMinutes":null`} {
		record = strings.ReplaceAll(record, nullable, "")
	}
	assert.Assert(t, !strings.Contains(record, "null"), record)
}

func TestARunDirectoryIsNeverReused(t *testing.T) {
	p, plan := bt.Project(t), bt.Plan("buyer")
	plan.RunID = "mine"
	dir := bt.Write(t, p, plan, bt.Succeed)
	_, err := bundle.Create(p, plan, nil)
	assert.ErrorIs(t, err, fs.ErrExist)
	sound(t, dir)

	for _, plan.RunID = range []string{"../mine", "latest", "latest.json", ".hidden"} {
		_, err = bundle.Create(p, plan, nil)
		assert.ErrorContains(t, err, "cannot be a run id")
	}
	plan.RunID, plan.Lab.ID = "", "sk-signup"
	sound(t, bt.Write(t, p, plan, bt.Succeed))
}

func TestEvidenceIsReadableAsItIsWritten(t *testing.T) {
	w := bt.Start(t, bt.Project(t), bt.Plan("done", "busy", "waiting"))
	bt.Succeed(w.Session(0))
	bt.Browse(w.Session(1))
	w.Session(1).Spent(labs.USD(0.5))
	journal := bt.Files(t, w.Dir())[bundle.JournalFile]
	bt.Put(t, w.Dir(), bundle.JournalFile, append(journal, `{"stream":1,"item":{"id":"torn`...))

	b, err := bundle.Open(w.Dir())
	assert.NilError(t, err)
	r := review.Result(b, labs.Blocked)
	assert.Equal(t, r.Summary, "running: 1/3 met a recorded completion condition, 2 unfinished")
	assert.Equal(t, r.Verdict, labs.VerdictPlanned)
	assert.Assert(t, r.Cost.Estimate == labs.USD(0.508) && !r.Cost.Complete)
	assert.DeepEqual(t, r.Participants[1].Steps, []labs.Step{{Turn: 1, Action: `click button "Add to cart"`}})
	assert.Assert(t, r.Participants[0].ReachedGoal() && !r.Participants[1].ReachedGoal() && !r.Participants[2].Skipped)

	w.Close()
	b.Status.UpdatedAt = time.Now().Add(-time.Minute)
	bt.Put(t, w.Dir(), bundle.StatusFile, bundle.Indented(b.Status))
	b, err = bundle.Open(w.Dir())
	assert.NilError(t, err)
	assert.Equal(t, b.Phase, bundle.Interrupted)
}

func TestSealEndsWhatIsOpen(t *testing.T) {
	w := bt.Start(t, bt.Project(t), bt.Plan("busy", "waiting"))
	bt.Browse(w.Session(0))
	dir := bt.Seal(t, w)
	bt.Succeed(w.Session(1))
	w.Attach("late.txt", nil)
	assert.ErrorContains(t, w.Seal(review.Complete), "closed")

	r := review.Result(sound(t, dir), labs.LocalOnly)
	assert.Equal(t, r.Summary, "0/2 recorded completions, 1 never started, 1 lost to an error")
	assert.Assert(t, !r.Cost.Complete, "what an abandoned session spent is unknown")
}

func TestAFailedWriteIsNeverForgotten(t *testing.T) {
	for name, obstruct := range map[string]func(t *testing.T, dir string){
		"a frame":   func(t *testing.T, dir string) { bt.Put(t, dir, "screenshots", nil) },
		"the trace": func(t *testing.T, dir string) { bt.Put(t, dir, "actor.json", nil) },
		"a full disk": func(t *testing.T, dir string) {
			if _, err := os.Stat("/dev/full"); err != nil {
				t.Skip("this test needs /dev/full")
			}
			assert.NilError(t, os.Symlink("/dev/full", filepath.Join(dir, bundle.ReceiptsFile)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := bt.Start(t, bt.Project(t), bt.Plan("buyer"))
			obstruct(t, w.Dir())
			_ = w.Acquired(bundle.Receipt{Provider: "docker", ID: "box"})
			w.Released("box", nil)
			bt.Succeed(w.Session(0))
			assert.ErrorContains(t, w.Seal(review.Complete), "cannot write the evidence")
			assert.ErrorContains(t, verify.Run(w.Dir()).Err(), "manifest.json is missing")
			b, err := bundle.Open(w.Dir())
			assert.NilError(t, err)
			assert.Equal(t, b.Streams[0].Actor.Counts.Actions, 1)
		})
	}
}

func TestFrames(t *testing.T) {
	for _, blurred := range []bool{false, true} {
		plan := bt.Plan("buyer")
		plan.Lab.RedactScreenshots = blurred
		b := sound(t, bt.Write(t, bt.Project(t), plan, func(s *bundle.Session) {
			s.Frame("turn-00-start", bt.Frame(0))
			s.Frame("turn-01", bt.Frame(0))
			s.Frame("turn-00-start", append(bt.Frame(1), bt.Secret...))
			s.Frame("turn-02", []byte("GIF89a"))
			s.End(bundle.Ending{Reason: labs.GaveUp})
		}))
		items, files := b.Streams[0].Actor.Items, bt.Files(t, b.Dir)
		assert.Equal(t, items[1].Frame.Path, "screenshots/turn-00-start.png", "an identical frame is stored once")
		assert.Equal(t, items[1].Frame.Width, 200)
		if !blurred {
			assert.DeepEqual(t, files[items[2].Frame.Path], bt.Frame(1))
			assert.Equal(t, items[3].Text, "The screenshot is not a PNG.")
			continue
		}
		// The stripes of the first are gone, and what is not a PNG is grey.
		for _, item := range []bundle.Item{items[0], items[3]} {
			img, err := png.Decode(bytes.NewReader(files[item.Frame.Path]))
			assert.NilError(t, err)
			assert.Equal(t, img.Bounds().Dx(), frame.BlurWidth)
			for x := range frame.BlurWidth {
				r, _, _, _ := img.At(x, 20).RGBA()
				assert.Assert(t, r>>8 > 110 && r>>8 < 145, "pixel %d is %d", x, r>>8)
			}
		}
	}
}

func TestPageEventsBelongToTheirStep(t *testing.T) {
	b := sound(t, bt.Write(t, bt.Project(t), bt.Plan("buyer"), func(s *bundle.Session) {
		s.PageEvent(labs.EventConsoleError, "on load")
		s.Acting()
		s.PageEvent(labs.EventServerError, "during")
		s.Action(bundle.Step{Action: labs.Visit("javascript:void(0)")})
		for range 600 {
			s.PageEvent(labs.EventException, "after")
		}
		s.End(bundle.Ending{Reason: labs.GoalSatisfied})
	}))
	events := review.Result(b, labs.ShareReady).Participants[0].Events
	assert.DeepEqual(t, []int{events[0].Step, events[1].Step, events[2].Step, len(events)}, []int{0, 1, 1, 501})
	assert.Equal(t, events[500].Text, "Page events after the first 500 were not recorded.")
	assert.Equal(t, b.Streams[0].Actor.AffordanceUse.ShortcutTotal, 1)
}

func TestRunsAndSessionsAtOnce(t *testing.T) {
	p := bt.Project(t)
	plan := bt.Plan("a", "b", "c", "d")
	plan.Lab.RedactScreenshots = true
	var runs sync.WaitGroup
	for range 4 {
		w := bt.Start(t, p, plan)
		runs.Go(func() {
			var sessions sync.WaitGroup
			for i := range plan.Seats {
				sessions.Go(func() { bt.Succeed(w.Session(i)) })
				sessions.Go(func() { w.Session(i).PageEvent(labs.EventConsoleError, "noise") })
			}
			sessions.Wait()
			assert.Check(t, w.Seal(review.Complete))
		})
	}
	runs.Wait()
	dirs, err := bundle.List(p.Runs())
	assert.NilError(t, err)
	assert.Equal(t, len(dirs), 4)
	for _, dir := range dirs {
		assert.Equal(t, sound(t, dir).Review.Participants.Completed, 4)
	}
}

func TestResolve(t *testing.T) {
	p := bt.Project(t)
	_, err := bundle.Resolve(p.Runs(), "")
	assert.ErrorIs(t, err, bundle.ErrNotFound)
	first, second := bt.Write(t, p, bt.Plan("a"), bt.Succeed), bt.Write(t, p, bt.Plan("a"), bt.Succeed)
	resolves := func(want string) {
		t.Helper()
		got, err := bundle.Resolve(p.Runs(), bundle.Latest)
		assert.NilError(t, err)
		assert.Equal(t, got, want)
	}
	resolves(second)
	assert.NilError(t, os.RemoveAll(second))
	resolves(first)

	assert.NilError(t, os.Symlink(first, filepath.Join(p.Runs(), "link")))
	for _, id := range []string{"link", "..", "../runs/" + filepath.Base(first)} {
		_, err = bundle.Resolve(p.Runs(), id)
		assert.ErrorIs(t, err, bundle.ErrNotFound)
	}
	assert.NilError(t, os.Symlink("screenshots", filepath.Join(first, "linked")))
	_, err = bundle.ReadFile(first, "linked/turn-01.png")
	assert.ErrorContains(t, err, "linked is not a directory")
}

func TestGitStateIsCountsOnly(t *testing.T) {
	git, p := testenv.Program(t, "git"), bt.Project(t)
	run := func(args ...string) {
		out, err := exec.Command(git, append([]string{"-C", p.Root, "-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false"}, args...)...).CombinedOutput()
		assert.NilError(t, err, "%s", out)
	}
	state := func() bundle.Git { return sound(t, bt.Write(t, p, bt.Plan("a"), bt.Succeed)).Source.Git }
	run("init")
	assert.Equal(t, state().Head.RefState, "unborn")
	bt.Put(t, p.Root, "tracked", []byte("1"))
	run("add", ".")
	run("commit", "-m", "first")
	clean := state()
	assert.Assert(t, clean.Status == "clean" && clean.Head.RefState == "attached" && len(*clean.Head.ShortSHA) == 12)

	bt.Put(t, p.Root, "tracked", []byte("22"))
	bt.Put(t, p.Root, "untracked", nil)
	dirty := state()
	assert.Equal(t, fmt.Sprint(dirty.Status, dirty.Changes), "dirty{0 1 1 2}")
}

func TestASecretCannotChangeAnOutcome(t *testing.T) {
	r := redact.New()
	for _, word := range []string{"passed", "matched", "complete", "buyer", "cart", "live", "goal"} {
		r.Add("WORD", word)
	}
	w, err := bundle.Create(bt.Project(t), bt.Plan("buyer", "watcher"), r)
	assert.NilError(t, err)
	bt.Succeed(w.Session(0))
	w.Session(1).DwellComplete(true)
	w.Session(1).End(bundle.Ending{Reason: labs.GoalSatisfied})
	result := review.Result(sound(t, bt.Seal(t, w)), labs.LocalOnly)
	assert.Equal(t, result.Summary, "2/2 met a recorded completion condition, 1 of them missed a hidden criterion")
	assert.Assert(t, result.Participants[0].ID == "buyer" && result.Participants[0].ReachedGoal())
}
