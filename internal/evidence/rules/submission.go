package rules

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// Outcome is what became of a form.
type Outcome int

// The outcomes. Unanswered is for a button that may not be the one that sends.
const (
	Unanswered Outcome = iota
	Accepted
	Refused
	Cancelled
	// Retreated is for a way back to an earlier step of the form.
	Retreated
)

// Submission is a form as it was sent.
type Submission struct {
	Step    *Step
	Entries []Entry
	Outcome Outcome
	// Said is what the page said in answer.
	Said string
	// Dropped is set once a box for several lines has come back without the words that it was sent with.
	Dropped bool
	// first is the step of its first edit, and row the title of the row that it belongs to.
	first *Step
	row   string
	// auto is set for a field that saves by itself.
	auto bool
}

// Entry is a field as it was sent.
type Entry struct {
	facts.Control
	// Was is what it held before it was Edited.
	Was    string
	Edited bool
}

// edit is the first change of a field since its form was opened or accepted.
type edit struct {
	was  string
	step *Step
}

// forms is what a judge remembers of forms.
type forms struct {
	edits map[string]edit
	sent  []*Submission
	// stored has the keys of the fields that have been seen to open with a value.
	stored   map[string]bool
	openings map[string][]opening
	// sifting has the fields that keep only lines of one format.
	sifting map[string]bool
}

// fieldID is the same for a field whenever its form is drawn.
func fieldID(c facts.Control) string {
	if c.Is("radio", "checkbox") {
		return c.Field.ID() + " " + c.Name
	}
	return c.Field.ID()
}

// Twin finds a field of another view in v.
func Twin(v *facts.View, field facts.Control) (facts.Control, bool) {
	fits := v.Where(func(c facts.Control) bool { return c.Field != nil && fieldID(c) == fieldID(field) && !c.Behind })
	for _, closer := range []func(facts.Control) bool{
		func(c facts.Control) bool { return c.Place == field.Place },
		func(c facts.Control) bool { return c.Field.Key == field.Field.Key },
		func(c facts.Control) bool { return c.Name == field.Name },
		func(c facts.Control) bool { return c.Row == field.Row },
	} {
		if some := slices.DeleteFunc(slices.Clone(fits), func(c facts.Control) bool { return !closer(c) }); len(some) > 0 {
			fits = some
		}
	}
	if len(fits) == 0 {
		return facts.Control{}, false
	}
	return fits[0], true
}

// isFreeText reports whether an entry holds typed words by which it can be found again.
func (e Entry) isFreeText() bool {
	return e.Edited && e.Is("text", "textarea", "editor") && len(letters(e.Field.Value)) >= 6 && isWordy(e.Field.Value) && !IsSearch(e.Control)
}

// head is the start of a typed text, which survives a cut. Of an address it is that of the last part, since many begin alike.
func head(text string) string {
	if last := text[strings.LastIndex(text, "/")+1:]; strings.HasPrefix(text, "http") && !strings.Contains(text, " ") && len(last) > 5 {
		text = last
	}
	runes := []rune(oneLine(text))
	return strings.TrimSpace(string(runes[:min(len(runes), 12)]))
}

// Tags are the starts of the texts by which what was sent can be found again.
func (s *Submission) Tags() (tags []string) {
	for _, e := range s.Entries {
		if e.isFreeText() && head(e.Was) != head(e.Field.Value) {
			tags = append(tags, head(e.Field.Value))
		}
	}
	return tags
}

// text is the whole of the typed text that begins with a tag.
func (s *Submission) text(tag string) string {
	i := slices.IndexFunc(s.Entries, func(e Entry) bool { return e.isFreeText() && head(e.Field.Value) == tag })
	return s.Entries[i].Field.Value
}

// firstText is the first entry with typed words. There is one if there are Tags.
func (s *Submission) firstText() Entry {
	return s.Entries[slices.IndexFunc(s.Entries, Entry.isFreeText)]
}

// shownIn reports whether a view has one of the tags outside its fields and messages.
func (s *Submission) shownIn(v *facts.View) bool {
	return slices.ContainsFunc(s.Tags(), func(tag string) bool { return showing(v, tag) > 0 })
}

func showing(v *facts.View, text string) (n int) {
	for _, l := range v.Lines {
		if l.Zone != facts.Message && strings.Contains(strings.ToLower(l.Text), strings.ToLower(text)) {
			n++
		}
	}
	return n
}

// isFormOf reports whether another submission is of the same form.
func (s *Submission) isFormOf(other *Submission) bool {
	return s.Entries[0].Place == other.Entries[0].Place && fieldID(s.Entries[0].Control) == fieldID(other.Entries[0].Control)
}

// remainsIn reports whether the form is still in reach in a view.
func (s *Submission) remainsIn(v *facts.View) bool {
	return !slices.ContainsFunc(s.Entries[:min(len(s.Entries), 3)], func(e Entry) bool {
		twin, ok := Twin(v, e.Control)
		if e.Is("picker") && !s.Entries[0].Is("picker") { // its name may be what it shows
			return false
		}
		return !ok || twin.Place != e.Place && v.Document == s.Step.Before.Document
	})
}

func (j *Judge) followForms(s *Step) {
	if s.Before.Document == s.After.Document && !s.Presses("Enter") {
		j.noteEdits(s)
	}
	s.Sent = j.submissionOf(s)
	if s.Sent == nil && s.isIdle() && s.prev != nil && s.Wrote() && s.prev.acted() != nil && s.prev.acted().Sent == nil {
		s.Sent = j.autosaved(s.prev.acted(), s)
	}
	if s.Sent != nil {
		j.sent = append(j.sent, s.Sent)
		if opener := s.Parent; opener != nil && (s.Sent.Outcome == Accepted || s.Sent.Outcome == Cancelled) && !slices.ContainsFunc(s.After.Controls, s.Sent.isHeldBy) && formFilledBy(opener) > 0 {
			maps.DeleteFunc(j.revealers, func(_ string, by *Step) bool { return by == opener }) // the form is no longer that row's
		}
	}
	j.forgetEdits(s)
	j.noteOpenings(s)
}

// forgetEdits drops those of the fields that are gone, loaded anew or saved, and notes which fields open with a value.
func (j *Judge) forgetEdits(s *Step) {
	present := map[string]bool{}
	for _, c := range s.After.Controls {
		if c.Field == nil {
			continue
		}
		present[fieldID(c)] = true
		if _, edited := j.edits[fieldID(c)]; !edited && s.Sent == nil && isStored(c) {
			j.stored[fieldID(c)] = true
		}
	}
	for id := range j.edits {
		refused := s.Sent != nil && s.Sent.Outcome == Refused
		if !present[id] && !s.acted().opensPicker() || s.Loaded() && !refused || s.Sent != nil && s.Sent.Outcome == Accepted {
			delete(j.edits, id)
		}
	}
}

// isStored reports whether a field holds a value, and not a word or an opening that the page suggests.
func isStored(c facts.Control) bool {
	value := c.Field.Value
	return value != "" && (!c.Is("text") || strings.Contains(value, " ") && !strings.HasSuffix(value, " ") && !strings.HasSuffix(value, "]"))
}

// noteEdits finds the field that a step changed, be it by typing or by a click in its popup.
func (j *Judge) noteEdits(s *Step) {
	for _, c := range s.Before.Controls {
		if c.Field == nil {
			continue
		}
		if _, known := j.edits[fieldID(c)]; known {
			continue
		}
		touched := s.Control != nil && s.Control.Handle == c.Handle && s.Control.Frame == c.Frame && s.Obstacle == "" && (s.Action.Do != labs.ActionClick || !c.IsText())
		if !touched && (s.Action.Do == labs.ActionType || c.Is("picker") && s.Control != nil && s.Control.Form == 0 && s.Control.Field == nil) {
			now, ok := Twin(s.After, c)
			touched = ok && now.Field.Value != c.Field.Value
		}
		if touched {
			j.edits[fieldID(c)] = edit{c.Field.Value, s}
		}
	}
}

func (j *Judge) submissionOf(s *Step) *Submission {
	c := s.Control
	switch {
	case c == nil || !s.done() || s.Before.Foreign || s.unfolds():
		return nil
	case s.Answered != nil && s.Answered.Kind == "prompt" && c.Form == 0:
		return prompted(s)
	case c.Field != nil && s.Presses("Tab") && s.prev.acted() != nil && s.prev.acted().Sent == nil && s.prev.acted().called() == c.Name: // it may save when it is left
		return j.autosaved(s.prev.acted(), s)
	case c.Field != nil && !s.Presses("Enter") && !s.Presses("Escape"):
		return j.autosaved(s, s)
	case c.Form == 0 || !s.presses() && !s.Presses("Escape") || c.Href != "" && !vocab.Cancel.Begins(c.Name) && !vocab.Back.Begins(c.Name):
		return nil
	}
	sent := &Submission{Step: s, first: s, row: rowTitle(s)}
	for _, field := range s.Before.Fields(c.Form) {
		e, edited := j.edits[fieldID(field)]
		if !edited {
			e = edit{field.Field.Value, s}
		}
		if isTransferList(s.Before, field) {
			continue
		}
		if edited && e.step.OpensChooser() { // it holds what was chosen, and not what was typed
			field.Field = new(*field.Field)
			field.Field.Type = "picker"
		}
		sent.Entries = append(sent.Entries, Entry{field, e.was, edited})
		if e.step.Step < sent.first.Step {
			sent.first = e.step
		}
	}
	if len(sent.Entries) == 0 {
		return nil
	}
	sent.Outcome, sent.Said = sent.outcome(), answerOf(s)
	if sent.Outcome == Accepted && j.answersOtherwise(sent) {
		sent.Outcome = Unanswered
	}
	return sent
}

// answersOtherwise reports whether a form that is still as it was sent has got a message in place of the praise that it had before.
func (j *Judge) answersOtherwise(sent *Submission) bool {
	s := sent.Step
	unchanged := !slices.ContainsFunc(sent.Entries, func(e Entry) bool { return fieldIn(s.After, e.Control) != e.Field.Value })
	return s.Wrote() && !s.Loaded() && sent.Said != "" && unchanged && sent.remainsIn(s.After) && !sent.pleases() && slices.ContainsFunc(j.sent, func(o *Submission) bool {
		return o.Outcome == Accepted && o.isFormOf(sent) && o.Said != "" && o.pleases() && !s.After.Shows(o.Said) && unnumbered(o.Said) != unnumbered(sent.Said)
	})
}

// OpensChooser reports whether typing into a field has put a dialog over it.
func (s *Step) OpensChooser() bool {
	return s.Action.Do == labs.ActionFill && s.Control != nil && !s.Loaded() && s.Write() == nil && s.After.Dialog != "" && s.After.Dialog != s.Before.Dialog &&
		slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool {
			return c.Handle == s.Control.Handle && c.Frame == s.Control.Frame && c.Behind
		})
}

// prompted is the submission of the browser's own dialog with one field, if that has made or renamed something.
func prompted(s *Step) *Submission {
	if s.Action.Do != labs.ActionAcceptDialog || Deletes(*s.Control) || !s.Wrote() && !s.stores() {
		return nil
	}
	field := facts.Control{Role: "textbox", Name: s.Answered.Message, Place: s.Control.Place, Field: &facts.Field{Key: "prompt " + s.Control.Place, Type: "text", Value: s.Action.Value}}
	sent := &Submission{Step: s, first: cmp.Or(s.prev.acted(), s), row: rowTitle(s), Outcome: Accepted, Said: answerOf(s), Entries: []Entry{{Control: field, Edited: true}}}
	if vocab.Edit.In(s.Control.Name) {
		sent.Entries[0].Was = sent.row
	}
	if isAlarmed(s) {
		sent.Outcome = Refused
	}
	return sent
}

// isTransferList reports whether a field is one of two lists between which options are moved. What is marked in it is no value.
func isTransferList(v *facts.View, field facts.Control) bool {
	fields := v.Fields(field.Form)
	i := slices.IndexFunc(fields, func(c facts.Control) bool { return c.Handle == field.Handle })
	near := fields[max(0, i-2):min(len(fields), i+3)]
	return field.Is("multiple") && slices.ContainsFunc(near, func(c facts.Control) bool { return c.Is("multiple") && c.Handle != field.Handle })
}

// rowTitle is that of the row from which a step follows, if there is one.
func rowTitle(s *Step) string {
	if from := s.origin(); from != nil {
		return Title(from.Before.ListOf(*from.Control), from.Control.Row-1)
	}
	return ""
}

// autosaved is the submission of a field that changed in one step, and sent a write in another or the same, or was kept in the browser.
func (j *Judge) autosaved(changed, wrote *Step) *Submission {
	c := changed.Control
	if c == nil || c.Field == nil || !wrote.Wrote() && (!c.Is("checkbox") || !wrote.Kept() && !j.hasSavedItself(wrote)) || IsSearch(*c) || c.Is("file", "picker", "password") || len(changed.Before.Buttons(c.Form)) > 0 && c.IsText() && !wrote.Presses("Tab") {
		return nil
	}
	if q := wrote.Write(); wrote.Wrote() && c.Row == 0 && !wrote.saysDone() &&
		(q == wrote.PageRequest() || c.Is("select") && q.Method == http.MethodPost && q.MediaType == "text/html" && wrote.Redrawn) { // it has asked for a page or a part of one, by POST
		return nil
	}
	value, ok := map[labs.ActionKind]string{
		labs.ActionCheck: "on", labs.ActionUncheck: "", labs.ActionSelect: changed.Action.Value, labs.ActionFill: changed.Action.Value,
	}[changed.Action.Do]
	if !ok || value == c.Field.Value || slices.ContainsFunc(changed.Before.Buttons(c.Form), func(b facts.Control) bool { return b.Submits && vocab.Save.In(b.Name) }) {
		return nil
	}
	e := Entry{Control: *c, Was: c.Field.Value, Edited: true}
	e.Field = new(*c.Field)
	e.Field.Value = value
	return &Submission{Step: wrote, first: changed, row: rowTitle(changed), auto: true, Outcome: Accepted, Said: answerOf(wrote), Entries: []Entry{e}}
}

// hasSavedItself reports whether a box that has sent nothing, and has nothing under way, wrote the last time that it was used.
func (j *Judge) hasSavedItself(s *Step) bool {
	c := s.Control
	return c != nil && s.Write() == nil && s.Answered == nil && !s.After.Pending() && !s.After.Live && s.After.Dialog == s.Before.Dialog && len(s.After.Controls) == len(s.Before.Controls) &&
		slices.ContainsFunc(j.sent, func(o *Submission) bool {
			e := o.Entries[0]
			return o.auto && o.Step.Wrote() && e.Place == c.Place && fieldID(e.Control) == fieldID(*c) && o.row == rowTitle(s) && e.Field.Value == c.Field.Value
		})
}

// lastSaved returns the last accepted form, if nothing has been written since.
func (j *Judge) lastSaved() *Submission { return savedBy(j.Last()) }

// savedBefore is what lastSaved was when a step began.
func savedBefore(s *Step) *Submission { return savedBy(s.prev) }

func savedBy(s *Step) *Submission {
	for ; s != nil && (!s.Crashed || s.next == nil); s = s.prev {
		if s.Sent != nil && s.Sent.Outcome == Accepted && (s.Wrote() || !isQuery(s.Sent)) {
			return s.Sent
		}
		if !s.isIdle() && s.Control != nil && s.Control.Href == "" && (s.Write() != nil || s.Kept()) {
			break
		}
	}
	return nil
}

// timesSaved counts the accepted forms into which a text was typed.
func (j *Judge) timesSaved(text string) int {
	return len(slices.DeleteFunc(slices.Clone(j.sent), func(o *Submission) bool {
		return o.Outcome != Accepted || !slices.ContainsFunc(o.Entries, func(e Entry) bool { return e.isFreeText() && e.Field.Value == text })
	}))
}

// isQuery reports whether a form only asks.
func isQuery(s *Submission) bool {
	form := s.Step.Control.Form
	return s.Narrows() || Asks(s.Step.Before, form) || slices.ContainsFunc(s.Entries, func(e Entry) bool { return IsSearch(e.Control) }) || vocab.Search.In(s.Step.Control.Name) ||
		form > 0 && s.Step.Before.Forms[form-1].Method == "get" && s.Step.Loaded()
}

// Asks reports whether a form says by its buttons, or by its method and a search field, that it only filters.
func Asks(v *facts.View, form int) bool {
	buttons := v.Buttons(form)
	keeps := slices.ContainsFunc(buttons, func(c facts.Control) bool {
		return c.Href == "" && (vocab.Save.In(c.Name) || c.Submits && vocab.Create.In(c.Name))
	})
	says := slices.ContainsFunc(buttons, func(c facts.Control) bool {
		return vocab.Search.In(c.Name) && !vocab.Reset.In(c.Name) && !c.Opens && (c.Submits || !slices.ContainsFunc(buttons, func(o facts.Control) bool { return o.Submits }) && len(buttons) < 3)
	})
	return form > 0 && !keeps && (says || v.Forms[form-1].Method == "get" && slices.ContainsFunc(v.Fields(form), IsSearch))
}

// Narrows reports whether a form of choices has changed the rows of a list, and kept nothing.
func (s *Submission) Narrows() bool {
	step := s.Step
	list := MainList(step.Before)
	return step.Write() == nil && !list.Stored && len(missing(list, step.After.List(list.Key))) > 0 && s.remainsIn(step.After) &&
		!slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.IsText() || e.Row > 0 })
}

// label is how a sentence names a field.
func label(c facts.Control) string {
	if c.Is("picker") && c.Name == c.Field.Value { // it is named by what it shows
		c.Name = ""
	}
	if c.Name == "" || len(c.Name) > 80 {
		return c.Called()
	}
	return `"` + strings.TrimRight(c.Name, " :*") + `"`
}

// shown words a field's value.
func (j *Judge) shown(c facts.Control, value string) string {
	switch {
	case c.Is("checkbox", "radio") && value == "":
		return "off"
	case c.Is("checkbox", "radio"):
		return "on"
	case !j.opts.Explores && value != "" && !c.Is("select", "picker"):
		return "…"
	case c.Is("date", "number", "time", "datetime-local", "month") && value != "":
		return value
	}
	return j.quote(value)
}

// From is the number of the action with which the filling of the form began.
func (s *Submission) From() int { return s.first.Step }

// fieldBefore is what a field held when a step began.
func fieldBefore(s *Step, field facts.Control) string { return fieldIn(s.Before, field) }

// fieldIn is what a field holds in a view, if it is there.
func fieldIn(v *facts.View, field facts.Control) string {
	if now, ok := Twin(v, field); ok {
		return now.Field.Value
	}
	return ""
}
