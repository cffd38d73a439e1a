package verify

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/labs"
)

func (a *audit) sharedWorld() {
	r, w := a.run, a.run.SharedWorld
	if a.failIf((w != nil) != (r.AttributionClass == "shared-world"), "attributionClass and sharedWorld disagree") || w == nil {
		return
	}
	a.failIf(w.Schema != bundle.SharedSchema || w.Topology != "shared-world" || !oneOf(w.Mode, bundle.ModeSequential, bundle.ModeConcurrent), "the record is of an unknown kind")
	a.failIf(w.SkippedTail != nil && (!a.live() || w.Mode != bundle.ModeSequential), "only a live sequential world can skip roles")
	for _, limit := range w.RequiredLimits() {
		a.failIf(!slices.Contains(w.Limits, limit), "the limit %s is not declared", limit)
	}
	if len(a.problems) > 0 || !a.live() || !a.roles(w) {
		return
	}
	a.digestsOnly()
	if s := r.Subject; s != nil {
		a.failIf(w.Plane.Commit != s.Commit, "the plane is not at the subject's commit")
	}
	a.failIf(!r.Ours() && !w.Checkpointed() && w.PlaneClass != bundle.PlanePublic, "the world's state was never read")
	if w.Mode == bundle.ModeSequential {
		a.timeline(w)
		a.skippedTail(w)
	} else {
		a.windows(w)
		a.plane(w)
	}
	a.failIf(r.Review.Verdict == labs.VerdictPass && w.Unproven() != "", "the run passed, but %s", w.Unproven())
}

// roles checks that the record accounts for each stream once, in order.
func (a *audit) roles(w *bundle.SharedWorld) bool {
	roles, streams := w.Roles(), a.run.Streams
	if a.failIf(len(roles) != w.RoleCount || w.RoleCount != len(streams), "%d of %d roles are accounted for, with %d streams", len(roles), w.RoleCount, len(streams)) {
		return false
	}
	seen := map[string]bool{}
	for i, role := range roles {
		s := streams[i]
		a.failIf(role.RoleID == "" || seen[role.RoleID] || role.StreamID != s.ID || role.SimID != s.SimID || s.LaneID != "" && s.LaneID != role.RoleID,
			"the role %q is not that of %s", role.RoleID, s.ID)
		seen[role.RoleID] = true
	}
	return len(a.problems) == 0
}

// digestsOnly looks for keys that could carry a checkpoint's output.
func (a *audit) digestsOnly() {
	var raw struct {
		SharedWorld struct{ Timeline, StateSeries []map[string]json.RawMessage }
	}
	a.decode(bundle.RunFile, &raw)
	for _, mark := range raw.SharedWorld.Timeline {
		for key := range mark {
			a.failIf(mark["roleId"] == nil && !oneOf(key, "kind", "name", "digest", "deltaFromPrev", "unread"), "a checkpoint holds %q beside its digest", key)
		}
	}
	for _, snapshot := range raw.SharedWorld.StateSeries {
		a.failIf(len(snapshot) != 2 || snapshot["timestamp"] == nil, "a snapshot is not just a timestamp and a digest")
	}
}

func (a *audit) timeline(w *bundle.SharedWorld) {
	marks := w.Timeline
	a.failIf(w.Windows != nil || w.StateSeries != nil || w.Outcomes != nil || w.PlaneClass != "", "a sequential world has a concurrent one's records")
	if a.failIf(len(marks)%2 == 0 || marks[0].Name != bundle.Baseline, "the timeline must run from %s to a checkpoint", bundle.Baseline) {
		return
	}
	var sequence []string
	for i, m := range marks {
		if a.failIf(m.Kind != []string{bundle.MarkCheckpoint, bundle.MarkTurn}[i%2], "the timeline does not alternate") {
			return
		}
		if m.Kind == bundle.MarkTurn {
			sequence = append(sequence, m.RoleID)
			a.failIf(m.Commit != w.Plane.Commit || m.SeedDigest != w.Plane.SeedDigest, "%s was not on the one plane", m.RoleID)
			a.failIf(a.run.Ours() && a.run.Stream(m.StreamID).Actor == nil, "%s has a turn, but no trace", m.RoleID)
			continue
		}
		changed := i > 0 && m.Digest != marks[i-2].Digest
		a.failIf(!isHex(m.Digest, 16), "%s has no digest", m.Name)
		a.failIf(m.Delta == nil || *m.Delta != changed || m.Unread && changed, "%s claims a change that its digest does not show, or hides one", m.Name)
		a.failIf(!w.Checkpointed() && !m.Unread, "%s was read in a world that declares no checkpoint", m.Name)
	}
	a.failIf(!slices.Equal(w.Sequence, sequence), "the sequence is not that of the timeline")
	traces := begun(a.sessions)
	for i := 1; i < len(traces); i++ {
		a.failIf(traces[i].Stream.Actor.StartedAt.Before(traces[i-1].Stream.Actor.CompletedAt), "%s began before %s had ended", traces[i].ID, traces[i-1].ID)
	}
}

func (a *audit) skippedTail(w *bundle.SharedWorld) {
	tail := w.SkippedTail
	if tail == nil || a.failIf(len(tail.Roles) == 0, "skippedTail names no role") {
		return
	}
	executed := a.sessions[:len(a.sessions)-len(tail.Roles)]
	for _, s := range a.sessions[len(executed):] {
		stream := s.Stream
		a.failIf(stream.Status != labs.StatusBlocked || a.run.Simulation(stream.SimID).Status != labs.StatusBlocked || !a.logged(stream, "blocked"),
			"the skipped role %s is not blocked in its stream, simulation and events", s.ID)
		a.failIf(stream.Actor != nil || stream.Embed != nil && stream.Embed.URL != "" ||
			slices.ContainsFunc(stream.Artifacts, func(x bundle.Artifact) bool { return oneOf(x.Kind, "trace", "screenshot") }),
			"the skipped role %s has a trace or a screenshot", s.ID)
	}
	spent := a.run.ModelCost().Estimate.Micros()
	predecessor, last := "", &bundle.Stream{}
	for _, s := range executed {
		predecessor, last = s.ID, s.Stream
	}
	a.failIf(tail.AfterRoleID != predecessor, "skippedTail follows %q, but the last turn was that of %q", tail.AfterRoleID, predecessor)
	if skip := a.sessions[len(executed)].Stream.Skipped; skip != nil {
		named := oneOf(skip.Cause, labs.CauseStudySpendLimit, labs.CauseUsageUnreported, labs.CauseSessionError)
		a.failIf(named && skip.Cause != tail.Cause || !named && tail.Cause != labs.CauseHarnessError, "skippedTail and the first skipped role give different causes")
	}
	a.failIf(!a.showsCause(tail, last), "nothing before the skipped roles shows the cause %q", tail.Cause)
	if tail.Cause == labs.CauseStudySpendLimit {
		a.failIf(!tail.EstimatedTotal.Known() || !near(tail.EstimatedTotal.Micros(), spent, len(executed)), "skippedTail gives %s, but the traces %s", tail.EstimatedTotal, labs.MicroUSD(spent))
	} else {
		a.failIf(tail.MaxTotal.Known() || tail.EstimatedTotal.Known(), "only a spend limit carries figures")
	}
}

// showsCause reports whether the last role that ran, or the run's own error, bears out a tail's cause.
func (a *audit) showsCause(tail *bundle.SkippedTail, last *bundle.Stream) bool {
	t := last.Actor
	if t == nil {
		t = &bundle.Trace{}
	}
	faulted := a.run.HarnessError != "" || a.logged(last, "error")
	switch tail.Cause {
	case labs.CauseHarnessError:
		return faulted || t.CompletionReason == labs.HarnessError
	case labs.CauseSessionError:
		return faulted || oneOf(t.CompletionReason, labs.ActorError, labs.HarnessError)
	case labs.CauseUsageUnreported:
		return t.StopCause == tail.Cause || t.UsageIncomplete || t.EstimatedCost != nil && t.EstimatedCost.Reason != "" ||
			t.Debrief != nil && t.Debrief.UsageReported != nil && !*t.Debrief.UsageReported
	case labs.CauseStudySpendLimit:
		// A cap that reserves, or the project's budget, stops a role short of the lab's figure.
		return tail.MaxTotal.Known() && tail.EstimatedTotal.Micros() > tail.MaxTotal.Micros() || a.run.Ours() && t.StopCause == tail.Cause
	}
	return false
}

func (a *audit) windows(w *bundle.SharedWorld) {
	a.failIf(w.Timeline != nil || w.Sequence != nil, "a concurrent world has a timeline")
	for _, limit := range []string{"sequential-only", "no-concurrent-races"} {
		a.failIf(slices.Contains(w.Limits, limit), "a concurrent world claims %s", limit)
	}
	if a.failIf(len(w.Outcomes) != len(w.Windows) || len(w.Windows) != w.RoleCount, "each role needs a window and an outcome") {
		return
	}
	for i, window := range w.Windows {
		outcome, s := w.Outcomes[i], a.sessions[i]
		t := s.Stream.Actor
		a.failIf(window.Commit != w.Plane.Commit || window.SeedDigest != w.Plane.SeedDigest, "%s was not on the one plane", s.ID)
		a.failIf(window.EndedAt < window.StartedAt || a.run.Ours() && !spans(window, t), "the window of %s is not that of its session", s.ID)
		a.failIf(outcome.Role != window.Role || outcome.Status != s.Stream.Status || window.Verdict != s.Stream.Status ||
			outcome.OK && outcome.Status != labs.StatusPassed || t != nil && outcome.CompletionReason != t.CompletionReason,
			"the outcome of %s is not that of its session", s.ID)
	}
	for i, snapshot := range w.StateSeries {
		a.failIf(!isHex(snapshot.Digest, 16) || i > 0 && snapshot.Timestamp < w.StateSeries[i-1].Timestamp, "the state series is not digests in order of time")
	}
}

// spans reports whether a window is a trace's own, to the millisecond.
func spans(w bundle.Window, t *bundle.Trace) bool {
	if t == nil {
		return w.StartedAt == 0 && w.EndedAt == 0
	}
	return math.Floor(w.StartedAt) == float64(t.StartedAt.UnixMilli()) && math.Floor(w.EndedAt) == float64(t.CompletedAt.UnixMilli())
}

// plane checks the claims that each class of concurrent world can make.
func (a *audit) plane(w *bundle.SharedWorld) {
	p, route := w.Plane, w.Plane.HostDigest
	a.failIf(!w.Checkpointed() && len(w.StateSeries) > 0, "the world has a state series, but declares that it has none")
	a.failIf(w.PlaneClass != bundle.PlanePublic && p.PublicOriginDigest+p.DeclaredOriginDigest+w.LobbyDigest != "", "only a public world has a public origin")
	switch w.PlaneClass {
	case bundle.PlaneProvisioned, "":
		seeded := a.run.Subject != nil && a.run.Subject.State.Provenance == bundle.StateSeeded
		a.failIf(p.Exposure != "synthetic" || !seeded && len(begun(a.sessions)) > 0, "an exposed world must be seeded, and attested as synthetic")
	case bundle.PlaneLocal:
		a.failIf(p.Exposure != "" || !a.run.Ours(), "a local world is not exposed")
	case bundle.PlanePublic:
		route = p.PublicOriginDigest
		a.failIf(w.StateSeries != nil || p.HostDigest != "" || p.Exposure != "" || slices.Contains(w.Limits, "seeded") || slices.Contains(w.Limits, "synthetic"),
			"a public world claims state, a host or synthetic data, which the harness cannot know")
		a.failIf(w.LobbyDigest != "" && !isHex(w.LobbyDigest, 16), "the lobby is not a digest")
	default:
		a.failIf(true, "the plane class %q is unknown", w.PlaneClass)
	}
	for _, window := range w.Windows {
		// A role that never reached a public world was seen at no origin.
		unseen := w.PlaneClass == bundle.PlanePublic && window.RouteHostDigest == "" && window.Verdict != labs.StatusPassed
		a.failIf(!unseen && (window.RouteHostDigest != route || !isHex(route, 16)), "%s was not seen at the world's one origin", window.RoleID)
	}
}
