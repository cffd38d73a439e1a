package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
)

// checkItemIsOwn looks for the page of an item that a link has brought up with a line which two fresh loads lack:
// one that it had before a write, or one of the item that was open before.
func (j *Judge) checkItemIsOwn(move, reload, again *Step) {
	stale, fresh := reload.Before, reload.After
	if move.Control == nil || move.Control.Row == 0 || !j.IsOfItem(stale.URL) || fresh.Heading() != again.After.Heading() || stale.Pending() || stale.Spinners > 0 || j.hasInferredSince(move) {
		return
	}
	earlier, wrote := move.prev, false
	for ; earlier != nil && earlier.After.Document == stale.Document && j.ShapeOf(earlier.After.URL) != j.ShapeOf(stale.URL); earlier = earlier.prev {
		wrote = wrote || earlier.Wrote()
	}
	if earlier == nil || earlier.After.Document != stale.Document || earlier.After.URL == stale.URL && !wrote {
		return
	}
	for i, l := range stale.Lines {
		// What stands under the same caption is a value. Anything else may be a notice, or a list of what was seen last.
		if !isLasting(l) || i == 0 || !hasLine(earlier.After, l.Text, l.Where) || hasLine(fresh, l.Text, l.Where) || hasLine(again.After, l.Text, l.Where) || !isCaption(stale.Lines[i-1], l, fresh) {
			continue
		}
		caption := j.quote(stale.Lines[i-1].Text)
		if earlier.After.URL != stale.URL && !digits.MatchString(l.Text) && l.Text != earlier.After.Heading() {
			j.reportStale(move, reload, "left "+j.causeOf(move), "no "+j.quote(l.Text), j.quote(l.Text), "%s opens %s with %s under %s, which is left from %s; a reload takes it away",
				move.did(), j.quote(stale.Heading()), j.quote(l.Text), caption, j.quote(earlier.After.Heading())).From = earlier.Step
		} else if write := lastWrite(move); wrote && earlier.After.URL == stale.URL && write != nil && rowTitle(write) != "" && rowTitle(write) == rowTitle(move) && showsNewly(write, fresh, stale) {
			j.reportStale(write, reload, "page "+j.causeOf(write), "the present value", j.quote(l.Text), "after %s the page of %s still shows %s under %s; only a reload changes that",
				write.did(), j.quote(rowTitle(move)), j.quote(l.Text), caption).From = earlier.Step
		}
		return
	}
}

func isLasting(l facts.Line) bool {
	return l.Zone == "" && l.List == 0 && !l.Ticking && !isMoment(l.Text) && timeless(l.Text) == l.Text && !saysBusy(l)
}

// isCaption reports whether a line is a few words that head a value, and that a fresh page has too.
func isCaption(caption, value facts.Line, fresh *facts.View) bool {
	return caption.Where != value.Where && caption.Heading != 1 && len(caption.Text) < 30 && hasLine(fresh, caption.Text, caption.Where)
}

// showsNewly reports whether a fresh page has, and a stale one lacks, something that a write has put into its row.
func showsNewly(write *Step, fresh, stale *facts.View) bool {
	from := write.origin()
	list := write.After.List(from.Before.ListOf(*from.Control).Key)
	at := rowTitled(list, rowTitle(write))
	has := func(v *facts.View, cell string) bool {
		return slices.ContainsFunc(v.Lines, func(l facts.Line) bool { return l.Text == cell })
	}
	return at >= 0 && slices.ContainsFunc(list.Rows[at], func(cell string) bool {
		return !slices.Contains(from.Before.RowOf(*from.Control), cell) && has(fresh, cell) && !has(stale, cell)
	})
}

// Rewords reports whether a reload has taken such a line from the page of an item.
func (s *Step) Rewords() bool {
	return slices.ContainsFunc(s.Before.Lines, func(l facts.Line) bool { return isLasting(l) && !hasLine(s.After, l.Text, l.Where) })
}

// checkSiblingIsOwn looks for a link between two pages of a kind, such as days, that leaves a line of the first where two fresh loads agree on another.
func (j *Judge) checkSiblingIsOwn(move, reload, again *Step) {
	old, stale, fresh := move.Before, reload.Before, reload.After
	if move.Control == nil || !j.IsBetweenSiblings(move) || stale.Heading() != fresh.Heading() || stale.Pending() || stale.Spinners > 0 || len(stale.Lines) != len(fresh.Lines) || j.hasInferredSince(move) {
		return
	}
	for i, l := range stale.Lines {
		right := fresh.Lines[i]
		if !isLasting(l) || l.Heading > 0 || right.Where != l.Where || !hasLine(old, l.Text, l.Where) || hasLine(fresh, l.Text, l.Where) || !hasLine(again.After, right.Text, l.Where) || hasLine(old, right.Text, l.Where) ||
			i == 0 || !isCaption(stale.Lines[i-1], l, fresh) || j.variesAt(reload, i) {
			continue
		}
		j.reportStale(move, reload, j.causeOf(move), j.quote(right.Text), j.quote(l.Text), "%s leads to %s, which still has %s under %s; a reload shows %s",
			move.did(), PageOf(stale.URL), j.quote(l.Text), j.quote(stale.Lines[i-1].Text), j.quote(right.Text))
		return
	}
}

// IsBetweenSiblings reports whether a step has gone from one item's address to another's, without a load.
func (j *Judge) IsBetweenSiblings(s *Step) bool {
	return !s.Loaded() && pathOf(s.Before) != pathOf(s.After) && j.ShapeOf(s.Before.URL) == j.ShapeOf(s.After.URL)
}

// variesAt reports whether two loads in a row, with no write between, have ever differed in a line that stands as one of a reload's does.
func (j *Judge) variesAt(reload *Step, line int) bool {
	where := reload.After.Lines[line].Where
	return slices.ContainsFunc(j.steps, func(s *Step) bool {
		return s.reloads() && s.prev.acted() != nil && s.prev.acted().reloads() && slices.ContainsFunc(s.Before.Lines, func(l facts.Line) bool { return l.Where == where && !hasLine(s.After, l.Text, where) })
	})
}

// checkValueIsShown looks for a choice, a number or an address that an item's page shows as it was, outside any list, and a fresh page as it was saved.
func (j *Judge) checkValueIsShown(write, reload *Step, e Entry) bool {
	times := func(v *facts.View, value string) (n int) {
		for _, l := range v.Lines {
			if _, rest, _ := strings.Cut(l.Text, ": "); isLasting(l) && (l.Text == value || rest == value) {
				n++
			}
		}
		return n
	}
	was, is, stale, fresh := e.Was, e.Field.Value, reload.Before, reload.After
	if !e.Edited || !e.Is("select", "number", "tel", "email", "url") || was == "" || times(stale, was) <= times(fresh, was) || times(fresh, is) <= times(stale, is) {
		return false
	}
	was, is = j.shown(e.Control, was), j.shown(e.Control, is)
	j.reportStale(write, reload, j.causeOf(write), is, was, "after %s the page still shows %s for %s; only a reload shows %s", write.did(), was, label(e.Control), is)
	return true
}
