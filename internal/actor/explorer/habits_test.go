package explorer_test

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/labs"
)

// A habit is something that real apps rightly do, and that looks like a defect. It keeps what it likes in kept.
type habit func(w http.ResponseWriter, r *http.Request, kept url.Values) string

func redirect(w http.ResponseWriter, r *http.Request, to string) string {
	http.Redirect(w, r, to, http.StatusSeeOther)
	return ""
}

func notFound(w http.ResponseWriter, page string) string {
	w.Header().Set("Content-Type", "text/html")
	w.WriteHeader(http.StatusNotFound)
	return page
}

func input(label, value string) string {
	return fmt.Sprintf(`<p><label>%s <input name=%s value="%s"></label>`, label, strings.ToLower(label), html.EscapeString(value))
}

// explored gives what an explorer reports of an app whose every world starts with nothing kept.
func explored(t *testing.T, actions int, app habit) string {
	t.Helper()
	return textsOf(runBriskly(t, labs.Lab{ID: "habit", Actor: labs.Explorer{MaxActions: actions}, Subject: labs.Handler(func() http.Handler {
		kept := url.Values{}
		return new(site).handler(func(w http.ResponseWriter, r *http.Request) string { return app(w, r, kept) })
	})}))
}

func TestTheHabitsOfRealAppsAreNoDefects(t *testing.T) {
	for name, app := range map[string]habit{
		"the old address of a renamed item offers to make it anew": func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			stored, asked := cmp.Or(kept.Get("name"), "Spring release"), strings.TrimPrefix(r.URL.Path, "/goals/")
			switch {
			case r.Method == http.MethodPost:
				kept.Set("name", r.FormValue("name"))
				return redirect(w, r, "/goals/"+url.PathEscape(kept.Get("name")))
			case r.URL.Path == "/":
				return redirect(w, r, "/goals/"+url.PathEscape(stored)+"?action=edit")
			case r.URL.Query().Has("action"):
				return `<h1>Goal</h1><form method=post>` + input("Name", asked) + `<button>Save</button></form>`
			}
			return `<h1>Saved</h1><a href=/>Edit</a>`
		},
		"a query is sent by POST, and kept in the address": func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.Method == http.MethodPost {
				return redirect(w, r, "/?"+r.PostForm.Encode())
			}
			if r.URL.RawQuery == "" {
				return redirect(w, r, "/?owner=Alba+Ruiz")
			}
			return `<h1>Tickets</h1><a href=/>Start</a><form method=post>` + input("Owner", r.FormValue("owner")) + `<button>Update</button></form>`
		},
		"the first button shows what the last would save": func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			text := cmp.Or(kept.Get("text"), "Some words")
			if r.Method == http.MethodPost {
				text = r.FormValue("text")
				kept.Set("author", r.FormValue("author"))
			}
			if r.PostForm.Has("save") {
				kept.Set("text", text)
				return redirect(w, r, "/")
			}
			return `<h1>Page</h1><form method=post>` + input("Text", text) + input("Author", kept.Get("author")) + `<button name=diff>Compare</button><button name=save>Submit changes</button></form>`
		},
		"an item is looked up by its number": func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.URL.Path == "/go" {
				return redirect(w, r, "/issue"+url.PathEscape(cmp.Or(r.FormValue("number"), "0")))
			}
			if r.URL.Path != "/" {
				return notFound(w, `<h1>No such issue</h1><a href=/>Home</a>`)
			}
			return `<form action=/go><label>Number <input name=number required></label><button>Show</button></form>`
		},
		"an item is looked up by a query, and there is none": func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.URL.Path == "/track" {
				return notFound(w, `<h1>Unknown parcel</h1><a href=/>Home</a>`)
			}
			return `<form action=/track>` + input("Parcel", "") + `<button>Track</button></form>`
		},
		"links to items that are gone lead back, and each says so in the same words": func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			if r.URL.Path != "/" {
				kept.Set("said", `<p role=status>That item was deleted.`)
				return redirect(w, r, "/")
			}
			said := kept.Get("said")
			kept.Del("said")
			return `<h1>Recent changes</h1>` + said + `<p><a href=/books/7>Tide tables</a><div><a href=/authors/3>Alba Ruiz</a></div>`
		},
		"a link has no address on the page to which it leads": func(_ http.ResponseWriter, r *http.Request, _ url.Values) string {
			return `<h1>Manual</h1><p><a href=` + map[bool]string{true: "#", false: "/"}[r.URL.Path == "/"] + `>Contents</a></p><div><a href=/setup>Setting up</a></div>`
		},
		"the options of a choice are named anew once it is saved": func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				kept.Set("title", r.FormValue("title"))
				kept.Set("shelf", r.FormValue("shelf"))
				return redirect(w, r, "/")
			}
			options := map[bool]string{false: `<option value=a>Hall (one)<option value=b>Attic (none)`, true: `<option value=a>Hall (none)<option value=b selected>Attic (one)`}
			return `<h1>Book</h1><form method=post>` + input("Title", cmp.Or(kept.Get("title"), "Tide tables")) + `<label>Shelf <select name=shelf>` + options[kept.Get("shelf") == "b"] + `</select></label><button>Save</button></form>`
		},
		"a console gives back its command, and not the list that helps to write it": func(_ http.ResponseWriter, r *http.Request, _ url.Values) string {
			return `<h1>Console</h1><form method=post>` + input("Command", cmp.Or(r.FormValue("command"), "list all books")) +
				`<label>Columns <select multiple><option>title<option>pages</select></label><button>Go</button></form>`
		},
		"a bar of tools is boxed as the item below it is": func(http.ResponseWriter, *http.Request, url.Values) string {
			return `<h1>Links</h1><div><div class=grid><span>Filters</span> <span>Links per page</span> <span>Twenty</span> <button onclick="pick.checked = !pick.checked">Select all</button></div>
				<div class=grid><b>Sticky</b> <i>Tide tables</i> <label><input type=checkbox id=pick aria-label=Pick></label></div></div>`
		},
		"a file is named like a translation key": func(http.ResponseWriter, *http.Request, url.Values) string {
			return `<h1>depot.sqlite</h1><a href="/?open=depot.sqlite">Open</a>`
		},
		"a text field takes numbers, and says nothing of that": func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				kept.Set("title", r.FormValue("title"))
				kept.Set("quota", "0")
				return redirect(w, r, "/")
			}
			return `<h1>Mailbox</h1><form method=post>` + input("Title", cmp.Or(kept.Get("title"), "Front desk")) + input("Quota", kept.Get("quota")) + `<button>Save</button></form>`
		},
		"a form that is laid out by a table sends a download": func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.Method == http.MethodPost {
				w.Header().Set("Content-Disposition", "attachment")
			}
			return `<table><tr><td><a href=/>Home</a><td><h1>Export</h1><form method=post>` + input("File", "all books") + `<button>Export</button></form></table>`
		},
		"a page that has no entries answers 404": func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.URL.Path == "/" {
				return `<a href=/wiki/Imprint>Imprint</a>`
			}
			return notFound(w, `<h1>Imprint</h1><p>There is no text in this page.<p><a href=/>Create this page</a>`)
		},
		"a page that is missing invites to make it": func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.URL.Path == "/" {
				return `<a href=/talk>Discussion</a> <button title="Show hints" onclick="title = title[0] == 'S' ? 'Hide hints' : 'Show hints'">Hints</button>`
			}
			return notFound(w, `<h1>Create a new item</h1><a href=/>Markdown</a>`)
		},
		"a feature that is switched off answers 503": func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.URL.Path == "/upgrade" {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			return `<p>All is up to date.</p><a href=/about>About</a><script>fetch('/upgrade')</script>`
		},
		"a page gets its data, and also asks for a feature that is not there": func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.URL.Path == "/shares" {
				return notFound(w, "")
			}
			return `<button onclick="fetch('/', {method: 'PROPFIND'}).then(() => { out.innerHTML = out.innerHTML; fetch('/shares', {method: 'POST'}) })">Show all</button><p id=out><b>One calendar</b>`
		},
		"a popup's button fills a field of its opener": func(_ http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.URL.Path == "/pick" {
				return `<h1>Terms</h1><button onclick="opener.terms.value += 'x'">Take over</button>`
			}
			return `<button onclick="window.open('/pick')">Choose</button><input id=terms aria-label=Terms readonly>`
		},
		"Save has nothing to save": func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.Method == http.MethodPost {
				return redirect(w, r, "/")
			}
			return `<h1>Queries</h1><form method=post><button>Save selection</button></form>`
		},
		"a refused sign-in comes back empty": func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.Method == http.MethodPost {
				return redirect(w, r, "/in?refused")
			}
			if r.URL.Path == "/" {
				return `<a href=/in>Members</a>`
			}
			return map[bool]string{true: `<p class=error>Invalid login`}[r.URL.Query().Has("refused")] + `<form method=post>` + input("Login", "") +
				`<label>Password <input type=password name=secret></label><label><input type=checkbox name=stay> Remember me</label><button>Enter</button></form>`
		},
		"a table of settings has templates and markup": func(http.ResponseWriter, *http.Request, url.Values) string {
			page := `<a href=/>Home</a><table><tr><th>Name<th>Value<tr><td>mail_subject<td>${prefix} changed<tr><td>page_footer<td>Visit&lt;br /&gt;us`
			for name := range strings.FieldsSeq("width height depth size age cost") {
				page += `<tr><td>max_` + name + `<td>8`
			}
			return page
		},
		"options lead on to a field or move the item, and a list of words is checked": func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				kept.Set("title", r.FormValue("title"))
				return redirect(w, r, "/")
			}
			return `<h1>Settings</h1><form method=post>` + input("Title", cmp.Or(kept.Get("title"), "My notes")) + input("Syntaxes", "c,go,ruby") +
				`<label>Lasts <select name=lasts><option>For good<option>Other time:</select></label>` +
				`<label>Position <select name=position><option>First child of<option>After</select></label><button>Save</button></form>`
		},
		"tags are sorted, an option stands for a name, and another adds a watcher": func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				kept.Set("title", r.FormValue("title"))
				kept.Set("tags", strings.Join(slices.Sorted(strings.FieldsSeq(strings.ToLower(r.FormValue("tags")))), ", "))
				kept.Set("mine", map[bool]string{true: " selected"}[r.FormValue("owner") != "Nobody"])
				return redirect(w, r, "/")
			}
			return `<h1>Task</h1><form method=post>` + input("Title", cmp.Or(kept.Get("title"), "Roof leak")) + input("Tags", kept.Get("tags")) +
				`<label>Owner <select name=owner><option>Nobody<option>&lt;&lt; me >><option` + kept.Get("mine") + `>Alba Ruiz</select></label>` +
				`<label>Add a watcher <select name=watcher><option>---<option>Bo Berg</select></label><button>Save</button></form>`
		},
		"an editor also takes a comment, with the time that it took": func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				kept.Set("title", r.FormValue("title"))
				kept.Add("log", "<p>"+html.EscapeString(r.FormValue("comment")))
				return redirect(w, r, "/")
			}
			return `<h1>Ticket</h1>` + strings.Join(kept["log"], "") + `<form method=post>` + input("Title", cmp.Or(kept.Get("title"), "Roof leak")) + input("Comment", "") +
				`<label><input type=checkbox name=public checked> Public</label><label>Spent <input type=time name=spent></label><button>Save</button></form>`
		},
		"a form is saved, but for one field of which it says so": func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				kept.Set("title", r.FormValue("title"))
				kept.Set("said", `<p>Failed to change the branch.<p class=success>The settings are saved.`)
				return redirect(w, r, "/")
			}
			defer kept.Del("said")
			return `<h1>Settings</h1>` + kept.Get("said") + `<form method=post>` + input("Title", cmp.Or(kept.Get("title"), "My notes")) + input("Branch", "main") + `<button>Save</button></form>`
		},
		"a message of success stands in the box for errors": func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				kept.Set("said", `<p class="notice-success settings-error">Fini`)
				return redirect(w, r, "/")
			}
			defer kept.Del("said")
			return `<h1>Invitations</h1>` + kept.Get("said") + `<form method=post>` + input("Guest", "") + input("Greeting", "") + `<button>Invite</button></form>`
		},
		"help names the placeholders of a template": func(http.ResponseWriter, *http.Request, url.Values) string {
			return `<label>Body <textarea aria-describedby=help></textarea></label><p id=help>The context available to you includes {{ ticket }} and more besides`
		},
		"links to nowhere name the page, or say that there is nothing": func(http.ResponseWriter, *http.Request, url.Values) string {
			return `<p><a href=#>Dashboard</a></p><h1>Dashboard</h1><div><a href=#>No tickets in this range</a></div>`
		},
		"pictures stand for the words of a toolbar": func(http.ResponseWriter, *http.Request, url.Values) string {
			return `<style>a {float: left; width: 16px; height: 16px; text-indent: -1000px; white-space: nowrap}</style><a href=/>First level heading</a><a href=/>Second level heading</a>`
		},
		"a list without rows has a box to tick them all": func(http.ResponseWriter, *http.Request, url.Values) string {
			return `<table><thead><tr><th><input type=checkbox aria-label=All onclick="return false"><th>Name<th>Size<tbody></table><a href=/more>More</a>`
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Check(t, is.Equal(explored(t, 16, app), ""))
		})
	}
}

func TestNoPasswordIsSetOnAPageOfSettings(t *testing.T) {
	var s site
	runBriskly(t, s.lab(labs.Explorer{MaxActions: 4}, func(http.ResponseWriter, *http.Request) string {
		return `<form method=post>` + input("Name", "My device") + input("Password", "") + `<button>Save</button></form>`
	}))
	assert.Check(t, is.Regexp(`^/\?name=\w+\+\w+&password=(\n|$)`, s.written()))
}

func TestTheLanguageIsNotChangedInPassing(t *testing.T) {
	var s site
	runBriskly(t, s.lab(labs.Explorer{MaxActions: 4}, func(http.ResponseWriter, *http.Request) string {
		return `<form method=post>` + input("Name", "My device") + `<select name=in aria-label=In><option>English<option>German<option>Arabic</select><button>Save</button></form>`
	}))
	assert.Check(t, is.Contains(s.written(), "in=English"))
}

func TestWhatTheBrowserWithholdsIsNoDefect(t *testing.T) {
	page := `<canvas id=scene></canvas>`
	for name, script := range map[string]string{
		"Record":  `navigator.mediaDevices.getUserMedia({audio: true})`,
		"Keep":    `showSaveFilePicker()`,
		"Wake":    `navigator.wakeLock.request()`,
		"Badge":   `navigator.setAppBadge(3)`,
		"Spin":    `scene.getContext('webgl2')?.clear(16384)`,
		"Passkey": `navigator.credentials.get({publicKey: {challenge: new Uint8Array(16)}})`,
		"Play":    `navigator.vibrate(1); tune()`,
	} {
		page += `<p><button onclick="` + script + `">` + name + `</button>`
	}
	assert.Check(t, is.Regexp(`^button "Play" throws an uncaught exception: ReferenceError: tune is not defined$`, texts(t, page)))
}

func TestADeadButtonInAPopupIsFound(t *testing.T) {
	assert.Equal(t, explored(t, 16, func(_ http.ResponseWriter, r *http.Request, _ url.Values) string {
		return map[bool]string{true: `<h1>Terms</h1><button>Take over</button>`, false: `<button onclick="window.open('/pick')">Choose</button>`}[r.URL.Path == "/pick"]
	}), `button "Take over" does nothing: the page is the same after it is used`)
}

func TestOneCauseOfBrokenLinksIsOneSignal(t *testing.T) {
	const menu = `<p>See <a href=/usage>Usage</a>, <a href=/themes>Themes</a> and <a href=/backup>Backup</a>`
	for pages, want := range map[[3]string]string{
		{menu}: `link "Usage" leads to /usage, which answers 404 Not Found; 2 more links beside it lead nowhere`,
		{menu + ` or go <a href=/a/>Home</a>`, `<p>Welcome`}: `link "Usage" leads to /usage, which answers 404 Not Found` + "\n" +
			`link "Themes" leads to /themes, which answers 404 Not Found` + "\n" + `link "Backup" leads to /backup, which answers 404 Not Found`,
		{`<p><a href=/a/>Notes</a> <a href=/b/>Tags</a>`, `<h1>Notes</h1><div><a href=help>Help</a></div>`, `<h1>Tags</h1><div><a href=help>Help</a></div>`}: `link "Help" leads to /b/help, which answers 404 Not Found`,
	} {
		got := explored(t, 30, func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if page := map[string]string{"/": pages[0], "/a/": pages[1], "/b/": pages[2]}[r.URL.Path]; page != "" {
				return page
			}
			return notFound(w, `<h1>Sorry</h1>`)
		})
		sorted := func(text string) []string { return slices.Sorted(strings.SplitSeq(text, "\n")) }
		assert.Check(t, is.DeepEqual(sorted(got), sorted(want)))
	}
}

func TestOneCauseOfDebrisOrExceptionsIsOneSignal(t *testing.T) {
	assert.Check(t, is.Equal(texts(t, `<a href=/>Home</a><table><tr><th>Mo<th>Tu<th>We<tr><td>NaN<td>NaN<td>NaN<tr><td>NaN<td>NaN<td>NaN</table>`), `the page shows "NaN" in the column "Mo"`))
	assert.Check(t, is.Regexp(`^[^\n]*Invalid regular expression[^\n]*$`, texts(t, `<input type=search aria-label=Filter oninput="new RegExp(value)">`)))
}

func TestTransitionsBetweenPagesThrowNothing(t *testing.T) {
	assert.Equal(t, explored(t, 60, func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
		if r.Method == http.MethodPost {
			return redirect(w, r, r.URL.Path)
		}
		return `<style>@view-transition {navigation: auto}</style><h1>` + r.URL.Path + `</h1><a href=/one>One</a> <a href=/two>Two</a> <a href=/three>Three</a>
			<form method=post>` + input("Name", "") + `<button>Send</button></form>
			<button onclick="for (const n of [1, 2]) document.startViewTransition(() => { out.textContent += n })">Count</button><p id=out>`
	}), "")
}

func TestTheImagesOfAMissingFolderAreOneSignal(t *testing.T) {
	got := explored(t, 2, func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
		if r.URL.Path != "/" {
			return notFound(w, "Sorry")
		}
		return `<a href=/>Home</a><img alt=Logo src=/logo.png><img alt=Oslo src=/trip/oslo.jpg><img alt=Riga src=/trip/riga.jpg><img alt=Bern src=/trip/bern.jpg>`
	})
	assert.Equal(t, got, "the image /logo.png answers 404 Not Found\nthe image /trip/oslo.jpg answers 404 Not Found, as do others in its folder")
}

func TestTheDetailsOfAFrameworksErrorPageAreNoDebris(t *testing.T) {
	for _, details := range []string{
		`<table><tr><th>Raised by:<td>shop.views.order_detail</table>`, `<ol><li>/orders/{id} (GET)<li>/orders/{id} (POST)</ol>`, `<p>Handler: <b>&lt;nil></b>`,
	} {
		assert.Check(t, is.Equal(explored(t, 4, func(w http.ResponseWriter, r *http.Request, _ url.Values) string {
			if r.URL.Path != "/" {
				return notFound(w, `<h1>No route</h1>`+details)
			}
			return `<a href=/gone>Order</a>`
		}), `link "Order" leads to /gone, which answers 404 Not Found`))
	}
}
