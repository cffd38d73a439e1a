package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// checkAddsAnother looks for a form whose second new item takes the place of its first, which had made the list longer.
func (j *Judge) checkAddsAnother(s *Step) {
	sent := j.lastSaved()
	if sent == nil || !sent.Step.Kept() || isEditor(sent) || len(sent.Tags()) == 0 || s != sent.Step && !s.reloads() || s.After.Pending() {
		return
	}
	first := savedBefore(sent.first)
	if first == nil || !first.isFormOf(sent) || isEditor(first) || len(first.Tags()) == 0 || first.Tags()[0] == sent.Tags()[0] || first.Step.Before.Document != sent.Step.Before.Document || !sameQuery(first.Step.Before, s.After) {
		return
	}
	for _, now := range s.After.Lists {
		start, was := first.Step.Before.List(now.Key), sent.Step.Before.List(now.Key)
		if len(was.Rows) != len(start.Rows)+1 || len(now.Rows) != len(was.Rows) || len(start.Rows) == 0 || !isWhole(s.After, now) ||
			mentioning(was, first.Tags()[0]) != 1 || mentioning(now, sent.Tags()[0]) != 1 || showing(s.After, first.Tags()[0]) > 0 {
			continue
		}
		old, text := j.quote(first.firstText().Field.Value), j.quote(sent.firstText().Field.Value)
		f := j.reportEffect(s, first.first, sent.Step, "both rows", "only the later one", "%s adds %s, and used again before a reload it puts %s in place of that", sent.Step.did(), old, text)
		f.Requests, f.Early = writesOf(sent.Step), isEarly(sent.Step)
	}
}

// checkCancelAddsNothing looks for a form for something new that is given up, and leaves its list with a row more.
func (j *Judge) checkCancelAddsNothing(s *Step) {
	opener := s.Parent
	if s.Sent == nil || s.Sent.Outcome != Cancelled || !vocab.Cancel.Is(s.Control.Name) || vocab.Close.Is(s.Control.Name) || s.After.Pending() || s.After.Dialog != "" || s.Sent.remainsIn(s.After) ||
		opener == nil || opener.Control.Row > 0 || opener.Sent != nil || !vocab.Create.Begins(opener.Control.Name) || wroteBetween(opener, s) || !sameQuery(opener.Before, s.After) || s.Sent.shownIn(s.After) {
		return
	}
	was := MainList(opener.Before)
	now := s.After.List(was.Key)
	if len(was.Rows) == 0 || len(now.Rows) != len(was.Rows)+1 || len(missing(was, now)) > 0 {
		return
	}
	added := slices.IndexFunc(now.Rows, func(row []string) bool {
		return !slices.ContainsFunc(was.Rows, func(o []string) bool { return signature(o) == signature(row) })
	})
	text := ""
	if added >= 0 {
		text = strings.Join(now.Rows[added], " ")
	}
	if !vocab.Deferral.In(text + " " + s.Sent.Said) {
		f := j.reportEffect(s, opener, s, rowsWord(len(was.Rows)), rowsWord(len(now.Rows)), "%s is pressed and its form given up with %s, and the list has a row more: %s", opener.did(), s.did(), j.quote(text))
		f.Requests = writesOf(opener)
	}
}

// checkCopyLeavesOriginal looks for the form of a copy that is saved over the item from which it was opened.
func (j *Judge) checkCopyLeavesOriginal(s *Step) {
	sent := j.lastSaved()
	if sent == nil || !sent.Step.Wrote() || len(sent.Tags()) == 0 || s != sent.Step && !s.reloads() {
		return
	}
	opener, name := sent.first.Parent, sent.firstText()
	if opener == nil || !opensCopy(opener) || opener.Write() != nil || !sameQuery(opener.Before, s.After) || s.After.Dialog != "" {
		return
	}
	original := cmp.Or(rowTitle(opener), opener.Before.Heading())
	replaced := opener.Control.Row == 0 && j.IsOfItem(s.After.URL) && s.After.Heading() == name.Field.Value
	if was := opener.Before.ListOf(*opener.Control); opener.Control.Row > 0 {
		now := s.After.List(was.Key)
		replaced = isWhole(s.After, now) && len(now.Rows) == len(was.Rows) && slices.Equal(missing(was, now), []string{original}) && having(now, name.Field.Value) == 1
	}
	if replaced && original != "" && strings.Contains(name.Was, original) {
		f := j.reportEffect(s, opener, opener, "a second item", j.quote(original)+" overwritten", "the form that %s opens for a copy of %s saves %s over that item", opener.did(), j.quote(original), j.quote(name.Field.Value))
		f.Requests = writesOf(sent.Step)
	}
}

// opensCopy reports whether a step has used a button or a link of its own that says so. A row that opens its editor is named by all that it holds, such as "Copy to clipboard".
func opensCopy(s *Step) bool {
	const mostWords = 3
	c := s.Control
	name := strings.Replace(c.Name, rowTitle(s), "", 1)
	return !c.Wraps && slices.Contains([]string{"button", "link", "menuitem"}, c.Role) && vocab.Copy.Begins(name) && len(strings.Fields(name)) <= mostWords
}
