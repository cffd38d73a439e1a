package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// staleView compares a page with a fresh load of its address, in what the last actions concerned.
func staleView(j *Judge, s *Step) {
	if s.After.Foreign || !s.done() {
		return
	}
	j.checkFormIsFresh(s)
	j.checkEditorIsCurrent(s)
	j.checkComplaintGoes(s)
	j.checkPanelCloses(s)
	j.checkAbsenceGoes(s)
	j.checkWriteLasts(s)
	if !s.reloads() {
		return
	}
	if first := s.prev.acted(); first != nil && first.reloads() {
		// What differs between two untouched loads is no evidence either way.
		j.compareWithLoad(first, s)
	} else {
		j.compareWithLoad(s, nil)
	}
}

// isPlainSince reports whether nothing between two steps can have changed a list without its address.
func isPlainSince(from, to *Step) bool {
	for s := from.next; s != nil && s != to; s = s.next {
		if !s.isIdle() && s.Before.URL == s.After.URL && !slices.EqualFunc(s.Before.Lists, s.After.Lists, sameRows) && !s.reloads() {
			return false
		}
	}
	return true
}

// lastChange finds the last write of a document, and its last move to another address.
func lastChange(reload *Step) (write, move *Step) {
	for s := reload.prev; s != nil && s.After.Document == reload.Before.Document && write == nil; s = s.prev {
		switch {
		case s.Wrote() && s.acted() != nil && s.acted().Control != nil && s.acted().Control.Href == "" && !s.Loaded():
			write = s.acted()
		case s.Before.URL != s.After.URL && move == nil && !s.isIdle() && !s.Loaded():
			move = s
		}
	}
	return write, move
}

// compareWithLoad judges a reload. again is a second one, without which only what was typed or deleted is evidence.
func (j *Judge) compareWithLoad(reload, again *Step) {
	write, move := lastChange(reload)
	unmoved := move != nil && move.Action.Do == labs.ActionBack && !move.Changed()
	if !sameQuery(reload.Before, reload.After) && !unmoved || reload.Before.Dialog != reload.After.Dialog || reload.After.Spinners > 0 {
		return
	}
	if write != nil && !unmoved && isPlainSince(cmp.Or(move, write), reload) && (write.Sent == nil || !j.defers(write.Sent)) {
		if again == nil && !j.checkSavedIsShown(write, reload) {
			j.checkDeletedIsGone(write, reload)
			j.checkNesting(write, reload)
			j.checkOptions(write, reload)
			j.checkFormEmpties(write, reload)
			j.checkOtherFieldsStay(write, reload)
		} else if again != nil && !j.hasInferredSince(write) && !j.checkRows(write, reload, again) {
			j.checkCounts(write, reload, again)
			j.checkFieldFollows(write, reload, again)
		}
	}
	if move != nil && again != nil && move == reload.prev.acted() && (write == nil || unmoved) {
		j.checkMove(move, reload, again)
	}
	if move != nil && again != nil && move == reload.prev.acted() {
		j.checkItemIsOwn(move, reload, again)
		j.checkSiblingIsOwn(move, reload, again)
	}
}

// hasInferredSince reports whether a comparison has already failed at a step or after it.
func (j *Judge) hasInferredSince(s *Step) bool {
	return slices.ContainsFunc(j.ids, func(id string) bool {
		last := j.meetings[id][len(j.meetings[id])-1]
		return last.Step >= s.Step && last.Inferred && last.stands()
	})
}

func (j *Judge) reportStale(cause, reload *Step, what, expected, got, format string, args ...any) *Finding {
	from := cause
	if cause.Sent != nil {
		from = cause.Sent.first
	} else if cause.origin() != nil {
		from = cause.origin()
	}
	f := j.report(labs.SignalStaleView, what, j.Last(), reload.Before, format, args...)
	j.compares(j.about(f, cause.Before, cause.Control), from, expected, got)
	f.Early, f.Requests, f.Target = isEarly(cause), writesOf(cause), labs.Target{}
	return f
}

// checkSavedIsShown looks for what a form sent, and only the fresh page shows.
func (j *Judge) checkSavedIsShown(write, reload *Step) bool {
	if write.Sent == nil || write.Sent.Outcome != Accepted {
		return false
	}
	for _, e := range write.Sent.Entries {
		tag := head(e.Field.Value)
		stale, _ := Twin(reload.Before, e.Control)
		if fresh, ok := Twin(reload.After, e.Control); ok && e.Edited && stale.Field != nil && e.Was != "" && e.Was != e.Field.Value && stale.Field.Value == e.Was && fresh.Field.Value == e.Field.Value && e.Row == 0 {
			was, is := j.shown(e.Control, e.Was), j.shown(e.Control, e.Field.Value)
			j.reportStale(write, reload, j.causeOf(write), is, was, "after %s, %s holds %s again; only a reload shows %s", write.did(), label(e.Control), was, is)
			return true
		}
		if j.checkValueIsShown(write, reload, e) || j.checkOldNameGoes(write, reload, e) {
			return true
		}
		if !e.isFreeText() || showing(reload.After, tag) <= showing(reload.Before, tag) {
			continue
		}
		keepsOld := len(e.Was) > 3 && showing(reload.Before, e.Was) > showing(reload.After, e.Was)
		if listed := slices.ContainsFunc(reload.After.Lists, func(l facts.List) bool { return mentioning(l, tag) > 0 }) || !isEditor(write.Sent) && len(looseRows(reload.After, tag).Rows) > 1; keepsOld {
			j.reportStale(write, reload, j.causeOf(write), j.quote(e.Field.Value), j.quote(e.Was),
				"after %s the page still shows %s; only a reload shows %s", write.did(), j.quote(e.Was), j.quote(e.Field.Value)).Literal = tag
			return true
		} else if listed && !write.Sent.shownIn(reload.Before) && !isBeingEdited(reload.Before, write.Sent) && !mayBeOnAnotherPage(reload) {
			j.reportStale(write, reload, j.causeOf(write), "a row with "+j.quote(e.Field.Value), "no such row",
				"after %s the list lacks %s; only a reload shows it", write.did(), j.quote(e.Field.Value)).Literal = tag
			return true
		}
	}
	return false
}

// isBeingEdited reports whether a row has what a form has sent in a field, in place of its text.
func isBeingEdited(v *facts.View, sent *Submission) bool {
	return sent.shownIn(sent.Step.settled().After) && slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return c.Row > 0 && sent.isHeldBy(c) })
}

// checkOldNameGoes looks for a renamed item that a page lists under both of its names, and a fresh page under the new one.
func (j *Judge) checkOldNameGoes(write, reload *Step, e Entry) bool {
	if !e.isFreeText() || !isWordy(e.Was) || j.timesSaved(e.Was) > 1 {
		return false
	}
	i := slices.IndexFunc(reload.Before.Lines, func(l facts.Line) bool {
		return l.Text == e.Was && l.Zone != facts.Message && !hasLine(reload.After, l.Text, l.Where) && hasLine(reload.Before, e.Field.Value, l.Where) && hasLine(reload.After, e.Field.Value, l.Where)
	})
	if i >= 0 {
		j.reportStale(write, reload, j.causeOf(write), "only "+j.quote(e.Field.Value), j.quote(e.Was)+" too", "after %s the page has %s beside its new name %s; only a reload takes that off", write.did(), j.quote(e.Was), j.quote(e.Field.Value)).Literal = e.Was
	}
	return i >= 0
}

// mayBeOnAnotherPage reports whether a list with pages was sorted or turned since it was loaded, which a reload forgets.
func mayBeOnAnotherPage(reload *Step) bool {
	for s := reload.prev; isPaged(reload.Before) && s != nil && s.Before.Document == reload.Before.Document; s = s.prev {
		if _, _, sorts := sortedColumn(s); sorts || s.turnsPage() {
			return true
		}
	}
	return false
}

// checkDeletedIsGone looks for a deleted row that only the fresh page lacks.
func (j *Judge) checkDeletedIsGone(write, reload *Step) {
	from, title := write.origin(), rowTitle(write)
	if from == nil || title == "" {
		return
	}
	list := from.Before.ListOf(*from.Control)
	stale, fresh := reload.Before.List(list.Key), reload.After.List(list.Key)
	vanished := having(write.settled().After.List(list.Key), title) < having(list, title) && write.After.URL == from.Before.URL
	marked := !slices.ContainsFunc(stale.Rows, func(row []string) bool { return signature(row) == signature(list.Rows[from.Control.Row-1]) })
	// In any words, so does a button that leaves its row just as it was, on a list that a fresh page has without that row alone.
	deletes := Deletes(*from.Control) || vocab.Delete.In(write.Control.Name) || from == write && from.Control.Field == nil && !from.Control.Wraps && !strings.HasPrefix(from.Control.Name, title) &&
		slices.Equal(states(from.Before, list.Key), states(reload.Before, list.Key)) && isWhole(reload.After, fresh) && slices.Equal(missing(stale, fresh), []string{title}) && len(fresh.Rows) == len(stale.Rows)-1 && !vocab.Seen.In(from.Control.Name)
	if having(stale, title) <= having(fresh, title) || marked || !vanished && (!deletes || mayBeOnAnotherPage(reload) || write.settled().After.Looks != from.Before.Looks && len(write.News) > 1) {
		return
	}
	when := "the list still has"
	if vanished {
		when = "and a visit to another view, the list again has"
	}
	j.reportStale(write, reload, j.causeOf(from), "no row "+j.quote(title), "the row is there",
		"after %s %s %s; only a reload takes it off", from.did(), when, j.quote(title))
}

// checkNesting looks for a write that has put the whole page into a part of itself.
func (j *Judge) checkNesting(write, reload *Step) {
	heading := reload.After.Heading()
	times := func(v *facts.View) int {
		return len(slices.DeleteFunc(slices.Clone(v.Lines), func(l facts.Line) bool { return l.Heading == 0 || l.Text != heading }))
	}
	if times(write.Before) == 1 && times(reload.Before) > 1 && times(reload.After) == 1 {
		j.reportStale(write, reload, "nested "+j.causeOf(write), "the page once", "the page within itself",
			"after %s the page has its heading %s twice, as if it had been put into itself; a reload shows it once", write.did(), j.quote(heading)).Literal = heading
	}
}

// checkPanelCloses looks for an item that stays open beside its list when its row has been deleted.
func (j *Judge) checkPanelCloses(s *Step) {
	from, title := s.origin(), rowTitle(s)
	if from == nil || !s.Wrote() || !Deletes(*from.Control) || !from.prev.acted().OpensBeside() || rowTitle(from.prev.acted()) != title {
		return
	}
	list := from.Before.ListOf(*from.Control)
	unmarked := !slices.ContainsFunc(s.News, func(l facts.Line) bool {
		return l.List == 0 && l.Zone != facts.Message && !isRenumbered(s.Before, l.Text)
	})
	if having(list, title) == 1 && having(s.After.List(list.Key), title) == 0 && headsPanel(s.After, title) && unmarked {
		f := j.reportStale(s, s, "panel "+j.causeOf(from), "no "+j.quote(title), "it is still open", "%s takes %s off the list, and it stays open beside that", from.did(), j.quote(title))
		f.From = from.prev.acted().Step
	}
}

// checkCounts looks for a number that two fresh loads agree to differ from, when a write has left it or counted it anew.
func (j *Judge) checkCounts(write, reload, again *Step) {
	before, stale, fresh, same := counts(seenBefore(write, reload)), counts(reload.Before), counts(reload.After), counts(again.After)
	for _, key := range slices.Sorted(maps.Keys(stale)) {
		l, now := stale[key], fresh[key]
		if bare := uncounted(l.Text); bare != l.Text && hasLine(reload.After, bare, l.Where) && hasLine(again.After, bare, l.Where) && !hasLine(reload.Before, bare, l.Where) {
			now.Text = bare // a count of none is left out
			same[key] = now
		}
		_, single := countIn(l.Text)
		miscounted := single && before[key].Text != "" && !isPaged(reload.After) && len(MainList(reload.Before).Rows) == len(MainList(reload.After).Rows) && !vocab.Ticked.In(l.Text) && !j.hasTickedIn(reload.Before)
		if now.Text == "" || now.Text == l.Text || same[key].Text != now.Text || before[key].Text != l.Text && !miscounted || isPaged(reload.After) && len(digits.FindAllString(l.Text, -1)) > 1 {
			continue
		}
		f := j.reportStale(write, reload, "count "+key, j.quote(now.Text), j.quote(l.Text),
			"after %s the page %s %s; a reload makes that %s", write.did(), map[bool]string{true: "still says", false: "says"}[before[key].Text == l.Text], j.quote(l.Text), j.quote(now.Text))
		f.Key, f.Literal = unnumbered(l.Text), now.Text
		return
	}
}

func hasLine(v *facts.View, text, where string) bool {
	return slices.ContainsFunc(v.Lines, func(l facts.Line) bool { return l.Text == text && l.Where == where })
}

// checkMove looks for a link or Back that has changed the address, and left the old view's content.
func (j *Judge) checkMove(move, reload, again *Step) {
	old, stale, fresh := move.Before, reload.Before, reload.After
	if onlyUnfolds(stale, fresh) {
		return
	}
	cause := "back"
	if move.Control != nil {
		cause = j.causeOf(move)
	}
	if kept, right := otherHeadings(stale, fresh); kept != "" && old.Shows(kept) && slices.Equal(headings(fresh), headings(again.After)) &&
		(!move.Changed() || move.Action.Do == labs.ActionBack && kept == stale.Heading() && kept == old.Heading()) {
		j.reportStale(move, reload, cause, j.quote(right), j.quote(kept),
			"%s changes the address to %s, and the page still shows %s; a reload shows %s", move.did(), PageOf(stale.URL), j.quote(kept), j.quote(right))
		return
	}
	list := MainList(stale)
	now := fresh.List(list.Key)
	unfolded := len(stale.Lists) > len(old.Lists) // a section has opened below the others
	if unfolded || len(list.Rows) == 0 || !sameRows(list, old.List(list.Key)) || !sameRows(now, again.After.List(list.Key)) || len(missing(list, now)) == 0 || stale.Heading() != fresh.Heading() {
		return
	}
	gone := missing(list, now)[0]
	j.reportStale(move, reload, cause, "no row "+j.quote(gone), "the rows of "+PageOf(old.URL),
		"%s leads to %s, which still lists %s from the view before; a reload shows other rows", move.did(), PageOf(stale.URL), j.quote(gone))
}

// onlyUnfolds reports whether a page differs from a fresh one by minor headings that it has more, as those of an open section.
func onlyUnfolds(stale, fresh *facts.View) bool {
	const minor = 4
	theirs := headings(fresh)
	more := slices.DeleteFunc(slices.Clone(stale.Lines), func(l facts.Line) bool { return !isOwnHeading(l) || slices.Contains(theirs, unnumbered(l.Text)) })
	return len(more) > 0 && len(headings(stale))-len(more) >= len(theirs) && !slices.ContainsFunc(more, func(l facts.Line) bool { return l.Heading < minor })
}

// Retitles reports whether the page has other headings after the step than before.
func (s *Step) Retitles() bool {
	return s.Before.Heading() != s.After.Heading() || !slices.Equal(headings(s.Before), headings(s.After))
}

func isOwnHeading(l facts.Line) bool {
	return l.Heading > 0 && l.List == 0 && l.Zone == "" && !l.Ticking
}

func headings(v *facts.View) (texts []string) {
	for _, l := range v.Lines {
		if isOwnHeading(l) {
			texts = append(texts, unnumbered(l.Text))
		}
	}
	return texts
}

// otherHeadings returns the first heading of a stale page that the fresh one lacks, and one that the fresh page has instead.
func otherHeadings(stale, fresh *facts.View) (kept, right string) {
	only := func(in, not *facts.View) string {
		theirs := headings(not)
		i := slices.IndexFunc(in.Lines, func(l facts.Line) bool {
			return isOwnHeading(l) && !slices.Contains(theirs, unnumbered(l.Text))
		})
		if i < 0 {
			return ""
		}
		return in.Lines[i].Text
	}
	if right = cmp.Or(only(fresh, stale), fresh.Heading()); right == "" {
		return "", ""
	}
	return only(stale, fresh), right
}

// Differs reports whether a reload changed what a second reload could tell from noise.
func (s *Step) Differs() bool {
	before, after := counts(s.Before), counts(s.After)
	sorted := func(v *facts.View) []string { return slices.Sorted(slices.Values(states(v, MainList(s.After).Key))) }
	refilled := slices.ContainsFunc(s.Before.Controls, func(c facts.Control) bool {
		write := s.prev.acted()
		return write != nil && write.Control != nil && c.Field != nil && c.Form > 0 && c.Form == write.Control.Form && (write.Sent == nil || write.Sent.Outcome == Unanswered) && fieldIn(s.After, c) != c.Field.Value
	})
	return refilled || s.Retitles() || len(missing(MainList(s.Before), MainList(s.After))) > 0 || !slices.Equal(sorted(s.Before), sorted(s.After)) ||
		!maps.EqualFunc(before, after, func(a, b facts.Line) bool { return a.Text == b.Text })
}
