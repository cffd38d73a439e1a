package actor

import (
	"slices"

	"github.com/humanishtest/humanish/labs"
)

// OnlyLooks reports whether steps are a script that only visits and waits. Its
// criteria may hold from the start, since it claims to change nothing.
func OnlyLooks(steps labs.Steps) bool {
	return steps != nil && !slices.ContainsFunc(steps, Works)
}

// Works reports whether an action does more than visit, wait or look.
func Works(a labs.Action) bool {
	switch a.Kind {
	case labs.ActionNavigate, labs.ActionWait, labs.ActionWaitFor, labs.ActionWaitUntil, labs.ActionScreenshot, labs.ActionInspect, labs.ActionPause:
		return false
	}
	return true
}
