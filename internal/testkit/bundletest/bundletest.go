// Package bundletest writes bundles for tests, through the real Writer and
// without an engine, and damages them.
package bundletest

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/labs"
)

// Secret is known to the redactor of every Writer that Start returns.
const Secret = "correct horse/battery"

// Project returns an empty project.
func Project(t testing.TB) project.Project {
	root := t.TempDir()
	return project.Project{Root: root, Store: filepath.Join(root, ".humanish")}
}

// Plan returns a live plan of the lab "checkout", whose seats have a StopWhen and two tasks.
func Plan(ids ...string) bundle.Plan {
	lab := labs.Lab{
		ID: "checkout", Title: "Check out", Mission: "Buy the blue mug.",
		Tasks: []labs.Task{{ID: "cart", Goal: "Fill the cart.", Success: labs.URLIncludes("/cart")}, {ID: "opinion", Goal: "Say how it felt."}},
	}
	plan := bundle.Plan{Lab: lab, Mode: labs.ModeLive}
	for _, id := range ids {
		seat := bundle.SeatOf(lab, labs.Participant{ID: id, Persona: labs.Newcomer(), StopWhen: labs.TextIncludes("Order confirmed")})
		seat.Actor, seat.Model = "openai-computer-use", "gpt-5.6-sol"
		plan.Seats = append(plan.Seats, seat)
	}
	return plan
}

// Start creates a bundle, which is closed when the test ends.
func Start(t testing.TB, p project.Project, plan bundle.Plan) *bundle.Writer {
	t.Helper()
	r := redact.New()
	r.Add("PASSWORD", Secret)
	w, err := bundle.Create(p, plan, r)
	assert.NilError(t, err)
	t.Cleanup(w.Close)
	return w
}

// Seal seals a bundle and returns its directory.
func Seal(t testing.TB, w *bundle.Writer) string {
	t.Helper()
	assert.NilError(t, w.Seal(review.Complete))
	return w.Dir()
}

// Write plays each seat of a plan in turn, and returns the sealed bundle's directory.
func Write(t testing.TB, p project.Project, plan bundle.Plan, plays ...func(*bundle.Session)) string {
	t.Helper()
	w := Start(t, p, plan)
	for i, play := range plays {
		play(w.Session(i))
	}
	return Seal(t, w)
}

// Paid returns the account of some requests that cost $0.008 each.
func Paid(requests int) budget.Account {
	price, _ := budget.Lookup("gpt-5.6-sol", nil)
	a := budget.Account{Model: price.Model, Prices: []budget.Price{price}}
	for range requests {
		a.Requests = append(a.Requests, budget.Request{Input: 1000, Output: 100})
	}
	return a
}

// Browse records a first turn, between two frames.
func Browse(s *bundle.Session) {
	s.Begin(bundle.Opening{URL: "http://127.0.0.1:3000/home/feed/x", Instructions: "Buy the blue mug."})
	s.Frame("turn-00-start", Frame(0))
	s.Turn(1)
	s.Message("I will add the mug.")
	s.Action(bundle.Step{Action: labs.Click(labs.Button("Add to cart")), Point: &labs.Point{X: 40, Y: 30}})
	s.Frame("turn-01", Frame(1))
}

// Succeed plays a session that meets its criteria for $0.008.
func Succeed(s *bundle.Session) {
	Browse(s)
	s.Matched("confirmed")
	s.End(bundle.Ending{Reason: labs.GoalSatisfied, Tasks: []labs.CriterionResult{{ID: "cart", Held: true, Turn: 1}}, Account: Paid(1)})
}

// GiveUp plays a session that is abandoned after $0.016.
func GiveUp(s *bundle.Session) {
	Browse(s)
	s.Turn(2)
	s.Message("I cannot find the cart.")
	s.End(bundle.Ending{
		Reason: labs.GaveUp, Detail: "I cannot find the cart.", Outcome: labs.OutcomeNotReached, Account: Paid(2),
		StopWhen: &labs.CriterionResult{Measured: true}, Tasks: []labs.CriterionResult{{ID: "cart", Measured: true}},
	})
}

// Frame returns a striped 200x120 PNG that differs for each n.
func Frame(n int) []byte {
	img := image.NewGray(image.Rect(0, 0, 200, 120))
	for i := range img.Pix {
		img.Pix[i] = uint8(255 * (i / (n + 1) % 2))
	}
	img.Set(0, 0, color.Gray{Y: uint8(n)})
	var out bytes.Buffer
	if err := png.Encode(&out, img); err != nil {
		panic(fmt.Sprint("a buffer takes any picture: ", err))
	}
	return out.Bytes()
}

// Claim plays a session that says it is done for $0.008, with its criteria unmet.
func Claim(s *bundle.Session) {
	Browse(s)
	s.End(bundle.Ending{Reason: labs.GoalSatisfied, Outcome: labs.OutcomeReached, Account: Paid(1)})
}

// ExplorerPlan returns a live plan of the lab "explore", which has one explorer.
func ExplorerPlan() bundle.Plan {
	return bundle.Plan{Lab: labs.Lab{ID: "explore"}, Mode: labs.ModeLive, Seats: []bundle.Seat{{ID: "explorer", Actor: "explorer"}}}
}

// Explore plays an explorer that gets so far, and meets those signals.
func Explore(c labs.Coverage, found ...labs.Signal) func(*bundle.Session) {
	return func(s *bundle.Session) {
		Browse(s)
		s.Covered(c)
		for _, signal := range found {
			s.Signal(signal)
		}
		if c.Failure != "" {
			s.End(bundle.Ending{Reason: labs.StepFailed, Detail: c.Failure})
		} else {
			s.End(bundle.Ending{Reason: labs.GoalSatisfied, Outcome: labs.OutcomeReached})
		}
	}
}
