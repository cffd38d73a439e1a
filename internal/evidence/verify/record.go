package verify

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/review"
	"github.com/humanishtest/humanish/labs"
)

func oneOf[T comparable](v T, allowed ...T) bool { return slices.Contains(allowed, v) }

// same reports whether two values of the format say the same.
func same(a, b any) bool {
	x, errX := bundle.Encode(a)
	y, errY := bundle.Encode(b)
	return errX == nil && errY == nil && bytes.Equal(x, y)
}

// maxStreams keeps the checks that compare streams with each other quick.
const maxStreams = 4 * labs.MaxSessions

func (a *audit) shape() {
	r := a.run
	a.failIf(!bundle.ValidRunID(r.RunID) || r.CreatedAt.IsZero(), "the run has no id or no time")
	a.failIf(!oneOf(r.Mode, labs.ModeLive, labs.ModeDryRun), "the mode %q is unknown", r.Mode)
	a.failIf(r.Cwd != "[target-cwd]", "cwd is not [target-cwd]")
	a.failIf(r.Source.Git.Status == "" || r.Persona.ID == "" || r.Scenario.ID == "", "source, persona or scenario is missing")
	a.failIf(r.Lifecycle == nil || len(r.Events) == 0 || r.Candidates == nil, "lifecycle, events or feedbackCandidates is missing")
	a.failIf(r.Artifacts.Run == "" || r.Artifacts.Events == "", "artifacts is missing")
	a.failIf(r.Review.Schema != bundle.ReviewSchema || r.Review.Gaps == nil, "the review is missing")
	a.failIf(r.SimCount < 1 || r.SimCount != len(r.Simulations), "simCount is %d, with %d simulation(s)", r.SimCount, len(r.Simulations))
	if a.failIf(len(r.Streams) == 0 || max(len(r.Streams), len(r.Simulations)) > maxStreams, "a run has 1 to %d streams", maxStreams) {
		return
	}
	for i, sim := range r.Simulations {
		a.failIf(sim.ID == "" || r.Simulation(sim.ID) != &r.Simulations[i], "the simulation id %q is empty or repeated", sim.ID)
		a.failIf(len(sim.StreamIDs) == 0 || slices.ContainsFunc(sim.StreamIDs, func(id string) bool {
			return r.Stream(id) == nil || r.Stream(id).SimID != sim.ID
		}), "%s does not have the streams that it lists", sim.ID)
	}
	for i := range r.Streams {
		a.streamShape(&r.Streams[i])
	}
	if len(a.problems) == 0 && r.Phase == bundle.Finished {
		a.sessions, a.reached = review.Rejudge(r.Run), needsShape
	}
}

func (a *audit) streamShape(s *bundle.Stream) {
	sim := a.run.Simulation(s.SimID)
	a.failIf(s.ID == "" || a.run.Stream(s.ID) != s, "the stream id %q is empty or repeated", s.ID)
	a.failIf(sim == nil || !slices.Contains(sim.StreamIDs, s.ID), "%s belongs to no simulation", s.ID)
	a.failIf(s.Artifacts == nil, "%s has no artifacts", s.ID)
	a.failIf(!bundle.Pending(s.Status) && !ended(s.Status) && !oneOf(s.Status, bundle.StatusComplete, labs.StatusPlanned), "%s has the unknown status %q", s.ID, s.Status)
	a.failIf(a.run.Ours() && (s.Seat == nil || s.Seat.ID != s.LaneID), "%s is not the seat that was declared", s.ID)
	a.failIf(s.Actor != nil && (s.Actor.Schema != bundle.TraceSchema || s.Actor.Items == nil), "the trace of %s is malformed", s.ID)
}

func ended(s labs.Status) bool {
	return oneOf(s, labs.StatusPassed, labs.StatusAbandoned, labs.StatusBlocked, labs.StatusIncomplete, labs.StatusTimedOut, labs.StatusFailed)
}

func (a *audit) redaction() {
	a.failIf(a.run.Redaction.Status != "passed", "the run's redaction status is %q", a.run.Redaction.Status)
	for _, s := range a.run.Streams {
		a.failIf(s.Actor != nil && s.Actor.Redaction.Status != "passed", "the trace of %s was not redacted", s.ID)
	}
}

func (a *audit) reviewFiles() {
	for _, name := range []string{bundle.ReviewFile, bundle.ReviewMarkdown} {
		data, ok := a.read(name)
		a.failIf(ok && len(bytes.TrimSpace(data)) == 0, "%s is empty", name)
	}
}

func (a *audit) finished() {
	a.failIf(a.run.Phase != bundle.Finished, "the run is %s, so its evidence is partial", a.run.Phase)
}

func (a *audit) identity() {
	r := a.run
	// A bundle that was copied out of a store may go by any name.
	stored := filepath.Base(filepath.Dir(a.dir)) == "runs"
	a.failIf(stored && filepath.Base(a.dir) != r.RunID, "the directory holds the run %q", r.RunID)
	a.failIf(!strings.HasSuffix(r.ArtifactRoot, "/"+r.RunID), "artifactRoot names another run")
	a.failIf(r.Status != nil && r.Status.RunID != r.RunID, "status.json names another run")
	a.failIf(slices.ContainsFunc(r.Candidates, func(c bundle.Candidate) bool { return c.RunID != r.RunID }), "a feedback candidate names another run")
}

func (a *audit) manifest() {
	a.failIf(a.run.Manifest != bundle.ManifestFile, "run.json does not declare its manifest")
	var m bundle.Manifest
	if !a.decode(bundle.ManifestFile, &m) {
		return
	}
	a.failIf(m.Schema != bundle.ManifestSchema || m.RunID != a.run.RunID, "the manifest is not this run's")
	listed := map[string]bool{}
	for _, want := range m.Files {
		got := a.files.byName[want.Path]
		if !a.failIf(got == nil || listed[want.Path] || !bundle.Sealed(want.Path), "%s is missing", want.Path) {
			a.failIf(got.sha256 != want.SHA256 || got.size != want.Size, "%s has changed", want.Path)
		}
		listed[want.Path] = true
	}
	for _, f := range a.files.files {
		a.failIf(bundle.Sealed(f.name) && !listed[f.name], "%s was added", f.name)
	}
	a.failIf(len(a.problems) == 0 && !bytes.Equal(a.files.byName[bundle.ManifestFile].data, bundle.EncodeManifest(m.RunID, m.Files)), "the manifest itself has changed")
}

// referenced returns the files that the record refers to, in order.
func (a *audit) referenced() []string {
	r := a.run
	names := append([]string{r.Artifacts.Run, r.Artifacts.ReviewJSON, r.Artifacts.ReviewMarkdown, r.Artifacts.Events}, r.Attachments...)
	for _, artifact := range r.AdapterArtifacts {
		names = append(names, artifact.Path)
	}
	for _, c := range r.Comms {
		names = append(names, c.Path)
	}
	for _, c := range r.Candidates {
		for _, e := range c.Evidence {
			names = append(names, e.Path)
		}
	}
	if len(r.Resources) > 0 {
		names = append(names, bundle.CleanupFile)
		if !slices.Contains(r.Attachments, bundle.DerivationFile) {
			names = append(names, bundle.ReceiptsFile) // an exported copy has no claim on the sandboxes
		}
	}
	for i := range r.Streams {
		names = append(names, referencedBy(&r.Streams[i])...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func referencedBy(s *bundle.Stream) (names []string) {
	for _, artifact := range s.Artifacts {
		names = append(names, artifact.Path)
	}
	// humanish gives some of these as its viewer sees them, from one directory down.
	if s.Embed != nil && s.Embed.Kind == "screenshot" {
		names = append(names, strings.TrimPrefix(s.Embed.URL, "../"))
	}
	if s.UI != nil && s.UI.ScreenshotURL != "" {
		names = append(names, strings.TrimPrefix(s.UI.ScreenshotURL, "../"))
	}
	if s.Actor != nil {
		for _, ref := range s.Actor.Frames() {
			names = append(names, ref.Path)
		}
	}
	return names
}

func (a *audit) references() {
	names := a.referenced()
	for _, name := range names {
		if !a.failIf(!fs.ValidPath(name) || strings.ContainsAny(name, `\:`), "%q is not a path inside the bundle", name) {
			a.failIf(!a.has(name), "%s is missing", name)
		}
	}
	if !a.run.Ours() {
		return
	}
	for _, f := range a.files.files {
		_, known := slices.BinarySearch(names, f.name)
		a.failIf(!known && bundle.Sealed(f.name), "nothing refers to %s", f.name)
	}
}
