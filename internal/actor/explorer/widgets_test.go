package explorer_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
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
