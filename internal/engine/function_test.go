package engine_test

import (
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/internal/engine/loop"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

func TestAFunctionOfTheObservationGoesByWhatShows(t *testing.T) {
	testenv.Browser(t)
	has := func(texts ...string) labs.Condition {
		return labs.ObservationSatisfies("it has "+texts[0], func(o labs.Observation) bool {
			return strings.Contains(o.Text, texts[0]) || strings.Contains(o.Text, texts[len(texts)-1])
		})
	}
	lab := labs.Lab{
		ID: "function", Actor: labs.Script(labs.Click(labs.Button("Go"))),
		Subject: servingHTML(`<button onclick="done.hidden = false">Go</button><div id=done hidden><p>Thank you, Ada</p><p>Error 12</p>
			<p style="color:#fff;background:linear-gradient(#fff,#fff)">Order confirmed</p></div>`),
		Tasks: []labs.Task{
			{ID: "hidden", Goal: "Order.", Success: has("Order confirmed")}, {ID: "shown", Goal: "Order.", Success: has("you, Ada")},
			{ID: "either", Goal: "Order.", Success: has("Order confirmed", "Thank you")},
		},
		Invariants: []labs.Invariant{{
			Name: "no error shows", Always: labs.ObservationSatisfies("no error", func(o labs.Observation) bool { return !strings.Contains(o.Text, "Error") }),
		}},
	}
	result, err := engine.Run(t.Context(), lab, engine.Options{Dir: t.TempDir(), Bounds: loop.Bounds{Late: time.Millisecond}})
	assert.NilError(t, err)
	p := result.Participants[0]
	assert.DeepEqual(t, []bool{p.Tasks[0].Held, p.Tasks[1].Held, p.Tasks[2].Held}, []bool{false, true, true})
	assert.Check(t, len(result.Signals) == 1 && result.Signals[0].Kind == labs.SignalCustom, result.Signals)
}
