package rules

import (
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/facts"
	"github.com/humanishtest/humanish/internal/evidence/vocab"
	"github.com/humanishtest/humanish/labs"
)

// effect is what one use says of a control.
type effect int

const (
	unjudged effect = iota
	effective
	// excused means that nothing happened, and that nothing was to be expected.
	excused
	// doubtful means that nothing happened, which may be right in this state.
	doubtful
	idle
)

// uses is what all the uses of a control have shown.
type uses struct {
	worked, certain bool
	// states has the looks of the pages on which it did nothing.
	states map[string]bool
}

// causeOf tells the control of a step from all others, in any row and on any page of its kind.
func (j *Judge) causeOf(s *Step) string {
	if s.Control == nil {
		return s.did()
	}
	if s.Sent != nil && s.Presses("Enter") && s.Control.Field != nil { // that is as good as the form's button
		for _, o := range j.sent {
			if o.Step.Control.Field == nil && o.Outcome == Accepted && o.isFormOf(s.Sent) {
				return j.causeOf(o.Step)
			}
		}
	}
	return j.ControlID(s.Before, *s.Control)
}

// ControlID is the same for a control in any row, and on any page of its kind.
func (j *Judge) ControlID(v *facts.View, c facts.Control) string {
	if c.Zone == facts.Site {
		return j.KeyOf(v, c) + c.Place
	}
	if c.Row > 0 {
		return j.KeyOf(v, c) + c.Place + v.ListOf(c).Key
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(j.ViewOf(v), "/"), "/")
	first, _, _ = strings.Cut(first, "?")
	return j.KeyOf(v, c) + c.Place + strings.TrimPrefix(first, "#")
}

// deadControl finds a control whose use has never had an effect that a person could notice.
func deadControl(j *Judge, s *Step) {
	verdict := j.effectOf(s)
	if verdict == unjudged || verdict >= doubtful && hasNothingToSort(s) {
		return
	}
	id := j.causeOf(s)
	u := j.uses[id]
	if u == nil {
		u = &uses{states: map[string]bool{}}
		j.uses[id] = u
	}
	if verdict == effective {
		j.checkNewRow(s)
		j.checkWorksOnce(s)
	}
	if u.worked = u.worked || verdict == effective; verdict < doubtful {
		return
	}
	u.certain, u.states[s.Before.Looks] = u.certain || verdict == idle || j.opts.Confirms, true
	f := j.report(labs.SignalDeadControl, id, s, s.Before, "%s %s", s.did(), nothingDone(s))
	j.about(f, s.Before, s.Control)
	if f.Requests = writesOf(s); s.Sent != nil {
		f.From = s.Sent.first.Step
	}
	// In no state may the way out of a form leave it open without a word.
	staysOpen := verdict == idle && s.Sent != nil && s.Sent.Outcome == Cancelled && s.Sent.isUntouched() && s.Parent != nil && !vocab.Reset.In(s.Control.Name) && s.Parent == s.prev.acted() && len(openedFields(s.Parent)) > 0
	f.unless = func() bool {
		late := s.next != nil && s.next.isIdle() && (s.next.Changed() || s.next.Noticed)
		return u.worked && !staysOpen || late || !u.certain && len(u.states) < 2 || j.leadsHereElsewhere(s)
	}
}

// isSentBack reports whether the server has answered a link with the same page and a message, which may have stood there already.
func isSentBack(s *Step) bool {
	return s.Loaded() && s.Control.Href != "" && s.Control.Href != s.After.URL && slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool { return l.Zone == facts.Message })
}

func hasNothingToSort(s *Step) bool {
	return Sorts(s.Before, *s.Control) && len(MainList(s.Before).Rows) < 2
}

// leadsHereElsewhere reports whether a link has no address on its own page only: on another, it leads to this one.
func (j *Judge) leadsHereElsewhere(s *Step) bool {
	link := s.Control
	here, _, _ := strings.Cut(s.Before.URL, "#")
	return link.Role == "link" && link.Href == "" && slices.ContainsFunc(j.steps, func(o *Step) bool {
		return o.Loaded() && slices.ContainsFunc(o.After.Controls, func(c facts.Control) bool { return c.Href == here && c.Place == link.Place && c.Name == link.Name })
	})
}

// checkNewRow looks for a control that did nothing in a row that had just been added, and works in it after a reload.
func (j *Judge) checkNewRow(s *Step) {
	reload := s.prev.acted()
	if s.Control.Row == 0 || reload == nil || !reload.reloads() || reload.prev.acted() == nil {
		return
	}
	dead := reload.prev.acted()
	added := dead.prev.acted()
	if dead.Control == nil || j.causeOf(dead) != j.causeOf(s) || rowTitle(dead) != rowTitle(s) || dead.Changed() || dead.Noticed || len(dead.Requests)+len(dead.Exceptions) > 0 || dead.Answered != nil ||
		added == nil || added.Sent == nil || isEditor(added.Sent) || added.Loaded() || added.Before.Shows(rowTitle(s)) {
		return
	}
	f := j.report(labs.SignalDeadControl, "until a load "+j.causeOf(s), s, dead.Before, "%s does nothing in a row that %s has just added, and works after a reload", dead.did(), added.did())
	j.compares(j.about(f, dead.Before, dead.Control), added.Sent.first, "what it does after a reload", "nothing")
}

// opened names the dialog or the form that a step has brought up without a load, if any.
func opened(s *Step) string {
	switch {
	case s.Loaded():
	case s.After.Dialog != "" && s.Before.Dialog == "":
		return "dialog"
	case len(openedFields(s)) > 0:
		return "form"
	}
	return ""
}

// checkWorksOnce looks for a control that opens a dialog or a form once, then does nothing, and opens it again when the page has been loaded afresh.
func (j *Judge) checkWorksOnce(s *Step) {
	const farthest = 3
	load, what := s.prev.acted(), opened(s)
	for load != nil && load.Control != nil && load.Write() == nil && s.Step-load.Step < farthest {
		load = load.prev.acted()
	}
	if what == "" || load == nil || load.Control != nil || !load.Loaded() {
		return
	}
	dead := load.prev.acted()
	if dead == nil || dead.Control == nil || j.causeOf(dead) != j.causeOf(s) || dead.Control.Chosen && dead.Control.Role == "tab" || dead.Obstacle != "" || dead.settled().After.Looks != dead.Before.Looks || dead.Changed() || dead.Noticed || len(dead.Exceptions) > 0 || dead.Answered != nil {
		return
	}
	if slices.ContainsFunc(dead.Before.Controls, func(c facts.Control) bool { // a part of it is open still
		return s.Brought(c) && slices.ContainsFunc(s.After.Controls, func(o facts.Control) bool { return o.Place == c.Place && o.Name == c.Name })
	}) {
		return
	}
	for first := dead.prev; first != nil && first.Before.Document == dead.Before.Document; first = first.prev {
		if first.Control != nil && j.causeOf(first) == j.causeOf(s) && opened(first) == what {
			f := j.report(labs.SignalDeadControl, "until a load "+j.causeOf(s), s, dead.Before, "%s opens its "+what+" once, and then does nothing until the page is loaded again", dead.did())
			j.compares(j.about(f, dead.Before, dead.Control), first, "the "+what, "nothing")
			return
		}
	}
}

func nothingDone(s *Step) string {
	_, fragment, _ := strings.Cut(s.Control.Href, "#")
	switch {
	case s.Obstacle == facts.Unchanged:
		return "does not change when it is pressed"
	case s.Write() != nil:
		return "shows no result: it sends " + s.Write().String() + ", and the page is the same afterwards"
	case fragment != "" && !strings.Contains(fragment, "/"):
		return `leads to "#` + fragment + `", and no element of the page has that id`
	}
	return "does nothing: the page is the same after it is used"
}

// Idle reports whether a control has been used, and never to any effect.
func (j *Judge) Idle(v *facts.View, c facts.Control) bool {
	u := j.uses[j.ControlID(v, c)]
	return u != nil && !u.worked
}

func (j *Judge) effectOf(s *Step) effect {
	c := s.Control
	if !s.presses() || c.Disabled || c.Role == "option" || c.Field != nil && (!c.Is("checkbox", "radio") || c.Field.ReadOnly) || s.Before.Foreign {
		return unjudged
	}
	explained := func(q *facts.Request) bool {
		return !isTelemetry(q) && (q.Blocked || q.Resource == facts.Frame || q.Resource != facts.Image && (q.Failed() || !q.Done))
	}
	said := slices.ContainsFunc(s.Said, func(text string) bool { return !vocab.Busy.Begins(text) && !s.Before.Shows(text) })
	switch {
	case s.Obstacle != "" && s.Obstacle != facts.Unchanged:
		return unjudged
	case s.Opened != nil, s.Answered != nil, s.Changed(), s.Noticed, s.Rejected, said, s.After.Foreign:
		return effective
	case vocab.Refresh.In(c.Name) && (s.Redrawn || len(s.Requests) > 0):
		return effective
	case isSentBack(s), j.scriptless, s.RanAway(), len(s.Exceptions) > 0, slices.ContainsFunc(s.Requests, explained), isBusy(s), isAlike(s) && !j.isEverDisabled(s), j.hasOpenedAlready(s):
		return unjudged
	}
	return j.expectation(s)
}

// hasOpenedAlready reports whether another link to the same fragment has had an effect. Unless it has the same name, that must still be in view.
func (j *Judge) hasOpenedAlready(s *Step) bool {
	_, fragment, _ := strings.Cut(s.Control.Href, "#")
	return len(fragment) > 1 && slices.ContainsFunc(j.steps, func(o *Step) bool {
		return o.Control != nil && o.Control.Href == s.Control.Href && o.Control.Place != s.Control.Place && o.Changed() &&
			(o.Control.Name == s.Control.Name || len(o.News) > 0 && hasLine(s.Before, o.News[0].Text, o.News[0].Where))
	})
}

// isAlike reports whether the control led to another address that looks the same, or took a message away.
func isAlike(s *Step) bool {
	before, _, _ := strings.Cut(s.Before.URL, "#")
	after, _, _ := strings.Cut(s.After.URL, "#")
	dismissed := len(s.After.Lines) < len(s.Before.Lines) && (!slices.ContainsFunc(s.After.Controls, func(c facts.Control) bool { return c.Handle == s.Control.Handle }) ||
		vocab.Reset.In(s.Control.Name) || vocab.Cancel.In(s.Control.Name) || s.Control.Form > 0)
	return strings.TrimSuffix(before, "?") != strings.TrimSuffix(after, "?") || dismissed
}

// expectation says how surely a use that changed nothing should have.
func (j *Judge) expectation(s *Step) effect {
	c, name := s.Control, s.Control.Name
	switch {
	case c.Is("checkbox") && c.List > 0 && c.Row == 0 && len(s.Before.ListOf(*c).Rows) < 2: // it may have no row to tick
		return excused
	case s.Obstacle == facts.Unchanged && !repeatsMessage(s) && !c.Is("radio"):
		return idle
	case c.Field != nil, c.Chosen, c.PointedAt, repeatsMessage(s), isContainer(s), c.Href != "" && (s.After.Anchored || leadsHere(c.Href, s.Before.URL)):
		return excused
	case vocab.Reset.Begins(name) || vocab.Ticked.In(name) && strings.Contains(name, " ") && c.Row == 0:
		return clears(s, j.hasEdits(s))
	case IsCancel(name):
		return cancels(s)
	case isSender(s):
		return sends(s, s.Before.Fields(c.Form), j.hasEdits(s))
	case slices.ContainsFunc(s.After.Controls, func(now facts.Control) bool {
		return now.Handle == c.Handle && now.Frame == c.Frame && now.Reads != c.Reads
	}) && !s.Loaded():
		return excused // its tip says that it has switched, and there may be nothing to show or hide
	case c.Role == "link" && (vocab.Absence.Begins(name) || isBreadcrumb(s.Before, *c)):
		return excused
	case (vocab.Save.In(name) || vocab.Apply.Is(name)) && s.Wrote() && !isChangedSinceLoad(s):
		return excused
	case mayRest(s.Before, *c) && !j.isEverDisabled(s), movesOptions(s), vocab.Search.In(name) && hasFollowedTyping(s):
		return excused
	case j.mayBeChosen(s):
		return doubtful
	}
	return idle
}

// hasEdits reports whether the form of a step's control holds something other than it did.
func (j *Judge) hasEdits(s *Step) bool {
	if s.Sent != nil {
		return slices.ContainsFunc(s.Sent.Entries, func(e Entry) bool { return e.Edited && e.Field.Value != e.Was })
	}
	return slices.ContainsFunc(s.Before.Fields(s.Control.Form), func(f facts.Control) bool { e, ok := j.edits[fieldID(f)]; return ok && e.was != f.Field.Value })
}

// isBreadcrumb reports whether a link is named as the page is that it stands on.
func isBreadcrumb(v *facts.View, link facts.Control) bool {
	return link.Name != "" && link.Row == 0 && (link.Name == v.Heading() || strings.HasSuffix(v.Title, link.Name) && strings.Contains(link.Name, " ") || slices.ContainsFunc(v.Controls, func(c facts.Control) bool { return c.Chosen && c.Href != "" && c.Name == link.Name }))
}

// isChangedSinceLoad reports whether an earlier step has changed the document in which a step begins.
func isChangedSinceLoad(s *Step) bool {
	for at := s.prev; at != nil && at.Before.Document == s.Before.Document; at = at.prev {
		if at.Control != nil && at.Changed() {
			return true
		}
	}
	return false
}

// hasFollowedTyping reports whether the page has already answered what was typed before a step.
func hasFollowedTyping(s *Step) bool {
	typed := s.prev.acted()
	return typed != nil && typed.Action.Do == labs.ActionFill && (typed.Before.URL != s.Before.URL || typed.Before.Document != s.Before.Document)
}

// repeatsMessage reports whether the page has said again what it was saying.
func repeatsMessage(s *Step) bool {
	return slices.ContainsFunc(s.After.Lines, func(l facts.Line) bool {
		return l.Zone == facts.Message && (s.Write() != nil || slices.Contains(s.Said, l.Text)) || len(s.Said) == 1 && l.Text == s.Said[0]
	})
}

// isContainer reports whether a control may only listen for what is in it.
func isContainer(s *Step) bool {
	c := s.Control
	return c.Wraps && (c.Role != "" || !s.Redrawn && c.Row > 0 || !isWordy(c.Name))
}

func isSender(s *Step) bool {
	c := s.Control
	if fields := s.Before.Fields(c.Form); len(fields) == 1 && IsSearch(fields[0]) && !c.Submits && vocab.Create.Begins(c.Name) {
		return false // it only stands beside the search
	}
	return c.Form > 0 && c.Href == "" && (c.Submits || len(s.Before.Buttons(c.Form)) == 1 || vocab.Save.In(c.Name) || vocab.Create.In(c.Name))
}

// mayRest reports whether a control has nothing to do in most states, as Undo has, or says nothing of what it should do, as a time with a tip does.
func mayRest(v *facts.View, c facts.Control) bool {
	return isMoment(c.Name) || vocab.Resting.Is(c.Name) || vocab.Back.Begins(c.Name) || !isWordy(c.Name) && !IsNext(v, c) || strings.HasPrefix(strings.ToLower(c.Name), "skip ")
}

// isEverDisabled reports whether a control has been seen disabled, so that it says by itself when it has nothing to do.
func (j *Judge) isEverDisabled(s *Step) bool {
	c := s.Control
	return c.Row == 0 && isWordy(c.Name) && slices.ContainsFunc(j.steps, func(o *Step) bool {
		return o.After.Spinners == 0 && !o.After.Pending() && slices.ContainsFunc(o.After.Controls, func(then facts.Control) bool { return then.Disabled && then.Place == c.Place && then.Name == c.Name })
	})
}

// movesOptions reports whether a control stands by two lists between which it moves what is marked.
func movesOptions(s *Step) bool {
	all := s.Before.Controls
	i := slices.IndexFunc(all, func(c facts.Control) bool { return c.Handle == s.Control.Handle })
	return i >= 0 && slices.ContainsFunc(all[max(0, i-3):min(len(all), i+2)], func(c facts.Control) bool { return c.Is("multiple") && isTransferList(s.Before, c) })
}

// mayBeChosen reports whether a control may ask for what is already so.
func (j *Judge) mayBeChosen(s *Step) bool {
	c := s.Control
	return c.Wraps || c.StandsOut || vocab.Next.Begins(c.Name) || vocab.Sort.In(c.Name) || c.List > 0 && c.Row == 0 || !j.opts.Explores && (s.Redrawn || c.Href != "")
}

// cancels is for a way out, which has work to do only where something was opened.
func cancels(s *Step) effect {
	if s.Before.Dialog != "" || s.Control.Row > 0 || s.Parent != nil && !s.Parent.Loaded() && s.Parent.Before.URL == s.Before.URL {
		return idle
	}
	return excused
}

// clears is for a control that acts on what was entered or ticked.
func clears(s *Step, edited bool) effect {
	ticked := slices.ContainsFunc(s.Before.Controls, func(c facts.Control) bool { return c.Row > 0 && c.Is("checkbox") && c.Field.Value == "on" })
	ticked = ticked || strings.ContainsAny(s.Control.Name, "123456789") // it says how many
	if vocab.Ticked.In(s.Control.Name) && ticked && s.Control.Form == 0 || !vocab.Ticked.In(s.Control.Name) && edited {
		return idle
	}
	return excused
}

// sends is for the button of a form.
func sends(s *Step, fields []facts.Control, edited bool) effect {
	unfit := slices.ContainsFunc(fields, func(f facts.Control) bool {
		return f.IsText() && strings.TrimSpace(f.Field.Value) == "" && !IsSearch(f)
	})
	followed := s.Control.Row == 0 && s.prev != nil && s.prev.acted() != nil && !slices.EqualFunc(s.prev.acted().Before.Lists, s.Before.Lists, sameRows)
	switch {
	case !edited, unfit, followed, s.Wrote(), hasFollowedTyping(s):
		return excused
	case slices.ContainsFunc(fields, IsSearch) || vocab.Search.In(s.Control.Name):
		blank := !slices.ContainsFunc(fields, func(f facts.Control) bool { return f.IsText() && f.Field.Value != "" })
		if scope, titles := ScopeOf(s.Before, s.Control.Form); len(MainList(s.Before).Rows) < 2 || titles != "" && (blank || scope.Field.Value != titles) {
			return excused
		}
		return doubtful
	}
	return idle
}

// leadsHere reports whether a link names the page that it is on, or the site's front page.
func leadsHere(href, here string) bool {
	to, err := facts.ParseURL(href)
	at, _ := facts.ParseURL(here)
	if err != nil || at == nil {
		return true
	}
	for name, values := range to.Query() {
		if !slices.Equal(values, at.Query()[name]) {
			return false
		}
	}
	plain := (to.RawQuery == "" || to.Path == at.Path) && strings.Trim(to.Fragment, "/") == ""
	return href == here && strings.Contains(to.Fragment+"/", "/") && (to.Fragment == "" || strings.Contains(to.Fragment, "/")) || plain && (to.Path == at.Path || to.Path == "/")
}
