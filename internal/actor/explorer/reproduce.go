package explorer

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/actor/paste"
	"github.com/humanishtest/humanish/labs"
)

// Routes returns lists of steps that may lead from the start of a session to
// what the explorer met at that step, the shortest first. The last is all that
// it did until then.
func (e *Explorer) Routes(step int) [][]labs.Action {
	at := -1
	for i, t := range e.history {
		if t.first < step {
			at = i
		}
	}
	if at < 0 {
		return [][]labs.Action{{labs.Visit(pathOf(e.start))}}
	}
	var routes [][]labs.Action
	needed := map[*turn]bool{}
	// add takes in some turns and all that they depend on.
	add := func(turns ...*turn) {
		for _, t := range turns {
			for ; t != nil; t = t.parent {
				needed[t] = true
			}
		}
		var steps []labs.Action
		for _, t := range e.history[:at+1] {
			n := min(len(t.actions), step-t.first)
			if t.failed && t != e.history[at] { // only the last step may be one that fails
				n--
			}
			if needed[t] {
				steps = append(steps, t.actions[:n]...)
			}
		}
		if !slices.ContainsFunc(routes, func(known []labs.Action) bool { return reflect.DeepEqual(known, steps) }) {
			routes = append(routes, steps)
		}
	}
	add(e.history[at])
	// State comes from the turn before, or from the forms and checkboxes of the same page.
	add(e.history[max(0, at-1)])
	if n := e.history[at].node; n != nil {
		for _, t := range e.history[:at] {
			if t.node != nil && t.node.route == n.route && !t.failed && (t.node.Role == "checkbox" || t.node.form != nil && !needed[t] && !slices.ContainsFunc(e.history[:at], func(o *turn) bool { return needed[o] && o.node == t.node })) {
				for ; t != nil; t = t.parent {
					needed[t] = true
				}
			}
		}
		add()
	}
	add(e.history[:at+1]...)
	return routes
}

// Source returns steps as Go expressions.
func Source(steps []labs.Action) []string {
	lines := make([]string, len(steps))
	for i, a := range steps {
		target, text := paste.Target(a.Target), strconv.Quote(a.Text)
		if start, _, ok := strings.Cut(a.Text, filler); ok {
			text = fmt.Sprintf("%q+strings.Repeat(%q, %d)", start, filler, strings.Count(a.Text, filler))
		}
		lines[i] = "labs." + map[labs.ActionKind]string{
			labs.ActionNavigate: "Visit(" + text + ")", labs.ActionAcceptDialog: "AcceptDialog(" + text + ")",
			labs.ActionWait:     "Action{Kind: labs.ActionWait, Wait: time.Second}",
			labs.ActionKeypress: "Press(" + strconv.Quote(strings.Join(a.Keys, "+")) + ")",
			labs.ActionClick:    "Click(" + target + ")", labs.ActionMove: "Hover(" + target + ")",
			labs.ActionCheck: "Check(" + target + ")", labs.ActionUncheck: "Uncheck(" + target + ")",
			labs.ActionFill: "Fill(" + target + ", " + text + ")", labs.ActionSelect: "Select(" + target + ", " + text + ")",
		}[a.Kind]
	}
	return lines
}
