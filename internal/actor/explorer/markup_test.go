package explorer_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/labs"
)

func textsOf(run *labs.Result) string {
	var all []string
	for _, s := range run.Signals {
		all = append(all, s.Text)
	}
	return strings.Join(all, "\n")
}

// Each page draws the same files from rows, with head for the control that sorts them by size.
func TestAnOrderIsJudgedInAnyMarkup(t *testing.T) {
	const script = `<style>.r {display: flex; width: 600px} .r > * {flex: 1} table {width: 600px; table-layout: fixed} .h {font-weight: bold}</style><h1>Files</h1><div id=app></div><script>
		const rows = [['Poster', 950], ['Minutes', 38], ['Budget', 4500], ['Roster', 120], ['Agenda', 7], ['Survey', 64]];
		let way = -1;
		const each = (draw) => rows.map(([name, size], i) => draw(name, size + ' KB', i)).join(''), head = '<button onclick="sort()">Size</button>';
		const sort = () => { way = -way; rows.sort((a, b) => way * (%s)); draw() }, draw = () => app.innerHTML = %s;
		customElements.define('x-row', class extends HTMLElement { connectedCallback() { this.attachShadow({mode: 'open'}).innerHTML =
			'<div style="display: flex; width: 600px"><span style="flex: 1">' + this.dataset.name + '</span><span style="flex: 1">' + this.dataset.size + '</span></div>' } });
		draw()</script>`
	for name, markup := range map[string]string{
		"rows of details":      "'<table><tr><th>Name<th>' + head + each((n, s) => `<tr><td>${n}<td>${s}<tr><td colspan=2>Notes on it`)",
		"details of some rows": "'<table><tr><th>Name<th>' + head + each((n, s) => `<tr><td>${n}<td>${s}` + (n > 'N' ? '<tr><td colspan=2>Notes on it' : ''))",
		"a header of its own":  "'<div><table><thead><tr><th>Name<th>' + head + '</table></div><table>' + each((n, s) => `<tr><td>${n}<td>${s}`)",
		"a header of two rows": "'<table><thead><tr><th rowspan=2>Name<th colspan=2>File<tr><th>' + head + '<th>Kind<tbody>' + each((n, s) => `<tr><td>${n}<td>${s}<td>Text`)",
		"a header of cells":    "'<table><tr bgcolor=silver><td>Name<td>' + head + each((n, s) => `<tr><td>${n}<td>${s}`)",
		"boxes":                "'<div class=\"r h\"><div>Name</div><div>' + head + '</div></div>' + each((n, s) => `<div class=r><div>${n}</div><div>${s}</div></div>`)",
		"a grid without rows":  "'<div style=\"display: grid; grid-template-columns: 1fr 1fr 1fr\"><b>Name</b><b>' + head + '</b><b>Kind</b>' + each((n, s) => `<i>${n}</i><i>${s}</i><i>Text</i>`)",
		"custom elements":      "'<div class=\"r h\"><div>Name</div><div>' + head + '</div></div>' + each((n, s) => `<x-row style=\"display: block\" data-name=${n} data-size=\"${s}\"></x-row>`)",
		"rows placed by style": "'<div role=grid style=\"position: relative; height: 200px\"><div role=row class=r><div role=columnheader>Name</div><div role=columnheader>' + head + '</div></div>' + " +
			"each((n, s, i) => `|${n}<div role=row class=r style=\"position: absolute; top: ${25 * (i + 1)}px\"><div role=gridcell>${n}</div><div role=gridcell>${s}</div></div>`).split('|').sort().join('|').replace(/\\|\\w*/g, '')",
		"captioned lines": "head + each((n, s) => `<article><p><b>Name:</b> ${n}<p>Size: ${s}</article>`)",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Check(t, cmp.Equal(texts(t, fmt.Sprintf(script, "a[1] - b[1]", markup)), ""))
			assert.Check(t, cmp.Regexp(`^sorted by "Size", the numbers are in the order of text: "[^\n]*$`, texts(t, fmt.Sprintf(script, "`${a[1]} ` < `${b[1]} ` ? -1 : 1", markup))))
		})
	}
}

func TestADeletionThatTheServerIgnores(t *testing.T) {
	for name, want := range map[string]string{
		"Delete":       `button "Delete" is used on "Beans" and says that it has worked, and on a fresh page that is still in the list`,
		"Delete photo": "", "Purge": "",
	} {
		var s site
		said := ""
		run := runBriskly(t, s.lab(labs.Explorer{}, func(w http.ResponseWriter, r *http.Request) string {
			if r.Method == http.MethodPost {
				said = `<p class=success>Done.`
				http.Redirect(w, r, "/crops", http.StatusSeeOther)
				return ""
			}
			page := `<h1>Crops</h1>` + said + `<ul>`
			for i, crop := range []string{"Apples", "Beans", "Corn"} {
				page += fmt.Sprintf(`<li>%s <form method=post action=/crops/%d><button>%s</button></form>`, crop, i, name)
			}
			said = ""
			return page
		}))
		assert.Check(t, cmp.Equal(textsOf(run), want), name)
	}
}

func TestASearchIsKnownByWhatItDoes(t *testing.T) {
	const page = `<h1>Wateja</h1><input placeholder="Jina…" oninput="for (const row of people.children) row.hidden = !%s">
		<ul id=people><li><b>Harbour Cafe</b> <span>Tanga</span><li><b>North Dairy</b> <span>Moshi</span><li><b>Mill Bakery</b> <span>Iringa</span><li><b>Poster Shop</b> <span>Mbeya</span></ul>`
	assert.Check(t, cmp.Equal(texts(t, fmt.Sprintf(page, "row.textContent.toLowerCase().includes(value.toLowerCase())")), ""))
	assert.Check(t, cmp.Contains(texts(t, fmt.Sprintf(page, "row.textContent.includes(value)")), `a search for "north dairy" in "Jina…" does not find "North Dairy"`))
}

// The server keeps the last form, but for the fields in lost.
func TestASettingIsFollowedInAnyMarkup(t *testing.T) {
	const drawn = `<label for=mail>Mail</label> <div style="display: inline-block; position: relative; width: 40px; height: 20px; background: gray" onclick="mail.checked = mail.ariaChecked = !mail.checked">
		<input id=mail name=mail type=checkbox role=switch value=on {on:checked} style="position: absolute; width: 0; height: 0; margin: 0; opacity: 0"></div>`
	for name, c := range map[string]struct{ form, want string }{
		"a button that applies": {`<select name=mail aria-label=Mail><option>off<option {on:selected}>on</select><button>Zatwierdź</button>`, `"Mail" was saved as "on"`},
		"radio buttons": {`<label><input type=radio name=mail value=off checked>Never</label><label><input type=radio name=mail value=on {on:checked}>Daily</label><button>Save and go on</button>`,
			`a choice was saved as "Daily", and when the form is opened again it is "Never"`},
		"a pressed button": {`<input type=hidden name=mail value="{on:on}"><button type=button aria-pressed="{on:true}" onclick="ariaPressed = !!(mail.value = mail.value ? '' : 'on')">Mail</button><p><button>Save</button>`,
			`"Mail" was saved as on`},
		"a table for a layout": {`<table><tr><td>Mail:<td><select name=mail title=Mail><option>off<option {on:selected}>on</select><tr><td>Sound:<td><input type=checkbox title=Sound disabled><tr><td><td><button>Save</button></table>`,
			`"Mail" was saved as "on"`},
		"a drawn switch": {drawn + `<button>Save</button>`, `"Mail" was saved as on`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, keeps := range []bool{true, false} {
				var s site
				got := textsOf(runBriskly(t, s.lab(labs.Explorer{}, func(w http.ResponseWriter, r *http.Request) string {
					if r.Method == http.MethodPost {
						http.Redirect(w, r, "/", http.StatusSeeOther)
						return ""
					}
					form, on := c.form, keeps && len(s.writes) > 0 && strings.Contains(s.writes[len(s.writes)-1], "mail=on")
					for _, state := range []string{"on", "true", "checked", "selected"} {
						form = strings.ReplaceAll(form, "{on:"+state+"}", map[bool]string{true: state}[on])
					}
					return `<h1>Settings</h1><form method=post>` + form + `</form>`
				})))
				assert.Check(t, keeps && got == "" || !keeps && strings.HasPrefix(got, c.want) && !strings.Contains(got, "\n"), "kept %t: %s", keeps, got)
			}
		})
	}
}

func TestAnEditThatChangesAnotherItemIsSeenInTheListLater(t *testing.T) {
	var s site
	names := []string{"Harbour Cafe", "North Dairy", "Mill Bakery", "Poster Shop"}
	run := runBriskly(t, s.lab(labs.Explorer{}, func(w http.ResponseWriter, r *http.Request) string {
		page := `<nav><a href=/>Customers</a></nav>`
		var id int
		if _, err := fmt.Sscan(r.URL.Query().Get("id"), &id); err != nil {
			page += `<h1>Customers</h1><ul>`
			for i, name := range names {
				page += fmt.Sprintf(`<li><b>%s</b> <a href="/index.php?do=edit&id=%d">Edit</a>`, strings.ReplaceAll(name, "<", "&lt;"), i)
			}
			return page
		}
		if name := r.PostForm.Get("name"); name != "" && !slices.Contains(names, name) {
			names[0] = name
		}
		if r.Method == http.MethodPost {
			return page + `<h1>Saved</h1>`
		}
		return page + fmt.Sprintf(`<h1>Edit</h1><form method=post><label>Name <input name=name value="%s"></label><button>Save</button></form>`, strings.ReplaceAll(names[id], `"`, "&quot;"))
	}))
	assert.Check(t, cmp.Regexp(`an edit of "[\w ]+" changes ".+", and leaves its own row as it was`, textsOf(run)))
}

func TestASettingIsFollowedOnAPageThatListens(t *testing.T) {
	for _, keeps := range []bool{true, false} {
		got := explored(t, 8, func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
			if r.Method == http.MethodPost {
				kept.Set(map[bool]string{true: "motto"}[keeps], r.FormValue("motto"))
				return redirect(w, r, "/")
			}
			return `<h1>Settings</h1><form method=post>` + input("Motto", kept.Get("motto")+" Be kind") + `<button>Save</button></form><script>new EventSource('/news')</script>`
		})
		assert.Check(t, cmp.Equal(strings.HasPrefix(got, `"Motto" was saved as "Quince kettle", and when the form is opened again it is "Be kind"`), !keeps), got)
	}
}
