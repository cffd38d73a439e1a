package bundle

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// Topology is a kind of shared world. The zero value is none.
type Topology string

// The kinds of shared world. Roles take turns in the order of their seats.
const (
	Sequential            Topology = ModeSequential
	ConcurrentLocal       Topology = PlaneLocal
	ConcurrentProvisioned Topology = PlaneProvisioned
	ConcurrentPublic      Topology = PlanePublic
)

// sharedLog is what happened in a shared world, in order.
type sharedLog struct {
	steps         []sharedStep
	origin, lobby string
}

// sharedStep is the beginning of a session, or else a reading of the state.
type sharedStep struct {
	session *Session
	at      time.Time
	digest  string
}

// Checkpoint records a digest of the shared world's state: before the first
// role, then after each turn or from time to time.
func (w *Writer) Checkpoint(state string) {
	digest := Digest16(w.redactor.Text(state))
	w.change(func() { w.shared.steps = append(w.shared.steps, sharedStep{at: w.clock(), digest: digest}) })
}

// World records the address of a concurrent shared world, as a digest.
func (w *Writer) World(address string) {
	w.change(func() { w.shared.origin = originDigest(address) })
}

// Lobby records, as a digest, the hand-off on which every role converged.
func (w *Writer) Lobby(handOff string) { w.change(func() { w.shared.lobby = Digest16(handOff) }) }

// Observed records the last address at which a role of a public world was seen.
func (s *Session) Observed(address string) {
	s.w.change(func() { s.origin = cmp.Or(originDigest(address), s.origin) })
}

func originDigest(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return ""
	}
	return Digest16(strings.ToLower(u.Scheme + "://" + u.Host))
}

func (s *Session) role() Role { return Role{s.stream().LaneID, s.stream().SimID, s.stream().ID} }

// describeShared derives the record of the shared world from its log.
func (w *Writer) describeShared() {
	r, topology := w.run, w.plan.Shared
	if topology == "" {
		return
	}
	s := &SharedWorld{
		Schema: SharedSchema, Topology: "shared-world", Mode: ModeSequential, RoleCount: len(w.sessions),
		Plane: Plane{Commit: r.Subject.Commit, SeedDigest: r.Subject.seedDigest(), EnvNames: append([]string{}, r.Subject.EnvNames...)},
	}
	if topology == Sequential {
		w.describeTurns(s)
		w.describeTail(s)
	} else {
		s.Mode, s.PlaneClass = ModeConcurrent, string(topology)
		w.describeWindows(s)
	}
	s.Limits = s.RequiredLimits()
	if world := w.plan.Lab.SharedWorld; topology != ConcurrentPublic && (world == nil || len(world.Checkpoints) == 0) {
		s.Limits = append(s.Limits, LimitNoStateProof)
	}
	r.AttributionClass, r.SharedWorld = "shared-world", s
}

func (w *Writer) describeTurns(s *SharedWorld) {
	steps := w.shared.steps
	if w.run.Mode == labs.ModeDryRun {
		steps = nil
		for _, session := range w.sessions {
			steps = append(steps, sharedStep{session: session})
		}
	}
	s.Sequence = []string{}
	s.Timeline = []Mark{{Kind: MarkCheckpoint, Name: Baseline, Digest: Digest16(""), Delta: new(false), Unread: true}}
	read := false
	for _, step := range steps {
		n := len(s.Timeline) - 1
		last := &s.Timeline[n]
		if step.session == nil {
			// The first reading has nothing to differ from.
			for i := 0; !read && i < n; i += 2 {
				s.Timeline[i].Digest = step.digest
			}
			read = true
			last.Digest, last.Unread = step.digest, false
			*last.Delta = n > 0 && step.digest != s.Timeline[n-2].Digest
			continue
		}
		role := step.session.role()
		s.Sequence = append(s.Sequence, role.RoleID)
		s.Timeline = append(s.Timeline,
			Mark{Kind: MarkTurn, Role: role, Commit: s.Plane.Commit, SeedDigest: s.Plane.SeedDigest},
			Mark{Kind: MarkCheckpoint, Name: "cp-after-" + role.RoleID, Digest: last.Digest, Delta: new(false), Unread: true})
	}
}

func (w *Writer) describeTail(s *SharedWorld) {
	r := w.run
	first := slices.IndexFunc(r.Streams, func(s Stream) bool { return s.Skipped != nil })
	if first < 0 {
		return
	}
	skip := r.Streams[first].Skipped
	tail := &SkippedTail{Cause: skip.Cause}
	for _, session := range w.sessions {
		if stream := session.stream(); stream.Skipped != nil {
			tail.Roles = append(tail.Roles, session.role())
		} else if stream.Actor != nil {
			tail.AfterRoleID = stream.LaneID
		}
	}
	switch tail.Cause {
	case labs.CauseStudySpendLimit:
		tail.MaxTotal, tail.EstimatedTotal = w.plan.Lab.Caps.Total, cmp.Or(r.ModelCost().Estimate, labs.USD(0))
	case labs.CauseUsageUnreported, labs.CauseSessionError:
	default:
		// The format has four causes. Whatever else keeps a role from its turn is the harness's doing.
		tail.Cause = labs.CauseHarnessError
		if r.HarnessError == "" && (first == 0 || r.Streams[first-1].Actor.CompletionReason != labs.HarnessError) {
			w.fail(skip.Detail)
		}
	}
	s.SkippedTail = tail
}

func (w *Writer) describeWindows(s *SharedWorld) {
	origin, public := cmp.Or(w.shared.origin, Digest16("")), s.PlaneClass == PlanePublic
	for _, session := range w.sessions {
		stream, route := session.stream(), origin
		if public {
			route = session.origin
			s.Plane.PublicOriginDigest = cmp.Or(s.Plane.PublicOriginDigest, route)
		}
		outcome := RoleOutcome{Role: session.role(), Status: stream.Status, OK: stream.Status == labs.StatusPassed}
		if stream.Actor != nil {
			outcome.CompletionReason = stream.Actor.CompletionReason
		}
		s.Outcomes = append(s.Outcomes, outcome)
		s.Windows = append(s.Windows, Window{outcome.Role, millis(session.began), millis(session.ended), stream.Status, route, s.Plane.Commit, s.Plane.SeedDigest})
	}
	if public {
		s.Plane.DeclaredOriginDigest, s.LobbyDigest = w.shared.origin, w.shared.lobby
		return
	}
	s.Plane.HostDigest, s.StateSeries = origin, []Snapshot{}
	if s.PlaneClass == PlaneProvisioned {
		s.Plane.Exposure = "synthetic"
	}
	for _, step := range w.shared.steps {
		if step.session == nil {
			s.StateSeries = append(s.StateSeries, Snapshot{millis(step.at), step.digest})
		}
	}
}
