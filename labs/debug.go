package labs

// The kinds of the steps that help to write a script. The harness performs
// them: executors never receive them, and recordings leave them out.
const (
	ActionInspect ActionKind = "inspect"
	ActionPause   ActionKind = "pause"
)

// Inspect prints to standard error what the page offers at this point of a
// script, as steps to paste: in Go, or in YAML for a lab loaded from a file.
func Inspect() Action { return Action{Kind: ActionInspect} }

// Pause holds a script until you press Resume in the browser's window. Without
// Browser.Visible it does nothing, so one that is left in cannot hang CI.
func Pause() Action { return Action{Kind: ActionPause} }

func (c *checker) debugging() {
	b := c.lab.Browser
	c.duration("Browser.SlowMotion", b.SlowMotion)
	c.warnIf(b.SlowMotion > 0 && !b.Visible, "Browser.SlowMotion", "has no effect without {Browser.Visible}")
	c.warnIf(b.HoldOnFailure && !b.Visible, "Browser.HoldOnFailure", "has no effect without {Browser.Visible}")
}

func (c *checker) debuggingStep(at string, a Action) {
	c.refuseIf(!c.lab.usesBrowser(), at, "needs this machine's browser; remove it")
	c.warnIf(a.Kind == ActionPause && !c.lab.Browser.Visible, at, "does not pause without {Browser.Visible}")
}
