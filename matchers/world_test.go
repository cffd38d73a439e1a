package matchers_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/onsi/gomega"
	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

func TestACriterionSaysWhatItFound(t *testing.T) {
	for want, c := range map[string]labs.Condition{
		"no:  one order; Expected <[]string | len:0, cap:0>: [] to have length 1": WorldExpects("one order", func(_ context.Context, g gomega.Gomega, w *labs.World) {
			orders := w.Value.([]string)
			g.Expect(orders).To(gomega.HaveLen(1))
			g.Expect(orders[0]).To(gomega.Equal("mug"))
		}),
		"no:  one order; found 0": labs.WorldPasses("one order", func(_ context.Context, w *labs.World) error {
			if n := len(w.Value.([]string)); n != 1 {
				return fmt.Errorf("found %d", n)
			}
			return nil
		}),
	} {
		empty := &labs.World{Value: []string{}}
		m, err := c.Evaluate(t.Context(), empty, labs.Observation{})
		assert.Assert(t, err == nil && m.Measured && !m.Holds)
		assert.DeepEqual(t, c.Explain(t.Context(), empty, labs.Observation{}), []string{want})
		m, err = c.Evaluate(t.Context(), &labs.World{Value: []string{"mug"}}, labs.Observation{})
		assert.Assert(t, err == nil && m.Holds)
	}
}

func TestAFailureThatScriptsShareIsToldOnceInPlainWords(t *testing.T) {
	script := func(n int, found string) labs.ParticipantResult {
		p := believer(fmt.Sprintf("lane-%02d", n))
		p.Actor, p.Persona, p.Message, p.Tasks, p.Events = "script", "", "The script ran to its end.", nil, nil
		p.Seen = []string{fmt.Sprintf("ended at http://127.0.0.1:400%d/cart", n), "no:  the order is stored; " + found, fmt.Sprint("log: took ", n, "ms")}
		return p
	}
	message := ReachGoal().FailureMessage(checkout(script(1, "found 0"), script(2, "found 0"), script(3, "found 2"), script(4, "found 0")))
	shared, other, _ := strings.Cut(message, "\n  participant 3: ")
	assert.Equal(t, shared, `Expected lab checkout to reach the goal, but 4 of 4 participants did not:
  participant 1, participant 2 and participant 4: each ran its 2 steps, but a criterion never held
    unmet StopWhen: the order is stored
    ended at http://127.0.0.1:4001/cart
    no:  the order is stored; found 0
    log: took 1ms
    step 1: click link "Check out"
    step 2: click button "Place order"`)
	assert.Assert(t, strings.Contains(other, "found 2"))
}

// moving is a run that has another result each time it is asked.
type moving struct{ results []*labs.Result }

func (m *moving) Poll() (*labs.Result, bool) {
	defer func() { m.results = m.results[1:] }()
	return m.results[0], true
}

func TestAMessageTellsOfWhatWasJudged(t *testing.T) {
	m, run := ReachGoal(), &moving{[]*labs.Result{checkout(quitter("leaving")), checkout(buyer("buying"))}}
	holds, err := m.Match(run)
	assert.Assert(t, err == nil && !holds)
	assert.Assert(t, strings.Contains(m.FailureMessage(run), quitterAccount))
	assert.Assert(t, strings.Contains(m.FailureMessage(checkout(believer("trusting"))), believerAccount))
}
