package replay_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// site serves pages by path. Their scripts call tell(what) to have it noted.
type site struct {
	pages map[string]string

	mu   sync.Mutex
	told []string
}

// prelude lays out the body's children in rows of 50 pixels, 300 wide, so that
// a test can click row n by its coordinates.
const prelude = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<style>body,ul{margin:0;padding:0} body>:not(script,ul),li{display:block;box-sizing:border-box;width:300px;height:50px;margin:0;border:0}
li{position:relative} li button{position:absolute;left:100px;width:200px;height:50px}</style>
<script>const tell = what => fetch("/tell", {method: "POST", body: what, keepalive: true})</script><body>`

func row(n int) labs.Action { return clickAt(150, 50*n-25) }

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/tell" {
		fmt.Fprint(w, prelude, s.pages[r.URL.Path])
		return
	}
	what, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.told = append(s.told, string(what))
}

func (s *site) heard() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.told)
}

func (s *site) open(_ context.Context, w *labs.World) (http.Handler, error) {
	w.Value = s
	return s, nil
}

func serve(pages map[string]string) labs.App {
	return func(ctx context.Context, w *labs.World) (http.Handler, error) {
		return (&site{pages: pages}).open(ctx, w)
	}
}

// told holds when the world's site has been told exactly that.
func told(what ...string) labs.Condition {
	return labs.WorldSatisfies(fmt.Sprintf("the site was told %q", what), func(_ context.Context, w *labs.World) (bool, error) {
		return slices.Equal(w.Value.(*site).heard(), what), nil
	})
}

func pageLab(t *testing.T, pages map[string]string, goal labs.Condition, actions ...labs.Action) labs.Lab {
	return labs.Lab{
		ID: "page", Subject: serve(pages), Actor: inOrder(actions...), StopWhen: goal, Recording: tempRecording(t),
		Participants: []labs.Participant{{Viewport: labs.Viewport{Width: 640, Height: 480}}},
	}
}

// shifted puts a link and a button before every page's content, so that neither
// a coordinate nor a count of Tab presses leads where it did.
func shifted(pages map[string]string) labs.App {
	moved := map[string]string{}
	for path, page := range pages {
		moved[path] = `<button onclick="tell('banner')">Subscribe</button><a href="#" onclick="tell('banner')">Offers</a>` + page
	}
	return serve(moved)
}

// Each journey is recorded by coordinates and keys, as a model that sees pixels
// would make it, and replayed on pages where everything has moved.
func TestJourneysReplayThroughEveryKindOfPage(t *testing.T) {
	testenv.Thorough(t)
	testenv.Browser(t)
	t.Parallel()
	const form = `<input aria-label="Code"><button onclick="%s(document.querySelector('input').value)">Send</button>`
	other := httptest.NewServer(&site{pages: map[string]string{"/": fmt.Sprintf(form, "(v => parent.postMessage(v, '*'))")}})
	t.Cleanup(other.Close)
	otherSite := strings.Replace(other.URL, "127.0.0.1", "localhost", 1)
	shadow := func(mode string) string {
		return fmt.Sprintf(`<div id=%[1]s></div><script>document.getElementById(%[1]q).attachShadow({mode: %[1]q}).innerHTML =
			'<button style="width:300px;height:50px" onclick="tell(\'%[1]s\')">In the %[1]s root</button>'</script>`, mode)
	}

	type journey struct {
		pages   map[string]string
		actions []labs.Action
		told    []string
	}
	together(t, map[string]journey{
		"a frame": {
			map[string]string{"/": `<iframe src="/form" style="height:300px"></iframe>`, "/form": fmt.Sprintf(form, "tell")},
			[]labs.Action{row(1), labs.Type("ą　語"), row(2)}, []string{"ą　語"},
		},
		"a frame of another site": {
			home(`<script>onmessage = e => tell(e.data)</script><iframe src="` + otherSite + `" style="height:300px"></iframe>`),
			[]labs.Action{row(1), labs.Type("42"), row(2)}, []string{"42"},
		},
		"shadow roots": {home(shadow("open") + shadow("closed")), []labs.Action{row(1), row(2)}, []string{"open", "closed"}},
		"a select by pointer": {
			home(`<select aria-label="Size" onchange="tell(this.value)"><option>Small<option>Medium<option>Large</select>`),
			[]labs.Action{row(1), clickAt(150, optionY)}, []string{"Large"},
		},
		"a select by keys": {
			home(`<select aria-label="Size" onchange="tell(this.value)"><option>Small<option>Medium<option>Large</select>`),
			[]labs.Action{row(1), labs.Press("ArrowDown"), labs.Press("Enter")}, []string{"Medium"},
		},
		"dialogs": {
			home(`<button onclick="tell(confirm('Sure?'))">Delete</button><button onclick="tell(prompt('New name?'))">Rename</button>`),
			[]labs.Action{row(1), labs.Press("Escape"), row(1), labs.Press("Enter"), row(2), labs.AcceptDialog("Kiln")}, []string{"false", "true", "Kiln"},
		},
		"a new tab": {
			map[string]string{
				"/":      `<button onclick="window.open('/terms')">Read the terms</button><button onclick="tell('continued')">Continue</button>`,
				"/terms": `<button onclick="tell('agreed').then(() => window.close())">Agree</button>`,
			},
			[]labs.Action{row(1), row(1), row(2)}, []string{"agreed", "continued"},
		},
		"a canvas": {
			home(`<canvas onclick="tell(event.offsetX + ',' + event.offsetY)"></canvas>`), []labs.Action{clickAt(40, 30)}, []string{"40,30"},
		},
		"the keyboard": {
			home(fmt.Sprintf(form, "tell")), []labs.Action{labs.Press("Tab"), labs.Type("7"), labs.Press("Tab"), labs.Press("Enter")}, []string{"7"},
		},
		"a control that is no button": {
			home(`<div onclick="tell('first')">First choice</div><div onclick="tell('second')">Second choice</div>`), []labs.Action{row(2)}, []string{"second"},
		},
		"a long page": {
			home(`<p style="height:1000px">Read on.</p><button onclick="tell('end')">The end</button><p style="height:1000px"></p>`),
			[]labs.Action{{Kind: labs.ActionScroll, X: 150, Y: 100, DY: 900}, row(3)}, []string{"end"},
		},
		"a late button": {
			home(`<button onclick="setTimeout(() => document.body.append(late.content), 800)">First</button>
				<template id="late"><button onclick="tell('late')">Second</button></template>`),
			[]labs.Action{row(1), labs.Click(labs.Button("Second"))}, []string{"late"},
		},
	}, func(t *testing.T, j journey) {
		lab := pageLab(t, j.pages, told(j.told...), j.actions...)
		lab.Browser.Origins = []string{otherSite}
		reach(t, lab, labs.ModeLive)
		assert.Check(t, !slices.ContainsFunc(read(t, lab).Journeys[0].Steps, recording.Step.Blind))
		lab.Subject = shifted(j.pages)
		reach(t, lab, labs.ModeReplay)
	})
}

// optionY is where the third option of the list that opens under row 1 is.
const optionY = 110

func TestAReplayHitsTheSameRowOrNone(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	list := func(names ...string) map[string]string {
		page := "<ul>"
		for _, name := range names {
			page += fmt.Sprintf(`<li><span>%s</span><button onclick="tell('%[1]s')">Delete</button></li>`, name)
		}
		return map[string]string{"/": page + "</ul>"}
	}
	lab := pageLab(t, list("Item 1", "Item 2", "Item 3", "Item 4", "Item 5"), told("Item 3"), row(3))
	reach(t, lab, labs.ModeLive)
	alone := pageLab(t, list("Item 3"), told("Item 3"), row(1))
	reach(t, alone, labs.ModeLive)

	type replay struct {
		lab  labs.Lab
		rows []string
		fits bool
	}
	together(t, map[string]replay{
		"as it was":                  {lab, []string{"Item 1", "Item 2", "Item 3", "Item 4", "Item 5"}, true},
		"reordered":                  {lab, []string{"Item 5", "Item 30", "Item 1", "Item 4", "Item 3"}, true},
		"removed":                    {lab, []string{"Item 1", "Item 2", "Item 4", "Item 5"}, false},
		"only a longer name is left": {lab, []string{"Item 30"}, false},
		"the only row is another":    {alone, []string{"Item 4"}, false},
	}, func(t *testing.T, r replay) {
		s := &site{pages: list(r.rows...)}
		r.lab.Subject = labs.App(s.open)
		if r.fits {
			reach(t, r.lab, labs.ModeReplay)
			return
		}
		diverge(t, r.lab, `recorded step 1 of 1 (click button "Delete" in "Item 3"`, r.rows[0])
		assert.Equal(t, len(s.heard()), 0, "another row was hit")
	})
}

func TestALoneItemWithoutListMarkupIsKnownByItsName(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	together(t, map[string]string{"a usual word": "Delete", "any other": "Stornieren"}, func(t *testing.T, button string) {
		note := func(name string) map[string]string {
			return home(`<main><div><span>` + name + `</span><button onclick="tell('done')">` + button + `</button></div></main>`)
		}
		lab := pageLab(t, note("Buy milk"), told("done"), labs.Click(labs.Button(button)))
		reach(t, lab, labs.ModeLive) // which replays it too
		lab.Subject = serve(note("Pay the rent"))
		diverge(t, lab, `click button "`+button+`" in "Buy milk"`)
	})
}

func TestATimeDoesNotNameARow(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	thread := func(when string) map[string]string {
		return map[string]string{"/": `<div><h3>Posted <time>` + when + `</time></h3><button onclick="tell('replied')">Reply</button></div>`}
	}
	lab := pageLab(t, thread("now"), told("replied"), labs.Click(labs.Button("Reply")))
	reach(t, lab, labs.ModeLive)
	lab.Subject = serve(thread("yesterday"))
	reach(t, lab, labs.ModeReplay)
}

func TestAReplayNeverActsOnAGuess(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	type change struct {
		before, after string
		actions       []labs.Action
	}
	const wrong, save = `onclick="tell('wrong')"`, `<button onclick="tell('saved')">Save</button>`
	together(t, map[string]change{
		"a control where there was blank space": {`<p></p>` + save, `<button ` + wrong + `>Delete</button>` + save, []labs.Action{row(1), row(2)}},
		"another control has the focus":         {strings.Replace(save, " ", " autofocus ", 1), `<button autofocus ` + wrong + `>Delete</button>`, []labs.Action{labs.Press("Enter")}},
		"a dialog asks something else": {
			`<button onclick="confirm('Save it?') && tell('saved')">Go</button>`, `<button onclick="confirm('Delete it?') && tell('wrong')">Go</button>`,
			[]labs.Action{row(1), labs.Press("Enter")},
		},
	}, func(t *testing.T, c change) {
		lab := pageLab(t, map[string]string{"/": c.before}, told("saved"), c.actions...)
		reach(t, lab, labs.ModeLive)
		s := &site{pages: map[string]string{"/": c.after}}
		lab.Subject = labs.App(s.open)
		result := run(t, lab, labs.ModeReplay)
		assert.Equal(t, result.Participants[0].Reason, labs.StepFailed)
		assert.Assert(t, !slices.Contains(s.heard(), "wrong"), contents(lab))
	})
}
