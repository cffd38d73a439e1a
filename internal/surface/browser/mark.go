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

// marking is what is known so far of the mark of the action in hand. A mark is
// only evidence, so whatever goes wrong with it leaves the action alone.
type marking struct {
	surface.Mark
	action  labs.Action
	control element // what the action's target named
	tried   bool    // a picture has been taken for it
}

// portray takes a screenshot, and remembers its scene.
func (s *Session) portray(ctx context.Context, top *frame) error {
	scene, err := ask[string](ctx, top, "scene")
	if err != nil {
		return err
	}
	png, err := s.screenshot(ctx)
	s.pictured = picture{png, top.unique, scene, time.Time{}}
	return err
}

// marks reports whether the last observation had a screenshot. Without one, no step is marked.
func (s *Session) marks() bool { return len(s.lastSeen.Screenshot) > 0 }

// beginMark marks an action that names no control, by the pixel or the focus that it goes to.
func (s *Session) beginMark(ctx context.Context, a labs.Action) {
	s.marking = marking{action: a}
	if !a.Target.IsZero() || !s.marks() {
		return
	}
	switch {
	case a.Kind == labs.ActionClick || a.Kind == labs.ActionDoubleClick || a.Kind == labs.ActionMove:
		s.markPixel(ctx, labs.Point{X: a.X, Y: a.Y})
	case a.Kind == labs.ActionDrag && len(a.Path) > 0:
		s.markPixel(ctx, a.Path[0])
	case a.Kind == labs.ActionType || a.Kind == labs.ActionKeypress && !movesFocus(a):
		s.markFocus(ctx)
	}
}

func movesFocus(a labs.Action) bool {
	c, _ := parseChord(a.Keys)
	name := c.String()
	return a.Kind == labs.ActionKeypress && (slices.Contains([]string{"Tab", "Shift+Tab"}, name) || strings.HasPrefix(name, "Arrow"))
}

func (s *Session) markPixel(ctx context.Context, pixel labs.Point) {
	p, err := s.locate(ctx, pixel)
	if err != nil {
		return
	}
	s.marking.Control, _ = ask[labs.Target](ctx, p.frame, "caption", p.handle)
	scene, err := ask[string](ctx, p.frames[0], "scene")
	if err == nil && (p.frame.parent != nil || !s.pictured.shows(p.frames[0], scene)) {
		err = s.portray(ctx, p.frames[0])
		s.marking.Fresh = true
	}
	if err == nil {
		s.marking.Point, s.marking.Frame = &pixel, s.pictured.png
	}
}

func (s *Session) markFocus(ctx context.Context) {
	if el, err := s.focus(ctx); err == nil && el.handle != 0 && !s.inWindow() {
		s.marking.Control, _ = ask[labs.Target](ctx, el.frame, "describe", el.handle)
		s.marking.control = el
		s.mark(ctx, el, true)
	}
}

// noteControl is told each element to which a target leads.
func (s *Session) noteControl(ctx context.Context, el element, t labs.Target) {
	m := &s.marking
	if t != m.action.Target || m.Point != nil || m.control.frame != nil && m.control.is(el) {
		return
	}
	if m.control = el; t.Ref != "" {
		m.Control, _ = ask[labs.Target](ctx, el.frame, "describe", el.handle)
	}
}

// mark finds el in the last screenshot, or else takes one, if el is the action's
// control and can be seen. It reports whether it took one, which takes long
// enough for the page to move.
func (s *Session) mark(ctx context.Context, el element, byKeys bool) (took bool) {
	m := &s.marking
	if m.Point != nil || m.tried || m.control.frame == nil || !m.control.is(el) || !s.marks() {
		return false
	}
	seen, top, ok := s.sight(ctx, el)
	if !ok {
		return false
	}
	if took = seen.Moving || el.frame != top || !s.pictured.shows(top, seen.Scene); took {
		m.tried = true
		if err := s.portray(ctx, top); err != nil {
			return true
		}
		if again, _, ok := s.sight(ctx, el); !ok || *again.Point != *seen.Point {
			return true
		}
	}
	if v, err := s.viewport(ctx, top); err == nil {
		m.Point = &labs.Point{X: int((seen.Point.X - v.X) * v.Scale), Y: int((seen.Point.Y - v.Y) * v.Scale)}
		m.Frame, m.Fresh, m.Focus = s.pictured.png, took, byKeys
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
func (s *Session) sight(ctx context.Context, el element) (seen sighting, top *frame, ok bool) {
	seen, err := ask[sighting](ctx, el.frame, "sighting", el.handle, s.marking.action.Offset)
	for top = el.frame; err == nil && seen.Point != nil && top.parent != nil; top = top.parent {
		seen.Point, err = ask[*point](ctx, top.parent, "sightingThrough", top.owner, seen.Point)
	}
	return seen, top, err == nil && seen.Point != nil
}

// LastMark implements surface.Marker. A key that moves the focus is marked where
// that went, and a control that got no input, as a disabled one, where it is now.
func (s *Session) LastMark(ctx context.Context) surface.Mark {
	defer func() { s.marking = marking{} }()
	m := &s.marking
	if m.Point != nil || !s.marks() || s.life.Err() != nil || s.openDialog() != nil {
		return m.Mark
	}
	ctx, done := s.begin(ctx)
	defer done()
	switch {
	case m.action.Target.IsZero() && movesFocus(m.action):
		s.markFocus(ctx)
		m.Moved = true
	case m.control.frame != nil:
		s.mark(ctx, m.control, false)
	}
	return m.Mark
}
