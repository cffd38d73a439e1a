//go:build realapps

package realapps

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/cli"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// change edits an app's source. A regression has the words of which a new signal must have one.
type change struct {
	name, file, old, edited string
	namedBy                 []string
}

// changeable is an app whose source, in a folder, can be edited before it starts.
type changeable struct {
	name   string
	source func(*testing.T) string
	start  func(t *testing.T, source string) app
	// known are defects that it has in every run, for the baseline to accept.
	known, changes []change
}

// TestABaselineOnRealApps accepts an app's signals, and then explores it
// unchanged HUMANISH_TEST_RUNS times, and once after each change.
func TestABaselineOnRealApps(t *testing.T) {
	for _, c := range []changeable{changeableTodos(), changeableAdmin()} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			c.newSignals(t, dir, change{})
			var said strings.Builder
			assert.Assert(t, cli.Main(t.Context(), []string{"accept", "--dir", dir}, nil, &said, &said) == 0, said.String())
			fmt.Print(said.String())

			unchanged := slices.Repeat([]change{{name: "unchanged"}}, cmp.Or(setting(t, "HUMANISH_TEST_RUNS"), 10))
			var missed []string
			planted := 0
			for _, edit := range append(unchanged, c.changes...) {
				t.Run(edit.name, func(t *testing.T) {
					found := c.newSignals(t, dir, edit)
					printSignals(found)
					if edit.namedBy == nil {
						assert.Check(t, len(found) == 0, "the lab fails, and nothing is broken")
					} else if planted++; !slices.ContainsFunc(found, edit.names) {
						missed = append(missed, edit.name)
					}
				})
			}
			printShare("regressions that fail by name", planted, missed)
			assert.Check(t, len(missed) <= 1)
		})
	}
}

func (c change) names(s labs.Signal) bool {
	return slices.ContainsFunc(c.namedBy, func(part string) bool { return strings.Contains(s.String()+s.Expected+s.Got, part) })
}

// apply makes the file of a change that has no old text.
func (c change) apply(t *testing.T, source string) {
	if c.file == "" {
		return
	}
	path := filepath.Join(source, c.file)
	text, _ := os.ReadFile(path)
	assert.Assert(t, strings.Contains(string(text), c.old), "%s lacks %s", c.file, c.old)
	assert.NilError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	assert.NilError(t, os.WriteFile(path, []byte(strings.Replace(string(text), c.old, c.edited, 1)), 0o600))
}

// newSignals explores a changed copy of the app, against the baseline in dir.
func (c changeable) newSignals(t *testing.T, dir string, edit change) []labs.Signal {
	t.Helper()
	source := t.TempDir()
	assert.NilError(t, os.CopyFS(source, os.DirFS(c.source(t))))
	for _, each := range append(slices.Clone(c.known), edit) {
		each.apply(t, source)
	}
	lab := c.start(t, source).lab(c.name, labs.Explorer{Disposable: true, MaxActions: setting(t, "HUMANISH_TEST_ACTIONS")})
	lab.Baseline = filepath.Join(dir, "baseline.json")
	name := c.name + ", " + cmp.Or(edit.name, "first run")
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: dir, Facts: testenv.FactsKeeper[*facts.Record](t, name)})
	assert.NilError(t, err)
	assert.Assert(t, result.SignalsMeasured && !signals.Unexplored(*result.Participants[0].Coverage), result)
	fmt.Printf("%s: %d actions, %s\n", name, len(result.Participants[0].Steps), signals.Covered(*result.Participants[0].Coverage))
	return signals.Open(result.Signals)
}

func changeableTodos() changeable {
	const page, template, controller = "index.html", "js/template.js", "js/controller.js"
	return changeable{
		name:   "todomvc",
		source: func(t *testing.T) string { return filepath.Join(npm(t, "todomvc@0.1.1"), "examples", "vanillajs") },
		start: func(_ *testing.T, source string) app {
			return app{subject: labs.Handler(func() http.Handler { return http.FileServer(http.Dir(source)) })}
		},
		known: []change{
			{file: page, old: "<p>Double-click", edited: `<p>Last saved: undefined</p><p><button>Sync</button> <a href="about.html">About</a></p><p>Double-click`},
		},
		changes: []change{
			{"a renamed class", template, `class="view"`, `class="row"`, nil},
			{"a wrapper", page, `<ul id="todo-list"></ul>`, `<div class="card"><ul id="todo-list"></ul></div>`, nil},
			{"a new menu entry", page, `<footer id="info">`, `<footer id="info"><nav><a href="readme.md">Help</a></nav>`, nil},
			{"reordered columns", template, "<label>{{title}}</label>'\n\t\t+\t\t\t'<button class=\"destroy\"></button>", `<button class="destroy"></button><label>{{title}}</label>`, nil},
			{"other seed rows", "js/store.js", "todos: []", `todos: [{id: 1, title: "Water the plants", completed: false}, {id: 2, title: "Post the parcel", completed: true}]`, nil},

			{"an object for a title", template, "data[i].title)", "data[i])", []string{"[object Object]"}},
			{"a count that is no number", template, "+ activeTodos +", "+ activeTodos * plural.size +", []string{"NaN"}},
			{"a dead Clear completed", controller, "that.removeCompletedItems();", "", []string{"Clear completed"}},
			{"a Delete that throws", controller, "that.removeItem(item.id);", "that.deleteItem(item.id);", []string{"deleteItem"}},
			{"a title that is cut", controller, "that.model.create(title,", "that.model.create(title.slice(0, 20),", []string{"20 characters"}},
			{"a tick that is not stored", "js/store.js", "todos[i][key] = updateData[key];", `if (key !== "completed") todos[i][key] = updateData[key];`, []string{"not_saved", "stale_view"}},
			{"a Delete of another row", "js/store.js", "todos.splice(i, 1);", "todos.splice(0, 1);", []string{"wrong_effect", "stale_view"}},
			{"a broken link", page, `<footer id="info">`, `<footer id="info"><a href="help.html">Help</a>`, []string{"help.html"}},
			{"a field without a name", page, ` placeholder="What needs to be done?"`, "", []string{"new-todo"}},
			{"an unfilled template", template, "template.replace('{{title}}'", "template.replace('{{name}}'", []string{"{{title}}"}},
		},
	}
}

func changeableAdmin() changeable {
	const admin, models, base = "shop/admin.py", "shop/models.py", "shop/templates/admin/base_site.html"
	block := func(name, content string) string {
		return `{% extends "admin/base_site.html" %}{% block ` + name + ` %}` + content + `{% endblock %}`
	}
	const author, columns = "    active = models.BooleanField(default=True)\n", `list_display=["name", "email", "born", "active"]`
	onSave := func(statement string) string {
		return author + "\n    def save(self, *args, **options):\n        " + statement + "\n        super().save(*args, **options)\n"
	}
	return changeable{
		name:   "django",
		source: func(*testing.T) string { return testdata("django") },
		start: func(t *testing.T, source string) app {
			env := pip(t, "django", "django==5.2.20")
			env["MODELS"], env["PYTHONPATH"] = "author", source+string(os.PathListSeparator)+env["PYTHONPATH"]
			a, _ := djangoProject(t, env, signIn("/admin/", "Username", "owner", "Log in"))
			return a
		},
		known: []change{
			{file: admin, old: `list_filter=["active"]`, edited: `list_filter=["active"], empty_value_display="undefined"`},
			{file: "shop/templates/admin/change_form.html", edited: `{% extends "admin/change_form.html" %}{% block after_field_sets %}<button type="button">Preview</button>{% endblock %}`},
			{file: "shop/templates/admin/index.html", edited: `{% extends "admin/index.html" %}{% block sidebar %}<a href="/reports/">Reports</a>{{ block.super }}{% endblock %}`},
		},
		changes: []change{
			{"a renamed class", base, "", block("coltype", "two-columns"), nil},
			{"a wrapper", base, "", block("header", `<div class="banner">{{ block.super }}</div>`), nil},
			{"a new menu entry", base, "", block("userlinks", `<a href="/admin/shop/">Shop</a> / {{ block.super }}`), nil},
			{"reordered columns", admin, columns, `list_display=["name", "active", "born", "email"]`, nil},
			{"other seed rows", "seed.py", `enumerate("DBECA")`, `enumerate("QRSTUVW")`, nil},

			{"an object in the table", "shop/templates/admin/change_list.html", "",
				`{% extends "admin/change_list.html" %}{% block footer %}<script>document.querySelectorAll("td.field-email").forEach((td) => td.textContent = {})</script>{% endblock %}`,
				[]string{"[object Object]"}},
			{"a biography that is not saved", models, author, onSave(`self.biography = ""`), []string{"Biography"}},
			{"a name that is cut", models, author, onSave("self.name = self.name[:12]"), []string{"Name"}},
			{"a box that is not saved", models, author, onSave("self.active = True"), []string{"Active"}},
			{"a crash without a birthday", models, author, onSave("self.born.year"), []string{"server_error"}},
			{"a search that crashes", admin, `search_fields=["name"]`, `search_fields=["surname"]`, []string{"server_error"}},
			{"a column sorted by another", admin, columns, `list_display=["name", admin.display(description="Email", ordering="born")(lambda a: a.email), "born", "active"]`, []string{"wrong_list"}},
			{"a broken link", base, "", block("userlinks", `<a href="/handbook/">Handbook</a> / {{ block.super }}`), []string{"/handbook/"}},
			{"a dead button", base, "", block("userlinks", `<button type="button">Export</button> / {{ block.super }}`), []string{"Export"}},
			{"a button that throws", base, "", block("userlinks", `<button type="button" onclick="exportAll()">Export</button> / {{ block.super }}`), []string{"exportAll"}},
		},
	}
}
