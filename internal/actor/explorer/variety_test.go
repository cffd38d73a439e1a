package explorer_test

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// shelves lists its groups with their sizes, and each has a page. A quirk changes the second.
func shelves(quirk string) habit {
	return func(_ http.ResponseWriter, r *http.Request, _ url.Values) string {
		groups := map[string][]int{"/g/oak": {0, 1, 2}, "/g/elm": {2, 3}, "/g/ash": {1, 3, 4}}
		ids, ok := groups[r.URL.Path]
		if strings.HasPrefix(r.URL.Path, "/b/") {
			return `<h1>A book</h1><a href=/>Shelves</a>`
		} else if !ok {
			return `<h1>Shelves</h1><table><tr><th>Shelf<th>Books<tr><td><a href=/g/oak>oak</a><td>3<tr><td><a href=/g/elm>elm</a><td>` +
				map[bool]string{false: "2", true: "6"}[quirk == "miscounts"] + `<tr><td><a href=/g/ash>ash</a><td>3</table>`
		}
		if quirk == "doubles" && r.URL.Path == "/g/elm" {
			ids = append(ids, ids[0])
		}
		page := `<h1>Shelf ` + r.URL.Path[3:] + `</h1><a href=/>Shelves</a><table><tr><th>Title<th>Bound in`
		for _, id := range ids {
			page += fmt.Sprintf(`<tr><td><a href=/b/%d>%s</a><td>cloth`, id, []string{"Tides", "Knots", "Gulls", "Buoys", "Sails"}[id])
		}
		return page
	}
}

func TestAListIsHeldAgainstItsCountAndItsOtherPages(t *testing.T) {
	loans := func(holds func(day, to string) bool) habit {
		return func(_ http.ResponseWriter, r *http.Request, _ url.Values) string {
			from, to := r.FormValue("from"), r.FormValue("to")
			page := `<h1>Loans</h1><form><label>From <input type=date name=from value="` + from + `"></label><label>To <input type=date name=to value="` + to + `"></label><button>Filter</button></form><table><tr><th>Book<th>Lent`
			for i, title := range strings.Fields("Tides Knots Gulls Buoys Sails") {
				if day := "2026-04-0" + strconv.Itoa(5+i); day >= from && (to == "" || holds(day, to)) {
					page += fmt.Sprintf(`<tr><td>%s<td>04/0%d/2026`, title, 5+i)
				}
			}
			return page
		}
	}
	exploreTwins(t, 50, map[string]twin{
		"sound":                   {shelves(""), ""},
		"a count is too high":     {shelves("miscounts"), `"elm" has the count 6`},
		"a row is doubled":        {shelves("doubles"), `has "Gulls" twice`},
		"days that read two ways": {loans(func(day, to string) bool { return day <= to }), ""},
		"days that read two ways, and lose a last": {loans(func(day, to string) bool { return day < to }), `lacks "Gulls"`},
	})
}

// stall has settings on two tabs. Its script has the parts that a case gives it.
func stall(parts map[string]string) habit {
	return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		if r.Method == http.MethodPost {
			if r.PostForm.Has("reset") {
				kept.Set("motto", "Fresh every day")
			} else if motto := r.FormValue("motto"); r.PostForm.Has("motto") && strings.TrimSpace(motto) == "" {
				fmt.Fprint(w, "Write a motto first.")
				return ""
			} else if motto != "" {
				kept.Set("motto", motto)
			}
			fmt.Fprint(w, "Saved.")
			return ""
		}
		return `<h1>Settings</h1><form id=f><div role=tablist><button type=button role=tab id=a aria-selected=true>Sign</button><button type=button role=tab id=b aria-selected=false>Hours</button></div>
			<div id=one>` + input("Motto", cmp.Or(kept.Get("motto"), "Pies and pickles")) + `</div><div id=two hidden><p>Open from dawn.</p></div>
			<button>Save</button> <button type=button id=back>Reset</button><p role=status id=said></form><script>
			const show = first => { one.hidden = !first; two.hidden = first; a.ariaSelected = first; b.ariaSelected = !first };
			a.onclick = () => show(true); b.onclick = () => show(false); f.oninput = () => said.textContent = '';
			const send = async body => said.textContent = await (await fetch('/', {method: 'POST', body: new URLSearchParams(body)})).text();
			back.onclick = async () => { await send({reset: 1}); ` + cmp.Or(parts["reset"], `f.motto.value = 'Fresh every day'`) + ` };
			f.onsubmit = e => { e.preventDefault(); ` + parts["before"] + `; send(` + cmp.Or(parts["sent"], `{motto: f.motto.value}`) + `) }</script>`
	}
}

func TestAPageOfSettingsIsHeldAgainstAFreshOne(t *testing.T) {
	exploreTwins(t, 90, map[string]twin{
		"a blank is turned down in plain words": {stall(nil), ""},
		"only the open tab is sent":             {stall(map[string]string{"sent": `one.hidden ? {} : {motto: f.motto.value}`}), `pressed on the tab "Hours"`},
		"Reset leaves the old value in view":    {stall(map[string]string{"reset": `0`}), `"Motto" still holds`},
		"a refusal locks the form": {stall(map[string]string{
			"before": `if (window.busy) return; if (!f.motto.value.trim()) { busy = true; said.innerHTML = '<b style="color: red">Error: a motto is required.</b>'; return }`,
		}), "although the form has been corrected"},
	})
}

func TestAnEditorsOtherButtonsLeaveItsItem(t *testing.T) {
	jars := func(buttons string, copies bool) habit {
		return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			all, name := names(kept, "Quince jelly", "Plum jam", "Red pickle"), strings.TrimSpace(r.FormValue("name"))
			id, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/jars/"))
			switch {
			case err != nil:
				page := wrapping + `<h1>Jars</h1><table><tr><th>Name<th>`
				for i, name := range all {
					if name != "" {
						page += fmt.Sprintf(`<tr><td>%s<td><a href=/jars/%d>Edit</a> <a href="/jars/%[2]d?clone">Clone</a>`, html.EscapeString(name), i)
					}
				}
				return page
			case r.Method == http.MethodGet:
				return `<h1>Jar</h1><form method=post><label>Name <input name=name required pattern=".*\S.*" value="` + html.EscapeString(all[id]) + `"></label>` + map[bool]string{false: buttons, true: `<button>Create</button>`}[r.URL.Query().Has("clone")] + `</form>`
			case r.URL.Query().Has("clone") && copies:
				kept.Add("names", name)
			default:
				all[id] = map[bool]string{false: name}[r.PostForm.Has("delete")]
			}
			return redirect(w, r, "/")
		}
	}
	const save, remove = `<button>Save</button> `, `<button name=delete>Delete</button> `
	exploreTwins(t, 200, map[string]twin{
		"sound":                           {jars(save+remove, true), ""},
		"Delete is the default button":    {jars(remove+save, true), `it presses button "Delete"`},
		"a clone overwrites its original": {jars(save, false), "over that item"},
	})
}

func TestARowThatBeginsWithCopyOpensNoCopy(t *testing.T) {
	exploreTwins(t, 40, map[string]twin{"it opens its editor": {func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		all := names(kept, "Quince jelly", "Plum jam", "Red pickle")
		id, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/jars/"))
		if r.Method == http.MethodPost {
			all[id] = r.FormValue("name")
			return redirect(w, r, "/")
		} else if err == nil {
			return `<h1>Jar</h1><form method=post><label>Name <input name=name required pattern=".*\S.*" value="` + html.EscapeString(all[id]) + `"></label><button>Save</button></form>`
		}
		page := wrapping + `<h1>Jars</h1><table><tr><th>Key<th>Name`
		for i, name := range all {
			page += fmt.Sprintf(`<tr tabindex=0 onclick="location = '/jars/%d'"><td><span role=img aria-label="Copy to clipboard">⧉</span> %[1]d<td>%s`, i, html.EscapeString(name))
		}
		return page
	}, ""}})
}

func TestARenamedGroupKeepsItsRows(t *testing.T) {
	aisles := func(carries bool) habit {
		return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			seeds, page := []string{"Dairy", "Drinks", "Bakery", "Produce", "Frozen"}, wrapping+`<nav><a href=/>Goods</a> <a href=/aisles>Aisles</a></nav>`
			all := names(kept, slices.Clone(seeds)...)
			id, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/aisles/"))
			switch {
			case r.Method == http.MethodPost:
				all[id-1] = r.FormValue("name")
				return redirect(w, r, "/aisles")
			case err == nil:
				return page + `<h1>Aisle</h1><form method=post><label>Name <input name=name required pattern=".*\S.*" value="` + html.EscapeString(all[id-1]) + `"></label><button>Save</button></form>`
			case r.URL.Path == "/aisles":
				page += `<h1>Aisles</h1><ul>`
				for i, name := range all {
					page += fmt.Sprintf(`<li><span>%s</span> <a href=/aisles/%d>Edit</a>`, html.EscapeString(name), i+1)
				}
				return page
			}
			page += `<h1>Goods</h1>`
			for i, name := range all {
				if page += `<section><h2>` + html.EscapeString(name) + `</h2>`; carries || name == seeds[i] {
					page += fmt.Sprintf(`<ul><li><b>Own brand %c</b> <i>small</i><li><b>Premium %[1]c</b> <i>large</i></ul>`, 'A'+i)
				}
				page += `</section>`
			}
			return page
		}
	}
	exploreTwins(t, 160, map[string]twin{"they go with it": {aisles(true), ""}, "they are lost": {aisles(false), "which stood under it"}})
}

func TestAnItemsPageShowsASavedChoice(t *testing.T) {
	ticket := func(then string) habit {
		return func(_ http.ResponseWriter, r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				kept.Set("state", r.FormValue("state"))
			}
			state := cmp.Or(kept.Get("state"), "Open")
			return `<h1>Leaking tap</h1><p id=shown>State: ` + state + `</p><form id=f><label>Move to <select name=state>` + strings.Replace(`<option>Open<option>Waiting<option>Mended`, ">"+state, " selected>"+state, 1) +
				`</select></label><button>Save</button></form><p role=status id=said></p><script>
				f.onsubmit = async e => { e.preventDefault(); await fetch('/?state=' + f.state.value, {method: 'POST'}); said.textContent = 'Saved.'; ` + then + ` }</script>`
		}
	}
	exploreTwins(t, 20, map[string]twin{
		"at once":             {ticket(`shown.textContent = 'State: ' + f.state.value`), ""},
		"only after a reload": {ticket(""), `still shows "Open"`},
	})
}
