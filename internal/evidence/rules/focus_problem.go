package rules

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/labs"
)

// focusProblem finds a keyboard's focus that is lost, invisible or trapped, or leaves a modal dialog.
func focusProblem(j *Judge, s *Step) {
	if !j.opts.Keyboard || j.unstyled || s.After.Foreign {
		return
	}
	for _, flaw := range s.Focus {
		f := j.report(labs.SignalFocusProblem, flaw.How+flaw.Place, s, s.Before, "%s %s", flaw.What, map[string]string{
			"off-screen": "takes the focus while it is off the screen",
			"unmarked":   "looks the same with the focus as without, so a keyboard user cannot see where the focus is",
			"escapes":    "is modal, but Tab leaves it for the page behind",
			"trapped":    "traps the focus: Tab never moves on to the rest of the page",
		}[flaw.How])
		f.Control, f.Key = j.private(flaw.What), flaw.How+" "+unnumbered(j.withoutTyped(flaw.What))
	}
	if about, text := j.focusAfter(s); text != "" {
		f := j.report(labs.SignalFocusProblem, j.causeOf(about), s, s.Before, "%s", text)
		j.about(f, about.Before, about.Control).From = about.Step
		f.unless = func() bool { return s.settled() != s && s.settled().After.Focused }
	}
}

// focusAfter says what a key did to the focus, if that was wrong, and which step's control is to blame.
func (j *Judge) focusAfter(s *Step) (about *Step, text string) {
	if !j.opts.Keyboard || !s.presses() && !s.Presses("Escape") || s.Control == nil || !s.done() || s.Loaded() || s.Answered != nil {
		return nil, ""
	}
	remains := slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool { return c.Handle == s.Control.Handle })
	switch before, after := s.Before, s.After; {
	case !before.Modal && after.Modal && !after.FocusInDialog:
		return s, s.did() + " opens a modal dialog, and the focus stays outside it"
	case after.Focused || before.URL != after.URL:
	case before.Modal && !after.Modal && s.Parent != nil:
		return s.Parent, "when " + before.Dialog + " closes, the focus is lost instead of returning to " + s.Parent.did()
	case !remains && !after.Modal:
		return s, "the focus is lost after " + s.did() + " is used: nothing on the page has it"
	}
	return nil, ""
}
