package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/actor/recording"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// checkJourneys replays each new journey of revised once, and says why each fails that does.
func (r *run) checkJourneys(ctx context.Context, revised recording.File, found []recording.Found) (failures map[string]string) {
	if r.lab.SkipReplayCheck {
		return nil
	}
	var fresh []string
	for _, p := range r.lab.Roster() {
		j, current := revised.Current(r.lab, p)
		if old, had := r.recorded.Current(r.lab, p); current && (!had || !old.SameSteps(j)) && r.hasFreshWorld(p) {
			fresh = append(fresh, p.ID)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	failures, err := r.tryReplay(ctx, revised, fresh, r.secretsWith(found))
	if err != nil {
		failures = map[string]string{}
		for _, id := range fresh {
			failures[id] = "the replay could not be run to its end: " + err.Error()
		}
		return failures
	}
	r.bundle.Event(bundle.Info, "recording.checked", fmt.Sprintf("New journeys replayed on a fresh world: %d. Of those, failed: %d.", len(fresh), len(failures)))
	return failures
}

// rejectedFile is where the evidence keeps new journeys that the recording does not get.
const rejectedFile = "recording-rejected.json"

// settleBroken fails the run for each new journey that does not replay. It returns
// revised with an earlier journey in place of each, if that still replays.
func (r *run) settleBroken(ctx context.Context, revised recording.File, failures map[string]string) recording.File {
	if len(failures) == 0 {
		return revised
	}
	var earlier []string
	for _, p := range r.lab.Roster() {
		if _, had := r.recorded.Current(r.lab, p); had && (failures[p.ID] != "" || r.lab.SharedWorld != nil) {
			earlier = append(earlier, p.ID)
		}
	}
	if len(earlier) > 0 {
		// One that cannot be checked stays too, since the new one is not known to work.
		alsoFailed, _ := r.tryReplay(ctx, r.recorded, earlier, r.secrets)
		earlier = slices.DeleteFunc(earlier, func(id string) bool {
			return alsoFailed[id] != "" || r.lab.SharedWorld != nil && len(alsoFailed) > 0
		})
	}
	if len(earlier) > 0 {
		r.bundle.Attach(rejectedFile, revised.Encode())
	}
	revised.Journeys = slices.Clone(revised.Journeys)
	for i, j := range revised.Journeys {
		outcome := "it was written all the same, so mend that step or record again"
		if slices.Contains(earlier, j.Participant) {
			revised.Journeys[i], _ = r.recorded.Journey(j.Participant)
			outcome = "its earlier journey stays, and the new one is in the evidence as " + rejectedFile
		}
		if why := failures[j.Participant]; why != "" && stopped(ctx) { // the stop itself fails the run
			r.bundle.Warn(fmt.Sprintf("the new journey of %s was not seen to replay; %s", j.Participant, outcome))
		} else if why != "" {
			r.fail(fmt.Errorf("the new journey of %s does not replay on a fresh world: %s; %s", j.Participant, why, outcome))
		}
	}
	return revised
}

// hasFreshWorld reports whether a replay would leave alone the world in which p acted.
func (r *run) hasFreshWorld(p labs.Participant) bool {
	_, running := r.lab.Subject.(labs.URL)
	if r.lab.SharedWorld != nil {
		return !running && !slices.ContainsFunc(r.lab.Roster(), func(role labs.Participant) bool { return role.Target != "" })
	}
	return !running && p.Target == ""
}

// tryReplay replays the journeys of some participants, or of all roles of a
// shared world, and says why each failed that did. Its evidence is thrown away.
func (r *run) tryReplay(ctx context.Context, f recording.File, participants []string, secrets map[string]string) (failures map[string]string, err error) {
	if limit := r.lab.Timeout; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, r.began.Add(limit))
		defer cancel()
	}
	check := &run{
		lab: r.lab, opts: Options{Dir: r.opts.Dir, RunID: r.bundle.RunID(), Bounds: r.opts.Bounds}, mode: labs.ModeReplay, checks: r,
		project: r.project, budget: r.budget, redactor: r.redactor, secrets: secrets, actors: r.actors, recorded: f, module: r.module,
	}
	check.makeFree()
	check.lab.Subject, check.lab.Timeout = keepingNothing(r.lab.Subject), 0
	check.lab.KeepFrames, check.lab.RedactScreenshots = labs.FramesLastAndFailed, false
	if check.sessions, err = check.planSessions(); err != nil {
		return nil, err
	}
	if r.lab.SharedWorld == nil {
		check.sessions = slices.DeleteFunc(check.sessions, func(s *session) bool { return !slices.Contains(participants, s.ID) })
	}
	if check.project.Store, err = os.MkdirTemp(r.project.Store, "check-"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(check.project.Store)) }()
	if err := check.createBundle(); err != nil {
		return nil, err
	}
	defer check.bundle.Close()

	check.runSessions(ctx)
	if err := errors.Join(append(check.faults, context.Cause(ctx))...); err != nil {
		return nil, err
	}
	failures = map[string]string{}
	for _, s := range check.sessions {
		if !s.reachedGoal() {
			failures[s.ID], _, _ = strings.Cut(s.outcome.Detail+"\n", "\n")
			if failures[s.ID] == "" {
				failures[s.ID] = "its session did not start"
			}
		}
	}
	return failures, nil
}

// keepingNothing returns the subject without its wish to keep a failed world.
func keepingNothing(subject labs.Subject) labs.Subject {
	switch s := subject.(type) {
	case labs.Tree:
		s.Serve.Keep = false
		return s
	case labs.Clone:
		s.Serve.Keep = false
		return s
	}
	return subject
}

// receipts returns the bundle that answers for the run's sandboxes. That of a
// check does not outlast it, so they go to the run that is checked.
func (r *run) receipts() *bundle.Writer {
	if r.checks != nil {
		return r.checks.bundle
	}
	return r.bundle
}
