package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/surface/confine"
	"github.com/humanishtest/humanish/internal/surface/pixels"
	"github.com/humanishtest/humanish/labs"
)

const (
	// wheelStep is about how far one notch of the wheel scrolls.
	wheelStep  = 120
	maxNotches = 100
)

// Execute implements labs.Executor. A command that fails in the sandbox is a
// skipped action, after which the session goes on.
func (s *Session) Execute(ctx context.Context, a labs.Action) error {
	s.point, s.hidden = nil, pixels.Hidden{}
	s.learnCookies(ctx) // the action may delete one
	err := s.perform(ctx, a)
	if failed, ok := errors.AsType[*commandError](err); ok {
		return cmp.Or(s.screen.ended(), surface.Cannot("the desktop could not do that (%s)", failed))
	}
	return err
}

// LastPoint implements surface.Locator.
func (s *Session) LastPoint() (labs.Point, bool) {
	if s.point == nil {
		return labs.Point{}, false
	}
	return *s.point, true
}

func (s *Session) perform(ctx context.Context, a labs.Action) error {
	if !a.Target.IsZero() {
		return surface.Cannot("a desktop is driven by coordinates and keys, and cannot find %s", a.Target)
	}
	switch a.Kind {
	case labs.ActionClick, labs.ActionDoubleClick, labs.ActionMove, labs.ActionScroll, labs.ActionDrag:
		return s.usePointer(ctx, a)
	case labs.ActionType:
		return s.typeWatched(ctx, a.Text)
	case labs.ActionKeypress:
		s.notePress(ctx, a.Keys)
		return s.press(ctx, a.Keys...)
	case labs.ActionBack:
		return s.press(ctx, "Alt", "Left")
	case labs.ActionForward:
		return s.press(ctx, "Alt", "Right")
	case labs.ActionNavigate:
		return s.navigate(ctx, a.Text)
	case labs.ActionScreenshot:
		return nil
	case labs.ActionWait:
		select {
		case <-time.After(cmp.Or(a.Wait, time.Second)):
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return surface.Cannot("a desktop cannot %s; use the pointer and the keys", strings.ReplaceAll(string(a.Kind), "_", " "))
}

func (s *Session) xdotool(ctx context.Context, args ...string) error {
	_, err := s.run(ctx, nil, `exec xdotool "$@"`, args...)
	return err
}

func (s *Session) press(ctx context.Context, keys ...string) error {
	keysyms, err := chord(keys)
	if err != nil {
		return err
	}
	return s.xdotool(ctx, "key", keysyms)
}

func (s *Session) usePointer(ctx context.Context, a labs.Action) error {
	button, known := map[string]int{"": 1, "left": 1, "middle": 2, "right": 3}[a.Button]
	if !known {
		return surface.Cannot("there is no %q button: use left, right or middle", a.Button)
	}
	path := []labs.Point{{X: a.X, Y: a.Y}}
	if a.Kind == labs.ActionDrag {
		if path = a.Path; len(path) < 2 {
			return surface.Cannot("a drag needs at least two points")
		}
	}
	screen := s.Geometry.Screen
	for _, p := range path {
		if p.X < 0 || p.Y < 0 || p.X >= screen.Width || p.Y >= screen.Height {
			return surface.Cannot("(%d, %d) is outside the %dx%d screen", p.X, p.Y, screen.Width, screen.Height)
		}
	}

	script := fmt.Sprintf("mousemove %d %d", path[0].X, path[0].Y)
	switch a.Kind {
	case labs.ActionClick:
		script += fmt.Sprintf(" click %d", button)
	case labs.ActionDoubleClick:
		script += fmt.Sprintf(" click --repeat 2 --delay 40 %d", button)
	case labs.ActionScroll:
		script += wheel(a.DY, 4, 5) + wheel(a.DX, 6, 7)
	case labs.ActionDrag:
		script += " mousedown 1"
		for _, p := range path[1:] {
			script += fmt.Sprintf(" sleep 0.03 mousemove %d %d", p.X, p.Y)
		}
		script += " sleep 0.03 mouseup 1"
	default:
	}
	if len(a.Keys) > 0 {
		held, err := chord(a.Keys)
		if err != nil {
			return err
		}
		script = fmt.Sprintf("keydown %s %s keyup %[1]s", held, script)
	}
	s.point = &path[len(path)-1]
	return s.xdotool(ctx, strings.Fields(script)...)
}

// wheel turns a distance into notches, which X knows as buttons.
func wheel(distance, backward, forward int) string {
	button := forward
	if distance < 0 {
		button, distance = backward, -distance
	} else if distance == 0 {
		return ""
	}
	return fmt.Sprintf(" click --repeat %d --delay 10 %d", min(max(1, (distance+wheelStep/2)/wheelStep), maxNotches), button)
}

func (s *Session) navigate(ctx context.Context, address string) error {
	if s.page == nil {
		return surface.Cannot("a terminal cannot visit an address")
	}
	entry, err := url.Parse(s.options.URL)
	if err != nil {
		return err
	}
	u, err := entry.Parse(address)
	switch {
	case err != nil:
		return surface.Cannot("%q is not an address", address)
	case u.Scheme != "http" && u.Scheme != "https":
		return s.refuse(confine.NotWeb(u.Scheme))
	case !s.origins.Allows(u):
		return s.refuse(confine.Undeclared(confine.Origin(u)))
	}
	bounded, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := s.page.navigate(bounded, u.String()); err != nil {
		return cmp.Or(ctx.Err(), s.window.ended(), surface.Refuse("%s did not open: %v", address, err))
	}
	return nil
}

// refuse records why an address was not opened, and fails the action with that.
func (s *Session) refuse(reason string) error {
	s.options.Report(labs.EventRefused, reason)
	return surface.Cannot("%s", reason)
}
