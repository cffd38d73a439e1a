package rules

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// IsSearch reports whether a field says that it searches, or has been seen to.
func IsSearch(c facts.Control) bool {
	return c.Is("search") || c.Is("text", "editor") && vocab.Search.In(c.Name+" "+c.Field.Key+" "+c.Field.Placeholder+" "+c.Field.Purpose)
}

// ScopeOf returns the select that says in which column a form searches, and its option for that of the rows' titles.
func ScopeOf(v *facts.View, form int) (scope facts.Control, titles string) {
	list, fields := MainList(v), v.Fields(form)
	if len(list.Rows) == 0 || !slices.ContainsFunc(fields, IsSearch) {
		return scope, ""
	}
	for _, c := range fields {
		column := func(option string) int {
			return slices.IndexFunc(list.Columns, func(col facts.Column) bool { return letters(option) != "" && letters(col.Name) == letters(option) })
		}
		named := slices.DeleteFunc(slices.Clone(c.Field.Options), func(option string) bool { return column(option) < 0 })
		at := slices.IndexFunc(named, func(option string) bool { return column(option) == slices.Index(list.Rows[0], Title(list, 0)) })
		if len(named) > 1 && at >= 0 && slices.Contains(named, c.Field.Value) && !vocab.Sort.In(c.Name+" "+c.Field.Key) {
			return c, named[at]
		}
	}
	return scope, ""
}

// isScope reports whether a field has a step's search look at the titles. The list may be empty by now.
func isScope(s *Step, field facts.Control) bool {
	for at := s; at != nil && s.Step-at.Step < recentSteps; at = at.prev {
		if now, ok := Twin(at.Before, field); ok && len(MainList(at.Before).Rows) > 0 {
			scope, titles := ScopeOf(at.Before, now.Form)
			return titles != "" && scope.Handle == now.Handle && fieldBefore(s, field) == titles
		}
	}
	return false
}

// learnSearches gives a field the purpose of a search once its text has taken rows off a list, and nothing was kept.
func (j *Judge) learnSearches(s *Step) {
	id := func(c facts.Control) string { return c.Place + c.Field.ID() }
	if c, ok := narrowedBy(s); ok {
		j.searches[id(c)] = true
	}
	if len(j.searches) == 0 {
		return
	}
	all := slices.Concat(s.Before.Controls, s.After.Controls)
	if s.Control != nil {
		all = append(all, *s.Control)
	}
	for _, c := range all {
		if c.Is("text") && j.searches[id(c)] && !IsSearch(c) {
			c.Field.Purpose += " search"
		}
	}
}

// narrowedBy returns the only text field of a step's form, if that still holds its text over fewer rows.
func narrowedBy(s *Step) (facts.Control, bool) {
	if s.Control == nil || !s.done() || s.Write() != nil || s.stores() || s.After.Dialog != "" || s.Action.Do != labs.ActionFill && s.Sent == nil {
		return facts.Control{}, false
	}
	texts := slices.DeleteFunc(s.Before.Fields(s.Control.Form), func(c facts.Control) bool { return !c.IsText() })
	if len(texts) != 1 || !texts[0].Is("text") || texts[0].Row > 0 || s.Sent != nil && (s.Sent.Outcome == Cancelled || !slices.ContainsFunc(s.Sent.Entries, func(e Entry) bool { return e.Edited && e.IsText() })) {
		return facts.Control{}, false
	}
	was, text := MainList(s.Before), fieldIn(s.After, texts[0])
	now := s.After.List(was.Key)
	return texts[0], text != "" && len(was.Rows) > 2 && len(now.Rows) < len(was.Rows) && mentioning(now, text) == len(now.Rows) && s.Before.Heading() == s.After.Heading()
}
