package explorer_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

const wrapping = `<style>*{overflow-wrap: anywhere}</style>`

// crates is a single-page app whose list is kept on the server as a whole. Its script has the parts that a case gives it.
func crates(parts map[string]string) habit {
	return func(_ http.ResponseWriter, r *http.Request, kept url.Values) string {
		if r.Method == http.MethodPost {
			kept.Set("all", r.FormValue("all"))
			return "ok"
		}
		all, _ := json.Marshal(cmp.Or(kept.Get("all"), `[{"name":"Apples","n":4},{"name":"Pears","n":7},{"name":"Plums","n":9}]`))
		return wrapping + `<h1>Crates</h1><button id=add>New crate</button><table><thead><tr><th>Name<th>Count<th><tbody id=rows></table>
			<dialog id=ask><form id=f><label>Name <input id=field required></label><button>Save</button> <button type=button id=no>Cancel</button></form></dialog><script>
			let all = JSON.parse(` + string(all) + `), made;
			const keep = () => fetch('/', {method: 'POST', body: new URLSearchParams({all: JSON.stringify(all)})});
			const button = (textContent, onclick) => Object.assign(document.createElement('button'), {textContent, onclick});
			function draw() {
				rows.replaceChildren();
				all.forEach((c, i) => {
					const row = rows.insertRow();
					row.insertCell().textContent = c.name; row.insertCell().textContent = c.n + ' kg';
					row.insertCell().append(button('Copy', () => { const name = prompt('Name of the copy'); ` + cmp.Or(parts["copy"], `if (name?.trim()) all.push({name, n: c.n}), keep(), draw()`) + ` }),
						button('Off with it', () => { const counts = all.map(o => o.n); all.splice(i, 1); keep(); ` + cmp.Or(parts["off"], `draw()`) + ` }),
						button('Delete', () => { const counts = all.map(o => o.n); all.splice(i, 1); keep(); draw(); ` + parts["delete"] + ` }));
				});
			}
			add.onclick = () => { f.reset(); ask.showModal(); ` + parts["open"] + ` };
			no.onclick = () => { ask.close(); ` + parts["cancel"] + ` };
			f.onsubmit = e => { e.preventDefault(); if (!field.value.trim()) return; ` + cmp.Or(parts["save"], `all.push({name: field.value, n: all.length})`) + `; keep(); draw(); ask.close() };
			draw()</script>`
	}
}

func TestWhatAPageRemembersWithinOneSitting(t *testing.T) {
	const early, fillsIt = `all.push(made = {name: 'Unnamed', n: 0}); keep(); draw()`, `made.name = field.value`
	exploreTwins(t, 150, map[string]twin{
		"sound":                                  {crates(nil), ""},
		"the second new item replaces the first": {crates(map[string]string{"save": `made ? made.name = field.value : all.push(made = {name: field.value, n: 1})`}), "in place of that"},
		"New adds at once, and Cancel leaves that": {crates(map[string]string{"open": early, "save": fillsIt}), "the list has a row more"},
		"New adds at once, and Cancel removes it":  {crates(map[string]string{"open": early, "save": fillsIt, "cancel": `all.pop(); keep(); draw()`}), ""},
		"a prompt's Cancel is taken for a name":    {crates(map[string]string{"copy": `all.push({name: name || 'Untitled', n: c.n}); keep(); draw()`}), "although the answer is Cancel"},
		"a prompt's text is escaped twice":         {crates(map[string]string{"copy": `if (name) all.push({name: name.replaceAll('&', '&amp;'), n: c.n}), keep(), draw()`}), "garbled"},
		"a row stays, whatever its button says":    {crates(map[string]string{"off": `document.title = 'Crates ' + Date.now()`}), "only a reload takes it off"},
		"a row inherits the cell of a deleted one": {crates(map[string]string{"delete": `[...rows.rows].forEach((row, at) => row.cells[1].textContent = counts[at] + ' kg')`}), "whose place it took"},
	})
}

// basket has a form in each row. answer is what its first row's form gets in place of the basket.
func basket(answer string, keeps bool) habit {
	return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		if item := r.FormValue("item"); r.Method == http.MethodPost {
			if keeps {
				kept.Set(item, r.FormValue("size"))
			}
			if item == "Socks" && answer != "" {
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprint(w, answer)
				return ""
			}
			return redirect(w, r, "/")
		}
		page := `<h1>Order</h1><ul>`
		for _, item := range []string{"Socks", "Gloves", "Boots"} {
			options := strings.Replace(`<option>Small<option>Medium<option>Large`, ">"+kept.Get(item), " selected>"+kept.Get(item), min(1, len(kept.Get(item))))
			page += fmt.Sprintf(`<li><form method=post><b>%s</b> <input type=hidden name=item value=%[1]s><select name=size aria-label=Size>%s</select> <button>Update</button></form>`, item, options)
		}
		return page
	}
}

func TestTheFormsOfRows(t *testing.T) {
	exploreTwins(t, 60, map[string]twin{
		"sound":                       {basket("", true), ""},
		"choices alone are not kept":  {basket("", false), `"Size" was saved as`},
		"one row is answered in JSON": {basket(`{"ok":true}`, true), "only the raw answer"},
	})
}

// tenants have a page, an editor and a list of keys each.
func tenants(quirk string) habit {
	return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		all := names(kept, "Rowing club", "Chess circle")
		parts := strings.Split(r.URL.Path+"//", "/")
		id, err := strconv.Atoi(parts[2])
		if err != nil {
			return wrapping + fmt.Sprintf(`<h1>Members</h1><ul><li><a href=/m/0>%s</a><li><a href=/m/1>%s</a></ul>`, html.EscapeString(all[0]), html.EscapeString(all[1]))
		}
		at := "/m/" + parts[2]
		page := wrapping + `<nav><a href=/>Members</a></nav><h1>` + html.EscapeString(all[id]) + `</h1><p><a href=` + at + `>Overview</a> <a href=` + at + `/keys>Keys</a> <a href=` + at + `/edit>Edit</a>`
		name, phone, notes, plan := all[id], cmp.Or(kept.Get(at+"phone"), "555 0100"), cmp.Or(kept.Get(at+"notes"), "Pays in cash."), cmp.Or(kept.Get(at+"plan"), "Trial")
		switch {
		case parts[3] == "keys" && r.Method == http.MethodPost:
			kept.Add(at+"tested", "!")
			return redirect(w, r, at+"/keys")
		case parts[3] == "keys" && kept.Has(at+"edited") && quirk == "drops keys":
			return page + `<p>No keys yet.`
		case parts[3] == "keys":
			return page + `<p>Checks: ` + strconv.Itoa(len(kept[at+"tested"])) + `</p><ul><li><span>Boathouse</span>` + post(at+"/keys", "Check") + `<li><span>Side gate</span>` + post(at+"/keys", "Check") + `</ul>`
		case r.PostFormValue("preview") != "":
			name, phone, notes, plan = r.FormValue("name"), r.FormValue("phone"), map[bool]string{true: r.FormValue("notes")}[quirk != "preview wipes"], r.FormValue("plan")
			page += `<p>Draft: ` + html.EscapeString(name)
		case r.Method == http.MethodPost:
			all[id], notes = cmp.Or(strings.TrimSpace(r.FormValue("name")), name), r.FormValue("notes")
			if r.FormValue("plan") == "Lapsed" && quirk == "lapsing rewrites" {
				notes = "Closed by the office."
			} else if r.FormValue("plan") == "Lapsed" && quirk == "lapsing adds" {
				notes += " (lapsed)"
			}
			kept.Set(at+"notes", cmp.Or(notes, " "))
			kept.Set(at+"plan", r.FormValue("plan"))
			kept.Set(at+"edited", "yes")
			if quirk != "phone is fixed" {
				kept.Set(at+"phone", cmp.Or(r.FormValue("phone"), " "))
			}
			return redirect(w, r, at)
		case parts[3] == "":
			return page + `<dl><dt>Rooms<dd>North hall` + map[bool]string{false: `<dd>Cellar`}[kept.Has(at+"edited") && quirk == "drops a room"] + `</dl>`
		}
		return page + `<form method=post><label>Name <input name=name required pattern=".*\S.*" value="` + html.EscapeString(name) + `"></label><label>Phone <input type=tel name=phone value="` + html.EscapeString(strings.TrimSpace(phone)) + `"></label><label>Notes <textarea name=notes>` +
			html.EscapeString(strings.TrimSpace(notes)) + `</textarea></label><label>Plan <select name=plan>` + strings.Replace(`<option>Trial<option>Monthly<option>Yearly<option>Lapsed`, ">"+plan, " selected>"+plan, 1) +
			`</select></label><button>Save</button> <button name=preview value=1>Preview</button></form>`
	}
}

func TestAnEditLeavesTheRestOfItsItem(t *testing.T) {
	exploreTwins(t, 130, map[string]twin{
		"sound":                               {tenants(""), ""},
		"an edit drops a value of the page":   {tenants("drops a room"), `takes "Cellar" from under "Rooms"`},
		"an edit empties another tab":         {tenants("drops keys"), `takes "Boathouse" off`},
		"a phone that was there is not saved": {tenants("phone is fixed"), `"Phone" was saved as`},
		"a preview empties a field":           {tenants("preview wipes"), `without what was entered in "Notes"`},
		"the last option rewrites the notes":  {tenants("lapsing rewrites"), "Closed by the office."},
		"the last option adds to the notes":   {tenants("lapsing adds"), ""},
	})
}

func TestSmallPagesAreHeldAgainstThemselves(t *testing.T) {
	days := func(follows string) habit {
		return func(http.ResponseWriter, *http.Request, url.Values) string {
			return `<h1 id=day></h1><p><a href=#/day/1>Monday</a> <a href=#/day/2>Tuesday</a> <a href=#/day/3>Wednesday</a></p><h2>On duty</h2><p id=who></p><script>
				const n = () => +location.hash.slice(-1) || 1, duty = () => who.textContent = ['Kitchen crew', 'Garden crew', 'Night watch'][n() - 1];
				const draw = () => day.textContent = 'Rota of day ' + 'ABC'[n() - 1];
				if (!location.hash) history.replaceState(null, '', '#/day/1');
				onhashchange = () => { draw(); ` + follows + ` }; draw(); duty()</script>`
		}
	}
	board := func(column func(chosen string) string, copies int) habit {
		return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			if title := strings.TrimSpace(r.FormValue("card")); r.Method == http.MethodPost {
				for range copies * min(1, len(title)) {
					kept.Add(column(r.FormValue("lane")), title)
				}
				return redirect(w, r, "/")
			}
			page := wrapping + `<h1>Board</h1><form method=post>` + input("Card", "") + `<label>Lane <select name=lane><option>Later<option>Today</select></label><button>Add</button></form>`
			for _, lane := range []string{"Later", "Today"}[:3-copies] {
				page += `<h2>` + lane + `</h2><ul><li>Oil the ` + strings.ToLower(lane) + ` gate<li>Mend the ` + strings.ToLower(lane) + ` fence`
				for _, title := range kept[lane] {
					page += `<li>` + html.EscapeString(title)
				}
				page += `</ul>`
			}
			return page
		}
	}
	box := func(sends string) habit {
		return func(_ http.ResponseWriter, r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				kept.Set("on", map[string]string{"true": "checked"}[r.FormValue("on")])
			}
			return `<h1>Alerts</h1><label><input type=checkbox ` + kept.Get("on") + ` onchange="if (` + sends + `) fetch('/?on=' + checked, {method: 'POST'})"> Weekly digest</label>`
		}
	}
	chosen, later := func(lane string) string { return lane }, func(string) string { return "Later" }
	exploreTwins(t, 60, map[string]twin{
		"a part follows its day":      {days("duty()"), ""},
		"a part keeps the day before": {days(""), `under "On duty"; a reload shows`},
		"a card goes to its lane":     {board(chosen, 1), ""},
		"a card goes to another lane": {board(later, 1), `the item stands under "Later"`},
		"the server stores it twice":  {board(later, 2), "twice"},
		"a box is sent both ways":     {box("true"), ""},
		"a box is only sent when set": {box("checked"), `"Weekly digest" was saved as off`},
	})
}
