package observer_test

import (
	"context"
	"encoding/json"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// paint fills control n with a colour that no other has, so that a pixel says whose it is.
func paint(n int) string {
	return fmt.Sprintf(`style="all:unset;display:inline-block;width:90px;height:40px;color:transparent;caret-color:transparent;background:rgb(%d,100,200)"`, n)
}

func longPage(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	_, _ = io.WriteString(w, `<!doctype html><meta name=viewport content="width=device-width"><body style="margin:0">`)
	if r.URL.Path == "/framed" {
		fmt.Fprintf(w, `<button %s>Framed</button>`, paint(103))
		return
	}
	for n := 1; n <= 12; n++ {
		fmt.Fprintf(w, `<li style="display:block;height:200px"><button %s>Remove</button> Order %d</li>`, paint(n), n)
	}
	fmt.Fprintf(w, `<select aria-label=Delivery %s><option>Standard<option>Express</select><div style="height:900px"></div>
		<div style="height:80px;overflow:auto"><div style="height:500px"></div><input aria-label=Note %s></div>
		<div style="height:900px"></div><iframe src=/framed></iframe><button disabled %s>Pay</button>`, paint(101), paint(102), paint(104))
}

type markedStep struct {
	Title string
	Frame int
	Point *labs.Point
	Focus bool
}

func TestAMarkLiesOnItsControlInThatVeryFrame(t *testing.T) {
	testenv.Browser(t)
	remove := func(n int) labs.Action {
		return labs.Click(labs.Target{Role: "button", Name: "Remove", Within: fmt.Sprint("Order ", n)})
	}
	pay := labs.Click(labs.Button("Pay"))
	pay.Wait = 1
	named := [][]labs.Action{
		{remove(1)}, {remove(9), remove(2)}, {labs.Select(labs.Field("Delivery"), "Express")},
		{labs.Fill(labs.Field("Note"), "x"), labs.Click(labs.Button("Framed"))}, {pay},
	}
	unnamed := [][]labs.Action{
		{{Kind: labs.ActionScroll, DY: 400}}, {{Kind: labs.ActionClick, X: 40, Y: 20}},
		{labs.Press("Tab"), labs.Press("Tab"), labs.Press("Tab"), labs.Press("Tab")}, {labs.Press("Enter")},
	}
	small := labs.Viewport{Width: 600, Height: 400}
	run, err := engine.Run(t.Context(), labs.Lab{
		ID: "marks", Mission: "Try.", Subject: labs.Handler(func() http.Handler { return http.HandlerFunc(longPage) }),
		Participants: []labs.Participant{
			{ID: "zoomed", Viewport: small, Limits: labs.Limits{Zoom: 2}}, {ID: "phone", Device: labs.Mobile},
			{ID: "keyboard", Viewport: small, Limits: labs.Limits{KeyboardOnly: true}}, {ID: "pixels", Viewport: small},
		},
		Actor: labs.Custom{Free: true, New: func(_ context.Context, p labs.Participant) (labs.Provider, error) {
			if p.ID == "pixels" {
				return batches(unnamed), nil
			}
			return batches(named), nil
		}},
	}, engine.Options{Dir: t.TempDir()})
	assert.NilError(t, err)

	var page struct {
		Frames       []string
		Participants []struct {
			ID    string
			Steps []markedStep
		}
	}
	dir := filepath.Dir(run.Observer)
	data, err := os.ReadFile(filepath.Join(dir, "observer-data.json"))
	assert.NilError(t, err)
	assert.NilError(t, json.Unmarshal(data, &page))
	// under returns the control that each step's mark lies on, or 0 if it has no mark.
	under := func(steps []markedStep) string {
		var controls []string
		for _, s := range steps {
			var c color.RGBA
			if s.Point != nil {
				file, err := os.Open(filepath.Join(dir, page.Frames[s.Frame-1]))
				assert.NilError(t, err)
				picture, err := png.Decode(file)
				assert.NilError(t, err)
				assert.NilError(t, file.Close())
				c = color.RGBAModel.Convert(picture.At(s.Point.X, s.Point.Y)).(color.RGBA)
			}
			controls = append(controls, fmt.Sprint(c.R))
		}
		return strings.Join(controls, " ")
	}
	for _, p := range page.Participants[:3] {
		assert.Check(t, is.Equal(under(p.Steps[:6]), "1 9 2 101 102 103"), p.ID)
		assert.Check(t, is.Contains([]string{"104", "0"}, under(p.Steps[6:7])), "a disabled control is marked only where it can be seen")
		assert.Check(t, is.Equal(p.Steps[1].Focus, p.ID == "keyboard"), p.ID)
		assert.Check(t, strings.HasSuffix(page.Frames[p.Steps[0].Frame-1], "turn-00-start.png") || p.ID == "keyboard", "%s needed no second frame", p.ID)
	}
	steps := page.Participants[3].Steps
	assert.Check(t, is.Equal(under(steps), "0 3 4 5 6 7 7 0"))
	assert.Check(t, is.DeepEqual([]string{steps[1].Title, steps[2].Title, steps[6].Title}, []string{
		`click button "Remove" in "Order 3"`,
		`keypress Tab, which puts the focus on button "Remove" in "Order 4"`,
		`keypress Enter in button "Remove" in "Order 7"`,
	}))
}

// batches takes each as a turn, and is then done.
type batches [][]labs.Action

func (b batches) NextTurn(_ context.Context, req labs.Request) (labs.Turn, error) {
	if req.Turn > len(b) {
		return labs.Turn{Done: true, Outcome: labs.OutcomeReached, Message: "Done."}, nil
	}
	return labs.Turn{Actions: b[req.Turn-1]}, nil
}
