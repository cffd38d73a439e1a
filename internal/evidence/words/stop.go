package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// The format has no status for a deliberate stop, so these words mark one.
const (
	// StoppedDetail begins the detail of a session that was stopped.
	StoppedDetail = "stopped: "
	// StoppedFault begins the fault of a run that was stopped outside its sessions.
	StoppedFault = "the run was stopped before"
)

// Stopped reports whether a session was ended on purpose: by Ctrl-C, by humanish
// stop, or by the end of its test.
func Stopped(p labs.ParticipantResult) bool {
	return p.Cause == labs.CauseHarnessAborted && strings.HasPrefix(p.Detail, StoppedDetail)
}

// RunStopped reports whether a run was ended on purpose, and had no other fault.
func RunStopped(r *labs.Result) bool {
	for line := range strings.Lines(r.Fault) {
		if !strings.HasPrefix(line, StoppedFault) {
			return false
		}
	}
	return r.Fault != "" || slices.ContainsFunc(r.Participants, Stopped)
}

// stoppedVerdict does not hide what had gone wrong before the stop.
func stoppedVerdict(r *labs.Result) Label {
	cut, missed := 0, 0
	for _, p := range r.Participants {
		if Stopped(p) || p.Skipped {
			cut++
		} else if !p.ReachedGoal() {
			missed++
		}
	}
	l := Label{"Stopped", Warn, fmt.Sprintf("The run was stopped before %d of %s could end.", cut, Count(len(r.Participants), "session"))}
	if cut == 0 {
		l.Note = "The run was stopped after its sessions, before it could finish."
	}
	if missed > 0 {
		l.Tone, l.Note = Bad, fmt.Sprintf("%s Of the others, %d did not reach the goal.", l.Note, missed)
	}
	return l
}
