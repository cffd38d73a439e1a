package verify_test

import (
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

func startWorld(t testing.TB, topology bundle.Topology, checkpoints int, roles ...string) *bundle.Writer {
	plan := bt.Plan(roles...)
	plan.Shared, plan.Lab.Caps.Total = topology, labs.USD(0.005)
	plan.Lab.SharedWorld = &labs.SharedWorld{Checkpoints: make([]labs.Checkpoint, checkpoints)}
	return bt.Start(t, bt.Project(t), plan)
}

// takeTurns lets each role succeed and leave the world in the next of states.
func takeTurns(w *bundle.Writer, states ...string) {
	w.Checkpoint(states[0])
	for i, state := range states[1:] {
		bt.Succeed(w.Session(i))
		w.Checkpoint(state)
	}
}

func skipping(t testing.TB) string {
	w := startWorld(t, bundle.Sequential, 1, "author", "reviewer", "reader")
	takeTurns(w, "empty", "posted")
	w.Session(1).Skip(labs.CauseStudySpendLimit, "over the cap")
	w.Session(2).Skip(labs.CauseStudySpendLimit, "over the cap")
	return bt.Seal(t, w)
}

func together(t testing.TB, topology bundle.Topology, after string) string {
	w := startWorld(t, topology, 1, "host", "guest")
	if topology == bundle.ConcurrentProvisioned {
		w.Subject(bundle.Subject{Source: bundle.SourceClone, Commit: "abc", State: bundle.State{Seeds: []bundle.Seed{{Name: "data", CommandDigest: bundle.Digest16("x"), OK: new(true)}}}})
	}
	w.World("https://app.example.test/")
	w.Checkpoint("empty")
	for _, play := range []func(*bundle.Session){bt.Browse, bt.Succeed} {
		for i := range 2 {
			play(w.Session(i))
			w.Session(i).Observed("https://www.app.example.test/lobby/ABCDEF")
		}
	}
	w.Checkpoint(after)
	return bt.Seal(t, w)
}

func soundResult(t *testing.T, dir string) *labs.Result {
	t.Helper()
	report := verify.Run(dir)
	assert.NilError(t, report.Err())
	return review.Result(report.Bundle, report.Grade())
}

func world(edit func(*bundle.SharedWorld)) func(*testing.T, string) {
	return forge(func(r *bundle.Run) { edit(r.SharedWorld) })
}

func TestSequentialWorld(t *testing.T) {
	w := startWorld(t, bundle.Sequential, 1, "author", "reader")
	takeTurns(w, "empty", "posted", "posted")
	dir := bt.Seal(t, w)
	r := soundResult(t, dir)
	assert.Equal(t, r.Verdict, labs.VerdictPass)
	assert.Assert(t, *r.Participants[0].ChangedWorld && !*r.Participants[1].ChangedWorld)

	blocks(t, dir, []damage{
		{"equal digests claim a change", world(func(w *bundle.SharedWorld) { w.Timeline[4].Delta = new(true) }), "cp-after-reader claims a change"},
		{"a pass without a change", world(func(w *bundle.SharedWorld) {
			w.Timeline[0].Digest, w.Timeline[2].Delta = w.Timeline[2].Digest, new(false)
		}), "no checkpoint changed"},
		{"no baseline", world(func(w *bundle.SharedWorld) { w.Timeline = w.Timeline[1:] }), "must run from cp-baseline"},
		{"no alternation", world(func(w *bundle.SharedWorld) { w.Timeline[2], w.Timeline[3] = w.Timeline[3], w.Timeline[2] }), "does not alternate"},
		{"a role missing", world(func(w *bundle.SharedWorld) { w.Timeline = w.Timeline[:3] }), "1 of 2 roles"},
		{"another sequence", world(func(w *bundle.SharedWorld) { slices.Reverse(w.Sequence) }), "the sequence is not"},
		{"another plane", world(func(w *bundle.SharedWorld) { w.Timeline[1].SeedDigest = "other" }), "not on the one plane"},
		{"a limit missing", world(func(w *bundle.SharedWorld) { w.Limits = w.Limits[1:] }), "sequential-only is not declared"},
		{"checkpoints denied", world(func(w *bundle.SharedWorld) { w.Limits = append(w.Limits, bundle.LimitNoStateProof) }), "declares no checkpoint"},
		{"windows", world(func(w *bundle.SharedWorld) { w.Windows = []bundle.Window{} }), "a concurrent one's records"},
		{"output beside a digest", substitute("run.json", `"name":"cp-baseline"`, `"name":"cp-baseline","output":"empty"`), `holds "output"`},
		{"record removed", forge(func(r *bundle.Run) { r.SharedWorld = nil }), "attributionClass and sharedWorld disagree"},
	})
}

func TestWorldsThatProveLessStillVerify(t *testing.T) {
	w := startWorld(t, bundle.Sequential, 1, "author", "reader")
	takeTurns(w, "same", "same", "same")
	assert.Equal(t, soundResult(t, bt.Seal(t, w)).Verdict, labs.VerdictFail)
	assert.Equal(t, soundResult(t, together(t, bundle.ConcurrentLocal, "empty")).Verdict, labs.VerdictFail)

	w = startWorld(t, bundle.ConcurrentLocal, 1, "author", "reader")
	takeTurns(w, "empty", "posted", "read")
	assert.Equal(t, soundResult(t, bt.Seal(t, w)).Verdict, labs.VerdictFail, "the roles never overlapped")

	w = startWorld(t, bundle.Sequential, 1, "author")
	bt.Succeed(w.Session(0))
	w.Checkpoint("posted")
	assert.Equal(t, soundResult(t, bt.Seal(t, w)).Verdict, labs.VerdictFail, "one reading shows no change")

	w = startWorld(t, bundle.Sequential, 0, "author", "reader")
	bt.Succeed(w.Session(0))
	bt.Succeed(w.Session(1))
	r := soundResult(t, bt.Seal(t, w))
	assert.Equal(t, r.Verdict, labs.VerdictPass)
	assert.Assert(t, !r.World.Checkpointed && r.Participants[0].ChangedWorld == nil)

	for _, topology := range []bundle.Topology{bundle.Sequential, bundle.ConcurrentLocal, bundle.ConcurrentProvisioned, bundle.ConcurrentPublic} {
		r = soundResult(t, bt.Seal(t, startWorld(t, topology, 1, "author", "reader")))
		assert.Equal(t, r.Summary, "0/2 recorded completions, 2 never started", topology)
	}
}

func TestEachCauseOfASkippedTail(t *testing.T) {
	unknown := bt.Paid(1)
	unknown.Requests = []budget.Request{{Unknown: true}}
	for cause, ending := range map[labs.StopCause]bundle.Ending{
		labs.CauseHarnessError:    {Reason: labs.HarnessError},
		labs.CauseSessionError:    {Reason: labs.ActorError},
		labs.CauseUsageUnreported: {Reason: labs.HarnessError, Cause: labs.CauseUsageUnreported, Account: unknown},
		labs.CauseStudySpendLimit: {Reason: labs.BudgetReached, Cause: labs.CauseStudySpendLimit},
		labs.CauseTimeLimit:       {Reason: labs.BudgetReached, Cause: labs.CauseTimeLimit},
	} {
		w := startWorld(t, bundle.Sequential, 1, "author", "reader")
		w.Session(0).End(ending)
		w.Session(1).Skip(cause, "")
		skipped := soundResult(t, bt.Seal(t, w)).Participants[1]
		assert.Assert(t, skipped.Skipped && skipped.Cause == cause && skipped.Status == labs.StatusBlocked, "%#v", skipped)
	}
}

func TestForgedSkippedTail(t *testing.T) {
	recause := func(cause labs.StopCause) func(*testing.T, string) {
		return forge(func(r *bundle.Run) {
			*r.SharedWorld.SkippedTail = bundle.SkippedTail{AfterRoleID: "author", Roles: r.SharedWorld.SkippedTail.Roles, Cause: cause}
			r.Streams[1].Skipped.Cause = cause
		})
	}
	blocks(t, skipping(t), []damage{
		{"a role missing", world(func(w *bundle.SharedWorld) { w.SkippedTail.Roles = w.SkippedTail.Roles[:1] }), "2 of 3 roles"},
		{"a role missing from the count too", world(func(w *bundle.SharedWorld) { w.SkippedTail.Roles, w.RoleCount = w.SkippedTail.Roles[:1], 2 }), "with 3 streams"},
		{"a role twice", world(func(w *bundle.SharedWorld) { w.SkippedTail.Roles[1] = w.SkippedTail.Roles[0] }), "is not that of stream-003"},
		{"removed", world(func(w *bundle.SharedWorld) { w.SkippedTail = nil }), "1 of 3 roles"},
		{"another predecessor", world(func(w *bundle.SharedWorld) { w.SkippedTail.AfterRoleID = "reader" }), "the last turn was that of"},
		{"as a harness error", recause(labs.CauseHarnessError), "shows the cause"},
		{"as a session error", recause(labs.CauseSessionError), "shows the cause"},
		{"as unreported usage", recause(labs.CauseUsageUnreported), "shows the cause"},
		{"an unknown cause", recause("bored"), "shows the cause"},
		{"a cap that was not crossed", world(func(w *bundle.SharedWorld) { w.SkippedTail.MaxTotal = labs.USD(1) }), "shows the cause"},
		{"another estimate", world(func(w *bundle.SharedWorld) { w.SkippedTail.EstimatedTotal = labs.USD(9) }), "but the traces $0.008"},
		{"a skipped role with a trace", forge(func(r *bundle.Run) { r.Streams[1].Actor = r.Streams[0].Actor }), "has a trace or a screenshot"},
		{"a skipped role that passed", forge(func(r *bundle.Run) { markPassed(r, 2) }), "is not blocked"},
		{"no blocked event", substitute("run.json", "session.blocked", "session.noted"), "is not blocked"},
	})
}

func TestConcurrentWorlds(t *testing.T) {
	local := together(t, bundle.ConcurrentLocal, "posted")
	r := soundResult(t, local)
	assert.Equal(t, r.Verdict, labs.VerdictPass)
	assert.DeepEqual(t, r.Participants[0].Overlapped, []string{"guest"})
	blocks(t, local, []damage{
		{"a stretched window", world(func(w *bundle.SharedWorld) { w.Windows[0].EndedAt += 1000 }), "the window of host"},
		{"a change before the overlap", world(func(w *bundle.SharedWorld) { w.StateSeries[1].Timestamp = w.StateSeries[0].Timestamp - 1 }), "no checkpoint changed once"},
		{"another host", world(func(w *bundle.SharedWorld) { w.Windows[1].RouteHostDigest = bundle.Digest16("other") }), "guest was not seen"},
		{"another outcome", world(func(w *bundle.SharedWorld) { w.Outcomes[0].Status = labs.StatusFailed }), "the outcome of host"},
		{"no races claimed", world(func(w *bundle.SharedWorld) { w.Limits = append(w.Limits, "no-concurrent-races") }), "claims no-concurrent-races"},
		{"a timeline", world(func(w *bundle.SharedWorld) { w.Timeline = []bundle.Mark{} }), "has a timeline"},
		{"a snapshot with more", substitute("run.json", `{"timestamp"`, `{"by":"host","timestamp"`), "not just a timestamp"},
		{"exposed", world(func(w *bundle.SharedWorld) { w.Plane.Exposure = "synthetic" }), "a local world is not exposed"},
		{"called provisioned", world(func(w *bundle.SharedWorld) { w.PlaneClass, w.Plane.Exposure = "", "synthetic" }), "must be seeded"},
		{"a skipped tail", world(func(w *bundle.SharedWorld) { w.SkippedTail = &bundle.SkippedTail{} }), "only a live sequential"},
	})
	blocks(t, together(t, bundle.ConcurrentProvisioned, "posted"), []damage{
		{"no attestation", world(func(w *bundle.SharedWorld) { w.Plane.Exposure = "" }), "attested as synthetic"},
		{"another commit", world(func(w *bundle.SharedWorld) { w.Windows[0].Commit = "def" }), "not on the one plane"},
	})
	blocks(t, together(t, bundle.ConcurrentPublic, ""), []damage{
		{"synthetic", world(func(w *bundle.SharedWorld) { w.Plane.Exposure = "synthetic" }), "cannot know"},
		{"a host", world(func(w *bundle.SharedWorld) { w.Plane.HostDigest = w.Plane.PublicOriginDigest }), "cannot know"},
		{"a state series", world(func(w *bundle.SharedWorld) { w.StateSeries = []bundle.Snapshot{} }), "cannot know"},
		{"seeded", world(func(w *bundle.SharedWorld) { w.Limits = append(w.Limits, "seeded") }), "cannot know"},
		{"a downgrade missing", world(func(w *bundle.SharedWorld) { w.Limits = w.Limits[:len(w.Limits)-1] }), "is not declared"},
		{"two origins", world(func(w *bundle.SharedWorld) { w.Windows[1].RouteHostDigest = w.Plane.DeclaredOriginDigest }), "guest was not seen"},
		{"unpinned", forge(func(r *bundle.Run) { r.Subject.State.Provenance = bundle.StateUnpinned }), "give external-public"},
	})
}
