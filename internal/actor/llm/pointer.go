package llm

import (
	"math"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/model"
	"github.com/humanishtest/humanish/labs"
)

// pointer is where the last action by coordinates left the pointer, on the screen.
type pointer struct {
	labs.Point
	placed bool
}

func (p pointer) after(a labs.Action) pointer {
	switch a.Kind {
	case labs.ActionClick, labs.ActionDoubleClick, labs.ActionMove, labs.ActionScroll:
		return pointer{labs.Point{X: a.X, Y: a.Y}, true}
	case labs.ActionDrag:
		if len(a.Path) > 0 {
			return pointer{a.Path[len(a.Path)-1], true}
		}
	}
	return p
}

// picture is the size of the screen, and the size at which the model is shown it.
type picture struct{ screen, shown model.Screen }

// onScreen moves an action from the picture's pixels to the screen's.
func (p picture) onScreen(a labs.Action) labs.Action {
	if p.shown == p.screen {
		return a
	}
	grow := func(x, y int) (int, int) {
		return int(math.Round(float64(x*p.screen.Width) / float64(p.shown.Width))), int(math.Round(float64(y*p.screen.Height) / float64(p.shown.Height)))
	}
	a.X, a.Y = grow(a.X, a.Y)
	for i, point := range a.Path {
		a.Path[i].X, a.Path[i].Y = grow(point.X, point.Y)
	}
	return a
}

// actionOf returns what a step stands for, after the reply's earlier steps.
func (r *reading) actionOf(step model.Step) labs.Action {
	a := r.picture.onScreen(step.Action)
	switch {
	case step.Invalid != "":
		return actor.Invalid(step.Invalid)
	case step.AtPointer && r.pointer.placed:
		a.X, a.Y = r.pointer.X, r.pointer.Y
	case step.AtPointer && a.Kind == labs.ActionScroll:
		a.X, a.Y = r.picture.screen.Width/2, r.picture.screen.Height/2
	case step.AtPointer:
		return actor.Invalid("the pointer is nowhere yet, so give a coordinate")
	}
	r.pointer = r.pointer.after(a)
	return a
}
