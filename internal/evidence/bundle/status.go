package bundle

import (
	"os"
	"path/filepath"
	"time"

	"github.com/humanishtest/humanish/labs"
)

const (
	heartbeatEvery = 5 * time.Second
	staleAfter     = 15 * time.Second
	// LatestFile lies beside the runs, and points at one.
	LatestFile = "latest.json"
)

// Phase says whether a run has ended.
type Phase string

// The phases of a run. One is interrupted once its writer has died, or its heartbeat has stopped.
const (
	Running     Phase = "running"
	Finished    Phase = "finished"
	Interrupted Phase = "interrupted"
)

// Status is status.json. It is only an index, and proves nothing.
type Status struct {
	Schema      string         `json:"schema"`
	RunID       string         `json:"runId"`
	State       Phase          `json:"state"`
	Mode        labs.Mode      `json:"mode"`
	Lab         *Lab           `json:"lab,omitempty"`
	PID         int            `json:"pid"`
	StartedAt   time.Time      `json:"startedAt"`
	UpdatedAt   time.Time      `json:"updatedAt"`
	CompletedAt time.Time      `json:"completedAt,omitzero"`
	Outcome     *StatusOutcome `json:"outcome,omitempty"`
	Replay      bool           `json:"replay,omitempty"`
	Gist        *Gist          `json:"gist,omitempty"`
	Origin      Origin         `json:"startedBy,omitzero"`
	RerunOf     string         `json:"rerunOf,omitempty"`
}

// Gist lets a lab's history be drawn without opening its runs.
type Gist struct {
	Title    string `json:"title"`
	Commit   string `json:"commit,omitempty"`
	Sessions int    `json:"sessions"`
	Reached  int    `json:"reached"`
	// Effort is the median of the inputs of those who reached the goal, and
	// Signals counts those not accepted. Each is nil if it was not measured.
	Effort  *int `json:"effort,omitempty"`
	Signals *int `json:"signals,omitempty"`
	Stopped bool `json:"stopped,omitempty"`
	// Explored is set if every session was an explorer's, which has no goal to reach.
	Explored bool `json:"explored,omitempty"`
	// Unfinished counts the explorers that a limit stopped, and Failing the signals that fail the lab.
	Unfinished int `json:"unfinished,omitempty"`
	Failing    int `json:"failing,omitempty"`
}

// StatusOutcome is the gist of a finished run.
type StatusOutcome struct {
	Verdict      labs.Verdict `json:"verdict"`
	OK           bool         `json:"ok"`
	Participants *Tally       `json:"participants,omitempty"`
	Cost         labs.Money   `json:"estimatedCostUsd"`
	DurationMs   float64      `json:"durationMs"`
}

// writeStatus reads only fields of the run that never change, unless it is
// given the finished one.
func (w *Writer) writeStatus(finished *Run) error {
	r := w.run
	s := Status{
		Schema: "humanish.run-status.v1", RunID: r.RunID, State: Running, Mode: r.Mode, Lab: r.Lab,
		PID: os.Getpid(), StartedAt: r.CreatedAt, UpdatedAt: time.Now().UTC().Truncate(time.Millisecond), Replay: r.Replay,
		Origin: r.Origin,
	}
	if r.Rerun != nil {
		s.RerunOf = r.Rerun.SourceRunID
	}
	if finished != nil {
		verdict := finished.Review.Verdict
		s.State, s.CompletedAt, s.Gist = Finished, finished.CompletedAt, finished.Gist
		s.Outcome = &StatusOutcome{
			Verdict: verdict, OK: verdict == labs.VerdictPass || verdict == labs.VerdictPlanned, Participants: finished.Review.Participants,
			Cost: finished.Cost.Cost().Estimate, DurationMs: float64(s.CompletedAt.Sub(s.StartedAt).Milliseconds()),
		}
	}
	return Replace(w.disk.path(StatusFile), Indented(s))
}

func (w *Writer) heartbeat() {
	tick := time.NewTicker(heartbeatEvery)
	defer tick.Stop()
	for {
		select {
		case <-w.stop:
			return
		case <-tick.C:
			w.Scrub()
			_ = w.writeStatus(nil) // a missed beat loses no evidence
		}
	}
}

type latest struct {
	Schema    string    `json:"schema"`
	RunID     string    `json:"runId"`
	Path      string    `json:"path"`
	UpdatedAt time.Time `json:"updatedAt"`
}

// PointLatest makes the run in dir the latest of those beside it.
func PointLatest(dir string, at time.Time) error {
	id := filepath.Base(dir)
	return Replace(filepath.Join(filepath.Dir(dir), LatestFile), Indented(latest{"humanish.latest-run.v1", id, ".humanish/runs/" + id, at}))
}
