package serve_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/report/serve"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/internal/testkit/tabtest"
	"github.com/humanishtest/humanish/labs"
)

// daily writes the run LAB-DAY, of January 2026, in which each session makes day clicks.
func daily(t testing.TB, p project.Project, lab string, day int, plays ...func(*bundle.Session)) string {
	t.Helper()
	plan := bt.Plan([]string{"a", "b", "c"}[:len(plays)]...)
	plan.Lab.ID, plan.Lab.Title, plan.RunID = lab, "The "+lab, fmt.Sprint(lab, "-", day)
	w := bt.Start(t, p, plan)
	for i, play := range plays {
		w.Session(i).Measuring()
		w.Session(i).Effort(labs.Effort{Actions: day, Clicks: day})
		play(w.Session(i))
	}
	dir := bt.Seal(t, w)
	editStatus(t, dir, func(s *bundle.Status) { s.StartedAt = time.Date(2026, 1, day, 12, 0, 0, 0, time.Local) })
	return dir
}

func testLibrary(t *testing.T, browser tabtest.Browser) {
	p := newProject(t)
	stuck := func(s *bundle.Session) {
		s.Signal(labs.Signal{Kind: labs.SignalDeadControl, Text: "Pay does nothing", Page: "/"})
		bt.GiveUp(s)
	}
	for day := 1; day <= 22; day++ {
		daily(t, p, "search", day, bt.Succeed)
	}
	daily(t, p, "checkout", 23, bt.Succeed, bt.Succeed)
	daily(t, p, "checkout", 24, bt.Succeed, bt.Claim)
	daily(t, p, "checkout", 25, bt.Succeed, stuck)
	cut := daily(t, p, "checkout", 26, bt.Succeed)
	assert.NilError(t, os.Truncate(filepath.Join(cut, bundle.RunFile), 900))

	tab := browser.Open(t, start(t, serve.Options{Project: p}).URL)
	list := func(selector, property string) string {
		return tab.Text(fmt.Sprintf(`all(%q).map((e) => e.%s).join("|")`, selector, property))
	}
	zone := time.Date(2026, 1, 24, 12, 0, 0, 0, time.Local).Format("MST")
	tab.Shows("25 runs of 2 labs, and 1 damaged")
	assert.Check(t, is.Equal(list("h2", "textContent"), "Damaged runs|The checkout|The search"))
	assert.Check(t, is.Contains(list(".damaged li", "textContent"), "checkout-26: run.json cannot be read"))
	assert.Check(t, is.Equal(list(".streak", "textContent"), "Failing since 24 Jan 2026, 12:00 "+zone+" (2 runs)"))
	assert.Check(t, is.DeepEqual(strings.Split(list("[aria-label=checkout] .history a", "ariaLabel"), "|"), []string{
		"23 Jan 2026, 12:00 " + zone + ": 2/2 reached the goal, 23 inputs, 0 signals",
		"24 Jan 2026, 12:00 " + zone + ": 1/2 reached the goal, 24 inputs, 0 signals",
		"25 Jan 2026, 12:00 " + zone + ": 1/2 reached the goal, 25 inputs, 1 signal",
	}))
	assert.Check(t, is.Equal(list("[aria-label=checkout] .what", "textContent"), "1/2 reached the goal · 1 signal|1/2 reached the goal|2/2 reached the goal"))
	tab.Resize(390, 844)
	assert.Check(t, is.Equal(tab.Text(`document.documentElement.scrollWidth <= innerWidth`), "true"))

	filter := func(query, show, want string) {
		t.Helper()
		tab.Text(fmt.Sprintf(`(window.stale = true, $("[name=q]").value = %q, $("[name=show]").value = %q)`, query, show))
		tab.Click("Filter")
		tab.Await(`!window.stale && document.readyState === "complete"`)
		assert.Check(t, is.Equal(list(".runs a", "title"), want), "%q %q", query, show)
	}
	filter("", "failing", "checkout-25|checkout-24")
	filter(`"><b>`, "", "")
	assert.Check(t, is.Equal(tab.Text(`$("[name=q]").value`), `"><b>`))
	filter("SEARCH-22", "", "search-22")

	tab.Click("22 runs")
	tab.Shows("Runs of search")
	tab.Click("Older")
	tab.Await(`all(".runs a").map((a) => a.title).join() === "search-2,search-1"`)
	tab.Click("All labs")
	tab.Click("Failing since")
	tab.Await(verdictOf("checkout-24", "Pass, unconfirmed"))
}

// BenchmarkLibrary3000 asks a new server for its first page: 20 labs, each with
// 150 runs of three sessions.
func BenchmarkLibrary3000(b *testing.B) {
	p := bt.Project(b)
	for i := range 3000 {
		lab, last := i%20, bt.Succeed
		if lab%2 == 0 && i > 1000 {
			last = bt.GiveUp
		}
		daily(b, p, fmt.Sprint("lab", lab), i/20+1, bt.Succeed, bt.Succeed, last)
	}
	b.Run("today's runs", func(b *testing.B) { firstPage(b, p) })
	dirs, err := bundle.List(p.Runs())
	assert.NilError(b, err)
	for _, dir := range dirs {
		editStatus(b, dir, func(s *bundle.Status) { s.Gist = nil })
	}
	b.Run("an earlier release's", func(b *testing.B) { firstPage(b, p) })
}

func firstPage(b *testing.B, p project.Project) {
	for b.Loop() {
		s, err := serve.Start(b.Context(), serve.Options{Project: p})
		assert.NilError(b, err)
		res, err := http.Get(s.URL)
		assert.NilError(b, err)
		page, err := io.ReadAll(res.Body)
		assert.NilError(b, err)
		assert.Assert(b, is.Contains(string(page), "3000 runs of 20 labs"))
		assert.NilError(b, res.Body.Close())
		assert.NilError(b, s.Close())
	}
}

func TestTheLibraryBlamesOnlyTheFirstCommitKnownToFail(t *testing.T) {
	p := newProject(t)
	var dirs []string
	for day, play := range []func(*bundle.Session){bt.Succeed, bt.GiveUp, bt.GiveUp} {
		dirs = append(dirs, daily(t, p, "checkout", day+1, play))
		editStatus(t, dirs[day], func(s *bundle.Status) { s.Gist.Commit = fmt.Sprint("c0ffee00000", day) })
	}
	s := start(t, serve.Options{Project: p})
	assert.Check(t, is.Contains(get(t, s, "/").Body, "at commit c0ffee000001 (2 runs)"))
	found := get(t, s, "/?q=c0ffee000002"+strings.Repeat("a", 28)).Body
	assert.Check(t, strings.Contains(found, "1 run of 1 lab") && strings.Contains(found, ">c0ffee000002</code>"), found)

	assert.NilError(t, os.RemoveAll(dirs[0]))
	assert.Check(t, is.Contains(get(t, s, "/").Body, ">Failing in every run that is kept (2 runs)<"))
}
