package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// checkEditKeepsRest looks for an edit of a row's words that has taken something else from that row, or gone into another too.
func (j *Judge) checkEditKeepsRest(s *Step) {
	sent := j.lastSaved()
	if sent == nil || len(sent.Tags()) == 0 || !isEditor(sent) || j.defers(sent) || sent.Step.origin() == nil || s != sent.Step && !s.Loaded() || s.After.Dialog != "" {
		return
	}
	from, tag := sent.Step.origin(), sent.Tags()[0]
	was, own := from.Before.ListOf(*from.Control), from.Control.Row-1
	now := s.After.List(was.Key)
	at, once := rowWith(now, tag)
	if at < 0 || having(was, sent.row) != 1 || !slices.ContainsFunc(sent.Entries, func(e Entry) bool { return oneLine(e.Was) == sent.row }) || j.timesSaved(sent.text(tag)) > 1 {
		return
	}
	if gone := slices.DeleteFunc(missing(was, now), func(title string) bool { return title == sent.row }); !once && len(gone) == 1 && having(now, sent.text(tag)) == 2 && isWhole(s.After, now) {
		j.reportEffect(s, from, from, "1 row changed", "2 rows changed", "saving an edit of %s also puts %s in place of %s", j.quote(sent.row), j.quote(sent.text(tag)), j.quote(gone[0]))
	}
	if !once || sent.remainsIn(s.After) && sent.Entries[0].Row > 0 || slices.ContainsFunc(sent.Entries, func(e Entry) bool { return e.Edited && !e.isFreeText() }) {
		return
	}
	if isUnfolded(from.Before, was, sent.row) && len(was.Rows[own]) > len(now.Rows[at]) {
		return
	}
	what, old, got := lostCell(sent, was, was.Rows[own], now.Rows[at])
	if what == "" && !j.hasTickedIn(from.Before) {
		what, old, got = lostMark(marksOf(from.Before, was, own), marksOf(s.After, now, at))
	}
	if what == "" {
		return
	}
	kind, cause := labs.SignalWrongEffect, "rest "+was.Key+what
	if i := slices.IndexFunc(sent.Entries, func(e Entry) bool { return label(e.Control) == what || e.Was == old }); i >= 0 {
		kind, cause = labs.SignalNotSaved, fieldID(sent.Entries[i].Control) // as the rules on that field have it
	}
	edited := sent.firstText()
	f := j.report(kind, cause, s, from.Before, "saving an edit of %s in the row %s also turns %s from %s to %s", label(edited.Control), j.quote(sent.row), what, j.quote(old), j.quote(got))
	j.compares(j.about(f, from.Before, from.Control), from, j.quote(old), j.quote(got))
	f.Requests, f.Early, f.Literal, f.Target = writesOf(sent.Step), isEarly(sent.Step), tag, labs.Target{}
}

// lostCell finds a value that a row has lost, and that neither follows from its words nor records the edit.
func lostCell(sent *Submission, l facts.List, was, now []string) (what, old, got string) {
	derived := func(cell string) bool {
		return len([]rune(cell)) < 3 && !digits.MatchString(cell) || slices.ContainsFunc(sent.Entries, func(e Entry) bool {
			return e.Edited && (mentionsStart(cell, e.Was) || mentionsStart(cell, e.Field.Value))
		})
	}
	lost := slices.DeleteFunc(slices.Clone(was), func(cell string) bool {
		return isBlank(cell) || derived(cell) || vocab.Vetted.In(cell) || count(now, cell) >= count(was, cell)
	})
	gained := slices.DeleteFunc(slices.Clone(now), func(cell string) bool { return isBlank(cell) || derived(cell) || slices.Contains(was, cell) })
	for _, cell := range lost {
		i := slices.Index(was, cell)
		if len(l.Columns) != len(was) || len(now) != len(was) {
			if len(gained) == 0 {
				return "a part of it", cell, ""
			}
			continue
		}
		// A state that other rows have is a default that has come back.
		isState := canName(cell) && canName(now[i]) && !digits.MatchString(now[i]) && slices.Contains(columnOf(l, i), now[i])
		if name := l.Columns[i].Name; !vocab.Logged.In(name) && (isBlank(now[i]) || isState && !vocab.Logged.In(now[i])) {
			return `"` + unmarked(name) + `"`, cell, now[i]
		}
	}
	return "", "", ""
}

func mentionsStart(cell, text string) bool {
	start := []rune(letters(text))
	return len(start) > 0 && strings.Contains(letters(cell), string(start[:min(len(start), 6)]))
}

func lostMark(was, now []mark) (what, old, got string) {
	for i, m := range was {
		if len(now) == len(was) && m.on && !now[i].on && now[i].role == m.role {
			return strings.TrimSuffix(fmt.Sprintf("its %s %q", m.role, m.name), ` ""`), "on", "off"
		}
	}
	return "", "", ""
}

// hasTickedIn reports whether something in a row has been switched on, and not written, since a view's document was loaded.
func (j *Judge) hasTickedIn(v *facts.View) bool {
	return slices.ContainsFunc(j.steps, func(s *Step) bool {
		return s.Before.Document == v.Document && s.Control != nil && s.Control.List > 0 && s.Write() == nil && s.After.Dialog == "" && len(openedFields(s)) == 0 && s.presses() && s.Sent == nil
	})
}
