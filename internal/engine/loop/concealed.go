package loop

import (
	"strings"
	"unicode/utf8"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// concealed is what a session has lately typed where the screen does not show it.
type concealed struct {
	// last is what the last action typed so.
	last []string
	// unfinished is the password to which more keys would add, and in is its field.
	unfinished string
	in         labs.Target
	// focused is set while a user's executor is taken to be in a password field.
	focused bool
	// said is what the participant said in this turn.
	said []string
}

func (s *session) takeConcealed() []string {
	if concealer, ok := s.Executor.(surface.Concealer); ok {
		return concealer.Concealed()
	}
	return nil
}

// learnTyped makes secrets of the lines that a typed unseen, and removes them
// from the evidence so far.
func (s *session) learnTyped(a labs.Action, unseen []string) {
	if _, tells := s.Executor.(surface.Concealer); !tells {
		unseen = s.inferConcealed(a)
	}
	if isIdle(a) {
		return
	}
	if a.Kind == labs.ActionNavigate {
		s.Redactor.Address(a.Text)
	}
	c, typed := &s.concealed, typedBy(a)
	earlier := c.unfinished
	if c.last, c.unfinished = unseen, ""; len(c.last) == 0 {
		s.Redactor.Plain(typed)
		return
	}
	for i, password := range c.last {
		if i == 0 && a.Kind != labs.ActionFill && (a.Target.IsZero() || a.Target == c.in) && strings.HasPrefix(typed, password) {
			password = earlier + password
		}
		s.Redactor.Password(password, s.seen.Text+s.seen.Outline, append([]string{a.Label}, c.said...)...)
		if strings.HasSuffix(typed, c.last[i]) {
			c.unfinished, c.in = password, a.Target
		}
	}
	s.Log.Scrub()
}

// typedBy returns the characters that an action types.
func typedBy(a labs.Action) string {
	switch {
	case a.Kind == labs.ActionType || a.Kind == labs.ActionFill:
		return a.Text
	case a.Kind == labs.ActionKeypress && len(a.Keys) > 0 && utf8.RuneCountInString(a.Keys[len(a.Keys)-1]) == 1:
		return a.Keys[len(a.Keys)-1]
	}
	return ""
}

// asTyping turns the press of a password's key into typing, whose text is not shown.
func (s *session) asTyping(a labs.Action) labs.Action {
	if a.Kind == labs.ActionKeypress && len(s.concealed.last) > 0 {
		a.Kind, a.Keys, a.Text = labs.ActionType, nil, s.concealed.last[0]
	}
	return a
}
