package explorer_test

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
	run, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Bounds: loop.Bounds{Late: 300 * time.Millisecond}})
	assert.NilError(t, err)
	return run
}

func TestASignalComesWithStepsAndCanBeAccepted(t *testing.T) {
	lab, _ := onPage(`<form onsubmit="list.innerHTML = '<li>A task <button>Edit</button>'; return false"><input aria-label=Task><button>Add</button></form><ul id=list></ul>`)
	lab.AcceptedSignals = []labs.SignalPattern{{Kind: labs.SignalDeadControl, Part: "Edit"}}
	run := runBriskly(t, lab)

	i := slices.IndexFunc(run.Signals, lab.AcceptedSignals[0].Matches)
	assert.Assert(t, i >= 0, run.Signals)
	assert.Check(t, run.Signals[i].Confirmed && run.Signals[i].Accepted)
	steps := run.Signals[i].Reproduce
	assert.Assert(t, cmp.Len(steps, 3))
	assert.DeepEqual(t, steps[:2], []string{`labs.Fill(labs.Field("Task"), "Quince kettle")`, `labs.Click(labs.Button("Add"))`})
	assert.Equal(t, steps[2], `labs.Click(labs.Button("Edit").In("A task"))`)
	none, err := matchers.HaveNoSignals().Match(run)
	assert.Check(t, none && err == nil, err)
}

func TestAChoiceIsTriedAfterItsNeighbours(t *testing.T) {
	lab, _ := onPage(`<p><button onclick="list.className = ''">Sort by name</button><button onclick="list.className = 'price'">Sort by price</button><button>Sort by age</button></p>
		<ul id=list><li>Apples<li>Beans<li>Corn</ul><a href=#list>The list</a> <a href=#terms>Terms</a>`)
	var dead []string
	for _, s := range runBriskly(t, lab).Signals {
		dead = append(dead, s.Control)
	}
	assert.DeepEqual(t, slices.Sorted(slices.Values(dead)), []string{`button "Sort by age"`, `link "Terms"`})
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
	return textsOf(runBriskly(t, lab))
}

func TestAListIsEmptiedThoughItsButtonsHaveNoTellingName(t *testing.T) {
	got := texts(t, `<ul onclick="event.target.closest('li').remove(); share.textContent = 'Share: ' + 0 / this.children.length + '%'">
		<li>Apples <button>Pois</button><li>Beans <button>Pois</button><li>Corn <button>Pois</button><li>Dates <button>Pois</button>
		<li>Eggs <button>Pois</button><li>Figs <button>Pois</button></ul><p id=share></p>`)
	assert.Equal(t, got, `the page shows "NaN" in "Share: NaN%"`)
}

func TestAListIsEmptiedThoughItsLastRowIsNoList(t *testing.T) {
	row := func(name string) string {
		return `<div class=line><b>` + name + `</b> <i>2 kg</i> <button onclick="parentNode.remove(); if (lines.children.length == 1) lines.firstChild.className = 'line only'">Remove</button></div>`
	}
	lab, _ := onPage(`<div id=lines>` + row("Apples") + row("Beans") + row("Corn") + `</div>`)
	assert.Check(t, runBriskly(t, lab).Participants[0].Coverage.Complete)
}

func TestADeletionInLocalStorageIsLoadedAgain(t *testing.T) {
	got := texts(t, `<ul id=list></ul><script>const kept = () => JSON.parse(localStorage.items ??= '["Water plants", "Post parcels", "Sweep floors"]');
		list.innerHTML = kept().map((item) => '<li>' + item + ' <button onclick="parentNode.remove()">Delete</button>').join('')</script>`)
	assert.Check(t, cmp.Contains(got, "after a reload it is back"))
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
	assert.Check(t, !p.Coverage.Complete && p.Coverage.Left > 0)
	assert.Equal(t, p.Coverage.Limit, "3 actions")
}

func TestWhatIsFoundOnAPage(t *testing.T) {
	testenv.Thorough(t)
	var rows, cells strings.Builder
	for i := range 320 {
		fmt.Fprintf(&rows, `<tr><td>Plot %d<td><button onclick="out.textContent = 'Plot %d'">Show</button><td><a href=#out>Result</a>`, i, i)
		fmt.Fprintf(&cells, `<button onclick="out.textContent += this.textContent">%c</button>`, 0x3b1+i%90)
	}
	for name, c := range map[string]struct {
		page string
		want []string
	}{
		"a control below a long table": {`<p id=out></p><table>` + rows.String() + `</table><button>Print</button>`, []string{`button "Print" does nothing`}},
		"a control beside a picker":    {`<p id=out></p><div>` + cells.String() + `</div><p><button>Print</button>`, []string{`button "Print" does nothing`}},
		"a dead control beside a clock": {
			`<p id=clock>9:00:00</p><button>Pay</button><script>setInterval(() => clock.textContent = new Date().toLocaleTimeString('de'), 40)</script>`,
			[]string{`button "Pay" does nothing`},
		},
		"a dead control with a harmless name": {`<button>Stop subscription</button>`, []string{`"Stop subscription" does nothing`}},
		"a box that will not change":          {`<ul><li><label><input type=checkbox onclick="return false"> Milk</label> <button onclick="this.after('!')">Note</button></ul>`, []string{`checkbox "Milk" does not change`}},
		"a control known by its listener":     {`<span id=more>Totals</span><script>more.addEventListener('click', () => more.after(' Sum: ' + 0 / 0))</script>`, []string{`"NaN"`}},
		"a frame":                             {`<iframe title=Inner srcdoc="<p>Sum: NaN</p><button>Share</button>"></iframe>`, []string{`"Share" does nothing`, `"NaN"`}},
		"a dialog's message":                  {`<button onclick="alert('Removed ' + undefined + ' files')">Tidy</button>`, []string{`"undefined"`}},
		"a count that is no number":           {`<p>NaN items left</p><p>The order of keys is undefined.</p><a href=/>Home</a> <button onclick="this.after(1)">Count</button>`, []string{`"NaN items left"`}},
		"a link to no element":                {`<a href=#fees>Fees</a>`, []string{`no element of the page has that id`}},
		"two links that open one note": {
			`<p><a href=#Fees onclick="note.hidden = false; return false">Fees</a></p><div id=note hidden><h2>Fees</h2><b><a href=#Fees onclick="return false">Fees</a></b></div>`, nil,
		},
		"two links of different names that open one note": {
			`<p><a href=#Fees onclick="note.hidden = false; return false">See what it costs</a></p><div id=note hidden><h2>Fees</h2><b><a href=#Fees onclick="return false">Fees</a></b></div>`, nil,
		},
		"a search over a row that says the list is empty": {
			`<form onsubmit="notice.textContent = this.q.value ? 'Keine Aufträge gefunden.' : 'Keine Aufträge gefunden. Jetzt anlegen'; return false"><input name=q type=search aria-label=Suche><button>Suchen</button></form>
			<table><thead><tr><th>Auftrag<th>Ort<tbody><tr><td id=notice>Keine Aufträge gefunden. Jetzt anlegen<td></table>`, nil,
		},
		"an answer by a timer": {`<button onclick="setTimeout(() => this.after('Built'), 600)">Build</button>`, nil},
		"ages sorted by their dates": {
			`<table><thead><tr><th>Job<th aria-sort=descending><button onclick="rows.append(...[...rows.children].reverse()); parentNode.ariaSort = parentNode.ariaSort == 'ascending' ? 'descending' : 'ascending'">Ran</button>
			<tbody id=rows><tr><td>Backup<td>1 day ago<tr><td>Export<td>2 weeks ago<tr><td>Digest<td>3 months ago<tr><td>Archive<td>4 years ago</table>`, nil,
		},
		"two values that are missing": {`<p>Owner: undefined</p><p>Due in undefined days</p><button onclick="this.after(1)">Count</button>`, []string{"Owner", "Due in"}},
		"a refusal that wipes the last field": {
			`<form onsubmit="problem.textContent = 'Please check the street.'; this.code.value = ''; return false"><p id=problem class=error></p>
			<label>Street <input></label><label>Postcode <input name=code></label><button>Send</button></form>`, []string{`without what was entered in "Postcode"`},
		},
		"a dead Save in a row": {
			`<ul><li><b>Milk</b> <input aria-label=Note value="Two bottles"><button>Save</button><li><b>Bread</b> <input aria-label=Note value="One loaf"><button>Save</button></ul>`, []string{`"Save" does nothing`},
		},
		"a button beside a search":             {`<div><input type=search aria-label=Find><button>New folder</button></div>`, []string{`"New folder" does nothing`}},
		"a button beside a plain search field": {`<p><input placeholder="Suchen"> <button>Neuer Ordner</button></p>`, []string{`"Neuer Ordner" does nothing`}},
		"amounts under a header that begins with an empty cell": {
			`<table id=t><tr><td><th>Nom<th><button onclick="t.tBodies[0].append(...[...t.rows].slice(1).sort((a, b) => a.cells[2].textContent < b.cells[2].textContent ? -1 : 1))">Prix</button>
			<tr><td><td>Carte<td>CA$ 9,50<tr><td><td>Plan<td>CA$ 120,00<tr><td><td>Film<td>CA$ 2,25<tr><td><td>Note<td>CA$ 35,00</table>`, []string{"in the order of text"},
		},
		"sizes under a header with an empty cell": {
			`<table id=t><tr><th>File<th><button onclick="t.tBodies[0].append(...[...t.rows].slice(1).sort((a, b) => a.cells[1].textContent < b.cells[1].textContent ? -1 : 1))">Size</button><td>
			<tr><td>Map<td>9 КБ<td><tr><td>Plan<td>120 КБ<td><tr><td>Film<td>2 МБ<td><tr><td>Note<td>35 КБ<td></table>`, []string{"in the order of text"},
		},
		"a search over a table that says it is empty": {
			`<form onsubmit="notice.textContent = this.q.value ? 'No jobs yet.' : 'No jobs yet. Add one'; return false"><input name=q type=search aria-label=Search><button>Search</button></form>
			<table><thead><tr><th>Job<th>Owner<tbody><tr><td colspan=2 id=notice>No jobs yet. Add one</table>`, nil,
		},
		"a popover":                  {`<button popovertarget=map>Show the route</button><p id=map popover>North</p>`, nil},
		"a dead button in a form":    {`<form onsubmit="this.after('Thanks'); return false"><label>Title <input name=t></label><button>Send</button><button type=button>Preview</button></form>`, []string{`"Preview" does nothing`}},
		"a wrapper whose link works": {`<ul role=tree><li role=treeitem><a href=/other>Other</a></ul>`, nil},
		"scrolling that a dialog locks": {
			`<div id=wrap style="height: 100vh; overflow: auto"><button onclick="wrap.style.overflow = 'hidden'; veil.hidden = false">Options</button><p style="height: 200vh"></p><a href=/>Home</a></div>
			<div id=veil hidden style="position: fixed; inset: 0; background: #0008"><button onclick="wrap.style.overflow = 'auto'; veil.hidden = true">Close</button></div>`, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			lab, _ := onPage(c.page)
			run := runBriskly(t, lab)
			assert.Check(t, run.Participants[0].Coverage.Complete && len(run.Participants[0].Steps) < 60)
			assert.Assert(t, cmp.Len(run.Signals, len(c.want)))
			for i, part := range c.want {
				assert.Check(t, cmp.Contains(run.Signals[i].Text, part))
			}
		})
	}
}

func TestAFormIsFinished(t *testing.T) {
	const send = `fetch('/wipe', {method: 'POST'})`
	for name, page := range map[string]string{
		"by a button in its panel's footer, in Finnish": `<div style="position: fixed; inset: 0 0 0 50%"><form onsubmit="return false"><input aria-label=Nimi>
			<button type=button onclick="this.after('Ohje')">Apua</button></form><footer><button onclick="` + send + `">Luo</button></footer></div>`,
		"in a table with a header": `<form onsubmit="` + send + `; return false"><table><thead><tr><th>Field<th>Value<tbody><tr><td><label for=a>Town</label><td><input id=a required>
			<tr><td><label for=b>Street</label><td><input id=b required><tr><td colspan=2><button>Go</button></table></form>`,
		"without the id that the app gives": `<form onsubmit="if (!this.elements[0].value) ` + send + `; return false"><label>Id <input></label><label>Town <input></label><button>Go</button></form>`,
		"with a value for its pattern":      `<form onsubmit="` + send + `; return false"><input aria-label=Plate pattern="[A-Z]{2}-\d{4}" required><button>Go</button></form>`,
		"with the example of a refusal": `<form onsubmit="this.elements[0].value == 'K-17' ? (problem.hidden = true, ` + send + `) : problem.textContent = 'Shelf must be like K-17'; return false">
			<p id=problem class=error></p><label>Shelf <input></label><button>Go</button></form>`,
		"with the lab's value": `<form onsubmit="if (this.elements[0].value == 'open sesame') ` + send + `; return false"><label>Voucher code <input></label><button>Go</button></form>`,
		"with a file":          `<form onsubmit="if (this.elements[0].files[0].size) ` + send + `; return false"><label>Photo <input type=file required></label><button>Go</button></form>`,
		"with a list of its own": `<form onsubmit="if (size.textContent != 'Choose') ` + send + `; return false"><div id=size role=combobox aria-label=Size tabindex=0 onclick="sizes.hidden = false">Choose</div>
			<div id=sizes role=listbox hidden onclick="size.textContent = event.target.textContent; hidden = true"><p role=option>Small<p role=option>Large</div><button>Go</button></form>`,
	} {
		t.Run(name, func(t *testing.T) {
			lab, sent := onPage(page)
			lab.Actor = labs.Explorer{MaxActions: 5, Values: map[string]string{"voucher": "open sesame"}}
			assert.Check(t, runBriskly(t, lab).Participants[0].Coverage.Forms[0].Accepted)
			assert.Check(t, sent.Load() > 0)
		})
	}
}

func TestCoverageSaysWhatAFormLastAnswered(t *testing.T) {
	lab, _ := onPage(`<form onsubmit="problem.textContent = 'That ticket is unknown.'; return false"><p id=problem class=error></p><input aria-label=Ticket><button>Look up</button></form>`)
	assert.DeepEqual(t, runBriskly(t, lab).Participants[0].Coverage.Forms, []labs.FormCoverage{{View: "/", Name: `button "Look up"`, Said: "That ticket is unknown."}})
}

func TestViewsAreToldApartByTheirQuery(t *testing.T) {
	lab, _ := onPage(`<ul><li><a href="/?do=users">Users</a><li><a href="/?do=logs">Logs</a><li><a href="/?do=logs&sort=age">Old logs</a></ul><p id=out></p><script>out.textContent = location.search</script>`)
	assert.DeepEqual(t, runBriskly(t, lab).Participants[0].Coverage.Pages, []string{"/", "/?do=users", "/?do=logs"})
}

func TestWhatOnlyADesktopReachesIsCutOff(t *testing.T) {
	lab, _ := onPage(`<meta name=viewport content="width=device-width"><style>@media (max-width: 600px) { nav { display: none } }</style>
		<nav><a href=/orders>Orders</a></nav><button onclick="this.after('Hello')">Greet</button>`)
	lab.Participants = []labs.Participant{{ID: "desk"}, {ID: "phone", Device: labs.Mobile}}
	signals := runBriskly(t, lab).Signals
	assert.Assert(t, cmp.Len(signals, 1))
	assert.Check(t, signals[0].Kind == labs.SignalCutOff && signals[0].Page == "/orders" && signals[0].Participants[0] == "phone", signals[0])
}

func TestTheSameSeedTakesTheSameSteps(t *testing.T) {
	lab, _ := onPage(`<form onsubmit="list.insertAdjacentHTML('beforeend', '<li id=r' + Math.random() + '><b></b> <button onclick=parentNode.remove()>Delete</button>');
		list.lastChild.firstChild.textContent = this.elements[0].value; this.reset(); return false"><input aria-label=Task><button>Add</button></form><ul id=list></ul>`)
	steps := func() (all []string) {
		for _, s := range runBriskly(t, lab).Participants[0].Steps {
			all = append(all, fmt.Sprint(s.Action))
		}
		return all
	}
	first := steps()
	assert.Check(t, len(first) > 10)
	assert.DeepEqual(t, steps(), first)
}
