package matchers

import (
	"errors"
	"fmt"
	"slices"

	"github.com/onsi/gomega/types"

	"github.com/humanishtest/humanish/internal/evidence/effort"
	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/labs"
)

// EffortAtMost holds when no participant needed more than ceiling, of which a
// count of zero is no limit. Given tasks, it judges each of those in place of
// the whole session. Giving up early is no small effort: a participant who stayed
// under the ceiling but missed the goal, or the task, is an error.
func EffortAtMost(ceiling labs.Effort, tasks ...string) types.GomegaMatcher {
	m := &matcher{name: "EffortAtMost", claim: "need at most " + ceiling.String(), takes: takesParticipant}
	if len(tasks) > 0 {
		m.claim += fmt.Sprintf(" for each of the tasks %q", tasks)
	}
	if ceiling == (labs.Effort{}) || slices.ContainsFunc(effort.Measures(), func(c effort.Measure) bool { return *c.In(&ceiling) < 0 }) {
		m.misuse = errors.New("its ceiling limits nothing; give one such as labs.Effort{Clicks: 3}")
	}
	m.judge = func(e evidence) (finding, error) {
		if len(e.sessions) == 0 {
			return finding{}, errors.New("the run has no participants")
		}
		var over, within []string
		var missing error
		offenders := 0
		for _, p := range e.sessions {
			if !ended(p) {
				return finding{}, e.unfinished()
			}
			efforts, err := effortsOf(p, tasks)
			missing = errors.Join(missing, err)
			before := len(over)
			for _, got := range efforts {
				line := explain.Line(got.whose + ": " + got.String())
				if slices.ContainsFunc(effort.Measures(), func(c effort.Measure) bool { return *c.In(&ceiling) > 0 && *c.In(&got.Effort) > *c.In(&ceiling) }) {
					over = append(over, line)
				} else {
					within = append(within, line)
				}
			}
			if len(over) > before {
				offenders++
			}
		}
		if offenders > 0 {
			return finding{but: e.share(offenders) + " needed more", details: over}, nil
		}
		return finding{holds: true, but: e.share(len(e.sessions)) + " did", details: within}, missing
	}
	return m
}

type namedEffort struct {
	whose string
	labs.Effort
}

// effortsOf returns what can be judged, and why that proves no pass, if so.
func effortsOf(p labs.ParticipantResult, tasks []string) (efforts []namedEffort, err error) {
	who := explain.Line(p.ID)
	switch {
	case p.Effort == nil:
		return nil, fmt.Errorf("the effort of %s was not counted", who)
	case len(tasks) > 0:
	case p.ReachedGoal():
		return []namedEffort{{who, *p.Effort}}, nil
	default:
		return []namedEffort{{who, *p.Effort}}, fmt.Errorf("%s did not reach the goal, so its effort is not that of the whole journey", who)
	}
	for _, task := range tasks {
		if got, completed := p.TaskEffort[task]; completed {
			efforts = append(efforts, namedEffort{who + ", task " + task, got})
		} else {
			err = fmt.Errorf("%s completed no task %q", who, task)
		}
	}
	return efforts, err
}
