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

// wrongEffect asks whether an action changed its own item, once, and no other.
func wrongEffect(j *Judge, s *Step) {
	if s.After.Foreign || s.Obstacle != "" {
		return
	}
	if j.checkQuestionNamesRow(s); s.Opened != nil {
		return
	}
	j.checkRefusalHolds(s)
	j.checkCancelled(s)
	j.checkMadeOnce(s)
	j.checkEditAdds(s)
	j.checkEditKeepsRest(s)
	j.checkOwnRowLater(s)
	j.checkEditSpares(s)
	j.checkOthersHold(s)
	j.checkItemPages(s)
	j.checkAddsAnother(s)
	j.checkCopyLeavesOriginal(s)
	j.checkRenameKeepsRows(s)
	if s.Control != nil {
		j.checkDeclined(s)
		j.checkOwnRow(s)
	}
	if j.checkDeletionSpares(s); s.Control == nil {
		return
	}
	j.checkCancelAddsNothing(s)
	j.checkEnterSaves(s)
	j.checkSelection(s)
	j.checkToggleReturns(s)
	j.checkFeedsOwnRow(s)
	j.checkAmountArrives(s)
	j.checkSpan(s)
	j.checkTickStays(s)
	j.checkTicksAll(s)
	j.checkOverwrites(s)
	j.checkCancelKeepsRow(s)
	j.checkOpensOwnRow(s)
	j.checkDirection(s)
	j.checkBoxesCoexist(s)
	j.checkCountedOnce(s)
	j.checkStep(s)
}

func (j *Judge) reportEffect(s, from *Step, c *Step, expected, got, format string, args ...any) *Finding {
	f := j.report(labs.SignalWrongEffect, j.causeOf(c), s, c.Before, format, args...)
	f.Requests = writesOf(s)
	return j.compares(j.about(f, c.Before, c.Control), from, expected, got)
}

// checkCancelled looks for what was typed into a form that was then given up.
func (j *Judge) checkCancelled(s *Step) {
	if len(j.sent) == 0 {
		return
	}
	sent := j.sent[len(j.sent)-1]
	if sent.Outcome != Cancelled || sent.shownIn(sent.Step.Before) && sent.remainsIn(s.After) || vocab.Deferral.In(sent.Said) || len(j.sent) > 1 && j.sent[len(j.sent)-2].first == sent.first {
		return
	}
	j.checkForgotten(sent, s)
	for _, l := range s.After.Lines {
		for _, tag := range sent.Tags() {
			if l.Zone == facts.Message || l.Zone == facts.Panel || !strings.Contains(l.Text, tag) || vocab.Deferral.In(l.Text+" "+itemText(sent, s.After)) && !sent.Step.Wrote() {
				continue
			}
			if sent.remainsIn(sent.Step.After) && sent.Step.After.Dialog != "" { // it asks whether to discard
				return
			}
			j.reportEffect(s, sent.first, sent.Step, "no change", j.quote(l.Text),
				"%s was typed and %s pressed, and the page shows it as if it had been saved", j.quote(sent.text(tag)), sent.wayOut()).Literal = tag
			return
		}
	}
}

// wayOut words what has given a form up.
func (s *Submission) wayOut() string {
	if s.Step.Presses("Escape") {
		return "Escape"
	}
	return s.Step.did()
}

// checkDeclined looks for an effect of an action whose question was answered with no.
func (j *Judge) checkDeclined(s *Step) {
	asker := s
	switch {
	case s.Action.Do == labs.ActionDismissDialog && s.Answered != nil && s.Answered.Kind != "alert" && s.Answered.Kind != "beforeunload":
	case s.Declines():
		asker = s.prev.acted()
	default:
		return
	}
	j.declined = asker
	var gone []string
	for _, l := range asker.Before.Lists {
		gone = append(gone, missing(l, s.After.List(l.Key))...)
	}
	switch {
	case len(gone) > 0 && (s.Wrote() && slices.Equal(gone, []string{rowTitle(asker)}) || !s.After.Pending() && (s.Wrote() || slices.Contains(gone, rowTitle(asker)))) && sameQuery(asker.Before, s.After):
		j.reportEffect(s, asker, asker, "no change", j.quote(gone[0])+" is gone", "%s asks first, and although the answer is Cancel, %s goes from the list", asker.did(), j.quote(gone[0]))
	case s.Wrote() && s.Answered != nil && (vocab.Delete.In(asker.Control.Name) || s.Answered.Kind == "prompt" && !slices.EqualFunc(s.Before.Lists, s.After.Lists, sameRows)):
		j.reportEffect(s, asker, asker, "no request", s.Write().String(), "%s asks first, and although the answer is Cancel, it sends %s", asker.did(), s.Write().String())
	}
}

// Declines reports whether a step has said no to the question of a Delete, be that in a dialog, in its row or on a page of its own.
func (s *Step) Declines() bool {
	asker := s.prev.acted()
	if !IsCancel(s.Control.Name) || asker == nil || asker.Control == nil || !vocab.Delete.In(asker.Control.Name) && !Deletes(*asker.Control) || !asker.Brought(*s.Control) {
		return false
	}
	return !slices.ContainsFunc(asker.Before.Lists, func(l facts.List) bool { return len(asker.After.List(l.Key).Rows) == len(l.Rows)-1 && len(l.Rows) > 1 }) &&
		slices.ContainsFunc(s.Before.Controls, func(c facts.Control) bool {
			return asker.Brought(c) && c.Zone == s.Control.Zone && !IsCancel(c.Name) && !vocab.Resting.Is(c.Name)
		})
}

// checkForgotten looks for an editor that opens again with what was typed before Cancel.
func (j *Judge) checkForgotten(sent *Submission, s *Step) {
	drafts := slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool { return l.List == 0 && vocab.Deferral.In(l.Text) })
	if !isEditor(sent) || drafts || sent.Step.Control.Field != nil || vocab.Close.Is(sent.Step.Control.Name) || sent.shownIn(s.After) || sent.Step.Wrote() {
		return
	}
	for _, field := range openedFields(s) {
		if tags := sent.Tags(); len(tags) > 0 && strings.Contains(field.Field.Value, tags[0]) && isSamePlace(sent, s, field) {
			j.reportEffect(s, sent.first, sent.Step, "the saved value", j.quote(field.Field.Value),
				"%s was typed and %s pressed, and the form opens again with it in %s", j.quote(sent.text(tags[0])), sent.Step.did(), label(field)).Target = labs.Field(field.Name)
		}
	}
}

// checkMadeOnce looks for an item that one press, or one double click, has made twice.
func (j *Judge) checkMadeOnce(s *Step) {
	sent := j.lastSaved()
	if sent == nil || len(sent.Tags()) == 0 || sent.auto {
		return
	}
	sentOnce := len(writesOf(sent.Step)) < 2 && sent.Step.Action.Do != labs.ActionDoubleClick
	tag := sent.Tags()[0]
	if slices.ContainsFunc(j.sent, func(o *Submission) bool { return o != sent && o.Outcome == Accepted && slices.Contains(o.Tags(), tag) }) {
		return
	}
	for _, l := range append(slices.Clip(s.After.Lists), looseRows(s.After, tag)) {
		alike := slices.DeleteFunc(slices.Clone(l.Rows), func(row []string) bool { return !strings.Contains(strings.Join(row, " "), tag) })
		if len(alike) < 2 || mentioning(sent.Step.Before.List(l.Key), tag) > 0 || unnumbered(signature(alike[0])) != unnumbered(signature(alike[1])) {
			continue
		}
		if sentOnce && !isStoredTwice(sent, s.After, l, alike) {
			continue
		}
		how := "one press of"
		if sent.Step.Action.Do == labs.ActionDoubleClick {
			how = "a double click on"
		}
		j.reportEffect(s, sent.first, sent.Step, "1 row", rowsWord(len(alike)), "%s %s "+map[bool]string{false: "makes %s twice", true: "puts %s into two rows"}[isEditor(sent)], how, sent.Step.did(), j.quote(sent.text(tag))).Literal = tag
		return
	}
}

// isStoredTwice reports whether a fresh list has just two rows more than before a form for something new, which differ at most in a leading id, and nothing in the form asks for two.
func isStoredTwice(sent *Submission, v *facts.View, l facts.List, alike [][]string) bool {
	look := lookBefore(sent.Step, v, l.Key)
	if look == nil || len(alike) != 2 || l.Split || isEditor(sent) || v.Document == sent.Step.Before.Document || len(l.Rows) != len(look.Before.List(l.Key).Rows)+2 ||
		slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.Field.Value == "2" || e.Is("multiple", "checkbox") && e.Field.Value != "" }) {
		return false
	}
	id := map[bool]int{true: 1}[isFigure(alike[0][0])]
	return signature(alike[0][id:]) == signature(alike[1][id:])
}

// checkOverwrites looks for a form for something new that saves over the item whose editor was last open.
func (j *Judge) checkOverwrites(s *Step) {
	sent := s.Sent
	if sent == nil || sent.Outcome != Accepted || !s.Wrote() || sent.row != "" || isEditor(sent) || len(sent.Tags()) == 0 {
		return
	}
	opener := sent.first.Parent
	var edit *Step
	for at := sent.first.prev; at != nil && edit == nil && at.After.Document == s.Before.Document && s.Step-at.Step < 12; at = at.prev {
		if at.Control != nil && at.Control.Row > 0 && at.Control.Field == nil && len(openedFields(at)) > 0 {
			edit = at
		}
	}
	if opener == nil || !vocab.Create.Begins(opener.Control.Name) || edit == nil {
		return
	}
	list, title := edit.Before.ListOf(*edit.Control), rowTitle(edit)
	was, now := opener.Before.List(list.Key), s.After.List(list.Key)
	replaced := isWhole(s.After, now) && len(now.Rows) == len(was.Rows) && slices.Equal(missing(was, now), []string{title}) && sent.shownIn(s.After)
	sameAs := func(editor bool) bool {
		return slices.ContainsFunc(j.sent, func(o *Submission) bool {
			return o != sent && o.Step.Wrote() && o.isFormOf(sent) && isEditor(o) == editor && (requestKey(o.Step.Write()) == requestKey(s.Write())) == editor
		})
	}
	if replaced || sameAs(true) && sameAs(false) && strings.Contains(requestKey(s.Write()), ":id") {
		j.reportEffect(s, edit, opener, "a new row", j.quote(title)+" overwritten", "after the editor of %s was open, the form of %s saves over that item: it sends %s", j.quote(title), opener.did(), s.Write().String())
	}
}

// checkDirection looks for two controls of one name that move the same count in opposite directions.
func (j *Judge) checkDirection(s *Step) {
	moves := countMoves(s)
	if len(moves) == 0 || !flips(s) {
		return
	}
	for _, o := range j.steps {
		if o == s || o.Control == nil || o.Control.Name != s.Control.Name || o.Control.Place == s.Control.Place {
			continue
		}
		theirs := countMoves(o)
		for _, key := range slices.Sorted(maps.Keys(moves)) {
			if moves[key]*theirs[key] != -1 {
				continue
			}
			odd, usual := s, o // a list's rows are the yardstick
			if s.Control.Row > 0 {
				odd, usual = o, s
			}
			verbs := map[int]string{1: "raises", -1: "lowers"}
			line := j.quote(counts(odd.Before)[key].Text)
			f := j.report(labs.SignalWrongEffect, "direction "+odd.Control.Place, s, odd.Before, // a switch has two names, and one fault
				"%s %s the count in %s here, and %s it on %s: one of them does the opposite of its name", odd.did(), verbs[countMoves(odd)[key]], line, verbs[countMoves(usual)[key]], PageOf(usual.Before.URL))
			j.compares(j.about(f, odd.Before, odd.Control), cmp.Or(o.Parent, o), "it "+verbs[countMoves(usual)[key]]+" the count", "it "+verbs[countMoves(odd)[key]]+" it")
			f.Inferred, f.Requests = false, writesOf(s) // it rests on two writes already
			return
		}
	}
}

// flips reports whether a control says in words what it will do, and not only which state it switches.
func flips(s *Step) bool {
	return len(strings.Fields(s.Control.Name)) > 1 && !s.Control.Chosen && s.Control.Field == nil
}

// countMoves has the counts that a write has moved by one, with their direction.
func countMoves(s *Step) map[string]int {
	if !s.Wrote() || s.Sent != nil || s.Control == nil {
		return nil
	}
	moves, after := map[string]int{}, counts(s.After)
	for key, l := range counts(s.Before) {
		was, ok := countIn(l.Text)
		if now, still := countIn(after[key].Text); ok && still && (now-was == 1 || was-now == 1) && l.Zone == facts.Site {
			moves[key] = now - was
		}
	}
	return moves
}
