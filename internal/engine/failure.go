package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/world/subject"
)

// whatFailed gives, for a session that missed its goal, the last request that
// failed with its answer, the page's alerts, and the app's side of that request.
func (r *run) whatFailed(w *subject.World, steps []*rules.Step) (lines []string) {
	if len(steps) == 0 {
		return nil
	}
	last := steps[len(steps)-1]
	step, q := lastFailed(steps)
	if q == nil {
		return r.alerts(last)
	}
	c := r.served(w, q)
	answer := r.quote(strings.Replace(cmp.Or(c.answer, rules.AnswerOf(q)), "\n", ": ", 1))
	when := fmt.Sprint("at step ", step.Step)
	if step.Step == 0 {
		when = "on loading"
	}
	lines = append(lines, fmt.Sprintf("%s%s: %s got %s", explain.RequestPrefix, when, r.quote(q.String()), answer))
	lines = append(lines, r.alerts(step, last)...)
	if len(c.source) > 0 {
		lines = append(lines, explain.Places(c.source))
	}
	for _, line := range c.log {
		lines = append(lines, explain.LogPrefix+line)
	}
	return lines
}

// isJourney leaves out images, scripts and the like, which no handler of the app's makes.
func isJourney(q *facts.Request) bool {
	return slices.Contains([]facts.Resource{facts.Page, facts.Frame, facts.Data}, q.Resource)
}

func lastFailed(steps []*rules.Step) (*rules.Step, *facts.Request) {
	for _, step := range slices.Backward(steps) {
		for _, q := range slices.Backward(step.Requests) {
			if q.Failed() && isJourney(q) {
				return step, q
			}
		}
	}
	return nil, nil
}

// alerts quotes the messages, the errors and the dialogs that steps ended on.
func (r *run) alerts(steps ...*rules.Step) (lines []string) {
	const most = 3
	add := func(texts ...string) {
		if line := fmt.Sprintf("alert: %q", r.quote(strings.Join(texts, " "))); len(texts) > 0 && len(lines) < most && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	for _, step := range steps {
		if step.Opened != nil && step.Opened.Kind == "alert" {
			add(step.Opened.Message)
		}
		var box []string // its lines are redacted together, since a secret may span them
		for _, l := range append(slices.Clip(step.After.Lines), facts.Line{}) {
			if l.Bad || l.Zone == facts.Message && !l.Ticking {
				box = append(box, l.Text)
			} else {
				add(box...)
				box = nil
			}
		}
	}
	return lines
}
