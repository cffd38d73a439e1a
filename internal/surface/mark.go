package surface

import (
	"context"

	"github.com/humanishtest/humanish/labs"
)

// Marker is an executor that can show what its last action was done to.
type Marker interface {
	// LastMark is called once after an action, whether or not that worked.
	LastMark(context.Context) Mark
}

// Mark is the control of an action, and a place at which it can be seen.
type Mark struct {
	// Control names it, with its row, if the action had only a pixel, a reference or the focus.
	Control labs.Target
	// Point lies on the control in the screenshot Frame. It is nil if no screenshot shows it.
	Point *labs.Point
	Frame []byte
	// Fresh is set if Frame was taken for this mark, and is no observation's.
	Fresh bool
	// Focus is set if the control had the keyboard's focus, and Moved if the action took it there.
	Focus, Moved bool
}
