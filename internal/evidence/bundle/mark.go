package bundle

import (
	"fmt"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// ActionMark says what an action was done to.
type ActionMark struct {
	// Title gives the action by its control and row, if the item's own does not.
	// A lab that blurs its frames has none, since it repeats what they show.
	Title string `json:"title,omitempty"`
	// Frame is the file in which Item.Coord lies on the control, if one shows it.
	Frame string `json:"frame,omitempty"`
	// Focus is set if the control had the keyboard's focus.
	Focus bool `json:"focus,omitempty"`
}

// Marking is a surface.Mark.
type Marking struct {
	Control      labs.Target
	Point        *labs.Point
	Frame        []byte
	Fresh        bool
	Focus, Moved bool
}

const markSuffix = "-control"

// ShowsControl reports whether i is a frame that was taken only to show the
// control of the next action. The participant never saw it.
func (i *Item) ShowsControl() bool {
	return i.Kind == KindScreenshot && strings.HasSuffix(i.Title, markSuffix)
}

// mark adds m to the item of action a, and stores its frame if that is fresh.
func (s *Session) mark(item *Item, a labs.Action, m *Marking) {
	if m == nil {
		return
	}
	item.Mark = &ActionMark{}
	if !m.Control.IsZero() && !s.w.plan.Lab.RedactScreenshots {
		item.Mark.Title = s.w.text(s.titleOf(a, m))
	}
	if m.Point == nil {
		return
	}
	if m.Fresh {
		var turn int
		s.open(func(*Trace) { turn = s.turn })
		s.Frame(fmt.Sprintf("turn-%02d%s", turn, markSuffix), m.Frame)
	}
	digest := Digest(m.Frame)
	s.open(func(*Trace) {
		if item.Mark.Frame = s.frames[digest]; item.Mark.Frame != "" {
			item.Coord, item.Mark.Focus = m.Point, m.Focus
		}
	})
}

func (s *Session) titleOf(a labs.Action, m *Marking) string {
	t := m.Control
	for _, text := range []*string{&t.Name, &t.Label, &t.Text, &t.Within, &t.Section, &t.CSS} {
		*text = s.w.text(*text) // before quoting changes how a secret is spelt
	}
	if a.Target.Ref != "" {
		a.Label = "" // it only says what the reference stands for
	}
	title := a.String()
	switch {
	case m.Moved:
		title += ", which puts the focus on " + t.String()
	case a.Target.IsZero() && m.Focus:
		title += " in " + t.String()
	default:
		a.Target = t
		title = a.String()
	}
	if a.Label != "" {
		return a.Label + ": " + title
	}
	return title
}
