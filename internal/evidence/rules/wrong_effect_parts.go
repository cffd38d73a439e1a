package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// plainEditSeen returns the fresh page of an item from before an edit that has only put other words, or another phone or address, in place of some.
// A choice, a number or a date may rightly end a part of the item.
func (j *Judge) plainEditSeen(edit *Submission, s *Step) *Step {
	if !s.Loaded() || s.After.Pending() || !j.IsOfItem(s.After.URL) || !j.IsOfItem(edit.Step.Before.URL) || j.hasInferredSince(edit.Step) ||
		slices.ContainsFunc(edit.Entries, func(e Entry) bool { return e.Edited && (!e.Is("text", "tel", "email", "url") || e.Field.Value == "") }) {
		return nil
	}
	return loadedBefore(edit, s.After.URL)
}

// checkEditKeepsValues looks for such an edit after which the item's page has one value fewer under a caption, or none.
func (j *Judge) checkEditKeepsValues(edit *Submission, s *Step) {
	seen := j.plainEditSeen(edit, s)
	if seen == nil || seen.Write() != nil {
		return
	}
	lines := seen.After.Lines
	for i, l := range lines {
		first := i
		for first > 0 && lines[first-1].Where == l.Where {
			first--
		}
		if first == 0 || !isLasting(l) || l.Heading > 0 || l.Good || l.Bad || isBlank(l.Text) || isLabel(seen.After, l.Text) || s.After.Shows(l.Text) || vocab.Vetted.In(l.Text) || vocab.Deferral.In(l.Text) {
			continue
		}
		caption := lines[first-1]
		was, now := valuesUnder(seen.After, caption, l.Where), valuesUnder(s.After, caption, l.Where)
		derived := slices.ContainsFunc(edit.Entries, func(e Entry) bool {
			return e.Edited && (mentionsStart(l.Text, e.Was) || strings.Contains(letters(e.Was), letters(l.Text)) || bareName(e.Name) == bareName(caption.Text))
		})
		lost := len(now) > 0 && (len(now) < len(was) && !slices.ContainsFunc(now, func(v string) bool { return !slices.Contains(was, v) }) || len(now) == 1 && isBlank(now[0]))
		if lost && !derived && isCaption(caption, l, s.After) && !vocab.Logged.In(caption.Text) && !vocab.Vetted.In(caption.Text) {
			j.reportPartLost(edit, seen, s, edit.Step.did(), l.Text, "from under "+j.quote(caption.Text))
			return
		}
	}
}

// valuesUnder returns the run of like lines after a caption.
func valuesUnder(v *facts.View, caption facts.Line, where string) (values []string) {
	at := slices.IndexFunc(v.Lines, func(l facts.Line) bool { return l.Text == caption.Text && l.Where == caption.Where })
	for i := at + 1; at >= 0 && i < len(v.Lines) && v.Lines[i].Where == where; i++ {
		values = append(values, v.Lines[i].Text)
	}
	return values
}

// checkEditKeepsTab looks for such an edit after which another page of the same item has lost all the rows of its list.
func (j *Judge) checkEditKeepsTab(edit *Submission, s *Step) {
	seen := j.plainEditSeen(edit, s)
	if seen == nil || !AreTabsOfItem(edit.Step.Before.URL, s.After.URL) {
		return
	}
	list := MainList(seen.After)
	own := slices.ContainsFunc(seen.After.Controls, func(c facts.Control) bool { return c.Row > 0 && c.Href == "" && seen.After.ListOf(c).Key == list.Key })
	if title := Title(list, 0); own && title != "" && len(s.After.List(list.Key).Rows) == 0 && showing(s.After, title) == 0 && slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool {
		return l.Zone == "" && vocab.Absence.In(l.Text) && !seen.After.Shows(l.Text)
	}) {
		j.reportPartLost(edit, seen, s, edit.Step.did(), title, "off "+PageOf(s.After.URL))
	}
}

// AreTabsOfItem reports whether two addresses differ only in a word that follows an item's id.
func AreTabsOfItem(a, b string) bool {
	here, _ := route(a)
	there, _ := route(b)
	item := func(page string) string {
		if page = strings.TrimSuffix(page, "/"); pathShape(path.Base(page), nil) != ":id" {
			return path.Dir(page)
		}
		return page
	}
	return here != there && item(here) == item(there) && pathShape(path.Base(item(here)), nil) == ":id"
}

func (j *Judge) reportPartLost(edit *Submission, seen, s *Step, by, what, where string) {
	f := j.report(labs.SignalWrongEffect, "page keeps "+j.causeOf(edit.Step), s, s.After, "%s also takes %s %s", by, j.quote(what), where)
	j.compares(j.about(f, edit.Step.Before, edit.Step.Control), seen, j.quote(what), "it is gone")
	f.Requests, f.Early, f.Target = writesOf(edit.Step), isEarly(edit.Step), labs.Target{}
	f.unless = func() bool { return showing(s.settled().After, what) > 0 }
}

// checkEnterSaves looks for Enter in an editor that deletes its item, since that button comes first in the form.
func (j *Judge) checkEnterSaves(s *Step) {
	sent := s.Sent
	if sent == nil || !s.Presses("Enter") || s.Control.Field == nil || !s.Wrote() || !isEditor(sent) || len(sent.Tags()) == 0 {
		return
	}
	buttons := slices.DeleteFunc(s.Before.Buttons(s.Control.Form), func(c facts.Control) bool { return !c.Submits })
	name := sent.firstText().Was
	if len(buttons) > 1 && Deletes(buttons[0]) && !sent.remainsIn(s.After) && !sent.shownIn(s.After) && showing(s.After, name) == 0 &&
		!slices.ContainsFunc(j.sent, func(o *Submission) bool {
			return o != sent && o.isFormOf(sent) && o.Said == sent.Said && o.Step.Control.Field == nil && o.Outcome == Accepted && sent.Said != ""
		}) {
		f := j.report(labs.SignalWrongEffect, "enter "+j.causeOf(s), s, s.Before, "%s does not save the form: it presses %s, which comes first in it, and %s is gone", s.did(), buttons[0].Called(), j.quote(name))
		j.compares(j.about(f, s.Before, s.Control), sent.first, "the edit saved", j.quote(name)+" deleted").Requests = writesOf(s)
		f.unless = func() bool { return j.shownSince(sent) }
	}
}

// checkRenameKeepsRows looks for a group that is renamed, and whose rows a fresh page then has nowhere.
func (j *Judge) checkRenameKeepsRows(s *Step) {
	sent := j.lastSaved()
	if sent == nil || !s.Loaded() || s == sent.Step || !isEditor(sent) || len(sent.Tags()) == 0 || !sent.onlyRewords() || s.After.Pending() || !hasGroup(s.After, sent.firstText().Field.Value) {
		return
	}
	old, seen := sent.firstText().Was, loadedBefore(sent, s.After.URL)
	if seen == nil || s.After.Heading() == sent.firstText().Field.Value {
		return
	}
	for _, l := range seen.After.Lists {
		for _, title := range missing(l, s.After.List(l.Key)) {
			if title != old && len(groupsWith(seen.After, title, []string{old})) > 0 && showing(s.After, title) == 0 && !isPaged(s.After) {
				f := j.reportEffect(s, seen, sent.Step, "a row "+j.quote(title), "no such row", "after %s is renamed, %s lacks %s, which stood under it", j.quote(old), PageOf(s.After.URL), j.quote(title))
				f.Requests, f.Early = writesOf(sent.Step), isEarly(sent.Step)
				return
			}
		}
	}
}
