package cli

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/report/gate"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// chronicle writes one lab's history, and knows by itself whether the lab fails.
type chronicle struct {
	t   *testing.T
	p   project.Project
	lab string
	// last is the newest run that can be rerun, and missed those who still fail in it.
	last   string
	missed []string
	fails  bool
	began  time.Time
}

// plan waits for the clock to tick, since runs are ordered by the millisecond.
func (c *chronicle) plan(plan bundle.Plan) bundle.Plan {
	for time.Since(c.began) < 2*time.Millisecond {
	}
	plan.Lab.ID, plan.Origin.Spec = c.lab, "Test "+c.lab
	c.last, c.missed = "", nil
	return plan
}

func (c *chronicle) write(plan bundle.Plan, plays ...func(*bundle.Session)) string {
	defer func() { c.began = time.Now() }()
	return bt.Write(c.t, c.p, plan, plays...)
}

func (c *chronicle) journeys(missed ...string) string {
	plays := []func(*bundle.Session){bt.Succeed, bt.Succeed}
	for i := range missed {
		plays[i] = bt.GiveUp
	}
	dir := c.write(c.plan(bt.Plan("a", "b")), plays...)
	c.last, c.missed, c.fails = filepath.Base(dir), missed, len(missed) > 0
	return dir
}

func (c *chronicle) rerunOne() {
	if len(c.missed) == 0 {
		c.journeys("a", "b")
	}
	source, missed := c.last, c.missed
	plan := c.plan(bt.Plan(missed[0]))
	plan.Rerun = &bundle.Rerun{SourceRunID: source, SelectedLaneIDs: missed[:1], Previous: []bundle.PreviousLane{{LaneID: missed[0], Status: labs.StatusAbandoned}}}
	c.last, c.missed, c.fails = filepath.Base(c.write(plan, bt.Succeed)), missed[1:], len(missed) > 1
}

func (c *chronicle) explore(fails bool, coverage labs.Coverage, found ...labs.Signal) {
	c.write(c.plan(bt.ExplorerPlan()), bt.Explore(coverage, found...))
	c.fails = fails
}

// kill leaves what a writer that dies does: a fresh heartbeat, and a lock that nobody holds.
func (c *chronicle) kill() {
	w := bt.Start(c.t, c.p, c.plan(bt.Plan("a")))
	w.Close()
	assert.NilError(c.t, os.WriteFile(bundle.LockPath(w.Dir()), nil, 0o600))
	c.fails, c.began = true, time.Now()
}

func (c *chronicle) refuse() {
	plan := c.plan(bundle.Plan{})
	assert.NilError(c.t, bundle.WriteRefusal(c.p, bundle.Refusal{Lab: c.lab, Mode: labs.ModeLive, Origin: plan.Origin, Reason: "it has no key"}))
	c.fails, c.began = true, time.Now()
}

var (
	wholeApp   = labs.Coverage{Pages: []string{"/"}, Controls: 3, Tried: 3, Complete: true}
	partOfApp  = labs.Coverage{Pages: []string{"/"}, Controls: 9, Tried: 3, Limit: "500 actions", Left: 6, Met: map[string][]string{"/": {"Export"}}}
	noApp      = labs.Coverage{Failure: "the first page answers 503"}
	happenings = []func(*chronicle){
		func(c *chronicle) { c.journeys() },
		func(c *chronicle) { c.journeys("a") },
		func(c *chronicle) { c.explore(false, wholeApp) },
		func(c *chronicle) { c.explore(false, partOfApp) },
		func(c *chronicle) { c.explore(true, noApp) },
		func(c *chronicle) { c.explore(true, wholeApp, deadOn("/", "Export")) },
		func(c *chronicle) { bt.Put(c.t, c.journeys(), bundle.ReviewMarkdown, []byte("edited")); c.fails = true },
		func(c *chronicle) { humanish(c.t, c.p.Root, "prune", "--keep", "1").exits(0) },
		(*chronicle).rerunOne, (*chronicle).rerunOne, (*chronicle).kill, (*chronicle).refuse,
	}
)

func TestEveryViewSaysWhatTheGateDoes(t *testing.T) {
	testenv.Thorough(t)
	t.Parallel()
	for seed := range uint64(3) {
		p, random := bt.Project(t), rand.New(rand.NewPCG(seed, 1))
		watch, _ := serving(t, p.Root, "watch", "--no-open")
		watch = strings.TrimSuffix(watch, "/")
		both := []*chronicle{{t: t, p: p, lab: "north"}, {t: t, p: p, lab: "south"}}
		both[0].journeys()
		both[1].journeys()
		for _, i := range slices.Concat(random.Perm(len(happenings)), random.Perm(len(happenings))[:6]) {
			happenings[i](both[random.IntN(2)])
			failing, label := fetch(t, watch+"/runs/?show=failing"), fmt.Sprintf("seed %d, after happening %d", seed, i)
			var report gate.Report
			humanish(t, p.Root, "gate", "--json").decode(&report)
			assert.Assert(t, is.Len(report.Rows, 2), label)
			for j, c := range both {
				row := report.Rows[j]
				assert.Assert(t, row.Failed() == c.fails, "%s: the gate says %+v", label, row)
				assert.Assert(t, strings.Contains(failing, `aria-label="`+c.lab+`"`) == c.fails, "%s: the library says %s", label, failing)
				if !row.Refused {
					assertViewsOfRun(t, p, watch, row, label)
				}
			}
		}
	}
}

func assertViewsOfRun(t *testing.T, p project.Project, watch string, row gate.Row, label string) {
	t.Helper()
	var reviewed runReview
	humanish(t, p.Root, "review", "--json", "--run", row.RunID).exits(0).decode(&reviewed)
	assert.Equal(t, reviewed.Gate.OK, row.OK, label)

	type watched struct {
		ID      string
		Verdict struct{ Text, Tone string }
	}
	var all []watched
	assert.NilError(t, json.Unmarshal([]byte(fetch(t, watch+"/watch.json")), &all))
	i := slices.IndexFunc(all, func(w watched) bool { return w.ID == row.RunID })
	assert.Assert(t, i >= 0 && (all[i].Verdict.Tone == "bad") == row.Failed(), "%s: of %s the watch says %+v", label, row.RunID, all)
}

func TestNoViewCallsAnUnfinishedExplorerFinished(t *testing.T) {
	p := bt.Project(t)
	bt.Write(t, p, bt.ExplorerPlan(), bt.Explore(partOfApp))
	library, _ := serving(t, p.Root, "serve", "--no-open")
	const why = "budget of 500 actions ran out with 6 more to try"
	for _, output := range []string{humanish(t, p.Root, "gate").exits(0).stdout, humanish(t, p.Root, "review").exits(0).stdout, fetch(t, library)} {
		assert.Check(t, is.Contains(output, why))
		assert.Check(t, !strings.Contains(output, "finished exploring") && !strings.Contains(output, "1/1 reached"), output)
	}
	humanish(t, p.Root, "gate", "--require-complete").exits(2, why)

	bt.Write(t, p, bt.ExplorerPlan(), bt.Explore(noApp))
	humanish(t, p.Root, "gate", "--min-grade", "local_only").exits(2, "did not explore the app: the first page answers 503")
	humanish(t, p.Root, "compare").exits(2, "did not explore the app")
}
