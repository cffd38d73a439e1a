package recording

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/jsonfile"
	"github.com/humanishtest/humanish/labs"
)

// The reasons for which Fits refuses a replay.
var (
	ErrMissing = errors.New("has not been recorded")
	ErrStale   = errors.New("is stale")
)

// Open reads the lab's recording from path. If there is none yet, the File has
// no journeys. A file that cannot be read, or is another lab's, is an error:
// it must be neither replayed nor overwritten.
func Open(path string, lab labs.Lab) (File, error) {
	f, err := Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return File{Lab: lab.ID}, nil
	case err != nil:
		return File{}, fmt.Errorf("cannot use the recording %w; mend the file, or delete it and record again", err)
	case f.Lab != lab.ID:
		return File{}, fmt.Errorf(`%s is the recording of lab %q, not of %q: give each lab a file of its own or, if the lab was renamed, change "lab" in the file`,
			path, f.Lab, lab.ID)
	}
	return f, nil
}

// Fits reports why the lab cannot be replayed from f, in words that follow the
// file's name. A participant without a journey does not keep the others from
// replaying: its own session fails.
func (f File) Fits(lab labs.Lab) error {
	if len(f.Journeys) == 0 {
		return ErrMissing
	}
	var changes []string
	known := false
	for _, p := range lab.Roster() {
		j, ok := f.Journey(p.ID)
		known = known || ok
		if changed := BriefOf(lab, p).Changes(j.Brief); ok && len(changed) > 0 {
			changes = append(changes, fmt.Sprintf("the %s of %s changed", strings.Join(changed, " and "), p.ID))
		}
	}
	if !known {
		changes = append(changes, "it has a journey for none of the lab's participants")
	}
	if len(changes) > 0 {
		return fmt.Errorf("%w: %s", ErrStale, strings.Join(changes, "; "))
	}
	return nil
}

// Current returns a participant's journey unless that is absent or stale.
func (f File) Current(lab labs.Lab, p labs.Participant) (Journey, bool) {
	j, ok := f.Journey(p.ID)
	return j, ok && j.Brief == BriefOf(lab, p)
}

// Found is a way that a session of a live run found to its goal.
type Found struct {
	Participant string
	// Actor says who found it, for the header.
	Actor string
	Steps []Step
	Variables
	// Given holds the values that Needs had in the session.
	Given map[string]string
	// Warnings are those of Steps.
	Warnings []string
	// Healed is set if the session began by replaying the participant's journey,
	// and Intact if that took it all the way.
	Healed, Intact bool
}

// Update returns the recording that a live run leaves, and a note on each
// participant whose journey it did not renew. Of several ways that one
// participant found, the shortest is kept.
//
// A run that failed, or in which someone found no way, does not replace a good
// recording, which is one with a current journey for everyone, except where it
// healed a journey. Roles in a shared world depend on each other, so they are
// renewed together or not at all. A way without a step, as when every page meets
// the criteria, shows nothing, so it never displaces one that has steps.
func (f File) Update(lab labs.Lab, found []Found, failed bool) (updated File, notes []string) {
	roster, best := lab.Roster(), shortest(found)
	for _, p := range roster {
		if old, current := f.Current(lab, p); current && len(old.Steps) > 0 && best[p.ID] != nil && best[p.ID].empty() {
			delete(best, p.ID)
			notes = append(notes, "the hidden criteria of "+p.ID+" held before it took a step; make them stricter")
		}
	}
	failed = failed || slices.ContainsFunc(roster, func(p labs.Participant) bool { return best[p.ID] == nil })
	good := !slices.ContainsFunc(roster, func(p labs.Participant) bool { _, ok := f.Current(lab, p); return !ok })

	updated = File{Lab: lab.ID}
	for _, p := range roster {
		way := best[p.ID]
		old, had := f.Journey(p.ID)
		withheld := way != nil && failed && (lab.SharedWorld != nil || good && !way.Healed)
		switch {
		case way != nil && way.Intact:
			updated.Journeys = append(updated.Journeys, old)
		case way != nil && !withheld:
			j := Journey{Participant: p.ID, Brief: BriefOf(lab, p), Variables: way.Variables, Steps: way.Steps}
			if way.Healed {
				j.Actors = old.Actors
			}
			if !slices.Contains(j.Actors, way.Actor) {
				j.Actors = append(slices.Clip(j.Actors), way.Actor)
			}
			updated.Journeys = append(updated.Journeys, j)
		default:
			if had {
				updated.Journeys = append(updated.Journeys, old)
			}
			notes = append(notes, note(p.ID, withheld, had))
		}
	}
	if failed { // Only a run that succeeded drops the journeys of former participants.
		for _, j := range f.Journeys {
			if _, kept := updated.Journey(j.Participant); !kept {
				updated.Journeys = append(updated.Journeys, j)
			}
		}
	}
	return updated, notes
}

// Stamp returns updated with a digest of each journey that differs from f's, by
// which KeepEdits will know it. The others keep the digest that they had.
func (f File) Stamp(updated File) File {
	updated.Journeys = slices.Clone(updated.Journeys)
	for i, j := range updated.Journeys {
		old, had := f.Journey(j.Participant)
		if updated.Journeys[i].Written = old.Written; !had || !old.SameSteps(j) {
			updated.Journeys[i].Written = digest(jsonfile.Inline(j.Steps))
		}
	}
	return updated
}

// KeepEdits returns updated with each journey of f that someone has edited, and
// the participants whose journeys would have been lost.
func (f File) KeepEdits(updated File) (kept File, participants []string) {
	updated.Journeys = slices.Clone(updated.Journeys)
	for _, old := range f.Journeys {
		i := slices.IndexFunc(updated.Journeys, func(j Journey) bool { return j.Participant == old.Participant })
		switch {
		case !old.Edited() || i >= 0 && updated.Journeys[i].SameSteps(old):
			continue
		case i < 0:
			updated.Journeys = append(updated.Journeys, old)
		default:
			updated.Journeys[i] = old
		}
		participants = append(participants, old.Participant)
	}
	return updated, participants
}

func (w Found) empty() bool { return !w.Intact && len(w.Steps) == 0 }

func shortest(found []Found) map[string]*Found {
	best := map[string]*Found{}
	for i, way := range found {
		other := best[way.Participant]
		if other == nil || other.empty() || way.Intact || !other.Intact && !way.empty() && len(way.Steps) < len(other.Steps) {
			best[way.Participant] = &found[i]
		}
	}
	return best
}

func note(participant string, withheld, had bool) string {
	text := participant + " was not recorded"
	if withheld {
		text += ", because the run as a whole failed"
	}
	if had {
		return text + "; its earlier journey stays"
	}
	return text + "; it has no journey, and will fail in a replay"
}
