package tools

import (
	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/labs"
)

// For returns the tools that can work for participant p of a lab. frames says
// whether it is shown screenshots beside the outline.
func For(lab labs.Lab, p labs.Participant, frames bool) Set {
	if lab.Desktop != nil {
		return desktop()
	}
	if _, terminal := lab.Subject.(labs.Terminal); terminal {
		return Terminal()
	}
	set := Browser()
	if len(lab.Browser.Files) == 0 {
		set = set.Without("upload")
	}
	if p.Limits.KeyboardOnly || p.Limits.ScreenReader {
		return set.Without("hover", "drag", "double_click", "right_click", "scroll")
	}
	if p.Screen().Touch {
		set = set.Without("hover")
	}
	if frames {
		set = append(set,
			Tool{"click_at", "Click at a pixel of the picture, where nothing has a ref.", append(pixel("x", "y"), hold()), at(labs.ActionClick)},
			Tool{"drag_at", "Drag from one pixel of the picture to another.", append(pixel("x", "y", "to_x", "to_y"), hold()), dragAt})
	}
	return set
}

func pixel(names ...string) []parameter {
	params := make([]parameter, len(names))
	for i, name := range names {
		params[i] = parameter{name: name, kind: "integer"}
	}
	return params
}

func (a arguments) point(x, y string) (labs.Point, bool) {
	across, okX := a.number(x)
	down, okY := a.number(y)
	return labs.Point{X: across, Y: down}, okX && okY
}

func at(kind labs.ActionKind) func(arguments) labs.Action {
	return func(a arguments) labs.Action {
		p, ok := a.point("x", "y")
		if !ok {
			return actor.Invalid("x and y must be numbers: pixels of the picture")
		}
		dy := map[string]int{"up": -scrollPixels, "down": scrollPixels}[a[scrollName]]
		return labs.Action{Kind: kind, X: p.X, Y: p.Y, DY: dy}
	}
}

func dragAt(a arguments) labs.Action {
	from, okFrom := a.point("x", "y")
	to, okTo := a.point("to_x", "to_y")
	if !okFrom || !okTo {
		return actor.Invalid("x, y, to_x and to_y must be numbers: pixels of the picture")
	}
	return labs.Action{Kind: labs.ActionDrag, Path: []labs.Point{from, to}}
}

// desktop returns the tools for a screen that is seen only as a picture.
func desktop() Set {
	place := pixel("x", "y")
	direction := parameter{name: scrollName, kind: "string", enum: []string{"up", "down"}}
	return append(Set{
		{"click", "Click at a pixel of the picture.", place, at(labs.ActionClick)},
		{"double_click", "Click twice at a pixel.", place, at(labs.ActionDoubleClick)},
		{"hover", "Rest the pointer on a pixel.", place, at(labs.ActionMove)},
		{"scroll", "Scroll what is under a pixel.", []parameter{place[0], place[1], direction}, at(labs.ActionScroll)},
	}, Terminal().Without("scroll")...)
}
