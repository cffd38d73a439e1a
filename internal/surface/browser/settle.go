package browser

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
)

// The ceilings on waiting for a page. None is waited out unless something is
// still going on.
const (
	// AnswerLimit is for a page's server to answer, or its script to end. That is then stopped.
	AnswerLimit = 30 * time.Second
	// parseCeiling is for a page that has been answered to become usable.
	parseCeiling = 15 * time.Second
	// quietCeiling is for everything else: requests, images, popups, downloads.
	quietCeiling = 3 * time.Second
	// hintCeiling is for something announced that may never come.
	hintCeiling = time.Second
)

// activity is something under way whose end an observation should wait for.
type activity struct {
	kind activityKind
	id   string
}

type activityKind int

const (
	navigating activityKind = iota // a frame, by id
	fetching                       // a request
	opening                        // a tab, or with no id one that is announced
	saving                         // a download
)

// expect notes an activity, which counts until it is deleted or ceiling has
// passed. The caller holds mu.
func (s *Session) expect(a activity, ceiling time.Duration) {
	s.pending[a] = time.Now().Add(s.stretch(ceiling))
	s.begun++
}

// stretch allows for a network that was slowed on purpose.
func (s *Session) stretch(ceiling time.Duration) time.Duration {
	link, _ := slowLink(s.opts.Limits.Network)
	return ceiling + 3*link.RoundTrip
}

func (s *Session) forgetFrame(id cdp.FrameID) {
	delete(s.pending, activity{navigating, string(id)})
	delete(s.pending, activity{opening, string(id)})
}

func (s *Session) followLoading(t *tab, e chrome.Event) {
	load := func(frame cdp.FrameID, ceiling time.Duration) {
		if frame != t.id {
			ceiling = min(ceiling, quietCeiling)
		}
		s.expect(activity{navigating, string(frame)}, ceiling)
	}
	chrome.On(e, page.WindowOpen, func(page.EventWindowOpen) { s.expect(activity{kind: opening}, hintCeiling) })
	chrome.On(e, page.FrameRequestedNavigation, func(e page.EventFrameRequestedNavigation) {
		if e.Disposition != page.ClientNavigationDispositionCurrentTab {
			s.expect(activity{kind: opening}, hintCeiling)
		} else if e.FrameID != t.id || t.navigation == "" {
			load(e.FrameID, hintCeiling)
		}
	})
	chrome.On(e, page.FrameStartedNavigating, func(e page.EventFrameStartedNavigating) {
		if e.NavigationType == "sameDocument" || e.NavigationType == "historySameDocument" {
			return
		}
		load(e.FrameID, s.answerLimit()+hintCeiling)
		if e.FrameID == t.id {
			t.navigation = e.LoaderID
			s.stopIfCircling(t, e.URL)
			s.spawn(func() { s.stopIfUnanswered(t, e.LoaderID, e.URL) })
		}
	})
	chrome.On(e, page.FrameNavigated, func(e page.EventFrameNavigated) {
		if e.Frame.ID != t.id || e.Frame.URL == "about:blank" {
			return
		}
		u, err := url.Parse(cmp.Or(e.Frame.UnreachableURL, e.Frame.URL))
		t.navigation, t.turnedAway = "", err == nil && u.Host != "" && !s.origins.Allows(u)
		t.arrived, t.parsed = time.Now(), false
		load(t.id, parseCeiling)
		s.spawn(func() { s.stopIfUnfinished(t, e.Frame.LoaderID) })
		s.forgetRequests(t, e.Frame.LoaderID)
		s.show(t)
	})
	chrome.On(e, page.DomContentEventFired, func(page.EventDomContentEventFired) {
		t.parsed = true
		if _, loading := s.pending[activity{navigating, string(t.id)}]; loading && t.navigation == "" {
			load(t.id, quietCeiling)
		}
	})
	chrome.On(e, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		if a := (activity{navigating, string(e.FrameID)}); time.Until(s.pending[a]) <= s.stretch(hintCeiling) {
			delete(s.pending, a)
		}
	})
	chrome.On(e, page.FrameStoppedLoading, func(e page.EventFrameStoppedLoading) {
		delete(s.pending, activity{navigating, string(e.FrameID)})
		if e.FrameID == t.id {
			t.navigation = ""
		}
	})
	chrome.On(e, page.FrameDetached, func(e page.EventFrameDetached) {
		if e.Reason != page.FrameDetachedReasonSwap {
			s.forgetFrame(e.FrameID)
		}
	})
}

// dropBackground stops counting the requests and downloads that are under way
// before an action, such as a long poll.
func (s *Session) dropBackground() {
	s.update(func() {
		maps.DeleteFunc(s.pending, func(a activity, _ time.Time) bool { return a.kind == fetching || a.kind == saving })
		for _, t := range s.tabs {
			t.hops = 0
		}
	})
}

// settle waits until what an action set off is over: nothing is loading, and a
// frame has been drawn in which nothing changed. It draws at least that many frames.
func (s *Session) settle(ctx context.Context, frames int) error {
	const mostRounds = 6 // a page that polls is never done
	start := time.Now()
	for range mostRounds {
		if err := s.awaitLoading(ctx, &start); err != nil {
			return err
		}
		before := locked(s, func() int { return s.begun })
		err := s.awaitDrawing(ctx, frames)
		if err != nil && !isStale(err) {
			return err
		}
		if err == nil && before == locked(s, func() int { return s.begun }) {
			return nil
		}
		frames = 1
	}
	return nil
}

// awaitLoading waits for the pending activities. However many follow one
// another, they get quietCeiling from start, which a page load moves on.
func (s *Session) awaitLoading(ctx context.Context, start *time.Time) error {
	last := time.Now().Add(s.stretch(AnswerLimit + parseCeiling))
	for {
		var end time.Time
		s.mu.Lock()
		now, changed := time.Now(), s.changed
		maps.DeleteFunc(s.pending, func(_ activity, ceiling time.Time) bool { return ceiling.Before(now) })
		for a, ceiling := range s.pending {
			if front := s.front(); front != nil && a == (activity{navigating, string(front.id)}) {
				*start = now
			} else {
				ceiling = earlier(ceiling, start.Add(s.stretch(quietCeiling)))
			}
			if ceiling.After(end) {
				end = earlier(ceiling, last)
			}
		}
		s.mu.Unlock()
		if !end.After(now) {
			return nil
		}
		select {
		case <-changed:
		case <-time.After(end.Sub(now)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// awaitDrawing waits for every frame's document at once.
func (s *Session) awaitDrawing(ctx context.Context, count int) error {
	frames, err := s.frames(ctx)
	if err != nil {
		return err
	}
	results, due := make(chan error, len(frames)), make([]float64, len(frames))
	for i, f := range frames {
		go func() {
			var err error
			due[i], err = ask[float64](ctx, f, "settle", count)
			results <- err
		}()
	}
	for range frames {
		if result := <-results; err == nil {
			err = result
		}
	}
	s.timersDue = time.Now().Add(time.Duration(slices.Max(due) * float64(time.Millisecond)))
	return err
}

// awaitTimers waits for the short timers that the last actions set off, whose
// result a person would wait for too. What shows only until then is kept as a message.
func (s *Session) awaitTimers(ctx context.Context) error {
	if !s.opts.Patient || !time.Now().Before(s.timersDue) {
		return nil
	}
	known := map[string]bool{}
	for line := range strings.SplitSeq(s.lastSeen.Text, "\n") {
		known[line] = true
	}
	meanwhile, err := s.Peek(ctx)
	if err != nil {
		return err
	}
	s.update(func() {
		for line := range strings.SplitSeq(meanwhile.Text, "\n") {
			if !known[line] && len(s.messages) < mostMessages/2 {
				s.keep(message{text: line})
			}
		}
	})
	defer s.facts.catchUp(ctx, false)
	ctx, done := s.begin(ctx)
	defer done()
	if err := pause(ctx, time.Until(s.timersDue)); err != nil {
		return unlessDialog(err)
	}
	return unlessDialog(s.settle(ctx, 1))
}
