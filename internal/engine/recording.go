package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/actor"
	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/actor/replay"
	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// roleWait is how long a replayed role waits for a target when roles act at
// once, since it may have to wait for all that another does.
const roleWait = time.Minute

// CheckRecording reports why a lab cannot be replayed. If its recording is
// missing or stale, the error wraps recording.ErrMissing or recording.ErrStale.
func CheckRecording(lab labs.Lab) error {
	_, err := replayable(lab)
	return err
}

func replayable(lab labs.Lab) (recording.File, error) {
	if lab.Recording == "" {
		return recording.File{}, errors.New("it has no Recording to replay")
	}
	f, err := recording.Open(lab.Recording, lab)
	if err != nil {
		return f, err
	}
	if err := f.Fits(lab); err != nil {
		return f, fmt.Errorf("%s %w", nearby(lab.Recording), err)
	}
	return f, nil
}

// renewal returns the command that records the lab.
func (r *run) renewal() string {
	if r.opts.Renewal != "" || r.lab.File() == "" {
		return cmp.Or(r.opts.Renewal, project.TestCommand())
	}
	command := project.Command() + " run " + project.Quote(nearby(r.lab.File())) + " --live"
	if r.opts.Dir != "" {
		command += " --dir " + project.Quote(r.opts.Dir)
	}
	return command
}

// nearby shortens a path that is within the working directory.
func nearby(path string) string {
	here, _ := os.Getwd()
	if short, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(short) {
		return short
	}
	return path
}

// admitRecording reads the recording. A live run is refused now, before it has
// cost anything, if it could not write what it finds.
func (r *run) admitRecording() (err error) {
	switch {
	case r.mode == labs.ModeReplay:
		if r.recorded, err = replayable(r.lab); errors.Is(err, recording.ErrMissing) || errors.Is(err, recording.ErrStale) {
			return fmt.Errorf("%w; to record it: %s", err, r.renewal())
		} else if err != nil {
			return err
		}
		for _, s := range r.sessions {
			if j, ok := r.recorded.Journey(s.ID); !ok {
				r.warnings = append(r.warnings, r.noJourney(s))
			} else if missing := r.undeclared(j); len(missing) > 0 {
				return fmt.Errorf("the journey of %s %s", s.ID, mustDeclare(missing))
			}
		}
	case r.lab.Recording != "":
		if r.recorded, err = recording.Open(r.lab.Recording, r.lab); err != nil {
			return err
		}
		if err := recording.Writable(r.lab.Recording); err != nil {
			return fmt.Errorf("its recording could not be written: %w", err)
		}
	}
	return nil
}

func (r *run) noJourney(s *session) string {
	return fmt.Sprintf("%s has no journey in %s; to record one: %s", s.ID, filepath.Base(r.lab.Recording), r.renewal())
}

// replayOf returns the provider of a session in a replay.
func (r *run) replayOf(s *session) labs.Provider {
	journey, ok := r.recorded.Journey(s.ID)
	if !ok {
		return actor.Func(func(context.Context, labs.Request) (labs.Turn, error) {
			return labs.Turn{}, &actor.StepError{Reason: r.noJourney(s)}
		})
	}
	r.makeUpPasswords(s, journey)
	opts := replay.Options{Renewal: r.renewal(), Script: s.driver.Describe().Script}
	if r.lab.SharedWorld != nil && concurrencyOf(r.lab) > 1 {
		opts.Wait = roleWait
	}
	return replay.New(journey, opts)
}

// records reports whether the run collects journeys for its recording.
func (r *run) records() bool { return r.mode == labs.ModeLive && r.lab.Recording != "" }

// heals reports whether a session begins with its recorded journey. Under Repeat
// only the first round does, so that the others are fresh samples. A script
// cannot go on from where a journey stops, so it starts afresh.
func (r *run) heals(s *session) bool {
	j, current := r.recorded.Current(r.lab, s.Participant)
	return r.records() && r.lab.Heal && current && len(r.undeclared(j)) == 0 && !s.actor.Finite && (s.id == s.ID || s.id == s.ID+".r1")
}

// reviseRecording notes in the evidence what a live run does to its recording.
// It returns the function that writes the file once the evidence is sealed.
func (r *run) reviseRecording(ctx context.Context) (write func()) {
	if !r.records() {
		return func() {}
	}
	found := r.findWays()
	revised, broken := r.reviseWith(ctx, found)
	if given := r.withGivenPasswords(found, broken); given != nil {
		if other, left := r.reviseWith(ctx, given); len(left) < len(broken) {
			found, revised, broken = given, other, left
		}
	}
	for _, note := range revised.notes {
		r.bundle.Warn(note)
	}
	revised.File = r.settleBroken(ctx, revised.File, broken)
	r.failIfStopped(ctx, r.fail) // what was paid for is written all the same
	faults := len(r.faults)
	r.warnOfSteps(found, revised.File)
	if bytes.Equal(revised.Encode(), r.recorded.Encode()) {
		return func() {}
	}
	for _, j := range revised.Journeys {
		if slices.ContainsFunc(j.Steps, recording.Step.Blind) {
			r.bundle.Warn("the journey of " + j.Participant + " has steps that name no control, only a place on the screen; a change of layout will break them")
		}
	}
	r.bundle.Event(bundle.Info, "recording.revised", "The run has new journeys for "+filepath.Base(r.lab.Recording)+".")
	return func() {
		if len(r.faults) > faults {
			return
		}
		if err := recording.Write(r.lab.Recording, revised.File); err != nil {
			r.fault(fmt.Errorf("its recording could not be written: %w", err))
		}
	}
}

// findWays returns what each session that reached its goal did.
func (r *run) findWays() (found []recording.Found) {
	for _, s := range r.sessions {
		if !s.reachedGoal() {
			continue
		}
		way, err := r.recordedSteps(s)
		if err != nil {
			err = fmt.Errorf("the journey of %s cannot be recorded: %w", s.id, err)
			r.bundle.Warn(err.Error())
			r.fault(err)
			continue
		}
		found = append(found, way)
	}
	return found
}

// revision is a recording with what a run found, and notes on what it left out.
type revision struct {
	recording.File
	notes []string
}

// reviseWith also says why each new journey fails that does not replay.
func (r *run) reviseWith(ctx context.Context, found []recording.Found) (revised revision, broken map[string]string) {
	revised.File, revised.notes = r.recorded.Update(r.lab, found, len(r.faults) > 0 || len(found) < len(r.sessions))
	if !r.lab.Paid() { // a paid lab writes only when it is asked to
		revised.File = r.recorded.Stamp(revised.File)
	}
	if !r.opts.Armed {
		var edited []string
		revised.File, edited = r.recorded.KeepEdits(revised.File)
		for _, id := range edited {
			revised.notes = append(revised.notes, fmt.Sprintf("the journey of %s in %s may have been edited, so it stays though this run went another way; "+
				"delete it to record it again", id, filepath.Base(r.lab.Recording)))
		}
	}
	return revised, r.checkJourneys(ctx, revised.File, found)
}

// warnOfSteps gives the warnings of the ways that the file will hold.
func (r *run) warnOfSteps(found []recording.Found, revised recording.File) {
	for _, j := range revised.Journeys {
		i := slices.IndexFunc(found, func(way recording.Found) bool {
			return way.Participant == j.Participant && j.SameSteps(recording.Journey{Steps: way.Steps})
		})
		if i < 0 {
			continue
		}
		if missing := r.undeclared(j); len(missing) > 0 {
			r.bundle.Warn("the journey of " + j.Participant + " " + mustDeclare(missing))
		}
		for _, warning := range found[i].Warnings {
			r.bundle.Warn("the journey of " + j.Participant + " " + warning)
		}
	}
}

// recordedSteps returns what a session that reached its goal did.
func (r *run) recordedSteps(s *session) (recording.Found, error) {
	way := recording.Found{Participant: s.ID, Actor: s.actor.Origin, Healed: r.heals(s), Intact: r.heals(s) && !s.outcome.Healed}
	if way.Intact {
		return way, nil
	}
	if err := s.outcome.JourneyErr; err != nil {
		return way, err
	}
	actions := slices.Clone(s.outcome.Journey)
	if s.actor.Script == nil {
		// Only a script can supply its conditions again, and only its labels are a person's.
		actions = slices.DeleteFunc(actions, func(a recording.Performed) bool { return a.Kind == labs.ActionWaitUntil })
		for i := range actions {
			actions[i].Label = ""
		}
	}
	values := r.valuesOf(s)
	var guessable []string
	if surfaceOf(r.lab) == bundle.SurfaceBrowser {
		actions, guessable = recording.HideWording(actions, values)
	}
	err := r.concealerOf(s, values).Record(&way, actions)
	for _, name := range guessable {
		way.Warnings = append(way.Warnings, "has {word} where the page's own wording holds the secret "+name+"; give that secret a value that no page shows")
	}
	return way, err
}

// valuesOf returns what each name stood for in a session.
func (r *run) valuesOf(s *session) []recording.Value {
	var values []recording.Value
	for name, text := range r.secrets {
		values = append(values, recording.Value{Name: name, Text: text, Secret: true})
	}
	known := maps.Clone(s.world.Vars)
	maps.Copy(known, s.vars)
	for name, text := range known {
		values = append(values, recording.Value{Name: name, Text: text})
	}
	for text, name := range s.copied {
		values = append(values, recording.Value{Name: name, Text: text})
	}
	return values
}
