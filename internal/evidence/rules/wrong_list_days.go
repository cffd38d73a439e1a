package rules

import (
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// Days returns the day of each row, if a list has one column of dates, for each way in which that can be read.
func Days(l facts.List) (ways [][]time.Time) {
	if len(l.Rows) == 0 {
		return nil
	}
	for column := range l.Rows[0] {
		kind, readings := measures(columnOf(l, column))
		if kind != "dates" {
			continue
		}
		if ways != nil || len(readings[0]) != len(l.Rows) {
			return nil
		}
		for _, reading := range slices.CompactFunc(readings, slices.Equal) {
			var days []time.Time
			for _, seconds := range reading {
				days = append(days, time.Unix(int64(seconds), 0).UTC())
			}
			ways = append(ways, days)
		}
	}
	return ways
}

// daysWithin returns the days of a list's first rows, in the reading by which a span holds them all if there is one.
func daysWithin(l facts.List, rows int, p span) (days []time.Time) {
	for _, way := range Days(l) {
		if days = way[:min(len(way), rows)]; !slices.ContainsFunc(days, func(day time.Time) bool { return !p.holds(day) }) {
			break
		}
	}
	return days
}

// span is a filter by a first and a last day, as a step has applied it.
type span struct {
	fields   []facts.Control
	from, to time.Time
}

func (p span) holds(day time.Time) bool { return !day.Before(p.from) && !day.After(p.to) }

func spanIn(s *Step) (p span, ok bool) {
	c := s.Control
	if c == nil || s.Wrote() || s.After.Pending() {
		return p, false
	}
	sent := s.Sent != nil && s.Sent.Outcome != Cancelled && s.Sent.Outcome != Refused && sendsQuery(s) && (Asks(s.Before, c.Form) || isQuery(s.Sent))
	live := s.Action.Do == labs.ActionFill && c.Is("date") && !slices.ContainsFunc(s.Before.Buttons(c.Form), func(b facts.Control) bool { return !vocab.Reset.Begins(b.Name) })
	p.fields = s.After.Where(func(o facts.Control) bool {
		return o.Is("date") && o.Row == 0 && o.Zone == "" && o.Field.Value != "" && (live || o.Form == c.Form)
	})
	if !sent && !live || len(p.fields) != 2 || vocab.Exclusive.In(p.fields[0].Name+" "+p.fields[1].Name) {
		return p, false
	}
	p.from, _ = time.Parse(time.DateOnly, p.fields[0].Field.Value)
	p.to, _ = time.Parse(time.DateOnly, p.fields[1].Field.Value)
	return p, !p.to.Before(p.from)
}

// checkDays holds a filter by days against the dates of the rows. A wider span has to show that it goes by those.
func (j *Judge) checkDays(s *Step) {
	narrow, ok := spanIn(s)
	if !ok {
		return
	}
	for at := s.prev; at != nil && !at.Wrote() && s.Step-at.Step < recentSteps; at = at.prev {
		wide, ok := spanIn(at)
		had := MainList(at.After)
		if !ok || !wide.from.Before(narrow.from) || !wide.to.After(narrow.to) {
			continue
		}
		now, first := s.After.List(had.Key), at
		for first.prev.acted() != nil && first.prev.acted().Control != nil && first.prev.acted().Control.Is("date") {
			first = first.prev.acted()
		}
		days := daysWithin(facts.List{Rows: slices.Concat(had.Rows, first.Before.List(had.Key).Rows)}, len(had.Rows), wide) // few rows may not tell the day from the month
		set := label(narrow.fields[0]) + " set to " + j.shown(narrow.fields[0], narrow.fields[0].Field.Value) + " and " + label(narrow.fields[1]) + " to " + j.shown(narrow.fields[1], narrow.fields[1].Field.Value)
		outside := slices.IndexFunc(days, func(day time.Time) bool { return !wide.holds(day) })
		if outside >= 0 && sameRows(had, now) && sameRows(had, first.Before.List(had.Key)) {
			title := j.quote(Title(had, outside))
			j.reportList(s, first, "days "+had.Key, &narrow.fields[1], "only the rows of those days", title, "with %s, the list is as it was, and has %s of %s", set, title, days[outside].Format(time.DateOnly))
		}
		for i, day := range days {
			if title := Title(had, i); outside < 0 && narrow.holds(day) && title != "" && having(now, title) == 0 && (!isPaged(s.After) || len(now.Rows) == 0) {
				j.reportList(s, first, "days "+had.Key, &narrow.fields[1], "a row "+j.quote(title), rowsWord(len(now.Rows))+" without it", "with %s, the list lacks %s of %s", set, j.quote(title), day.Format(time.DateOnly))
				return
			}
		}
	}
}
