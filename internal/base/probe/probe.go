// Package probe carries, in a context, what a condition may ask of the session
// that checks it. It is not part of an observation, so no participant gets it.
package probe

import "context"

// Control is an element that a target matches.
type Control struct {
	Value string
	// States are those of the names in [States] that apply.
	States []string
}

// States are the states that a control can be asked for.
var States = []string{
	"enabled", "disabled", "checked", "unchecked", "expanded", "collapsed",
	"selected", "pressed", "current", "focused", "required", "read-only", "invalid",
}

// Found is what a target matches now.
type Found struct {
	Controls []Control
	// Hidden counts the matches that were left out, since their words leave no pixel.
	Hidden int
	// Unreadable says why the page could not be searched, or is empty.
	Unreadable string
	// Missing describes what the page has instead. It is set if no control matches.
	Missing func() string
}

// LeavesNoPixel is what a message says of words that fail the check of Shows.
const LeavesNoPixel = "is on the page, but does not show: something covers it, or it has the colour of its background"

// IsEcho is what a message says of words that WithoutEcho removes.
const IsEcho = "is on the screen only where it was typed"

// Probe reaches one session. T is the type of a target. Each function may be nil.
type Probe[T any] struct {
	// Find returns what a target matches. If the words of fewer than shown of
	// those leave pixels, it returns only so many, and they are good only for counting.
	Find func(ctx context.Context, target T, shown int) (Found, error)
	// Shows reports whether one of some folded phrases of the observed text leaves pixels.
	Shows  func(ctx context.Context, phrases []string) (bool, error)
	Redact func(string) string
	// WithoutEcho removes from the observed text what a terminal only repeats of its input.
	WithoutEcho func(string) string
	// Rereads is set if there are pixels, and a user's function may be given less text to learn what it relies on.
	Rereads bool
}

type key struct{}

// With returns a context that carries p.
func With[T any](ctx context.Context, p Probe[T]) context.Context {
	return context.WithValue(ctx, key{}, p)
}

// From returns the probe of ctx. Without one, it finds nothing readable, takes all text to show, and redacts nothing.
func From[T any](ctx context.Context) Probe[T] {
	p, _ := ctx.Value(key{}).(Probe[T])
	if p.Find == nil {
		p.Find = func(context.Context, T, int) (Found, error) {
			return Found{Unreadable: "there is no page to search"}, nil
		}
	}
	if p.Shows == nil {
		p.Shows = func(context.Context, []string) (bool, error) { return true, nil }
	}
	if p.Redact == nil {
		p.Redact = func(text string) string { return text }
	}
	if p.WithoutEcho == nil {
		p.WithoutEcho = func(text string) string { return text }
	}
	return p
}
