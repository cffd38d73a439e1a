package rules

import (
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// deletion is that of an item which the participant made, and which a fresh page then lacked. The app has no bin for it.
type deletion struct {
	maker       *Submission
	from, write *Step
	title       string
}

// checkGone looks for such an item where an app keeps it apart from its list: in a search, among options, and among the names that are taken.
func (j *Judge) checkGone(s *Step) {
	j.noteDeletion(s)
	for _, d := range j.deleted {
		if j.timesSaved(d.title) == 1 && s.Step > d.write.Step {
			j.checkNotFound(d, s)
			j.checkNotOffered(d, s)
			j.checkNameIsFree(d, s)
		}
	}
}

func (j *Judge) noteDeletion(s *Step) {
	const most = 4
	write := s.beforeReload()
	if !s.Loaded() || write == nil || !write.Wrote() || write.origin() == nil || !Deletes(*write.origin().Control) && !Deletes(*write.Control) {
		return
	}
	from, title := write.origin(), rowTitle(write)
	_, undoes := UndoOf(write)
	keeps := undoes || vocab.Bin.In(write.Control.Name) || vocab.Deferral.In(answerOf(write)) ||
		slices.ContainsFunc(slices.Concat(from.Before.Controls, s.After.Controls), func(c facts.Control) bool { return c.Row == 0 && isBin(c) })
	if maker := j.makerOf(title); maker != nil && !keeps && sameQuery(from.Before, s.After) && showing(s.After, head(title)) == 0 && !slices.ContainsFunc(j.deleted, func(d deletion) bool { return d.title == title }) {
		j.deleted = append(j.deleted[max(0, len(j.deleted)-most):], deletion{maker, from, write, title})
	}
}

// makerOf returns the form that made an item of that title, or nil.
func (j *Judge) makerOf(title string) *Submission {
	for _, sent := range j.sent {
		if sent.Outcome == Accepted && !isEditor(sent) && len(sent.Tags()) > 0 && sent.firstText().Field.Value == title {
			return sent
		}
	}
	return nil
}

// isBin reports whether a control leads to deleted items.
func isBin(c facts.Control) bool {
	return vocab.Bin.In(c.Name) || c.Is("select") && slices.ContainsFunc(c.Field.Options, vocab.Bin.In)
}

func (j *Judge) reportLeft(d deletion, s *Step, cause, got, format string, args ...any) *Finding {
	f := j.report(labs.SignalNotSaved, cause, s, s.After, "%s was deleted, and "+format, append([]any{j.quote(d.title)}, args...)...)
	f.Requests, f.Early, f.Literal = slices.Concat(s.Requests, writesOf(d.write)), isEarly(d.write), d.title
	return j.compares(f, d.maker.first, "no "+j.quote(d.title), got)
}

func (j *Judge) checkNotFound(d deletion, s *Step) {
	asked, ok := searchIn(s)
	list := d.from.Before.ListOf(*d.from.Control)
	row := signature(list.Rows[d.from.Control.Row-1])
	lists := func(v *facts.View) bool {
		return slices.ContainsFunc(v.List(list.Key).Rows, func(o []string) bool { return signature(o) == row })
	}
	if ok && asked.text != "" && lists(s.After) && !lists(s.Before) {
		f := j.about(j.reportLeft(d, s, "found "+fieldID(asked.field)+list.Key, "its row", "a search in %s still lists it", label(asked.field)), s.Before, &asked.field)
		f.unless = func() bool { return asked.isLater(func(v *facts.View) bool { return !lists(v) }) }
	}
}

func (j *Judge) checkNotOffered(d deletion, s *Step) {
	if s.After.Document == d.write.Before.Document {
		return
	}
	for _, c := range s.After.Controls {
		if c.Is("select") && c.Usable() && c.Field.Value != d.title && slices.Contains(c.Field.Options, d.title) && fieldBefore(s, c) == "" && !Asks(s.After, c.Form) &&
			slices.ContainsFunc(s.After.Buttons(c.Form), func(b facts.Control) bool { return vocab.Save.In(b.Name) || vocab.Create.Begins(b.Name) }) {
			j.about(j.reportLeft(d, s, "offered "+fieldID(c), "an option", "on a fresh page %s still offers it", label(c)), s.After, &c)
		}
	}
}

func (j *Judge) checkNameIsFree(d deletion, s *Step) {
	refused, name, ok := j.refusedForOne(s)
	if ok && name.Field.Value == d.title && refused.isFormOf(d.maker) && !vocab.Delete.In(refused.Said) && !vocab.Bin.In(refused.Said) && !vocab.Restore.In(refused.Said) {
		f := j.reportLeft(d, s, "taken "+fieldID(name.Control), j.quote(refused.Said), "%s refuses that name for a new item, and takes another; it said %s", refused.Step.did(), j.quote(refused.Said))
		j.about(f, refused.Step.Before, refused.Step.Control).Requests = writesOf(refused.Step)
		f.Page, f.View = j.private(pageOf(refused.Step.Before)), j.ViewOf(refused.Step.Before)
	}
}
