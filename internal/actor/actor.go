// Package actor defines the Driver through which the harness knows an actor, and
// what the loop asks of the built-in providers beyond labs.Provider. Its
// subpackages implement them.
package actor

import (
	"context"
	"errors"

	"github.com/humanishtest/humanish/labs"
)

// Bounded is a provider that knows the most its next request can use, which a
// reserving cap sets aside before the request is sent.
type Bounded interface {
	// WorstCase bounds the usage of NextTurn, or of Debrief if closing is set.
	WorstCase(ctx context.Context, req labs.Request, closing bool) (labs.Usage, error)
}

// Replayer is a provider whose turns come from a recording. They cost nothing,
// and are marked in the evidence. An error says why the journey no longer fits.
type Replayer interface {
	labs.Provider
	// Progress returns the steps taken so far, and how many are left.
	Progress() (taken []labs.Action, left int)
}

// StepError ends a session with labs.StepFailed: a step of a script or a
// replay did not hold. It is a result, not a fault.
type StepError struct {
	Reason string
}

func (e *StepError) Error() string { return e.Reason }

// LimitError ends a session with labs.BudgetReached: the provider knows of
// spending that the meter does not, and that has crossed a cap. The turn that
// comes with it holds the usage of any request that was made.
type LimitError struct {
	Reason string
}

func (e *LimitError) Error() string { return e.Reason }

// LostError wraps the failure of a request that may have been billed, for at
// most Worst. With that set aside, the session can go on under its caps.
type LostError struct {
	Err   error
	Worst labs.Usage
}

func (e *LostError) Error() string { return e.Err.Error() }
func (e *LostError) Unwrap() error { return e.Err }

// ErrCutShort comes with the usage of a reply that a limit of the provider's own
// choosing cut short. It is returned once for a turn, which should be asked for again.
var ErrCutShort = errors.New("the reply reached the default limit on its length")

// Explainer is a provider that knows the service's reason for an Interruption.
type Explainer interface {
	// Interrupted returns that of the last turn, or "".
	Interrupted() string
}

// UnbilledError wraps the failure of a request that is known to have cost
// nothing, because it was never sent or the service refused it outright.
type UnbilledError struct {
	Err error
}

func (e *UnbilledError) Error() string { return e.Err.Error() }
func (e *UnbilledError) Unwrap() error { return e.Err }
