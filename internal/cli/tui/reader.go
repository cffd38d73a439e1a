package tui

import (
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	"github.com/humanishtest/humanish/internal/report/gate"
	"github.com/humanishtest/humanish/labs"
)

// run is a bundle as the view shows it. Its grade is empty until it is looked at.
type run struct {
	*labs.Result
	id       string
	phase    bundle.Phase
	created  time.Time
	analyses *labs.Cost
}

// snapshot is the project at one moment. Runs come newest first.
type snapshot struct {
	labs []Lab
	runs []run
	// failures has the labs that the gate fails.
	failures map[string]*gate.Failure
	err      error
}

// reader takes snapshots, and does not read a finished run twice.
type reader struct {
	commands Commands
	board    *gate.Board

	mu       sync.Mutex
	finished map[string]run
}

func newReader(commands Commands) *reader {
	return &reader{commands: commands, board: &gate.Board{Runs: commands.Runs}, finished: map[string]run{}}
}

// read also verifies the run that is open, if it has finished.
func (r *reader) read(open string) snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	dirs, err := bundle.List(r.commands.Runs)
	s := snapshot{labs: r.commands.Labs(), failures: map[string]*gate.Failure{}, err: err}
	for _, dir := range dirs {
		if found, ok := r.run(dir, filepath.Base(dir) == open); ok {
			s.runs = append(s.runs, found)
		}
	}
	slices.SortStableFunc(s.runs, func(a, b run) int { return b.created.Compare(a.created) })
	tried, _, _ := r.board.Read() // it lists the same directory
	for _, lab := range tried {
		if s.failures[lab.ID] = lab.Failure(); !slices.ContainsFunc(s.labs, func(l Lab) bool { return l.ID == lab.ID }) {
			s.labs = append(s.labs, Lab{ID: lab.ID})
		}
	}
	return s
}

func (r *reader) run(dir string, graded bool) (run, bool) {
	if known, ok := r.finished[dir]; ok && (known.Grade != "" || !graded) {
		return known, true
	}
	b, err := bundle.Open(dir)
	if err != nil {
		return run{}, false
	}
	var grade labs.Grade
	if graded && b.Phase == bundle.Finished {
		grade = verify.Run(dir).Grade()
	}
	found := run{review.Result(b, grade), filepath.Base(dir), b.Phase, b.CreatedAt, review.AnalysisCost(b)}
	if b.Phase == bundle.Finished {
		r.finished[dir] = found
	}
	return found, true
}

func (s snapshot) runsOf(labID string) []run {
	return slices.DeleteFunc(slices.Clone(s.runs), func(r run) bool { return r.LabID != labID })
}
