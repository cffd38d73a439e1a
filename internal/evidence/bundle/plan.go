package bundle

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/baseline"
	"github.com/humanishtest/humanish/internal/evidence/judge"
	"github.com/humanishtest/humanish/labs"
)

// Plan is what is known of a run before it starts.
type Plan struct {
	// Lab supplies the id, title, mission, file, tasks, caps and RedactScreenshots.
	Lab  labs.Lab
	Mode labs.Mode
	// RunID defaults to a new one; see [NewRunID].
	RunID string
	// Seats has one entry for each session; see [SeatOf].
	Seats    []Seat
	Warnings []string
	// Shared is the kind of shared world, if any.
	Shared Topology
	Rerun  *Rerun
	// Origin needs no Store.
	Origin Origin
	// Baseline holds the known signals, and BaselineFile is its path from the project's root.
	Baseline     baseline.File
	BaselineFile string
}

// accepts reports whether the lab lets a signal pass.
func (p Plan) accepts(s labs.Signal) bool {
	return p.Baseline.StateOf(s) == baseline.Known ||
		slices.ContainsFunc(p.Lab.AcceptedSignals, func(pattern labs.SignalPattern) bool { return pattern.Matches(s) })
}

// SeatOf returns what a lab declares of a participant's session. The caller
// adds Surface, Actor, Model, Agent and Traits, and changes ID under Repeat.
func SeatOf(lab labs.Lab, p labs.Participant) Seat {
	s := Seat{
		ID: p.ID, Declared: p.ID, Persona: p.Persona.ID, PersonaName: p.Persona.Name, Instruction: p.Instruction,
		Device: p.Device, Limits: LimitsOf(p.Limits), Tags: p.Tags, StopWhen: p.StopWhen.String(),
	}
	for _, t := range lab.Tasks {
		s.Tasks = append(s.Tasks, Task{t.ID, t.Goal, t.Success.String()})
	}
	return s
}

// LimitsOf puts limits into words.
func LimitsOf(l labs.Limits) (words []string) {
	add := func(set bool, word string) {
		if set {
			words = append(words, word)
		}
	}
	add(l.KeyboardOnly || l.ScreenReader, limitKeyboard)
	add(l.ScreenReader, "screen-reader")
	add(l.Zoom != 0 && l.Zoom != 1, fmt.Sprintf("zoom:%g%%", l.Zoom*100))
	add(l.Vision != "", "vision:"+l.Vision)
	add(l.Network != "", "network:"+l.Network)
	return words
}

const (
	limitKeyboard = "keyboard-only"
	// defaultPersona is humanish's name for a participant without one.
	defaultPersona = "cua-operator"
)

// draft returns the record of a run that has not started.
func (w *Writer) draft(id, root string, at time.Time) *Run {
	plan, lab := w.plan, w.plan.Lab
	mission := w.text(lab.Mission)
	title := cmp.Or(w.text(lab.Title), lab.ID)
	source, digest := "lab:"+lab.ID, Digest16(mission)
	r := &Run{
		Schema: RunSchema, RunID: id, Mode: plan.Mode, SimCount: len(plan.Seats), CreatedAt: at,
		Cwd: "[target-cwd]", ArtifactRoot: ".humanish/runs/" + id,
		Source:    Source{PackageName: new(producer), HumanishSource: "present", Git: unknownGit(at)},
		Scenario:  Scenario{lab.ID, title, cmp.Or(mission, title), source, digest},
		Lifecycle: []Moment{}, Events: []Event{}, Candidates: []Candidate{},
		Redaction: Redaction{Status: "passed", Notes: "Known secrets, secret-shaped text and local paths were masked. Typed text is recorded by its length."},
		Artifacts: Artifacts{RunFile, ReviewFile, ReviewMarkdown, ObserverData, EventsFile},
		Review:    Review{Schema: ReviewSchema, Verdict: labs.VerdictPlanned, Summary: "The run has not ended.", Gaps: []string{}},
		Lab:       w.labRef(root),
		Subject:   &Subject{Source: SourceAppURL, State: State{Provenance: StateUndeclared}},
		Producer:  producer, Manifest: ManifestFile, Rules: judge.Current, Warnings: w.texts(plan.Warnings),
		Baseline: w.text(plan.BaselineFile),
	}
	r.Origin = Origin{plan.Origin.Store, w.redactor.Text(plan.Origin.Spec), plan.Origin.Attempt}
	if plan.Mode == labs.ModeReplay {
		r.Mode, r.Replay = labs.ModeLive, true
	}
	if plan.Rerun != nil {
		r.Rerun = &Rerun{SourceRunID: plan.Rerun.SourceRunID, SelectedLaneIDs: plan.Rerun.SelectedLaneIDs}
		for _, lane := range plan.Rerun.Previous {
			lane.Reason = w.text(lane.Reason)
			r.Rerun.Previous = append(r.Rerun.Previous, lane)
		}
	}
	for _, seat := range plan.Seats {
		r.seat(w.redactSeat(seat))
	}
	first := r.Streams[0].Seat
	r.Persona = Persona{r.Simulations[0].PersonaID, cmp.Or(first.PersonaName, r.Simulations[0].PersonaID), source, digest}
	return r
}

func (w *Writer) labRef(root string) *Lab {
	ref := &Lab{ID: w.plan.Lab.ID}
	if w.plan.Lab.File() == "" {
		return ref
	}
	ref.Origin = "explicit"
	file, _ := filepath.Abs(w.plan.Lab.File())
	if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
		ref.Path = w.text(filepath.ToSlash(rel))
	}
	if strings.HasPrefix(ref.Path, "humanish/labs/") {
		ref.Origin = "committed"
	} else if strings.HasPrefix(ref.Path, ".humanish/") {
		ref.Origin = "ignored"
	}
	return ref
}

// redactSeat leaves ids as they were declared: results are looked up by them.
func (w *Writer) redactSeat(s Seat) *Seat {
	s.Declared, s.Surface, s.Actor = cmp.Or(s.Declared, s.ID), cmp.Or(s.Surface, SurfaceBrowser), cmp.Or(s.Actor, "none")
	s.PersonaName, s.Instruction, s.Model = w.text(s.PersonaName), w.text(s.Instruction), w.text(s.Model)
	s.StopWhen, s.Traits = w.text(s.StopWhen), w.texts(s.Traits)
	tags, tasks := s.Tags, s.Tasks
	s.Tags, s.Tasks = map[string]string{}, nil
	for name, value := range tags {
		s.Tags[w.text(name)] = w.text(value)
	}
	for _, t := range tasks {
		s.Tasks = append(s.Tasks, Task{t.ID, w.text(t.Goal), w.text(t.Success)})
	}
	return &s
}

// seat adds the simulation and the stream of a session.
func (r *Run) seat(seat *Seat) {
	n := len(r.Streams) + 1
	stream := Stream{
		ID: fmt.Sprintf("stream-%03d", n), SimID: fmt.Sprintf("sim-%03d", n), LaneID: seat.ID, Kind: "browser", Label: seat.ID,
		Transport: "snapshot", Embed: &Embed{Kind: "placeholder", Title: seat.ID}, UI: &UI{}, Seat: seat,
		Artifacts: []Artifact{{"run bundle", RunFile, "bundle"}, {"review", ReviewMarkdown, "review"}, {"events", EventsFile, "events"}},
	}
	sim := Simulation{
		ID: stream.SimID, Index: n, PersonaID: cmp.Or(seat.Persona, defaultPersona), ScenarioID: r.Scenario.ID, Mode: "browser-sim",
		Summary: fmt.Sprintf("%s, as %s on the %s surface", seat.ID, seat.Actor, seat.Surface), StreamIDs: []string{stream.ID}, StartedAt: r.CreatedAt,
	}
	if seat.Surface == SurfaceTerminal {
		stream.Kind, sim.Mode = "terminal", "cli-sim"
	}
	sim.StreamKind = stream.Kind
	r.Streams, r.Simulations = append(r.Streams, stream), append(r.Simulations, sim)
	if r.Mode == labs.ModeDryRun {
		r.setStatus(n-1, labs.StatusPlanned, "Planned only: a dry run starts nothing.", r.CreatedAt)
	} else {
		r.setStatus(n-1, StatusQueued, "Waiting to begin.", r.CreatedAt)
	}
}

// setStatus keeps the i-th stream and its simulation in step.
func (r *Run) setStatus(i int, status labs.Status, detail string, at time.Time) {
	stream, sim := &r.Streams[i], &r.Simulations[i]
	stream.Status, stream.UpdatedAt = status, at
	sim.Status, sim.UpdatedAt, sim.CurrentStep = status, at, detail
	if !Pending(status) {
		sim.Progress = 100
	}
	if stream.UI != nil {
		stream.UI.State = detail
	}
}
