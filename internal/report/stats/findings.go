package stats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/signals"
	"github.com/humanishtest/humanish/labs"
)

// Limits say what makes a comparison fail. Their zero value allows everything
// but an app that was not explored.
type Limits struct {
	Regressions, NewSignals bool
	// Growth is the share by which a count of effort may rise.
	Growth *float64
}

// Findings say once each what differs, with the journeys that broke first.
type Findings []finding

type finding struct {
	rank   rank
	breach bool
	labs   []string
	text   string
	// signal is set if the finding is about one, which several labs may meet.
	signal *labs.Signal
}

type rank int

const (
	broken rank = iota
	worse
	unsure
	better
)

func (f finding) String() string {
	if len(f.labs) == 0 {
		return f.text
	}
	return "lab " + strings.Join(f.labs, ", ") + ": " + f.text
}

// Findings holds a comparison to limits. What could not be held to them is a breach too.
func (c Comparison) Findings(l Limits) (all Findings) {
	add := func(rank rank, breach bool, texts ...string) {
		for _, text := range texts {
			all = append(all, finding{rank: rank, breach: breach, text: text})
		}
	}
	addSignals := func(rank rank, limited bool, prefix string, list []labs.Signal) {
		for _, s := range list {
			all = append(all, finding{rank: rank, breach: limited && !s.Accepted, text: prefix + s.String(), signal: &s})
		}
	}
	add(broken, true, c.unexplored...)
	for i, regression := range c.Regressions {
		add(broken, l.Regressions, regression+c.causes[i])
	}
	if l.NewSignals && c.unmeasured {
		add(worse, true, "the runs did not both measure signals")
	}
	addSignals(worse, l.NewSignals, "new signal: ", c.NewSignals)
	if l.Growth != nil {
		add(worse, true, c.uncounted...)
	}
	for _, g := range c.Growth {
		if l.Growth != nil && g.exceeds(*l.Growth) {
			add(worse, true, fmt.Sprintf("%s, by more than %.4g%%", g, *l.Growth*100))
		} else {
			add(worse, false, g.String())
		}
	}
	addSignals(unsure, false, "", c.UnsureSignals)
	addSignals(better, false, "signal gone: ", c.GoneSignals)
	return all
}

// Findings are those of each lab. A lab that no longer ran is a regression.
func (p Projects) Findings(l Limits) (all Findings) {
	for _, c := range p.Labs {
		for _, f := range c.Findings(l) {
			f.labs = []string{c.Run.Lab}
			all = append(all, f)
		}
	}
	if l.Regressions {
		for _, lab := range p.Missing {
			all = append(all, finding{rank: broken, breach: true, text: "lab " + lab + " ran in the baseline, and not now"})
		}
	}
	if len(p.Labs) == 0 && l != (Limits{}) {
		all = append(all, finding{rank: worse, breach: true, text: "no lab ran in both projects, so nothing was compared"})
	}
	slices.SortStableFunc(all, func(a, b finding) int { return cmp.Compare(a.rank, b.rank) })
	return all.merged()
}

// merged keeps the first, and so the worst, finding about each signal.
func (all Findings) merged() (merged Findings) {
	for _, f := range all {
		i := slices.IndexFunc(merged, func(m finding) bool { return m.signal != nil && f.signal != nil && signals.Same(*m.signal, *f.signal) })
		if i < 0 {
			merged = append(merged, f)
		} else if m := &merged[i]; m.rank == f.rank {
			m.labs, m.breach = appendNew(m.labs, f.labs[0]), m.breach || f.breach
		}
	}
	return merged
}

func (all Findings) lines(keep func(finding) bool) []string {
	lines := []string{}
	for _, f := range all {
		if keep(f) {
			lines = append(lines, f.String())
		}
	}
	return lines
}

// Breaches lists what is past the limits.
func (all Findings) Breaches() []string { return all.lines(func(f finding) bool { return f.breach }) }

// Section is some findings under a title.
type Section struct {
	Title string
	Lines []string
	// Fails is set if it holds a breach.
	Fails bool
}

// Sections sorts the findings for a reader, and leaves out those that are empty.
func (all Findings) Sections() (sections []Section) {
	add := func(title string, keep func(finding) bool) {
		if lines := all.lines(keep); len(lines) > 0 {
			sections = append(sections, Section{title, lines, slices.ContainsFunc(all, func(f finding) bool { return keep(f) && f.breach })})
		}
	}
	add("Journeys that broke", func(f finding) bool { return f.rank == broken })
	add("Past the limits", func(f finding) bool { return f.rank == worse && f.breach })
	add("Worse than the baseline", func(f finding) bool { return f.rank == worse && !f.breach })
	add("Signals where the baseline did not get to, which may be old", func(f finding) bool { return f.rank == unsure })
	add("Better", func(f finding) bool { return f.rank == better })
	return sections
}
