package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// states are a list's rows with the states of their controls.
func states(v *facts.View, key string) []string {
	i := slices.IndexFunc(v.Lists, func(l facts.List) bool { return l.Key == key })
	if i < 0 {
		return nil
	}
	var rows []string
	for _, row := range v.Lists[i].Rows {
		rows = append(rows, signature(row))
	}
	for _, c := range v.Controls {
		if c.List == i+1 && c.Row > 0 && c.Field != nil {
			rows[c.Row-1] += "\t" + c.Field.Value
		} else if c.List == i+1 && c.Row > 0 && c.Role == "button" && !c.OnHover && !vocab.Delete.In(c.Name) && !Deletes(c) && !vocab.Edit.In(c.Name) {
			rows[c.Row-1] += "\t" + c.Name
		}
	}
	return rows
}

// checkOwnRow looks for an action on one row that has changed another.
func (j *Judge) checkOwnRow(s *Step) {
	change, ok := rowChangeOf(s, s.After)
	if !ok {
		return
	}
	from, title := change.from, j.quote(change.title)
	switch lost := len(change.before) - len(change.after); {
	case len(change.others) == 1 && s.Sent != nil && slices.ContainsFunc(s.Sent.Entries, func(e Entry) bool {
		return e.Edited && e.Is("select") && strings.Contains(e.Field.Value, Title(change.list, change.others[0]))
	}): // the form has chosen that row
	case !s.Kept() && change.isToolbar():
	case change.untouched && len(change.others) == 1 && lost >= 0 && Title(change.list, change.others[0]) != change.title:
		other := j.quote(Title(change.list, change.others[0]))
		what := map[bool]string{true: "removes", false: "changes"}[lost > 0 || Deletes(*from.Control) && having(s.After.List(change.list.Key), Title(change.list, change.others[0])) == 0]
		j.reportEffect(s, from, from, title, other, "%s in the row %s %s %s, and leaves its own row as it was", from.did(), title, what, other)
	case lost >= 2 && change.tookNamesake():
		j.reportEffect(s, from, from, "1 row removed", rowsWord(lost)+" removed", "%s in the row %s also removes another row of that name", from.did(), title)
	case lost == 2 && len(change.others) == 1 && j.wasSpared(from, Title(change.list, change.others[0])):
		j.reportEffect(s, j.declined, from, "1 row removed", "2 rows removed", "%s in the row %s also removes %s, whose question was answered with no", from.did(), title, j.quote(Title(change.list, change.others[0])))
	case lost >= 2 && !change.untouched && Deletes(*from.Control) && j.strangerAmong(change) != "" && !hasSelection(from):
		j.reportEffect(s, from, from, "1 row removed", rowsWord(lost)+" removed", "%s in the row %s also removes %s", from.did(), title, j.quote(j.strangerAmong(change)))
	case change.untouched && lost == -1 && addsCopy(s, change):
		j.reportEffect(s, from, from, "the row changed", "a second row", "saving an edit of %s adds a second row, and leaves the first as it was", title)
	case lost == 0 && s.Sent != nil && s.Sent.auto:
		j.checkRestOfRow(s, from, change.list, s.After.List(change.list.Key))
	case change.untouched && len(change.others) == 0 && s.Wrote() && (Deletes(*from.Control) || s.Sent != nil && isEditor(s.Sent)):
		j.checkHiddenVictim(s, from, change.title)
	}
}

// checkOwnRowLater is for an edit that has led to another page. Its list shows later whether the new words went to another row.
func (j *Judge) checkOwnRowLater(s *Step) {
	sent := j.lastSaved()
	if sent == nil || sent.Step == s || sent.row == "" || sent.Step.origin() == nil || !sent.Step.Wrote() || !isEditor(sent) || len(sent.Tags()) == 0 || s.Before.URL == s.After.URL || sameQuery(sent.Step.origin().Before, sent.Step.After) {
		return
	}
	change, ok := rowChangeOf(sent.Step, s.After)
	if !ok || !change.untouched || len(change.others) != 1 || len(change.after) != len(change.before) {
		return
	}
	at, once := rowWith(s.After.List(change.list.Key), sent.Tags()[0])
	if other := Title(change.list, change.others[0]); once && at == change.others[0] && other != change.title && mentioning(change.list, sent.Tags()[0]) == 0 {
		f := j.reportEffect(s, change.from, change.from, j.quote(change.title), j.quote(other), "an edit of %s changes %s, and leaves its own row as it was", j.quote(change.title), j.quote(other))
		f.Requests = writesOf(sent.Step)
	}
}

// strangerAmong returns another row that has changed, and that the same form made without a word of the row that was used.
func (j *Judge) strangerAmong(c rowChange) string {
	own := j.makerOf(c.title)
	for _, i := range c.others {
		title := Title(c.list, i)
		if other := j.makerOf(title); own != nil && other != nil && other != own && other.isFormOf(own) && other.row == "" && other.first.Before.URL == own.first.Before.URL &&
			!slices.ContainsFunc(other.Entries, func(e Entry) bool { return strings.Contains(e.Field.Value, head(c.title)) }) {
			return title
		}
	}
	return ""
}

// wasSpared reports whether the same control was used just before in the row with that title, and its question declined.
func (j *Judge) wasSpared(from *Step, title string) bool {
	return j.declined != nil && from.Step-j.declined.Step < 5 && j.causeOf(j.declined) == j.causeOf(from) && rowTitle(j.declined) == title
}

// rowChange is a list before and after an action on one of its rows.
type rowChange struct {
	from          *Step
	list          facts.List
	own           int
	title         string
	before, after []string
	// untouched is set if the row is as it was, and others has the other rows that are not.
	untouched bool
	others    []int
}

// rowChangeOf gives the change that a step has made, as a view shows it.
func rowChangeOf(s *Step, after *facts.View) (c rowChange, ok bool) {
	from := s.origin()
	if from == nil || !sameQuery(from.Before, after) || after.Dialog != from.Before.Dialog || (from.Control.Href != "" || from.Control.Opens) && !s.Wrote() {
		return c, false
	}
	if from == s && s.Control.Href != "" && slices.Contains(s.Before.RowOf(*s.Control), s.Control.Name) && !isAction(s.Before, *s.Control) { // it opens its item, by POST
		return c, false
	}
	if from != s && from.Loaded() && (vocab.Create.Begins(s.Control.Name) || s.Sent != nil && len(s.Sent.Tags()) > 0 && !isEditor(s.Sent)) { // its page has a form for something new too
		return c, false
	}
	for at := s.prev; from != s && at != from; at = at.prev {
		if at.Control != nil && (at.Control.Place == from.Control.Place || at.Control.Row > 0 && at.Control.Form == 0) && rowTitle(at) != rowTitle(from) {
			return c, false // another row has been used since
		}
	}
	c.from, c.list, c.own = from, from.Before.ListOf(*from.Control), from.Control.Row-1
	c.title, c.before, c.after = Title(c.list, c.own), states(from.Before, c.list.Key), states(after, c.list.Key)
	c.untouched = count(c.after, c.before[c.own]) == count(c.before, c.before[c.own])
	for i, state := range c.before {
		if state != c.before[c.own] && count(c.after, state) < count(c.before, state) {
			c.others = append(c.others, i)
		}
	}
	const longest = 40 // beyond that, a view leaves out the controls of some rows
	return c, c.title != "" && len(c.before) <= longest && (len(c.after) > 0 || len(c.before) == 1) && (s.Sent == nil || s.Sent.Outcome == Accepted)
}

// isToolbar reports whether the row only stands before an item, in a box like that item's, and shares no control with it.
func (c rowChange) isToolbar() bool {
	own := c.from.Control
	return c.own == 0 && len(c.list.Rows) > 1 && len(c.list.Rows[0]) != len(c.list.Rows[1]) && len(c.list.Columns) == 0 &&
		!slices.ContainsFunc(c.from.Before.Controls, func(o facts.Control) bool { return o.List == own.List && o.Row > 1 && o.Place == own.Place })
}

func (c rowChange) tookNamesake() bool {
	own := c.before[c.own]
	return count(c.before, own) > 1 && count(c.after, own) == 0 || !c.untouched && len(c.others) > 0 && sharesName(c.list, c.own, c.others[0])
}

// addsCopy reports whether a row's editor has put what it saved into a new row.
func addsCopy(s *Step, c rowChange) bool {
	return s.Sent != nil && isEditor(s.Sent) && vocab.Edit.In(c.from.Control.Name) && !vocab.Deferral.In(s.Sent.Said) &&
		len(s.Sent.Tags()) > 0 && mentioning(s.After.List(c.list.Key), s.Sent.Tags()[0]) == 1
}

// checkRestOfRow looks for a field in a row that has wiped another of the row's values.
func (j *Judge) checkRestOfRow(s, from *Step, before, after facts.List) {
	was := before.Rows[from.Control.Row-1]
	title := Title(before, from.Control.Row-1)
	i := rowTitled(after, title)
	if i < 0 || len(after.Rows[i]) != len(was) || !from.Control.Is("select", "checkbox") {
		return
	}
	for column, header := range before.Columns[:min(len(before.Columns), len(was))] {
		old, _, wasNumber := numberIn(was[column])
		now, _, isNumber := numberIn(after.Rows[i][column])
		if wasNumber && isNumber && old != 0 && now == 0 && column != from.Control.Column-1 && j.wasEnteredNumber(old) {
			j.reportEffect(s, from, from, j.quote(was[column]), j.quote(after.Rows[i][column]), "a change of %s also turns %s from %s to %s",
				label(*from.Control), j.quote(header.Name), j.quote(was[column]), j.quote(after.Rows[i][column])).usesUp()
		}
	}
}

// wasEnteredNumber reports whether a form has sent a number, so that it is no balance which the app works out.
func (j *Judge) wasEnteredNumber(n float64) bool {
	return slices.ContainsFunc(j.sent, func(sent *Submission) bool {
		return slices.ContainsFunc(sent.Entries, func(e Entry) bool { value, _, ok := numberIn(e.Field.Value); return ok && e.Edited && value == n })
	})
}

func count(all []string, one string) (n int) {
	for _, text := range all {
		if text == one {
			n++
		}
	}
	return n
}

// sharesName reports whether two rows begin with the same words.
func sharesName(l facts.List, a, b int) bool {
	i := slices.IndexFunc(l.Rows[a], isWordy)
	return i >= 0 && i < len(l.Rows[b]) && l.Rows[a][i] == l.Rows[b][i] && having(l, l.Rows[a][i]) == 2
}

// wasRenamed reports whether a form has replaced a name, which a list of recent changes may still have.
func (j *Judge) wasRenamed(name string) bool {
	return slices.ContainsFunc(j.sent, func(sent *Submission) bool {
		return sent.Outcome == Accepted && slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.Was == name && e.Field.Value != name })
	})
}

// checkOpensOwnRow looks for a row's control that opens another row's item.
func (j *Judge) checkOpensOwnRow(s *Step) {
	if s.Control.Row == 0 || s.Write() != nil || s.Control.Field != nil || !s.presses() {
		return
	}
	if j.checkPanelFollows(s) {
		return
	}
	list := s.Before.ListOf(*s.Control)
	own, title := list.Rows[s.Control.Row-1], rowTitle(s)
	var shown []string
	for _, c := range openedFields(s) {
		shown = append(shown, c.Field.Value)
	}
	for _, c := range s.After.Controls {
		if s.Loaded() && c.Is("select") && c.Row == 0 && c.Zone == "" && fieldBefore(s, c) == "" && slices.Contains(c.Field.Options, title) { // a filter that the link has set
			shown = append(shown, c.Field.Value)
		}
	}
	if s.After.Heading() != s.Before.Heading() {
		shown = append(shown, s.After.Heading())
	}
	mentions := func(text string) bool {
		return strings.Contains(letters(strings.Join(shown, " ")), letters(head(text)))
	}
	if title == "" || mentions(title) || j.wasRenamed(title) || s.Control.Href != "" && s.Control.Name != title && !vocab.Edit.In(s.Control.Name) {
		return
	}
	if whole := wholeBefore(s, list.Key); whole != nil { // the other may be one that a filter hides
		list = whole.Before.List(list.Key)
	}
	for i := range list.Rows {
		if other := Title(list, i); other != "" && slices.Contains(shown, other) && !strings.Contains(strings.Join(own, " ")+s.Before.Title, other) { // in the title, it is what the whole page is about
			j.reportEffect(s, cmp.Or(wholeBefore(s, list.Key), s), s, j.quote(title), j.quote(other), "%s in the row %s opens %s", s.did(), j.quote(title), j.quote(other)).Literal = other
			return
		}
	}
}

// headsPanel reports whether a view has a title in a heading outside its lists.
func headsPanel(v *facts.View, title string) bool {
	return title != "" && slices.ContainsFunc(v.Lines, func(l facts.Line) bool {
		return l.List == 0 && l.Heading > 0 && l.Zone != facts.Message && strings.Contains(l.Text, title)
	})
}

// holdsItem reports whether a view has a title in such a heading, or in a field outside its lists.
func holdsItem(v *facts.View, title string) bool {
	return headsPanel(v, title) || title != "" && slices.ContainsFunc(v.Controls, func(c facts.Control) bool {
		return c.Row == 0 && c.Is("text") && !IsSearch(c) && c.Field.Value == title
	})
}

// OpensBeside reports whether a row's control has put its item under a heading or into a form, and left the list in reach.
func (s *Step) OpensBeside() bool {
	if s == nil || s.Control == nil || s.Control.Row == 0 || s.Loaded() || s.After.Dialog != "" {
		return false
	}
	title := Title(s.Before.ListOf(*s.Control), s.Control.Row-1)
	return !holdsItem(s.Before, title) && holdsItem(s.After, title) && having(s.After.List(s.Before.ListOf(*s.Control).Key), title) > 0
}

// checkPanelFollows looks for such a control that leaves the first item there when it is used in another row.
func (j *Judge) checkPanelFollows(s *Step) bool {
	last := s.prev.acted()
	if !last.OpensBeside() || j.causeOf(last) != j.causeOf(s) || s.Loaded() || s.Answered != nil || s.After.Dialog != "" || isAlarmed(s) || !s.Changed() && headsPanel(s.After, rowTitle(last)) {
		return false
	}
	was, title := rowTitle(last), rowTitle(s)
	if title == "" || was == title || !holdsItem(s.After, was) || holdsItem(s.After, title) || s.After.Pending() || showing(s.After, title) > showing(s.Before, title) {
		return false
	}
	j.reportEffect(s, last, s, j.quote(title), j.quote(was), "%s in the row %s still shows %s, which it opened before", s.did(), j.quote(title), j.quote(was))
	return true
}

// checkCancelKeepsRow looks for a row's editor whose Cancel does not put that row back.
func (j *Judge) checkCancelKeepsRow(s *Step) {
	from := s.origin()
	if s.Sent == nil || s.Sent.Outcome != Cancelled || from == nil || from == s || s.Write() != nil || s.Control.Zone == facts.Panel && (s.After.Dialog != "" || len(s.Sent.Tags()) == 0) || !sameQuery(from.Before, s.After) || s.Sent.remainsIn(s.After) && s.Control.Row == 0 {
		return
	}
	list, title := from.Before.ListOf(*from.Control), rowTitle(s)
	now := s.After.List(list.Key)
	applied := len(j.sent) > 1 && j.sent[len(j.sent)-2].Step.Step > from.Step && j.sent[len(j.sent)-2].Outcome != Refused // by another of its buttons
	editing := slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool {
		return c.IsText() && c.Row == from.Control.Row && s.After.ListOf(c).Key == list.Key
	})
	if title != "" && !applied && !editing && len(now.Rows) == len(list.Rows) && !s.After.Shows(title) && mentioning(now, title) == 0 && !s.Sent.shownIn(s.After) {
		other := j.quote(Title(now, from.Control.Row-1))
		j.reportEffect(s, from, s, j.quote(title), other, "%s in the editor of the row %s puts %s in its place", s.Sent.wayOut(), j.quote(title), other)
	}
}

// checkEditAdds looks for an item that stands under its old words and its new ones, after it was edited in a form that was no row of its list.
func (j *Judge) checkEditAdds(s *Step) {
	sent := j.lastSaved()
	if sent == nil || s.After.Document == sent.Step.Before.Document || !sent.Step.Wrote() || !isEditor(sent) || !vocab.Save.In(sent.Step.Control.Name) || j.defers(sent) {
		return
	}
	i := slices.IndexFunc(sent.Entries, Entry.isFreeText)
	if i < 0 || sent.Entries[i].Row > 0 || !vocab.Edit.In(sent.first.Before.URL+" "+sent.first.prev.acted().called()) || j.timesSaved(sent.Entries[i].Was) != 1 {
		return
	}
	editor := sent.Step
	if from := editor.origin(); from != nil && !from.Loaded() {
		editor = from // as checkOwnRow has it
	}
	was, now := sent.Entries[i].Was, sent.Entries[i].Field.Value
	for _, l := range s.After.Lists {
		titles := make([]string, len(l.Rows))
		for row := range l.Rows {
			titles[row] = Title(l, row)
		}
		if look := lookBefore(sent.Step, s.After, l.Key); look != nil && slices.Equal(missing(look.Before.List(l.Key), l), []string{Title(look.Before.List(l.Key), rowTitled(l, now))}) {
			continue // it has taken another row's place
		}
		if was != now && count(titles, was) == 1 && !slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool { return sent.isHeldBy(c) && !IsSearch(c) }) && count(titles, now) == 1 && (ledTo(sent, l.Key, was) || s.After.URL == sent.first.Before.URL && sent.first.Before.Shows(was)) {
			j.reportEffect(s, sent.first, editor, "the row changed", "a second row", "%s with %s in place of %s adds a second row, and leaves the first", sent.Step.did(), j.quote(now), j.quote(was))
		}
	}
}

// ledTo reports whether a form was reached from a list that had the item. Another list may be a log of changes.
func ledTo(sent *Submission, list, title string) bool {
	const farthest = 4
	for at := sent.first.prev; at != nil && sent.first.Step-at.Step <= farthest; at = at.prev {
		if c := at.Control; c != nil && c.Row > 0 && at.Before.ListOf(*c).Key == list && rowTitle(at) == title {
			return true
		}
	}
	return false
}
