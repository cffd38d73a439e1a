package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// checkDeletionHolds looks whether a row that was deleted is back after a reload, perhaps in place of another.
func (j *Judge) checkDeletionHolds(s *Step) {
	if !s.reloads() || !sameQuery(s.Before, s.After) {
		return
	}
	last := s.prev.acted()
	if last == nil || !last.done() || last.origin() == nil || last.After.Status >= 400 || !last.Kept() && !slices.ContainsFunc(j.steps, (*Step).Wrote) {
		return
	}
	from, title := last.origin(), rowTitle(last)
	list := from.Before.ListOf(*from.Control)
	// A row of fields goes for good only when its form is saved.
	unsaved := !last.Kept() && slices.ContainsFunc(from.Before.Controls, func(c facts.Control) bool {
		return c.List == from.Control.List && c.Row == from.Control.Row && c.IsText()
	}) || !last.Kept() && isWithinForm(from.Before, *from.Control)
	// In an item's editor, Remove may be for a part of that item.
	deletes := (Deletes(*from.Control) || vocab.Delete.In(last.Control.Name) && (last.Kept() || last.Control.Form == 0)) && !unsaved
	if n := having(list, title); !deletes || title == "" || having(s.Before.List(list.Key), title) >= n || having(s.After.List(list.Key), title) < n || isPaged(s.After) && n > 1 {
		return
	}
	if row := signature(list.Rows[from.Control.Row-1]); isPaged(s.After) && !slices.ContainsFunc(s.After.List(list.Key).Rows, func(o []string) bool { return signature(o) == row }) {
		return // another page has a row of that title
	}
	if gone := missing(s.Before.List(list.Key), s.After.List(list.Key)); len(gone) == 1 && len(s.After.List(list.Key).Rows) == len(list.Rows)-1 && !isPaged(s.After) {
		f := j.reportEffect(s, from, from, j.quote(title)+" removed", j.quote(gone[0])+" removed",
			"%s takes %s off the list; after a reload that is back, and %s is gone instead", from.did(), j.quote(title), j.quote(gone[0]))
		f.Requests, f.Early, f.Target = writesOf(last), isEarly(last), labs.Target{}
		return
	}
	f := j.report(labs.SignalNotSaved, j.causeOf(from), s, s.After, "%s takes %s off the list, and after a reload it is back", from.did(), j.quote(title))
	j.compares(j.about(f, from.Before, from.Control), from, "no row "+j.quote(title), "the row is there")
	f.Requests, f.Early, f.Literal, f.Target = append(writesOf(last), s.Requests...), isEarly(last), title, labs.Target{}
}

// isWithinForm reports whether a control stands between the fields of a form and its Save, as the chips of a choice do.
func isWithinForm(v *facts.View, c facts.Control) bool {
	at := slices.IndexFunc(v.Controls, func(o facts.Control) bool { return o.Handle == c.Handle && o.Frame == c.Frame })
	return at > 0 && slices.ContainsFunc(v.Controls[at:], func(save facts.Control) bool {
		return save.Form > 0 && save.Row == 0 && save.Field == nil && vocab.Save.In(save.Name) &&
			slices.ContainsFunc(v.Controls[:at], func(o facts.Control) bool { return o.Form == save.Form && o.Field != nil })
	})
}

// checkDeletionTakes looks for a deletion that the app has taken without a complaint, and whose row a fresh page has just as before.
func (j *Judge) checkDeletionTakes(s *Step) {
	last := s.beforeReload()
	if !s.Loaded() || last == nil || last.origin() == nil || !last.done() || isAlarmed(last) || last.Declines() || last.Action.Do == labs.ActionDismissDialog || s.After.Dialog != "" || j.hasInferredSince(last) {
		return
	}
	from, title, press := last.origin(), rowTitle(last), deletingPress(last)
	news := slices.DeleteFunc(slices.Clone(last.News), func(l facts.Line) bool { return l.Zone != facts.Message && from.Before.Shows(l.Text) })
	praised := slices.ContainsFunc(last.News, isPraise) || len(news) == 1 && last.Wrote() && isVerbOf(*press.Control, strings.Replace(news[0].Text, title, "", 1)) && !news[0].Bad
	quiet := last.Wrote() && len(news) == 0 && !j.repeatsAnswer(last) && last.After.Dialog == ""
	if !deletesItself(press, title) || !praised && !quiet || vocab.Deferral.In(answerOf(last)) || !last.Wrote() && last.Answered == nil || last != press && last.Sent != nil && len(last.Sent.Tags()) > 0 && !Deletes(*last.Control) {
		return
	}
	list := from.Before.ListOf(*from.Control)
	state := states(from.Before, list.Key)[from.Control.Row-1]
	if title == "" || having(list, title) > 1 || j.timesSaved(title) > 1 || pathOf(s.After) != pathOf(from.Before) && s.After.Heading() != from.Before.Heading() ||
		!slices.Contains(states(s.After, list.Key), state) || last != s && !slices.Contains(states(s.Before, list.Key), state) || len(missing(list, s.After.List(list.Key))) > 0 && sameQuery(from.Before, s.After) {
		return
	}
	begin, all := j.triedEachAnswer(last)
	if !all {
		return
	}
	f := j.report(labs.SignalNotSaved, j.causeOf(from), s, s.After, "%s is used on %s and %s, and on a fresh page that is still in the list", press.did(), j.quote(title),
		map[bool]string{true: "says that it has worked", false: "makes no complaint"}[praised])
	j.compares(j.about(f, press.Before, press.Control), begin, "no row "+j.quote(title), "the row is there")
	f.Requests, f.Early, f.Literal, f.Target = writesOf(last), isEarly(last), title, labs.Target{}
	f.unless = func() bool { // it may be deleted in the background
		if _, tookAnother := j.Finding(string(labs.SignalWrongEffect) + " " + j.causeOf(from)); tookAnother {
			return true
		}
		for later := s.next; later != nil && later.Write() == nil; later = later.next {
			if sameQuery(s.After, later.After) && later.Loaded() && having(later.After.List(list.Key), title) == 0 {
				return true
			}
		}
		return false
	}
}

// triedEachAnswer reports whether no other button of a question can be the one that deletes: this one says that it does,
// or the other has left its row too. It returns the step with which the first of those tries began.
func (j *Judge) triedEachAnswer(s *Step) (begin *Step, all bool) {
	c, from := *s.Control, s.origin()
	others := s.Before.Where(func(o facts.Control) bool {
		return o.Submits && o.Usable() && o.Form == c.Form && o.Zone == c.Zone && o.Row == c.Row && o.Handle != c.Handle && !vocab.Cancel.Begins(o.Name) && !vocab.Back.Begins(o.Name)
	})
	if len(others) == 0 || s == from || Deletes(c) || vocab.Delete.In(c.Name) || vocab.Confirm.In(c.Name) {
		return from, true
	}
	for _, o := range slices.Backward(j.steps) {
		if len(others) == 1 && o.called() == others[0].Name && o.origin() != nil && j.causeOf(o.origin()) == j.causeOf(from) {
			return o.origin(), Spares(o.origin(), o.After)
		}
	}
	return from, false
}

// Spares reports whether a view still has all the rows of the list in which a step was taken.
func Spares(s *Step, v *facts.View) bool {
	list := s.Before.ListOf(*s.Control)
	return len(missing(list, v.List(list.Key))) == 0
}

// deletingPress returns the first control that says it deletes, on the way from a row to a step, or else that step.
func deletingPress(s *Step) *Step {
	press := s
	for at := s; at != s.origin().Parent; at = at.Parent {
		if Deletes(*at.Control) {
			press = at
		}
	}
	return press
}

// repeatsAnswer reports whether the page after a row's write has words that an earlier use of that control put up.
func (j *Judge) repeatsAnswer(s *Step) bool {
	return slices.ContainsFunc(j.steps, func(o *Step) bool {
		return o.Step < s.Step && o.Wrote() && o.origin() != nil && j.causeOf(o.origin()) == j.causeOf(s.origin()) && slices.ContainsFunc(o.News, func(l facts.Line) bool {
			return l.List == 0 && isWordy(l.Text) && !digits.MatchString(l.Text) && !o.origin().Before.Shows(l.Text) && s.After.Shows(l.Text)
		})
	})
}

// isVerbOf reports whether a message is one word, and a form of a control's own, as "Deleted" is in any language.
func isVerbOf(c facts.Control, message string) bool {
	words := wordsOf(message)
	return len(words) == 1 && hasStemOf(c, words[0])
}

// deletesItself reports whether a control deletes the item with that title, and not a part of it: it names nothing else, or what the page is about.
func deletesItself(press *Step, title string) bool {
	c := *press.Control
	words := strings.Fields(strings.ToLower(strings.Replace(c.Name, title, "", 1)))
	if !Deletes(c) || vocab.Clears.In(c.Name) || vocab.Empty.Begins(c.Name) {
		return false
	}
	about := press.Before.Heading()
	if from := press.origin(); from != nil {
		about = from.Before.Heading()
	}
	return len([]rune(c.Name)) < 2 || vocab.Delete.Is(strings.Join(words, " ")) ||
		len(words) > 1 && len(letters(words[len(words)-1])) > 3 && strings.Contains(letters(about), letters(words[len(words)-1]))
}
