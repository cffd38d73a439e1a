package baseline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/labs"
)

// Gone returns the known signals of a run's lab that it would have met, and did
// not. The run must be of all the lab's participants.
func (f File) Gone(r *labs.Result) (gone []labs.Signal) {
	for _, e := range f.Signals {
		if s := e.Signal(); e.State == Known && e.Lab == r.LabID && !signals.Among(r.Signals, s) && examined(r, e) {
			gone = append(gone, s)
		}
	}
	signals.Sort(gone)
	return gone
}

// examined asks the participant that met the signal or, if the lab has it no more, all of them.
func examined(r *labs.Result, e Entry) bool {
	sessions := slices.DeleteFunc(slices.Clone(r.Participants), func(p labs.ParticipantResult) bool { return p.Declared != e.Participant })
	if len(sessions) == 0 {
		sessions = r.Participants
	}
	return r.SignalsMeasured && !slices.ContainsFunc(sessions, func(p labs.ParticipantResult) bool { return !signals.Examined(p, e.Signal()) })
}

// Accept makes a signal of a run known. One that had been mended keeps its
// reason unless it is given another, and takes the steps by which it returned.
func (f *File) Accept(r *labs.Result, s labs.Signal, reason string) {
	e := Entry{Kind: s.Kind, View: s.View, Key: s.Key, Covers: s.Covers, State: Known, Reason: reason, Text: s.Text, Page: s.Page, Control: s.Control, Lab: r.LabID, Steps: s.Steps}
	if first := slices.IndexFunc(r.Participants, func(p labs.ParticipantResult) bool { return slices.Contains(s.Participants, p.ID) }); first >= 0 {
		e.Participant = r.Participants[first].Declared
	}
	if i := f.index(s); i >= 0 {
		e.Reason = cmp.Or(reason, f.Signals[i].Reason)
		f.Signals[i] = e
		return
	}
	f.Signals = append(f.Signals, e)
}

// Mend marks a signal as mended. A merge may have left it in the file twice.
func (f *File) Mend(s labs.Signal) {
	for i, e := range f.Signals {
		if signals.Same(e.Signal(), s) {
			f.Signals[i].State = Mended
		}
	}
}

// Advice says how to accept the open signals of a run, or nothing if its lab has no baseline.
func Advice(r *labs.Result) []string {
	if r == nil || r.Baseline == "" {
		return nil
	}
	return []string{"To accept these as known, in " + r.Baseline + ": " + Command(r)}
}

// Outside starts the name of a baseline that lies outside the project.
const Outside = "[outside the project]/"

// Command is the one that brings a lab's baseline up to date with a run.
func Command(r *labs.Result) string {
	command := project.Command() + " accept --run " + r.RunID
	if file, outside := strings.CutPrefix(r.Baseline, Outside); outside {
		command += " --baseline " + project.Quote("PATH/TO/"+file)
	}
	return command
}
