package rules

import (
	"cmp"
	"slices"

	"github.com/humanishtest/humanish/labs"
)

// group is the dead links of one menu, or the missing images of one folder. If they are several, the first speaks for the rest.
// What the baseline knows is in other groups than what it lacks, so that a known signal cannot hide a new defect.
type group struct {
	// known is the baseline's signal for them, if it has one.
	known labs.Signal
	// first is the id of the finding that speaks for them.
	first string
	keys  []string
}

// joinGroup adds a key to its group in a place, and returns that.
func (j *Judge) joinGroup(place, view, key string) *group {
	var known labs.Signal
	for _, s := range j.opts.Baseline {
		if s.Kind == labs.SignalBrokenLink && (s.Key == key || slices.Contains(s.Covers, key)) && (known.Key == "" || s.View == view) {
			known = s
		}
	}
	place += "\n" + known.Key
	if j.groups[place] == nil {
		j.groups[place] = &group{known: known}
	}
	g := j.groups[place]
	if !slices.Contains(g.keys, key) {
		g.keys = append(g.keys, key)
	}
	return g
}

func (g *group) isOne() bool {
	const several = 3
	return len(g.keys) >= several || len(g.known.Covers) > 0
}

// speakFor lets the first finding stand for all, unless they turn out to have causes of their own. more words how many others there are.
func (j *Judge) speakFor(g *group, f *Finding, apart func() bool, more func(others int) string) {
	g.first = cmp.Or(g.first, f.ID)
	holds := func() bool { return g.isOne() && (g.known.Key != "" || !apart()) }
	f.unless = func() bool { return holds() && g.first != f.ID }
	f.amend = func(f *Finding) {
		if !holds() {
			return
		}
		key := f.Key + " and others"
		for slices.ContainsFunc(j.opts.Baseline, func(s labs.Signal) bool { return s.Key == key }) { // it was once the first of a group that has gone on without it
			key += "+"
		}
		f.Key, f.Covers = cmp.Or(g.known.Key, key), slices.Sorted(slices.Values(g.keys))
		if len(g.keys) > 1 {
			f.Text += more(len(g.keys) - 1)
		}
	}
}
