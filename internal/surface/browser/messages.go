package browser

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/humanishtest/humanish/internal/base/fold"
	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/labs"
)

// mostMessages bounds the messages that are kept between two observations. The latest stay.
const mostMessages = 20

// message is a toast, or what a live region said, since the last observation.
type message struct {
	text string
	live bool
}

// followMessages hears from agent/messages.js.
func (s *Session) followMessages(t *tab, e chrome.Event) {
	chrome.On(e, runtime.ConsoleAPICalled, func(e runtime.EventConsoleAPICalled) {
		if len(e.Args) != 2 || t != s.front() {
			return
		}
		kind := valueText(e.Args[0])
		m := message{valueText(e.Args[1]), kind == "humanish: live region"}
		if m.live || kind == "humanish: toast" {
			s.keep(m)
		}
	})
}

// keep adds a message, unless it is there already. The caller holds mu.
func (s *Session) keep(m message) {
	if !slices.ContainsFunc(s.messages, func(other message) bool { return other.text == m.text }) {
		s.messages = append(s.messages[max(0, len(s.messages)+1-mostMessages):], m)
	}
}

// addMessages puts into o what has come and gone since the last full
// observation. The first has no such past: it is where the session begins.
func (s *Session) addMessages(o *labs.Observation, inFull bool) {
	s.mu.Lock()
	messages := s.messages
	if inFull {
		s.messages = nil
	}
	s.mu.Unlock()
	begun := s.observed
	s.observed = s.observed || inFull
	if !begun || len(messages) == 0 {
		return
	}
	shown := fold.Text(o.Text)
	for _, m := range messages {
		line := strings.ReplaceAll(m.text, "\n", " ")
		gone := !strings.Contains(shown, fold.Text(line)) && !s.hidden.In(line)
		if gone {
			o.Passed = append(o.Passed, m.text)
		}
		switch {
		case !inFull:
		case m.live && s.opts.Limits.ScreenReader:
			o.Notices = append(o.Notices, fmt.Sprintf("The screen reader announced: %s", line))
		case gone && !s.opts.Limits.ScreenReader:
			o.Notices = append(o.Notices, fmt.Sprintf("A message was shown, and has gone: %s", line))
		}
	}
}
