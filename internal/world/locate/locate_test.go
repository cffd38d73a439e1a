package locate_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/world/locate"
	"github.com/humanishtest/humanish/labs"
)

var sources = map[string]string{
	"go.mod": "module example.test/notes\n",
	"server.go": `package notes

func routes() {
	mux.HandleFunc("POST /notes/{id}", signedIn(s.update))
	mux.HandleFunc("/notes/", s.list)
	r.Route("/tags", func(r chi.Router) {
		r.Post("/", s.addTag)
	})
	api := e.Group("/api")
	api.DELETE("/notes/:id", func(c echo.Context) error { return nil })
	m.HandleFunc("/export", s.list).Methods("GET")
	m.HandleFunc("/export", s.update).Methods(http.MethodPut)
	top.Mount("/admin", admin)
	admin.Get("/users", s.list)
	client.Post("/elsewhere", body)
}
func (s *server) update(w http.ResponseWriter, r *http.Request) { fmt.Errorf("save note %d: %w", id, err) }
func (s *server) list(w http.ResponseWriter, r *http.Request)   { errors.New("the disk is full") }
func (s *server) addTag(c *gin.Context)                          {}
func signedIn(next http.HandlerFunc) http.HandlerFunc { return func(w http.ResponseWriter, r *http.Request) { next(w, r) } }
`,
	"views/list.html": `<h1>All notes</h1>
<p>Total: {{.Total}}</p>
<button class="btn" id="new">
  New note
</button>
<button class="btn icon trash"></button>
<a href="/">Cancel</a>
<p>{{.N}} notes left</p>
<script>
  const user = {{.User}};
  function archive() { // for now
    box.remove();
  }
</script>
`,
	"views/edit.html":               "<h1>Edit the note</h1>\n<label>Q&amp;A</label>\n<a href=\"/\">Cancel</a>\n<a href=\"./print?all=1\"></a>\n",
	"views/menu.html":               "<nav>\n      <a>Home</a>\n      <a>Shop</a>\n      <a>Cart</a>\n      <a>Help</a>\n      <a>Sign out</a>\n      </nav>",
	"web/src/cart.ts":               "export function total() {\n  return items.sum();\n}\nif (x === 'undefined') {}\n",
	"web/node_modules/kit/index.js": "const label = 'Only in a library';\n",
	"other/other_test.go":           "package other\n\nconst page = `<b>Only in another package</b>`\n",
	"notes_test.go":                 "package notes\n\nvar step = labs.Click(labs.Button(\"New note\"), \"Only in a lab\")\nconst page = `<b>Only in a test's app</b>`\n",
}

func module(t *testing.T) (*locate.Module, string) {
	root := t.TempDir()
	for name, text := range sources {
		assert.NilError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		assert.NilError(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	return locate.New(root), filepath.ToSlash(root)
}

func check(t *testing.T, what string, got []labs.SourceLine, want string) {
	t.Helper()
	assert.Check(t, strings.Trim(fmt.Sprint(got), "[]") == want, "%s: got %v, want %q", what, got, want)
}

func TestRoutes(t *testing.T) {
	m, _ := module(t)
	for request, want := range map[string]string{
		"POST /notes/7":       "server.go:17 server.go:4",
		"GET /notes/7":        "server.go:18 server.go:5",
		"POST /tags":          "server.go:19 server.go:7",
		"DELETE /api/notes/7": "server.go:10",
		"PUT /export":         "server.go:17 server.go:12",
		"GET /admin/users":    "server.go:18 server.go:14",
		"GET /tags":           "",
		"POST /elsewhere":     "",
	} {
		method, path, _ := strings.Cut(request, " ")
		check(t, request, m.Route(method, path, nil), want)
	}
	served := func(line int) []labs.SourceLine { return []labs.SourceLine{{File: "server.go", Line: line}} }
	check(t, "its own handler served", m.Route("POST", "/notes/7", served(18)), "server.go:18 server.go:5")
	check(t, "another's handler served", m.Route("POST", "/tags", served(17)), "")
	check(t, "middleware served", m.Route("POST", "/tags", served(20)), "server.go:19 server.go:7")
}

func TestTextsAndElements(t *testing.T) {
	m, _ := module(t)
	for text, want := range map[string]string{
		"New note": "views/list.html:4", "Total: undefined": "views/list.html:2", "NaN notes left": "views/list.html:8", "Q&A": "views/edit.html:2",
		"Only in a test's app": "notes_test.go:4",
		"Cancel":               "", "undefined": "", "notes": "", "Only in a library": "", "Only in a lab": "", "Only in another package": "", "\xff": "",
	} {
		check(t, text, m.Text(text, ""), want)
	}
	check(t, "on its page", m.Text("Cancel", `<h1>Edit the note</h1><label>Q&amp;A</label><a href="/">Cancel</a>`), "views/edit.html:3")

	check(t, "a relative link", m.Link("/notes/7/print", ""), "views/edit.html:4")
	check(t, "a route is no link", m.Link("/export", ""), "")

	check(t, "among texts that the page has", m.Text("Sign out", "Home Shop Cart Help Sign out"), "views/menu.html:6")
	check(t, "among texts that it lacks", m.Text("Sign out", "Another app"), "")

	button := func(text, class string) locate.Element {
		return locate.Element{Tag: "button", Text: text, Attributes: map[string]string{"class": class}}
	}
	check(t, "by class", m.Element(button("", "btn icon trash"), ""), "views/list.html:6")
	check(t, "by id", m.Element(locate.Element{Tag: "button", Attributes: map[string]string{"id": "new"}}, ""), "views/list.html:3")
	check(t, "a library's", m.Element(button("Close", "kit-close"), ""), "")
	check(t, "a library's, with a common class", m.Element(button("Close", "btn"), ""), "")
}

func TestOutput(t *testing.T) {
	m, root := module(t)
	for output, want := range map[string]string{
		`template: edit.html:2:9: executing "edit.html" at <.Title>`:                                           "views/edit.html:2",
		"net/http.serve()\n\t/usr/lib/go/src/net/http/server.go:3 +0x1\nf()\n\t" + root + "/server.go:17 +0x2": "server.go:17",
		"f()\n\texample.test/notes/server.go:18 +0x2\ng()\n\t/go/pkg/mod/kit@v1.0.0/server.go:4 +0x2":          "server.go:18",
		"f()\n\t/sandbox/app/server.go:19\n":                                                                   "server.go:19",
		"TypeError\n    at total (/srv/web/src/cart.ts:2:16)":                                                  "web/src/cart.ts:2",
		"template: list:8:5: executing":                                                                        "views/list.html:8",
		"listening on notes.test:8080":                                                                         "",
	} {
		check(t, output, m.Named(output), want)
	}
	check(t, "wrapped", m.Raised(`{"error":"save note 7: the disk is full"}`), "server.go:18 server.go:17")
	assert.Equal(t, m.Shorten("\t"+root+"/server.go:17 +0x2"), "\tserver.go:17 +0x2")
}

func TestFrames(t *testing.T) {
	m, _ := module(t)
	// Its second segment, from column 10, is of the second line of the source.
	sourceMap := func(source, content string) string {
		return fmt.Sprintf(`{"version":3,"sources":[%q],"sourcesContent":[%q],"mappings":"AAAA,UACE"}`, source, content)
	}
	maps := map[string]string{
		"/js/app.js.map": sourceMap("../src/cart.ts", ""),
		"/js/kit.js.map": sourceMap("../node_modules/kit/src/cart.ts", ""),
		"/js/old.js.map": sourceMap("../src/cart.ts", "another file\nof that name\n"),
	}
	bundle := func(address string) locate.Frame {
		return locate.Frame{URL: "http://app.test/js/app.js", Source: "function t(){return i.sum()}\n//# sourceMappingURL=" + address, Column: 20}
	}
	inline := locate.Frame{Source: "\n  const user = \"ann\";\n  function archive() { \n    box.remove();\n  }\n"}
	at := func(f locate.Frame, line int) locate.Frame { f.Line = line; return f }
	for name, c := range map[string]struct {
		locate.Frame
		want string
	}{
		"a map":             {bundle("app.js.map"), "web/src/cart.ts:2"},
		"an inline map":     {bundle("data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(sourceMap("webpack://shop/./cart.ts", sources["web/src/cart.ts"])))), "web/src/cart.ts:2"},
		"a library":         {bundle("kit.js.map"), ""},
		"a namesake":        {bundle("old.js.map"), ""},
		"a missing map":     {bundle("gone.js.map"), ""},
		"an inline script":  {at(inline, 3), "views/list.html:12"},
		"without a comment": {at(inline, 2), "views/list.html:11"},
		"a filled-in line":  {at(inline, 1), "views/list.html:10"},
	} {
		check(t, name, m.Frames([]locate.Frame{c.Frame}, func(u *url.URL) []byte { return []byte(maps[u.Path]) }), c.want)
	}
}
