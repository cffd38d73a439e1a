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

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

// twin is an app, and a part of the one signal that it gives. A sound one has none.
type twin struct {
	app  habit
	want string
}

func exploreTwins(t *testing.T, actions int, twins map[string]twin) {
	for name, c := range twins {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := explored(t, actions, c.app)
			assert.Check(t, is.Contains(got, c.want))
			assert.Check(t, (got == "") == (c.want == "") && !strings.Contains(got, "\n"), got)
		})
	}
}

func post(path, name string) string {
	return ` <form method=post action="` + path + `" style="display: inline"><button>` + name + `</button></form>`
}

// names keeps the items of an app, each under its index. One that is gone or put away has that as its state.
func names(kept url.Values, seeds ...string) []string {
	if !kept.Has("names") {
		kept["names"] = seeds
	}
	return kept["names"]
}

// clubs can be searched, added and deleted. quirk is what it does otherwise than most.
func clubs(quirk string) habit {
	return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		all, q, name := names(kept, "Ruderclub Nord", "Schachfreunde", "Tanzkreis Mitte"), r.FormValue("q"), strings.TrimSpace(r.FormValue("name"))
		gone := func(i int) bool { return kept.Has("/weg/" + strconv.Itoa(i)) }
		page, rows, options := `<h1>Vereine</h1>`, "", ""
		for i, club := range all {
			switch {
			case r.Method == http.MethodPost && club == name && (!gone(i) || strings.HasPrefix(quirk, "taken")):
				page += `<p role=alert style="color: red">Fehler: Der Name ist schon vergeben.`
				name = ""
			case q != "" && i > 2 && (quirk == "unindexed" || quirk == "slow index" && !kept.Has("asked"+q)):
				continue
			}
			if (!gone(i) || q != "" && quirk == "found") && strings.Contains(strings.ToLower(club), strings.ToLower(q)) {
				rows += `<li><span>` + html.EscapeString(club) + `</span>` + post("/weg/"+strconv.Itoa(i), "Löschen")
			}
			if !gone(i) || quirk == "offered" {
				options += `<option>` + html.EscapeString(club)
			}
		}
		kept.Set("asked"+q, "")
		nav := `<style>*{overflow-wrap: anywhere; max-width: 900px}</style><nav><a href=/>Vereine</a> <a href=/wahl>Wahl</a> ` + map[string]string{"taken in the bin": `<a href=/korb>Papierkorb</a>`}[quirk] + `</nav>`
		switch {
		case r.URL.Path == "/korb":
			return nav + `<h1>Papierkorb</h1>`
		case r.URL.Path == "/wahl":
			return nav + `<h1>Stimme</h1>` + map[bool]string{true: `<p role=status>Danke`}[r.Method == http.MethodPost] +
				`<form method=post><label>Verein <select name=v>` + options + `</select></label><button>Hinzufügen</button></form>`
		case r.URL.Path != "/":
			kept.Set(r.URL.Path, "")
			return redirect(w, r, "/")
		case name != "":
			kept.Add("names", name)
			return redirect(w, r, "/")
		}
		return nav + page + `<form><input type=search name=q aria-label=Suche value="` + html.EscapeString(q) + `"><button>Suchen</button></form><ul>` + rows +
			`</ul><form method=post><label>Name <input name=name required pattern=".*\S.*" value="` + html.EscapeString(r.FormValue("name")) + `"></label><button>Anlegen</button></form>`
	}
}

func TestAnItemIsAskedAfterWhenItHasComeAndGone(t *testing.T) {
	exploreTwins(t, 160, map[string]twin{
		"an index is late":              {clubs("slow index"), ""},
		"a name is kept in the bin":     {clubs("taken in the bin"), ""},
		"a new item is never found":     {clubs("unindexed"), "does not find"},
		"a deleted item is found":       {clubs("found"), `was deleted, and a search in "Suche" still lists it`},
		"a deleted item is an option":   {clubs("offered"), `was deleted, and on a fresh page "Verein" still offers it`},
		"a deleted item keeps its name": {clubs("taken"), "refuses that name for a new item"},
	})
}

func letters(quirk string) habit {
	return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		if id := r.FormValue("id"); r.Method == http.MethodPost {
			kept.Set(id, map[string]string{"": "/archives", "/archives": ""}[kept.Get(id)]+map[bool]string{true: "lost"}[quirk == kept.Get(id)+"lost"])
			return redirect(w, r, r.URL.Path)
		}
		rows := ""
		for i, letter := range []string{"Facture de mars", "Bail du local", "Devis toiture"} {
			if id := strconv.Itoa(i); cmp.Or(kept.Get(id), "/") == r.URL.Path {
				rows += `<div class=carte><b>` + letter + `</b>` + post("?id="+id, map[bool]string{true: "Archiver", false: "Restaurer"}[r.URL.Path == "/"]) + `</div>`
			}
		}
		return `<nav><a href=/>Courrier</a> <a href=/archives>Archives</a></nav><h1>` + map[bool]string{true: "Courrier", false: "Archives"}[r.URL.Path == "/"] + `</h1><section>` + cmp.Or(rows, `<p>Aucun courrier.`) + `</section>`
	}
}

func TestARowIsFollowedToTheArchiveAndBack(t *testing.T) {
	exploreTwins(t, 60, map[string]twin{
		"sound":                {letters(""), ""},
		"lost on the way":      {letters("lost"), "off its list, and /archives does not have it"},
		"lost on the way back": {letters("/archiveslost"), `button "Restaurer" takes`},
	})
}

// tickets have pages of their own, with comments and an editor.
func tickets(quirk string) habit {
	return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		all := names(kept, "Printer jams", "Door sticks", "Lamp flickers")
		parts := strings.Split(r.URL.Path+"//", "/")
		id, err := strconv.Atoi(parts[2])
		page := "/t/" + parts[2]
		switch {
		case err != nil:
			list := `<style>*{overflow-wrap: anywhere}</style><h1>Tickets</h1><ul>`
			for i, title := range all {
				list += fmt.Sprintf(`<li><a href=/t/%d>%s</a>`, i+1, html.EscapeString(title))
			}
			return list
		case parts[3] == "edit" && r.Method == http.MethodGet:
			return `<h1>Edit</h1><form method=post><label>Title <input name=title required pattern=".*\S.*" value="` + html.EscapeString(all[id-1]) + `"></label><button>Save</button></form>`
		case parts[3] == "edit":
			if all[id-1] = r.FormValue("title"); quirk == "edit drops" {
				kept.Del(page)
			}
			return redirect(w, r, page)
		case r.Method == http.MethodPost:
			if quirk == "replaces" {
				kept.Del(page)
			}
			entry := `<p class=entry>` + html.EscapeString(r.FormValue("text"))
			kept.Add(cmp.Or(map[string]string{"on the first": "/t/1"}[quirk], page), entry)
			kept.Add("all", entry)
			return redirect(w, r, page)
		}
		entries, feed := kept[cmp.Or(map[string]string{"on all": "all"}[quirk], page)], ""
		if quirk == "feed" {
			feed = `<h2>Lately, everywhere</h2><div>` + strings.Join(kept["all"], "") + `</div>`
		}
		return `<style>*{overflow-wrap: anywhere}</style><nav><a href=/>Tickets</a></nav><h1>` + html.EscapeString(all[id-1]) + `</h1><a href=` + page + `/edit>Edit</a><div>` + strings.Join(entries, "") +
			`</div><form method=post action=` + page + `/comments><label>Comment <input name=text required pattern=".*\S.*"></label><button>Add comment</button></form>` + feed
	}
}

func TestAnEntryIsHeldAgainstItsItem(t *testing.T) {
	exploreTwins(t, 200, map[string]twin{
		"a feed has those of all items": {tickets("feed"), ""},
		"it goes to another item":       {tickets("on the first"), "instead"},
		"it shows on every item":        {tickets("on all"), "shows on other items too"},
		"it replaces the one before":    {tickets("replaces"), "which it had added before"},
		"an edit drops it":              {tickets("edit drops"), "off the item's page"},
	})
}

// switches save themselves. change does that, and the page then shows what is kept unless it is blind.
func switches(blind bool, change func(on []string, name string, to bool) []string) habit {
	return func(_ http.ResponseWriter, r *http.Request, kept url.Values) string {
		on := names(kept, "Mail", "Post")
		if r.Method == http.MethodPut {
			kept["names"] = change(on, r.FormValue("name"), r.FormValue("to") == "true")
			return strings.Join(kept["names"], " ")
		}
		page := `<h1>Alerts</h1><p role=status id=said></p><div>`
		for _, name := range []string{"Mail", "Post", "Phone"} {
			page += `<p><label><input type=checkbox name=` + name + map[bool]string{true: " checked"}[slices.Contains(on, name)] + `> ` + name + `</label>`
		}
		return page + fmt.Sprintf(`</div><script>onchange = async ({target: box}) => {
			const on = await (await fetch('?name=' + box.name + '&to=' + box.checked, {method: 'PUT'})).text();
			if (!%t) for (const o of document.querySelectorAll('input')) o.checked = on.includes(o.name);
			said.textContent = 'Saved.' }</script>`, blind)
	}
}

func TestAFieldThatSavesItselfIsChangedBothWays(t *testing.T) {
	set := func(on []string, name string, to bool) []string {
		if on = slices.DeleteFunc(on, func(o string) bool { return o == name }); to {
			on = append(on, name)
		}
		return on
	}
	exploreTwins(t, 40, map[string]twin{
		"at most two can be on": {switches(false, func(on []string, name string, to bool) []string {
			on = set(on, name, to)
			return on[max(0, len(on)-2):]
		}), ""},
		"one cannot be turned off": {switches(true, func(on []string, name string, to bool) []string { return set(on, name, to || name == "Phone") }),
			`"Phone" was saved as off`},
		"one that is turned on clears the rest": {switches(false, func(on []string, name string, to bool) []string {
			return set(map[bool][]string{false: on}[to], name, to)
		}),
			"although the two were on together"},
		"the rest are gone after a reload": {switches(true, func(_ []string, name string, to bool) []string { return set(nil, name, to) }), "after a reload that is off"},
	})
}
