package gate

import (
	"cmp"
	"slices"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

// Selection says which runs are judged. The default is every run and refusal
// that no later one has replaced.
type Selection struct {
	All  bool
	Run  string
	Labs []string
}

// try is a run, or a refusal to make one.
type try struct {
	dir     string
	refusal *bundle.Refusal

	id, lab, rerunOf, commit string
	dry                      bool
	created                  time.Time
	origin                   bundle.Origin
}

// replaces reports whether t is a later try at the same thing as an earlier one.
func (t try) replaces(earlier try) bool {
	switch invalid := earlier.refusal != nil && earlier.refusal.Mode == "" || earlier.lab == ""; {
	case t.dry && !earlier.dry:
		return false
	case t.rerunOf != "" && t.rerunOf == earlier.id:
		return true
	case t.lab != earlier.lab && t.lab != "" && !invalid: // its id may be what was wrong
		return false
	case earlier.origin.Spec == "" && t.lab != earlier.lab:
		return false
	case earlier.origin.Store == "":
		return earlier.lab != ""
	}
	return t.origin.Store == earlier.origin.Store && t.origin.Spec == earlier.origin.Spec &&
		(t.origin.Attempt == "" || t.origin.Attempt != earlier.origin.Attempt)
}

func tryOf(dir string) (t try, readable bool) {
	b, err := bundle.Open(dir)
	if err != nil {
		return try{dir: dir}, false
	}
	t = try{dir: dir, id: b.RunID, lab: b.LabID(), commit: b.Source.Git.Commit(), dry: b.Mode == labs.ModeDryRun, created: b.CreatedAt, origin: b.Origin}
	if b.Rerun != nil {
		t.rerunOf = b.Rerun.SourceRunID
	}
	return t, true
}

// tries returns the selected ones by lab, newest first. It always includes those
// whose lab is not known, since they may be any lab's newest.
func (s Selection) tries(runs string) ([]try, error) {
	if s.Run != "" {
		return s.one(runs)
	}
	dirs, err := bundle.List(runs)
	if err != nil {
		return nil, err
	}
	all, err := refusals(runs)
	var chosen []try
	for _, dir := range dirs {
		if t, readable := tryOf(dir); readable {
			all = append(all, t)
		} else {
			chosen = append(chosen, t)
		}
	}
	slices.SortStableFunc(all, func(a, b try) int { return b.created.Compare(a.created) })
	for i, t := range all {
		wanted := len(s.Labs) == 0 || t.lab == "" || slices.Contains(s.Labs, t.lab)
		if wanted && (s.All || !slices.ContainsFunc(all[:i], func(later try) bool { return later.replaces(t) })) {
			chosen = append(chosen, t)
		}
	}
	slices.SortStableFunc(chosen, func(a, b try) int { return cmp.Compare(a.lab, b.lab) })
	return chosen, err
}

// one returns the run that is named or, if that is the latest, a later refusal.
func (s Selection) one(runs string) ([]try, error) {
	var t try
	dir, err := bundle.Resolve(runs, s.Run)
	if err == nil {
		t, _ = tryOf(dir)
	}
	if s.Run == bundle.Latest {
		refused, _ := refusals(runs) // Resolve has read the same directory
		for _, r := range refused {
			if r.created.After(t.created) {
				t, err = r, nil
			}
		}
	}
	return []try{t}, err
}

func refusals(runs string) (tries []try, err error) {
	found, err := bundle.Refusals(runs)
	for _, r := range found {
		tries = append(tries, try{refusal: &r, lab: r.Lab, dry: r.Mode == labs.ModeDryRun, created: r.CreatedAt, origin: r.Origin})
	}
	return tries, err
}

// newestCommit returns the commit of the newest run that has one.
func newestCommit(tries []try) string {
	var newest try
	for _, t := range tries {
		if t.commit != "" && !t.dry && t.created.After(newest.created) {
			newest = t
		}
	}
	return newest.commit
}
