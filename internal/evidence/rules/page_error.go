package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/labs"
)

var (
	// notice is what a browser throws to say that it has put off some drawing, or left out an animation.
	notice = regexp.MustCompile(`ResizeObserver loop|^(Abort|InvalidState)Error: .*Transition`)
	// withheld is its answer to a page that asks for a device or a permission, with no person there to give it.
	withheld = regexp.MustCompile(`^(NotAllowed|Abort|Security)Error: |^NotSupportedError: Not supported|^NotFoundError: .*(device|port|adapter)`)
)

// pageError finds an uncaught exception that an action led to.
func pageError(j *Judge, s *Step) {
	confined := j.scriptless || slices.ContainsFunc(s.Requests, func(q *facts.Request) bool { return q.Blocked && q.Resource == facts.Data })
	if confined || s.RanAway() || s.After.Foreign || s.Opened != nil {
		return
	}
	last := cmp.Or(s.prev, s) // an exception may come a little late
	for i, e := range s.Exceptions {
		if s.isIdle() {
			j.unprompted[e.Message] = true
		}
		if s.isIdle() || notice.MatchString(e.Message) || (s.Noticed || last.Noticed) && withheld.MatchString(e.Message) {
			continue
		}
		if e.Message == "TypeError: Failed to fetch" && !slices.ContainsFunc(slices.Concat(last.Requests, s.Requests), (*facts.Request).Failed) {
			continue // the request was cut off, as by leaving the page
		}
		if len(e.Stack) > 0 && slices.ContainsFunc(s.Exceptions[:i], func(o facts.Exception) bool { return len(o.Stack) > 0 && o.Stack[0] == e.Stack[0] }) {
			continue // one line has thrown again, as it may for each letter that is typed
		}
		cause := unnumbered(j.withoutTyped(e.Message))
		if len(e.Stack) > 0 {
			cause += fmt.Sprint(" ", e.Stack[0].Column)
		}
		f := j.report(labs.SignalPageError, cause, s, s.Before, "%s throws an uncaught exception: %s", s.did(), e.Message)
		j.about(f, s.Before, s.Control)
		if s.Control == nil {
			f.Page, f.View, f.Key = j.private(PageOf(s.After.URL)), j.ViewOf(s.After), unnumbered(j.withoutTyped(e.Message))
		}
		if f.Stack, f.Got = e.Stack, j.private(e.Message); s.Sent != nil {
			f.From = s.Sent.first.Step
		}
		f.unless = func() bool { return j.unprompted[e.Message] }
	}
}
