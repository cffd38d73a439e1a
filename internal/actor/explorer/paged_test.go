package explorer_test

import (
	"cmp"
	"encoding/json"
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

// toolroom has cards on pages of five, between a bar that sorts them and one that turns the page.
func toolroom(fault string) habit {
	return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		all := names(kept, "Mallet", "Bradawl", "Fretsaw", "Bench vice", "Spokeshave", "Wrench", "Kerf tool", "Hacksaw", "Rasp", "Froe", "Mitre box")
		stock := func(i int) int {
			n, err := strconv.Atoi(cmp.Or(kept.Get("all"), kept.Get(strconv.Itoa(i))))
			return map[bool]int{true: n, false: []int{9, 120, 35, 4, 1000, 78, 250, 6, 18, 42, 300}[i%11]}[err == nil]
		}
		id, err := strconv.Atoi(r.FormValue("id"))
		switch {
		case r.URL.Path == "/drop":
			if all[id] = ""; fault == "deletes all" {
				clear(all)
			}
			return redirect(w, r, "/")
		case r.Method == http.MethodPost && err != nil && fault == "loses":
			return redirect(w, r, "/")
		case r.Method == http.MethodPost:
			if err != nil {
				id, kept["names"] = len(all), append(all, "")
			} else if fault == "edits all" {
				kept.Set("all", r.FormValue("stock"))
			}
			kept["names"][id] = r.FormValue("name")
			kept.Set(strconv.Itoa(id), r.FormValue("stock"))
			kept.Set("size"+strconv.Itoa(id), r.FormValue("size"))
			return redirect(w, r, "/")
		case r.URL.Path == "/form":
			name, n := "", 1
			if err == nil {
				name, n = all[id], stock(id)
			}
			return `<h1>Tool</h1><form method=post>` + input("Name", name) + input("Size", kept.Get("size"+r.FormValue("id"))) +
				fmt.Sprintf(`<label>Stock <input type=number name=stock required value=%d></label><button>Save</button></form>`, n)
		}
		return toolCards(all, stock, r, fault)
	}
}

func toolCards(all []string, stock func(int) int, r *http.Request, fault string) string {
	const size = 5
	var rows []int
	for i, name := range all {
		if name != "" {
			rows = append(rows, i)
		}
	}
	by := r.FormValue("x")
	page, _ := strconv.Atoi(r.FormValue("p"))
	shown := rows[min(page*size, len(rows)):min((page+1)*size, len(rows))]
	slices.SortStableFunc(map[bool][]int{true: shown, false: rows}[fault == "sorts a page"], func(a, b int) int {
		if by == "2" && fault == "sorts as text" {
			return strings.Compare(strconv.Itoa(stock(a)), strconv.Itoa(stock(b)))
		}
		return map[string]int{"1": strings.Compare(strings.ToLower(all[a]), strings.ToLower(all[b])), "2": stock(a) - stock(b)}[by]
	})
	out := `<h1>Tools</h1><a href=/form>New tool</a><main><p>Sort by: <a href="?x=1">Name</a> <a href="?x=2">Stock</a></p><ul>`
	for _, i := range shown {
		out += fmt.Sprintf(`<li><h3>%s</h3><p>Stock %d</p><a href="/form?id=%d">Edit</a>`, html.EscapeString(all[i]), stock(i), i) + post("/drop?id="+strconv.Itoa(i), "Delete")
	}
	turn := func(to int, name string) string {
		return map[bool]string{true: fmt.Sprintf(`<a href="?x=%s&p=%d">%s</a> `, url.QueryEscape(by), to, name), false: `<a>` + name + `</a> `}[to >= 0 && to*size < len(rows)]
	}
	return out + `</ul><p>` + turn(page-1, "Previous") + turn(page+1, "Next") + `</p></main>`
}

func TestCardsOnSeveralPagesAreCheckedAsATableIs(t *testing.T) {
	exploreTwins(t, 70, map[string]twin{
		"sound":         {toolroom(""), ""},
		"loses":         {toolroom("loses"), "without a complaint, and on a fresh page the list is as it was"},
		"edits all":     {toolroom("edits all"), "puts that into other rows too"},
		"deletes all":   {toolroom("deletes all"), `also takes "Mallet"`},
		"sorts a page":  {toolroom("sorts a page"), "the next does not go on from there"},
		"sorts as text": {toolroom("sorts as text"), `sorted by "Stock", the numbers are in the order of text`},
	})
}

func TestAFilterHoldsUnderASearchAndAChosenOrder(t *testing.T) {
	shelf := func(keeps string) habit {
		return func(http.ResponseWriter, *http.Request, url.Values) string {
			return `<h1>Seeds</h1><div><input id=q placeholder=Search oninput=draw(this)> <select id=kind aria-label=Kind onchange=draw(this)><option value="">All<option>Herb<option>Root<option>Bean</select>
				<label>Sort by <select id=by onchange=draw(this)><option value="">Any<option value=1>Name<option value=-1>Name, backwards</select></label></div><ul id=list></ul><script>
				const all = ['Sorrel', 'Carrot', 'Borlotti', 'Borage', 'Beetroot', 'Pinto', 'Lovage', 'Parsnip', 'Haricot'].map((name, i) => [name, ['Herb', 'Root', 'Bean'][i % 3]]);
				function draw(used) {
					list.innerHTML = all.filter(([name, of]) => name.toLowerCase().includes(q.value.toLowerCase()) && (!kind.value || of == kind.value || !(` + keeps + `)))
						.sort((a, b) => by.value * a[0].localeCompare(b[0])).map(([name, of]) => '<li><b>' + name + '</b> <small>' + of + '</small>').join('');
				}
				draw()</script>`
		}
	}
	exploreTwins(t, 60, map[string]twin{"sound": {shelf("true"), ""}})
	for keeps, want := range map[string]string{"used != q": `field "Search" drops the filter`, "used != by": `"Sort by" drops the filter`} {
		if got := explored(t, 60, shelf(keeps)); !strings.Contains(got, want) {
			t.Errorf("with a filter that holds if %s: %q", keeps, got)
		}
	}
}

// pantry shows five jars at first, and asks in the page before it deletes one.
func pantry(fault string) habit {
	return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		all := names(kept, "Damson jam", "Piccalilli", "Lemon curd", "Chutney", "Marmalade", "Mincemeat", "Pickled eggs")
		if id, err := strconv.Atoi(r.FormValue("id")); r.Method == http.MethodPost && err != nil && fault != "loses" {
			kept.Add("names", r.FormValue("name"))
		} else if err == nil && (r.FormValue("name") != "" || fault != "keeps") {
			all[id] = r.FormValue("name")
		}
		data, _ := json.Marshal(kept["names"])
		if r.URL.Path == "/jars" {
			fmt.Fprintf(w, "%s", data)
			return ""
		}
		return `<h1>Stoples</h1><button onclick="edit('')">Stoples baru</button><ul id=list></ul><p id=more></p><div id=below></div><script>
			let all = ` + string(data) + `, size = 5;
			const send = async (id, name) => { all = await (await fetch('/jars', {method: 'POST', body: new URLSearchParams({id, name})})).json(); below.innerHTML = ''; draw() };
			const leave = ' <button type=button onclick="below.innerHTML = \'\'">Batal</button>';
			const edit = (id) => { below.innerHTML = '<form><label>Nama <input name=n required></label><button>Simpan</button>' + leave + '</form>';
				const form = below.firstChild; form.n.value = all[id] ?? ''; form.onsubmit = () => (send(id, form.n.value), false) };
			const ask = (id) => below.innerHTML = '<p>Yakin?</p><button onclick="send(' + id + ', \'\')">Lanjutkan</button>' + leave;
			function draw() {
				const ids = [...all.keys()].filter((id) => all[id]);
				list.innerHTML = ids.slice(0, size).map((id) => '<li><b></b> <button onclick="edit(' + id + ')">Ubah</button> <button onclick="ask(' + id + ')">Hapus</button>').join('');
				list.querySelectorAll('b').forEach((b, i) => b.textContent = all[ids[i]]);
				more.innerHTML = ids.length > size ? '<button onclick="size += 5; draw()">Muat lainnya</button>' : '';
			}
			draw()</script>`
	}
}

func TestAListThatGrowsOnRequestIsReadToItsEnd(t *testing.T) {
	exploreTwins(t, 50, map[string]twin{
		"sound": {pantry(""), ""},
		"loses": {pantry("loses"), "on a fresh page the list is as it was"},
		"keeps": {pantry("keeps"), "is still in the list"},
	})
}

func TestAnEmptyListHasNothingToSort(t *testing.T) {
	exploreTwins(t, 20, map[string]twin{"sound": {func(http.ResponseWriter, *http.Request, url.Values) string {
		return `<h1>Entries</h1><p>Sort by: <button onclick="by = 1">Name</button> <button onclick="by = 2">Size</button></p><div></div><footer><a href=/help>Help</a></footer>`
	}, ""}})
}

// The fields of such a list are named by the places of their rows.
func TestAFieldInARowIsHeldAgainstItsOwnItem(t *testing.T) {
	orders := func(keeps bool) habit {
		return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			all := []string{"Quill and ink", "Vellum", "Blotter", "Sealing wax"}
			if r.Method == http.MethodPost {
				for i := range all {
					name := r.FormValue(fmt.Sprintf("f-%d-id", i))
					if kept.Set("note"+name, r.FormValue(fmt.Sprintf("f-%d-note", i))); keeps {
						kept.Set(name, r.FormValue(fmt.Sprintf("f-%d-state", i)))
					}
				}
				return redirect(w, r, r.RequestURI)
			}
			state := func(name string) string {
				return cmp.Or(kept.Get(name), map[bool]string{true: "Sent", false: "New"}[len(name) > 8])
			}
			if r.URL.Query().Has("o") {
				slices.Sort(all)
			}
			page := `<h1>Orders</h1><form method=post><table><tr><th><a href="?o=1">Article</a><th>State<th>Note`
			for i, name := range all {
				page += fmt.Sprintf(`<tr><td>%s<input type=hidden name=f-%d-id value="%[1]s"><td><select aria-label=State name=f-%[2]d-state>`, name, i) +
					strings.Replace(`<option>New<option>Sent<option>Paid`, `>`+state(name), ` selected>`+state(name), 1) +
					fmt.Sprintf(`</select><td><input aria-label=Note name=f-%d-note value="%s">`, i, html.EscapeString(cmp.Or(kept.Get("note"+name), "By post")))
			}
			return page + `</table><button>Save</button></form>`
		}
	}
	saveAndSort := labs.Script(labs.Click(labs.Button("Save")), labs.Click(labs.Link("Article")))
	assert.Equal(t, textsOf(runBriskly(t, labs.Lab{ID: "sorted", Actor: saveAndSort, Subject: labs.Handler(func() http.Handler {
		app, kept := orders(true), url.Values{}
		return new(site).handler(func(w http.ResponseWriter, r *http.Request) string { return app(w, r, kept) })
	})})), "")
	assert.Equal(t, explored(t, 40, orders(true)), "")
	assert.Check(t, is.Contains(explored(t, 40, orders(false)), `"State" was saved as`))
}
