package surface

import "context"

// Witness is an Identifier that can say what a recording should know of an
// action besides its target.
type Witness interface {
	// Remarks are about the action that was last identified, once that has been
	// attempted. failed says that it was refused.
	Remarks(ctx context.Context, failed bool) (Remarks, error)
}

// Remarks are what a Witness noticed of one action.
type Remarks struct {
	// Doubtful is set if the control could be told from its look-alikes only by
	// what may pass to one of them, such as a status or a position.
	Doubtful bool
	// Reached is set if the action failed after some input had reached the subject.
	Reached bool
	// Awaited is set if the next observation will wait for more of the subject's answer.
	Awaited bool
}

// Concealer is an executor that knows where typing does not show.
type Concealer interface {
	// Concealed returns, once, the lines that the last action typed into a
	// password field, or at a prompt without echo.
	Concealed() []string
}
