package browser

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/humanishtest/humanish/internal/surface/browser/agent"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

// tab is a tab or a popup window.
type tab struct {
	session chrome.Session
	id      cdp.FrameID // the target's, and its main frame's
	// shown is false while a new tab is blank: the participant stays where it is until then.
	shown      bool
	navigation cdp.LoaderID // the one that has begun and has no response yet
	// turnedAway is set while it shows what stands in for a page of an undeclared origin.
	turnedAway bool
	// hops counts the loads that have followed one another at once, with no action between. The last came at arrived.
	hops    int
	arrived time.Time
	// parsed is set once its document has been read to the end.
	parsed bool
}

// front is the tab that the participant sees. The caller holds mu.
func (s *Session) front() *tab {
	for _, t := range slices.Backward(s.tabs) {
		if t.shown {
			return t
		}
	}
	return nil
}

// raise puts t in front. The caller holds mu.
func (s *Session) raise(t *tab) {
	if i := slices.Index(s.tabs, t); i >= 0 {
		t.shown = true
		s.tabs = append(slices.Delete(s.tabs, i, i+1), t)
	}
	delete(s.pending, activity{opening, string(t.id)})
}

func (s *Session) show(t *tab) {
	if t.shown || !slices.Contains(s.tabs, t) {
		return
	}
	if s.front() != nil {
		s.notify("A new tab opened, and you are now in it. Control+W closes it; Control+Tab goes to the next tab.")
		s.report(labs.EventHarness, "a new tab opened, and the participant follows it")
	}
	s.raise(t)
}

func (s *Session) onBrowserEvent(e chrome.Event) {
	s.update(func() {
		chrome.On(e, target.AttachedToTarget, s.onNewTab)
		chrome.On(e, target.DetachedFromTarget, s.onClosedTab)
		chrome.On(e, browser.DownloadWillBegin, s.onDownload)
		chrome.On(e, browser.DownloadWillBegin, s.noticeDownload)
		chrome.On(e, browser.DownloadProgress, s.onDownloadProgress)
	})
}

func (s *Session) onNewTab(e target.EventAttachedToTarget) {
	t := &tab{session: s.browser.Attached(e.SessionID), id: cdp.FrameID(e.TargetInfo.TargetID)}
	first := len(s.tabs) == 0
	s.tabs = append(s.tabs, t)
	delete(s.pending, activity{kind: opening})
	s.expect(activity{opening, string(t.id)}, quietCeiling)
	s.listen(t, t.session)
	s.spawn(func() {
		s.prepare(t.session, s.emulateScreen(t.session))
		// A popup that its opener writes into never navigates, so it is watched for content.
		for wait := 25 * time.Millisecond; !first && s.isBlank(t); wait = min(2*wait, 400*time.Millisecond) {
			if pause(s.life, wait) != nil {
				return
			}
		}
		s.update(func() { s.show(t) })
	})
}

func (s *Session) isBlank(t *tab) bool {
	if locked(s, func() bool { return t.shown || !slices.Contains(s.tabs, t) }) {
		return false
	}
	f, ok := s.frame(t.id)
	if !ok {
		return true
	}
	blank, err := ask[bool](s.life, f, "isBlank")
	return blank || err != nil
}

func (s *Session) onClosedTab(e target.EventDetachedFromTarget) {
	i := slices.IndexFunc(s.tabs, func(t *tab) bool { return t.session.ID == e.SessionID })
	if i < 0 {
		return
	}
	t, wasInFront := s.tabs[i], s.tabs[i] == s.front()
	s.tabs = slices.Delete(s.tabs, i, i+1)
	s.forget(t.session)
	s.forgetFrame(t.id)
	s.forgetRequests(t, "")
	s.begun++
	switch {
	case s.front() == nil:
		s.end(errors.New("the browser's last tab was closed"))
	case wasInFront:
		s.notify("That tab closed, and you are back in the previous one.")
	}
}

// forget drops what belonged to a tab or a cross-site frame that is gone.
func (s *Session) forget(session chrome.Session) {
	maps.DeleteFunc(s.worlds, func(_ cdp.FrameID, w world) bool { return w.session == session })
	if s.dialog != nil && s.dialog.session == session {
		s.dialog = nil
	}
	if s.chooser != nil && s.chooser.session == session {
		s.chooser = nil
	}
}

// listen follows a tab, or a cross-site frame or a worker of it.
func (s *Session) listen(t *tab, session chrome.Session) {
	session.Listen(func(e chrome.Event) {
		s.followSecrets(e)
		answerCertificateErrors(session, e)
		chrome.On(e, network.DataReceived, s.noteData)
		if e.Method == network.DataReceived.Method || strings.HasSuffix(e.Method, "ExtraInfo") {
			return
		}
		chrome.On(e, fetch.RequestPaused, func(e fetch.EventRequestPaused) { s.onPaused(session, e) })
		s.update(func() {
			chrome.On(e, target.AttachedToTarget, func(e target.EventAttachedToTarget) { s.onChild(t, e) })
			chrome.On(e, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) { s.forget(session.Attached(e.SessionID)) })
			chrome.On(e, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { s.onCrash(t, session) })
			chrome.On(e, input.DragIntercepted, func(e input.EventDragIntercepted) { s.dragged = e.Data })
			s.followWorlds(session, e)
			s.followLoading(t, e)
			s.followRequests(t, e)
			s.followConsole(e)
			s.followFacts(t, session, e)
			s.followMessages(t, e)
			s.followScripts(e)
			s.followClipboard(session, e)
			s.followPrompts(t, session, e)
		})
	})
}

func (s *Session) onCrash(t *tab, session chrome.Session) {
	isFrame := slices.ContainsFunc(slices.Collect(maps.Values(s.worlds)), func(w world) bool { return w.session == session })
	if session == t.session || isFrame { // a service worker that stops says the same
		s.report(labs.EventHarness, "the browser tab crashed")
		s.end(errors.New("the browser tab crashed"))
	}
}

func (s *Session) onChild(t *tab, e target.EventAttachedToTarget) {
	child := t.session.Attached(e.SessionID)
	s.listen(t, child)
	s.spawn(func() {
		if e.TargetInfo.Type == "iframe" {
			s.prepare(child, nil)
			return
		}
		chrome.Send(child, runtime.Enable, cdp.Empty{})
		chrome.Send(child, network.Enable, smallBuffer())
		s.intercept(child)
		chrome.Send(child, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	})
}

// smallBuffer has the browser save only short response bodies for us, such as those of errors.
func smallBuffer() network.EnableParams {
	return network.EnableParams{MaxTotalBufferSize: new(int64(1 << 20)), MaxResourceBufferSize: new(int64(1 << 18)), MaxPostDataSize: new(int64(1 << 14))}
}

// prepare sets up a tab or a cross-site frame, which waits for this before it
// loads anything.
func (s *Session) prepare(session chrome.Session, replies []*chrome.Reply) {
	replies = append(replies,
		chrome.Send(session, page.Enable, page.EnableParams{}),
		chrome.Send(session, runtime.Enable, cdp.Empty{}),
		chrome.Send(session, network.Enable, smallBuffer()),
		chrome.Send(session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true}),
		chrome.Send(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: agent.Source, WorldName: worldName, RunImmediately: new(true),
		}),
		chrome.Send(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: ownClipboard, RunImmediately: new(true)}),
		chrome.Send(session, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}),
	)
	s.bindFacts(session)
	if s.opts.Patient || s.opts.Follower != nil {
		chrome.Send(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: agent.Timers})
	}
	s.trustLoopback(session)
	replies = append(replies, s.emulateDevice(session)...)
	s.intercept(session)
	chrome.Send(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})

	// Only the first tab's errors count. Later ones get the same settings, but
	// may be gone already, or share a process that has them.
	first := locked(s, func() bool { return s.front() == nil })
	if err := chrome.Wait(s.life, replies...); err != nil && first {
		s.end(fmt.Errorf("the browser did not take its settings: %w", err))
	}
}
