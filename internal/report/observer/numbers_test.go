package observer

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/evidence/analysis"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/words"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/internal/testkit/tabtest"
	"github.com/humanishtest/humanish/labs"
)

// variedRun has sessions that end in every way, and up to two analyses.
// It also returns how many requests of $0.008 the analyses made.
func variedRun(t *testing.T, r *rand.Rand) (b *bundle.Bundle, analysisRequests int) {
	t.Helper()
	endings := []bundle.Ending{
		{Reason: labs.GoalSatisfied, StopWhen: &labs.CriterionResult{Held: true}, Tasks: []labs.CriterionResult{{ID: "cart", Held: true, Turn: 1}}},
		{Reason: labs.GoalSatisfied, StopWhen: &labs.CriterionResult{Held: true}, Tasks: []labs.CriterionResult{{ID: "cart", Held: true, HeldAtStart: true}}},
		{Reason: labs.GoalSatisfied, StopWhen: &labs.CriterionResult{Held: true, HeldAtStart: true}},
		{Reason: labs.GoalSatisfied, Outcome: labs.OutcomeReached, Tasks: []labs.CriterionResult{{ID: "cart", Measured: true}}},
		{Reason: labs.GoalSatisfied, Outcome: labs.OutcomeBlocked},
		{Reason: labs.GaveUp, Tasks: []labs.CriterionResult{{ID: "cart", Held: true, Turn: 1}}},
		{Reason: labs.StepFailed}, {Reason: labs.TimedOut}, {Reason: labs.BudgetReached}, {Reason: labs.ActorError}, {Reason: labs.HarnessError},
		{Reason: labs.HarnessError, Cause: labs.CauseHarnessAborted, Detail: words.StoppedDetail + "interrupted"},
		{}, // never starts
	}
	repeats := 1 + r.IntN(3)
	ids := make([]string, repeats*(1+r.IntN(6)))
	for i := range ids {
		ids[i] = fmt.Sprintf("p%d-%d", i/repeats, i%repeats+1)
	}
	plan := bt.Plan(ids...)
	for i := range plan.Seats {
		plan.Seats[i].Declared = fmt.Sprint("p", i/repeats)
	}
	w := begin(t, plan)
	for i := range ids {
		s, end := w.Session(i), endings[max(0, r.IntN(len(endings)+4)-4)]
		if end.Reason == "" {
			s.Skip(labs.CauseStudySpendLimit, "the study's cap was reached")
			continue
		}
		s.Measuring()
		for n := range 1 + r.IntN(4) {
			s.Turn(n + 1)
			s.Action(click("Next", []string{"", "", "it is covered"}[r.IntN(3)]))
			if r.IntN(3) == 0 {
				s.Signal(labs.Signal{Kind: labs.SignalDeadControl, Text: []string{"Save does nothing", "SAVE does nothing"}[r.IntN(2)], Page: "/"})
			}
		}
		end.Account = bt.Paid(1 + r.IntN(5))
		s.End(end)
	}
	b = seal(t, w)
	for i := range r.IntN(3) {
		if input, _, err := analysis.Gather(b); err == nil {
			analyse(t, b, fmt.Sprint("a", i), input, &analysis.Result{Summary: "Nothing stood out."}, 7)
			analysisRequests += 7
		}
	}
	return b, analysisRequests
}

// found returns the groups of each match, joined by spaces.
func found(pattern, text string) (matches []string) {
	for _, match := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(text, -1) {
		matches = append(matches, strings.Join(match[1:], " "))
	}
	return matches
}

// testNumbers reads each figure from the drawn page, and from the text of review.md.
func testNumbers(t *testing.T, browser tabtest.Browser) {
	// The review counts these under other words, and the rest under the page's.
	reviewsWords := map[string]string{
		"step failed": "failed a step", "nothing shown": "showed nothing", "goal confirmed": "completed", "false finish": words.MissedCriterion,
		"actor error": "lost to an error", "harness error": "lost to an error",
	}
	kinds := map[string]bool{}
	for seed := range uint64(10) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			b, analysisRequests := variedRun(t, rand.New(rand.NewPCG(seed, 19)))
			file, err := bundle.ReadFile(b.Dir, bundle.ReviewMarkdown)
			assert.NilError(t, err)
			md, p, sessions := string(file), visit(t, browser, b), review.Sessions(b.Run)
			summary := found(`^\*\*\w+\*\*: (.*)`, md)[0]
			p.Shows("Completions" + summary)

			reached := 0
			for _, s := range sessions {
				if s.Stream.Answer != nil && s.Stream.Answer.ReachedGoal {
					reached++
				}
			}
			assert.Check(t, is.Equal(p.Text(texts(".outcomes .summary")), fmt.Sprintf("%d/%d reached the goal", reached, len(sessions))))
			for _, missed := range found(`(\d+)(?: of \d+)? did not reach the goal`, p.Text(texts(".choices a"))) {
				assert.Check(t, is.Equal(missed, fmt.Sprint(len(sessions)-reached)))
			}
			for _, missed := range found(`^(\d+) of (\d+) did not reach the goal`, p.Text(texts(".verdict small"))) {
				assert.Check(t, is.Equal(missed, fmt.Sprint(len(sessions)-reached, len(sessions))))
			}

			onPage, inReview := map[string]int{}, map[string]int{}
			for entry := range strings.SplitSeq(p.Text(texts(".outcomes .legend li")), "|") {
				n, name, _ := strings.Cut(entry, " ")
				if kinds[name] = true; reviewsWords[name] != "" {
					name = reviewsWords[name]
				}
				count, _ := strconv.Atoi(n)
				onPage[name] += count
			}
			for _, entry := range found(`, (\d+) ([a-z ]+)`, regexp.MustCompile(`\(.*\)`).ReplaceAllString(summary, "")) {
				n, name, _ := strings.Cut(entry, " ")
				inReview[name], _ = strconv.Atoi(n)
			}
			if n, _ := strconv.Atoi(found(`^(\d+)/`, summary)[0]); n > inReview[words.MissedCriterion] {
				inReview["completed"] = n - inReview[words.MissedCriterion]
			}
			delete(inReview, words.ReportedFriction)
			assert.Check(t, is.DeepEqual(onPage, inReview))
			assert.Check(t, is.Equal(p.Text(`new Set(all(".outcomes .bar i").map((i) => getComputedStyle(i).backgroundColor)).size`),
				p.Text(`all(".outcomes .legend li").length`)), "each outcome has a colour of its own")

			assert.Check(t, is.DeepEqual(found(`(\d+/\d+)`, p.Text(texts(".funnel b"))), found(`^\| cart \| (\d+/\d+)`, md)))

			var met []string
			for _, who := range found(`does nothing.*\((p.*), step \d+\)$`, md) {
				met = append(met, fmt.Sprint(strings.Count(who, "p")))
			}
			shownMet := found(`(\d+)`, p.Text(`all(".obstacles > li").filter((li) => li.textContent.includes("does nothing")).map((li) => li.querySelector(".reach b").textContent)`))
			assert.Check(t, is.DeepEqual(slices.Sorted(slices.Values(shownMet)), slices.Sorted(slices.Values(met))))
			if len(met) > 0 {
				p.Shows(words.Count(len(met), "signal") + " measured")
			}

			spent, err := strconv.ParseFloat(found(`^- estimated cost: \$([\d.]+)`, md)[0], 64)
			assert.NilError(t, err)
			assert.Check(t, is.Equal(p.Text(texts(".minor > :last-child .figure")), labs.USD(spent+0.008*float64(analysisRequests)).String()))

			for _, row := range found(`^\| (p\d-\d) \|.* \| ([1-9]\d*) \|$`, md) {
				id, steps, _ := strings.Cut(row, " ")
				p.GoTo("#/play/" + id + "/1")
				assert.Check(t, is.Regexp(`^Step 1 of `+steps+`\b`, p.Text(texts(".caption .eyebrow"))), id)
			}
		})
	}
	assert.Check(t, len(kinds) >= 10, "the runs are not varied enough: %v", kinds)
}
