package signals

import (
	"fmt"
	"slices"

	"github.com/humanishtest/humanish/labs"
)

// Explores reports whether a run had an explorer.
func Explores(r *labs.Result) bool {
	return slices.ContainsFunc(r.Participants, func(p labs.ParticipantResult) bool { return p.Coverage != nil })
}

// Covered puts an explorer's coverage in a few words, to follow its name.
func Covered(c labs.Coverage) string {
	if c.Failure != "" {
		return "did not explore the app: " + c.Failure
	}
	pages := "pages"
	if len(c.Pages) == 1 {
		pages = "page"
	}
	text := fmt.Sprintf("tried %d of %d controls on %d %s", c.Tried, c.Controls, len(c.Pages), pages)
	if why := Unfinished(c); why != "" {
		text += ", and is unfinished: " + why
	}
	return text
}

// Unfinished says which limit stopped an explorer, and how much it left. It is
// empty for one that is complete, or that has a Failure.
func Unfinished(c labs.Coverage) string {
	if c.Complete || c.Failure != "" {
		return ""
	}
	why := "it stopped"
	if c.Limit != "" {
		why = "its budget of " + c.Limit + " ran out"
	}
	if c.Left > 0 {
		return fmt.Sprintf("%s with %d more to try", why, c.Left)
	}
	return why + " with more to try"
}

// Unexplored reports whether an explorer never got to the app, lost it, saw
// only blank pages, or could use none of the controls.
func Unexplored(c labs.Coverage) bool {
	return c.Failure != "" || len(c.Pages) == 0 || c.Tried == 0 && c.Controls > 0
}

// Finished reports whether an explorer got to the app, and tried all that it found there.
func Finished(c labs.Coverage) bool { return c.Complete && !Unexplored(c) }

// Examined reports whether a session would have met s, had the app had it. An
// explorer must have been complete, or have used that control on that view. Any
// other participant must have gone its whole way.
func Examined(p labs.ParticipantResult, s labs.Signal) bool {
	c := p.Coverage
	switch {
	case !p.SignalsMeasured:
		return false
	case c == nil:
		return p.ReachedGoal()
	case Unexplored(*c):
		return false
	}
	used, seen := c.Met[s.View]
	return c.Complete || seen && (slices.Contains(used, s.Key) || plainToSee(s))
}

// plainToSee reports whether looking at its view is enough to meet s.
func plainToSee(s labs.Signal) bool {
	return s.Control == "" && slices.Contains([]labs.SignalKind{labs.SignalBrokenText, labs.SignalCutOff, labs.SignalCustom}, s.Kind)
}
