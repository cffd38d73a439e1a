package explorer

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/rules"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// access is what the explorer knows of whether the app lets it in.
type access struct {
	// entry is the first page, and walled is set if that asks for a password.
	entry  string
	walled bool
	// names are what the lab types to sign in.
	names []string
	// inside is set once a page has been seen that is more than a way in.
	inside bool
	// throttled counts the requests to slow down since the app last answered.
	throttled int
	// interrupted is set if the present task was cut short, and should be begun again.
	interrupted bool
}

func declaresSignIn(in labs.SignIn, browser labs.Browser) bool {
	return len(in.Cookies)+len(in.LocalStorage)+len(in.Headers)+len(in.Steps)+len(in.Username)+len(browser.Cookies) > 0 ||
		slices.ContainsFunc(browser.SetUp, func(a labs.Action) bool { return a.Kind == labs.ActionFill || a.Kind == labs.ActionType })
}

func signInNames(in labs.SignIn, browser labs.Browser) []string {
	names := []string{in.Username}
	for _, a := range slices.Concat(in.Steps, browser.SetUp) {
		if a.Kind == labs.ActionFill || a.Kind == labs.ActionType {
			names = append(names, a.Text)
		}
	}
	return names
}

func (e *Explorer) fail(format string, args ...any) {
	e.failure = fmt.Sprintf(format, args...)
	panic(halt{})
}

// isWall reports whether a page is there to ask for a password, and for little else.
func isWall(v *facts.View) bool {
	fields := v.Where(func(c facts.Control) bool { return c.IsText() && !rules.IsSearch(c) && c.Zone != facts.Site })
	passwords := slices.DeleteFunc(slices.Clone(fields), func(c facts.Control) bool { return !c.Is("password") })
	return len(passwords) == 1 && len(fields) <= 2 && len(rules.MainList(v).Rows) < 4 && v.Dialog == "" &&
		!slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return vocab.SignOut.In(c.Name) })
}

func isRefusal(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

// enter waits for the first page, and fails unless that is the app.
func (e *Explorer) enter() {
	s := e.judge.Last()
	if s.Opened != nil {
		s = e.answer(s, true)
	}
	e.entry = e.view().URL
	for e.slowsDown(s) {
		s = e.perform(labs.Press("F5"))
	}
	e.awaitStart()
	v := e.view()
	switch e.entry, e.walled = v.URL, isWall(v); {
	case v.Foreign:
		e.fail("its first page did not load, or led to another site")
	case v.Status >= http.StatusBadRequest:
		e.fail("its first page answers %d %s%s", v.Status, http.StatusText(v.Status), e.signInHint(isRefusal(v.Status)))
	case e.walled && e.signsIn:
		e.fail("the declared sign-in did not hold: %s asks for a password", rules.PageOf(v.URL))
	case !hasStarted(v) && e.startProblem() != "":
		e.fail("it did not start: %s", e.startProblem())
	case len(v.Controls) == 0:
		e.fail("its first page is blank, or has nothing to use")
	}
	e.inside = !e.walled
	e.chart(e.judge.Last())
}

func (e *Explorer) signInHint(refused bool) string {
	switch {
	case !refused:
		return ""
	case e.signsIn:
		return ", so the declared sign-in did not hold"
	}
	return "; give the participant a SignIn"
}

// hasStarted reports whether a page has more to use than the site's own frame.
func hasStarted(v *facts.View) bool {
	return slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return c.Zone != facts.Site })
}

func isLoading(v *facts.View) bool {
	return v.Spinners > 0 || slices.ContainsFunc(v.Lines, func(l facts.Line) bool { return len(l.Text) < 40 && vocab.Busy.Begins(l.Text) })
}

// awaitStart gives a page that is still loading half a minute, and one that only looks so two seconds.
func (e *Explorer) awaitStart() {
	const longest, grace = 30, 2
	for waited := 0; waited < longest && !hasStarted(e.view()); waited++ {
		open := 0
		for _, s := range e.judge.Steps() {
			for _, q := range s.Requests {
				if !q.Done {
					open++
				} else if s != e.judge.Steps()[0] {
					open--
				}
			}
		}
		if v := e.view(); open <= 0 && !v.Pending() && (waited >= grace && (!v.Live || !isLoading(v)) || len(v.Controls) > 0 && !isLoading(v)) {
			return
		}
		e.perform(labs.Action{Kind: labs.ActionWait})
	}
}

// startProblem says what went wrong while the first page loaded, if anything did.
func (e *Explorer) startProblem() string {
	for _, s := range e.judge.Steps() {
		for _, q := range s.Requests {
			if q.Resource == facts.Script && q.Blocked && len(e.view().Controls) == 0 {
				return "the browser refused its script " + q.URL + "; declare that origin in Browser.Origins"
			}
			if q.Failed() && (q.Resource == facts.Script || q.Resource == facts.Data && (q.Status >= 500 || len(e.view().Controls) == 0)) {
				return q.String() + " answers " + q.Outcome()
			}
		}
		if len(s.Exceptions) > 0 {
			return "it throws " + s.Exceptions[0].Message
		}
	}
	if isLoading(e.view()) {
		return "its first page still says that it is loading"
	}
	return ""
}

// slowsDown waits as long as the app has asked in a step, if it has, and reports whether it had.
func (e *Explorer) slowsDown(s *rules.Step) bool {
	const mostInARow, longest = 3, time.Minute
	i := slices.IndexFunc(s.Requests, func(q *facts.Request) bool {
		asks := q.Status == http.StatusTooManyRequests || q.Status == http.StatusServiceUnavailable && q.RetryAfter > 0
		return asks && !vocab.Telemetry.In(q.URL) && (q.Resource == facts.Page || q.Resource == facts.Data)
	})
	if i < 0 {
		if len(s.Requests) > 0 {
			e.throttled = 0
		}
		return false
	}
	q := s.Requests[i]
	if e.throttled++; e.throttled > mostInARow || q.RetryAfter > longest {
		e.fail("it answers %s with %s, also after the explorer has waited; turn its rate limit off for the lab", q, q.Outcome())
	}
	e.perform(labs.Action{Kind: labs.ActionWait, Wait: max(q.RetryAfter, time.Second)})
	return true
}

// checkAccess sees whether a step has met a crash, a hang, a rate limit or the end of the session, and gets back in.
func (e *Explorer) checkAccess(s *rules.Step) {
	if (s.Crashed || s.Hung() != nil || s.RanAway()) && e.doing != nil && e.doing.node != nil {
		e.doing.node.used = true
	}
	if s.Crashed {
		e.perform(labs.Action{Kind: actor.KindSignIn})
		panic(abandon{})
	}
	if s.Hung() != nil || s.RanAway() {
		switch first := e.perform(labs.Visit(pathOf(e.entry))); {
		case first.RanAway():
			e.fail("its first page had to be stopped")
		case s.Hung() != nil && e.judge.Stalls(first):
			e.fail("it has stopped answering, since %s", s.Hung())
		}
		panic(abandon{})
	}
	if e.slowsDown(s) {
		for e.slowsDown(e.perform(labs.Visit(pathOf(e.entry)))) {
			continue
		}
		e.interrupt()
	}
	v := e.view()
	e.inside = e.inside || !isWall(v) && !v.Foreign && v.Status < 400 && len(v.Where(func(c facts.Control) bool { return c.Is("password") })) == 0 && s.Wrote() && isWall(s.Before)
	if !e.walled && isShutOut(s, v) {
		e.getBackIn(s.Control, v.URL)
	}
}

// getBackIn signs in again, after a control or an address has led to a wall. It never returns.
func (e *Explorer) getBackIn(cause *facts.Control, asked string) {
	if e.doing != nil && e.doing.tier >= account && !e.signsIn {
		panic(halt{})
	}
	if e.signsIn {
		e.perform(labs.Action{Kind: actor.KindSignIn})
	} else {
		e.perform(labs.Visit(pathOf(e.entry)))
	}
	switch now := e.view(); {
	case !isWall(now) && !isRefusal(now.Status) && !now.Foreign:
		if e.signsIn && e.doing != nil && e.doing.tries == 0 && e.doing.tier < account {
			e.interrupt()
		}
		panic(abandon{}) // only that place is closed to it
	case e.doing != nil && e.doing.tier >= account:
		e.queue = nil
		panic(halt{})
	case cause != nil:
		e.fail("it was shut out after %s, at %s, and did not get in again; if that control ends the session, name it in Explorer.Avoid", cause.Called(), rules.PageOf(asked))
	}
	e.fail("it was shut out at %s, and did not get in again", rules.PageOf(asked))
}

func (e *Explorer) interrupt() {
	e.interrupted = true
	panic(abandon{})
}

// isShutOut reports whether a step has led to a wall for which it did not ask.
func isShutOut(s *rules.Step, v *facts.View) bool {
	if isWall(s.Before) {
		return false
	}
	if slices.ContainsFunc(s.Requests, func(q *facts.Request) bool {
		return q.Status == http.StatusUnauthorized && q.Resource == facts.Data && !s.Loaded() && s.Sent == nil
	}) {
		return true
	}
	asked := s.Control != nil && s.Control.Href != "" && rules.PageOf(s.Control.Href) == rules.PageOf(v.URL) || s.Action.Do == labs.ActionNavigate && s.Action.Value == pathOf(v.URL) && s.Action.Value != "/"
	return isWall(v) && !asked || s.Loaded() && isRefusal(v.Status) && s.Write() == nil
}

// finish fails a walk that never got past the way in, or could use nothing.
func (e *Explorer) finish() {
	switch {
	case e.walled && !e.inside && len(e.pages) < 5:
		e.fail("its first page asks for a password, and the explorer never got past that; give the participant a SignIn")
	case len(e.all) > 0 && !slices.ContainsFunc(e.all, func(n *node) bool { return n.used }):
		e.fail("none of its controls could be used")
	}
}

// isOwnAccount reports whether a name is the one with which it signs in, or that the site's frame shows.
func (e *Explorer) isOwnAccount(v *facts.View, name string) bool {
	return e.signsIn && len(name) > 2 && !e.isMade(name) && (slices.Contains(e.names, name) || slices.ContainsFunc(v.Lines, func(l facts.Line) bool {
		return l.Zone == facts.Site && l.List == 0 && vocab.List{lower(name)}.In(l.Text) && len(l.Text) < 60 && l.Heading == 0
	}) ||
		slices.ContainsFunc(v.Controls, func(c facts.Control) bool {
			return c.Zone == facts.Site && c.Href == "" && vocab.List{lower(name)}.In(c.Name+" "+c.Reads)
		}))
}
