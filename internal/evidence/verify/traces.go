package verify

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/evidence/bundle/frame"
	"github.com/humanishtest/humanish/internal/evidence/review"
)

// decodeLines reads an NDJSON file. A line that cannot be read is a problem.
func decodeLines[T any](a *audit, name string) ([]T, bool) {
	data, ok := a.read(name)
	values := bundle.Lines[T](data)
	lines := 0
	for range bytes.Lines(data) {
		lines++
	}
	return values, ok && !a.failIf(len(values) != lines, "%s has a line that cannot be read", name)
}

func (a *audit) traces() {
	r := a.run
	events, ok := decodeLines[bundle.Event](a, r.Artifacts.Events)
	a.failIf(ok && !same(events, r.Events), "%s is not the event log of run.json", r.Artifacts.Events)
	replayed := false
	for _, s := range begun(a.sessions) {
		a.traceFile(s)
		a.counts(s)
		a.criteria(s)
		for i := range s.Stream.Actor.Items {
			item := &s.Stream.Actor.Items[i]
			replayed = replayed || item.Replayed
			if r.Replay && item.Kind == bundle.KindAction && !item.Replayed {
				a.failIf(true, "a step of %s in this replay was not replayed", s.ID)
			}
		}
	}
	a.failIf(replayed && !r.Replay && !r.Healed, "steps were replayed, but the run is labelled neither a replay nor healed")
	for _, c := range r.Comms {
		var thread bundle.Thread
		a.failIf(a.decode(c.Path, &thread) && (thread.Counts() != c.Counts || thread.Count != len(thread.Messages)), "%s does not hold the messages that were counted", c.Path)
	}
	for _, name := range r.Attachments {
		switch path.Ext(name) {
		case ".json":
			a.decode(name, new(json.RawMessage))
		case ".ndjson":
			decodeLines[json.RawMessage](a, name)
		}
	}
}

// traceFile checks that a trace's own file is the trace in run.json.
func (a *audit) traceFile(s review.Session) {
	want, _ := bundle.Encode(s.Stream.Actor)
	found := false
	for _, artifact := range s.Stream.Artifacts {
		if artifact.Kind != "trace" || path.Ext(artifact.Path) != ".json" {
			continue
		}
		if f := a.files.byName[artifact.Path]; f != nil && bytes.Equal(f.data, want) {
			found = true
			continue
		}
		// humanish's scripts have a second trace, of another schema.
		var head struct{ Schema string }
		if a.decode(artifact.Path, &head) && head.Schema == bundle.TraceSchema {
			var got bundle.Trace
			a.failIf(a.decode(artifact.Path, &got) && !same(got, s.Stream.Actor), "%s is not the trace of %s in run.json", artifact.Path, s.ID)
			found = true
		}
	}
	a.failIf(!found && len(a.problems) == 0, "%s has no trace file", s.ID)
}

func (a *audit) counts(s review.Session) {
	t := s.Stream.Actor
	var want bundle.Counts
	for i := range t.Items {
		want.Add(&t.Items[i])
	}
	got := t.Counts
	if a.run.Ours() {
		want.Turns, want.IdleTurns, want.NoProgressTurns, want.DebriefCalls = max(want.Turns, got.Turns), got.IdleTurns, got.NoProgressTurns, got.DebriefCalls
		a.failIf(got != want || !same(t.AffordanceUse, bundle.AffordancesOf(t.Items)), "the counts of %s do not follow from its items", s.ID)
	} else if t.Protocol == bundle.ProtocolLoop {
		a.failIf(got.Messages != want.Messages || got.Screenshots != want.Screenshots || got.Actions < want.Actions, "the counts of %s do not follow from its items", s.ID)
	}
	a.failIf(t.CompletedAt.Before(t.StartedAt), "%s ended before it began", s.ID)
}

func (a *audit) criteria(s review.Session) {
	t, seat := s.Stream.Actor, s.Stream.Seat
	var tasks []bundle.TaskResult
	if t.TaskFunnel != nil {
		tasks = t.TaskFunnel.Tasks
		a.failIf(!same(t.TaskFunnel, bundle.FunnelOf(tasks)) || slices.ContainsFunc(tasks, func(t bundle.TaskResult) bool { return t.Completed && !t.Measured() }),
			"the task funnel of %s does not add up", s.ID)
	}
	if seat == nil {
		return
	}
	a.failIf(!slices.EqualFunc(tasks, seat.Tasks, func(got bundle.TaskResult, declared bundle.Task) bool {
		return got.ID == declared.ID && got.Observable == (declared.Success != "")
	}), "the tasks of %s are not those that were declared", s.ID)
	matched := slices.ContainsFunc(t.Items, func(item bundle.Item) bool { return item.StopWhenMatched() })
	a.failIf((t.StopWhen != nil) != (seat.StopWhen != "") || matched != (t.StopWhen != nil && t.StopWhen.Held), "the StopWhen of %s and its notices disagree", s.ID)
}

func (a *audit) frames() {
	labels := map[string]bool{}
	for _, s := range begun(a.sessions) {
		t := s.Stream.Actor
		labels[t.Redaction.Screenshots] = true
		for _, ref := range t.Frames() {
			a.frame(ref, t.Redaction.Screenshots)
		}
		a.signalFrames(s)
	}
	blurredOnly := labels[bundle.Blurred] && !labels[bundle.ScreenshotsRaw]
	for _, f := range a.files.files {
		a.failIf(strings.EqualFold(path.Ext(f.name), ".png") && f.width == 0, "%s is not a sound PNG", f.name)
		a.failIf(blurredOnly && f.width > frame.MaxBlurredWidth, "%s is a raw frame in a blurred bundle", f.name)
	}
}

// signalFrames checks that the frames which signals name are those that were stored for them.
func (a *audit) signalFrames(s review.Session) {
	all := s.Stream.Actor.Signals
	for i := 0; all != nil && i < len(all.Found); i++ {
		stored := map[bool]string{}
		for _, f := range all.Frames {
			if f.Signal == i {
				stored[f.Before] = f.Frame.Path
			}
		}
		a.failIf(all.Found[i].Before != stored[true] || all.Found[i].After != stored[false], "a signal of %s names a frame that is not its own", s.ID)
	}
}

func (a *audit) frame(ref *bundle.FrameRef, label string) {
	f := a.files.byName[ref.Path]
	if a.failIf(f == nil || f.width == 0, "the frame %s is missing, or is not a PNG", ref.Path) {
		return
	}
	ours := a.run.Ours()
	a.failIf(ours && f.sha256 != ref.SHA256, "%s is not the frame that was captured", ref.Path)
	if ref.Redaction == bundle.Blurred {
		a.failIf(label != bundle.Blurred, "%s and its trace disagree on blurring", ref.Path)
		a.failIf(f.width > frame.MaxBlurredWidth || ours && f.width > frame.BlurWidth, "%s is labelled blurred, but is %d pixels wide", ref.Path, f.width)
		return
	}
	a.failIf(label != bundle.ScreenshotsRaw, "%s and its trace disagree on blurring", ref.Path)
	a.failIf(ours && (f.width != ref.Width || f.height != ref.Height), "%s is not the size that was captured", ref.Path)
}

// hasRawFrames goes by the labels and by the pictures themselves.
func (a *audit) hasRawFrames() bool {
	return a.files != nil && slices.ContainsFunc(a.files.files, func(f *file) bool { return f.width > frame.MaxBlurredWidth }) ||
		slices.ContainsFunc(begun(a.sessions), func(s review.Session) bool { return s.Stream.Actor.Redaction.Screenshots == bundle.ScreenshotsRaw })
}

func (a *audit) codexAppServer() {
	for _, s := range a.sessions {
		a.failIf(a.live() && s.Stream.Kind == "codex-ui" && s.Stream.Actor == nil, "%s has no trace", s.ID)
	}
}
