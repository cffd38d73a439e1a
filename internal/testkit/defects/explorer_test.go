package defects_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
	"github.com/humanishtest/humanish/matchers"
)

func TestMain(m *testing.M) {
	code := m.Run()
	_ = engine.Shutdown(context.Background())
	os.Exit(code)
}

// onPage returns an explorer's lab for one page, and the number of requests to /wipe.
func onPage(page string) (labs.Lab, *atomic.Int32) {
	var wipes atomic.Int32
	return labs.Lab{ID: "page", Actor: labs.Explorer{}, Subject: labs.Handler(func() http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/wipe" {
				wipes.Add(1)
			}
			fmt.Fprint(w, `<!DOCTYPE html><meta charset=utf-8>`+page)
		})
	})}, &wipes
}

func runBriskly(t *testing.T, lab labs.Lab) *labs.Result {
	t.Helper()
	testenv.Browser(t)
	run, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Bounds: loop.Bounds{Late: 100 * time.Millisecond}})
	assert.NilError(t, err)
	return run
}

func TestASignalComesWithStepsAndCanBeAccepted(t *testing.T) {
	lab, _ := onPage(`<form onsubmit="list.innerHTML = '<li>A task <button>Edit</button>'; return false"><input aria-label=Task><button>Add</button></form><ul id=list></ul>`)
	lab.AcceptedSignals = []labs.SignalPattern{{Kind: labs.SignalDeadControl, Part: "Edit"}, {Part: "Add"}}
	run := runBriskly(t, lab)

	i := slices.IndexFunc(run.Signals, lab.AcceptedSignals[0].Matches)
	assert.Assert(t, i >= 0, run.Signals)
	assert.Check(t, run.Signals[i].Confirmed && run.Signals[i].Accepted)
	steps := run.Signals[i].Reproduce
	assert.Assert(t, cmp.Len(steps, 3))
	assert.DeepEqual(t, steps[:2], []string{`labs.Fill(labs.Role("textbox", "Task"), "Maple garden")`, `labs.Click(labs.Button("Add"))`})
	assert.Equal(t, steps[2], `labs.Click(labs.Button("Edit"))`)
	none, err := matchers.HaveNoSignals().Match(run)
	assert.Check(t, none && err == nil, err)
}

func TestTheExplorerLeavesAloneWhatItMustAvoid(t *testing.T) {
	lab, wipes := onPage(`<button onclick="fetch('/wipe')">Erase everything</button><a href=/wipe>Start anew</a>
		<form action=/wipe><input aria-label=Reason><button>Erase the account</button></form><button onclick="this.after('Hello')">Greet</button>`)
	lab.Actor = labs.Explorer{Avoid: []string{"erase", "/wipe"}}
	coverage := runBriskly(t, lab).Participants[0].Coverage
	assert.Equal(t, wipes.Load(), int32(0))
	assert.Equal(t, coverage.Tried, 1)
	assert.Equal(t, strings.Count(strings.Join(coverage.Untried, "\n"), "the lab avoids it"), 3)
}

func TestAChoiceIsTriedAfterItsNeighbours(t *testing.T) {
	lab, _ := onPage(`<p><button onclick="list.className = ''">Sort by name</button><button onclick="list.className = 'price'">Sort by price</button><button>Sort by age</button></p>
		<ul id=list><li>Apples<li>Beans<li>Corn</ul><a href=#list>The list</a> <a href=#terms>Terms</a>`)
	var dead []string
	for _, s := range runBriskly(t, lab).Signals {
		dead = append(dead, s.Control)
	}
	assert.DeepEqual(t, dead, []string{`button "Sort by age"`, `link "Terms"`})
}

func TestAFormIsSentThoughItsSurroundingsChangeAsItIsFilled(t *testing.T) {
	lab, wipes := onPage(`<ul><li><form onsubmit="fetch('/wipe'); this.after('Thanks'); return false"><b id=hint>Nothing yet</b>
		<input aria-label=Task oninput="hint.textContent = 'Good choice'"><button>Add</button></form></li><li><b>Other list</b> <button disabled>Add</button></ul>`)
	lab.Actor = labs.Explorer{MaxActions: 3}
	runBriskly(t, lab)
	assert.Equal(t, wipes.Load(), int32(1))
}

// texts returns the sentences of the signals that an explorer meets on a page.
func texts(t *testing.T, page string) string {
	t.Helper()
	lab, _ := onPage(page)
	var all []string
	for _, s := range runBriskly(t, lab).Signals {
		all = append(all, s.Text)
	}
	return strings.Join(all, "\n")
}

func TestAListIsEmptiedThoughItsButtonsHaveNoTellingName(t *testing.T) {
	got := texts(t, `<ul onclick="event.target.closest('li').remove(); share.textContent = 'Share: ' + 0 / this.children.length + '%'">
		<li>Apples <button>Pois</button><li>Beans <button>Pois</button><li>Corn <button>Pois</button><li>Dates <button>Pois</button>
		<li>Eggs <button>Pois</button><li>Figs <button>Pois</button></ul><p id=share></p>`)
	assert.Equal(t, got, `the page shows "NaN" in "Share: NaN%"`)
}

func TestAStepIsLeftBackwardsBeforeItIsFinished(t *testing.T) {
	got := texts(t, `<form id=one onsubmit="one.hidden = true; two.hidden = false; return false"><input aria-label=Name><button>Next</button></form>
		<p id=two hidden><button onclick="document.body.innerHTML = 'Welcome'">Finish</button><button onclick="one.hidden = false; two.hidden = true; one.reset()">Back</button></p>`)
	assert.Check(t, cmp.Contains(got, `button "Back" leads back to a form without`))
}

func TestAViewIsSeenAgainAfterAnEntry(t *testing.T) {
	got := texts(t, `<nav><button onclick="show('<p>Latest: ' + (window.latest ?? 'none'))">Summary</button>
		<button onclick="show(editor.innerHTML)">Editor</button></nav><main></main><script>const show = (html) => { document.querySelector('main').innerHTML = html }</script>
		<template id=editor><button onclick="latest = {}; this.after('Noted.')">Add</button></template>`)
	assert.Check(t, cmp.Contains(got, "[object Object]"))
}

func TestAFormIsSentWithoutWhatIsOptional(t *testing.T) {
	got := texts(t, `<form onsubmit="due.textContent = 'Due: ' + new Date(this.day.value).getDate(); return false">
		<input aria-label=Task><input type=date name=day aria-label=Day><button>Add</button></form><p id=due></p>`)
	assert.Check(t, cmp.Contains(got, "Due: NaN"))
}

func TestADialogIsSentFromEachOpener(t *testing.T) {
	got := texts(t, `<button onclick="seats = 1; editor.showModal()">Edit</button> <p><button onclick="seats = undefined; editor.showModal()">Add</button></p><p id=out></p>
		<dialog id=editor><form method=dialog onsubmit="out.textContent = 'Seats: ' + seats"><input type=email aria-label=Mail required><button>Save</button></form></dialog>`)
	assert.Check(t, cmp.Contains(got, "Seats: undefined"))
}

func TestViewsAreSeenBeforeAnythingIsEntered(t *testing.T) {
	got := texts(t, `<form onsubmit="count = 1; this.after('Noted.'); return false"><input type=number aria-label=Amount required><button>Add</button></form>
		<nav><a href=#/mean onclick="mean.textContent = 'Mean: ' + count / count">Mean</a></nav><p id=mean></p><script>let count = 0</script>`)
	assert.Check(t, cmp.Contains(got, "Mean: NaN"))
}

func TestADelayedSearchIsWaitedFor(t *testing.T) {
	lab, _ := onPage(`<input type=search aria-label=Search oninput="clearTimeout(window.timer); timer = setTimeout((q) => hits.textContent = q.length > 5 ? 'Nothing for {{ query }}' : 'All', 200, value)"><p id=hits></p>`)
	testenv.Browser(t)
	run, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir()})
	assert.NilError(t, err)
	assert.Check(t, slices.ContainsFunc(run.Signals, labs.SignalPattern{Part: "{{ query }}"}.Matches), run.Signals)
}

func TestControlsThatEachEntryMakesDoNotKeepTheExplorerBusy(t *testing.T) {
	lab, _ := onPage(`<form onsubmit="tags.innerHTML = '<button onclick=this.remove()></button>'; tags.firstChild.textContent = this.tag.value; return false">
		<input name=tag aria-label=Tag required><button>Add</button></form><p id=tags></p>`)
	lab.Actor = labs.Explorer{MaxActions: 50}
	assert.Check(t, runBriskly(t, lab).Participants[0].Coverage.Complete)
}

func TestAnExplorerStopsAtItsBudget(t *testing.T) {
	lab, _ := onPage(`<form onsubmit="this.after('Thanks'); return false"><input aria-label=Task><button>Add</button></form>`)
	lab.Actor = labs.Explorer{MaxActions: 3}
	p := runBriskly(t, lab).Participants[0]
	assert.Check(t, cmp.Len(p.Steps, 3))
	assert.Check(t, !p.Coverage.Complete)
}

func TestABlankPageProvesNothing(t *testing.T) {
	lab, _ := onPage(`<div id=root>Loading…</div>`)
	run := runBriskly(t, lab)
	assert.Check(t, !run.Participants[0].ReachedGoal())
	_, err := matchers.HaveNoSignals().Match(run)
	assert.ErrorContains(t, err, "blank page")
}

func TestAnExplorerIsRefusedOffLoopback(t *testing.T) {
	lab := labs.Lab{ID: "far", Actor: labs.Explorer{}, Subject: labs.URL("https://example.test"), AllowPublicTargets: true}
	assert.ErrorContains(t, lab.Validate(), "presses Delete")
}

// BenchmarkExplorer includes the confirming of each signal.
func BenchmarkExplorer(b *testing.B) {
	testenv.Browser(b)
	for _, app := range []defects.App{defects.Library(), defects.Todo(), defects.Transit()} {
		for _, twin := range []string{"planted", "clean"} {
			b.Run(app.Name+"/"+twin, func(b *testing.B) {
				for b.Loop() {
					run, err := engine.Run(b.Context(), app.Lab(twin == "clean"), engine.Options{Dir: b.TempDir()})
					assert.NilError(b, err)
					assert.Assert(b, run.Participants[0].Coverage.Complete)
				}
			})
		}
	}
}
