package observer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

// markup would set window.injected, wherever it were taken for HTML.
const markup = `</script><img src=x onerror="window.injected=1"><b>bold</b>`

func seats(ids ...string) []bundle.Seat {
	list := make([]bundle.Seat, len(ids))
	for i, id := range ids {
		list[i] = bundle.Seat{ID: id, Actor: "rule", Device: labs.Desktop}
	}
	return list
}

// begin starts a bundle with the real writer.
func begin(t testing.TB, plan bundle.Plan) *bundle.Writer {
	t.Helper()
	p, err := project.Find(t.TempDir())
	assert.NilError(t, err)
	plan.Lab.ID = "checkout"
	if plan.Mode == "" {
		plan.Mode = labs.ModeLive
	}
	w, err := bundle.Create(p, plan, redact.New())
	assert.NilError(t, err)
	t.Cleanup(w.Close)
	return w
}

func open(t testing.TB, dir string) *bundle.Bundle {
	t.Helper()
	b, err := bundle.Open(dir)
	assert.NilError(t, err)
	return b
}

func seal(t testing.TB, w *bundle.Writer) *bundle.Bundle {
	t.Helper()
	assert.NilError(t, w.Seal(review.Complete))
	return open(t, w.Dir())
}

func shown(t testing.TB, b *bundle.Bundle, o Options) (data runData) {
	t.Helper()
	page, err := Render(b, o)
	assert.NilError(t, err)
	assert.NilError(t, json.Unmarshal(page.Data, &data))
	return data
}

// capture returns an 800x500 frame that differs for each n below 256.
func capture(t testing.TB, n int) []byte {
	t.Helper()
	picture := image.NewPaletted(image.Rect(0, 0, 800, 500), color.Palette{color.Gray{uint8(255 - n)}})
	var out bytes.Buffer
	assert.NilError(t, png.Encode(&out, picture))
	return out.Bytes()
}

var finished = bundle.Ending{Reason: labs.GoalSatisfied}

// clickThrough records clicks at (200, 125), with a frame before and after each.
func clickThrough(t testing.TB, s *bundle.Session, clicks int) {
	t.Helper()
	s.Frame("turn-00-start", capture(t, 0))
	for n := 1; n <= clicks; n++ {
		s.Turn(n)
		s.Action(bundle.Step{Action: labs.Click(labs.Button(fmt.Sprint("Next ", n))), Mark: &bundle.Marking{Point: &labs.Point{X: 200, Y: 125}, Frame: capture(t, n-1)}})
		s.Frame(fmt.Sprintf("turn-%02d", n), capture(t, n))
	}
}

// study is a run in which one participant succeeds, one is fooled by a page
// that hides a server error, and one never starts.
func study(t testing.TB, blurred bool) *bundle.Bundle {
	t.Helper()
	list := seats("newcomer", "fooled", "late")
	for i := range list {
		list[i].StopWhen = "the order is stored"
		list[i].Tasks = []bundle.Task{{ID: "cart", Goal: "Fill the cart", Success: "cart has a mug"}, {ID: "opinion", Goal: "Say what you think"}}
	}
	list[1].PersonaName = markup
	w := begin(t, bundle.Plan{Lab: labs.Lab{Mission: "Buy the blue mug.", RedactScreenshots: blurred}, Seats: list})

	s := w.Session(0)
	clickThrough(t, s, 3)
	s.Matched("the order is stored")
	s.End(bundle.Ending{Reason: labs.GoalSatisfied, Tasks: []labs.CriterionResult{{ID: "cart", Measured: true, Held: true, Turn: 1}}})

	s = w.Session(1)
	s.PageEvent(labs.EventConsoleError, "no font")
	clickThrough(t, s, 1)
	s.Turn(2)
	s.Message("Ordering now. " + markup)
	s.Acting()
	s.PageEvent(labs.EventServerError, "POST /orders: 500")
	s.Action(bundle.Step{Action: labs.Click(labs.Button("Place order"))})
	s.Turn(3)
	s.Message("It says thank you.")
	s.End(bundle.Ending{Reason: labs.GoalSatisfied, StopWhen: &labs.CriterionResult{Measured: true}, Tasks: []labs.CriterionResult{{ID: "cart", Measured: true}}})

	w.Session(2).Skip(labs.CauseStudySpendLimit, "the study's cap was reached")
	return seal(t, w)
}

// analysed is the study, with a finding that cites the fooled participant's order.
func analysed(t testing.TB) *bundle.Bundle {
	t.Helper()
	b := study(t, false)
	input, _, err := analysis.Gather(b)
	assert.NilError(t, err)
	order := input.Evidence[slices.IndexFunc(input.Evidence, func(e analysis.Evidence) bool { return strings.Contains(e.Text, "Place order") })]
	result := &analysis.Result{Summary: "One order was never stored.", Findings: []analysis.Finding{{
		ID: "lost", Title: "The order is lost " + markup, Summary: "The page thanks the buyer although the server failed.",
		Impact: labs.ImpactBlockedTask, Recovery: "not_observed", Confidence: "high", NextStep: "Show the error.",
		Affected: []string{order.StreamID}, Exposed: input.Coverage.Included,
		Observations: []analysis.Observation{{Claim: "It placed the order.", Basis: "action", EvidenceIDs: []string{order.ID}}},
	}}}
	analyse(t, b, "first", input, result, 0)
	return b
}

// analyse stores an analysis that cost $0.008 for each request.
func analyse(t testing.TB, b *bundle.Bundle, id string, input analysis.Input, result *analysis.Result, requests int) {
	t.Helper()
	for _, id := range input.Coverage.Included {
		result.Participants = append(result.Participants, analysis.ParticipantReview{StreamID: id, Outcome: "unknown"})
	}
	source, err := bundle.ReadFile(b.Dir, bundle.RunFile)
	assert.NilError(t, err)
	record := analysis.Record{
		Schema: analysis.Schema, ID: id, RunID: b.RunID, Status: analysis.Complete, SourceRunSHA256: bundle.Digest(source),
		Config: analysis.Config{Model: "gpt-6-astra"}, Input: input, Result: result, Usage: analysis.Usage{Account: bundletest.Paid(requests)},
	}
	assert.NilError(t, analysis.Write(b.Dir, analysis.RecordFile(id), bundle.Indented(record), os.O_EXCL))
}

// modelsRun is an analysed session of a model that reads no frames. It cost $0.008, and its analysis $0.016.
func modelsRun(t testing.TB) *bundle.Bundle {
	t.Helper()
	w := begin(t, bundle.Plan{Seats: []bundle.Seat{{ID: "a", Actor: "openai-tools", Model: "gpt-5.6-sol"}}})
	s := w.Session(0)
	s.Frame("turn-00-start", capture(t, 0))
	s.Action(bundle.Step{
		Action: labs.Action{Kind: labs.ActionClick, Target: labs.Target{Ref: "e3"}, Label: `button "Remove"`},
		Mark:   &bundle.Marking{Control: labs.Button("Remove").In("Blue mug")},
	})
	s.SignalFrames(s.Signal(labs.Signal{Kind: labs.SignalBrokenText, Text: "it shows NaN", Page: "/"}), bundle.Shot{}, bundle.Shot{PNG: capture(t, 1)})
	s.End(bundle.Ending{Reason: labs.GoalSatisfied, Account: bundletest.Paid(1)})
	b := seal(t, w)
	input, _, err := analysis.Gather(b)
	assert.NilError(t, err)
	analyse(t, b, "first", input, &analysis.Result{Summary: "One mug too few.", Findings: []analysis.Finding{{
		ID: "mug", Title: "The wrong mug goes", Impact: labs.ImpactFriction, Recovery: "unknown", Confidence: "high",
		Affected: input.Coverage.Included, Exposed: input.Coverage.Included,
		Observations: []analysis.Observation{{Claim: "It removed one.", Basis: "inference", EvidenceIDs: []string{input.Evidence[0].ID}}},
	}}}, 2)
	return b
}

// The labs that drive the page import the engine, and so are in a package of their own.
var Study, Analysed, ModelsRun = study, analysed, modelsRun
