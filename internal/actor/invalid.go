package actor

import "github.com/humanishtest/humanish/labs"

// KindInvalid stands for a model's call that is no action: an unknown kind, or
// malformed arguments. It is recorded as a failed step and never performed.
const KindInvalid labs.ActionKind = "invalid_call"

// Invalid returns an action of KindInvalid, whose Text says what was wrong.
func Invalid(reason string) labs.Action { return labs.Action{Kind: KindInvalid, Text: reason} }

// KindSignIn has the loop put the surface back as it was opened, and perform the lab's set-up again.
const KindSignIn labs.ActionKind = "sign_in_again"
