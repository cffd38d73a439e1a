package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/judge"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/labs"
)

func (a *audit) engagement() {
	for _, s := range a.sessions {
		t := s.Stream.Actor
		if t == nil || t.CompletionReason != labs.GoalSatisfied || s.Facts.Engaged || s.Lowered == judge.NothingShown {
			continue
		}
		var matched, seen, watched bool
		for _, item := range t.Items {
			matched, watched = matched || item.StopWhenMatched(), watched || item.DwellStopped()
			seen = seen || item.Frame != nil || item.Screen
		}
		a.failIf(!matched && !watched, "%s claims its goal without an action or a message", s.ID)
		a.failIf(matched && !seen, "StopWhen held for %s before it did anything, and no frame shows why", s.ID)
	}
}

func (a *audit) verdict() {
	r := a.run
	for _, s := range a.sessions {
		a.status(s)
	}
	a.failIf(!a.live() && (r.Replay || r.Healed), "a dry run claims to have replayed")
	a.failIf(r.Ours() && slices.ContainsFunc(r.Events, isType("run.error")) != (r.HarnessError != ""), "the run's error and its events disagree")
	a.failIf(r.Ours() && !strings.HasPrefix(r.Events[0].Message, "Created a "+string(r.RunMode())+" "), "the run was not created as %s", r.RunMode())
	if r.Ours() {
		a.ourReview()
	} else {
		a.peerReview()
	}
	a.answers()
	var copied bundle.Review
	a.failIf(a.decode(bundle.ReviewFile, &copied) && !same(copied, r.Review), "review.json is not the review of run.json")
	if data, ok := a.read(bundle.ReviewMarkdown); ok {
		_, rest, stated := strings.Cut(string(data), "\n- verdict: ")
		a.failIf((stated || r.Ours()) && !strings.HasPrefix(rest, string(r.Review.Verdict)+"\n"), "review.md gives another verdict")
		if r.Ours() {
			_, rest, _ := strings.Cut(string(data), "\n**")
			headline, _, _ := strings.Cut(rest, "\n")
			a.failIf(headline != string(r.Review.Verdict)+"**: "+r.Review.Summary, "review.md opens with another verdict or tally")
		}
	}
}

// answers holds what the judge is said to have answered to the run's own rules.
func (a *audit) answers() {
	rules := a.run.Rules
	if a.failIf(rules < 0 || rules > judge.Current, "it was judged by version %d of the rules, which only a later release has", rules) {
		return
	}
	for _, s := range a.sessions {
		stored := s.Stream.Answer
		a.failIf(stored == nil && rules > 0 && a.live(), "%s was never judged", s.ID)
		a.failIf(stored != nil && *stored != s.Answer, "the judgement of %s does not follow from its trace", s.ID)
	}
}

// isType matches events by their type without its route's prefix.
func isType(kind string) func(bundle.Event) bool {
	return func(e bundle.Event) bool { return strings.HasSuffix(e.Type, "."+kind) }
}

// status checks that a session's stream, simulation, trace and events tell one story.
func (a *audit) status(s review.Session) {
	stream, t := s.Stream, s.Stream.Actor
	sim := a.run.Simulation(stream.SimID)
	a.failIf(len(sim.StreamIDs) == 1 && sim.Status != stream.Status, "the stream and the simulation of %s differ in status", s.ID)
	switch {
	case !a.live():
		a.failIf(t != nil || stream.Status != labs.StatusPlanned && a.run.Ours(), "%s ran in a dry run", s.ID)
	case bundle.Pending(stream.Status):
		a.failIf(true, "%s never ended", s.ID)
	case t == nil:
		a.failIf(!oneOf(stream.Status, labs.StatusBlocked, labs.StatusFailed), "%s is %s in a live run, without a trace", s.ID, stream.Status)
		a.failIf(a.run.Ours() && (stream.Skipped == nil || stream.Status != labs.StatusBlocked || !a.logged(stream, "session.blocked")), "%s has neither a trace nor a reason for none", s.ID)
	default:
		a.ending(s)
	}
}

func (a *audit) ending(s review.Session) {
	stream, t := s.Stream, s.Stream.Actor
	a.failIf(t.Status != bundle.StatusOf(t.CompletionReason), "%s is %s, but ended by %s", s.ID, t.Status, t.CompletionReason)
	a.failIf(stream.Skipped != nil, "%s was skipped, but has a trace", s.ID)
	// Later releases of humanish give the stream the lowered status.
	lowered := !a.run.Ours() && t.Status == labs.StatusPassed && stream.Status != labs.StatusPlanned
	a.failIf(stream.Status != t.Status && !lowered, "%s is %s, but its trace is %s", s.ID, stream.Status, t.Status)
	if ui := stream.UI; ui != nil && ui.ActorStatus != "" {
		a.failIf(ui.ActorStatus != t.Status && ui.ActorStatus != stream.Status, "the view of %s is %s, but its trace is %s", s.ID, ui.ActorStatus, t.Status)
	}
	hasEnding := slices.ContainsFunc(a.run.Events, func(e bundle.Event) bool {
		_, kind, ok := strings.Cut(e.Type, ".session.")
		return ok && e.StreamID == stream.ID && !oneOf(kind, "running", "error", "blocked")
	})
	a.failIf((hasEnding || a.run.Ours()) && !a.logged(stream, "session."+string(t.CompletionReason)), "the event log has no %s for %s", t.CompletionReason, s.ID)
}

func (a *audit) logged(s *bundle.Stream, kind string) bool {
	return slices.ContainsFunc(a.run.Events, func(e bundle.Event) bool { return e.StreamID == s.ID && isType(kind)(e) })
}

// ourReview compares figures only, so that wording can change between releases.
func (a *audit) ourReview() {
	got, want := a.run.Review, review.Of(a.run.Run, a.sessions)
	a.failIf(got.Verdict != want.Verdict, "the verdict is %s, but the traces give %s", got.Verdict, want.Verdict)
	a.failIf(got.Outcome != want.Outcome && a.run.Rules > judge.First, "the outcome is %q, but the traces give %q", got.Outcome, want.Outcome)
	a.failIf(!same(got.Participants, want.Participants), "the tally does not follow from the traces")
	a.failIf(!same(got.Tasks, want.Tasks), "the task funnel does not follow from the traces")
	if t := want.Participants; t != nil {
		count := fmt.Sprintf("%d/%d", t.Completed, t.Total)
		a.failIf(!slices.Contains(strings.Fields(got.Summary), count), "the summary does not say %s", count)
	}
}

// peerReview accepts each way in which a release of humanish has counted:
// passes lowered or not, and sessions that never began left out or not.
func (a *audit) peerReview() {
	got := a.run.Review
	recorded := slices.Clone(a.sessions)
	for i, s := range recorded {
		if ended(s.Stream.Status) {
			recorded[i].Status = s.Stream.Status
		}
	}
	want := review.Verdict(a.run.Run, a.sessions)
	a.failIf(got.Verdict != want && got.Verdict != review.Verdict(a.run.Run, recorded), "the verdict is %s, but the traces give %s", got.Verdict, want)
	if got.Participants != nil {
		a.failIf(!slices.ContainsFunc([][]review.Session{a.sessions, recorded, begun(a.sessions), begun(recorded)}, func(sessions []review.Session) bool {
			tally := review.Tally(sessions)
			tally.ReportedFriction = min(got.Participants.ReportedFriction, tally.Total)
			return tally == *got.Participants
		}), "the tally does not follow from the traces")
	}
	a.failIf(got.Tasks != nil && !same(got.Tasks, review.Funnel(a.sessions)), "the task funnel does not follow from the traces")
}

func begun(sessions []review.Session) []review.Session {
	return slices.DeleteFunc(slices.Clone(sessions), func(s review.Session) bool { return s.Stream.Actor == nil })
}

func (a *audit) provenance() {
	r, s := a.run, a.run.Subject
	if s == nil {
		a.failIf(r.Ours(), "the subject is neither recorded nor declared absent")
		return
	}
	a.failIf(!oneOf(s.Source, bundle.SourceClone, bundle.SourceLocalTree, bundle.SourceAppURL), "the source %q is unknown", s.Source)
	a.failIf(s.State.Provenance != r.Provenance(), "the state is marked %s, but its records give %s", s.State.Provenance, r.Provenance())
	for _, seed := range s.State.Seeds {
		a.failIf(!isHex(seed.CommandDigest, 16), "the seed %q has no digest", seed.Name)
		a.failIf(!a.live() && seed.OK != nil, "the seed %q ran in a dry run", seed.Name)
		a.failIf(r.Review.Verdict == labs.VerdictPass && !seed.Succeeded(), "the run passed, but the seed %q did not succeed", seed.Name)
	}
	for _, name := range slices.Concat(s.EnvNames, s.State.ExternalEnvNames) {
		a.failIf(name == "" || strings.ContainsAny(name, "= :/"), "a variable is recorded by more than its name")
	}
	// A tree that could not be packed has no digest, and nobody completed anything in it.
	neverPacked := r.Ours() && s.ArchiveSHA256 == "" && !slices.ContainsFunc(begun(a.sessions), func(s review.Session) bool { return s.Facts.Engaged })
	a.failIf(a.live() && s.Source == bundle.SourceLocalTree && !isHex(s.ArchiveSHA256, 64) && !neverPacked, "the tree has no archive digest")
}

func isHex(s string, length int) bool {
	return len(s) == length && strings.Trim(s, "0123456789abcdef") == ""
}

func (a *audit) rerun() {
	rerun, logged := a.run.Rerun, slices.ContainsFunc(a.run.Events, isType("fanout.rerun"))
	if a.failIf((rerun != nil) != logged, "the rerun's record and its event disagree") || rerun == nil {
		return
	}
	a.failIf(!bundle.ValidRunID(rerun.SourceRunID) || rerun.SourceRunID == a.run.RunID, "the rerun names no earlier run")
	var previous, current, declared []string
	for _, lane := range rerun.Previous {
		previous = append(previous, lane.LaneID)
		a.failIf(lane.Status == "", "%s has no earlier status", lane.LaneID)
	}
	for _, s := range a.sessions {
		current = append(current, s.ID)
		if s.Stream.Seat != nil {
			declared = append(declared, s.Stream.Seat.Declared)
		}
	}
	selected := func(ids []string) bool { return slices.Equal(set(ids), set(rerun.SelectedLaneIDs)) }
	a.failIf(!selected(previous) || !selected(current) && !selected(declared) || len(previous) == 0, "the selected, earlier and present participants differ")
}

func set(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

func (a *audit) cleanup() {
	r := a.run
	var receipt bundle.Cleanup
	if (a.has(bundle.CleanupFile) || len(r.Resources) > 0) && a.decode(bundle.CleanupFile, &receipt) {
		sum := receipt.Summary
		a.failIf(receipt.Schema != bundle.CleanupSchema || receipt.CheckedAt.IsZero() || receipt.RunID != "" && receipt.RunID != r.RunID, "cleanup.json is not this run's receipt")
		a.failIf(sum.Resources != len(receipt.Resources) || sum.Killed+sum.AlreadyClean+sum.Failed+sum.Skipped != sum.Resources, "cleanup.json does not add up")
		for _, x := range receipt.Resources {
			a.failIf(x.Status == bundle.ResourceLeaked, "%s %s was not released: %s", x.Provider, x.ID, x.Message)
		}
		a.failIf(len(a.problems) == 0 && (!receipt.OK || sum.Failed > 0), "cleanup.json reports a failure")
		a.failIf(r.Ours() && !same(receipt, bundle.CleanupOf(r.Run, receipt.CheckedAt)), "cleanup.json does not follow from the run's resources")
	}
	if !r.Ours() || !a.has(bundle.ReceiptsFile) {
		return
	}
	receipts, _ := decodeLines[bundle.Receipt](a, bundle.ReceiptsFile)
	a.failIf(!slices.EqualFunc(receipts, r.Resources, func(x bundle.Receipt, y bundle.Resource) bool { return x.ID == y.ID && x.Provider == y.Provider }),
		"the receipts and the run's resources differ")
}
