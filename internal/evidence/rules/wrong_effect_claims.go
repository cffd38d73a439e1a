package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// checkRefusalHolds looks for a form that was answered with an error, and whose item is in a list all the same.
func (j *Judge) checkRefusalHolds(s *Step) {
	const recent = 4
	for _, sent := range j.sent[max(0, len(j.sent)-recent):] {
		q := sent.Step.Write()
		if sent.Outcome != Refused || q == nil || q.Status >= 500 || q.Status == 0 || len(sent.Tags()) == 0 || !s.Loaded() || s.Write() != nil ||
			vocab.Praise.In(sent.Said) && !q.Failed() || !slices.ContainsFunc(sent.Step.News, func(l facts.Line) bool { return l.Bad }) {
			continue
		}
		tag := sent.Tags()[0]
		others := slices.ContainsFunc(j.sent, func(o *Submission) bool { return o.Outcome != Refused && slices.Contains(o.Tags(), tag) })
		list := MainList(s.After)
		if !others && having(list, oneLine(sent.text(tag))) > 0 && listsItemsOf(sent, list) {
			f := j.reportEffect(s, sent.first, sent.Step, "nothing saved", "a row "+j.quote(sent.text(tag)), "%s is answered with %s, and saves %s all the same", sent.Step.did(), j.quote(sent.Said), j.quote(sent.text(tag)))
			f.Literal, f.Requests = tag, writesOf(sent.Step)
		}
	}
}

// listsItemsOf reports whether a list is the one at which a form was opened. Another may be a log of failures.
func listsItemsOf(sent *Submission, list facts.List) bool {
	opener := sent.first.Parent
	return len(sent.first.Before.List(list.Key).Rows) > 0 || opener != nil && len(opener.Before.List(list.Key).Rows) > 0
}

// checkQuestionNamesRow looks for a question that a row's Delete puts about another row.
func (j *Judge) checkQuestionNamesRow(s *Step) {
	if s.Control == nil || s.Control.Row == 0 || !Deletes(*s.Control) || s.Write() != nil || s.Answered != nil {
		return
	}
	var question string
	if s.Opened != nil {
		question = s.Opened.Message
	}
	for _, l := range s.After.Lines {
		if l.Zone == facts.Panel && s.Before.Dialog == "" {
			question += " " + l.Text
		}
	}
	list, own := s.Before.ListOf(*s.Control), s.Before.RowOf(*s.Control)
	if slices.ContainsFunc(own, func(cell string) bool { return canName(cell) && strings.Contains(question, head(cell)) }) {
		return
	}
	for i := range list.Rows {
		if other := Title(list, i); len(other) > 4 && having(list, other) == 1 && indexWord(question, other, true) >= 0 && rowTitle(s) != "" && !vocab.Delete.In(other) && !vocab.Cancel.In(other) {
			j.reportEffect(s, s, s, j.quote(rowTitle(s)), j.quote(other), "%s in the row %s asks about %s", s.did(), j.quote(rowTitle(s)), j.quote(other)).Literal = other
			return
		}
	}
}

// checkAmountArrives looks for a number that a row's form adds to a column of that name in another list, where only one arrives.
func (j *Judge) checkAmountArrives(s *Step) {
	sent := s.Sent
	if sent == nil || sent.Outcome != Accepted || sent.row == "" || !s.Wrote() || len(sent.Entries) > 2 {
		return
	}
	i := slices.IndexFunc(sent.Entries, func(e Entry) bool { return e.Edited && e.Is("number") && e.Row > 0 })
	for _, l := range s.After.Lists {
		amount := func(l facts.List) (float64, bool) {
			at, once := rowWith(l, sent.row)
			if at < 0 {
				return 0, true
			}
			cell, _ := cellFor(l, l.Rows[at], sent.Entries[i].Control)
			n, _, ok := numberIn(cell)
			return n, ok && once
		}
		if i < 0 || mentioning(l, sent.row) != 1 || l.Key == s.Before.ListOf(sent.Entries[i].Control).Key {
			continue
		}
		seen := s.prev
		for seen != nil && len(seen.After.List(l.Key).Rows) == 0 && !seen.Wrote() {
			seen = seen.prev
		}
		if seen == nil || len(seen.After.List(l.Key).Rows) == 0 {
			continue
		}
		e := sent.Entries[i]
		n, _, _ := numberIn(e.Field.Value)
		was, knew := amount(seen.After.List(l.Key))
		if now, ok := amount(l); ok && knew && n > 1 && now == was+1 && now != n && answerOf(s) == "" {
			want := j.shown(e.Control, e.Field.Value)
			j.reportEffect(s, seen, s, want+" more", "1 more", "%s is sent as %s for %s, and that column goes up by 1", label(e.Control), want, j.quote(sent.row))
		}
	}
}

// checkToggleReturns looks for a switch in a row that is pressed twice, is then as it was, and has left a number of the row changed.
func (j *Judge) checkToggleReturns(s *Step) {
	first := s.prev.acted()
	if s.Control.Row == 0 || s.Control.Field != nil || !s.Wrote() || first == nil || first.Control == nil || !first.Wrote() || first.Control.Place != s.Control.Place || rowTitle(first) != rowTitle(s) || s.Sent != nil {
		return
	}
	was := first.Before.ListOf(*first.Control)
	now, row := s.After.List(was.Key), first.Control.Row-1
	marks := func(v *facts.View) string { return fmt.Sprint(marksOf(v, was, row)) }
	if rowTitle(s) == "" || Title(now, row) != rowTitle(s) || len(now.Rows[row]) != len(was.Rows[row]) || marks(first.Before) != marks(s.After) || marks(first.Before) == marks(s.Before) {
		return
	}
	for i, cell := range was.Rows[row] {
		before, counted := countIn(cell)
		if after, ok := countIn(now.Rows[row][i]); ok && counted && after < before && timeless(cell) == cell {
			j.reportEffect(s, first, first, j.quote(cell), j.quote(now.Rows[row][i]), "%s in the row %s is pressed and taken back, and turns %s into %s", first.did(), j.quote(rowTitle(s)), j.quote(cell), j.quote(now.Rows[row][i]))
		}
	}
}

// checkSpan looks for a form that takes an end before its start, after which the page counts the days between them as negative.
func (j *Judge) checkSpan(s *Step) {
	if s.Sent == nil || s.Sent.Outcome != Accepted {
		return
	}
	dates := slices.DeleteFunc(slices.Clone(s.Sent.Entries), func(e Entry) bool { return !e.Is("date") || len(datesIn(e.Field.Value, false)) != 1 })
	if len(dates) != 2 {
		return
	}
	days := int(datesIn(dates[1].Field.Value, false)[0].Sub(datesIn(dates[0].Field.Value, false)[0]).Hours() / 24)
	for _, l := range s.News {
		if words := strings.Fields(strings.ReplaceAll(l.Text, "−", "-")); days < -2 && l.Zone != facts.Message && (slices.Contains(words, strconv.Itoa(days)) || slices.Contains(words, strconv.Itoa(days+1))) {
			j.reportEffect(s, s.Sent.first, s, "a refusal", j.quote(l.Text), "%s takes %s before %s, and the page then shows %s", s.did(), label(dates[1].Control), label(dates[0].Control), j.quote(l.Text)).Literal = l.Text
			return
		}
	}
}

// Feeds returns the key of another list in which a row's button has added or changed the row of its own item, or "".
func (s *Step) Feeds() string {
	if s == nil || s.Control == nil || s.Control.Row == 0 || s.Control.Field != nil || !s.Kept() || rowTitle(s) == "" {
		return ""
	}
	for _, l := range s.After.Lists {
		if l.Key != s.Before.ListOf(*s.Control).Key && touches(s, l.Key, rowTitle(s)) {
			return l.Key
		}
	}
	return ""
}

// touches reports whether a step has added or changed a row of that title in a list.
func touches(s *Step, list, title string) bool {
	rows := func(v *facts.View) (all []string) {
		for i, state := range states(v, list) {
			if slices.Contains(v.List(list).Rows[i], title) {
				all = append(all, state)
			}
		}
		return all
	}
	before, after := rows(s.Before), rows(s.After)
	return len(after) >= len(before) && !slices.Equal(before, after)
}

// checkFeedsOwnRow looks for such a button that, in the next row, sends the item of the row before once more.
func (j *Judge) checkFeedsOwnRow(s *Step) {
	last := s.prev.acted()
	list := last.Feeds()
	if list == "" || s.Control.Row == 0 || j.causeOf(last) != j.causeOf(s) || !s.Kept() {
		return
	}
	if was, title := rowTitle(last), rowTitle(s); title != "" && was != title && touches(s, list, was) && !touches(s, list, title) && s.Feeds() == "" {
		j.reportEffect(s, last, s, j.quote(title), j.quote(was), "%s in the row %s acts on %s, for which it was used before", s.did(), j.quote(title), j.quote(was))
	}
}
