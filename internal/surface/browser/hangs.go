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
		s.giveUp(&s.facts.heard.open(network.RequestID(navigation)).Request)
	})
	chrome.Send(t.session, page.StopLoading, cdp.Empty{})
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

func (s *Session) giveUp(q *facts.Request) {
	q.Done, q.Failure = true, facts.TimedOut+" after "+s.answerLimit().String()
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
