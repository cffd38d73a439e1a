package rules

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
)

// checkItemPages holds an item's own page against what was added to it, and against the pages of other items.
func (j *Judge) checkItemPages(s *Step) {
	j.checkPartStaysPart(s)
	sent := j.lastSaved()
	if sent == nil || !sent.Step.Wrote() || j.defers(sent) || s.After.Status >= 400 || s.After.Spinners > 0 || s.After.Dialog != "" || !s.Loaded() && s.Before.URL == s.After.URL {
		return
	}
	if isEditor(sent) {
		j.checkEditKeepsEntries(sent, s)
		j.checkTicksOnce(sent, s)
		j.checkEditKeepsPage(sent, s)
	} else if len(sent.Tags()) > 0 {
		j.checkEntryIsOwn(sent, s)
		j.checkAddsBeside(sent, s)
	}
	if isEditor(sent) || len(sent.Tags()) == 0 && Saves(sent.Step.Before, *sent.Step.Control) {
		j.checkEditKeepsValues(sent, s)
		j.checkEditKeepsTab(sent, s)
	}
}

// linesWith returns those of a page's main part that have a text.
func linesWith(v *facts.View, text string) []facts.Line {
	return slices.DeleteFunc(slices.Clone(v.Lines), func(l facts.Line) bool { return l.Zone != "" || !strings.Contains(l.Text, text) })
}

// isEntry reports whether a form has added words to the item on whose page it stands, as a comment does.
func (j *Judge) isEntry(sent *Submission) bool {
	return sent.Outcome == Accepted && sent.Step.Wrote() && !isEditor(sent) && len(sent.Tags()) > 0 && j.IsOfItem(sent.Step.Before.URL) && sent.Entries[0].Zone == "" &&
		!slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.Edited && !e.isFreeText() })
}

// checkEntryIsOwn looks for such words on the page of another item in place of their own, or on those of two others as well.
func (j *Judge) checkEntryIsOwn(sent *Submission, s *Step) {
	page, tag := sent.Step.Before, sent.Tags()[0]
	if !j.isEntry(sent) {
		return
	}
	var own *facts.View
	others := map[string]*facts.View{}
	for at := sent.Step; at != nil; at = at.next {
		switch v := at.After; {
		case v.URL == page.URL && v.Document != page.Document:
			own = v
		case v.URL != page.URL && j.ShapeOf(v.URL) == j.ShapeOf(page.URL) && v.Heading() != page.Heading() && !strings.Contains(v.Heading(), tag) && wasLinked(sent.first, v.URL):
			others[v.URL] = v
		}
	}
	theirs := linesWith(s.After, tag)
	if own == nil || others[s.After.URL] == nil || len(theirs) == 0 {
		return
	}
	text, here, there := j.quote(sent.text(tag)), j.quote(page.Heading()), j.quote(s.After.Heading())
	everywhere := len(others) > 1 && !slices.ContainsFunc(slices.Collect(maps.Values(others)), func(v *facts.View) bool { return len(linesWith(v, tag)) != len(linesWith(own, tag)) })
	switch {
	case showing(own, tag) == 0:
		j.reportEffect(s, sent.first, sent.Step, "on "+here, "on "+there, "%s was added to %s, and shows on %s instead", text, here, there).Requests = writesOf(sent.Step)
	case everywhere && strings.HasPrefix(sent.Step.Write().Path()+"/", pathOf(page)+"/") && sent.Step.Write().URL != page.URL && pathOf(page) != pathOf(s.After):
		j.reportEffect(s, sent.first, sent.Step, "only on "+here, "on "+there+" too", "%s was added to %s, and shows on other items too, such as %s", text, here, there).Requests = s.Requests
	}
}

// wasLinked reports whether a page had a link to an address before a step, so that its item is not of that step's making.
func wasLinked(s *Step, address string) bool {
	for ; s != nil; s = s.prev {
		if slices.ContainsFunc(s.Before.Controls, func(c facts.Control) bool { return c.Href == address }) {
			return true
		}
	}
	return false
}

// checkAddsBeside looks for a form that says that it adds, and puts each entry in place of the one before.
func (j *Judge) checkAddsBeside(sent *Submission, s *Step) {
	earlier := savedBefore(sent.first)
	if earlier == nil || !earlier.isFormOf(sent) || len(earlier.Tags()) == 0 || !vocab.Create.Begins(sent.Step.called()) || sent.firstText().Was != "" {
		return
	}
	page, old := sent.first.Before, earlier.firstText().Field.Value
	was, now := linesWith(page, old), linesWith(s.After, sent.firstText().Field.Value)
	reloaded := sent.first.prev.acted() != nil && sent.first.prev.acted().reloads() // so that it is no notice
	if !reloaded || !s.Loaded() || s.After.URL != page.URL || earlier.Step.Before.URL != page.URL || len(was) != 1 || len(now) != 1 || was[0].Text != old || was[0].Heading > 0 || was[0].Where != now[0].Where {
		return
	}
	if before := linesLike(page, was[0]); showing(s.After, old) == 0 && before < 3 && linesLike(s.After, now[0]) <= before && !isPaged(s.After) {
		f := j.reportEffect(s, earlier.first, sent.Step, "both entries", "only the later one", "%s puts %s in place of %s, which it had added before", sent.Step.did(), j.quote(now[0].Text), j.quote(old))
		f.Requests, f.unless = writesOf(sent.Step), func() bool { return showsAfter(s, old) }
	}
}

// linesLike counts the lines that stand as one does.
func linesLike(v *facts.View, line facts.Line) int {
	return len(slices.DeleteFunc(slices.Clone(v.Lines), func(l facts.Line) bool { return l.Where != line.Where || l.Zone != line.Zone }))
}

// loadedBefore returns the latest fresh view of an address before a form was begun, unless something was written between.
func loadedBefore(sent *Submission, address string) *Step {
	for s := sent.first.prev; s != nil; s = s.prev {
		if s.Loaded() && s.After.URL == address {
			return s
		}
		if s.Write() != nil {
			break
		}
	}
	return nil
}

// checkEditKeepsEntries looks for an edit of an item after which its page lacks all that was added to it.
func (j *Judge) checkEditKeepsEntries(edit *Submission, s *Step) {
	seen := loadedBefore(edit, s.After.URL)
	if seen == nil || !s.Loaded() || seen.Write() != nil || slices.ContainsFunc(edit.Entries, func(e Entry) bool { return e.Edited && !e.isFreeText() }) {
		return
	}
	for _, entry := range slices.Backward(j.sent) {
		if !j.isEntry(entry) || entry.Step.Before.URL != s.After.URL {
			continue
		}
		tag := entry.Tags()[0]
		was := linesWith(seen.After, tag)
		if len(was) > 0 && was[0].Heading == 0 && showing(s.After, tag) == 0 && linesLike(s.After, was[0]) < linesLike(seen.After, was[0]) && edit.shownIn(s.After) &&
			!slices.ContainsFunc(edit.Entries, func(e Entry) bool { return strings.Contains(e.Was, tag) }) {
			f := j.reportEffect(s, entry.first, edit.Step, j.quote(entry.text(tag)), "it is gone", "saving an edit of %s takes %s off the item's page, which %s had added", label(edit.firstText().Control), j.quote(entry.text(tag)), entry.Step.did())
			f.Requests, f.unless = writesOf(edit.Step), func() bool { return showsAfter(s, tag) }
		}
		return
	}
}

// checkTicksOnce looks for a box that an edit has left ticked, and whose name the item's page then has once more in one line.
func (j *Judge) checkTicksOnce(edit *Submission, s *Step) {
	if !strings.Contains(s.After.Heading(), head(edit.Entries[0].Field.Value)) || !edit.Entries[0].IsText() || edit.Entries[0].Field.Value == "" {
		return
	}
	for _, box := range edit.Entries {
		if !box.Is("checkbox") || box.Field.Value == "" || box.Was == "" || !isWordy(box.Name) {
			continue
		}
		for _, l := range linesWith(s.After, box.Name) {
			parts := strings.FieldsFunc(l.Text, func(r rune) bool { return strings.ContainsRune(",;:·|、", r) })
			if len(slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) != box.Name })) > 1 && l.List == 0 && !slices.ContainsFunc(edit.Entries, func(e Entry) bool { return e.Name == box.Name && e.Handle != box.Handle }) {
				j.reportEffect(s, edit.first, edit.Step, label(box.Control)+" once", j.quote(l.Text), "an edit leaves %s ticked, and the item then has it twice: %s", label(box.Control), j.quote(l.Text)).Requests = writesOf(edit.Step)
				return
			}
		}
	}
}

// checkEditKeepsPage looks for an edit of an item's words after which its page lacks a file, or all the rows of a list.
func (j *Judge) checkEditKeepsPage(edit *Submission, s *Step) {
	seen := loadedBefore(edit, s.After.URL)
	if seen == nil || !s.Loaded() || len(edit.Tags()) == 0 || slices.ContainsFunc(edit.Entries, func(e Entry) bool { return e.Edited && !e.isFreeText() }) || j.hasInferredSince(edit.Step) {
		return
	}
	name := edit.firstText()
	if name.Was == "" || seen.After.Heading() != name.Was || s.After.Heading() != name.Field.Value || s.After.Pending() {
		return
	}
	report := func(what string) {
		j.reportPartLost(edit, seen, s, "saving an edit of "+label(name.Control), what, "off the item's page")
	}
	for _, e := range edit.Entries {
		if was, ok := captionedAs(seen.After, e.Name); e.Is("file") && ok && path.Ext(was) != "" && showing(s.After, was) == 0 {
			if now, _ := captionedAs(s.After, e.Name); path.Ext(now) == "" {
				report(was)
				return
			}
		}
	}
	for _, l := range seen.After.Lists {
		// Other items that are listed for their like names have links.
		own := slices.ContainsFunc(seen.After.Controls, func(c facts.Control) bool { return c.Row > 0 && seen.After.ListOf(c).Key == l.Key && Deletes(c) })
		if own && len(l.Rows) > 1 && Title(l, 0) != "" && showing(s.After, Title(l, 0))+showing(s.After, Title(l, 1)) == 0 && len(s.After.List(l.Key).Rows) == 0 {
			report(Title(l, 0))
			return
		}
	}
}

// checkPartStaysPart looks for a control in a row of an item's page that renames or deletes the item itself.
func (j *Judge) checkPartStaysPart(s *Step) {
	write := s
	if s.reloads() {
		write = s.prev.acted()
	}
	if write == nil || !write.Wrote() || write.origin() == nil || !j.IsOfItem(write.origin().Before.URL) {
		return
	}
	from, row := write.origin(), rowTitle(write)
	item, list := from.Before.Heading(), from.Before.ListOf(*from.Control)
	if row == "" || item == "" || strings.Contains(item, row) || mentioning(list, item) > 0 {
		return
	}
	if sent := write.Sent; sent != nil && len(sent.Tags()) > 0 && sent.firstText().Was == row && s.After.URL == from.Before.URL &&
		s.After.Heading() == sent.firstText().Field.Value && having(s.After.List(list.Key), row) > 0 {
		j.reportEffect(s, from, from, j.quote(row), j.quote(item), "%s in the row %s renames %s, on whose page it stands, and leaves that row", from.did(), j.quote(row), j.quote(item)).Requests = writesOf(write)
	}
	if !Deletes(*from.Control) || len(list.Rows) < 2 || !s.Loaded() {
		return
	}
	led := from
	for ; led != nil && !sameQuery(led.Before, s.After); led = led.prev {
		if led != from && led.Write() != nil && (led.Sent == nil || !j.isEntry(led.Sent)) {
			return
		}
	}
	if led == nil || led != from && led.Write() != nil && (rowTitle(led) == item || led.origin() == nil && led.Sent == nil) {
		return
	}
	items := MainList(led.Before)
	if now := s.After.List(items.Key); slices.Equal(missing(items, now), []string{item}) && isWhole(s.After, now) && len(now.Rows) == len(items.Rows)-1 {
		f := j.reportEffect(s, led, from, j.quote(row)+" removed", j.quote(item)+" removed", "%s in the row %s takes all of %s off its list", from.did(), j.quote(row), j.quote(item))
		f.Requests, f.unless = writesOf(write), func() bool { return showsAfter(s, item) }
	}
}
