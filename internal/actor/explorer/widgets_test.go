package explorer_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/labs"
)

func TestTheWidgetsOfAFormHoldNoValuesOfTheirOwn(t *testing.T) {
	with := func(widget string) habit { return files(func(*http.Request, url.Values) string { return widget }) }
	const chips = `<ul><li><span>Roof and gutters</span> <button type=button onclick="parentNode.remove()">Remove</button><li><span>Cellar stairs</span> <button type=button onclick="parentNode.remove()">Remove</button></ul>`
	exploreTwins(t, 50, map[string]twin{
		"the search of a choice is a textarea": {with(`<textarea role=searchbox aria-label=Topics></textarea>`), ""},
		"a chip goes when its form is saved":   {with(chips), ""},
		"a tip shows under the pointer": {with(`</form><header><div><button onmouseenter="tip.hidden=false" onclick="document.body.style.background = localStorage.paper = localStorage.paper ? '' : 'wheat'">Paper</button></div></header>
			<p id=tip role=tooltip hidden>Switches the colours</p><script>document.body.style.background = localStorage.paper</script><form>`), ""},
	})
}

func TestASavingThatCanBeUndoneIsWaitedFor(t *testing.T) {
	var s site
	name := "Lower meadow"
	runBriskly(t, s.lab(labs.Explorer{MaxActions: 5}, func(_ http.ResponseWriter, r *http.Request) string {
		if r.Method == http.MethodPost {
			name = r.FormValue("name")
		}
		return `<h1>Plot</h1><form onsubmit="event.preventDefault(); bar.hidden=false; const body=new URLSearchParams(new FormData(this));
			timer=setTimeout(() => { bar.hidden=true; fetch('/', {method: 'POST', body}) }, 2500)">` + input("Name", name) +
			`<button>Save</button></form><p id=bar role=alert hidden>Plot updated <button onclick="clearTimeout(timer)">Undo</button>`
	}))
	assert.Check(t, is.Regexp(`^/\?name=\w+`, s.written()))
}

func TestAFormIsNoSearchForLeadingToOne(t *testing.T) {
	exploreTwins(t, 40, map[string]twin{"it fails on accents": {func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
		if r.Method == http.MethodPost && strings.Contains(r.FormValue("title"), "ë") {
			w.WriteHeader(http.StatusInternalServerError)
			return "Sorry"
		} else if r.Method == http.MethodPost {
			return redirect(w, r, "/sent")
		} else if r.URL.Path == "/sent" {
			return `<h1>Thanks</h1><header><input name=title placeholder="Search by title"></header>`
		}
		return `<h1>New</h1><form method=post>` + input("Title", "") + `<button>Send</button></form>`
	}, "answers 500"}})
}

func TestANewItemIsLookedForOnLaterPages(t *testing.T) {
	exploreTwins(t, 40, map[string]twin{"it has lost a value": {func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		all := names(kept, "Oak shelf", "Pine stool", "Elm chest", "Ash bench", "Yew bowl")
		page := `<nav><a href=/>Start</a></nav>`
		id, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/orders/"))
		switch {
		case r.Method == http.MethodPost && err != nil:
			kept.Add("names", r.FormValue("title"))
			return redirect(w, r, "/orders")
		case r.Method == http.MethodPost:
			all[id] = r.FormValue("title")
			kept.Set(r.URL.Path, r.FormValue("finish"))
			return redirect(w, r, "/orders")
		case r.URL.Path == "/":
			return `<h1>Workshop</h1><ul><li><a href=/orders>Orders</a> <a href=/orders/new>Add</a></ul>`
		case r.URL.Path == "/orders/new":
			return page + `<h1>New</h1><form method=post>` + input("Title", "") + input("Finish", "") + `<button>Create</button></form>`
		case err == nil:
			return page + `<h1>Order</h1><form method=post>` + input("Title", all[id]) + input("Finish", kept.Get(r.URL.Path)) + `<button>Save</button></form>`
		}
		from, to, pager := 0, 4, `<a href=?page=2>Next</a>`
		if r.FormValue("page") == "2" {
			from, to, pager = 4, len(all), `<a href=?page=1>Previous</a>`
		}
		page += `<h1>Orders</h1><ul>`
		for i := from; i < to; i++ {
			page += fmt.Sprintf(`<li><a href=/orders/%d>%s</a>`, i, html.EscapeString(all[i]))
		}
		return page + `</ul>` + pager
	}, `"Finish" was saved as`}})
}

// members loads its table into the box that has it, sorts by an icon, and searches the column that is chosen.
func members(quirk string) habit {
	return func(_ http.ResponseWriter, r *http.Request, _ url.Values) string {
		rows := [][2]string{{"Marta Lind", "9"}, {"Bruno Sax", "110"}, {"Olga Fenn", "24"}, {"Aldo Rehn", "3"}, {"Edith Voss", "57"}}
		if r.FormValue("by") != "" {
			width := map[bool]int{false: 4}[quirk == "sorts as text"]
			slices.SortFunc(rows, func(a, b [2]string) int {
				return strings.Compare(fmt.Sprintf("%*s", width, a[1]), fmt.Sprintf("%*s", width, b[1]))
			})
			if r.FormValue("by") == "0" {
				slices.Reverse(rows)
			}
		}
		table := `<div id=list><table><tr><th>Name<th>Shares <button aria-label="Toggle sort" onclick="ask('&by=' + ++turns % 2)">⇅</button>`
		for _, row := range rows {
			text, q := row[0], r.FormValue("q")
			if quirk != "minds capitals" {
				text, q = strings.ToLower(text), strings.ToLower(q)
			}
			if r.FormValue("in") != "Name" || strings.Contains(text, q) {
				table += `<tr><td>` + row[0] + `<td>` + row[1]
			}
		}
		if table += `</table></div>`; r.URL.Path == "/rows" {
			return table
		}
		return `<h1>Members</h1><div><select id=s aria-label=In><option>Shares<option>Name</select><input id=q type=search aria-label=Search><button onclick="ask('')">Search</button></div>` + table +
			`<script>let turns = 0; const box = list, ask = async (more) => { box.innerHTML = await (await fetch('/rows?' + new URLSearchParams({in: s.value, q: q.value}) + more)).text() }</script>`
	}
}

func TestAListIsAskedThroughItsIconsAndItsScope(t *testing.T) {
	exploreTwins(t, 70, map[string]twin{
		"sound":          {members(""), ""},
		"sorts as text":  {members("sorts as text"), `sorted by "Shares`},
		"minds capitals": {members("minds capitals"), `"bruno sax"`},
	})
}
