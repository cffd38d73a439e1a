// Package surface defines what the loop asks of the built-in executors: the
// browser, the terminal and the desktop. Its subpackages implement them.
package surface

import (
	"context"
	"fmt"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// DefaultWait bounds the wait for an action's target or condition when the
// action sets no bound of its own.
const DefaultWait = 10 * time.Second

// Surface is an executor that the harness opened and must close.
type Surface interface {
	labs.Executor
	// Close releases everything the surface started. Closing twice is harmless.
	Close(context.Context) error
}

// Peeker is an executor that can observe cheaply, for criteria alone.
type Peeker interface {
	// Peek is Observe without the screenshot and the outline. It consumes no notice.
	Peek(context.Context) (labs.Observation, error)
}

// Identifier is an executor that can name what an action is about to touch.
type Identifier interface {
	// Identify returns the action in a form that finds the same control in
	// another run: coordinates and references become a target by role, name and
	// enough context to be unique. Coordinates remain only where nothing else
	// identifies the place. It changes nothing on the page.
	Identify(context.Context, labs.Action) (labs.Action, error)
}

// Locator is an executor that knows where its last action landed.
type Locator interface {
	// LastPoint is in pixels of the screenshot.
	LastPoint() (labs.Point, bool)
}

// Reporter receives what the subject does. It is safe for concurrent use, and
// redacts the text.
type Reporter func(kind labs.PageEventKind, text string)

// Refuse returns the error for an action that the app stood in the way of, as
// it would for a person. The session can go on.
func Refuse(format string, args ...any) error {
	return &labs.ActionError{Reason: fmt.Sprintf(format, args...), Blame: labs.BlameApp}
}

// Cannot returns the error for an action that the harness could not perform,
// because of a limit of its own or a malformed request. The session can go on.
func Cannot(format string, args ...any) error {
	return &labs.ActionError{Reason: fmt.Sprintf(format, args...), Blame: labs.BlameHarness}
}

// Flusher is a surface that has things to report as its session ends, while the
// evidence still takes them.
type Flusher interface {
	Flush()
}
