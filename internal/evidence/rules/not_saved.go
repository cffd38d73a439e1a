package rules

import (
	"slices"
	"strings"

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
	j.checkDeletionTakes(s)
	j.checkRowChangeHolds(s)
	j.checkUndo(s)
	j.checkOwnNameIsFree(s)
	j.checkNoClashWithItself(s)
	j.checkOtherTabIsSaved(s)
	j.checkEditorShowsRow(s)
	j.checkCaptions(s)
	j.checkSwitchHolds(s)
	j.checkItemArrives(s)
	j.checkMovedArrives(s)
	j.checkGone(s)
	j.checkRenameCarries(s)
	sent := j.lastSaved()
	if sent == nil || !j.persists(sent) || j.takesName(sent) {
		return
	}
	if last := j.sent[len(j.sent)-1]; last.Outcome == Cancelled && len(last.Tags()) > 0 && last.isFormOf(sent) {
		return // what Cancel leaves behind is a wrong effect
	}
	j.checkStaysSaved(sent, s)
	if j.checkFormAgain(sent, s); j.defers(sent) {
		return
	}
	j.checkShownValues(sent, s)
	j.checkCellsShow(sent, s)
	j.checkGroup(sent, s)
	j.checkItemRemains(sent, s)
	j.checkItemComes(sent, s)
}

// takesName reports whether an edit has given its item the name of another, from which it can then not be told.
func (j *Judge) takesName(sent *Submission) bool {
	return len(sent.Tags()) > 0 && isEditor(sent) && j.timesSaved(sent.firstText().Field.Value) > 1
}

// defers reports whether a form has ever said that what it sends takes effect later, or elsewhere. What its preview says does not count.
func (j *Judge) defers(sent *Submission) bool {
	return slices.ContainsFunc(j.sent, func(o *Submission) bool {
		says := func(l facts.Line) bool {
			return l.List == 0 && vocab.Deferral.In(l.Text) && !isLabel(o.Step.After, l.Text) && !j.IsOwn(l.Text) || o.isEchoedBy(l) && vocab.Deferral.In(l.Text) && l.List == 0
		}
		return o.Outcome == Accepted && (o == sent || !vocab.Trial.Begins(o.Step.called())) && o.Entries[0].Place == sent.Entries[0].Place && len(o.Entries) == len(sent.Entries) &&
			(vocab.Deferral.In(o.Said) || len(o.Step.News) < 8 && slices.ContainsFunc(o.Step.News, says))
	})
}

// persists reports whether a form is meant to outlast the page. In an app that keeps nothing, none is.
func (j *Judge) persists(sent *Submission) bool {
	if c := sent.Step.Control; c.Field == nil && !vocab.Save.In(c.Name) && (vocab.Trial.Begins(c.Name) || sent.awaitsSaving()) {
		return false
	}
	return sent.auto || sent.Step.Kept() || vocab.Save.In(sent.Step.Control.Name) && slices.ContainsFunc(j.steps, (*Step).Wrote) && !isQuery(sent)
}

// awaitsSaving reports whether a form is still there with what was typed, and has another button than the one pressed that says it saves.
func (s *Submission) awaitsSaving() bool {
	pressed := s.Step.Control
	says := func(c facts.Control) bool { return vocab.Save.In(c.Name) || vocab.Apply.Begins(c.Name) }
	return !says(*pressed) && !vocab.Create.Begins(pressed.Name) && s.remainsIn(s.Step.After) && !s.Step.saysDone() && slices.ContainsFunc(s.Step.Before.Buttons(pressed.Form), says)
}

// returned is a field of a form that was opened again.
type returned struct {
	Entry
	now facts.Control
	// key is that of its openings.
	key string
	// besideEntry is set if its form has added to a log.
	besideEntry bool
}

func (r returned) kept() bool {
	if r.Is("checkbox", "radio", "select") {
		return r.now.Field.Value == r.Field.Value || r.isReworded()
	}
	return equivalent(r.Field.Value, r.now.Field.Value)
}

// isReworded reports whether the option that was chosen is so still, under a new name: in another language, or with another count.
func (r returned) isReworded() bool {
	was, now := r.Field.Options, r.now.Field.Options
	at := slices.Index(was, r.Field.Value)
	return at >= 0 && len(was) == len(now) && now[at] == r.now.Field.Value && !slices.Contains(now, r.Field.Value)
}

func (r returned) reverted() bool { return r.now.Field.Value == r.Was }

// namesItem reports whether a field opens empty, and its words now say which item the form is for, as a new name does.
func (r returned) namesItem(form []returned) bool {
	return r.Was == "" && r.isFreeText() && slices.ContainsFunc(form, func(o returned) bool {
		return (o.Is("select", "picker") || o.now.Field.ReadOnly) && strings.Contains(letters(o.now.Field.Value), letters(head(r.Field.Value)))
	})
}

// reopened pairs the entries of a form with the fields of one that a step has brought up untouched.
func (j *Judge) reopened(sent *Submission, s *Step) (pairs []returned) {
	view := s.After
	if sent.auto && sent.Entries[0].Row > 0 {
		view = withOnlyRow(view, sent.row)
	} else {
		view = withOnlyForm(view, sent)
	}
	for _, e := range sent.Entries {
		now, ok := Twin(view, e.Control)
		if sent.auto && e.Row > 0 && len(view.Controls) == 1 {
			now, ok = view.Controls[0], view.Controls[0].Place == e.Place
		}
		if !ok || now.Field.Type != e.Field.Type || e.Is("password", "file") || IsSearch(e.Control) || now.Disabled || isAmbiguous(sent, e, view, now) || !sent.auto && isOfOtherRow(sent.Step.Before, e.Control, s.After, now) {
			continue
		}
		_, edited := j.edits[fieldID(now)]
		before, was := Twin(s.Before, now)
		was = was && before.Place == now.Place
		if edited || was && !s.unfolds() && !s.Loaded() && s.Before.URL == s.After.URL && (before.Field.Value == now.Field.Value || !s.isIdle()) {
			return nil
		}
		pairs = append(pairs, returned{Entry: e, now: now, key: openingsKey(s.After, now)})
	}
	return pairs
}

// isAmbiguous reports whether a field may have been taken for another: one of the same key, or one that is known by its position.
func isAmbiguous(sent *Submission, e Entry, v *facts.View, now facts.Control) bool {
	then := sent.Step.Before
	shared := func(fields []facts.Control) bool {
		return len(slices.DeleteFunc(fields, func(c facts.Control) bool { return c.Field == nil || c.Behind || c.Field.Key != e.Field.Key })) > 1
	}
	return e.Row == 0 && !e.Is("radio", "checkbox") && (shared(then.Fields(e.Form)) || shared(slices.Clone(v.Controls))) ||
		e.Field.Positional && len(v.Fields(now.Form)) != len(then.Fields(e.Form))
}

// isOfOtherRow reports whether a field that is named by its row's place may now be another item's: the rows have moved, or other ones were asked for.
func isOfOtherRow(then *facts.View, field facts.Control, v *facts.View, now facts.Control) bool {
	if field.Row == 0 || now.Row == 0 {
		return false
	}
	was, list := then.ListOf(field), v.ListOf(now)
	title, other := Title(was, field.Row-1), Title(list, now.Row-1)
	if pathOf(then) == pathOf(v) && !sameQuery(then, v) {
		return title != other || having(list, title) != 1
	}
	isValue := func(text string) bool { return text == field.Field.Value || text == now.Field.Value }
	return title != other && !isValue(title) && !isValue(other) && (having(list, title) > 0 || having(was, other) > 0)
}

// withOnlyForm is a view of the one form that holds what was typed, if there is one. A page may have another with the same fields.
func withOnlyForm(v *facts.View, sent *Submission) *facts.View {
	i := slices.IndexFunc(v.Controls, func(c facts.Control) bool { return c.Form > 0 && !c.Behind && !IsSearch(c) && sent.isHeldBy(c) })
	if i < 0 {
		return v
	}
	return &facts.View{Controls: v.Fields(v.Controls[i].Form)}
}

// isHeldBy reports whether a field has words that were typed into the form, which only the same item can have.
func (s *Submission) isHeldBy(c facts.Control) bool {
	heldBefore := func(o facts.Control) bool {
		return o.Field != nil && o.Form != s.Entries[0].Form && o.Place == c.Place && o.Field.Value == c.Field.Value
	}
	return c.Field != nil && !slices.ContainsFunc(s.Step.Before.Controls, heldBefore) && slices.ContainsFunc(s.Entries, func(e Entry) bool {
		return e.isFreeText() && c.Field.Value != e.Was && strings.Contains(letters(c.Field.Value), letters(head(e.Field.Value)))
	})
}

// withOnlyRow is a view of the fields in the one row with that title.
func withOnlyRow(v *facts.View, title string) *facts.View {
	return &facts.View{Controls: v.Where(func(c facts.Control) bool {
		return c.Field != nil && c.Row > 0 && slices.Contains(v.RowOf(c), title) && having(v.ListOf(c), title) == 1
	})}
}

func (j *Judge) checkFormAgain(sent *Submission, s *Step) {
	pairs := j.reopened(sent, s)
	if len(pairs) == 0 || len(pairs) < len(sent.Entries)/2 || s == sent.Step && !s.Loaded() || sent.mayBeEchoedIn(s.After) {
		return
	}
	identified, inPlace := slices.ContainsFunc(pairs, func(r returned) bool { return sent.isHeldBy(r.now) && j.timesSaved(r.now.Field.Value) < 2 }), isSamePlace(sent, s, pairs[0].now)
	logs := pathOf(s.After) == pathOf(sent.Step.Before) && j.addsEntry(sent, pairs)
	for i, r := range pairs {
		if pairs[i].besideEntry = logs; r.Is("textarea") && isSifted(r.Field.Value, r.now.Field.Value) {
			j.sifting[r.key] = true
		}
	}
	lost := j.lostAmong(pairs, sent, s, inPlace)
	slices.SortStableFunc(lost, func(a, b returned) int { // the surest come first
		doubt := map[bool]int{true: 1}
		return doubt[j.mayBeNoValue(sent, a)] - doubt[j.mayBeNoValue(sent, b)]
	})
	saves := isEditor(sent) && Saves(sent.Step.Before, *sent.Step.Control) || savesChoices(sent)
	switch {
	case len(lost) == 0, !identified && (!inPlace || holdsOtherItem(lost, s.After)):
	case j.defers(sent): // what waits is as it was, and a draft has what was typed
		if i := slices.IndexFunc(lost, func(r returned) bool { return r.Edited && r.IsText() && !r.reverted() && r.now.Field.Value != "" }); i >= 0 && identified {
			j.reportLost(sent, s, lost[i], fieldID(lost[i].Control), "")
		}
	case identified || holdsValues(sent, pairs):
		for _, r := range lost[:min(len(lost), 3)] {
			j.reportLost(sent, s, r, fieldID(r.Control), "")
		}
	case !saves || j.shownSince(sent):
	case len(lost) == 1 && j.met(labs.SignalNotSaved, j.causeOf(sent.Step)):
		j.reportLost(sent, s, lost[0], j.causeOf(sent.Step), "")
	case len(lost) == 1:
		j.reportLost(sent, s, lost[0], fieldID(lost[0].Control), "")
	default:
		j.reportLost(sent, s, lost[0], j.causeOf(sent.Step), "; nothing else that the form saved is kept either")
	}
}

// mayBeEchoedIn reports whether a view is the very answer to a form, which may have been turned down without a word.
func (s *Submission) mayBeEchoedIn(v *facts.View) bool {
	lacking := slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.IsText() && e.Field.Required && strings.TrimSpace(e.Field.Value) == "" })
	return s.Step.Echoes() && v.Document == s.Step.After.Document && (lacking || !Saves(s.Step.Before, *s.Step.Control))
}

// holdsOtherItem reports whether a form has come back with the title of a row that it did not have before.
func holdsOtherItem(lost []returned, v *facts.View) bool {
	return slices.ContainsFunc(lost, func(r returned) bool {
		return r.isFreeText() && !r.reverted() && having(MainList(v), r.now.Field.Value) == 1
	})
}

func (s *Submission) isUntouched() bool {
	return !slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Edited })
}

// lostAmong leaves out what was kept or never changed, and what a page that was not loaded afresh may only be late with.
func (j *Judge) lostAmong(pairs []returned, sent *Submission, s *Step, inPlace bool) []returned {
	fresh := s.After.Document != sent.Step.Before.Document
	return slices.DeleteFunc(slices.Clone(pairs), func(r returned) bool {
		// What an app works out anew at each saving is rarely of these types, and never empty.
		chosen := r.Is("select") && isEditor(sent) && !vocab.Vetted.In(r.Field.Value) && !vocab.Deferral.In(r.now.Field.Value) && fieldBefore(sent.first, r.Control) == r.Field.Value
		replaced := r.Is("textarea") && isEditor(sent) && j.timesSaved(r.Field.Value) > 0 && !strings.Contains(letters(r.now.Field.Value), letters(head(r.Field.Value))) && !j.IsOwn(r.now.Field.Value)
		beside := (r.Is("tel", "email", "url") || chosen || replaced || r.now.Field.Value == "" && !r.Is("radio") && isEditor(sent)) && r.Field.Value != "" && !r.Field.ReadOnly &&
			(!r.Is("checkbox") || fieldBefore(sent.first, r.Control) != "") // it may only mirror the boxes that were ticked
		return r.kept() || !r.Edited && !sent.isUntouched() && !beside || r.reverted() && (!fresh && inPlace || r.namesItem(pairs)) || j.mayDiffer(sent, r, inPlace)
	})
}

// holdsValues reports whether a form has shown that it is one which comes back with what it saved.
func holdsValues(sent *Submission, pairs []returned) bool {
	someKept := slices.ContainsFunc(pairs, func(r returned) bool { return r.Edited && r.kept() && !r.reverted() })
	return sent.auto || sent.isUntouched() && isEditor(sent) || someKept && (isEditor(sent) || savesChoices(sent))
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
	if here != there || sent.hasMovedFrom(s.After.URL) || !slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.Place == field.Place }) {
		return false
	}
	opener := sent.first.Parent
	if sent.auto && sent.row != "" && field.Row == 0 && opener != nil && opener.Before.URL == opener.After.URL { // it stands in a panel that each row fills
		return s.acted() != nil && rowTitle(s.acted()) == sent.row
	}
	if from := sent.Step.origin(); !sent.auto && s.Loaded() && from != nil && from != sent.Step && !from.Loaded() && from.Before.URL == from.After.URL {
		return false // a row had put its item into the form
	}
	if sent.auto || s.Loaded() || s.Before.URL != s.After.URL {
		return sent.auto || opener == nil || opener.Before.URL != opener.After.URL || opener.Loaded()
	}
	again := s.acted()
	return again != nil && again.Control != nil && opener != nil && again.Control.Place == opener.Control.Place &&
		rowTitle(again) == sent.row && (sent.row != "" || again.Control.Name == opener.Control.Name)
}

// hasMovedFrom reports whether the form has led to another address, which has a value that it sent: an item was renamed, or a query changed.
func (s *Submission) hasMovedFrom(address string) bool {
	old, now := lettersOfAddress(address), lettersOfAddress(s.Step.settled().After.URL)
	return slices.ContainsFunc(s.Entries, func(e Entry) bool {
		was, value := letters(e.Was), letters(e.Field.Value)
		had := was != "" && strings.Contains(old, was)
		moved := strings.Contains(now, value) && !strings.Contains(old, value) || value == "" && had && !strings.Contains(now, was)
		return e.Edited && e.IsText() && moved && (had || slices.ContainsFunc(s.Step.After.Controls, s.isHeldBy))
	})
}

// isEditor reports whether a form opened with words of its own, as one that makes something new does not.
func isEditor(sent *Submission) bool {
	i := slices.IndexFunc(sent.Entries, func(e Entry) bool { return e.Is("text", "textarea", "editor", "email", "url") && !e.Field.ReadOnly })
	opener := sent.first.Parent
	forNew := opener != nil && opener.Control.Row == 0 && opener.Write() == nil && vocab.Create.Begins(opener.Control.Name) // its words are left over, or a suggestion
	return i >= 0 && isWordy(sent.Entries[i].Was) && !vocab.Create.Begins(sent.Step.Control.Name) && !forNew
}

// Saves reports whether a button says that what its form sends is kept: by its own word, or as the one that applies a page of settings.
func Saves(v *facts.View, button facts.Control) bool {
	return vocab.Save.In(button.Name) || (vocab.Apply.Is(button.Name) || vocab.Confirm.Is(button.Name)) && button.Zone == "" && vocab.Preferences.In(v.Heading())
}

// savesChoices reports whether a form is one of settings: it has no words to type, says Save, and adds to no list.
func savesChoices(sent *Submission) bool {
	s := sent.Step
	if slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.Is("text", "textarea", "editor", "date") && e.Was == "" }) || !Saves(s.Before, *s.Control) {
		return false
	}
	if !sent.remainsIn(s.After) {
		return s.Loaded() && vocab.Preferences.In(s.Before.Heading())
	}
	return slices.EqualFunc(s.Before.Lists, s.After.Lists, func(a, b facts.List) bool {
		return sameRows(a, b) || sent.Entries[0].Row > 0 && len(a.Rows) == len(b.Rows) && len(missing(a, b)) == 0 // its fields are cells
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
	subject := label(r.Control)
	if r.Is("radio") { // its whole group is one field
		group := s.After.Where(func(c facts.Control) bool {
			return c.Is("radio") && c.Form == r.now.Form && c.Field.Key == r.now.Field.Key
		})
		subject, want, got, r.now, cause = "a choice", label(r.Control), "none", group[0], strings.TrimSuffix(cause, " "+r.Name)
		if i := slices.IndexFunc(group, isOn); i >= 0 {
			got = label(group[i])
		}
	}
	f := j.report(labs.SignalNotSaved, cause, s, s.After, "%s was saved as %s, and %s it is %s%s", subject, want, when, got, more)
	j.compares(j.about(f, s.After, &r.now), sent.first, want, got)
	f.Requests, f.Early = append(writesOf(sent.Step), s.Requests...), isEarly(sent.Step)
	if !r.Edited && r.Is("tel", "email", "url") && r.now.Field.Value != "" && !f.Early {
		f.usesUp()
	}
	sent.Dropped = sent.Dropped || r.Is("textarea") && r.isFreeText() && r.now.Field.Value == "" && !j.varies(r)
	f.unless = func() bool {
		later, ok := Twin(s.settled().After, r.now)
		return ok && r.now.Row == 0 && later.Field.Value != r.now.Field.Value || j.mayBeNoValue(sent, r) || j.sifting[r.key]
	}
}

func writesOf(s *Step) []*facts.Request {
	return slices.DeleteFunc(slices.Clone(s.Requests), func(q *facts.Request) bool { return !isWrite(q) })
}

// isEarly reports whether the page could still have been at work on a step when the participant moved on.
// A page that was loaded in answer to a write has nothing to catch up with, whatever it listens for.
func isEarly(s *Step) bool {
	last := s.settled()
	return (last.After.Awaiting || (last.After.Due > 0 || last.After.Live) && (!s.Loaded() || !s.Wrote())) && last.Action.Do != labs.ActionWait
}
