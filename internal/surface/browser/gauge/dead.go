package gauge

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// idleness is what one use says of a control.
type idleness int

const (
	unjudged idleness = iota
	effective
	// excused means that nothing happened, and that nothing was to be expected.
	excused
	// doubtful means that nothing happened, which may be right in this state.
	doubtful
	idle
)

// record is what all the uses of a control have shown.
type record struct {
	worked, awaited, certain bool
	states                   map[string]bool // the looks of the pages on which it was doubtful
}

func named(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }

var (
	// unseen are controls that have nothing to do in the state in which they are first met.
	unseen = named(`^\W*(pause|stop|mute|skip to)\b|\bto (the )?top\b|^\W*(top|start|resume|lap|today|home)$`)
	// renews have done their work if they fetch or draw the same again.
	renews      = named(`\b(refresh|reload|retry|try again|sync|recalculate|check (again|now|for))\b|[↻⟳]`)
	sorts       = named(`\b(sort|order by)\b`)
	filters     = named(`^(filter|apply( filters?)?)$`)
	nowhere     = named(`#[\w-]+$`)
	firstOfMany = named(`\b1 ?(of|/) ?([2-9]|\d\d+)\b`)
	// onTicked act on what is ticked, and resets on what was entered.
	onTicked = named(`\w.*\b(completed|done|selected|checked|finished)\b`)
	resets   = named(`^(clear|reset)\b|zurücksetzen|^(réinitialiser|restablecer|limpiar)`)
	// dismisses may be there to take a message away.
	dismisses = named(`\b(dismiss|close|hide|clear|reset|cancel|undo|ok(ay)?|got it|read)\b|^\W*$`)
	// stateful often have nothing to do.
	stateful = named(`^(all|none|any|default|newest|latest|oldest|list|grid|light|cancel|next|last|more|[›»→↓▼+]|\d+)$|\b(sort|order by|all|next|move|empty|apply)\b|\bview$`)
	// reversals have something to do only after their counterpart.
	reversals = [][2]*regexp.Regexp{
		{named(`^undo\b`), named(`delete|remove|clear|archive`)},
		{named(`^redo\b`), named(`^undo\b`)},
		{named(`^(prev(ious)?|first|back)( page| step| slide)?$|^\W*prev(ious)?\b|^[‹«←]$`), named(`next|last|continue|[›»→]`)},
		{named(`^[-−–]$|decrease|fewer|zoom out`), named(`^\+$|increase|more|zoom in`)},
	}
)

func (g *Gauge) idleness(a *action, p Page) idleness {
	u := a.use
	operated := a.Kind == labs.ActionKeypress || len(a.Keys) == 0 && slices.Contains([]labs.ActionKind{labs.ActionClick, labs.ActionCheck, labs.ActionUncheck}, a.Kind)
	switch {
	case u == nil || !u.Judged || !operated:
		return unjudged
	case a.noticed || g.changed(u, u.Before, p.Sight) || p.Route != u.Before.Route && !strings.Contains(p.Route, "#") || p.Noticed:
		return effective
	case slices.ContainsFunc(a.said, func(line string) bool { return !waiting.MatchString(line) }):
		return effective
	case renews.MatchString(u.Name) && (p.Redrawn || len(a.requests) > 0):
		return effective
	case g.scriptless || unseen.MatchString(u.Name) || len(a.exceptions) > 0 || slices.ContainsFunc(a.requests, (*request).explains):
		return unjudged
	}
	return g.expectation(a, p)
}

// changed reports whether a page differs after a use, other than in that an
// earlier action's message has gone, as it would have anyway.
func (g *Gauge) changed(u *use, before, after Sight) bool {
	mended := (before.Alarm != "" || complaint.MatchString(before.Flash)) && (u.Submits || before.Document == after.Document)
	stale := g.flashed[before.Flash] && !mended && !u.InFlash && !dismisses.MatchString(u.Name)
	return after.Looks != before.Looks && (after.Rest != before.Rest || after.Flash != "" || before.Flash == "" || !stale)
}

// expectation says how surely a use that changed nothing should have.
func (g *Gauge) expectation(a *action, p Page) idleness {
	u, name := a.use, strings.TrimSpace(a.use.Name)
	wrote := slices.ContainsFunc(a.requests, (*request).writes)
	entered := slices.ContainsFunc(u.Before.Fields, func(e Entry) bool { return e.Typed && !e.Empty })
	for _, pair := range reversals {
		if pair[0].MatchString(name) && !pair[1].MatchString(g.worked) {
			return excused
		}
	}
	switch {
	case u.Chosen, p.Repeated != "", u.Submits && !u.Edited, wrote && (p.Notice != "" || confirms(u.Before, p)):
		return excused
	case u.Submits && g.unfilled != u.Before.Text && (slices.ContainsFunc(u.Entries, Entry.searches) || filters.MatchString(name)):
		return excused // the page has followed the field by itself
	case u.Submits && (p.URL != u.Before.URL || !u.Lists && slices.ContainsFunc(u.Entries, Entry.searches)):
		return excused // the search has run, or had nothing to narrow
	case u.Href != "" && (p.Anchored || leadsHere(u.Href, u.Before.URL)):
		return excused
	case onTicked.MatchString(name) && !u.InRow:
		if u.AnyChecked {
			return idle
		}
		return excused
	case resets.MatchString(name) && entered, strings.EqualFold(name, "cancel") && (u.IsListed() || u.Before.Modal != ""):
		return idle
	case resets.MatchString(name) && !strings.Contains(strings.ToLower(name), " all"):
		return excused
	case u.Submits && entered && !slices.ContainsFunc(u.Entries, Entry.searches),
		strings.HasPrefix(strings.ToLower(name), "next") && firstOfMany.MatchString(p.Text):
		return idle
	case g.opts.Thorough && (sorts.MatchString(name) && u.Lists || nowhere.MatchString(u.Href) && !stateful.MatchString(name)):
		return idle
	case u.Href != "", u.StandsOut, stateful.MatchString(name), u.Submits && slices.ContainsFunc(u.Entries, Entry.searches):
		return doubtful
	}
	return idle
}

// confirms reports whether a page has said again that it worked, as "Saved at 10:42" does.
func confirms(before Sight, p Page) bool {
	return slices.ContainsFunc(strings.Split(p.Text, "\n"), func(line string) bool { return !strings.Contains(before.Text, line) && praises(line) })
}

// leadsHere reports whether a link names the page that it is on, or the site's front page.
func leadsHere(href, here string) bool {
	to, err := url.Parse(href)
	at, _ := url.Parse(here)
	if err != nil || at == nil {
		return true
	}
	plain := to.RawQuery == "" && strings.Trim(to.Fragment, "/") == ""
	return href == here || plain && (to.Path == at.Path || to.Path == "/")
}

func (g *Gauge) judgeControl(a *action, p Page) {
	verdict := g.idleness(a, p)
	if verdict == unjudged {
		return
	}
	u := a.use
	r := g.controls[u.Key]
	if r == nil {
		r = &record{states: map[string]bool{}}
		g.controls[u.Key] = r
	}
	switch verdict {
	case effective:
		r.worked, g.worked = true, u.Name
	case doubtful, idle:
		state := u.Before.Looks
		if u.StandsOut && !stateful.MatchString(u.Name) { // had it been the choice, a neighbour would have taken that over
			state += g.worked
		}
		r.awaited, r.certain, r.states[state] = true, r.certain || verdict == idle, true
		format, args := "%s does nothing: the page is the same after it is used", []any{u.Called}
		if i := slices.IndexFunc(a.requests, (*request).writes); i >= 0 {
			format, args = "%s shows no result: it sends %s, and the page is the same afterwards", append(args, a.requests[i].String())
		}
		f := g.add(labs.SignalDeadControl, u.Key, u.Before, u.Called, format, args...)
		f.Doubtful, f.cleared = !r.certain && len(r.states) < 2, func() bool { return r.worked }
		a.reprieves = append(a.reprieves, func(later Page) {
			r.worked = r.worked || a.noticed || g.changed(u, p.Sight, later.Sight) || len(later.Said) > 0
		})
	}
}

// Idle reports whether the control with that key has been used, and never to any effect.
func (g *Gauge) Idle(key string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	r := g.controls[key]
	return r != nil && !r.worked
}
