package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// Destination returns the site's link to the view that a row's button names, as "Add to favourites" does.
func (s *Step) Destination() (facts.Control, bool) {
	if s == nil || s.Control == nil || s.Control.Row == 0 || s.Control.Field != nil || !s.Wrote() || !vocab.Create.In(s.Control.Name) || Deletes(*s.Control) || s.After.Dialog != "" {
		return facts.Control{}, false
	}
	const shortest = 4
	name := strings.ReplaceAll(s.Control.Name, rowTitle(s), "")
	links := s.After.Where(func(c facts.Control) bool {
		word := letters(c.Name)
		return c.Zone == facts.Site && c.Href != "" && c.Href != s.After.URL && len(word) >= shortest && word != letters(name) && strings.Contains(letters(name), word)
	})
	if len(links) != 1 || rowTitle(s) == "" {
		return facts.Control{}, false
	}
	return links[0], true
}

// checkItemArrives looks at that view after a reload, which should not say that it is empty.
func (j *Judge) checkItemArrives(s *Step) {
	follow := s.prev.acted()
	if !s.reloads() || follow == nil || s.After.Spinners > 0 || s.After.Pending() || len(MainList(s.After).Rows) > 0 {
		return
	}
	press := follow.prev.acted()
	link, ok := press.Destination()
	if !ok || link.Href != s.After.URL || s.After.Shows(head(rowTitle(press))) || isAlarmed(press) || vocab.Deferral.In(answerOf(press)) || vocab.Delete.In(answerOf(press)) || press.Control.Chosen || vocab.Complaint.In(answerOf(press)) {
		return
	}
	if !slices.ContainsFunc(press.News, isPraise) {
		return // the button may be a switch, and have taken its item out
	}
	for _, l := range s.After.Lines {
		if l.Zone == "" && vocab.Absence.In(l.Text) && strings.Contains(letters(l.Text), letters(link.Name)) {
			title := j.quote(rowTitle(press))
			f := j.report(labs.SignalNotSaved, j.causeOf(press), s, press.Before, "%s in the row %s says that it has worked, and %s then says %s", press.did(), title, PageOf(link.Href), j.quote(l.Text))
			j.compares(j.about(f, press.Before, press.Control), press, title, j.quote(l.Text))
			f.Requests, f.Early, f.Literal = writesOf(press), isEarly(press), l.Text
			return
		}
	}
}

// MovedTo returns the site's link to the view after which a row's button is named, if that row has left its list.
func (s *Step) MovedTo() (facts.Control, bool) {
	const stem = 6
	if s == nil || s.Control == nil || s.Control.Row == 0 || s.Control.Field != nil || !s.Wrote() || Deletes(*s.Control) || rowTitle(s) == "" ||
		!sameQuery(s.Before, s.After) || s.After.Dialog != "" || isAlarmed(s) || having(s.After.List(s.Before.ListOf(*s.Control).Key), rowTitle(s)) > 0 {
		return facts.Control{}, false
	}
	links := s.After.Where(func(c facts.Control) bool {
		word := []rune(letters(unnumbered(c.Name)))
		return c.Row == 0 && c.Href != "" && c.Href != s.After.URL && (vocab.Bin.In(c.Name) || vocab.Archive.In(c.Name)) && len(word) > 0 && strings.Contains(letters(s.Control.Name), string(word[:min(len(word), stem)]))
	})
	if len(links) != 1 {
		return facts.Control{}, false
	}
	return links[0], true
}

// checkMovedArrives looks for a row that was put away, or brought back, and is in no view since.
func (j *Judge) checkMovedArrives(s *Step) {
	last := lastWrite(s)
	if !s.reloads() || last == nil || s.After.Spinners > 0 || s.After.Pending() || vocab.Deferral.In(answerOf(last)) || isAlarmed(last) {
		return
	}
	move, title := last, rowTitle(last)
	link, arrived := last.MovedTo()
	if arrived = arrived && link.Href == s.After.URL; !arrived && vocab.Restore.Begins(last.Control.Name) {
		move = lastWrite(last.prev)
		_, arrived = move.MovedTo()
		arrived = arrived && rowTitle(move) == title && sameQuery(move.Before, s.After)
	}
	if !arrived || s.After.Shows(head(title)) || mayHideRows(s.After) && move == last {
		return
	}
	now := s.After.List(move.Before.ListOf(*move.Control).Key)
	empty := len(MainList(s.After).Rows) == 0 && slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool { return l.Zone == "" && vocab.Absence.In(l.Text) })
	if !empty && (len(now.Rows) == 0 || !isWhole(s.After, now)) {
		return
	}
	f := j.report(labs.SignalNotSaved, j.causeOf(last)+" arrives", s, last.Before, "%s takes %s off its list, and %s does not have it", last.did(), j.quote(title), PageOf(s.After.URL))
	j.compares(j.about(f, last.Before, last.Control), move, "a row "+j.quote(title), "no such row")
	f.Requests, f.Early = slices.Concat(writesOf(last), s.Requests), isEarly(last)
	f.unless = func() bool { return showsAfter(s, title) }
}

// lastWrite returns the latest step, up to s, in which a control has written.
func lastWrite(s *Step) *Step {
	for s != nil && (s.Control == nil || !s.Wrote()) {
		s = s.prev
	}
	return s
}

// showsAfter reports whether any page since a step has had a text.
func showsAfter(s *Step, text string) bool {
	for ; s != nil; s = s.next {
		if showing(s.After, text) > 0 {
			return true
		}
	}
	return false
}

// checkGroup looks on a fresh page for a saved item under the heading of another option than the one that was chosen for it.
func (j *Judge) checkGroup(sent *Submission, s *Step) {
	if !s.Loaded() || !sameQuery(sent.Step.Before, s.After) && len(sent.Tags()) == 0 {
		return
	}
	at := slices.IndexFunc(sent.Entries, func(e Entry) bool {
		return e.isFreeText() || len(sent.Tags()) == 0 && e.Is("select") && isWordy(e.Field.Value)
	})
	for i, e := range sent.Entries {
		if at < 0 || i == at || !e.Is("select") || !hasGroup(s.After, e.Field.Value) {
			continue
		}
		item := head(sent.Entries[at].Field.Value)
		was, now := groupsWith(sent.Step.Before, item, e.Field.Options), groupsWith(s.After, item, e.Field.Options)
		other := slices.IndexFunc(now, func(group string) bool { return count(now, group) > count(was, group) })
		if other < 0 || len(now) != len(was)+1 || count(now, e.Field.Value) > count(was, e.Field.Value) {
			continue
		}
		want, got := j.quote(e.Field.Value), j.quote(now[other])
		f := j.report(labs.SignalNotSaved, fieldID(e.Control), s, s.After, "%s was saved as %s, and on a fresh page the item stands under %s", label(e.Control), want, got)
		j.compares(f, sent.first, want, got)
		f.Control, f.Key, f.Literal, f.Requests, f.Early = e.Called(), j.KeyOf(sent.Step.Before, e.Control), item, writesOf(sent.Step), isEarly(sent.Step)
	}
}

func hasGroup(v *facts.View, name string) bool {
	return slices.ContainsFunc(v.Lines, func(l facts.Line) bool { return l.Heading > 0 && bareHeading(l.Text) == name })
}

// groupsWith returns the heading over each line that has a text, of those headings that are among names.
func groupsWith(v *facts.View, text string, names []string) (under []string) {
	var group facts.Line
	for _, l := range v.Lines {
		switch {
		case l.Heading > 0 && slices.Contains(names, bareHeading(l.Text)):
			group = l
		case l.Heading > 0 && l.Heading <= group.Heading:
			group = facts.Line{}
		case group.Text != "" && l.Zone == "" && strings.Contains(l.Text, text):
			under = append(under, bareHeading(group.Text))
		}
	}
	return under
}

// bareHeading leaves out the count of a group's rows.
func bareHeading(text string) string { return strings.TrimRight(text, " ()0123456789") }
