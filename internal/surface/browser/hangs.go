package browser

import (
	"cmp"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

func (s *Session) answerLimit() time.Duration { return cmp.Or(s.opts.AnswerLimit, AnswerLimit) }

// stopIfUnanswered gives up on a page as a person would. Until then the browser
// lets nobody look at the old one.
func (s *Session) stopIfUnanswered(t *tab, navigation cdp.LoaderID, address string) {
	over := func() bool { return t.navigation != navigation || s.dialog != nil }
	if !errors.Is(s.until(s.life, s.stretch(s.answerLimit()), over), errTimeout) {
		return
	}
	s.update(func() {
		s.notify("The page did not answer, and loading it was stopped.")
		s.report(labs.EventRequestFailed, "%s did not answer within %s, and loading it was stopped", address, s.answerLimit())
		giveUp(&s.facts.heard.open(network.RequestID(navigation)).Request, s.answerLimit())
	})
	chrome.Send(t.session, page.StopLoading, cdp.Empty{})
}

// stopIfUnfinished gives up on a page whose server has fallen silent in the middle of its text, of a script that it
// waits for or of a style sheet. One that goes on coming, as a log does, is left alone.
func (s *Session) stopIfUnfinished(t *tab, document cdp.LoaderID) {
	limit, waiting := s.stretch(s.answerLimit()), activity{navigating, string(t.id)}
	for over := false; !over && pause(s.life, hintCeiling) == nil; {
		s.update(func() {
			id, q := s.heldUpBy(t, document)
			_, awaited := s.pending[waiting]
			switch silent := time.Since(q.fed); {
			case id == "" || !awaited || t.navigation != "" || s.dialog != nil:
				over = true
			case silent >= limit:
				over = true
				s.notify("The page did not finish loading, and was stopped.")
				s.report(labs.EventRequestFailed, "%s sent nothing for %s, and loading the page was stopped", q.url, s.answerLimit())
				giveUp(&s.facts.heard.last(id).Request, s.answerLimit())
				chrome.Send(t.session, page.StopLoading, cdp.Empty{})
			case silent > time.Since(t.arrived)/2 && time.Until(s.pending[waiting]) < 2*hintCeiling:
				s.expect(waiting, 2*hintCeiling)
			}
		})
	}
}

// heldUpBy returns the request without which a page cannot be shown whole, and that has been silent longest. The caller holds mu.
func (s *Session) heldUpBy(t *tab, document cdp.LoaderID) (id network.RequestID, found request) {
	for other, q := range s.requests {
		blocks := q.kind == network.ResourceTypeStylesheet || q.kind == network.ResourceTypeScript && !t.parsed || q.isHTML
		if q.tab == t && q.loader == document && blocks && (id == "" || q.fed.Before(found.fed)) {
			id, found = other, q
		}
	}
	return id, found
}

// noteData takes an event that is too frequent to wake anybody for.
func (s *Session) noteData(e network.EventDataReceived) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if q, known := s.requests[e.RequestID]; known {
		q.fed = time.Now()
		s.requests[e.RequestID] = q
	}
}

// stopIfCircling stops a page that loads itself, or another, again and again. The browser ends only a server's loop of redirects. The caller holds mu.
func (s *Session) stopIfCircling(t *tab, address string) {
	const most, atOnce = 12, 200 * time.Millisecond // a page that stays longer may be polling
	stayed := time.Since(t.arrived)
	if stayed > time.Second {
		t.hops = 0
	}
	if stayed > atOnce {
		return
	}
	if t.hops++; t.hops <= most {
		return
	}
	if t.hops == most+1 {
		s.notify("The page loaded again and again, and was stopped.")
		s.report(labs.EventRequestFailed, "%s loaded again and again, and was stopped", address)
	}
	s.facts.heard.circled = true
	chrome.Send(t.session, page.StopLoading, cdp.Empty{})
}

func giveUp(q *facts.Request, after time.Duration) {
	q.Done, q.Failure = true, facts.TimedOut+" after "+after.String()
}

// stopEndlessScripts ends a script that keeps the page from answering, as a person does when the browser offers it.
// Nothing else would: the page takes neither input nor a question meanwhile.
func (s *Session) stopEndlessScripts() {
	const checks = 6
	for pause(s.life, s.answerLimit()/checks) == nil {
		t, answered := locked(s, s.front), false
		excused := func() bool { return answered || s.dialog != nil || t.navigation != "" }
		if t == nil || locked(s, excused) {
			continue
		}
		s.spawn(func() {
			_, _ = chrome.Call(s.life, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
			s.update(func() { answered = true })
		})
		if !errors.Is(s.until(s.life, s.answerLimit(), excused), errTimeout) {
			continue
		}
		s.update(func() {
			s.notify("The page did not respond, and its script was stopped.")
			s.report(labs.EventHarness, "a script kept the page from responding for %s, and was stopped", s.answerLimit())
			s.facts.heard.froze = s.answerLimit()
		})
		chrome.Send(t.session, runtime.TerminateExecution, cdp.Empty{})
	}
}
