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

// files is an app with three items, each with an editor. It keeps their titles, and has more draw the rest of a form and take what that sends.
func files(more func(r *http.Request, kept url.Values) string) habit {
	titles := map[string]string{"/akte/1": "Dach undicht", "/akte/2": "Fenster klemmt", "/akte/3": "Heizung kalt"}
	return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		title := func(path string) string { return cmp.Or(kept.Get(path), titles[path]) }
		if titles[r.URL.Path] == "" {
			page := `<h1>Akten</h1><ul>`
			for _, path := range []string{"/akte/1", "/akte/2", "/akte/3"} {
				page += `<li><a href=` + path + `>` + html.EscapeString(title(path)) + `</a>`
			}
			return page
		}
		rest := more(r, kept)
		if r.Method == http.MethodPost {
			kept.Set(r.URL.Path, r.FormValue("titel"))
			return redirect(w, r, r.URL.Path)
		}
		return `<h1>Akte</h1><a href=/>Alle</a><form method=post>` + input("Titel", title(r.URL.Path)) + rest + `<button>Speichern</button></form>`
	}
}

// logged draws a log with the field that adds to it.
func logged(r *http.Request, kept url.Values) string {
	if r.Method == http.MethodPost {
		kept.Add("log"+r.URL.Path, "<p>"+html.EscapeString(r.FormValue("x")))
	}
	return strings.Join(kept["log"+r.URL.Path], "") + `<p><label>Notiz zum Vorgang <textarea name=x></textarea></label>`
}

// Each sound app has a twin that differs only in what the control case can see.
func TestAFieldThatComesBackAsItWasIsJudgedByAControlCase(t *testing.T) {
	second := func(r *http.Request, text string) string { return map[bool]string{true: text}[r.URL.Path != "/akte/2"] }
	lines := func(takes string) habit {
		return files(func(r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				all := strings.Split(r.FormValue("x"), "\n")
				kept.Set("x", strings.Join(slices.DeleteFunc(all, func(line string) bool { return !strings.Contains(line, takes) }), "\n"))
			}
			return `<label>Programme <textarea name=x>` + html.EscapeString(kept.Get("x")) + `</textarea></label>`
		})
	}
	becomes := func(value string) habit {
		return files(func(r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				kept.Set("grenze"+r.URL.Path, value)
			}
			return input("Grenze", kept.Get("grenze"+r.URL.Path))
		})
	}
	exploreTwins(t, 30, map[string]twin{
		"a box holds for one entry of a log": {files(func(r *http.Request, kept url.Values) string {
			return logged(r, kept) + `<label><input type=checkbox name=m checked> Intern</label>`
		}), ""},
		"a box beside a log differs between items": {files(func(r *http.Request, kept url.Values) string {
			return logged(r, kept) + `<label><input type=checkbox name=m` + second(r, " checked") + `> Intern</label>`
		}), `"Intern" was saved as`},
		"an order is ticked by default": {files(func(*http.Request, url.Values) string {
			return `<label><input type=checkbox name=m checked> Notify the owner</label>`
		}), ""},
		"such a box differs between items": {files(func(r *http.Request, _ url.Values) string {
			return `<label><input type=checkbox name=m` + cmp.Or(second(r, " "), " checked") + `> Send reminders</label>`
		}), `"Send reminders" was saved as`},
		"a select says how to save": {files(func(*http.Request, url.Values) string {
			return `<label>Reihenfolge <select name=d><option>Unverändert<option>Ans Ende</select></label>`
		}), ""},
		"a select differs between items": {files(func(r *http.Request, _ url.Values) string {
			return `<label>Stufe <select name=d><option>Niedrig<option` + second(r, " selected") + `>Hoch</select></label>`
		}), `"Stufe" was saved as`},
		"a field takes only words that the app knows": {files(func(*http.Request, url.Values) string { return input("Modus", "standard") }), ""},
		"the app's words are in capitals":             {files(func(*http.Request, url.Values) string { return input("Stufe", "INFO") }), ""},
		"the app's words have hyphens":                {files(func(*http.Request, url.Values) string { return input("Folge", "round-robin") }), ""},
		"a field holds a person's word":               {files(func(*http.Request, url.Values) string { return input("Ort", "Keller") }), `"Ort" was saved as`},
		"a name is no keyword":                        {files(func(*http.Request, url.Values) string { return input("Name", "keller") }), `"Name" was saved as`},
		"a date is written in another way":            {files(func(r *http.Request, _ url.Values) string { return input("Datum", second(r, "3. Mai 2027")) }), ""},
		"a date is written as it was typed": {files(func(*http.Request, url.Values) string {
			return `<label>Datum <input name=d placeholder=JJJJ-MM-TT></label>`
		}), `"Datum" was saved as`},
		"words are read as an amount":        {becomes("0,00 €"), ""},
		"words are read as a time":           {becomes("00:00"), ""},
		"words give way to a default number": {becomes("25"), ""},
		"words give way to other words":      {becomes("Unbekannt"), `"Grenze" was saved as`},
		"a field of one word differs between items": {files(func(r *http.Request, _ url.Values) string {
			return input("Modus", cmp.Or(second(r, "leise"), "standard"))
		}), `"Modus" was saved as`},
		"a box keeps only settings":  {lines(" = "), ""},
		"a box keeps only addresses": {lines("@"), ""},
		"a box keeps nothing":        {lines("\x00"), `"Programme" was saved as`},
	})
}

func TestAPageThatLacksItsDataIsNotExcused(t *testing.T) {
	for _, page := range []string{`<h1>Orders</h1>`, `<p>Your orders<table><tr><th>Name<th>Sum</table>`, `<p>Your orders<p>Something went wrong`} {
		assert.Check(t, is.Contains(explored(t, 2, func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.URL.Path == "/orders" {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			return `<a href=/>Home</a>` + page + `<script>fetch('/orders')</script>`
		}), "GET /orders, which answers 503"), page)
	}
}

func TestAFormThatAsksAnUnknownAddressIsBroken(t *testing.T) {
	assert.Check(t, is.Contains(explored(t, 8, func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
		if r.URL.Path != "/" {
			return notFound(w, `<pre>Cannot GET `+r.URL.Path)
		}
		return `<form action=/parcel>` + input("Parcel", "") + `<button>Track</button></form>`
	}), `leads to /parcel, which answers 404`))
}

func TestASearchThatNarrowsNothingMayWaitForAChoice(t *testing.T) {
	stock := func(prompt string, narrows bool) habit {
		return func(_ http.ResponseWriter, r *http.Request, _ url.Values) string {
			rows, chosen := `<tr><td>Blue mug<td>4<tr><td>Tea tray<td>9<tr><td>Egg cup<td>2`, ""
			if r.FormValue("by") == "1" {
				rows, chosen = map[bool]string{true: `<tr><td>Blue mug<td>4<tr><td>Egg cup<td>2`}[narrows], " selected"
			}
			return `<h1>Items</h1><form><select name=by aria-label=Facet>` + prompt + `<option value=1` + chosen + `>glaze</select> <input name=filter_value aria-label=Value value="` +
				html.EscapeString(r.FormValue("filter_value")) + `"> <input type=submit value=Apply></form><table><tr><th>Name<th>Stock` + rows + `</table>`
		}
	}
	exploreTwins(t, 60, map[string]twin{
		"a prompt in dashes":               {stock(`<option value="">- column -`, false), ""},
		"a prompt in plain words":          {stock(`<option value="">Choose a field`, false), ""},
		"a prompt that has a value":        {stock(`<option value=-1>Valitse kenttä`, false), ""},
		"the choice is a filter by itself": {stock(`<option value="">Choose a finish`, true), "though none has that text"},
	})
}

func TestANewNameIsUsedUpOnceItNamesTheItem(t *testing.T) {
	renamer := func(shows string) habit {
		return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			all := names(kept, "height", "width")
			id, _ := strconv.Atoi(r.FormValue("id"))
			if name := strings.Join(strings.Fields(r.FormValue("to")), "_"); r.Method == http.MethodPost {
				all[id] = cmp.Or(name, all[id])
				return redirect(w, r, "/")
			} else if r.URL.Path == "/rename" {
				return `<h1>Rename</h1><form method=post><label>Column ` + fmt.Sprintf(shows, html.EscapeString(all[id])) + `</label>` + input("To", "") + `<button>Rename column</button></form>`
			}
			return fmt.Sprintf(`<style>*{overflow-wrap: anywhere}</style><h1>Columns</h1><table><tr><th>Name<th>Type<th><tr><td>%s<td>integer<td><a href="/rename?id=0">Rename</a><tr><td>%s<td>text<td><a href="/rename?id=1">Rename</a></table>`,
				html.EscapeString(all[0]), html.EscapeString(all[1]))
		}
	}
	exploreTwins(t, 50, map[string]twin{
		"in a select":            {renamer(`<select name=of style="width: 9em"><option>%s (stored)</select>`), ""},
		"in a field that is set": {renamer(`<input name=of readonly value="%s">`), ""},
	})
}
