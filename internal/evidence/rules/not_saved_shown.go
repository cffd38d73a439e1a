package rules

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/labs"
)

// checkShownValues looks at the row or the page of a saved item for another date, option or amount than the one that was sent.
// Once a field has been changed again, the page may show that.
func (j *Judge) checkShownValues(sent *Submission, s *Step) {
	text := itemText(sent, s.After)
	if text == "" || s != sent.Step && (!s.Changed() && !s.Loaded() || len(j.edits) > 0) || j.timesSaved(sent.text(sent.Tags()[0])) > 1 { // a namesake may be on another page
		return
	}
	for _, e := range sent.Entries {
		other := cmp.Or(otherDate(e, text), otherOption(e, text), otherAmount(e, text))
		if other == "" || !e.Edited && e.Field.Value != "" || slices.ContainsFunc(sent.Entries, func(o Entry) bool { return o.Field.Value == other }) {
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

// otherDate returns the date that a text has instead of an entry's, if that is a day or a month off, or the start of Unix time in place of none.
func otherDate(e Entry, text string) string {
	shown := anyDatesIn(text)
	if i := slices.IndexFunc(shown, func(d time.Time) bool { return d.Unix() == 0 || d.AddDate(0, 0, 1).Unix() == 0 }); i >= 0 && e.Is("date", "datetime-local") && e.Field.Value == "" {
		return shown[i].Format(time.DateOnly)
	}
	day, err := time.Parse(time.DateOnly, e.Field.Value)
	if err != nil {
		return ""
	}
	for _, other := range []time.Time{day.AddDate(0, 0, -1), day.AddDate(0, 0, 1), day.AddDate(0, -1, 0), day.AddDate(0, 1, 0)} {
		if slices.Contains(shown, other) && !slices.Contains(shown, day) {
			return other.Format(time.DateOnly)
		}
	}
	return ""
}

var withCents = regexp.MustCompile(`\d[\d.,' \x{a0}\x{202f}]*[.,]\d\d\b`)

// otherAmount returns the amount that a text has instead of an entry's, if that has lost its decimal mark or what follows it.
func otherAmount(e Entry, text string) (other string) {
	sent, _, ok := numberIn(e.Field.Value)
	if !ok || !e.IsText() || sent == math.Floor(sent) || sent < 1 {
		return ""
	}
	for _, figure := range withCents.FindAllString(text, -1) {
		switch n, _, _ := numberIn(figure); {
		case math.Abs(n-sent) < 0.3:
			return ""
		case n == math.Floor(sent), math.Abs(n-100*sent) < 0.01, sent > 1000 && math.Abs(n-sent/1000) < 0.3:
			other = figure
		}
	}
	return other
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
			if mentioning(l, tag) > 1 {
				return "" // it has a namesake
			}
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
	if !s.reloads() || !sameQuery(s.Before, s.After) || isPaged(s.After) || !isPlainSince(sent.Step, s) {
		return
	}
	for _, tag := range sent.Tags() {
		for _, before := range s.Before.Lists {
			if showing(s.Before, tag) == 0 && !sent.auto && len(before.Rows) == len(sent.Step.Before.List(before.Key).Rows) { // it only stands in its field still, in a table that lays out the form
				continue
			}
			after := s.After.List(before.Key)
			if mentioning(before, tag) == 0 || s.After.Shows(tag) || isUnfolded(s.Before, before, tag) || wasFoldedBy(s, before, tag) || len(after.Rows) == 0 || len(missing(before, after)) > 1 || !sent.Step.Kept() && isEditor(sent) {
				continue
			}
			f := j.report(labs.SignalNotSaved, j.causeOf(sent.Step), s, s.After, "%s puts %s in the list, and after a reload that is gone", sent.Step.did(), j.quote(sent.text(tag)))
			j.compares(j.about(f, sent.Step.Before, sent.Step.Control), sent.first, "a row with "+j.quote(sent.text(tag)), "no such row")
			f.Requests, f.Early = append(writesOf(sent.Step), s.Requests...), isEarly(sent.Step)
			return
		}
	}
}

// wasFoldedBy reports whether a reload has left the row with a text in its list, and with fewer controls.
func wasFoldedBy(reload *Step, l facts.List, text string) bool {
	controls := func(v *facts.View, row int) int {
		return len(v.Where(func(c facts.Control) bool { return c.Row == row+1 && v.ListOf(c).Key == l.Key }))
	}
	was, _ := rowWith(l, text)
	now := rowTitled(reload.After.List(l.Key), Title(l, was))
	return now >= 0 && controls(reload.After, now) < controls(reload.Before, was)
}

// refusedForOne returns the refusal that a step has got past by changing one field, and that field as it was refused.
func (j *Judge) refusedForOne(s *Step) (*Submission, Entry, bool) {
	if s.Sent == nil || s.Sent.Outcome != Accepted || !s.Wrote() || len(j.sent) < 2 {
		return nil, Entry{}, false
	}
	refused := j.sent[len(j.sent)-2]
	if refused.Outcome != Refused || refused.Step.Rejected || refused.isUntouched() || len(refused.Entries) != len(s.Sent.Entries) || s.Step-refused.Step.Step > 2 {
		return nil, Entry{}, false
	}
	var changed []Entry
	for i, e := range refused.Entries {
		if e.Field.Value != s.Sent.Entries[i].Field.Value {
			changed = append(changed, e)
		}
	}
	if len(changed) != 1 {
		return nil, Entry{}, false
	}
	return refused, changed[0], true
}

// checkOwnNameIsFree looks for an editor that refuses an item's own name, and takes the same values under a new one.
func (j *Judge) checkOwnNameIsFree(s *Step) {
	refused, name, ok := j.refusedForOne(s)
	if !ok || !isEditor(refused) || name.Edited || j.timesSaved(name.Field.Value) != 1 {
		return
	}
	f := j.report(labs.SignalNotSaved, "own name "+fieldID(name.Control), s, refused.Step.Before, "%s refuses an edit that keeps %s as %s, and takes the same edit once that is changed; it said %s",
		refused.Step.did(), label(name.Control), j.shown(name.Control, name.Field.Value), j.quote(refused.Said))
	j.compares(j.about(f, refused.Step.Before, refused.Step.Control), refused.first, "the edit saved", j.quote(refused.Said))
	f.Requests = writesOf(refused.Step)
}

// checkNoClashWithItself looks for an editor of bookings that takes other dates, and refuses each item that keeps its own, with that item's name for a reason.
func (j *Judge) checkNoClashWithItself(s *Step) {
	refused := s.Sent
	if refused == nil || !refused.clashesWithItself() {
		return
	}
	name := refused.Entries[0].Was
	f := j.report(labs.SignalNotSaved, "clash "+j.causeOf(s), s, s.Before, "%s refuses an edit of %s that keeps its dates, and names that same item as the reason; it said %s", s.did(), j.quote(name), j.quote(refused.Said))
	j.compares(j.about(f, s.Before, s.Control), refused.first, "the edit saved", j.quote(refused.Said)).Requests = writesOf(s)
	f.unless = func() bool {
		ever := func(fits func(*Submission) bool) bool {
			return slices.ContainsFunc(j.sent, func(o *Submission) bool { return o.isFormOf(refused) && isEditor(o) && fits(o) })
		}
		another := ever(func(o *Submission) bool { return o.clashesWithItself() && o.Entries[0].Was != name })
		moves := ever(func(o *Submission) bool { return o.Outcome == Accepted && !o.onlyRewords() })
		return !j.opts.Confirms && (!another || !moves || ever(func(o *Submission) bool { return o.Outcome == Accepted && o.onlyRewords() }))
	}
}

func (s *Submission) onlyRewords() bool {
	return !slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Edited && !e.Is("text", "textarea") })
}

func (s *Submission) clashesWithItself() bool {
	name := s.Entries[0]
	return s.Outcome == Refused && s.Step.Write() != nil && name.isFreeText() && isWordy(name.Was) && s.onlyRewords() && oddityOf(s) == "" &&
		slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Is("date", "time", "datetime-local") }) &&
		slices.ContainsFunc(s.Step.News, func(l facts.Line) bool {
			return l.Heading == 0 && l.Zone != facts.Site && strings.Contains(l.Text, name.Was)
		})
}
