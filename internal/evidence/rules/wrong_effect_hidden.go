package rules

import "slices"

// wholeBefore returns the recent step that narrowed a list to what s began with, if nothing has been written since.
func wholeBefore(s *Step, list string) *Step {
	narrow := s.Before.List(list)
	for at := s.prev; at != nil && at.Write() == nil && s.Step-at.Step < recentSteps && pathOf(at.Before) == pathOf(s.Before); at = at.prev {
		if was := at.Before.List(list); len(was.Rows) > len(narrow.Rows) && !at.turnsPage() {
			return at
		}
	}
	return nil
}

// checkHiddenVictim is for a deletion or an edit in a filtered list that has left its row as it was. Which one it took shows later.
func (j *Judge) checkHiddenVictim(s, from *Step, title string) {
	key := from.Before.ListOf(*from.Control).Key
	whole := wholeBefore(from, key)
	if whole == nil {
		return
	}
	what := map[bool]string{true: "removes", false: "changes"}[s.Sent == nil]
	f := j.reportEffect(s, whole, from, j.quote(title), "another row", "in a filtered list, %s in the row %s "+what+" another row, and leaves its own", from.did(), j.quote(title))
	f.unless = func() bool {
		was := whole.Before.List(key)
		for later := s.next; later != nil && later.Write() == nil; later = later.next {
			now := later.After.List(key)
			taken := s.Sent == nil || slices.ContainsFunc(s.Sent.Tags(), func(tag string) bool { return mentioning(now, tag) > 0 })
			if gone := missing(was, now); len(gone) == 1 && gone[0] != title && taken && len(now.Rows) >= len(was.Rows)-1 && !sameRows(now, from.Before.List(key)) {
				return false
			}
		}
		return true
	}
}
