// Package effort counts and sums what participants had to do.
package effort

import (
	"net/url"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Measure is one of the counts of a labs.Effort.
type Measure struct {
	Name string
	In   func(*labs.Effort) *int
}

// Measures lists every count.
func Measures() []Measure {
	return []Measure{
		{"actions", func(e *labs.Effort) *int { return &e.Actions }},
		{"clicks", func(e *labs.Effort) *int { return &e.Clicks }},
		{"keys", func(e *labs.Effort) *int { return &e.Keys }},
		{"fields", func(e *labs.Effort) *int { return &e.Fields }},
		{"scrolls", func(e *labs.Effort) *int { return &e.Scrolls }},
		{"pages", func(e *labs.Effort) *int { return &e.Pages }},
	}
}

// Sum adds efforts.
func Sum(parts ...labs.Effort) (sum labs.Effort) {
	for _, m := range Measures() {
		for i := range parts {
			*m.In(&sum) += *m.In(&parts[i])
		}
	}
	return sum
}

// Of counts an action. A keyboard participant clicks nothing: presses is what it
// took to reach and work the control instead.
func Of(a labs.Action, keyboard bool, presses int) labs.Effort {
	e := labs.Effort{Actions: 1}
	switch a.Kind {
	case labs.ActionWait, labs.ActionScreenshot, labs.ActionWaitFor, labs.ActionWaitUntil, labs.ActionInspect, labs.ActionPause:
		return labs.Effort{}
	case labs.ActionClick, labs.ActionDoubleClick, labs.ActionDrag, labs.ActionCheck, labs.ActionUncheck, labs.ActionAcceptDialog, labs.ActionDismissDialog:
		e.Clicks = 1
	case labs.ActionFill, labs.ActionType, labs.ActionSelect, labs.ActionUpload:
		e.Fields = 1
	case labs.ActionKeypress:
		e.Keys = 1
	case labs.ActionScroll:
		e.Scrolls = 1
	}
	if keyboard {
		e.Clicks, e.Keys = 0, max(e.Keys, e.Clicks, presses)
	}
	return e
}

// Between counts what two observations in a row show: a new page, or a scroll.
func Between(before, after labs.Observation) labs.Effort {
	switch {
	case page(before.URL) != page(after.URL):
		return labs.Effort{Pages: 1}
	case before.ScrollY != nil && after.ScrollY != nil && *before.ScrollY != *after.ScrollY:
		return labs.Effort{Scrolls: 1}
	}
	return labs.Effort{}
}

// page drops a fragment, unless it is the route of a single-page app.
func page(address string) string {
	u, err := url.Parse(address)
	if err != nil || strings.HasPrefix(u.Fragment, "/") || strings.HasPrefix(u.Fragment, "!") {
		return address
	}
	u.Fragment = ""
	return u.String()
}

// ByTask gives each task that held the effort of the turns since the task before
// it held. The effort of turn n is turns[n].
func ByTask(turns []labs.Effort, tasks []labs.CriterionResult) map[string]labs.Effort {
	var byTask map[string]labs.Effort
	within := func(turn int) int { return max(0, min(turn, len(turns))) }
	for _, task := range tasks {
		if !task.Held {
			continue
		}
		from := 0
		for _, other := range tasks {
			if other.Held && other.Turn < task.Turn {
				from = max(from, other.Turn+1)
			}
		}
		if byTask == nil {
			byTask = map[string]labs.Effort{}
		}
		byTask[task.ID] = Sum(turns[within(from):within(task.Turn+1)]...)
	}
	return byTask
}
