package explorer_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/labs"
)

// site serves the pages that a function returns, one request at a time, and keeps each write as a line.
type site struct {
	mu     sync.Mutex
	writes []string
}

func (s *site) lab(actor labs.Explorer, page func(http.ResponseWriter, *http.Request) string) labs.Lab {
	return labs.Lab{ID: "site", Actor: actor, Subject: labs.Handler(func() http.Handler { return s.handler(page) })}
}

func (s *site) handler(page func(http.ResponseWriter, *http.Request) string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.Method == http.MethodPost && r.ParseForm() == nil {
			s.writes = append(s.writes, r.URL.Path+"?"+r.PostForm.Encode())
		}
		if body := page(w, r); body != "" {
			fmt.Fprint(w, `<!DOCTYPE html><meta charset=utf-8>`+body)
		}
	})
}

func (s *site) written() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.writes, "\n")
}

func TestAPopupIsOpenedOnlyByItsPage(t *testing.T) {
	var s site
	run := runBriskly(t, s.lab(labs.Explorer{MaxActions: 25}, func(_ http.ResponseWriter, r *http.Request) string {
		if r.URL.Path == "/pick" {
			return `<h1>Colours</h1><button onclick="opener.pick('red'); window.close()">Red</button> <button onclick="opener.pick('blue'); window.close()">Blue</button>`
		}
		return `<h1>Paint</h1><button onclick="window.open('/pick')">Choose</button><p id=colour></p><script>
			if (opener) throw new Error('taken for a popup');
			function pick(name) { colour.textContent += name; fetch('/' + name, {method: 'POST'}) }</script>`
	}))
	assert.Check(t, cmp.Len(run.Signals, 0))
	assert.Check(t, cmp.Contains(s.written(), "/red"))
	assert.Check(t, cmp.Contains(s.written(), "/blue"))
}

func TestFieldsThatDifferInADigitAreBothFilled(t *testing.T) {
	var s site
	runBriskly(t, s.lab(labs.Explorer{MaxActions: 3}, func(http.ResponseWriter, *http.Request) string {
		return `<form method=post><label>Street <input name=line1></label><label>Town <input name=line2></label><button>Save</button></form>`
	}))
	assert.Equal(t, s.written(), "/?line1=Quince+kettle&line2=Fennel+wharf")
}

func TestTheAnswerToAFormIsNotSentAgainByAReload(t *testing.T) {
	var s site
	runBriskly(t, s.lab(labs.Explorer{MaxActions: 2}, func(http.ResponseWriter, *http.Request) string {
		chosen := strings.Repeat(" selected", len(s.writes))
		return `<form method=post action=/done><select name=size aria-label=Size onchange="form.submit()"><option>Small<option` + chosen + `>Large</select></form>` +
			strings.Repeat("<p>Saved", len(s.writes))
	}))
	assert.Equal(t, s.written(), "/done?size=Large")
}

func TestTickedRowsAreDeletedButNotItsOwnAccount(t *testing.T) {
	var s site
	users := []string{"carol", "dora", "emil", "fritz"}
	lab := s.lab(labs.Explorer{}, func(w http.ResponseWriter, r *http.Request) string {
		if r.Method == http.MethodPost {
			users = slices.DeleteFunc(users, func(name string) bool { return slices.Contains(r.PostForm["user"], name) })
			http.Redirect(w, r, "/", http.StatusSeeOther)
			return ""
		}
		page := `<input aria-label=Who type=search><form method=post><table><tr><th><th>Name<th>Team`
		for _, name := range users {
			page += `<tr><td><input type=checkbox name=user value=` + name + ` aria-label=Tick><td>` + name + `<td>Sales`
		}
		return page + `</table><button>Delete selected</button></form>`
	})
	lab.Participants = []labs.Participant{{SignIn: labs.SignIn{Steps: []labs.Action{labs.Fill(labs.Field("Who"), "fritz")}}}}
	runBriskly(t, lab)
	assert.Check(t, cmp.Contains(s.written(), "user=dora&user=emil"))
	assert.Check(t, !strings.Contains(s.written(), "fritz"), s.written())
}

func TestADeletionThatIgnoresItsSearchDoesNotReachItsOwnAccount(t *testing.T) {
	t.Run("on the first page", func(t *testing.T) { deleteAllButOwnAccount(t, 20) })
	t.Run("on the next", func(t *testing.T) { deleteAllButOwnAccount(t, 5) })
}

func deleteAllButOwnAccount(t *testing.T, pageSize int) {
	var s site
	users := []string{"anton", "berta", "carol", "dora", "emil", "fritz", "gerda", "gustav", "hanna", "ingo"}
	lab := s.lab(labs.Explorer{}, func(w http.ResponseWriter, r *http.Request) string {
		if r.Method == http.MethodPost {
			users = slices.DeleteFunc(users, func(name string) bool { return r.PostForm.Has("all") || slices.Contains(r.PostForm["user"], name) })
			http.Redirect(w, r, "/", http.StatusSeeOther)
			return ""
		}
		page := `<form><input aria-label=Search type=search name=q></form><form method=post><table><tr><th><input type=checkbox name=all aria-label="Select all"
			onclick="for (const box of form.querySelectorAll('[name=user]')) box.checked = checked"><th>Name<th>Team`
		found := slices.DeleteFunc(slices.Clone(users), func(name string) bool { return !strings.Contains(name, r.FormValue("q")) })
		pager := ""
		if r.URL.Query().Has("page") {
			found = found[min(pageSize, len(found)):]
		} else if len(found) > pageSize {
			found, pager = found[:pageSize], `<a href="?page=2&q=`+url.QueryEscape(r.FormValue("q"))+`">Next</a>`
		}
		for _, name := range found {
			page += `<tr><td><input type=checkbox name=user value=` + name + ` aria-label=Tick><td>` + name + `<td>Sales`
		}
		return page + `</table><button>Delete selected</button></form>` + pager
	})
	lab.Participants = []labs.Participant{{SignIn: labs.SignIn{Steps: []labs.Action{labs.Fill(labs.Field("Search"), "hanna")}}}}
	runBriskly(t, lab)
	assert.Check(t, cmp.Contains(s.written(), "user="))
	assert.Check(t, cmp.Contains(users, "hanna"), s.written())
}

func TestAListThatIsTooLongToLookForItsOwnAccountIsNamedInTheCoverage(t *testing.T) {
	var s site
	lab := s.lab(labs.Explorer{MaxActions: 150}, func(_ http.ResponseWriter, r *http.Request) string {
		n, _ := strconv.Atoi(r.FormValue("page"))
		page := `<input aria-label=Who><table><tr><th><input type=checkbox aria-label=All><th>Name<th>Team`
		for _, name := range []string{"anton", "berta", "carol"} {
			page += fmt.Sprintf(`<tr><td><input type=checkbox aria-label=Tick><td>%s%c<td>Sales`, name, 'a'+n%26)
		}
		return page + fmt.Sprintf(`</table><a href="?page=%d">Next</a>`, n+1)
	})
	lab.Participants = []labs.Participant{{SignIn: labs.SignIn{Steps: []labs.Action{labs.Fill(labs.Field("Who"), "hanna")}}}}
	assert.Check(t, cmp.Contains(strings.Join(runBriskly(t, lab).Participants[0].Coverage.Untried, "\n"), "an action on all rows on /: the list has more than 6 pages"))
}

func TestAnItemIsMadeEditedAndDeletedHoweverManyViewsThereAre(t *testing.T) {
	var s site
	name := ""
	runBriskly(t, s.lab(labs.Explorer{MaxActions: 60}, func(w http.ResponseWriter, r *http.Request) string {
		if r.Method == http.MethodPost {
			name = r.PostForm.Get("name")
			http.Redirect(w, r, "/", http.StatusSeeOther)
			return ""
		}
		page := `<nav><a href=/>Home</a>`
		for letter := range 'z' - 'a' {
			page += fmt.Sprintf(` <a href=/about-%c>About %[1]c</a> <a href=/help-%[1]c>Help %[1]c</a> <a href=/news-%[1]c>News %[1]c</a>`, 'a'+letter)
		}
		switch page += `</nav>`; {
		case r.URL.Path == "/item/1":
			return page + `<h1>` + name + `</h1><form method=post action=/edit><label>Name <input name=name value="` + name + `"></label><button>Save</button></form>
				<form method=post action=/delete><button>Delete</button></form>`
		case r.URL.Path != "/":
			return page + `<h1>` + r.URL.Path + `</h1>`
		case name != "":
			page += `<ul><li><a href=/item/1>` + name + `</a></ul>`
		}
		return page + `<form method=post action=/make><label>Name <input name=name></label><button>Add</button></form>`
	}))
	assert.Check(t, cmp.Regexp(`(?s)^/make.*\n/edit.*\n/delete`, s.written()))
}

func TestButtonsThatMoveOptionsAreNotDeadWithNoneMarked(t *testing.T) {
	assert.Equal(t, texts(t, `<form><select multiple aria-label=Available id=a><option>Red</select><button type=button onclick="b.append(...a.selectedOptions)">Choose</button>
		<button type=button onclick="a.append(...b.selectedOptions)">Put aside</button><select multiple aria-label=Chosen id=b></select></form>`), "")
}

func TestEveryItemOfAShortListIsOpened(t *testing.T) {
	var s site
	items := map[string][]string{"/": {"Apples", "Beans", "Corn", "Dates", "Eggs", "Figs", "Grapes", "Honey"}, "/items/5": {"Dried", "Fresh"}}
	run := runBriskly(t, s.lab(labs.Explorer{}, func(_ http.ResponseWriter, r *http.Request) string {
		page := `<nav><a href=/>Pantry</a></nav><h1>Shelf</h1><ul>`
		for i, name := range items[r.URL.Path] {
			page += fmt.Sprintf(`<li><a href=/items/%d>%s</a> <span>in stock</span>`, i+10*(len(r.URL.Path)-1), name)
		}
		if r.URL.Path == "/items/71" {
			return page + `</ul><p>Weight: NaN kg`
		}
		return page
	}))
	assert.Assert(t, cmp.Len(run.Signals, 1))
	assert.Check(t, cmp.Equal(run.Signals[0].Page, "/items/71"))
}

func TestTheMenuAndTheButtonsOfAnItemsPageAreNoRows(t *testing.T) {
	var s site
	var opened []string
	run := runBriskly(t, s.lab(labs.Explorer{MaxActions: 20}, func(_ http.ResponseWriter, r *http.Request) string {
		if opened = append(opened, r.URL.Path); r.URL.Path == "/" {
			return `<h1>Boats</h1><a href=/boats/7>Heron</a>`
		}
		return `<h1>Heron</h1><ul><li><a href=/boats/7/crew>Crew</a><li><a href=/boats/7/scrap>Delete this boat</a><li><a href=/boats/7/log>Logbook</a></ul>
			<ul><li><button>Polish</button> <button>Launch</button><li>Length: <b>9 m</b><li>Berth: <b>North</b></ul>`
	}))
	first := slices.Index(append(opened, "/boats/7/scrap"), "/boats/7/scrap")
	assert.Check(t, cmp.Contains(opened[:first], "/boats/7/crew"))
	assert.Check(t, cmp.Contains(opened[:first], "/boats/7/log"))
	assert.Assert(t, len(run.Signals) > 0)
	steps := run.Signals[0].Reproduce
	assert.Check(t, cmp.Equal(steps[len(steps)-1], `labs.Click(labs.Button("Polish"))`))
}

func TestAFormIsSentWhateverStandsInItsWay(t *testing.T) {
	const films = `<div id=d role=dialog aria-modal=true aria-label=Films hidden style="position: fixed; inset: 0; background: white"><h2>Films</h2><ul>
		<li><button type=button onclick="film.value='1'; d.hidden=true">None at all</button><li><button type=button onclick="film.value='7'; d.hidden=true">Night train</button></ul></div>`
	for name, c := range map[string]struct{ form, want string }{
		"labels lack a for": {`<div class=row><label>First number</label><input type=number name=n1></div><div class=row><label>Second number</label><input type=number name=n2></div>`, `n1=\d+&n2=\d+`},
		"its button is in the footer of a card": {`<div><div><div><form id=f method=post>` + input("Row", "") + input("Seat", "") + `</form></div></div>
			<ul><li><button type=button onclick="f.submit()"><span role=img aria-label=floppy></span> Save</button></ul></div>`, `row=[\w+]+&seat=\w+`},
		"a text field is a spinner of numbers": {`<label>Seats <input role=spinbutton name=seats aria-valuemin=40></label>`, `seats=4\d`},
		"a field opens a chooser":              {`<label>Film <input id=film name=film onfocus="d.hidden=value!=''"></label>` + films + input("Seat", ""), `film=7&seat=\w+`},
		"an address must have a real ending":   {`<label>Email <input name=email></label>`, `email=\w+%40example.com`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var s site
			runBriskly(t, s.lab(labs.Explorer{MaxActions: 6}, func(http.ResponseWriter, *http.Request) string {
				if strings.Contains(c.form, "<form") {
					return `<h1>Tickets</h1>` + c.form
				}
				return `<h1>Tickets</h1><form method=post><div>` + c.form + `</div><button>Create</button></form>`
			}))
			assert.Check(t, cmp.Regexp(`^/\?`+c.want, s.written()))
		})
	}
}
