package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
)

// Selection says which runs are judged. The default is every run and refusal
// that no later one has replaced.
type Selection struct {
	All  bool
	Run  string
	Labs []string
}

// Tries returns the selected ones by lab, newest first. It always includes those
// whose lab is not known, since they may be any lab's newest.
func (s Selection) Tries(runs string) ([]*Try, error) {
	if s.Run != "" {
		return s.one(runs)
	}
	dirs, err := bundle.List(runs)
	if err != nil {
		return nil, err
	}
	all, err := refusals(runs)
	var damaged []*Try
	for _, dir := range dirs {
		if t := open(dir); t.Damage == "" {
			all = append(all, t)
		} else {
			damaged = append(damaged, t)
		}
	}
	if newestFirst(all); !s.All {
		all = standing(all)
	}
	all = slices.DeleteFunc(all, func(t *Try) bool { return len(s.Labs) > 0 && t.Lab != "" && !slices.Contains(s.Labs, t.Lab) })
	slices.SortStableFunc(all, func(a, b *Try) int { return cmp.Compare(a.Lab, b.Lab) })
	return append(damaged, all...), err
}

// one returns the run that is named or, if that is the latest, a later refusal.
func (s Selection) one(runs string) ([]*Try, error) {
	t := &Try{}
	dir, err := bundle.Resolve(runs, s.Run)
	if err == nil {
		t = open(dir)
	}
	if s.Run == bundle.Latest {
		refused, _ := refusals(runs) // Resolve has read the same directory
		for _, r := range refused {
			if r.Created.After(t.Created) {
				t, err = r, nil
			}
		}
	}
	return []*Try{t}, err
}

// Commit is the one that the runs of a project must be of.
type Commit struct {
	ID string
	// whose says where ID comes from.
	whose string
}

// CommitOf returns the checkout's commit or, if there is none, that of the newest try that has one.
func CommitOf(checkout string, tries []*Try) Commit {
	if checkout != "" {
		return Commit{checkout, "the checkout is at"}
	}
	newest := &Try{}
	for _, t := range tries {
		if t.Gist.Commit != "" && !t.Dry && t.Created.After(newest.Created) {
			newest = t
		}
	}
	return Commit{newest.Gist.Commit, "the newest run is of"}
}

// Differs says that a run's commit is another, or is empty.
func (c Commit) Differs(commit string) string {
	if strings.HasPrefix(c.ID, commit) || strings.HasPrefix(commit, c.ID) {
		return ""
	}
	return "it is a run of commit " + commit + ", but " + c.whose + " " + c.ID
}
