package rules

import (
	"cmp"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// checkDoubles looks for a list that has its rows twice after an action that only asks, or repeats some when it is asked for more.
func (j *Judge) checkDoubles(s *Step) {
	now := MainList(s.After)
	if s.Loaded() || now.Split || s.Control.Row > 0 || s.Sent != nil && !isQuery(s.Sent) || vocab.Create.In(s.Control.Name) {
		return
	}
	at := s
	for at != nil && len(at.Before.List(now.Key).Rows) == 0 && at.Before.Document == s.After.Document && s.Step-at.Step < recentSteps {
		at = at.prev
	}
	if at == nil || at.Before.Document != s.After.Document || wroteBetween(at.prev, s) {
		return
	}
	was := at.Before.List(now.Key)
	n := len(was.Rows)
	if n < 2 || len(now.Rows) <= n || !slices.EqualFunc(was.Rows, now.Rows[:n], slices.Equal) {
		return
	}
	first := slices.IndexFunc(was.Rows, func(row []string) bool { return slices.Equal(row, now.Rows[n]) })
	title := Title(was, first)
	whole := first == 0 && len(now.Rows) >= 2*n && slices.EqualFunc(was.Rows, now.Rows[n:2*n], slices.Equal)
	if title != "" && having(was, title) == 1 && j.timesSaved(title) < 2 && (whole || s.Extends()) {
		j.reportList(s, at, "doubles "+now.Key, s.Control, "each row once", j.quote(title)+" twice", "%s adds rows that the list has already, from %s on", s.did(), j.quote(title)).Literal = title
	}
}

// checkOptionsDouble looks for a list of options that gets them all again each time that it is shown.
func (j *Judge) checkOptionsDouble(s *Step) {
	for _, c := range s.After.Where(func(c facts.Control) bool { return c.Is("select") && c.Row == 0 && len(c.Field.Options) > 3 }) {
		for at := s; !isDistinct(c.Field.Options) && at != nil && at.Before.Document == s.After.Document; at = at.prev {
			was, ok := Twin(at.Before, c)
			if !ok {
				continue
			}
			n := len(was.Field.Options)
			if more := c.Field.Options[min(n, len(c.Field.Options)):]; isDistinct(was.Field.Options) && len(more) > 1 && len(more) <= n && slices.Equal(more, was.Field.Options[n-len(more):]) {
				f := j.reportList(s, cmp.Or(at.Parent, at), "options "+fieldID(c), s.Control, "each option once", j.quote(more[0])+" twice", "after %s, %s has its options twice", s.did(), label(c))
				f.Target = labs.Field(c.Name)
			}
			break
		}
	}
}
