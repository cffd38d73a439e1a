package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// notSaved compares what a form sent with what the app shows of it later.
func notSaved(j *Judge, s *Step) {
	if s.After.Foreign || s.Opened != nil {
		return
	}
	j.checkDeletionHolds(s)
	sent := j.lastSaved()
	if sent == nil || j.defers(sent) || !j.persists(sent) {
		return
	}
	j.checkFormAgain(sent, s)
	j.checkShownValues(sent, s)
	j.checkItemRemains(sent, s)
}

// defers reports whether a form has ever said that what it sends takes effect later, or elsewhere.
func (j *Judge) defers(sent *Submission) bool {
	return slices.ContainsFunc(j.sent, func(o *Submission) bool {
		says := func(l facts.Line) bool {
			return l.List == 0 && vocab.Deferral.In(l.Text) && !isLabel(o.Step.After, l.Text) && !j.IsOwn(l.Text) || o.isEchoedBy(l) && vocab.Deferral.In(l.Text) && l.List == 0
		}
		return o.Outcome == Accepted && o.Entries[0].Place == sent.Entries[0].Place && len(o.Entries) == len(sent.Entries) &&
			(vocab.Deferral.In(o.Said) || len(o.Step.News) < 8 && slices.ContainsFunc(o.Step.News, says))
	})
}

// persists reports whether a form is meant to outlast the page. In an app that keeps nothing, none is.
func (j *Judge) persists(sent *Submission) bool {
	return sent.Step.Wrote() || vocab.Save.In(sent.Step.Control.Name) && slices.ContainsFunc(j.steps, (*Step).Wrote) && !isQuery(sent)
}

// returned is a field of a form that was opened again.
type returned struct {
	Entry
	now facts.Control
}

func (r returned) kept() bool {
	if r.Is("checkbox", "radio", "select") {
		return r.now.Field.Value == r.Field.Value
	}
	return equivalent(r.Field.Value, r.now.Field.Value)
}

func (r returned) reverted() bool { return r.now.Field.Value == r.Was }

// reopened pairs the entries of a form with the fields of one that a step has brought up untouched.
func (j *Judge) reopened(sent *Submission, s *Step) (pairs []returned) {
	view := s.After
	if sent.auto && sent.Entries[0].Row > 0 {
		view = withOnlyRow(view, sent.row)
	}
	for _, e := range sent.Entries {
		now, ok := Twin(view, e.Control)
		if sent.auto && e.Row > 0 && len(view.Controls) == 1 {
			now, ok = view.Controls[0], view.Controls[0].Place == e.Place
		}
		if !ok || now.Field.Type != e.Field.Type || e.Is("password", "file") || IsSearch(e.Control) || now.Disabled {
			continue
		}
		_, edited := j.edits[fieldID(now)]
		before, was := Twin(s.Before, now)
		if edited || was && !s.Loaded() && s.Before.URL == s.After.URL && (before.Field.Value == now.Field.Value || !s.isIdle()) {
			return nil
		}
		pairs = append(pairs, returned{e, now})
	}
	return pairs
}

// withOnlyRow is a view of the fields in the one row with that title.
func withOnlyRow(v *facts.View, title string) *facts.View {
	return &facts.View{Controls: v.Where(func(c facts.Control) bool {
		return c.Field != nil && c.Row > 0 && slices.Contains(v.RowOf(c), title) && having(v.Lists[c.List-1], title) == 1
	})}
}

func (j *Judge) checkFormAgain(sent *Submission, s *Step) {
	pairs := j.reopened(sent, s)
	if len(pairs) == 0 || len(pairs) < len(sent.Entries)/2 || s == sent.Step && !s.Loaded() {
		return
	}
	fresh := s.After.Document != sent.Step.Before.Document
	identified := slices.ContainsFunc(pairs, func(r returned) bool {
		return r.isFreeText() && !r.reverted() && strings.Contains(letters(r.now.Field.Value), letters(head(r.Field.Value)))
	})
	inPlace := isSamePlace(sent, s, pairs[0].now)
	if !identified && !inPlace {
		return
	}
	untouched := !slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.Edited })
	lost := slices.DeleteFunc(slices.Clone(pairs), func(r returned) bool {
		return r.kept() || !r.Edited && !untouched || r.reverted() && !fresh && inPlace || j.mayDiffer(sent, r, inPlace)
	})
	someKept := slices.ContainsFunc(pairs, func(r returned) bool { return r.Edited && r.kept() && !r.reverted() })
	switch {
	case len(lost) == 0:
	case identified, sent.auto, untouched && isEditor(sent), someKept && (isEditor(sent) || savesChoices(sent)):
		for _, r := range lost[:min(len(lost), 3)] {
			j.reportLost(sent, s, r, fieldID(r.Control), "")
		}
	case (isEditor(sent) && vocab.Save.In(sent.Step.Control.Name) || savesChoices(sent)) && !j.shownSince(sent):
		cause, more := fieldID(lost[0].Control), ""
		if len(lost) > 1 {
			cause, more = j.causeOf(sent.Step), "; nothing else that the form saved is kept either"
		}
		j.reportLost(sent, s, lost[0], cause, more)
	}
}

// isSamePlace reports whether a step shows the form where it was sent: at its address, and for its row.
func isSamePlace(sent *Submission, s *Step, field facts.Control) bool {
	here, query := route(s.After.URL)
	there, was := route(sent.Step.Before.URL)
	for name := range was {
		if query.Get(name) != was.Get(name) && !vocab.Passing.In(name) {
			return false
		}
	}
	if here != there || !slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.Place == field.Place }) {
		return false
	}
	opener := sent.first.Parent
	if sent.auto || s.Loaded() || s.Before.URL != s.After.URL {
		return sent.auto || opener == nil || opener.Before.URL != opener.After.URL || opener.Loaded()
	}
	again := s.acted()
	return again != nil && again.Control != nil && opener != nil && again.Control.Place == opener.Control.Place &&
		rowTitle(again) == sent.row && (sent.row != "" || again.Control.Name == opener.Control.Name)
}

// isEditor reports whether a form opened with words of its own, as one that makes something new does not.
func isEditor(sent *Submission) bool {
	i := slices.IndexFunc(sent.Entries, func(e Entry) bool { return e.Is("text", "textarea", "editor", "email", "url") && !e.Field.ReadOnly })
	return i >= 0 && isWordy(sent.Entries[i].Was) && !vocab.Create.Begins(sent.Step.Control.Name)
}

// savesChoices reports whether a form is one of settings: it has no words to type, says Save, and adds to no list.
func savesChoices(sent *Submission) bool {
	s := sent.Step
	return !slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.Is("text", "textarea", "editor", "date") && e.Was == "" }) &&
		vocab.Save.In(s.Control.Name) && sent.remainsIn(s.After) && slices.EqualFunc(s.Before.Lists, s.After.Lists, sameRows)
}

// mayDiffer reports whether an app can have a good reason for what a field came back with.
func (j *Judge) mayDiffer(sent *Submission, r returned, inPlace bool) bool {
	value, got, about := r.Field.Value, r.now.Field.Value, r.Name+" "+r.Field.Key+" "+r.Field.Purpose
	switch {
	case vocab.OneTime.In(about), r.Is("radio") && value == "", r.Is("picker") && got == "":
		return true
	case value == "" && !r.Is("checkbox"), value == "0": // a default or a minimum may step in
		return !r.reverted() || !j.wasEntered(sent, r)
	case r.Is("email") && r.reverted():
		return j.shownValueSince(sent, value) || vocab.Deferral.In(r.now.Field.Note)
	case r.Is("checkbox") && r.reverted() && value == "on" && !sent.auto && !j.stored[fieldID(r.Control)]:
		return vocab.Delete.In(about) || vocab.Reset.In(about) || vocab.Spent.In(about) || vocab.Confirm.In(about) || !inPlace && r.Is("checkbox") && strings.Contains(strings.ToLower(about), "send")
	case got == "" && r.Was == "" && inPlace && !(isEditor(sent) && j.isInMaker(r.Control)):
		return j.shownValueSince(sent, head(value)) || !j.stored[fieldID(r.Control)] && vocab.Spent.In(about)
	}
	return r.isFreeText() && !r.reverted() && (damageOf(value, got) != intact || strings.HasPrefix(oneLine(value), oneLine(got)) && got != "")
}

// isInMaker reports whether a field is also in a form that makes something new, and so holds a value of the item's.
func (j *Judge) isInMaker(field facts.Control) bool {
	return slices.ContainsFunc(j.sent, func(o *Submission) bool {
		return o.Outcome == Accepted && len(o.Entries) > 2 && !isEditor(o) && !vocab.Spent.In(field.Name) &&
			slices.ContainsFunc(o.Entries, func(e Entry) bool { return fieldID(e.Control) == fieldID(field) })
	})
}

// wasEntered reports whether what a field held before is what the participant had put there.
func (j *Judge) wasEntered(sent *Submission, r returned) bool {
	return r.Was != "1" && slices.ContainsFunc(j.sent, func(earlier *Submission) bool {
		return earlier != sent && slices.ContainsFunc(earlier.Entries, func(e Entry) bool {
			return e.Edited && fieldID(e.Control) == fieldID(r.Control) && e.Field.Value == r.Was
		})
	})
}

func (j *Judge) shownSince(sent *Submission) bool {
	return slices.ContainsFunc(sent.Tags(), func(tag string) bool {
		for s := sent.Step; s != nil; s = s.next {
			if s.After.Document != sent.Step.Before.Document && showing(s.After, tag) > 0 {
				return true
			}
		}
		return false
	})
}

func (j *Judge) shownValueSince(sent *Submission, value string) bool {
	for s := sent.Step; s != nil; s = s.next {
		if s.After.Shows(value) {
			return true
		}
	}
	return false
}

func (j *Judge) reportLost(sent *Submission, s *Step, r returned, cause, more string) {
	when := "when the form is opened again"
	if s.reloads() {
		when = "after a reload"
	}
	want, got := j.shown(r.Control, r.Field.Value), j.shown(r.Control, r.now.Field.Value)
	f := j.report(labs.SignalNotSaved, cause, s, s.After, "%s was saved as %s, and %s it is %s%s", label(r.Control), want, when, got, more)
	j.compares(j.about(f, s.After, &r.now), sent.first, want, got)
	f.Requests, f.Early = append(writesOf(sent.Step), s.Requests...), isEarly(sent.Step)
	f.unless = func() bool {
		later, ok := Twin(s.settled().After, r.now)
		return ok && r.now.Row == 0 && later.Field.Value != r.now.Field.Value
	}
}

func writesOf(s *Step) []*facts.Request {
	return slices.DeleteFunc(slices.Clone(s.Requests), func(q *facts.Request) bool { return !isWrite(q) })
}

// isEarly reports whether the page could still have been at work on a step when the participant moved on.
func isEarly(s *Step) bool {
	last := s.settled()
	return (last.After.Pending() || last.After.Live) && last.Action.Do != labs.ActionWait
}

// checkShownValues looks at the row or the page of a saved item for another date or option than the one that was sent.
func (j *Judge) checkShownValues(sent *Submission, s *Step) {
	text := itemText(sent, s.After)
	if text == "" || s != sent.Step && !s.Changed() {
		return
	}
	for _, e := range sent.Entries {
		other := cmp.Or(otherDate(e, text), otherOption(e, text))
		if other == "" || !e.Edited || slices.ContainsFunc(sent.Entries, func(o Entry) bool { return o.Field.Value == other }) {
			continue
		}
		want, got := j.shown(e.Control, e.Field.Value), j.shown(e.Control, other)
		f := j.report(labs.SignalNotSaved, fieldID(e.Control), s, s.After, "%s was saved as %s, and the page shows %s", label(e.Control), want, got)
		j.compares(f, sent.first, want, got)
		f.Control, f.Key, f.Literal, f.Requests = e.Called(), j.KeyOf(sent.Step.Before, e.Control), sent.Tags()[0], writesOf(sent.Step)
		if f.Early = isEarly(sent.Step); e.Is("select") {
			f.Literal = other
		}
	}
}

// otherDate returns the date that a text has instead of an entry's, if that is a day or a month off.
func otherDate(e Entry, text string) string {
	day, err := time.Parse(time.DateOnly, e.Field.Value)
	if err != nil {
		return ""
	}
	shown := anyDatesIn(text)
	for _, other := range []time.Time{day.AddDate(0, 0, -1), day.AddDate(0, 0, 1), day.AddDate(0, -1, 0), day.AddDate(0, 1, 0)} {
		if slices.Contains(shown, other) && !slices.Contains(shown, day) {
			return other.Format(time.DateOnly)
		}
	}
	return ""
}

// otherOption returns the option that a text has instead of the chosen one, if that is the only one which it has.
func otherOption(e Entry, text string) string {
	shown := slices.DeleteFunc(slices.Clone(e.Field.Options), func(option string) bool {
		return len(option) < 4 || !isWordy(option) || indexWord(text, option, true) < 0
	})
	if !e.Is("select") || len(shown) != 1 || len(e.Field.Value) < 4 || strings.Contains(letters(text), letters(head(e.Field.Value))[:min(4, len(letters(head(e.Field.Value))))]) {
		return ""
	}
	return shown[0]
}

// itemText is the text of the row that shows a saved item, or of the page that is headed by it.
func itemText(sent *Submission, v *facts.View) string {
	for _, tag := range sent.Tags() {
		for _, l := range v.Lists {
			for _, row := range l.Rows {
				if text := strings.Join(row, " | "); strings.Contains(text, tag) {
					return text
				}
			}
		}
		if strings.Contains(v.Heading(), tag) || v == sent.Step.After && showing(v, tag) > 0 && len(MainList(v).Rows) == 0 && !sent.remainsIn(v) {
			var text []string
			for _, l := range v.Lines {
				if l.Zone != facts.Site && !isLabel(v, l.Text) {
					text = append(text, l.Text)
				}
			}
			return strings.Join(text, " | ")
		}
	}
	return ""
}

// checkItemRemains looks whether what a list showed as saved is still there after a reload.
func (j *Judge) checkItemRemains(sent *Submission, s *Step) {
	if !s.reloads() || query(s.Before) != query(s.After) || isPaged(s.After) || !isPlainSince(sent.Step, s) {
		return
	}
	for _, tag := range sent.Tags() {
		for _, before := range s.Before.Lists {
			after := s.After.List(before.Key)
			if mentioning(before, tag) == 0 || s.After.Shows(tag) || len(after.Rows) == 0 || len(missing(before, after)) > 1 || !sent.Step.Wrote() && isEditor(sent) {
				continue
			}
			f := j.report(labs.SignalNotSaved, j.causeOf(sent.Step), s, s.After, "%s puts %s in the list, and after a reload that is gone", sent.Step.did(), j.quote(sent.text(tag)))
			j.compares(j.about(f, sent.Step.Before, sent.Step.Control), sent.first, "a row with "+j.quote(sent.text(tag)), "no such row")
			f.Requests, f.Early = append(writesOf(sent.Step), s.Requests...), isEarly(sent.Step)
			return
		}
	}
}

// checkDeletionHolds looks whether a row that was deleted is back after a reload.
func (j *Judge) checkDeletionHolds(s *Step) {
	if !s.reloads() || query(s.Before) != query(s.After) {
		return
	}
	last := s.prev.acted()
	if last == nil || !last.done() || last.origin() == nil || !last.Wrote() && !slices.ContainsFunc(j.steps, (*Step).Wrote) {
		return
	}
	from, title := last.origin(), rowTitle(last)
	list := from.Before.Lists[from.Control.List-1]
	deletes := vocab.Delete.In(from.Control.Name) || vocab.Delete.In(last.Control.Name)
	if n := having(list, title); !deletes || title == "" || having(s.Before.List(list.Key), title) >= n || having(s.After.List(list.Key), title) < n || isPaged(s.After) && n > 1 {
		return
	}
	f := j.report(labs.SignalNotSaved, j.causeOf(from), s, s.After, "%s takes %s off the list, and after a reload it is back", from.did(), j.quote(title))
	j.compares(j.about(f, from.Before, from.Control), from, "no row "+j.quote(title), "the row is there")
	f.Requests, f.Early, f.Literal, f.Target = append(writesOf(last), s.Requests...), isEarly(last), title, labs.Target{}
}
