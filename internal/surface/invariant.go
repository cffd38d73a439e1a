package surface

import (
	"context"
	"errors"

	"github.com/humanishtest/humanish/labs"
)

// Checked is an executor that can be held to a lab's own invariants.
type Checked interface {
	// Place says where the last action has led.
	Place() Place
	// RunScript runs an invariant's script in the page.
	RunScript(ctx context.Context, script string) ([]Finding, error)
	// Breach adds a signal to those of the last action. It has a View, a Key and a Text.
	Breach(context.Context, labs.Signal)
}

// Place is a page, as signals name it.
type Place struct {
	View string
	// Shown is false for an error page, another site, and a page behind the browser's own dialog.
	Shown bool
	// State differs between looks of one view that are each worth a script's time.
	State string
}

// Finding is one thing that an invariant's script returned.
type Finding struct{ Key, Text string }

// ErrPageLeft is returned for a script whose page went away, or was blocked by a dialog.
var ErrPageLeft = errors.New("the page went away")
