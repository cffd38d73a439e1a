// Package rate judges how often participants reach their goal.
package rate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Rule is a demand on the completion rate.
type Rule struct {
	// Floor is the lowest rate that passes: above 0, at most 1.
	Floor float64
	// Confidence, if set, judges the lower end of the Wilson interval at that
	// level instead of the observed rate.
	Confidence float64
	// PerPersona makes each persona meet the floor, as well as all together.
	PerPersona bool
}

// Validate refuses a rule that is out of range, or that no run could fail or pass.
func (r Rule) Validate() error {
	switch {
	case !(r.Floor > 0 && r.Floor <= 1):
		return fmt.Errorf("a completion rate must be above 0 and at most 1, as in 0.8 for 80%%; got %v", r.Floor)
	case !(r.Confidence >= 0 && r.Confidence < 1):
		return fmt.Errorf("a confidence must be between 0 and 1, as in 0.95 for 95%%; got %v", r.Confidence)
	case r.Confidence > 0 && r.Floor == 1:
		return errors.New("no number of sessions gives a lower bound of 100%: lower the rate, or judge the observed rate")
	}
	return nil
}

// String describes r, as in: a completion rate of at least 80% for each persona.
func (r Rule) String() string {
	text := "a completion rate of at least " + exact(r.Floor)
	if r.Confidence > 0 {
		text += " at " + exact(r.Confidence) + " confidence"
	}
	if r.PerPersona {
		text += ", overall and for each persona"
	}
	return text
}

// Group is the rate of all sessions, or of one persona's.
type Group struct {
	// Name is "overall", or the persona's id.
	Name     string  `json:"name"`
	Reached  int     `json:"reached"`
	Sessions int     `json:"sessions"`
	Observed float64 `json:"observed"`
	// Judged is what is compared with the floor: Observed, or the lower bound.
	Judged float64 `json:"judged"`
	Holds  bool    `json:"holds"`
	// Needed is set if there are too few sessions for the bound ever to hold.
	Needed int `json:"needed,omitempty"`
}

// Report is what came of judging a run by a rule.
type Report struct {
	Rule     Rule    `json:"-"`
	Holds    bool    `json:"holds"`
	Overall  Group   `json:"overall"`
	Personas []Group `json:"personas,omitempty"`
	// Replayed counts the sessions that were left out because some or all of
	// their steps came from a recording.
	Replayed int `json:"replayed,omitempty"`
}

// ErrNoSamples is wrapped by Judge's error when no session is a fresh sample.
var ErrNoSamples = errors.New("no fresh sessions to take a rate from")

// Judge pools the sessions of runs. A session succeeds if it reached its goal;
// one that crashed or never started counts against the rate. Dry runs and
// replays are no samples.
func Judge(rule Rule, runs ...*labs.Result) (Report, error) {
	if err := rule.Validate(); err != nil {
		return Report{}, err
	}
	report := Report{Rule: rule, Overall: Group{Name: "overall"}}
	for _, run := range runs {
		if run == nil || run.Mode == labs.ModeDryRun {
			continue
		}
		for _, p := range run.Participants {
			if run.Mode == labs.ModeReplay || !Fresh(p) {
				report.Replayed++
			} else {
				report.count(p)
			}
		}
	}
	switch {
	case report.Overall.Sessions > 0:
	case report.Replayed > 0:
		return report, fmt.Errorf("%w: a replay repeats one journey and is not a sample; judge rates on a live run", ErrNoSamples)
	default:
		return report, fmt.Errorf("%w: nobody took part, as in a dry run", ErrNoSamples)
	}
	report.Holds = report.Overall.judge(rule)
	for i := range report.Personas {
		report.Holds = report.Personas[i].judge(rule) && report.Holds
	}
	return report, nil
}

// Fresh reports whether a session owes nothing to a recording.
func Fresh(p labs.ParticipantResult) bool {
	return p.Mode != labs.ModeReplay && !slices.ContainsFunc(p.Steps, func(s labs.Step) bool { return s.Replayed })
}

func (r *Report) count(p labs.ParticipantResult) {
	r.Overall.count(p)
	if !r.Rule.PerPersona {
		return
	}
	name := cmp.Or(p.Persona, "no persona")
	i := slices.IndexFunc(r.Personas, func(g Group) bool { return g.Name == name })
	if i < 0 {
		i, r.Personas = len(r.Personas), append(r.Personas, Group{Name: name})
	}
	r.Personas[i].count(p)
}

func (g *Group) count(p labs.ParticipantResult) {
	g.Sessions++
	if p.ReachedGoal() {
		g.Reached++
	}
}

func (g *Group) judge(rule Rule) bool {
	g.Observed = float64(g.Reached) / float64(g.Sessions)
	g.Judged = g.Observed
	if rule.Confidence > 0 {
		g.Judged, _ = Wilson(g.Reached, g.Sessions, rule.Confidence)
		if needed := Needed(rule.Floor, rule.Confidence); needed > g.Sessions {
			g.Needed = needed
		}
	}
	g.Holds = g.Judged >= rule.Floor
	return g.Holds
}

// TooFew reports whether the rule could not have held even if every session had succeeded.
func (r Report) TooFew() bool {
	return r.Overall.Needed > 0 || slices.ContainsFunc(r.Personas, func(g Group) bool { return g.Needed > 0 })
}

// Lines gives the overall rate, then that of each persona that falls short.
func (r Report) Lines() []string {
	lines := []string{r.Overall.line(r.Rule)}
	for _, g := range r.Personas {
		if !g.Holds {
			lines = append(lines, g.line(r.Rule))
		}
	}
	if r.Replayed > 0 {
		lines = append(lines, fmt.Sprintf("not counted, because they replayed a recording: %d", r.Replayed))
	}
	return lines
}

// String gives Lines on one line.
func (r Report) String() string { return strings.Join(r.Lines(), "; ") }

func (g Group) line(rule Rule) string {
	text := fmt.Sprintf("%s: %d/%d reached the goal (%s", g.Name, g.Reached, g.Sessions, percent(g.Observed))
	if rule.Confidence > 0 {
		text += ", lower bound " + percent(g.Judged)
	}
	text += ")"
	switch {
	case g.Needed > 0:
		text += fmt.Sprintf(", too few for that bound: it needs at least %d sessions, so raise Repeat", g.Needed)
	case !g.Holds:
		text += ", below " + exact(rule.Floor)
	}
	return text
}

// percent rounds down, so that a rate just under its floor never prints as the floor.
func percent(share float64) string { return exact(math.Floor(share*1000+1e-9) / 1000) }

func exact(share float64) string { return strconv.FormatFloat(share*100, 'g', 10, 64) + "%" }
