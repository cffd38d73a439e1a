// Package gauge decides which signals a browser session has met. It is told of
// actions, requests and pages, and touches no browser itself.
//
// Its answer comes at the end, since what happens later can clear a suspect: a
// control may work in another state, and a request may turn out to be a poll.
package gauge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// Options configure a Gauge.
type Options struct {
	// Step returns the number of the action that is under way or was the last.
	Step func() int
	// Patience is how long a page that has not answered an action is watched, as
	// long as it has something under way. Otherwise it gets an eighth of that.
	Patience time.Duration
	// Keyboard turns on focus problems.
	Keyboard bool
	// Thorough is for a participant that tries an idle control again in other
	// states, and does not wait by itself for a page that says that it is busy.
	Thorough bool
}

// Finding is a signal, with a key that is the same in another session that meets it.
type Finding struct {
	labs.Signal
	Key string
	// Doubtful marks a control that did nothing in too few states to be called dead.
	Doubtful bool
	// Late marks one that was met only after a wait.
	Late bool

	cleared func() bool
}

// Gauge follows one session. It is safe for concurrent use.
type Gauge struct {
	opts Options

	mu      sync.Mutex
	started bool
	found   []*Finding
	keys    map[string]*Finding
	last    Page
	now     *action // nil between actions
	late    bool    // the page was waited for after the last action
	// suspect is the last action, if a slow page could still answer it.
	suspect *action

	network
	controls map[string]*record
	worked   string          // the name of the last control that had an effect
	opener   surface.Control // the control that opened the modal dialog
	// unfilled is the text of the page before the last field was filled.
	unfilled string
	// flashed has the passing messages that came in answer to an action.
	flashed map[string]bool
	// step is the last form that was sent as a step of several.
	step  *use
	typed []string
	sent  []submitted
}

// action is what is known of the action under way.
type action struct {
	labs.Action
	use        *use
	requests   []*request
	exceptions []string
	said       []string
	// reprieves withdraw the judgement of it if a later page calls for that.
	reprieves []func(Page)
	// noticed is set by an effect outside the page, such as a download, and
	// spoke by an alert.
	noticed, spoke bool
}

// New returns a gauge that records nothing until Start.
func New(opts Options) *Gauge {
	return &Gauge{opts: opts, keys: map[string]*Finding{}, controls: map[string]*record{}, flashed: map[string]bool{}, network: newNetwork()}
}

// Start takes the first page of the session.
func (g *Gauge) Start(p Page) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.started = true
	if r := g.document; r != nil && r.isBroken() {
		g.add(labs.SignalBrokenLink, r.path(), p.Sight, "", "the first page answers %s", r.outcome())
	}
	g.inspect(p)
}

// Begin says that an action is about to be performed. One that answers a dialog
// continues the action that opened it.
func (g *Gauge) Begin(a labs.Action, underDialog bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if a.Text != "" && (a.Kind == labs.ActionFill || a.Kind == labs.ActionType || a.Kind == labs.ActionAcceptDialog) {
		g.noteTyped(a.Text)
	}
	if a.Kind == labs.ActionFill || a.Kind == labs.ActionSelect {
		g.unfilled = g.last.Text
	}
	switch {
	case underDialog && g.now != nil:
		g.now.spoke = false
	case g.started:
		if !waits(a) {
			g.suspect = nil
		}
		g.now, g.late = &action{Action: a}, false
	}
}

// Heard takes a message from the page's script.
func (g *Gauge) Heard(payload string) {
	var message struct {
		Use   *use
		Focus *Flaw
	}
	if json.Unmarshal([]byte(payload), &message) != nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	switch f := message.Focus; {
	case g.now == nil:
	case message.Use != nil && g.now.use == nil:
		g.disown(g.now)
		g.now.use, g.now.requests, g.now.exceptions = message.Use, nil, nil
	case f != nil && g.opts.Keyboard && !g.unstyled:
		g.add(labs.SignalFocusProblem, f.Key, g.last.Sight, f.Control, "%s", f.Text)
	}
}

// Noticed says that something happened outside the page: a download, a new tab,
// a file picker or, if spoke is set, an alert.
func (g *Gauge) Noticed(spoke bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, a := range []*action{g.now, g.suspect} {
		if a != nil {
			a.noticed, a.spoke = true, a.spoke || spoke
		}
	}
}

// Suspects reports whether the page should be given to End once more before the
// next action, since it may have answered the last one late.
func (g *Gauge) Suspects() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.suspect != nil && g.now == nil
}

// Patience returns how long after the action a later page could still change
// the judgement. It is zero for a page that has answered.
func (g *Gauge) Patience(p Page) time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	wait := g.patience(p)
	if !p.Pending && len(g.open) == 0 {
		wait /= 8
	}
	g.late = g.late || wait > 0
	return wait
}

func (g *Gauge) patience(p Page) time.Duration {
	a := g.now
	if a == nil {
		return 0
	}
	a.said = append(a.said, p.Said...)
	if failed, _ := g.unspoken(a, p); failed != nil && !failed.document || g.opts.Thorough && g.busy(a, p) {
		return g.opts.Patience
	}
	if _, text := g.focusProblem(a, p); text != "" || g.opts.Thorough && p.Pending && narrows(a, p) {
		return g.opts.Patience / 4
	}
	if g.idleness(a, p) < doubtful || a.use.Before.Document != p.Document {
		return 0
	}
	switch r := g.controls[a.use.Key]; {
	case r == nil || !r.worked && !r.awaited:
		return g.opts.Patience
	case r.worked:
		return 0
	}
	return g.opts.Patience / 8
}

// narrows reports whether an action has changed a search, which a page often answers after a delay.
func narrows(a *action, p Page) bool {
	return a.Kind == labs.ActionFill && searching.MatchString(a.Target.Role+" "+a.Target.Name) ||
		a.Kind == labs.ActionSelect && slices.ContainsFunc(p.Fields, Entry.searches)
}

// End judges the action by the page that followed it. Of one that failed, only the page is judged.
func (g *Gauge) End(p Page, performed bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if a := g.suspect; a != nil {
		a.said = append(a.said, p.Said...)
		for _, reprieve := range a.reprieves {
			reprieve(p)
		}
	}
	if a := g.now; a != nil && performed {
		a.said = append(a.said, p.Said...)
		g.judgeRequests(a, p)
		g.judgeExceptions(a)
		g.judgeControl(a, p)
		g.judgeForm(a, p)
		g.judgeWayBack(a, p)
		if p.Flash != g.last.Flash {
			g.flashed[p.Flash] = true
		}
		if key, text := g.focusProblem(a, p); text != "" {
			g.add(labs.SignalFocusProblem, key, a.use.Before, a.use.Called, "%s", text)
		}
		if a.use != nil && a.use.Before.Modal == "" && p.Modal != "" {
			g.opener = a.use.Control
		}
		if len(a.reprieves) > 0 {
			g.suspect = a
		}
	}
	g.now = nil
	if g.started {
		g.inspect(p)
	}
}

// inspect judges a page as it stands.
func (g *Gauge) inspect(p Page) {
	g.last = p
	g.judgeReturned(p)
	if !g.scriptless {
		g.judgeDebris(p)
	}
	for _, f := range p.CutOff {
		if !g.unstyled {
			g.add(labs.SignalCutOff, strings.Split(p.Shape, "#")[0]+f.Key, p.Sight, f.Control, "%s", f.Text)
		}
	}
	for _, f := range p.Unnamed {
		g.add(labs.SignalUnnamedControl, f.Key, p.Sight, f.Control, "%s", f.Text)
	}
	for _, address := range p.Images {
		if r := g.images[address]; r != nil {
			g.add(labs.SignalBrokenLink, shapeOf(r.path()), p.Sight, "", "the image %s answers %s", r.path(), cmp.Or(r.instead, r.outcome()))
		}
	}
}

// focusProblem says what a key did to the focus, if that was wrong.
func (g *Gauge) focusProblem(a *action, p Page) (key, text string) {
	u := a.use
	if !g.opts.Keyboard || u == nil || a.noticed || u.Before.Document != p.Document || !u.Before.Focused {
		return "", ""
	}
	switch opener := cmp.Or(g.opener.Called, "what opened it"); {
	case u.Before.Modal == "" && p.Modal != "" && !p.InModal:
		return "behind " + u.Key, fmt.Sprintf("%s opens a modal dialog, and the focus stays outside it", u.Called)
	case p.Focused || u.Before.URL != p.URL:
	case u.Before.Modal != "" && p.Modal == "":
		return "closed " + g.opener.Family, fmt.Sprintf("when %s closes, the focus is lost instead of returning to %s", u.Before.Modal, opener)
	case !p.UsedRemains && p.Modal == "":
		return "lost " + u.Key, fmt.Sprintf("the focus is lost after %s is used: nothing on the page has it", u.Called)
	}
	return "", ""
}

// add records a signal unless its key is known, and returns the one with that key.
func (g *Gauge) add(kind labs.SignalKind, key string, on Sight, control, format string, args ...any) *Finding {
	const most = 1000
	key = string(kind) + " " + key
	if f := g.keys[key]; f != nil {
		return f
	}
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = g.withoutTyped(text)
		}
	}
	f := &Finding{Key: key, Late: g.late, Signal: labs.Signal{
		Kind: kind, Text: fmt.Sprintf(format, args...), Page: on.Route, Control: g.withoutTyped(control), Step: g.opts.Step(),
	}}
	if len(g.found) < most {
		g.keys[key], g.found = f, append(g.found, f)
	}
	return f
}

// Findings returns what has been met and not cleared, in order.
func (g *Gauge) Findings() []Finding {
	g.mu.Lock()
	defer g.mu.Unlock()
	var all []Finding
	for _, f := range g.found {
		if f.cleared == nil || !f.cleared() {
			all = append(all, *f)
		}
	}
	return all
}

func (g *Gauge) noteTyped(text string) {
	if text = oneLine(text); text != "" && !slices.Contains(g.typed, text) {
		g.typed = append(g.typed, text)
	}
}

// withoutTyped keeps what the participant typed out of the evidence, also where
// the page has cut it short.
func (g *Gauge) withoutTyped(text string) string {
	const shortest, start = 4, 8
	for _, typed := range slices.SortedFunc(slices.Values(g.typed), func(a, b string) int { return len(b) - len(a) }) {
		for len(typed) >= shortest {
			at := indexWord(text, typed[:min(len(typed), start)], len(typed) <= start)
			if at < 0 {
				break
			}
			text = text[:at] + "…" + text[at+commonPrefix(text[at:], typed):]
		}
	}
	return strings.ToValidUTF8(text, "")
}
