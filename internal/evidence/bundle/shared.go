package bundle

import (
	"math"
	"slices"

	"github.com/humanishtest/humanish/labs"
)

// The modes of a shared world, and the classes of a concurrent one's plane.
const (
	ModeSequential = "sequential"
	ModeConcurrent = "concurrent"

	PlaneProvisioned = "provisioned-getHost"
	PlanePublic      = "external-public"
	// PlaneLocal is ours: a world that is reached from this machine alone.
	PlaneLocal = "local"
)

// LimitNoStateProof declares that nothing read the world's state.
const LimitNoStateProof = "no-authoritative-shared-state-proof"

// Baseline names the first checkpoint.
const Baseline = "cp-baseline"

// SharedWorld is the evidence of several roles in one world.
type SharedWorld struct {
	Schema     string   `json:"schema"`
	Topology   string   `json:"topology"`
	Mode       string   `json:"topologyMode"`
	PlaneClass string   `json:"planeClass,omitempty"`
	RoleCount  int      `json:"roleCount"`
	Plane      Plane    `json:"plane"`
	Limits     []string `json:"attributionLimits"`

	// A sequential world has these.
	Sequence    []string     `json:"sequence,omitzero"`
	Timeline    []Mark       `json:"timeline,omitzero"`
	SkippedTail *SkippedTail `json:"skippedTail,omitempty"`

	// A concurrent world has these.
	Windows     []Window      `json:"laneWindows,omitzero"`
	StateSeries []Snapshot    `json:"stateSeries,omitzero"`
	Outcomes    []RoleOutcome `json:"outcomes,omitzero"`
	LobbyDigest string        `json:"lobbyConvergenceDigest,omitempty"`
}

// Plane identifies the one world.
type Plane struct {
	Commit               string   `json:"commit,omitempty"`
	SeedDigest           string   `json:"seedDigest"`
	EnvNames             []string `json:"envNames"`
	HostDigest           string   `json:"hostDigest,omitempty"`
	Exposure             string   `json:"exposure,omitempty"`
	PublicOriginDigest   string   `json:"publicOriginDigest,omitempty"`
	DeclaredOriginDigest string   `json:"declaredOriginDigest,omitempty"`
}

// Role refers to a role's simulation and stream.
type Role struct {
	RoleID   string `json:"roleId,omitempty"`
	SimID    string `json:"simId,omitempty"`
	StreamID string `json:"streamId,omitempty"`
}

// The kinds of Mark.
const (
	MarkCheckpoint = "checkpoint"
	MarkTurn       = "turn"
)

// Mark is a checkpoint or a turn of the timeline.
type Mark struct {
	Kind   string `json:"kind"`
	Name   string `json:"name,omitempty"`
	Digest string `json:"digest,omitempty"`
	Delta  *bool  `json:"deltaFromPrev,omitempty"`
	// Unread is ours: the state was not read, and Digest repeats the last one.
	Unread bool `json:"unread,omitempty"`

	Role
	Commit     string `json:"commit,omitempty"`
	SeedDigest string `json:"seedDigest,omitempty"`
}

// Changed reports whether m is a checkpoint that differs from the one before.
func (m Mark) Changed() bool { return m.Delta != nil && *m.Delta }

// SkippedTail accounts for the roles that never had their turn.
type SkippedTail struct {
	AfterRoleID    string         `json:"afterRoleId"`
	Roles          []Role         `json:"roles"`
	Cause          labs.StopCause `json:"cause"`
	MaxTotal       labs.Money     `json:"maxTotalUsd,omitzero"`
	EstimatedTotal labs.Money     `json:"estimatedTotalUsd,omitzero"`
}

// Window is when a role was in the world, in milliseconds since 1970.
type Window struct {
	Role
	StartedAt       float64     `json:"startedAt"`
	EndedAt         float64     `json:"endedAt"`
	Verdict         labs.Status `json:"verdict"`
	RouteHostDigest string      `json:"routeHostDigest"`
	Commit          string      `json:"commit,omitempty"`
	SeedDigest      string      `json:"seedDigest"`
}

// Overlaps reports whether two roles were in the world at once.
func (w Window) Overlaps(other Window) bool {
	return w.StreamID != other.StreamID && max(w.StartedAt, other.StartedAt) < min(w.EndedAt, other.EndedAt)
}

// Snapshot is the digest of the world's state at a moment.
type Snapshot struct {
	Timestamp float64 `json:"timestamp"`
	Digest    string  `json:"digest"`
}

// RoleOutcome is how a concurrent role fared.
type RoleOutcome struct {
	Role
	Status           labs.Status           `json:"status"`
	CompletionReason labs.CompletionReason `json:"completionReason,omitempty"`
	OK               bool                  `json:"ok"`
}

// Roles returns every role in order, skipped ones included.
func (s *SharedWorld) Roles() (roles []Role) {
	for _, m := range s.Timeline {
		if m.Kind == MarkTurn {
			roles = append(roles, m.Role)
		}
	}
	if s.SkippedTail != nil {
		roles = append(roles, s.SkippedTail.Roles...)
	}
	for _, w := range s.Windows {
		roles = append(roles, w.Role)
	}
	return roles
}

// RequiredLimits returns what a world of that mode and class cannot claim.
func (s *SharedWorld) RequiredLimits() []string {
	if s.Mode == ModeSequential {
		return []string{"sequential-only", "no-concurrent-races", "delta-attributed-to-turn-not-action"}
	}
	limits := []string{
		"concurrent", "best-effort-causal-attribution", "non-deterministic-shared-state", "window-and-snapshot-granularity",
		"contention-observed-not-proven-safe", "state-change-not-isolated-to-actors",
	}
	if s.PlaneClass == PlanePublic {
		limits = append(limits, "external-public-plane", "operator-attested-target-not-harness-controlled",
			"no-synthetic-attestation", LimitNoStateProof, "concurrency-by-temporal-co-occupancy-only")
	}
	return limits
}

// Checkpointed reports whether the world's state was meant to be read.
func (s *SharedWorld) Checkpointed() bool { return !slices.Contains(s.Limits, LimitNoStateProof) }

// Changed reports whether any two readings of the state differ.
func (s *SharedWorld) Changed() bool {
	return slices.ContainsFunc(s.Timeline, Mark.Changed) || s.changedSince(0)
}

func (s *SharedWorld) changedSince(t float64) bool {
	for i := 1; i < len(s.StateSeries); i++ {
		if s.StateSeries[i].Timestamp >= t && s.StateSeries[i].Digest != s.StateSeries[i-1].Digest {
			return true
		}
	}
	return false
}

// Unproven says what a pass needs and the evidence lacks, or is empty.
func (s *SharedWorld) Unproven() string {
	if s.Mode == ModeSequential {
		if s.Checkpointed() && !s.Changed() {
			return "no checkpoint changed, so nothing shows that the roles acted on one world"
		}
		return ""
	}
	overlap := math.Inf(1)
	for i, a := range s.Windows {
		for _, b := range s.Windows[:i] {
			if a.Overlaps(b) {
				overlap = min(overlap, max(a.StartedAt, b.StartedAt))
			}
		}
	}
	if math.IsInf(overlap, 1) {
		return "no two roles were in the world at the same time"
	}
	if s.Checkpointed() && !s.changedSince(overlap) {
		return "no checkpoint changed once the roles overlapped"
	}
	return ""
}
