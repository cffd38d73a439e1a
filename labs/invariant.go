package labs

import "slices"

// Invariant is a rule of your own, to which every browser session is held. A breach
// is a [Signal] of the kind [SignalCustom], and fails the lab unless it is
// accepted. Set one of Always and Script.
type Invariant struct {
	// Name says what must be so. It identifies the invariant's signals in a baseline.
	Name string
	// Always must hold at the start and after every action, so it can ask the
	// database too. It is passed over while what it reads is missing.
	Always Condition
	// Script is the body of an async JavaScript function, which runs in the page
	// on each distinct view and must not change it. It returns a list, empty if all
	// is well, of texts or of {text, key}. The key, by default the text, tells a
	// finding from the view's others from run to run. To throw is a harness fault.
	Script string
	// Include names JavaScript files, such as a library, that run before Script.
	Include []string
}

func (c *checker) invariants() {
	l := c.lab
	for i, invariant := range l.Invariants {
		at := item("Invariants", i)
		c.refuseIf(blank(invariant.Name), at+".Name", "is missing; say in a few words what must be so")
		c.refuseIf(!blank(invariant.Name) && slices.ContainsFunc(l.Invariants[:i], func(other Invariant) bool { return other.Name == invariant.Name }),
			at+".Name", "is that of an earlier invariant; give each its own")
		c.refuseIf(invariant.Always.IsZero() == blank(invariant.Script), at, "needs either a condition that always holds or a script, and not both")
		c.refuseIf(len(invariant.Include) > 0 && blank(invariant.Script), at+".Include", "has no script to run before; add one, or remove it")
		c.condition(at+".Always", invariant.Always)
	}
	c.refuseIf(len(l.Invariants) > 0 && !l.usesBrowser(), "Invariants", "take this machine's browser; check the text or the state with {StopWhen} or {Tasks} instead")
	c.warnIf(l.Baseline != "" && !l.usesBrowser(), "Baseline", "has no effect, because only this machine's browser measures signals")
}
