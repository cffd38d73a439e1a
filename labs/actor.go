package labs

import "context"

// Actor decides what a participant does: a [Script], an [Explorer], a [Rule], [Custom],
// [OpenAI], [Anthropic], [Chat], [LocalAgent] or [CodexExec].
type Actor interface{ paid() bool }

// Steps is the actor that [Script] returns.
type Steps []Action

// Script returns a free actor that performs steps in order, each waiting for
// its target. The first step that fails ends the session with StepFailed.
func Script(steps ...Action) Steps { return steps }

// Rule is a free actor that decides each turn with a function. Participants
// may call it at the same time; for state of their own, use [Custom].
type Rule func(context.Context, Request) (Turn, error)

// Custom is an actor made of any [Provider].
type Custom struct {
	// New is called once for each participant.
	New func(context.Context, Participant) (Provider, error)
	// Model names the rates at which usage is priced.
	Model string
	// Free declares that the provider costs nothing, so that it runs in every
	// go test and needs no rates.
	Free bool
	// Needs says what the provider must be shown.
	Needs Needs
}

// Needs lists the costly parts of an observation that an actor depends on.
type Needs struct {
	// Frame makes an observation without a screenshot a harness fault.
	Frame bool
	// Outline asks for the accessibility outline.
	Outline bool
}

// LocalAgent lets the user's own coding agent decide each turn, with its tools
// turned off, in an empty directory. It is paid.
type LocalAgent struct {
	// Program is "codex" (the default) or "claude".
	Program string
	// Model defaults to gpt-5.6-sol for codex, and to its own choice for claude.
	// A model of claude's has no built-in rates; see Lab.Rates.
	Model string
}

// CodexExec runs the codex program inside the sandbox, where it tries a
// [Product] by itself. It is paid, and needs Caps.
type CodexExec struct {
	// Model defaults to gpt-5.6-sol.
	Model string
	// Version, if set, refuses any other version of codex.
	Version string
	// KeyOutside asks for what is always so: OPENAI_API_KEY stays out of the
	// sandbox, and a proxy adds it.
	KeyOutside bool
	// Egress lists the hosts that the agent may reach, besides those of the
	// product's Docs. It reaches no other.
	Egress []string
}

func (Steps) paid() bool      { return false }
func (Rule) paid() bool       { return false }
func (c Custom) paid() bool   { return !c.Free }
func (LocalAgent) paid() bool { return true }
func (CodexExec) paid() bool  { return true }
