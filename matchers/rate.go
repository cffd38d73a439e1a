package matchers

import (
	"errors"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/humanishtest/humanish/internal/report/explain"
	"github.com/humanishtest/humanish/internal/report/rate"
	"github.com/humanishtest/humanish/labs"
)

// RateMatcher is the matcher that [ReachGoalAtRate] returns. Its methods return
// a stricter matcher, and leave it as it is.
type RateMatcher interface {
	types.GomegaMatcher
	// WithConfidence judges the lower end of the two-sided Wilson interval at
	// that level, such as 0.95, instead of the observed rate. If there are too
	// few sessions for that ever to hold, the error says how many are needed.
	WithConfidence(level float64) RateMatcher
	// ForEachPersona makes each persona meet the rate as well, so that those who
	// always succeed cannot hide one that never does.
	ForEachPersona() RateMatcher
}

// ReachGoalAtRate holds when at least that share of a run's sessions, such as
// 0.8, satisfy [ReachGoal]. Sessions that crashed or never started count against
// the rate. Those that replayed a recording are no samples: they are left out,
// and a replay as a whole is an error. Use Lab.Repeat for more sessions.
func ReachGoalAtRate(floor float64) RateMatcher { return atRate(rate.Rule{Floor: floor}) }

type rateMatcher struct {
	*matcher
	rule rate.Rule
}

func (m rateMatcher) WithConfidence(level float64) RateMatcher {
	m.rule.Confidence = level
	stricter := atRate(m.rule)
	if level == 0 { // which a rule takes for none
		stricter.misuse = errors.New("a confidence must be above 0, as in 0.95 for 95%")
	}
	return stricter
}

func (m rateMatcher) ForEachPersona() RateMatcher {
	m.rule.PerPersona = true
	stricter := atRate(m.rule)
	if m.misuse != nil {
		stricter.misuse = m.misuse
	}
	return stricter
}

func atRate(rule rate.Rule) rateMatcher {
	m := &matcher{name: "ReachGoalAtRate", claim: "have " + rule.String(), misuse: rule.Validate()}
	m.judge = func(e evidence) (finding, error) {
		if slices.ContainsFunc(e.sessions, func(p labs.ParticipantResult) bool { return !ended(p) }) {
			return finding{}, e.unfinished()
		}
		report, err := rate.Judge(rule, e.run)
		if report.Replayed > 0 && err != nil {
			return finding{}, errors.New(err.Error() + `, in an It with Label("live")`)
		} else if err != nil {
			return finding{}, err
		}
		var lines []string
		for _, line := range report.Lines() {
			lines = append(lines, explain.Line(line))
		}
		switch {
		case report.TooFew():
			return finding{}, errors.New(strings.Join(lines, "\n"))
		case report.Holds:
			return finding{holds: true, but: "it has", details: lines}, nil
		}
		failed := slices.DeleteFunc(slices.Clone(e.sessions), func(p labs.ParticipantResult) bool { return p.ReachedGoal() || !rate.Fresh(p) })
		return finding{but: "it falls short", details: append(lines, explain.Sessions(failed, messageLines-len(lines))...)}, nil
	}
	return rateMatcher{m, rule}
}
