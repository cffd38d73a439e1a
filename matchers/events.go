package matchers

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/humanishtest/humanish/internal/evidence/words"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// HavePageEvent holds when some participant's page had an event of that kind
// whose text contains part, which may be empty. Negated, it says that none did.
func HavePageEvent(kind labs.PageEventKind, part string) types.GomegaMatcher {
	claim := fmt.Sprintf("have a page event of the kind %s", kind)
	if part != "" {
		claim += fmt.Sprintf(" that mentions %q", part)
	}
	m := &matcher{name: "HavePageEvent", claim: claim, takes: takesParticipant}
	if kinds := append(pageErrors(), labs.EventRefused, labs.EventDialog, labs.EventDownload, labs.EventHarness); !slices.Contains(kinds, kind) {
		m.misuse = fmt.Errorf("%q is no kind of page event; the kinds are %v", kind, kinds)
	}
	m.judge = func(e evidence) (finding, error) {
		found := eventLines(e, func(ev labs.PageEvent) bool { return ev.Kind == kind && strings.Contains(ev.Text, part) })
		if len(found) > 0 {
			return finding{holds: true, but: "it had " + words.Count(len(found), "such event"), details: found}, nil
		}
		others := eventLines(e, func(labs.PageEvent) bool { return true })
		if len(others) == 0 {
			return finding{but: "it had no page events"}, unwatched(e, kind)
		}
		return finding{but: "it had only these", details: others}, unwatched(e, kind)
	}
	return m
}

// HaveNoPageErrors holds when no participant's page logged a console error,
// threw an exception, had a request fail or got a 5xx answer, other than those
// whose text contains one of except.
func HaveNoPageErrors(except ...string) types.GomegaMatcher {
	m := &matcher{name: "HaveNoPageErrors", claim: "be free of page errors", takes: takesParticipant}
	if slices.Contains(except, "") {
		m.misuse = errors.New("an empty exception would excuse every error")
	}
	m.judge = func(e evidence) (finding, error) {
		found := eventLines(e, func(ev labs.PageEvent) bool {
			return slices.Contains(pageErrors(), ev.Kind) && !slices.ContainsFunc(except, func(part string) bool { return strings.Contains(ev.Text, part) })
		})
		if len(found) > 0 {
			return finding{but: "it had " + words.Count(len(found), "error"), details: found}, nil
		}
		return finding{holds: true, but: "it had none"}, unwatched(e, pageErrors()...)
	}
	return m
}

func pageErrors() []labs.PageEventKind {
	return []labs.PageEventKind{labs.EventConsoleError, labs.EventException, labs.EventRequestFailed, labs.EventServerError}
}

func eventLines(e evidence, keep func(labs.PageEvent) bool) (lines []string) {
	for _, p := range e.sessions {
		for _, event := range p.Events {
			if keep(event) {
				lines = append(lines, explain.Line(p.ID)+": "+explain.Event(event))
			}
		}
	}
	return lines
}

// unwatched says why the absence of events of these kinds proves nothing, if that is so.
func unwatched(e evidence, kinds ...labs.PageEventKind) error {
	if len(e.sessions) == 0 {
		return errors.New("the run has no participants")
	}
	for _, p := range e.sessions {
		switch {
		case !ended(p):
			return e.unfinished()
		case p.Browser == "":
			return fmt.Errorf("no browser watched a page for %s", explain.Line(p.ID))
		case slices.ContainsFunc(p.Events, func(ev labs.PageEvent) bool { return drops(ev, kinds) }):
			return fmt.Errorf("the page of %s had more events than were recorded", explain.Line(p.ID))
		}
	}
	return nil
}

// drops reports whether ev says that events of one of these kinds may be missing.
func drops(ev labs.PageEvent, kinds []labs.PageEventKind) bool {
	if ev.Kind != labs.EventHarness || !strings.HasSuffix(ev.Text, "were not recorded.") {
		return false
	}
	rest, ofOneKind := strings.CutPrefix(ev.Text, "Events of the kind ")
	kind, _, _ := strings.Cut(rest, " ")
	return !ofOneKind || slices.Contains(kinds, labs.PageEventKind(kind))
}
