package rules

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// checkBoxesCoexist looks for a box that, turned on, turns off another beside which the app has had it on.
func (j *Judge) checkBoxesCoexist(s *Step) {
	if s.Sent == nil || !s.Sent.auto || !s.Sent.Entries[0].Is("checkbox") || s.Sent.Entries[0].Field.Value == "" || s.Control.Row > 0 {
		return
	}
	own := s.Sent.Entries[0].Control
	for _, other := range s.Before.Where(func(c facts.Control) bool { return c.Is("checkbox") && c.Row == 0 && isOn(c) }) {
		now, shows := Twin(s.After, other)
		both := slices.IndexFunc(j.steps, func(o *Step) bool {
			return o.Step < s.Step && (o.prev == nil || o.Loaded() || !o.Wrote()) && o.After.URL == s.After.URL && len(j.ticksSince(o)) > 0 && fieldIn(o.After, own) != "" && fieldIn(o.After, other) != ""
		})
		if !shows || isOn(now) || now.Disabled || fieldIn(s.After, own) == "" || both < 0 {
			continue
		}
		// With a third turned on since, there may be a limit to how many can be.
		if since := j.ticksSince(j.steps[both]); !slices.ContainsFunc(since, func(id string) bool { return id != fieldID(own) }) {
			f := j.reportCleared(s, j.steps[both].next, s, other, "turning %s on turns %s off, although the two were on together", label(own), label(other))
			f.unless = func() bool { return fieldIn(s.settled().After, other) != "" }
			return
		}
	}
}

// reportCleared gives one cause to all the boxes of a page that clear others.
func (j *Judge) reportCleared(s, from, write *Step, other facts.Control, format string, args ...any) *Finding {
	f := j.report(labs.SignalWrongEffect, j.clearsCause(write), s, write.Before, format, args...)
	f.Requests = writesOf(write)
	return j.compares(j.about(f, write.Before, write.Control), from, label(other)+" on", label(other)+" off")
}

func (j *Judge) clearsCause(write *Step) string { return "clears " + j.ViewOf(write.Before) }

// ticksSince returns the boxes that were turned on after a step.
func (j *Judge) ticksSince(from *Step) (ids []string) {
	for _, sent := range j.sent {
		if e := sent.Entries[0]; sent.auto && sent.Step.Step > from.Step && e.Is("checkbox") && e.Field.Value != "" {
			ids = append(ids, fieldID(e.Control))
		}
	}
	return ids
}

// checkOthersHold looks for a setting that is gone from a fresh page, after one beside it has saved itself.
func (j *Judge) checkOthersHold(s *Step) {
	write := s.prev.acted()
	if !s.reloads() || write == nil || write.Sent == nil || !write.Sent.auto || !write.Wrote() || write.Sent.row != "" || s.After.Pending() || s.After.Spinners > 0 || j.hasInferredSince(write) {
		return
	}
	own, opened := write.Sent.Entries[0], write.prev
	for opened.prev != nil && !opened.Loaded() && (opened.Control == nil || opened.Control.Field == nil) && opened.Write() == nil {
		opened = opened.prev
	}
	if opened.prev != nil && !opened.Loaded() || fieldIn(s.After, own.Control) != own.Field.Value { // something else has been changed, or nothing is kept
		return
	}
	for _, other := range write.Before.Where(func(c facts.Control) bool {
		return c.Is("checkbox") && c.Row == 0 && isOn(c) && fieldID(c) != fieldID(own.Control)
	}) {
		if now, ok := Twin(s.After, other); ok && !isOn(now) && !now.Disabled && fieldIn(s.Before, other) != "" {
			f := j.reportCleared(s, write, write, other, "a change of %s leaves %s on, and after a reload that is off", label(own.Control), label(other))
			f.Early = isEarly(write)
			return
		}
	}
}

// checkCountedOnce looks for an item whose amount leaves or enters a sum at each edit, although no edit has changed that amount.
func (j *Judge) checkCountedOnce(s *Step) {
	if s.Sent == nil || len(j.sent) < 2 {
		return
	}
	earlier := savedBefore(s.Sent.first)
	if earlier == nil || !earlier.isFormOf(s.Sent) || s.Sent.row != earlier.row && !slices.Contains(earlier.Tags(), head(s.Sent.row)) {
		return
	}
	first, second := sumMoves(earlier), sumMoves(s.Sent)
	for _, key := range slices.Sorted(maps.Keys(second)) {
		if first[key] == second[key] {
			was, now := figures(earlier.Step.origin().Before)[key].line, figures(s.After)[key].line
			j.reportEffect(s, earlier.Step.origin(), s, "the amount counted once", j.quote(now), "two edits of %s leave its amount as it is, and each moves a sum by that: %s has become %s", j.quote(s.Sent.row), j.quote(was), j.quote(now)).Literal = now
			return
		}
	}
}

// sumMoves has the figures outside the rows that the edit of a row has moved by a number in that row, which it has left alone.
func sumMoves(sent *Submission) map[string]float64 {
	from := sent.Step.origin()
	if from == nil || sent.Outcome != Accepted || !sent.Step.Wrote() || !sent.auto && !isEditor(sent) || !sameQuery(from.Before, sent.Step.After) ||
		slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.Edited && e.IsText() && isFigure(e.Field.Value) }) {
		return nil
	}
	list := from.Before.ListOf(*from.Control)
	if len(sent.Step.After.List(list.Key).Rows) != len(list.Rows) {
		return nil
	}
	moves, after := map[string]float64{}, figures(sent.Step.After)
	for key, was := range figures(from.Before) {
		now, still := after[key]
		by := math.Round(100*(now.n-was.n)) / 100
		if still && math.Abs(by) > 1 && slices.ContainsFunc(list.Rows[from.Control.Row-1], func(cell string) bool {
			n, _, ok := numberIn(cell)
			return ok && math.Abs(n) == math.Abs(by)
		}) {
			moves[key] = by
		}
	}
	return moves
}

// reading is a number outside the rows, with its line.
type reading struct {
	n    float64
	line string
}

var spelledFigure = regexp.MustCompile(`[-−]?\pS?\d+([.,' \x{a0}\x{202f}]\d{3})*([.,]\d\d?)?`)

// figures has a view's, by the words around them.
func figures(v *facts.View) map[string]reading {
	found := map[string]reading{}
	for _, l := range counts(v) {
		for i, text := range spelledFigure.FindAllString(l.Text, -1) {
			if n, _, ok := numberIn(text); ok {
				found[l.Where+spelledFigure.ReplaceAllString(l.Text, "")+strconv.Itoa(i)] = reading{n, l.Text}
			}
		}
	}
	return found
}

// checkStep looks for a row's plus that writes a 1 after its number, and for a minus that does what the plus beside it does.
func (j *Judge) checkStep(s *Step) {
	column, was, now := steppedBy(s)
	switch title := j.quote(rowTitle(s)); {
	case column == "":
	case now == 10*was+1 && was > 0 && vocab.Plus.Begins(s.Control.Name):
		j.reportEffect(s, s, s, strconv.Itoa(was+1), strconv.Itoa(now), "%s in the row %s turns %d into %d", s.did(), title, was, now)
	case now == was+1 && vocab.Minus.Begins(s.Control.Name):
		f := j.reportEffect(s, s, s, strconv.Itoa(was-1), strconv.Itoa(now), "%s in the row %s turns %d into %d, as the button that adds does", s.did(), title, was, now)
		f.unless = func() bool {
			return !j.opts.Confirms && !slices.ContainsFunc(j.steps, func(o *Step) bool {
				same, from, to := steppedBy(o)
				return same == column && to == from+1 && vocab.Plus.Begins(o.Control.Name)
			})
		}
	}
}

// steppedBy returns the first whole number of its row that a button has changed, and a name for where that stands.
func steppedBy(s *Step) (column string, was, now int) {
	if s.Control == nil || s.Control.Row == 0 || s.Control.Field != nil || !s.done() || rowTitle(s) == "" {
		return "", 0, 0
	}
	list := s.Before.ListOf(*s.Control)
	after := s.After.List(list.Key)
	row, at := list.Rows[s.Control.Row-1], rowTitled(after, rowTitle(s))
	for i := 0; at >= 0 && len(after.Rows[at]) == len(row) && i < len(row); i++ {
		was, notWas := strconv.Atoi(row[i])
		if now, notNow := strconv.Atoi(after.Rows[at][i]); notWas == nil && notNow == nil && was != now && Title(after, at) == Title(list, at) {
			return list.Key + strconv.Itoa(i), was, now
		}
	}
	return "", 0, 0
}
