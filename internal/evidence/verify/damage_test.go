package verify_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/verify"
	bt "github.com/humanishtest/humanish/internal/testkit/bundletest"
	"github.com/humanishtest/humanish/labs"
)

// sample writes a run of one success and one failure, with a file of every kind.
func sample(t testing.TB, blurred bool) string {
	plan := bt.Plan("buyer", "browser")
	plan.Lab.RedactScreenshots = blurred
	w := bt.Start(t, bt.Project(t), plan)
	assert.NilError(t, w.Acquired(bundle.Receipt{Provider: bundle.ProviderE2B, ID: "box-1", LaneID: "buyer"}))
	bt.Succeed(w.Session(0))
	bt.GiveUp(w.Session(1))
	w.Session(0).Messages([]labs.Message{{Channel: "email", From: "shop@example.test", To: []string{"buyer@example.test"}, Subject: "Your order"}})
	w.Attach("notes.json", []byte(`{"a":1}`))
	w.Released("box-1", nil)
	return bt.Seal(t, w)
}

// damage changes a bundle, after which a check must fail with some words.
type damage struct {
	name  string
	apply func(t *testing.T, dir string)
	want  string
}

func forge(edit func(*bundle.Run)) func(*testing.T, string) {
	return func(t *testing.T, dir string) { bt.Forge(t, dir, edit) }
}

func put(name, text string) func(*testing.T, string) {
	return func(t *testing.T, dir string) { bt.Put(t, dir, name, []byte(text)) }
}

func remove(name string) func(*testing.T, string) {
	return func(t *testing.T, dir string) { assert.NilError(t, os.Remove(filepath.Join(dir, name))) }
}

func substitute(name, old, replacement string) func(*testing.T, string) {
	return func(t *testing.T, dir string) {
		data, err := bundle.ReadFile(dir, name)
		assert.NilError(t, err)
		assert.Assert(t, bytes.Contains(data, []byte(old)), "no %s in %s", old, name)
		bt.Put(t, dir, name, bytes.ReplaceAll(data, []byte(old), []byte(replacement)))
	}
}

func both(steps ...func(*testing.T, string)) func(*testing.T, string) {
	return func(t *testing.T, dir string) {
		for _, step := range steps {
			step(t, dir)
		}
	}
}

// blocks applies each damage to a copy of a sound bundle. The copy must be
// blocked as it is, and for the stated reason once its digests are renewed.
func blocks(t *testing.T, sound string, damages []damage) {
	t.Helper()
	control := bt.Copy(t, sound)
	bt.Forge(t, control, func(*bundle.Run) {})
	bt.Reseal(t, control)
	assert.NilError(t, verify.Run(control).Err(), "forging and resealing must not be what blocks")
	for _, d := range damages {
		t.Run(d.name, func(t *testing.T) {
			dir := bt.Copy(t, sound)
			d.apply(t, dir)
			assert.Equal(t, verify.Run(dir).Grade(), labs.Blocked)
			bt.Reseal(t, dir)
			report := verify.Run(dir)
			assert.Equal(t, report.Grade(), labs.Blocked)
			assert.ErrorContains(t, report.Err(), d.want)
		})
	}
}

func markPassed(r *bundle.Run, i int) {
	r.Streams[i].Status, r.Simulations[i].Status = labs.StatusPassed, labs.StatusPassed
	if t := r.Streams[i].Actor; t != nil {
		t.Status = labs.StatusPassed
	}
}

func zeroCosts(r *bundle.Run) {
	r.Cost.Total = labs.USD(0)
	for i := range r.Cost.Lines {
		r.Cost.Lines[i].USD = labs.USD(0)
	}
	for _, s := range r.Streams {
		s.Actor.EstimatedCost.USD, s.Actor.EstimatedCost.Breakdown = labs.USD(0), nil
	}
}

func relabelBlurred(r *bundle.Run) {
	for _, s := range r.Streams {
		s.Actor.Redaction.Screenshots = bundle.Blurred
		for _, item := range s.Actor.Items {
			if item.Frame != nil {
				item.Frame.Redaction = bundle.Blurred
			}
		}
	}
}

func key() string { return "sk-" + strings.Repeat("A1b2", 8) }

// withComment returns a PNG with a text chunk after its header.
func withComment(png []byte, text string) string {
	const afterHeader = 33
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(text))), "tEXt"+text...)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	return string(slices.Concat(png[:afterHeader], chunk, png[afterHeader:]))
}

func TestSoundBundles(t *testing.T) {
	raw := verify.Run(sample(t, false))
	assert.NilError(t, raw.Err())
	assert.Equal(t, raw.Grade(), labs.LocalOnly)
	assert.Equal(t, raw.ShareSafety.Reasons[0].Code, "RAW_SCREENSHOTS")

	dir := sample(t, true)
	for _, name := range []string{"observer/index.html", "feedback/issue.md", "analysis/a/analysis.json", "analysis-automatic/job.json", "reclaim-receipt.json"} {
		bt.Put(t, dir, name, []byte("{}"))
	}
	assert.Equal(t, verify.Run(dir).Grade(), labs.ShareReady)

	elsewhere := filepath.Join(t.TempDir(), "baseline")
	assert.NilError(t, os.Rename(dir, elsewhere))
	assert.Equal(t, verify.Run(elsewhere).Grade(), labs.ShareReady)

	bt.Put(t, elsewhere, "observer/archive.zip", []byte("PK\x03\x04\x00"))
	assert.Equal(t, verify.Run(elsewhere).Grade(), labs.LocalOnly, "the scan cannot see into an archive")
}

func TestEditedOutcomes(t *testing.T) {
	pass := func(r *bundle.Run) {
		r.Review.Verdict, r.Review.Summary, r.Review.Participants = labs.VerdictPass, "2/2 reached", &bundle.Tally{Total: 2, Completed: 2}
	}
	blocks(t, sample(t, true), []damage{
		{"verdict", forge(func(r *bundle.Run) { r.Review.Verdict = labs.VerdictPass }), "the verdict is pass, but the traces give fail"},
		{"tally", forge(func(r *bundle.Run) { r.Review.Participants.Completed++ }), "the tally does not follow"},
		{"summary", forge(func(r *bundle.Run) { r.Review.Summary = "2/2 reached the goal" }), "the summary does not say 1/2"},
		{"funnel", forge(func(r *bundle.Run) { r.Review.Tasks.Tasks[0].Completed++ }), "the task funnel does not follow"},
		{"review.json alone", substitute("review.json", `"fail"`, `"pass"`), "review.json is not the review"},
		{"review.md alone", substitute("review.md", "verdict: fail", "verdict: pass"), "review.md gives another verdict"},
		{"review.md's headline", substitute("review.md", "**fail**", "**pass**"), "opens with another verdict"},
		{"review.md's tally", substitute("review.md", "**: 1/2", "**: 2/2"), "opens with another verdict or tally"},
		{"verdict and status", forge(func(r *bundle.Run) { pass(r); markPassed(r, 1) }), "is passed, but ended by gave_up"},
		{"verdict, status and reason", forge(func(r *bundle.Run) {
			pass(r)
			markPassed(r, 1)
			r.Streams[1].Actor.CompletionReason = labs.GoalSatisfied
		}), "the event log has no goal_satisfied for browser"},
		{"the status that a viewer shows", forge(func(r *bundle.Run) { r.Streams[1].UI.ActorStatus = labs.StatusPassed }), "the view of browser is passed"},
		{"a criterion said to hold", forge(func(r *bundle.Run) { r.Streams[1].Actor.StopWhen.Held = true }), "its notices disagree"},
		{"a criterion dropped", forge(func(r *bundle.Run) { r.Streams[1].Actor.StopWhen = nil }), "its notices disagree"},
		{"a task dropped", forge(func(r *bundle.Run) { r.Streams[1].Actor.TaskFunnel = nil }), "not those that were declared"},
		{"a participant dropped", forge(func(r *bundle.Run) { r.Streams = r.Streams[:1] }), "does not have the streams"},
		{"counts", forge(func(r *bundle.Run) { r.Streams[0].Actor.Counts.Actions++ }), "do not follow from its items"},
		{"relabelled dry", forge(func(r *bundle.Run) { r.Mode = labs.ModeDryRun }), "ran in a dry run"},
		{"run id", forge(func(r *bundle.Run) { r.RunID = "another" }), `the directory holds the run "another"`},
		{"redaction", forge(func(r *bundle.Run) { r.Redaction.Status = "pending" }), "redaction status"},
		{"provenance", forge(func(r *bundle.Run) { r.Subject.State.Provenance = bundle.StateSeeded }), "its records give undeclared"},
		{"a tree without a digest", forge(func(r *bundle.Run) { r.Subject.Source = bundle.SourceLocalTree }), "no archive digest"},
		{"a rerun without its event", forge(func(r *bundle.Run) { r.Rerun = &bundle.Rerun{SourceRunID: "x"} }), "rerun lineage"},
		{"zeroed total", forge(func(r *bundle.Run) { r.Cost.Total = labs.USD(0) }), "its lines come to $0.024"},
		{"zeroed costs", forge(zeroCosts), "does not follow from its usage and rates"},
		{"zeroed rates", forge(func(r *bundle.Run) { r.Streams[0].Actor.Account.Prices[0].Cached = labs.USD(0) }), "not those of their source"},
		{"no costs", forge(func(r *bundle.Run) { r.Cost = nil }), "no cost summary"},
		{"undated total", forge(func(r *bundle.Run) { r.Cost.RatesAsOf = nil }), "the total has no date"},
		{"message counts", forge(func(r *bundle.Run) { r.Comms[0].Counts.Email++ }), "does not hold the messages"},
	})
}

func TestRelabelledModes(t *testing.T) {
	plan := bt.Plan("buyer")
	plan.Mode = labs.ModeDryRun
	blocks(t, bt.Write(t, bt.Project(t), plan), []damage{
		{"a dry run as live", forge(func(r *bundle.Run) { r.Mode = labs.ModeLive }), "in a live run, without a trace"},
		{"a dry run as a pass", forge(func(r *bundle.Run) {
			r.Mode, r.Review.Verdict = labs.ModeLive, labs.VerdictPass
			markPassed(r, 0)
		}), "is passed in a live run, without a trace"},
	})
	plan.Mode = labs.ModeReplay
	blocks(t, bt.Write(t, bt.Project(t), plan, bt.Succeed), []damage{
		{"a replay as live", forge(func(r *bundle.Run) { r.Replay = false }), "neither a replay nor healed"},
	})
}

func TestDamagedFiles(t *testing.T) {
	damages := []damage{
		{"edited trace", substitute("actors/stream-002.json", "cannot find", "found"), "is not the trace of browser"},
		{"edited event log", substitute("events.ndjson", "abandoned", "passed"), "is not the event log"},
		{"edited cleanup receipt", substitute("cleanup.json", "box-1", "box-2"), "does not follow from the run's resources"},
		{"failed cleanup", substitute("cleanup.json", `"ok": true`, `"ok": false`), "reports a failure"},
		{"edited receipts", substitute("sandbox-receipts.ndjson", "box-1", "box-2"), "receipts and the run's resources differ"},
		{"a file added", put("screenshots/notes.txt", "hello"), "nothing refers to screenshots/notes.txt"},
		{"manifest removed", remove("manifest.json"), "manifest.json is missing"},
		{"manifest removed and undeclared", both(remove("manifest.json"), forge(func(r *bundle.Run) { r.Manifest, r.Producer = "", "" })), "does not declare its manifest"},
		{"another schema", substitute("run.json", "run-bundle.v1", "run-bundle.v2"), "run schema"},
		{"empty sessions", put("run.json", `{"streams":[`+strings.Repeat("{},", 2000)+"{}]}"), "2001 sessions"},
		{"empty entries", put("run.json", `{"events":[`+strings.Repeat("null,", 100_000)+"{}]}"), "more entries than the limit"},
		{"deep nesting", put("run.json", strings.Repeat("[", 65)), "deeper than the limit of 64"},
		{"a reference that escapes", forge(func(r *bundle.Run) { r.Attachments[0] = "../latest.json" }), "not a path inside the bundle"},
		{"an absolute reference", forge(func(r *bundle.Run) { r.Attachments[0] = "/notes.json" }), "not a path inside the bundle"},
	}
	for _, name := range []string{"actors/stream-001.json", "events.ndjson", "cleanup.json", "review.json", "comms/stream-001.thread.json", "notes.json"} {
		damages = append(damages, damage{"emptied " + name, put(name, ""), name}, damage{"removed " + name, remove(name), name}, damage{"unparseable " + name, put(name, "{oops\n"), name})
	}
	blocks(t, sample(t, true), damages)
}

func TestDamagedFrames(t *testing.T) {
	const first, second = "screenshots/buyer/turn-00-start.png", "screenshots/buyer/turn-01.png"
	blocks(t, sample(t, false), []damage{
		{"swapped", both(put(first, string(bt.Frame(1))), put(second, string(bt.Frame(0)))), "not the frame that was captured"},
		{"relabelled blurred", forge(relabelBlurred), "labelled blurred, but is 200 pixels wide"},
		{"dangling", forge(func(r *bundle.Run) { r.Streams[0].Actor.Items[0].Frame.Path = "screenshots/gone.png" }), "screenshots/gone.png is missing"},
		{"removed", remove(second), second + " is missing"},
		{"cut short", put(second, string(bt.Frame(1)[:60])), "is not a PNG"},
		{"another size", forge(func(r *bundle.Run) { r.Streams[0].Actor.Items[0].Frame.Width++ }), "not the size that was captured"},
	})
	blocks(t, sample(t, true), []damage{
		{"raw among blurred", both(put(second, string(bt.Frame(1))), forge(func(r *bundle.Run) {
			r.Streams[0].Actor.Items[3].Frame.SHA256 = bundle.Digest(bt.Frame(1))
		})), "labelled blurred"},
		{"raw beside the Observer", put("observer/shot.png", string(bt.Frame(1))), "a raw frame in a blurred bundle"},
	})
}

func TestSensitiveContent(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside.txt")
	assert.NilError(t, os.WriteFile(outside, []byte("outside"), 0o644))
	link := func(how func(string, string) error, target, name string) func(*testing.T, string) {
		return func(t *testing.T, dir string) {
			assert.NilError(t, os.RemoveAll(filepath.Join(dir, name)))
			assert.NilError(t, how(target, filepath.Join(dir, name)))
		}
	}
	sound := sample(t, false)
	blocks(t, sound, []damage{
		{"a key in the record", forge(func(r *bundle.Run) { r.Scenario.Goal = key() }), "run.json holds an OpenAI or Anthropic key"},
		{"a key in a text file named .png", put("observer/shot.png", key()), "observer/shot.png holds an OpenAI"},
		{"a key after a PNG's end", put("observer/shot.png", string(bt.Frame(0))+key()), "observer/shot.png holds an OpenAI"},
		{"a key in a PNG's comment", put("observer/shot.png", withComment(bt.Frame(0), "Comment\x00"+key())), "observer/shot.png holds an OpenAI"},
		{"a key behind an escape", put("feedback/draft.json", `{"a":"\u0073`+key()[1:]+`"}`), "feedback/draft.json holds an OpenAI"},
		{"a key as a name", put("observer/"+key(), "x"), "observer/[REDACTED_SECRET] has a secret-shaped name"},
		{"a local path", put("analysis/notes.md", "see /Users/dev/shop"), "holds a home path"},
		{"a repository", put("observer/.git/HEAD", "x"), "belongs to a repository"},
		{"a profile", put("observer/Default/Cookies", "x"), "belongs to a browser profile"},
		{"a symbolic link", link(os.Symlink, outside, "notes.json"), "notes.json is a symbolic link"},
		{"a linked directory", link(os.Symlink, filepath.Join(sound, "actors"), "actors"), "actors is a symbolic link"},
		{"a hard link", link(os.Link, outside, "reclaim-receipt.json"), "is a hard link"},
	})
	bt.Put(t, sound, "observer/x.txt", []byte(key()))
	report := verify.Run(sound)
	assert.Equal(t, report.ShareSafety.Reasons[1].Code, "PUBLIC_SAFETY_FINDINGS")
	assert.Assert(t, !bytes.Contains(bundle.Indented(report), []byte(key())))
}

func TestInputPastTheLimitsIsRefusedUnread(t *testing.T) {
	dir := sample(t, true)
	huge := filepath.Join(dir, "huge.json")
	bt.Put(t, dir, "huge.json", nil)
	assert.NilError(t, os.Truncate(huge, bundle.MaxFileSize+1))
	assert.ErrorContains(t, verify.Run(dir).Err(), "huge.json is larger than the limit of 128 MiB")

	assert.NilError(t, os.Remove(huge))
	bt.Put(t, dir, strings.Repeat("observer/", 10)+"x", nil)
	report := verify.Run(dir)
	assert.ErrorContains(t, report.Err(), "nested deeper than the limit")
	for _, check := range report.Checks[1:] {
		assert.Equal(t, check, verify.Check{Name: check.Name, Message: verify.NotRun})
	}
}

func TestAbsentRun(t *testing.T) {
	report := verify.Run(filepath.Join(t.TempDir(), "absent"))
	assert.Equal(t, report.Grade(), labs.Blocked)
	assert.Equal(t, report.Error.Code, verify.CodeNotFound)
	assert.Assert(t, !slices.ContainsFunc(report.Checks, func(c verify.Check) bool { return c.OK }))
}

func TestUnfinishedRunIsBlockedButReadable(t *testing.T) {
	w := bt.Start(t, bt.Project(t), bt.Plan("buyer"))
	bt.Succeed(w.Session(0))
	w.Close()
	report := verify.Run(w.Dir())
	assert.Assert(t, strings.HasSuffix(report.Reasons()[0], "so its evidence is partial"), report.Reasons())
	for _, name := range []string{"actor engagement", "trace consistency", "frame integrity"} {
		assert.Assert(t, slices.Contains(report.Checks, verify.Check{Name: name, Message: verify.NotRun}), "%s has no trace to read", name)
	}
	assert.Equal(t, report.Bundle.Streams[0].Actor.Counts.Actions, 1)
}

func TestRunsThatAreBlockedAsWritten(t *testing.T) {
	for want, play := range map[string]func(*bundle.Writer){
		"claims its goal without an action": func(w *bundle.Writer) { w.Session(0).End(bundle.Ending{Reason: labs.GoalSatisfied}) },
		"before it did anything": func(w *bundle.Writer) {
			w.Session(0).End(bundle.Ending{Reason: labs.GoalSatisfied, StopWhen: &labs.CriterionResult{Held: true}})
		},
		"box-1 was not released: never released": func(w *bundle.Writer) { _ = w.Acquired(bundle.Receipt{Provider: "docker", ID: "box-1"}) },
		"box-1 was not released: busy": func(w *bundle.Writer) {
			_ = w.Acquired(bundle.Receipt{Provider: "docker", ID: "box-1"})
			w.Released("box-1", errors.New("busy"))
		},
		`the seed "data" did not succeed`: func(w *bundle.Writer) {
			w.Subject(bundle.Subject{State: bundle.State{Seeds: []bundle.Seed{{Name: "data", CommandDigest: bundle.Digest16("x"), OK: new(false)}}}})
			bt.Succeed(w.Session(0))
		},
	} {
		w := bt.Start(t, bt.Project(t), bt.Plan("buyer"))
		play(w)
		assert.ErrorContains(t, verify.Run(bt.Seal(t, w)).Err(), want)
	}
}

func TestRerunLineage(t *testing.T) {
	plan := bt.Plan("buyer")
	plan.Rerun = &bundle.Rerun{SourceRunID: "earlier", SelectedLaneIDs: []string{"buyer"}, Previous: []bundle.PreviousLane{{LaneID: "buyer", Status: labs.StatusFailed}}}
	blocks(t, bt.Write(t, bt.Project(t), plan, bt.Succeed), []damage{
		{"another selection", forge(func(r *bundle.Run) { r.Rerun.SelectedLaneIDs[0] = "other" }), "participants differ"},
		{"no earlier lanes", forge(func(r *bundle.Run) { r.Rerun.Previous = nil }), "participants differ"},
		{"lineage removed", forge(func(r *bundle.Run) { r.Rerun = nil }), "record and its event disagree"},
	})
}

func TestChangingAnyOneByteBlocks(t *testing.T) {
	dir := sample(t, true)
	files := bt.Files(t, dir)
	delete(files, bundle.StatusFile)
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for round := range 40 {
			data := slices.Clone(files[name])
			at := []int{0, len(data) - 1, random.IntN(len(data))}[min(round, 2)]
			// Half of the changes are ones that JSON does not mind: of case, or of white space.
			if data[at] ^= []byte{' ', byte(1 + random.IntN(255))}[round%2]; data[at] == 0 {
				data[at] = '\t'
			}
			if !bytes.Equal(data, files[name]) {
				bt.Put(t, dir, name, data)
				assert.Equal(t, verify.Run(dir).Grade(), labs.Blocked, "byte %d of %s", at, name)
			}
		}
		bt.Put(t, dir, name, files[name])
	}
	assert.Equal(t, verify.Run(dir).Grade(), labs.ShareReady)
}
