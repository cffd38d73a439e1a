package browser

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// picture is a screenshot, and the agent's account of the scene that it shows.
type picture struct {
	png          []byte
	world, scene string
	// observed is when an observation took it, unless there has been input since.
	observed time.Time
}

// isFresh reports whether a step that only looked at the page may have p as its own frame.
func (p picture) isFresh() bool { return time.Since(p.observed) < 500*time.Millisecond }

// marker finds the control of each action in a screenshot.
type marker struct {
	session     *Session
	lastPicture picture
	marking     marking
}

// marking is what is known so far of the mark of the action in hand. A mark is
// only evidence, so whatever goes wrong with it leaves the action alone.
type marking struct {
	surface.Mark
	action  labs.Action
	control element // what the action's target named
	tried   bool    // a picture has been taken for it
}

// takePicture takes a screenshot, and remembers its scene.
func (m *marker) takePicture(ctx context.Context, top *frame) error {
	scene, err := ask[string](ctx, top, "scene")
	if err != nil {
		return err
	}
	png, err := m.session.screenshot(ctx)
	m.lastPicture = picture{png, top.unique, scene, time.Time{}}
	return err
}

// marks reports whether the last observation had a screenshot. Without one, no step is marked.
func (m *marker) marks() bool { return len(m.session.lastSeen.Screenshot) > 0 }

// beginAction marks an action that names no control, by the pixel or the focus that it goes to.
func (m *marker) beginAction(ctx context.Context, a labs.Action) {
	m.marking = marking{action: a}
	if !a.Target.IsZero() || !m.marks() {
		return
	}
	switch kind := actions[a.Kind]; {
	case kind.untargeted == toPixel:
		m.markPixel(ctx, labs.Point{X: a.X, Y: a.Y})
	case kind.untargeted == alongPath && len(a.Path) > 0:
		m.markPixel(ctx, a.Path[0])
	case kind.untargeted == toFocus && !movesFocus(a):
		m.markFocus(ctx)
	}
}

func movesFocus(a labs.Action) bool {
	c, _ := parseChord(a.Keys)
	name := c.String()
	return a.Kind == labs.ActionKeypress && (slices.Contains([]string{"Tab", "Shift+Tab"}, name) || strings.HasPrefix(name, "Arrow"))
}

func (m *marker) markPixel(ctx context.Context, pixel labs.Point) {
	p, err := m.session.locate(ctx, pixel)
	if err != nil {
		return
	}
	m.marking.Control, _ = ask[labs.Target](ctx, p.frame, "caption", p.handle)
	scene, err := ask[string](ctx, p.frames[0], "scene")
	if err == nil && (p.frame.parent != nil || !m.lastPicture.shows(p.frames[0], scene)) {
		err = m.takePicture(ctx, p.frames[0])
		m.marking.Fresh = true
	}
	if err == nil {
		m.marking.Point, m.marking.Frame = &pixel, m.lastPicture.png
	}
}

func (m *marker) markFocus(ctx context.Context) {
	if el, err := m.session.focus(ctx); err == nil && el.handle != 0 && !m.session.input.inWindow() {
		m.marking.Control, _ = ask[labs.Target](ctx, el.frame, "describe", el.handle)
		m.marking.control = el
		m.mark(ctx, el, true)
	}
}

// noteControl is told each element to which a target leads.
func (m *marker) noteControl(ctx context.Context, el element, t labs.Target) {
	now := &m.marking
	if t != now.action.Target || now.Point != nil || now.control.frame != nil && now.control.is(el) {
		return
	}
	if now.control = el; t.Ref != "" {
		now.Control, _ = ask[labs.Target](ctx, el.frame, "describe", el.handle)
	}
}

// mark finds el in the last screenshot, or else takes one, if el is the action's
// control and can be seen. It reports whether it took one, which takes long
// enough for the page to move.
func (m *marker) mark(ctx context.Context, el element, byKeys bool) (took bool) {
	now := &m.marking
	if now.Point != nil || now.tried || now.control.frame == nil || !now.control.is(el) || !m.marks() {
		return false
	}
	seen, top, ok := m.sight(ctx, el)
	if !ok {
		return false
	}
	if took = seen.Moving || el.frame != top || !m.lastPicture.shows(top, seen.Scene); took {
		now.tried = true
		if err := m.takePicture(ctx, top); err != nil {
			return true
		}
		if again, _, ok := m.sight(ctx, el); !ok || *again.Point != *seen.Point {
			return true
		}
	}
	if v, err := m.session.viewport(ctx, top); err == nil {
		now.Point = &labs.Point{X: int((seen.Point.X - v.X) * v.Scale), Y: int((seen.Point.Y - v.Y) * v.Scale)}
		now.Frame, now.Fresh, now.Focus = m.lastPicture.png, took, byKeys
	}
	return took
}

func (p picture) shows(top *frame, scene string) bool {
	return len(p.png) > 0 && p.world == top.unique && p.scene == scene
}

type sighting struct {
	Point  *point
	Scene  string
	Moving bool
}

// sight returns where el can be seen in the top frame, which it returns too.
func (m *marker) sight(ctx context.Context, el element) (seen sighting, top *frame, ok bool) {
	seen, err := ask[sighting](ctx, el.frame, "sighting", el.handle, m.marking.action.Offset)
	for top = el.frame; err == nil && seen.Point != nil && top.parent != nil; top = top.parent {
		seen.Point, err = ask[*point](ctx, top.parent, "sightingThrough", top.owner, seen.Point)
	}
	return seen, top, err == nil && seen.Point != nil
}

// LastMark implements surface.Marker. A key that moves the focus is marked where
// that went, and a control that got no input, as a disabled one, where it is now.
func (s *Session) LastMark(ctx context.Context) surface.Mark {
	defer func() { s.marker.marking = marking{} }()
	now := &s.marker.marking
	if now.Point != nil || !s.marker.marks() || s.life.Err() != nil || s.openDialog() != nil {
		return now.Mark
	}
	ctx, done := s.begin(ctx)
	defer done()
	switch {
	case now.action.Target.IsZero() && movesFocus(now.action):
		s.marker.markFocus(ctx)
		now.Moved = true
	case now.control.frame != nil:
		s.marker.mark(ctx, now.control, false)
	}
	return now.Mark
}
