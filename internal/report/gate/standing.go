package gate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/labs"
)

// Standard is the rule of a gate that is given none, and the one by which every
// view says how a lab stands. It asks what a lab's default spec does.
func Standard() Rule { return Rule{Grade: labs.LocalOnly, Goal: true, Defects: true} }

// Of holds one run to the [Standard], whatever its commit.
func Of(verified *verify.Report) Row { return Standard().judge(verified) }

// Board says how a project's labs stand, for views that ask again and again.
// It is safe for concurrent use.
type Board struct {
	Runs string
	// Shown leaves out the runs of which it returns false, and all refusals. Nil shows everything.
	Shown func(dir string) bool

	opened sync.Map // a *Try by directory, for finished runs that cannot be skimmed
	judged sync.Map // a judgement by directory
}

type judgement struct {
	stamp bundle.Stamp
	row   Row
}

// Lab is what a [Board] has of one lab.
type Lab struct {
	ID string
	// Tries has the newest first.
	Tries []*Try

	board *Board
	// heads are those that the gate judges, once the ones that are running are left aside.
	heads []*Try
	// partial is set if some of the project's runs are left out.
	partial bool
}

// Read returns the labs, the one that was tried last first, and the runs that cannot be read.
func (b *Board) Read() (all []*Lab, damaged []*Try, err error) {
	dirs, err := bundle.List(b.Runs)
	var tries []*Try
	if err == nil && b.Shown == nil {
		tries, err = refusals(b.Runs)
	}
	partial := false
	for _, dir := range dirs {
		if b.Shown != nil && !b.Shown(dir) {
			partial = true
		} else if t := b.Try(dir); t.Damage != "" {
			damaged = append(damaged, t)
		} else {
			tries = append(tries, t)
		}
	}
	newestFirst(tries)
	newestFirst(damaged)
	heads := standing(slices.DeleteFunc(slices.Clone(tries), func(t *Try) bool { return t.Phase == bundle.Running }))
	byID := map[string]*Lab{}
	for _, t := range tries {
		id := labOf(t, tries)
		if byID[id] == nil {
			byID[id] = &Lab{ID: id, board: b, partial: partial}
			all = append(all, byID[id])
		}
		l := byID[id]
		if l.Tries = append(l.Tries, t); slices.Contains(heads, t) {
			l.heads = append(l.heads, t)
		}
	}
	return all, damaged, err
}

// labOf files the refusal of a file that did not load under the lab that the file otherwise holds.
func labOf(t *Try, tries []*Try) string {
	if t.Lab != "" {
		return t.Lab
	}
	if i := slices.IndexFunc(tries, func(other *Try) bool {
		return other.Lab != "" && other.origin.Spec != "" && other.origin.Spec == t.origin.Spec
	}); i >= 0 {
		return tries[i].Lab
	}
	return cmp.Or(t.origin.Spec, "a lab")
}

// Try reads the run in dir.
func (b *Board) Try(dir string) *Try {
	status := bundle.ReadStatus(dir)
	if status == nil || status.Lab == nil {
		return open(dir)
	}
	if status.State != bundle.Finished || status.Outcome == nil || !endsWell(filepath.Join(dir, bundle.RunFile)) {
		t := open(dir)
		if t.Damage != "" {
			t.Lab, t.Created = status.Lab.ID, status.StartedAt
		}
		return t
	}
	if t := skim(dir, status); t != nil {
		return t
	}
	known, ok := b.opened.Load(dir)
	if !ok {
		known, _ = b.opened.LoadOrStore(dir, open(dir))
	}
	return known.(*Try)
}

// Row holds a try to the [Standard]. It verifies a run again only once its files have changed.
func (b *Board) Row(t *Try) Row {
	if t.Refusal != nil {
		return refused(*t.Refusal)
	}
	stamp := bundle.StampOf(t.Dir)
	if known, ok := b.judged.Load(t.Dir); ok && known.(judgement).stamp == stamp {
		return known.(judgement).row
	}
	row := Of(verify.Run(t.Dir))
	if t.Phase == bundle.Finished && t.RerunOf == "" { // a rerun depends on other runs' files too
		b.judged.Store(t.Dir, judgement{stamp, row})
	}
	return row
}

// Fails reports whether a try that has ended fails the [Standard].
func (b *Board) Fails(t *Try) bool {
	return t.Phase != bundle.Running && (t.RecordsFailure() || b.Row(t).Failed())
}

// Failure is why a lab fails, and for how long it has.
type Failure struct {
	// Try is the newest that fails, and Why the gate's first reason.
	Try *Try
	Why string
	// Tries counts the failures in a row of its spec, and Since is the first of them that says anything of the subject.
	Tries int
	Since *Try
	// Always is set if no pass is kept. Commit is empty unless Since is known to be the first to fail.
	Always bool
	Commit string
}

// Failure returns nil unless the gate fails the lab under the [Standard].
func (l *Lab) Failure() *Failure {
	i := slices.IndexFunc(l.heads, l.board.Fails)
	if i < 0 {
		return nil
	}
	head := l.heads[i]
	f := &Failure{Try: head, Why: l.board.Row(head).Why(), Tries: 1, Since: head, Always: true}
	for _, t := range l.Tries[slices.Index(l.Tries, head)+1:] {
		if t.Dry || t.Phase == bundle.Running || !head.replaces(t) {
			continue
		}
		if !l.board.Fails(t) {
			f.Always = false
			break
		}
		if f.Tries++; t.Judged() {
			f.Since = t
		}
	}
	if !f.Always && !l.partial && f.Since.Judged() {
		f.Commit = f.Since.Gist.Commit
	}
	return f
}

// Why puts the first reason for which a run fails on one line, with its first detail if it has none.
func (r Row) Why() string {
	switch {
	case len(r.Reasons) == 0:
		return ""
	case r.Refused:
		return "it was refused: " + strings.Join(strings.Fields(strings.Join(r.Reasons[1:], " ")), " ")
	case len(r.Reasons) == 1 || strings.Contains(r.Reasons[0], ": "):
		return r.Reasons[0]
	}
	return strings.TrimSuffix(r.Reasons[0], ":") + ": " + strings.TrimSpace(r.Reasons[1])
}
