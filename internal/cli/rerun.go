package cli

import (
	"fmt"
	"slices"

	"github.com/humanishtest/humanish/internal/base/project"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// rerunOf selects the sessions of an earlier run that missed their goal, or those in lanes.
func rerunOf(p project.Project, lab labs.Lab, id string, lanes []string) (*bundle.Rerun, error) {
	refuse := func(format string, args ...any) (*bundle.Rerun, error) {
		return nil, withCode("HUMANISH_CUA_LAB_RERUN_INVALID", fmt.Errorf("cannot rerun from "+id+": "+format, args...))
	}
	dir, err := bundle.Resolve(p.Runs(), id)
	if err != nil {
		return nil, err
	}
	b, err := bundle.Open(dir)
	if err != nil {
		return refuse("%w", err)
	}
	earlier := review.Result(b, labs.Blocked)
	switch {
	case earlier.LabID != lab.ID:
		return refuse("it is a run of lab %q, not of %s", earlier.LabID, lab.ID)
	case earlier.Mode != labs.ModeLive:
		return refuse("it is a %s, not a live run", earlier.Mode)
	case b.Phase == bundle.Running:
		return refuse("it is still running")
	}
	rerun := &bundle.Rerun{SourceRunID: earlier.RunID}
	for i, session := range review.Sessions(b.Run) {
		was := earlier.Participants[i]
		if slices.Contains(lanes, was.ID) || len(lanes) == 0 && !was.ReachedGoal() {
			rerun.SelectedLaneIDs = append(rerun.SelectedLaneIDs, was.ID)
			rerun.Previous = append(rerun.Previous, bundle.PreviousLane{
				LaneID: was.ID, StreamID: session.Stream.ID, Status: was.Status, Reason: was.Detail, CompletionReason: was.Reason,
			})
		}
	}
	for _, lane := range lanes {
		if !slices.Contains(rerun.SelectedLaneIDs, lane) {
			return refuse("it has no participant %q, only %s", lane, explain.IDs(earlier.Participants))
		}
	}
	if len(rerun.Previous) == 0 {
		return refuse("everyone reached the goal; name participants with --lanes to rerun them anyway")
	}
	return rerun, nil
}
