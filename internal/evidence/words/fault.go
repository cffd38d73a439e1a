package words

import "strings"

// The format has one field for a run's faults, so these words begin one that is the app's.
const (
	Panicked = "the app panicked "
	Crashed  = "the app crashed: "
)

// AppFault reports whether there is a fault, and all of it is the app's. An indented line belongs to the one before.
func AppFault(fault string) bool {
	for line := range strings.Lines(fault) {
		if !strings.HasPrefix(line, Panicked) && !strings.HasPrefix(line, Crashed) && line[0] != ' ' {
			return false
		}
	}
	return fault != ""
}

// The outcomes of a run that had a fault.
const (
	OutcomeHarnessFault = "harness_fault"
	OutcomeAppFault     = "app_fault"
)

// FaultOf returns the outcome for a run's fault, or "" if it had none.
func FaultOf(fault string) string {
	switch {
	case fault == "":
		return ""
	case AppFault(fault):
		return OutcomeAppFault
	}
	return OutcomeHarnessFault
}
