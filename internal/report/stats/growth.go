package stats

import (
	"fmt"
	"math"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/effort"
	"github.com/humanishtest/humanish/labs"
)

// Growth is one count of a participant's effort that rose, over its session or a Task.
type Growth struct {
	Participant string `json:"participant"`
	Task        string `json:"task,omitempty"`
	Measure     string `json:"measure"`
	Baseline    int    `json:"baseline"`
	Run         int    `json:"run"`
}

// exceeds takes a baseline of zero for one, since nothing grows by a share of nothing.
func (g Growth) exceeds(share float64) bool {
	return float64(g.Run) > float64(max(g.Baseline, 1))*(1+share)+1e-9
}

func (g Growth) String() string {
	who := g.Participant
	if g.Task != "" {
		who += ", task " + g.Task
	}
	return fmt.Sprintf("%s: %s grew from %d to %d", who, g.Measure, g.Baseline, g.Run)
}

// medianEffort is over the sessions of one participant, or of all, that reached
// the goal or completed the task. Those who gave up early would flatter it.
func medianEffort(r *labs.Result, declared, task string) *labs.Effort {
	var efforts []labs.Effort
	for _, p := range r.Participants {
		switch spent, completed := p.TaskEffort[task]; {
		case declared != "" && p.Declared != declared:
		case completed:
			efforts = append(efforts, spent)
		case task == "" && p.Effort != nil && p.ReachedGoal():
			efforts = append(efforts, *p.Effort)
		}
	}
	if efforts == nil {
		return nil
	}
	var middle labs.Effort
	for _, m := range effort.Measures() {
		counts := make([]int, len(efforts))
		for i := range efforts {
			counts[i] = *m.In(&efforts[i])
		}
		*m.In(&middle) = int(math.Round(*median(counts)))
	}
	return &middle
}

func (c *Comparison) noteEffort(id string, baseline, run *labs.Result, tasks []string) {
	// An explorer's effort is its own curiosity, and no journey's length.
	if slices.ContainsFunc(run.Participants, func(p labs.ParticipantResult) bool { return p.Declared == id && p.Coverage != nil }) {
		return
	}
	for _, task := range append([]string{""}, tasks...) {
		was, now := medianEffort(baseline, id, task), medianEffort(run, id, task)
		switch {
		case was != nil && now != nil:
			for _, m := range effort.Measures() {
				if *m.In(now) > *m.In(was) {
					c.Growth = append(c.Growth, Growth{id, task, m.Name, *m.In(was), *m.In(now)})
				}
			}
		case task != "":
		case was != nil:
			c.uncounted = append(c.uncounted, id+": the run has no counted journey to the goal, so its effort cannot be compared")
		case sessionsOf(baseline, id).Reached.Count > 0:
			c.uncounted = append(c.uncounted, id+": the baseline did not count effort; run it again")
		}
	}
}
