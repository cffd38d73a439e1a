package explorer_test

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

// shed draws its pages itself, and keeps all its data in one document on the server.
func shed(quirk string) habit {
	const seeds = `[{"id": 1, "name": "Hand saw", "stock": 3, "note": "Sharpened in May", "state": "Idle", "parts": ["Blade", "Grip", "Guard"]},
		{"id": 2, "name": "Ladder", "stock": 2, "note": "", "state": "Idle", "parts": ["Top rung", "Foot pad"]},
		{"id": 3, "name": "Drill 12", "stock": 5, "note": "Battery is weak", "state": "Idle", "parts": ["Chuck", "Charger"]}]`
	const page = `<meta charset=utf-8><style>* { overflow-wrap: anywhere }</style><nav><a href="#/">Tools</a></nav><main id=main></main><script>
	let tools, lastNote = '';
	const text = s => s.replace(/[&<"]/g, c => '&#' + c.charCodeAt(0) + ';'), button = (name, code) => ' <button onclick="' + code + '">' + name + '</button>';
	const tool = id => tools.find(t => t.id == id), save = () => fetch('/tools', {method: 'PUT', body: JSON.stringify(tools)}).then(draw);
	function step(id, by) { tool(id).stock = quirk == 'joins' && by > 0 ? +('' + tool(id).stock + by) : tool(id).stock + (quirk == 'only adds' ? 1 : by); save() }
	function drop(id, i) {
		if (quirk != 'whole') tool(id).parts.splice(i, 1); else { tools = tools.filter(t => t.id != id); location.hash = '#/' }
		save();
	}
	function rename(event, id) {
		event.preventDefault();
		Object.assign(tool(id), {name: event.target.title.value}, quirk == 'edit drops' && {parts: []});
		save().then(() => { location.hash = '#/' });
	}
	function draw() {
		const [, view, id] = location.hash.split('/'), t = tool(id);
		if (!t) {
			main.innerHTML = '<h1>Tools</h1><table><tr><th>Name<th>Stock<th>' + tools.map(t => '<tr><td><a href="#/tool/' + t.id + '">' + text(t.name) + '</a><td>' + t.stock +
				'<td>' + button('Increase', 'step(' + t.id + ', 1)') + button('Decrease', 'step(' + t.id + ', -1)') + ' <a href="#/edit/' + t.id + '">Edit</a>').join('');
		} else if (view == 'edit') {
			main.innerHTML = '<h1>Edit</h1><form onsubmit="rename(event, ' + id + ')"><label>Name <input name=title required pattern=".*\\S.*" value="' + text(t.name) + '"></label><button>Save</button></form>';
		} else {
			lastNote = t.note || (quirk == 'keeps the note' ? lastNote : '');
			main.innerHTML = '<h1>' + text(t.name) + '</h1><dl><dt>Note<dd>' + lastNote + '<dt>State<dd>' + t.state + '</dl>' +
				(t.state == 'Idle' ? button('Start', 'tool(' + id + ').state = \'Working\'; save()') : '') +
				'<h2>Parts</h2><ul>' + t.parts.map((part, i) => '<li><span>' + part + '</span>' + button('Remove', 'drop(' + id + ', ' + i + ')')).join('') + '</ul>';
		}
	}
	onhashchange = draw;
	fetch('/tools').then(r => r.json()).then(all => { tools = all; draw() })</script>`
	return func(w http.ResponseWriter, r *http.Request, kept url.Values) string {
		if r.URL.Path != "/tools" {
			return `<script>const quirk = '` + quirk + `'</script>` + page
		}
		if body, _ := io.ReadAll(r.Body); len(body) > 0 {
			kept.Set("tools", string(body))
		}
		_, _ = io.WriteString(w, cmp.Or(kept.Get("tools"), seeds))
		return ""
	}
}

func TestAnItemsPageIsHeldAgainstItsRowAndItsPast(t *testing.T) {
	exploreTwins(t, 200, map[string]twin{
		"a status is a word of waiting, and a name has a number": {shed(""), ""},
		"an edit drops the parts":                                {shed("edit drops"), "off the item's page"},
		"a part's button deletes the whole":                      {shed("whole"), "takes all of"},
		"a note is left from the item before":                    {shed("keeps the note"), `which is left from "Hand saw"`},
		"a plus joins its digit":                                 {shed("joins"), `button "Increase" in the row`},
		"a minus adds":                                           {shed("only adds"), "as the button that adds does"},
	})
}

// chores are edited in a closed section of their pages, and the page is the answer to its form.
func chores(quirk string) habit {
	return func(_ http.ResponseWriter, r *http.Request, kept url.Values) string {
		all := names(kept, "Oil the hinges", "Sweep the yard")
		id, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/chores/"))
		if err != nil {
			return fmt.Sprintf(`<h1>Chores</h1><ul><li><a href=/chores/0>%s</a><li><a href=/chores/1>%s</a></ul>`, html.EscapeString(all[0]), html.EscapeString(all[1]))
		}
		title, place, due := all[id], kept.Get("place"+r.URL.Path), kept.Get("due"+r.URL.Path)
		if r.Method == http.MethodPost {
			title, place, due = r.FormValue("title"), r.FormValue("place"), ""
			if strings.TrimSpace(title) != "" {
				all[id], due = title, r.FormValue("due")
				kept.Set("due"+r.URL.Path, due)
				kept.Set(map[bool]string{true: "nowhere", false: "place" + r.URL.Path}[quirk == "only echoes"], place)
			}
		}
		return `<style>*{overflow-wrap: anywhere}</style><nav><a href=/>Chores</a></nav><h1>` + html.EscapeString(all[id]) + `</h1><button onclick="f.hidden=false">Edit</button><form id=f hidden method=post>` +
			`<label>Title <input name=title required value="` + html.EscapeString(title) + `"></label>` + input("Place", place) +
			`<label>Due <input type=date name=due value="` + due + `"></label><button>Save</button></form>`
	}
}

func TestTheAnswerToAFormDoesNotShowWhatIsKept(t *testing.T) {
	exploreTwins(t, 120, map[string]twin{
		"a blank title is turned down without a word": {chores(""), ""},
		"a value is shown back and not kept":          {chores("only echoes"), `"Place" was saved as`},
	})
}
