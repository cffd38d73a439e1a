package observer_test

import (
	"encoding/json"
	"fmt"
	"html"
	"image/color"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// faultyPage has defects screens apart. Each has a share of red that nothing else has, in its text and behind it.
func faultyPage() http.Handler {
	var name atomic.Value
	name.Store("Blue mug")
	tint := func(n int) string {
		return fmt.Sprintf(`style="border:0;min-width:40px;min-height:30px;color:rgb(%[1]d,255,255);background:rgb(%[1]d,0,0)"`, 16*n+8)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /name", func(_ http.ResponseWriter, r *http.Request) { name.Store(r.FormValue("name")) })
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><meta name=viewport content="width=device-width"><style>p, form { margin: 1200px 0 }</style>
			<h1>Stock</h1><p><span %s>%s</span>
			<form onsubmit="event.preventDefault(); fetch('/name', {method: 'POST', body: new URLSearchParams(new FormData(this))}).then(() => said.textContent = 'Saved')">
				<label>Name <input name=name value="%[2]s"></label> <button %[3]s>Save</button> <span id=said role=status></span></form>
			<p><button %s>Export</button><p><span %s>Weighs NaN grams</span>
			<p><button aria-label=Top %s onclick="scrollTo(0, 0)"></button> <button %s onclick="scrollTo(0, 0)"></button>`,
			tint(1), html.EscapeString(name.Load().(string)), tint(2), tint(3), tint(4), tint(5), tint(6))
	})
	return mux
}

type signalPicture struct {
	Frame int
	Box   bundle.Box
}

func TestEachSignalsFrameShowsItsDefect(t *testing.T) {
	testenv.Browser(t)
	run, err := engine.Run(t.Context(), labs.Lab{
		ID: "frames", Subject: labs.Handler(faultyPage),
		Participants: []labs.Participant{
			{ID: "script", Viewport: labs.Viewport{Width: 800, Height: 500}, Actor: labs.Script(labs.Click(labs.Button("Export")), labs.Click(labs.Button("Top")))},
			{ID: "phone", Device: labs.Mobile, Actor: labs.Explorer{}},
		},
	}, engine.Options{Dir: t.TempDir()})
	assert.NilError(t, err)
	assert.Equal(t, run.Grade, labs.LocalOnly)

	var page struct {
		Frames       []string
		Participants []struct {
			Steps   []struct{ Frame int }
			Signals []struct {
				Kind          string
				Before, After signalPicture
			}
		}
	}
	dir := filepath.Dir(run.Observer)
	data, err := os.ReadFile(filepath.Join(dir, "observer-data.json"))
	assert.NilError(t, err)
	assert.NilError(t, json.Unmarshal(data, &page))
	// under returns what a mark lies on, or 0 if there is none.
	under := func(p signalPicture) uint8 {
		if p.Box.Width == 0 {
			return 0
		}
		file, err := os.Open(filepath.Join(dir, page.Frames[p.Frame-1]))
		assert.NilError(t, err)
		defer file.Close()
		picture, err := png.Decode(file)
		assert.NilError(t, err)
		return color.RGBAModel.Convert(picture.At(p.Box.X+p.Box.Width/2, p.Box.Y+p.Box.Height/2)).(color.RGBA).R / 16
	}
	for i, want := range []map[string][2]uint8{
		{"dead control": {0, 3}, "broken text": {0, 4}, "unnamed control": {0, 6}},
		{"stale view": {2, 1}, "dead control": {3, 3}, "broken text": {0, 4}, "unnamed control": {0, 6}},
	} {
		got := map[string][2]uint8{}
		for _, s := range page.Participants[i].Signals {
			got[s.Kind] = [2]uint8{under(s.Before), under(s.After)}
		}
		assert.Check(t, is.DeepEqual(got, want), run.Participants[i].ID)
	}

	framed := 0
	for _, step := range page.Participants[1].Steps[1:] {
		framed += min(step.Frame, 1)
	}
	assert.Check(t, framed <= 3 && len(page.Participants[1].Steps) > 8, "an explorer keeps a frame of each view, not of each step: %d", framed)
}
