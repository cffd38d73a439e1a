package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
)

// lookBefore returns the recent step that left the first page of a list as a view asks for it, before a step and with no write between.
func lookBefore(s *Step, v *facts.View, list string) *Step {
	const recent = 24
	for at := s; at != nil && s.Step-at.Step < recent && (at == s || at.Write() == nil); at = at.prev {
		if len(at.Before.List(list).Rows) > 0 && at.Before.Dialog == "" && sameQuery(at.Before, v) && !isLaterPage(at.Before) && !isLaterPage(v) {
			return at
		}
	}
	return nil
}

// isLaterPage reports whether a list offers a way back.
func isLaterPage(v *facts.View) bool {
	return presentPage(v) > 1 || slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return c.Usable() && IsPrevious(c) })
}

// checkDeletionSpares looks for rows that the app came with, and that go with an item which cannot own them: the
// participant made it and nothing refers to it, or it stood in their midst and all are gone.
func (j *Judge) checkDeletionSpares(s *Step) {
	write := s.beforeReload()
	if !s.Loaded() || write == nil || !write.Wrote() || write.origin() == nil || s.After.Status >= 400 || s.After.Pending() || s.After.Spinners > 0 || j.hasInferredSince(write) {
		return
	}
	from, title := write.origin(), rowTitle(write)
	key := from.Before.ListOf(*from.Control).Key
	look := lookBefore(write, s.After, key)
	if look == nil || !deletesItself(deletingPress(write), title) || hasSelection(from) {
		return
	}
	was, now := look.Before.List(key), s.After.List(key)
	emptied := len(was.Rows) > 3 && len(now.Rows) == 0 && rowTitled(was, title) > 0 && len(MainList(s.After).Rows) < 2
	if !emptied && !j.standsAlone(title) {
		return
	}
	gone := slices.DeleteFunc(missing(was, now), func(other string) bool { return other == title || j.IsOwn(other) && !emptied || s.After.Shows(other) })
	// New rows at the top push others to the next page.
	if len(gone) == 0 || s.After.Shows(title) || isPaged(s.After) && slices.Contains(missing(now, was), Title(now, 0)) && len(gone) < len(was.Rows)-1 && !slices.Contains(gone, Title(was, 0)) {
		return
	}
	f := j.reportEffect(s, look, from, j.quote(title)+" removed", j.quote(gone[0])+" removed", "deleting %s also takes %s off the list", j.quote(title), j.someOf(gone))
	f.Requests = writesOf(write)
	f.unless = func() bool { // it may be a list that changes by itself
		for later := s.next; later != nil; later = later.next {
			if having(later.After.List(key), gone[0]) > 0 {
				return true
			}
		}
		return false
	}
	f.usesUp()
}

// standsAlone reports whether the participant has made an item, under that name or an earlier one, and chosen it in no form.
func (j *Judge) standsAlone(title string) bool {
	for _, sent := range slices.Backward(j.sent) {
		switch {
		case sent.Outcome != Accepted:
		case len(sent.Tags()) > 0 && sent.firstText().Field.Value == title && !isEditor(sent):
			return true
		case len(sent.Tags()) > 0 && sent.firstText().Field.Value == title:
			title = sent.firstText().Was
		case !isQuery(sent) && slices.ContainsFunc(sent.Entries, func(e Entry) bool { return !e.isFreeText() && strings.Contains(e.Field.Value, head(title)) }):
			return false
		}
	}
	return false
}

// checkEditSpares looks for an edit whose value has gone into all rows, which had various others when their list was last in view.
func (j *Judge) checkEditSpares(s *Step) {
	const recent = 32
	now := MainList(s.After)
	if !s.Loaded() || len(now.Rows) == 0 {
		return
	}
	var edits []*Submission
	for at := s; at != nil && s.Step-at.Step < recent; at = at.prev {
		if at.Write() != nil && (at.Sent == nil || at.Sent.auto) {
			return
		} else if at.Wrote() && isEditor(at.Sent) {
			edits = append(edits, at.Sent)
		}
		was := at.Before.List(now.Key)
		if len(was.Rows) > 0 && at.Before.Dialog == "" && slices.ContainsFunc(edits, func(sent *Submission) bool {
			return at.Step <= sent.first.Step && j.checkOverwritten(sent, at, s, was, now)
		}) {
			return
		}
	}
}

func (j *Judge) checkOverwritten(sent *Submission, look, s *Step, was, now facts.List) bool {
	for _, e := range sent.Entries {
		if others := overwritten(was, now, e); len(others) > 0 && e.Edited && !hasSelection(look) {
			f := j.reportEffect(s, look, sent.Step, "1 row changed", "every row changed", "saving %s as %s for one item puts that into other rows too: %s",
				label(e.Control), j.shown(e.Control, e.Field.Value), j.someOf(others))
			f.Requests = writesOf(sent.Step)
			f.unless = func() bool { // a setting is no item's, and what only an editor has may say "for all"
				return !j.opts.Confirms && slices.ContainsFunc(sent.Entries, func(o Entry) bool { return o.Edited && !j.isInMaker(o.Control) })
			}
			f.usesUp()
			return true
		}
	}
	return false
}

// overwritten returns the titles of the rows, if they are several, in which one column has gone from other values than an entry's old one to its new one.
func overwritten(was, now facts.List, e Entry) []string {
	const fewest = 3
	has := func(cell, value string) bool { return letters(value) != "" && indexWord(cell, value, true) >= 0 }
	for column := range was.Rows[0] {
		cells := columnOf(now, column)
		if len(cells) < len(now.Rows) || slices.Min(cells) != slices.Max(cells) || !has(cells[0], e.Field.Value) {
			continue
		}
		var titles, old []string
		for i, row := range was.Rows {
			stays := having(now, Title(was, i)) > 0 || len(now.Rows) >= len(was.Rows) && slices.Index(row, Title(was, i)) == column
			if stays && column < len(row) && !has(row[column], e.Was) && !has(row[column], e.Field.Value) {
				titles, old = append(titles, Title(was, i)), append(old, row[column])
			}
		}
		if len(titles) >= fewest && slices.Min(old) != slices.Max(old) {
			return titles
		}
	}
	return nil
}
