package rules

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// Step is a record in its place in the session.
type Step struct {
	*facts.Record
	prev, next *Step
	// Parent is the step that brought Control into reach.
	Parent *Step
	// Sent is set if the step sent a form or gave it up, or changed a field that saves by itself.
	Sent *Submission
	// News are the lines that it put up, other than a clock's.
	News []facts.Line
}

func (j *Judge) link(r *facts.Record) *Step {
	s := &Step{Record: r}
	j.setFixturesAside(s)
	if len(j.steps) > 0 {
		s.prev = j.Last()
		s.prev.next = s
	}
	j.steps = append(j.steps, s)
	j.describe(s)
	j.noteRevealed(s)
	j.noteRequests(s)
	if do := r.Action.Do; do == labs.ActionFill || do == labs.ActionType || do == labs.ActionAcceptDialog {
		j.noteTyped(r.Action.Value)
	}
	j.followForms(s)
	j.learnSearches(s)
	return s
}

// setFixturesAside takes for plain text, in the answer to a write, what a page has in the colours of an error
// whenever it is opened, as a zone of dangerous settings is.
func (j *Judge) setFixturesAside(s *Step) {
	isFixture := func(l facts.Line) bool { return l.Bad && j.fixtures[l.Text] }
	switch {
	case s.Loaded() && s.Write() == nil && s.After.Status < 400 && (s.Action.Do == labs.ActionNavigate || s.Control != nil && s.Control.Href != ""):
		for _, l := range s.After.Lines {
			if l.Bad {
				j.fixtures[l.Text] = true
			}
		}
	case (s.Write() != nil || s.Rejected) && slices.ContainsFunc(s.After.Lines, isFixture):
		s.Record = new(*s.Record)
		s.After = new(*s.After)
		s.After.Lines = slices.Clone(s.After.Lines)
		for i, l := range s.After.Lines {
			if isFixture(l) {
				s.After.Lines[i].Bad, s.After.Lines[i].Zone = false, ""
			}
		}
	}
}

// describe fills in what a step's own record and its past say. It changes nothing else.
func (j *Judge) describe(s *Step) {
	if s.Control != nil {
		s.Parent = j.revealers[placeOf(s.Before, *s.Control)]
	}
	old := map[string]bool{}
	for _, l := range s.Before.Lines {
		old[timeless(l.Text)] = true
	}
	if s.Parent != nil && s.Before.Dialog != "" { // what a dialog hid is not new
		for _, l := range s.Parent.Before.Lines {
			old[timeless(l.Text)] = old[timeless(l.Text)] || l.Zone != facts.Message
		}
	}
	for _, l := range s.After.Lines {
		if !l.Ticking && (!old[timeless(l.Text)] || l.Zone == facts.Message && s.Loaded() && s.Wrote()) {
			s.News = append(s.News, l)
		}
	}
}

// placeOf tells a control from the others of its view.
func placeOf(v *facts.View, c facts.Control) string {
	if c.Row > 0 && c.Form > 0 { // typing may change the row's title
		return c.Place + c.Name + "\n" + strconv.Itoa(c.Row)
	}
	if c.Row > 0 {
		return c.Place + c.Name + "\n" + Title(v.ListOf(c), c.Row-1)
	}
	if c.Field != nil {
		return c.Place + c.Field.Key
	}
	return c.Place + c.Name
}

func (j *Judge) noteRevealed(s *Step) {
	if s.Control == nil || s.Control.Field != nil && s.Action.Do != labs.ActionKeypress || s.picks() {
		if s.Loaded() {
			clear(j.revealers)
		}
		return
	}
	was := map[string]bool{}
	for _, c := range s.Before.Controls {
		if c.Row == 0 && s.Before.URL == s.After.URL {
			was[placeOf(s.Before, c)] = true
		}
	}
	filled := formFilledBy(s)
	if s.OpensBeside() { // what another row had brought is now this one's
		for key, by := range j.revealers {
			if by.Control.Place == s.Control.Place && by.OpensBeside() {
				j.revealers[key] = s
			}
		}
	}
	for _, c := range s.After.Controls {
		if c.Behind || c.Row > 0 && c.Field == nil && (s.Control.Row == 0 || slices.ContainsFunc(s.Before.Controls, func(o facts.Control) bool {
			return o.Handle == c.Handle && o.Name == c.Name && !s.Loaded() && !c.Submits
		})) {
			continue
		}
		if key := placeOf(s.After, c); (!was[key] || c.Form == filled) && (c.Row == 0 || c.Form > 0) {
			j.revealers[key] = s
		}
	}
}

// formFilledBy returns the form that was there already, and into which a row's control has put that row, or -1.
func formFilledBy(s *Step) int {
	if fields := editorOf(s); len(fields) > 0 {
		return fields[0].Form
	}
	return -1
}

func (j *Judge) noteRequests(s *Step) {
	opening := false
	for _, q := range s.Requests {
		if opening = opening || q.Resource == facts.Page && s.Control == nil; opening && q.Operation != "" && !q.Failed() {
			j.reads[requestKey(q)] = true // a page that is only opened changes nothing of its items
		}
		q.Reads = q.Operation == facts.Query || j.reads[requestKey(q)]
		switch {
		case q.Resource == facts.Page:
			j.scriptless, j.unstyled = false, false
		case q.Blocked && q.Resource == facts.Script && !isTelemetry(q):
			j.scriptless = true
		case q.Blocked && q.Resource == facts.Style && !strings.Contains(q.URL, "font"):
			j.unstyled = true
		}
		if !q.Done && j.opts.Explores {
			j.endless[requestKey(q)] = true
		}
		if q.Failed() && s.isIdle() && s.prev != nil && !slices.ContainsFunc(s.prev.Requests, func(p *facts.Request) bool { return p.URL == q.URL }) {
			j.unprompted[requestKey(q)] = true
		}
	}
}

// Echoes reports whether a page is the answer to a write itself. Its form has what was sent, and not what is kept.
func (s *Step) Echoes() bool { return s.Loaded() && s.Write() != nil && s.PageRequest() == s.Write() }

// isIdle reports whether the participant only looked or waited.
func (s *Step) isIdle() bool {
	return slices.Contains([]labs.ActionKind{"", labs.ActionWait, labs.ActionWaitFor, labs.ActionScreenshot}, s.Action.Do)
}

// presses reports whether the action operated its control, as a click does.
func (s *Step) presses() bool {
	switch s.Action.Do {
	case labs.ActionClick, labs.ActionDoubleClick, labs.ActionCheck, labs.ActionUncheck, labs.ActionAcceptDialog, labs.ActionDismissDialog:
		return s.Control != nil
	}
	return s.Control != nil && (s.Presses("Enter") || s.Presses(" ") || s.Presses("Space"))
}

// done reports whether the action was performed, and is not waiting at a dialog.
func (s *Step) done() bool { return s.Obstacle == "" && s.Opened == nil }

// Brought reports whether a control was not in reach before the step.
func (s *Step) Brought(c facts.Control) bool {
	return !c.Behind && (s.Loaded() && c.Zone != facts.Site || !slices.ContainsFunc(s.Before.Controls, func(o facts.Control) bool { return o.Place == c.Place && o.Name == c.Name && !o.Behind }))
}

// opensPicker reports whether the step has pressed a list that the page draws itself, which may hide its form until an option is taken.
func (s *Step) opensPicker() bool {
	return s != nil && s.Control != nil && s.Control.Is("picker") && s.presses() && !s.Loaded() && s.Write() == nil
}

// picks reports whether the step has taken an option from such a list, or left it.
func (s *Step) picks() bool {
	last := s.prev.acted()
	return last.opensPicker() && !s.Loaded() && s.Before.URL == s.After.URL && (s.Control == nil || last.Brought(*s.Control))
}

// unfolds reports whether the step opened a section of a form.
func (s *Step) unfolds() bool { return s.Control != nil && s.Control.Unfolds > 0 }

// reloads reports whether the step loaded afresh the address that was shown.
func (s *Step) reloads() bool {
	return s.Control == nil && s.Loaded() && s.Before.URL == s.After.URL && !s.isIdle() && !s.Wrote() && s.After.Status < 400
}

// beforeReload returns the step whose result a reload shows, or s if it is none.
func (s *Step) beforeReload() *Step {
	if s.reloads() {
		return s.prev.acted()
	}
	return s
}

// acted returns the nearest step at or before s in which the participant did something.
func (s *Step) acted() *Step {
	for s != nil && s.isIdle() {
		s = s.prev
	}
	return s
}

// settled returns the last step before the participant's next action.
func (s *Step) settled() *Step {
	for s.next != nil && s.next.isIdle() {
		s = s.next
	}
	return s
}

func isTelemetry(q *facts.Request) bool { return vocab.Telemetry.In(q.URL) }

var safeMethods = []string{http.MethodGet, http.MethodHead, http.MethodOptions, "QUERY", "PROPFIND", "REPORT", "SEARCH"}

func isWrite(q *facts.Request) bool {
	return !slices.Contains(safeMethods, q.Method) && q.Resource != "" && !q.Reads && !isTelemetry(q)
}

func requestKey(q *facts.Request) string {
	return strings.TrimSpace(q.Method + " " + pathShape(q.Path(), nil) + " " + q.Operation)
}

// Write returns the last write that the step sent, or nil.
func (s *Step) Write() *facts.Request {
	var found *facts.Request
	for _, q := range s.Requests {
		if q.Resource == facts.Page && !isWrite(q) && q.Status > 0 {
			break // what a new page sends by itself is not the action's
		}
		if isWrite(q) && !q.Blocked && (found == nil || q.Status > 0 || q.Failed()) && (found == nil || !found.Failed() || requestKey(found) == requestKey(q)) {
			found = q
		}
	}
	return found
}

// Wrote reports whether the step sent a write that the server took.
func (s *Step) Wrote() bool {
	q := s.Write()
	return q != nil && q.Done && !q.Failed()
}

// Kept reports whether the step's result is meant to outlast the page: the server took a write,
// the browser took a form's Save, or rows came, went or were marked in a list that the app keeps there and has no button to save.
func (s *Step) Kept() bool {
	if s.Wrote() || s.Control == nil || s.Control.Href != "" || s.Loaded() || s.Sent == nil && s.origin() == nil {
		return s.Wrote()
	}
	if s.stores() && s.Sent != nil && s.Sent.Outcome == Accepted && vocab.Save.In(s.Control.Name) {
		return true
	}
	if !sameQuery(s.Before, s.After) {
		return false
	}
	unsaved := slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool { return c.Field == nil && vocab.Save.Begins(c.Name) && !c.Submits })
	return !unsaved && slices.ContainsFunc(s.Before.Lists, func(l facts.List) bool {
		now := s.After.List(l.Key)
		return l.Stored && (len(missing(l, now))+len(missing(now, l)) > 0 || s.marksRowOf(l))
	})
}

// stores reports whether the step has changed the browser's local storage.
func (s *Step) stores() bool { return s.Before.Storage != s.After.Storage }

// marksRowOf reports whether a step has ticked a row's box as done, which a count follows, and not selected that row for something.
func (s *Step) marksRowOf(l facts.List) bool {
	selects := func(text string) bool { return vocab.Select.In(text) }
	return s.Action.Do == labs.ActionCheck && s.Control.Row > 0 && s.Before.ListOf(*s.Control).Key == l.Key && len(s.News) > 0 && !selects(s.Control.Name+" "+s.Control.Hint) &&
		!slices.ContainsFunc(s.After.Lines, func(line facts.Line) bool { return line.List == 0 && selects(line.Text) }) &&
		slices.ContainsFunc(s.News, func(line facts.Line) bool { return isRenumbered(s.Before, line.Text) })
}

// Changed reports whether a person could tell the page after the step from the page before,
// other than in that an earlier message has gone.
func (s *Step) Changed() bool {
	lasting := func(v *facts.View) []facts.Line {
		return slices.DeleteFunc(slices.Clone(v.Lines), func(l facts.Line) bool { return l.Zone == facts.Message })
	}
	same := func(a, b facts.Line) bool {
		return a.Text == b.Text || b.Ticking || timeless(a.Text) == timeless(b.Text)
	}
	return s.Before.Looks != s.After.Looks || len(s.News) > 0 || s.Before.Title != s.After.Title || !slices.EqualFunc(lasting(s.Before), lasting(s.After), same)
}

// origin returns the step in a row from which s follows, such as the press of a
// row's Delete before its confirmation. It is nil if there is none.
func (s *Step) origin() *Step {
	const farthest = 4
	at := s
	for range farthest {
		if at == nil || at.Control == nil || at != s && at.Write() != nil || at.Control.Zone == facts.Site && at.Control.Href != "" && at.Control.Row == 0 {
			return nil
		}
		if at.Control.Row > 0 && (at.Parent == nil || at.Parent.Control.Row == 0) {
			return at
		}
		at = at.Parent
	}
	return nil
}

// begun is the step with which a write began in a row, or else s.
func (s *Step) begun() *Step {
	if from := s.origin(); from != nil && s.Write() != nil {
		return from
	}
	return s
}

// called is the name of the step's control, if there is such a step and it has one.
func (s *Step) called() string {
	if s == nil || s.Control == nil {
		return ""
	}
	return s.Control.Name
}

// did words the step's action, for a sentence.
func (s *Step) did() string {
	switch {
	case s.Control != nil && s.Control.Field != nil && s.Presses("Enter"):
		return "Enter in " + s.Control.Called()
	case s.Control != nil:
		return s.Control.Called()
	case !s.Action.IsZero() && s.Action.Ref == "":
		return s.Action.String()
	case s.Action.Do == labs.ActionBack:
		return "Back"
	case s.Action.Do == labs.ActionKeypress:
		return "the key " + strconv.Quote(strings.Join(s.Action.Keys, "+"))
	case s.Action.Do == labs.ActionNavigate, s.prev == nil:
		return "opening the page"
	}
	return "the action " + strings.ReplaceAll(string(s.Action.Do), "_", " ")
}
