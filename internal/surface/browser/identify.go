package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/labs"
)

// Identify returns a in a form that finds the same control in another run. Each
// target that it makes has been resolved, and led back to the same element.
// Coordinates remain for a scroll, and as an Offset within a canvas, a slider,
// a field's text or blank space.
func (s *Session) Identify(ctx context.Context, a labs.Action) (labs.Action, error) {
	s.recorder.remarks, s.recorder.began = surface.Remarks{}, time.Now()
	s.recorder.recording = true
	defer func() { s.recorder.recording = false }()
	if d := s.openDialog(); d != nil {
		answer := s.asAnswer(d, a)
		if actions[answer.Kind].answersDialog {
			answer.Target = labs.Role("dialog", d.message)
		}
		answer.Label, answer.MustChange = a.Label, a.MustChange
		return answer, nil
	}
	ctx, done := s.begin(ctx)
	defer done()
	named := a
	err := s.patiently(ctx, a.Wait, func() (err error) {
		named, err = s.recorder.identify(ctx, a)
		return err
	})
	if errors.Is(err, errDialog) {
		err = s.blockedByDialog()
	}
	if err != nil {
		return a, err
	}
	return named, nil
}

func (r *recorder) identify(ctx context.Context, a labs.Action) (labs.Action, error) {
	frames, err := r.session.frames(ctx)
	if err != nil {
		return a, err
	}
	if !a.To.IsZero() {
		if a.To, err = r.rename(ctx, frames, labs.Action{}, a.To); err != nil {
			return a, err
		}
	}
	switch kind := actions[a.Kind]; {
	case kind.answersDialog || a.Kind == labs.ActionWaitFor && a.Target.Ref == "":
		return a, nil
	case !a.Target.IsZero():
		a.Target, err = r.rename(ctx, frames, a, a.Target)
		return a, err
	case kind.untargeted == toPixel:
		return r.identifyPoint(ctx, a)
	case kind.untargeted == alongPath && len(a.Path) > 1:
		return r.identifyDrag(ctx, a)
	case kind.untargeted == toFocus:
		return r.identifyFocus(ctx, frames, a)
	}
	return a, nil
}

// identity is the agent's account of an element.
type identity struct {
	Handle handle
	// Targets fit the element alone in its own document, except the last.
	Targets []candidate
	Offset  *labs.Point
	// Positional is set if it matters where in the element the pointer is.
	Positional bool
	// Option is set if it is the select of the option that was pointed at.
	Option *string
	// Concealed is set for a password field, and BeforeConcealed if the next field is one.
	Concealed, BeforeConcealed bool

	element
	target   labs.Target
	doubtful bool
}

// candidate is a target for an element.
type candidate struct {
	labs.Target
	// Doubtful is set if it rests on what may pass to a look-alike.
	Doubtful bool
}

// name finds the best target for el. at is where it was pointed at, if it was;
// asPlace accepts a container where a click would mean blank space.
func (s *Session) name(ctx context.Context, frames []*frame, el element, at *point, asPlace bool) (identity, error) {
	known, err := ask[*identity](ctx, el.frame, "identity", el.handle, at, asPlace, s.recorder.forScript())
	if err != nil {
		return identity{}, err
	}
	if known == nil {
		return identity{}, errReplaced
	}
	id := *known
	id.element = element{el.frame, id.Handle}
	candidates, err := withFrameSettings(ctx, el.frame, id.Targets, s.recorder.forScript())
	if err != nil {
		return id, err
	}
	var found []element
	for i, c := range append(candidates, id.Targets[len(id.Targets)-1]) {
		id.target, id.doubtful = c.Target, c.Doubtful
		if i == 0 && len(frames) == 1 && len(id.Targets) > 1 && !s.opts.Limits.ScreenReader {
			return id, nil // the agent has seen all that there is
		}
		if found, err = find(ctx, frames, s.query(id.target)); err != nil {
			return id, err
		}
		if len(found) == 1 && found[0].is(id.element) {
			return id, nil
		}
	}
	id.doubtful = true
	if id.target.Nth, id.target.Of = 1+slices.IndexFunc(found, id.is), len(found); id.target.Nth == 0 {
		id.target = labs.Target{}
	}
	return id, nil
}

// withFrameSettings adds, after each target, the same within the row or section of its frame.
func withFrameSettings(ctx context.Context, f *frame, targets []candidate, entered []string) ([]candidate, error) {
	var settings []candidate
	for ; f.parent != nil; f = f.parent {
		more, err := ask[[]candidate](ctx, f.parent, "settings", f.owner, entered)
		if err != nil {
			return nil, err
		}
		settings = append(settings, more...)
	}
	var all []candidate
	for _, t := range targets {
		all = append(all, t)
		for _, setting := range settings {
			if framed := t; setting.Within == "" && t.Section == "" {
				framed.Section = setting.Section
				all = append(all, framed)
			} else if setting.Section == "" && t.Within == "" {
				framed.Within, framed.Column, framed.Exact, framed.Doubtful = setting.Within, setting.Column, true, setting.Doubtful
				all = append(all, framed)
			}
		}
	}
	return all, nil
}

// rename replaces a target, which may be a reference or a selector, with the best one.
// a is what will be done to it.
func (r *recorder) rename(ctx context.Context, frames []*frame, a labs.Action, t labs.Target) (labs.Target, error) {
	el, err := r.session.resolve(ctx, frames, t)
	if err != nil {
		return t, err
	}
	id, err := r.session.name(ctx, frames, el, nil, false)
	// A recording's target stays, and so does what was asked for by row. A selector
	// is no better for being ours.
	recorded := t.Exact || t.Nth != 0 || t.Column != "" || strings.Contains(t.Name+t.Label+t.Text, "{word}")
	stays := recorded || t.Ref == "" && (id.target.IsZero() || id.doubtful && (id.target.Within == "" || id.target.Nth != 0) || id.target.CSS != "" || t.Within != "" && id.target.Within == "")
	id.doubtful = id.doubtful && !stays
	if r.note(a, id); stays {
		return t, err
	}
	if id.Option != nil || id.target.IsZero() {
		described, err := ask[labs.Target](ctx, el.frame, "describe", el.handle)
		return described, err
	}
	return id.target, err
}

func (r *recorder) nameAt(ctx context.Context, pixel labs.Point, asPlace bool) (identity, error) {
	p, err := r.session.locate(ctx, pixel)
	if err != nil {
		return identity{}, err
	}
	return r.session.name(ctx, p.frames, p.element, &p.inFrame, asPlace)
}

func (r *recorder) identifyPoint(ctx context.Context, a labs.Action) (labs.Action, error) {
	id, err := r.nameAt(ctx, labs.Point{X: a.X, Y: a.Y}, false)
	if err != nil || id.target.IsZero() {
		return a, err
	}
	a.Target, a.X, a.Y = id.target, 0, 0
	r.note(a, id)
	if id.Option != nil && a.Kind != labs.ActionMove {
		a.Kind, a.Text, a.Button = labs.ActionSelect, *id.Option, ""
	} else if id.Positional {
		a.Offset = id.Offset
	}
	return a, nil
}

// identifyDrag names both ends of a drag between two things, each with the place
// within it, and otherwise gives the path within the thing on which it starts.
func (r *recorder) identifyDrag(ctx context.Context, a labs.Action) (labs.Action, error) {
	start := a.Path[0]
	from, err := r.nameAt(ctx, start, false)
	if err != nil || from.target.IsZero() || from.Offset == nil {
		return a, err
	}
	a.Target = from.target
	r.note(a, from)
	if to, err := r.nameAt(ctx, a.Path[len(a.Path)-1], true); err == nil && !from.Positional && !to.target.IsZero() &&
		to.target.CSS != "html" && !to.is(from.element) && (!to.doubtful || !to.holds(ctx, from.element)) {
		a.Offset, a.To, a.ToOffset, a.Path = from.Offset, to.target, to.Offset, nil
		r.note(a, to)
		return a, nil
	}
	scale := r.session.Geometry().FrameScale
	a.Path = slices.Clone(a.Path)
	for i, p := range a.Path {
		a.Path[i] = labs.Point{X: from.Offset.X + int(float64(p.X-start.X)/scale), Y: from.Offset.Y + int(float64(p.Y-start.Y)/scale)}
	}
	return a, nil
}

func (e element) holds(ctx context.Context, inner element) bool {
	if e.frame.unique != inner.frame.unique {
		return false
	}
	holds, _ := ask[bool](ctx, e.frame, "holds", e.handle, inner.handle)
	return holds
}

// identifyFocus names where keys go, so that a new tab stop cannot send them
// elsewhere. Keys that leave a control, or are meant for the browser, need no target.
func (r *recorder) identifyFocus(ctx context.Context, frames []*frame, a labs.Action) (labs.Action, error) {
	c, _ := parseChord(a.Keys)
	if r.session.input.inWindow() || a.Kind == labs.ActionKeypress && (r.session.input.shortcut(c) != nil ||
		slices.Contains([]string{"Tab", "Shift+Tab", "Escape", "PageDown", "PageUp"}, c.String())) {
		return a, nil
	}
	el, _, err := descend(ctx, frames[0], "focus", point{})
	if err != nil || el.handle == 0 {
		return a, err
	}
	id, err := r.session.name(ctx, frames, el, nil, false)
	r.note(a, id)
	if id.Option == nil {
		a.Target = id.target
	} else if c.String() == "Enter" || c.String() == " " {
		a.Kind, a.Target, a.Text, a.Keys = labs.ActionSelect, id.target, *id.Option, nil
	}
	return a, err
}
