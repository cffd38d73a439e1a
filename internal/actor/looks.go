package actor

import (
	"slices"

	"github.com/humanishtest/humanish/labs"
)

// OnlyLooks reports whether steps are a script that only visits and waits. Its
// criteria may hold from the start, since it claims to change nothing.
func OnlyLooks(steps labs.Steps) bool {
	return steps != nil && !slices.ContainsFunc(steps, func(a labs.Action) bool {
		switch a.Kind {
		case labs.ActionNavigate, labs.ActionWait, labs.ActionWaitFor, labs.ActionWaitUntil, labs.ActionScreenshot:
			return false
		}
		return true
	})
}
