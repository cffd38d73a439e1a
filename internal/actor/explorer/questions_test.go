package explorer_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

// plots asks on a page of its own before it deletes. question is that page's form, and fault what it does wrong.
func plots(link, question, fault string) habit {
	return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		all, nav := []string{"North field", "Orchard", "Long meadow", "Mill pond"}, `<nav><a href=/>Plots</a></nav>`
		id, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/p/"))
		switch {
		case err == nil && r.Method == http.MethodGet:
			return nav + `<h1>` + all[id] + `</h1><p>?</p><form method=post>` + question + `</form>`
		case err == nil:
			if fault == "next" {
				id = (id + 1) % len(all)
			}
			if fault != "ignored" && !strings.HasPrefix(fault, "says") && (!r.PostForm.Has("no") || fault == "either") {
				kept.Set(all[id], "gone")
			}
			kept.Set("said", map[string]string{"says so": "Poistettu.", "says why not": "Pelto on käytössä."}[fault])
			return redirect(w, r, "/")
		}
		page := nav + `<h1>Plots</h1><p>` + kept.Get("said") + `<table><tr><th>Name<th>Size<th>`
		kept.Del("said")
		for i, name := range all {
			if !kept.Has(name) {
				page += fmt.Sprintf(`<tr><td>%s<td>%d ha<td><a href=/p/%d>%s</a>`, name, 3+i, i, link)
			}
		}
		return page
	}
}

func TestAQuestionOnItsOwnPageIsAnsweredInAnyWords(t *testing.T) {
	twins := map[string]twin{}
	for name, c := range map[string][2]string{
		"one button":              {"Delete", `<button>Do it!</button> <a href=/>Take me back</a>`},
		"an input":                {"Poista", `<input type=submit value="Jatka">`},
		"a way out before it":     {"Löschen", `<button name=no>Abbrechen</button> <button>Weg damit</button>`},
		"two unknown, no first":   {"Poista", `<button name=no>Jätä</button> <button>Antaa mennä</button>`},
		"two unknown, no last":    {"Delete", `<button>Off it goes</button> <button name=no>Leave it be</button>`},
		"a box that must be set":  {"Supprimer", `<label><input type=checkbox name=ok required> J'ai compris</label> <button>Allons-y</button>`},
		"a choice for its things": {"Remove", `<label>Give its crops to <select name=to><option>Nobody<option>The barn</select></label> <button>Proceed</button>`},
	} {
		twins[name+", sound"] = twin{plots(c[0], c[1], ""), ""}
		twins[name+", ignored"] = twin{plots(c[0], c[1], "ignored"), "is still in the list"}
		twins[name+", another row"] = twin{plots(c[0], c[1], "next"), "Orchard"}
	}
	twins["the way out deletes too"] = twin{plots("Löschen", `<button name=no>Abbrechen</button> <button>Weg damit</button>`, "either"), "although the answer is Cancel"}
	twins["it is ignored, and said to be done"] = twin{plots("Poista", `<button>Jatka</button>`, "says so"), "says that it has worked"}
	twins["it is turned down in plain words"] = twin{plots("Poista", `<button>Jatka</button>`, "says why not"), ""}
	exploreTwins(t, 40, twins)
}

func TestFieldsThatAreGarbledAlikeAreOneSignal(t *testing.T) {
	card := func(motto func(string) string) habit {
		return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				kept.Set("title", html.EscapeString(r.FormValue("title")))
				kept.Set("motto", motto(r.FormValue("motto")))
				return redirect(w, r, "/")
			}
			return `<h1>Card</h1><form method=post>` + input("Title", kept.Get("title")) + input("Motto", kept.Get("motto")) + `<button>Save</button></form>`
		}
	}
	exploreTwins(t, 30, map[string]twin{"alike": {card(html.EscapeString), `"Title" was sent as`}})
	if got := explored(t, 30, card(strings.NewReplacer(`'`, `\'`, `"`, `\"`).Replace)); strings.Count(got, "comes back garbled") != 2 {
		t.Errorf("two kinds of garbling gave:\n%s", got)
	}
}
