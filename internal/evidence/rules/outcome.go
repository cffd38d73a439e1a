package rules

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// answerOf is what a step made the page say.
func answerOf(s *Step) string {
	var said []string
	if s.Answered != nil && s.Answered.Kind == "alert" {
		said = append(said, s.Answered.Message)
	}
	for _, l := range s.After.Lines {
		isNew := slices.ContainsFunc(s.News, func(n facts.Line) bool { return n.Text == l.Text })
		if l.List == 0 && len(l.Text) < 300 && len(said) < 4 && (l.Bad && l.Zone == facts.Message || isNew && (l.Bad || l.Zone == facts.Message || len(s.News) < 4)) {
			said = append(said, l.Text)
		}
	}
	return strings.Join(said, " ")
}

func (s *Submission) outcome() Outcome {
	step, name := s.Step, s.Step.Control.Name
	if step.Control.Field != nil {
		name = ""
	}
	switch {
	case step.Presses("Escape"), IsCancel(name), step.Action.Do == labs.ActionDismissDialog, s.isClosedUnsent():
		return Cancelled
	case vocab.Back.Begins(name):
		return Retreated
	case (vocab.Delete.Begins(name) || vocab.Reset.Begins(name)) && !s.confirms():
		return Unanswered
	}
	return s.answer()
}

// answer is the outcome of a form that was meant to be sent.
func (s *Submission) answer() Outcome {
	step := s.Step
	write, remains := step.Write(), s.remainsIn(step.After)
	switch {
	case write != nil && write.Failed(), step.Rejected, remains && s.complains(), !remains && s.isTurnedAway():
		return Refused
	case write != nil && (!write.Done || remains && step.Loaded() && write.Status == http.StatusOK && len(step.News) > 0 && !s.pleases()):
		return Unanswered // the same form again, with words that may be a refusal
	case write != nil, !remains && (step.After.Dialog == "" || step.Before.Dialog != ""), s.pleases(), step.Before.URL != step.After.URL:
		return Accepted
	}
	return Unanswered
}

// isTurnedAway reports whether a page without the form is the very answer to it, and has an alarm, no praise and nothing of what was sent.
func (s *Submission) isTurnedAway() bool {
	step := s.Step
	return step.Echoes() && !s.pleases() && slices.ContainsFunc(step.News, func(l facts.Line) bool { return isAlarm(l) && !s.first.Before.Shows(l.Text) })
}

// isClosedUnsent reports whether the only other button beside a form's submit button has closed it to no effect, in whatever words.
func (s *Submission) isClosedUnsent() bool {
	step := s.Step
	other, ok := WayOut(step.Before, step.Control.Form)
	return ok && other.Handle == step.Control.Handle && step.Write() == nil && !step.stores() && !step.Loaded() && !s.remainsIn(step.After) && !s.pleases() &&
		len(openedFields(step)) == 0 && !step.After.Pending()
}

// WayOut returns the one plain button that stands beside a form's submit button, unless its words say what else it does.
func WayOut(v *facts.View, form int) (facts.Control, bool) {
	buttons := slices.DeleteFunc(v.Buttons(form), func(c facts.Control) bool { return !isWordy(c.Name) || vocab.Close.Is(c.Name) })
	i := slices.IndexFunc(buttons, func(c facts.Control) bool { return !c.Submits })
	if len(buttons) != 2 || i < 0 || !buttons[1-i].Submits {
		return facts.Control{}, false
	}
	c := buttons[i]
	return c, c.Href == "" && !c.Opens && !slices.ContainsFunc([]vocab.List{vocab.Delete, vocab.Create, vocab.Save, vocab.Back, vocab.Reset, vocab.Trial, vocab.Search}, func(l vocab.List) bool { return l.In(c.Name) })
}

// IsCancel reports whether a control's name says that it gives a form or a question up.
func IsCancel(name string) bool {
	return vocab.Cancel.Is(name) || vocab.Close.In(name) && vocab.Window.In(name) || vocab.Cancel.Begins(name) && slices.ContainsFunc([]string{"changes", "edit", "editing", "dialog", "it"}, func(what string) bool {
		return strings.HasSuffix(strings.ToLower(name), " "+what)
	})
}

// Deletes reports whether a control says that it deletes.
func Deletes(c facts.Control) bool {
	if c.Field != nil || len(c.Name) > 60 {
		return false
	}
	return vocab.Delete.Begins(c.Name) || vocab.Empty.Begins(c.Name) && c.Form == 0 && c.Href == "" || len(strings.Fields(c.Name)) <= 3 && vocab.Delete.In(c.Name) ||
		c.Name == "" && vocab.Delete.In(c.Hint+" "+c.Reads) || c.Row > 0 && vocab.Cancel.Is(c.Name) && len([]rune(c.Name)) == 1
}

// confirms reports whether the form asks for a name before something is deleted.
func (s *Submission) confirms() bool { return s.Step.Before.Dialog != "" && len(s.Entries) == 1 }

// pleases reports whether the page shows that it took the form.
func (s *Submission) pleases() bool {
	return s.shownIn(s.Step.After) && !s.shownIn(s.Step.Before) || slices.ContainsFunc(s.Step.News, isPraise) || slices.ContainsFunc(s.Step.News, s.echoesButton)
}

// echoesButton reports whether a line answers in the button's own verb, as "Saved" does Save, in whatever language.
func (s *Submission) echoesButton(l facts.Line) bool {
	return s.Step.Wrote() && s.Step.Control.Field == nil && len(s.Step.News) < 3 && l.List == 0 && !l.Bad && len(l.Text) < 60 &&
		!vocab.Complaint.In(l.Text) && !isLabel(s.Step.After, l.Text) && hasStemOf(*s.Step.Control, letters(l.Text)) && !slices.ContainsFunc(s.Step.After.Controls, isMarkedWrong)
}

// hasStemOf reports whether a text, in lower case, has the start of a control's name.
func hasStemOf(c facts.Control, text string) bool {
	const stem = 4
	verb := []rune(letters(c.Name))
	return len(verb) > stem && strings.Contains(text, string(verb[:stem]))
}

func isMarkedWrong(c facts.Control) bool { return c.Field != nil && c.Field.Invalid }

// saysDone reports whether a step has put up praise, and not only a new page that has such words somewhere.
func (s *Step) saysDone() bool {
	const few = 4
	return slices.ContainsFunc(s.News, func(l facts.Line) bool {
		return isPraise(l) && (l.Zone == facts.Message || len(s.News) < few && len(l.Quoted) == 0 && !digits.MatchString(l.Text))
	})
}

func isPraise(l facts.Line) bool {
	return l.List == 0 && !l.Bad && (l.Good || len(l.Text) < 120 && vocab.Praise.In(l.Text) && !vocab.Complaint.In(l.Text))
}

// complains reports whether the page that still has the form says that something is wrong with it.
func (s *Submission) complains() bool {
	step := s.Step
	if slices.ContainsFunc(step.News, isPraise) && !slices.ContainsFunc(step.News, isAlarm) {
		return false
	}
	opened := cmp.Or(s.first.Parent, s.first.prev, s.first).After
	alerted := step.Answered != nil && step.Answered.Kind == "alert" && !step.Wrote() && !vocab.Praise.In(step.Answered.Message)
	standing := slices.ContainsFunc(step.After.Lines, func(l facts.Line) bool { return isAlarm(l) && !opened.Shows(l.Text) })
	// A page that comes back with an error may be headed by what it has refused.
	listed := len(s.Tags()) > 0 && slices.ContainsFunc(step.After.Lines, func(l facts.Line) bool { return l.List > 0 && strings.Contains(l.Text, s.Tags()[0]) })
	returned := step.Loaded() && !listed && slices.ContainsFunc(step.After.Lines, func(l facts.Line) bool { return isAlarm(l) && vocab.Complaint.In(l.Text) && !opened.Shows(l.Text) })
	return alerted || returned || s.marksField(opened) || !s.pleases() && (standing || slices.ContainsFunc(step.News, s.isComplaint))
}

func isAlarm(l facts.Line) bool { return l.Bad && l.Zone == facts.Message }

// marksField reports whether a field is marked as wrong that was not when the form opened, and has not just been cleared.
func (s *Submission) marksField(opened *facts.View) bool {
	return slices.ContainsFunc(s.Entries, func(e Entry) bool {
		now, ok := Twin(s.Step.After, e.Control)
		first, _ := Twin(opened, e.Control)
		return ok && now.Field.Invalid && (first.Field == nil || !first.Field.Invalid) && (now.Field.Value != "" || e.Field.Value == "")
	})
}

// isComplaint reports whether a new line refuses the form. In any language, so does a message after which nothing has happened.
func (s *Submission) isComplaint(l facts.Line) bool {
	step := s.Step
	unmoved := l.Zone == facts.Message && !step.Wrote() && len(wipedIn(step.After, s.Entries)) == 0 && !s.isEchoedBy(l)
	return l.List == 0 && (l.Bad || vocab.Complaint.In(l.Text) && len(step.News) < 8 || unmoved)
}

func (s *Submission) isEchoedBy(l facts.Line) bool {
	return slices.ContainsFunc(s.Tags(), func(tag string) bool { return strings.Contains(l.Text, tag) })
}
