package cli

import (
	"bytes"
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/bundle/frame"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/report/export"
	"github.com/humanishtest/humanish/internal/report/stats"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// storeRun adds a run of one participant. Ids given in order sort as the runs do.
func storeRun(t *testing.T, p project.Project, id string, mode labs.Mode, play func(*bundle.Session)) {
	plan := bt.Plan("buyer")
	plan.RunID, plan.Mode, plan.Lab.RedactScreenshots = id, mode, true
	bt.Write(t, p, plan, play)
}

// history is a project with a run of every kind.
func history(t *testing.T) project.Project {
	p := bt.Project(t)
	storeRun(t, p, "1-pass", labs.ModeLive, bt.Succeed)
	storeRun(t, p, "2-replay", labs.ModeReplay, func(s *bundle.Session) { bt.Browse(s); s.End(bundle.Ending{Reason: labs.GoalSatisfied}) })
	storeRun(t, p, "3-dry", labs.ModeDryRun, bt.Succeed)
	storeRun(t, p, "4-fail", labs.ModeLive, bt.GiveUp)
	bt.Put(t, p.Runs(), "broken/run.json", []byte("{"))
	return p
}

func TestRunsAndStatsNeverCountAReplay(t *testing.T) {
	humanish(t, t.TempDir(), "runs").exits(0, "There are no such runs")
	p := history(t)
	storeRun(t, p, "5-healed", labs.ModeLive, func(s *bundle.Session) {
		s.Action(bundle.Step{Action: labs.Back(), Replayed: true})
		bt.Succeed(s)
	})
	humanish(t, p.Root, "runs").exits(0, "live, healed", "replay: 1/1", "broken is left out")
	var listing struct{ Runs []stats.Run }
	humanish(t, p.Root, "runs", "--limit", "2", "--json").exits(0).decode(&listing)
	assert.Assert(t, len(listing.Runs) == 2 && listing.Runs[1].RunID == "4-fail")

	var s stats.Stats
	humanish(t, p.Root, "stats", "--json", "--since", "1d").exits(0).decode(&s)
	assert.Equal(t, s.Totals.Counts, stats.Counts{Runs: 5, Live: 3, Replay: 1, DryRun: 1, Spend: labs.USD(0.032), Reached: 1})
	assert.Equal(t, s.Totals.Participants, bundle.Tally{Total: 2, Completed: 1, Abandoned: 1})
	lab := s.Labs[0]
	assert.Assert(t, lab.Judged == 2 && *lab.PassRate == 0.5 && lab.MedianCost == labs.USD(0.012) && len(s.Unreadable) == 1, "%+v", lab)

	humanish(t, p.Root, "stats").exits(0, "Recorded goal completions: 1/2", "$0.032")
	humanish(t, p.Root, "stats", "--lab", "other").exits(0, "There are no such runs")
	humanish(t, p.Root, "stats", "--since", time.Now().AddDate(0, 0, 2).Format(time.DateOnly)).exits(0, "There are no such runs")
	humanish(t, p.Root, "stats", "--since", "01/02/2026", "--json").exits(2, "HUMANISH_STATS_INVALID_SINCE")
}

func TestWhatAnUnfinishedRunSpentIsCounted(t *testing.T) {
	p := bt.Project(t)
	w := bt.Start(t, p, bt.Plan("buyer", "browser"))
	bt.Succeed(w.Session(0))
	w.Close()
	for _, verb := range []string{"runs", "stats", "review"} {
		humanish(t, p.Root, verb).exits(0, "at least $0.008")
	}
}

func TestReviewVerb(t *testing.T) {
	p := history(t)
	humanish(t, p.Root, "review").exits(0, "0/1 recorded completions, 1 gave up", "I cannot find the cart.", "no hidden criterion", "$0.016")
	humanish(t, p.Root, "review", "--json").exits(0, `"ok": true`)
	humanish(t, p.Root, "review", "--run", "broken").exits(2, "run.json cannot be read")
	humanish(t, p.Root, "review", "--run", "absent", "--json").exits(2, verify.CodeNotFound)
	bt.Put(t, p.Runs(), "1-pass/extra.txt", nil)
	humanish(t, p.Root, "review", "--run", "1-pass").exits(0, "blocked", "extra.txt was added")
}

func TestPeerBundlesAreReviewedAndExportedUntouched(t *testing.T) {
	testenv.Thorough(t)
	t.Parallel()
	projects, err := filepath.Glob(filepath.Join(testenv.Peer(t), "bundles", "*"))
	assert.NilError(t, err)
	assert.Assert(t, len(projects) > 0)
	for _, dir := range projects {
		before := bt.Files(t, dir)
		var r runReview
		humanish(t, dir, "review", "--json").exits(0).decode(&r)
		assert.Assert(t, r.Summary != "" && len(r.Result.Participants) > 0, dir)
		out := filepath.Join(t.TempDir(), "copy")
		if exported := humanish(t, dir, "export", "--format", "bundle", "--redact-screenshots", "--out", out); r.Grade == labs.Blocked {
			exported.exits(2, "does not verify")
		} else {
			exported.exits(0)
			humanish(t, out, "verify").exits(0, "share_ready")
		}
		assert.DeepEqual(t, bt.Files(t, dir), before)
	}
}

func TestCompareVerb(t *testing.T) {
	p := history(t)
	var c stats.Comparison
	humanish(t, p.Root, "compare", "--json").exits(0).decode(&c)
	assert.Assert(t, c.Baseline.RunID == "1-pass" && c.Run.RunID == "4-fail" && *c.Run.MedianTurns == 2)
	assert.DeepEqual(t, c.Regressions, []string{"buyer reached the goal in 1/1 sessions, and now in 0/1", "task cart was completed in 1/1 sessions, and now in 0/1"})

	kept := bt.Copy(t, filepath.Join(p.Runs(), "1-pass"))
	humanish(t, p.Root, "compare", "--baseline", kept, "--fail-on-regression").exits(2, "FAIL  journeys that broke", "$0.008", "$0.016")
	humanish(t, p.Root, "compare", "4-fail", "1-pass", "--fail-on-regression").exits(0)
	humanish(t, p.Root, "compare", "2-replay").exits(0, "no fresh sample")
	humanish(t, p.Root, "compare", "latest", "--fail-on-regression").exits(2, "are both 4-fail")
	humanish(t, p.Root, "compare", "3-dry").exits(2, "is a dry run")
	humanish(t, p.Root, "compare", "broken").exits(2, "does not verify")
	humanish(t, p.Root, "compare", "--run", "1-pass").exits(2, "no earlier live run")
	humanish(t, p.Root, "compare", "1-pass", "--baseline", "1-pass").exits(1)
}

// inlinedWidths returns the width of each frame in an exported page.
func inlinedWidths(t *testing.T, file string) (widths []int) {
	page, err := os.ReadFile(file)
	assert.NilError(t, err)
	for _, match := range regexp.MustCompile(`data:image/png;base64,([A-Za-z0-9+/=]+)`).FindAllSubmatch(page, -1) {
		data, err := base64.StdEncoding.DecodeString(string(match[1]))
		assert.NilError(t, err)
		info, err := frame.Inspect(data)
		assert.NilError(t, err)
		widths = append(widths, info.Width)
	}
	return widths
}

func TestExportHTML(t *testing.T) {
	p := bt.Project(t)
	dir := bt.Write(t, p, bt.Plan("buyer"), bt.Succeed)
	bt.Put(t, dir, bundle.ObserverPage, []byte("a stale page"))
	humanish(t, p.Root, "export", "--json").exits(2, "HUMANISH_EXPORT_SHARE_SAFETY_BLOCKED", "--redact-screenshots")

	var r export.Result
	humanish(t, p.Root, "export", "--local-only", "--json").exits(0).decode(&r)
	assert.Assert(t, r.Watermarked && r.Grade == labs.LocalOnly && r.Images == 2)
	assert.DeepEqual(t, inlinedWidths(t, r.Path), []int{200, 200})
	humanish(t, p.Root, "export", "--redact-screenshots", "--json").exits(0).decode(&r)
	assert.Assert(t, !r.Watermarked && r.Grade == labs.ShareReady)
	assert.DeepEqual(t, inlinedWidths(t, r.Path), []int{96, 96})

	for code, args := range map[string][]string{
		"OUTPUT_EXISTS":   {"--out", r.Path},
		"INVALID_OPTIONS": {"--out", filepath.Join(dir, "new", "page.html")},
		"TOO_LARGE":       {"--max-bytes", "1000"},
		"RUN_NOT_FOUND":   {"--run", "absent"},
	} {
		humanish(t, p.Root, append([]string{"export", "--local-only", "--json"}, args...)...).exits(2, "HUMANISH_EXPORT_"+code)
	}
	humanish(t, p.Root, "export", "--local-only", "--out", filepath.Join(p.Runs(), "another", "page.html")).exits(2, "is among the runs")
	humanish(t, p.Root, "export", "--format", "bundle").exits(2, "needs --out")
	humanish(t, p.Root, "export", "--format", "pdf").exits(1)
	bt.Put(t, dir, "extra.txt", nil)
	humanish(t, p.Root, "export", "--local-only", "--json").exits(2, "HUMANISH_EXPORT_VERIFY_FAILED")
}

func TestExportBundle(t *testing.T) {
	p := bt.Project(t)
	w := bt.Start(t, p, bt.Plan("buyer", "browser"))
	assert.NilError(t, w.Acquired(bundle.Receipt{Provider: "docker", ID: "box"}))
	w.Released("box", nil)
	bt.Succeed(w.Session(0))
	bt.GiveUp(w.Session(1))
	dir, out := bt.Seal(t, w), filepath.Join(t.TempDir(), "new", "copy")
	bt.Put(t, dir, "analysis/a/analysis.json", []byte("{}"))
	before := bt.Files(t, dir)
	exportFrom := func(root, out string, args ...string) invocation {
		return humanish(t, root, append([]string{"export", "--format", "bundle", "--json", "--out", out}, args...)...)
	}
	exportFrom(p.Root, out).exits(2, "SHARE_SAFETY_BLOCKED")
	exportFrom(p.Root, out, "--local-only").exits(2, "INVALID_OPTIONS")
	exportFrom(p.Root, out, "--redact-screenshots").exits(0, `"grade": "share_ready"`)
	exportFrom(p.Root, out, "--redact-screenshots").exits(2, "OUTPUT_EXISTS")
	exportFrom(out, out+"2", "--redact-screenshots").exits(2, "an exported copy already")
	assert.DeepEqual(t, bt.Files(t, dir), before)

	humanish(t, out, "verify").exits(0, w.RunID(), "share_ready")
	humanish(t, out, "feedback", "draft").exits(0)
	copied := bt.Files(t, filepath.Join(out, ".humanish", "runs", w.RunID()))
	for _, name := range []string{bundle.StatusFile, bundle.ReceiptsFile, "analysis/a/analysis.json"} {
		assert.Assert(t, copied[name] == nil, name)
	}
	assert.Assert(t, len(copied[bundle.ObserverPage]) > 0)
	assert.Assert(t, bytes.Contains(copied[bundle.DerivationFile], []byte(bundle.Digest(bt.Frame(1)))))

	bt.Write(t, p, bt.Plan("buyer"), func(s *bundle.Session) {
		s.Message("data:image/png;base64," + base64.StdEncoding.EncodeToString(bt.Frame(3)))
		bt.Succeed(s)
	})
	exportFrom(p.Root, out+"3", "--redact-screenshots").exits(2, "inline image")
	_, err := os.Stat(out + "3")
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestFeedbackVerbs(t *testing.T) {
	p := history(t)
	humanish(t, p.Root, "feedback", "list").exits(0, "participant-report-buyer: I cannot find the cart.")
	humanish(t, p.Root, "feedback", "verify", "--json").exits(2, "DRAFT_NOT_FOUND")
	humanish(t, p.Root, "feedback", "draft", "--candidate", "other").exits(2, "no candidate")
	var r feedbackResult
	humanish(t, p.Root, "feedback", "draft", "--json").exits(0).decode(&r)
	assert.Assert(t, r.Draft.FailureOwner == "target-app" && r.Draft.IdempotencyKey == "humanish:4-fail:buyer:participant-report")
	humanish(t, p.Root, "feedback", "verify").exits(0)
	humanish(t, p.Root, "verify").exits(0, "share_ready")

	r.Draft.Summary = "The cart hides"
	assert.NilError(t, os.WriteFile(r.DraftPath, bundle.Indented(r.Draft), 0o644))
	humanish(t, p.Root, "feedback", "issue", "--repo", "team/shop").exits(0, "The cart hides", "title=The+cart+hides")

	assert.NilError(t, os.WriteFile(r.IssuePath, []byte("In my own words"), 0o644))
	humanish(t, p.Root, "feedback", "issue").exits(0, "In my own words", "was edited")
	humanish(t, p.Root, "feedback", "issue-url", "--repo", "team/shop").exits(0, "body=In+my+own+words")
	aside := "issue." + bundle.Digest([]byte("In my own words"))[:8] + ".md"
	humanish(t, p.Root, "feedback", "draft").exits(0, aside)
	kept, _ := os.ReadFile(filepath.Join(filepath.Dir(r.IssuePath), aside))
	assert.Equal(t, string(kept), "In my own words")

	r.Draft.Evidence[0].Path += ".gone"
	assert.NilError(t, os.WriteFile(r.DraftPath, bundle.Indented(r.Draft), 0o644))
	humanish(t, p.Root, "feedback", "verify").exits(2, "which the run does not have")
	humanish(t, p.Root, "feedback", "issue").exits(2, "which the run does not have")
	humanish(t, p.Root, "feedback", "draft").exits(0)
	humanish(t, p.Root, "feedback", "verify").exits(0)
	humanish(t, p.Root, "feedback", "issue", "--run", "2-replay").exits(0, "checkout: replay: 1/1")
	humanish(t, p.Root, "feedback", "issue-url", "--repo", "shop?x=1").exits(1, "owner/name")

	words := "```\n@everyone &labels=x " + strings.Repeat("é", 9000)
	storeRun(t, p, "5-wordy", labs.ModeLive, func(s *bundle.Session) { s.End(bundle.Ending{Reason: labs.GaveUp, Detail: words}) })
	humanish(t, p.Root, "feedback", "issue").exits(0, "````text\n"+words+"\n````\n")
	link := humanish(t, p.Root, "feedback", "issue-url", "--repo", "team/shop").exits(0, "was shortened").stdout
	address, err := url.Parse(strings.TrimSpace(link))
	assert.NilError(t, err)
	assert.Assert(t, len(link) <= 8001 && len(address.Query()) == 2 && strings.Contains(address.Query().Get("body"), "&labels=x"))

	bt.Write(t, p, bt.Plan("buyer"), bt.GiveUp)
	humanish(t, p.Root, "feedback", "draft", "--json").exits(2, "HUMANISH_FEEDBACK_SHARE_SAFETY_BLOCKED")
}

func TestPruneVerb(t *testing.T) {
	p := history(t)
	humanish(t, p.Root, "prune").exits(1, "--older-than or --keep")
	humanish(t, p.Root, "prune", "--older-than", "-3d").exits(1)
	humanish(t, p.Root, "prune", "--older-than", "30d", "--keep", "0").exits(0, "Removed 0 runs")
	humanish(t, p.Root, "prune", "--keep", "0", "--lab", "other").exits(0, "Removed 0 runs")
	humanish(t, p.Root, "prune", "--keep", "0", "--dry-run").exits(0, "Would remove 4 runs")
	humanish(t, p.Root, "prune", "--keep", "1").exits(0, "Removed 1 run, leaving 3", "1-pass", "Spared broken")

	running := bt.Start(t, p, bt.Plan("buyer"))
	leaky := bt.Start(t, p, bt.Plan("buyer"))
	assert.NilError(t, leaky.Acquired(bundle.Receipt{Provider: "docker", ID: "box"}))
	bt.Seal(t, leaky)
	humanish(t, p.Root, "prune", "--keep", "0").exits(0, "Removed 3 runs", "still running", "humanish reclaim")
	bt.Put(t, leaky.Dir(), bundle.ReclaimFile, []byte(`{"outcomes":[{"sandboxId":"box","state":"already-gone"}]}`))
	humanish(t, p.Root, "prune", "--keep", "0").exits(0, "Removed 1 run")
	assert.Assert(t, bytes.Contains(bt.Files(t, p.Runs())[bundle.LatestFile], []byte(running.RunID())))
}
