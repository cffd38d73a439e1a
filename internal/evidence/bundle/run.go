// Package bundle reads and writes a run's evidence in humanish's run-bundle.v1
// format. Fields marked "ours" are additions, which humanish ignores and its
// bundles lack.
package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/evidence/judge"
	"github.com/humanishtest/humanish/labs"
)

// The files of a bundle, relative to its directory.
const (
	RunFile        = "run.json"
	ReviewFile     = "review.json"
	ReviewMarkdown = "review.md"
	EventsFile     = "events.ndjson"
	ManifestFile   = "manifest.json"
	StatusFile     = "status.json"
	ReceiptsFile   = "sandbox-receipts.ndjson"
	CleanupFile    = "cleanup.json"
	ReclaimFile    = "reclaim-receipt.json"
	DerivationFile = "derivation.json"
	ObserverPage   = "observer/index.html"
	ObserverData   = "observer/observer-data.json"
	// JournalFile grows by a line for each item, and is removed by the seal.
	JournalFile = "journal.ndjson"
)

// The schemas of the documents that other packages check.
const (
	RunSchema      = "humanish.run-bundle.v1"
	ReviewSchema   = "humanish.review.v1"
	TraceSchema    = "humanish.actor-trace.v1"
	SharedSchema   = "humanish.shared-world.v1"
	CleanupSchema  = "humanish.cleanup-result.v1"
	ManifestSchema = "humanish.manifest.v1"
)

// producer marks the bundles that this library wrote.
const producer = "humanishtest"

// Run is run.json, the authoritative record.
type Run struct {
	Schema string `json:"schema"`
	RunID  string `json:"runId"`
	// Mode is live or dry-run; see [Run.RunMode].
	Mode         labs.Mode    `json:"mode"`
	SimCount     int          `json:"simCount"`
	CreatedAt    time.Time    `json:"createdAt"`
	Cwd          string       `json:"cwd"`
	ArtifactRoot string       `json:"artifactRoot"`
	Source       Source       `json:"source"`
	Persona      Persona      `json:"persona"`
	Scenario     Scenario     `json:"scenario"`
	Lifecycle    []Moment     `json:"lifecycle"`
	Simulations  []Simulation `json:"simulations"`
	Streams      []Stream     `json:"streams"`
	Events       []Event      `json:"events"`
	Redaction    Redaction    `json:"redaction"`
	Artifacts    Artifacts    `json:"artifacts"`
	Review       Review       `json:"review"`
	Candidates   []Candidate  `json:"feedbackCandidates"`

	Lab               *Lab               `json:"lab,omitempty"`
	Subject           *Subject           `json:"subject,omitempty"`
	Cost              *CostSummary       `json:"cost,omitempty"`
	Rerun             *Rerun             `json:"rerun,omitempty"`
	AttributionClass  string             `json:"attributionClass,omitempty"`
	SharedWorld       *SharedWorld       `json:"sharedWorld,omitempty"`
	DesktopTemplate   string             `json:"desktopTemplate,omitempty"`
	DesktopBrowser    *DesktopBrowser    `json:"desktopBrowser,omitempty"`
	ProviderResources []ProviderResource `json:"providerResources,omitempty"`
	AdapterScore      *AdapterScore      `json:"adapterScore,omitempty"`
	AdapterArtifacts  []Artifact         `json:"adapterArtifacts,omitempty"`

	// The rest is ours.
	Producer string `json:"producer,omitempty"`
	Manifest string `json:"manifest,omitempty"`
	Origin   Origin `json:"startedBy,omitzero"`
	// Rules is the version that judged the sessions. Older bundles have none.
	Rules  judge.Rules `json:"rules,omitempty"`
	Replay bool        `json:"replay,omitempty"`
	// Healed is set on a live run of which some steps were replayed.
	Healed      bool      `json:"healed,omitempty"`
	CompletedAt time.Time `json:"completedAt,omitzero"`
	// HarnessError is a fault of the run as a whole.
	HarnessError string     `json:"harnessError,omitempty"`
	Warnings     []string   `json:"warnings,omitempty"`
	Resources    []Resource `json:"resources,omitempty"`
	Comms        []Comms    `json:"comms,omitempty"`
	// Baseline is the lab's, from the project's root. Known has the ids of the
	// run's signals that it accepted.
	Baseline string   `json:"baseline,omitempty"`
	Known    []string `json:"knownSignals,omitempty"`
	// Attachments are the files that no other field refers to.
	Attachments []string `json:"attachments,omitempty"`
	// Gist is the reviewer's, for status.json alone.
	Gist *Gist `json:"-"`
}

// RunMode returns Mode, or labs.ModeReplay for a replay.
func (r *Run) RunMode() labs.Mode {
	if r.Replay && r.Mode == labs.ModeLive {
		return labs.ModeReplay
	}
	return r.Mode
}

// Ours reports whether r bears any mark of this library, and so must be sealed.
func (r *Run) Ours() bool {
	return r.Producer != "" || r.Manifest != "" ||
		slices.ContainsFunc(r.Streams, func(s Stream) bool { return s.Seat != nil })
}

// LabID returns the lab's id, which older bundles give only as a source.
func (r *Run) LabID() string {
	if r.Lab != nil {
		return r.Lab.ID
	}
	if id, ok := strings.CutPrefix(r.Scenario.Source, "lab:"); ok {
		return id
	}
	return r.Scenario.ID
}

// Stream returns the stream with that id, or nil.
func (r *Run) Stream(id string) *Stream {
	if i := slices.IndexFunc(r.Streams, func(s Stream) bool { return s.ID == id }); i >= 0 {
		return &r.Streams[i]
	}
	return nil
}

// Simulation returns the simulation with that id, or nil.
func (r *Run) Simulation(id string) *Simulation {
	if i := slices.IndexFunc(r.Simulations, func(s Simulation) bool { return s.ID == id }); i >= 0 {
		return &r.Simulations[i]
	}
	return nil
}

// ParticipantID returns the name by which results know a stream's participant.
func (r *Run) ParticipantID(s *Stream) string {
	if s.LaneID != "" {
		return s.LaneID
	}
	if r.SharedWorld != nil {
		for _, role := range r.SharedWorld.Roles() {
			if role.StreamID == s.ID {
				return role.RoleID
			}
		}
	}
	return s.SimID
}

// Source says where the run was made.
type Source struct {
	PackageName    *string `json:"packageName"`
	HumanishSource string  `json:"humanishSource"`
	Git            Git     `json:"git"`
}

// Persona is the first participant's.
type Persona struct {
	ID           string `json:"id"`
	Name         string `json:"name"`
	Source       string `json:"source"`
	SourceDigest string `json:"sourceDigest"`
}

// Scenario holds the lab's title and mission.
type Scenario struct {
	ID           string `json:"id"`
	Title        string `json:"title"`
	Goal         string `json:"goal"`
	Source       string `json:"source"`
	SourceDigest string `json:"sourceDigest"`
}

// Lab names the lab. Path is relative to the project.
type Lab struct {
	ID     string `json:"id"`
	Path   string `json:"path,omitempty"`
	Origin string `json:"origin,omitempty"`
}

// Moment is a step in the life of the run.
type Moment struct {
	At      time.Time `json:"at"`
	Event   string    `json:"event"`
	Message string    `json:"message"`
}

// Level is how much an event matters.
type Level string

// The levels of an event.
const (
	Info  Level = "info"
	Warn  Level = "warn"
	Error Level = "error"
)

// Event is a line of the event log.
type Event struct {
	ID       string    `json:"id"`
	At       time.Time `json:"at"`
	Level    Level     `json:"level"`
	Type     string    `json:"type"`
	Message  string    `json:"message"`
	SimID    string    `json:"simId,omitempty"`
	StreamID string    `json:"streamId,omitempty"`
}

// Redaction says what was kept out of a document.
type Redaction struct {
	Status string `json:"status"`
	// Screenshots, on a trace, is ScreenshotsNone, ScreenshotsRaw or Blurred.
	Screenshots string `json:"screenshots,omitempty"`
	Notes       string `json:"notes"`
}

// How frames are stored. A FrameRef says Unblurred where a trace says ScreenshotsRaw.
const (
	ScreenshotsNone = "n/a"
	ScreenshotsRaw  = "raw"
	Blurred         = "blurred"
	Unblurred       = "none"
)

// Artifacts names the files that every bundle has.
type Artifacts struct {
	Run            string `json:"run"`
	ReviewJSON     string `json:"reviewJson"`
	ReviewMarkdown string `json:"reviewMarkdown"`
	ObserverData   string `json:"observerData"`
	Events         string `json:"events"`
}

// Artifact refers to a file of the bundle.
type Artifact struct {
	Label string `json:"label"`
	Path  string `json:"path"`
	Kind  string `json:"kind"`
}

// Review is the verdict and what it rests on.
type Review struct {
	Schema string `json:"schema"`
	// Outcome is ours, and is a words.Goal. Unlike Verdict, it heeds the hidden criteria.
	Outcome      string       `json:"outcome,omitempty"`
	Verdict      labs.Verdict `json:"verdict"`
	Participants *Tally       `json:"participants,omitempty"`
	Tasks        *StudyFunnel `json:"tasks,omitempty"`
	Summary      string       `json:"summary"`
	Gaps         []string     `json:"gaps"`
	// HarnessFailures counts the actions that the harness could not perform.
	HarnessFailures int `json:"harnessFailures,omitempty"`
}

// Tally counts outcomes. ReportedFriction overlaps the others.
type Tally struct {
	Total int `json:"total"`
	// Completed counts the sessions that passed, on whoever's word. Its key is humanish's.
	Completed        int `json:"reachedGoal"`
	Abandoned        int `json:"abandoned"`
	RanOut           int `json:"ranOut"`
	Blocked          int `json:"blocked"`
	HarnessFailed    int `json:"harnessFailed"`
	ReportedFriction int `json:"reportedFriction"`
}

// StudyFunnel counts, for each task, the sessions that completed it.
type StudyFunnel struct {
	Sessions int         `json:"sessions"`
	Tasks    []TaskCount `json:"tasks"`
}

// TaskCount is one task of a StudyFunnel.
type TaskCount struct {
	ID         string `json:"id"`
	Completed  int    `json:"completed"`
	Sessions   int    `json:"sessions"`
	Observable bool   `json:"observable"`
	Unmeasured int    `json:"unmeasured"`
	// HeldAtStart is ours. It counts those of Completed that held before any action.
	HeldAtStart int `json:"heldAtStart,omitempty"`
}

// Candidate is a participant's report from which feedback can be drafted.
type Candidate struct {
	Schema            string     `json:"schema"`
	ID                string     `json:"id"`
	RunID             string     `json:"run_id"`
	StreamID          string     `json:"stream_id,omitempty"`
	AdapterID         string     `json:"adapter_id"`
	ScenarioID        string     `json:"scenario_id"`
	PersonaID         string     `json:"persona_id"`
	Actor             string     `json:"actor"`
	Substrate         string     `json:"substrate"`
	FailureOwner      string     `json:"failure_owner"`
	Summary           string     `json:"summary"`
	Expected          string     `json:"expected"`
	Actual            string     `json:"actual"`
	Evidence          []Evidence `json:"evidence"`
	Redaction         Redaction  `json:"redaction"`
	IdempotencyKey    string     `json:"idempotency_key"`
	ProposedNextState string     `json:"proposed_next_state"`
	AcceptanceProof   []string   `json:"acceptance_proof"`
}

// Evidence is a file that supports a Candidate.
type Evidence struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
	Note string `json:"note"`
}

// Rerun links a run to the one whose participants it repeats.
type Rerun struct {
	SourceRunID     string         `json:"sourceRunId"`
	SelectedLaneIDs []string       `json:"selectedLaneIds"`
	Previous        []PreviousLane `json:"previous"`
}

// PreviousLane is how a participant fared in the earlier run.
type PreviousLane struct {
	LaneID           string                `json:"laneId"`
	StreamID         string                `json:"streamId,omitempty"`
	Status           labs.Status           `json:"status"`
	Reason           string                `json:"reason,omitempty"`
	ActorStatus      labs.Status           `json:"actorStatus,omitempty"`
	CompletionReason labs.CompletionReason `json:"completionReason,omitempty"`
}

// DesktopBrowser is the browser that a desktop was asked for, and had.
type DesktopBrowser struct {
	Requested string `json:"requested"`
	Resolved  string `json:"resolved,omitempty"`
}

// AdapterScore is the judgement of one of humanish's scorers.
type AdapterScore struct {
	Status string `json:"status"`
}

// Digest returns the SHA-256 of data in hexadecimal.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Digest16 returns the short digest that stands for text in evidence.
func Digest16(text string) string { return Digest([]byte(text))[:16] }
